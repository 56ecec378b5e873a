//! Items that characters carry and that containers hold. Every change here is all or nothing.

use super::Realm;
use crate::base::{CharacterId, Refusal};
use crate::content::{Content, ItemId, Loot};
use crate::inventory::{Inventory, Stack};
use crate::world::things::ThingId;

/// Someone or something that holds items. A character's id and a thing's both turn into one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Holder {
    /// Its inventory.
    Character(CharacterId),
    /// Its container.
    Thing(ThingId),
}

impl From<CharacterId> for Holder {
    fn from(id: CharacterId) -> Self {
        Self::Character(id)
    }
}

impl From<ThingId> for Holder {
    fn from(id: ThingId) -> Self {
        Self::Thing(id)
    }
}

/// A copy of what a holder has. It is written back only once a whole change has fitted.
enum Draft {
    Inventory(CharacterId, Box<Inventory>),
    Container(ThingId, Vec<Option<Stack>>),
}

impl Draft {
    /// Each slot that is filled. What is worn comes last, so it is the last to be taken.
    fn stacks(&self) -> Vec<(u8, Stack)> {
        match self {
            Self::Inventory(_, inventory) => {
                inventory.stacks().map(|(slot, stack)| (slot.0, stack)).collect()
            }
            Self::Container(_, slots) => {
                (0..).zip(slots).filter_map(|(slot, stack)| Some((slot, (*stack)?))).collect()
            }
        }
    }

    /// Takes some of an item out, and returns the very stacks, with their wear.
    fn take(&mut self, item: ItemId, mut count: u16) -> Result<Vec<Stack>, Refusal> {
        let mut taken = Vec::new();
        for (slot, stack) in self.stacks().into_iter().filter(|(_, stack)| stack.item == item) {
            let part = count.min(stack.count);
            count -= part;
            taken.extend(stack.with_count(part));
            let left = stack.with_count(stack.count - part);
            match self {
                Self::Inventory(_, inventory) => {
                    _ = inventory.set(crate::inventory::SlotIndex(slot), left)
                }
                Self::Container(_, slots) => slots[usize::from(slot)] = left,
            }
        }
        if count == 0 { Ok(taken) } else { Err(Refusal::NotEnough) }
    }

    fn add(&mut self, content: &Content, stack: Stack) -> Result<(), Refusal> {
        let added = match self {
            Self::Inventory(_, inventory) => inventory.add(content, stack),
            Self::Container(_, slots) => {
                let mut left = stack.count;
                // Stacks are topped up before an empty slot is taken.
                for takes_empty in [false, true] {
                    for slot in slots.iter_mut().filter(|slot| slot.is_some() || takes_empty) {
                        let more = left.min(stack.room_in(content, *slot));
                        if more > 0 {
                            *slot = stack.with_count(slot.map_or(0, |held| held.count) + more);
                            left -= more;
                        }
                    }
                }
                stack.count - left
            }
        };
        if added == stack.count { Ok(()) } else { Err(Refusal::NoRoom) }
    }
}

impl Realm {
    /// All that a character carries and wears, or that a container holds.
    pub fn contents(&self, holder: impl Into<Holder>) -> Result<Vec<Stack>, Refusal> {
        Ok(self.draft(holder.into())?.stacks().into_iter().map(|(_, stack)| stack).collect())
    }

    /// How many of an item a character or a container has.
    pub fn count(&self, holder: impl Into<Holder>, item: &str) -> Result<u32, Refusal> {
        let item = self.stack_of(item, 1)?.item;
        Ok(self
            .contents(holder)?
            .iter()
            .filter(|stack| stack.item == item)
            .map(|stack| u32::from(stack.count))
            .sum())
    }

    /// Adds new items, by their ids and counts, if there is room for them all.
    pub fn fill(
        &mut self,
        holder: impl Into<Holder>,
        items: &[(&str, u16)],
    ) -> Result<(), Refusal> {
        let stacks = items
            .iter()
            .map(|&(item, count)| self.stack_of(item, count))
            .collect::<Result<Vec<_>, _>>()?;
        self.fill_with(holder, &stacks)
    }

