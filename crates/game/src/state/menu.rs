//! The part of the menu that decides where key presses go.

use crate::config::{Binding, Control, SettingsFile};
use bevy::prelude::{KeyCode, Resource};

/// The state of the menu behind Escape.
#[derive(Resource, Default)]
pub(crate) struct Menu {
    pub open: bool,
    /// Whether the world stands still behind it.
    pub is_paused: bool,
    /// Whether the game ends once the player has logged out.
    pub quitting: bool,
    /// The binding that the next press replaces.
    pub rebinding: Option<Rebinding>,
    /// The same, for the name of one of the game's own keys.
    pub rebinding_key: Option<String>,
    /// The click that set a binding must not also press the button under it.
    pub swallows_click: bool,
}

/// One of a control's two bindings, which is waiting for a key.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Rebinding {
    pub control: Control,
    pub index: usize,
}

impl Menu {
    /// Offers the menu a press before the game sees it. Returns whether the menu has used it.
    pub fn takes(&mut self, binding: Binding, file: &mut SettingsFile) -> bool {
        let escape = binding == Binding::Key(KeyCode::Escape);
        if let Some(name) = self.rebinding_key.take_if(|_| binding.has_name()) {
            file.settings.game_keys.insert(name, Vec::from_iter((!escape).then_some(binding)));
            self.swallows_click = true;
            return true;
        }
        match self.rebinding.take_if(|_| binding.has_name()) {
            Some(Rebinding { control, index }) => {
                file.settings.keys.set(control, index, (!escape).then_some(binding));
                self.swallows_click = true;
            }
            None if escape => self.open = !self.open,
            None => return self.open,
        }
        true
    }
}
