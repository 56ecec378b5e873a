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

    /// The built-in games, if `game` is the plain sandbox that they are made on.
    fn games(&self, game: &Game) -> Vec<GameCard>;

    /// The folder that is suggested for a first map.
    fn usual_map_dir(&self, game: &Game) -> String;

    /// The names of this machine's saved worlds. The first world's is empty.
    fn list_worlds(&self, game: &Game) -> Result<Vec<String>, Failure>;

    fn delete_world(&self, game: &Game, name: &str) -> Result<(), Failure>;

    /// Blocks until the player is in a saved world of this machine, or in the editor of a map. Others
    /// can join at `listen`.
    fn open_saved_world(
        &self,
        game: Game,
        name: Name,
        listen: Option<&str>,
        world: WorldChoice,
        map: Option<MapChoice>,
    ) -> Result<Net, Failure>;

    /// Blocks until the player is in a new practice world.
    fn open_practice(&self, game: Game, name: Name) -> Result<Net, Failure>;
}

/// A built-in game, as the title screen shows it.
#[derive(Clone, Copy)]
pub(crate) struct GameCard {
    pub id: &'static str,
    pub name: &'static str,
    pub summary: &'static str,
    /// A JPEG file.
    pub picture: &'static [u8],
}

/// One of this machine's worlds, and how the player enters it.
#[cfg_attr(not(feature = "host"), expect(dead_code))]
pub(crate) struct WorldChoice {
    /// The id of a built-in game, which has one world of its own.
    pub game: Option<&'static str>,
    pub name: String,
    /// For one that is new.
    pub seed: Option<u64>,
    /// The id of a cosmetic, or empty to leave their jacket as it is.
    pub jacket: String,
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
