//! From the player's keys to their view: one plugin for each of the steps of a frame before drawing.

mod camera;
mod controls;
mod exchange;
mod gamepad;

use bevy::prelude::App;

pub(crate) fn plugin(app: &mut App) {
    app.add_plugins((controls::plugin, gamepad::plugin, exchange::plugin, camera::plugin));
}
