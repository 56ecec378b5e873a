//! Notices when ticks take longer than they last, so that the server can shed distant updates.

use crate::Server;
use ravelin_sim::TICK;
use std::time::Duration;

/// As shares of a tick. The gap keeps it from flapping.
const OVERLOADED_ABOVE: f32 = 0.9;
const RECOVERED_BELOW: f32 = 0.6;
/// About half a second of ticks, so that one slow tick is no overload.
const SMOOTHING: f32 = 1.0 / 30.0;

#[derive(Default)]
pub(crate) struct Load {
    share: f32,
    is_overloaded: bool,
}

impl Load {
    pub fn is_overloaded(&self) -> bool {
        self.is_overloaded
    }
}

#[doc(hidden)]
impl Server {
    /// Tells it how long its thread was busy for the last tick, sockets included.
    pub fn was_busy_for(&mut self, time: Duration) {
        self.time_tick(time);
        let load = &mut self.load;
        load.share += (time.div_duration_f32(TICK).min(3.0) - load.share) * SMOOTHING;
        let is_overloaded =
            load.share > if load.is_overloaded { RECOVERED_BELOW } else { OVERLOADED_ABOVE };
        match (std::mem::replace(&mut load.is_overloaded, is_overloaded), is_overloaded) {
            (false, true) => tracing::warn!(
                "OVERLOADED: ticks take too long, so distant players and gunfire are sent less often"
            ),
            (true, false) => tracing::warn!("the overload is over"),
            _ => {}
        }
    }

    /// Whether it is shedding distant updates because its ticks take too long.
    pub fn is_overloaded(&self) -> bool {
        self.load.is_overloaded
    }
}
