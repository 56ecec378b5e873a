//! Keys and raw mouse motion, read in the order in which they happened.

use crate::base::Frame;
use crate::config::{Binding, Control, Settings, SettingsFile};
use crate::state::{CameraRig, LocalPlayer, Menu, Net};
use bevy::prelude::*;
use bevy::window::WindowEvent;
use ravelin::client::{Intent, Preferences};

/// A touchpad sends many events for one flick, so the wheel changes weapons no more often than this.
const WHEEL_PAUSE_S: f64 = 0.07;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Update, read.in_set(Frame::Read));
}

pub(super) fn read(
    mut events: MessageReader<WindowEvent>,
    mut focused: Local<bool>,
    mut player: ResMut<LocalPlayer>,
    mut menu: ResMut<Menu>,
    mut file: ResMut<SettingsFile>,
    mut net: ResMut<Net>,
    rig: Res<CameraRig>,
    time: Res<Time<Real>>,
    mut cycled_at_s: Local<f64>,
) {
    let Settings { confirm_edit_on_release, doors_open_themselves, .. } = file.settings;
    player.tools.preferences = Preferences { confirm_edit_on_release, doors_open_themselves };
    let send = |player: &mut LocalPlayer, intent: Option<Intent>| {
        if let Some(intent) = intent {
            player.tools.push(intent, rig.view(net.session(), player.look()));
        }
    };
    // What was typed on the title screen is not meant for the game.
    if net.is_added() {
        events.clear();
    }
    let mut game_keys = Vec::new();
    for event in events.read() {
        let on_screen = player.has_screen_open(net.session()) && !menu.open;
        let intent = match (event, Binding::of(event)) {
            (WindowEvent::WindowFocused(focus), _) => {
                // Losing the focus opens the menu, which frees the mouse.
                menu.open |= *focused && !focus.focused;
                *focused = focus.focused;
                None
            }
            (_, Some((binding, true))) if on_screen => {
                player.press_on_screen(binding, &file.settings.keys, net.session())
            }
            (WindowEvent::MouseMotion(_), _) if on_screen => None,
            (_, Some((binding, true))) if menu.takes(binding, &mut file) => None,
            _ if menu.open => None,
            (WindowEvent::MouseMotion(motion), _) => {
                player.turn(motion.delta, &file.settings);
                Some(Intent::Turned)
            }
            (_, Some((binding, true))) => {
                let bound = file
                    .settings
                    .keys_of_game(net.session())
                    .filter(|&(.., key)| key == Some(binding));
                let earlier = game_keys.len();
                game_keys.extend(bound.map(|(name, ..)| name.to_owned()));
                // A key that does both resets a piece where there is one to reset, and else changes weapons.
                let mut controls = Vec::from_iter(file.settings.keys.controls(binding));
                controls.retain(|control| {
                    game_keys.len() == earlier || !Control::YIELDING.contains(control)
                });
                let is_cycle = |control: &Control| {
                    matches!(control, Control::NextWeapon | Control::PreviousWeapon)
                };
                let view = rig.view(net.session(), player.look());
                let resets = controls.contains(&Control::ResetPiece)
                    && (!controls.iter().any(is_cycle)
                        || player.tools.has_edit_to_reset(net.session(), view));
                let is_too_soon =
                    binding.is_wheel() && time.elapsed_secs_f64() < *cycled_at_s + WHEEL_PAUSE_S;
                for control in controls {
                    if control == Control::ResetPiece && !resets
                        || is_cycle(&control) && (resets || is_too_soon)
                    {
                        continue;
                    } else if is_cycle(&control) || control == Control::ResetPiece {
                        *cycled_at_s = time.elapsed_secs_f64();
                    }
                    let intent = player.press(binding, control);
                    send(&mut player, intent);
                }
                // A wheel has no release of its own.
                player.release(Binding::is_wheel)
            }
            (_, Some((binding, false))) => player.release(|held| held == binding),
            (_, None) => None,
        };
        send(&mut player, intent);
    }
    if menu.open {
        let intent = player.release(|_| true);
        send(&mut player, intent);
        // Screens read the pointer themselves, so none may stay open under the menu.
        let closes = player.has_screen_open(net.session()).then_some(Intent::CloseChest);
        player.panel = None;
        send(&mut player, closes);
    }
    for control in std::mem::take(&mut player.camera_switches) {
        let settings = &mut file.settings;
        let switch = if control == Control::FirstPerson {
            &mut settings.first_person
        } else {
            &mut settings.left_shoulder
        };
        *switch = !*switch;
    }
    for name in game_keys {
        net.session_mut().press_key(&name).expect("it was just listed");
    }
}
