//! The title's screens. Enter presses a screen's first button, and Escape goes back.

use super::steps::Destination;
use super::widgets::{button, field, first_button, pair, pressed};
use super::{EditorScreen, ListedServer, MapChoice, Screen, ServerList, Title};
use crate::base::{IS_BROWSER, capitalise};
use crate::ui::theme;
use crate::ui::{ACCENT, Canvas, WARNING};
use bevy_egui::egui::{self, Align2, Context, Key, TextEdit, Ui, vec2};
use ravelin::hub::api::Description;
use ravelin::hub::{HubClient, encode_text};

const WIDTH: f32 = 360.0;

/// Returns whether the player has asked to quit.
pub(super) fn show(context: &Context, title: &mut Title, settings: impl FnOnce(&mut Ui)) -> bool {
    let canvas = Canvas::new(context);
    let is_settings = matches!(title.screen, Screen::Settings | Screen::Controls);
    let corner = canvas.at(Align2::LEFT_CENTER, 56.0, -232.0);
    if !is_settings {
        super::logo::show(&canvas, corner, title.game.name());
    }
    if matches!(title.screen, Screen::Main) && title.task.is_none() {
        super::games::show_cards(context, title);
    }
    let area = egui::Area::new("title".into())
        .fixed_pos(corner + vec2(0.0, if is_settings { -30.0 } else { 108.0 }));
    let inside = |ui: &mut Ui| {
        ui.set_width(if matches!(title.screen, Screen::Main) { 200.0 } else { WIDTH });
        if is_settings {
            settings(ui);
        }
        let quits = ui.add_enabled_ui(title.task.is_none(), |ui| contents(ui, title)).inner;
        if title.task.is_some() {
            ui.label(title.doing);
        } else if let Some(notice) = &title.notice {
            ui.colored_label(if notice.is_bad { WARNING } else { ACCENT }, &notice.text);
        }
        quits
    };
    area.show(context, |ui| theme::frame().show(ui, inside).inner).inner
}

/// Returns whether the player has asked to quit.
fn contents(ui: &mut Ui, title: &mut Title) -> bool {
    let is_fresh = ui.is_enabled() && !ui.is_sizing_pass() && std::mem::take(&mut title.is_fresh);
    match &title.screen {
        Screen::Main => return main_menu(ui, title),
        Screen::Settings | Screen::Controls => {}
        Screen::Character => super::worlds::show_character(ui, title, is_fresh),
        Screen::Worlds(screen) => screen.clone().show(ui, title, is_fresh),
        Screen::Host => {
            ui.label(
                "Friends join your own world with an invite, which the menu shows once you are in.",
            );
            field(ui, "Your name", TextEdit::singleline(&mut title.own_name), is_fresh);
            field(ui, "Listen on, for TCP and UDP", TextEdit::singleline(&mut title.listen), false);
            if first_button(ui, "Host") {
                title.play(Some(title.listen.clone()), None);
            }
        }
        Screen::Game(card) => super::games::show_game(ui, *card, title),
        Screen::Editor(screen) => editor(ui, screen.clone(), title, is_fresh),
        Screen::Address => {
            let edit = TextEdit::singleline(&mut title.remembered.address)
                .hint_text("https://… or ravelin://…");
            field(ui, "Paste an invite, or type an address", edit, is_fresh);
            if first_button(ui, "Continue") {
                title.find_hub();
            }
        }
        Screen::Trust(hub) => trust(ui, hub.clone(), title),
        Screen::Account(hub, description) => {
            account(ui, hub.clone(), description.clone(), title, is_fresh)
        }
        Screen::Servers(list) => servers(ui, list.clone(), title),
        Screen::Profile(profile) => {
            profile.clone().show(ui, title);
            return false;
        }
    }
    if button(ui, "Back") || pressed(ui, Key::Escape) {
        title.go(Screen::Main);
    }
    false
}

/// Returns whether the player has asked to quit.
fn main_menu(ui: &mut Ui, title: &mut Title) -> bool {
    #[cfg(target_family = "wasm")]
    {
        if first_button(ui, "Play") {
            title.play_from_page();
        }
        if button(ui, "Servers and profile") {
            title.list_from_page();
        }
    }
    let joins = if title.launcher.is_some() {
        if first_button(ui, "Play") {
            title.play(None, None);
        }
        let [lists, dresses] = pair(ui, ["Worlds", "Character"]);
        if lists {
            title.go(Screen::Worlds(super::worlds::WorldsScreen::new(title)));
        } else if dresses {
            title.go(Screen::Character);
        }
        if title.can_practise && button(ui, "Practice") {
            title.practise();
        }
        let [hosts, joins] = pair(ui, ["Host", "Join"]);
        if hosts {
            title.go(Screen::Host);
        }
        joins
    } else {
        !IS_BROWSER && first_button(ui, "Join")
    };
    if joins {
        title.go(Screen::Address);
    }
    if let Some(launcher) = &title.launcher
        && button(ui, "Make a map")
    {
        if title.remembered.map_dir.is_empty() {
            title.remembered.map_dir = launcher.usual_map_dir(&title.game);
        }
        title.go(Screen::Editor(EditorScreen::default()));
    }
    match pair(ui, ["Settings", "Keys"]) {
        [true, _] => title.go(Screen::Settings),
        [_, true] => title.go(Screen::Controls),
        _ => {}
    }
    !IS_BROWSER && button(ui, "Quit")
}

