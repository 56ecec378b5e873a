//! `[monsters]`: where monsters live, and what they may cost.

use super::MonsterType;
use crate::content::{Content, Fields, Section};

/// Where monsters live, and what they may cost.
#[derive(Clone, Debug)]
#[non_exhaustive]
#[doc(hidden)]
pub struct MonsterRules {
    /// On how many of a hundred chunks there is a spawn area.
    pub dens_percent: u8,
    /// Monsters gain a level for each this far that they live beyond their nearest.
    pub(crate) level_every_m: f32,
    /// What each such level adds to health, damage and experience, in per cent.
    pub(crate) level_percent: u16,
    /// A monster gives up this far from its home.
    pub leash_m: f32,
    /// What all searches together may do in one tick, in places looked at.
    pub search_budget: u32,
    /// What the night adds to the distance at which a monster notices players, in per cent.
    pub(crate) night_senses_percent: u8,
}

impl Section for MonsterRules {
    const NAME: &str = "monsters";

    fn read(fields: &mut Fields, _: &Content) -> Self {
        Self {
            dens_percent: fields.number_or("dens_percent", 0..=100, 45),
            level_every_m: fields.number_or("level_every_m", 10.0..=10_000.0, 350.0),
            level_percent: fields.number_or("level_percent", 0..=100, 12),
            leash_m: fields.number_or("leash_m", 5.0..=200.0, 60.0),
            search_budget: fields.number_or("search_budget", 100..=1_000_000, 6000),
            night_senses_percent: fields.number_or("night_senses_percent", 0..=200, 60),
        }
    }
}

impl MonsterRules {
    /// A monster's health, damage and experience at a level, as a share of its type's.
    pub(crate) fn strength(&self, kind: &MonsterType, level: u8) -> f32 {
        1.0 + f32::from(level.saturating_sub(kind.level)) * f32::from(self.level_percent) / 100.0
    }
}

impl Content {
    /// The `[monsters]` section.
    #[doc(hidden)]
    pub fn monster_rules(&self) -> &MonsterRules {
        self.section()
    }
}
