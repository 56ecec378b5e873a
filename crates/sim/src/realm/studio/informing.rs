//! Tells each player in an editor's world what the world itself does not show.

use super::Studio;
use crate::base::{CharacterId, ChunkPos, TICK_HZ, Ticks};
use crate::mechanics::editor::{Flier, MapNews, Markers, Preview, Problems, Status};
use crate::mechanics::monsters::seeds_den;
use crate::realm::Realm;
use crate::world::map::{Id, Object, ObjectKind, Prefab};
use glam::Vec3;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

/// Finding what would fall looks at every piece, so it waits for a pause in the editing.
const PAUSE: Ticks = Ticks(TICK_HZ / 3);
/// Markers and fliers are looked at this often.
const EVERY_TICKS: u64 = 6;
const MARKER_RINGS: u32 = 3;
/// With these limits, each message is well under 64 KiB.
const MOST_MARKERS: usize = 400;
const MOST_FLIERS: usize = 256;
const MOST_MARKED_SLOTS: usize = 300;
const MOST_UNKNOWN_IDS: usize = 5;

/// What one client has.
#[derive(Default)]
pub(super) struct Told {
    status: Option<Status>,
    problems: Problems,
    markers: Markers,
    previews: BTreeMap<Option<Id>, Arc<Prefab>>,
}

impl Studio {
    pub(super) fn inform(&mut self, realm: &mut Realm) {
        if !self.is_playing && self.changed_at.take_if(|at| realm.now >= *at + PAUSE).is_some() {
            self.problems = self.find_problems(realm);
        }
        self.told.retain(|&id, _| realm.character(id).is_some());
        let is_due = realm.now.0.is_multiple_of(EVERY_TICKS) && !self.is_playing;
        for id in Vec::from_iter(realm.players().map(|(id, _)| id)) {
            for news in self.news_for(id, realm, is_due) {
                realm.send(id, &news);
            }
        }
        if is_due {
            let fliers = realm.players().take(MOST_FLIERS);
            let fliers = fliers.map(|(id, player)| Flier {
                id,
                eye: player.body.eye(),
                look: player.controls.look,
                may_edit: player.may_edit,
            });
            realm.broadcast(&MapNews::Fliers(fliers.collect()));
        }
    }

    fn news_for(&mut self, id: CharacterId, realm: &Realm, is_due: bool) -> Vec<MapNews> {
        let character = realm.character(id).expect("it was just listed");
        let markers =
            (is_due && character.may_edit).then(|| self.markers(realm, character.body.position));
        let told = self.told.entry(id).or_default();
        let mut news = Vec::new();
        let status = Status {
            is_playing: self.is_playing,
            may_edit: character.may_edit,
            is_saved: self.is_saved,
        };
        if told.status.replace(status) != Some(status) {
            news.push(MapNews::Status(status));
        }
        let Some(markers) = markers else { return news };
        if told.markers != markers {
            told.markers = markers.clone();
            news.push(MapNews::Markers(markers));
        }
        if told.problems != self.problems {
            told.problems = self.problems.clone();
            news.push(MapNews::Problems(self.problems.clone()));
        }
        // One at a time, so that many prefabs do not hold the world's events up.
        let copy = self.editors.get(&character.player).and_then(|editor| editor.copy.as_ref());
        let prefabs = self.prefabs.iter().map(|(id, prefab)| (Some(id.clone()), prefab));
        let mut all = copy.map(|copy| (None, copy)).into_iter().chain(prefabs);
        let is_new = |(id, prefab): &(Option<Id>, &Arc<Prefab>)| {
            told.previews.get(id).is_none_or(|known| !Arc::ptr_eq(known, prefab))
        };
        if let Some((id, prefab)) = all.find(is_new) {
            told.previews.insert(id.clone(), prefab.clone());
            news.push(MapNews::Preview(id, Preview::of(prefab, realm.content())));
        }
        news
    }

    fn markers(&self, realm: &Realm, near: Vec3) -> Markers {
        let centre = ChunkPos::of_point(near);
        let mut chunks = Vec::from_iter(centre.square(MARKER_RINGS));
        chunks.sort_by_key(|pos| pos.rings_to(centre));
        let objects = chunks.into_iter().flat_map(|pos| {
            let own = self.map.objects_in(pos).take_while(|object| object.kind <= ObjectKind::Den);
            own.map(Object::bare).chain(seeds_den(pos, &realm.world).as_ref().map(Object::bare))
        });
        let zones = self.map.zones().map(|(name, zone)| (name.clone(), zone.area));
        Markers { objects: objects.take(MOST_MARKERS).collect(), zones: zones.collect() }
    }

    fn find_problems(&self, realm: &mut Realm) -> Problems {
        let mut unsupported_slots = realm.world.unsupported();
        let unsupported = unsupported_slots.len() as u32;
        unsupported_slots.truncate(MOST_MARKED_SLOTS);
        let content = realm.content();
        let materials = self.map.pieces().map(|(_, piece)| &piece.material);
        let materials = materials.filter(|id| content.material_id(id).is_none());
        let objects = self.map.objects().filter(|object| object.check_against(content).is_err());
        let unknown = BTreeSet::from_iter(materials.chain(objects.map(|object| &object.id)));
        let unknown_ids = unknown.into_iter().take(MOST_UNKNOWN_IDS).cloned().collect();
        Problems { unsupported, unsupported_slots, unknown_ids }
    }
}
