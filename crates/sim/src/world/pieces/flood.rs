//! Finds all that is connected to some pieces, a row of slots at a time. It can stop and go on later.

use crate::base::{ChunkPos, LocalSlot, Neighbours, Slot, SlotSet, set_bits};
use crate::world::Chunks;
use std::collections::BTreeMap;

/// How far a flood has got.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Outcome {
    /// It has met a piece that touches the ground.
    Grounded,
    /// It has reached all that it can.
    Exhausted,
    OutOfBudget,
}

/// A chunk that a flood has entered.
#[derive(Clone, Debug)]
struct Flooded {
    /// Of the pieces that it had then.
    unreached: SlotSet,
    /// Reached, and not yet gone on from.
    frontier: Vec<LocalSlot>,
    /// Where the flood came in. Each piece that it has reached connects to one of these in this chunk.
    entries: Vec<LocalSlot>,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Flood {
    flooded: BTreeMap<ChunkPos, Flooded>,
    /// The chunks that have a frontier.
    active: Vec<ChunkPos>,
}

impl Flood {
    /// Starts from one more piece, unless it has been reached.
    pub fn enter(&mut self, chunks: &Chunks, slot: Slot) {
        let Some((pos, local)) = slot.locate() else { return };
        let Some(index) = chunks.index(pos) else { return };
        let flooded = self.flooded.entry(pos).or_insert_with(|| Flooded {
            unreached: chunks.list[index].pieces.filled.clone(),
            frontier: Vec::new(),
            entries: Vec::new(),
        });
        if flooded.unreached.remove(local) {
            if flooded.frontier.is_empty() {
                self.active.push(pos);
            }
            flooded.frontier.push(local);
            flooded.entries.push(local);
        }
    }

    /// Goes on from up to `budget` pieces. It passes those on the ground unless it `seeks_ground`.
    pub fn run(&mut self, chunks: &Chunks, mut budget: usize, seeks_ground: bool) -> Outcome {
        let (tables, mut crossings) = (Neighbours::all(), Vec::new());
        while let Some(pos) = self.active.pop() {
            let Some(index) = chunks.index(pos) else { continue };
            let pieces = &chunks.list[index].pieces;
            let Flooded { unreached, frontier, .. } =
                self.flooded.get_mut(&pos).expect("an active chunk has been entered");
            while budget > 0
                && let Some(slot) = frontier.pop()
            {
                budget -= 1;
                // It may have fallen with something else since it was reached.
                let Some(node) = pieces.index(slot).map(|index| &pieces.nodes[index]) else {
                    continue;
                };
                if node.anchor && seeks_ground {
                    return Outcome::Grounded;
                }
                let table = &tables[slot.part() as usize];
                table.spread(slot, node.links, unreached, frontier);
                let leaving = set_bits(node.links & table.leaving(slot));
                crossings.extend(leaving.map(|bit| table.list[bit].of(slot.within(pos))));
            }
            if !frontier.is_empty() {
                self.active.push(pos);
            }
            for slot in crossings.drain(..) {
                self.enter(chunks, slot);
            }
            if budget == 0 && !self.active.is_empty() {
                return Outcome::OutOfBudget;
            }
        }
        Outcome::Exhausted
    }

    pub fn has_entered(&self, pos: ChunkPos) -> bool {
        self.flooded.contains_key(&pos)
    }

    /// For each chunk, pieces that connect to all that it has reached there.
    pub fn into_entries(self) -> BTreeMap<ChunkPos, Vec<LocalSlot>> {
        self.flooded.into_iter().map(|(pos, flooded)| (pos, flooded.entries)).collect()
    }

    /// Every piece in the world that it has not reached.
    pub fn unreached(&self, chunks: &Chunks) -> Vec<Slot> {
        let mut slots = Vec::new();
        for chunk in &chunks.list {
            let flooded = self.flooded.get(&chunk.pos());
            let set = flooded.map_or(&chunk.pieces.filled, |flooded| &flooded.unreached);
            slots.extend(set.iter().map(|slot| slot.within(chunk.pos())));
        }
        slots
    }
}
