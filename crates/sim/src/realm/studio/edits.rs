//! What each edit does to a map.

use super::mirror::Mirror;
use crate::base::{Cell, ChunkPos, Part, Refusal, Rng, Slot, boxes_touch, mix};
use crate::mechanics::editor::{Brush, Inspected, MapEdit, Selection, Target};
use crate::mechanics::monsters::seeds_den;
use crate::world::map::{
    Details, Id, Map, MapEntry, MapPiece, MapZone, Object, ObjectKind, Omission, Prefab, Stance,
    check_name,
};
use crate::world::pieces::Piece;
use crate::world::planting::scenery_id;
use crate::world::scenery::Plot;
use crate::world::{Chunk, Heights, World};
use glam::Vec3;

/// Nothing of a ruin or its yard is further from its middle.
const RUIN_REACH_M: f32 = 20.0;
/// A client has an object's foot to within this distance, as seen from above.
const TARGET_SLACK_M: f32 = 0.5;

/// From the cause of a mistake in a map.
pub(super) fn refusal(cause: String) -> Refusal {
    let mut letters = cause.chars();
    let first = letters.next().map(|letter| letter.to_ascii_uppercase());
    Refusal::because(String::from_iter(first.into_iter().chain(letters)))
}

/// A copy of a map, which one request changes.
pub(super) struct Draft<'a> {
    map: Map,
    /// The map as it was, but with the ruins that this request has adopted.
    adopted: Map,
    /// It mirrors the map as it was.
    world: &'a World,
}

impl<'a> Draft<'a> {
    pub fn new(map: &Map, world: &'a World) -> Self {
        Self { map: map.clone(), adopted: map.clone(), world }
    }

    pub fn replace(&mut self, map: &Map) {
        self.map = map.clone();
    }

    /// The map with only its new ruins, and with all of the edit.
    pub fn finish(mut self) -> Result<[Map; 2], Refusal> {
        self.adopted.tidy();
        self.map.tidy();
        self.map.check_limits().map_err(refusal)?;
        Ok([self.adopted, self.map])
    }

    pub fn edit(&mut self, edit: MapEdit) -> Result<(), Refusal> {
        let content = self.world.content();
        match edit {
            MapEdit::Build(slot, shape, material) => {
                let piece = Piece::new(shape, material);
                if !slot.is_in_world() {
                    return Err(Refusal::OutsideWorld);
                } else if !piece.fits(content, slot.part) {
                    return Err(Refusal::UnknownShape);
                }
                self.adopt_ruins(slot.bounds(0.0));
                self.build(slot, MapPiece::of(piece, content));
            }
            MapEdit::Place(object) => self.place(object)?,
            MapEdit::PlaceRuin(id, stance) => {
                stance.check().map_err(refusal)?;
                let objects = content.ruin_objects(&id, stance);
                for object in objects.ok_or_else(|| Refusal::unknown("ruin", &id))? {
                    self.place(object)?;
                }
            }
            MapEdit::Move(target, stance) => {
                let object = self.take(&target)?;
                self.place(Object { stance, ..object })?;
            }
            MapEdit::Describe(target, name, details) => self.describe(&target, name, details)?,
            MapEdit::SetZone { was, name, zone } => self.set_zone(was, name, zone)?,
            MapEdit::Delete(target) => self.delete(&target)?,
            MapEdit::Sculpt(brush) => {
                self.adopt_ruins(circle(brush.centre, brush.radius_m)?);
                brush.dab(&mut self.map);
            }
            MapEdit::Scatter { scenery, centre, radius_m } => {
                self.scatter(scenery.as_deref(), centre, radius_m)?
            }
            MapEdit::DeleteAll(selection) => {
                let selected = self.select(selection)?;
                for (slot, _) in selected.pieces {
                    self.map.remove_piece(slot);
                }
                selected.objects.into_iter().for_each(|object| self.remove(object));
            }
            MapEdit::Paste { .. } | MapEdit::Revert => unreachable!("the studio has their sources"),
        }
        Ok(())
    }

