//! What a map has off the grid: props, items, scenery, characters, dens and named points.

use super::{Id, Properties, check_name};
use crate::base::{Angle, ChunkPos, Rng};
use crate::content::{Content, ItemType, Loot};
use crate::inventory::Stack;
use crate::world::World;
use glam::Vec3;
use serde::{Deserialize, Serialize};

/// Above the highest level of pieces.
const HIGHEST_CM: u32 = 60_000;

/// What an object is. The few sort before the many, so that they are quick to find.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum ObjectKind {
    /// A named place, for scripts.
    Point,
    /// Where monsters come back after they are killed.
    Den,
    /// One character, who is saved with the world.
    Character,
    /// A tree, a rock or a bush. A plot has room for one.
    Scenery,
    /// A prop, a field work or a vehicle.
    Prop,
    /// An item that is set down for good, such as a chest.
    Placed,
    /// A loose stack.
    Item,
}

impl ObjectKind {
    pub(crate) const ALL: [Self; 7] = [
        Self::Point,
        Self::Den,
        Self::Character,
        Self::Scenery,
        Self::Prop,
        Self::Placed,
        Self::Item,
    ];

    /// The word for it in a map's file.
    pub fn word(self) -> &'static str {
        ["point", "den", "character", "scenery", "prop", "placed", "item"][self as usize]
    }
}

/// Where an object stands, and which way it faces.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Stance {
    pub(crate) z_cm: i32,
    pub(crate) x_cm: i32,
    /// `None` on the terrain, which it then follows.
    pub(crate) y_cm: Option<i32>,
    /// Clockwise from north, and under 360.
    pub turn_deg: u16,
}

impl Stance {
    /// At a point. Unless it `is_raised`, it is on the terrain there.
    pub fn new(point: Vec3, is_raised: bool, turn_deg: f32) -> Self {
        let [x_cm, y_cm, z_cm] = (point * 100.0).round().as_ivec3().to_array();
        let turn_deg = (turn_deg.round() as i32).rem_euclid(360) as u16;
        Self { x_cm, z_cm, y_cm: is_raised.then_some(y_cm), turn_deg }
    }

    /// Its point, at height 0.
    pub fn level(self) -> Vec3 {
        Vec3::new(self.x_cm as f32, 0.0, self.z_cm as f32) / 100.0
    }

    /// Its height, unless it is on the terrain.
    pub fn y_m(self) -> Option<f32> {
        self.y_cm.map(|y_cm| y_cm as f32 / 100.0)
    }

    /// Its point, unless the terrain is higher.
    pub fn foot(self, world: &World) -> Vec3 {
        let level = self.level();
        let ground_m = world.ground(level.x, level.z);
        level.with_y(self.y_m().map_or(ground_m, |y_m| y_m.max(ground_m)))
    }

    /// Which way it faces.
    pub fn yaw(self) -> Angle {
        Angle::from_radians(f32::from(self.turn_deg).to_radians())
    }

    pub(crate) fn chunk(self) -> ChunkPos {
        ChunkPos::of_point(self.level())
    }

    pub(crate) fn check(self) -> Result<(), String> {
        let is_too_high = self.y_cm.is_some_and(|y_cm| y_cm.unsigned_abs() > HIGHEST_CM);
        if !self.chunk().is_in_world() || is_too_high || self.turn_deg >= 360 {
            return Err("that is outside the world".to_owned());
        }
        Ok(())
    }
}

/// What can be said of an object beside its type and its place.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Details {
    /// How many are in a loose stack or a den. 0 is one item, or the monster's smallest pack.
    pub count: u16,
    /// Of a character or a den. 0 is the monster's own.
    pub level: u8,
    /// The stacks in a container, in the order of its slots.
    pub holds: Vec<(Id, u16)>,
    /// A loot table or a ruin, whose loot fills the next slots afresh in each world.
    pub loot: Option<Id>,
    /// Of a point.
    pub properties: Properties,
}

