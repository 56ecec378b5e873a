//! Ravelin's window: Bevy plugins that draw a client and read its keys. No game rule lives here.

mod building;
mod camera;
mod characters;
mod controls;
mod graphics;
mod hud;
mod inventory;
mod items;
mod menu;
mod model;
mod models;
mod net;
mod options;
mod paint;
mod patches;
mod props;
mod reload;
mod scenery;
mod settings;
mod shapes;
mod sky;
mod stats;
mod terrain;
mod weapons;

use bevy::prelude::*;
use bevy::render::pipelined_rendering::PipelinedRenderingPlugin;
use clap::Parser;
use options::Options;
use ravelin::Game;
use std::error::Error;
use std::process::ExitCode;

/// The steps of a frame, in order.
#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
enum Frame {
    Read,
    Exchange,
    Aim,
    Draw,
}

/// Opens the window on a game, with this process's arguments.
pub fn run(game: Game) -> ExitCode {
    match open(game, Options::parse()) {
        Ok(mut app) => {
            if app.run().is_success() {
                ExitCode::SUCCESS
            } else {
                ExitCode::FAILURE
            }
        }
        Err(cause) => {
            eprintln!("{cause}");
            ExitCode::FAILURE
        }
    }
}

fn open(mut game: Game, options: Options) -> Result<App, Box<dyn Error>> {
    if cfg!(target_os = "linux") && std::env::var_os("DISPLAY").is_none_or(|it| it.is_empty()) {
        return Err(
            "there is no display to open a window on; to host without one, run `ravelin serve`"
                .into(),
        );
    }
    let settings = settings::SettingsFile::load(options.settings.clone())?;
    let finish = if options.practice { ravelin::practice } else { Ok };
    let watched = options.content.clone().filter(|_| !options.shapes);
    let watcher = watched.map(|dir| reload::Watcher::start(game.clone(), dir, finish));
    options.content.iter().try_for_each(|dir| ravelin::add_content_dir(&mut game, dir))?;
    // Before the window, so that a wrong address fails at once and in one line.
    let game = finish(game)?;
    let net = (!options.shapes).then(|| net::Net::start(game.clone(), &options)).transpose()?;

    let window = Window { title: "Ravelin".into(), resolution: options.size.into(), ..default() };
    let plugins = DefaultPlugins
        .set(WindowPlugin { primary_window: Some(window), ..default() })
        .set(bevy::log::LogPlugin { level: bevy::log::Level::WARN, ..default() })
        // Pipelining would put a frame between a key and its pixel.
        .disable::<PipelinedRenderingPlugin>();
    let mut app = App::new();
    app.add_plugins((plugins, bevy_egui::EguiPlugin::default()))
        .add_plugins((graphics::plugin, paint::plugin, sky::plugin))
        .configure_sets(Update, (Frame::Read, Frame::Exchange, Frame::Aim, Frame::Draw).chain())
        .insert_resource(settings)
        .insert_resource(options);
    match net {
        None => app.insert_resource(shapes::Viewer::new(game)).add_plugins(shapes::plugin),
        Some(net) => app
            .insert_resource(net)
            .add_plugins((controls::plugin, net::plugin, camera::plugin, stats::plugin))
            .add_plugins((
                patches::plugin,
                weapons::plugin,
                models::plugin,
                props::plugin,
                reload::plugin,
            ))
            .add_plugins((
                building::plugin,
                items::plugin,
                terrain::plugin,
                scenery::plugin,
                characters::plugin,
            ))
            .add_plugins((hud::plugin, inventory::plugin, menu::plugin)),
    };
    watcher.into_iter().for_each(|watcher| _ = app.insert_resource(watcher));
    Ok(app)
}

/// The rules and Bevy use different versions of glam, and this is where they meet.
fn to_bevy(vector: ravelin::sim::glam::Vec3) -> Vec3 {
    Vec3::from_array(vector.to_array())
}
