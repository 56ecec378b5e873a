//! Keys and raw mouse motion, read in the order in which they happened.

mod bindings;
mod pilot;

pub(crate) use bindings::{Binding, Bindings, Control};
pub(crate) use pilot::{Panel, Pilot};

use crate::Frame;
use crate::camera::Rig;
use crate::menu::Menu;
use crate::net::Net;
use crate::settings::{Settings, SettingsFile};
use bevy::prelude::*;
use bevy::window::WindowEvent;
use ravelin::client::{Intent, Preferences};

pub(crate) fn plugin(app: &mut App) {
    app.init_resource::<Pilot>().add_systems(Update, read.in_set(Frame::Read));
}

fn read(
    mut events: MessageReader<WindowEvent>,
    mut focused: Local<bool>,
    (mut pilot, mut menu, mut file): (ResMut<Pilot>, ResMut<Menu>, ResMut<SettingsFile>),
    (net, rig): (Res<Net>, Res<Rig>),
) {
    let Settings { confirm_edit_on_release, doors_open_themselves, .. } = file.settings;
    pilot.tools.preferences = Preferences { confirm_edit_on_release, doors_open_themselves };
    let send = |pilot: &mut Pilot, intent: Option<Intent>| {
        if let Some(intent) = intent {
            pilot.tools.push(intent, rig.view(net.session(), pilot.look()));
        }
    };
    // What was typed on the title screen is not meant for the game.
    if net.is_added() {
        events.clear();
    }
    for event in events.read() {
        let browsing = pilot.is_browsing(net.session()) && !menu.open;
        let intent = match (event, Binding::of(event)) {
            (WindowEvent::WindowFocused(focus), _) => {
                menu.open |= std::mem::replace(&mut *focused, focus.focused) && !focus.focused;
                None
            }
            (_, Some((binding, true))) if browsing => {
                pilot.press_while_browsing(binding, &file.settings.keys)
            }
            (WindowEvent::MouseMotion(_), _) if browsing => None,
            (_, Some((binding, true))) if menu.takes(binding, &mut file) => None,
            _ if menu.open => None,
            (WindowEvent::MouseMotion(motion), _) => {
                pilot.turn(motion.delta, &file.settings);
                Some(Intent::Turned)
            }
            (_, Some((binding, true))) => {
                for control in file.settings.keys.controls(binding) {
                    let intent = pilot.press(binding, control);
                    send(&mut pilot, intent);
                }
                // A wheel has no release of its own.
                pilot.release(Binding::is_wheel)
            }
            (_, Some((binding, false))) => pilot.release(|held| held == binding),
            (_, None) => None,
        };
        send(&mut pilot, intent);
    }
    if menu.open {
        let intent = pilot.release(|_| true);
        send(&mut pilot, intent);
        // Screens read the pointer themselves, so none may stay open under the menu.
        let closes = pilot.is_browsing(net.session()).then_some(Intent::CloseChest);
        pilot.panel = None;
        send(&mut pilot, closes);
    }
}