    /// Adds some stacks, such as those of a [loot table](Self::roll_loot), if there is room for all.
    pub fn fill_with(
        &mut self,
        holder: impl Into<Holder>,
        stacks: &[Stack],
    ) -> Result<(), Refusal> {
        let mut draft = self.loaded_draft(holder.into())?;
        for &stack in stacks.iter().filter(|stack| stack.count > 0) {
            if !stack.fits(self.content()) {
                return Err(Refusal::Malformed);
            }
            draft.add(self.content(), stack)?;
        }
        self.write_draft(draft);
        Ok(())
    }

    /// Takes items away, by their ids and counts, if they are all there.
    pub fn take(
        &mut self,
        holder: impl Into<Holder>,
        items: &[(&str, u16)],
    ) -> Result<(), Refusal> {
        let mut draft = self.loaded_draft(holder.into())?;
        self.take_from(&mut draft, items)?;
        self.write_draft(draft);
        Ok(())
    }

    /// Has each of two holders give the other some items. If either lacks what it gives, or the room
    /// for what it gets, nothing changes.
    pub fn exchange(
        &mut self,
        one: impl Into<Holder>,
        one_gives: &[(&str, u16)],
        other: impl Into<Holder>,
        other_gives: &[(&str, u16)],
    ) -> Result<(), Refusal> {
        let (one, other) = (one.into(), other.into());
        if one == other {
            return Err(Refusal::because("An exchange takes two"));
        }
        let (mut one, mut other) = (self.loaded_draft(one)?, self.loaded_draft(other)?);
        let (from_one, from_other) =
            (self.take_from(&mut one, one_gives)?, self.take_from(&mut other, other_gives)?);
        for (draft, stacks) in [(&mut one, from_other), (&mut other, from_one)] {
            for stack in stacks {
                draft.add(self.content(), stack)?;
            }
        }
        self.write_draft(one);
        self.write_draft(other);
        Ok(())
    }

    /// Rolls the content's `[loot.ID]` table of some id.
    pub fn roll_loot(&mut self, table: &str) -> Result<Vec<Stack>, Refusal> {
        let content = self.world.content();
        let loot =
            content.entry::<Loot>(table).ok_or_else(|| Refusal::unknown("loot table", table))?;
        Ok(loot.roll_stacks(content, &mut self.rng, None))
    }

    fn take_from(&self, draft: &mut Draft, items: &[(&str, u16)]) -> Result<Vec<Stack>, Refusal> {
        let mut taken = Vec::new();
        for &(item, count) in items {
            taken.extend(draft.take(self.stack_of(item, count)?.item, count)?);
        }
        Ok(taken)
    }

    fn draft(&self, holder: Holder) -> Result<Draft, Refusal> {
        match holder {
            Holder::Character(id) => {
                Ok(Draft::Inventory(id, self.find(id)?.inventory.clone().into()))
            }
            Holder::Thing(id) => {
                let thing = self.thing(id)?;
                match self.scene().storage(id) {
                    0 => Err(Refusal::because(format!("The {} is no container", thing.kind))),
                    slots => Ok(Draft::Container(
                        thing.id,
                        (0..slots).map(|slot| self.scene().stored(id, slot)).collect(),
                    )),
                }
            }
        }
    }

    fn loaded_draft(&mut self, holder: Holder) -> Result<Draft, Refusal> {
        if let Holder::Thing(id) = holder {
            self.loaded_thing(id)?;
        }
        self.draft(holder)
    }

    fn write_draft(&mut self, draft: Draft) {
        match draft {
            Draft::Inventory(id, inventory) => {
                let character = self.characters.get_mut(id).expect("the draft was made from it");
                character.inventory = *inventory;
                character.refresh_stats(self.world.content());
            }
            Draft::Container(id, slots) => {
                for (slot, stack) in (0..).zip(slots) {
                    if self.scene().stored(id, slot) != stack {
                        self.world.store(id, slot, stack);
                    }
                }
            }
        }
    }
}
