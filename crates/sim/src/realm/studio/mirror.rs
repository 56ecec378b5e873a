//! Keeps the editor's world as its map would start one, by ordinary chunk events.

use crate::base::{Cell, ChunkPos, Slot};
use crate::realm::Realm;
use crate::realm::stamping::{Stamped, floor_under, lowest_first};
use crate::world::items::{ItemEvent, ItemPos};
use crate::world::map::{Diff, Map, MapEntry, MapPiece, Object, ObjectKind, Omission};
use crate::world::pieces::{Piece, PieceEvent};
use crate::world::props::PropEvent;
use crate::world::scenery::Plot;
use crate::world::things::ThingId;
use crate::world::{ChunkEvent, Patch, World};
use glam::Vec3;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

/// An object may stand on something that is this many cells from its own, as a wide prop does.
const SUPPORT_CELLS: i32 = 2;

#[derive(Clone, Copy)]
struct Shown {
    stamped: Stamped,
    floor_m: Option<f32>,
}

/// What each of the map's objects is in the world.
#[derive(Default)]
pub(super) struct Mirror(BTreeMap<Object, Shown>);

impl Mirror {
    /// Puts a whole map into a world that has just been made from it.
    pub fn of(map: &Map, realm: &mut Realm) -> Self {
        let mut mirror = Self::default();
        for (slot, piece) in MapPiece::known(map.pieces(), realm.content()) {
            set_piece(&mut realm.world, slot, Some(piece));
        }
        mirror.show(realm, map.objects());
        // Every client gets snapshots of it.
        realm.world.take_events();
        mirror
    }

    /// The height of the floor that an object stands on, if it is in the world.
    pub fn floor_of(&self, object: &Object) -> Option<Option<f32>> {
        self.0.get(object).map(|shown| shown.floor_m)
    }

    pub fn follow(&mut self, realm: &mut Realm, before: &Map, map: &Arc<Map>) {
        let diff = before.diff(map);
        realm.world.origin.as_mut().expect("the authority has one").map = Some(map.clone());
        let ruins = BTreeSet::from_iter(entries(&diff).filter_map(|entry| match *entry {
            MapEntry::Omission(Omission::Ruin(pos)) => Some(pos),
            _ => None,
        }));
        let disturbed = disturbed_objects(&diff, &ruins, map);
        let removed = diff.removed.iter().filter_map(object_of);
        // A character is moved instead, since clients go on drawing a removed one for a moment.
        let replaced = disturbed.iter().filter(|object| object.kind != ObjectKind::Character);
        for object in removed.chain(replaced.copied()) {
            self.hide(realm, object);
        }

        let world = &mut realm.world;
        // A vertex on a border is in the chunks to its north and west too.
        let sharing = |&([x, z], _): &([i32; 2], i32)| {
            ChunkPos { x: (x - 1) >> 6, z: (z - 1) >> 6 }.up_to(ChunkPos { x: x >> 6, z: z >> 6 })
        };
        for pos in BTreeSet::from_iter(diff.rises.iter().flat_map(sharing)) {
            reshape(world, pos);
        }
        for pos in BTreeSet::from_iter(entries(&diff).filter_map(planted_chunk)) {
            replant(world, pos);
        }
        for &pos in &ruins {
            resow(world, map, pos);
        }
        for entry in entries(&diff) {
            if let &MapEntry::Piece(slot, _) = entry
                && !ruins.contains(&ChunkPos::of_cell(slot.cell))
            {
                let piece =
                    map.piece(slot).and_then(|piece| piece.piece(slot.part, world.content()));
                set_piece(world, slot, piece);
            }
        }
        self.show(realm, diff.added.iter().filter_map(object_of).chain(disturbed));
    }

    fn show<'a>(&mut self, realm: &mut Realm, objects: impl Iterator<Item = &'a Object>) {
        for object in lowest_first(objects) {
            match self.0.get_mut(object) {
                Some(Shown { stamped: Stamped::Character(id), floor_m }) => {
                    *floor_m = floor_under(object, &realm.world);
                    let level = object.stance.level();
                    let foot_m = floor_m.unwrap_or_else(|| realm.world.ground(level.x, level.z));
                    if let Some(character) = realm.characters.get_mut(*id) {
                        character.body.position.y = foot_m;
                    }
                }
                Some(_) => {}
                None => {
                    let floor_m = floor_under(object, &realm.world);
                    if let Some(stamped) = realm.stamp_object(object, floor_m, None) {
                        self.0.insert(object.clone(), Shown { stamped, floor_m });
                    }
                }
            }
        }
        // Nothing reacts to a mirror's changes.
        while realm.world.next_geometry_change().is_some() {}
        realm.world.thing_notes.clear();
    }

    fn hide(&mut self, realm: &mut Realm, object: &Object) {
        match self.0.remove(object).map(|shown| shown.stamped) {
            Some(Stamped::Character(id)) => _ = realm.monsters.remove(&mut realm.characters, id),
            Some(Stamped::Thing(id)) => remove_thing(&mut realm.world, id),
            None => {}
        }
    }
}

fn entries(diff: &Diff) -> impl Iterator<Item = &MapEntry> {
    diff.removed.iter().chain(&diff.added)
}

fn object_of(entry: &MapEntry) -> Option<&Object> {
    if let MapEntry::Object(object) = entry { Some(object) } else { None }
}

