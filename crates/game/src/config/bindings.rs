//! Which keys, buttons and turns of the wheel do what.

use crate::base::IS_BROWSER;
use bevy::prelude::*;
use bevy::reflect::Typed;
use bevy::reflect::enums::{DynamicEnum, VariantInfo};
use bevy::window::WindowEvent;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::fmt;

/// One row of the table of controls.
pub(crate) struct ControlInfo {
    pub control: Control,
    pub label: &'static str,
    default_keys: &'static [&'static str],
}

macro_rules! controls {
    ($($name:ident $label:literal [$($key:literal),*],)*) => {
        /// Something that can be bound.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
        #[serde(rename_all = "snake_case")]
        pub(crate) enum Control { $($name),* }

        impl Control {
            /// Every control, in the order of the menu.
            pub const ALL: &[ControlInfo] = &[
                $(ControlInfo { control: Self::$name, label: $label, default_keys: &[$($key),*] }),*
            ];
        }
    };
}

controls! {
    Forward "Forward" ["KeyW", "ArrowUp"],
    Back "Back" ["KeyS", "ArrowDown"],
    Left "Left" ["KeyA", "ArrowLeft"],
    Right "Right" ["KeyD", "ArrowRight"],
    Jump "Jump" ["Space"],
    Sprint "Sprint" ["ShiftLeft"],
    Crouch "Crouch" ["ControlLeft"],
    Fire "Fire, swing, build, select" ["MouseLeft"],
    Aim "Aim" ["MouseRight"],
    Reload "Reload" ["KeyR"],
    Use "Use" ["KeyE"],
    Pickaxe "Pickaxe" ["KeyF"],
    Slot1 "Hotbar 1" ["Digit1"],
    Slot2 "Hotbar 2" ["Digit2"],
    Slot3 "Hotbar 3" ["Digit3"],
    Slot4 "Hotbar 4" ["Digit4"],
    Slot5 "Hotbar 5" ["Digit5"],
    NextWeapon "Next weapon" ["WheelDown"],
    PreviousWeapon "Previous weapon" ["WheelUp"],
Inventory "Inventory" ["Tab", "KeyI"],
    Character "Character" ["KeyK"],
    Crafting "Crafting" ["KeyJ"],
    Map "Map" ["KeyM"],
    Chat "Chat" ["Enter"],
    LockTarget "Lock a target" ["KeyL", "MouseMiddle"],
    Ping "Point out to the party" ["KeyU"],
    FirstPerson "First person" ["KeyO"],
    SwapShoulder "Other shoulder" ["Backquote"],
Power1 "Power 1" ["Digit6"],
    Power2 "Power 2" ["Digit7"],
    Power3 "Power 3" ["Digit8"],
    Drop "Drop one" ["KeyY"],
    TogglePlacing "Place what is in hand" ["KeyB"],
    Wall "Wall" ["KeyZ", "KeyQ"],
    Floor "Floor" ["KeyX"],
    Ramp "Ramp" ["KeyC"],
    Pyramid "Pyramid" ["KeyV"],
    NextWork "Field works" ["KeyN"],
    Rotate "Rotate" ["KeyR"],
    NextMaterial "Change material" ["MouseRight"],
    Edit "Edit, confirm" ["KeyG"],
    ResetEdit "Reset the edit" ["MouseRight"],
    ResetPiece "Reset a piece at once" ["WheelDown"],
    CancelEdit "Cancel the edit" ["KeyT"],
    Repair "Repair" ["KeyH"],
    ClearBuilds "Clear builds (practice)" ["Backspace"],
    MapDelete "Map: delete" ["Delete", "Backspace"],
    MapMore "Map: larger, higher" ["WheelUp", "Equal"],
    MapLess "Map: smaller, lower" ["WheelDown", "Minus"],
    MapUndo "Map: undo" ["KeyU"],
    MapRedo "Map: redo" ["KeyY"],
    MapSave "Map: save" ["F2"],
    MapPlay "Map: play, or edit again" ["F9"],
    Hitboxes "Hitboxes and bullet paths" ["F4"],
    Stats "Network and frame figures" ["F3"],
}

impl Control {
    pub const MOVES: [Self; 7] = [
        Self::Forward,
        Self::Back,
        Self::Left,
        Self::Right,
        Self::Jump,
        Self::Sprint,
        Self::Crouch,
    ];
    /// Their default keys give way to whatever a player or a game has put on those.
    pub const YIELDING: [Self; 5] =
        [Self::NextWeapon, Self::PreviousWeapon, Self::Ping, Self::FirstPerson, Self::SwapShoulder];
    pub const POWERS: [Self; 3] = [Self::Power1, Self::Power2, Self::Power3];
    pub const HOTBAR: [Self; 5] = [Self::Slot1, Self::Slot2, Self::Slot3, Self::Slot4, Self::Slot5];
}

/// A key by its position, a mouse button, or a turn of the wheel.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub(crate) enum Binding {
    Key(KeyCode),
    Mouse(MouseButton),
    WheelUp,
    WheelDown,
    /// A gamepad's button, by its number. Those have a layout of their own, and no file names one.
    Pad(u8),
}

impl Binding {
    /// What an event is about, and whether that is pressed (`true`) or released.
    pub fn of(event: &WindowEvent) -> Option<(Self, bool)> {
        match event {
            WindowEvent::KeyboardInput(key) if !key.repeat => {
                Some((Self::Key(key.key_code), key.state.is_pressed()))
            }
            WindowEvent::MouseButtonInput(click) => {
                Some((Self::Mouse(click.button), click.state.is_pressed()))
            }
            WindowEvent::MouseWheel(wheel) if wheel.y > 0.0 => Some((Self::WheelUp, true)),
            WindowEvent::MouseWheel(wheel) if wheel.y < 0.0 => Some((Self::WheelDown, true)),
            _ => None,
        }
    }

