//! What a server needs of its store: rows of bytes, and who holds which character.

use ravelin_sim::saves::Layer;
use ravelin_sim::world::ChunkPos;
use ravelin_sim::{Name, PlayerId};

/// Why a store did not do something.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum StoreError {
    /// The world's lease has been raised, so this server may write nothing more.
    #[error("another server holds this world")]
    Deposed,
    /// The store lacks commits that it had confirmed. A commit holds only changes, so one more would
    /// tear the save.
    #[error("the database has lost saves that it had confirmed")]
    Rewound,
    /// Trying again may help.
    #[error("{0}")]
    Failed(String),
}

/// What a world has once.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct WorldRow {
    /// Empty for a world that has never been saved.
    pub world: Vec<u8>,
    /// Its imported terrain and its map. Empty if it has neither.
    pub relief: Vec<u8>,
    /// Its own if it was upgraded from format 1, or else any other world's, or empty.
    pub legend: Vec<u8>,
}

/// A character, and its place in this world.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct CharacterRow {
    /// Empty for a new one.
    pub character: Vec<u8>,
    /// Empty if it has never been here.
    pub place: Vec<u8>,
}

/// One transaction.
#[derive(Clone, Debug, Default)]
pub struct Batch {
    /// An empty relief or legend leaves the stored one as it is.
    pub world: WorldRow,
    /// Empty bytes delete a layer.
    pub layers: Vec<(ChunkPos, Layer, Vec<u8>)>,
    /// Each with whether this world lets go of it. One that the world does not hold is not written.
    pub characters: Vec<(PlayerId, CharacterRow, bool)>,
    /// Characters to let go of as they are.
    pub unwanted: Vec<PlayerId>,
    /// The statistics of those characters that have changed, for the hub.
    pub statistics: Vec<(PlayerId, String, u64)>,
}

/// Why a character has to leave a world.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Eviction {
    /// Another world is waiting for it.
    Wanted,
    /// Its account is banned or deleted, or its password has been reset.
    Barred,
}

/// What a commit learns about the characters that the world still holds.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Receipt {
    /// Those that have to leave.
    pub evictions: Vec<(PlayerId, Eviction)>,
    /// Those whose party has gone to another world, with its name.
    pub summons: Vec<(PlayerId, String)>,
    /// For each, one row for every other member of its party.
    pub allies: Vec<(PlayerId, PlayerId, Name)>,
    /// The role and the cosmetic of each that has either.
    pub profiles: Vec<(PlayerId, crate::console::Role, String)>,
}

/// The answer to a world that asks for a character.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Claim {
    /// This world holds it now.
    Granted(CharacterRow),
    /// Another world holds it, and has been asked to let go.
    Elsewhere,
    /// Its account is banned or deleted.
    Barred,
}

/// One world's view of a database. Calls may block.
pub trait Store {
    /// The world's own row.
    fn world(&mut self) -> Result<WorldRow, StoreError>;

    /// Visits every layer of every chunk.
    fn scan(&mut self, visit: &mut dyn FnMut(ChunkPos, Layer, Vec<u8>)) -> Result<(), StoreError>;

    /// Raises the world's lease and takes it, and lets go of every character that it held. Nothing
    /// is written before this. It fails if the world has changed since [`world`](Self::world).
    fn lease(&mut self) -> Result<(), StoreError>;

    /// One chunk's layers that are not resident.
    fn load(&mut self, pos: ChunkPos) -> Result<Vec<Vec<u8>>, StoreError>;

    /// Takes a character. With `force`, a world that holds it loses its lease.
    fn claim(&mut self, player: PlayerId, force: bool) -> Result<Claim, StoreError>;

    /// Writes all of a batch, or none of it.
    fn commit(&mut self, batch: &Batch) -> Result<Receipt, StoreError>;
}
