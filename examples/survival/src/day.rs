//! Day and night. They follow from the tick, so nothing is sent as time passes.

use ravelin::sim::console::order;
use ravelin::sim::{TICK_HZ, Tick};
use ravelin::{Game, Sharing, State};
use serde::{Deserialize, Serialize};

/// A day takes twelve minutes.
const HOUR_TICKS: u64 = 30 * TICK_HZ as u64;
const DAY_TICKS: u64 = 24 * HOUR_TICKS;
const FIRST_HOUR: u64 = 8;

pub fn add(game: &mut Game) {
    game.add_world_state::<Clock>().add_command("hour", "HOUR", |words| {
        let hour: u64 = words.within("HOUR", 0..=23)?;
        order(move |realm| {
            let now = realm.now();
            let clock = realm.state_mut::<Clock>();
            clock.skipped +=
                (hour * HOUR_TICKS + DAY_TICKS - clock.ticks(now) % DAY_TICKS) % DAY_TICKS;
            Ok(())
        })
    });
}

#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Clock {
    /// The ticks that `hour` has skipped.
    skipped: u64,
}

impl State for Clock {
    const ID: &str = "clock";
    const SHARING: Sharing = Sharing::Everyone;
    const SAVED: bool = true;
}

impl Clock {
    /// Counted from 1.
    pub fn day(self, now: Tick) -> u64 {
        self.ticks(now) / DAY_TICKS + 1
    }

    /// From 0 to 24.
    pub fn hour(self, now: Tick) -> f32 {
        (self.ticks(now) % DAY_TICKS) as f32 / HOUR_TICKS as f32
    }

    /// 1 by day and 0 by night, with two hours of twilight around 5 and 19.
    pub fn light(self, now: Tick) -> f32 {
        ((8.0 - (self.hour(now) - 12.0).abs()) / 2.0).clamp(0.0, 1.0)
    }

    fn ticks(self, now: Tick) -> u64 {
        now.0 + self.skipped + FIRST_HOUR * HOUR_TICKS
    }
}
