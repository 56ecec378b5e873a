//! Bots are ordinary clients. The lab and `ravelin bots` both steer them with this.

use ravelin_client::Session;
use ravelin_sim::glam::{Vec2, Vec3Swizzles};
use ravelin_sim::movement::Controls;
use ravelin_sim::{Angle, Look, Rng};

/// What a bot does all day.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Habit {
    /// Walks from one random point to the next.
    Walk,
}

impl Habit {
    /// Every habit.
    pub const ALL: [Self; 1] = [Self::Walk];

    /// The word for it in commands.
    pub fn word(self) -> &'static str {
        ["walk"][self as usize]
    }
}

/// One bot's mind.
#[derive(Clone, Debug)]
pub struct Bot {
    half_side_m: f32,
    rng: Rng,
    goal: Vec2,
}

impl Bot {
    /// A bot that stays inside a square of `side_m` around the origin.
    pub fn new(Habit::Walk: Habit, side_m: f32, seed: u64) -> Self {
        let mut bot = Self { half_side_m: side_m / 2.0, rng: Rng::new(seed), goal: Vec2::ZERO };
        bot.goal = bot.somewhere();
        bot
    }

    /// A random (x, z) in its square.
    pub fn somewhere(&mut self) -> Vec2 {
        let mut coordinate = || self.rng.between(-self.half_side_m, self.half_side_m);
        Vec2::new(coordinate(), coordinate())
    }

    /// Decides one input.
    pub fn steer(&mut self, session: &mut Session) -> Controls {
        let body = session.body();
        let stuck = body.velocity.xz().length() < 1.0;
        if body.position.xz().distance(self.goal) < 0.5 || stuck && self.rng.chance(0.1) {
            self.goal = self.somewhere();
        }
        let heading = Angle::towards(self.goal - body.position.xz());
        let look = Look::from_radians(heading.radians(), 0.0);
        Controls { heading: Some(heading), look, ..Controls::default() }
    }
}
