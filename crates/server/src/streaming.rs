//! Each client gets a snapshot of a chunk when it comes into view, nearest first, and events after.

mod cache;

pub(crate) use cache::ChunkCache;

use crate::Settings;
use crate::pacing::Pacer;
use ravelin_net::{ChunkPart, LinkStats, Notice, Packed, Subscription, append, encode};
use ravelin_sim::glam::Vec3;
use ravelin_sim::world::ChunkPos;
use ravelin_sim::{Tick, World};
use rustc_hash::FxHashMap;
use std::cmp::Reverse;

/// A chunk is kept until it is this far out of view, so that pacing a border costs nothing.
const MARGIN_M: f32 = 8.0;
/// A piece further off than this cannot change a replay.
const NEARBY_M: f32 = 12.0;
/// A snapshot up to this size rides in the frame.
const INLINE_BYTES: usize = 200;
const MAX_PART_BYTES: usize = 8 * 1024;
/// With this many bytes of events waiting, a changed chunk is sent afresh instead.
const MAX_EVENT_BYTES: usize = 16 * 1024;

/// The chunk under a character, and those under the corners of the margin around it.
#[derive(Clone, Copy, PartialEq)]
struct Centre {
    low: ChunkPos,
    own: ChunkPos,
    high: ChunkPos,
}

impl Centre {
    fn around(feet: Vec3) -> Self {
        let shifted = |shift_m| ChunkPos::of_point(feet + Vec3::splat(shift_m));
        Self { low: shifted(-MARGIN_M), own: shifted(0.0), high: shifted(MARGIN_M) }
    }

    /// Whether a chunk is within some rings of anywhere in the margin.
    fn reaches(self, pos: ChunkPos, rings: u32) -> bool {
        let Self { low, high, .. } = self;
        let nearest = ChunkPos { x: pos.x.clamp(low.x, high.x), z: pos.z.clamp(low.z, high.z) };
        nearest.rings_to(pos) <= rings
    }
}

/// The state of a client's copy of a chunk.
#[derive(Clone, Copy, PartialEq)]
enum CopyState {
    /// It gets the chunk's events.
    Live,
    /// It gets nothing until a new snapshot.
    Stale,
}

/// A snapshot that is going out in parts.
struct Transfer {
    pos: ChunkPos,
    snapshot: Packed,
    sent_bytes: usize,
}

/// What the rest of a turn needs to know about the chunks' part of it.
pub(crate) struct Written {
    /// Whether any chunk changed around the character.
    pub changed_nearby: bool,
    /// The bytes of events, which count against the client's budget. Snapshots are paced apart.
    pub event_bytes: usize,
}

/// One client's subscriptions.
pub(crate) struct ChunkStream {
    rings: u32,
    /// Where the character was when the view was last worked out.
    centre: Option<Centre>,
    /// Whether the view has to be worked out again.
    needs_review: bool,
    /// Every chunk that the client holds.
    copies: FxHashMap<ChunkPos, CopyState>,
    /// Chunks that need a snapshot, nearest last.
    wanted: Vec<ChunkPos>,
    /// Chunks that the client says are wrong.
    doubted: Vec<ChunkPos>,
    transfer: Option<Transfer>,
    last_subscription: Subscription,
    pacer: Pacer,
    total_bytes: u64,
}

impl ChunkStream {
    pub fn new(now: Tick, settings: &Settings) -> Self {
        Self {
            rings: settings.view_rings.into(),
            centre: None,
            needs_review: false,
            copies: FxHashMap::default(),
            wanted: Vec::new(),
            doubted: Vec::new(),
            transfer: None,
            last_subscription: Subscription(now.0 as u32),
            pacer: Pacer::new(settings.chunk_bytes_per_s),
            total_bytes: 0,
        }
    }

    /// How many chunks the client holds.
    pub fn len(&self) -> usize {
        self.copies.len()
    }

    /// Whether a large snapshot is on its way out.
    pub fn is_sending(&self) -> bool {
        self.transfer.is_some()
    }

    pub fn rings(&self) -> u32 {
        self.rings
    }

    pub fn total_bytes(&self) -> u64 {
        self.total_bytes
    }

    pub fn last_subscription(&self) -> Subscription {
        self.last_subscription
    }

    /// Sends a chunk afresh, from the next turn.
    pub fn resync(&mut self, pos: ChunkPos) {
        self.doubted.push(pos);
    }

    /// Starts again from snapshots, for a client that has been told to forget its chunks.
    pub fn restart(&mut self) {
        for state in self.copies.values_mut() {
            *state = CopyState::Stale;
        }
        self.transfer = None;
        self.centre = None;
    }

    /// Lets go of every chunk.
    pub fn end(self, cache: &mut ChunkCache, world: &mut World) {
        for pos in self.copies.into_keys() {
            cache.release(pos, world);
        }
    }

    /// Writes the events of the client's chunks. It changes nothing shared, so any thread can run it.
    pub fn write_events(
        &mut self,
        frame: &mut Vec<u8>,
        feet: Vec3,
        link: &LinkStats,
        cache: &ChunkCache,
    ) -> Written {
        let start = frame.len();
        let centre = Centre::around(feet);
        self.needs_review |= self.centre.replace(centre) != Some(centre);
        for pos in std::mem::take(&mut self.doubted) {
            self.make_stale(pos, frame);
        }

        let mut changed_nearby = false;
        let rings = self.rings as i32;
        for change in cache.changes_in_columns(centre.low.x - rings, centre.high.x + rings) {
            if !centre.reaches(change.pos, self.rings) || !self.is_live(change.pos) {
                continue;
            }
            if link.event_backlog + frame.len() - start + change.notice.len() > MAX_EVENT_BYTES {
                self.make_stale(change.pos, frame);
                continue;
            }
            frame.extend_from_slice(&change.notice);
            changed_nearby |= match &change.points {
                Some(points) => {
                    points.iter().any(|point| point.distance_squared(feet) < NEARBY_M * NEARBY_M)
                }
                None => centre.reaches(change.pos, 0),
            };
        }
        let event_bytes = frame.len() - start;

        self.pacer.refill(link, link.chunk_backlog);
        self.total_bytes += event_bytes as u64;
        Written { changed_nearby, event_bytes }
    }

