//! The console's command for the time of day.

use crate::realm::{Game, order};

pub(super) fn register(game: &mut Game) {
    game.add_command("time", "HOUR", |words| {
        let hour = words.within("HOUR", 0.0..=24.0)?;
        order(move |realm| realm.set_hour(hour))
    });
}
