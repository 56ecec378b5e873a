//! Opens a saved world, and passes the store's answers to the parts that wait for them.

use super::Server;
use crate::Settings;
use crate::admission::Lobby;
use crate::saves::{
    self, Answer, CommitOutcome, Done, Eviction, Job, OpenError, Receipt, Saves, Store,
};
use ravelin_net::{CloseReason, TicketKey};
use ravelin_sim::Game;
use ravelin_sim::world::ChunkPos;

#[doc(hidden)]
impl Server {
    /// A server for the world in a store, which is made from `settings` if there is none yet. It
    /// lets in only those with a ticket signed by `key`.
    pub fn open(
        game: Game,
        settings: Settings,
        store: &mut dyn Store,
        key: TicketKey,
    ) -> Result<Self, OpenError> {
        let opened = saves::open(&game, settings.seed ^ settings.salt, store)?;
        let realm = opened.realm.unwrap_or_else(|| {
            let mut realm = Self::new_realm(game, &settings);
            realm.set_legend(opened.legend);
            realm
        });
        let mut server = Self::around(realm, settings);
        server.saves = Saves::in_store(opened.origin, opened.map, server.realm.now());
        server.lobby = Lobby::for_tickets(key);
        Ok(server)
    }

    /// Whether it made its world, as opposed to finding it in a store.
    pub fn is_new(&self) -> bool {
        self.saves.is_new_world()
    }

    /// Takes the work that it has for its store. Commits must be run in order.
    pub fn take_jobs(&mut self) -> Vec<Job> {
        self.saves.take_jobs()
    }

    /// Takes the outcome of a job.
    pub fn answer(&mut self, answer: Answer) {
        match answer.into_done() {
            Done::Loaded(loaded) => self.saves.finish_load(loaded, &mut self.realm),
            Done::Claimed(player, claimed) => {
                let (realm, roster, saves) = (&mut self.realm, &mut self.roster, &mut self.saves);
                if let Some(decision) =
                    self.lobby.finish_claim(player, claimed, realm, roster, saves)
                {
                    self.carry_out(decision);
                }
            }
            Done::Committed(result) => match self.saves.finish_commit(result, &mut self.realm) {
                CommitOutcome::Saved(receipt) => self.apply_receipt(receipt),
                CommitOutcome::Fatal(cause) => self.halt(CloseReason::from(cause)),
                CommitOutcome::NotSaved => {}
            },
        }
    }

    /// Why it cannot save at the moment, if it cannot.
    pub fn trouble(&self) -> Option<&str> {
        self.saves.trouble()
    }

    /// Has a chunk's items, scenery and props loaded for a time, as if a player had come near.
    /// Returns whether they are still in the store only.
    pub fn request_chunk(&mut self, pos: ChunkPos) -> bool {
        let is_shelved = self.realm.world().is_shelved(pos);
        if is_shelved {
            self.chunks.request_load(pos);
        }
        is_shelved
    }

    /// The last step of a tick.
    pub(super) fn save(&mut self) {
        self.saves.load_and_unload(&mut self.realm, &self.roster, &mut self.chunks);
        if !self.has_stopped() {
            self.saves.commit_if_due(&mut self.realm, &self.roster);
        }
        for answer in self.saves.run_jobs_in_memory() {
            self.answer(answer);
        }
    }

    /// Does what a commit has learnt from the store.
    fn apply_receipt(&mut self, receipt: Receipt) {
        for (player, eviction) in receipt.evictions {
            let reason = match eviction {
                Eviction::Wanted => CloseReason::LoggedInElsewhere,
                Eviction::Barred => CloseReason::AccountRevoked,
            };
            if let Some(peer) = self.peer_of(player) {
                self.disconnect(peer, reason);
            }
            if !self.roster.contains(player) && !self.lobby.is_claiming() {
                self.saves.release_unplayed(player);
            }
        }
        for (player, world) in receipt.summons {
            if let Some(peer) = self.peer_of(player) {
                self.log_out(peer, CloseReason::sent_to(&world));
            }
        }
        self.parties.set_stored(receipt.allies, &mut self.realm, &self.roster);
        self.profiles.set_stored(receipt.profiles, &self.realm, &mut self.roster);
        self.profiles.mark_roles(&mut self.realm);
    }

    /// Stops with no last save, because the store can take none.
    fn halt(&mut self, reason: CloseReason) {
        tracing::error!("STOPPING: {reason}");
        self.stop_for(reason.clone());
        self.shutdown.halt();
        // Nothing was saved, so nobody may be told that they logged out.
        self.departures.replace_reasons(&reason);
    }
}
