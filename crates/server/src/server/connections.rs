//! Takes a connection through the parts: the lobby, a session, and its departure.

use super::Server;
use crate::admission::{Decision, Entrant};
use crate::console::Caller;
use crate::mail;
use crate::session::Session;
use ravelin_net::{Arrival, Channel, CloseReason, GuestKey, LinkStats, Outgoing, Peer, Request};
use ravelin_sim::glam::Vec2;
use ravelin_sim::{Name, PlayerId};

impl Server {
    /// Takes a new connection, a message, or the end of a connection. Inputs wait for a tick.
    pub fn handle(&mut self, arrival: Arrival) {
        match arrival {
            Arrival::Connected(peer) => self.lobby.enter(peer, self.realm.now()),
            Arrival::Message(peer, channel, bytes) => {
                if let Err(reason) = self.receive(peer, channel, &bytes) {
                    self.disconnect(peer, reason);
                }
            }
            Arrival::Closed(peer, reason) => {
                self.forget(peer, &reason);
            }
        }
    }

    /// Starts loading what handling something will read.
    pub(crate) fn prefetch_for(&self, arrival: &Arrival) {
        if let Arrival::Message(peer, _, bytes) = arrival
            && let Some(session) = self.sessions.get(*peer)
        {
            ravelin_sim::prefetch(&bytes[..]);
            ravelin_sim::prefetch(&session.inputs);
        }
    }

    /// Takes the transport's latest measurements of a connection, which decide how far its shots
    /// are rewound and how fast it is sent chunks. Call it after each send.
    pub fn measure(&mut self, peer: Peer, link: LinkStats) {
        if let Some(session) = self.sessions.get_mut(peer) {
            session.link = link;
            if let Some(character) = self.realm.character_mut(session.character) {
                character.rtt = link.rtt;
                character.lead = session.inputs.lead(link.rtt);
                character.draw_delay = session.updates.draw_delay();
            }
        }
    }

