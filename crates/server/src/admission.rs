//! From a connection to a character: the hello, the ticket, and the wait for the store.

mod credentials;
mod guests;

use crate::roster::Roster;
use crate::saves::{Claimed, CommitNumber, Saves};
use credentials::Credentials;
use ravelin_net::{
    Channel, CloseReason, GuestKey, Hello, PROTOCOL_VERSION, Packed, Peer, TicketKey, decode, take,
};
use ravelin_sim::content::Content;
use ravelin_sim::glam::Vec2;
use ravelin_sim::{CharacterId, Name, PlayerId, Realm, TICK_HZ, Tick, Ticks};
use std::collections::{BTreeMap, BTreeSet};

const HELLO_TIMEOUT: Ticks = Ticks(10 * TICK_HZ);
/// Another world has this long to let go of a character, which is above the longest lingering.
/// Then it loses its lease.
const HANDOVER: Ticks = Ticks(20 * TICK_HZ);
/// How often the store is asked for a character that another world holds.
const ASK_EVERY: Ticks = Ticks(TICK_HZ / 4);

/// A connection that has shown who it is, and has no character yet.
pub(crate) struct Applicant {
    pub peer: Peer,
    pub player: PlayerId,
    pub name: Name,
    content_fingerprint: u64,
}

/// An applicant whose character is in the world.
pub(crate) struct Entrant {
    pub applicant: Applicant,
    pub character: CharacterId,
}

/// What is to be done with a connection in the lobby.
pub(crate) enum Decision {
    /// Its character has just come from the store.
    Admit(Entrant),
    /// Its character was in the world already, and has been saved since the hello.
    TakeOver(Entrant),
    Refuse(Peer, CloseReason),
}

struct Waiting {
    applicant: Applicant,
    since: Tick,
    /// When the store is next asked for their character.
    ask_at: Tick,
    /// A character that is in the world already is taken over once this has succeeded.
    after_commit: CommitNumber,
}

struct PackedContent {
    fingerprint: u64,
    files: Packed,
}

/// The connections that have no session yet.
pub(crate) struct Lobby {
    credentials: Credentials,
    /// The connections that have not said hello yet, and by when they must.
    deadlines: BTreeMap<Peer, Tick>,
    waiting: BTreeMap<PlayerId, Waiting>,
    /// The players whose characters the store has been asked for, and has not answered.
    claiming: BTreeSet<PlayerId>,
    starts: BTreeMap<Name, Vec2>,
    /// Packed on first need.
    content: Option<PackedContent>,
}

impl Lobby {
    pub fn for_guests() -> Self {
        Self::new(Credentials::for_guests())
    }

    pub fn for_tickets(key: TicketKey) -> Self {
        Self::new(Credentials::for_tickets(key))
    }

    fn new(credentials: Credentials) -> Self {
        Self {
            credentials,
            deadlines: BTreeMap::new(),
            waiting: BTreeMap::new(),
            claiming: BTreeSet::new(),
            starts: BTreeMap::new(),
            content: None,
        }
    }

    pub fn set_clock(&mut self, now_s: u64) {
        self.credentials.set_clock(now_s);
    }

    pub fn bot_key(&mut self, number: u16) -> GuestKey {
        self.credentials.bot_key(PlayerId::of_bot(number))
    }

    pub fn reserve_start(&mut self, name: Name, start: Vec2) {
        self.starts.insert(name, start);
    }

    pub fn enter(&mut self, peer: Peer, now: Tick) {
        self.deadlines.insert(peer, now + HELLO_TIMEOUT);
    }

    pub fn leave(&mut self, peer: Peer) {
        self.deadlines.remove(&peer);
        self.waiting.retain(|_, waiting| waiting.applicant.peer != peer);
    }

    pub fn peers(&self) -> Vec<Peer> {
        let applicants = self.waiting.values().map(|waiting| waiting.applicant.peer);
        self.deadlines.keys().copied().chain(applicants).collect()
    }

    /// The connection that waits for a player's character.
    pub fn peer_of(&self, player: PlayerId) -> Option<Peer> {
        self.waiting.get(&player).map(|waiting| waiting.applicant.peer)
    }

    pub fn has_applicants(&self) -> bool {
        !self.waiting.is_empty()
    }

    /// Whether the store may yet hand over a character.
    pub fn is_claiming(&self) -> bool {
        !self.claiming.is_empty()
    }

    /// How many people but this one are in the world, or on their way in.
    pub fn count_others(&self, player: PlayerId, roster: &Roster) -> usize {
        let present = roster.iter().map(|(other, _)| other);
        let coming = self.waiting.keys().copied().filter(|&other| !roster.contains(other));
        present.chain(coming).filter(|&other| other != player && !other.is_bot()).count()
    }

