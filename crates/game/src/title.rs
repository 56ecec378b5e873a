//! The screens outside a world: Play, Practice, Host, Join and the way into the editor. Every failure
//! leads back here.
//!
//! ```text
//! layer: backdrop launcher logo remembered widgets
//! layer: games profile worlds
//! layer: steps screens
//! ```

mod backdrop;
mod games;
mod launcher;
mod logo;
mod profile;
mod remembered;
mod screens;
mod steps;
mod widgets;
mod worlds;

pub(crate) use launcher::{GameCard, Launcher, MapChoice, Start, WorldChoice};

use crate::base::{Frame, Task, capitalise, platform};
use crate::config::{Binding, Options, SettingsFile};
use crate::render::Daylight;
use crate::state::{LocalPlayer, Menu, Net, Silence};
use crate::ui::preferences;
use bevy::prelude::*;
use bevy::window::WindowEvent;
use bevy_egui::{EguiContexts, EguiPrimaryContextPass};
use profile::ProfileScreen;
use ravelin::hub::api::{Description, Listing};
use ravelin::hub::{DEFAULT_PORT, HubClient};
use ravelin::{Game, Link};
use remembered::Remembered;
use std::sync::Arc;
use std::time::Duration;

pub(crate) fn plugin(app: &mut App) {
    app.add_plugins(backdrop::plugin)
        .add_systems(Update, leave_ended_world.after(Frame::Draw).run_if(resource_exists::<Net>))
        .add_systems(
            EguiPrimaryContextPass,
            show.before(crate::ui::FindFonts).run_if(not(resource_exists::<Net>)),
        );
}

enum Screen {
    Main,
    Settings,
    Controls,
    Character,
    Worlds(worlds::WorldsScreen),
    Host,
    Game(GameCard),
    Editor(EditorScreen),
    Address,
    /// Its invite holds a fingerprint that the player has yet to accept.
    Trust(HubClient),
    Account(HubClient, Description),
    Servers(ServerList),
    Profile(Box<ProfileScreen>),
}

/// What has been chosen for the editor, beside its folder.
#[derive(Clone, Default)]
struct EditorScreen {
    /// Empty for flat ground.
    seed: String,
    lets_friends_join: bool,
}

/// The servers of a hub that the player has logged in to.
#[derive(Clone)]
struct ServerList {
    hub: HubClient,
    servers: Vec<ListedServer>,
    /// The ids of the games that quick play can be asked for.
    games: Vec<String>,
    /// The names of the rest of the player's party.
    party: Vec<String>,
}

#[derive(Clone)]
struct ListedServer {
    listing: Listing,
    /// `None` if it did not answer, or was not asked.
    ping: Option<Duration>,
}

/// What a task leads to.
enum Outcome {
    Show(Box<Screen>),
    Enter(Box<Net>),
}

/// A line under the screen.
struct Notice {
    text: String,
    is_bad: bool,
}

/// The state of the title screen, which is kept while the player is in a world.
#[derive(Resource)]
pub(crate) struct Title {
    /// What the next world is opened or joined with.
    pub game: Game,
    launcher: Option<Arc<dyn Launcher>>,
    /// The built-in games that can be played in its place.
    cards: Vec<GameCard>,
    /// Whether the game's content has what practice hands out.
    can_practise: bool,
    simulated_link: Link,
    remembered: Remembered,
    screen: Screen,
    task: Option<Task<Outcome>>,
    /// What to say while the task runs.
    doing: &'static str,
    notice: Option<Notice>,
    own_name: String,
    /// For the world that is about to be made.
    new_seed: Option<u64>,
    listen: String,
    password: String,
    /// Whether the screen has just appeared, so that its first field takes the keys.
    is_fresh: bool,
    /// Whether the player had never been to the server whose address they last gave.
    is_new_server: bool,
}

