//! Items and what chests hold, grouped by type.

use crate::Stack;
use crate::content::{Content, ItemId};
use crate::items::{Item, ItemEvent, ItemKey, ItemPos, Items};
use crate::world::ChunkPos;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::num::NonZeroU16;

/// Count, uses, turn, hits, height, and the second in which it expires or 0.
type Row = (u16, u16, Option<u8>, u8, Option<NonZeroU16>, u32);

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Group {
    id: String,
    /// For each row, the step from the key before. Apart from the rows, both compress better.
    steps: Vec<u32>,
    rows: Vec<Row>,
    /// In chests: the chest's key, the slot, count and uses.
    stored: Vec<(ItemKey, u8, u16, u16)>,
}

impl Group {
    fn placed(&self) -> impl Iterator<Item = (ItemKey, Row)> + '_ {
        let keys = self.steps.iter().scan(0_u32, |key, &step| {
            *key = key.wrapping_add(step);
            Some(ItemKey(*key))
        });
        keys.zip(self.rows.iter().copied())
    }
}

pub(super) fn save(items: &Items, content: &Content) -> Vec<Group> {
    let mut groups: BTreeMap<ItemId, (u32, Group)> = BTreeMap::new();
    for (key, Item { stack, turn, hits, height }, expires_s) in items.with_expiry() {
        let (last, group) = groups.entry(stack.item).or_default();
        group.steps.push(key.0 - std::mem::replace(last, key.0));
        group.rows.push((stack.count, stack.used, turn, hits, height, expires_s));
    }
    for (key, slot, stack) in items.slots() {
        groups.entry(stack.item).or_default().1.stored.push((key, slot, stack.count, stack.used));
    }
    groups
        .into_iter()
        .map(|(item, (_, group))| Group { id: content[item].id.clone(), ..group })
        .collect()
}

/// Returns the items, and those that the content has no id for or the chunk no room.
pub(super) fn restore(
    groups: Vec<Group>,
    chunk: ChunkPos,
    content: &Content,
) -> (Items, Vec<Group>) {
    let (mut kept, known): (Vec<Group>, Vec<Group>) =
        groups.into_iter().partition(|it| content.item_id(&it.id).is_none());
    let typed = || known.iter().filter_map(|group| Some((content.item_id(&group.id)?, group)));
    let mut placed: Vec<_> = typed()
        .flat_map(|(item, group)| group.placed().map(move |(key, row)| (key, item, row)))
        .collect();
    // Of two on one place, a chest has the better claim, since its contents name that place.
    placed.sort_by_key(|&(key, _, row)| (key, row.2.is_none()));
    let (mut items, mut displaced) = (Items::default(), Vec::new());
    for (key, item, row) in placed {
        displaced.extend((!add(&mut items, key, item, row, content)).then_some((key, item, row)));
    }
    let missing: Vec<ItemKey> =
        kept.iter().flat_map(Group::placed).filter(|it| it.1.2.is_some()).map(|it| it.0).collect();
    for (item, &(key, slot, count, used)) in
        typed().flat_map(|(item, it)| it.stored.iter().map(move |it| (item, it)))
    {
        let event = ItemEvent::Stored(slot, Some(Stack { item, count, used }));
        if missing.contains(&key) {
            kept.push(Group {
                id: content[item].id.clone(),
                stored: vec![(key, slot, count, used)],
                ..Group::default()
            });
        } else if items.slot(key, slot).is_some() || items.apply(key, event, content).is_err() {
            // Its slot is gone or taken, so it lies beside the chest.
            displaced.push((
                key,
                item,
                (count, used, None, 0, items.get(key).and_then(|it| it.height), 0),
            ));
        }
    }
    for (key, item, row) in displaced {
        let free = (items.len() < Items::LIMIT)
            .then(|| ItemPos { chunk, key }.around().find(|it| items.get(it.key).is_none()));
        if !free.flatten().is_some_and(|it| add(&mut items, it.key, item, row, content)) {
            kept.push(Group {
                id: content[item].id.clone(),
                steps: vec![key.0],
                rows: vec![row],
                stored: Vec::new(),
            });
        }
    }
    (items, kept)
}

fn add(items: &mut Items, key: ItemKey, item: ItemId, row: Row, content: &Content) -> bool {
    let (count, used, turn, hits, height, expires_s) = row;
    let item = Item { stack: Stack { item, count, used }, turn, hits, height };
    let added = items.apply(key, ItemEvent::Added(item), content).is_ok();
    if added
        && expires_s > 0
        && let Some(it) = items.expiry_s(key)
    {
        *it = expires_s;
    }
    added
}
