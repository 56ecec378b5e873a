//! The console's commands for characters.

use super::{Order, SyntaxError, Words, order};
use crate::Game;
use glam::Vec3;

/// Armour keeps off at most this share of damage, in per cent.
const MOST_PROTECTION: i16 = 80;

pub(crate) fn register(game: &mut Game) {
    game.add_command("hurt", "NAME AMOUNT", hurt);
    game.add_command("teleport", "NAME X Y Z", teleport);
}

/// It never takes the last point of health.
fn hurt(words: &mut Words) -> Result<Order, SyntaxError> {
    let (name, amount): (String, i32) = (words.parse("NAME")?, words.within("AMOUNT", 1..=10_000)?);
    order(move |realm| {
        let content = realm.content().clone();
        let character = realm.named_mut(&name)?;
        let protection =
            character.inventory.modifiers(&content).protection.clamp(-100, MOST_PROTECTION);
        let damage = amount * i32::from(100 - protection) / 100;
        character.health = character.health.saturating_sub(damage as u16).max(1);
        Ok(())
    })
}

fn teleport(words: &mut Words) -> Result<Order, SyntaxError> {
    let name: String = words.parse("NAME")?;
    let point = Vec3::new(words.metres("X")?, words.metres("Y")?, words.metres("Z")?);
    order(move |realm| realm.teleport(&name, point))
}
