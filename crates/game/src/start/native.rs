//! Starting outside a browser: from a command line, which may ask for other things than a game.

use super::{features, window_app};
use crate::art::ShownGame;
use crate::base::Failure;
use crate::config::{Options, SettingsFile};
#[cfg(feature = "host")]
use crate::hosting;
use crate::state::{JoinMethod, Net};
use crate::title::{Launcher, Start, Title};
use crate::{models, shapes, sound};
use bevy::app::{Plugins, TerminalCtrlCHandlerPlugin};
use bevy::prelude::*;
use bevy::render::pipelined_rendering::PipelinedRenderingPlugin;
use bevy::tasks::block_on;
use clap::{CommandFactory, Parser};
use ravelin::Game;
use std::process::ExitCode;

/// Plays the game, on a server of its own or on someone else's
#[derive(Parser)]
#[command(version)]
#[cfg_attr(feature = "host", command(after_help = hosting::EXAMPLE))]
struct CommandLine {
    #[command(flatten)]
    options: Options,
    #[cfg(feature = "host")]
    #[command(flatten)]
    hosting: hosting::HostOptions,
}

pub(crate) fn run<M>(game: Game, plugins: impl Plugins<M>) -> ExitCode {
    start(game, plugins).unwrap_or_else(|cause| {
        eprintln!("{cause}");
        ExitCode::FAILURE
    })
}

fn start<M>(mut game: Game, plugins: impl Plugins<M>) -> Result<ExitCode, Failure> {
    let command_line = CommandLine::parse();
    let options = &command_line.options;
    if let Some(shell) = options.completions {
        ravelin::print_completions(shell, CommandLine::command());
        return Ok(ExitCode::SUCCESS);
    }
    if let Some(dir) = &options.write_sounds {
        println!("wrote {} sounds", sound::write_all(dir)?);
        return Ok(ExitCode::SUCCESS);
    }
    let is_unset = |variable| std::env::var_os(variable).is_none_or(|name| name.is_empty());
    if cfg!(target_os = "linux") && ["DISPLAY", "WAYLAND_DISPLAY"].into_iter().all(is_unset) {
        let cause =
            "there is no display to open a window on; to host without one, run `ravelin serve`";
        return Err(cause.into());
    }
    let settings = SettingsFile::load(game.name(), options.settings.clone())?;
    #[cfg(feature = "host")]
    if let Some(built_in) = command_line.hosting.game {
        game = built_in.add_to(game)?;
    }
    for dir in &options.content {
        ravelin::add_content_dir(&mut game, dir)?;
    }
    let mut app = if options.shapes {
        let mut app = native_app(game.name(), command_line.options, settings)?;
        app.insert_resource(shapes::Viewer::new(game)).add_plugins(shapes::plugin);
        app
    } else if options.models.is_some() {
        model_viewer_app(game, command_line.options, settings)?
    } else {
        let mut app = game_app(game, command_line, settings)?;
        app.add_plugins(plugins);
        app
    };
    Ok(if app.run().is_success() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

fn model_viewer_app(
    mut game: Game,
    options: Options,
    settings: SettingsFile,
) -> Result<App, Failure> {
    if let Some(Some(path)) = &options.models {
        models::add_file(&mut game, path)?;
    }
    let viewer = models::Viewer::new(&game)?;
    let mut app = native_app(game.name(), options, settings)?;
    app.insert_resource(viewer).insert_resource(ShownGame(game)).add_plugins(models::plugin);
    Ok(app)
}

fn game_app(game: Game, command_line: CommandLine, settings: SettingsFile) -> Result<App, Failure> {
    let options = command_line.options;
    #[cfg(feature = "host")]
    let (launcher, add_hosting) = hosting::prepare(command_line.hosting, &options, &game);
    #[cfg(not(feature = "host"))]
    let (launcher, add_hosting) = (None::<std::sync::Arc<dyn Launcher>>, |_: &mut App| {});

    let net = join_at_start(&game, &options, launcher.as_deref())?;
    let title = Title::new(game.clone(), &options, &settings, launcher)?;
    let mut app = native_app(game.name(), options, settings)?;
    app.insert_resource(title).add_plugins(features);
    add_hosting(&mut app);
    if let Some(net) = net {
        app.insert_resource(net);
    }
    Ok(app)
}

/// A guest joins before the window opens, so that a wrong address fails at once and in one line.
fn join_at_start(
    game: &Game,
    options: &Options,
    launcher: Option<&dyn Launcher>,
) -> Result<Option<Net>, Failure> {
    let name = options.name.clone().map_or("player".parse(), Ok)?;
    if let Some(address) = &options.guest {
        let method = JoinMethod::Guest { name, server: ravelin::find_server(address)? };
        return block_on(Net::join(game.clone(), options.simulated_link(), method)).map(Some);
    }
    match launcher {
        Some(launcher) if launcher.start() == Start::Practice => {
            launcher.open_practice(game.clone(), name).map(Some)
        }
        _ => Ok(None),
    }
}

fn native_app(title: &str, options: Options, settings: SettingsFile) -> Result<App, Failure> {
    let window = Window { title: title.into(), resolution: options.size.into(), ..default() };
    let plugins = DefaultPlugins
        .build()
        .disable::<TerminalCtrlCHandlerPlugin>()
        // Pipelining would put a frame between a key and its pixel.
        .disable::<PipelinedRenderingPlugin>();
    // Bevy's own handler takes only Ctrl-C, but every request to stop must allow for a last save.
    ravelin::watch_signals(TerminalCtrlCHandlerPlugin::gracefully_exit)?;
    let mut app = window_app(plugins, window, options, settings);
    app.add_systems(Update, TerminalCtrlCHandlerPlugin::exit_on_flag);
    Ok(app)
}

#[cfg(test)]
mod tests {
    use super::*;
    use clap::error::ErrorKind;

    fn parse(line: &str) -> Result<(), ErrorKind> {
        let arguments = ["ravelin-game"].into_iter().chain(line.split(' '));
        CommandLine::try_parse_from(arguments).map(drop).map_err(|error| error.kind())
    }

    #[test]
    fn a_guest_cannot_bring_content() {
        assert_eq!(parse("--guest 127.0.0.1:7777 --name ann --lag 100"), Ok(()));
        assert_eq!(parse("--guest 127.0.0.1:7777 --content mod"), Err(ErrorKind::ArgumentConflict));
    }

    #[cfg(feature = "host")]
    #[test]
    fn flags_for_an_own_world_are_refused_on_someone_elses() {
        for flag in ["--play", "--practice", "--listen [::]:7777", "--seed 1", "--bots 1"] {
            assert_eq!(parse(flag), Ok(()), "{flag}");
            for joining in ["--guest 127.0.0.1:7777", "--connect 127.0.0.1"] {
                let line = format!("{joining} {flag}");
                assert_eq!(parse(&line), Err(ErrorKind::ArgumentConflict), "{line}");
            }
        }
    }
}
