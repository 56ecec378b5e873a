//! Makes the inputs of the monsters that are awake, and runs their searches within one budget.

use super::Realm;
use crate::monsters::{Dens, Mind, Mood, Prey, Quarry, Tactics};
use crate::movement::{self, Controls};
use crate::navigation::{Map, Search};
use crate::weapons::Figure;
use crate::world::ChunkPos;
use crate::{Character, CharacterId, TICK_HZ, Ticks};
use glam::{Vec3, Vec3Swizzles};
use std::collections::{BTreeMap, VecDeque};

const REVIEW_TICKS: u64 = 30;
const NOTICE_TICKS: u64 = 15;
/// One that has not got home after this long stays where it is.
const HOMEWARD: Ticks = Ticks(30 * TICK_HZ);
/// It heals no sooner after a fight, so that shots from beyond its leash add up.
const MENDING: Ticks = Ticks(10 * TICK_HZ);

#[derive(Default)]
pub(super) struct Monsters {
    pub dens: Dens,
    pub minds: BTreeMap<CharacterId, Mind>,
    pub map: Map,
    /// Who waits for a search, in order, and the one that is under way.
    waiting: VecDeque<(CharacterId, Vec3)>,
    search: Option<(CharacterId, Search)>,
}

impl Realm {
    /// What the searches know, and what they have cost.
    #[doc(hidden)]
    pub fn navigation(&self) -> &Map {
        &self.monsters.map
    }

    pub(super) fn run_monsters(&mut self) {
        if self.now.0.is_multiple_of(REVIEW_TICKS) {
            self.review_dens();
        }
        if self.monsters.minds.is_empty() {
            return;
        }
        let mut players = Prey::default();
        for (id, player) in self.players().filter(|it| self.is_prey(it.1)) {
            players
                .entry(ChunkPos::of_point(player.body.position))
                .or_default()
                .push((id, player.body.position));
        }
        // Searches have the first half of the budget, and whatever the monsters leave of the rest.
        let (spent, budget) =
            (self.monsters.map.spent, u64::from(self.content().monsters.search_budget));
        self.search_until(spent + budget / 2);
        // A different monster is first in each tick, since the first have the budget.
        let mut ids: Vec<CharacterId> = self.monsters.minds.keys().copied().collect();
        let first = self.rng.below(ids.len());
        ids.rotate_left(first);
        ids.into_iter().for_each(|id| _ = self.run_monster(id, &players, spent + budget));
        self.search_until(spent + budget);
    }

    fn is_prey(&self, character: &Character) -> bool {
        !character.body.dead && !self.content().combat.is_safe(character.body.position)
    }

    fn run_monster(&mut self, id: CharacterId, players: &Prey, budget: u64) -> Option<()> {
        let (beat, now, monster) =
            (self.now.0 + u64::from(id.0), self.now, self.characters.get(&id)?);
        let (content, scene, own) =
            (self.world.content(), self.world.scene(), monster.body.position);
        let (kind, leash_m) = (&content[monster.monster?], content.monsters.leash_m);
        let quarry = match self.monsters.minds.get(&id)?.mood {
            Mood::Chasing(target) => self
                .characters
                .get(&target)
                .filter(|it| self.is_prey(it))
                .map(|it| (target, &it.body)),
            _ => None,
        };
        let Monsters { minds, map, waiting, .. } = &mut self.monsters;
        let mind = minds.get_mut(&id)?;
        let quarry = quarry.filter(|it| {
            mind.home.xz().distance(own.xz()) < leash_m
                && it.1.position.distance(own) < 2.0 * leash_m
        });
        let quarry = quarry
            .map(|(id, body)| Quarry { figure: Figure::of(id, body), velocity: body.velocity });
        let (rng, body) = (&mut self.rng, &monster.body);
        let controls = Controls { crouch: kind.low, ..monster.controls.neutral() };
        let mut tactics = Tactics {
            game: &self.game,
            scene,
            map,
            budget,
            rng,
            now,
            beat,
            kind,
            body,
            mind,
            controls,
            action: None,
            wants: None,
        };
        match (tactics.mind.mood, quarry) {
            (Mood::Dead(until), _) if now >= until => {
                self.monsters.minds.remove(&id);
                return self.characters.remove(&id).map(drop);
            }
            (Mood::Dead(_), _) => {}
            (Mood::Chasing(_), Some(quarry)) => {
                tactics.fight(quarry, monster.health < monster.stats.health / 2)
            }
            (Mood::Chasing(_), None) => tactics.mind.feel(Mood::GoingHome(now + HOMEWARD)),
            (Mood::GoingHome(until), _)
                if now < until && tactics.mind.home.xz().distance(own.xz()) > 2.0 =>
            {
                tactics.approach(tactics.mind.home)
            }
            (Mood::GoingHome(_), _) if monster.fought_at.is_some_and(|at| now < at + MENDING) => {}
            (Mood::GoingHome(_), _) => {
                tactics.mind.feel(Mood::Idle(None));
                tactics.mind.wounds.clear();
                return self.characters.get_mut(&id).map(|it| it.health = it.stats.health);
            }
            (Mood::Idle(stroll), _) => {
                let noticed =
                    beat.is_multiple_of(NOTICE_TICKS).then(|| tactics.notice(players)).flatten();
                if let Some(target) = noticed {
                    tactics.mind.feel(Mood::Chasing(target));
                }
                if noticed.is_none() && !tactics.idle(stroll) {
                    return Some(());
                }
            }
        }
        let Tactics { controls, action, wants, .. } = tactics;
        waiting.extend(wants.map(|goal| (id, goal)));
        let is_strolling = matches!(minds.get(&id)?.mood, Mood::Idle(_));
        if let Some(action) = action {
            self.act_for_monster(id, &action);
        }
        let monster = self.characters.get_mut(&id)?;
        monster.controls = controls;
        monster.body.trained =
            self.world.content()[monster.monster?].haste(self.world.content(), is_strolling);
        let landing_mps = movement::step(self.world.scene(), &mut monster.body, controls);
        self.hurt_by_landing(id, landing_mps);
        Some(())
    }

    fn search_until(&mut self, until: u64) {
        let (Monsters { minds, map, waiting, search, .. }, scene) =
            (&mut self.monsters, self.world.scene());
        while map.spent < until {
            if let Some((id, under_way)) = search {
                let Some(route) = under_way.advance(map, scene, until) else { return };
                if let Some(mind) = minds.get_mut(id) {
                    mind.follow(route, self.now);
                }
            }
            let Some((id, goal)) = waiting.pop_front() else { return *search = None };
            let seeker =
                |it: &Character| Some((scene.content()[it.monster?].seeker, it.body.position));
            let from = self.characters.get(&id).and_then(seeker);
            *search = from.map(|(seeker, from)| (id, Search::new(map, scene, seeker, from, goal)));
        }
    }
}
