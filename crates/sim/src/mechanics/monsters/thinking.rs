//! Makes the inputs of the monsters that are awake, and runs their searches within one budget.
//!
//! One tick is [`Monsters::begin_round`], then [`Monsters::think`] for each monster in the round's
//! order, then [`Monsters::end_round`]. The realm carries out each input before the next monster
//! thinks.

use super::{Goal, MonsterContext, Monsters, PlayersByChunk, Tactics, Target, Task};
use crate::abilities::Action;
use crate::base::{CharacterId, ChunkPos, TICK_HZ, Ticks};
use crate::characters::Character;
use crate::content::{Content, EffectId};
use crate::mechanics::zones::Zones;
use crate::movement;
use crate::movement::Controls;
use crate::navigation::Search;
use crate::world::figure::Figure;
use glam::Vec3Swizzles;

const REVIEW_TICKS: u64 = 30;
const NOTICE_TICKS: u64 = 15;
/// One that has not got home after this long stays where it is.
const HOMEWARD: Ticks = Ticks(30 * TICK_HZ);
/// It heals no sooner after a fight, so that shots from beyond its leash add up.
const MENDING: Ticks = Ticks(10 * TICK_HZ);

/// What all monsters share in one tick.
pub(crate) struct MonsterRound {
    /// The order in which they think.
    pub order: Vec<CharacterId>,
    prey: PlayersByChunk,
    /// The navigation map may do no new work once it has spent this.
    budget: u64,
    leash_m: f32,
}

/// What one monster does in one tick.
pub(crate) struct MonsterInput {
    /// It is carried out before the step.
    pub action: Option<Action>,
    /// The other monster that it fights.
    pub foe: Option<CharacterId>,
    /// Whether a task that the game gave it has succeeded, if that has just ended.
    pub outcome: Option<bool>,
    pub controls: Controls,
    is_strolling: bool,
}

impl MonsterInput {
    /// Gives the monster the speed at which it is to take its step.
    pub fn set_pace(&self, content: &Content, monster: &mut Character) {
        let Some(kind) = monster.monster else { return };
        let haste = content[kind].haste(content, self.is_strolling);
        monster.body.influence(movement::Influence::lasting_speed(EffectId::SPECIES, haste));
    }
}

impl Monsters {
    /// Wakes dens and starts on the searches. `None` if no monster is awake.
    pub fn begin_round(&mut self, context: &mut MonsterContext) -> Option<MonsterRound> {
        if context.now.0.is_multiple_of(REVIEW_TICKS) {
            self.review_dens(context);
        }
        if self.minds.is_empty() {
            return None;
        }
        let content = context.world.content();
        let mut prey = PlayersByChunk::default();
        for (id, player) in context.characters.players() {
            if is_prey(context.zones, player) {
                let position = player.body.position;
                prey.entry(ChunkPos::of_point(position)).or_default().push((id, position));
            }
        }
        // Searches have the first half of the budget, and whatever the monsters leave of the rest.
        let rules = content.monster_rules();
        let (spent, allowance) = (context.navigation.spent, u64::from(rules.search_budget));
        self.search_until(context, spent + allowance / 2);
        // A different monster is first in each tick, since the first have the budget.
        let mut order: Vec<CharacterId> = self.minds.keys().copied().collect();
        let first = context.rng.below(order.len());
        order.rotate_left(first);
        Some(MonsterRound { order, prey, budget: spent + allowance, leash_m: rules.leash_m })
    }

    /// Gives the searches what is left of the budget.
    pub fn end_round(&mut self, context: &mut MonsterContext, round: &MonsterRound) {
        self.search_until(context, round.budget);
    }

