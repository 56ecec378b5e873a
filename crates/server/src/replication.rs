//! Composes what each client is sent: a frame of notices, which is reliable, and an update of the
//! moving things, which is a datagram.
//!
//! Each client has its turn on every second tick, and gets all that happened in both. That halves
//! the packets, which cost more than anything that is in them.

mod crowd;
mod effects;
mod schedule;
mod subjects;

use crate::load::Load;
use crate::roster::Roster;
use crate::session::Session;
use crate::sessions::Sessions;
use crate::streaming::ChunkCache;
use crowd::{Crowd, Scratch, Update};
use effects::Effects;
use ravelin_net::{Channel, Outgoing, Peer};
use ravelin_sim::props::PropId;
use ravelin_sim::weapons::SENT_EVERY;
use ravelin_sim::{ActionId, Character, CharacterId, Realm, Verdict, Workers, prefetch};

/// Enough for most frames, so that few grow while they are written.
const USUAL_FRAME_BYTES: usize = 512;

/// The answer to one character's action.
type ActionVerdict = (CharacterId, ActionId, Verdict);

/// What happened in one tick, but for changes to chunks.
#[derive(Default)]
struct TickRecord {
    /// Encoded notices of who came, went and spoke.
    roster_notices: Vec<u8>,
    effects: Effects,
    /// In order of character.
    verdicts: Vec<ActionVerdict>,
}

impl TickRecord {
    fn verdicts_of(&self, character: CharacterId) -> impl Iterator<Item = &ActionVerdict> {
        let first = self.verdicts.partition_point(|&(actor, ..)| actor < character);
        self.verdicts[first..].iter().take_while(move |&&(actor, ..)| actor == character)
    }
}

#[derive(Default)]
pub(crate) struct Replication {
    /// The ticks of one turn, oldest first.
    ticks: [TickRecord; SENT_EVERY as usize],
    crowd: Crowd,
}

/// One client's messages, while they are composed.
struct Turn<'a> {
    peer: Peer,
    session: &'a mut Session,
    frame: Vec<u8>,
    /// Whether the world changed around the character.
    changed_nearby: bool,
    /// How much of the frame is chunks' events.
    chunk_event_bytes: usize,
    update: Option<Update>,
}

impl Replication {
    /// Encodes what happened in this tick, once for all clients. Returns how many actions were
    /// refused.
    pub fn record(
        &mut self,
        realm: &mut Realm,
        roster: &mut Roster,
        mut verdicts: Vec<ActionVerdict>,
        moving_props: impl Iterator<Item = PropId>,
        workers: Workers,
    ) -> u64 {
        let refused =
            verdicts.iter().filter(|(.., verdict)| matches!(verdict, Verdict::Refused(_))).count();
        // The sort is stable, so each character's verdicts keep their order.
        verdicts.sort_by_key(|&(actor, ..)| actor);
        self.ticks.rotate_left(1);
        let [.., latest] = &mut self.ticks;
        latest.roster_notices = roster.take_notices();
        latest.verdicts = verdicts;
        latest.effects.take(realm);
        self.crowd.gather(realm, moving_props, workers);
        refused as u64
    }

    pub fn forget_effects(&mut self) {
        for tick in &mut self.ticks {
            tick.effects.clear();
        }
    }

