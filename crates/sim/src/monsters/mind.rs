//! What the server keeps for one monster that is awake.

use crate::building::Slot;
use crate::navigation::Route;
use crate::world::ChunkPos;
use crate::{CharacterId, PlayerId, Tick};
use glam::Vec3;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Mood {
    /// Perhaps strolling to a point.
    Idle(Option<Vec3>),
    Chasing(CharacterId),
    /// It notices nobody on the way.
    GoingHome(Tick),
    /// It lies there until then.
    Dead(Tick),
}

pub(crate) struct Mind {
    /// Its den's chunk and number there, and its own number in that.
    pub den: (ChunkPos, usize, usize),
    pub home: Vec3,
    pub mood: Mood,
    pub route: Route,
    /// When it may next ask for a route, and whether it is waiting for one.
    pub replan_at: Tick,
    pub is_waiting: bool,
    /// Where it backs off to, and when it may choose again.
    pub refuge: (Option<Vec3>, Tick),
    /// The piece that holds up a target which it cannot reach, and where that target stood.
    pub undermines: Option<(Slot, Vec3)>,
    /// Whether nothing was between it and its target when it last looked.
    pub sees: bool,
    pub attacks_at: Tick,
    /// The health that each player has taken from it.
    pub wounds: Vec<(PlayerId, u32)>,
}

impl Mind {
    pub fn new(den: (ChunkPos, usize, usize), home: Vec3) -> Self {
        let (route, replan_at, refuge, attacks_at, wounds) = Default::default();
        Self {
            den,
            home,
            mood: Mood::Idle(None),
            route,
            replan_at,
            is_waiting: false,
            refuge,
            undermines: None,
            sees: false,
            attacks_at,
            wounds,
        }
    }

    pub fn feel(&mut self, mood: Mood) {
        (self.mood, self.route, self.replan_at, self.sees) =
            (mood, Route::default(), Tick(0), false);
        self.undermines = None;
    }
}
