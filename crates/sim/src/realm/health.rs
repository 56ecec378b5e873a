//! Who can be hurt, and how armour, shield and health take it.

use super::Realm;
use super::combat::Source;
use crate::progress::Skill;
use crate::weapons::{Audience, BodyPart, CombatRules, Effect, Figure, Struck};
use crate::{Cause, Character, CharacterId, Damage, Happening};

/// Armour keeps off at most this share of damage, in per cent.
const MOST_PROTECTION: i16 = 80;

#[derive(Clone, Copy)]
pub(super) enum Harm {
    Attack(Source, Figure, BodyPart),
    /// Neither armour nor shield helps.
    Fall,
    /// The same, by a game's own rule.
    Drain,
    /// By a command, a game's own rule, or the world.
    Other,
}

impl Realm {
    /// Hurts a character through its armour and shield. It may die.
    pub fn hurt(&mut self, victim: CharacterId, damage: u16) {
        self.harm(victim, damage, Harm::Other);
    }

    /// Takes health alone, as hunger or poison would: neither armour nor shield helps.
    pub fn drain(&mut self, victim: CharacterId, damage: u16) {
        self.harm(victim, damage, Harm::Drain);
    }

    pub(super) fn harm(&mut self, victim: CharacterId, damage: u16, harm: Harm) {
        let content = self.content().clone();
        let (source, cause) = match harm {
            Harm::Attack(source, ..) => (Some(source), Cause::Attack),
            Harm::Fall => (None, Cause::Fall),
            Harm::Drain => (None, Cause::Drain),
            Harm::Other => (None, Cause::Other),
        };
        let Some(target) = self.character(victim).filter(|it| !it.body.dead) else { return };
        let is_monster = target.monster.is_some();
        if source.is_some_and(|it| is_spared(&content.combat, victim, target, it)) {
            return;
        }
        let (by, weapon) =
            (source.map(|it| it.by).filter(|&by| by != victim), source.and_then(|it| it.weapon));
        let Some(damage) = self.ruled(Damage { victim, by, weapon, cause, amount: damage }) else {
            return;
        };
        let Some(character) = self.characters.get_mut(&victim) else { return };
        let protection =
            character.inventory.modifiers(&content).protection.clamp(-100, MOST_PROTECTION);
        let (damage, shielded) = match harm {
            _ if character.invulnerable => (0, 0),
            Harm::Fall | Harm::Drain => (damage, 0),
            _ => {
                let damage = (i32::from(damage) * i32::from(100 - protection) / 100)
                    .min(u16::MAX.into()) as u16;
                (damage, damage.min(character.shield))
            }
        };
        character.fought_at = source.map(|_| self.now).or(character.fought_at);
        character.shield -= shielded;
        let taken = character.health.min(damage - shielded);
        character.health -= taken;
        let (died, from) =
            (character.health == 0, source.map_or(character.body.position, |it| it.from));

        if !is_monster {
            self.combat.effects.push((Audience::Only(victim), Effect::Hurt(from)));
        }
        if let Some(attacker) = by.and_then(|by| self.characters.get_mut(&by)) {
            attacker.fought_at = Some(self.now);
        }
        if let (Harm::Attack(source @ Source { is_monster: false, .. }, figure, part), Some(by)) =
            (harm, by)
        {
            self.combat
                .effects
                .push((Audience::Only(by), Effect::Hit(Struck { figure, part, damage })));
            self.provoke(victim, by, taken);
            self.practise(by, if source.weapon.is_some() { Skill::Ranged } else { Skill::Melee });
        }
        self.happenings.push(Happening::Hurt { victim, by, damage });
        if died {
            let audience =
                if is_monster { by.map(Audience::Only) } else { Some(Audience::Everyone) };
            self.combat.effects.extend(audience.map(|it| (it, Effect::Died(victim, by, weapon))));
            self.happenings.push(Happening::Died { victim, by, weapon, cause });
            self.die(victim);
        }
    }

    /// The amount that the game's rules leave, unless one of them stops it.
    fn ruled(&self, damage: Damage) -> Option<u16> {
        self.game.hooks.damage_rules.iter().try_fold(damage.amount, |amount, rule| {
            Some(rule(self, &Damage { amount, ..damage })).filter(|&it| it > 0)
        })
    }

    pub(super) fn hurt_by_landing(&mut self, who: CharacterId, speed_mps: f32) {
        let rules = &self.content().combat;
        let damage = ((speed_mps - rules.safe_fall_mps) * rules.fall_damage_per_mps) as u16;
        if damage > 0 {
            self.harm(who, damage, Harm::Fall);
        }
    }
}

/// Whether `pvp` or the safe area stops an attack. Monsters never hurt each other.
fn is_spared(rules: &CombatRules, victim: CharacterId, target: &Character, source: Source) -> bool {
    let is_safe = rules.is_safe(target.body.position);
    match (source.is_monster, target.monster.is_some()) {
        (true, true) => true,
        (false, false) => is_safe || source.by != victim && (!rules.pvp || source.from_safety),
        // A monster that has strayed into the safe area can be fought there.
        (false, true) => source.from_safety && !is_safe,
        (true, false) => is_safe,
    }
}
