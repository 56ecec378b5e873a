//! The ground: whole centimetres at vertices one metre apart, from an integer generator.

use super::{ChunkPos, floor};
use crate::Ray;
use crate::random::mix;
use crate::scenery::Habitat;
use glam::Vec3;
use serde::{Deserialize, Serialize};

/// Each octave's wavelength as a power of two metres, and its amplitude in centimetres.
const OCTAVES: [(u32, i64); 4] = [(8, 2400), (7, 1300), (6, 600), (5, 130)];
/// The ground is level this close to the origin, where players start, and free from twice that.
const CLEARING_M: i64 = 28;
/// Nothing grows this close to the origin, on either axis.
const BARE_M: i32 = 16;
const ONE: i64 = 1 << 16;
const RAY_STEP_M: f32 = 0.5;

/// What a world's terrain comes from. A variant's output never changes once released.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Generator {
    /// Height 0 everywhere.
    Flat,
    /// Hills around a level clearing at the origin.
    Rolling {
        /// Chooses the hills.
        seed: u64,
    },
}

impl Generator {
    /// The height of the vertex at whole metres `x` and `z`.
    pub fn height_cm(self, x: i32, z: i32) -> i16 {
        let Self::Rolling { seed } = self else { return 0 };
        let hills = |x, z| -> i64 {
            OCTAVES.iter().map(|&(scale, cm)| noise(seed, scale, x, z) * cm / ONE).sum()
        };
        let distance = (i64::from(x).pow(2) + i64::from(z).pow(2)).min(1 << 20) << 16;
        let outside = (distance.isqrt() - (CLEARING_M << 8)) * 256 / (2 * CLEARING_M);
        (hills(x, z) * ease(outside.clamp(0, ONE)) / ONE) as i16
    }

    /// No point is higher than this.
    pub(super) fn highest_m(self) -> f32 {
        if self == Self::Flat {
            0.0
        } else {
            OCTAVES.iter().map(|&(_, cm)| cm).sum::<i64>() as f32 / 100.0
        }
    }

    /// What kind of country a point is in, and the seed of its scenery. Nothing grows on flat
    /// worlds, or where players start.
    pub fn habitat(self, x: i32, z: i32) -> Option<(Habitat, u64)> {
        let Self::Rolling { seed } = self else { return None };
        let (woods, stones) = (noise(!seed, 7, x + 37, z + 91), noise(seed ^ 1, 6, x + 11, z + 53));
        let habitat = match (woods, stones) {
            (_, 34_000..) => Habitat::Rocky,
            (6_000.., _) => Habitat::Forest,
            _ => Habitat::Meadow,
        };
        (x.abs().max(z.abs()) > BARE_M).then_some((habitat, seed))
    }
}

/// Smoothstep, on 0 to `ONE`.
fn ease(t: i64) -> i64 {
    t * t / ONE * (3 * ONE - 2 * t) / ONE
}

/// Value noise from `-ONE` to `ONE`, on a lattice of 2^`scale` metres that is 0 at the origin.
fn noise(seed: u64, scale: u32, x: i32, z: i32) -> i64 {
    let corner = |dx: i32, dz: i32| {
        let (x, z) = ((x >> scale) + dx, (z >> scale) + dz);
        let key = u64::from(x as u32) << 32 | u64::from(z as u32);
        let hash = mix(mix(seed ^ u64::from(scale) << 56) ^ key);
        if key == 0 { 0 } else { (hash >> 47) as i64 - ONE }
    };
    let share = |at: i32| ease(i64::from(at & ((1 << scale) - 1)) << (16 - scale));
    let blend = |a: i64, b: i64, t: i64| a + (b - a) * t / ONE;
    let north = blend(corner(0, 0), corner(1, 0), share(x));
    let south = blend(corner(0, 1), corner(1, 1), share(x));
    blend(north, south, share(z))
}

/// One chunk's vertices. The borders are duplicated, so it needs no neighbour.
#[derive(Clone, Debug)]
pub struct Heights {
    cm: Box<[i16]>,
    highest_cm: i16,
}

impl Heights {
    /// Vertices along one side.
    pub const SIDE: usize = 65;

    pub(super) fn generate(generator: Generator, pos: ChunkPos) -> Self {
        let side = Self::SIDE as i32;
        let vertex =
            |index| generator.height_cm(pos.x * 64 + index % side, pos.z * 64 + index / side);
        let cm: Box<[i16]> = (0..side * side).map(vertex).collect();
        Self { highest_cm: cm.iter().copied().max().unwrap_or(0), cm }
    }

    pub(super) fn highest_m(&self) -> f32 {
        f32::from(self.highest_cm) / 100.0
    }

    /// The vertex `x` metres east and `z` metres south of the chunk's origin.
    pub fn cm(&self, x: usize, z: usize) -> i16 {
        self.cm[z * Self::SIDE + x]
    }
}

/// The terrain of one chunk, whether or not that is loaded.
#[derive(Clone, Copy)]
pub(crate) enum Ground<'a> {
    Held(ChunkPos, &'a Heights),
    Generated(Generator),
}

impl Ground<'_> {
    /// No point is higher than this.
    pub fn highest(self) -> f32 {
        match self {
            Self::Held(_, heights) => heights.highest_m(),
            Self::Generated(generator) => generator.highest_m(),
        }
    }

    /// Each square metre is two triangles, split from its north-west to its south-east corner.
    pub fn height(self, x: f32, z: f32) -> f32 {
        let (west, north) = (floor(x), floor(z));
        let vertex = |dx: i32, dz: i32| {
            let (x, z) = (west.saturating_add(dx), north.saturating_add(dz));
            f32::from(match self {
                Self::Generated(generator) => generator.height_cm(x, z),
                // On the far border, the vertices beyond it have no weight.
                Self::Held(pos, heights) => {
                    let [x, z] =
                        [x - pos.x * 64, z - pos.z * 64].map(|at| at.clamp(0, 64) as usize);
                    heights.cm(x, z)
                }
            })
        };
        let (u, v) = (x - west as f32, z - north as f32);
        let (first, last) = (vertex(0, 0), vertex(1, 1));
        let middle = if u > v { vertex(1, 0) } else { vertex(0, 1) };
        (first + (middle - first) * u.max(v) + (last - middle) * u.min(v)) / 100.0
    }
}

/// Marches until `clearance` turns negative, then narrows in on the crossing.
pub(super) fn raycast(clearance: impl Fn(Vec3) -> f32, ray: Ray, length_m: f32) -> Option<f32> {
    let under = |distance_m| clearance(ray.at(distance_m)) < 0.0;
    let steps = (length_m / RAY_STEP_M).ceil() as u32;
    let mut far =
        (0..=steps).map(|it| length_m.min(it as f32 * RAY_STEP_M)).find(|&it| under(it))?;
    let mut near = (far - RAY_STEP_M).max(0.0);
    for _ in 0..8 {
        let middle = (near + far) / 2.0;
        if under(middle) { far = middle } else { near = middle }
    }
    Some(near)
}
