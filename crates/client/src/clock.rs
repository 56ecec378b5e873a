//! Decides when each input is due, so that it reaches the server just before it is needed.

use ravelin_net::MAX_CREDIT;
use ravelin_sim::{InputNumber, TICK_HZ};
use std::time::Instant;

/// The pace changes by this share for each tick of error, and by no more than the second figure.
const GAIN: f32 = 0.012;
const MOST_DRIFT: f32 = 0.06;
/// An error beyond this many ticks, in this many reports running, is made up at once.
const LEAP_TICKS: f32 = 10.0;
const LEAP_REPORTS: u32 = 3;
/// The connection would have timed out before a longer stall ended.
const MOST_OWED: f32 = 1200.0;

pub(crate) struct InputClock {
    last: Instant,
    /// Ticks that have passed and have no input yet.
    owed: f32,
    /// How many ticks too early the inputs arrive.
    error: f32,
    /// Inputs made at a time. A slow frame sends several together, and the oldest must be in time.
    batch: f32,
    /// Whether an input may be held back for one tick, to share the next one's packet.
    pub pairs: bool,
    /// Reports about earlier inputs than this are old news.
    fresh_from: InputNumber,
    far_off: u32,
}

impl InputClock {
    pub fn new(now: Instant) -> Self {
        Self {
            last: now,
            owed: 0.0,
            error: 0.0,
            batch: 1.0,
            pairs: false,
            fresh_from: InputNumber(0),
            far_off: 0,
        }
    }

    /// How far the next tick has come, from 0 to 1.
    pub fn fraction(&self) -> f32 {
        self.owed.clamp(0.0, 1.0)
    }

    /// Returns how many inputs are too late to matter, and how many are due after those.
    pub fn advance(&mut self, now: Instant) -> (u32, u32) {
        let ticks = now.duration_since(self.last).as_secs_f32() * TICK_HZ as f32;
        let pace = 1.0 - (self.error * GAIN).clamp(-MOST_DRIFT, MOST_DRIFT);
        self.last = now;
        self.owed = MOST_OWED.min(self.owed + ticks * pace);
        let whole = self.owed as u32;
        self.owed -= whole as f32;
        let due = whole.min(MAX_CREDIT);
        if due > 0 {
            self.batch += (due as f32 - self.batch) * 0.05;
        }
        (whole - due, due)
    }

    /// Takes the server's word on how early an input arrived. `next` is the next to be made.
    pub fn report(&mut self, input: InputNumber, slack: i16, next: InputNumber) {
        if input < self.fresh_from {
            return;
        }
        self.fresh_from = input.next();
        let error = f32::from(slack) - (1.0 + self.batch.max(if self.pairs { 2.0 } else { 0.0 }));
        self.far_off = if error.abs() > LEAP_TICKS { self.far_off + 1 } else { 0 };
        if self.far_off >= LEAP_REPORTS {
            self.owed -= error.clamp(-MOST_OWED, MOST_OWED);
            self.fresh_from = InputNumber(next.0 + (-error).max(0.0) as u64);
            (self.error, self.far_off) = (0.0, 0);
        } else {
            self.error += (error.clamp(-LEAP_TICKS, LEAP_TICKS) - self.error) * 0.15;
        }
    }
}
