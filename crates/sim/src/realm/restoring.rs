//! Starts a realm from a save.

use super::{Game, Realm};
use crate::base::{ChunkPos, Tick};
use crate::mechanics::props::PropBodies;
use crate::saves::{Legend, SaveContext, SaveState, SavedLayer, SavedWorld, SetAside};
use crate::world::layers::Layer;
use crate::world::map::Map;
use crate::world::props::PropId;
use crate::world::{Misfit, Origin, Relief, World};
use std::collections::BTreeMap;
use std::sync::Arc;

/// A save that is being read. Each of its errors goes on from the words "the save".
#[doc(hidden)]
pub struct Restoring {
    game: Game,
    saved: SavedWorld,
    context: SaveContext,
    relief: Option<Arc<Relief>>,
    resident: Vec<(ChunkPos, SavedLayer)>,
    shelved: Vec<ChunkPos>,
    set_aside: SetAside,
}

impl Restoring {
    /// From what a world has once.
    pub fn new(
        game: Game,
        saved: SavedWorld,
        relief: Option<Arc<Relief>>,
        map: Option<Arc<Map>>,
        legend: Arc<Legend>,
    ) -> Result<Self, String> {
        let generator = saved.generator().ok_or("was made by a newer version's generator")?;
        let is_of_other_land = map.as_ref().is_some_and(|map| map.generator() != generator);
        if generator.is_imported() != relief.is_some() || is_of_other_land {
            return Err("is damaged".to_owned());
        } else if game.content().is_disposable() && !saved.is_disposable {
            return Err("is of a world that lasts, and this content says `disposable = true`: choose another `world`".to_owned());
        }
        let context = SaveContext { content: game.content().clone(), generator, map, legend };

        Ok(Self {
            game,
            saved,
            context,
            relief,
            resident: Vec::new(),
            shelved: Vec::new(),
            set_aside: SetAside::default(),
        })
    }

    /// What its layers are read with.
    pub fn context(&self) -> &SaveContext {
        &self.context
    }

    /// Whether layers of a kind have to be read now. One that stays in the store is read only to
    /// name what it sets aside.
    pub fn needs(&self, layer: Layer) -> bool {
        layer.is_resident() || self.must_check()
    }

    /// Takes one of the save's layers, with what it holds if that is [needed](Self::needs).
    pub fn add(&mut self, pos: ChunkPos, layer: Layer, saved: Option<SavedLayer>) {
        debug_assert_eq!(saved.is_some(), self.needs(layer));
        if let Some(saved) = saved.as_ref().filter(|_| self.must_check()) {
            self.set_aside.add_layer(saved, &self.context.content);
        }
        match saved {
            Some(saved) if layer.is_resident() => self.resident.push((pos, saved)),
            _ => self.shelved.push(pos),
        }
    }

    /// The realm, and what is not in it because the content has no place for it.
    pub fn finish(self, seed: u64) -> Result<(Realm, SetAside), String> {
        let must_check = self.must_check();
        let Self { game, saved, context, relief, resident, shelved, set_aside } = self;
        let SaveContext { content, generator, map, legend } = context;
        let state = game.world_state().restored(saved.state, &content, legend.clone())?;
        let origin =
            Origin { relief, map, prefabs: game.prefabs().clone(), loot_salt: saved.loot_salt };
        let mut world = World::whole(content.clone(), generator, origin);
        world.shelved.extend(shelved);
        // Format 1 does not say who made it.
        let maker = saved.maker.as_deref().unwrap_or(game.name());
        let mut save =
            SaveState { legend, resets: saved.resets, ..SaveState::new(&content, maker) };
        let mut chunks = BTreeMap::new();
        for (pos, layer) in resident {
            layer
                .restore(pos, &mut world, &mut chunks, &mut save)
                .map_err(|Misfit| format!("is damaged in chunk {}, {}", pos.x, pos.z))?;
        }
        if !set_aside.0.is_empty() || !save.set_aside.is_empty() {
            save.checked_with = None;
        }
        for chunk in chunks.into_values() {
            world.insert(chunk);
        }
        world.recount_ownership();

        let now = Tick(saved.tick);
        let props = PropBodies::new(PropId(saved.next_prop));
        let mut realm =
            Realm { state, save, props, ..Realm::around(world, game, seed ^ now.0, now) };
        if must_check {
            // Pieces may have come back to find their ground gone, or a shape may have lost an
            // edge.
            let fallen = realm.world.review_structures();
            realm.after_collapse(None, fallen);
        } else {
            realm.world.find_anchors();
        }
        realm.restore_residents()?;
        realm.follow_games_map();
        Ok((realm, set_aside))
    }

    fn must_check(&self) -> bool {
        self.saved.checked_with != Some(self.context.content.fingerprint())
    }
}
