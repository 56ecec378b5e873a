//! Work for a store. Encoding and decoding are part of it, so that they are off the tick's thread.

use super::blob::{pack, unpack_character, unpack_layer, unpack_place};
use super::{Batch, CharacterRow, Claim, Receipt, Store, StoreError, WorldRow};
use ravelin_net::CloseReason;
use ravelin_sim::PlayerId;
use ravelin_sim::content::Content;
use ravelin_sim::saves::{
    Capture, CharacterSave, Loose, SaveContext, SavedCharacter, SavedOrigin, SavedPlace,
    SavedRelief, SavedWorld,
};
use ravelin_sim::world::{ChunkPos, Relief};
use std::sync::Arc;

/// Something that a server wants of its store.
pub struct Job(pub(super) Work);

/// What came of a [`Job`], for the host to give back to the server.
pub struct Answer(Done);

/// A character that a commit writes.
pub(super) struct CharacterChange {
    pub player: PlayerId,
    /// As the store has it, if that is known.
    pub before: Option<Arc<CharacterSave>>,
    pub after: Arc<CharacterSave>,
    /// Whether the world lets go of it.
    pub leaves: bool,
}

pub(crate) struct LoadedChunk {
    pub(super) pos: ChunkPos,
    /// The content whose numbers it was read into.
    pub(super) content: Arc<Content>,
    pub(super) result: Result<Box<Loose>, String>,
}

/// One tick's changes, copied and not yet encoded.
pub(super) struct Commit {
    pub context: SaveContext,
    pub writes_legend: bool,
    pub world: SavedWorld,
    pub state: ravelin_sim::OwnStates,
    /// Whether to write the imported terrain, and the map that `context` has.
    pub writes_origin: bool,
    pub relief: Option<Arc<Relief>>,
    pub captures: Vec<Capture>,
    pub characters: Vec<CharacterChange>,
    pub unwanted: Vec<PlayerId>,
}

pub(super) enum Work {
    Load(ChunkPos, SaveContext),
    Claim { player: PlayerId, force: bool },
    Commit(Box<Commit>),
}

pub(crate) enum Done {
    Loaded(LoadedChunk),
    Claimed(PlayerId, Claimed),
    Committed(Result<Receipt, StoreError>),
}

pub(crate) enum Claimed {
    Granted(Box<Option<SavedCharacter>>, Option<SavedPlace>),
    Elsewhere,
    Refused(CloseReason),
}

impl Job {
    /// Whether it is a commit. Any other job can run beside one.
    pub fn is_commit(&self) -> bool {
        matches!(self.0, Work::Commit(_))
    }

    /// Gives up on it, as if the store had failed.
    pub fn fail(self, cause: &str) -> Answer {
        Answer(match self.0 {
            Work::Load(pos, context) => Done::Loaded(LoadedChunk {
                pos,
                content: context.content,
                result: Err(cause.to_owned()),
            }),
            Work::Claim { player, .. } => Done::Claimed(player, unclaimed(cause)),
            Work::Commit(_) => Done::Committed(Err(StoreError::Failed(cause.to_owned()))),
        })
    }

    /// Does the job on a store, and blocks until it is done.
    pub fn run(self, store: &mut dyn Store) -> Answer {
        Answer(match self.0 {
            Work::Load(pos, context) => {
                let result = load_chunk(store, pos, &context).map(Box::new);
                Done::Loaded(LoadedChunk { pos, content: context.content, result })
            }
            Work::Claim { player, .. } if player.is_bot() => {
                Done::Claimed(player, Claimed::Granted(Box::new(None), None))
            }
            Work::Claim { player, force } => Done::Claimed(player, claim(store, player, force)),
            Work::Commit(commit) => Done::Committed(
                commit.batch().map_err(StoreError::Failed).and_then(|batch| store.commit(&batch)),
            ),
        })
    }
}

impl Answer {
    pub(crate) fn into_done(self) -> Done {
        self.0
    }

    /// Makes a commit's answer a failure, as when a connection breaks just after the commit.
    pub fn unconfirmed(self, cause: &str) -> Self {
        match self.0 {
            Done::Committed(_) => Self(Done::Committed(Err(StoreError::Failed(cause.to_owned())))),
            other => Self(other),
        }
    }
}

/// Reads a chunk's items, scenery and props. An error is its cause.
pub fn load_chunk(
    store: &mut dyn Store,
    pos: ChunkPos,
    context: &SaveContext,
) -> Result<Loose, String> {
    let rows = store.load(pos).map_err(|cause| cause.to_string())?;
    let layers =
        rows.iter().map(|bytes| unpack_layer(bytes, pos, context)).collect::<Result<_, _>>();
    Loose::new(pos, layers.map_err(|cause| format!("it {cause}"))?, context)
        .map_err(|cause| cause.to_string())
}

fn claim(store: &mut dyn Store, player: PlayerId, force: bool) -> Claimed {
    match store.claim(player, force) {
        Ok(Claim::Granted(row)) => {
            match (unpack_character(&row.character), unpack_place(&row.place)) {
                (Ok(character), Ok(place)) => Claimed::Granted(Box::new(character), place),
                (Err(cause), _) | (_, Err(cause)) => {
                    Claimed::Refused(CloseReason::Other(format!("your character {cause}")))
                }
            }
        }
        Ok(Claim::Elsewhere) => Claimed::Elsewhere,
        Ok(Claim::Barred) => Claimed::Refused(CloseReason::AccountBarred),
        Err(cause) => unclaimed(&cause.to_string()),
    }
}

fn unclaimed(cause: &str) -> Claimed {
    tracing::error!("cannot load a character: {cause}");
    Claimed::Refused(CloseReason::DatabaseUnreachable)
}

impl Commit {
    fn batch(self) -> Result<Batch, String> {
        let layer = |capture: Capture| {
            let (pos, layer) = (capture.pos, capture.layer);
            // A layer with nothing to save is deleted, by empty bytes.
            let bytes = capture.saved(&self.context).map(|saved| pack(&saved));
            (pos, layer, bytes.unwrap_or_default())
        };
        let (mut characters, mut statistics) = (Vec::new(), Vec::new());
        for CharacterChange { player, before, after, leaves } in self.characters {
            let changed = after.statistics_since(before.as_deref());
            statistics.extend(changed.map(|(id, count)| (player, id.to_owned(), count)));
            let (character, place) = after.saved()?;
            characters.push((
                player,
                CharacterRow { character: pack(&character), place: pack(&place) },
                leaves,
            ));
        }
        let origin = self.writes_origin.then(|| SavedOrigin {
            relief: self.relief.as_deref().map(SavedRelief::from),
            map: self.context.map.as_ref().map(|map| map.to_string()),
        });
        Ok(Batch {
            world: WorldRow {
                world: pack(&self.world.with_state(&self.state, &self.context)?),
                relief: origin.as_ref().map(pack).unwrap_or_default(),
                legend: if self.writes_legend { pack(&self.context.legend) } else { Vec::new() },
            },
            layers: self.captures.into_iter().map(layer).collect(),
            characters,
            unwanted: self.unwanted,
            statistics,
        })
    }
}
