//! `[recipe.ID]`: how the item of the same id is made.

use crate::content::{Fields, ItemId, ItemType};
use crate::{Ability, Actor, Plan, Refusal, Stack, Ticks};
use serde::{Deserialize, Serialize};

/// How to make one item.
#[derive(Debug)]
#[non_exhaustive]
#[doc(hidden)]
pub struct Recipe {
    /// What it makes.
    pub item: ItemId,
    /// How many at a time.
    pub count: u16,
    /// What that uses up.
    pub needs: Vec<(ItemId, u16)>,
    /// The level from which it is known.
    pub level: u8,
}

impl Recipe {
    pub(crate) const LIMIT: usize = 4096;

    pub(crate) fn read(id: &str, fields: &mut Fields, items: &[ItemType]) -> Self {
        let (item, needs) =
            (ItemId::resolve(items, id, fields, "id"), ItemId::read_counts(items, fields, "needs"));
        if needs.is_empty() || needs.iter().any(|it| it.1 == 0) {
            fields.fail("needs", "must name at least one item, and at least 1 of each");
        }
        let most = items.get(usize::from(item.0)).map_or(1, |it| it.stack_limit);
        Self {
            item,
            count: fields.number_or("count", 1..=most, 1),
            needs,
            level: fields.number_or("level", 1..=super::MAX_LEVEL, 1),
        }
    }
}

/// Makes an item by its recipe. What cannot be carried falls at the player's feet.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[doc(hidden)]
pub struct Craft {
    /// What is made.
    pub item: ItemId,
}

impl Ability for Craft {
    const ID: &str = "craft";

    fn check(&self, actor: &Actor, plan: &mut Plan) -> Result<(), Refusal> {
        let recipe = actor
            .scene
            .content()
            .recipes()
            .find(|it| it.item == self.item)
            .ok_or(Refusal::NothingThere)?;
        if actor.stats.level < recipe.level {
            return Err(Refusal::Unlearnt);
        }
        recipe.needs.iter().try_for_each(|&(item, count)| plan.spend(item, count.into()))?;
        plan.cooldown = Ticks::from_seconds(0.2);
        plan.give(actor, Stack::new(recipe.item, recipe.count))
    }
}
