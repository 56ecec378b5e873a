//! The player's view, what it points at, and the camera behind it. The camera gets to its place by
//! sweeps from the eye, so it never enters a wall.

use crate::Session;
use ravelin_sim::glam::Vec3;
use ravelin_sim::{Look, Ray};

const ABOVE_EYE_M: f32 = 0.12;
const ABOVE_DRIVER_M: f32 = 1.2;
/// Half the side of the box that holds the near plane.
const CLEARANCE_M: f32 = 0.14;
/// The tangents of half the default field of view, 60 degrees high on a screen of 16 by 9.
/// Placement goes by these and not by a player's settings, so that everyone builds alike.
const HALF_HEIGHT: f32 = 0.577;
const HALF_WIDTH: f32 = HALF_HEIGHT * 16.0 / 9.0;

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
    /// How far the camera is behind the shoulder when nothing is in its way.
    pub const BOOM_M: f32 = 3.6;
    /// How far the line is to the right of the eye of someone who builds.
    pub const SHOULDER_M: f32 = 0.6;

    /// The view of a player whose eye is drawn `eye_m` above their feet, from `shoulder_m` to the
    /// right of that. With 0 it is through the eye.
    pub fn over_shoulder(session: &Session, [eye_m, shoulder_m]: [f32; 2], look: Look) -> Self {
        if session.is_editing_map() {
            // An editor has no body to look past, and flies through walls.
            return Self { origin: session.drawn_position() + Vec3::Y * eye_m, look };
        }
        // The drawn position lags behind a correction, so only the true eye is known to be free.
        let eye = slide(session, session.body().eye(), session.drawn_position() + Vec3::Y * eye_m);
        if session.body().drive().is_some() {
            // Straight above, so that the turret points where the crosshair does.
            return Self { origin: slide(session, eye, eye + Vec3::Y * ABOVE_DRIVER_M), look };
        }
        let right = look.yaw.direction().cross(Vec3::Y);
        let above_m = ABOVE_EYE_M * (shoulder_m.abs() / Self::SHOULDER_M).min(1.0);
        Self { origin: slide(session, eye, eye + right * shoulder_m + Vec3::Y * above_m), look }
    }

    /// The same as a ray.
    pub fn ray(self) -> Ray {
        Ray::new(self.origin, self.look)
    }

    /// The furthest back along the line that the camera can be.
    pub fn camera(self, session: &Session) -> Vec3 {
        slide(session, self.origin, self.ray().at(-Self::boom_m(session)))
    }

    /// How far back that is when nothing is in the way. In a vehicle it is further than on foot.
    pub fn boom_m(session: &Session) -> f32 {
        if session.is_editing_map() {
            return 0.0;
        }
        let vehicle =
            session.body().vehicle().and_then(|kind| session.game().content().vehicle(kind));
        vehicle.map_or(Self::BOOM_M, |vehicle| vehicle.camera_m)
    }

    /// The look from the character's eye that meets what the crosshair covers within `length_m`.
    pub fn converged(self, session: &Session, length_m: f32) -> Look {
        let hit = session.raycast(self.ray(), length_m);
        // A little way in, so that the second ray does not just miss an edge.
        let target = self.ray().at(hit.map_or(length_m, |hit| hit.distance_m + 0.05));
        Look::along(target - session.body().eye())
    }

    pub(super) fn screen(self, session: &Session) -> Screen {
        let forwards = self.look.direction();
        let right = self.look.yaw.direction().cross(Vec3::Y);
        Screen { camera: self.camera(session), forwards, right, up: right.cross(forwards) }
    }
}

/// The part of the world that the camera takes in.
pub(super) struct Screen {
    camera: Vec3,
    forwards: Vec3,
    right: Vec3,
    up: Vec3,
}

impl Screen {
    /// Whether a point is within its edges, whatever is in front of it.
    pub fn shows(&self, point: Vec3) -> bool {
        let offset = point - self.camera;
        let depth_m = offset.dot(self.forwards);
        offset.dot(self.right).abs() < depth_m * HALF_WIDTH
            && offset.dot(self.up).abs() < depth_m * HALF_HEIGHT
    }
}

/// The point furthest from `from` towards `to` that the camera's box can reach.
fn slide(session: &Session, from: Vec3, to: Vec3) -> Vec3 {
    let (direction, length_m) = (to - from).normalize_and_length();
    let ray = Ray { origin: from, direction };
    // Nothing is drawn from under water, so the camera stays above that.
    let water_m = session.scene().world().water_m().filter(|_| direction.y < 0.0);
    let dry_m = water_m.map(|water_m| ((water_m + CLEARANCE_M - from.y) / direction.y).max(0.0));
    let (length_m, to) = dry_m
        .filter(|&dry_m| dry_m < length_m)
        .map_or((length_m, to), |dry_m| (dry_m, ray.at(dry_m)));
    let hit = session.scene().boxcast(ray, length_m, CLEARANCE_M);
    hit.map_or(to, |hit| ray.at((hit.distance_m - 0.01).max(0.0)))
}
