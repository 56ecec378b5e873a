//! Keeps the connections between pieces, across chunks, and brings down what a change cuts off.

use super::layer::PieceNode;
use super::{Footing, Piece, PieceEvent, footing};
use crate::base::{ChunkPos, Neighbours, Slot, SupportGraph, set_bits};
use crate::world::{ChunkEvent, Chunks, World};
use glam::Vec3;

/// A node, by its chunk's index and its own. Valid until a piece or a chunk is removed.
#[derive(Clone, Copy, Debug)]
pub(crate) struct NodeRef(u32, u32);

impl Chunks {
    fn find(&self, slot: Slot) -> Option<NodeRef> {
        let (pos, local) = slot.locate()?;
        let chunk = self.index(pos)?;
        Some(NodeRef(chunk as u32, self.list[chunk].pieces.index(local)? as u32))
    }

    fn node(&mut self, NodeRef(chunk, index): NodeRef) -> &mut PieceNode {
        &mut self.list[chunk as usize].pieces.nodes[index as usize]
    }
}

impl SupportGraph for Chunks {
    type Node = NodeRef;

    fn is_anchor(&self, NodeRef(chunk, index): NodeRef) -> bool {
        self.list[chunk as usize].pieces.nodes[index as usize].anchor
    }

    fn mark(&mut self, node: NodeRef) -> &mut u64 {
        &mut self.node(node).mark
    }

    fn neighbours(&mut self, from: NodeRef, mut visit: impl FnMut(NodeRef, &mut u64, bool)) {
        let PieceNode { slot, links, .. } = *self.node(from);
        let table = Neighbours::of(slot.part());
        let chunk = &mut self.list[from.0 as usize];
        for next in table.inside(slot, links) {
            if let Some(index) = chunk.pieces.index(next) {
                let node = &mut chunk.pieces.nodes[index];
                visit(NodeRef(from.0, index as u32), &mut node.mark, node.anchor);
            }
        }
        let pos = chunk.pos();
        for bit in set_bits(links & table.leaving(slot)) {
            if let Some(found) = self.find(table.list[bit].of(slot.within(pos))) {
                let node = self.node(found);
                visit(found, &mut node.mark, node.anchor);
            }
        }
    }
}

impl World {
    /// Rewrites the links between the piece in a slot and every piece around it.
    pub(crate) fn link(&mut self, slot: Slot) {
        let Some(own) = self.chunks.find(slot) else { return };
        let shape = self.chunks.node(own).piece.shape;
        let mut links = 0;
        for (bit, neighbour) in Neighbours::of(slot.part).list.iter().enumerate() {
            if let Some(found) = self.chunks.find(neighbour.of(slot)) {
                let other = self.chunks.node(found);
                let linked = u64::from(self.content.shapes.linked(shape, other.piece.shape, bit));
                links |= linked << bit;
                other.links = other.links & !(1 << neighbour.back) | linked << neighbour.back;
            }
        }
        self.chunks.node(own).links = links;
    }

    /// Changes a piece as the authority, brings down what that cuts off, and returns what fell.
    ///
    /// A new piece must have passed [`check_support`](super::check_support). An event that does
    /// not fit what the slot holds does nothing.
    #[doc(hidden)]
    pub fn change_piece(&mut self, slot: Slot, event: PieceEvent) -> Vec<(Slot, Piece)> {
        let mut fallen = Vec::new();
        let Some((pos, local)) = slot.locate() else { return fallen };
        let before = self.chunks.find(slot).map(|found| self.chunks.node(found).clone());
        if !self.record_falling(pos, ChunkEvent::Piece(local, event), &mut fallen) {
            return fallen;
        }
        let own = self.chunks.find(slot);
        let mut anchor = false;
        if let (Some(own), PieceEvent::Built(_) | PieceEvent::Reshaped(_)) = (own, event) {
            let shape = self.chunks.node(own).piece.shape;
            anchor = footing(self, slot, &self.content[shape]) != Footing::Above;
            self.chunks.node(own).anchor = anchor;
        }
        let (Some(before), PieceEvent::Destroyed | PieceEvent::Reshaped(_)) = (before, event)
        else {
            return fallen;
        };

        let around = set_bits(before.links).map(|bit| Neighbours::of(slot.part).list[bit].of(slot));
        let sides: Vec<NodeRef> =
            around.filter_map(|side| self.chunks.find(side)).chain(own).collect();
        self.bring_down(&sides, anchor || !before.anchor)
    }

