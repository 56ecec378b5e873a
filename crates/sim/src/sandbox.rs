//! The default game, made with the same calls as anyone else's.
//!
//! Everything in this folder uses only public names: `tests/sandbox.rs` compiles it as another
//! crate.

pub(crate) mod claims;
mod goals;
pub(crate) mod levels;
mod raids;
mod statistics;

use crate::building::{Build, Clear, Door, Edit, Repair};
use crate::content::{ContentError, ContentFile};
use crate::craters::{Dig, Fill};
use crate::items::{self, Consume, Move, Place, Take};
use crate::progress::Craft;
use crate::props::{Dismantle, Hammer, Lay, Rest};
use crate::scenery::Forage;
use crate::things::Use;
use crate::vehicles::{Alight, Board, FireTurret};
use crate::weapons::{Fire, Reload};
use crate::{Game, Swing};
use std::sync::LazyLock;

pub use claims::add_claims;
pub use goals::add_goals;
pub use levels::add_levels;
pub use raids::add_raids;
pub use statistics::add_statistics;

macro_rules! built_in {
    ($($name:literal),*) => {
        vec![$(ContentFile::new($name, include_str!(concat!("../content/", $name)))),*]
    };
}

/// The default game.
pub fn sandbox() -> Game {
    // Compiled once, so that every server and client in a process shares the derived tables.
    static SANDBOX: LazyLock<Game> =
        LazyLock::new(|| assemble().expect("the built-in content is sound"));
    SANDBOX.clone()
}

fn assemble() -> Result<Game, ContentError> {
    let mut game = Game::new([])?;
    // An ability travels as its position in the game's list, so a new one goes last.
    game.add_ability::<Build>()
        .add_ability::<Edit>()
        .add_ability::<Door>()
        .add_ability::<Repair>()
        .add_ability::<Swing>()
        .add_ability::<Clear>()
        .add_ability::<Take>()
        .add_ability::<items::Drop>()
        .add_ability::<Place>()
        .add_ability::<Move>()
        .add_item_ability::<Consume>()
        .add_item_ability::<Fire>()
        .add_item_ability::<Reload>()
        .add_ability::<Forage>()
        .add_item_ability::<Dig>()
        .add_item_ability::<Fill>()
        .add_ability::<Lay>()
        .add_item_ability::<Hammer>()
        .add_item_ability::<Dismantle>()
        .add_ability::<Rest>()
        .add_ability::<Craft>()
        .add_standard_commands();
    add_levels(&mut game)?;
    game.add_item_ability::<items::Activate>()
        .add_item_ability::<items::Deploy>()
        .add_ability::<Board>()
        .add_ability::<Alight>()
        .add_ability::<FireTurret>()
        .add_ability::<Use>();
    add_claims(&mut game)?;
    add_statistics(&mut game);
    add_raids(&mut game)?;
    add_goals(&mut game)?;
    let mut files = built_in!(
        "rules.toml",
        "items.toml",
        "materials.toml",
        "shapes.toml",
        "scenery.toml",
        "weapons.toml",
        "models.toml",
        "props.toml",
        "works.toml",
        "monsters.toml",
        "progress.toml",
        "recipes.toml",
        "cosmetics.toml"
    );
    // Saves of format 1 name tables by their place in the files above, so no table is added to those.
    // The upgrade tells the newer files by this prefix.
    for mut file in
        built_in!("effects.toml", "vehicles.toml", "island.toml", "night.toml", "jackets.toml")
    {
        file.name.insert_str(0, "stock ");
        files.push(file);
    }
    game.set_content(files)?;
    Ok(game)
}

/// Turns a game into practice: building is free, everyone is armed, and players can [`Clear`] what
/// they built.
pub fn practice(mut game: Game) -> Result<Game, ContentError> {
    let mut text = String::new();
    for (_, material) in game.content().materials() {
        text += &format!("material.{}.cost = 0\n", material.id);
    }
    for (_, work) in game.content().props().filter(|(_, prop)| prop.work.is_some()) {
        let table = if work.vehicle.is_some() { "vehicle" } else { "work" };
        text += &format!("{table}.{}.cost = {{}}\n", work.id);
    }
    text += include_str!("../content/practice.toml");
    game.add_content([ContentFile::new("practice", text)])?;
    Ok(game)
}
