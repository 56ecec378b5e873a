//! Hunger, which the server counts down and which eating, as a predicted ability, fills.

use crate::campfire::is_cold;
use crate::day::Clock;
use ravelin::sim::movement::States;
use ravelin::sim::{Actor, Cue, ItemAbility, Plan, Stack, TICK_HZ, Ticks};
use ravelin::{Game, Happening, Realm, Refusal, Sharing, State};
use serde::{Deserialize, Serialize};

/// A full belly lasts for ten minutes, or for a third of that in the cold.
pub const FULL: u16 = 600;
const COLD_PER_S: u16 = 3;
const STARVING_DAMAGE_PER_S: u16 = 2;
const FOODS: [(&str, u16); 4] = [("roast", 240), ("stew", 300), ("bread", 150), ("meat", 60)];
const SNACK: u16 = 40;

pub fn add(game: &mut Game) {
    game.add_character_state::<Belly>()
        .add_item_ability::<Eat>()
        .add_tick_hook(digest)
        .add_listener(|realm, happening| {
            if let Happening::Respawned(id) = *happening
                && let Some(character) = realm.character_mut(id)
            {
                *character.state_mut() = Belly::default();
            }
        });
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Belly {
    pub food: u16,
}

impl Default for Belly {
    fn default() -> Self {
        Self { food: FULL / 2 }
    }
}

impl State for Belly {
    const ID: &str = "belly";
    const SHARING: Sharing = Sharing::Owner;
    const SAVED: bool = true;
}

struct Eat;

impl ItemAbility for Eat {
    const ID: &str = "eat";
    const EVENT: &str = "fire";

    fn check(cue: &Cue, held: Stack, actor: &Actor, plan: &mut Plan) -> Result<(), Refusal> {
        let (food, item) = (actor.state::<Belly>().food, &actor.scene.content()[held.item]);
        if food + SNACK > FULL {
            return Err(Refusal::because("You are full"));
        }
        if plan.channel(actor, Ticks::from_seconds(0.8), States::SPRINTING)? {
            let fills = FOODS.iter().find(|it| it.0 == item.id).map_or(SNACK, |it| it.1);
            plan.state_mut::<Belly>().food = FULL.min(food + fills);
            plan.inventory.set(cue.from, held.with_count(held.count - 1));
        }
        Ok(())
    }
}

/// Once a second. The well fed heal, and the starving weaken.
fn digest(realm: &mut Realm) {
    if !realm.now().0.is_multiple_of(TICK_HZ.into()) {
        return;
    }
    let light = realm.state::<Clock>().light(realm.now());
    let players =
        realm.players().map(|(id, it)| (id, is_cold(realm.scene(), light, it.body.position)));
    for (id, is_cold) in Vec::from_iter(players) {
        let Some(character) = realm.character_mut(id).filter(|it| !it.body.dead) else { continue };
        let belly = character.state_mut::<Belly>();
        belly.food = belly.food.saturating_sub(if is_cold { COLD_PER_S } else { 1 });
        match belly.food {
            0 => realm.drain(id, STARVING_DAMAGE_PER_S),
            food if food > FULL / 2 => {
                character.health = character.stats.health.min(character.health + 1)
            }
            _ => {}
        }
    }
}
