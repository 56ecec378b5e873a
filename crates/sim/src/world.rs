//! The world as a grid of chunks, changed only by events that the server and its clients apply
//! alike.
//!
//! Each layer of a chunk has its data and its queries here. The rules that change it are with its
//! mechanic.

mod area;
mod casts;
pub(crate) mod change;
mod chunk;
pub(crate) mod craters;
pub(crate) mod figure;
mod geometry;
mod heights;
mod island;
pub(crate) mod items;
pub(crate) mod layers;
pub(crate) mod map;
mod origin;
pub(crate) mod ownership;
mod patch;
pub(crate) mod pieces;
pub(crate) mod planting;
pub(crate) mod props;
mod relief;
mod scene;
pub(crate) mod scenery;
mod shelf;
mod terrain;
pub(crate) mod things;
mod transcribing;
mod undo;

pub use crate::base::{CHUNK_M, ChunkPos, WORLD_HALF_M};
pub use area::Area;
pub use casts::{Hit, Surface};
pub use chunk::{Chunk, ChunkEvent, ChunkSnapshot};
pub(crate) use geometry::GeometryChange;
pub(crate) use heights::Ground;
pub use heights::{Heights, Residuals};
pub use origin::Origin;
pub use patch::Patch;
pub use relief::Relief;
pub use scene::{Overlay, Scene};
pub(crate) use shelf::LooseLayers;
pub use terrain::Generator;
pub(crate) use undo::Savepoint;

use crate::base::{Ray, Slot, SupportSearch, Tick};
use crate::content::Content;
use crate::world::layers::Layers;
use crate::world::ownership::Ownership;
use crate::world::pieces::{Collapse, NodeRef, Piece, PieceEvent};
use crate::world::props::PropIndex;
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::{BTreeSet, VecDeque};
use std::sync::Arc;
use things::{ThingId, ThingNote};
use undo::{Original, UndoLog};

/// Each loaded thing that has a timer, by when its soonest is due.
type Timers = BTreeSet<(Tick, ThingId)>;

/// An event or a snapshot that does not fit the world or the content.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("a chunk's data does not fit the world")]
#[doc(hidden)]
pub struct Misfit;

/// The loaded chunks, in an array so that a search can name one by its index.
#[derive(Clone, Debug, Default)]
pub(crate) struct Chunks {
    pub list: Vec<Chunk>,
    by_pos: FxHashMap<ChunkPos, usize>,
}

impl Chunks {
    pub fn index(&self, pos: ChunkPos) -> Option<usize> {
        self.by_pos.get(&pos).copied()
    }
}

/// Terrain and what stands on it. The server's is whole, and a client's is the part in view.
#[derive(Clone, Debug)]
pub struct World {
    pub(crate) content: Arc<Content>,
    pub(crate) chunks: Chunks,
    pub(crate) search: SupportSearch<NodeRef>,
    pub(crate) collapse: Collapse,
    pub(crate) prop_index: PropIndex,
    generator: Generator,
    /// What only the authority generates chunks from.
    pub(crate) origin: Option<Origin>,
    /// Whether a map may have changed any plot. Otherwise scenery is found with no look at a chunk.
    has_plantings: bool,
    journal: Vec<(ChunkPos, ChunkEvent)>,
    /// The layers that have changed since the last save.
    pub(crate) unsaved: FxHashMap<ChunkPos, Layers>,
    pub(crate) shelved: FxHashSet<ChunkPos>,
    pub(crate) ownership: Ownership,
    /// What has been reported and not yet reacted to, oldest first.
    geometry_changes: VecDeque<GeometryChange>,
    /// What has happened to things and has not been told yet, oldest first.
    pub(crate) thing_notes: Vec<ThingNote>,
    timers: Timers,
    undo: UndoLog,
}

impl World {
    /// A world that nobody has touched.
    #[doc(hidden)]
    pub fn new(content: Arc<Content>, generator: Generator) -> Self {
        Self {
            content,
            generator,
            chunks: Chunks::default(),
            search: SupportSearch::default(),
            collapse: Collapse::default(),
            prop_index: PropIndex::default(),
            origin: None,
            has_plantings: false,
            journal: Vec::new(),
            unsaved: FxHashMap::default(),
            shelved: FxHashSet::default(),
            ownership: Ownership::default(),
            geometry_changes: VecDeque::new(),
            thing_notes: Vec::new(),
            timers: Timers::new(),
            undo: UndoLog::default(),
        }
    }

    /// An untouched world for the authority, which also generates ruins. Of a map it has the ground
    /// and the scenery, and the realm adds the rest.
    pub(crate) fn whole(content: Arc<Content>, generator: Generator, origin: Origin) -> Self {
        let has_plantings = origin.map.is_some();
        Self { origin: Some(origin), has_plantings, ..Self::new(content, generator) }
    }

