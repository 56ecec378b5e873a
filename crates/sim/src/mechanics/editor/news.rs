//! What the server tells an editor, beside the world itself.

use crate::base::{Cell, CharacterId, Look, Refusal, Slot};
use crate::content::Content;
use crate::content::pieces::{MaterialId, ShapeId};
use crate::state::Message;
use crate::world::Area;
use crate::world::map::{Id, MapZone, Object, Prefab};
use glam::Vec3;
use serde::{Deserialize, Serialize};

/// So that a preview is about 15 KB at most.
const MOST_PREVIEWED_PIECES: usize = 1500;
const MOST_PREVIEWED_OBJECTS: usize = 100;

/// How things stand for one player in an editor's world.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Status {
    /// Whether the map is being played, and not edited.
    pub is_playing: bool,
    /// Whether they have the editor's role. Otherwise they can only look.
    pub may_edit: bool,
    /// Whether the map is as its file has it.
    pub is_saved: bool,
}

/// What is wrong with a map.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Problems {
    /// How many pieces would fall as it is played.
    pub unsupported: u32,
    /// Some of those.
    pub unsupported_slots: Vec<Slot>,
    /// Some of the ids that it has and the content lacks.
    pub unknown_ids: Vec<Id>,
}

/// What a map has that a world does not show.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Markers {
    /// The nearest points and dens, without their details.
    pub objects: Vec<Object>,
    /// Every zone.
    pub zones: Vec<(Id, Area)>,
}

/// Enough of a prefab or a copy to draw it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Preview {
    /// Its lowest cell, and the one beyond its highest.
    pub span: [Cell; 2],
    /// Some of its pieces.
    pub pieces: Vec<(Slot, ShapeId, MaterialId)>,
    /// Some of its objects, without their details.
    pub objects: Vec<Object>,
}

impl Preview {
    pub(crate) fn of(prefab: &Prefab, content: &Content) -> Self {
        let pieces = prefab.pieces.iter().filter_map(|(slot, piece)| {
            piece.piece(slot.part, content).map(|piece| (*slot, piece.shape, piece.material))
        });
        Self {
            span: prefab.span(),
            pieces: pieces.take(MOST_PREVIEWED_PIECES).collect(),
            objects: prefab.objects.iter().take(MOST_PREVIEWED_OBJECTS).map(Object::bare).collect(),
        }
    }
}

/// A player in an editor's world. They have no body, so no update has them.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[allow(missing_docs)]
pub struct Flier {
    pub id: CharacterId,
    pub eye: Vec3,
    pub look: Look,
    pub may_edit: bool,
}

/// All that a map says of one thing.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[allow(missing_docs)]
pub enum Inspected {
    Object(Object),
    Zone(Id, MapZone),
}

/// A message to a player in an editor's world.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[allow(missing_docs)]
pub enum MapNews {
    Status(Status),
    Problems(Problems),
    Markers(Markers),
    /// Of a prefab, or with `None` of this editor's copy.
    Preview(Option<Id>, Preview),
    Fliers(Vec<Flier>),
    Inspected(Inspected),
    Refused(Refusal),
}

impl Message for MapNews {
    const ID: &str = "ravelin.map_news";
}
