//! A map: a hand-made place, from which a world starts.
//!
//! It names everything by string id, so it does not depend on the content's numbers. Only the
//! server holds one, because it says what is in each chest.

mod entries;
mod object;
mod prefab;
mod properties;
mod zone;

pub use entries::{Diff, MapEntry, Omission};
pub use object::{Details, Object, ObjectKind, Stance};
pub use prefab::{Prefab, Prefabs};
pub use properties::{Properties, Property};
pub use zone::{MapZone, Switch};

use super::{Generator, Relief};
use crate::base::{ChunkPos, Kind, LocalSlot, Part, Slot};
use crate::content::Content;
use crate::content::pieces::Pattern;
use crate::world::pieces::Piece;
use crate::world::scenery::Plot;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

/// The id of a type, or the name of a point or a zone.
pub type Id = Arc<str>;

const MOST_PIECES: usize = 1_000_000;
const MOST_OBJECTS: usize = 200_000;
/// Under a chunk's limit on props, with room for a ruin.
const MOST_OBJECTS_IN_A_CHUNK: usize = 4000;
const MOST_CHARACTERS: usize = 2000;
/// Half of what a world can have, which leaves the rest to scripts.
const MOST_ZONES: usize = 128;
const MOST_SCULPTED_CHUNKS: usize = 2048;
/// A chunk has the vertices of its north and west borders, and its neighbours have the others.
const VERTICES: usize = 64 * 64;

/// A piece, as a map names it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct MapPiece {
    /// What it is.
    pub kind: Kind,
    /// As its slot stores it.
    pub pattern: Pattern,
    /// The id of its material.
    pub material: Id,
}

impl MapPiece {
    pub(crate) fn of(piece: Piece, content: &Content) -> Self {
        let shape = &content[piece.shape];
        let material = content[piece.material].id.as_str().into();
        Self { kind: shape.kind, pattern: shape.pattern, material }
    }

    /// Those of some pieces whose shape and material the content has.
    pub(crate) fn known<'a>(
        pieces: impl Iterator<Item = (Slot, &'a Self)>,
        content: &Content,
    ) -> Vec<(Slot, Piece)> {
        pieces.filter_map(|(slot, piece)| Some((slot, piece.piece(slot.part, content)?))).collect()
    }

    /// `None` if the content lacks its shape or its material.
    pub(crate) fn piece(&self, part: Part, content: &Content) -> Option<Piece> {
        let shape = content.shapes.find(self.kind, part, self.pattern)?;
        Some(Piece::new(shape, content.material_id(&self.material)?))
    }
}

/// A map's part of one chunk.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
struct MapChunk {
    pieces: BTreeMap<LocalSlot, MapPiece>,
    objects: BTreeSet<Object>,
    omissions: BTreeSet<Omission>,
    /// How far each vertex is above the land that the map started from. Empty if none is.
    raised_cm: Vec<i16>,
}

/// A hand-made place. A copy shares every chunk that it has not changed, so it is cheap.
#[derive(Clone, Debug, PartialEq)]
pub struct Map {
    generator: Generator,
    relief: Option<Arc<Relief>>,
    /// The comments of its file.
    pub(crate) comments: Vec<String>,
    chunks: BTreeMap<ChunkPos, Arc<MapChunk>>,
    zones: BTreeMap<Id, Arc<MapZone>>,
}

impl Map {
    /// One that has only its land. An imported generator takes a relief, and no other does.
    pub fn new(generator: Generator, relief: Option<Arc<Relief>>) -> Self {
        assert_eq!(generator.is_imported(), relief.is_some());
        let (chunks, zones) = Default::default();
        Self { generator, relief, comments: Vec::new(), chunks, zones }
    }

    /// What its land comes from.
    pub fn generator(&self) -> Generator {
        self.generator
    }

    /// Its imported terrain.
    pub fn relief(&self) -> Option<&Arc<Relief>> {
        self.relief.as_ref()
    }

