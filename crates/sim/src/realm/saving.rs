//! Hands what has changed to the next save.

use super::Realm;
use crate::base::ChunkPos;
use crate::characters::Character;
use crate::saves::{Capture, CharacterSave, Legend, SaveContext, SavedWorld};
use crate::world::layers::Layers;
use crate::world::scenery::Plot;
use std::sync::Arc;

#[doc(hidden)]
impl Realm {
    /// What its rows are read and written with.
    pub fn save_context(&self) -> SaveContext {
        SaveContext {
            content: self.content().clone(),
            generator: self.world.generator(),
            map: self.world.map().cloned(),
            legend: self.save.legend.clone(),
        }
    }

    /// Gives a new world another's legend, for the characters that come from there.
    pub fn set_legend(&mut self, legend: Arc<Legend>) {
        self.save.legend = legend;
    }

    /// What it has once, as that is saved, but for the game's own state.
    pub fn saved(&self) -> SavedWorld {
        let (generator_version, terrain) = self.world.generator().saved();
        SavedWorld {
            generator_version,
            terrain,
            tick: self.now.0,
            next_prop: self.props.next_id.0,
            state: Default::default(),
            // If this is the last save, opening it brings down the rest of a collapse.
            checked_with: self.save.checked_with.filter(|_| !self.world.is_collapsing()),
            is_disposable: self.save.is_disposable,
            is_of_editor: self.has_editor(),
            maker: Some(self.save.maker.clone()),
            resets: self.save.resets,
            loot_salt: self.world.loot_salt(),
        }
    }

    /// What is saved of a character, as it is now.
    pub fn save_of(&self, character: &Character) -> CharacterSave {
        CharacterSave::of(
            character,
            self.content(),
            &self.game.abilities,
            self.now,
            self.save.resets,
        )
    }

    /// Takes the layers that have changed since the last call. If their save fails, hand the list
    /// that comes with them to [`unsave`](Self::unsave).
    pub fn take_unsaved(&mut self) -> (Vec<Capture>, Vec<(ChunkPos, Layers)>) {
        self.update_resident_rows();
        let mut changed: Vec<_> = self.world.unsaved.drain().collect();
        changed.sort_unstable_by_key(|&(pos, _)| pos);
        let mut captures = Vec::new();
        for &(pos, layers) in &changed {
            let regrows_at = |index| self.regrowth.due(Plot::within(pos, index));
            for layer in layers.iter() {
                captures.push(Capture::new(pos, layer, &self.world, &self.save, regrows_at));
            }
        }
        (captures, changed)
    }

    /// Counts some layers as changed again.
    pub fn unsave(&mut self, changed: &[(ChunkPos, Layers)]) {
        for &(pos, layers) in changed {
            self.world.mark_unsaved(pos, layers);
        }
    }
}
