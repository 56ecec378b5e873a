//! Generator 2: an island with mountains, cliffs, rivers, lakes and seven kinds of country.
//!
//! It only adds, multiplies, divides and takes square roots, which every machine does alike. Its
//! output is a part of every save that uses it, so no number here changes once it is released.

use crate::base::{Angle, floor, mix};
use crate::content::terrain::Habitat;
use glam::{Vec2, Vec3Swizzles};

/// The height of the sea, and so of every lake, river and deep hole.
pub(super) const WATER_M: f32 = -4.0;
pub(super) const HIGHEST_M: f32 = 300.0;
const SEA_FLOOR_M: f32 = -18.0;
/// The ground is level this close to the origin, where players start, and free from thrice that.
const CLEARING_M: f32 = 28.0;
const SNOW_LINE_M: f32 = 130.0;

/// Each field of noise, so that no two are alike.
#[derive(Clone, Copy)]
enum Field {
    WarpEast,
    WarpSouth,
    Hills,
    Climate,
    Ranges,
    Ridges,
    Plateaus,
    Ramps,
    Rivers,
    Lakes,
    Coast,
    Woods,
    Stones,
}

/// One seed's island.
#[derive(Clone, Copy)]
pub(super) struct Island(pub u64);

/// The land at one point. Each share runs from 0 to 1.
struct Land {
    height_m: f32,
    desert: f32,
    marsh: f32,
    mountain: f32,
    /// Whether it is on the face of a cliff.
    is_cliff: bool,
}

impl Island {
    pub fn height_cm(self, x: i32, z: i32) -> i16 {
        (self.land(Vec2::new(x as f32, z as f32)).height_m * 100.0) as i16
    }

    /// The country at a point, and whether anything can grow there.
    pub fn habitat(self, x: i32, z: i32) -> (Habitat, bool) {
        let point = Vec2::new(x as f32, z as f32);
        let Land { height_m, desert, marsh, mountain, is_cliff } = self.land(point);
        let stones = self.noise(Field::Stones, point, 70.0);
        // Borders are ragged, so that they do not follow the lines of equal height.
        let ragged_m = height_m + stones * 22.0;
        let habitat = if marsh > 0.5 {
            Habitat::Marsh
        } else if height_m + stones < WATER_M + 1.7 {
            Habitat::Shore
        } else if ragged_m > SNOW_LINE_M {
            Habitat::Snow
        } else if desert > 0.5 {
            Habitat::Desert
        } else if is_cliff || stones > 0.36 || mountain > 0.3 && ragged_m > 66.0 {
            Habitat::Rocky
        } else if self.noise(Field::Woods, point, 150.0) + 0.25 * mountain > 0.04 {
            Habitat::Forest
        } else {
            Habitat::Meadow
        };
        (habitat, height_m > WATER_M + 0.3 && !is_cliff)
    }

    fn land(self, point: Vec2) -> Land {
        let from_start_m = point.length();
        let warp = [Field::WarpEast, Field::WarpSouth].map(|field| self.noise(field, point, 310.0));
        let bent = point + Vec2::from(warp) * 70.0;
        // Whatever the seed, a gulf is in sight of the start, and a range is on its other side.
        let seaward = Angle(mix(self.0) as u16).direction().xz();
        let wild = ramp(from_start_m, 110.0, 320.0);

        let hills_m = self.noise(Field::Hills, bent, 250.0) * 15.0
            + self.noise(Field::Hills, bent, 88.0) * 5.0
            + self.noise(Field::Hills, point, 29.0) * 1.0;
        let mut height_m = blend(3.0 + 0.4 * hills_m, 6.0 + hills_m, wild);

        let climate = self.noise(Field::Climate, bent, 1300.0) * ramp(from_start_m, 400.0, 750.0);
        let mountain = self.mountain_share(bent, seaward) * ramp(from_start_m, 200.0, 900.0);
        let desert = ramp(climate, 0.14, 0.2);
        let marsh = ramp(-climate, 0.14, 0.22) * (1.0 - ramp(mountain, 0.0, 0.25));
        height_m = blend(height_m, WATER_M + 0.7 + 0.13 * hills_m, marsh);
        if mountain > 0.0 {
            height_m += mountain * self.ridges_m(bent);
        }

        // A plateau's edge is a cliff, but for the stretches where it widens into a way up.
        let edge = 0.018 + 0.2 * ramp(self.noise(Field::Ramps, point, 130.0), 0.1, 0.45);
        let plateau = ramp(self.noise(Field::Plateaus, bent, 390.0), 0.2 - edge, 0.2 + edge);
        let cliff_m = (13.0 + 15.0 * desert) * wild * (1.0 - marsh);
        height_m += plateau * cliff_m;
        let is_cliff = (0.03..0.97).contains(&plateau) && edge < 0.05 && cliff_m > 6.0;

        // Rivers and lakes keep out of the high ground, which they would cut too deep.
        let lowland = wild * (1.0 - ramp(mountain, 0.05, 0.45));
        let valley = 1.0 - ramp(self.noise(Field::Rivers, bent, 950.0).abs(), 0.0, 0.11);
        let lake = ramp(self.noise(Field::Lakes, bent, 340.0), 0.3, 0.56) * (1.0 - desert);
        height_m = blend(height_m, WATER_M - 3.0, valley * lowland);
        height_m = blend(height_m, WATER_M - 7.0, lake * lowland);

        // The land falls quickly to a beach, and then slowly to the sea's floor.
        let sea = self.sea_share(bent, seaward);
        height_m = blend(height_m, height_m.min(WATER_M + 1.5), ramp(sea, 0.0, 0.5));
        height_m = blend(height_m, SEA_FLOOR_M, ramp(sea, 0.4, 1.0));

        height_m = height_m.min(HIGHEST_M) * ramp(from_start_m, CLEARING_M, 3.0 * CLEARING_M);
        Land { height_m, desert, marsh: marsh * (1.0 - ramp(sea, 0.2, 0.4)), mountain, is_cliff }
    }

