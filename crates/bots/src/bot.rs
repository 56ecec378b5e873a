//! Bots are ordinary clients. The lab and `ravelin bots` both steer them with this.

use crate::rival::Rival;
use crate::skill::Skill;

use ravelin_client::{Session, Tools, View};
use ravelin_sim::building::Kind;
use ravelin_sim::glam::{Vec2, Vec3Swizzles};
use ravelin_sim::movement::{Controls, Hand};
use ravelin_sim::{Angle, Look, Name, Rng, SlotIndex};

/// A fighter's pace, in inputs.
const SHOT_EVERY: usize = 30;
const PIECE_EVERY: usize = 60;

/// What a bot does all day.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Habit {
    /// Walks from one random point to the next.
    Walk,
    /// Also sprints, jumps, fires at the nearest character twice a second and builds once a second.
    Fight,
    /// Plays the whole game: gathers, crafts, takes cover, ramps up, edits and shoots, slowly.
    Easy,
    /// Plays the whole game as a casual player does.
    Normal,
    /// Plays the whole game fast, and with a good aim.
    Hard,
}

#[doc(hidden)]
impl Habit {
    /// Every habit.
    pub const ALL: &[Self] = &[Self::Walk, Self::Fight, Self::Easy, Self::Normal, Self::Hard];
    /// The levels of skill of a bot that plays the whole game.
    pub const RIVALS: [Self; 3] = [Self::Easy, Self::Normal, Self::Hard];

    /// Reads one of those levels.
    pub fn of_skill(word: &str) -> Result<Self, &'static str> {
        Self::RIVALS
            .into_iter()
            .find(|habit| habit.word() == word)
            .ok_or("it must be easy, normal or hard")
    }

    /// The word for it in commands.
    pub fn word(self) -> &'static str {
        match self {
            Self::Walk => "walk",
            Self::Fight => "fight",
            Self::Easy => "easy",
            Self::Normal => "normal",
            Self::Hard => "hard",
        }
    }
}

impl From<ravelin_sim::bots::Skill> for Habit {
    fn from(skill: ravelin_sim::bots::Skill) -> Self {
        match skill {
            ravelin_sim::bots::Skill::Easy => Self::Easy,
            ravelin_sim::bots::Skill::Hard => Self::Hard,
            _ => Self::Normal,
        }
    }
}

/// The name of one of the bots that a game has asked for, by its number from 1.
pub fn filler_name(number: u16) -> Name {
    format!("bot_{number}").parse().expect("it is a valid name")
}

impl std::str::FromStr for Habit {
    type Err = String;

    fn from_str(word: &str) -> Result<Self, String> {
        let all = || Self::ALL.iter().copied();
        let words = || all().map(Self::word).collect::<Vec<_>>().join(", ");
        all()
            .find(|habit| habit.word() == word)
            .ok_or_else(|| format!("it must be one of {}", words()))
    }
}

/// One bot's mind.
pub struct Bot {
    half_side_m: f32,
    rng: Rng,
    goal: Vec2,
    habit: Habit,
    rival: Option<Box<Rival>>,
    inputs_until_shot: usize,
    inputs_until_piece: usize,
}

impl Bot {
    /// A bot that stays inside a square of `side_m` around the origin.
    pub fn new(habit: Habit, side_m: f32, seed: u64) -> Self {
        let skill = match habit {
            Habit::Walk | Habit::Fight => None,
            Habit::Easy => Some(&Skill::EASY),
            Habit::Normal => Some(&Skill::NORMAL),
            Habit::Hard => Some(&Skill::HARD),
        };
        let mut rng = Rng::new(seed);
        let mut bot = Self {
            rival: skill.map(|skill| Box::new(Rival::new(skill))),
            half_side_m: side_m / 2.0,
            // At random, so that a crowd does not all act in one tick.
            inputs_until_shot: rng.below(SHOT_EVERY),
            inputs_until_piece: rng.below(PIECE_EVERY),
            rng,
            goal: Vec2::ZERO,
            habit,
        };
        bot.goal = bot.somewhere();
        bot
    }

    /// What it does all day.
    #[doc(hidden)]
    pub fn habit(&self) -> Habit {
        self.habit
    }

    /// A random (x, z) in its square.
    #[doc(hidden)]
    pub fn somewhere(&mut self) -> Vec2 {
        let mut coordinate = || self.rng.between(-self.half_side_m, self.half_side_m);
        Vec2::new(coordinate(), coordinate())
    }

    /// Decides one input.
    pub fn steer(&mut self, session: &mut Session) -> Controls {
        let body = session.body();
        if let Some(rival) = &mut self.rival {
            let has_arrived = body.position.xz().distance(self.goal) < 2.0;
            let controls = rival.steer(session, self.goal, &mut self.rng);
            if has_arrived || self.rng.chance(0.001) {
                self.goal = self.somewhere();
            }
            return controls;
        }
        let stuck = body.velocity.xz().length() < 1.0;
        if body.position.xz().distance(self.goal) < 0.5 || stuck && self.rng.chance(0.1) {
            self.goal = self.somewhere();
        }
        let heading = Angle::towards(self.goal - body.position.xz());
        let look = Look::from_radians(heading.radians(), 0.0);
        let controls = Controls { heading: Some(heading), look, ..Controls::default() };
        if self.habit == Habit::Fight { self.fight(session, controls) } else { controls }
    }

    fn fight(&mut self, session: &mut Session, mut controls: Controls) -> Controls {
        controls.sprint = true;
        controls.jump = self.rng.chance(0.01);
        controls.hand = Hand::Slot(SlotIndex(0));
        self.inputs_until_shot = self.inputs_until_shot.saturating_sub(1);
        self.inputs_until_piece = self.inputs_until_piece.saturating_sub(1);
        let eye = session.body().eye();
        if self.inputs_until_shot == 0 {
            let offsets = session.others().map(|other| other.figure().chest() - eye);
            let look = offsets
                .min_by(|a, b| a.length().total_cmp(&b.length()))
                .map_or(controls.look, Look::along);
            if session.raise("fire", Some(SlotIndex(0)), look) == Some(Ok(())) {
                self.inputs_until_shot = SHOT_EVERY;
            }
        }
        if self.inputs_until_piece == 0 {
            // Behind it, so that it does not wall itself in.
            let look =
                Look::from_radians(controls.look.yaw.radians() + self.rng.between(2.0, 4.3), 0.0);
            let kind = Kind::ALL[self.rng.below(3)];
            if Tools::default().build(session, kind, View { origin: eye, look }).is_ok() {
                self.inputs_until_piece = PIECE_EVERY;
            }
        }
        controls
    }
}
