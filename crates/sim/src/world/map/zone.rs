//! A zone, as a map has it.

use super::Properties;
use crate::world::Area;
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;

/// A rule that a zone changes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[allow(missing_docs)]
pub enum Switch {
    NoBuilding,
    NoDigging,
    NoDamage,
    NoPvp,
    Shelter,
}

impl Switch {
    /// All five.
    pub const ALL: [Self; 5] =
        [Self::NoBuilding, Self::NoDigging, Self::NoDamage, Self::NoPvp, Self::Shelter];

    pub(crate) fn flag(self) -> &'static str {
        ["--no-building", "--no-digging", "--no-damage", "--no-pvp", "--shelter"][self as usize]
    }
}

/// An area, the rules that it changes, and what a game can read of it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct MapZone {
    /// Where it is.
    pub area: Area,
    /// The rules that it changes.
    pub switches: BTreeSet<Switch>,
    /// For a game.
    pub properties: Properties,
}

impl MapZone {
    /// One that changes no rule.
    pub fn new(area: Area) -> Self {
        Self { area, switches: BTreeSet::new(), properties: Properties::default() }
    }

    pub(crate) fn check(&self) -> Result<(), String> {
        let (half_m, is_round) = self.area.outline();
        if !self.area.is_plausible() || is_round && half_m.x != half_m.y {
            return Err("a zone must be in the world, with its lowest height first".to_owned());
        }
        self.properties.check()
    }
}
