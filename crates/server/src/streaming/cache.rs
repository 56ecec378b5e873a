//! Encodes each chunk's snapshot and events once, whoever receives them.

use ravelin_net::{Notice, Packed, encode};
use ravelin_sim::World;
use ravelin_sim::glam::Vec3;
use ravelin_sim::weapons::SENT_EVERY;
use ravelin_sim::world::{ChunkEvent, ChunkPos};
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;
use std::vec::Drain;

#[derive(Default)]
struct HeldChunk {
    /// How many clients hold it.
    holders: u32,
    /// Made on first need, and dropped when the chunk changes.
    snapshot: Option<Packed>,
}

/// One chunk's events in the turn that ends with this tick.
pub(super) struct ChunkChange {
    pub pos: ChunkPos,
    pub notice: Vec<u8>,
    /// Where they are, if each is of one piece. Any other may reach across the chunk.
    pub points: Option<Vec<Vec3>>,
}

/// The chunks that some client holds.
#[derive(Default)]
pub(crate) struct ChunkCache {
    held: FxHashMap<ChunkPos, HeldChunk>,
    /// The events of held chunks in each tick of a turn, oldest first.
    events: [Vec<(ChunkPos, ChunkEvent)>; SENT_EVERY as usize],
    changes: Vec<ChunkChange>,
    /// Shelved chunks that someone has waited for in this tick.
    load_requests: Vec<ChunkPos>,
    /// Chunks that were changed or let go of in this tick, and that no client holds.
    unheld: Vec<ChunkPos>,
}

impl ChunkCache {
    /// Takes the events of this tick, and encodes those of the turn.
    pub fn take_changes(&mut self, world: &mut World) {
        self.events.rotate_left(1);
        let [.., latest] = &mut self.events;
        latest.clear();
        for (pos, event) in world.take_events() {
            if let Some(chunk) = self.held.get_mut(&pos) {
                chunk.snapshot = None;
                latest.push((pos, event));
            } else if self.unheld.last() != Some(&pos) {
                self.unheld.push(pos);
                world.unload_if_untouched(pos);
            }
        }
        let mut by_chunk: BTreeMap<ChunkPos, Vec<ChunkEvent>> = BTreeMap::new();
        for (pos, event) in self.events.iter().flatten() {
            if self.held.contains_key(pos) {
                by_chunk.entry(*pos).or_default().push(event.clone());
            }
        }
        self.changes.clear();
        for (pos, events) in by_chunk {
            let points = events.iter().map(|event| point_of(pos, event)).collect();
            let notice = encode(&Notice::Changed(pos, events, world.open(pos).checksum()));
            self.changes.push(ChunkChange { pos, notice, points });
        }
        debug_assert!(self.changes.is_sorted_by_key(|change| change.pos.x));
    }

    pub fn forget_snapshots(&mut self) {
        for chunk in self.held.values_mut() {
            chunk.snapshot = None;
        }
    }

    pub fn is_held(&self, pos: ChunkPos) -> bool {
        self.held.contains_key(&pos)
    }

    /// Asks for a shelved chunk. Whoever still waits for it asks again in the next turn.
    pub fn request_load(&mut self, pos: ChunkPos) {
        self.load_requests.push(pos);
    }

    pub fn drain_load_requests(&mut self) -> Drain<'_, ChunkPos> {
        self.load_requests.drain(..)
    }

    /// The chunks that may be ready to unload. Call it once a tick.
    pub fn drain_unheld(&mut self) -> Drain<'_, ChunkPos> {
        self.unheld.drain(..)
    }

    /// Each held chunk that has changed in this turn, from one x to another.
    pub(super) fn changes_in_columns(&self, west: i32, east: i32) -> &[ChunkChange] {
        let first_from = |x| self.changes.partition_point(|change| change.pos.x < x);
        &self.changes[first_from(west)..first_from(east + 1)]
    }

    pub(super) fn hold(&mut self, pos: ChunkPos) {
        self.held.entry(pos).or_default().holders += 1;
    }

    pub(super) fn snapshot(&mut self, pos: ChunkPos, world: &mut World) -> Packed {
        let chunk = self.held.entry(pos).or_default();
        debug_assert!(chunk.holders > 0, "only a held chunk's snapshot is kept up to date");
        chunk.snapshot.get_or_insert_with(|| Packed::new(&world.open(pos).snapshot())).clone()
    }

    /// When its last holder goes, a chunk that the generator would make again is unloaded.
    pub(super) fn release(&mut self, pos: ChunkPos, world: &mut World) {
        debug_assert!(self.is_held(pos), "each release follows a hold");
        let Some(chunk) = self.held.get_mut(&pos) else { return };
        chunk.holders -= 1;
        if chunk.holders == 0 {
            self.held.remove(&pos);
            world.unload_if_untouched(pos);
            if world.chunk(pos).is_some() {
                self.unheld.push(pos);
            }
        }
    }
}

/// Where an event is, if it is of one piece.
fn point_of(pos: ChunkPos, event: &ChunkEvent) -> Option<Vec3> {
    let ChunkEvent::Piece(slot, _) = event else { return None };
    Some(slot.within(pos).centre())
}
