//! Brings down what a change cuts off. A structure that is too large for one tick takes several: it is
//! searched for a footing, and then falls a chunk at a time.
//!
//! Play goes on meanwhile. Before anything is built, edited or destroyed next to a chunk that the
//! collapse has reached, the collapse is finished there, so its search is never out of date.

use super::flood::{Flood, Outcome};
use super::{NodeRef, Piece};
use crate::base::{ChunkPos, LocalSlot, Slot};
use crate::world::{ChunkEvent, World};
use std::collections::BTreeMap;

/// The search from a cut goes on alone for this many pieces, before a flood takes over.
const PATIENCE: usize = 64;
/// A structure of up to this many pieces falls in the tick in which it is cut off.
const AT_ONCE: usize = 32_768;
/// In each later tick, this many pieces are searched, or chunks fall until this many have.
const SEARCHED_PER_TICK: usize = 65_536;
const FELLED_PER_TICK: usize = 16_384;

type Fallen = Vec<(Slot, Piece)>;

/// The one collapse that may be under way.
#[derive(Clone, Debug, Default)]
pub(crate) struct Collapse(Stage);

#[derive(Clone, Debug, Default)]
enum Stage {
    #[default]
    None,
    Searching(Flood),
    /// For each chunk, pieces that take all the rest there with them.
    Falling(BTreeMap<ChunkPos, Vec<LocalSlot>>),
}

impl World {
    /// Whether some pieces may still stand that nothing holds up.
    pub(crate) fn is_collapsing(&self) -> bool {
        !matches!(self.collapse.0, Stage::None)
    }

    /// Brings down those of the sides of a cut that lead to no anchor. `still_anchored` promises that one
    /// of them does, if the structure had one before.
    pub(super) fn bring_down(
        &mut self,
        sides: &[NodeRef],
        still_anchored: bool,
        fallen: &mut Fallen,
    ) {
        let may_have_floated = matches!(self.collapse.0, Stage::Searching(_));
        let cut =
            self.search.cut(&mut self.chunks, sides, still_anchored && !may_have_floated, PATIENCE);
        let undecided = cut.undecided.map(|node| self.chunks.slot_of(node));
        let loose = Vec::from_iter(cut.loose.into_iter().map(|node| self.chunks.slot_of(node)));
        self.fell_each(loose, fallen);

        let Some(start) = undecided else { return };
        let mut flood = Flood::default();
        flood.enter(&self.chunks, start);
        match flood.run(&self.chunks, AT_ONCE, true) {
            Outcome::Grounded => {}
            Outcome::Exhausted => {
                for (pos, entries) in flood.into_entries() {
                    self.fell_in(pos, entries, fallen);
                }
            }
            Outcome::OutOfBudget => {
                self.finish_collapse(fallen);
                *self.collapse_mut() = Stage::Searching(flood);
            }
        }
    }

    /// Does one tick's share of the collapse that is under way, and returns what fell.
    pub(crate) fn continue_collapse(&mut self) -> Fallen {
        let mut fallen = Vec::new();
        if matches!(self.collapse.0, Stage::Searching(_)) {
            self.search_on(SEARCHED_PER_TICK);
        } else {
            while fallen.len() < FELLED_PER_TICK && self.fell_next(&mut fallen) {}
        }
        fallen
    }

    pub(super) fn finish_collapse(&mut self, fallen: &mut Fallen) {
        self.search_on(usize::MAX);
        while self.fell_next(fallen) {}
    }

    /// Finishes the collapse in every chunk that has a neighbour of a slot.
    pub(super) fn finish_collapse_near(&mut self, slot: Slot, fallen: &mut Fallen) {
        let near = || ChunkPos::of_cell(slot.cell - 1).up_to(ChunkPos::of_cell(slot.cell + 1));
        if let Stage::Searching(flood) = &self.collapse.0
            && near().any(|pos| flood.has_entered(pos))
        {
            self.search_on(usize::MAX);
        }
        if self.is_collapsing() {
            near().for_each(|pos| self.fell_chunk(pos, fallen));
        }
    }

    /// Brings down some pieces, each with all that connects to it in its chunk.
    pub(super) fn fell_each(&mut self, slots: Vec<Slot>, fallen: &mut Fallen) {
        for (pos, local) in slots.into_iter().filter_map(Slot::locate) {
            self.fell_in(pos, [local], fallen);
        }
    }

    fn search_on(&mut self, budget: usize) {
        if !matches!(self.collapse.0, Stage::Searching(_)) {
            return;
        }
        let Stage::Searching(mut flood) = std::mem::take(self.collapse_mut()) else { return };
        self.collapse.0 = match flood.run(&self.chunks, budget, true) {
            Outcome::Grounded => Stage::None,
            Outcome::Exhausted => Stage::Falling(flood.into_entries()),
            Outcome::OutOfBudget => Stage::Searching(flood),
        };
    }

    /// False if nothing is left to fall.
    fn fell_next(&mut self, fallen: &mut Fallen) -> bool {
        let Stage::Falling(chunks) = &self.collapse.0 else { return false };
        let &pos = chunks.keys().next().expect("a collapse ends with its last chunk");
        self.fell_chunk(pos, fallen);
        true
    }

    fn fell_chunk(&mut self, pos: ChunkPos, fallen: &mut Fallen) {
        if !matches!(&self.collapse.0, Stage::Falling(chunks) if chunks.contains_key(&pos)) {
            return;
        }
        let Stage::Falling(mut chunks) = std::mem::take(self.collapse_mut()) else { return };
        self.fell_in(pos, chunks.remove(&pos).unwrap_or_default(), fallen);
        if !chunks.is_empty() {
            self.collapse.0 = Stage::Falling(chunks);
        }
    }

    fn fell_in(
        &mut self,
        pos: ChunkPos,
        slots: impl IntoIterator<Item = LocalSlot>,
        fallen: &mut Fallen,
    ) {
        let Some(index) = self.chunks.index(pos) else { return };
        // One event takes a whole part of a chunk, so most of these are gone when their turn comes.
        for slot in slots {
            if self.chunks.list[index].pieces.index(slot).is_some() {
                self.record_falling(pos, ChunkEvent::Fell(slot), fallen);
            }
        }
    }

    fn collapse_mut(&mut self) -> &mut Stage {
        self.remember_collapse();
        &mut self.collapse.0
    }
}
