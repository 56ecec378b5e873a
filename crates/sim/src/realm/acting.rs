//! Runs a player's input as the authority.

use super::Realm;
use crate::building::{Claim, PieceEvent, Slot};
use crate::movement::{self, Body, Controls};
use crate::progress::Skill;
use crate::props::WorkChange;
use crate::world::Overlay;
use crate::{
    Action, ActionId, Actor, Change, Character, CharacterId, Happening, Input, InputNumber, Plan,
    Refusal, Scene, Verdict,
};

/// One character's step, which touches nobody else and so can be taken on any thread.
#[doc(hidden)]
pub struct Step<'a> {
    scene: Scene<'a>,
    id: CharacterId,
    body: &'a mut Body,
    controls: Controls,
    landing_mps: f32,
}

impl Step<'_> {
    /// Takes it.
    pub fn take(&mut self) {
        self.landing_mps = movement::step(self.scene, self.body, self.controls);
    }
}

#[doc(hidden)]
impl Realm {
    /// Runs one input: its actions in order, then its movement.
    pub fn run_input(&mut self, character: CharacterId, number: InputNumber, input: &Input) {
        for (index, action) in (0..).zip(&input.actions) {
            let id = ActionId { input: number, index };
            let verdict = self.act(character, id, action).unwrap_or_else(Verdict::Refused);
            self.verdicts.push((character, id, verdict));
        }
        let hoped = self.contests.hoped_by(character, &self.world);
        if let Some(Character { controls, body, .. }) = self.characters.get_mut(&character) {
            *controls = input.controls;
            let landing_mps =
                movement::step(Scene::new(&self.world, hoped.as_ref()), body, input.controls);
            self.hurt_by_landing(character, landing_mps);
        }
    }

    /// Whether an input is only a step, which [`run_steps`](Self::run_steps) can take.
    pub fn is_a_step(&self, character: CharacterId, input: &Input) -> bool {
        input.actions.is_empty() && self.contests.hoped_by(character, &self.world).is_none()
    }

    /// Moves many characters once each. `spread` must take every step, in any order.
    pub fn run_steps(
        &mut self,
        mut all: Vec<(CharacterId, Controls)>,
        spread: impl FnOnce(&mut [Step]),
    ) {
        all.sort_unstable_by_key(|it| it.0);
        let (scene, mut steps) = (self.world.scene(), Vec::with_capacity(all.len()));
        for (&id, character) in &mut self.characters {
            if let Ok(found) = all.binary_search_by_key(&id, |it| it.0) {
                character.controls = all[found].1;
                steps.push(Step {
                    scene,
                    id,
                    body: &mut character.body,
                    controls: all[found].1,
                    landing_mps: 0.0,
                });
            }
        }
        spread(&mut steps);
        let landings =
            steps.into_iter().filter(|it| it.landing_mps > 0.0).map(|it| (it.id, it.landing_mps));
        landings
            .collect::<Vec<_>>()
            .into_iter()
            .for_each(|(id, speed_mps)| self.hurt_by_landing(id, speed_mps));
    }

    /// By the same rules, but nobody waits for a verdict and its weapon never runs out.
    pub(super) fn act_for_monster(&mut self, id: CharacterId, action: &Action) {
        let before = self.character(id).map(|it| it.inventory.clone());
        let _ = self.act(id, ActionId { input: InputNumber(0), index: 0 }, action);
        if let Some((monster, before)) = self.characters.get_mut(&id).zip(before) {
            monster.inventory = before;
        }
    }

    /// Gives each slot that reopens to the first claim, in a random order, that still holds.
    pub(super) fn settle_contests(&mut self) {
        while let Some(draw) = self.contests.open_next(self.now, &mut self.rng) {
            for (who, claims) in draw {
                for Claim { id, action, body, .. } in claims {
                    let plan = self.plan(who, &body, &action, None);
                    let verdict =
                        plan.map_or_else(Verdict::Refused, |it| self.carry_out(who, id, it));
                    self.verdicts.push((who, id, verdict));
                }
            }
        }
    }

