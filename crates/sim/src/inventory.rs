//! What a character carries and wears.

use crate::base::Rng;
use crate::content::{CARRIED_SLOTS, Content, ItemId, Loot, Modifiers, Wear};
use serde::{Deserialize, Serialize};
use std::ops::Range;

/// Some of one item.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Stack {
    /// Its type.
    pub item: ItemId,
    /// How many; never zero.
    pub count: u16,
    /// How many of its type's uses, or of a weapon's rounds, are spent.
    pub used: u16,
}

impl Stack {
    /// Some new ones.
    pub fn new(item: ItemId, count: u16) -> Self {
        Self { item, count, used: 0 }
    }

    /// The same thing in another quantity, or nothing for zero.
    pub fn with_count(self, count: u16) -> Option<Self> {
        (count > 0).then_some(Self { count, ..self })
    }

    /// Whether two stacks are the same but for their counts.
    #[doc(hidden)]
    pub fn is_like(self, other: Self) -> bool {
        (self.item, self.used) == (other.item, other.used)
    }

    /// Whether the content has its type, and it is not empty.
    #[doc(hidden)]
    pub fn fits(self, content: &Content) -> bool {
        self.count > 0 && content.item(self.item).is_some()
    }

    /// How many like this can join what a slot holds.
    #[doc(hidden)]
    pub fn room_in(self, content: &Content, slot: Option<Self>) -> u16 {
        let limit = content[self.item].stack_limit;
        slot.map_or(
            limit,
            |held| if held.is_like(self) { limit.saturating_sub(held.count) } else { 0 },
        )
    }
}

/// A position in an inventory: the hotbar, then the backpack, then equipment.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct SlotIndex(pub u8);

impl SlotIndex {
    /// The slots that have keys.
    pub const HOTBAR: Range<u8> = 0..5;
    /// The rest of what is carried.
    pub const BACKPACK: Range<u8> = 5..CARRIED_SLOTS;
    /// One for each of [`Wear::ALL`].
    pub const EQUIPMENT: Range<u8> = CARRIED_SLOTS..CARRIED_SLOTS + 4;

    /// The hotbar and the backpack.
    pub(crate) fn carried() -> impl Iterator<Item = Self> {
        Self::HOTBAR.chain(Self::BACKPACK).map(Self)
    }

    /// The slot for something that is worn.
    #[doc(hidden)]
    pub fn of(wear: Wear) -> Self {
        Self(Self::EQUIPMENT.start + wear as u8)
    }

    /// What is worn in it, if it is for equipment.
    #[doc(hidden)]
    pub fn wear(self) -> Option<Wear> {
        Wear::ALL.get(usize::from(self.0.checked_sub(Self::EQUIPMENT.start)?)).copied()
    }

    /// The carried slots, in the order in which an item fills them: the hotbar is kept for things
    /// that can be used, for as long as the backpack lasts.
    #[doc(hidden)]
    pub fn preferred_by(content: &Content, item: ItemId) -> impl Iterator<Item = Self> + Clone {
        let usable = !content[item].abilities.is_empty();
        let (first, then) =
            if usable { (Self::HOTBAR, Self::BACKPACK) } else { (Self::BACKPACK, Self::HOTBAR) };
        first.chain(then).map(Self)
    }
}

/// A fixed number of slots, each empty or holding one stack.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Inventory {
    slots: [Option<Stack>; SlotIndex::EQUIPMENT.end as usize],
}

impl Default for Inventory {
    fn default() -> Self {
        Self { slots: [None; _] }
    }
}

impl Inventory {
    /// What a slot holds.
    pub fn get(&self, index: SlotIndex) -> Option<Stack> {
        *self.slots.get(usize::from(index.0))?
    }

    /// Overwrites one slot. Returns false if there is no such slot.
    pub fn set(&mut self, index: SlotIndex, stack: Option<Stack>) -> bool {
        self.slots.get_mut(usize::from(index.0)).map(|slot| *slot = stack).is_some()
    }

    /// Every stack, with its slot.
    pub fn stacks(&self) -> impl Iterator<Item = (SlotIndex, Stack)> + '_ {
        (0..).zip(&self.slots).filter_map(|(index, stack)| Some((SlotIndex(index), (*stack)?)))
    }

    /// How many of an item there are, in all slots.
    pub fn count(&self, item: ItemId) -> u32 {
        let matching = self.stacks().filter(|(_, stack)| stack.item == item);
        matching.map(|(_, stack)| u32::from(stack.count)).sum()
    }

    /// How many more of an item its carry limit allows.
    #[doc(hidden)]
    pub fn allowance(&self, content: &Content, item: ItemId) -> u16 {
        content[item].carry_limit.saturating_sub(self.count(item)).try_into().unwrap_or(u16::MAX)
    }

    /// The sum of what is worn.
    #[doc(hidden)]
    pub fn modifiers(&self, content: &Content) -> Modifiers {
        let worn = SlotIndex::EQUIPMENT.filter_map(|index| self.get(SlotIndex(index)));
        worn.map(|stack| content[stack.item].modifiers).fold(Modifiers::default(), Modifiers::plus)
    }

    /// Adds as many as fit, topping up stacks first, and returns how many that was.
    pub fn add(&mut self, content: &Content, stack: Stack) -> u16 {
        let wanted = stack.count.min(self.allowance(content, stack.item));
        let mut left = wanted;
        for fill_empty in [false, true] {
            for index in SlotIndex::preferred_by(content, stack.item) {
                let held = self.get(index);
                let added = left.min(stack.room_in(content, held));
                if added > 0 && (held.is_some() || fill_empty) {
                    self.set(index, stack.with_count(held.map_or(0, |held| held.count) + added));
                    left -= added;
                }
            }
        }
        wanted - left
    }

    pub(crate) fn add_all(&mut self, content: &Content, items: &[(ItemId, u16)]) {
        for &(item, count) in items {
            self.add(content, Stack::new(item, count));
        }
    }

    /// Removes exactly `count`, or changes nothing and returns false.
    #[must_use]
    pub fn remove(&mut self, item: ItemId, count: u32) -> bool {
        if self.count(item) < count {
            return false;
        }
        let mut left = count;
        for slot in &mut self.slots {
            if let Some(stack) = slot.filter(|stack| stack.item == item) {
                let taken = left.min(u32::from(stack.count));
                left -= taken;
                *slot = stack.with_count(stack.count - taken as u16);
            }
        }
        true
    }

    /// The slots in which this differs from `older`, with their contents here.
    #[doc(hidden)]
    pub fn changes_since(&self, older: &Self) -> Vec<(SlotIndex, Option<Stack>)> {
        let pairs = (0..).zip(self.slots.iter().zip(&older.slots));
        pairs
            .filter(|(_, (new, old))| new != old)
            .map(|(i, (new, _))| (SlotIndex(i), *new))
            .collect()
    }
}

impl Loot {
    /// Rolls the table, for a point if there is one. Each line gives at most one stack.
    pub fn roll_stacks(
        &self,
        content: &Content,
        rng: &mut Rng,
        at: Option<glam::Vec3>,
    ) -> Vec<Stack> {
        let stack =
            |(item, count): (ItemId, u16)| Stack::new(item, count.min(content[item].stack_limit));
        self.roll(rng, at).into_iter().map(stack).collect()
    }
}
