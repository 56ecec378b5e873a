//! What the authority holds for monsters, and what it lends them.

use super::{DenMember, DenSeat, Dens, Goal, Mind};
use crate::abilities::Abilities;
use crate::base::{CharacterId, Rng, Tick, UndoMap};
use crate::characters::Characters;
use crate::mechanics::zones::Zones;
use crate::navigation::{Map, Search};
use crate::state::OwnStates;
use crate::world::World;
use glam::Vec3;
use std::collections::{BTreeMap, VecDeque};

/// Every den that a player has been near, and the minds of the monsters that are awake.
#[derive(Default)]
pub(crate) struct Monsters {
    pub(super) dens: Dens,
    pub(super) minds: UndoMap<CharacterId, Mind>,
    pub(super) sleepers: BTreeMap<CharacterId, Mind>,
    /// How many with no den have been added.
    pub(super) added: u64,
    /// Who waits for a search, and to where, in order.
    pub(super) waiting: VecDeque<(CharacterId, Vec3)>,
    /// The search that is under way.
    pub(super) search: Option<(CharacterId, Search)>,
}

impl Monsters {
    pub fn begin_undo(&mut self) {
        self.minds.begin();
    }

    pub fn commit_undo(&mut self) {
        self.minds.commit();
    }

    pub fn roll_back(&mut self) {
        self.minds.roll_back();
        // Those that were killed or removed take their places again.
        for (&id, mind) in self.minds.iter().filter(|(_, mind)| !matches!(mind.goal, Goal::Dead(_)))
        {
            if let Some(member) = self.dens.member_mut(mind.seat) {
                *member = DenMember::Awake(id);
            }
        }
    }

    /// Leaves a place in a den empty until some time.
    pub(super) fn vacate(&mut self, seat: Option<DenSeat>, until: Tick) {
        if let Some(member) = self.dens.member_mut(seat) {
            *member = DenMember::Dead(until);
        }
    }
}

/// All that monsters may touch while they wake and think.
pub(crate) struct MonsterContext<'a> {
    pub world: &'a World,
    pub characters: &'a mut Characters,
    pub navigation: &'a mut Map,
    pub rng: &'a mut Rng,
    pub now: Tick,
    pub is_night: bool,
    pub zones: Zones<'a>,
    pub abilities: &'a Abilities,
    /// The game's own state for a new character.
    pub blank_state: &'a OwnStates,
}
