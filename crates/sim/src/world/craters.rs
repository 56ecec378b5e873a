//! Digging and filling. A crater is integer arithmetic on each vertex alone, so the chunks on both
//! sides of a border come to the same heights.

mod fitting;

use crate::base::{ChunkPos, floor};
use crate::content::terrain::TerrainRules;
use crate::world::World;
use glam::Vec3;
use serde::{Deserialize, Serialize};

/// No ground gets further than this from height 0.
const MOST_CM: i32 = 32_000;

/// A smooth bowl that is taken out of the ground, or a mound that is added.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Crater {
    pub(crate) x_dm: i32,
    pub(crate) z_dm: i32,
    pub(crate) radius_dm: u16,
    pub(crate) depth_cm: i16,
}

impl Crater {
    /// The largest radius.
    pub(crate) const MOST_RADIUS_M: f32 = 64.0;

    /// One that lowers the ground under a point by `depth_m`. A negative depth raises it.
    pub fn new(centre: Vec3, radius_m: f32, depth_m: f32) -> Self {
        let [x_dm, z_dm] = [centre.x, centre.z].map(|metres| (metres * 10.0).round() as i32);
        let radius_dm = (radius_m.min(Self::MOST_RADIUS_M) * 10.0).round().max(1.0) as u16;
        Self { x_dm, z_dm, radius_dm, depth_cm: (depth_m * 100.0).round() as i16 }
    }

    /// Its middle, at height 0.
    pub fn centre(self) -> Vec3 {
        Vec3::new(self.x_dm as f32, 0.0, self.z_dm as f32) / 10.0
    }

    /// From its middle to its rim.
    pub fn radius_m(self) -> f32 {
        f32::from(self.radius_dm) / 10.0
    }

    /// How far it lowers its middle.
    pub fn depth_m(self) -> f32 {
        f32::from(self.depth_cm) / 100.0
    }

    /// Whether its numbers are ones that the rules can produce.
    pub(crate) fn is_plausible(self) -> bool {
        self.x_dm.unsigned_abs().max(self.z_dm.unsigned_abs()) < 50_000
            && self.radius_m() <= Self::MOST_RADIUS_M
    }

    /// The first and the last vertex of its square, in whole metres.
    fn span(self) -> [[i32; 2]; 2] {
        let (centre, radius) = ([self.x_dm, self.z_dm], i32::from(self.radius_dm));
        [-radius + 10, radius].map(|by| centre.map(|at| (at + by).div_euclid(10)))
    }

    /// The vertices of its square that a chunk holds.
    pub(crate) fn vertices_in(self, pos: ChunkPos) -> impl Iterator<Item = (i32, i32)> {
        let [low, high] = self.span();
        let along =
            move |axis: usize, at: i32| low[axis].max(at * 64)..=high[axis].min(at * 64 + 64);
        along(1, pos.z).flat_map(move |z| along(0, pos.x).map(move |x| (x, z)))
    }

    /// How far it raises one vertex, which is at `cm` and has moved by `moved_cm` already.
    pub(crate) fn rise_cm(self, rules: &TerrainRules, at: [i32; 2], cm: i16, moved_cm: i16) -> i16 {
        let rim = i64::from(self.radius_dm).pow(2).max(1);
        let [dx, dz] = [at[0] * 10 - self.x_dm, at[1] * 10 - self.z_dm].map(i64::from);
        let inside = (rim - dx * dx - dz * dz).max(0);
        // The bowl is `depth * (1 - r²)²`, which is level both at its middle and at its rim.
        let wanted = (-i64::from(self.depth_cm) * inside * inside / (rim * rim)) as i32;
        let ([deepest, highest], cm, moved) =
            (rules.range_cm(at), i32::from(cm), i32::from(moved_cm));
        let (down, up) =
            ((deepest - moved).max(-MOST_CM - cm), (highest - moved).min(MOST_CM - cm));
        wanted.clamp(down.clamp(-MOST_CM, 0), up.clamp(0, MOST_CM)) as i16
    }
}

impl World {
    /// The radius at a point of a crater that has `radius_m` in ground of hardness 1.
    pub(crate) fn crater_radius_m(&self, point: Vec3, radius_m: f32) -> f32 {
        let habitat = self.generator().habitat(floor(point.x), floor(point.z));
        radius_m / self.content.terrain.hardness(habitat)
    }
}
