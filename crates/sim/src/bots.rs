//! What a game asks of bots: how many there should be, and where each should go.
//!
//! A bot is an ordinary client. The server's host starts as many as the game wants, and each is sent
//! its [`Goal`] as a player is sent their HUD.

use crate::base::CharacterId;
use crate::state::{Sharing, State};
use glam::{Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

/// How fast a bot answers, builds and aims.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Skill {
    /// It is slow, and misses often.
    Easy,
    /// It plays as a casual player does.
    #[default]
    Normal,
    /// It is fast, and aims well.
    Hard,
}

/// The bots that a game has asked for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[doc(hidden)]
pub struct WantedBots {
    /// How many.
    pub count: u16,
    /// How well they play.
    pub skill: Skill,
}

impl WantedBots {
    /// The most that a game can ask for.
    pub const MOST: u16 = 200;
}

impl State for WantedBots {
    const ID: &str = "ravelin.bots";
    const SHARING: Sharing = Sharing::Nobody;
    const SAVED: bool = false;
}

/// A circle that a bot keeps to. From outside it heads there, and fires as it goes. Inside, it
/// fights, builds, heals and roams.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Goal {
    /// Its middle.
    pub at: Vec3,
    /// Its radius.
    pub radius_m: f32,
    /// Whether the bot picks up what lies there, and empties the containers that cannot be carried.
    pub loots: bool,
    /// A character that it presses the use key on, once it is beside them.
    pub uses: Option<CharacterId>,
}

impl Goal {
    /// To keep within some distance of a point.
    pub fn new(at: Vec3, radius_m: f32) -> Self {
        Self { at, radius_m, loots: false, uses: None }
    }

    /// Whether a point is within the circle, at any height.
    pub fn contains(&self, point: Vec3) -> bool {
        point.xz().distance(self.at.xz()) <= self.radius_m
    }
}
