//! One 64 m square of the world, its snapshot, and the events that change it.

use super::planting::Planting;
use super::things::{SecretRecord, Shown, ThingKey, Things};
use super::{Area, Generator, Ground, Heights, Misfit, Patch, Residuals};
use crate::base::{ChunkPos, LocalSlot, Part, Slot, mix};
use crate::content::Content;
use crate::world::craters::Crater;
use crate::world::items::{ItemEvent, ItemKey, Items, ItemsSnapshot};
use crate::world::pieces::{Piece, PieceEvent, Pieces};
use crate::world::props::{Placed, Prop, PropEvent, PropId, Props};
use crate::world::scenery::Plot;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

/// A cause, which needs only its own chunk to be applied.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
#[doc(hidden)]
pub enum ChunkEvent {
    /// Something happened to one piece.
    Piece(LocalSlot, PieceEvent),
    /// A piece fell, with everything connected to it inside the chunk.
    Fell(LocalSlot),
    /// Something happened to one item.
    Item(ItemKey, ItemEvent),
    /// What grows on a plot has this much damage now.
    Scenery(u8, u16),
    /// The ground is dug or filled.
    Crater(Crater),
    /// Something happened to one prop.
    Prop(PropId, PropEvent),
    /// A thing shows this now.
    Shown(ThingKey, Shown),
    /// The ground in an area is as the world began.
    Mended(Area),
    /// Some vertices rise or fall.
    Patched(Box<Patch>),
    /// A map has this on a plot now, or leaves it to the seed.
    Planted(u8, Option<Planting>),
    /// A thing has this record now. What that shows has not changed.
    #[serde(skip)]
    Recorded(ThingKey, SecretRecord),
}

impl ChunkEvent {
    /// Whether no client may be told of it. Only those who open a container learn what is in it.
    pub(crate) fn is_secret(&self) -> bool {
        matches!(self, Self::Item(_, ItemEvent::Stored(..)) | Self::Recorded(..))
    }

    /// The item or the prop that it concerns.
    pub(crate) fn thing_key(&self) -> Option<ThingKey> {
        match *self {
            Self::Item(key, _) => Some(ThingKey::Item(key)),
            Self::Prop(id, _) => Some(ThingKey::Prop(id)),
            Self::Shown(key, _) | Self::Recorded(key, _) => Some(key),
            _ => None,
        }
    }
}

/// How a chunk differs from what the generator makes. Equal chunks have equal snapshots.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[doc(hidden)]
pub struct ChunkSnapshot {
    version: u32,
    /// In slot order, each with the gap from the one before, which compresses well.
    pieces: Vec<(u32, Piece)>,
    items: Option<ItemsSnapshot>,
    scenery: Vec<(u8, u16)>,
    plantings: Vec<(u8, Planting)>,
    /// Only where imported terrain or a map has shaped the ground.
    base: Option<Residuals>,
    moves: Option<Residuals>,
    props: Vec<(PropId, Prop)>,
    things: Vec<(ThingKey, Shown)>,
}

/// One square of the world.
#[derive(Clone, Debug)]
#[doc(hidden)]
pub struct Chunk {
    pos: ChunkPos,
    generator: Generator,
    /// Made on first use: most chunks that a bot or the server holds are never stood on.
    heights: OnceLock<Heights>,
    /// Whether the generator alone would not make the heights that it began with.
    is_shaped: bool,
    /// What a map has on its plots.
    pub(crate) plantings: BTreeMap<u8, Planting>,
    pub(crate) pieces: Pieces,
    pub(crate) items: Items,
    /// The damage on each plot that has any.
    pub(crate) scenery: BTreeMap<u8, u16>,
    pub(crate) props: Props,
    pub(crate) things: Things,
    pub(crate) absent: Absent,
    version: u32,
    /// Whether it has had no event since it was generated.
    pub(crate) pristine: bool,
}

impl Chunk {
    /// `shaped` are its heights, where those are not the generator's.
    pub(super) fn new(pos: ChunkPos, generator: Generator, shaped: Option<Heights>) -> Self {
        Self {
            pos,
            generator,
            is_shaped: shaped.is_some(),
            heights: shaped.map(OnceLock::from).unwrap_or_default(),
            plantings: BTreeMap::new(),
            pieces: Pieces::default(),
            items: Items::default(),
            scenery: BTreeMap::new(),
            props: Props::default(),
            things: Things::default(),
            absent: Absent::default(),
            version: 0,
            pristine: true,
        }
    }

    /// Where it is.
    pub fn pos(&self) -> ChunkPos {
        self.pos
    }

    /// Its terrain.
    pub fn heights(&self) -> &Heights {
        self.heights
            .get_or_init(|| Heights::sampled(self.pos, |x, z| self.generator.height_cm(x, z)))
    }

    /// Whether its heights are other than the generator's.
    pub fn has_own_heights(&self) -> bool {
        self.is_shaped || self.ground_hash() != 0
    }

