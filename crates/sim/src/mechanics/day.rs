//! `[day]`: the time of day. It follows from the tick, so nothing is sent as it passes.

use crate::base::{TICK_HZ, Tick};
use crate::content::{Content, Fields, Section};
use crate::state::{OwnStates, Sharing, State};
use serde::{Deserialize, Serialize};

/// Days are counted in these parts, whatever their length.
const PARTS_IN_A_DAY: u64 = 24 * 3600;
const NIGHT_BEGINS: f32 = 20.0;
const NIGHT_ENDS: f32 = 5.0;

pub(crate) struct DayRules {
    /// 0 if the sun stands still.
    length_ticks: u64,
    start_hour: f32,
}

impl Section for DayRules {
    const NAME: &str = "day";

    fn read(fields: &mut Fields, _: &Content) -> Self {
        let length_s: u32 = fields.number_or("length_s", 0..=30 * 86_400, 0);
        if (1..24).contains(&length_s) {
            fields.fail("length_s", "is at least 24, or 0 to stop the sun");
        }
        Self {
            length_ticks: u64::from(length_s) * u64::from(TICK_HZ),
            start_hour: fields.number_or("start_hour", 0.0..=24.0, 10.0),
        }
    }
}

/// The parts of days that have been skipped.
#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct SkippedTime(u64);

impl State for SkippedTime {
    const ID: &str = "ravelin.day";
    const SHARING: Sharing = Sharing::Everyone;
    const SAVED: bool = true;
}

impl SkippedTime {
    /// Goes forwards from one time to the next at which it is some hour.
    pub fn skip(&mut self, from: TimeOfDay, hour: f32) {
        self.0 += (parts(hour) + PARTS_IN_A_DAY - from.0 % PARTS_IN_A_DAY) % PARTS_IN_A_DAY;
    }
}

fn parts(hours: f32) -> u64 {
    (hours * 3600.0) as u64
}

/// What a world's clock shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TimeOfDay(u64);

impl TimeOfDay {
    /// The time at a tick, under some content and a world's states.
    #[doc(hidden)]
    pub fn at(content: &Content, world_state: &OwnStates, now: Tick) -> Self {
        let rules: &DayRules = content.section();
        let passed = (u128::from(now.0) * u128::from(PARTS_IN_A_DAY))
            .checked_div(rules.length_ticks.into())
            .unwrap_or(0) as u64;
        Self(passed.wrapping_add(parts(rules.start_hour) + world_state.get::<SkippedTime>().0))
    }

    /// From 0 at midnight, to just under 24.
    pub fn hour(self) -> f32 {
        (self.0 % PARTS_IN_A_DAY) as f32 / 3600.0
    }

    /// Which day it is, from 1. The next begins at dawn, so a night has one number.
    pub fn day(self) -> u64 {
        self.0.saturating_sub(parts(NIGHT_ENDS)) / PARTS_IN_A_DAY + 1
    }

    /// Whether it is from 20:00 to 5:00.
    pub fn is_night(self) -> bool {
        !(NIGHT_ENDS..NIGHT_BEGINS).contains(&self.hour())
    }
}
