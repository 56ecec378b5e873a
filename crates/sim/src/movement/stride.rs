//! Whether a character could get from one point to the next, by the same moves as a real step.

use super::obstacles::Obstacles;
use super::slide::Moved;
use super::{Body, slide, swim};
use crate::base::TICK_SECONDS;
use crate::world::Scene;
use glam::Vec3;

const SUBSTEPS: u8 = 4;
/// A little under the height of a jump.
const JUMP_M: f32 = 1.15;
/// The longest fall that a route may have.
const DROP_M: f32 = 3.5;
const REACH_M: f32 = 2.0;

/// What is around one point, for trying several strides from it.
pub(crate) struct Strider<'a> {
    obstacles: Obstacles<'a>,
    feet: Vec3,
    /// No stride ends lower, because water bears the feet there.
    floating_m: f32,
}

impl<'a> Strider<'a> {
    pub fn new(scene: Scene<'a>, feet: Vec3) -> Self {
        let floating_m = swim::floating_feet_m(scene.world(), false);
        Self { obstacles: Obstacles::around(scene, feet, REACH_M), feet, floating_m }
    }

    /// Whether there is nothing but terrain.
    pub fn is_open(&self) -> bool {
        self.obstacles.list.is_empty()
    }

    /// The height at which a stride of at most two metres ends, if it gets there.
    pub fn stride(&self, to: Vec3, jumps: bool) -> Option<f32> {
        let (level, half) = ((to - self.feet).with_y(0.0), Body::half_size(false));
        if self.is_open() {
            return Some(self.floating_m.max(self.feet.y + self.obstacles.ground(level)));
        }
        let velocity = level / f32::from(SUBSTEPS) / TICK_SECONDS;
        let mut moved = Moved { offset: Vec3::ZERO, velocity, grounded: !jumps };
        if jumps {
            slide::vertically(&self.obstacles, half, &mut moved, JUMP_M);
        }
        for _ in 0..SUBSTEPS {
            moved = slide::travel(&self.obstacles, half, Moved { velocity, ..moved });
        }
        if !moved.grounded {
            slide::vertically(
                &self.obstacles,
                half,
                &mut moved,
                -DROP_M - f32::from(jumps) * JUMP_M,
            );
        }
        let end_m = self.feet.y + moved.offset.y;
        let is_borne = moved.grounded || end_m < self.floating_m;
        let arrived = is_borne && moved.offset.with_y(0.0).distance(level) < 0.15;
        arrived.then_some(end_m.max(self.floating_m))
    }
}
