//! Reads a world from its store. All of the save is checked before anything is written.

use super::blob::{format_of, unpack, unpack_layer, unpack_origin, unpack_world};
use super::{Origin, Store, StoreError, WorldRow};
use ravelin_sim::maps::Map;
use ravelin_sim::saves::{Legend, SavedOrigin};
use ravelin_sim::world::Relief;
use ravelin_sim::{Game, Realm, Restoring};
use std::sync::Arc;

/// Why a world could not be opened.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum OpenError {
    /// The store did not answer, or another server holds the world.
    #[error(transparent)]
    Store(#[from] StoreError),
    /// The save is damaged or newer. It has not been changed.
    #[error(
        "{0}. The world was left as it is; use the content or the newer version that saved it, or restore a backup"
    )]
    Refused(String),
}

fn refused(what: impl std::fmt::Display, cause: impl std::fmt::Display) -> OpenError {
    OpenError::Refused(format!("{what} {cause}"))
}

/// What a store had, once its lease has been taken.
pub(crate) struct Opened {
    /// `None` for a world that has never been saved.
    pub realm: Option<Realm>,
    pub legend: Arc<Legend>,
    pub origin: Origin,
    /// The one that the store has. A disposable world has moved on from it, if the game has.
    pub map: Option<Arc<Map>>,
}

/// Checks and reads a world, and then takes its lease.
pub(crate) fn open(game: &Game, seed: u64, store: &mut dyn Store) -> Result<Opened, OpenError> {
    let row = store.world()?;
    // Its first commit rewrites this row, and stores the legend with it.
    let is_format_1 = format_of(&row.world) == Ok(1);
    let stored: Option<Legend> =
        unpack(&row.legend).map_err(|cause| refused("the save's legend", cause))?;
    let legend = Arc::new(match stored {
        Some(another_worlds) if is_format_1 => another_worlds.adapted_to(game.content()),
        None if is_format_1 => Legend::of(game.content()),
        stored => stored.unwrap_or_default(),
    });
    let (relief, map) = read_origin(&row)?;
    let realm = restore(game, &row, (relief, map.clone()), &legend, seed, store)?;
    if let Some(realm) = &realm
        && realm.world().map() != game.map()
    {
        tracing::warn!("this world lasts, so it keeps its own land, and not the content's map");
    }
    store.lease()?;
    let origin = match realm {
        None => Origin::New,
        Some(_) if is_format_1 => Origin::Format1,
        Some(_) => Origin::Saved,
    };
    Ok(Opened { realm, legend, origin, map })
}

/// A world's imported terrain, and its map.
type Land = (Option<Arc<Relief>>, Option<Arc<Map>>);

fn read_origin(row: &WorldRow) -> Result<Land, OpenError> {
    let SavedOrigin { relief, map } =
        unpack_origin(&row.relief).map_err(|cause| refused("the save's terrain", cause))?;
    let relief = relief.map(Relief::try_from).transpose();
    let relief = relief.map_err(|_| refused("the save's terrain", "is damaged"))?.map(Arc::new);
    let read = |text: String| Map::read(&text, || relief.clone().ok_or("it has no terrain".into()));
    let map = map.map(read).transpose();
    let map = map.map_err(|mistakes| refused("the save's map cannot be read:", &mistakes[0].1))?;
    Ok((relief, map.map(Arc::new)))
}

/// `None` for a world that has never been saved.
fn restore(
    game: &Game,
    row: &WorldRow,
    (relief, map): Land,
    legend: &Arc<Legend>,
    seed: u64,
    store: &mut dyn Store,
) -> Result<Option<Realm>, OpenError> {
    let Some(saved) = unpack_world(&row.world).map_err(|cause| refused("the save", cause))? else {
        let mut has_layers = false;
        store.scan(&mut |_, _, _| has_layers = true)?;
        return if has_layers { Err(refused("the save", "is damaged")) } else { Ok(None) };
    };
    match (game.edits_map(), saved.is_of_editor) {
        (true, true) => return Ok(None),
        (true, false) => {
            return Err(refused("the save", "is of a world, and not of a map's editor"));
        }
        (false, true) => {
            return Err(refused("the save", "is of a map's editor, and not of a world"));
        }
        (false, false) => {}
    }
    let mut restoring = Restoring::new(game.clone(), saved, relief, map, legend.clone())
        .map_err(|cause| refused("the save", cause))?;

    let mut first_fault = None;
    store.scan(&mut |pos, layer, bytes| {
        let read = if restoring.needs(layer) {
            unpack_layer(&bytes, pos, restoring.context()).map(Some)
        } else {
            format_of(&bytes).map(|_| None)
        };
        match read {
            Ok(saved) => restoring.add(pos, layer, saved),
            Err(cause) => {
                first_fault.get_or_insert((pos, cause));
            }
        }
    })?;
    if let Some((pos, cause)) = first_fault {
        return Err(refused(format!("the save's chunk {}, {}", pos.x, pos.z), cause));
    }

    let (realm, set_aside) = restoring.finish(seed).map_err(|cause| refused("the save", cause))?;
    if !set_aside.0.is_empty() {
        tracing::warn!(
            "SET ASIDE, and kept in the save until the content has them again: {set_aside}"
        );
    }
    Ok(Some(realm))
}