    pub fn inspect(&mut self, target: &Target) -> Result<Inspected, Refusal> {
        match target {
            Target::Zone(name) => {
                let zone = self.map.zone(name).ok_or(Refusal::Gone)?;
                Ok(Inspected::Zone(name.clone(), zone.clone()))
            }
            _ => self.find(target).map(Inspected::Object),
        }
    }

    /// What is in a box, around the middle of its base.
    pub fn copy(&mut self, selection: Selection, mirror: &Mirror) -> Result<Prefab, Refusal> {
        let mut copy = self.select(selection)?;
        if copy.len() == 0 {
            return Err(Refusal::because("There is nothing in that box"));
        } else if copy.len() > Prefab::MOST_ENTRIES {
            let limit = Prefab::MOST_ENTRIES;
            return Err(Refusal::because(format!("A copy can have {limit} pieces and objects")));
        }
        // Its floor may have been built or deleted since it was put there.
        for object in &mut copy.objects {
            if let Some(floor_m) = mirror.floor_of(object) {
                object.stance.y_cm = floor_m.map(|floor_m| (floor_m * 100.0).round() as i32);
            }
        }
        // Two that differed only in those heights are now the same.
        copy.objects.sort();
        copy.objects.dedup();
        let copy = copy.moved(-selection.origin());
        let fits = copy.pieces.iter().all(|(slot, _)| slot.is_in_world())
            && copy.objects.iter().all(|object| object.stance.check().is_ok());
        if fits { Ok(copy) } else { Err(Refusal::because("That box is too tall to copy")) }
    }

    pub fn paste(&mut self, prefab: &Prefab, cell: Cell, quarters: u8) -> Result<(), Refusal> {
        if !(Slot { cell, part: Part::Floor }).is_in_world() {
            return Err(Refusal::OutsideWorld);
        }
        let pasted = prefab.turned(quarters).moved(cell);
        let [low, high] = pasted.span();
        self.adopt_ruins(Selection { low, high }.bounds());
        for (slot, piece) in pasted.pieces {
            if !slot.is_in_world() {
                return Err(Refusal::OutsideWorld);
            }
            self.build(slot, piece);
        }
        for object in pasted.objects {
            let object = object.based_on(cell, self.world);
            object.stance.check().map_err(refusal)?;
            // One that is there already, or a tree whose plot is taken, is just left out.
            self.map.insert(MapEntry::Object(fitted(object)));
        }
        Ok(())
    }

    fn build(&mut self, slot: Slot, piece: MapPiece) {
        self.map.remove_piece(slot);
        self.map.insert(MapEntry::Piece(slot, piece));
    }

    fn place(&mut self, object: Object) -> Result<(), Refusal> {
        object
            .check()
            .and_then(|()| object.check_against(self.world.content()))
            .map_err(refusal)?;
        let foot = object.stance.foot(self.world);
        self.adopt_ruins([foot, foot]);
        let is_scenery = object.kind == ObjectKind::Scenery;
        match self.map.insert(MapEntry::Object(fitted(object))) {
            true => Ok(()),
            false if is_scenery => {
                Err(Refusal::because("A square of 8 m has room for one of these"))
            }
            false => Err(Refusal::because("That is there already")),
        }
    }

    fn describe(&mut self, target: &Target, name: Id, details: Details) -> Result<(), Refusal> {
        let object = self.take(target)?;
        let id = if object.kind == ObjectKind::Point { name } else { object.id.clone() };
        self.place(Object { id, details, ..object })
    }

    fn set_zone(&mut self, was: Option<Id>, name: Id, zone: MapZone) -> Result<(), Refusal> {
        check_name(&name).and_then(|()| zone.check()).map_err(refusal)?;
        if was.is_some_and(|was| !self.map.remove_zone(&was)) {
            return Err(Refusal::Gone);
        }
        let is_taken = Refusal::because(format!("There is a zone {name:?} already"));
        if self.map.insert(MapEntry::Zone(name, zone.into())) { Ok(()) } else { Err(is_taken) }
    }

