//! Finds room for a body that appears somewhere, as by a login, a respawn or a teleport.
//!
//! A body is never taken through a piece to get there. If it has no room on its own side of them,
//! the caller puts it outside.

use super::obstacles::Obstacles;
use super::{Body, within_world};
use crate::base::{Angle, Ray};
use crate::world::Scene;
use glam::Vec3;

/// The point of a body that must not cross a piece. It is above any floor that is built under it.
pub(crate) const KNEE_M: f32 = 0.3;
/// How far aside, and how far up, a body may be put.
const ASIDE_M: f32 = 2.0;
const UP_M: f32 = 1.5;
const STEP_M: f32 = 0.25;
const DIRECTIONS: u16 = 8;
/// How much further a body would rather go than crouch.
const CROUCH_COST_M: f32 = 0.3;

/// Outside is looked for on rings this far apart.
const RING_M: f32 = 6.0;
const RINGS: u16 = 16;
/// A place is outside if there is a way this long from it with no piece across.
const OPEN_M: f32 = 96.0;
const OPEN_STEP_M: f32 = 4.0;
const SKY_M: f32 = 600.0;

/// Where a body can be.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Room {
    pub feet: Vec3,
    /// Whether it has to crouch there.
    pub is_low: bool,
}

impl Room {
    /// Puts a body there. Left standing in low room, it would be lifted through what is above it.
    pub fn receive(self, body: &mut Body) {
        body.position = self.feet;
        body.crouched |= self.is_low;
    }
}

/// The nearest room to a point, on the same side of every piece. The ground may be above the point.
pub(crate) fn room_near(scene: Scene, point: Vec3) -> Option<Room> {
    nearest_room(scene, point, [false, true].map(Body::half_size))
}

/// The same for a box that cannot crouch, such as a vehicle's.
pub(crate) fn room_for_box(scene: Scene, point: Vec3, half: Vec3) -> Option<Vec3> {
    nearest_room(scene, point, [half; 2]).map(|room| room.feet)
}

/// `halves` are half the size of its box, standing and crouched.
fn nearest_room(scene: Scene, point: Vec3, halves: [Vec3; 2]) -> Option<Room> {
    let start = within_world(scene, point);
    let knee = |feet: Vec3| feet + Vec3::Y * KNEE_M;
    if scene.crosses_piece(knee(start.with_y(point.y.min(start.y))), knee(start)) {
        return None;
    }
    let obstacles = Obstacles::around_box(scene, start, halves[0], ASIDE_M);
    let fits =
        |offset: Vec3, crouched: bool| !obstacles.blocks(offset, halves[usize::from(crouched)]);
    if fits(Vec3::ZERO, false) {
        return Some(Room { feet: start, is_low: false });
    }
    let mut best: Option<(f32, Room)> = None;
    for offset in offsets() {
        let feet = within_world(scene, start + offset);
        for is_low in [false, true] {
            let cost = feet.distance(start) + if is_low { CROUCH_COST_M } else { 0.0 };
            if best.is_none_or(|(least, _)| cost < least)
                && fits(feet - start, is_low)
                && !scene.crosses_piece(knee(start), knee(feet))
            {
                best = Some((cost, Room { feet, is_low }));
            }
        }
    }
    best.map(|(_, room)| room)
}

fn offsets() -> impl Iterator<Item = Vec3> {
    let rings = (1..=(ASIDE_M / STEP_M) as u16)
        .flat_map(|ring| directions(0).map(move |way| way * f32::from(ring) * STEP_M));
    // Half steps upwards, so that a floor at the feet lifts by little more than its thickness.
    let heights = || (0..=(2.0 * UP_M / STEP_M) as u16).map(|step| f32::from(step) * STEP_M / 2.0);
    [Vec3::ZERO]
        .into_iter()
        .chain(rings)
        .flat_map(move |level| heights().map(move |y| level.with_y(y)))
}

fn directions(turned: u16) -> impl Iterator<Item = Vec3> {
    let apart = u16::MAX / DIRECTIONS + 1;
    (0..DIRECTIONS).map(move |index| Angle((index * apart).wrapping_add(turned)).direction())
}

/// The nearest ground to a point that is under the open sky, walled in by nobody, and `is_allowed`.
pub(crate) fn outside_near(
    scene: Scene,
    point: Vec3,
    is_allowed: impl Fn(Vec3) -> bool,
) -> Option<Vec3> {
    let ground_at = |level: Vec3| within_world(scene, level.with_y(f32::MIN));
    let is_open = |feet: Vec3, way: Vec3| {
        let chest = |step: u16| ground_at(feet + way * f32::from(step) * OPEN_STEP_M) + Vec3::Y;
        let up = Ray { origin: feet + Vec3::Y, direction: Vec3::Y };
        !Obstacles::around(scene, feet, 0.0).blocks(Vec3::ZERO, Body::half_size(false))
            && !(0..(OPEN_M / OPEN_STEP_M) as u16)
                .any(|step| scene.crosses_piece(chest(step), chest(step + 1)))
            && scene.cast(up, SKY_M, 0.0, false).is_none()
    };
    for ring in 1..=RINGS {
        for way in directions(Angle::golden(ring).0) {
            let feet = ground_at(point + way * f32::from(ring) * RING_M);
            if is_allowed(feet) && is_open(feet, way) {
                return Some(feet);
            }
        }
    }
    None
}