    /// Takes the messages to send and the connections to close, in order.
    pub fn drain(&mut self) -> impl Iterator<Item = Outgoing> + '_ {
        self.outbox.drain(..)
    }

    /// Chooses the (x, z) at which a name will start, if it turns out to be new to this world.
    #[doc(hidden)]
    pub fn reserve(&mut self, name: Name, start: Vec2) {
        self.lobby.reserve_start(name, start);
    }

    /// The guest's key with which one of the bots that its game wants can join, by a number from 1.
    #[doc(hidden)]
    pub fn bot_key(&mut self, number: u16) -> GuestKey {
        self.lobby.bot_key(number)
    }

    /// Tells it the seconds since 1970, which tickets expire by. It never goes back.
    #[doc(hidden)]
    pub fn set_clock(&mut self, now_s: u64) {
        self.lobby.set_clock(now_s);
    }

    fn receive(&mut self, peer: Peer, channel: Channel, bytes: &[u8]) -> Result<(), CloseReason> {
        let Some(session) = self.sessions.get_mut(peer) else {
            return self.receive_hello(peer, channel, bytes);
        };
        match session.receive(channel, bytes)? {
            Some(Request::Resync(pos)) => session.stream.resync(pos),
            Some(Request::Open { container, after }) => session.container.request(container, after),
            Some(Request::Blocks(blocks)) => session.assets.request(blocks)?,
            Some(Request::LogOut) => self.log_out(peer, CloseReason::LoggedOut),
            Some(Request::Message(parcel)) => mail::receive(&mut self.realm, session, &parcel),
            Some(Request::Chat(text)) => {
                let command = self.chat.receive(&text, session, &self.realm, &mut self.roster);
                if let Some(command) = command {
                    let role = self.profiles.role(command.player);
                    let caller = Caller { name: command.name.to_string(), role };
                    self.submit(caller, &command.line, self.chat.reply_to(peer));
                }
            }
            None => {}
        }
        Ok(())
    }

    fn receive_hello(
        &mut self,
        peer: Peer,
        channel: Channel,
        bytes: &[u8],
    ) -> Result<(), CloseReason> {
        let Some(applicant) = self.lobby.read_hello(peer, channel, bytes, &self.realm)? else {
            return Ok(());
        };
        let player = applicant.player;
        if let Some(reason) = self.shutdown.reason() {
            return Err(reason.clone());
        }
        if self.saves.trouble().is_some() {
            return Err(CloseReason::CannotSave);
        }
        let places = self.settings.max_players;
        if !player.is_bot() && self.lobby.count_others(player, &self.roster) >= places.into() {
            return Err(CloseReason::ServerFull);
        }
        for earlier in [self.lobby.peer_of(player), self.peer_of(player)].into_iter().flatten() {
            self.disconnect(earlier, CloseReason::LoggedInElsewhere);
        }
        self.lobby.enqueue(applicant, self.realm.now(), &self.roster, &mut self.saves);
        Ok(())
    }

    /// Moves everyone in the lobby on, as far as the store allows.
    pub(super) fn admit_waiting(&mut self) {
        for decision in self.lobby.step(self.realm.now(), &self.roster, &mut self.saves) {
            self.carry_out(decision);
        }
    }

    pub(super) fn carry_out(&mut self, decision: Decision) {
        match decision {
            Decision::Refuse(peer, reason) => self.disconnect(peer, reason),
            Decision::Admit(entrant) => self.start_session(entrant),
            Decision::TakeOver(entrant) => {
                self.realm.rejoin(entrant.character);
                self.start_session(entrant);
            }
        }
    }

    fn start_session(&mut self, entrant: Entrant) {
        let Entrant { applicant, character } = entrant;
        tracing::info!("{} joined", applicant.name);
        self.departures.cancel(applicant.player);
        let content = self.lobby.content_for(&applicant, self.realm.content());
        let mut session = Session::welcome(character, &self.realm, &self.settings, content);
        self.profiles.write_all(&mut session.notices);
        self.shared_state.write_all(&mut session.notices, self.realm.game());
        self.sessions.insert(applicant.peer, session);
        self.profiles.mark_roles(&mut self.realm);
    }

    /// Takes out of the world those whose time is up, and closes the connections that waited for
    /// their character to be saved.
    pub(super) fn finish_logouts(&mut self) {
        let is_stopping = self.is_stopping();
        let departed = self.departures.step(
            &mut self.realm,
            &mut self.roster,
            &mut self.saves,
            &self.lobby,
            is_stopping,
        );
        for character in departed {
            self.shared_state.forget(character);
        }
        if is_stopping && self.realm.backlog() == 0 && !self.lobby.is_claiming() {
            self.shutdown.request_last_commit(&mut self.saves);
        }
        self.departures.close_saved(&self.saves, self.shutdown.is_halted(), &mut self.outbox);
    }

    /// The connection that plays a player's character.
    pub(super) fn peer_of(&self, player: PlayerId) -> Option<Peer> {
        self.sessions.peer_of(self.roster.character_of(player)?)
    }

    /// Closes a connection at once.
    pub(super) fn disconnect(&mut self, peer: Peer, reason: CloseReason) {
        self.forget(peer, &reason);
        self.outbox.push(Outgoing::Close(peer, reason));
    }

    /// Ends a session now, and closes its connection once its character has been saved.
    pub(super) fn log_out(&mut self, peer: Peer, reason: CloseReason) {
        if let Some(player) = self.forget(peer, &reason) {
            self.departures.close_after_save(player, peer, reason);
        }
    }

    /// Takes a connection out of the lobby or ends its session. Returns the player, if it had one.
    fn forget(&mut self, peer: Peer, reason: &CloseReason) -> Option<PlayerId> {
        self.lobby.leave(peer);
        let session = self.sessions.remove(peer)?;
        session.stream.end(&mut self.chunks, self.realm.world_mut());
        let character = self.realm.character(session.character)?;
        tracing::info!("{} left: {reason}", character.name);
        self.departures.begin(character, &self.realm, self.profiles.host != Some(character.player));
        Some(character.player)
    }
}