    fn delete(&mut self, target: &Target) -> Result<(), Refusal> {
        let was_there = match target {
            Target::Piece(slot) if !slot.is_in_world() => false,
            Target::Piece(slot) => {
                self.adopt_ruins(slot.bounds(0.0));
                self.map.remove_piece(*slot)
            }
            Target::Zone(name) => self.map.remove_zone(name),
            Target::Object(..) => self.take(target).is_ok(),
        };
        if was_there { Ok(()) } else { Err(Refusal::Gone) }
    }

    fn scatter(
        &mut self,
        scenery: Option<&str>,
        centre: Vec3,
        radius_m: u8,
    ) -> Result<(), Refusal> {
        let [first, last] = circle(centre, radius_m)?.map(Plot::under);
        let square =
            (first.z..=last.z).flat_map(|z| (first.x..=last.x).map(move |x| Plot { x, z }));
        for plot in square.filter(|plot| plot.locate().0.is_in_world()) {
            let is_near = plot.middle().distance(centre.with_y(0.0)) < radius_m.into();
            if !is_near && plot != Plot::under(centre) {
                continue;
            }
            match (scenery, self.scenery_on(plot)) {
                (None, Some(object)) => self.remove(object),
                (Some(id), None) => {
                    let mut rng = Rng::new(mix(plot.x as u64) ^ plot.z as u64);
                    let foot = plot.point_at([rng.bits() as u8, rng.bits() as u8]);
                    let stance = Stance::new(foot, false, rng.between(0.0, 360.0));
                    let object = Object::new(ObjectKind::Scenery, id, stance);
                    object.check_against(self.world.content()).map_err(refusal)?;
                    if self.is_free(object.stance.foot(self.world)) {
                        self.map.insert(MapEntry::Object(object));
                    }
                }
                _ => {}
            }
        }
        Ok(())
    }

    /// Whether a tree would stand clear of pieces and props.
    fn is_free(&self, foot: Vec3) -> bool {
        let (scene, mut is_free) = (self.world.scene(), true);
        scene.pieces_near(foot - 1.5, foot + 1.5, |_, _| is_free = false);
        scene.props_near(foot - 1.5, foot + 1.5, |_| is_free = false);
        is_free
    }

    /// The pieces and the objects in a box, the seed's among them.
    fn select(&mut self, selection: Selection) -> Result<Prefab, Refusal> {
        if !selection.is_plausible() {
            let limit = Selection::MOST_CELLS;
            return Err(Refusal::because(format!(
                "A box is in the world, and up to {limit} cells wide"
            )));
        }
        self.adopt_ruins(selection.bounds());
        let mut selected = Prefab::default();
        for pos in selection.chunks() {
            let pieces = self.map.pieces_in(pos).filter(|&(slot, _)| selection.has_slot(slot));
            selected.pieces.extend(pieces.map(|(slot, piece)| (slot, piece.clone())));
            let objects = self.objects_in(pos).into_iter();
            selected.objects.extend(
                objects.filter(|object| selection.has_foot(object.stance.foot(self.world))),
            );
        }
        Ok(selected)
    }

    /// A chunk's objects, with the seed's den and scenery.
    fn objects_in(&self, pos: ChunkPos) -> Vec<Object> {
        let own = self.map.objects_in(pos).filter(|object| object.kind != ObjectKind::Scenery);
        let scenery =
            (0..Plot::PER_CHUNK).filter_map(|index| self.scenery_on(Plot::within(pos, index)));
        own.cloned().chain(seeds_den(pos, self.world)).chain(scenery).collect()
    }

    /// The map's scenery on a plot, or else the seed's.
    fn scenery_on(&self, plot: Plot) -> Option<Object> {
        self.map.planted(plot).cloned().or_else(|| {
            let sown = self.world.sown(plot)?;
            let stance = Stance::new(sown.level, false, sown.facing.radians().to_degrees());
            Some(Object::new(ObjectKind::Scenery, &sown.kind.id, stance))
        })
    }