    /// Reads a message from a connection that has no session. `None` if no hello was expected: the
    /// connection is waiting or has been sent away, and this was already on its way.
    pub fn read_hello(
        &mut self,
        peer: Peer,
        channel: Channel,
        bytes: &[u8],
        realm: &Realm,
    ) -> Result<Option<Applicant>, CloseReason> {
        if self.deadlines.remove(&peer).is_none() {
            return Ok(None);
        }
        let hello = decode_hello(channel, bytes)?;
        if hello.game != realm.game().fingerprint() {
            return Err(format!(
                "this server runs a different game, {:?}, or another version of it",
                realm.game().name()
            )
            .into());
        }
        let playing = realm.players().map(|(_, other)| (other.player, &other.name));
        let coming = self.waiting.iter().map(|(&player, other)| (player, &other.applicant.name));
        let (player, name) = self.credentials.identify(hello.credential, playing.chain(coming))?;
        Ok(Some(Applicant { peer, player, name, content_fingerprint: hello.content }))
    }

    /// Has an applicant wait for their character.
    pub fn enqueue(&mut self, applicant: Applicant, now: Tick, roster: &Roster, saves: &mut Saves) {
        let player = applicant.player;
        let after_commit =
            if roster.contains(player) { saves.hurry() } else { saves.next_commit() };
        let waiting = Waiting { applicant, since: now, ask_at: now, after_commit };
        let earlier = self.waiting.insert(player, waiting);
        debug_assert!(earlier.is_none(), "a player's earlier connection is sent away first");
    }

    /// Moves everyone on, as far as the store allows. Call it once a tick.
    pub fn step(&mut self, now: Tick, roster: &Roster, saves: &mut Saves) -> Vec<Decision> {
        let mut decisions = Vec::new();
        for (&peer, &deadline) in &self.deadlines {
            if deadline <= now {
                decisions.push(Decision::Refuse(peer, CloseReason::NoHello));
            }
        }
        for player in Vec::from_iter(self.waiting.keys().copied()) {
            let waiting = &self.waiting[&player];
            if saves.trouble().is_some() {
                decisions.push(Decision::Refuse(waiting.applicant.peer, CloseReason::CannotSave));
            } else if let Some(character) = roster.character_of(player) {
                if saves.has_succeeded(waiting.after_commit) {
                    decisions.push(Decision::TakeOver(self.let_in(player, character)));
                }
            } else if waiting.ask_at <= now
                && !saves.is_leaving(player)
                && self.claiming.insert(player)
            {
                saves.claim(player, now > waiting.since + HANDOVER);
            }
        }
        decisions
    }

    /// Takes the store's answer about a character, and puts that in the world if it was granted.
    pub fn finish_claim(
        &mut self,
        player: PlayerId,
        claimed: Claimed,
        realm: &mut Realm,
        roster: &mut Roster,
        saves: &mut Saves,
    ) -> Option<Decision> {
        self.claiming.remove(&player);
        let Some(waiting) = self.waiting.get_mut(&player) else {
            if !matches!(claimed, Claimed::Elsewhere) {
                saves.release_unplayed(player);
            }
            return None;
        };
        let reason = match claimed {
            Claimed::Elsewhere => {
                waiting.ask_at = realm.now() + ASK_EVERY;
                return None;
            }
            Claimed::Refused(reason) => reason,
            Claimed::Granted(saved, place) => {
                let name = &waiting.applicant.name;
                let start = self.starts.remove(name);
                match realm.join(player, name.clone(), *saved, place, start) {
                    Ok(character) => {
                        roster.join(player, character, name);
                        return Some(Decision::Admit(self.let_in(player, character)));
                    }
                    Err(cause) => {
                        tracing::error!("{name}'s character {cause}");
                        CloseReason::Other(format!("your character {cause}"))
                    }
                }
            }
        };
        // The store may have given this world a character that nobody here will play.
        saves.release_unplayed(player);
        Some(Decision::Refuse(waiting.applicant.peer, reason))
    }

    /// The content's files, unless an applicant's fingerprint shows that it has them.
    pub fn content_for(&mut self, applicant: &Applicant, content: &Content) -> Option<Packed> {
        let fingerprint = content.fingerprint();
        self.content.take_if(|packed| packed.fingerprint != fingerprint);
        if applicant.content_fingerprint == fingerprint {
            return None;
        }
        let pack = || PackedContent { fingerprint, files: Packed::new(&content.files()) };
        Some(self.content.get_or_insert_with(pack).files.clone())
    }

    fn let_in(&mut self, player: PlayerId, character: CharacterId) -> Entrant {
        let waiting = self.waiting.remove(&player).expect("only those who wait are let in");
        Entrant { applicant: waiting.applicant, character }
    }
}

/// Reads the version alone first, because the rest of another version's hello may differ.
fn decode_hello(channel: Channel, bytes: &[u8]) -> Result<Hello, CloseReason> {
    if channel != Channel::Events {
        return Err(CloseReason::Malformed);
    }
    let version: u32 = take(&mut &*bytes)?;
    if version != PROTOCOL_VERSION {
        return Err(CloseReason::Other(format!(
            "the versions differ: the server speaks protocol {PROTOCOL_VERSION} and the client \
             {version}"
        )));
    }
    Ok(decode(bytes)?)
}
