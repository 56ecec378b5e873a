//! Ravelin's window: Bevy plugins that draw a client and read its keys. No game rule lives here.

mod building;
mod camera;
mod characters;
mod coach;
mod controls;
mod cues;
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
mod panels;
mod particles;
mod patches;
mod props;
mod reload;
mod scenery;
mod settings;
mod shapes;
mod sky;
mod sound;
mod stats;
mod task;
mod terrain;
mod theme;
mod title;
mod weapons;

use bevy::prelude::*;
use bevy::render::pipelined_rendering::PipelinedRenderingPlugin;
use clap::Parser;
use net::{Net, Way};
use options::Options;
use ravelin::Game;
use std::process::ExitCode;

/// The steps of a frame, in order. They run only while the player is in a world.
#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
enum Frame {
    Read,
    Exchange,
    Aim,
    Draw,
}

/// Opens the window on a game, with this process's arguments.
pub fn run(game: Game) -> ExitCode {
    let options = Options::parse();
    let outcome = match &options.sounds {
        Some(dir) => {
            sound::write_all(dir).map(|count| println!("wrote {count} sounds")).map(|()| true)
        }
        None => open(game, options).map(|mut app| app.run().is_success()),
    };
    match outcome {
        Ok(true) => ExitCode::SUCCESS,
        Ok(false) => ExitCode::FAILURE,
        Err(cause) => {
            eprintln!("{cause}");
            ExitCode::FAILURE
        }
    }
}

fn open(mut game: Game, options: Options) -> Result<App, task::Failure> {
    if cfg!(target_os = "linux") && std::env::var_os("DISPLAY").is_none_or(|it| it.is_empty()) {
        return Err(
            "there is no display to open a window on; to host without one, run `ravelin serve`"
                .into(),
        );
    }
    let settings = settings::SettingsFile::load(options.settings.clone())?;
    let finish = if options.practice { ravelin::practice } else { Ok };
    let watched = options.content.clone().filter(|_| !options.shapes);
    let watcher = watched.map(|dir| reload::Watcher::start(game.clone(), dir));
    options.content.iter().try_for_each(|dir| ravelin::add_content_dir(&mut game, dir))?;
    let (own_game, game) = (game.clone(), finish(game)?);
    // A guest joins before the window opens, so that a wrong address fails at once and in one line.
    let way = match (&options.connect, options.name.clone()) {
        (Some(address), Some(name)) => Some(Way::Guest(name, ravelin::resolve(address)?, None)),
        (_, name) if options.practice => {
            Some(Way::practice(&game, &options, name.map_or("player".parse(), Ok)?)?)
        }
        _ => None,
    };
    let net = way.map(|way| Net::join(game.clone(), &options, way)).transpose()?;
    let title = (!options.shapes)
        .then(|| title::Title::new(own_game, options.clone(), &settings))
        .transpose()?;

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
    match title {
        None => app.insert_resource(shapes::Viewer::new(game)).add_plugins(shapes::plugin),
        Some(title) => app
            .insert_resource(title)
            .configure_sets(
                Update,
                (Frame::Read, Frame::Exchange, Frame::Aim, Frame::Draw)
                    .run_if(resource_exists::<Net>),
            )
            .configure_sets(
                bevy_egui::EguiPrimaryContextPass,
                Frame::Draw.run_if(resource_exists::<Net>),
            )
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
            .add_plugins((
                cues::plugin,
                particles::plugin,
                sound::plugin,
                theme::plugin,
                coach::plugin,
            ))
            .add_plugins((
                hud::plugin,
                inventory::plugin,
                panels::plugin,
                menu::plugin,
                title::plugin,
            )),
    };
    net.into_iter().for_each(|net| _ = app.insert_resource(net));
    watcher.into_iter().for_each(|watcher| _ = app.insert_resource(watcher));
    Ok(app)
}

/// The rules and Bevy use different versions of glam, and this is where they meet.
fn to_bevy(vector: ravelin::sim::glam::Vec3) -> Vec3 {
    Vec3::from_array(vector.to_array())
}
