//! What a character carries.

use crate::content::{Content, ItemId};
use serde::{Deserialize, Serialize};
use std::ops::Range;

/// Some of one item.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Stack {
    /// Its type.
    pub item: ItemId,
    /// How many; never zero.
    pub count: u16,
}

/// A position in an inventory.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct SlotIndex(pub u8);

/// A fixed number of slots, each empty or holding one stack.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Inventory {
    slots: [Option<Stack>; Self::SLOTS],
}

impl Default for Inventory {
    fn default() -> Self {
        Self { slots: [None; Self::SLOTS] }
    }
}

impl Inventory {
    const SLOTS: usize = 30;
    const CARRIED: Range<usize> = 0..Self::SLOTS;

    /// Every stack, with its slot.
    pub fn stacks(&self) -> impl Iterator<Item = (SlotIndex, Stack)> + '_ {
        (0..).zip(&self.slots).filter_map(|(index, stack)| Some((SlotIndex(index), (*stack)?)))
    }

    /// How many of an item there are, in all slots.
    pub fn count(&self, item: ItemId) -> u32 {
        let matching = self.stacks().filter(|(_, stack)| stack.item == item);
        matching.map(|(_, stack)| u32::from(stack.count)).sum()
    }

    /// Adds as many as fit, topping up stacks first, and returns how many that was.
    pub fn add(&mut self, content: &Content, item: ItemId, count: u32) -> u32 {
        let kind = &content[item];
        let wanted = count.min(kind.carry_limit.saturating_sub(self.count(item)));
        let mut left = wanted;
        for fill_empty in [false, true] {
            for slot in &mut self.slots[Self::CARRIED] {
                let held = match slot {
                    Some(stack) if stack.item == item => stack.count,
                    None if fill_empty => 0,
                    _ => continue,
                };
                let added = left.min(u32::from(kind.stack_limit.saturating_sub(held)));
                if added > 0 {
                    *slot = Some(Stack { item, count: held + added as u16 });
                    left -= added;
                }
            }
        }
        wanted - left
    }

    /// Removes exactly `count`, or changes nothing and returns false.
    #[must_use]
    pub fn remove(&mut self, item: ItemId, count: u32) -> bool {
        if self.count(item) < count {
            return false;
        }
        let mut left = count;
        for slot in self.slots.iter_mut().rev() {
            if let Some(stack) = slot.filter(|stack| stack.item == item) {
                let taken = left.min(u32::from(stack.count));
                left -= taken;
                let count = stack.count - taken as u16;
                *slot = (count > 0).then_some(Stack { count, ..stack });
            }
        }
        true
    }

    /// The slots in which this differs from `older`, with their contents here.
    pub fn changes_since(&self, older: &Self) -> Vec<(SlotIndex, Option<Stack>)> {
        let pairs = (0..).zip(self.slots.iter().zip(&older.slots));
        pairs
            .filter(|(_, (new, old))| new != old)
            .map(|(i, (new, _))| (SlotIndex(i), *new))
            .collect()
    }

    /// Overwrites one slot. Returns false if there is no such slot.
    #[must_use]
    pub fn set(&mut self, index: SlotIndex, stack: Option<Stack>) -> bool {
        self.slots.get_mut(usize::from(index.0)).map(|slot| *slot = stack).is_some()
    }
}
