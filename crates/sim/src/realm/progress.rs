//! What fights and work earn: experience and skills.

use super::Realm;
use crate::progress::Skill;
use crate::weapons::{Audience, Effect};
use crate::{CharacterId, Happening};

impl Realm {
    /// Gives a player experience. A new level heals them.
    pub fn award(&mut self, who: CharacterId, experience: u32) {
        let content = self.content().clone();
        let Some(character) = self.characters.get_mut(&who).filter(|it| it.monster.is_none())
        else {
            return;
        };
        let before = character.stats.level;
        character.progress.experience = character.progress.experience.saturating_add(experience);
        character.restat(&content);
        if character.stats.level > before {
            character.health = if character.body.dead { 0 } else { character.stats.health };
            self.happenings
                .push(Happening::Levelled { character: who, level: character.stats.level });
        }
        self.combat.effects.push((Audience::Only(who), Effect::Earned(experience)));
    }

    pub(super) fn practise(&mut self, who: CharacterId, skill: Skill) {
        if let Some(character) = self.characters.get_mut(&who).filter(|it| it.monster.is_none()) {
            character.progress.uses[skill as usize] =
                character.progress.uses[skill as usize].saturating_add(1);
            character.restat(self.world.content());
        }
    }
}
