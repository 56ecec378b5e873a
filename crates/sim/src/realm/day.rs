//! The time of day.

use super::Realm;
use crate::base::Refusal;
use crate::mechanics::day::{SkippedTime, TimeOfDay};

impl Realm {
    /// What its clock shows.
    pub fn time_of_day(&self) -> TimeOfDay {
        TimeOfDay::at(self.content(), &self.state, self.now)
    }

    /// Moves the clock forwards to an hour, from 0 to 24. No timer or cooldown moves with it.
    pub fn set_hour(&mut self, hour: f32) -> Result<(), Refusal> {
        if !(0.0..=24.0).contains(&hour) {
            return Err(Refusal::because("An hour is from 0 to 24"));
        }
        let now = self.time_of_day();
        self.state_mut::<SkippedTime>().skip(now, hour);
        Ok(())
    }
}
