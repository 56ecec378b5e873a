//! `[item.ID]`: the types of thing that can be carried.

use super::Fields;
use serde::{Deserialize, Serialize};

/// An item type's number in one [`Content`](super::Content).
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct ItemId(pub u16);

impl ItemId {
    pub(super) const LIMIT: usize = 4096;

    pub(super) fn find(items: &[Item], id: &str) -> Option<Self> {
        items.iter().position(|item| item.id == id).map(|index| Self(index as u16))
    }

    /// Resolves an id that was written under `key`.
    pub(crate) fn resolve(items: &[Item], id: &str, fields: &Fields, key: &str) -> Self {
        Self::find(items, id).unwrap_or_else(|| {
            fields.fail(key, format!("there is no item {id:?}"));
            Self(0)
        })
    }
}

/// A type of item.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Item {
    /// The stable id.
    pub id: String,
    /// What players see.
    pub name: String,
    /// The most in one slot.
    pub stack_limit: u16,
    /// The most in one inventory.
    pub carry_limit: u32,
}

impl Item {
    pub(super) fn read(id: &str, fields: &mut Fields) -> Self {
        Self {
            id: id.to_owned(),
            name: fields.required("name").unwrap_or_default(),
            stack_limit: fields.number_or("stack_limit", 1..=9999, 1),
            carry_limit: fields.number_or("carry_limit", 1..=1_000_000, u32::MAX),
        }
    }
}
