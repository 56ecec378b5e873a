//! `[prop.ID]` and `[work.ID]`.

use super::fracture::{PER_BLOCK, grid};
use super::{Fracture, Hull, Touch, Vehicle};
use crate::base::{bounds, mix_text};
use crate::content::pieces::Finish;
use crate::content::{Colour, Fields, ItemId, ItemType, Model, ModelId, ModelPart};
use glam::Vec3;
use serde::Deserialize;
use std::sync::{Arc, OnceLock};

const MAX_FRAGMENTS: u32 = 2048;
const MAX_STAGES: usize = 8;
const LEAST_PART_M3: f32 = 0.01;
const ROUND_SIDES: u32 = 8;

/// A prop type's number in one [`Content`](crate::content::Content).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct PropKind(#[doc(hidden)] pub u16);

/// A way in which a body can move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
#[allow(missing_docs)]
#[doc(hidden)]
pub enum Axis {
    X,
    Y,
    Z,
    TurnX,
    TurnY,
    TurnZ,
}

/// One look of a prop, which is also its collision.
#[derive(Debug)]
#[non_exhaustive]
#[doc(hidden)]
pub struct Stage {
    /// A work has it from this share of its health, in per cent.
    pub(crate) percent: u8,
    /// One for each part of its model.
    pub hulls: Vec<Arc<Hull>>,
    /// Drawn in their place while it is whole, if any has a glTF file. A vehicle's turret is a second.
    pub models: Vec<ModelId>,
    pub(super) bounds: [Vec3; 2],
    parts: Vec<ModelPart>,
}

impl Stage {
    pub(super) fn new(percent: u8, model: Option<&Model>) -> Self {
        let parts = model.map(|model| model.parts.clone()).unwrap_or_default();
        let hull =
            |part: &ModelPart| Arc::new(Hull::of_polygons(part.polygons(ROUND_SIDES), part.colour));
        let hulls: Vec<_> = parts.iter().map(hull).collect();
        Self {
            percent,
            bounds: bounds(hulls.iter().flat_map(|hull| hull.bounds)),
            hulls,
            parts,
            models: Vec::from_iter(model.map(|model| model.number)),
        }
    }

    /// Whether every part is on the ground, or joined to one that is.
    fn stands(&self) -> bool {
        let (mut held, mut loose): (Vec<_>, Vec<_>) =
            self.hulls.iter().partition(|hull| hull.bounds[0].y <= 0.05);
        while let Some(hull) = held.pop() {
            held.extend(loose.extract_if(.., |other| hull.touches(other)));
        }
        loose.is_empty()
    }
}

/// What makes a prop a field work.
#[derive(Debug)]
#[non_exhaustive]
#[doc(hidden)]
pub struct Work {
    /// When it is finished.
    pub health: u16,
    /// Paid when it is laid.
    pub cost: Vec<(ItemId, u16)>,
    /// The length of one in a row, along its model's x. Without any it is laid singly.
    pub(crate) row_m: Option<f32>,
    /// The ways in which nothing can move it.
    pub locks: Vec<Axis>,
    /// Whether resting at it sets the respawn point.
    pub home: bool,
    /// Whether it claims the land around it.
    pub claims: bool,
}

/// A type of prop.
#[derive(Debug)]
#[non_exhaustive]
pub struct PropType {
    /// The stable id.
    pub id: String,
    /// What players see.
    pub name: String,
    /// For the parts of its model that have no colour of their own.
    #[doc(hidden)]
    pub colour: Colour,
    /// The pattern drawn on those parts.
    #[doc(hidden)]
    pub finish: Option<Finish>,
    /// The steel that a metre of it equals, to a bullet.
    #[doc(hidden)]
    pub steel_mm_per_m: f32,
    /// Its weight.
    #[doc(hidden)]
    pub kg_per_m3: f32,
    /// Whether the ground holds it until that is cut or dug away.
    #[doc(hidden)]
    pub rooted: bool,
    /// The damage that takes out one fragment.
    #[doc(hidden)]
    pub toughness: u16,
    /// What a swing at it gives.
    #[doc(hidden)]
    pub yields: Vec<(ItemId, u16)>,
    /// A work has several, in the order in which it is built.
    #[doc(hidden)]
    pub stages: Vec<Stage>,
    /// Without this, it fractures.
    #[doc(hidden)]
    pub work: Option<Work>,
    /// With this, it can be driven. It is a work too.
    #[doc(hidden)]
    pub vehicle: Option<Vehicle>,
    /// How far it gives light. 0 is not at all.
    #[doc(hidden)]
    pub light_m: f32,
    pub(crate) touch: Option<Touch>,
    pub(crate) thing: crate::content::ThingRules,
    /// How many slots it has as a container.
    pub(crate) storage: u8,
    block_m: f32,
    seed: u64,
    fracture: OnceLock<Fracture>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct StageKeys {
    model: String,
    percent: u8,
}

impl PropType {
    /// Whether it is a claim's marker.
    pub fn claims(&self) -> bool {
        self.work.as_ref().is_some_and(|work| work.claims)
    }
}

#[doc(hidden)]
impl PropType {
    pub(crate) const LIMIT: usize = 1024;
    pub(crate) const VEHICLE_LIMIT: usize = 256;

