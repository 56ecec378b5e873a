//! Encodes each chunk's snapshot and events once, whoever receives them.

use ravelin_net::{Notice, Packed, encode};
use ravelin_sim::World;
use ravelin_sim::glam::Vec3;
use ravelin_sim::weapons::SENT_EVERY;
use ravelin_sim::world::{ChunkEvent, ChunkPos};
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;

#[derive(Default)]
struct Entry {
    holders: u32,
    snapshot: Option<Packed>,
}

/// One chunk's events in the turn that ends with this tick.
pub(crate) struct Changed {
    pub pos: ChunkPos,
    pub notice: Vec<u8>,
    /// Where they are, if each is of one piece. Any other may reach across the chunk.
    pub points: Option<Vec<Vec3>>,
}

#[derive(Default)]
pub(crate) struct Library {
    /// The chunks that some client holds.
    entries: FxHashMap<ChunkPos, Entry>,
    /// The events of held chunks in each tick of a turn, oldest first.
    events: [Vec<(ChunkPos, ChunkEvent)>; SENT_EVERY as usize],
    changes: Vec<Changed>,
    /// In this tick: shelved chunks that a client waits for, and chunks that no client needs.
    pub wanted: Vec<ChunkPos>,
    pub unheld: Vec<ChunkPos>,
}

impl Library {
    /// Takes the events of this tick, and encodes those of the turn.
    pub fn take_changes(&mut self, world: &mut World) {
        self.events.rotate_left(1);
        let [.., latest] = &mut self.events;
        latest.clear();
        for (pos, event) in world.take_events() {
            if let Some(entry) = self.entries.get_mut(&pos) {
                entry.snapshot = None;
                latest.push((pos, event));
            } else if self.unheld.last() != Some(&pos) {
                self.unheld.push(pos);
                world.unload_if_untouched(pos);
            }
        }
        let mut by_chunk: BTreeMap<ChunkPos, Vec<ChunkEvent>> = BTreeMap::new();
        for (pos, event) in
            self.events.iter().flatten().filter(|it| self.entries.contains_key(&it.0))
        {
            by_chunk.entry(*pos).or_default().push(event.clone());
        }
        let encoded = by_chunk.into_iter().map(|(pos, events)| {
            let point = |it: &ChunkEvent| {
                if let ChunkEvent::Piece(slot, _) = it {
                    Some(slot.within(pos).centre())
                } else {
                    None
                }
            };
            let (points, checksum) =
                (events.iter().map(point).collect(), world.open(pos).checksum());
            Changed { pos, points, notice: encode(&Notice::Changed(pos, events, checksum)) }
        });
        self.changes = encoded.collect();
    }

    /// Each held chunk that has changed in this turn.
    pub fn changes(&self) -> impl Iterator<Item = &Changed> {
        self.changes.iter()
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