    /// Sends to the clients whose turn it is. Returns how many of their updates left out someone
    /// who was due.
    pub fn send_turns(
        &self,
        realm: &mut Realm,
        sessions: &mut Sessions,
        chunks: &mut ChunkCache,
        load: &Load,
        workers: Workers,
        outbox: &mut Vec<Outgoing>,
    ) -> u64 {
        let mut turns = Vec::with_capacity(sessions.len());
        for (peer, session) in sessions.iter_mut() {
            if session.has_turn(realm.now()) {
                let (frame, update) = (Vec::new(), None);
                let (changed_nearby, chunk_event_bytes) = (false, 0);
                turns.push(Turn {
                    peer,
                    session,
                    frame,
                    changed_nearby,
                    chunk_event_bytes,
                    update,
                });
            }
        }
        let look_ahead = |turn: &Turn| {
            prefetch(turn.session);
            turn.viewer(realm).into_iter().for_each(prefetch);
        };
        workers.each_ahead(&mut turns, look_ahead, |turn, scratch| {
            let Some(viewer) = turn.viewer(realm) else { return };
            self.begin_turn(turn, viewer, chunks, load);
            if !turn.changes_the_world(viewer) {
                self.finish_turn(turn, realm, viewer, scratch);
            }
        });
        // Chunks may have to be generated, so these few go on one at a time.
        let mut unfinished = Vec::from_iter(turns.iter_mut().filter(|turn| turn.update.is_none()));
        for turn in &mut unfinished {
            turn.write_snapshots(realm, chunks, outbox);
            turn.write_container(realm);
        }
        workers.each(&mut unfinished, |turn, scratch| {
            if let Some(viewer) = turn.viewer(realm) {
                self.finish_turn(turn, realm, viewer, scratch);
            }
        });

        let mut shed = 0;
        for Turn { peer, frame, update, .. } in turns {
            if !frame.is_empty() {
                outbox.push(Outgoing::Message(peer, Channel::Events, frame.into()));
            }
            if let Some(Update { bytes, is_shedding }) = update {
                shed += u64::from(is_shedding);
                outbox.push(Outgoing::Message(peer, Channel::Datagram, bytes.into()));
            }
        }
        shed
    }

    /// Like `finish_turn`, it changes nothing but the turn's own session, so any thread can run it.
    fn begin_turn(&self, turn: &mut Turn, viewer: &Character, chunks: &ChunkCache, load: &Load) {
        let Turn { session, frame, .. } = turn;
        *frame = std::mem::take(&mut session.notices);
        frame.reserve(USUAL_FRAME_BYTES);
        for tick in &self.ticks {
            frame.extend_from_slice(&tick.roster_notices);
        }
        session.chat_limit.begin_turn();
        session.budget.begin_turn(load.is_overloaded());
        let written =
            session.stream.write_events(frame, viewer.body.position, &session.link, chunks);
        turn.changed_nearby = written.changed_nearby;
        turn.chunk_event_bytes = written.event_bytes;
    }

    fn finish_turn(
        &self,
        turn: &mut Turn,
        realm: &Realm,
        viewer: &Character,
        scratch: &mut Scratch,
    ) {
        let Turn { session, frame, .. } = turn;
        let id = session.character;
        let update = self.crowd.update_for(session, viewer, realm.now(), scratch);
        session.budget.spend(update.bytes.len());
        turn.update = Some(update);
        for tick in &self.ticks {
            tick.effects.write_others(frame, session, viewer.body.position);
        }

        let start = frame.len();
        for tick in &self.ticks {
            tick.effects.write_own(frame, id);
        }
        let verdicts = self.ticks.iter().flat_map(|tick| tick.verdicts_of(id));
        session.write_own(frame, realm, viewer, verdicts, turn.changed_nearby);
        session.budget.spend_on_events(turn.chunk_event_bytes + frame.len() - start);
    }
}

impl Turn<'_> {
    fn viewer<'a>(&self, realm: &'a Realm) -> Option<&'a Character> {
        let viewer = realm.character(self.session.character);
        debug_assert!(
            viewer.is_some(),
            "a character stays in the world for as long as its session"
        );
        viewer
    }

    /// Whether the rest of it may load a chunk, or open or close a container.
    fn changes_the_world(&self, viewer: &Character) -> bool {
        let Session { stream, container, .. } = &*self.session;
        stream.needs_snapshots() || container.has_request() || viewer.has_container_open()
    }
    fn write_container(&mut self, realm: &mut Realm) {
        let Session { character, container, inputs, .. } = &mut *self.session;
        container.write(&mut self.frame, realm, *character, inputs.next);
    }
    fn write_snapshots(
        &mut self,
        realm: &mut Realm,
        chunks: &mut ChunkCache,
        outbox: &mut Vec<Outgoing>,
    ) {
        let Session { stream, link, .. } = &mut *self.session;
        let send_part =
            |part: Vec<u8>| outbox.push(Outgoing::Message(self.peer, Channel::Chunks, part.into()));
        stream.write_snapshots(&mut self.frame, link, chunks, realm.world_mut(), send_part);
    }
}