    pub fn is_wheel(self) -> bool {
        matches!(self, Self::WheelUp | Self::WheelDown)
    }

    /// Whether it can be written to the settings file and read again.
    pub fn has_name(self) -> bool {
        Self::try_from(String::from(self)).is_ok()
    }
}

/// As a player would call it.
impl fmt::Display for Binding {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let name = String::from(*self);
        out.write_str(match self {
            Self::Key(KeyCode::ShiftLeft) => "Shift",
            Self::Key(KeyCode::ControlLeft) => "Ctrl",
            Self::Mouse(MouseButton::Left) => "Click",
            Self::Mouse(MouseButton::Right) => "Right click",
            Self::Mouse(MouseButton::Middle) => "Middle click",
            _ => name.trim_start_matches("Key").trim_start_matches("Digit"),
        })
    }
}

impl From<Binding> for String {
    fn from(binding: Binding) -> Self {
        match binding {
            Binding::Key(key) => format!("{key:?}"),
            Binding::Mouse(button) => format!("Mouse{button:?}"),
            wheel => format!("{wheel:?}"),
        }
    }
}

impl TryFrom<String> for Binding {
    type Error = String;

    fn try_from(name: String) -> Result<Self, String> {
        match (name.as_str(), name.strip_prefix("Mouse")) {
            ("WheelUp", _) => Some(Self::WheelUp),
            ("WheelDown", _) => Some(Self::WheelDown),
            (_, Some(button)) => variant(button).map(Self::Mouse),
            (key, None) => variant(key).map(Self::Key),
        }
        .ok_or_else(|| {
            format!("{name:?} is not a key such as KeyG, Digit1, MouseLeft or WheelDown")
        })
    }
}

/// The variant of `T` with this name, if it has no fields.
fn variant<T: Typed + FromReflect>(name: &str) -> Option<T> {
    let VariantInfo::Unit(_) = T::type_info().as_enum().ok()?.variant(name)? else { return None };
    T::from_reflect(&DynamicEnum::new(name, ()))
}

/// Up to two bindings for each control. A control that a file leaves out keeps its defaults.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "BTreeMap<Control, Vec<Binding>>")]
pub(crate) struct Bindings(BTreeMap<Control, Vec<Binding>>);

impl Default for Bindings {
    fn default() -> Self {
        Self::usual(IS_BROWSER)
    }
}

impl TryFrom<BTreeMap<Control, Vec<Binding>>> for Bindings {
    type Error = String;

    fn try_from(written: BTreeMap<Control, Vec<Binding>>) -> Result<Self, String> {
        if let Some((control, _)) = written.iter().find(|(_, keys)| keys.len() > 2) {
            return Err(format!("{control:?} has more than two keys"));
        }
        let usual = Self::default();
        let is_taken = |key: &Binding| {
            written
                .iter()
                .any(|(&control, keys)| keys.contains(key) && !usual.of(control).contains(key))
        };
        let mut bindings = usual.0.clone();
        for control in Control::YIELDING {
            bindings.entry(control).or_default().retain(|key| !is_taken(key));
        }
        Ok(Self(bindings.into_iter().chain(written).collect()))
    }
}

impl Bindings {
    fn usual(is_browser: bool) -> Self {
        let parse =
            |name: &&str| Binding::try_from(name.to_string()).expect("the defaults have names");
        let defaults =
            |info: &ControlInfo| (info.control, info.default_keys.iter().map(parse).collect());
        let mut bindings = Self(Control::ALL.iter().map(defaults).collect());
        if is_browser {
            // Ctrl and W closes the tab, and no page can stop it. So crouching gets the wall's spare key.
            bindings.set(Control::Wall, 1, None);
            bindings.set(Control::Crouch, 0, Some(Binding::Key(KeyCode::KeyQ)));
        }
        bindings
    }

    pub fn of(&self, control: Control) -> &[Binding] {
        &self.0[&control]
    }

    /// A control's first key, for a hint.
    pub fn label(&self, control: Control) -> String {
        self.of(control).first().map_or("unbound".to_owned(), Binding::to_string)
    }

    /// Everything that a binding does, in the order of [`Control::ALL`].
    pub fn controls(&self, binding: Binding) -> impl Iterator<Item = Control> + '_ {
        self.0.iter().filter(move |(_, keys)| keys.contains(&binding)).map(|(&control, _)| control)
    }

    /// Replaces or clears a control's first or second binding.
    pub fn set(&mut self, control: Control, index: usize, binding: Option<Binding>) {
        let keys = self.0.entry(control).or_default();
        let place = index.min(keys.len());
        keys.splice(place..(index + 1).min(keys.len()), binding);
        keys.dedup();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn in_a_browser_no_default_key_can_begin_a_shortcut() {
        let bindings = Bindings::usual(true);
        for name in bindings.0.values().flatten().map(|&binding| String::from(binding)) {
            let reserved = ["Control", "Alt", "Super", "Meta", "F5", "F11", "F12"];
            assert!(!reserved.iter().any(|start| name.starts_with(start)), "{name}");
        }
        let crouch = bindings.of(Control::Crouch)[0];
        assert_eq!(Vec::from_iter(bindings.controls(crouch)), [Control::Crouch]);
    }
}
