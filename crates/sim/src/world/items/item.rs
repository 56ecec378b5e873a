//! One item in the world. It is named by where it lies, so there is no index to reuse.

use crate::base::{Angle, CHUNK_M, ChunkPos, WORLD_HALF_M, mix};
use crate::content::Content;
use crate::inventory::Stack;
use crate::world::{ChunkEvent, GeometryChange, World};
use glam::Vec3;
use serde::{Deserialize, Serialize};
use std::num::NonZeroU16;

const STEPS_PER_M: f32 = 64.0;
/// Heights are 2 cm steps up from here.
const LOWEST_M: f32 = -400.0;
const HEIGHT_STEP_M: f32 = 0.02;

/// A place in a chunk, to 1.6 cm: six bits each for the metre's row and column, then for the row
/// and column within it. So in key order, the items of one square metre are together.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[doc(hidden)]
pub struct ItemKey(pub(crate) u32);

impl ItemKey {
    pub(crate) const COUNT: u32 = 1 << 24;

    /// From steps east and south of the chunk's origin.
    pub(super) fn new(x: u32, z: u32) -> Self {
        Self((z >> 6) << 18 | (x >> 6) << 12 | (z & 63) << 6 | x & 63)
    }

    fn offset(self) -> Vec3 {
        let [x, z] = [self.0 >> 6 & 0xfc0 | self.0 & 63, self.0 >> 12 & 0xfc0 | self.0 >> 6 & 63];
        Vec3::new(x as f32 + 0.5, 0.0, z as f32 + 0.5) / STEPS_PER_M
    }
}

/// An item's name: no two share one, even on different floors.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct ItemPos {
    /// Its chunk.
    #[doc(hidden)]
    pub chunk: ChunkPos,
    /// Its place there.
    #[doc(hidden)]
    pub key: ItemKey,
}

impl ItemPos {
    /// The place under a point.
    pub fn under(point: Vec3) -> Self {
        let chunk = ChunkPos::of_point(point);
        let steps =
            ((point - chunk.origin()) * STEPS_PER_M).min(Vec3::splat(CHUNK_M * STEPS_PER_M - 1.0));
        Self { chunk, key: ItemKey::new(steps.x as u32, steps.z as u32) }
    }

    /// Its point, at height 0.
    pub fn level(self) -> Vec3 {
        self.chunk.origin() + self.key.offset()
    }

    /// A hash, for the small differences between items that need not be stored.
    #[doc(hidden)]
    pub fn hash(self) -> u64 {
        mix(self.key.0.into())
    }

    /// This place, and then the others of its chunk in growing squares around it.
    ///
    /// Beyond the first few squares it first tries only a few places of each, which `salt` chooses.
    /// So the way out of a heap costs in proportion to its width, and not to its size.
    pub(crate) fn around(self, salt: u64) -> impl Iterator<Item = Self> {
        const WHOLE_RINGS: i32 = 5;
        let centre = (self.key.offset() * STEPS_PER_M).as_ivec3();
        let corners = |r: i32, at: i32| [(at, -r), (r, at), (-at, r), (-r, -at)];
        let ring = move |r: i32| (-r..r).flat_map(move |at| corners(r, at));
        let sample =
            move |r: i32| corners(r, (mix(salt << 12 | r as u64) % (2 * r as u64)) as i32 - r);
        let steps = [(0, 0)]
            .into_iter()
            .chain((1..WHOLE_RINGS).flat_map(ring))
            .chain((WHOLE_RINGS..4096).flat_map(sample))
            .chain((WHOLE_RINGS..4096).flat_map(ring))
            .map(move |(x, z)| (centre.x + x, centre.z + z));
        let inside = steps.filter(|&(x, z)| x.min(z) >= 0 && x.max(z) < 4096);
        inside.map(move |(x, z)| Self { key: ItemKey::new(x as u32, z as u32), ..self })
    }
}

