//! Starts a server from its store. All of the save is checked before anything is written.

use super::blob::{unpack, unpack_any, verify};
use super::{Store, StoreError};
use crate::{Server, Settings};
use ravelin_net::TicketKey;
use ravelin_sim::saves::{GENERATOR_VERSION, SavedWorld};
use ravelin_sim::world::{ChunkPos, Generator};
use ravelin_sim::{Game, Realm};

/// Why a world could not be opened.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum OpenError {
    /// The store did not answer, or another server holds the world.
    #[error(transparent)]
    Store(#[from] StoreError),
    /// The save is damaged or newer. It has not been changed.
    #[error("{0}. Nothing was changed; use the version that saved it, or restore a backup")]
    Refused(String),
}

fn refused(what: impl std::fmt::Display, cause: impl std::fmt::Display) -> OpenError {
    OpenError::Refused(format!("{what} {cause}"))
}

fn chunk(pos: ChunkPos) -> String {
    format!("the save's chunk {}, {}", pos.x, pos.z)
}

impl Server {
    /// A server for the world in a store, which is made from `settings` if there is none yet. It
    /// lets in only those with a ticket signed by `key`.
    #[doc(hidden)]
    pub fn open(
        game: Game,
        settings: Settings,
        store: &mut dyn Store,
        key: TicketKey,
    ) -> Result<Self, OpenError> {
        let row = store.world()?;
        let saved: Option<SavedWorld> =
            unpack_any(&row.world).map_err(|it| refused("the save", it))?;
        let relief = unpack_any(&row.relief).map_err(|it| refused("the save's terrain", it))?;
        let (mut resident, mut shelved, mut outcome) = (Vec::new(), Vec::new(), Ok(()));
        store.scan(&mut |pos, layer, bytes| {
            let read = match layer.is_resident() {
                true => unpack(&bytes).map(|it| resident.push((pos, it))),
                false => verify(&bytes).map(|_| shelved.push(pos)),
            };
            outcome = outcome.clone().and(read.map_err(|it| refused(chunk(pos), it)));
        })?;
        outcome?;
        let realm = match saved {
            Some(saved) if saved.generator_version > GENERATOR_VERSION => {
                return Err(refused("the save", "was made by a newer version's generator"));
            }
            Some(saved)
                if matches!(saved.generator, Generator::Imported { .. }) == relief.is_some() =>
            {
                let realm =
                    Realm::restore(game.clone(), saved, relief, resident, shelved, settings.seed);
                Some(realm.map_err(|cause| refused("the save", cause))?)
            }
            None if resident.is_empty() && shelved.is_empty() => None,
            _ => return Err(refused("the save", "is damaged")),
        };
        store.lease()?;
        let mut server = Self::new(game, settings);
        server.is_new = realm.is_none();
        if let Some(realm) = realm {
            server.realm = realm;
        }
        (server.saves.inline, server.lobby.key) = (None, Some(key));
        (server.saves.due, server.saves.saved_at) = (server.realm.now(), server.realm.now());
        Ok(server)
    }
}