    /// Whether [`write_snapshots`](Self::write_snapshots) has anything to do.
    pub fn needs_snapshots(&self) -> bool {
        self.needs_review || !self.wanted.is_empty() || self.transfer.is_some()
    }

    /// Follows the turn's events with the chunks that have come into view or left it. `send_part` takes
    /// messages for the chunk stream.
    pub fn write_snapshots(
        &mut self,
        frame: &mut Vec<u8>,
        link: &LinkStats,
        cache: &mut ChunkCache,
        world: &mut World,
        send_part: impl FnMut(Vec<u8>),
    ) {
        let start = frame.len();
        if std::mem::take(&mut self.needs_review) {
            let centre = self.centre.expect("the turn's events have been written");
            self.review(centre, frame, cache, world);
        }
        for &pos in self.wanted.iter().rev() {
            if world.is_shelved(pos) {
                cache.request_load(pos);
            }
        }
        if link.event_backlog == 0 {
            self.send_snapshots(frame, cache, world, send_part);
        }
        self.total_bytes += (frame.len() - start) as u64;
    }

    fn is_live(&self, pos: ChunkPos) -> bool {
        self.copies.get(&pos) == Some(&CopyState::Live)
    }

    /// Stops a chunk's events, if the client was getting them, until it is sent afresh.
    fn make_stale(&mut self, pos: ChunkPos, frame: &mut Vec<u8>) {
        let Some(state @ CopyState::Live) = self.copies.get_mut(&pos) else { return };
        *state = CopyState::Stale;
        append(frame, &Notice::Stale(pos));
        self.transfer.take_if(|transfer| transfer.pos == pos);
        self.needs_review = true;
    }

    /// Drops the chunks that are out of view, and lists those that need a snapshot.
    fn review(
        &mut self,
        centre: Centre,
        frame: &mut Vec<u8>,
        cache: &mut ChunkCache,
        world: &mut World,
    ) {
        let gone = self.copies.extract_if(|&pos, _| !centre.reaches(pos, self.rings));
        let mut gone: Vec<ChunkPos> = gone.map(|(pos, _)| pos).collect();
        // The map's order must not reach the wire.
        gone.sort_unstable();
        for pos in gone {
            append(frame, &Notice::Unsubscribed(pos));
            self.transfer.take_if(|transfer| transfer.pos == pos);
            cache.release(pos, world);
        }
        let own = centre.own;
        self.wanted.clear();
        for pos in own.square(self.rings) {
            if !self.is_live(pos) {
                self.wanted.push(pos);
            }
        }
        // Those in the margin go before all others, because play cannot start without them.
        self.wanted.sort_by_key(|&pos| {
            let distance_squared = (pos.x - own.x).pow(2) + (pos.z - own.z).pow(2);
            Reverse((!centre.reaches(pos, 0), distance_squared))
        });
    }

    fn send_snapshots(
        &mut self,
        frame: &mut Vec<u8>,
        cache: &mut ChunkCache,
        world: &mut World,
        mut send_part: impl FnMut(Vec<u8>),
    ) {
        while self.pacer.room() > 0 {
            if let Some(part) = self.next_part() {
                self.pacer.spend(part.len());
                self.total_bytes += part.len() as u64;
                send_part(part);
            } else if let Some(index) = self.wanted.iter().rposition(|&pos| !world.is_shelved(pos))
            {
                let pos = self.wanted.remove(index);
                self.subscribe(pos, frame, cache, world);
            } else {
                break;
            }
        }
    }

    /// As much of the transfer under way as the pacer has room for.
    fn next_part(&mut self) -> Option<Vec<u8>> {
        let transfer = self.transfer.as_mut()?;
        let rest = &transfer.snapshot.0[transfer.sent_bytes..];
        let bytes = rest[..rest.len().min(self.pacer.room()).min(MAX_PART_BYTES)].to_vec();
        let left_bytes = (rest.len() - bytes.len()) as u32;
        transfer.sent_bytes += bytes.len();
        if left_bytes == 0 {
            self.transfer = None;
        }
        Some(encode(&ChunkPart { subscription: self.last_subscription, left_bytes, bytes }))
    }

    fn subscribe(
        &mut self,
        pos: ChunkPos,
        frame: &mut Vec<u8>,
        cache: &mut ChunkCache,
        world: &mut World,
    ) {
        // Parts carry the latest subscription's number.
        debug_assert!(self.transfer.is_none(), "snapshots are sent one after another");
        if self.copies.insert(pos, CopyState::Live).is_none() {
            cache.hold(pos);
        }
        self.last_subscription.0 = self.last_subscription.0.wrapping_add(1);
        let snapshot = cache.snapshot(pos, world);
        let inline = if snapshot.0.len() <= INLINE_BYTES {
            Some(snapshot)
        } else {
            self.transfer = Some(Transfer { pos, snapshot, sent_bytes: 0 });
            None
        };
        let start = frame.len();
        append(frame, &Notice::Subscribed(pos, self.last_subscription, inline));
        self.pacer.spend(frame.len() - start);
    }
}
