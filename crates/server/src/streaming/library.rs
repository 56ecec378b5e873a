//! Encodes each chunk's snapshot and events once, whoever receives them.

use ravelin_net::{Notice, Packed, encode};
use ravelin_sim::World;
use ravelin_sim::weapons::SENT_EVERY;
use ravelin_sim::world::{ChunkEvent, ChunkPos};
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;

#[derive(Default)]
struct Entry {
    holders: u32,
    snapshot: Option<Packed>,
}

#[derive(Default)]
pub(crate) struct Library {
    /// The chunks that some client holds.
    entries: FxHashMap<ChunkPos, Entry>,
    /// For each tick of a turn, oldest first.
    changes: [Vec<(ChunkPos, Vec<u8>)>; SENT_EVERY as usize],
    /// In this tick: shelved chunks that a client waits for, and chunks that no client needs.
    pub wanted: Vec<ChunkPos>,
    pub unheld: Vec<ChunkPos>,
}

impl Library {
    /// Encodes the events of this tick.
    pub fn take_changes(&mut self, world: &mut World) {
        let mut by_chunk: BTreeMap<ChunkPos, Vec<ChunkEvent>> = BTreeMap::new();
        for (pos, event) in world.take_events() {
            if self.entries.contains_key(&pos) {
                by_chunk.entry(pos).or_default().push(event);
            } else if self.unheld.last() != Some(&pos) {
                self.unheld.push(pos);
                world.unload_if_untouched(pos);
            }
        }
        self.changes.rotate_left(1);
        let [.., latest] = &mut self.changes;
        latest.clear();
        for (pos, events) in by_chunk {
            if let Some(entry) = self.entries.get_mut(&pos) {
                entry.snapshot = None;
                let checksum = world.open(pos).checksum();
                latest.push((pos, encode(&Notice::Changed(pos, events, checksum))));
            }
        }
    }

    /// The encoded notice of each held chunk that changed in each tick of a turn.
    pub fn changes(&self) -> impl Iterator<Item = &(ChunkPos, Vec<u8>)> {
        self.changes.iter().flatten()
    }

    pub fn forget_snapshots(&mut self) {
        self.entries.values_mut().for_each(|entry| entry.snapshot = None);
    }

    pub fn is_held(&self, pos: ChunkPos) -> bool {
        self.entries.contains_key(&pos)
    }

    pub fn hold(&mut self, pos: ChunkPos) {
        self.entries.entry(pos).or_default().holders += 1;
    }

    /// A held chunk's snapshot.
    pub fn snapshot(&mut self, pos: ChunkPos, world: &mut World) -> Packed {
        let snapshot = &mut self.entries.entry(pos).or_default().snapshot;
        snapshot.get_or_insert_with(|| Packed::new(&world.open(pos).snapshot())).clone()
    }

    /// When its last holder goes, a chunk that the generator would make again is unloaded.
    pub fn release(&mut self, pos: ChunkPos, world: &mut World) {
        let Some(entry) = self.entries.get_mut(&pos) else { return };
        entry.holders -= 1;
        if entry.holders == 0 {
            self.entries.remove(&pos);
            world.unload_if_untouched(pos);
            self.unheld.extend(world.chunk(pos).map(|_| pos));
        }
    }
}
