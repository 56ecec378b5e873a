//! The games that are built in. Each is a content folder under `games`, as anyone could write.

use crate::Error;
use ravelin_sim::Game;

/// A game that is in the programs.
#[derive(Debug)]
pub struct BuiltIn {
    /// Its folder's name, which `--game` takes.
    pub id: &'static str,
    /// The name in its `[game]` table.
    pub name: &'static str,
    /// One line for the title screen.
    pub summary: &'static str,
    /// A JPEG file.
    pub picture: &'static [u8],
    /// The name and the text of every other file in its folder.
    pub files: &'static [(&'static str, &'static str)],
}

macro_rules! built_in {
    ($id:literal, $name:literal, $summary:literal) => {
        built_in!($id, $name, $summary, ["game.toml", "main.luau", "test.lab", "world.map"])
    };
    ($id:literal, $name:literal, $summary:literal, [$($file:literal),*]) => {
        BuiltIn {
            id: $id,
            name: $name,
            summary: $summary,
            picture: include_bytes!(concat!("../games/", $id, "/picture.jpg")),
            files: &[$(($file, include_str!(concat!("../games/", $id, "/", $file)))),*],
        }
    };
}

/// All of them, in the order of the title screen.
pub static ALL: [BuiltIn; 5] = [
    built_in!("duel", "Duel", "Build fights and box fights, alone or in small teams"),
    built_in!(
        "royale",
        "Royale",
        "Glide in, loot, outrun the storm, and be the last squad standing"
    ),
    built_in!("frontline", "Frontline", "Take three points with rifles, shovels and tanks"),
    built_in!("village", "Village", "Farm, smelt, furnish a house and trade, in peace"),
    built_in!("quest", "Quest", "Take quests in town, and bring down the lord of the crypt"),
];

/// The one with an id. An error lists the ids.
pub fn find(id: &str) -> Result<&'static BuiltIn, String> {
    let ids = || Vec::from_iter(ALL.iter().map(|game| game.id)).join(", ");
    ALL.iter().find(|game| game.id == id).ok_or_else(|| format!("it must be one of {}", ids()))
}

/// Reads one of the ids from a command line, whose help and completions then list them.
pub fn parser() -> impl clap::builder::TypedValueParser<Value = &'static BuiltIn> {
    use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
    let ids = ALL.iter().map(|game| PossibleValue::new(game.id));
    PossibleValuesParser::new(ids).try_map(|id| find(&id))
}

impl BuiltIn {
    /// Adds it to a game, as [`add_content_dir`](crate::add_content_dir) would add its folder.
    pub fn add_to(&self, mut game: Game) -> Result<Game, Error> {
        ravelin_io::add_built_in(&mut game, self.id, self.files).map(|()| game)
    }
}
