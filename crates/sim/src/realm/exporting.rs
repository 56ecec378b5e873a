//! Writes a part of a live world down as a map.

use super::{Chore, Order, Realm, WorkBudget};
use crate::base::{ChunkPos, Refusal, TICK_HZ};
use crate::mechanics::zones::ZoneChanges;
use crate::world::Area;
use crate::world::map::{Map, MapEntry, MapZone, Object, ObjectKind, Omission, Stance};
use crate::world::scenery::Plot;
use glam::Vec3;

/// All must be loaded at once.
const MOST_CHUNKS: usize = 100;
const PATIENCE_TICKS: u32 = 10 * TICK_HZ;

struct Export<F> {
    area: Area,
    ticks_waited: u32,
    take: Option<F>,
}

impl Order {
    /// Has an area loaded, and hands `take` a map of it on the world's own land.
    #[doc(hidden)]
    pub fn export(area: Area, take: impl FnOnce(Map) + Send + 'static) -> Self {
        Self::of_chore(Export { area, ticks_waited: 0, take: Some(take) })
    }
}

impl<F: FnOnce(Map) + Send> Chore for Export<F> {
    fn advance(&mut self, realm: &mut Realm, budget: &mut WorkBudget) -> Result<bool, Refusal> {
        if self.area.chunks().nth(MOST_CHUNKS).is_some() {
            return Err(Refusal::because(format!("An export can touch {MOST_CHUNKS} chunks")));
        }
        budget.spend(u32::MAX);
        if let Err(refusal) = realm.require_chunks(self.area.chunks()) {
            self.ticks_waited += 1;
            return if self.ticks_waited < PATIENCE_TICKS { Ok(false) } else { Err(refusal) };
        }
        let map = realm.transcribe(self.area);
        map.check_limits()
            .map_err(|cause| Refusal::because(format!("That is too much: {cause}")))?;
        self.take.take().expect("it ends only once")(map);
        Ok(true)
    }
}

impl Realm {
    fn transcribe(&mut self, area: Area) -> Map {
        let mut map = Map::new(self.world.generator(), self.world.relief().cloned());
        for pos in area.chunks() {
            self.world.open(pos);
            self.transcribe_ground(&mut map, pos, area);
            for entry in self.entries_of(pos, area) {
                map.insert(entry);
            }
            self.world.unload_if_untouched(pos);
        }
        for (id, mind) in self.monsters.saved().filter(|(_, mind)| area.contains(mind.home)) {
            let Some(character) = self.characters.get(id).or(self.characters.sleeping(id)) else {
                continue;
            };
            let kind = &self.content()[character.monster.expect("only monsters have minds")];
            let is_raised = mind.home.y > self.world.ground(mind.home.x, mind.home.z) + 0.05;
            let turn_deg = character.controls.look.yaw.radians().to_degrees();
            let stance = Stance::new(mind.home, is_raised, turn_deg);
            let mut object = Object::new(ObjectKind::Character, &kind.id, stance);
            if character.stats.level != kind.level {
                object.details.level = character.stats.level;
            }
            map.insert(MapEntry::Object(object));
        }
        for (name, zone) in &self.state::<ZoneChanges>().0 {
            let zone = zone.map(|zone| zone.for_map(self.now));
            let Some(zone) = zone.filter(|zone| area.is_near(zone.area.centre(), 0.0)) else {
                continue;
            };
            // A game may have named one as no map can.
            if crate::world::map::check_name(name).is_ok() {
                let properties = self.zone_properties(name).cloned().unwrap_or_default();
                map.insert(MapEntry::Zone(
                    name.as_str().into(),
                    MapZone { properties, ..zone }.into(),
                ));
            }
        }
        map.tidy();
        map
    }

    /// What has been dug becomes the land that the map begins with.
    fn transcribe_ground(&self, map: &mut Map, pos: ChunkPos, area: Area) {
        for (x, z) in (0..64 * 64).map(|index| (pos.x * 64 + index % 64, pos.z * 64 + index / 64)) {
            if area.is_near(Vec3::new(x as f32, 0.0, z as f32), 1.0) {
                let rise_cm =
                    i32::from(self.world.vertex_cm(x, z).0) - i32::from(map.height_cm(x, z));
                map.raise(x, z, rise_cm);
            }
        }
    }

    fn entries_of(&self, pos: ChunkPos, area: Area) -> Vec<MapEntry> {
        let chunk = self.world.chunk(pos).expect("it has been opened");
        let mut entries = chunk.transcribe(self.content());
        if let Some(map) = self.world.map() {
            let kinds = [ObjectKind::Point, ObjectKind::Den, ObjectKind::Scenery];
            let objects = kinds.into_iter().flat_map(|kind| map.objects_of(kind, pos));
            entries.extend(objects.cloned().map(MapEntry::Object));
            let omissions = map.omissions().filter(|omission| omission.chunk() == pos);
            entries.extend(omissions.map(MapEntry::Omission));
        }
        // What is left of the seed's ruin is among the entries, so the seed must not add it again.
        entries.extend(chunk.has_ruin().then_some(MapEntry::Omission(Omission::Ruin(pos))));
        for plot in chunk.scenery.keys().map(|&index| Plot::within(pos, index)) {
            if self.scene().scenery(plot).is_none() {
                entries.retain(|entry| !is_planted_on(entry, plot));
                entries.push(MapEntry::Omission(Omission::Scenery(plot)));
            }
        }
        entries.retain(|entry| match entry {
            // With the walls along its sides.
            MapEntry::Piece(slot, _) => area.is_near(slot.centre(), 0.1),
            MapEntry::Object(object) => area.is_near(object.stance.level(), 0.0),
            MapEntry::Omission(Omission::Scenery(plot)) => area.is_near(plot.middle(), 4.0),
            MapEntry::Omission(_) | MapEntry::Zone(..) => true,
        });
        entries
    }
}

fn is_planted_on(entry: &MapEntry, plot: Plot) -> bool {
    let MapEntry::Object(object) = entry else { return false };
    object.kind == ObjectKind::Scenery && Plot::under(object.stance.level()) == plot
}
