//! Items that characters carry and that containers hold. Both have the same methods.

use super::arguments::Text;
use super::{Api, Class};
use crate::budget::cost::CHANGE;
use crate::context::{change, raise, search, success};
use crate::handles::{What, Who, unwrap};
use mlua::{Error, Result, Table, Value};
use ravelin_sim::things::Holder;
use ravelin_sim::{CharacterId, Inventory, Realm, Refusal, Stack};
use std::collections::BTreeMap;

/// `give` drops no more than this many stacks.
const MOST_SPILT: u16 = 64;

fn holder_of(realm: &Realm, value: &Value) -> Result<Holder> {
    match (unwrap::<Who>(value), unwrap::<What>(value)) {
        (Some(who), _) => who.checked(realm).map(Holder::from),
        (_, Some(What { id, remains: None })) => Ok(id.into()),
        (_, Some(_)) => Err(raise(Refusal::Gone)),
        _ => Err(Error::runtime(format!(
            "expected a character or a thing, and got {}. Methods are called with a colon",
            value.type_name()
        ))),
    }
}

/// In order of id, so that what goes into which slot is repeatable.
fn items_of(table: &Table) -> Result<BTreeMap<String, u16>> {
    table
        .pairs::<Text, u16>()
        .take(256)
        .map(|pair| pair.map(|(item, count)| (item.0, count)))
        .collect()
}

fn listed(items: &BTreeMap<String, u16>) -> Vec<(&str, u16)> {
    items.iter().map(|(item, &count)| (item.as_str(), count)).collect()
}

fn tally(realm: &Realm, stacks: Vec<Stack>) -> BTreeMap<String, u32> {
    let mut counts = BTreeMap::new();
    for stack in stacks {
        *counts.entry(realm.content()[stack.item].id.clone()).or_default() +=
            u32::from(stack.count);
    }
    counts
}

/// A reward that does not fit must not vanish.
fn give_or_drop(
    realm: &mut Realm,
    id: CharacterId,
    item: &str,
    count: u16,
) -> std::result::Result<(), Refusal> {
    let mut left = match realm.give(id, item, count) {
        Err(Refusal::NoRoom) => count,
        given => count - given?,
    };
    let stack_limit =
        realm.content().item_id(item).map_or(1, |item| realm.content()[item].stack_limit);
    if left.div_ceil(stack_limit) > MOST_SPILT {
        return Err(Refusal::NoRoom);
    }
    while left > 0 {
        let part = left.min(stack_limit);
        realm.drop_item(item, part, realm.find(id)?.body.position)?;
        left -= part;
    }
    Ok(())
}

pub(super) fn declare(api: &mut Api) -> Result<()> {
    api.class = Class::Game;
    api.function(
    "item(id: string) -> ItemType",
    "Facts of a type of item. One that wears out or holds rounds is new again after `take` and `give`",
    |lua, Text(id)| {
        search(lua, CHANGE / 5, |realm| {
            let content = realm.content();
            let item = content.item_id(&id).ok_or_else(|| Error::runtime(format!("there is no item {id:?}")))?;
            let has_magazine = content.weapon(item).is_some_and(|weapon| weapon.ammo.is_some());
            let facts = lua.create_table()?;
            facts.raw_set("name", content[item].name.as_str())?;
            facts.raw_set("stack_limit", content[item].stack_limit)?;
            facts.raw_set("wears_out", content[item].uses > 0 || has_magazine)?;
            Ok(facts)
        })
    },
)?;
    api.function("loot(id: string) -> Items", "Rolls a `[loot.ID]` table", |lua, Text(id)| {
        change(lua, CHANGE, |realm| {
            realm.roll_loot(&id).map(|stacks| tally(realm, stacks)).map_err(raise)
        })
    })?;
    api.function("exchange(one: Character | Thing, gives: Items, other: Character | Thing, gets: Items) -> (boolean, string?)", "Has two holders swap items, all or nothing", |lua, (one, gives, other, gets): (Value, Table, Value, Table)| {
        let (gives, gets) = (items_of(&gives)?, items_of(&gets)?);
        change(lua, CHANGE, |realm| success(realm.exchange(holder_of(realm, &one)?, &listed(&gives), holder_of(realm, &other)?, &listed(&gets))))
    })?;
    for (class, giving) in [
        (Class::Character, "Gives it items. What does not fit falls at its feet"),
        (Class::Thing, "Puts items into it, if they all fit"),
    ] {
        api.class = class;
        api.function(
            "give(item: string, count: number?) -> (boolean, string?)",
            giving,
            |lua, (this, Text(item), count): (Value, Text, Option<u16>)| {
                let count = count.unwrap_or(1);
                change(lua, CHANGE, |realm| match holder_of(realm, &this)? {
                    Holder::Character(id) => {
                        success(realm.all_or_nothing(|realm| give_or_drop(realm, id, &item, count)))
                    }
                    container => success(realm.fill(container, &[(&item, count)])),
                })
            },
        )?;
        api.function(
            "take(item: string, count: number?) -> (boolean, string?)",
            "Takes that many, or none",
            |lua, (this, Text(item), count): (Value, Text, Option<u16>)| {
                change(lua, CHANGE, |realm| {
                    success(realm.take(holder_of(realm, &this)?, &[(&item, count.unwrap_or(1))]))
                })
            },
        )?;
        api.function(
            "count(item: string) -> number",
            "How many it has",
            |lua, (this, Text(item)): (Value, Text)| {
                search(lua, CHANGE / 5, |realm| {
                    realm.count(holder_of(realm, &this)?, &item).map_err(raise)
                })
            },
        )?;
        api.function(
            "items() -> Items",
            "All that it has, as counts by id",
            |lua, this: Value| {
                search(lua, CHANGE, |realm| {
                    realm
                        .contents(holder_of(realm, &this)?)
                        .map(|stacks| tally(realm, stacks))
                        .map_err(raise)
                })
            },
        )?;
    }
    api.class = Class::Character;
    api.function(
        "give_if_room(item: string, count: number?) -> (boolean, string?)",
        "Gives it items only if they all fit",
        |lua, (who, Text(item), count): (Who, Text, Option<u16>)| {
            change(lua, CHANGE, |realm| {
                success(realm.fill(who.checked(realm)?, &[(&item, count.unwrap_or(1))]))
            })
        },
    )?;
    api.function("clear() -> ()", "Takes all that it carries and wears", |lua, who: Who| {
        change(lua, CHANGE, |realm| {
            who.get_mut(realm).map(|character| character.inventory = Inventory::default())
        })
    })
}
