//! The client's copy of the chunks in view. Snapshots and events travel on different streams, so
//! either may have to wait for the other.

#[cfg(test)]
mod tests;

use crate::news::{News, NewsFeed};
use ravelin_net::{ChunkPart, Malformed, Packed, Request, Subscription, Welcome};
use ravelin_sim::glam::Vec3;
use ravelin_sim::items::ItemPos;
use ravelin_sim::props::PropEvent;
use ravelin_sim::scenery::Plot;
use ravelin_sim::things::ThingKey;
use ravelin_sim::world::{ChunkEvent, ChunkPos, Generator};
use ravelin_sim::{Game, World};
use rustc_hash::FxHashMap;
use std::collections::VecDeque;

/// The most bytes of snapshots, and the most events, that may wait for their other half.
const MAX_WAITING_BYTES: usize = 32 << 20;
const MAX_WAITING_EVENTS: usize = 1 << 16;
/// What each waiting snapshot counts as beyond its size, so that empty ones are bounded too.
const SNAPSHOT_OVERHEAD_BYTES: usize = 1024;

/// One turn's events in a chunk, and its checksum after them.
struct ChunkChange {
    events: Vec<ChunkEvent>,
    checksum: u32,
}

/// A chunk whose copy, if there is one, is behind the event stream.
enum Behind {
    /// No snapshot is on its way yet.
    Stale,
    /// A snapshot is on its way, and these changes follow it.
    Awaiting { subscription: Subscription, changes: Vec<ChunkChange> },
}

impl Behind {
    fn awaits(&self, wanted: Subscription) -> bool {
        matches!(self, Self::Awaiting { subscription, .. } if *subscription == wanted)
    }
}

/// The snapshot whose parts are arriving.
struct PartialSnapshot {
    subscription: Subscription,
    bytes: Vec<u8>,
    /// How much of it has arrived, from 0 to 1.
    share: f32,
}

/// A whole snapshot that overtook the notice of its subscription.
struct EarlySnapshot {
    subscription: Subscription,
    snapshot: Packed,
}

pub(crate) struct Replica {
    pub world: World,
    pub news: NewsFeed,
    /// What is to be asked of the server, in order.
    pub requests: Vec<Request>,
    /// How often a chunk's checksum has differed from the server's.
    pub mismatches: u64,
    behind: FxHashMap<ChunkPos, Behind>,
    last_subscription: Subscription,
    partial: PartialSnapshot,
    early: VecDeque<EarlySnapshot>,
}

impl Replica {
    pub fn new(game: &Game, welcome: &Welcome, keeps_news: bool) -> Self {
        let subscription = welcome.subscription;
        Self {
            world: World::new(game.content().clone(), welcome.generator),
            news: NewsFeed::new(keeps_news),
            requests: Vec::new(),
            mismatches: 0,
            behind: FxHashMap::default(),
            last_subscription: subscription,
            partial: PartialSnapshot { subscription, bytes: Vec::new(), share: 0.0 },
            early: VecDeque::new(),
        }
    }

    /// Whether a chunk is yet to show something that the event stream has already told.
    pub fn is_behind(&self, pos: ChunkPos) -> bool {
        self.behind.contains_key(&pos)
    }

    /// How much of a chunk has arrived, from 0 to 1. Only one that is loaded has 1.
    pub fn progress(&self, pos: ChunkPos) -> f32 {
        if !pos.is_in_world() || self.world.chunk(pos).is_some() {
            1.0
        } else if self.behind.get(&pos).is_some_and(|chunk| chunk.awaits(self.partial.subscription))
        {
            self.partial.share.min(0.99)
        } else {
            0.0
        }
    }

    /// Forgets every chunk, because the content has changed or the world has been reset.
    pub fn restart(&mut self, game: &Game, generator: Generator) {
        self.world = World::new(game.content().clone(), generator);
        self.behind.clear();
        self.news.restart();
    }

    /// Starts a chunk's events. Its snapshot is `inline`, or has come already, or is on its way.
    pub fn subscribe(
        &mut self,
        pos: ChunkPos,
        subscription: Subscription,
        inline: Option<Packed>,
    ) -> Result<(), Malformed> {
        if !pos.is_in_world() {
            return Err(Malformed);
        }
        self.last_subscription = subscription;
        self.behind.insert(pos, Behind::Awaiting { subscription, changes: Vec::new() });
        let early = self
            .early
            .pop_front_if(|early| !early.subscription.is_after(subscription))
            .filter(|early| early.subscription == subscription);
        match inline.or(early.map(|early| early.snapshot)) {
            Some(snapshot) => self.load(pos, &snapshot),
            None => Ok(()),
        }
    }

    pub fn make_stale(&mut self, pos: ChunkPos) {
        if pos.is_in_world() {
            self.behind.insert(pos, Behind::Stale);
        }
    }

    pub fn unsubscribe(&mut self, pos: ChunkPos) {
        self.behind.remove(&pos);
        self.world.unload(pos);
        self.news.push(News::Chunk(pos));
    }