/// Something that a map has off the grid.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Object {
    /// What sort of thing it is.
    pub kind: ObjectKind,
    /// The id of its type, or a point's name.
    pub id: Id,
    /// Where it is.
    pub stance: Stance,
    /// The rest.
    pub details: Details,
}

impl Object {
    /// The most monsters in one den.
    pub const MOST_IN_A_DEN: u16 = 32;

    /// One with no details.
    pub fn new(kind: ObjectKind, id: &str, stance: Stance) -> Self {
        Self { kind, id: id.into(), stance, details: Details::default() }
    }

    /// The same with no details.
    pub(crate) fn bare(&self) -> Self {
        Self { details: Details::default(), id: self.id.clone(), ..*self }
    }

    /// Checks all that can be checked without the content.
    pub(crate) fn check(&self) -> Result<(), String> {
        use ObjectKind::*;
        let Details { count, level, holds, loot, properties } = &self.details;
        let mut names = [&self.id].into_iter().chain(loot).chain(holds.iter().map(|(id, _)| id));
        names.try_for_each(|name| check_name(name))?;
        self.stance.check()?;
        properties.check()?;
        for (is_given, what, kinds) in [
            (*count > 0, "a count", &[Item, Den][..]),
            (*level > 0, "a level", &[Character, Den]),
            (!holds.is_empty() || loot.is_some(), "contents", &[Placed, Prop]),
            (!properties.is_empty(), "properties", &[Point]),
            (self.stance.y_cm.is_some(), "a height", &[Point, Den, Character, Prop, Placed, Item]),
        ] {
            if is_given && !kinds.contains(&self.kind) {
                return Err(format!("`{}` cannot have {what}", self.kind.word()));
            }
        }
        if self.kind == Den && *count > Self::MOST_IN_A_DEN {
            return Err(format!("a den can have {} monsters", Self::MOST_IN_A_DEN));
        } else if holds.len() > ItemType::MAX_STORAGE.into() {
            return Err(format!("a container has at most {} slots", ItemType::MAX_STORAGE));
        }
        Ok(())
    }

    /// How many slots it has, if it is a container.
    pub fn storage(&self, content: &Content) -> u8 {
        let storage = match self.kind {
            ObjectKind::Placed => content.item_id(&self.id).map(|item| content[item].storage),
            ObjectKind::Prop => content.prop_kind(&self.id).map(|kind| content[kind].storage),
            _ => None,
        };
        storage.unwrap_or(0)
    }

    /// Its stack, if it is an item that the content has.
    pub(crate) fn stack(&self, content: &Content) -> Option<Stack> {
        stack_of(&self.id, self.details.count, content)
    }

    /// What is in it as a world starts. Loot that it has no slot for is left out.
    pub(crate) fn roll_contents(&self, content: &Content, rng: &mut Rng) -> Vec<Stack> {
        let Details { holds, loot, .. } = &self.details;
        let held = holds.iter().filter_map(|(id, count)| stack_of(id, *count, content));
        let loot = loot.as_ref().and_then(|id| content.loot_table(id));
        let rolled = loot.map(|loot| loot.roll_stacks(content, rng, None)).unwrap_or_default();
        held.chain(rolled).take(self.storage(content).into()).collect()
    }
}

fn stack_of(id: &str, count: u16, content: &Content) -> Option<Stack> {
    let item = content.item_id(id)?;
    Some(Stack::new(item, count.clamp(1, content[item].stack_limit)))
}

impl Content {
    /// The loot table of an id, or else the loot of the ruin that has it.
    pub(crate) fn loot_table(&self, id: &str) -> Option<&Loot> {
        self.entry::<Loot>(id).or_else(|| Some(&self.ruins().find(|ruin| ruin.id == id)?.loot))
    }

    /// Each id that names some loot.
    #[doc(hidden)]
    pub fn loot_ids(&self) -> impl Iterator<Item = &str> {
        let ruins = self.ruins().filter(|ruin| ruin.loot.items().next().is_some());
        let of_ruins = ruins.map(|ruin| &*ruin.id).filter(|id| self.entry::<Loot>(id).is_none());
        self.entry_ids::<Loot>().chain(of_ruins)
    }
}
