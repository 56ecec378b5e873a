//! The menu behind Escape, as a table of contents. It also frees the mouse.

mod bots;
mod friends;
mod keys;
pub(crate) mod preferences;

use crate::controls::{Binding, Control, Pilot};
use crate::net::{Net, Way};
use crate::settings::SettingsFile;
use crate::sound::Silence;
use crate::theme::{self, ACCENT, INK};
use bevy::prelude::*;
use bevy::window::{CursorGrabMode, CursorOptions};
use bevy_egui::{EguiContexts, EguiPrimaryContextPass, egui};

const PAGE: [f32; 2] = [640.0, 440.0];
const BUTTON: [f32; 2] = [130.0, 30.0];

pub(crate) fn plugin(app: &mut App) {
    app.init_resource::<Menu>()
        .add_systems(Update, hold_mouse)
        .add_systems(Last, save)
        .add_systems(
            EguiPrimaryContextPass,
            show.after(crate::hud::draw).in_set(crate::Frame::Draw),
        );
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
    Settings,
    Controls,
    Bots,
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

/// Not during a drag, which would write the file in every frame.
fn save(mut file: ResMut<SettingsFile>, mouse: Res<ButtonInput<MouseButton>>) {
    if !mouse.pressed(MouseButton::Left) {
        file.save_if_changed();
    }
}

fn show(
    mut contexts: EguiContexts,
    (mut menu, mut file, mut net): (ResMut<Menu>, ResMut<SettingsFile>, ResMut<Net>),
    silence: Option<Res<Silence>>,
) -> Result {
    let context = contexts.ctx_mut()?;
    menu.open |= net.connection.client().is_logging_out();
    if !menu.open {
        return Ok(());
    }
    let veil = egui::Color32::from_black_alpha(110);
    context.layer_painter(egui::LayerId::background()).rect_filled(
        context.content_rect(),
        0.0,
        veil,
    );
    let inside = |ui: &mut egui::Ui| {
        if net.connection.client().is_logging_out() {
            ui.heading("Logging out");
            ui.label("Waiting for the server to save. After a fight, that takes some seconds.");
            if ui.button("Do not wait").clicked() {
                net.connection.client_mut().leave("you did not wait for the save");
            }
            return;
        }
        ui.horizontal_top(|ui| {
            ui.vertical(|ui| buttons(ui, &mut menu, &mut net));
            ui.add_space(12.0);
            ui.vertical(|ui| {
                ui.set_width(PAGE[0]);
                ui.set_height(PAGE[1]);
                page(ui, &mut menu, &mut file, &mut net, silence.as_deref());
            });
        });
    };
    egui::Area::new("menu".into())
        .anchor(egui::Align2::CENTER_CENTER, [0.0; 2])
        .show(context, |ui| theme::frame().show(ui, inside));
    menu.swallowing &= context.input(|input| input.pointer.any_down());
    Ok(())
}

fn buttons(ui: &mut egui::Ui, menu: &mut Menu, net: &mut Net) {
    ui.set_width(BUTTON[0]);
    let resume = egui::Button::new(egui::RichText::new("Resume").color(INK)).fill(ACCENT);
    menu.open &= !ui.add_sized(BUTTON, resume).clicked();
    ui.add_space(10.0);
    for (page, label, is_there) in [
        (Page::Settings, "Settings", true),
        (Page::Controls, "Controls", true),
        (Page::Bots, "Bots", net.bots.is_some()),
        (Page::Friends, "Friends", matches!(net.way, Way::Member(..))),
        // The host's own account has no password.
        (Page::Account, "Account", matches!(net.way, Way::Member(.., None))),
    ] {
        if is_there
            && ui.add_sized(BUTTON, egui::Button::new(label).selected(menu.page == page)).clicked()
        {
            menu.page = page;
        }
    }
    ui.add_space(10.0);
    let logs_out = ui.add_sized(BUTTON, egui::Button::new("Log out")).clicked();
    menu.quitting = ui.add_sized(BUTTON, egui::Button::new("Quit")).clicked();
    if logs_out || menu.quitting {
        net.connection.client_mut().log_out();
    }
    ui.weak("The world goes on while you are here.");
}

fn page(
    ui: &mut egui::Ui,
    menu: &mut Menu,
    file: &mut SettingsFile,
    net: &mut Net,
    silence: Option<&Silence>,
) {
    match (menu.page, &net.way, &mut net.bots) {
        (Page::Controls, ..) => keys::show(ui, menu, &mut file.settings),
        (Page::Bots, _, Some(wanted)) => bots::show(ui, wanted),
        (Page::Friends, Way::Member(account, _, service), _) => {
            menu.friends.party(ui, account, service.as_deref())
        }
        (Page::Account, Way::Member(account, ..), _) => menu.friends.account(ui, account),
        _ => preferences::show(ui, file, silence),
    }
}
