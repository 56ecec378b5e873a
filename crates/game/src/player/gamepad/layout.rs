//! What each button does: in a fight, while building, while editing, and with Select held.

use crate::config::{Binding, Control};
use crate::state::LocalPlayer;
use bevy::prelude::{Resource, Vec2};
use ravelin::client::Intent;
use ravelin::sim::movement::Hand;

/// The four on the right are named by their places, since makers letter them differently.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(
    not(any(feature = "gamepad", windows, target_os = "macos", target_family = "wasm")),
    expect(dead_code)
)]
pub(super) enum Button {
    South,
    East,
    West,
    North,
    LeftBumper,
    RightBumper,
    LeftTrigger,
    RightTrigger,
    LeftStick,
    RightStick,
    Up,
    Down,
    Left,
    Right,
    Select,
    Start,
}

/// The gamepad in this frame. With none, nothing is ever pressed.
#[derive(Resource, Default)]
pub(super) struct Pad {
    /// Right and up are positive.
    pub left_stick: Vec2,
    pub right_stick: Vec2,
    pub is_select_held: bool,
    /// Each button that has been pressed (`true`) or released since the last frame, in order.
    pub changes: Vec<(Button, bool)>,
}

/// Holds down the controls of a button, and returns what that asks of the tools.
pub(super) fn press(player: &mut LocalPlayer, button: Button, pad: &Pad) -> Vec<Intent> {
    let controls = controls_of(button, player, pad.is_select_held);
    controls
        .iter()
        .filter_map(|&control| player.press(Binding::Pad(button as u8), control))
        .collect()
}

fn controls_of(button: Button, player: &LocalPlayer, is_select_held: bool) -> &'static [Control] {
    use Button::*;
    let builds = matches!(player.tools.hand(), Hand::Blueprint(_));
    let edits = player.tools.editing().is_some();
    match button {
        Select | Start => &[],
        Up if is_select_held => &[Control::Character],
        Down if is_select_held => &[Control::Drop],
        Left if is_select_held => &[Control::SwapShoulder],
        Right if is_select_held => &[Control::FirstPerson],
        South if is_select_held => &[Control::Power1],
        West if is_select_held => &[Control::Power2],
        North if is_select_held => &[Control::Power3],
        East if is_select_held => &[Control::NextWork],
        LeftBumper if is_select_held => &[Control::Ping],
        RightBumper if is_select_held => &[Control::LockTarget],
        LeftTrigger if is_select_held => &[Control::Repair],
        RightTrigger if is_select_held => &[Control::TogglePlacing],

        South => &[Control::Jump],
        LeftStick => &[Control::Sprint],
        RightStick => &[Control::Crouch],
        Up => &[Control::Inventory],
        Down => &[Control::Map],
        North => &[Control::Edit],

        RightTrigger if edits => &[Control::Fire],
        LeftTrigger if edits => &[Control::ResetEdit],
        East if edits => &[Control::CancelEdit],

        // A builder's layout: each of the four shoulder buttons takes a piece and builds it at once.
        RightTrigger if builds => &[Control::Wall, Control::Fire],
        LeftTrigger if builds => &[Control::Ramp, Control::Fire],
        RightBumper if builds => &[Control::Floor, Control::Fire],
        LeftBumper if builds => &[Control::Pyramid, Control::Fire],
        East if builds => &[Control::Pickaxe],
        Left if builds => &[Control::NextMaterial],

        East => &[Control::Wall],
        West => &[Control::Use],
        RightTrigger => &[Control::Fire],
        LeftTrigger => &[Control::Aim],
        RightBumper => &[Control::NextWeapon],
        LeftBumper => &[Control::PreviousWeapon],
        Left => &[Control::Crafting],
        Right => &[Control::Reload, Control::Rotate],
    }
}
