//! One chunk's ground: what the world began with, and how far each vertex has moved since.

use super::{Generator, Misfit, Origin, Patch, Relief};
use crate::base::{ChunkPos, floor, mix};
use crate::content::terrain::TerrainRules;
use crate::world::craters::Crater;
use serde::{Deserialize, Serialize};

const VERTICES: usize = Heights::SIDE * Heights::SIDE;

/// One chunk's vertices. The borders are duplicated, so it needs no neighbour.
#[derive(Clone, Debug)]
#[doc(hidden)]
pub struct Heights {
    cm: Box<[i16]>,
    /// Above or below where each began. Empty until one moves.
    moved_cm: Vec<i16>,
    highest_cm: i16,
    hash: u64,
}

/// A value for each vertex, less what its neighbours predict, so that smooth ground compresses.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[doc(hidden)]
pub struct Residuals(pub(crate) Vec<i16>);

impl Residuals {
    pub(crate) fn of(values: &[i16]) -> Self {
        Self((0..VERTICES).map(|at| values[at].wrapping_sub(predict(values, at))).collect())
    }

    fn values(&self) -> Result<Vec<i16>, Misfit> {
        let mut values =
            Some(self.0.clone()).filter(|values| values.len() == VERTICES).ok_or(Misfit)?;
        for at in 0..VERTICES {
            values[at] = values[at].wrapping_add(predict(&values, at));
        }
        Ok(values)
    }
}

/// On the plane through the three vertices to the west and north.
fn predict(values: &[i16], at: usize) -> i16 {
    let back = |by: usize| at.checked_sub(by).map_or(0, |index| values[index]);
    back(1).wrapping_add(back(Heights::SIDE)).wrapping_sub(back(Heights::SIDE + 1))
}

impl Heights {
    /// Vertices along one side.
    pub const SIDE: usize = 65;

    pub(super) fn sampled(pos: ChunkPos, height_cm: impl Fn(i32, i32) -> i16) -> Self {
        let side = Self::SIDE as i32;
        let vertex = |index| height_cm(pos.x * 64 + index % side, pos.z * 64 + index / side);
        Self::new((0..side * side).map(vertex).collect())
    }

    pub(super) fn carried(base: &Residuals) -> Result<Self, Misfit> {
        base.values().map(|cm| Self::new(cm.into()))
    }

    fn new(cm: Box<[i16]>) -> Self {
        let highest_cm = cm.iter().copied().max().unwrap_or(0);
        Self { highest_cm, cm, moved_cm: Vec::new(), hash: 0 }
    }

    /// The vertex `x` metres east and `z` metres south of the chunk's origin.
    pub fn cm(&self, x: usize, z: usize) -> i16 {
        self.cm[z * Self::SIDE + x]
    }

    /// How far that vertex is above where it began. Dug ground is negative.
    pub fn moved_cm(&self, x: usize, z: usize) -> i16 {
        self.moved_cm.get(z * Self::SIDE + x).copied().unwrap_or(0)
    }

    /// A hash of how its vertices have moved, and 0 if none has.
    pub fn hash(&self) -> u64 {
        self.hash
    }

    pub(super) fn highest_m(&self) -> f32 {
        f32::from(self.highest_cm) / 100.0
    }

    /// Starts loading the square metre that is south-east of a vertex.
    pub(super) fn prefetch_square(&self, x: usize, z: usize) {
        for row in [z, z + 1] {
            self.cm.get(row * Self::SIDE + x).into_iter().for_each(crate::base::prefetch);
        }
    }

    /// What the world began with.
    pub(super) fn base(&self) -> Residuals {
        let began = |at: usize| self.cm[at].wrapping_sub(*self.moved_cm.get(at).unwrap_or(&0));
        Residuals::of(&(0..VERTICES).map(began).collect::<Vec<_>>())
    }

    pub(crate) fn all_moved_cm(&self) -> &[i16] {
        &self.moved_cm
    }

    pub(crate) fn moves(&self) -> Option<Residuals> {
        (self.hash != 0).then(|| Residuals::of(&self.moved_cm))
    }

    pub(super) fn restore(&mut self, moves: &Residuals) -> Result<(), Misfit> {
        for (at, cm) in moves.values()?.into_iter().enumerate() {
            self.set_moved(at, cm);
        }
        Ok(())
    }