    fn mountain_share(self, point: Vec2, seaward: Vec2) -> f32 {
        // It lies across the line from the gulf, and is longer than it is deep.
        let from_range = Vec2::new(point.dot(seaward) + 1150.0, 0.55 * point.perp_dot(seaward));
        let near_range = 1.0 - (from_range.length() / 1000.0).min(1.0);
        ramp(1.9 * self.noise(Field::Ranges, point, 1400.0) + 1.15 * near_range, 0.0, 0.95)
            .max(ramp(near_range, 0.2, 1.0))
    }

    /// Noise that is folded at 0 has sharp crests. The lesser ones grow on the greater.
    fn ridges_m(self, point: Vec2) -> f32 {
        let crest = |wavelength_m| {
            let fold = (1.0 - self.noise(Field::Ridges, point, wavelength_m).abs() * 1.9).max(0.0);
            fold * fold
        };
        let main = crest(720.0);
        25.0 + main * 170.0 + (0.25 + main) * (crest(270.0) * 62.0 + crest(95.0) * 13.0)
    }

    fn sea_share(self, point: Vec2, seaward: Vec2) -> f32 {
        let ragged_m = self.noise(Field::Coast, point, 520.0) * 190.0;
        let into_gulf_m = point.dot(seaward) - 1.6 * point.perp_dot(seaward).abs() - 330.0;
        let past_rim_m = point.length() - 3450.0;
        ((into_gulf_m.max(past_rim_m) + ragged_m) / 300.0).clamp(0.0, 1.0)
    }

    /// Gradient noise, from about -0.7 to 0.7.
    fn noise(self, field: Field, point: Vec2, wavelength_m: f32) -> f32 {
        let seed = mix(self.0 ^ (field as u64) << 56 ^ (wavelength_m as u64) << 40);
        // It is 0 at each corner of its lattice, so no two lattices share their corners.
        let shift = Vec2::new(f32::from(seed as u8), f32::from((seed >> 8) as u8)) / 256.0;
        let at = point / wavelength_m + shift;
        let (west, north) = (floor(at.x), floor(at.y));
        let inside = at - Vec2::new(west as f32, north as f32);
        let corner = |dx: i32, dz: i32| {
            let hash =
                mix(seed ^ (u64::from((west + dx) as u32) << 32 | u64::from((north + dz) as u32)));
            let slope = Vec2::new(f32::from(hash as i8), f32::from((hash >> 8) as i8)) / 110.0;
            slope.dot(inside - Vec2::new(dx as f32, dz as f32))
        };
        let [east, south] = inside.to_array().map(|share| ramp(share, 0.0, 1.0));
        blend(
            blend(corner(0, 0), corner(1, 0), east),
            blend(corner(0, 1), corner(1, 1), east),
            south,
        )
    }
}

/// Smoothstep: 0 up to `from`, and 1 from `to`.
fn ramp(value: f32, from: f32, to: f32) -> f32 {
    let share = ((value - from) / (to - from)).clamp(0.0, 1.0);
    share * share * (3.0 - 2.0 * share)
}

fn blend(from: f32, to: f32, share: f32) -> f32 {
    from + (to - from) * share
}
