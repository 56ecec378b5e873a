//! A connection's life: hello, play, and the end.

use crate::Session;
use ravelin_net::{
    Arrival, Channel, CloseReason, Credential, Fingerprint, GuestKey, Hello, Malformed, Notice,
    Outgoing, PROTOCOL_VERSION, Peer, Request, Ticket, encode, take,
};
use ravelin_sim::movement::Controls;
use ravelin_sim::{Game, Name};
use web_time::Instant;

const MAX_EARLY_PARTS: usize = 4096;
const MAX_EARLY_PART_BYTES: usize = 16 << 10;

/// What a hub gives a player for one server.
struct Pass {
    ticket: Ticket,
    certificate: Fingerprint,
}

/// One player's side of a connection.
///
/// Its owner gives it messages with [`handle`](Self::handle), calls [`advance`](Self::advance) once
/// a frame, and sends what [`drain`](Self::drain) returns.
pub struct Client {
    game: Game,
    name: Name,
    /// Without one, it joins as a guest.
    pass: Option<Pass>,
    guest_key: GuestKey,
    logging_out: bool,
    peer: Option<Peer>,
    session: Option<Session>,
    /// Chunk parts that overtook the welcome. Flow control does not bound them, so this does.
    early_parts: Vec<bytes::Bytes>,
    close_reason: Option<CloseReason>,
    keeps_news: bool,
    /// When its clock stopped, and for how long it has stood in all before that.
    paused_at: Option<Instant>,
    paused_for: std::time::Duration,
    outbox: Vec<Outgoing>,
}

impl Client {
    /// A client that will join as a new guest once its transport connects. If someone in the world
    /// has its name, the server adds a number to that.
    pub fn new(game: Game, name: Name) -> Self {
        Self {
            game,
            name,
            pass: None,
            guest_key: ravelin_net::random_bytes(),
            logging_out: false,
            peer: None,
            session: None,
            early_parts: Vec::new(),
            close_reason: None,
            keeps_news: false,
            paused_at: None,
            paused_for: Default::default(),
            outbox: Vec::new(),
        }
    }

    /// The secret by which a server knows this guest.
    pub fn guest_key(&self) -> [u8; 16] {
        self.guest_key
    }

    /// Makes it the guest that an earlier client was, with that one's character.
    pub fn with_guest_key(self, guest_key: [u8; 16]) -> Self {
        Self { guest_key, ..self }
    }

    /// Makes it join with a ticket, and only the server that has a certain certificate.
    #[doc(hidden)]
    pub fn with_ticket(self, ticket: Ticket, server: Fingerprint) -> Self {
        Self { pass: Some(Pass { ticket, certificate: server }), ..self }
    }

    /// Asks the server to save the character and close the connection. It makes no more inputs.
    pub fn log_out(&mut self) {
        if std::mem::replace(&mut self.logging_out, true) {
            return;
        }
        if let (Some(peer), Some(_)) = (self.peer, &self.session) {
            let request = encode(&Request::LogOut).into();
            self.outbox.push(Outgoing::Message(peer, Channel::Events, request));
        } else {
            self.close(CloseReason::Left);
        }
    }

    /// Whether it has asked to log out.
    #[doc(hidden)]
    pub fn is_logging_out(&self) -> bool {
        self.logging_out
    }

    /// Whether the server has confirmed its logout, which it does only after the save.
    pub fn is_logged_out(&self) -> bool {
        self.close_reason == Some(CloseReason::LoggedOut)
    }

    /// The certificate that its server must show, outside a browser.
    #[doc(hidden)]
    pub fn pin(&self) -> Option<Fingerprint> {
        self.pass.as_ref().map(|pass| pass.certificate)
    }

    /// Makes it keep [`News`](crate::News) until that is taken, as a window needs.
    pub fn with_news(self) -> Self {
        Self { keeps_news: true, ..self }
    }

    /// The player's name.
    pub fn name(&self) -> &Name {
        &self.name
    }

    /// The world, once the server has let this client in.
    pub fn session(&self) -> Option<&Session> {
        self.session.as_ref()
    }

    /// The world, to act in, once the server has let this client in.
    pub fn session_mut(&mut self) -> Option<&mut Session> {
        self.session.as_mut()
    }

