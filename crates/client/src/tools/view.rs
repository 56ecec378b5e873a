//! The player's view, and what it points at.

use crate::Session;
use ravelin_sim::glam::Vec3;
use ravelin_sim::{Look, Ray};

/// The line of the crosshair.
#[derive(Clone, Copy, Debug, PartialEq)]
#[doc(hidden)]
pub struct View {
    /// Where that line passes the player: the eye, or beside it for a camera over the shoulder.
    pub origin: Vec3,
    /// Its direction.
    pub look: Look,
}

impl View {
    /// The same as a ray.
    pub fn ray(self) -> Ray {
        Ray::new(self.origin, self.look)
    }

    /// The look from the character's eye that meets what the crosshair covers within `length_m`.
    pub fn converged(self, session: &Session, length_m: f32) -> Look {
        let hit = session.raycast(self.ray(), length_m);
        // A little way in, so that the second ray does not just miss an edge.
        let target = self.ray().at(hit.map_or(length_m, |hit| hit.distance_m + 0.05));
        Look::along(target - session.body().eye())
    }
}
