//! The light of each hour, the lamps that are near, and the tint that a game's own plugins add.

use bevy::prelude::*;
use std::f32::consts::TAU;

/// The most lamps that light the world at once. The shaders have the same number.
pub(crate) const MOST_LAMPS: usize = 6;
/// The sun is highest at this hour, which is halfway from dawn to dusk.
const NOON: f32 = 12.5;

/// A tint over the light of the time of day. White leaves that as it is.
#[derive(Resource, Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Daylight {
    /// Multiplies every colour but those of shots, sparks and previews.
    pub tint: Color,
}

impl Default for Daylight {
    fn default() -> Self {
        Self { tint: Color::WHITE }
    }
}

/// What the world's light and air follow. Outside a world it is the default.
#[derive(Resource, Clone, Copy, PartialEq)]
pub(crate) struct Weather {
    pub hour: f32,
    /// The distance at which fog hides everything.
    pub sight_m: f32,
    pub water_m: Option<f32>,
    /// Each one's place and its reach. Those that are unused come last, and have none.
    pub lamps: [Vec4; MOST_LAMPS],
}

impl Default for Weather {
    fn default() -> Self {
        Self { hour: 10.0, sight_m: 210.0, water_m: None, lamps: [Vec4::ZERO; MOST_LAMPS] }
    }
}

/// The colours of one moment.
#[derive(Clone, Copy)]
pub(crate) struct Light {
    /// From the sun, or at night from the moon.
    pub direct: Vec3,
    /// From the whole sky.
    pub ambient: Vec3,
    pub horizon: Vec3,
    pub zenith: Vec3,
}

impl Weather {
    /// Towards the sun, which at night is under the ground.
    pub fn sun(&self) -> Vec3 {
        let (west, up) = ((self.hour - NOON) / 24.0 * TAU).sin_cos();
        // It is up for more than half of the day, and passes to the south.
        vec3(-west, 0.62 * up + 0.17, 0.4 * up + 0.05).normalize()
    }

    /// Towards whichever of the sun and the moon gives the light.
    pub fn light_source(&self) -> Vec3 {
        let sun = self.sun();
        if sun.y > -0.06 { sun.with_y(sun.y.max(0.1)).normalize() } else { self.moon() }
    }

    pub fn moon(&self) -> Vec3 {
        let sun = self.sun();
        vec3(-sun.x, 0.25 - sun.y, 0.35).normalize()
    }

    /// From 0 by day to 1 at night.
    pub fn darkness(&self) -> f32 {
        ((0.14 - self.sun().y) / 0.28).clamp(0.0, 1.0)
    }

    pub fn light(&self) -> Light {
        let light =
            |direct: [f32; 3], ambient: [f32; 3], horizon: [u8; 3], zenith: [u8; 3]| Light {
                direct: direct.into(),
                ambient: ambient.into(),
                horizon: LinearRgba::from(Srgba::from_u8_array_no_alpha(horizon)).to_vec3(),
                zenith: LinearRgba::from(Srgba::from_u8_array_no_alpha(zenith)).to_vec3(),
            };
        // By the sun's height. The direct light is out at the moment that it changes its source.
        let moments = [
            (-0.22, light([0.05, 0.075, 0.15], [0.075, 0.11, 0.25], [24, 35, 63], [7, 12, 32])),
            (-0.06, light([0.0; 3], [0.26, 0.24, 0.46], [118, 88, 126], [31, 42, 92])),
            (0.04, light([1.15, 0.5, 0.2], [0.58, 0.48, 0.66], [238, 170, 132], [68, 88, 159])),
            (0.17, light([1.15, 0.76, 0.42], [0.78, 0.78, 0.92], [236, 214, 188], [74, 120, 200])),
            (0.36, light([0.88, 0.76, 0.55], [0.86, 0.97, 1.18], [199, 222, 242], [63, 127, 219])),
        ];
        let height = self.sun().y;
        let next =
            moments.iter().position(|&(at, _)| at > height).unwrap_or(moments.len() - 1).max(1);
        let [(from_height, from), (to_height, to)] = [moments[next - 1], moments[next]];
        let share = ((height - from_height) / (to_height - from_height)).clamp(0.0, 1.0);
        Light {
            direct: from.direct.lerp(to.direct, share),
            ambient: from.ambient.lerp(to.ambient, share),
            horizon: from.horizon.lerp(to.horizon, share),
            zenith: from.zenith.lerp(to.zenith, share),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_sun_is_down_for_just_the_hours_that_the_rules_call_night() {
        let is_down = |hour| Weather { hour, ..default() }.sun().y < 0.0;
        assert_eq!([4.9, 5.6, 12.0, 19.4, 20.1].map(is_down), [true, false, false, false, true]);
    }
}