    pub(super) fn deform(&mut self, pos: ChunkPos, crater: Crater, rules: &TerrainRules) {
        for (x, z) in crater.vertices_in(pos) {
            let at = (z - pos.z * 64) as usize * Self::SIDE + (x - pos.x * 64) as usize;
            let moved_cm = self.moved_cm.get(at).copied().unwrap_or(0);
            self.set_moved(at, moved_cm + crater.rise_cm(rules, [x, z], self.cm[at], moved_cm));
        }
    }

    pub(super) fn patch(&mut self, patch: &Patch) {
        for (at, rise_cm) in patch.rises() {
            if patch.is_dug {
                self.set_moved(at, self.moved_cm.get(at).unwrap_or(&0).wrapping_add(rise_cm));
            } else {
                self.cm[at] = self.cm[at].wrapping_add(rise_cm);
                self.highest_cm = self.highest_cm.max(self.cm[at]);
            }
        }
    }

    /// The height at which a vertex began.
    pub(crate) fn began_cm(&self, x: usize, z: usize) -> i16 {
        self.cm(x, z).wrapping_sub(self.moved_cm(x, z))
    }

    /// Puts each vertex in an area back where it began.
    pub(super) fn mend(&mut self, pos: ChunkPos, area: super::Area) {
        for at in 0..self.moved_cm.len() {
            let began_m = f32::from(self.cm[at].wrapping_sub(self.moved_cm[at])) / 100.0;
            let [x, z] = [at % Self::SIDE, at / Self::SIDE].map(|steps| steps as f32);
            if area.contains(pos.origin() + glam::Vec3::new(x, began_m, z)) {
                self.set_moved(at, 0);
            }
        }
    }

    /// The lowest and the highest of its vertices.
    pub(crate) fn span_m(&self) -> [f32; 2] {
        [self.cm.iter().copied().min().unwrap_or(0), self.highest_cm]
            .map(|cm| f32::from(cm) / 100.0)
    }

    fn set_moved(&mut self, at: usize, moved_cm: i16) {
        let hash =
            |cm: i16| if cm == 0 { 0 } else { mix((at as u64) << 16 | u64::from(cm as u16)) };
        self.moved_cm.resize(VERTICES, 0);
        let old = std::mem::replace(&mut self.moved_cm[at], moved_cm);
        self.cm[at] = self.cm[at].wrapping_add(moved_cm.wrapping_sub(old));
        self.hash ^= hash(old) ^ hash(moved_cm);
        self.highest_cm = self.highest_cm.max(self.cm[at]);
    }
}

/// The terrain of one chunk, whether or not that is loaded.
#[derive(Clone, Copy)]
pub(crate) enum Ground<'a> {
    Held(ChunkPos, &'a Heights),
    Generated(Generator),
    /// By imported terrain or by a map.
    Shaped(&'a Origin, Generator),
}

impl Ground<'_> {
    /// No point is higher than this.
    pub fn highest(self) -> f32 {
        match self {
            Self::Held(_, heights) => heights.highest_m(),
            Self::Generated(generator) => generator.highest_m(),
            Self::Shaped(..) => Relief::MOST_M,
        }
    }

    /// A vertex's height, and how far it has moved.
    #[inline]
    pub fn vertex_cm(self, x: i32, z: i32) -> (i16, i16) {
        match self {
            Self::Generated(generator) => (generator.height_cm(x, z), 0),
            Self::Shaped(origin, generator) => (origin.height_cm(generator, x, z), 0),
            // On the far border, the vertices beyond it have no weight.
            Self::Held(pos, heights) => {
                let [x, z] = [x - pos.x * 64, z - pos.z * 64].map(|at| at.clamp(0, 64) as usize);
                (heights.cm(x, z), heights.moved_cm(x, z))
            }
        }
    }

    /// Each square metre is two triangles, split from its north-west to its south-east corner.
    pub fn height(self, x: f32, z: f32) -> f32 {
        let (west, north) = (floor(x), floor(z));
        let vertex = |dx: i32, dz: i32| {
            f32::from(self.vertex_cm(west.saturating_add(dx), north.saturating_add(dz)).0)
        };
        let (u, v) = (x - west as f32, z - north as f32);
        let (first, last) = (vertex(0, 0), vertex(1, 1));
        let middle = if u > v { vertex(1, 0) } else { vertex(0, 1) };
        (first + (middle - first) * u.max(v) + (last - middle) * u.min(v)) / 100.0
    }
}
