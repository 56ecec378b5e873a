//! The messages of the streams.
//!
//! Up the event stream go a [`Hello`] and then [`Request`]s. Down it, each message is two whole
//! ticks: a run of [`Notice`]s, with chunk events first and the owner's own news last.

use crate::{Packed, Ticket};
use ravelin_sim::content::BlobHash;
use ravelin_sim::glam::IVec3;
use ravelin_sim::items::Contents;
use ravelin_sim::movement::Body;
use ravelin_sim::screens::{ShownScreen, Widget};
use ravelin_sim::things::ThingId;
use ravelin_sim::weapons::Effect;
use ravelin_sim::world::{ChunkEvent, ChunkPos, Generator};
use ravelin_sim::{
    ActionId, CharacterId, InputNumber, Look, Name, Parcel, PlayerId, Refusal, SlotIndex, Stack,
    Tick, Verdict,
};
use serde::{Deserialize, Serialize};

/// Changes whenever the messages or the movement do.
pub const PROTOCOL_VERSION: u32 = 2;

/// A client's first message.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Hello {
    /// Stays first in every version, so that any server can tell any client that they differ.
    pub version: u32,
    /// The fingerprint of the client's game.
    pub game: u64,
    /// The fingerprint of the client's content.
    pub content: u64,
    /// Who is joining.
    pub credential: Credential,
}

/// A secret that a guest's client makes up, and that their character is kept under.
pub type GuestKey = [u8; 16];

/// How a client says who it is.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Credential {
    /// With no account, which only a world that is not saved takes.
    Guest {
        /// What they would like to be called.
        name: Name,
        /// Who they are.
        key: GuestKey,
    },
    /// From the hub.
    Ticket(Ticket),
}

/// What a client asks for, outside its inputs.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Request {
    /// Its copy of a chunk has gone wrong.
    Resync(ChunkPos),
    /// The server saves the character, and then closes the connection with [`LOGGED_OUT`].
    LogOut,
    /// A line for everyone in the world.
    Chat(String),
    /// A game's own message.
    Message(Parcel),
    /// Opens a container in place of any other, or with `None` closes it.
    Open {
        /// Which.
        container: Option<ThingId>,
        /// It takes effect once this input has run.
        after: InputNumber,
    },
    /// Some of the bytes of assets. They come in this order, on the asset stream.
    Blocks(Vec<Block>),
}

/// As many as fit a client's longest message.
pub const MAX_BLOCKS_PER_REQUEST: usize = 24;
/// The most blocks that a client may be waiting for.
pub const MAX_OPEN_BLOCKS: usize = 64;

/// A run of a blob's bytes. It comes in one or more messages. An empty one says that the server has
/// no such bytes, and ends the block.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Block {
    /// Which blob.
    pub hash: BlobHash,
    /// Where in it.
    pub offset: u32,
    /// How many bytes.
    pub length: u16,
}

/// The longest line of chat.
#[doc(hidden)]
pub const MAX_CHAT_CHARS: usize = 200;

/// One line, with nothing that could move a cursor or turn the text round.
pub fn plain_text(text: &str) -> String {
    let is_hidden =
        |it: char| matches!(it, '\u{200b}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    text.replace(|it: char| it.is_control() || is_hidden(it), " ").trim().to_owned()
}

/// The reason with which a server confirms that a character has been saved.
pub const LOGGED_OUT: &str = "logged out";

/// Another member of a player's party.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[doc(hidden)]
pub struct Ally {
    /// Who.
    pub player: PlayerId,
    /// Their name.
    pub name: Name,
    /// To the metre, while they are in this world.
    pub position: Option<IVec3>,
}

/// Counts one client's chunk snapshots, and wraps.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Subscription(pub u32);

impl Subscription {
    /// Whether this was issued after `other`.
    pub fn is_after(self, other: Self) -> bool {
        self.0.wrapping_sub(other.0) as i32 > 0
    }
}

/// The first notice.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Welcome {
    /// The client's character.
    pub character: CharacterId,
    /// The client's player.
    pub player: PlayerId,
    /// What the terrain comes from.
    pub generator: Generator,
    /// How many rings of chunks the client will hold.
    pub view_rings: u8,
    /// The number before the first that will be used.
    pub subscription: Subscription,
    /// Where prediction starts.
    pub own: OwnState,
    /// Where the character was looking.
    pub look: Look,
    /// Where its things lie since it died, to the metre.
    pub remains: Option<IVec3>,
    /// The server's content files, if the client's differ.
    pub content: Option<Packed>,
}

/// A character's exact state, for its owner to replay from.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct OwnState {
    /// The tick at whose end this held.
    pub tick: Tick,
    /// The first input that has not run yet.
    pub next_input: InputNumber,
    /// The state.
    pub body: Body,
}

/// One part of a tick.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Notice {
    /// The client is in.
    Welcome(Box<Welcome>),
    /// The content files have changed. Every chunk and the inventory will be sent again.
    Content(Packed),
    /// Someone is in the world.
    Joined(CharacterId, Name),
    /// The colour of the jacket that they wear, if they have chosen one.
    Dressed(CharacterId, Option<[u8; 3]>),
    /// Someone is no longer in it.
    Left(CharacterId),
    /// A chunk's events start here. Its snapshot is here if it is small, or else on its own stream.
    Subscribed(ChunkPos, Subscription, Option<Packed>),
    /// A chunk's events stop until a new snapshot, because that is the cheaper way to catch up.
    Stale(ChunkPos),
    /// A chunk is out of view.
    Unsubscribed(ChunkPos),
    /// A chunk's events in this turn, and its checksum after them.
    Changed(ChunkPos, #[serde(with = "crate::chunk_events")] Vec<ChunkEvent>, u32),
    /// The owner's slots that have changed.
    Inventory(Vec<(SlotIndex, Option<Stack>)>),
    /// The owner's health and shield.
    Health(u16, u16),
    /// What the owner has earned.
    Progress(ravelin_sim::progress::Progress),
    /// A line from a player, or from the server.
    Chat(Option<Name>, String),
    /// The rest of the owner's party.
    Party(Vec<Ally>),
    /// A shot, a hit or a death to show.
    Effect(Effect),
    /// Someone else's bullet sets off.
    Tracer(crate::Tracer),
    /// The answer to one of the owner's actions.
    Verdict(ActionId, Verdict),
    /// The owner's state. An earlier action that still has no verdict never reached the server.
    Own(OwnState),
    /// A game's own value for a character, or for the world.
    State(Option<CharacterId>, Parcel),
    /// A game's own message.
    Message(Parcel),
    /// The game has refused one of the owner's messages.
    Refused(Refusal),
    /// The owner's open container, with all that is in it or why it has closed. `None` once they
    /// have closed it themselves.
    Container(Option<(ThingId, Result<Contents, Refusal>)>),
    /// The world has been reset, and has this generator now. Every chunk will be sent again.
    Reset(Generator),
    /// The screen that the game has open for the owner, if any.
    Screen(Option<ShownScreen>),
    /// A widget has come, changed or gone.
    Widget {
        /// Whether it is the owner's alone.
        is_own: bool,
        /// Its name.
        name: String,
        /// What it is now.
        widget: Option<Widget>,
    },
}

/// A message of the chunk stream. The parts of one snapshot come one after another.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ChunkPart {
    /// Whose snapshot this is.
    pub subscription: Subscription,
    /// How many of its bytes are still to come.
    pub left_bytes: u32,
    /// The next bytes of the [`Packed`] snapshot.
    pub bytes: Vec<u8>,
}