    fn act(&mut self, who: CharacterId, id: ActionId, action: &Action) -> Result<Verdict, Refusal> {
        let body = self.character(who).ok_or(Refusal::Lost)?.body.clone();
        let hoped = self.contests.hoped_by(who, &self.world);
        let plan = self.plan(who, &body, action, hoped.as_ref())?;
        // It is carried out now only if the real world gives the very same plan.
        let same = |real: Plan| {
            (&real.changes, &real.inventory, &real.state)
                == (&plan.changes, &plan.inventory, &plan.state)
        };
        let closed = self.closed_slot(&plan);
        let waits = closed.is_some()
            || hoped.is_some() && !self.plan(who, &body, action, None).is_ok_and(same);
        let awaited = waits.then(|| self.contests.last_to_open(who, closed)).flatten();
        if let Some(character) = self.characters.get_mut(&who) {
            plan.affect(self.world.content(), &mut character.body);
            character.gestures = character.gestures.wrapping_add(1);
        }
        let Some(slot) = awaited else { return Ok(self.carry_out(who, id, plan)) };
        self.contests
            .enter(who, Claim { slot, id, action: action.clone(), body, changes: plan.changes });
        Ok(Verdict::Deferred)
    }

    fn plan(
        &self,
        who: CharacterId,
        body: &Body,
        action: &Action,
        hoped: Option<&Overlay>,
    ) -> Result<Plan, Refusal> {
        let Character {
            player,
            ref inventory,
            ref allies,
            ref progress,
            ref state,
            monster,
            stats,
            health,
            shield,
            ..
        } = *self.character(who).ok_or(Refusal::Lost)?;
        let scene = Scene::new(&self.world, hoped);
        self.game.plan(
            &Actor {
                scene,
                now: self.now,
                player,
                allies,
                monster,
                progress,
                stats,
                body,
                inventory,
                health,
                shield,
                state,
                world_state: &self.state,
                authority: Some((self, who)),
            },
            action,
        )
    }

    /// As a player's doing: the slot of a piece that this destroys is then contested.
    pub(super) fn change_piece_in_play(&mut self, slot: Slot, event: PieceEvent) {
        self.change_piece(slot, event);
        if event == PieceEvent::Destroyed {
            self.contests.close(slot, self.now + self.content().building.closed);
        }
    }

    fn closed_slot(&self, plan: &Plan) -> Option<Slot> {
        plan.changes.iter().find_map(|change| match *change {
            Change::Piece(slot, PieceEvent::Built(_)) if self.contests.is_closed(slot) => {
                Some(slot)
            }
            _ => None,
        })
    }

    fn carry_out(&mut self, who: CharacterId, id: ActionId, plan: Plan) -> Verdict {
        let Plan { ability, inventory, changes, heals, shields, attacks, vocation, state, .. } =
            plan;
        if let Some(character) = self.characters.get_mut(&who) {
            (character.inventory, character.progress.vocation) =
                (inventory, vocation.or(character.progress.vocation));
            character.state = state;
            character.restat(self.world.content());
            character.shield =
                character.shield.saturating_add(shields).min(self.world.content().combat.shield);
            character.health = character.health.saturating_add(heals).min(character.stats.health);
        }
        for change in &changes {
            self.note_change(who, change);
            match *change {
                // A game's own ability may have skipped the check, and nothing may float.
                Change::Piece(slot, PieceEvent::Built(piece)) => {
                    if self.place(slot, piece).is_ok() {
                        self.happenings.push(Happening::Built { by: who, slot, piece });
                    }
                }
                Change::Piece(slot, event) => self.change_piece_in_play(slot, event),
                Change::Item(pos, event) => self.change_item(pos, event),
                Change::Scenery(plot, damage) => self.change_scenery(plot, damage),
                Change::Ground(crater) => self.deform(crater),
                Change::Work(_, ref change) => self.change_work(who, change),
            }
        }
        let skill = changes.iter().find_map(|change| match change {
            Change::Scenery(..) => Some(Skill::Gathering),
            Change::Piece(_, PieceEvent::Built(_)) | Change::Work(_, WorkChange::Built(..)) => {
                Some(Skill::Building)
            }
            _ => None,
        });
        if let Some(skill) = skill {
            self.practise(who, skill);
        }
        attacks.iter().for_each(|attack| self.attack(who, id, attack));
        self.happenings.push(Happening::Acted { character: who, ability, changes });
        Verdict::Granted
    }
}
