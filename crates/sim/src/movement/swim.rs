//! Floating in water. Nobody dives, so nobody drowns.

use super::Body;
use crate::base::TICK_SECONDS;
use crate::world::World;

/// This share of a floating body is under water.
const SUNK_SHARE: f32 = 0.7;
/// A body this near to where it floats is at the surface.
const SURFACE_M: f32 = 0.05;
const FASTEST_RISE_MPS: f32 = 3.0;
/// How quickly it makes for the surface, for each metre that it is under it.
const RISE_PER_S: f32 = 5.0;
const DRAG_MPS2: f32 = 90.0;
/// A swimmer's speed as a share of a walker's, and how fast that changes.
pub(super) const PACE: f32 = 0.6;
pub(super) const GRIP_MPS2: f32 = 14.0;

/// The height of a floating body's feet. It is far below everything in a world with no water.
pub(super) fn floating_feet_m(world: &World, crouched: bool) -> f32 {
    let sunk_m = 2.0 * Body::half_size(crouched).y * SUNK_SHARE;
    world.water_m().map_or(f32::MIN, |water_m| water_m - sunk_m)
}

impl Body {
    /// Whether water bears it.
    pub fn is_swimming(&self, world: &World) -> bool {
        self.ride.is_none() && self.position.y < floating_feet_m(world, self.crouched) + SURFACE_M
    }
}

/// A swimmer's next upward speed. `leap_mps` is that of the jump that they ask for, or 0.
pub(super) fn rising_mps(world: &World, body: &Body, leap_mps: f32) -> f32 {
    let under_m = floating_feet_m(world, body.crouched) - body.position.y;
    if leap_mps > 0.0 && under_m < SURFACE_M && body.velocity.y.abs() < 1.0 {
        return leap_mps;
    }
    let wanted_mps = (under_m * RISE_PER_S).min(FASTEST_RISE_MPS);
    let most_mps = DRAG_MPS2 * TICK_SECONDS;
    body.velocity.y + (wanted_mps - body.velocity.y).clamp(-most_mps, most_mps)
}
