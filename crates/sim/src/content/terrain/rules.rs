//! `[terrain]`: how hard the ground is, and how far it may be changed.

use super::Habitat;
use crate::base::{Ticks, WORLD_HALF_M};
use crate::content::Fields;

const MAX_LOCKED: usize = 256;

/// Limits on digging, and the shovel.
#[derive(Clone, Debug)]
#[non_exhaustive]
#[doc(hidden)]
pub struct TerrainRules {
    /// From the eye.
    pub(crate) shovel_reach_m: f32,
    /// In ground of hardness 1.
    pub(crate) shovel_radius_m: f32,
    /// Of one stroke.
    pub(crate) shovel_depth_m: f32,
    /// The time between two strokes.
    pub(crate) shovel_interval: Ticks,
    /// The ground that one tick deforms. What is left waits for the next.
    pub budget_m2: u32,
    /// Between vertices a metre apart. Nothing if there is no limit.
    pub(crate) most_step_cm: Option<i32>,
    most_cm: [i32; 2],
    /// West, north, east and south, in metres.
    locked: Vec<[i32; 4]>,
    /// Of meadow, forest and rock.
    hardness: [f32; 3],
}

impl TerrainRules {
    pub(crate) fn read(fields: &mut Fields) -> Self {
        let slope_deg: f32 = fields.number_or("max_slope_deg", 5.0..=90.0, 55.0);
        let ordered = |region: &[i32; 4]| {
            let inside = region.iter().all(|at| at.unsigned_abs() <= WORLD_HALF_M as u32);
            (!inside || region[0] > region[2] || region[1] > region[3])
                .then_some("a region is [west, north, east, south], inside the world")
        };
        Self {
            shovel_reach_m: fields.number_or("shovel_reach_m", 1.0..=20.0, 5.0),
            shovel_radius_m: fields.number_or("shovel_radius_m", 1.0..=10.0, 2.2),
            shovel_depth_m: fields.number_or("shovel_depth_m", 0.01..=10.0, 0.35),
            shovel_interval: fields.seconds_or("shovel_interval_s", 60.0, 0.4),
            budget_m2: fields.number_or("budget_m2", 1..=1_000_000, 2000),
            most_step_cm: (slope_deg < 89.5)
                .then(|| (libm::tanf(slope_deg.to_radians()) * 100.0).round() as i32),
            most_cm: [("max_depth_m", 12.0_f32), ("max_fill_m", 3.0)].map(|(key, default)| {
                (fields.number_or(key, 0.0..=300.0, default) * 100.0).round() as i32
            }),
            locked: fields.list_or("locked", 0..=MAX_LOCKED, ordered, Vec::new()),
            hardness: [("meadow_hardness", 1.0), ("forest_hardness", 0.9), ("rocky_hardness", 1.5)]
                .map(|(key, default)| fields.number_or(key, 0.25..=100.0, default)),
        }
    }

    pub(crate) fn hardness(&self, habitat: Habitat) -> f32 {
        let [meadow, forest, rocky] = self.hardness;
        match habitat {
            Habitat::Meadow | Habitat::Shore | Habitat::Desert => meadow,
            Habitat::Forest | Habitat::Marsh => forest,
            Habitat::Rocky | Habitat::Snow => rocky,
        }
    }

    /// How far a vertex may be below and above where it began. The range narrows towards a locked
    /// region, so that its edge never becomes a cliff.
    pub(crate) fn range_cm(&self, [x, z]: [i32; 2]) -> [i32; 2] {
        let outside = |&[west, north, east, south]: &[i32; 4]| {
            (west - x).max(x - east).max(north - z).max(z - south).max(0)
        };
        let nearest_m = self.locked.iter().map(outside).min();
        let free_cm = nearest_m
            .map_or(i32::MAX, |distance_m| distance_m * self.most_step_cm.unwrap_or(30_000));
        [-self.most_cm[0].min(free_cm), self.most_cm[1].min(free_cm)]
    }
}
