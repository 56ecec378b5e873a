//! The menu behind Escape: controls, friends and the account. It also frees the mouse.

mod friends;

use crate::controls::{Binding, Control, Pilot};
use crate::net::{Net, Way};
use crate::settings::{Sensitivity, Settings, SettingsFile};
use bevy::prelude::*;
use bevy::window::{CursorGrabMode, CursorOptions};
use bevy_egui::{EguiContexts, EguiPrimaryContextPass, egui};

/// Of its tallest page.
const HEIGHT: f32 = 496.0;
const KEYS_HEIGHT: f32 = 306.0;

pub(crate) fn plugin(app: &mut App) {
    app.init_resource::<Menu>()
        .add_systems(Update, hold_mouse)
        .add_systems(EguiPrimaryContextPass, show.in_set(crate::Frame::Draw));
}

#[derive(Resource, Default)]
pub(crate) struct Menu {
    pub open: bool,
    /// Whether the game ends once the player has logged out.
    pub quitting: bool,
    page: Page,
    friends: friends::Friends,
    /// The control, and which of its two bindings, that the next press goes to.
    listening: Option<(Control, usize)>,
    /// The click that set a binding must not also press the button under it.
    swallowing: bool,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Page {
    #[default]
    Controls,
    Friends,
    Account,
}

impl Menu {
    /// Offers the menu a press before the game sees it.
    pub fn takes(&mut self, binding: Binding, file: &mut SettingsFile) -> bool {
        let escape = binding == Binding::Key(KeyCode::Escape);
        match self.listening.take_if(|_| binding.has_name()) {
            Some((control, index)) => {
                file.settings.keys.set(control, index, (!escape).then_some(binding));
                self.swallowing = true;
            }
            None if escape => self.open = !self.open,
            None => return self.open,
        }
        true
    }
}

fn hold_mouse(
    mut cursor: Single<&mut CursorOptions>,
    (menu, pilot, net): (Res<Menu>, Res<Pilot>, Option<Res<Net>>),
    window: Single<&Window>,
    mut held: Local<bool>,
) {
    // A grab fails until the window has the focus.
    let wanted =
        !menu.open && net.is_some_and(|it| !pilot.is_browsing(it.session())) && window.focused;
    if std::mem::replace(&mut *held, wanted) != wanted {
        cursor.visible = !wanted;
        cursor.grab_mode = if wanted { CursorGrabMode::Locked } else { CursorGrabMode::None };
    }
}

fn show(
    mut contexts: EguiContexts,
    (mut menu, mut file, mut net): (ResMut<Menu>, ResMut<SettingsFile>, ResMut<Net>),
) -> Result {
    let context = contexts.ctx_mut()?;
    let window = |title: &str| {
        let window = egui::Window::new(title.to_owned()).collapsible(false).resizable(false);
        // From the top, so that the tabs stay under the mouse as the pages change.
        let top = (context.content_rect().height() - HEIGHT).max(0.0) / 2.0;
        window.anchor(egui::Align2::CENTER_TOP, [0.0, top])
    };
    if net.connection.client().is_logging_out() {
        menu.open = true;
        window("Logging out").show(context, |ui| {
            ui.label("Waiting for the server to save. After a fight, that takes some seconds.");
            if ui.button("Do not wait").clicked() {
                net.connection.client_mut().leave("you did not wait for the save");
            }
        });
    } else if menu.open {
        window("Ravelin").show(context, |ui| {
            page(ui, &mut menu, &mut file, &net.way);
            ui.separator();
            ui.horizontal(|ui| {
                menu.open &= !ui.button("Resume").clicked();
                menu.quitting = ui.button("Quit").clicked();
                if ui.button("Log out").clicked() || menu.quitting {
                    net.connection.client_mut().log_out();
                }
                if menu.page == Page::Controls && ui.button("Restore defaults").clicked() {
                    file.settings = Settings::default();
                }
            });
        });
    }
    if !context.input(|input| input.pointer.any_down()) {
        menu.swallowing = false;
        file.save_if_changed();
    }
    Ok(())
}

fn page(ui: &mut egui::Ui, menu: &mut Menu, file: &mut SettingsFile, way: &Way) {
    if let Way::Member(.., service) = way {
        ui.horizontal(|ui| {
            ui.selectable_value(&mut menu.page, Page::Controls, "Controls");
            ui.selectable_value(&mut menu.page, Page::Friends, "Friends");
            // The host's own account has no password.
            service
                .is_none()
                .then(|| ui.selectable_value(&mut menu.page, Page::Account, "Account"));
        });
        ui.separator();
    }
    match (menu.page, way) {
        (Page::Friends, Way::Member(account, _, service)) => {
            menu.friends.party(ui, account, service.as_deref())
        }
        (Page::Account, Way::Member(account, ..)) => menu.friends.account(ui, account),
        _ => {
            preferences(ui, &mut file.settings);
            ui.separator();
            keys(ui, menu, &file.settings);
            file.failure.iter().for_each(|it| _ = ui.colored_label(egui::Color32::LIGHT_RED, it));
        }
    }
}

fn preferences(ui: &mut egui::Ui, settings: &mut Settings) {
    ui.horizontal(|ui| {
        ui.vertical(|ui| {
            for (sensitivity, label) in [
                (&mut settings.look_sensitivity, "Sensitivity when looking"),
                (&mut settings.build_sensitivity, "when building"),
                (&mut settings.edit_sensitivity, "when editing"),
            ] {
                ui.add(
                    egui::Slider::new(&mut sensitivity.0, Sensitivity::RANGE)
                        .logarithmic(true)
                        .text(label),
                );
            }
        });
        ui.vertical(|ui| {
            ui.checkbox(&mut settings.confirm_on_release, "Confirm an edit on release");
            ui.checkbox(&mut settings.doors_open_themselves, "Doors open as you walk into them");
        });
    });
}

fn keys(ui: &mut egui::Ui, menu: &mut Menu, settings: &Settings) {
    ui.weak("Click a binding, then press a key or a button, or turn the wheel. Escape clears it.");
    ui.spacing_mut().interact_size.y = 14.0;
    ui.spacing_mut().button_padding.y = 0.0;
    ui.spacing_mut().item_spacing.y = 1.0;
    ui.style_mut().override_font_id = Some(egui::FontId::proportional(11.0));
    let (left, right) = Control::ALL.split_at(Control::ALL.len().div_ceil(2));
    let rows = |ui: &mut egui::Ui| {
        for (row, first) in left.iter().enumerate() {
            for &(control, label, _) in [first].into_iter().chain(right.get(row)) {
                ui.label(label);
                for index in 0..2 {
                    let listening = menu.listening == Some((control, index));
                    let bound = settings.keys.of(control).get(index).map(Binding::to_string);
                    let text =
                        if listening { "press…".to_owned() } else { bound.unwrap_or_default() };
                    let button =
                        egui::Button::new(text).selected(listening).min_size([84.0, 0.0].into());
                    if ui.add(button).clicked() && !menu.swallowing {
                        menu.listening = Some((control, index));
                    }
                }
            }
            ui.end_row();
        }
    };
    ui.spacing_mut().scroll = egui::style::ScrollStyle::solid();
    let area =
        egui::ScrollArea::vertical().min_scrolled_height(KEYS_HEIGHT).max_height(KEYS_HEIGHT);
    area.show(ui, |ui| egui::Grid::new("keys").striped(true).show(ui, rows));
}