/// What lies at a place.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Item {
    /// What it is, and how many.
    pub stack: Stack,
    /// For one that was placed, and so stays: its direction, in 256ths of a turn.
    #[doc(hidden)]
    pub turn: Option<u8>,
    /// Swings taken.
    #[doc(hidden)]
    pub hits: u8,
    /// Nothing on the terrain, which it then follows at no cost.
    pub(crate) height: Option<NonZeroU16>,
}

impl Item {
    /// Whether someone has set it down for good, as opposed to its lying loose.
    pub fn is_placed(self) -> bool {
        self.turn.is_some()
    }

    /// Loose, on the terrain.
    pub fn loose(stack: Stack) -> Self {
        Self { stack, turn: None, hits: 0, height: None }
    }

    /// The middle of its base. Every item floats, so that none is lost in deep water.
    pub fn position(self, world: &World, pos: ItemPos) -> Vec3 {
        let level = pos.level();
        let height_m = self.raised_m().unwrap_or_else(|| world.ground(level.x, level.z));
        level.with_y(world.water_m().map_or(height_m, |water_m| height_m.max(water_m)))
    }

    /// The height of its base, unless it lies on the terrain.
    pub(crate) fn raised_m(self) -> Option<f32> {
        self.height.map(|steps| LOWEST_M + f32::from(steps.get()) * HEIGHT_STEP_M)
    }

    /// The same at some height, or with `None` on the terrain.
    pub(crate) fn at_height(self, y: Option<f32>) -> Self {
        Self { height: y.and_then(Self::height_of), ..self }
    }

    /// The same, set down for good and facing some way.
    pub(crate) fn placed(self, yaw: Angle) -> Self {
        // An item's turn is in 256ths, and an angle in 65,536ths.
        Self { turn: Some((yaw.0.wrapping_add(128) >> 8) as u8), ..self }
    }

    /// How many slots it offers.
    #[doc(hidden)]
    pub fn storage(self, content: &Content) -> u8 {
        if self.is_placed() { content[self.stack.item].storage } else { 0 }
    }

    pub(super) fn height_of(y: f32) -> Option<NonZeroU16> {
        NonZeroU16::new(((y - LOWEST_M) / HEIGHT_STEP_M).round() as u16)
    }
}

/// What happens at one place. Each gives a result, so applying it again changes nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum ItemEvent {
    /// An item comes to lie there.
    Added(Item),
    /// Some of it is taken, or it is hit.
    Changed(Item),
    /// It is gone.
    Removed,
    /// One of a chest's slots changes.
    Stored(u8, Option<Stack>),
    /// It comes to rest at another height. A floor over a heap makes many of these, so it is short.
    #[doc(hidden)]
    Settled(Option<NonZeroU16>),
}

impl World {
    /// The second in which an item expires, or 0, for changing.
    pub(crate) fn expiry_s(&mut self, pos: ItemPos) -> Option<&mut u32> {
        let index = self.chunks.index(pos.chunk)?;
        self.chunks.list[index].items.expiry_s(pos.key)
    }

    /// Applies an item's event as the authority. False if it does not fit what is there.
    pub(crate) fn record_item(&mut self, pos: ItemPos, event: ItemEvent) -> bool {
        let is_solid = |item: Item| item.is_solid(&self.content);
        let moves_furniture = match event {
            ItemEvent::Added(item) | ItemEvent::Changed(item) => is_solid(item),
            ItemEvent::Removed | ItemEvent::Settled(_) => {
                self.scene().item(pos).is_some_and(is_solid)
            }
            ItemEvent::Stored(..) => false,
        };
        if moves_furniture {
            let reach = Vec3::new(2.0, WORLD_HALF_M, 2.0);
            self.report(GeometryChange::Obstacle([pos.level() - reach, pos.level() + reach]));
        }
        self.record(pos.chunk, ChunkEvent::Item(pos.key, event))
    }
}
