//! Monsters are characters whose inputs the server makes. They move, aim, hit and die by the same
//! rules as players.

mod dens;
mod idling;
mod kind;
mod mind;
mod tactics;

pub(crate) use dens::{Den, Dens, Member};
pub(crate) use idling::Prey;
pub use kind::{MonsterKind, MonsterRules, MonsterType};
pub(crate) use mind::{Mind, Mood};
pub(crate) use tactics::{Quarry, Tactics};

use crate::console::order;
use crate::progress::MAX_LEVEL;
use crate::{Game, Refusal};
use glam::Vec3;

pub(crate) fn register_commands(game: &mut Game) {
    game.add_command("spawn", "MONSTER X Z [LEVEL]", |words| {
        let id: String = words.parse("MONSTER")?;
        let point = Vec3::new(words.metres("X")?, 0.0, words.metres("Z")?);
        let level =
            if words.is_empty() { None } else { Some(words.within("LEVEL", 1..=MAX_LEVEL)?) };
        order(move |realm| {
            let kind = realm.content().monster_kind(&id);
            let kind = kind.ok_or_else(|| Refusal::unknown("monster", &id))?;
            realm.spawn(kind, point, level.unwrap_or(realm.content()[kind].level)).map(drop)
        })
    });
}
