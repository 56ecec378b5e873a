//! What an editor asks of the server. None of it is predicted.

use super::Brush;
use crate::base::{CELL_M, Cell, ChunkPos, Part, Slot};
use crate::content::pieces::{MaterialId, ShapeId};
use crate::state::Message;
use crate::world::map::{Details, Id, MapZone, Object, ObjectKind, Stance};
use glam::Vec3;
use serde::{Deserialize, Serialize};

/// Something in a map, as a client sees it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Target {
    /// The piece in a slot.
    Piece(Slot),
    /// The nearest object of a type to where the client has its foot.
    Object(ObjectKind, Id, Vec3),
    /// The zone that has a name.
    Zone(Id),
}

/// A block of cells, with the walls and the floors all round it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Selection {
    /// Its lowest cell, in the north-west.
    pub low: Cell,
    /// Its highest, in the south-east.
    pub high: Cell,
}

impl Selection {
    /// Along x and along z.
    pub const MOST_CELLS: i32 = 128;

    /// Its corners.
    pub fn bounds(self) -> [Vec3; 2] {
        [self.low, self.high + 1].map(|cell| cell.as_vec3() * CELL_M)
    }

    /// The cell that becomes the origin of a copy.
    pub(crate) fn origin(self) -> Cell {
        (self.low + (self.high + 1 - self.low) / 2).with_y(self.low.y)
    }

    pub(crate) fn is_plausible(self) -> bool {
        let is_in_world = |cell| Slot { cell, part: Part::Floor }.is_in_world();
        if !is_in_world(self.low) || !is_in_world(self.high) {
            return false;
        }
        let size = self.high + 1 - self.low;
        size.min_element() > 0 && size.x.max(size.z) <= Self::MOST_CELLS
    }

    /// The chunks that hold it, and its east and south walls.
    pub(crate) fn chunks(self) -> impl Iterator<Item = ChunkPos> {
        ChunkPos::of_cell(self.low).up_to(ChunkPos::of_cell(self.high + 1))
    }

    /// Whether the piece in a slot is in it.
    pub fn has_slot(self, slot: Slot) -> bool {
        slot.cell.cmpge(self.low).all()
            && (slot.cell + slot.part.extent()).cmple(self.high + 1).all()
    }

    pub(crate) fn has_foot(self, foot: Vec3) -> bool {
        // What stands on its roof, or has sunk a little under its base, goes with it.
        let ([min, max], margin) = (self.bounds(), Vec3::Y * 0.5);
        foot.cmpge(min - margin).all() && foot.cmplt(max + margin).all()
    }
}

/// One thing that an editor does.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum MapEdit {
    /// Puts a piece in a slot, in place of any that is there.
    Build(Slot, ShapeId, MaterialId),
    /// Adds an object.
    Place(Object),
    /// Adds the props and the chest of a ruin.
    PlaceRuin(Id, Stance),
    /// Moves and turns an object.
    Move(Target, Stance),
    /// Gives an object other details, and a point another name.
    Describe(Target, Id, Details),
    /// Adds a zone, or replaces the one that had a name.
    SetZone {
        /// The name of the one to replace.
        was: Option<Id>,
        /// Its name from now on.
        name: Id,
        /// The rest of it.
        zone: MapZone,
    },
    /// Takes something out.
    Delete(Target),
    /// One dab of a brush on the ground.
    Sculpt(Brush),
    /// Plants some scenery on the free plots in a circle, or with `None` clears them.
    Scatter {
        /// The id of its type.
        scenery: Option<Id>,
        /// The circle's middle.
        centre: Vec3,
        /// Up to the brush's limit.
        radius_m: u8,
    },
    /// Takes out all that is in a box, but for the ground and zones.
    DeleteAll(Selection),
    /// Puts a prefab down, or with `None` the editor's copy.
    Paste {
        /// Its id.
        prefab: Option<Id>,
        /// Where its origin goes.
        cell: Cell,
        /// Clockwise.
        quarters: u8,
    },
    /// Goes back to the map as it was last saved.
    Revert,
}

/// A message from an editor.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum MapRequest {
    /// Changes the map. Edits in a row that have one number, as a drag's do, are undone together.
    Edit(u32, MapEdit),
    /// Takes back this editor's last edit.
    Undo,
    /// Takes back their last undo.
    Redo,
    /// Asks for all that the map says of an object or a zone.
    Inspect(Target),
    /// Copies what is in a box, for this editor to paste.
    Copy(Selection),
    /// Writes that copy to a prefab's file. Unless the flag is set, the id must be new.
    Keep(Id, bool),
    /// Writes the map to its file.
    Save,
    /// Everyone plays the map, or with `false` goes back to editing it.
    Play(bool),
}

impl Message for MapRequest {
    const ID: &str = "ravelin.map_request";
}
