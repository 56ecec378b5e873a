//! The default game, made with the same calls as anyone else's.

use crate::building::{self, Build, Clear, Door, Edit, Repair};
use crate::content::{ContentError, ContentFile};
use crate::craters::{self, Dig, Fill};
use crate::items::{self, Consume, Move, Place, Take};
use crate::progress::{self, Attune, Choose, Craft, Invoke};
use crate::props::{self, Dismantle, Hammer, Lay, Rest};
use crate::scenery::Forage;
use crate::weapons::{Fire, Reload};
use crate::{Game, Swing, console, land, monsters, statistics};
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
            "models.toml",
            "props.toml",
            "works.toml",
            "monsters.toml",
            "progress.toml",
            "recipes.toml",
            "cosmetics.toml"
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
            .add_ability::<Forage>()
            .add_item_ability::<Dig>()
            .add_item_ability::<Fill>()
            .add_ability::<Lay>()
            .add_item_ability::<Hammer>()
            .add_item_ability::<Dismantle>()
            .add_ability::<Rest>()
            .add_ability::<Craft>()
            .add_ability::<Choose>()
            .add_ability::<Attune>()
            .add_ability::<Invoke>();
        game.add_guard(land::guard).add_listener(statistics::count);
        monsters::register_commands(&mut game);
        progress::register_commands(&mut game);
        craters::register_commands(&mut game);
        props::register_commands(&mut game);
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
    let works = game.content().props().filter(|(_, it)| it.work.is_some());
    let text = game.content().materials().map(free).collect::<String>()
        + &works.map(|(_, it)| format!("work.{}.cost = {{}}\n", it.id)).collect::<String>()
        + include_str!("../content/practice.toml");
    game.add_content([ContentFile::new("practice", text)])?;
    Ok(game)
}
