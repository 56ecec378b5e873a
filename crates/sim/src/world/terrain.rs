//! The ground: whole centimetres at vertices one metre apart. Generator 1 is here, and
//! generator 2 is the island.

use super::Relief;
use super::island::{self, Island};
use crate::base::{Ray, mix};
use crate::content::terrain::Habitat;
use glam::Vec3;
use serde::{Deserialize, Serialize};

/// Each octave's wavelength as a power of two metres, and its amplitude in centimetres.
const OCTAVES: [(u32, i64); 4] = [(8, 2400), (7, 1300), (6, 600), (5, 130)];
/// The ground is level this close to the origin, where players start, and free from thrice that.
const CLEARING_M: i64 = 28;
/// Nothing grows this close to the origin, on either axis.
const BARE_M: u32 = 16;
const ONE: i64 = 1 << 16;
const RAY_STEP_M: f32 = 0.5;

/// What a world's terrain, scenery and ruins come from.
///
/// A variant's output never changes once it is released. A new generator is a new variant, so a
/// world keeps the land that it began with.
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
    /// Heights from a [`Relief`], which travel in each chunk's snapshot.
    #[doc(hidden)]
    Imported {
        /// Chooses the scenery.
        seed: u64,
    },
    /// Height 0 everywhere, with scenery, ruins and dens.
    #[doc(hidden)]
    Meadow {
        /// Chooses those.
        seed: u64,
    },
    /// The hills of [`Rolling`](Self::Rolling), with nothing on them.
    #[doc(hidden)]
    BareRolling {
        /// Chooses the hills.
        seed: u64,
    },
    /// Heights from a [`Relief`], with nothing on them.
    #[doc(hidden)]
    BareImported,
    /// An island with mountains, rivers and lakes, around a level clearing at the origin.
    Island {
        /// Chooses the island.
        seed: u64,
    },
    /// The land and the water of [`Island`](Self::Island), with nothing on them.
    #[doc(hidden)]
    BareIsland {
        /// Chooses the island.
        seed: u64,
    },
}

#[doc(hidden)]
impl Generator {
    /// The height of the vertex at whole metres `x` and `z`.
    pub fn height_cm(self, x: i32, z: i32) -> i16 {
        if let Some(island) = self.island() {
            return island.height_cm(x, z);
        }
        let (Self::Rolling { seed } | Self::BareRolling { seed }) = self else { return 0 };
        let hills = |x, z| -> i64 {
            OCTAVES.iter().map(|&(scale, cm)| noise(seed, scale, x, z) * cm / ONE).sum()
        };
        let distance = (i64::from(x).pow(2) + i64::from(z).pow(2)).min(1 << 20) << 16;
        let outside = (distance.isqrt() - (CLEARING_M << 8)) * 256 / (2 * CLEARING_M);
        (hills(x, z) * ease(outside.clamp(0, ONE)) / ONE) as i16
    }

    /// No point is higher than this.
    pub(super) fn highest_m(self) -> f32 {
        match self {
            Self::Flat | Self::Meadow { .. } => 0.0,
            Self::Rolling { .. } | Self::BareRolling { .. } => {
                OCTAVES.iter().map(|&(_, cm)| cm).sum::<i64>() as f32 / 100.0
            }
            Self::Imported { .. } | Self::BareImported => Relief::MOST_M,
            Self::Island { .. } | Self::BareIsland { .. } => island::HIGHEST_M,
        }
    }

    fn island(self) -> Option<Island> {
        let (Self::Island { seed } | Self::BareIsland { seed }) = self else { return None };
        Some(Island(seed))
    }

    /// Whether it is generator 2.
    pub fn is_island(self) -> bool {
        self.island().is_some()
    }

    /// The height of its water, if it has any.
    pub fn water_m(self) -> Option<f32> {
        self.is_island().then_some(island::WATER_M)
    }

    /// Whether its heights come from a [`Relief`].
    pub fn is_imported(self) -> bool {
        matches!(self, Self::Imported { .. } | Self::BareImported)
    }

    /// Whether its ground begins at height 0 everywhere.
    pub fn is_flat(self) -> bool {
        matches!(self, Self::Flat | Self::Meadow { .. })
    }

    /// What its scenery and ruins come from. A bare world has none.
    pub fn seed(self) -> Option<u64> {
        match self {
            Self::Flat
            | Self::BareRolling { .. }
            | Self::BareImported
            | Self::BareIsland { .. } => None,
            Self::Rolling { seed }
            | Self::Meadow { seed }
            | Self::Imported { seed }
            | Self::Island { seed } => Some(seed),
        }
    }

    /// What kind of country a point is in.
    pub fn habitat(self, x: i32, z: i32) -> Habitat {
        self.country(x, z).0
    }

    /// The same, if anything can grow or live there: not in a bare world, under water, on a cliff,
    /// or where players start.
    pub(crate) fn fertile_habitat(self, x: i32, z: i32) -> Option<Habitat> {
        self.seed()?;
        let (habitat, is_fertile) = self.country(x, z);
        is_fertile.then_some(habitat)
    }

    fn country(self, x: i32, z: i32) -> (Habitat, bool) {
        if x.unsigned_abs().max(z.unsigned_abs()) <= BARE_M {
            return (Habitat::Meadow, false);
        } else if let Some(island) = self.island() {
            return island.habitat(x, z);
        }
        let Some(seed) = self.seed() else { return (Habitat::Meadow, false) };
        let (woods, stones) = (noise(!seed, 7, x + 37, z + 91), noise(seed ^ 1, 6, x + 11, z + 53));
        let habitat = match (woods, stones) {
            (_, 34_000..) => Habitat::Rocky,
            (6_000.., _) => Habitat::Forest,
            _ => Habitat::Meadow,
        };
        (habitat, true)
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

/// Marches until `clearance` turns negative, then narrows in on the crossing.
pub(super) fn raycast(clearance: impl Fn(Vec3) -> f32, ray: Ray, length_m: f32) -> Option<f32> {
    let under = |distance_m| clearance(ray.at(distance_m)) < 0.0;
    let steps = (length_m / RAY_STEP_M).ceil() as u32;
    let mut far = (0..=steps)
        .map(|step| length_m.min(step as f32 * RAY_STEP_M))
        .find(|&distance_m| under(distance_m))?;
    let mut near = (far - RAY_STEP_M).max(0.0);
    for _ in 0..8 {
        let middle = (near + far) / 2.0;
        if under(middle) { far = middle } else { near = middle }
    }
    Some(near)
}
