//! A loot table: each line is rolled by itself.

use super::{Fields, ItemId, ItemType};
use crate::base::Rng;
use serde::Deserialize;

const MAX_LINES: usize = 40;

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
struct Line {
    item: String,
    #[serde(default = "one")]
    count: [u16; 2],
    #[serde(default = "always")]
    percent: u8,
    /// It comes up only this far from the start, or further.
    #[serde(default)]
    from_m: u16,
}

fn one() -> [u16; 2] {
    [1, 1]
}

fn always() -> u8 {
    100
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Loot(Vec<(ItemId, Line)>);

/// `[loot.ID]`: a table for a game to roll.
impl super::Entry for Loot {
    const KIND: &str = "loot";

    fn read(_: &str, fields: &mut Fields, content: &super::Content) -> Self {
        if !fields.has("items") {
            fields.fail("items", "is missing");
        }
        Self::read(fields, "items", &content.item_types)
    }
}

impl Loot {
    pub fn read(fields: &mut Fields, key: &'static str, items: &[ItemType]) -> Self {
        let find = |line: &Line| items.iter().position(|item| item.id == line.item);
        // A line for an item that a mod has removed just goes.
        let removed = fields.removed_items();
        let check = |line: &Line| match line.count {
            _ if find(line).is_none() && !removed.contains(&line.item) => {
                Some("there is no such item")
            }
            _ if line.percent > 100 => Some("a `percent` is at most 100"),
            [least, most] => {
                (least == 0 || least > most).then_some("a `count` is [least, most], from 1")
            }
        };
        let lines =
            if fields.has(key) { fields.list(key, 0..=MAX_LINES, check) } else { Vec::new() };
        Self(
            lines
                .into_iter()
                .filter_map(|line| Some((ItemId(find(&line)? as u16), line)))
                .collect(),
        )
    }

    pub fn items(&self) -> impl Iterator<Item = ItemId> + '_ {
        self.0.iter().filter(|(_, line)| line.percent > 0).map(|&(item, _)| item)
    }

    /// The item and the count of each line that comes up at a point. With none, any line can.
    pub fn roll(&self, rng: &mut Rng, at: Option<glam::Vec3>) -> Vec<(ItemId, u16)> {
        let distance_m = at.map_or(f32::MAX, |point| point.with_y(0.0).length());
        let mut rolled = Vec::new();
        for &(item, Line { count: [least, most], percent, from_m, .. }) in &self.0 {
            let count = least + rng.below(usize::from(most - least) + 1) as u16;
            if rng.below(100) < usize::from(percent) && distance_m >= from_m.into() {
                rolled.push((item, count));
            }
        }
        rolled
    }
}
