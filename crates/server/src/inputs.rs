//! Runs each of a client's inputs once and in order, and never more of them than there are ticks.
//!
//! A tick with no input banks a credit, which later buys one extra input in a tick. So loss and
//! jitter delay a character without changing its path, and a fast clock gains nothing.

use ravelin_net::{MAX_CREDIT, widen};
use ravelin_sim::movement::Controls;
use ravelin_sim::{Input, InputNumber, TICK_HZ, Tick, Ticks};
use std::collections::VecDeque;

/// Inputs beyond this are not acknowledged, so an honest client sends them again.
const MAX_QUEUED: usize = 128;
/// A character stands still while its client loads the ground, for at most this long.
const LOADING_GRACE: Ticks = Ticks(20 * TICK_HZ);

pub(crate) struct InputQueue {
    /// The number of the front of the queue.
    pub next: InputNumber,
    /// The newest number that has arrived, and how many ticks early it was.
    pub newest: (InputNumber, i16),
    /// Whether inputs have resumed after some were lost. The owner clears it once told.
    pub resumed: bool,
    pub run: u64,
    pub missed: u64,
    queue: VecDeque<Input>,
    credit: u32,
    starts_at: Tick,
    last: Controls,
    missing: bool,
}

impl InputQueue {
    pub fn new(now: Tick) -> Self {
        Self {
            next: InputNumber(now.0 + 1),
            newest: (InputNumber(now.0), 0),
            resumed: false,
            run: 0,
            missed: 0,
            queue: VecDeque::new(),
            credit: 0,
            starts_at: now + LOADING_GRACE,
            last: Controls::default(),
            missing: false,
        }
    }

    pub fn len(&self) -> usize {
        self.queue.len()
    }

    pub fn accept(&mut self, first: u16, inputs: Vec<Input>) {
        let first = widen(first, self.next.0);
        let Some(last) = (inputs.len() as u64).checked_sub(1).map(|more| first + more) else {
            return;
        };
        self.starts_at = Tick(0);
        if last > self.newest.0.0 {
            let early = (last + 1).wrapping_sub(self.next.0) as i64 - i64::from(self.credit);
            self.newest = (InputNumber(last), early.clamp(-30_000, 30_000) as i16);
        }
        for (number, input) in (first..).zip(inputs) {
            let place = number.checked_sub(self.next.0).map(|place| place as usize);
            if let Some(place) = place.filter(|it| (self.queue.len()..MAX_QUEUED).contains(it)) {
                // A client skips numbers only after a stall so long that they are all neutral.
                self.resumed |= place > self.queue.len();
                self.queue.resize(place, neutral(self.last));
                self.queue.push_back(input);
            }
        }
    }

    /// Calls `run` for each input that is due in this tick, and says which is the last.
    pub fn tick(&mut self, now: Tick, mut run: impl FnMut(InputNumber, &Input, bool)) {
        if now < self.starts_at {
            return;
        }
        let due = match self.queue.len() {
            0 if self.credit < MAX_CREDIT => return self.credit += 1,
            2.. if self.credit > 0 => 2,
            _ => 1,
        };
        self.credit -= due - 1;
        for count in 1..=due {
            let input = self.queue.pop_front();
            self.resumed |= self.missing && input.is_some();
            self.missing = input.is_none();
            if self.missing {
                self.missed += 1
            } else {
                self.run += 1
            }
            let input = input.unwrap_or_else(|| neutral(self.last));
            run(self.next, &input, count == due);
            (self.next, self.last) = (self.next.next(), input.controls);
        }
    }
}

fn neutral(last: Controls) -> Input {
    Input { controls: last.neutral(), actions: Vec::new() }
}
