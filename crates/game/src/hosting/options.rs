//! The flags for a world of the player's own.

use super::bots::Bots;
use clap::{Args, value_parser};
use ravelin::games::BuiltIn;
use ravelin::lab::Habit;
use std::path::PathBuf;

/// The last line of `--help`.
pub(crate) const EXAMPLE: &str = "Example: ravelin-game --practice --lag 200 --loss 2";

/// The flags that mean nothing on someone else's server. `path` is the terrain file's.
const OWN_WORLD: [&str; 9] =
    ["edit", "game", "listen", "practice", "play", "seed", "path", "bots", "bot_skill"];

/// The flags that only a build with `host` has.
#[derive(Args)]
#[command(
    mut_arg("connect", |flag| flag.conflicts_with_all(OWN_WORLD)),
    mut_arg("guest", |flag| flag.conflicts_with_all(OWN_WORLD))
)]
pub(crate) struct HostOptions {
    /// Goes straight into the saved world on this machine
    #[arg(long, conflicts_with_all = ["practice", "shapes"])]
    pub play: bool,
    /// A built-in game in place of the sandbox. It has a data folder of its own
    #[arg(long, value_name = "NAME", conflicts_with_all = ["edit", "practice"], value_parser = ravelin::games::parser())]
    pub game: Option<&'static BuiltIn>,
    /// Opens the editor on the map of a content folder, which is made if it is not there
    #[arg(long, value_name = "DIR", conflicts_with_all = ["play", "practice", "shapes"])]
    pub edit: Option<PathBuf>,
    /// The folder of that world [default: the platform's data folder]
    #[arg(long, value_name = "DIR")]
    pub data: Option<PathBuf>,
    /// With --play, --practice or --edit, lets others join at an address such as `[::]:7777`
    #[arg(long, value_name = "ADDR", conflicts_with = "shapes")]
    pub listen: Option<String>,
    /// Flat ground, free building, every weapon, and a key that clears your builds
    #[arg(long, conflicts_with = "shapes")]
    pub practice: bool,
    /// Adds bots to a world of your own
    #[arg(long, value_name = "N", default_value_t = 0, value_parser = value_parser!(u16).range(..=i64::from(Bots::MOST)))]
    pub bots: u16,
    /// How well they play: easy, normal or hard
    #[arg(long, value_name = "SKILL", default_value = "normal", value_parser = Habit::of_skill)]
    pub bot_skill: Habit,
    /// Chooses the terrain of a new world or map
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
    #[command(flatten)]
    pub terrain: Option<ravelin::TerrainFile>,
}
