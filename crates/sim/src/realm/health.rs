//! Damage to characters, death, and coming back.

use super::{Cause, Damage, Deed, Fate, Happening, Realm};
use crate::base::{CharacterId, Ticks};
use crate::characters::Character;
use crate::content::Content;
use crate::inventory::{Inventory, SlotIndex, Stack};
use crate::mechanics::weapons::{Attacker, Audience, Effect, Injury, Struck, injure};

use crate::movement::Influence;
use crate::world::figure::{BodyPart, Figure};
use glam::Vec3;

/// How a character comes to be hurt.
#[derive(Clone, Copy)]
pub(super) enum Harm {
    Attack(Attacker, Figure, BodyPart),
    /// By a hard landing. Neither armour nor shield helps.
    Fall,
    /// By a game's own rule. Neither armour nor shield helps.
    Drain,
    /// By debris, or a blast that is nobody's.
    Accident,
    /// By a command, or a game's own rule.
    Other,
}

fn fill_magazines(inventory: &mut Inventory, content: &Content) {
    for (index, stack) in Vec::from_iter(inventory.stacks()) {
        if content.weapon(stack.item).is_some_and(|weapon| weapon.ammo.is_some()) {
            inventory.set(index, Some(Stack { used: 0, ..stack }));
        }
    }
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

    /// Puts a player at a point as [`teleport`](Self::teleport) does, alive and with full health.
    #[track_caller]
    pub fn respawn(&mut self, id: CharacterId, point: Vec3) {
        let content = self.world.content();
        let Some(character) = self.characters.player_mut(id) else { return };
        character.body.wear(character.inventory.modifiers(content));
        character.refresh_stats(content);
        character.health = character.stats.health;
        character.body.refresh();
        character.body.activity.exposed = Ticks(0);
        if content.combat_rules().endless_ammo {
            fill_magazines(&mut character.inventory, content);
        }
        if character.body.dead {
            character.body.dead = false;
            if SlotIndex::carried().all(|index| character.inventory.get(index).is_none()) {
                character.inventory.add_all(content, &content.character.respawn_items);
            }
            self.happenings.push(Happening::Respawned(id));
        }
        self.teleport(id, point);
    }

    pub(super) fn hurt_by_landing(&mut self, victim: CharacterId, speed_mps: f32) {
        let damage = self.content().combat_rules().fall_damage(speed_mps);
        if damage > 0
            && self.character(victim).is_some_and(|character| character.body.drive().is_some())
        {
            // The vehicle takes it, and the harder for its weight.
            self.damage_vehicle(victim, None, damage.saturating_mul(4));
        } else if damage > 0 {
            self.harm(victim, damage, Harm::Fall);
        }
    }

    /// Whether `pvp`, a zone or their being peaceful stops an attack on someone.
    pub(super) fn spares(&self, victim: CharacterId, attacker: Attacker) -> bool {
        let (Some(character), content) = (self.character(victim), self.content()) else {
            return true;
        };
        character.monster.is_some_and(|kind| content[kind].is_peaceful)
            || content.combat_rules().spares(self.zones(), victim, character, attacker)
    }

    /// Whether a zone or their being peaceful stops what nobody has done to someone, such as a fall.
    pub(super) fn is_safe_from_accidents(&self, victim: CharacterId) -> bool {
        let Some(character) = self.character(victim) else { return true };
        character.monster.is_some_and(|kind| self.content()[kind].is_peaceful)
            || !self.zones().allowed(character.body.position).damage
    }

    pub(super) fn harm(&mut self, victim: CharacterId, amount: u16, harm: Harm) {
        let (attacker, cause) = match harm {
            Harm::Attack(attacker, ..) => (Some(attacker), Cause::Attack),
            Harm::Fall => (None, Cause::Fall),
            Harm::Drain => (None, Cause::Drain),
            Harm::Accident | Harm::Other => (None, Cause::Other),
        };
        let Some(character) = self.character(victim) else { return };
        let is_spared = match harm {
            Harm::Attack(attacker, ..) => self.spares(victim, attacker),
            Harm::Fall | Harm::Accident => self.is_safe_from_accidents(victim),
            Harm::Drain | Harm::Other => false,
        };
        if is_spared || !character.body.is_present() {
            return;
        }
        let by = attacker.map(|attacker| attacker.id).filter(|&by| by != victim);
        let weapon = attacker.and_then(|attacker| attacker.weapon);
        if let Some(dose) = weapon.and_then(|item| self.content().weapon(item)?.dose) {
            let _ = self.influence(victim, Influence::timed(dose.effect, dose.length));
        }
        let ability = attacker.and_then(|attacker| attacker.ability);
        let blow = Damage { victim, by, weapon, ability, cause, amount };
        let Some(amount) = self.run_damage_rules(blow) else {
            return;
        };

        let Some(character) = self.characters.get_mut(victim) else { return };
        let is_direct = matches!(cause, Cause::Fall | Cause::Drain);
        let Injury { dealt: damage, health_lost } =
            injure(self.world.content(), character, amount, is_direct);
        let (is_monster, died) = (character.monster.is_some(), character.health == 0);
        if attacker.is_some() {
            character.fought_at = Some(self.now);
        }
        if !is_monster {
            let from = attacker.map_or(character.body.position, |attacker| attacker.from);
            self.effects.push((Audience::Only(victim), Effect::Hurt(from)));
        }
        if let (Harm::Attack(attacker, figure, part), Some(by)) = (harm, by) {
            if let Some(character) = self.characters.get_mut(by) {
                character.fought_at = Some(self.now);
            }
            if !attacker.is_monster {
                self.effects
                    .push((Audience::Only(by), Effect::Hit(Struck { figure, part, damage })));
            }
            self.monsters.provoke(&self.characters, victim, by, health_lost);
            self.run_observers(&Deed::Hit { by, victim, weapon });
        }
        if damage > 0 {
            self.end_effects_on_damage(victim);
        }
        self.happenings.push(Happening::Hurt { victim, by, damage, ability, weapon, cause });
        if died {
            self.decide_fate(Damage { amount, ..blow });
        }
    }

    fn decide_fate(&mut self, blow: Damage) {
        // An observer or a rule may have killed them already, or healed them.
        let is_dying = |realm: &Self| {
            realm
                .character(blow.victim)
                .is_some_and(|victim| !victim.body.dead && victim.health == 0)
        };
        if !is_dying(self) {
            return;
        }
        let fate = self.run_death_rules(&blow);
        match (fate, is_dying(self), self.characters.get_mut(blow.victim)) {
            (Fate::Survives(health), true, Some(victim)) => {
                victim.health = health.min(victim.stats.health).max(1)
            }
            (Fate::Dies, true, _) => self.kill(blow),
            _ => {}
        }
    }

    pub(super) fn kill(&mut self, Damage { victim, by, weapon, ability, cause, .. }: Damage) {
        let is_monster =
            self.character(victim).is_some_and(|character| character.monster.is_some());
        let audience = if is_monster { by.map(Audience::Only) } else { Some(Audience::Everyone) };
        self.effects.extend(audience.map(|audience| (audience, Effect::Died(victim, by, weapon))));
        self.happenings.push(Happening::Died { victim, by, weapon, ability, cause });
        self.leave_zones(victim);
        self.dismount(victim);
        let Some(character) = self.characters.get_mut(victim) else { return };
        character.deaths = character.deaths.wrapping_add(1);
        character.body.dead = true;
        character.body.clear_effects();
        character.shield = 0;
        if character.monster.is_some() {
            return self.slay(victim);
        }
        let rules = self.world.content().combat_rules();
        character.respawns_at = self.now + rules.respawn;
        let Some(container) = rules.remains.filter(|_| rules.drop_on_death) else { return };
        let (slots, stacks): (Vec<SlotIndex>, Vec<Stack>) = SlotIndex::carried()
            .filter_map(|index| Some((index, character.inventory.get(index)?)))
            .unzip();
        if stacks.is_empty() {
            return;
        }
        // Whatever the container has no slot for stays with its owner.
        let taken =
            self.expiry.leave_remains(&mut self.world, self.now, container, character, &stacks);
        let gone_at = self.now + self.world.content().item_rules().lifetime;
        character.remains = (taken > 0).then_some((character.body.position, gone_at));
        for &index in &slots[..taken] {
            character.inventory.set(index, None);
        }
    }

    pub(super) fn respawn_the_dead(&mut self) {
        let is_due = |player: &Character| {
            player.body.dead
                && player.respawns_at <= self.now
                && !player.watching.is_some_and(|watching| watching.is_ordered)
        };
        let due: Vec<CharacterId> =
            self.players().filter(|(_, player)| is_due(player)).map(|(id, _)| id).collect();
        for id in due {
            let bed = self.bed_of(id);
            let point = bed.map_or_else(|| self.spawn_point(None), |(top, _)| top);
            // A piece may lie across the bed, and its top is then in another room.
            let point = match bed {
                Some((top, middle)) if self.scene().crosses_piece(middle, top + Vec3::Y * 0.3) => {
                    middle - Vec3::Y * 0.3
                }
                _ => point,
            };
            let point = self.run_spawn_rule(id, point);
            self.respawn(id, point);
        }
    }

    /// The top and the middle of a character's bed, if that still stands and is finished.
    fn bed_of(&self, id: CharacterId) -> Option<(Vec3, Vec3)> {
        let (_, bed) = self.character(id)?.home?;
        let bed = self.world.prop(bed).filter(|bed| bed.is_finished(self.content()))?;
        Some((bed.centre().with_y(bed.bounds[1].y + 0.05), bed.centre()))
    }
}
