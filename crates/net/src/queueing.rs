//! Tells a growing queue from a long road.

use std::time::{Duration, Instant};

/// A round trip that stays longer for between one and two of these is taken as the path's own.
const MEMORY: Duration = Duration::from_secs(5);

/// Compares the smoothed round trip with its recent minimum. QUIC's own minimum is of single
/// samples and never rises, so jitter or a new route would look like a queue for good.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Queueing {
    lowest: [Duration; 2],
    since: Instant,
}

impl Queueing {
    pub fn new(now: Instant) -> Self {
        Self { lowest: [Duration::MAX; 2], since: now }
    }

    /// Takes the current round trip, and returns how much of it is queueing.
    pub fn measure(&mut self, now: Instant, rtt: Duration) -> Duration {
        if now.duration_since(self.since) > MEMORY {
            (self.lowest, self.since) = ([rtt, self.lowest[0]], now);
        }
        self.lowest[0] = self.lowest[0].min(rtt);
        rtt - self.lowest[0].min(self.lowest[1])
    }
}
