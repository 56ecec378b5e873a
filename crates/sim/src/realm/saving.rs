//! Starts from a save, and hands what has changed to the next.

use super::Realm;
use crate::saves::{Capture, GENERATOR_VERSION, Layers, SavedLayer, SavedWorld};
use crate::scenery::Plot;
use crate::world::{ChunkPos, Misfit, Relief};
use crate::{Game, World};
use std::collections::BTreeMap;
use std::sync::Arc;

#[doc(hidden)]
impl Realm {
    /// A saved world, with its resident layers. The `shelved` chunks have others in the store. An
    /// error goes on from the words "the save".
    pub fn restore(
        game: Game,
        saved: SavedWorld,
        relief: Option<Arc<Relief>>,
        resident: Vec<(ChunkPos, SavedLayer)>,
        shelved: impl IntoIterator<Item = ChunkPos>,
        seed: u64,
    ) -> Result<Self, String> {
        let state = game.world_state().restored(saved.state)?;
        let mut world = World::whole(game.content().clone(), saved.generator, relief);
        world.shelved.extend(shelved);
        let mut chunks = BTreeMap::new();
        for (pos, layer) in resident {
            if let Some(held) = layer.holdings() {
                world.tenure.chunks.insert(pos, held);
                continue;
            }
            let chunk = chunks.entry(pos).or_insert_with(|| world.generate(pos));
            chunk.pristine = false;
            layer
                .restore(chunk, game.content())
                .map_err(|Misfit| format!("is damaged in chunk {}, {}", pos.x, pos.z))?;
        }
        chunks.into_values().for_each(|chunk| _ = world.insert(chunk));
        // Nothing is brought down, because what holds it up may only be missing from the content.
        world.find_anchors();
        world.take_stock();
        Ok(Self {
            world,
            state,
            next_prop: saved.next_prop,
            ..Self::starting_at(game, saved.generator, seed ^ saved.tick.0, saved.tick)
        })
    }

    /// What it has once, as that is saved, but for the game's own state.
    pub fn saved(&self) -> SavedWorld {
        let (generator, tick, next_prop) = (self.world.generator(), self.now, self.next_prop);
        SavedWorld {
            generator_version: GENERATOR_VERSION,
            generator,
            tick,
            next_prop,
            state: Default::default(),
        }
    }

    /// Takes the layers that have changed since the last call. If their save fails, hand the list
    /// that comes with them to [`unsave`](Self::unsave).
    pub fn take_unsaved(&mut self) -> (Vec<Capture>, Vec<(ChunkPos, Layers)>) {
        let mut changed: Vec<_> = self.world.unsaved.drain().collect();
        changed.sort_unstable_by_key(|it| it.0);
        let capture = |pos, layer| {
            Capture::new(pos, layer, &self.world, |index| self.regrows_at(Plot::within(pos, index)))
        };
        let captures =
            changed.iter().flat_map(|&(pos, layers)| layers.iter().map(move |it| capture(pos, it)));
        (captures.collect(), changed)
    }

    /// Counts some layers as changed again.
    pub fn unsave(&mut self, changed: &[(ChunkPos, Layers)]) {
        changed
            .iter()
            .for_each(|&(pos, layers)| self.world.unsaved.entry(pos).or_default().0 |= layers.0);
    }
}