    fn find(&mut self, target: &Target) -> Result<Object, Refusal> {
        let &Target::Object(kind, ref id, foot) = target else { return Err(Refusal::Malformed) };
        let [first, last] = circle(foot, *Brush::RADII_M.start())?.map(ChunkPos::of_point);
        if kind == ObjectKind::Scenery {
            return self.scenery_on(Plot::under(foot)).ok_or(Refusal::Gone);
        }
        self.adopt_ruins([foot, foot]);
        let is_meant = |object: &Object| {
            (object.kind, &object.id) == (kind, id)
                && object.stance.level().distance(foot.with_y(0.0)) < TARGET_SLACK_M
        };
        let distance_m = |object: &Object| object.stance.foot(self.world).distance(foot);
        let near = first.up_to(last).flat_map(|pos| self.objects_in(pos)).filter(is_meant);
        near.min_by(|a, b| distance_m(a).total_cmp(&distance_m(b))).ok_or(Refusal::Gone)
    }

    fn take(&mut self, target: &Target) -> Result<Object, Refusal> {
        let object = self.find(target)?;
        self.remove(object.clone());
        Ok(object)
    }

    /// Takes out an object, whether it is the map's or the seed's.
    fn remove(&mut self, object: Object) {
        let (kind, pos, plot) =
            (object.kind, object.stance.chunk(), Plot::under(object.stance.level()));
        let was_the_maps = self.map.remove(&MapEntry::Object(object));
        let omission = match kind {
            ObjectKind::Den if !was_the_maps => Omission::Den(pos),
            // Or the seed's would come back in place of the map's.
            ObjectKind::Scenery if self.seed_sows(plot) => Omission::Scenery(plot),
            _ => return,
        };
        self.map.insert(MapEntry::Omission(omission));
    }

    fn seed_sows(&self, plot: Plot) -> bool {
        scenery_id(self.map.generator(), None, plot, self.world.content()).is_some()
    }

    /// Makes the seed's ruins near a box a part of the map, so that they can be edited as the rest is.
    fn adopt_ruins(&mut self, [min, max]: [Vec3; 2]) {
        let chunks =
            ChunkPos::of_point(min - RUIN_REACH_M).up_to(ChunkPos::of_point(max + RUIN_REACH_M));
        for pos in chunks.filter(|pos| pos.is_in_world()) {
            let Some((plot, _)) = self.map.generator().ruin_site(pos) else { continue };
            let yard = [plot.middle() - RUIN_REACH_M, plot.middle() + RUIN_REACH_M];
            let is_near = boxes_touch(yard, [min.with_y(0.0), max.with_y(0.0)]);
            if is_near && !self.map.omits(Omission::Ruin(pos)) {
                let ruin = self.world.generate(pos);
                adopt(&mut self.map, &ruin, self.world);
                adopt(&mut self.adopted, &ruin, self.world);
            }
        }
    }
}

/// Has a map replace the ruin of a freshly generated chunk with entries of its own.
fn adopt(map: &mut Map, ruin: &Chunk, world: &World) {
    let (pos, side) = (ruin.pos(), Heights::SIDE as i32);
    map.insert(MapEntry::Omission(Omission::Ruin(pos)));
    for entry in ruin.transcribe(world.content()) {
        map.insert(entry);
    }
    for (index, &moved_cm) in (0..).zip(ruin.heights().all_moved_cm()) {
        map.raise(pos.x * 64 + index % side, pos.z * 64 + index / side, moved_cm.into());
    }
}

/// Scenery goes where its plot lets it stand.
fn fitted(mut object: Object) -> Object {
    if object.kind == ObjectKind::Scenery {
        let level = object.stance.level();
        let foot = Plot::under(level).nearest_foot(level);
        object.stance = Stance::new(foot, false, object.stance.turn_deg.into());
    }
    object
}

/// The box around a brush's circle, if a client may ask for that.
fn circle(centre: Vec3, radius_m: u8) -> Result<[Vec3; 2], Refusal> {
    if !centre.is_finite() || !ChunkPos::of_point(centre).is_in_world() {
        return Err(Refusal::OutsideWorld);
    } else if !Brush::RADII_M.contains(&radius_m) {
        return Err(Refusal::Malformed);
    }
    Ok([centre - f32::from(radius_m), centre + f32::from(radius_m)])
}
