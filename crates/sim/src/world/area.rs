//! A part of the world with a simple shape.

use crate::base::{ChunkPos, WORLD_HALF_M};
use glam::{Vec2, Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

/// Above and below everything.
const ALL_HEIGHTS_M: [f32; 2] = [-10_000.0, 10_000.0];

/// An upright cylinder, or a box whose sides face the compass's points.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Area {
    centre: Vec2,
    /// For a round one, both are its radius.
    half_m: Vec2,
    is_round: bool,
    heights_m: [f32; 2],
}

// One that is not finite is refused wherever an area is taken in.
impl Eq for Area {}

impl Area {
    /// A circle around (x, z), at every height.
    pub fn circle(x: f32, z: f32, radius_m: f32) -> Self {
        Self { is_round: true, ..Self::rectangle(x, z, radius_m, radius_m) }
    }

    /// A rectangle that reaches some way from (x, z) along each axis, at every height.
    pub fn rectangle(x: f32, z: f32, half_x_m: f32, half_z_m: f32) -> Self {
        Self {
            centre: Vec2::new(x, z),
            half_m: Vec2::new(half_x_m, half_z_m),
            is_round: false,
            heights_m: ALL_HEIGHTS_M,
        }
    }

    /// The same, from one height up to another.
    pub fn between(self, lowest_m: f32, highest_m: f32) -> Self {
        Self { heights_m: [lowest_m, highest_m], ..self }
    }

    /// The same, at every height.
    #[doc(hidden)]
    pub fn at_every_height(self) -> Self {
        Self { heights_m: ALL_HEIGHTS_M, ..self }
    }

    /// The same, around another (x, z).
    #[doc(hidden)]
    pub fn around(self, x: f32, z: f32) -> Self {
        Self { centre: Vec2::new(x, z), ..self }
    }

    /// Its middle, at height 0.
    pub fn centre(self) -> Vec3 {
        Vec3::new(self.centre.x, 0.0, self.centre.y)
    }

    /// Its radius, or for a rectangle half of its longer side.
    pub fn radius_m(self) -> f32 {
        self.half_m.max_element()
    }

    /// How far it reaches along x and along z, and whether it is round.
    #[doc(hidden)]
    pub fn outline(self) -> (Vec2, bool) {
        (self.half_m, self.is_round)
    }

    /// Its lowest height and its highest, unless it is at every height.
    #[doc(hidden)]
    pub fn heights_m(self) -> Option<[f32; 2]> {
        Some(self.heights_m).filter(|&heights_m| heights_m != ALL_HEIGHTS_M)
    }

    /// Whether a point is in it.
    pub fn contains(self, point: Vec3) -> bool {
        (self.heights_m[0]..=self.heights_m[1]).contains(&point.y) && self.is_near(point, 0.0)
    }

    /// Whether a point is over or under it, or within a margin of that.
    pub fn is_near(self, point: Vec3, margin_m: f32) -> bool {
        let offset = (point.xz() - self.centre).abs();
        let half_m = self.half_m + margin_m;
        if self.is_round {
            offset.length_squared() < half_m.x * half_m.x
        } else {
            offset.cmplt(half_m).all()
        }
    }

    /// The shape that is some share of the way to another. It is round if that is.
    pub(crate) fn towards(self, other: Self, share: f32) -> Self {
        let blend = |side: usize| {
            self.heights_m[side] + (other.heights_m[side] - self.heights_m[side]) * share
        };
        Self {
            centre: self.centre.lerp(other.centre, share),
            half_m: self.half_m.lerp(other.half_m, share),
            is_round: other.is_round,
            heights_m: [blend(0), blend(1)],
        }
    }

    pub(crate) fn is_plausible(self) -> bool {
        let [lowest_m, highest_m] = self.heights_m;
        self.centre.abs().cmple(Vec2::splat(WORLD_HALF_M)).all()
            && (self.half_m.cmpge(Vec2::ZERO) & self.half_m.cmple(Vec2::splat(4.0 * WORLD_HALF_M)))
                .all()
            && ALL_HEIGHTS_M[0] <= lowest_m
            && lowest_m <= highest_m
            && highest_m <= ALL_HEIGHTS_M[1]
    }

    /// The chunks that it may touch, on their borders too.
    pub(crate) fn chunks(self) -> impl Iterator<Item = ChunkPos> {
        let reach = Vec3::new(self.half_m.x + 1.0, 0.0, self.half_m.y + 1.0);
        let [first, last] = [self.centre() - reach, self.centre() + reach].map(ChunkPos::of_point);
        first.up_to(last).filter(|pos| pos.is_in_world())
    }
}
