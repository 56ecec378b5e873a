//! A gamepad plays by its layout, and on a screen it moves a pointer.

#[cfg(any(feature = "gamepad", windows, target_os = "macos", target_family = "wasm"))]
mod device;
mod layout;
mod pointer;
#[cfg(test)]
mod tests;

use crate::base::Frame;
use crate::config::{Binding, SettingsFile};
use crate::state::{CameraRig, LocalPlayer, Menu, Net};
use bevy::prelude::*;
use layout::{Button, Pad};
use ravelin::client::Intent;

/// How fast a stick that is pushed all the way turns the view, in counts of a mouse.
const COUNTS_PER_S: Vec2 = vec2(2200.0, -1400.0);

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Pad>()
        .add_plugins(pointer::plugin)
        .add_systems(Update, play.in_set(Frame::Read).after(super::controls::read));
    #[cfg(any(feature = "gamepad", windows, target_os = "macos", target_family = "wasm"))]
    app.add_plugins(device::plugin);
}

fn play(
    mut player: ResMut<LocalPlayer>,
    mut menu: ResMut<Menu>,
    pad: Res<Pad>,
    net: Res<Net>,
    rig: Res<CameraRig>,
    file: Res<SettingsFile>,
    time: Res<Time>,
) {
    let session = net.session();
    let steers = !menu.open && !player.has_screen_open(session);
    player.stick = if steers { pad.left_stick } else { Vec2::ZERO };
    let mut intents = Vec::new();
    if steers && pad.right_stick != Vec2::ZERO {
        // Squared, so that a small push aims finely.
        let push = pad.right_stick * pad.right_stick.length() * file.settings.stick_sensitivity.0;
        player.turn_by_stick(push * COUNTS_PER_S * time.delta_secs(), &file.settings);
        intents.push(Intent::Turned);
    }
    for &(button, is_pressed) in &pad.changes {
        let binding = Binding::Pad(button as u8);
        match button {
            _ if !is_pressed => intents.extend(player.release(|held| held == binding)),
            Button::Start => menu.open = !menu.open,
            Button::East if menu.open => menu.open = false,
            Button::East if !steers => {
                player.panel = None;
                intents.push(Intent::CloseChest);
            }
            _ if steers => intents.extend(layout::press(&mut player, button, &pad)),
            _ => {}
        }
    }
    let view = rig.view(session, player.look());
    for intent in intents {
        player.tools.push(intent, view);
    }
}
