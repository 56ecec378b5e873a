//! Keeps the connections between pieces, across chunks, and which of them stand on the ground.

use super::flood::Flood;
use super::layer::{PieceNode, set_bit};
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

    pub(super) fn slot_of(&self, NodeRef(chunk, index): NodeRef) -> Slot {
        let chunk = &self.list[chunk as usize];
        chunk.pieces.nodes[index as usize].slot.within(chunk.pos())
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
        let pieces = &mut self.chunks.list[own.0 as usize].pieces;
        pieces.link(own.1 as usize, Neighbours::of(slot.part).every(), &self.content.shapes);
        self.link_across_borders(own);
    }

    /// Links every piece of a chunk that has just been added.
    pub(crate) fn link_chunk(&mut self, chunk: usize) {
        for index in 0..self.chunks.list[chunk].pieces.len() {
            let pieces = &mut self.chunks.list[chunk].pieces;
            // A reload brings it from another world, whose marks mean nothing to this one's search.
            pieces.nodes[index].mark = 0;
            // Each link is written at both of its ends, so half of the neighbours are enough.
            let later = Neighbours::of(pieces.nodes[index].slot.part()).later;
            pieces.link(index, later, &self.content.shapes);
            self.link_across_borders(NodeRef(chunk as u32, index as u32));
        }
    }

    fn link_across_borders(&mut self, own: NodeRef) {
        let PieceNode { slot: local, piece, .. } = *self.chunks.node(own);
        let table = Neighbours::of(local.part());
        for bit in set_bits(table.leaving(local)) {
            let neighbour = table.list[bit];
            if let Some(found) = self.chunks.find(neighbour.of(self.chunks.slot_of(own))) {
                let other = self.chunks.node(found);
                let is_linked = self.content.shapes.linked(piece.shape, other.piece.shape, bit);
                set_bit(&mut other.links, neighbour.back.into(), is_linked);
                set_bit(&mut self.chunks.node(own).links, bit, is_linked);
            }
        }
    }

    /// Changes a piece as the authority, brings down what that cuts off, and returns what fell.
    ///
    /// A new piece must have passed [`check_support`](super::check_support). An event that does
    /// not fit what the slot holds does nothing.
    #[doc(hidden)]
    pub fn change_piece(&mut self, slot: Slot, event: PieceEvent) -> Vec<(Slot, Piece)> {
        let mut fallen = Vec::new();
        let Some((pos, local)) = slot.locate() else { return fallen };
        if matches!(event, PieceEvent::Built(_) | PieceEvent::Reshaped(_) | PieceEvent::Destroyed) {
            self.finish_collapse_near(slot, &mut fallen);
        }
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
        match (before, event) {
            (Some(before), PieceEvent::Destroyed | PieceEvent::Reshaped(_)) => {
                let list = &Neighbours::of(slot.part).list;
                let around = set_bits(before.links).map(|bit| list[bit].of(slot));
                let sides =
                    Vec::from_iter(around.filter_map(|side| self.chunks.find(side)).chain(own));
                self.bring_down(&sides, anchor || !before.anchor, &mut fallen);
            }
            // What it was built on may just have fallen.
            (None, _) if !fallen.is_empty() => self.bring_down(own.as_slice(), false, &mut fallen),
            _ => {}
        }
        fallen
    }

    /// Works out every anchor afresh, and brings down whatever has none.
    pub(crate) fn review_structures(&mut self) -> Vec<(Slot, Piece)> {
        let (loose, mut fallen) = (self.unsupported(), Vec::new());
        self.fell_each(loose, &mut fallen);
        fallen
    }

    /// Builds many pieces, in any order, and brings down those that nothing holds up. A slot that is
    /// taken keeps what it has.
    pub(crate) fn build_all(&mut self, pieces: &[(Slot, Piece)]) -> Vec<(Slot, Piece)> {
        let mut fallen = Vec::new();
        self.finish_collapse(&mut fallen);
        for &(slot, piece) in pieces {
            self.change_piece(slot, PieceEvent::Built(piece));
        }
        let built = Vec::from_iter(pieces.iter().filter_map(|&(slot, _)| self.chunks.find(slot)));
        self.bring_down(&built, false, &mut fallen);
        self.finish_collapse(&mut fallen);
        self.search.release();
        fallen
    }

    /// The pieces that nothing holds up. There are some only in a map that is being edited.
    pub(crate) fn unsupported(&mut self) -> Vec<Slot> {
        self.find_anchors();
        let mut flood = Flood::default();
        for chunk in &self.chunks.list {
            for node in chunk.pieces.nodes.iter().filter(|node| node.anchor) {
                flood.enter(&self.chunks, node.slot.within(chunk.pos()));
            }
        }
        flood.run(&self.chunks, usize::MAX, false);
        flood.unreached(&self.chunks)
    }

    /// Works out every anchor afresh.
    pub(crate) fn find_anchors(&mut self) {
        for pos in Vec::from_iter(self.chunks.list.iter().map(|chunk| chunk.pos())) {
            self.find_anchors_in(pos);
        }
        self.anchor_beside_set_aside();
    }

    /// The same for one chunk.
    pub(crate) fn find_anchors_in(&mut self, pos: ChunkPos) {
        let Some(chunk) = self.chunks.index(pos) else { return };
        for index in 0..self.chunks.list[chunk].pieces.len() {
            let node = NodeRef(chunk as u32, index as u32);
            let PieceNode { slot, piece, .. } = *self.chunks.node(node);
            let footing = footing(self, slot.within(pos), &self.content[piece.shape]);
            self.chunks.node(node).anchor = footing != Footing::Above;
        }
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
        let (mut near, mut unanchored, mut fallen) = (Vec::new(), Vec::new(), Vec::new());
        for &[min, max] in boxes {
            self.scene().pieces_near(min, max, |slot, piece| near.push((slot, piece.shape)));
        }
        for &(slot, _) in &near {
            self.finish_collapse_near(slot, &mut fallen);
        }
        for (slot, shape) in near {
            let anchor = footing(self, slot, &self.content[shape]) != Footing::Above;
            let Some(found) = self.chunks.find(slot) else { continue };
            let was = std::mem::replace(&mut self.chunks.node(found).anchor, anchor);
            if was && !anchor {
                unanchored.push(found);
            }
        }
        self.bring_down(&unanchored, false, &mut fallen);
        fallen
    }
}
