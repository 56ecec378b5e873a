//! Puts a map's pieces, objects and zones into a world, and lets a game read a map and use prefabs.
//!
//! From then on they are ordinary things, and are saved as any are. Only a map's ground, scenery
//! and dens are read from it for as long as its world lasts.

use super::Realm;
use super::things::Doer;
use crate::base::{CELL_M, Cell, CharacterId, ChunkPos, Part, Ray, Refusal, Slot};
use crate::content::props::turn;
use crate::mechanics::items::free_place;
use crate::mechanics::monsters::Keeping;
use crate::mechanics::zones::{Zone, ZoneChanges};
use crate::world::items::{Item, ItemEvent, LIFT_M};
use crate::world::map::{MapPiece, Object, ObjectKind, Properties};
use crate::world::pieces::Piece;
use crate::world::props::{Placed, Pose, Prop, PropId};
use crate::world::things::{Record, ThingId};
use crate::world::{Area, GeometryChange, Surface, World};
use glam::Vec3;

/// A named place in a map.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[doc(alias = "SpawnPoint")]
pub struct Point {
    /// Several can have one name.
    pub name: String,
    /// Where it is.
    pub position: Vec3,
    /// Which way it faces, clockwise from north.
    pub radians: f32,
    /// What its maker has said of it.
    pub properties: Properties,
}

/// What an object has become in a world.
#[derive(Clone, Copy, Debug)]
pub(super) enum Stamped {
    Thing(ThingId),
    Character(CharacterId),
}

impl Realm {
    /// Players start and respawn at the points of this name, unless the game has a spawn rule.
    pub(super) const SPAWN: &str = "spawn";

    /// The points of the world's map that have a name, in an order that does not change.
    pub fn points(&self, name: &str) -> Vec<Point> {
        let Some(map) = self.world.map() else { return Vec::new() };
        let all = map.chunks().flat_map(|pos| map.objects_of(ObjectKind::Point, pos));
        let point = |object: &Object| Point {
            name: name.to_owned(),
            position: object.stance.foot(&self.world),
            radians: object.stance.yaw().radians(),
            properties: object.details.properties.clone(),
        };
        all.filter(|object| *object.id == *name).map(point).collect()
    }

    /// The properties that the world's map gives a zone. `None` if it has no zone of that name.
    pub fn zone_properties(&self, name: &str) -> Option<&Properties> {
        Some(&self.world.map()?.zone(name)?.properties)
    }

    /// Puts a prefab down after some clockwise quarter turns, with the middle of its base at the
    /// corner of cells that is nearest to a point, on the level at or under that.
    ///
    /// A slot that is taken keeps what it has, and whatever nothing holds up falls.
    pub fn place_prefab(&mut self, id: &str, point: Vec3, quarters: u8) -> Result<(), Refusal> {
        let prefab = self.game.prefabs().get(id).ok_or_else(|| Refusal::unknown("prefab", id))?;
        let cell = Slot::cell_at(point + Vec3::new(CELL_M.x / 2.0, LIFT_M, CELL_M.z / 2.0));
        if !point.is_finite() || !(Slot { cell, part: Part::Floor }).is_in_world() {
            return Err(Refusal::OutsideWorld);
        }
        let prefab = prefab.turned(quarters).moved(cell);
        let [low, high] = prefab.span().map(ChunkPos::of_cell);
        self.require_chunks(low.up_to(high))?;
        let pieces = prefab.pieces.iter().map(|(slot, piece)| (*slot, piece));
        self.stamp_pieces(&MapPiece::known(pieces, self.content()));
        let objects = prefab.objects.into_iter().map(|object| object.based_on(cell, &self.world));
        let objects = Vec::from_iter(objects.filter(|object| object.stance.check().is_ok()));
        self.stamp_objects(objects.iter(), None);
        self.tell_of_things(Doer::NOBODY);
        Ok(())
    }

    /// How many pieces and objects a prefab has, for a script's budget.
    #[doc(hidden)]
    pub fn prefab_size(&self, id: &str) -> usize {
        self.game.prefabs().get(id).map_or(0, |prefab| prefab.len())
    }

    /// Puts the whole of its map into a world that has just been made.
    pub(super) fn stamp_map(&mut self) {
        let Some(map) = self.world.map().cloned() else { return };
        // Nobody has seen them stand, so nobody hears of those that fall.
        self.world.build_all(&MapPiece::known(map.pieces(), self.content()));
        self.stamp_objects(map.objects(), None);
        let zones = map.zones().map(|(name, zone)| (name.to_string(), Some(Zone::from(zone))));
        self.state_mut::<ZoneChanges>().0.extend(zones);
        self.tell_of_things(Doer::NOBODY);
        // Every client gets snapshots of it.
        self.world.take_events();
    }

