//! A character, which can change worlds, and its place in one of them.

use crate::content::Content;
use crate::props::PropId;
use crate::world::ChunkPos;
use crate::{Character, Inventory, SlotIndex, Stack};
use glam::Vec3;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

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

impl Character {
    /// It as it is saved.
    pub fn saved(&self, content: &Content) -> (SavedCharacter, SavedPlace) {
        let stack = |(slot, it): (SlotIndex, Stack)| {
            (slot.0, content[it.item].id.clone(), it.count, it.used)
        };
        let stacks = self.inventory.stacks().map(stack).chain(self.kept.iter().cloned()).collect();
        let (health, shield, mut counters) = (self.health, self.shield, self.counters.clone());
        self.progress.put_into(&mut counters, content);
        (
            SavedCharacter { health, shield, stacks, counters },
            SavedPlace { position: self.body.position, home: self.home },
        )
    }
}