    /// Why the connection ended, if it has, in words for the player. To decide what to do about
    /// it, use [`close_reason`](Self::close_reason).
    pub fn ended(&self) -> Option<&str> {
        self.close_reason().map(CloseReason::as_str)
    }

    /// Why the connection ended, if it has.
    pub fn close_reason(&self) -> Option<&CloseReason> {
        self.close_reason.as_ref()
    }

    /// Takes the news that its transport has connected, a message, or the end of the connection.
    pub fn handle(&mut self, now: Instant, arrival: Arrival) {
        let now = self.own_time(now);
        if self.close_reason.is_some() {
            return;
        }
        match arrival {
            Arrival::Connected(peer) => self.greet(peer),
            Arrival::Closed(_, reason) => self.close_reason = Some(reason),
            Arrival::Message(_, channel, bytes) => {
                if let Err(Malformed) = self.receive(now, channel, bytes) {
                    self.close(CloseReason::MalformedFromServer);
                }
            }
        }
    }

    /// Lets time pass. `steer` is called before each input that falls due. It may act, and returns
    /// that input's controls.
    pub fn advance(&mut self, now: Instant, steer: impl FnMut(&mut Session) -> Controls) {
        if self.close_reason.is_some() || self.logging_out {
            return;
        }
        let now = self.own_time(now);
        let (Some(session), Some(peer)) = (&mut self.session, self.peer) else { return };
        session.advance(now, steer, |channel, bytes| {
            self.outbox.push(Outgoing::Message(peer, channel, bytes.into()));
        });
    }

    /// Ends the connection at once, without waiting for a save.
    #[doc(hidden)]
    pub fn leave(&mut self, reason: &str) {
        self.close(CloseReason::from(reason));
    }

    /// Takes the messages to send, and any request to close the connection, in order.
    pub fn drain(&mut self) -> impl Iterator<Item = Outgoing> + '_ {
        self.outbox.drain(..)
    }

    /// Stops its clock while its server's stands, or starts that again. So no input falls due.
    #[doc(hidden)]
    pub fn set_paused(&mut self, now: Instant, is_paused: bool) {
        if is_paused {
            self.paused_at.get_or_insert(now);
        } else if let Some(since) = self.paused_at.take() {
            self.paused_for += now.duration_since(since);
        }
    }

    fn own_time(&self, now: Instant) -> Instant {
        self.paused_at.unwrap_or(now) - self.paused_for
    }

    fn close(&mut self, reason: CloseReason) {
        if let Some(peer) = self.peer {
            self.outbox.push(Outgoing::Close(peer, reason.clone()));
        }
        self.close_reason.get_or_insert(reason);
    }

    fn greet(&mut self, peer: Peer) {
        let credential = match &self.pass {
            Some(pass) => Credential::Ticket(pass.ticket.clone()),
            None => Credential::Guest { name: self.name.clone(), key: self.guest_key },
        };
        let hello = Hello {
            version: PROTOCOL_VERSION,
            game: self.game.fingerprint(),
            content: self.game.content().fingerprint(),
            credential,
        };
        self.peer = Some(peer);
        self.outbox.push(Outgoing::Message(peer, Channel::Events, encode(&hello).into()));
    }

    fn receive(
        &mut self,
        now: Instant,
        channel: Channel,
        bytes: bytes::Bytes,
    ) -> Result<(), Malformed> {
        match (&mut self.session, channel) {
            (Some(session), _) => session.receive(now, channel, &bytes),
            (None, Channel::Datagram) => Ok(()),
            (None, Channel::Assets) => Err(Malformed),
            (None, Channel::Chunks) => {
                if self.early_parts.len() == MAX_EARLY_PARTS || bytes.len() > MAX_EARLY_PART_BYTES {
                    return Err(Malformed);
                }
                self.early_parts.push(bytes);
                Ok(())
            }
            (None, Channel::Events) => {
                let mut rest = &bytes[..];
                let Notice::Welcome(welcome) = take(&mut rest)? else { return Err(Malformed) };
                let session = Session::new(self.game.clone(), *welcome, now, self.keeps_news)?;
                let session = self.session.insert(session);
                session.receive(now, Channel::Events, rest)?;
                for part in self.early_parts.drain(..) {
                    session.receive(now, Channel::Chunks, &part)?;
                }
                Ok(())
            }
        }
    }
}
