//! Takes back the events that were recorded since a savepoint, as when a game's hook panics.
//!
//! It does so by recording their opposites, so clients and the save follow as they do any change.

use super::{ChunkEvent, World};
use crate::base::{ChunkPos, PlayerId, Slot};
use crate::world::items::{Item, ItemEvent, ItemPos};
use crate::world::pieces::{Collapse, Piece, PieceEvent};
use crate::world::props::PropEvent;
use crate::world::things::{Record, ThingId};

/// What something was before an event.
#[derive(Clone, Debug)]
pub(super) enum Original {
    Piece(Slot, Option<Piece>),
    Item {
        pos: ItemPos,
        item: Option<Item>,
        expires_s: u32,
        placer: Option<PlayerId>,
    },
    Record(ThingId, Record),
    Collapse(Box<Collapse>),
    /// The event that makes it so again.
    Other(ChunkPos, ChunkEvent),
}

/// Where the lists stood when a savepoint was opened.
#[derive(Clone, Copy)]
pub(crate) struct Savepoint {
    originals: usize,
    notes: usize,
}

/// The originals since the outermost savepoint, oldest first.
#[derive(Clone, Debug, Default)]
pub(super) struct UndoLog {
    pub originals: Vec<Original>,
    pub open_savepoints: u32,
}

impl World {
    pub(crate) fn begin_undo(&mut self) -> Savepoint {
        self.undo.open_savepoints += 1;
        Savepoint { originals: self.undo.originals.len(), notes: self.thing_notes.len() }
    }

    /// Closes a savepoint, and keeps what was done since.
    pub(crate) fn commit_undo(&mut self) {
        self.undo.open_savepoints -= 1;
        if self.undo.open_savepoints == 0 {
            self.undo.originals.clear();
        }
    }

    /// Closes a savepoint, and takes back what was done since. Returns whether there was anything.
    pub(crate) fn roll_back(&mut self, savepoint: Savepoint) -> bool {
        let originals = self.undo.originals.split_off(savepoint.originals);
        let has_changed = !originals.is_empty();
        // It must not act on the pieces that come back.
        let mut collapse = std::mem::take(&mut self.collapse);
        for original in originals.into_iter().rev() {
            self.put_back(original, &mut collapse);
        }
        self.collapse = collapse;
        self.undo.originals.truncate(savepoint.originals);
        self.thing_notes.truncate(savepoint.notes);
        self.commit_undo();
        has_changed
    }

    /// Call it before the collapse that is under way changes.
    pub(super) fn remember_collapse(&mut self) {
        if self.undo.open_savepoints > 0 {
            self.undo.originals.push(Original::Collapse(self.collapse.clone().into()));
        }
    }

    /// What an event is about to replace, if a savepoint is open. The last is put back first.
    pub(super) fn originals_of(&mut self, pos: ChunkPos, event: &ChunkEvent) -> Vec<Original> {
        let Some(index) = self.chunks.index(pos).filter(|_| self.undo.open_savepoints > 0) else {
            return Vec::new();
        };
        let mut originals = Vec::new();
        if let Some(key) = event.thing_key() {
            let record =
                self.chunks.list[index].things.get(key).map(|record| Record::clone(record));
            let is_of_record = matches!(event, ChunkEvent::Shown(..) | ChunkEvent::Recorded(..));
            if record.is_some() || is_of_record {
                originals.push(Original::Record(
                    ThingId { chunk: pos, key },
                    record.unwrap_or_default(),
                ));
            }
        }
        let chunk = &mut self.chunks.list[index];
        let other = |event| Original::Other(pos, event);
        originals.push(match *event {
            ChunkEvent::Piece(slot, _) => Original::Piece(slot.within(pos), chunk.pieces.get(slot)),
            ChunkEvent::Item(key, ItemEvent::Stored(slot, _)) => {
                other(ChunkEvent::Item(key, ItemEvent::Stored(slot, chunk.items.slot(key, slot))))
            }
            ChunkEvent::Item(key, _) => {
                let (pos, item) = (ItemPos { chunk: pos, key }, chunk.items.get(key));
                let expires_s = chunk.items.expiry_s(key).map_or(0, |expiry_s| *expiry_s);
                Original::Item { pos, item, expires_s, placer: self.placer(pos) }
            }
            ChunkEvent::Scenery(plot, _) => {
                other(ChunkEvent::Scenery(plot, chunk.scenery.get(&plot).copied().unwrap_or(0)))
            }
            ChunkEvent::Prop(id, _) => {
                let was = chunk
                    .props
                    .all
                    .get(&id)
                    .map(|placed| PropEvent::Set(placed.prop.clone().into()));
                other(ChunkEvent::Prop(id, was.unwrap_or(PropEvent::Removed)))
            }
            // Fallen pieces are listed as they fall, and the ground changes only between hooks.
            _ => return originals,
        });
        originals
    }

    fn put_back(&mut self, original: Original, collapse: &mut Collapse) {
        match original {
            Original::Collapse(earlier) => *collapse = *earlier,
            Original::Piece(slot, piece) => {
                let Some((pos, local)) = slot.locate() else { return };
                // Nothing falls by this: everything was held up when the savepoint was opened.
                self.record(pos, ChunkEvent::Piece(local, PieceEvent::Destroyed));
                if let Some(piece) = piece {
                    self.change_piece(slot, PieceEvent::Built(piece));
                }
            }
            Original::Item { pos, item, expires_s, placer } => {
                let event = match (item, self.scene().item(pos)) {
                    (None, _) => ItemEvent::Removed,
                    (Some(item), None) => ItemEvent::Added(item),
                    (Some(item), Some(_)) => ItemEvent::Changed(item),
                };
                self.record_item(pos, event);
                if let Some(expiry_s) = self.expiry_s(pos) {
                    *expiry_s = expires_s;
                }
                if let Some(placer) = placer {
                    self.record_placer(pos, placer);
                }
            }
            Original::Record(id, record) => self.set_record(id, record),
            Original::Other(pos, event) => _ = self.record(pos, event),
        }
    }
}
