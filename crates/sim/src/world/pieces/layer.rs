//! One chunk's pieces, in flat arrays.

use super::Piece;
use crate::base::{ChunkPos, LocalSlot, Neighbours, Slot, SlotSet, prefetch, set_bits};
use crate::content::pieces::Shapes;

/// A piece, and what is derived about it.
#[derive(Clone, Debug)]
pub(super) struct PieceNode {
    pub slot: LocalSlot,
    pub piece: Piece,
    /// One bit for each neighbour that it connects to. A bit may point at a slot that has been
    /// emptied since: placing a piece rewrites the bits around it, so removal need not.
    pub links: u64,
    /// The last search that came by.
    pub mark: u64,
    /// Whether it touches the terrain. Only the server keeps this.
    pub anchor: bool,
}

pub(super) fn set_bit(bits: &mut u64, bit: usize, is_set: bool) {
    *bits = *bits & !(1 << bit) | u64::from(is_set) << bit;
}

/// The pieces of one chunk.
#[derive(Clone, Debug, Default)]
#[doc(hidden)]
pub struct Pieces {
    /// For each slot of the levels in use, from `base`: its node's index plus one, or zero.
    grid: Vec<u32>,
    base: u32,
    pub(super) nodes: Vec<PieceNode>,
    /// The slots of the nodes.
    pub(super) filled: SlotSet,
    hash: u64,
}

impl Pieces {
    /// How many there are.
    pub fn len(&self) -> usize {
        self.nodes.len()
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.nodes.is_empty()
    }

    /// The piece in a slot.
    pub fn get(&self, slot: LocalSlot) -> Option<Piece> {
        self.index(slot).map(|index| self.nodes[index].piece)
    }

    /// All of them, in an order that depends on their history.
    pub fn iter(&self) -> impl Iterator<Item = (LocalSlot, Piece)> + '_ {
        self.nodes.iter().map(|node| (node.slot, node.piece))
    }

    /// No piece reaches higher than this.
    pub(crate) fn top_m(&self) -> f32 {
        let above = LocalSlot(self.base + self.grid.len() as u32);
        above.within(ChunkPos { x: 0, z: 0 }).origin().y
    }

    /// Whether any of the four slots of a cell is filled. `floor` is the first of them.
    pub(crate) fn has_any(&self, floor: LocalSlot) -> bool {
        self.filled
            .row_of(floor)
            .is_some_and(|row| row >> (floor.0 % SlotSet::PER_ROW) & 0b1111 != 0)
    }

    /// Starts loading what tells whether there are pieces in a cell, and in those over and under it.
    pub(crate) fn prefetch_around(&self, floor: LocalSlot) {
        for levels in [-1, 0, 1] {
            let slot = LocalSlot(floor.0.wrapping_add_signed(levels * LocalSlot::PER_LEVEL as i32));
            self.filled.row_of(slot).into_iter().for_each(prefetch);
        }
    }

    pub(crate) fn hash(&self) -> u64 {
        self.hash
    }

    pub(super) fn index(&self, slot: LocalSlot) -> Option<usize> {
        let entry = self.grid.get(slot.0.wrapping_sub(self.base) as usize)?;
        entry.checked_sub(1).map(|index| index as usize)
    }

    /// Fills, changes or empties a slot. The caller links a new shape to its neighbours.
    pub(crate) fn set(&mut self, slot: LocalSlot, piece: Option<Piece>) {
        match (self.index(slot), piece) {
            (Some(index), Some(piece)) => {
                let old = std::mem::replace(&mut self.nodes[index].piece, piece);
                self.hash ^= old.hash(slot.0) ^ piece.hash(slot.0);
            }
            (None, Some(piece)) => {
                self.cover(slot);
                self.filled.insert(slot);
                self.nodes.push(PieceNode { slot, piece, links: 0, mark: 0, anchor: false });
                self.grid[(slot.0 - self.base) as usize] = self.nodes.len() as u32;
                self.hash ^= piece.hash(slot.0);
            }
            (Some(index), None) => {
                self.filled.remove(slot);
                self.remove(index);
                self.release_if_empty();
            }
            (None, None) => {}
        }
    }

    /// Rewrites the links between a node and those of some of its neighbours that are in this chunk.
    pub(super) fn link(&mut self, index: usize, neighbours: u64, shapes: &Shapes) {
        let PieceNode { slot, piece, mut links, .. } = self.nodes[index];
        let (table, connections) = (Neighbours::of(slot.part()), shapes.connections(piece.shape));
        for bit in set_bits(neighbours & !table.leaving(slot)) {
            if let Some(other) = self.index(table.at(slot, bit)) {
                let other = &mut self.nodes[other];
                let is_linked = connections[usize::from(other.piece.shape.0)] >> bit & 1 == 1;
                set_bit(&mut links, bit, is_linked);
                set_bit(&mut other.links, table.list[bit].back.into(), is_linked);
            }
        }
        self.nodes[index].links = links;
    }

    /// Removes a piece and all that connects to it inside this chunk, nearest first.
    pub(crate) fn fell(
        &mut self,
        start: LocalSlot,
        chunk: ChunkPos,
        fallen: &mut Vec<(Slot, Piece)>,
    ) {
        let tables = Neighbours::all();
        let mut slots = Vec::from_iter(self.filled.remove(start).then_some(start));
        let mut head = 0;
        while let Some(&slot) = slots.get(head) {
            head += 1;
            let node = &self.nodes[self.index(slot).expect("a filled slot has a node")];
            tables[slot.part() as usize].spread(slot, node.links, &mut self.filled, &mut slots);
            fallen.push((slot.within(chunk), node.piece));
        }
        if slots.len() == self.nodes.len() {
            *self = Self::default();
            return;
        }
        for slot in slots {
            self.remove(self.index(slot).expect("it is removed only once"));
        }
    }

    fn remove(&mut self, index: usize) {
        let node = self.nodes.swap_remove(index);
        self.grid[(node.slot.0 - self.base) as usize] = 0;
        if let Some(moved) = self.nodes.get(index) {
            self.grid[(moved.slot.0 - self.base) as usize] = index as u32 + 1;
        }
        self.hash ^= node.piece.hash(node.slot.0);
    }

    fn release_if_empty(&mut self) {
        if self.nodes.is_empty() {
            *self = Self::default();
        }
    }

    /// Grows the grid to include a slot's level.
    fn cover(&mut self, slot: LocalSlot) {
        let level = slot.0 - slot.0 % LocalSlot::PER_LEVEL;
        if self.grid.is_empty() {
            self.base = level;
        } else if level < self.base {
            self.grid.splice(..0, std::iter::repeat_n(0, (self.base - level) as usize));
            self.base = level;
        }
        let needed = (level + LocalSlot::PER_LEVEL - self.base) as usize;
        self.grid.resize(needed.max(self.grid.len()), 0);
    }
}
