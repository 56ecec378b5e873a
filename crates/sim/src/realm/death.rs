//! A player's death, what they leave behind, and coming back.

use super::Realm;
use crate::content::ItemId;
use crate::items::{Item, ItemEvent};
use crate::movement::within_world;
use crate::{Angle, CharacterId, Happening, SlotIndex, Stack};
use glam::Vec3;

impl Realm {
    pub(super) fn respawn_the_dead(&mut self) {
        let due = self.players().filter(|(_, it)| it.body.dead && it.respawns_at <= self.now);
        for id in due.map(|(id, _)| id).collect::<Vec<_>>() {
            let home = self.character(id).and_then(|it| self.world.prop(it.home?.1));
            let bed = home.filter(|it| it.is_finished(self.content()));
            let bed = bed.map(|it| it.centre().with_y(it.bounds[1].y + 0.05));
            let point = bed.unwrap_or_else(|| self.spawn_point(None));
            self.respawn(id, point);
        }
    }

    /// Puts a player at a point, or on the ground above it, alive and with full health.
    pub fn respawn(&mut self, id: CharacterId, point: Vec3) {
        let (point, content) = (within_world(self.world.scene(), point), self.world.content());
        let Some(character) = self.characters.get_mut(&id).filter(|it| it.monster.is_none()) else {
            return;
        };
        character.body.wear(character.inventory.modifiers(content));
        character.restat(content);
        character.health = character.stats.health;
        character.body.refresh();
        character.body.teleport(point);
        if std::mem::take(&mut character.body.dead) {
            if SlotIndex::carried().all(|index| character.inventory.get(index).is_none()) {
                character.inventory.add_all(content, &content.character.respawn_items);
            }
            self.happenings.push(Happening::Respawned(id));
        }
    }

    pub(super) fn die(&mut self, victim: CharacterId) {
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
        let storage = self.content()[remains].storage;
        for (slot, &stack) in (0..storage).zip(stacks) {
            self.change_item(pos, ItemEvent::Stored(slot, Some(stack)));
        }
        stacks.len().min(storage.into())
    }
}
