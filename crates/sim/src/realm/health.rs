//! Health and shield, death, and coming back.

use super::Realm;
use super::combat::Source;
use crate::content::ItemId;
use crate::items::{Item, ItemEvent, ItemPos, Items};
use crate::movement::within_world;
use crate::progress::Skill;
use crate::weapons::{Audience, BodyPart, Effect, Figure, Struck};
use crate::{Angle, CharacterId, Happening, SlotIndex, Stack};
use glam::Vec3;

/// Armour keeps off at most this share of damage, in per cent.
const MOST_PROTECTION: i16 = 80;

#[derive(Clone, Copy)]
pub(super) enum Harm {
    Attack(Source, Figure, BodyPart),
    /// Neither armour nor shield helps.
    Fall,
    /// By a command or a game's own rule.
    Other,
}

impl Realm {
    /// Hurts a character through its armour and shield. It may die.
    pub fn hurt(&mut self, victim: CharacterId, damage: u16) {
        self.harm(victim, damage, Harm::Other);
    }

    pub(super) fn harm(&mut self, victim: CharacterId, damage: u16, harm: Harm) {
        let content = self.content().clone();
        let (rules, source) = (
            &content.combat,
            if let Harm::Attack(source, ..) = harm { Some(source) } else { None },
        );
        let is_safe = self.character(victim).is_some_and(|it| rules.is_safe(it.body.position));
        let is_monster = self.character(victim).is_some_and(|it| it.monster.is_some());
        let forbidden = |it: Source| match (it.is_monster, is_monster) {
            (true, true) => true,
            (false, false) => is_safe || it.by != victim && (!rules.pvp || it.from_safety),
            // A monster that has strayed into the safe area can be fought there.
            (_, true) => it.from_safety && !is_safe,
            (true, false) => is_safe,
        };
        if source.is_some_and(forbidden) {
            return;
        }
        let Some(character) = self.characters.get_mut(&victim).filter(|it| !it.body.dead) else {
            return;
        };
        let protection =
            character.inventory.modifiers(&content).protection.clamp(-100, MOST_PROTECTION);
        let (damage, shielded) = match harm {
            _ if character.invulnerable => (0, 0),
            Harm::Fall => (damage, 0),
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

        self.combat
            .effects
            .extend((!is_monster).then_some((Audience::Only(victim), Effect::Hurt(from))));
        let by = source.map(|it| it.by).filter(|&by| by != victim);
        by.and_then(|by| self.characters.get_mut(&by))
            .into_iter()
            .for_each(|it| it.fought_at = Some(self.now));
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
            self.combat.effects.extend(
                audience.map(|it| (it, Effect::Died(victim, by, source.and_then(|it| it.weapon)))),
            );
            self.happenings.push(Happening::Died { victim, by });
            self.die(victim);
        }
    }

    pub(super) fn land(&mut self, who: CharacterId, speed_mps: f32) {
        let rules = &self.content().combat;
        let damage = ((speed_mps - rules.safe_fall_mps) * rules.fall_damage) as u16;
        if damage > 0 {
            self.harm(who, damage, Harm::Fall);
        }
    }

    pub(super) fn respawn_the_dead(&mut self) {
        let due = self.players().filter(|(_, it)| it.body.dead && it.respawns_at <= self.now);
        for id in due.map(|(id, _)| id).collect::<Vec<_>>() {
            let home = self.character(id).and_then(|it| self.world.prop(it.home?.1));
            let bed = home.filter(|it| it.is_finished(self.content()));
            let bed = bed.map(|it| {
                within_world(self.world.scene(), it.centre().with_y(it.bounds[1].y + 0.05))
            });
            let (point, content) =
                (bed.unwrap_or_else(|| self.spawn_point(None)), self.content().clone());
            let Some(character) = self.characters.get_mut(&id) else { continue };
            (character.health, character.body.dead) = (character.stats.health, false);
            character.body.refresh();
            character.body.teleport(point);
            if SlotIndex::carried().all(|index| character.inventory.get(index).is_none()) {
                character.inventory.add_all(&content, &content.character.respawn_items);
            }
        }
    }

    fn die(&mut self, victim: CharacterId) {
        let content = self.content().clone();
        let Some(character) = self.characters.get_mut(&victim) else { return };
        (character.body.dead, character.shield) = (true, 0);
        if character.monster.is_some() {
            self.slay(victim);
            return;
        }
        character.respawns_at = self.now + content.combat.respawn;
        let (feet, facing) = (character.body.position, character.controls.look.yaw);
        let (slots, stacks): (Vec<_>, Vec<_>) = SlotIndex::carried()
            .filter_map(|index| Some((index, character.inventory.get(index)?)))
            .unzip();
        let remains =
            content.combat.remains.filter(|_| content.combat.drop_on_death && !stacks.is_empty());
        // Whatever it has no slot for stays with its owner.
        let left = remains.map_or(0, |remains| self.leave_remains(remains, feet, facing, &stacks));
        for index in slots.into_iter().take(left) {
            self.characters.entry(victim).and_modify(|it| _ = it.inventory.set(index, None));
        }
    }

    /// Puts a container down that expires, and returns how many of the stacks it took.
    pub(super) fn leave_remains(
        &mut self,
        remains: ItemId,
        feet: Vec3,
        facing: Angle,
        stacks: &[Stack],
    ) -> usize {
        let Some(pos) = self.free_place(feet) else { return 0 };
        let item =
            Item { turn: Some((facing.0 >> 8) as u8), ..Item::loose(Stack::new(remains, 1)) };
        self.change_item(pos, ItemEvent::Added(self.world.scene().rested(item, pos, feet.y)));
        self.expire_later(pos);
        let stored = (0..self.content()[remains].storage).zip(stacks);
        stored
            .map(|(slot, &stack)| self.change_item(pos, ItemEvent::Stored(slot, Some(stack))))
            .count()
    }

    pub(super) fn free_place(&self, point: Vec3) -> Option<ItemPos> {
        let (scene, first) = (self.world.scene(), ItemPos::under(point));
        let is_free = |&pos: &ItemPos| scene.item(pos).is_none();
        (scene.items_in(first.chunk) < Items::LIMIT).then(|| first.around().find(is_free))?
    }
}
