//! What a rival fights with, and how it gets that. It reads the content, so it suits a mod too.

use crate::foe::Foe;
use crate::{Autopilot, to_hotbar};
use ravelin_client::Session;
use ravelin_sim::building::MaterialId;
use ravelin_sim::content::{Content, ItemId, ItemType};
use ravelin_sim::movement::Hand;
use ravelin_sim::progress::{Craft, Recipe};
use ravelin_sim::weapons::Weapon;
use ravelin_sim::{Refusal, Stack, TICK_HZ};

const SPARE_PIECES: u32 = 10;
const SPARE_ROUNDS: u32 = 10;
/// A rival counts on all of a shot's pellets within this distance, and on only one beyond it.
const POINT_BLANK_M: f32 = 8.0;
/// It uses no cure of which more than this share would be wasted.
const WASTED_SHARE: f32 = 0.6;

/// The first material that the player can pay for.
pub(crate) fn material(session: &Session) -> Option<MaterialId> {
    let mut materials = session.game().content().materials();
    let (id, _) = materials
        .find(|(_, material)| session.inventory().count(material.item) >= material.cost)?;
    Some(id)
}

/// Of the weapons that the player has rounds for, the fastest to kill a foe. One that explodes is
/// only for a vehicle that is out of its blast.
pub(crate) fn weapon(session: &Session, foe: Option<Foe>) -> Option<ItemId> {
    let distance_m = foe.map_or(f32::MAX, |foe| foe.feet.distance(session.body().position));
    let is_driving = foe.is_some_and(|foe| foe.is_driving);
    let content = session.game().content();
    let inventory = session.inventory();
    let usable = |stack: Stack| {
        let weapon = content.weapon(stack.item)?;
        let projectile = weapon.projectile.and_then(|id| content.projectile(id));
        let blast_m = projectile.map_or(0.0, |projectile| projectile.blast_m);
        if blast_m > 0.0 && !(is_driving && distance_m > blast_m * 1.5) {
            return None;
        }
        let rounds = u32::from(weapon.rounds(stack)) + inventory.count(weapon.ammo?);
        (rounds > 0).then_some((blast_m > 0.0, damage_per_s(weapon, distance_m), weapon.item))
    };
    let weapons = inventory.stacks().filter_map(|(_, stack)| usable(stack));
    weapons.max().map(|(_, _, item)| item)
}

fn damage_per_s(weapon: &Weapon, distance_m: f32) -> u32 {
    let ticks_per_shot = weapon.interval.0 + weapon.reload.0 / u32::from(weapon.magazine);
    // At that range one shot can decide a fight, so it counts double.
    let pellets = if distance_m < POINT_BLANK_M { u32::from(weapon.pellets) * 2 - 1 } else { 1 };
    u32::from(weapon.damage) * pellets * TICK_HZ / ticks_per_shot
}

/// Uses a cure or a shield potion for one input. False if the player needs or has none.
pub(crate) fn heal(autopilot: &mut Autopilot, session: &mut Session) -> bool {
    let content = session.game().content().clone();
    let is_worth = |gain: u16, now: u16, most: u16| {
        gain > 0 && f32::from(most.saturating_sub(now)) >= f32::from(gain) * (1.0 - WASTED_SHARE)
    };
    let is_needed = |kind: &&ItemType| {
        is_worth(kind.heals, session.health(), kind.heals_to.min(session.stats().health))
            || is_worth(
                kind.shields,
                session.shield(),
                kind.shields_to.min(content.combat_rules().shield),
            )
    };
    let cure = session.inventory().stacks().map(|(_, stack)| &content[stack.item]).find(is_needed);
    let Some(cure) = cure else { return false };
    let slot = to_hotbar(session, &cure.id).ok();
    autopilot.controls.hand = slot.map_or(Hand::Pickaxe, Hand::Slot);
    let outcome = session.raise("fire", slot, autopilot.controls.look);
    matches!(outcome, Some(Ok(()) | Err(Refusal::TooSoon | Refusal::Busy)))
}

/// Works for one input towards health, a weapon, its rounds, and then material.
/// False if the player lacks nothing that can be found.
pub(crate) fn fetch(autopilot: &mut Autopilot, session: &mut Session) -> bool {
    let content = session.game().content().clone();
    let inventory = session.inventory().clone();
    if heal(autopilot, session) {
        return true;
    }

    let recipe = wanted_recipe(&content, session);
    let lacks = |&(item, count): &(ItemId, u16)| inventory.count(item) < count.into();
    let lacking = match recipe {
        Some(recipe) => recipe.needs.iter().copied().find(lacks),
        None => {
            let first = content.materials().next();
            first
                .map(|(_, material)| (material.item, (material.cost * SPARE_PIECES) as u16))
                .filter(lacks)
        }
    };
    autopilot.controls.hand = Hand::Pickaxe;
    let outcome = match (lacking, recipe) {
        (Some((item, count)), _) => autopilot.gather(session, &content[item].id, count),
        (None, Some(recipe)) => {
            let number = content.recipes().position(|known| std::ptr::eq(known, recipe));
            session.act(&Craft { recipe: number.expect("it is one of them") as u16 })
        }
        (None, None) => return false,
    };
    matches!(outcome, Ok(()) | Err(Refusal::TooSoon))
}

/// The recipe for a weapon that shoots if the player has none, or else for its rounds if they are low.
fn wanted_recipe<'a>(content: &'a Content, session: &Session) -> Option<&'a Recipe> {
    let inventory = session.inventory();
    let mut known = content.recipes().filter(|recipe| recipe.level <= session.stats().level);
    let ammo_of = |item| content.weapon(item)?.ammo;
    match inventory.stacks().find_map(|(_, stack)| ammo_of(stack.item)) {
        None => known.find(|recipe| ammo_of(recipe.item).is_some()),
        Some(ammo) if inventory.count(ammo) < SPARE_ROUNDS => {
            known.find(|recipe| recipe.item == ammo)
        }
        Some(_) => None,
    }
}