    /// Decides one monster's input. `None` if it need not move in this tick, or is gone.
    pub fn think(
        &mut self,
        context: &mut MonsterContext,
        round: &MonsterRound,
        id: CharacterId,
    ) -> Option<MonsterInput> {
        let (scene, now) = (context.world.scene(), context.now);
        let monster = context.characters.get(id)?;
        let kind = &scene.content()[monster.monster?];
        let mind = self.minds.get_mut(&id)?;
        let position = monster.body.position;
        let from_home_m = || mind.home.xz().distance(position.xz());
        let (mut target, mut is_away) = (None, false);
        let as_target = |id, other: &Character| Target {
            figure: Figure::of(id, &other.body),
            velocity: other.body.velocity,
        };
        match mind.goal {
            Goal::Idle(_) if mind.task != Task::Hunt => {
                let other =
                    mind.task.other().and_then(|id| Some((id, context.characters.get(id)?)));
                target = other
                    .filter(|(_, other)| other.body.is_present())
                    .map(|(id, other)| as_target(id, other));
            }
            Goal::Chasing(prey_id) => {
                if let Some(prey) = context.characters.get(prey_id)
                    && is_prey(context.zones, prey)
                    && from_home_m() < round.leash_m
                    && prey.body.position.distance(position) < 2.0 * round.leash_m
                {
                    target = Some(as_target(prey_id, prey));
                }
            }
            Goal::GoingHome(_) => is_away = from_home_m() > 2.0,
            Goal::Idle(_) | Goal::Dead(_) => {}
        }
        let mut tactics = Tactics {
            abilities: context.abilities,
            scene,
            map: context.navigation,
            budget: round.budget,
            rng: context.rng,
            now,
            beat: now.0 + u64::from(id.0),
            kind,
            body: &monster.body,
            mind,
            controls: Controls { crouch: kind.low, ..monster.controls.neutral() },
            action: None,
            wants: None,
        };
        let is_hurt = monster.health < monster.stats.health / 2;
        let is_fighting = matches!(tactics.mind.task, Task::Hunt | Task::Attack(_));
        let is_monster = |&id: &CharacterId| {
            context.characters.get(id).is_some_and(|other| other.monster.is_some())
        };
        let foe = target.map(|target| target.figure.id).filter(|id| is_fighting && is_monster(id));
        let mut outcome = None;
        match tactics.mind.goal {
            Goal::Dead(until) if now >= until => {
                self.minds.remove(&id);
                context.characters.remove(id);
                return None;
            }
            Goal::Dead(_) => {}
            _ if tactics.mind.task != Task::Hunt => {
                if let Some(has_succeeded) = tactics.work(target, is_hurt) {
                    outcome = tactics.mind.is_ordered.then_some(has_succeeded);
                    tactics.mind.end_task();
                } else if matches!(tactics.mind.task, Task::Stand | Task::Wait(_))
                    && !tactics.needs_a_step()
                {
                    return None;
                }
            }
            Goal::Chasing(_) => match target {
                Some(target) => tactics.fight(target, is_hurt),
                None => tactics.mind.set_goal(Goal::GoingHome(now + HOMEWARD)),
            },
            Goal::GoingHome(until) if now < until && is_away => tactics.approach(tactics.mind.home),
            Goal::GoingHome(_) if monster.fought_at.is_some_and(|at| now < at + MENDING) => {}
            Goal::GoingHome(_) => {
                tactics.mind.set_goal(Goal::Idle(None));
                tactics.mind.wounds.clear();
                let monster = context.characters.get_mut(id)?;
                monster.health = monster.stats.health;
                return None;
            }
            Goal::Idle(stroll) => {
                if tactics.beat.is_multiple_of(NOTICE_TICKS)
                    && let Some(noticed) = tactics.notice(&round.prey, context.is_night)
                {
                    tactics.mind.set_goal(Goal::Chasing(noticed));
                } else if !tactics.idle(stroll) {
                    return None;
                }
            }
        }
        let Tactics { controls, action, wants, mind, .. } = tactics;
        if let Some(destination) = wants {
            self.waiting.push_back((id, destination));
        }
        let is_strolling = mind.task == Task::Hunt && matches!(mind.goal, Goal::Idle(_));
        Some(MonsterInput { action, foe, outcome, controls, is_strolling })
    }

    /// Runs the waiting searches in order, until the navigation map has spent `budget`.
    fn search_until(&mut self, context: &mut MonsterContext, budget: u64) {
        let (scene, map) = (context.world.scene(), &mut *context.navigation);
        while map.spent < budget {
            if let Some((id, search)) = &mut self.search {
                let Some(route) = search.advance(map, scene, budget) else { return };
                if let Some(mind) = self.minds.get_mut(id) {
                    mind.follow(route, context.now);
                }
            }
            self.search = None;
            let Some((id, destination)) = self.waiting.pop_front() else { return };
            if let Some(monster) = context.characters.get(id)
                && let Some(kind) = monster.monster
            {
                let (seeker, from) = (scene.content()[kind].seeker, monster.body.position);
                self.search = Some((id, Search::new(map, scene, seeker, from, destination)));
            }
        }
    }
}

fn is_prey(zones: Zones, character: &Character) -> bool {
    let body = &character.body;
    body.is_present() && !zones.protect(body) && zones.allowed(body.position).damage
}
