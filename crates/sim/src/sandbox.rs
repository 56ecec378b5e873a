//! The default game, made with the same calls as anyone else's.

use crate::building::{self, Build, Clear, Door, Edit, Repair};
use crate::content::{ContentError, ContentFile};
use crate::items::{self, Consume, Move, Place, Take};
use crate::scenery::Forage;
use crate::weapons::{Fire, Reload};
use crate::{Game, Swing, console};
use std::sync::LazyLock;

macro_rules! built_in {
    ($($name:literal),*) => {
        vec![$(ContentFile::new($name, include_str!(concat!("../content/", $name)))),*]
    };
}

/// The default game.
pub fn sandbox() -> Game {
    // Compiled once, so that every server and client in a process shares the derived tables.
    static SANDBOX: LazyLock<Game> = LazyLock::new(|| {
        let files = built_in!(
            "rules.toml",
            "items.toml",
            "materials.toml",
            "shapes.toml",
            "scenery.toml",
            "weapons.toml",
            "models.toml"
        );
        let mut game = Game::new(files).expect("the built-in content is sound");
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
            .add_ability::<Forage>();
        items::register_commands(&mut game);
        building::register_commands(&mut game);
        console::register_character_commands(&mut game);
        game
    });
    SANDBOX.clone()
}

/// Turns a game into practice: building is free, everyone is armed, and players can [`Clear`] what they built.
pub fn practice(mut game: Game) -> Result<Game, ContentError> {
    let free =
        |(_, material): (_, &building::Material)| format!("material.{}.cost = 0\n", material.id);
    let text = game.content().materials().map(free).collect::<String>()
        + include_str!("../content/practice.toml");
    game.add_content([ContentFile::new("practice", text)])?;
    Ok(game)
}