fn planted_chunk(entry: &MapEntry) -> Option<ChunkPos> {
    match entry {
        MapEntry::Object(object) if object.kind == ObjectKind::Scenery => {
            Some(object.stance.chunk())
        }
        MapEntry::Omission(Omission::Scenery(plot)) => Some(plot.locate().0),
        _ => None,
    }
}

/// The objects that may stand at another height now, and all of those whose ruin has come or gone.
fn disturbed_objects<'a>(diff: &Diff, ruins: &BTreeSet<ChunkPos>, map: &'a Map) -> Vec<&'a Object> {
    let supports = entries(diff).filter_map(|entry| match entry {
        MapEntry::Piece(slot, _) => Some(slot.cell),
        MapEntry::Object(object) if object.kind == ObjectKind::Prop => {
            Some(Slot::cell_at(object.stance.level()))
        }
        _ => None,
    });
    let ground =
        diff.rises.iter().map(|&([x, z], _)| Slot::cell_at(Vec3::new(x as f32, 0.0, z as f32)));
    let changed = BTreeSet::from_iter(supports.chain(ground).map(|cell| (cell.x, cell.z)));
    let steps = || -SUPPORT_CELLS..=SUPPORT_CELLS;
    let around =
        |&(x, z): &(i32, i32)| steps().flat_map(move |dx| steps().map(move |dz| (x + dx, z + dz)));
    let near = BTreeSet::from_iter(changed.iter().flat_map(around));
    let chunks = near.iter().map(|&(x, z)| ChunkPos::of_cell(Cell::new(x, 0, z)));
    let chunks = BTreeSet::from_iter(chunks.chain(ruins.iter().copied()));
    let is_disturbed = |object: &&Object| {
        let cell = Slot::cell_at(object.stance.level());
        near.contains(&(cell.x, cell.z)) || ruins.contains(&object.stance.chunk())
    };
    chunks.into_iter().flat_map(|pos| map.objects_in(pos)).filter(is_disturbed).collect()
}

/// Nothing falls by this.
fn set_piece(world: &mut World, slot: Slot, piece: Option<Piece>) {
    let Some((pos, local)) = slot.locate() else { return };
    let old = world.open(pos).pieces().get(local);
    if old == piece {
        return;
    }
    // To a client, a piece that is reshaped is not one that breaks.
    if let Some((old, new)) = old.zip(piece).filter(|(old, new)| old.material == new.material) {
        debug_assert_eq!(old, Piece { shape: old.shape, ..new });
        world.record(pos, ChunkEvent::Piece(local, PieceEvent::Reshaped(new.shape)));
        return;
    }
    let events = old.map(|_| PieceEvent::Destroyed).into_iter().chain(piece.map(PieceEvent::Built));
    for event in events {
        world.record(pos, ChunkEvent::Piece(local, event));
    }
}

fn remove_thing(world: &mut World, id: ThingId) {
    if let Some(pos) = id.item() {
        for slot in 0..world.scene().storage(id) {
            world.store(id, slot, None);
        }
        world.record_item(pos, ItemEvent::Removed);
    } else if let Some(prop) = id.prop() {
        world.record(id.chunk, ChunkEvent::Prop(prop, PropEvent::Removed));
    }
}

/// A chunk that is not loaded needs none of these three, because it will be made from the map.
fn reshape(world: &mut World, pos: ChunkPos) {
    let Some(chunk) = world.chunk(pos) else { return };
    let fresh = world.generate_land(pos);
    let rise_cm = |x, z| fresh.heights().cm(x, z).wrapping_sub(chunk.heights().began_cm(x, z));
    if let Some(patch) = Patch::new(false, rise_cm) {
        world.record(pos, ChunkEvent::Patched(patch.into()));
    }
}

fn replant(world: &mut World, pos: ChunkPos) {
    let Some(old) = world.chunk(pos).map(|chunk| chunk.plantings.clone()) else { return };
    let new = world.plantings_of_map(pos);
    for index in (0..Plot::PER_CHUNK).filter(|index| old.get(index) != new.get(index)) {
        world.record(pos, ChunkEvent::Planted(index, new.get(&index).copied()));
    }
}

/// Takes the seed's ruin out of a chunk or puts it back, and brings all its pieces up to date. The
/// map's objects in it have been hidden.
fn resow(world: &mut World, map: &Map, pos: ChunkPos) {
    let fresh = world.generate(pos);
    let chunk = world.open(pos);
    let rise_cm =
        |x, z| fresh.heights().moved_cm(x, z).wrapping_sub(chunk.heights().moved_cm(x, z));
    let yard = Patch::new(true, rise_cm);
    let items = chunk.items().iter().map(|(key, _)| ThingId::from(ItemPos { chunk: pos, key }));
    let props = chunk.props().filter(|placed| placed.id.is_generated()).map(ThingId::from);
    let things = Vec::from_iter(items.chain(props));
    let mut pieces = BTreeMap::from_iter(chunk.pieces().iter().map(|(slot, _)| (slot, None)));

    if let Some(patch) = yard {
        world.record(pos, ChunkEvent::Patched(patch.into()));
    }
    for id in things {
        remove_thing(world, id);
    }
    let own = MapPiece::known(map.pieces_in(pos), world.content());
    pieces
        .extend(own.into_iter().filter_map(|(slot, piece)| Some((slot.locate()?.1, Some(piece)))));
    pieces.extend(fresh.pieces().iter().map(|(slot, piece)| (slot, Some(piece))));
    for (slot, piece) in pieces {
        set_piece(world, slot.within(pos), piece);
    }
    world.add_things_of(&fresh, |_| true);
}