    /// Starts loading what a step at a point in it will read.
    pub(crate) fn prefetch_around(&self, point: glam::Vec3) {
        crate::base::prefetch(self);
        if let Some(heights) = self.heights.get() {
            let within = point - self.pos.origin();
            heights.prefetch_square(within.x as usize, within.z as usize);
        }
        if let Some((_, floor)) = (Slot { cell: Slot::cell_at(point), part: Part::Floor }).locate()
        {
            self.pieces.prefetch_around(floor);
        }
    }

    pub(crate) fn ground(&self) -> Ground<'_> {
        Ground::Held(self.pos, self.heights())
    }

    pub(super) fn heights_mut(&mut self) -> &mut Heights {
        self.heights();
        self.heights.get_mut().expect("they have just been made")
    }

    /// How its vertices have moved, if any has. Asking does not make its heights.
    pub(crate) fn moves(&self) -> Option<Residuals> {
        self.heights.get()?.moves()
    }

    pub(crate) fn restore_moves(&mut self, moves: &Residuals) -> Result<(), Misfit> {
        self.heights_mut().restore(moves)
    }

    /// A hash of how its ground has been dug, and 0 if it has not.
    pub fn ground_hash(&self) -> u64 {
        self.heights.get().map_or(0, Heights::hash)
    }

    /// The props that it owns.
    pub fn props(&self) -> impl Iterator<Item = &Placed> {
        self.props.all.values()
    }

    /// No terrain in it is higher. Asking does not make its heights.
    pub(super) fn highest_m(&self) -> f32 {
        self.heights.get().map_or(self.generator.highest_m(), Heights::highest_m)
    }

    /// Its pieces.
    pub fn pieces(&self) -> &Pieces {
        &self.pieces
    }

    /// Its items.
    pub fn items(&self) -> &Items {
        &self.items
    }

    /// Every stack in its containers.
    pub fn stored(&self) -> impl Iterator<Item = crate::inventory::Stack> + '_ {
        self.items
            .stored()
            .chain(self.things.iter().flat_map(|(_, record)| record.stored.values().copied()))
    }

    pub(crate) fn has_thing(&self, key: ThingKey) -> bool {
        match key {
            ThingKey::Item(key) => self.items.get(key).is_some(),
            ThingKey::Prop(id) => self.props.all.contains_key(&id),
        }
    }

    /// Counts its events, and wraps.
    pub fn version(&self) -> u32 {
        self.version
    }

    /// A hash of its version and all its layers, kept up to date by each event.
    pub fn checksum(&self) -> u32 {
        let plot = |hash, (&index, &damage)| mix(hash ^ u64::from(index) << 16 ^ u64::from(damage));
        let scenery = self.scenery.iter().fold(self.version.into(), plot);
        let layers = [
            self.pieces.hash(),
            self.items.hash(),
            self.ground_hash(),
            self.props.hash ^ self.things.hash,
        ];
        // 21 bits are three bytes on the wire, and what one check misses the next will find.
        (layers.into_iter().fold(mix(scenery), |hash, layer| mix(hash ^ layer)) >> 43) as u32
    }

    /// Whether the generator would make it again, so that it can be unloaded.
    pub(crate) fn is_untouched(&self) -> bool {
        self.pristine || self.is_bare() && !self.has_ruin()
    }

    pub(crate) fn has_ruin(&self) -> bool {
        self.generator.ruin_site(self.pos).is_some()
    }

    /// Whether every layer is empty.
    pub(crate) fn is_bare(&self) -> bool {
        self.pieces.is_empty()
            && !self.absent.has_pieces
            && self.ground_hash() == 0
            && self.is_swept()
    }

    /// Whether a save of it has any layer that is not resident.
    pub(crate) fn has_loose_layers(&self) -> bool {
        !self.is_swept() || self.has_ruin()
    }

    fn is_swept(&self) -> bool {
        self.items.is_empty()
            && self.scenery.is_empty()
            && self.props.all.is_empty()
            && !self.absent.has_loose
    }

    /// All that a client needs to hold it.
    pub fn snapshot(&self) -> ChunkSnapshot {
        let mut pieces: Vec<(u32, Piece)> =
            self.pieces.iter().map(|(at, piece)| (at.0, piece)).collect();
        pieces.sort_unstable_by_key(|&(slot, _)| slot);
        let mut next = 0;
        for (slot, _) in &mut pieces {
            (*slot, next) = (*slot - next, *slot + 1);
        }
        let items = (!self.items.is_empty()).then(|| self.items.snapshot());
        let scenery = self.scenery.iter().map(|(&index, &damage)| (index, damage)).collect();
        let plantings =
            self.plantings.iter().map(|(&index, &planting)| (index, planting)).collect();
        let base = self.is_shaped.then(|| self.heights().base());
        let (moves, props) = (self.moves(), self.props.snapshot());
        ChunkSnapshot {
            version: self.version,
            pieces,
            items,
            scenery,
            plantings,
            base,
            moves,
            props,
            things: self.things.snapshot(),
        }
    }

    pub(super) fn from_snapshot(
        pos: ChunkPos,
        generator: Generator,
        snapshot: &ChunkSnapshot,
        content: &Content,
    ) -> Result<Self, Misfit> {
        if !pos.is_in_world() {
            return Err(Misfit);
        }
        let shaped = snapshot.base.as_ref().map(Heights::carried).transpose()?;
        let mut chunk = Self::new(pos, generator, shaped);
        if let Some(moves) = &snapshot.moves {
            chunk.restore_moves(moves)?;
        }
        chunk.props = Props::from_snapshot(&snapshot.props, content)?;
        let mut next = 0_u32;
        for &(gap, piece) in &snapshot.pieces {
            let slot = LocalSlot(next.saturating_add(gap));
            chunk.change_piece(slot, PieceEvent::Built(piece), content)?;
            next = slot.0 + 1;
        }
        if let Some(items) = &snapshot.items {
            chunk.items = Items::from_snapshot(items, content)?;
        }
        for &(index, damage) in &snapshot.scenery {
            chunk.apply(&ChunkEvent::Scenery(index, damage), content, &mut Vec::new())?;
        }
        for &(index, planting) in &snapshot.plantings {
            chunk.apply(&ChunkEvent::Planted(index, Some(planting)), content, &mut Vec::new())?;
        }
        for (key, shown) in &snapshot.things {
            chunk.apply(&ChunkEvent::Shown(*key, shown.clone()), content, &mut Vec::new())?;
        }
        (chunk.version, chunk.pristine) = (snapshot.version, false);
        Ok(chunk)
    }

    pub(super) fn apply(
        &mut self,
        event: &ChunkEvent,
        content: &Content,
        fallen: &mut Vec<(Slot, Piece)>,
    ) -> Result<(), Misfit> {
        match *event {
            ChunkEvent::Piece(slot, event) => self.change_piece(slot, event, content)?,
            ChunkEvent::Item(key, event) => self.items.apply(key, event, content)?,
            ChunkEvent::Scenery(Plot::PER_CHUNK.., _) => return Err(Misfit),
            ChunkEvent::Scenery(index, 0) => _ = self.scenery.remove(&index),
            ChunkEvent::Scenery(index, damage) => _ = self.scenery.insert(index, damage),
            ChunkEvent::Crater(crater) if !crater.is_plausible() => return Err(Misfit),
            ChunkEvent::Crater(crater) => {
                let pos = self.pos;
                self.heights_mut().deform(pos, crater, &content.terrain)
            }
            ChunkEvent::Prop(id, ref event) => self.props.apply(id, event, content)?,
            ChunkEvent::Shown(key, _) | ChunkEvent::Recorded(key, _) if !self.has_thing(key) => {
                return Err(Misfit);
            }
            ChunkEvent::Shown(key, ref shown) => self.things.show(key, shown.clone()),
            ChunkEvent::Recorded(key, ref record) => self.things.insert(key, record.0.clone()),
            ChunkEvent::Mended(area) => {
                let pos = self.pos;
                self.heights_mut().mend(pos, area)
            }
            ChunkEvent::Patched(ref patch) if !patch.is_plausible() => return Err(Misfit),
            ChunkEvent::Patched(ref patch) => {
                self.heights_mut().patch(patch);
                self.is_shaped |= !patch.is_dug;
            }
            ChunkEvent::Planted(Plot::PER_CHUNK.., _) => return Err(Misfit),
            ChunkEvent::Planted(index, None) => _ = self.plantings.remove(&index),
            ChunkEvent::Planted(index, Some(planting)) => {
                _ = self.plantings.insert(index, planting)
            }
            ChunkEvent::Fell(slot) => {
                self.pieces.get(slot).ok_or(Misfit)?;
                self.pieces.fell(slot, self.pos, fallen);
            }
        }
        // A record goes with its thing.
        if let Some(key) =
            event.thing_key().filter(|&key| self.things.get(key).is_some() && !self.has_thing(key))
        {
            self.things.remove(key);
        }
        self.version = self.version.wrapping_add(u32::from(!event.is_secret()));
        self.pristine = false;
        Ok(())
    }

    pub(crate) fn change_piece(
        &mut self,
        slot: LocalSlot,
        event: PieceEvent,
        content: &Content,
    ) -> Result<(), Misfit> {
        let after = event.apply(self.pieces.get(slot)).ok_or(Misfit)?;
        if slot.0 >= LocalSlot::COUNT
            || after.is_some_and(|piece| !piece.fits(content, slot.part()))
        {
            return Err(Misfit);
        }
        self.pieces.set(slot, after);
        Ok(())
    }
}

/// What a chunk's save holds that is not in the world, because the content has no place for it.
#[derive(Clone, Debug, Default)]
pub(crate) struct Absent {
    pub has_pieces: bool,
    /// Where those pieces stood.
    pub piece_slots: Arc<[LocalSlot]>,
    /// Whether there are such items or props.
    pub has_loose: bool,
}