    /// Works out every anchor afresh, and brings down whatever has none.
    pub(crate) fn review_structures(&mut self) -> Vec<(Slot, Piece)> {
        let all = self.find_anchors();
        let fallen = self.bring_down(&all, false);
        self.search.release();
        fallen
    }

    /// Builds many pieces, in any order, and brings down those that nothing holds up. A slot that is
    /// taken keeps what it has.
    pub(crate) fn build_all(&mut self, pieces: &[(Slot, Piece)]) -> Vec<(Slot, Piece)> {
        for &(slot, piece) in pieces {
            self.change_piece(slot, PieceEvent::Built(piece));
        }
        let built = Vec::from_iter(pieces.iter().filter_map(|&(slot, _)| self.chunks.find(slot)));
        let fallen = self.bring_down(&built, false);
        self.search.release();
        fallen
    }

    /// The pieces that nothing holds up. There are some only in a map that is being edited.
    pub(crate) fn unsupported(&mut self) -> Vec<Slot> {
        let all = self.find_anchors();
        let loose = self.search.loose(&mut self.chunks, &all, false);
        self.search.release();
        let slot_of = |node: NodeRef| {
            let pos = self.chunks.list[node.0 as usize].pos();
            self.chunks.node(node).slot.within(pos)
        };
        loose.into_iter().map(slot_of).collect()
    }

    /// Works out every anchor afresh, and returns every piece.
    pub(crate) fn find_anchors(&mut self) -> Vec<NodeRef> {
        let mut all = Vec::new();
        for pos in Vec::from_iter(self.chunks.list.iter().map(|chunk| chunk.pos())) {
            all.extend(self.find_anchors_in(pos));
        }
        self.anchor_beside_set_aside();
        all
    }

    /// The same for one chunk.
    pub(crate) fn find_anchors_in(&mut self, pos: ChunkPos) -> Vec<NodeRef> {
        let Some(chunk) = self.chunks.index(pos) else { return Vec::new() };
        let count = self.chunks.list[chunk].pieces.len();
        let nodes = Vec::from_iter((0..count).map(|index| NodeRef(chunk as u32, index as u32)));
        for &node in &nodes {
            let PieceNode { slot, piece, .. } = *self.chunks.node(node);
            let footing = footing(self, slot.within(pos), &self.content[piece.shape]);
            self.chunks.node(node).anchor = footing != Footing::Above;
        }
        nodes
    }

    /// A piece that is set aside may be what holds its neighbours up, so they stand until it is
    /// back.
    fn anchor_beside_set_aside(&mut self) {
        let mut absent = Vec::new();
        for chunk in &self.chunks.list {
            let slots = chunk
                .absent
                .piece_slots
                .iter()
                .copied()
                .filter(|&slot| chunk.pieces.get(slot).is_none());
            absent.extend(slots.map(|slot| slot.within(chunk.pos())));
        }
        for slot in absent {
            for neighbour in &Neighbours::of(slot.part).list {
                if let Some(found) = self.chunks.find(neighbour.of(slot)) {
                    self.chunks.node(found).anchor = true;
                }
            }
        }
    }

    /// Works out the anchors afresh in some boxes whose ground has changed, and brings down
    /// whatever has lost its last.
    pub(crate) fn review_footings(&mut self, boxes: &[[Vec3; 2]]) -> Vec<(Slot, Piece)> {
        let (mut near, mut unanchored) = (Vec::new(), Vec::new());
        for &[min, max] in boxes {
            self.scene().pieces_near(min, max, |slot, piece| near.push((slot, piece.shape)));
        }
        for (slot, shape) in near {
            let anchor = footing(self, slot, &self.content[shape]) != Footing::Above;
            let Some(found) = self.chunks.find(slot) else { continue };
            let was = std::mem::replace(&mut self.chunks.node(found).anchor, anchor);
            if was && !anchor {
                unanchored.push(found);
            }
        }
        self.bring_down(&unanchored, false)
    }

    fn bring_down(&mut self, sides: &[NodeRef], still_anchored: bool) -> Vec<(Slot, Piece)> {
        let loose = self.search.loose(&mut self.chunks, sides, still_anchored);
        // One event takes a whole part of a chunk, so most of these are gone when their turn comes.
        let name = |node: NodeRef| (node.0 as usize, self.chunks.node(node).slot);
        let loose: Vec<_> = loose.into_iter().map(name).collect();
        let mut fallen = Vec::with_capacity(loose.len());
        for (chunk, local) in loose {
            let chunk = &self.chunks.list[chunk];
            if chunk.pieces.index(local).is_some() {
                self.record_falling(chunk.pos(), ChunkEvent::Fell(local), &mut fallen);
            }
        }
        fallen
    }
}
