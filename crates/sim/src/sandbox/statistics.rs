//! What is counted for each player.

use crate::{CharacterId, Game, Happening, Realm};

/// Counts each player's `kills`, `deaths`, `monsters` and `built`, as the sandbox does. The bots that a
/// game has asked for count as `bots`, and not as `kills`.
pub fn add_statistics(game: &mut Game) {
    game.add_listener(|realm, happening| match *happening {
        Happening::Died { victim, by, .. } => {
            let statistic = match realm.character(victim) {
                Some(victim) if victim.monster.is_some() => "monsters",
                Some(victim) if victim.player.is_bot() => "bots",
                _ => "kills",
            };
            count(realm, victim, "deaths");
            if let Some(killer) = by {
                count(realm, killer, statistic);
            }
        }
        Happening::Built { by, .. } => count(realm, by, "built"),
        _ => {}
    });
}

fn count(realm: &mut Realm, who: CharacterId, statistic: &'static str) {
    if let Some(character) = realm.character_mut(who)
        && character.monster.is_none()
    {
        character.count(statistic, 1);
    }
}
