//! What the title screen needs in order to offer Play, Practice, Host and the editor.

use crate::base::Failure;
use crate::state::Net;
use ravelin::Game;
use ravelin::sim::Name;
use std::path::PathBuf;

/// Starts a server in this process, and joins it. A build that can only join has no launcher.
pub(crate) trait Launcher: Send + Sync {
    /// Where the command line asks to begin.
    fn start(&self) -> Start;

    /// The address that the command line asks to listen on.
    fn listen_flag(&self) -> Option<String>;

    /// The folder that is suggested for a first map.
    fn usual_map_dir(&self, game: &Game) -> String;

    /// Blocks until the player is in this machine's saved world, or in the editor of a map. Others
    /// can join at `listen`.
    fn open_saved_world(
        &self,
        game: Game,
        name: Name,
        listen: Option<&str>,
        map: Option<MapChoice>,
    ) -> Result<Net, Failure>;

    /// Blocks until the player is in a new practice world.
    fn open_practice(&self, game: Game, name: Name) -> Result<Net, Failure>;
}

/// A map to edit.
#[cfg_attr(not(feature = "host"), expect(dead_code))]
pub(crate) struct MapChoice {
    /// Its content folder.
    pub dir: PathBuf,
    /// Of its hills, if it is new and not flat.
    pub seed: Option<u64>,
}

/// Where the player begins when the window opens.
#[derive(Clone, PartialEq, Eq)]
pub(crate) enum Start {
    #[cfg_attr(not(feature = "host"), expect(dead_code))]
    TitleScreen,
    SavedWorld,
    #[cfg_attr(not(feature = "host"), expect(dead_code))]
    Editor(PathBuf),
    #[cfg(not(target_family = "wasm"))]
    Practice,
}
