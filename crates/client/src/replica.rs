//! The client's copy of the chunks in view. Snapshots and events travel on different streams, so
//! either may have to wait for the other.

use crate::News;
use ravelin_net::{ChunkPart, Malformed, Packed, Request, Subscription, Welcome};
use ravelin_sim::items::ItemPos;
use ravelin_sim::props::PropEvent;
use ravelin_sim::scenery::Plot;
use ravelin_sim::world::{ChunkEvent, ChunkPos};
use ravelin_sim::{Game, World};
use rustc_hash::FxHashMap;
use std::collections::VecDeque;

/// The most bytes of snapshots, and the most events, that may wait for their other half.
const MAX_WAITING_BYTES: usize = 32 << 20;
const MAX_WAITING_EVENTS: usize = 1 << 16;

/// A chunk whose copy, if there is one, is behind the event stream.
enum Behind {
    /// No snapshot is on its way yet.
    Stale,
    /// These ticks of events, each with its checksum, follow the snapshot that is on its way.
    Awaiting(Subscription, Vec<(Vec<ChunkEvent>, u32)>),
}

pub(crate) struct Replica {
    pub world: World,
    pub news: Option<Vec<News>>,
    pub requests: Vec<Request>,
    pub mismatches: u64,
    behind: FxHashMap<ChunkPos, Behind>,
    last_subscription: Subscription,
    /// The snapshot whose parts are arriving.
    partial: (Subscription, Vec<u8>),
    partial_share: f32,
    /// Whole snapshots that overtook the notice of their subscription.
    early: VecDeque<(Subscription, Packed)>,
}

impl Replica {
    pub fn new(game: &Game, welcome: &Welcome, keeps_news: bool) -> Self {
        Self {
            world: World::new(game.content().clone(), welcome.generator),
            news: keeps_news.then(|| vec![News::Restarted]),
            requests: Vec::new(),
            mismatches: 0,
            behind: FxHashMap::default(),
            last_subscription: welcome.subscription,
            partial: (welcome.subscription, Vec::new()),
            partial_share: 0.0,
            early: VecDeque::new(),
        }
    }

    pub fn tell(&mut self, news: impl FnOnce() -> News) {
        if let Some(list) = &mut self.news {
            list.push(news());
        }
    }

    /// Whether a chunk is yet to show something that the event stream has already told.
    pub fn is_behind(&self, pos: ChunkPos) -> bool {
        self.behind.contains_key(&pos)
    }

    /// How much of a chunk has arrived, from 0 to 1.
    pub fn progress(&self, pos: ChunkPos) -> f32 {
        match self.behind.get(&pos) {
            _ if !pos.is_in_world() || self.world.chunk(pos).is_some() => 1.0,
            Some(Behind::Awaiting(number, _)) if *number == self.partial.0 => {
                self.partial_share.min(0.99)
            }
            _ => 0.0,
        }
    }

    /// Forgets every chunk, because their numbers were those of other content.
    pub fn restart(&mut self, game: &Game) {
        self.world = World::new(game.content().clone(), self.world.generator());
        self.behind.clear();
        self.news.iter_mut().for_each(|news| *news = vec![News::Restarted]);
    }

    pub fn subscribe(
        &mut self,
        pos: ChunkPos,
        number: Subscription,
        inline: Option<Packed>,
    ) -> Result<(), Malformed> {
        if !pos.is_in_world() {
            return Err(Malformed);
        }
        self.last_subscription = number;
        self.behind.insert(pos, Behind::Awaiting(number, Vec::new()));
        let early = self.early.pop_front_if(|(early, _)| !early.is_after(number));
        match inline.or(early.filter(|(early, _)| *early == number).map(|(_, packed)| packed)) {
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
        self.tell(|| News::Chunk(pos));
    }

    pub fn change(&mut self, pos: ChunkPos, events: Vec<ChunkEvent>, checksum: u32) {
        match self.behind.get_mut(&pos) {
            Some(Behind::Stale) => {}
            Some(Behind::Awaiting(_, ticks)) => {
                ticks.push((events, checksum));
                if ticks.iter().map(|(events, _)| events.len() + 1).sum::<usize>()
                    > MAX_WAITING_EVENTS
                {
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
        if self.partial.0 != subscription {
            self.partial = (subscription, Vec::new());
        }
        self.partial.1.extend(bytes);
        self.partial_share =
            self.partial.1.len() as f32 / (self.partial.1.len() as f32 + left_bytes as f32);
        let early_bytes: usize = self.early.iter().map(|(_, packed)| packed.0.len() + 1024).sum();
        if self.partial.1.len() + early_bytes > MAX_WAITING_BYTES {
            return Err(Malformed);
        } else if left_bytes > 0 {
            return Ok(());
        }
        let snapshot = Packed(std::mem::take(&mut self.partial.1).into());
        let awaited =
            |it: &Behind| matches!(it, Behind::Awaiting(number, _) if *number == subscription);
        if let Some((&pos, _)) = self.behind.iter().find(|(_, behind)| awaited(behind)) {
            self.load(pos, &snapshot)?;
        } else if subscription.is_after(self.last_subscription) {
            self.early.push_back((subscription, snapshot));
        }
        Ok(())
    }

    fn load(&mut self, pos: ChunkPos, snapshot: &Packed) -> Result<(), Malformed> {
        self.world.load(pos, &snapshot.unpack()?).map_err(|_| Malformed)?;
        self.tell(|| News::Chunk(pos));
        if let Some(Behind::Awaiting(_, ticks)) = self.behind.remove(&pos) {
            ticks.into_iter().for_each(|(events, checksum)| self.change(pos, events, checksum));
        }
        Ok(())
    }

    fn apply(&mut self, pos: ChunkPos, event: &ChunkEvent) -> bool {
        let news = match *event {
            ChunkEvent::Piece(local, event) if self.news.is_some() => {
                let before = self.world.chunk(pos).and_then(|chunk| chunk.pieces().get(local));
                self.world.chunk(pos).map(|_| News::Piece(local.within(pos), event, before))
            }
            ChunkEvent::Item(key, _) => Some(News::Item(ItemPos { chunk: pos, key })),
            ChunkEvent::Scenery(index, _) => {
                self.world.chunk(pos).map(|_| News::Scenery(Plot::within(pos, index)))
            }
            ChunkEvent::Crater(crater) => Some(News::Crater(pos, crater)),
            ChunkEvent::Prop(id, PropEvent::Crumbled(ref gone)) if self.news.is_some() => {
                self.world.prop(id).map(|it| News::Crumbled(it.clone().into(), gone.clone()))
            }
            _ => None,
        };
        let plot = if let Some(News::Scenery(plot)) = news { Some(plot) } else { None };
        let stands = |world: &World| {
            plot.filter(|&it| world.scene().scenery(it).is_some_and(|it| it.kind.is_solid()))
        };
        let (stood, mut fallen) = (stands(&self.world), Vec::new());
        if self.world.apply(pos, event, &mut fallen).is_err() {
            return false;
        }
        if let Some(plot) = stood.filter(|_| stands(&self.world).is_none()) {
            self.tell(|| News::Felled(plot));
        }
        if let Some(news) = news.or((!fallen.is_empty()).then_some(News::Fell(fallen))) {
            self.tell(|| news);
        }
        true
    }

    fn ask_again(&mut self, pos: ChunkPos) {
        self.make_stale(pos);
        self.requests.push(Request::Resync(pos));
    }
}