    pub(super) fn stamp_pieces(&mut self, pieces: &[(Slot, Piece)]) {
        let fallen = self.world.build_all(pieces);
        self.world.report(GeometryChange::Pieces(pieces.iter().map(|&(slot, _)| slot).collect()));
        self.after_collapse(None, fallen);
    }

    /// Adds some objects, or those of them that would be in an area.
    pub(super) fn stamp_objects<'a>(
        &mut self,
        objects: impl Iterator<Item = &'a Object>,
        area: Option<Area>,
    ) {
        for object in lowest_first(objects) {
            self.stamp_object(object, floor_under(object, &self.world), area);
        }
        self.react_to_geometry();
    }

    /// Adds an object on a floor at some height, or on the terrain. `None` if it is outside the
    /// area, if the content lacks its type, or if it is of a kind that is read from the map.
    pub(super) fn stamp_object(
        &mut self,
        object: &Object,
        floor_m: Option<f32>,
        area: Option<Area>,
    ) -> Option<Stamped> {
        let content = self.content().clone();
        let (level, yaw) = (object.stance.level(), object.stance.yaw());
        let foot = level.with_y(floor_m.unwrap_or_else(|| self.world.ground(level.x, level.z)));
        // By the point that a zone's reset clears it by, so that it is never there twice.
        let is_wanted = |point| area.is_none_or(|area| area.contains(point));
        let thing = match object.kind {
            ObjectKind::Point | ObjectKind::Den | ObjectKind::Scenery => return None,
            ObjectKind::Character => {
                let kind = content.monster_kind(&object.id).filter(|_| is_wanted(foot))?;
                let level = object.level_of(&content[kind]);
                let added = self.with_monsters(|monsters, context| {
                    monsters.add(context, kind, foot, level, Keeping::Saved)
                });
                let id = added.ok()?;
                let character = self.characters.get_mut(id)?;
                (character.controls.look.yaw, character.body.grounded) = (yaw, true);
                return Some(Stamped::Character(id));
            }
            ObjectKind::Prop => {
                let kind = content.prop_kind(&object.id)?;
                let prop = match floor_m {
                    // Off the ground it has no roots, so it falls with its floor.
                    Some(_) => Prop {
                        rooted: false,
                        ..Prop::new(&content, kind, Pose::new(foot, turn(yaw)))
                    },
                    None => self.world.standing(kind, level, turn(yaw)),
                };
                if !is_wanted(
                    Placed::new(&content, PropId::PREDICTED, prop.clone(), prop.pose).centre(),
                ) {
                    return None;
                }
                let id = self.props.add(&mut self.world, prop)?;
                let thing = ThingId::from(self.world.prop(id)?);
                // With a record, it is still told of when its last fragment goes.
                self.world.set_record(thing, Record::default());
                thing
            }
            ObjectKind::Placed | ObjectKind::Item => {
                let item = Item::of_object(object, &content).filter(|_| is_wanted(foot))?;
                let pos = free_place(self.scene(), level)?;
                // Not through the queue of expiry: a map's loose items lie until they are taken.
                let is_added =
                    self.world.record_item(pos, ItemEvent::Added(item.at_height(floor_m)));
                is_added.then_some(ThingId::from(pos))?
            }
        };
        for (slot, stack) in (0..).zip(object.roll_contents(&content, &mut self.rng)) {
            self.world.store(thing, slot, Some(stack));
        }
        Some(Stamped::Thing(thing))
    }
}

/// So that each finds what it stands on.
pub(super) fn lowest_first<'a>(objects: impl Iterator<Item = &'a Object>) -> Vec<&'a Object> {
    let mut objects = Vec::from_iter(objects);
    objects.sort_by_key(|object| (object.stance.y_cm, object.kind));
    objects
}

/// The height of the piece or the prop that is under an object. `None` if only the terrain is.
pub(super) fn floor_under(object: &Object, world: &World) -> Option<f32> {
    let down = Ray { origin: object.stance.foot(world) + Vec3::Y * LIFT_M, direction: Vec3::NEG_Y };
    let hit = world.scene().cast(down, 1100.0, 0.0, false)?;
    match hit.surface {
        Surface::Piece(..) => Some(down.at(hit.distance_m).y),
        // One that is on the terrain may reach into its neighbour, as a ruin's walls do.
        Surface::Prop(..) if object.stance.y_cm.is_some() => Some(down.at(hit.distance_m).y),
        _ => None,
    }
}

impl Object {
    /// A prefab's object whose base is at a cell's level. What stood on the terrain now stands on
    /// that base, if that is higher.
    pub(super) fn based_on(mut self, cell: Cell, world: &World) -> Self {
        let base_m = cell.y as f32 * CELL_M.y;
        let is_lifted =
            base_m > self.stance.foot(world).y + LIFT_M && self.kind != ObjectKind::Scenery;
        if self.stance.y_cm.is_none() && is_lifted {
            self.stance.y_cm = Some((base_m * 100.0) as i32);
        }
        self
    }
}