    /// The map that it was made from. A client has none.
    #[doc(hidden)]
    pub fn map(&self) -> Option<&Arc<map::Map>> {
        self.origin.as_ref()?.map.as_ref()
    }

    pub(crate) fn loot_salt(&self) -> u64 {
        self.origin.as_ref().map_or(0, |origin| origin.loot_salt)
    }

    pub(crate) fn is_whole(&self) -> bool {
        self.origin.is_some()
    }

    /// Its imported terrain. A client has none.
    #[doc(hidden)]
    pub fn relief(&self) -> Option<&Arc<Relief>> {
        self.origin.as_ref()?.relief.as_ref()
    }

    /// The content that its ids refer to.
    pub fn content(&self) -> &Arc<Content> {
        &self.content
    }

    /// What its terrain comes from.
    #[doc(hidden)]
    pub fn generator(&self) -> Generator {
        self.generator
    }

    /// The world with nothing predicted on top.
    pub fn scene(&self) -> Scene<'_> {
        Scene::new(self, None)
    }

    /// A chunk, if it is loaded.
    #[doc(hidden)]
    pub fn chunk(&self, pos: ChunkPos) -> Option<&Chunk> {
        self.chunks.index(pos).map(|index| &self.chunks.list[index])
    }

    /// Every loaded chunk.
    #[doc(hidden)]
    pub fn chunks(&self) -> impl Iterator<Item = &Chunk> {
        self.chunks.list.iter()
    }

    /// The height of the terrain at a point.
    pub fn ground(&self, x: f32, z: f32) -> f32 {
        self.ground_in(ChunkPos::of_point(glam::Vec3::new(x, 0.0, z))).height(x, z)
    }

    /// The height of its water, if it has any. That covers all ground below it, dug or not.
    pub fn water_m(&self) -> Option<f32> {
        self.generator.water_m()
    }

    /// The height of the vertex at whole metres, and how far that is above where it began.
    #[doc(hidden)]
    pub fn vertex_cm(&self, x: i32, z: i32) -> (i16, i16) {
        // The world's last row and column belong to the chunks before them.
        let [chunk_x, chunk_z] = [x, z].map(|at| (at - i32::from(at == WORLD_HALF_M as i32)) >> 6);
        self.ground_in(ChunkPos { x: chunk_x, z: chunk_z }).vertex_cm(x, z)
    }

    /// The distance along a ray to the terrain, if that is within `length_m`.
    #[doc(hidden)]
    pub fn raycast_terrain(&self, ray: Ray, length_m: f32) -> Option<f32> {
        terrain::raycast(|point| point.y - self.ground(point.x, point.z), ray, length_m)
    }

    /// A chunk, loaded as generated if it was not loaded.
    #[doc(hidden)]
    pub fn open(&mut self, pos: ChunkPos) -> &Chunk {
        let index = self.chunks.index(pos).unwrap_or_else(|| {
            let index = self.insert(self.generate(pos));
            self.find_anchors_in(pos);
            index
        });
        &self.chunks.list[index]
    }

    /// Replaces a chunk with a snapshot of it. A snapshot that does not fit changes nothing.
    #[doc(hidden)]
    pub fn load(&mut self, pos: ChunkPos, snapshot: &ChunkSnapshot) -> Result<(), Misfit> {
        self.insert(Chunk::from_snapshot(pos, self.generator, snapshot, &self.content)?);
        Ok(())
    }

    /// Adds a chunk in place of any that is there, and returns its index.
    pub(crate) fn insert(&mut self, chunk: Chunk) -> usize {
        let pos = chunk.pos();
        self.unload(pos);
        self.has_plantings |= !chunk.plantings.is_empty();
        for placed in chunk.props() {
            self.prop_index.add(pos, placed);
        }
        Self::index_timers(&mut self.timers, &chunk, true);
        self.chunks.by_pos.insert(pos, self.chunks.list.len());
        self.chunks.list.push(chunk);
        let index = self.chunks.list.len() - 1;
        self.link_chunk(index);
        index
    }

    /// Forgets a chunk.
    #[doc(hidden)]
    pub fn unload(&mut self, pos: ChunkPos) {
        if let Some(index) = self.chunks.by_pos.remove(&pos) {
            for placed in self.chunks.list[index].props() {
                self.prop_index.remove(pos, placed);
            }
            Self::index_timers(&mut self.timers, &self.chunks.list.swap_remove(index), false);
            if let Some(moved) = self.chunks.list.get(index) {
                self.chunks.by_pos.insert(moved.pos(), index);
            }
        }
    }

    /// Applies an event to a loaded chunk, and adds the pieces that it brings down to `fallen`.
    /// The result depends on no other chunk.
    #[doc(hidden)]
    pub fn apply(
        &mut self,
        pos: ChunkPos,
        event: &ChunkEvent,
        fallen: &mut Vec<(Slot, Piece)>,
    ) -> Result<(), Misfit> {
        let index = self.chunks.index(pos).ok_or(Misfit)?;
        let chunk = &mut self.chunks.list[index];
        let prop = if let ChunkEvent::Prop(id, _) = event { Some(id) } else { None };
        if let Some(placed) = prop.and_then(|id| chunk.props.all.get(id)) {
            self.prop_index.remove(pos, placed);
        }
        let timer = |chunk: &Chunk| {
            let key = event.thing_key()?;
            Some((chunk.things.get(key)?.next_due()?, ThingId { chunk: pos, key }))
        };
        if let Some(timer) = timer(chunk) {
            self.timers.remove(&timer);
        }
        let outcome = chunk.apply(event, &self.content, fallen);
        self.timers.extend(timer(chunk));
        if let Some(placed) = prop.and_then(|id| chunk.props.all.get(id)) {
            self.prop_index.add(pos, placed);
        }
        outcome?;
        self.has_plantings |= matches!(event, ChunkEvent::Planted(..));
        if let ChunkEvent::Piece(slot, PieceEvent::Built(_) | PieceEvent::Reshaped(_)) = event {
            self.link(slot.within(pos));
        }
        Ok(())
    }

    /// Takes the events that the authority has made since the last call, in order.
    #[doc(hidden)]
    pub fn take_events(&mut self) -> Vec<(ChunkPos, ChunkEvent)> {
        std::mem::take(&mut self.journal)
    }

    /// Applies an event as the authority and keeps it for the clients. False if it does not fit.
    pub(crate) fn record(&mut self, pos: ChunkPos, event: ChunkEvent) -> bool {
        self.record_falling(pos, event, &mut Vec::new())
    }

    /// As [`record`](Self::record), and adds the pieces that it brings down to `fallen`.
    pub(crate) fn record_falling(
        &mut self,
        pos: ChunkPos,
        event: ChunkEvent,
        fallen: &mut Vec<(Slot, Piece)>,
    ) -> bool {
        // Once a generated ruin's chunk is saved at all, the ruin has to be saved with it.
        let chunk = self.open(pos);
        let saves_ruin = chunk.pristine && chunk.has_ruin();
        let was =
            if let ChunkEvent::Piece(slot, _) = event { chunk.pieces.get(slot) } else { None };
        let was_there =
            matches!(event, ChunkEvent::Prop(id, _) if chunk.props.all.contains_key(&id));
        let (at_risk, originals) =
            (self.thing_at_risk(pos, &event), self.originals_of(pos, &event));
        let earlier = fallen.len();
        if self.apply(pos, &event, fallen).is_err() {
            return false;
        }
        if self.undo.open_savepoints > 0 {
            let fell =
                fallen[earlier..].iter().map(|&(slot, piece)| Original::Piece(slot, Some(piece)));
            self.undo.originals.extend(originals.into_iter().chain(fell));
        }
        self.note_thing(pos, &event, was_there, at_risk);
        self.follow_ownership(pos, &event, was, &fallen[earlier..]);
        self.mark_unsaved(pos, Layers::of(&event));
        if saves_ruin {
            self.mark_unsaved(pos, Layers::RUIN);
        }
        if !event.is_secret() {
            self.journal.push((pos, event));
        }
        true
    }

    /// Notes that some layers of a chunk have changed since the last save.
    pub(crate) fn mark_unsaved(&mut self, pos: ChunkPos, layers: Layers) {
        self.unsaved.entry(pos).or_default().0 |= layers.0;
    }

    pub(crate) fn ground_in(&self, pos: ChunkPos) -> Ground<'_> {
        match (self.chunk(pos), &self.origin) {
            (Some(chunk), _) => chunk.ground(),
            (None, Some(origin)) if origin.shapes(pos) => Ground::Shaped(origin, self.generator),
            (None, _) => Ground::Generated(self.generator),
        }
    }

    /// A chunk as it is before anyone touches it.
    pub(crate) fn generate(&self, pos: ChunkPos) -> Chunk {
        let mut chunk = self.generate_land(pos);
        if let Some(origin) = &self.origin
            && !self.is_shelved(pos)
            && !origin.omits(map::Omission::Ruin(pos))
        {
            self.sow_ruin(&mut chunk, origin);
        }
        chunk
    }

    /// The same without its ruin.
    pub(crate) fn generate_land(&self, pos: ChunkPos) -> Chunk {
        let origin = self.origin.as_ref().filter(|origin| origin.shapes(pos));
        let heights = origin
            .map(|origin| Heights::sampled(pos, |x, z| origin.height_cm(self.generator, x, z)));
        let mut chunk = Chunk::new(pos, self.generator, heights);
        chunk.plantings = self.plantings_of_map(pos);
        chunk
    }
}
