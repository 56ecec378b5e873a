//! Reads whichever gamepad was last used.

use super::layout::{Button, Pad};
use bevy::prelude::*;
use gilrs::{Axis, EventType, GamepadId, Gilrs};

/// A stick at rest is never quite in the middle.
const DEAD_ZONE: f32 = 0.15;
const BUTTONS: [(gilrs::Button, Button); 16] = {
    use gilrs::Button as Theirs;
    [
        (Theirs::South, Button::South),
        (Theirs::East, Button::East),
        (Theirs::West, Button::West),
        (Theirs::North, Button::North),
        (Theirs::LeftTrigger, Button::LeftBumper),
        (Theirs::RightTrigger, Button::RightBumper),
        (Theirs::LeftTrigger2, Button::LeftTrigger),
        (Theirs::RightTrigger2, Button::RightTrigger),
        (Theirs::LeftThumb, Button::LeftStick),
        (Theirs::RightThumb, Button::RightStick),
        (Theirs::DPadUp, Button::Up),
        (Theirs::DPadDown, Button::Down),
        (Theirs::DPadLeft, Button::Left),
        (Theirs::DPadRight, Button::Right),
        (Theirs::Select, Button::Select),
        (Theirs::Start, Button::Start),
    ]
};

struct Devices {
    all: Gilrs,
    in_use: Option<GamepadId>,
}

pub(super) fn plugin(app: &mut App) {
    match Gilrs::new() {
        Ok(all) => {
            app.insert_non_send(Devices { all, in_use: None }).add_systems(First, read);
        }
        Err(cause) => warn!("no gamepad can be used: {cause}"),
    }
}

fn read(mut devices: NonSendMut<Devices>, mut pad: ResMut<Pad>, window: Single<&Window>) {
    let mut changes = Vec::new();
    while let Some(gilrs::Event { id, event, .. }) = devices.all.next_event() {
        let ours =
            |theirs| BUTTONS.iter().find(|&&(known, _)| known == theirs).map(|&(_, ours)| ours);
        match event {
            // The system sends these to every program, whichever is in front.
            EventType::ButtonPressed(..) | EventType::AxisChanged(..) if !window.focused => {}
            EventType::ButtonPressed(button, _) => {
                devices.in_use = Some(id);
                changes.extend(ours(button).map(|button| (button, true)));
            }
            EventType::AxisChanged(_, push, _) if push.abs() > 0.5 => devices.in_use = Some(id),
            EventType::ButtonReleased(button, _) => {
                changes.extend(ours(button).map(|button| (button, false)))
            }
            EventType::Disconnected => changes.extend(BUTTONS.map(|(_, button)| (button, false))),
            _ => {}
        }
    }
    let gamepad =
        devices.in_use.and_then(|id| devices.all.connected_gamepad(id)).filter(|_| window.focused);
    let stick = |axes: [Axis; 2]| {
        let push =
            gamepad.map_or(Vec2::ZERO, |gamepad| axes.map(|axis| gamepad.value(axis)).into());
        push.normalize_or_zero() * ((push.length() - DEAD_ZONE) / (1.0 - DEAD_ZONE)).clamp(0.0, 1.0)
    };
    *pad = Pad {
        left_stick: stick([Axis::LeftStickX, Axis::LeftStickY]),
        right_stick: stick([Axis::RightStickX, Axis::RightStickY]),
        is_select_held: gamepad.is_some_and(|gamepad| gamepad.is_pressed(gilrs::Button::Select)),
        changes,
    };
}
