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
use crate::{Game, Refusal};
use glam::Vec3;

pub(crate) fn register_commands(game: &mut Game) {
    game.add_command("spawn", "MONSTER X Z [LEVEL]", |words| {
        let id: String = words.parse("MONSTER")?;
        let level = Vec3::new(words.metres("X")?, 0.0, words.metres("Z")?);
        let rank = (!words.is_empty())
            .then(|| words.within("LEVEL", 1..=crate::progress::MAX_LEVEL))
            .transpose()?;
        order(move |realm| {
            let kind = realm
                .content()
                .monster_kind(&id)
                .ok_or_else(|| Refusal::unknown("monster", &id))?;
            realm.spawn(kind, level, rank.unwrap_or(realm.content()[kind].level))
        })
    });
}
