//! The menu behind Escape, as a table of contents. It also frees the mouse.

mod friends;
mod keys;
mod map;

pub(crate) use keys::show as show_keys;

use crate::base::IS_BROWSER;
use crate::config::SettingsFile;
use crate::state::{LocalPlayer, Menu, Net, Silence};
use crate::ui::{ACCENT, INK, UiLayer};
use crate::ui::{preferences, theme};
use bevy::prelude::*;
use bevy_egui::{EguiContexts, EguiPrimaryContextPass, egui};

const TAB_SIZE: egui::Vec2 = egui::vec2(640.0, 440.0);
const BUTTON_SIZE: egui::Vec2 = egui::vec2(130.0, 30.0);

pub(crate) fn plugin(app: &mut App) {
    app.init_resource::<Tabs>()
        .add_systems(
            Update,
            (
                hold_mouse,
                pause.in_set(crate::base::Frame::Read),
                reset_tabs.run_if(resource_removed::<Net>),
            ),
        )
        .add_systems(Last, save_settings)
        .add_systems(EguiPrimaryContextPass, show.in_set(UiLayer::Screens));
}

/// Which tab is showing, and what has been typed into them.
#[derive(Resource, Default)]
struct Tabs {
    current: Tab,
    friends: friends::Friends,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Tab {
    #[default]
    Settings,
    Controls,
    Map,
    Bots,
    Friends,
    Account,
}

/// One world's party and passwords must not show in the next.
fn reset_tabs(mut tabs: ResMut<Tabs>) {
    *tabs = Tabs::default();
}

/// A browser grants the lock only after a click, and takes it back on Escape, so the page holds it.
#[cfg(target_family = "wasm")]
fn hold_mouse(mut menu: ResMut<Menu>, player: Res<LocalPlayer>, net: Option<Res<Net>>) {
    use crate::base::platform;
    menu.open |= platform::take_pointer_loss() && net.is_some();
    platform::hold_pointer(steers(&menu, &player, net.as_deref()), net.is_some());
}

/// Stops the world behind the menu, for a player who is alone in their own.
fn pause(mut net: ResMut<Net>, mut menu: ResMut<Menu>) {
    let is_wanted = menu.open
        && !net.connection.client().is_logging_out()
        && net.session().players().count() <= 1;
    menu.is_paused = net.local_server.as_mut().is_some_and(|server| server.set_paused(is_wanted));
    net.connection.client_mut().set_paused(bevy::platform::time::Instant::now(), menu.is_paused);
}

/// Whether the mouse turns the view.
fn steers(menu: &Menu, player: &LocalPlayer, net: Option<&Net>) -> bool {
    !menu.open && net.is_some_and(|net| !player.has_screen_open(net.session()))
}

#[cfg(not(target_family = "wasm"))]
fn hold_mouse(
    mut cursor: Single<&mut bevy::window::CursorOptions>,
    menu: Res<Menu>,
    player: Res<LocalPlayer>,
    net: Option<Res<Net>>,
    window: Single<&Window>,
    mut held: Local<bool>,
) {
    use bevy::window::CursorGrabMode;
    // A grab fails until the window has the focus.
    let wanted = steers(&menu, &player, net.as_deref()) && window.focused;
    if *held != wanted {
        *held = wanted;
        cursor.visible = !wanted;
        cursor.grab_mode = if wanted { CursorGrabMode::Locked } else { CursorGrabMode::None };
    }
}

fn save_settings(mut file: ResMut<SettingsFile>, mouse: Res<ButtonInput<MouseButton>>) {
    // Not during a drag, which would write the file in every frame.
    if !mouse.pressed(MouseButton::Left) {
        file.save_if_changed();
    }
}

fn show(
    mut contexts: EguiContexts,
    mut menu: ResMut<Menu>,
    mut tabs: ResMut<Tabs>,
    mut file: ResMut<SettingsFile>,
    mut net: ResMut<Net>,
    mut player: ResMut<LocalPlayer>,
    silence: Option<Res<Silence>>,
) -> Result {
    let context = contexts.ctx_mut()?;
    menu.open |= net.connection.client().is_logging_out();
    if !menu.open {
        return Ok(());
    }
    let background = context.layer_painter(egui::LayerId::background());
    background.rect_filled(context.content_rect(), 0.0, egui::Color32::from_black_alpha(110));
    let inside = |ui: &mut egui::Ui| {
        if net.connection.client().is_logging_out() {
            logging_out(ui, &mut net);
            return;
        }
        ui.horizontal_top(|ui| {
            ui.vertical(|ui| buttons(ui, &mut menu, &mut tabs.current, &mut net));
            ui.add_space(12.0);
            ui.vertical(|ui| {
                ui.set_width(TAB_SIZE.x);
                ui.set_height(TAB_SIZE.y);
                if tabs.current == Tab::Map {
                    let is_host = net.local_server.is_some();
                    map::show(ui, net.session_mut(), &mut player, &mut menu, is_host);
                } else {
                    current_tab(ui, &mut menu, &mut tabs, &mut file, &mut net, silence.as_deref());
                }
            });
        });
    };
    egui::Area::new("menu".into())
        .anchor(egui::Align2::CENTER_CENTER, [0.0; 2])
        .show(context, |ui| theme::frame().show(ui, inside));
    menu.swallows_click &= context.input(|input| input.pointer.any_down());
    Ok(())
}

fn logging_out(ui: &mut egui::Ui, net: &mut Net) {
    ui.heading("Logging out");
    ui.label("Waiting for the server to save. After a fight, that takes some seconds.");
    if ui.button("Do not wait").clicked() {
        net.connection.client_mut().leave("you did not wait for the save");
    }
}

fn buttons(ui: &mut egui::Ui, menu: &mut Menu, current: &mut Tab, net: &mut Net) {
    ui.set_width(BUTTON_SIZE.x);
    let resume = egui::Button::new(egui::RichText::new("Resume").color(INK)).fill(ACCENT);
    if ui.add_sized(BUTTON_SIZE, resume).clicked() {
        menu.open = false;
    }
    ui.add_space(10.0);
    let is_host = net.local_server.is_some();
    let has_account = net.join_method.hub().is_some();
    for (tab, label, is_offered) in [
        (Tab::Settings, "Settings", true),
        (Tab::Controls, "Controls", true),
        (Tab::Map, "Map", net.session().map_editor().status.is_some()),
        (Tab::Bots, "Bots", is_host),
        (Tab::Friends, "Friends", has_account),
        // The host's own account has no password.
        (Tab::Account, "Account", has_account && !is_host),
    ] {
        let button = egui::Button::new(label).selected(*current == tab);
        if is_offered && ui.add_sized(BUTTON_SIZE, button).clicked() {
            *current = tab;
        }
    }
    ui.add_space(10.0);
    let logs_out = ui.add_sized(BUTTON_SIZE, egui::Button::new("Log out")).clicked();
    menu.quitting = !IS_BROWSER && ui.add_sized(BUTTON_SIZE, egui::Button::new("Quit")).clicked();
    if logs_out || menu.quitting {
        net.connection.client_mut().log_out();
    }
    ui.weak(if menu.is_paused {
        "The game is paused."
    } else {
        "The world goes on while you are here."
    });
}

fn current_tab(
    ui: &mut egui::Ui,
    menu: &mut Menu,
    tabs: &mut Tabs,
    file: &mut SettingsFile,
    net: &mut Net,
    silence: Option<&Silence>,
) {
    match (tabs.current, net.join_method.hub(), &mut net.local_server) {
        (Tab::Controls, ..) => keys::show(ui, menu, &mut file.settings, Some(net.session())),
        (Tab::Bots, _, Some(server)) => server.show_bots(ui),
        (Tab::Friends, Some(hub), server) => {
            if let Some(server) = server {
                server.show_invite(ui);
            }
            tabs.friends.party(ui, hub);
        }
        (Tab::Account, Some(hub), _) => tabs.friends.account(ui, hub),
        _ => preferences::show(ui, file, silence),
    }
}
