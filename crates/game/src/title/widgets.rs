//! The buttons and fields that the title's screens are made of.

use crate::ui::{ACCENT, INK};
use bevy_egui::egui::{Button, Key, RichText, TextEdit, Ui, vec2};

pub(super) fn field(ui: &mut Ui, label: &str, edit: TextEdit, takes_keys: bool) {
    ui.label(RichText::new(label).size(12.0).weak());
    let response = ui.add(edit.char_limit(1024).margin(6).desired_width(f32::INFINITY));
    if takes_keys {
        response.request_focus();
    }
}

pub(super) fn pressed(ui: &Ui, key: Key) -> bool {
    ui.is_enabled() && ui.input(|input| input.key_pressed(key))
}

pub(super) fn button(ui: &mut Ui, label: &str) -> bool {
    ui.add_sized(vec2(ui.available_width(), 32.0), Button::new(label)).clicked()
}

/// Two buttons side by side.
pub(super) fn pair(ui: &mut Ui, labels: [&str; 2]) -> [bool; 2] {
    ui.columns(2, |columns| [0, 1].map(|index| button(&mut columns[index], labels[index])))
}

/// The highlighted button, which Enter presses too.
pub(super) fn first_button(ui: &mut Ui, label: &str) -> bool {
    let button = Button::new(RichText::new(label).color(INK)).fill(ACCENT);
    // Enter belongs to another button while that has the keys.
    let is_free = ui
        .memory(|memory| memory.focused())
        .is_none_or(|id| TextEdit::load_state(ui.ctx(), id).is_some());
    ui.add_sized(vec2(ui.available_width(), 32.0), button).clicked()
        || is_free && pressed(ui, Key::Enter)
}
