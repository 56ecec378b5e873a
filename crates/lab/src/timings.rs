//! The real time that the server's ticks take. Nothing else in a report varies between runs.

use crate::report::rounded;
use serde_json::{Value, json};
use std::time::Duration;

/// The time of one tick, and of some of its parts.
pub(crate) struct TickTime {
    pub whole: Duration,
    /// What workers cannot share.
    pub serial: Duration,
    pub replicating: Duration,
    pub saving: Duration,
}

/// Every tick since the last report.
#[derive(Default)]
pub(crate) struct Timings(Vec<TickTime>);

impl Timings {
    pub fn add(&mut self, time: TickTime) {
        self.0.push(time);
    }

    pub fn last(&self) -> Option<&TickTime> {
        self.0.last()
    }

    pub fn total(&self, part: impl Fn(&TickTime) -> Duration) -> Duration {
        self.0.iter().map(part).sum()
    }

    /// The mean, median, 99th percentile and maximum of one part of the ticks, in milliseconds.
    pub fn spread(&self, part: impl Fn(&TickTime) -> Duration) -> Value {
        let mut times: Vec<Duration> = self.0.iter().map(part).collect();
        times.sort_unstable();
        let ms = |time: Duration| rounded(time.as_secs_f64() * 1000.0);
        let percentile = |share: f64| {
            let index = ((times.len() as f64 * share).ceil() as usize).saturating_sub(1);
            ms(times.get(index).copied().unwrap_or_default())
        };
        let mean = times.iter().sum::<Duration>() / times.len().max(1) as u32;
        json!({ "mean": ms(mean), "p50": percentile(0.5), "p99": percentile(0.99), "max": percentile(1.0) })
    }
}
