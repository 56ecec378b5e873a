//! What hitting and killing a monster leads to.

use super::Realm;
use crate::monsters::{Member, Mood};
use crate::{CharacterId, TICK_HZ, Ticks};

/// A dead monster lies beside its loot for this long.
const CORPSE: Ticks = Ticks(TICK_HZ);

impl Realm {
    /// A monster remembers who took its health, and turns on them unless it has nearer prey.
    pub(super) fn provoke(&mut self, victim: CharacterId, by: CharacterId, taken: u16) {
        let (Some(mind), Some(player)) =
            (self.monsters.minds.get_mut(&victim), self.characters.get(&by))
        else {
            return;
        };
        match mind.wounds.iter_mut().find(|it| it.0 == player.player) {
            Some(wounds) => wounds.1 += u32::from(taken),
            None => mind.wounds.push((player.player, taken.into())),
        }
        let gap_m = |id| {
            let [own, other] = [victim, id].map(|id| self.characters.get(&id));
            own.zip(other).map_or(f32::MAX, |(a, b)| a.body.position.distance(b.body.position))
        };
        let turns = match mind.mood {
            Mood::Chasing(target) => {
                target != by && (!mind.sees || gap_m(by) + 1.0 < gap_m(target))
            }
            Mood::Idle(_) | Mood::GoingHome(_) => true,
            Mood::Dead(_) => false,
        };
        if turns {
            mind.feel(Mood::Chasing(by));
        }
    }

    /// Shares its experience out by the damage that each player dealt, and leaves its loot.
    pub(super) fn slay(&mut self, victim: CharacterId) -> Option<()> {
        let (content, monster, mind) = (
            self.content().clone(),
            self.characters.get(&victim)?,
            self.monsters.minds.get_mut(&victim)?,
        );
        let (kind, feet, facing) =
            (&content[monster.monster?], monster.body.position, monster.controls.look.yaw);
        let worth = kind.experience as f32 * content.monsters.strength(kind, monster.stats.level);
        let (wounds, (chunk, den, place)) = (std::mem::take(&mut mind.wounds), mind.den);
        mind.feel(Mood::Dead(self.now + CORPSE));
        self.monsters.dens.all.get_mut(&chunk)?[den].members[place] =
            Member::Dead(self.now + kind.respawn);

        let total = wounds.iter().map(|it| it.1).sum::<u32>().max(1) as f32;
        for (player, dealt) in wounds {
            let present = self.players().find(|it| it.1.player == player).map(|it| it.0);
            present
                .into_iter()
                .for_each(|id| self.award(id, (worth * dealt as f32 / total).round() as u32));
        }
        let loot = kind.loot.roll(&content, &mut self.rng);
        self.leave_remains(kind.body.filter(|_| !loot.is_empty())?, feet, facing, &loot);
        Some(())
    }
}