fn editor(ui: &mut Ui, mut screen: EditorScreen, title: &mut Title, is_fresh: bool) {
    let dir = TextEdit::singleline(&mut title.remembered.map_dir);
    field(ui, "The map's folder, which is made if it is not there", dir, is_fresh);
    let seed = TextEdit::singleline(&mut screen.seed).hint_text("Empty for flat ground");
    field(ui, "For a new map, the seed of its hills, trees and ruins", seed, false);
    ui.checkbox(&mut screen.lets_friends_join, format!("Let friends join, on {}", title.listen));
    let seed = Some(screen.seed.trim()).filter(|seed| !seed.is_empty()).map(str::parse).transpose();
    let (dir, listen) =
        (title.remembered.map_dir.trim(), screen.lets_friends_join.then(|| title.listen.clone()));
    match seed {
        Ok(seed) if !dir.is_empty() => {
            if first_button(ui, "Edit") {
                title.play(listen, Some(MapChoice { dir: dir.into(), seed }));
            }
        }
        Ok(_) => _ = ui.colored_label(WARNING, "A map needs a folder"),
        Err(_) => _ = ui.colored_label(WARNING, "A seed is a whole number"),
    }
    title.screen = Screen::Editor(screen);
}

fn trust(ui: &mut Ui, hub: HubClient, title: &mut Title) {
    ui.label(format!("You have not been to {} before. Its fingerprint is", hub.invite.address()));
    ui.monospace(
        hub.invite.fingerprint.map(|fingerprint| encode_text(&fingerprint.0)).unwrap_or_default(),
    );
    ui.label("Its host's invite has the same letters. The game will refuse any other from now on.");
    if button(ui, "Trust this server") {
        title.trust(hub);
    }
}

fn account(
    ui: &mut Ui,
    hub: HubClient,
    description: Description,
    title: &mut Title,
    is_fresh: bool,
) {
    let has_name = !title.remembered.name.is_empty();
    field(
        ui,
        &format!("Name at {}", hub.invite.address()),
        TextEdit::singleline(&mut title.remembered.name),
        is_fresh && !has_name,
    );
    let hint = format!("{} characters or more", description.min_password_chars);
    field(
        ui,
        "Password",
        TextEdit::singleline(&mut title.password).password(true).hint_text(hint),
        is_fresh && has_name,
    );
    let may_sign_up = !description.needs_secret || !hub.invite.secret.is_empty();
    // Whoever has never been here has no account yet, most likely.
    let (logs_in, signs_up) = if may_sign_up && title.is_new_server {
        let signs_up = first_button(ui, "Sign up");
        (button(ui, "Log in"), signs_up)
    } else {
        let logs_in = first_button(ui, "Log in");
        let label = if may_sign_up { "Sign up" } else { "Signing up needs an invite" };
        (logs_in, ui.add_enabled_ui(may_sign_up, |ui| button(ui, label)).inner)
    };
    if logs_in || signs_up {
        title.log_in(hub, signs_up);
    }
}

fn servers(ui: &mut Ui, list: ServerList, title: &mut Title) {
    let ServerList { hub, servers: listed, games, party } = list;
    if first_button(ui, "Quick play") {
        title.join(hub.clone(), Destination::QuickPlay(None));
    }
    if games.len() > 1 {
        ui.horizontal_wrapped(|ui| {
            for game in games {
                if ui.button(capitalise(&game)).clicked() {
                    title.join(hub.clone(), Destination::QuickPlay(Some(game)));
                }
            }
        });
    }
    if !party.is_empty() {
        ui.label(format!("Seats are also held for your party: {}", party.join(", ")));
    }
    ui.label(if listed.is_empty() { "No server is running" } else { "Or choose a server" });
    egui::ScrollArea::vertical().max_height(110.0).show(ui, |ui| {
        for ListedServer { listing: server, ping } in listed {
            let ping = match ping {
                _ if server.stopped => "starts when you join".to_owned(),
                Some(ping) => format!("{} ms", ping.as_millis()),
                None if IS_BROWSER => "running".to_owned(),
                None => "UDP did not answer".to_owned(),
            };
            let label = format!(
                "{}   ·   {} of {} players   ·   {ping}",
                server.name, server.players, server.capacity
            );
            if button(ui, &label) {
                title.join(hub.clone(), Destination::Server(server.name));
            }
        }
    });
    let [refreshes, opens_profile] = pair(ui, ["Refresh", "Profile and leaders"]);
    if refreshes {
        title.refresh(hub);
    } else if opens_profile {
        title.open_profile(hub, "built".to_owned(), None);
    }
}
