//! `[terrain]`: how hard the ground is, and how far it may be changed.

use crate::Ticks;
use crate::content::Fields;
use crate::scenery::Habitat;
use crate::world::{Generator, WORLD_HALF_M, floor};
use glam::Vec3;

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
    pub(super) most_step_cm: Option<i32>,
    most_cm: [i32; 2],
    /// West, north, east and south, in metres.
    locked: Vec<[i32; 4]>,
    hardness: [f32; 3],
}

impl TerrainRules {
    pub(crate) fn read(fields: &mut Fields) -> Self {
        let slope_deg: f32 = fields.number("max_slope_deg", 5.0..=90.0);
        let ordered = |it: &[i32; 4]| {
            let inside = it.iter().all(|at| at.unsigned_abs() <= WORLD_HALF_M as u32);
            (!inside || it[0] > it[2] || it[1] > it[3])
                .then_some("a region is [west, north, east, south], inside the world")
        };
        Self {
            shovel_reach_m: fields.number("shovel_reach_m", 1.0..=20.0),
            shovel_radius_m: fields.number("shovel_radius_m", 1.0..=10.0),
            shovel_depth_m: fields.number("shovel_depth_m", 0.01..=10.0),
            shovel_interval: fields.seconds("shovel_interval_s", 60.0),
            budget_m2: fields.number("budget_m2", 1..=1_000_000),
            most_step_cm: (slope_deg < 89.5)
                .then(|| (libm::tanf(slope_deg.to_radians()) * 100.0).round() as i32),
            most_cm: ["max_depth_m", "max_fill_m"]
                .map(|key| (fields.number::<f32>(key, 0.0..=300.0) * 100.0).round() as i32),
            locked: fields.list("locked", 0..=MAX_LOCKED, ordered),
            hardness: ["meadow_hardness", "forest_hardness", "rocky_hardness"]
                .map(|key| fields.number(key, 0.25..=100.0)),
        }
    }

    /// The radius that a crater of `radius_m` in ground of hardness 1 has at a point.
    pub(crate) fn radius_at(&self, generator: Generator, point: Vec3, radius_m: f32) -> f32 {
        let habitat = generator.habitat(floor(point.x), floor(point.z));
        radius_m / self.hardness[habitat.map_or(Habitat::Meadow, |it| it.0) as usize]
    }

    /// How far a vertex may be below and above where it began. The range narrows towards a locked
    /// region, so that its edge never becomes a cliff.
    pub(super) fn range_cm(&self, [x, z]: [i32; 2]) -> [i32; 2] {
        let outside = |&[west, north, east, south]: &[i32; 4]| {
            (west - x).max(x - east).max(north - z).max(z - south).max(0)
        };
        let nearest_m = self.locked.iter().map(outside).min();
        let free_cm = nearest_m.map_or(i32::MAX, |it| it * self.most_step_cm.unwrap_or(30_000));
        [-self.most_cm[0].min(free_cm), self.most_cm[1].min(free_cm)]
    }
}
