//! Trees, rocks, ore and forage. They come from the world's seed or its map, and only their damage
//! is stored.

use crate::base::{Angle, ChunkPos, floor, mix};
use crate::content::Content;
use crate::content::terrain::{Habitat, SceneryType};
use crate::world::planting::Planting;
use crate::world::{Generator, Scene, World};
use glam::Vec3;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// Each square of this side has at most one thing on it.
pub(super) const PLOT_M: i32 = 8;
/// A habitat's weights are out of this, and the rest of its plots are bare.
const WEIGHT_SCALE: u64 = 100;

/// A square of ground, and the name of what grows on it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Plot {
    /// Eastwards.
    #[doc(hidden)]
    pub x: i32,
    /// Southwards.
    #[doc(hidden)]
    pub z: i32,
}

impl Plot {
    /// Plots in one chunk.
    #[doc(hidden)]
    pub const PER_CHUNK: u8 = 64;

    /// The plot under a point.
    #[doc(hidden)]
    pub fn under(point: Vec3) -> Self {
        Self { x: floor(point.x / PLOT_M as f32), z: floor(point.z / PLOT_M as f32) }
    }

    /// A plot of a chunk, by its index there.
    #[doc(hidden)]
    pub fn within(chunk: ChunkPos, index: u8) -> Self {
        Self { x: chunk.x * 8 + i32::from(index % 8), z: chunk.z * 8 + i32::from(index / 8) }
    }

    /// Its middle, at height 0.
    pub fn middle(self) -> Vec3 {
        (Vec3::new(self.x as f32, 0.0, self.z as f32) + Vec3::new(0.5, 0.0, 0.5)) * PLOT_M as f32
    }

    /// Its chunk, and its index there.
    #[doc(hidden)]
    pub fn locate(self) -> (ChunkPos, u8) {
        (ChunkPos { x: self.x >> 3, z: self.z >> 3 }, ((self.z & 7) * 8 + (self.x & 7)) as u8)
    }
}

/// One tree, rock or bush.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
#[doc(hidden)]
pub struct Scenery<'a> {
    /// Its name.
    pub plot: Plot,
    /// What it is.
    pub kind: &'a SceneryType,
    /// Its foot, at height 0.
    pub level: Vec3,
    /// Which way it faces.
    pub facing: Angle,
    /// From 0 to 1, for its look to vary with.
    pub variety: f32,
    /// Health lost.
    pub damage: u16,
}

impl Scenery<'_> {
    /// Its foot, on the terrain.
    pub fn position(self, world: &World) -> Vec3 {
        self.level.with_y(world.ground(self.level.x, self.level.z))
    }
}

/// What the generator draws for a plot, which the content turns into a type of scenery.
#[derive(Clone, Copy)]
pub(crate) struct Lot {
    pub habitat: Habitat,
    hash: u64,
}

impl Lot {
    /// The one of some kinds that grows there, given the share of the habitat that each takes.
    pub fn choose<'a, T>(
        self,
        kinds: impl IntoIterator<Item = &'a T>,
        weight: impl Fn(&T) -> u8,
    ) -> Option<&'a T> {
        let mut roll = (self.hash >> 40) % WEIGHT_SCALE;
        for kind in kinds {
            match roll.checked_sub(weight(kind).into()) {
                Some(rest) => roll = rest,
                None => return Some(kind),
            }
        }
        None
    }

    fn kind(self, content: &Content) -> Option<&SceneryType> {
        self.choose(content.scenery(), |kind| kind.weight(self.habitat))
    }
}

impl Generator {
    /// `None` where nothing can grow.
    pub(crate) fn lot(self, plot: Plot) -> Option<Lot> {
        let chunk = plot.locate().0;
        if !chunk.is_in_world() || self.is_kept_for_a_ruin(plot) {
            return None;
        }
        let seed = self.seed()?;
        let habitat = self.fertile_habitat(plot.x * PLOT_M + 4, plot.z * PLOT_M + 4)?;
        let hash = mix(mix(seed) ^ (u64::from(plot.x as u32) << 32 | u64::from(plot.z as u32)));
        Some(Lot { habitat, hash })
    }

    /// The id of the scenery that grows on a plot under some content.
    pub(crate) fn scenery_id(self, plot: Plot, content: &Content) -> Option<&str> {
        Some(&self.lot(plot)?.kind(content)?.id)
    }
}

impl World {
    /// What the generator or the map puts on a plot, whatever has happened to it since.
    #[doc(hidden)]
    pub fn sown(&self, plot: Plot) -> Option<Scenery<'_>> {
        let (kind, shares, facing, hash) = match self.planting(plot) {
            Some(Planting::Bare) => return None,
            Some(Planting::Planted { kind, shares, facing }) => {
                let hash = mix(u64::from(plot.x as u32) << 32 | u64::from(plot.z as u32));
                (self.content().scenery().nth(kind.into())?, shares, facing, hash)
            }
            None => {
                let lot = self.generator().lot(plot)?;
                let (shares, facing) = ([lot.hash as u8, (lot.hash >> 8) as u8], lot.hash >> 16);
                (lot.kind(self.content())?, shares, Angle(facing as u16), lot.hash)
            }
        };
        let variety = f32::from((hash >> 32) as u8) / 256.0;
        Some(Scenery { plot, kind, level: plot.point_at(shares), facing, variety, damage: 0 })
    }

    pub(super) fn may_have_scenery(&self) -> bool {
        self.has_plantings || self.generator().seed().is_some()
    }

    fn planting(&self, plot: Plot) -> Option<Planting> {
        if !self.has_plantings {
            return None;
        }
        let (pos, index) = plot.locate();
        match self.chunk(pos) {
            Some(chunk) => chunk.plantings.get(&index).copied(),
            None => Planting::of(self.map()?, plot, self.content()),
        }
    }

    /// What its map has on a chunk's plots.
    pub(crate) fn plantings_of_map(&self, pos: ChunkPos) -> BTreeMap<u8, Planting> {
        let of = |index| Planting::of(self.map()?, Plot::within(pos, index), self.content());
        (0..Plot::PER_CHUNK).filter_map(|index| Some((index, of(index)?))).collect()
    }
}

#[doc(hidden)]
impl<'a> Scene<'a> {
    /// What stands on a plot.
    pub fn scenery(self, plot: Plot) -> Option<Scenery<'a>> {
        let (sown, (chunk, index)) = (self.world().sown(plot)?, plot.locate());
        let predicted = self.overlay().and_then(|overlay| overlay.scenery.get(&plot).copied());
        let damage = predicted
            .or_else(|| self.world().chunk(chunk)?.scenery.get(&index).copied())
            .unwrap_or(0);
        (damage < sown.kind.health).then_some(Scenery { damage, ..sown })
    }

    /// Everything on the plots that a box touches.
    pub fn scenery_near(self, min: Vec3, max: Vec3) -> impl Iterator<Item = Scenery<'a>> {
        let (first, last) = (Plot::under(min), Plot::under(max));
        let plots =
            (first.z..=last.z).flat_map(move |z| (first.x..=last.x).map(move |x| Plot { x, z }));
        plots.filter_map(move |plot| self.scenery(plot))
    }
}
