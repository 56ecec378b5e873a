//! Puts the app together.

#[cfg(target_family = "wasm")]
mod browser;
#[cfg(not(target_family = "wasm"))]
mod native;

#[cfg(target_family = "wasm")]
pub(crate) use browser::run;
#[cfg(not(target_family = "wasm"))]
pub(crate) use native::run;

use crate::base::Frame;
use crate::config::{Options, SettingsFile};
use crate::state::Net;
use crate::{
    art, coach, cues, editor, hud, menu, panels, player, render, scene, sound, state, stats, title,
    ui,
};
use bevy::app::PluginGroupBuilder;
use bevy::ecs::schedule::SingleThreadedExecutor;
use bevy::prelude::*;
use bevy_egui::{EguiPlugin, EguiPrimaryContextPass};

/// A window with a camera and a sky, and nothing else in it.
fn window_app(
    bevy_plugins: PluginGroupBuilder,
    window: Window,
    options: Options,
    settings: SettingsFile,
) -> App {
    let bevy_plugins = bevy_plugins
        .set(WindowPlugin { primary_window: Some(window), ..default() })
        .set(bevy::log::LogPlugin {
            level: bevy::log::Level::WARN,
            filter: format!(
                "{},ravelin_script=info",
                bevy::log::DEFAULT_FILTER.trim_end_matches(',')
            ),
            ..default()
        });
    let mut app = App::new();
    app.add_plugins((art::source_plugin, bevy_plugins, EguiPlugin::default()))
        .add_plugins((art::plugin, render::plugin))
        .configure_sets(Update, (Frame::Read, Frame::Exchange, Frame::Aim, Frame::Draw).chain())
        // Most of these systems share the meshes, so other threads would add only their wake-up time.
        .edit_schedule(Update, |schedule| _ = schedule.set_executor(SingleThreadedExecutor::new()))
        .insert_resource(settings)
        .insert_resource(options);
    app
}

/// Everything that playing needs. Systems in a [`Frame`] set can count on [`Net`] being there.
fn features(app: &mut App) {
    let steps = (Frame::Read, Frame::Exchange, Frame::Aim, Frame::Draw);
    app.configure_sets(Update, steps.run_if(resource_exists::<Net>))
        .configure_sets(EguiPrimaryContextPass, Frame::Draw.run_if(resource_exists::<Net>))
        .add_plugins((state::plugin, player::plugin, stats::plugin, render::meshing_plugin))
        .add_plugins((scene::plugin, cues::plugin, sound::plugin, ui::plugin))
        .add_plugins((
            coach::plugin,
            hud::plugin,
            panels::plugin,
            editor::plugin,
            menu::plugin,
            title::plugin,
        ));
}
