//! What the server keeps for one connected player.

use crate::Settings;
use crate::budget::Budget;
use crate::inputs::InputQueue;
use crate::owner::Told;
use crate::streaming::Stream;
use ravelin_net::{Ally, Channel, LinkStats, Malformed, Request, decode, decode_inputs};
use ravelin_sim::movement::Controls;
use ravelin_sim::props::PropId;
use ravelin_sim::{CharacterId, Realm, Tick};

/// A client sends one message a tick. It may send this many, and save them up for a burst.
const MESSAGES_PER_TICK: u32 = 4;
const MESSAGE_BURST: u32 = 1200;
/// A game's own message runs a game's own code, so it counts as this many: 15 a second, or 100 at once.
const MAIL_COST: u32 = 12;

/// Running totals for one connection.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct SessionStats {
    /// Chunk snapshots and chunk events sent, before QUIC.
    pub world_bytes: u64,
    /// The client's own inputs that were run.
    pub inputs_run: u64,
    /// Neutral inputs that were run in place of missing ones.
    pub inputs_missed: u64,
    /// Inputs waiting now.
    pub inputs_queued: usize,
    /// Chunks that the client is subscribed to now.
    pub chunks: usize,
    /// Bytes that wait for QUIC to take them.
    pub unsent_bytes: usize,
}

pub(crate) struct Session {
    pub character: CharacterId,
    pub link: LinkStats,
    /// Encoded notices that start its next frame.
    pub notices: Vec<u8>,
    pub inputs: InputQueue,
    pub stream: Stream,
    pub told: Told,
    pub budget: Budget,
    /// Its count of teleports, and until when it is new to where that took it.
    pub arrived: (Option<u8>, Tick),
    /// The last of the moving props that it was sent.
    pub motion_cursor: PropId,
    /// Its party, as it was last told.
    pub party: Vec<Ally>,
    /// When it may again say a whole burst of lines.
    pub quiet_at: Tick,
    /// Whether a line of its chat has been refused since its last turn.
    pub hushed: bool,
    allowance: u32,
}

impl Session {
    pub fn new(character: CharacterId, now: Tick, settings: &Settings) -> Self {
        Self {
            character,
            link: LinkStats::default(),
            notices: Vec::new(),
            inputs: InputQueue::new(now),
            stream: Stream::new(now, settings),
            told: Told::default(),
            budget: Budget::new(settings.bytes_per_s),
            arrived: (None, now),
            motion_cursor: PropId(0),
            party: Vec::new(),
            quiet_at: now,
            hushed: false,
            allowance: MESSAGE_BURST,
        }
    }

    pub fn stats(&self) -> SessionStats {
        SessionStats {
            world_bytes: self.stream.bytes,
            inputs_run: self.inputs.run,
            inputs_missed: self.inputs.missed,
            inputs_queued: self.inputs.len(),
            chunks: self.stream.len(),
            unsent_bytes: self.link.event_backlog + self.link.chunk_backlog,
        }
    }

    /// Takes a message, and returns any request. An error is the reason to end the connection.
    pub fn receive(&mut self, channel: Channel, bytes: &[u8]) -> Result<Option<Request>, String> {
        let request = match channel {
            Channel::Datagram => {
                decode_inputs(bytes).map(|(first, it)| self.inputs.accept(first, it)).map(|()| None)
            }
            Channel::Events => decode(bytes).map(Some),
            Channel::Chunks => Err(Malformed),
        };
        let request = request.map_err(|error| error.to_string())?;
        let cost = if matches!(request, Some(Request::Message(_))) { MAIL_COST } else { 1 };
        self.allowance = self.allowance.checked_sub(cost).ok_or("too many messages")?;
        if let Some(Request::Resync(pos)) = request {
            self.stream.resync(pos);
        }
        Ok(request)
    }

    /// Returns the last input if it is only a step, which the caller takes with everyone else's.
    pub fn run_inputs(&mut self, realm: &mut Realm) -> Option<(CharacterId, Controls)> {
        self.allowance = MESSAGE_BURST.min(self.allowance + MESSAGES_PER_TICK);
        let mut step = None;
        self.inputs.tick(realm.now(), |number, input, is_last| {
            match is_last && realm.is_a_step(self.character, input) {
                true => step = Some((self.character, input.controls)),
                false => realm.run_input(self.character, number, input),
            }
        });
        step
    }
}
