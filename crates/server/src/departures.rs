//! From a character back to the store: logging out, being sent away, and stopping.

use crate::Server;
use crate::admission::ELSEWHERE;
use crate::saves::{Eviction, Receipt};
use ravelin_net::{Notice, Outgoing, Peer, append};
use ravelin_sim::{Input, InputNumber, PlayerId, Tick};
use std::collections::BTreeMap;

#[derive(Default)]
pub(crate) struct Departures {
    /// Why the server is stopping, once it is.
    pub closing: Option<String>,
    /// The commit that it stops after, once that is known.
    last_commit: Option<u64>,
    halted: bool,
    /// Characters with no connection, and when each leaves the world.
    lingering: BTreeMap<PlayerId, Tick>,
    /// Connections that are closed, with a reason, once their character is in the store.
    farewells: Vec<(PlayerId, Peer, String)>,
}

impl Departures {
    /// Someone has taken the character over, which they can only do once it has been saved.
    pub fn stay(&mut self, player: PlayerId) {
        self.lingering.remove(&player);
    }
}

#[doc(hidden)]
impl Server {
    /// Saves everyone and everything, and sends the players away with a reason. Go on ticking until
    /// it [`has_stopped`](Self::has_stopped).
    pub fn stop(&mut self, reason: &str) {
        self.departures.closing = Some(reason.to_owned());
        for peer in Vec::from_iter(self.lobby.peers()) {
            self.disconnect(peer, reason);
        }
        for peer in Vec::from_iter(self.sessions.keys().copied()) {
            self.log_out(peer, reason);
        }
    }

    /// Whether it has begun to stop.
    pub fn is_stopping(&self) -> bool {
        self.departures.closing.is_some()
    }

    /// Whether it has stopped, and will save nothing more.
    pub fn has_stopped(&self) -> bool {
        self.departures.halted
            || self.departures.last_commit.is_some_and(|it| self.saves.succeeded >= it)
    }

    /// Why it stopped by itself, without a last save.
    pub fn halted(&self) -> Option<&str> {
        self.departures.closing.as_deref().filter(|_| self.departures.halted)
    }

    pub(crate) fn halt(&mut self, reason: &str) {
        tracing::error!("STOPPING: {reason}");
        self.stop(reason);
        self.departures.halted = true;
        // Nothing was saved, so nobody may be told that they logged out.
        self.departures.farewells.iter_mut().for_each(|it| it.2 = reason.to_owned());
    }

    pub(crate) fn peer_of(&self, player: PlayerId) -> Option<Peer> {
        let id = self.lobby.present.get(&player)?;
        self.sessions.iter().find(|(_, it)| it.character == *id).map(|(&peer, _)| peer)
    }

    pub(crate) fn disconnect(&mut self, peer: Peer, reason: &str) {
        self.outbox.push(Outgoing::Close(peer, reason.to_owned()));
        self.forget(peer, reason);
    }

    /// The same, but the connection is closed only after the save.
    pub(crate) fn log_out(&mut self, peer: Peer, reason: &str) {
        let player = self.forget(peer, reason);
        self.departures.farewells.extend(player.map(|player| (player, peer, reason.to_owned())));
    }

    /// Ends a session. A character that was in a fight stays in the world for a time.
    pub(crate) fn forget(&mut self, peer: Peer, reason: &str) -> Option<PlayerId> {
        self.lobby.leave(peer);
        let session = self.sessions.remove(&peer)?;
        let (id, now) = (session.character, self.realm.now());
        session.stream.end(&mut self.library, self.realm.world_mut());
        let (character, linger) = (self.realm.character(id)?, self.realm.content().combat.linger);
        tracing::info!("{} left: {reason}", character.name);
        let fights =
            character.fought_at.is_some_and(|at| at + linger > now) && !character.body.dead;
        self.departures.lingering.insert(character.player, if fights { now + linger } else { now });
        Some(character.player)
    }

    /// Does what a commit has learnt from the store.
    pub(crate) fn heed(&mut self, receipt: Receipt) {
        for (player, eviction) in receipt.evictions {
            let reason = match eviction {
                Eviction::Wanted => ELSEWHERE,
                Eviction::Barred => "your account has been banned, deleted or reset",
            };
            if let Some(peer) = self.peer_of(player) {
                self.disconnect(peer, reason);
            }
            if !self.lobby.present.contains_key(&player) && !self.lobby.is_claiming() {
                self.saves.unwanted.insert(player);
            }
        }
        self.update_parties(receipt.allies);
        self.update_profiles(receipt.profiles);
    }

    /// Runs the lingering, lets go of those whose time is up, and confirms what has been saved.
    pub(crate) fn see_off(&mut self) {
        let (now, closing) = (self.realm.now(), self.departures.closing.is_some());
        for (player, until) in self.departures.lingering.clone() {
            let id = self.lobby.present[&player];
            if (now < until || self.lobby.awaits(player)) && !closing {
                let controls =
                    self.realm.character(id).map(|it| it.controls.neutral()).unwrap_or_default();
                self.realm.run_input(id, InputNumber(0), &Input { controls, actions: Vec::new() });
                continue;
            }
            self.departures.lingering.remove(&player);
            self.lobby.present.remove(&player);
            self.shared_state.forget(id);
            let record =
                self.realm.leave(id).map(|it| (player, it.likeness(self.realm.content()).into()));
            self.saves.departed.extend(record);
            self.saves.hurried = true;
            append(&mut self.roster_news, &Notice::Left(id));
        }
        if closing
            && self.departures.last_commit.is_none()
            && self.realm.backlog() == 0
            && !self.lobby.is_claiming()
        {
            (self.departures.last_commit, self.saves.hurried) = (Some(self.saves.begun + 1), true);
        }
        let Departures { farewells, lingering, halted, .. } = &mut self.departures;
        let is_saved =
            |player| *halted || !lingering.contains_key(&player) && !self.saves.is_leaving(player);
        let done = farewells.extract_if(.., |it| is_saved(it.0));
        self.outbox.extend(done.map(|(_, peer, reason)| Outgoing::Close(peer, reason)));
    }
}
