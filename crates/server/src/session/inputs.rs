//! Runs each of a client's inputs once and in order, and never more of them than there are ticks.
//!
//! A tick with no input banks a credit, which later buys one extra input in a tick. So loss and
//! jitter delay a character without changing its path, and a fast clock gains nothing.

use ravelin_net::{MAX_CREDIT, widen};
use ravelin_sim::movement::Controls;
use ravelin_sim::{Input, InputNumber, TICK_HZ, Tick, Ticks};
use std::collections::VecDeque;
use std::time::Duration;

/// What the server starts waits for no longer a round trip, and no longer a queue, than these. So a
/// client that feigns a slow link puts nothing off for long.
const LONGEST_LEAD: Duration = Duration::from_millis(300);
const MOST_LEAD_QUEUED: usize = 6;
const PEAK_TICKS: u64 = 60;

/// Inputs beyond this are not acknowledged, so an honest client sends them again.
const MAX_QUEUED: usize = 128;
/// A character stands still while its client loads the ground, for at most this long.
const LOADING_GRACE: Ticks = Ticks(20 * TICK_HZ);
/// Slack travels in 16 bits.
const MAX_SLACK_TICKS: i64 = 30_000;

/// The newest input that has arrived, even if too late. The client sets its pace by this.
#[derive(Clone, Copy)]
pub(crate) struct NewestInput {
    pub number: InputNumber,
    /// How many ticks before it was due it arrived.
    pub slack: i16,
}

pub(crate) struct InputQueue {
    /// The number of the front of the queue.
    pub next: InputNumber,
    /// Whether inputs have resumed after some were lost. Whoever tells the client clears it.
    pub resumed: bool,
    queue: VecDeque<Input>,
    newest: NewestInput,
    credit: u32,
    starts_at: Tick,
    last_controls: Controls,
    last_was_missing: bool,
    /// The longest that the queue has been in this span of `PEAK_TICKS`, and in the last.
    peaks: [usize; 2],
    run_count: u64,
    missed_count: u64,
}

impl InputQueue {
    pub fn new(now: Tick, last_controls: Controls) -> Self {
        Self {
            next: InputNumber(now.0 + 1),
            resumed: false,
            queue: VecDeque::new(),
            newest: NewestInput { number: InputNumber(now.0), slack: 0 },
            credit: 0,
            starts_at: now + LOADING_GRACE,
            last_controls,
            last_was_missing: false,
            peaks: [0; 2],
            run_count: 0,
            missed_count: 0,
        }
    }

    pub fn len(&self) -> usize {
        self.queue.len()
    }

    /// How many more inputs the client will have made, beyond those that have run, by the time that
    /// news from this tick reaches it. Whatever the server starts at a later one is predicted.
    pub fn lead(&self, rtt: Duration) -> u8 {
        let rtt_ticks = Ticks::from_seconds(rtt.min(LONGEST_LEAD).as_secs_f32()).0 as usize;
        let queued = self.peaks[0].max(self.peaks[1]).min(MOST_LEAD_QUEUED);
        // The news waits for the client's turn, and then for its next frame. On a long link there
        // is time for a late or a lost update too.
        (rtt_ticks + queued + 3 + (rtt_ticks / 3).min(4)) as u8
    }

    /// Starts loading the input that runs next.
    pub fn prefetch(&self) {
        self.queue.front().into_iter().for_each(ravelin_sim::prefetch);
    }

    pub fn newest(&self) -> NewestInput {
        self.newest
    }

    /// How many of the client's own inputs have run.
    pub fn run_count(&self) -> u64 {
        self.run_count
    }

    /// How many neutral inputs have run in place of missing ones.
    pub fn missed_count(&self) -> u64 {
        self.missed_count
    }

    /// Queues those of a datagram's inputs that are new. `first` is the low bits of a number.
    pub fn accept(&mut self, first: u16, inputs: Vec<Input>) {
        if inputs.is_empty() {
            return;
        }
        let first = widen(first, self.next.0);
        let last = first + (inputs.len() as u64 - 1);
        // The client has its ground, so the grace is over.
        self.starts_at = Tick(0);
        if last > self.newest.number.0 {
            let early = (last + 1).wrapping_sub(self.next.0) as i64 - i64::from(self.credit);
            let slack = early.clamp(-MAX_SLACK_TICKS, MAX_SLACK_TICKS) as i16;
            self.newest = NewestInput { number: InputNumber(last), slack };
        }
        for (number, input) in (first..).zip(inputs) {
            let Some(index) = number.checked_sub(self.next.0) else { continue };
            let index = index as usize;
            if (self.queue.len()..MAX_QUEUED).contains(&index) {
                // A client skips numbers only after a stall so long that they are all neutral.
                self.resumed |= index > self.queue.len();
                self.queue.resize(index, neutral(self.last_controls));
                self.queue.push_back(input);
            }
        }
        debug_assert!(self.queue.len() <= MAX_QUEUED);
    }

    /// Calls `run` for each input that is due in this tick, and says which is the last.
    pub fn tick(&mut self, now: Tick, mut run: impl FnMut(InputNumber, &Input, bool)) {
        debug_assert!(self.credit <= MAX_CREDIT);
        if now.0.is_multiple_of(PEAK_TICKS) {
            self.peaks = [0, self.peaks[0]];
        }
        self.peaks[0] = self.peaks[0].max(self.queue.len());
        if now < self.starts_at {
            return;
        }
        if self.queue.is_empty() && self.credit < MAX_CREDIT {
            self.credit += 1;
            return;
        }
        let due = if self.queue.len() >= 2 && self.credit > 0 { 2 } else { 1 };
        self.credit -= due - 1;
        for count in 1..=due {
            let input = self.take_next();
            run(self.next, &input, count == due);
            self.next = self.next.next();
            self.last_controls = input.controls;
        }
    }

    /// The front of the queue, or a neutral input in its place.
    fn take_next(&mut self) -> Input {
        let Some(input) = self.queue.pop_front() else {
            self.last_was_missing = true;
            self.missed_count += 1;
            return neutral(self.last_controls);
        };
        self.resumed |= self.last_was_missing;
        self.last_was_missing = false;
        self.run_count += 1;
        input
    }
}

fn neutral(last: Controls) -> Input {
    Input { controls: last.neutral(), actions: Vec::new() }
}