    /// Applies one turn's events, or keeps them until their snapshot has come.
    pub fn change(&mut self, pos: ChunkPos, events: Vec<ChunkEvent>, checksum: u32) {
        match self.behind.get_mut(&pos) {
            Some(Behind::Stale) => {}
            Some(Behind::Awaiting { changes, .. }) => {
                changes.push(ChunkChange { events, checksum });
                // One more for each, so that empty changes are bounded too.
                let waiting: usize = changes.iter().map(|change| change.events.len() + 1).sum();
                if waiting > MAX_WAITING_EVENTS {
                    self.ask_again(pos);
                }
            }
            None => {
                let fits = events.iter().all(|event| self.apply(pos, event));
                if !fits || self.world.chunk(pos).map(|chunk| chunk.checksum()) != Some(checksum) {
                    self.mismatches += 1;
                    self.ask_again(pos);
                }
            }
        }
    }

    pub fn receive_part(&mut self, part: ChunkPart) -> Result<(), Malformed> {
        let ChunkPart { subscription, left_bytes, bytes } = part;
        if self.partial.subscription != subscription {
            // The server has given up on the one before.
            self.partial = PartialSnapshot { subscription, bytes: Vec::new(), share: 0.0 };
        }
        self.partial.bytes.extend(bytes);
        let arrived_bytes = self.partial.bytes.len();
        self.partial.share = arrived_bytes as f32 / (arrived_bytes as f32 + left_bytes as f32);
        let early_bytes: usize =
            self.early.iter().map(|early| early.snapshot.0.len() + SNAPSHOT_OVERHEAD_BYTES).sum();
        if arrived_bytes + early_bytes > MAX_WAITING_BYTES {
            return Err(Malformed);
        }
        if left_bytes > 0 {
            return Ok(());
        }
        let snapshot = Packed(std::mem::take(&mut self.partial.bytes).into());
        if let Some((&pos, _)) = self.behind.iter().find(|(_, chunk)| chunk.awaits(subscription)) {
            self.load(pos, &snapshot)?;
        } else if subscription.is_after(self.last_subscription) {
            self.early.push_back(EarlySnapshot { subscription, snapshot });
        }
        Ok(())
    }

    fn load(&mut self, pos: ChunkPos, snapshot: &Packed) -> Result<(), Malformed> {
        self.world.load(pos, &snapshot.unpack()?).map_err(|_| Malformed)?;
        self.news.push(News::Chunk(pos));
        let behind = self.behind.remove(&pos);
        debug_assert!(matches!(behind, Some(Behind::Awaiting { .. })), "it was subscribed to");
        if let Some(Behind::Awaiting { changes, .. }) = behind {
            for ChunkChange { events, checksum } in changes {
                self.change(pos, events, checksum);
            }
        }
        Ok(())
    }

    /// Returns whether the event fitted the chunk.
    fn apply(&mut self, pos: ChunkPos, event: &ChunkEvent) -> bool {
        let news = if self.news.is_kept() { self.news_of(pos, event) } else { None };
        let standing_plot = match news {
            _ if matches!(event, ChunkEvent::Planted(..)) => None,
            Some(News::Scenery(plot)) if self.has_solid_scenery(plot) => Some(plot),
            _ => None,
        };
        let mut fallen = Vec::new();
        if self.world.apply(pos, event, &mut fallen).is_err() {
            return false;
        }
        if let Some(plot) = standing_plot
            && !self.has_solid_scenery(plot)
        {
            self.news.push(News::Felled(plot));
        }
        if let ChunkEvent::Mended(_) = event {
            self.news.push(News::Chunk(pos));
        }
        match news {
            Some(news) => self.news.push(news),
            None if !fallen.is_empty() => self.news.push(News::Fell(fallen)),
            None => {}
        }
        true
    }

    /// Call it before the event is applied, because some news has what was there until then.
    fn news_of(&self, pos: ChunkPos, event: &ChunkEvent) -> Option<News> {
        match *event {
            ChunkEvent::Piece(local, event) => {
                let before = self.world.chunk(pos)?.pieces().get(local);
                Some(News::Piece(local.within(pos), event, before))
            }
            ChunkEvent::Mended(_) => Some(News::Mended(pos)),
            ChunkEvent::Item(key, _) | ChunkEvent::Shown(ThingKey::Item(key), _) => {
                Some(News::Item(ItemPos { chunk: pos, key }))
            }
            ChunkEvent::Patched(ref patch) => {
                let corner = |[x, z]: [usize; 2]| pos.origin() + Vec3::new(x as f32, 0.0, z as f32);
                Some(News::Sculpted(pos, patch.corners().map(corner)))
            }
            ChunkEvent::Scenery(index, _) | ChunkEvent::Planted(index, _) => {
                self.world.chunk(pos).map(|_| News::Scenery(Plot::within(pos, index)))
            }
            ChunkEvent::Crater(crater) => Some(News::Crater(pos, crater)),
            ChunkEvent::Prop(id, PropEvent::Crumbled(ref gone)) => {
                Some(News::Crumbled(Box::new(self.world.prop(id)?.clone()), gone.clone()))
            }
            _ => None,
        }
    }

    fn has_solid_scenery(&self, plot: Plot) -> bool {
        self.world.scene().scenery(plot).is_some_and(|scenery| scenery.kind.is_solid())
    }

    fn ask_again(&mut self, pos: ChunkPos) {
        self.make_stale(pos);
        self.requests.push(Request::Resync(pos));
    }
}
