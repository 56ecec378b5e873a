//! `[raids]`: how dangerous nights are.

use crate::Ticks;
use crate::content::{Content, Fields, Section};
use serde::Deserialize;

const MOST_BANDS: usize = 16;
const MOST_IN_A_BAND: u8 = 20;

/// Some monsters of one type.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Band {
    pub monster: String,
    pub count: u8,
    /// They come for an owner of at least this level.
    #[serde(default)]
    pub level: u8,
}

pub(super) struct RaidRules {
    /// On how many of a hundred nights an owner who is at home is attacked.
    pub nights_percent: u8,
    pub warning: Ticks,
    pub night_damage_percent: u16,
    pub bands: Vec<Band>,
}

impl Section for RaidRules {
    const NAME: &str = "raids";

    fn read(fields: &mut Fields, content: &Content) -> Self {
        let check = |band: &Band| {
            (!(1..=MOST_IN_A_BAND).contains(&band.count)).then_some("a `count` is from 1 to 20")
        };
        let mut bands = fields.list_or("bands", 0..=MOST_BANDS, check, Vec::new());
        // A band of a monster that a mod has removed just goes.
        bands.retain(|band| content.monster_kind(&band.monster).is_some());
        let nights_percent = fields.number_or("nights_percent", 0..=100, 0);
        Self {
            nights_percent: if bands.is_empty() { 0 } else { nights_percent },
            warning: fields.seconds_or("warning_s", 600.0, 45.0),
            night_damage_percent: fields.number_or("night_damage_percent", 0..=1000, 0),
            bands,
        }
    }
}
