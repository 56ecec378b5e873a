//! A line from a point.

use super::Look;
use glam::Vec3;

/// A half-line.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ray {
    /// Where it starts.
    pub origin: Vec3,
    /// A unit vector.
    pub direction: Vec3,
}

impl Ray {
    /// The ray from `origin` along a look.
    pub fn new(origin: Vec3, look: Look) -> Self {
        Self { origin, direction: look.direction() }
    }

    /// The distances at which it enters and leaves an upright box. From inside, it enters at 0.
    #[doc(hidden)]
    pub fn through_box(self, min: Vec3, max: Vec3) -> Option<(f32, f32)> {
        let [a, b] = [min, max].map(|corner| (corner - self.origin) / self.direction);
        let (enter, leave) = (a.min(b).max_element().max(0.0), a.max(b).min_element());
        (enter <= leave).then_some((enter, leave))
    }

    /// The point `distance_m` along it.
    pub fn at(self, distance_m: f32) -> Vec3 {
        self.origin + self.direction * distance_m
    }
}
