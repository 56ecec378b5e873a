//! The tab on which keys are bound.

use crate::config::{Binding, Control, Settings};
use crate::state::{Menu, Rebinding};
use bevy_egui::egui;

const HEIGHT: f32 = 380.0;

/// With a session, the keys that its game has added are listed too.
pub(crate) fn show(
    ui: &mut egui::Ui,
    menu: &mut Menu,
    settings: &mut Settings,
    session: Option<&ravelin::client::Session>,
) {
    ui.weak("Click a binding, then press a key or a button, or turn the wheel. Escape clears it.");
    ui.spacing_mut().interact_size.y = 17.0;
    ui.spacing_mut().button_padding.y = 0.0;
    ui.spacing_mut().item_spacing.y = 2.0;
    ui.style_mut().override_font_id = Some(egui::FontId::proportional(12.0));
    let (left, right) = Control::ALL.split_at(Control::ALL.len().div_ceil(2));
    let rows = |ui: &mut egui::Ui| {
        for (name, label, bound) in
            session.into_iter().flat_map(|session| settings.keys_of_game(session))
        {
            ui.label(label);
            let rebinding = menu.rebinding_key.as_deref() == Some(name);
            let text = if rebinding {
                "press…".to_owned()
            } else {
                bound.map(|key| key.to_string()).unwrap_or_default()
            };
            let button = egui::Button::new(text).selected(rebinding).min_size([78.0, 0.0].into());
            if ui.add(button).clicked() && !menu.swallows_click {
                menu.rebinding_key = Some(name.to_owned());
            }
            ui.end_row();
        }
        for (row, first) in left.iter().enumerate() {
            for info in [first].into_iter().chain(right.get(row)) {
                let control = info.control;
                ui.label(info.label);
                for index in 0..2 {
                    let rebinding = menu.rebinding == Some(Rebinding { control, index });
                    let bound = settings.keys.of(control).get(index).map(Binding::to_string);
                    let text =
                        if rebinding { "press…".to_owned() } else { bound.unwrap_or_default() };
                    let button =
                        egui::Button::new(text).selected(rebinding).min_size([78.0, 0.0].into());
                    if ui.add(button).clicked() && !menu.swallows_click {
                        menu.rebinding = Some(Rebinding { control, index });
                    }
                }
            }
            ui.end_row();
        }
    };

    let area = egui::ScrollArea::vertical().min_scrolled_height(HEIGHT).max_height(HEIGHT);
    area.show(ui, |ui| egui::Grid::new("keys").spacing([4.0, 2.0]).striped(true).show(ui, rows));
    ui.add_space(6.0);
    if ui.button("Restore defaults").clicked() {
        settings.keys = Default::default();
        settings.game_keys.clear();
    }
}
