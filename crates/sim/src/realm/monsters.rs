//! Runs the monsters' inputs, by the same rules as players'.

use super::{Happening, Realm};
use crate::base::{CharacterId, Refusal};
use crate::content::ids::MonsterKind;
use crate::mechanics::monsters::{Keeping, MonsterContext, Monsters, Reward};
use crate::mechanics::zones::Zones;
use glam::Vec3;

impl Realm {
    /// Adds one monster, on whatever is under a point. It lasts until it is killed or the server
    /// stops. [`add_character`](Self::add_character) adds one that is saved.
    pub fn spawn(
        &mut self,
        kind: MonsterKind,
        point: Vec3,
        level: u8,
    ) -> Result<CharacterId, Refusal> {
        self.with_monsters(|monsters, context| {
            monsters.add(context, kind, point, level, Keeping::Kept)
        })
    }

    /// Each living monster that a player has been near: its type, level, position and health.
    #[doc(hidden)]
    pub fn monsters(&self) -> impl Iterator<Item = (MonsterKind, u8, Vec3, u16)> + '_ {
        self.monsters.living(&self.world, &self.characters)
    }

    pub(super) fn run_monsters(&mut self) {
        self.ask_minds();
        let Some(round) = self.with_monsters(Monsters::begin_round) else { return };
        let mut steps = Vec::with_capacity(round.order.len());
        for &id in &round.order {
            let input = self.with_monsters(|monsters, context| monsters.think(context, &round, id));
            let Some(input) = input else { continue };
            if let Some(action) = &input.action {
                if let Some(monster) = self.characters.get_mut(id) {
                    monster.foe = input.foe;
                }
                self.act_for_monster(id, action);
            }
            if let Some(has_succeeded) = input.outcome {
                self.happenings.push(Happening::TaskEnded { character: id, has_succeeded });
            }
            if let Some(monster) = self.characters.get_mut(id) {
                input.set_pace(self.world.content(), monster);
                steps.push((id, input.controls));
            }
        }
        self.run_steps(steps);
        self.with_monsters(|monsters, context| monsters.end_round(context, &round));
    }

    /// Shares out a dead monster's experience, and leaves its loot.
    pub(super) fn slay(&mut self, id: CharacterId) {
        let content = self.content().clone();
        let Some(monster) = self.characters.get(id) else { return };
        let Some(kind) = monster.monster else { return };
        let Some(rewards) = self.monsters.kill(&content, self.now, id, monster) else { return };

        let loot =
            content[kind].loot.roll_stacks(&content, &mut self.rng, Some(monster.body.position));
        if let Some(container) = content[kind].body
            && !loot.is_empty()
        {
            self.expiry.leave_remains(&mut self.world, self.now, container, monster, &loot);
        }
        for Reward { player, experience } in rewards {
            let present = self.players().find(|(_, character)| character.player == player);
            if let Some((earner, _)) = present {
                self.award(earner, experience);
            }
        }
    }

    pub(super) fn with_monsters<T>(
        &mut self,
        work: impl FnOnce(&mut Monsters, &mut MonsterContext) -> T,
    ) -> T {
        let mut context = MonsterContext {
            is_night: self.time_of_day().is_night(),
            world: &self.world,
            characters: &mut self.characters,
            navigation: &mut self.navigation,
            rng: &mut self.rng,
            now: self.now,
            zones: Zones::new(self.world.content(), &self.state, self.now),
            abilities: &self.game.abilities,
            blank_state: self.game.character_state(),
        };
        work(&mut self.monsters, &mut context)
    }
}
