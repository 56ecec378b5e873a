//! `[cosmetic.ID]`: what statistics unlock.

use super::{Colour, Fields};

/// A colour for a player's jacket.
#[derive(Clone, Debug)]
#[non_exhaustive]
#[doc(hidden)]
pub struct Cosmetic {
    /// Also the name of the entitlement to it.
    pub id: String,
    /// For players.
    pub name: String,
    /// Of the jacket.
    pub colour: Colour,
    /// The statistic that unlocks it, and at what. Without one, only an operator can grant it.
    pub unlock: Option<(String, u64)>,
}

impl Cosmetic {
    pub(crate) const LIMIT: usize = 256;

    /// Whether anyone may wear it.
    pub fn is_free(&self) -> bool {
        matches!(self.unlock, Some((_, 0)))
    }

    pub(crate) fn read(id: &str, fields: &mut Fields) -> Self {
        let (statistic, at) =
            (fields.optional("statistic"), fields.number_or("at", 0..=1 << 50, 1));
        Self {
            id: id.to_owned(),
            name: fields.required("name").unwrap_or_default(),
            colour: fields.required("colour").unwrap_or_default(),
            unlock: statistic.map(|statistic| (statistic, at)),
        }
    }
}
