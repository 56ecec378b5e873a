//! A map as a set of entries, and the difference between two maps. Undo is made of these.

use super::{Id, Map, MapChunk, MapPiece, MapZone, Object, ObjectKind};
use crate::base::{ChunkPos, Slot};
use crate::world::scenery::Plot;
use std::collections::BTreeSet;
use std::sync::Arc;

/// Something that the seed would add, and a map leaves out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Omission {
    /// A chunk's ruin.
    Ruin(ChunkPos),
    /// A chunk's den.
    Den(ChunkPos),
    /// What would grow on a plot.
    Scenery(Plot),
}

impl Omission {
    pub(crate) fn chunk(self) -> ChunkPos {
        match self {
            Self::Ruin(pos) | Self::Den(pos) => pos,
            Self::Scenery(plot) => plot.locate().0,
        }
    }
}

/// Anything in a map but its heights. Each is one line of its file.
#[derive(Clone, Debug, PartialEq)]
#[allow(missing_docs)]
pub enum MapEntry {
    Piece(Slot, MapPiece),
    Object(Object),
    Omission(Omission),
    Zone(Id, Arc<MapZone>),
}

impl MapEntry {
    /// Whether it could be another entry after that was moved, renamed or described.
    fn may_have_been(&self, earlier: &Self) -> bool {
        match (self, earlier) {
            (Self::Object(now), Self::Object(then)) => {
                now.kind == then.kind && (now.id == then.id || now.stance == then.stance)
            }
            (Self::Zone(..), Self::Zone(..)) => true,
            _ => false,
        }
    }
}

/// What turns one map into another that has the same land.
#[derive(Clone, Debug, Default)]
pub struct Diff {
    pub(crate) removed: Vec<MapEntry>,
    pub(crate) added: Vec<MapEntry>,
    /// Each vertex that has moved, with its rise in centimetres.
    pub(crate) rises: Vec<([i32; 2], i32)>,
}

impl Diff {
    /// How many entries and vertices it changes.
    pub(crate) fn len(&self) -> usize {
        self.removed.len() + self.added.len() + self.rises.len()
    }

    /// Takes it back in a map that others may have changed since. Returns how many entries had to
    /// be left as they are for that reason.
    pub(crate) fn take_back(&self, map: &mut Map) -> usize {
        let mut gone = Vec::from_iter(self.added.iter().filter(|entry| !map.remove(entry)));
        let (gone_count, mut displaced) = (gone.len(), 0);
        for entry in &self.removed {
            // What another editor has moved on must not be back at its old place as well.
            if let Some(index) = gone.iter().position(|later| later.may_have_been(entry)) {
                gone.swap_remove(index);
            } else if !map.insert(entry.clone()) {
                displaced += 1;
            }
        }
        // Rises add up in any order, so the ground never conflicts.
        for &([x, z], rise_cm) in &self.rises {
            map.raise(x, z, -rise_cm);
        }
        gone_count.max(displaced)
    }
}

impl Map {
    /// Adds an entry. False if it is outside the world, or its slot, plot or name is taken.
    pub(crate) fn insert(&mut self, entry: MapEntry) -> bool {
        match entry {
            MapEntry::Piece(slot, piece) => {
                let Some((pos, local)) = slot.locate().filter(|_| self.piece(slot).is_none())
                else {
                    return false;
                };
                self.chunk_mut(pos).pieces.insert(local, piece);
                true
            }
            MapEntry::Object(object) => {
                let pos = object.stance.chunk();
                let is_plot_taken = object.kind == ObjectKind::Scenery
                    && self.planted(Plot::under(object.stance.level())).is_some();
                pos.is_in_world() && !is_plot_taken && self.chunk_mut(pos).objects.insert(object)
            }
            MapEntry::Omission(omission) => {
                let pos = omission.chunk();
                pos.is_in_world() && self.chunk_mut(pos).omissions.insert(omission)
            }
            MapEntry::Zone(name, zone) => {
                !self.zones.contains_key(&name) && self.zones.insert(name, zone).is_none()
            }
        }
    }

    /// Takes an entry out. False if the map does not have exactly that one.
    pub(crate) fn remove(&mut self, entry: &MapEntry) -> bool {
        match entry {
            MapEntry::Piece(slot, piece) => {
                self.piece(*slot) == Some(piece) && self.remove_piece(*slot)
            }
            MapEntry::Object(object) => {
                self.chunk_mut(object.stance.chunk()).objects.remove(object)
            }
            MapEntry::Omission(omission) => {
                self.chunk_mut(omission.chunk()).omissions.remove(omission)
            }
            MapEntry::Zone(name, zone) => {
                self.zones.get(name) == Some(zone) && self.remove_zone(name)
            }
        }
    }

    pub(crate) fn remove_piece(&mut self, slot: Slot) -> bool {
        slot.locate()
            .is_some_and(|(pos, local)| self.chunk_mut(pos).pieces.remove(&local).is_some())
    }

    pub(crate) fn remove_zone(&mut self, name: &str) -> bool {
        self.zones.remove(name).is_some()
    }

    /// What turns it into another. Chunks that the two share cost nothing.
    pub(crate) fn diff(&self, other: &Self) -> Diff {
        let mut diff = Diff::default();
        let empty = Arc::new(MapChunk::default());
        for &pos in BTreeSet::from_iter(self.chunks.keys().chain(other.chunks.keys())) {
            let [old, new] = [self, other].map(|map| map.chunks.get(&pos).unwrap_or(&empty));
            if Arc::ptr_eq(old, new) {
                continue;
            }
            old.list_missing_from(new, pos, &mut diff.removed);
            new.list_missing_from(old, pos, &mut diff.added);
            for index in 0..old.raised_cm.len().max(new.raised_cm.len()) {
                let [from, to] =
                    [old, new].map(|chunk| chunk.raised_cm.get(index).map_or(0, |&cm| cm.into()));
                if from != to {
                    let vertex = [pos.x * 64 + index as i32 % 64, pos.z * 64 + index as i32 / 64];
                    diff.rises.push((vertex, to - from));
                }
            }
        }
        for (map, lacking, list) in
            [(self, other, &mut diff.removed), (other, self, &mut diff.added)]
        {
            let missing =
                map.zones.iter().filter(|&(name, zone)| lacking.zones.get(name) != Some(zone));
            list.extend(missing.map(|(name, zone)| MapEntry::Zone(name.clone(), zone.clone())));
        }
        diff
    }
}

impl MapChunk {
    fn list_missing_from(&self, other: &Self, pos: ChunkPos, list: &mut Vec<MapEntry>) {
        for (slot, piece) in &self.pieces {
            if other.pieces.get(slot) != Some(piece) {
                list.push(MapEntry::Piece(slot.within(pos), piece.clone()));
            }
        }
        list.extend(self.objects.difference(&other.objects).cloned().map(MapEntry::Object));
        list.extend(self.omissions.difference(&other.omissions).copied().map(MapEntry::Omission));
    }
}
