//! `[scenery.ID]`: what can grow, where, and what it gives.

use crate::base::{Angle, Solid, Ticks};
use crate::content::{Colour, Fields, ItemId, ItemType, Model, ModelId};
use glam::Vec3;
use serde::Deserialize;
use std::collections::BTreeMap;

/// A solid reaches this far under its foot, so that a slope leaves no gap.
const ROOT_M: f32 = 1.0;

/// A kind of country.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "snake_case")]
#[allow(missing_docs)]
#[non_exhaustive]
#[doc(hidden)]
pub enum Habitat {
    Meadow,
    Forest,
    Rocky,
    Shore,
    Marsh,
    Desert,
    Snow,
}

impl Habitat {
    /// Only an island has the others.
    pub(crate) const OF_GENERATOR_1: [Self; 3] = [Self::Meadow, Self::Forest, Self::Rocky];
}

/// How something is gathered.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
#[doc(hidden)]
pub enum Gathering {
    /// By swings, helped by the `chopping` modifier.
    Chop,
    /// By swings, helped by the `mining` modifier.
    Mine,
    /// By hand, all at once. It blocks nothing.
    Pick,
}

/// A type of scenery.
#[derive(Clone, Debug)]
#[non_exhaustive]
#[doc(hidden)]
pub struct SceneryType {
    /// The stable id.
    pub id: String,
    /// What players see.
    pub name: String,
    /// Its look.
    pub model: ModelId,
    /// For the parts of its model that have no colour of their own.
    pub colour: Colour,
    /// How it is gathered.
    pub gathering: Gathering,
    /// The damage that fells it.
    pub health: u16,
    /// All that it gives, shared out over the swings.
    pub yields: Vec<(ItemId, u16)>,
    /// How long after it was last touched it is whole again.
    pub(crate) regrowth: Ticks,
    /// The steel that a metre of it equals, to a bullet.
    pub steel_mm_per_m: f32,
    pub(crate) solid: Solid,
    grows: BTreeMap<Habitat, u8>,
}

impl SceneryType {
    pub(crate) const LIMIT: usize = 256;

    pub(crate) fn read(
        id: &str,
        fields: &mut Fields,
        models: &[Model],
        items: &[ItemType],
        earlier: &[Self],
    ) -> Self {
        let radius_m = fields.number("radius_m", 0.05..=PLOT_MARGIN_M - 0.1);
        let half_m = (fields.number("height_m", 0.1..=30.0) + ROOT_M) / 2.0;
        let corner = |side: u16| {
            Angle(side * 8192 + 4096).direction() * radius_m + Vec3::Y * (half_m - ROOT_M)
        };
        let grows: BTreeMap<Habitat, u8> = fields.required("grows").unwrap_or_default();
        for (&habitat, &weight) in &grows {
            let taken: u32 = earlier.iter().map(|kind| u32::from(kind.weight(habitat))).sum();
            if taken + u32::from(weight) > 100 {
                let plots = format!("{taken} of the 100 {habitat:?} plots").to_lowercase();
                let cause = format!("earlier tables take {plots}, leaving no room for {weight}");
                fields.fail("grows", cause);
            }
        }
        Self {
            id: id.to_owned(),
            name: fields.required("name").unwrap_or_default(),
            model: ModelId::read_or_first(fields, models),
            colour: fields.optional("colour").unwrap_or_default(),
            gathering: fields.required("gathering").unwrap_or(Gathering::Pick),
            health: fields.number_or("health", 1..=60_000, 1),
            yields: ItemId::read_counts(items, fields, "yields"),
            regrowth: fields.seconds("regrowth_s", 30.0 * 86_400.0),
            steel_mm_per_m: fields.number_or("steel_mm_per_m", 0.0..=10_000.0, 20.0),
            solid: Solid::prism(&(0..8).map(corner).collect::<Vec<_>>(), Vec3::Y * half_m),
            grows,
        }
    }

    /// On how many of a hundred plots it grows.
    pub(crate) fn weight(&self, habitat: Habitat) -> u8 {
        self.grows.get(&habitat).copied().unwrap_or(0)
    }

    /// Whether it stops characters and rays.
    pub fn is_solid(&self) -> bool {
        self.gathering != Gathering::Pick
    }
}

/// Scenery stands at least this far inside its plot, which bounds its radius.
pub(crate) const PLOT_MARGIN_M: f32 = 1.5;
