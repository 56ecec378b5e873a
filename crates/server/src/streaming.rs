//! Each client gets a snapshot of a chunk when it comes into view, nearest first, and events after.

mod library;

use library::Changed;
pub(crate) use library::Library;

use crate::Settings;
use crate::pacing::Pacer;
use crate::session::Session;
use ravelin_net::{ChunkPart, Notice, Packed, Subscription, append, encode};
use ravelin_sim::glam::Vec3;
use ravelin_sim::world::ChunkPos;
use ravelin_sim::{Realm, Tick, World};
use rustc_hash::FxHashMap;

/// A chunk is kept until it is this far out of view, so that pacing a border costs nothing.
const MARGIN_M: f32 = 8.0;
/// A piece further off than this cannot change a replay.
const STIR_M: f32 = 12.0;
/// A snapshot up to this size rides in the frame.
const INLINE_BYTES: usize = 200;
const MAX_PART_BYTES: usize = 8 * 1024;
/// With this many bytes of events waiting, a changed chunk is sent afresh instead.
const MAX_EVENT_BYTES: usize = 16 * 1024;

/// One client's subscriptions.
pub(crate) struct Stream {
    pub bytes: u64,
    /// Of those, the events in this turn.
    pub event_bytes: usize,
    rings: u32,
    /// The chunks under the character, and a margin to either side, when the view was worked out.
    centre: Option<[ChunkPos; 3]>,
    /// Every chunk that the client holds, and whether it gets that chunk's events.
    live: FxHashMap<ChunkPos, bool>,
    /// Chunks that need a snapshot, nearest last.
    wanted: Vec<ChunkPos>,
    /// Chunks that the client says are wrong.
    doubted: Vec<ChunkPos>,
    sending: Option<Sending>,
    last_subscription: Subscription,
    pacer: Pacer,
}

struct Sending {
    pos: ChunkPos,
    snapshot: Packed,
    sent_bytes: usize,
}

impl Session {
    /// Writes the chunks' part of a frame, and says whether any changed around the character.
    pub fn write_world(
        &mut self,
        frame: &mut Vec<u8>,
        library: &mut Library,
        realm: &mut Realm,
        send: &mut impl FnMut(Vec<u8>),
    ) -> bool {
        let Some(character) = realm.character(self.character) else { return false };
        let (stream, start) = (&mut self.stream, frame.len());
        let centre = [-MARGIN_M, 0.0, MARGIN_M]
            .map(|shift| ChunkPos::of_point(character.body.position + Vec3::splat(shift)));
        let mut moved = stream.centre.replace(centre) != Some(centre);
        let (mut stirred, feet) = (false, character.body.position);

        for pos in std::mem::take(&mut stream.doubted) {
            moved |= stream.make_stale(pos, frame);
        }
        let rings = stream.rings;
        for Changed { pos, notice, points } in
            library.changes().filter(|it| is_within(centre, rings, it.pos))
        {
            if stream.live.get(pos) != Some(&true) {
            } else if self.link.event_backlog + frame.len() - start + notice.len() > MAX_EVENT_BYTES
            {
                moved |= stream.make_stale(*pos, frame);
            } else {
                frame.extend_from_slice(notice);
                stirred |= points.as_ref().map_or(is_within(centre, 0, *pos), |it| {
                    it.iter().any(|it| it.distance(feet) < STIR_M)
                });
            }
        }
        stream.event_bytes = frame.len() - start;
        if moved {
            stream.review(centre, frame, library, realm.world_mut());
        }
        library
            .wanted
            .extend(stream.wanted.iter().rev().filter(|&&pos| realm.world().is_shelved(pos)));
        stream.pacer.refill(&self.link);
        if self.link.event_backlog == 0 {
            stream.send_snapshots(frame, library, realm.world_mut(), send);
        }
        stream.bytes += (frame.len() - start) as u64;
        stirred
    }
}

impl Stream {
    pub fn new(now: Tick, settings: &Settings) -> Self {
        Self {
            bytes: 0,
            event_bytes: 0,
            rings: settings.view_rings.into(),
            centre: None,
            live: FxHashMap::default(),
            wanted: Vec::new(),
            doubted: Vec::new(),
            sending: None,
            last_subscription: Subscription(now.0 as u32),
            pacer: Pacer::new(settings.chunk_bytes_per_s),
        }
    }

