//! A character, which can change worlds, and its place in one of them.

use crate::content::Content;
use crate::game::SavedStates;
use crate::progress::Progress;
use crate::props::PropId;
use crate::world::ChunkPos;
use crate::{Character, Inventory, OwnStates, SlotIndex, Stack};
use glam::Vec3;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::sync::Arc;

/// Slot, item, count and uses.
pub(crate) type KeptStacks = Vec<(u8, String, u16, u16)>;

/// What a character takes with it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct SavedCharacter {
    pub(crate) health: u16,
    pub(crate) shield: u16,
    stacks: KeptStacks,
    /// Whole numbers under string ids. Those that this version does not know are kept.
    pub(crate) counters: BTreeMap<String, u64>,
    pub(crate) state: SavedStates,
}

/// Where a character is in one world.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SavedPlace {
    pub(crate) position: Vec3,
    pub(crate) home: Option<(ChunkPos, PropId)>,
}

impl SavedCharacter {
    /// Each item's id, with how many of it one slot holds.
    pub fn stacks(&self) -> impl Iterator<Item = (&str, u16)> {
        self.stacks.iter().map(|(_, id, count, _)| (id.as_str(), *count))
    }

    /// Its inventory, and the stacks that have no type or no room in that.
    pub(crate) fn inventory(&self, content: &Content) -> (Inventory, KeptStacks) {
        let (mut inventory, mut kept) = (Inventory::default(), self.stacks.clone());
        for own_slot in [true, false] {
            kept.retain_mut(|(slot, id, count, used)| {
                let Some(item) = content.item_id(id) else { return true };
                let (slot, stack) = (SlotIndex(*slot), Stack { item, count: *count, used: *used });
                let suits = slot.wear().is_none_or(|it| content[item].wear == Some(it));
                if !own_slot {
                    *count -= inventory.add(content, stack);
                } else if suits
                    && inventory.get(slot).is_none()
                    && inventory.set(slot, stack.with_count(*count))
                {
                    *count = 0;
                }
                *count > 0
            });
        }
        (inventory, kept)
    }
}

/// What is saved of a character, as it was in one tick. Taking it allocates next to nothing, and it
/// can be put into words on any thread.
#[derive(Clone, Debug)]
pub struct Likeness {
    content: Arc<Content>,
    vitals: (u16, u16, Progress),
    inventory: Inventory,
    kept: KeptStacks,
    pub(crate) counters: Arc<BTreeMap<String, u64>>,
    place: SavedPlace,
    state: OwnStates,
}

impl PartialEq for Likeness {
    fn eq(&self, other: &Self) -> bool {
        (&self.place, self.vitals, &self.inventory, &self.counters, &self.state)
            == (&other.place, other.vitals, &other.inventory, &other.counters, &other.state)
    }
}

impl Likeness {
    /// It as it is stored. An error names a game's state that cannot be.
    pub fn saved(&self) -> Result<(SavedCharacter, SavedPlace), String> {
        let stack = |(slot, it): (SlotIndex, Stack)| {
            (slot.0, self.content[it.item].id.clone(), it.count, it.used)
        };
        let stacks = self.inventory.stacks().map(stack).chain(self.kept.iter().cloned()).collect();
        let ((health, shield, progress), mut counters) = (self.vitals, (*self.counters).clone());
        progress.put_into(&mut counters, &self.content);
        let state = self.state.saved()?;
        Ok((SavedCharacter { health, shield, stacks, counters, state }, self.place.clone()))
    }
}

impl Character {
    /// What is saved of it.
    #[doc(hidden)]
    pub fn likeness(&self, content: &Arc<Content>) -> Likeness {
        Likeness {
            content: content.clone(),
            vitals: (self.health, self.shield, self.progress),
            inventory: self.inventory.clone(),
            kept: self.kept.clone(),
            state: self.state.clone(),
            counters: self.counters.clone(),
            place: SavedPlace { position: self.body.position, home: self.home },
        }
    }
}