    /// The chunks in which it has anything.
    pub(crate) fn chunks(&self) -> impl Iterator<Item = ChunkPos> + '_ {
        self.chunks.keys().copied()
    }

    /// Every piece, chunk by chunk.
    pub fn pieces(&self) -> impl Iterator<Item = (Slot, &MapPiece)> {
        self.chunks().flat_map(|pos| self.pieces_in(pos))
    }

    pub(crate) fn pieces_in(&self, pos: ChunkPos) -> impl Iterator<Item = (Slot, &MapPiece)> {
        let pieces = self.chunks.get(&pos).into_iter().flat_map(|chunk| &chunk.pieces);
        pieces.map(move |(slot, piece)| (slot.within(pos), piece))
    }

    pub(crate) fn piece(&self, slot: Slot) -> Option<&MapPiece> {
        let (pos, local) = slot.locate()?;
        self.chunks.get(&pos)?.pieces.get(&local)
    }

    /// Every object, chunk by chunk.
    pub fn objects(&self) -> impl Iterator<Item = &Object> {
        self.chunks.values().flat_map(|chunk| &chunk.objects)
    }

    pub(crate) fn objects_in(&self, pos: ChunkPos) -> impl Iterator<Item = &Object> {
        self.chunks.get(&pos).into_iter().flat_map(|chunk| &chunk.objects)
    }

    /// The objects of one kind in a chunk. It skips only the kinds that sort before that one.
    pub(crate) fn objects_of(
        &self,
        kind: ObjectKind,
        pos: ChunkPos,
    ) -> impl Iterator<Item = &Object> {
        let from_kind = self.objects_in(pos).skip_while(move |object| object.kind < kind);
        from_kind.take_while(move |object| object.kind == kind)
    }

    /// The scenery that it plants on a plot.
    pub(crate) fn planted(&self, plot: Plot) -> Option<&Object> {
        let mut all = self.objects_of(ObjectKind::Scenery, plot.locate().0);
        all.find(|object| Plot::under(object.stance.level()) == plot)
    }

    /// What the seed would have added, and it leaves out.
    pub(crate) fn omissions(&self) -> impl Iterator<Item = Omission> + '_ {
        self.chunks.values().flat_map(|chunk| &chunk.omissions).copied()
    }

    pub(crate) fn omits(&self, omission: Omission) -> bool {
        self.chunks.get(&omission.chunk()).is_some_and(|chunk| chunk.omissions.contains(&omission))
    }

    /// Every zone, in order of name.
    pub fn zones(&self) -> impl Iterator<Item = (&Id, &MapZone)> {
        self.zones.iter().map(|(name, zone)| (name, &**zone))
    }

    /// The zone that has a name.
    pub fn zone(&self, name: &str) -> Option<&MapZone> {
        self.zones.get(name).map(|zone| &**zone)
    }

    /// How far the vertex at whole metres is above the land that the map started from.
    pub(crate) fn raised_cm(&self, x: i32, z: i32) -> i16 {
        let (pos, index) = locate_vertex(x, z);
        self.chunks.get(&pos).and_then(|chunk| chunk.raised_cm.get(index).copied()).unwrap_or(0)
    }

    /// The same for a chunk's vertices, row by row. It is empty if none is raised.
    pub(crate) fn raised_in(&self, pos: ChunkPos) -> &[i16] {
        self.chunks.get(&pos).map_or(&[], |chunk| &chunk.raised_cm)
    }

    /// The height of the vertex at whole metres.
    pub fn height_cm(&self, x: i32, z: i32) -> i16 {
        let most_cm = (Relief::MOST_M * 100.0) as i32;
        let land_cm = match &self.relief {
            Some(relief) => relief.height_cm(x, z),
            None => self.generator.height_cm(x, z),
        };
        (i32::from(land_cm) + i32::from(self.raised_cm(x, z))).clamp(-most_cm, most_cm) as i16
    }

    /// Moves a vertex up or down, as far as its limit. One outside the world stays.
    pub(crate) fn raise(&mut self, x: i32, z: i32, by_cm: i32) {
        let (pos, index) = locate_vertex(x, z);
        if by_cm != 0 && pos.is_in_world() {
            let raised_cm = &mut self.chunk_mut(pos).raised_cm;
            raised_cm.resize(VERTICES, 0);
            let sum = i32::from(raised_cm[index]) + by_cm;
            raised_cm[index] = sum.clamp(i16::MIN.into(), i16::MAX.into()) as i16;
        }
    }

    /// Whether any vertex of a chunk may be raised, on its borders too.
    pub(crate) fn sculpts(&self, pos: ChunkPos) -> bool {
        let south_east = ChunkPos { x: pos.x + 1, z: pos.z + 1 };
        pos.up_to(south_east).any(|pos| !self.raised_in(pos).is_empty())
    }

    /// Drops what changes have left empty, so that maps which mean the same are equal.
    pub(crate) fn tidy(&mut self) {
        self.chunks.retain(|_, chunk| {
            // One that another map shares has not changed.
            let Some(chunk) = Arc::get_mut(chunk) else { return true };
            if chunk.raised_cm.iter().all(|&cm| cm == 0) {
                chunk.raised_cm = Vec::new();
            }
            *chunk != MapChunk::default()
        });
    }

    /// Says which limit it is over, if any.
    pub(crate) fn check_limits(&self) -> Result<(), String> {
        let total = |count: fn(&MapChunk) -> usize| self.chunks.values().map(|c| count(c)).sum();
        let fullest = self.chunks.values().map(|chunk| chunk.objects.len()).max().unwrap_or(0);
        let characters = self.chunks().flat_map(|pos| self.objects_of(ObjectKind::Character, pos));
        let sculpted = total(|chunk| usize::from(!chunk.raised_cm.is_empty()));
        for (count, limit, what) in [
            (total(|chunk| chunk.pieces.len()), MOST_PIECES, "pieces"),
            (total(|chunk| chunk.objects.len()), MOST_OBJECTS, "objects"),
            (fullest, MOST_OBJECTS_IN_A_CHUNK, "objects in one chunk"),
            (characters.count(), MOST_CHARACTERS, "characters"),
            (self.zones.len(), MOST_ZONES, "zones"),
            (sculpted, MOST_SCULPTED_CHUNKS, "chunks of sculpted ground"),
        ] {
            if count > limit {
                return Err(format!("a map can have {limit} {what}"));
            }
        }
        Ok(())
    }

    fn chunk_mut(&mut self, pos: ChunkPos) -> &mut MapChunk {
        Arc::make_mut(self.chunks.entry(pos).or_default())
    }
}

fn locate_vertex(x: i32, z: i32) -> (ChunkPos, usize) {
    (ChunkPos { x: x >> 6, z: z >> 6 }, ((z & 63) * 64 + (x & 63)) as usize)
}

/// Checks an id, or the name of a point, a zone, a property or a prefab.
pub fn check_name(name: &str) -> Result<(), String> {
    let is_plain = |letter: char| matches!(letter, 'a'..='z' | '0'..='9' | '_');
    if (1..=48).contains(&name.len()) && name.chars().all(is_plain) {
        Ok(())
    } else {
        let shown = String::from_iter(name.chars().take(60));
        Err(format!("the name {shown:?} must be 1 to 48 of a-z, 0-9 and _"))
    }
}
