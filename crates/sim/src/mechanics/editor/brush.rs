//! Raising, lowering, flattening and smoothing a map's ground.

use crate::world::Relief;
use crate::world::map::Map;
use glam::{Vec2, Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};
use std::ops::RangeInclusive;

/// The most that flattening moves a vertex in one dab.
const FLATTENING_CM: f32 = 120.0;
/// Smoothing goes towards the mean of the vertices within this many metres.
const SMOOTHING_M: i32 = 2;

/// What a brush does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[allow(missing_docs)]
pub enum Sculpting {
    Raise,
    Lower,
    /// To a height in centimetres.
    Flatten(i16),
    Smooth,
}

/// One dab. A held button makes about ten a second.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Brush {
    /// What it does.
    pub sculpting: Sculpting,
    /// Its middle, at any height.
    pub centre: Vec3,
    /// One of [`RADII_M`](Self::RADII_M).
    pub radius_m: u8,
}

impl Brush {
    /// A wider dab would be too large for one turn's events.
    pub const RADII_M: RangeInclusive<u8> = 2..=24;

    pub(crate) fn dab(self, map: &mut Map) {
        let (radius_m, reach_m) = (f32::from(self.radius_m), i32::from(self.radius_m));
        let middle = self.centre.round().as_ivec3();
        let most_cm = Relief::MOST_M * 100.0;
        // All are worked out before any is made, because smoothing reads a vertex's neighbours.
        let mut rises = Vec::new();
        for z in middle.z - reach_m..=middle.z + reach_m {
            for x in middle.x - reach_m..=middle.x + reach_m {
                let distance_m = Vec2::new(x as f32, z as f32).distance(self.centre.xz());
                if distance_m < radius_m {
                    let height_cm = f32::from(map.height_cm(x, z));
                    let rise_cm = self.rise_cm(map, [x, z], 1.0 - distance_m / radius_m);
                    let rise_cm = (height_cm + rise_cm).clamp(-most_cm, most_cm) - height_cm;
                    rises.push((x, z, rise_cm.round() as i32));
                }
            }
        }
        for (x, z, rise_cm) in rises {
            map.raise(x, z, rise_cm);
        }
    }

    /// `nearness` runs from 0 at the rim to 1 in the middle.
    fn rise_cm(self, map: &Map, [x, z]: [i32; 2], nearness: f32) -> f32 {
        let dome = nearness * nearness * (3.0 - 2.0 * nearness);
        // A wide brush is faster, so that a hill grows as steeply at any size.
        let step_cm = 6.0 + 2.0 * f32::from(self.radius_m);
        let height_cm = f32::from(map.height_cm(x, z));
        match self.sculpting {
            Sculpting::Raise => step_cm * dome,
            Sculpting::Lower => -step_cm * dome,
            Sculpting::Flatten(level_cm) => {
                // Inside its outer third it reaches the level exactly, so that floors lie on it.
                let share = (3.0 * nearness).min(1.0).powi(2);
                (f32::from(level_cm) - height_cm).clamp(-FLATTENING_CM, FLATTENING_CM) * share
            }
            Sculpting::Smooth => {
                let steps = || -SMOOTHING_M..=SMOOTHING_M;
                let around = steps().flat_map(|dz| steps().map(move |dx| (x + dx, z + dz)));
                let sum_cm: f32 = around.map(|(x, z)| f32::from(map.height_cm(x, z))).sum();
                (sum_cm / steps().count().pow(2) as f32 - height_cm) * (2.0 * dome).min(1.0)
            }
        }
    }
}
