//! Everything that needs a server in this process: Play, Practice, Host, bots and the reloading of
//! content. A build without the feature `host` leaves this module out, and can only join.
//!
//! The rest of the window sees it through two traits, [`Launcher`] and `LocalServer`.
//!
//! ```text
//! layer: bots options server worlds
//! layer: launcher reload
//! ```

mod bots;
mod launcher;
mod options;
mod reload;
mod server;
mod worlds;

pub(crate) use options::{EXAMPLE, HostOptions};

use crate::config::Options;
use crate::title::Launcher;
use bevy::prelude::App;
use launcher::ServerLauncher;
use ravelin::Game;
use reload::Watcher;
use std::sync::Arc;

/// Returns the title screen's launcher, and a function that adds the rest to the app.
pub(crate) fn prepare(
    flags: HostOptions,
    options: &Options,
    game: &Game,
) -> (Option<Arc<dyn Launcher>>, impl FnOnce(&mut App) + use<>) {
    let launcher = ServerLauncher { flags, simulated_link: options.simulated_link() };
    let watcher = (!options.content.is_empty()).then(|| Watcher::start(game.clone()));
    let add_to_app = |app: &mut App| {
        if let Some(watcher) = watcher {
            app.insert_resource(watcher).add_plugins(reload::plugin);
        }
    };
    (Some(Arc::new(launcher)), add_to_app)
}
