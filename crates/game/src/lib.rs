//! Ravelin's window: Bevy plugins that draw a client and read its keys. No game rule lives here.
//!
//! Hand [`run`] a [`Game`], or [`run_with`] a game and plugins of your own. Those reach the world
//! through [`Play`]. They are written against Bevy 0.19 and `bevy_egui` 0.42, on which you depend
//! with `default-features = false`.
//!
//! ```no_run
//! use bevy::prelude::*;
//! use bevy_egui::{EguiContexts, EguiPrimaryContextPass, egui};
//! use ravelin_game::{Frame, Play};
//!
//! fn altimeter(mut contexts: EguiContexts, play: Play) -> Result {
//!     let height_m = play.session().body().position.y;
//!     egui::Area::new("altimeter".into())
//!         .anchor(egui::Align2::RIGHT_CENTER, [-16.0, 0.0])
//!         .show(contexts.ctx_mut()?, |ui| ui.label(format!("{height_m:.0} m")));
//!     Ok(())
//! }
//!
//! fn main() -> std::process::ExitCode {
//!     ravelin_game::run_with(ravelin::sandbox(), |app: &mut App| {
//!         app.add_systems(EguiPrimaryContextPass, altimeter.in_set(Frame::Draw));
//!     })
//! }
//! ```
//!
//! # Inside this crate
//!
//! These are its layers, from the bottom up. A module uses only those on the lines above its own,
//! and those before it on its line.
//!
//! ```text
//! layer: base config state
//! layer: art render ui cues
//! layer: player scene sound stats
//! layer: hud panels editor coach menu title shapes models
//! layer: hosting play start
//! ```
//!
//! The first two lines are what features share. Each feature is one small plugin above them.
//!
//! | To add | Go to |
//! |---|---|
//! | A setting, a flag or a key | `config`, and `state::LocalPlayer` for what the key does |
//! | A resource that several features use | `state` |
//! | A kind of file that content names | `art` |
//! | Something that is drawn in the world | `scene` |
//! | A sound or a particle | `cues` for when, and `sound` or `scene::particles` for what |
//! | Something that is drawn over the world | `hud` |
//! | A screen that takes the mouse | `panels` |
//! | Something that only a map's editor sees | `editor` |
//! | Anything that needs a server in this process | `hosting`, which needs the feature `host` |
//! | Anything that differs in a browser | `base::platform`, and the page in the folder `web` |

#![allow(clippy::too_many_arguments, reason = "a system takes each resource as an argument")]

mod art;
mod base;
mod coach;
mod config;
mod cues;
mod editor;
#[cfg(feature = "host")]
mod hosting;
mod hud;
mod menu;
#[cfg(not(target_family = "wasm"))]
mod models;
mod panels;
mod play;
mod player;
mod render;
mod scene;
#[cfg(not(target_family = "wasm"))]
mod shapes;
mod sound;
mod start;
mod state;
mod stats;
mod title;
mod ui;

pub use base::Frame;
pub use play::Play;
pub use render::Daylight;

use bevy::app::Plugins;
use ravelin::Game;
use std::process::ExitCode;

/// Opens the window on a game, with this process's arguments. In a browser it returns at once, and
/// the game goes on in the page.
pub fn run(game: Game) -> ExitCode {
    run_with(game, ())
}

/// Like [`run`], with a game's own Bevy plugins, which are added after the window's.
pub fn run_with<M>(game: Game, plugins: impl Plugins<M>) -> ExitCode {
    start::run(game, plugins)
}
