//! The console's commands for characters.

use super::{Order, SyntaxError, Words, order};
use crate::{Game, Refusal};
use glam::Vec3;

pub(crate) fn register(game: &mut Game) {
    game.add_command("give", "NAME ITEM COUNT", give);
    game.add_command("teleport", "NAME X Y Z", teleport);
}

fn give(words: &mut Words) -> Result<Order, SyntaxError> {
    let (name, id): (String, String) = (words.parse("NAME")?, words.parse("ITEM")?);
    let count = words.within("COUNT", 1..=1_000_000)?;
    order(move |realm| {
        let content = realm.content().clone();
        let item = content.item_id(&id).ok_or_else(|| Refusal::unknown("item", &id))?;
        let added = realm.named_mut(&name)?.inventory.add(&content, item, count);
        if added > 0 { Ok(()) } else { Err(Refusal::NoRoom) }
    })
}

fn teleport(words: &mut Words) -> Result<Order, SyntaxError> {
    let name: String = words.parse("NAME")?;
    let point = Vec3::new(words.metres("X")?, words.metres("Y")?, words.metres("Z")?);
    order(move |realm| realm.teleport(&name, point))
}