    pub(crate) fn read(
        id: &str,
        fields: &mut Fields,
        models: &[Model],
        items: &[ItemType],
    ) -> Self {
        let model = ModelId::read(fields, "model", models);
        if !fields.has("model") {
            fields.fail("model", "is missing");
        }
        let stage = Stage::new(0, model.and_then(|model| models.get(usize::from(model.0))));
        let block_m = fields.number_or("block_m", 0.25..=30.0, 1.2);
        let blocks: u32 =
            stage.parts.iter().map(|part| grid(part, block_m).element_product()).sum();
        if blocks * u32::from(PER_BLOCK) > MAX_FRAGMENTS {
            fields.fail("block_m", format!("that makes over {MAX_FRAGMENTS} fragments; raise it"));
        }
        if stage.hulls.iter().any(|hull| hull.volume_m3 < LEAST_PART_M3) {
            fields
                .fail("model", format!("each of its parts must fill at least {LEAST_PART_M3} m³"));
        } else if !stage.stands() {
            fields.fail(
                "model",
                "each of its parts must reach height 0, or touch one that is held up",
            );
        }
        Self {
            rooted: fields.optional("rooted").unwrap_or(true),
            toughness: fields.number("toughness", 1..=10_000),
            yields: ItemId::read_counts(items, fields, "yields"),
            seed: fields.optional("seed").unwrap_or_else(|| mix_text(0, id)),
            block_m,
            ..Self::common(id, fields, vec![stage])
        }
    }

    pub(crate) fn read_work(
        id: &str,
        fields: &mut Fields,
        models: &[Model],
        items: &[ItemType],
    ) -> Self {
        let model = |id: &str| models.iter().find(|model| model.id == id);
        let known =
            |stage: &StageKeys| model(&stage.model).is_none().then_some("there is no such model");
        let keys = fields.list("stages", 1..=MAX_STAGES, known);
        if !keys
            .iter()
            .map(|stage| u16::from(stage.percent))
            .chain([101])
            .is_sorted_by(|a, b| a < b)
        {
            fields.fail("stages", "each `percent` must be above the last, and at most 100");
        }
        let work = Work {
            health: fields.number("health", 10..=60_000),
            cost: ItemId::read_counts(items, fields, "cost"),
            row_m: Some(fields.number_or("row_m", 0.5..=10.0, 0.0)).filter(|&row_m| row_m > 0.0),
            locks: fields.optional("locks").unwrap_or_default(),
            home: fields.optional("home").unwrap_or(false),
            claims: fields.optional("claims").unwrap_or(false),
        };
        let stages: Vec<Stage> =
            keys.iter().map(|stage| Stage::new(stage.percent, model(&stage.model))).collect();
        let length_m =
            stages.iter().map(|stage| stage.bounds[1].x - stage.bounds[0].x).fold(0.0, f32::max);
        if work.row_m.is_some_and(|row_m| row_m < length_m - 0.1) {
            fields.fail(
                "row_m",
                format!("its model is {length_m:.2} m long, so a row would overlap"),
            );
        }
        Self { work: Some(work), ..Self::common(id, fields, stages) }
    }

    pub(super) fn common(id: &str, fields: &mut Fields, stages: Vec<Stage>) -> Self {
        Self {
            id: id.to_owned(),
            name: fields.required("name").unwrap_or_default(),
            colour: fields.optional("colour").unwrap_or_default(),
            finish: fields.optional("finish"),
            steel_mm_per_m: fields.number_or("steel_mm_per_m", 0.0..=10_000.0, 20.0),
            kg_per_m3: fields.number_or("kg_per_m3", 10.0..=20_000.0, 600.0),
            light_m: fields.number_or("light_m", 0.0..=40.0, 0.0),
            rooted: false,
            toughness: 1,
            yields: Vec::new(),
            stages,
            work: None,
            vehicle: None,
            touch: None,
            thing: Default::default(),
            storage: 0,
            block_m: 1.0,
            seed: 0,
            fracture: OnceLock::new(),
        }
    }

    /// How it comes apart, which is worked out on first use. A work does not.
    pub fn fracture(&self) -> Option<&Fracture> {
        let Stage { parts, hulls, .. } = &self.stages[0];
        let split = || Fracture::new(parts, hulls, self.block_m, self.seed);
        self.work.is_none().then(|| self.fracture.get_or_init(split))
    }

    /// Which of its stages a work with some damage is at.
    pub fn stage(&self, damage: u16) -> usize {
        let full = self.work.as_ref().map_or(1, |work| u32::from(work.health));
        let left = full.saturating_sub(damage.into());
        self.stages
            .iter()
            .rposition(|stage| u32::from(stage.percent) * full <= left * 100)
            .unwrap_or(0)
    }

    /// The box that it fills when it is finished.
    pub(crate) fn room(&self) -> [Vec3; 2] {
        self.stages[self.stages.len() - 1].bounds
    }
}
