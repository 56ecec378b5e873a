//! The order of a tick.
//!
//! A server calls [`Realm::begin_tick`], runs its commands and its players' inputs, and calls
//! [`Realm::end_tick`].

use super::Happening;
use super::Realm;
use super::things::Doer;
use crate::abilities::Verdict;
use crate::base::{ActionId, CharacterId};
use crate::mechanics::weapons::Flights;

/// A point in every tick at which a game's [systems](crate::Game::add_system) run. They are listed
/// in the order in which they come.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
#[doc(alias = "Schedule")]
pub enum Phase {
    /// The clock has moved on, and whatever was due has expired, regrown or respawned. No command
    /// or input has run yet.
    BeforeInputs,
    /// Commands have run, and players have acted and moved. Monsters have not.
    AfterInputs,
    /// Everyone has moved. Lag compensation remembers where they stand after this phase.
    AfterMovement,
    /// Projectiles have flown, and bursts and craters have changed the world. Listeners hear of
    /// what this phase causes in the same tick.
    AfterImpacts,
    /// Listeners have run. They hear of what this phase causes in the next tick.
    AfterListeners,
}

impl Realm {
    /// Runs one tick for a program that has no server: systems, monsters, projectiles and
    /// listeners. What a server would send is dropped, and debris does not move.
    pub fn tick(&mut self) {
        self.begin_tick();
        self.end_tick();
        self.world.take_events();
        self.effects.clear();
        self.mail.clear();
    }

    /// Runs the part of a tick that comes before commands and inputs.
    #[doc(hidden)]
    pub fn begin_tick(&mut self) {
        self.start();
        self.now.0 += 1;
        if self.is_editing() {
            return;
        }
        self.settle_contests();
        self.expiry.step(&mut self.world, self.now);
        self.regrowth.step(&mut self.world, self.now);
        self.react_to_geometry();
        self.respawn_the_dead();
        self.run_rescues();
        self.run_effects();
        self.run_timers();
        self.run_systems(Phase::BeforeInputs);
    }

    /// Runs the part of a tick that comes after the inputs, and returns the verdicts on its
    /// actions.
    #[doc(hidden)]
    pub fn end_tick(&mut self) -> Vec<(CharacterId, ActionId, Verdict)> {
        debug_assert!(!self.world.has_geometry_changes(), "a change to geometry was not followed");
        if self.is_editing() {
            self.history.record(self.now, &self.characters);
            self.happenings.clear();
        } else {
            self.simulate();
        }
        self.run_studio();
        std::mem::take(&mut self.verdicts)
    }

    fn simulate(&mut self) {
        self.run_systems(Phase::AfterInputs);
        self.carry_passengers();
        self.run_monsters();
        self.run_systems(Phase::AfterMovement);
        self.carry_watchers();
        self.history.record(self.now, &self.characters);
        self.run_rams();
        Flights::step(self, self.workers, |realm| &mut realm.flights);
        self.burst_on_the_world();
        self.add_wrecks();
        let fallen = self.world.continue_collapse();
        self.after_collapse(None, fallen);
        self.craters.step(&mut self.world);
        self.react_to_geometry();
        self.settling.step(&mut self.world);
        self.react_to_geometry();
        self.run_systems(Phase::AfterImpacts);
        self.review_zones();
        self.review_screens();
        self.tell_of_things(Doer::NOBODY);
        self.tell_listeners();
        self.run_systems(Phase::AfterListeners);
        self.run_resets();
        // Before the save, so that what a broken container held is in it.
        self.tell_of_things(Doer::NOBODY);
    }

    /// Has the game hear all that has happened and that it has not heard yet.
    pub(super) fn tell_listeners(&mut self) {
        for happening in std::mem::take(&mut self.happenings) {
            if let Some(happening) = self.as_of_now(happening) {
                self.run_listeners(&happening);
            }
        }
    }

    /// A happening that asks a game to act on something shows that as earlier listeners have left it,
    /// and is dropped if it has gone. So two players who use one crop in a tick harvest it once.
    fn as_of_now(&self, mut happening: Happening) -> Option<Happening> {
        match &mut happening {
            Happening::Used { thing, .. }
            | Happening::Timer { thing, .. }
            | Happening::Loaded(thing) => {
                *thing = self.world.scene().thing(thing.id)?;
            }
            Happening::UsedCharacter { character, .. } => _ = self.character(*character)?,
            _ => {}
        }
        Some(happening)
    }
}
