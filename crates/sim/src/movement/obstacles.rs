//! The solids near a character. Points here are offsets from its feet, which keeps their precision
//! at the world's edge.

use crate::Scene;
use crate::building::Kind;
use crate::solid::{Contact, SHALLOW_M, Solid};
use glam::Vec3;
use smallvec::SmallVec;

/// The gap kept from every surface. It is well above a position's rounding at 4 km.
pub(super) const SKIN_M: f32 = 0.004;
/// The highest ledge that is walked up, and the deepest drop that is walked down.
pub(super) const STEP_M: f32 = 0.45;
/// Enough to leave any one piece.
const PUSH_REACH_M: f32 = 4.5;
const PUSHES: usize = 6;

struct Obstacle<'a> {
    solid: &'a Solid,
    origin: Vec3,
    /// Whether being built through a character puts the character on top.
    lifts: bool,
}

impl Obstacle<'_> {
    fn local(&self, feet: Vec3, half: Vec3) -> Vec3 {
        feet + Vec3::Y * half.y - self.origin
    }

    fn overlap(&self, feet: Vec3, half: Vec3) -> Option<(f32, Vec3)> {
        self.solid.overlap(self.local(feet, half), half)
    }

    fn sweep(&self, feet: Vec3, half: Vec3, delta: Vec3) -> Option<Contact> {
        self.solid.sweep(self.local(feet, half), half, delta)
    }
}

pub(super) struct Obstacles<'a> {
    scene: Scene<'a>,
    feet: Vec3,
    list: SmallVec<[Obstacle<'a>; 16]>,
}

impl<'a> Obstacles<'a> {
    /// All that a standing character can touch by moving `reach_m` and taking a step.
    pub fn around(scene: Scene<'a>, feet: Vec3, reach_m: f32) -> Self {
        let half = super::Body::half_size(false);
        let margin = Vec3::new(reach_m + 0.1, 2.0 * reach_m + STEP_M, reach_m + 0.1);
        let (min, max) = (-half.with_y(0.0) - margin, half.with_y(2.0 * half.y) + margin);
        let mut list = SmallVec::new();
        scene.pieces_near(feet + min, feet + max, |slot, piece| {
            let (shape, origin) = (&scene.content()[piece.shape], slot.origin() - feet);
            for solid in shape.solids(piece.open) {
                if (origin + solid.min).cmple(max).all() && (origin + solid.max).cmpge(min).all() {
                    list.push(Obstacle { solid, origin, lifts: shape.kind != Kind::Wall });
                }
            }
        });
        Self { scene, feet, list }
    }

    /// The terrain's height under a point.
    pub fn ground(&self, at: Vec3) -> f32 {
        self.scene.world().ground(self.feet.x + at.x, self.feet.z + at.z) - self.feet.y
    }

    /// Whether a box would be inside something.
    pub fn blocks(&self, at: Vec3, half: Vec3) -> bool {
        self.list.iter().any(|obstacle| obstacle.overlap(at, half).is_some())
    }

    /// Moves a box until it is a skin away from the first thing in its way.
    pub fn sweep(&self, at: Vec3, half: Vec3, delta: Vec3) -> Option<Contact> {
        let contacts = self.list.iter().filter_map(|obstacle| obstacle.sweep(at, half, delta));
        let first = contacts.min_by(|a, b| a.fraction.total_cmp(&b.fraction))?;
        let backoff = SKIN_M / -first.normal.dot(delta);
        Some(Contact { fraction: (first.fraction - backoff).max(0.0), ..first })
    }

    /// The way out of one obstacle: on top of it if it lifts, otherwise the shortest. A way that
    /// leads through something else, such as a roof, is taken only when there is no other.
    fn way_out(&self, stuck: &Obstacle, at: Vec3, half: Vec3) -> Vec3 {
        let exit = |direction: Vec3| {
            direction * stuck.solid.exit_distance(stuck.local(at, half), half, direction, SKIN_M)
        };
        let mut ways = [Vec3::X, Vec3::NEG_X, Vec3::Z, Vec3::NEG_Z, Vec3::Y, Vec3::NEG_Y].map(exit);
        let cost = |way: &Vec3| if stuck.lifts && way.y > 0.0 { 0.0 } else { way.length() };
        ways.sort_by(|a, b| cost(a).total_cmp(&cost(b)));
        let is_open = |way: &Vec3| {
            let clear = |it: &Obstacle| {
                it.overlap(at, half).is_some() || it.sweep(at, half, *way).is_none()
            };
            (at + *way).y + STEP_M * way.y.signum().max(0.0) >= self.ground(at + *way)
                && self.list.iter().all(clear)
        };
        ways.into_iter().find(is_open).unwrap_or(ways[0])
    }
}

/// How far to move a box so that it is inside nothing.
pub(super) fn push_out(scene: Scene, feet: Vec3, half: Vec3) -> Vec3 {
    let mut moved = Vec3::ZERO;
    for _ in 0..PUSHES {
        let obstacles = Obstacles::around(scene, feet + moved, PUSH_REACH_M);
        let inside = |obstacle| Some((obstacle, Obstacle::overlap(obstacle, Vec3::ZERO, half)?));
        moved += match obstacles.list.iter().find_map(inside) {
            None => break,
            Some((_, (depth, normal))) if depth < SHALLOW_M => normal * (depth + SKIN_M),
            Some((stuck, _)) => obstacles.way_out(stuck, Vec3::ZERO, half),
        };
    }
    moved
}