    pub fn len(&self) -> usize {
        self.live.len()
    }

    pub fn rings(&self) -> u32 {
        self.rings
    }

    pub fn last_subscription(&self) -> Subscription {
        self.last_subscription
    }

    pub fn resync(&mut self, pos: ChunkPos) {
        self.doubted.push(pos);
    }

    /// Starts again from snapshots, for a client that has been told to forget its chunks.
    pub fn restart(&mut self) {
        self.live.values_mut().for_each(|live| *live = false);
        (self.sending, self.centre) = (None, None);
    }

    pub fn end(self, library: &mut Library, world: &mut World) {
        self.live.into_keys().for_each(|pos| library.release(pos, world));
    }

    fn make_stale(&mut self, pos: ChunkPos, frame: &mut Vec<u8>) -> bool {
        let was_live = self.live.get_mut(&pos).is_some_and(std::mem::take);
        if was_live {
            append(frame, &Notice::Stale(pos));
            self.sending.take_if(|sending| sending.pos == pos);
        }
        was_live
    }

    /// Drops the chunks that are out of view, and lists those that need a snapshot.
    fn review(
        &mut self,
        centre: [ChunkPos; 3],
        frame: &mut Vec<u8>,
        library: &mut Library,
        world: &mut World,
    ) {
        let gone = self.live.extract_if(|&pos, _| !is_within(centre, self.rings, pos));
        let mut gone: Vec<ChunkPos> = gone.map(|(pos, _)| pos).collect();
        gone.sort_unstable();
        for pos in gone {
            append(frame, &Notice::Unsubscribed(pos));
            self.sending.take_if(|sending| sending.pos == pos);
            library.release(pos, world);
        }
        let own = centre[1];
        self.wanted.clear();
        self.wanted.extend(own.square(self.rings).filter(|pos| self.live.get(pos) != Some(&true)));
        self.wanted.sort_by_key(|&pos| {
            let distance = (pos.x - own.x).pow(2) + (pos.z - own.z).pow(2);
            std::cmp::Reverse((!is_within(centre, 0, pos), distance))
        });
    }

    fn send_snapshots(
        &mut self,
        frame: &mut Vec<u8>,
        library: &mut Library,
        world: &mut World,
        send: &mut impl FnMut(Vec<u8>),
    ) {
        while self.pacer.room() > 0 {
            if let Some(Sending { snapshot, sent_bytes, .. }) = &mut self.sending {
                let rest = &snapshot.0[*sent_bytes..];
                let bytes = rest[..rest.len().min(self.pacer.room()).min(MAX_PART_BYTES)].to_vec();
                let left_bytes = (rest.len() - bytes.len()) as u32;
                *sent_bytes += bytes.len();
                let part =
                    encode(&ChunkPart { subscription: self.last_subscription, left_bytes, bytes });
                self.pacer.spend(part.len());
                self.bytes += part.len() as u64;
                send(part);
                self.sending.take_if(|_| left_bytes == 0);
            } else if let Some(index) = self.wanted.iter().rposition(|&it| !world.is_shelved(it)) {
                let pos = self.wanted.remove(index);
                if self.live.insert(pos, true).is_none() {
                    library.hold(pos);
                }
                self.last_subscription.0 = self.last_subscription.0.wrapping_add(1);
                let snapshot = library.snapshot(pos, world);
                let inline = (snapshot.0.len() <= INLINE_BYTES).then(|| snapshot.clone());
                self.sending = inline.is_none().then_some(Sending { pos, snapshot, sent_bytes: 0 });
                let start = frame.len();
                append(frame, &Notice::Subscribed(pos, self.last_subscription, inline));
                self.pacer.spend(frame.len() - start);
            } else {
                break;
            }
        }
    }
}

/// Whether a chunk is within some rings of anywhere in the margin around a character.
fn is_within([low, _, high]: [ChunkPos; 3], rings: u32, pos: ChunkPos) -> bool {
    let nearest = ChunkPos { x: pos.x.clamp(low.x, high.x), z: pos.z.clamp(low.z, high.z) };
    nearest.rings_to(pos) <= rings
}