impl Title {
    pub fn new(
        game: Game,
        options: &Options,
        settings: &SettingsFile,
        launcher: Option<Arc<dyn Launcher>>,
    ) -> Result<Self, String> {
        let remembered = Remembered::load(settings.beside("servers.toml"))?;
        let start = launcher.as_ref().map(|launcher| launcher.start());
        let listen = launcher.as_ref().and_then(|launcher| launcher.listen_flag());
        let mut title = Self {
            own_name: options
                .name
                .as_ref()
                .map_or(remembered.own_name.clone(), ToString::to_string),
            listen: listen.clone().unwrap_or_else(|| format!("[::]:{DEFAULT_PORT}")),
            cards: launcher.as_ref().map(|launcher| launcher.games(&game)).unwrap_or_default(),
            can_practise: launcher.is_some() && ravelin::practice(game.clone()).is_ok(),
            game,
            launcher,
            simulated_link: options.simulated_link(),
            remembered,
            screen: Screen::Main,
            task: None,
            doing: "",
            new_seed: None,
            notice: None,
            password: String::new(),
            is_fresh: true,
            is_new_server: false,
        };
        if start == Some(Start::SavedWorld) {
            // The command line means the folder that it names.
            title.remembered.world.clear();
            title.play(listen, None);
        } else if let Some(Start::Editor(dir)) = start {
            title.play(listen, Some(MapChoice { dir, seed: None }));
        } else if let Some(address) = &options.connect {
            title.remembered.address = address.clone();
            title.screen = Screen::Address;
            title.find_hub();
        }
        Ok(title)
    }

    fn go(&mut self, screen: Screen) {
        self.screen = screen;
        self.is_fresh = true;
        self.notice = None;
        self.password.clear();
    }
}

fn show(
    mut commands: Commands,
    mut contexts: EguiContexts,
    mut title: ResMut<Title>,
    mut file: ResMut<SettingsFile>,
    silence: Option<Res<Silence>>,
    mut exit: MessageWriter<AppExit>,
    mut menu: ResMut<Menu>,
    mut events: MessageReader<WindowEvent>,
) -> Result {
    let was_rebinding = menu.rebinding.is_some();
    for (binding, is_pressed) in events.read().filter_map(Binding::of) {
        if is_pressed && menu.rebinding.is_some() {
            menu.takes(binding, &mut file);
        }
    }
    if was_rebinding {
        // Escape has cleared a binding, and must not also go back.
        contexts
            .ctx_mut()?
            .input_mut(|input| input.consume_key(default(), bevy_egui::egui::Key::Escape));
    }
    let outcome = Task::poll(&mut title.task);
    let has_entered = matches!(outcome, Some(Ok(Outcome::Enter(_))));
    match outcome {
        Some(Ok(Outcome::Show(screen))) => title.go(*screen),
        Some(Ok(Outcome::Enter(net))) => {
            commands.insert_resource(*net);
            title.go(Screen::Main);
        }
        Some(Err(cause)) => {
            platform::complain(&cause);
            title.notice = Some(Notice { text: cause, is_bad: true });
            title.is_fresh = true;
        }
        None => {}
    }
    if title.task.is_none() && !has_entered {
        commands.init_resource::<backdrop::Wanted>();
    }
    let shows_keys = matches!(title.screen, Screen::Controls);
    let quits = screens::show(contexts.ctx_mut()?, &mut title, |ui| match shows_keys {
        true => crate::menu::show_keys(ui, &mut menu, &mut file.settings, None),
        false => preferences::show(ui, &mut file, silence.as_deref()),
    });
    menu.rebinding.take_if(|_| !shows_keys);
    menu.swallows_click &= contexts.ctx_mut()?.input(|input| input.pointer.any_down());
    if quits {
        exit.write(AppExit::Success);
    }
    Ok(())
}

/// Leaves the world once its connection has ended, and says why.
fn leave_ended_world(
    mut commands: Commands,
    net: Res<Net>,
    menu: Res<Menu>,
    mut title: ResMut<Title>,
    mut exit: MessageWriter<AppExit>,
) {
    let Some(failure) = net.failure() else { return };
    let saved = net.connection.client().is_logged_out();
    let text = if saved { "Saved, and logged out".to_owned() } else { capitalise(&failure) };
    platform::say(&text);
    title.notice = Some(Notice { text, is_bad: !saved });
    if menu.quitting {
        exit.write(AppExit::Success);
    }
    commands.remove_resource::<Net>();
    commands.insert_resource(Menu::default());
    commands.insert_resource(LocalPlayer::default());
    commands.insert_resource(Daylight::default());
}
