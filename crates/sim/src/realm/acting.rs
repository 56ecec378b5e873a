//! Runs a character's input as the authority.

use super::things::Doer;
use super::{Deed, Happening, Realm};
use crate::abilities::Ability;
use crate::abilities::{Action, Actor, Authority, Input, Plan, Request, Usable, Verdict};
use crate::base::{ActionId, CharacterId, ChunkPos, InputNumber, Refusal, Slot, Workers, faults};
use crate::characters::Character;
use crate::mechanics::melee::Swing;

use crate::mechanics::building::Bid;
use crate::mechanics::items::Contents;
use crate::movement;
use crate::movement::{Body, Controls};
use crate::world::change::{Change, WorkChange};
use crate::world::pieces::PieceEvent;
use crate::world::things::{ThingId, ThingKey};
use crate::world::{Overlay, Scene};

/// One character's step, which touches nobody else and so can be taken on any thread.
struct Step<'a> {
    id: CharacterId,
    character: &'a mut Character,
    controls: Controls,
    landing_mps: f32,
    /// Of a game's rules of movement. They are carried back from the thread that took the step.
    faults: Vec<String>,
}

#[doc(hidden)]
impl Realm {
    /// Has some threads share its steps and its projectiles. The outcome is the same with any number.
    pub fn set_workers(&mut self, workers: Workers) {
        self.workers = workers;
    }
    /// The threads that share its work.
    pub fn workers(&self) -> Workers {
        self.workers
    }

    /// Runs one input: its actions in order, then its movement.
    pub fn run_input(&mut self, character: CharacterId, number: InputNumber, input: &Input) {
        for (index, action) in (0..).zip(&input.actions) {
            let id = ActionId { input: number, index };
            let verdict = self.act(character, id, action).unwrap_or_else(Verdict::Refused);
            self.verdicts.push((character, id, verdict));
        }
        let hoped = self.contests.hoped_by(character, &self.world);
        if let Some(Character { controls, body, .. }) = self.characters.get_mut(character) {
            *controls = input.controls;
            let scene = Scene::new(&self.world, hoped.as_ref());
            let landing_mps = movement::step(scene, body, input.controls);
            self.hurt_by_landing(character, landing_mps);
        }
    }

    /// Whether an input is only a step, which [`run_steps`](Self::run_steps) can take.
    pub fn is_a_step(&self, character: CharacterId, input: &Input) -> bool {
        input.actions.is_empty() && self.contests.hoped_by(character, &self.world).is_none()
    }

    /// Moves many characters once each.
    pub fn run_steps(&mut self, mut inputs: Vec<(CharacterId, Controls)>) {
        inputs.sort_unstable_by_key(|&(id, _)| id);
        let mut steps = Vec::with_capacity(inputs.len());
        let mut inputs = inputs.into_iter().peekable();
        for (id, character) in self.characters.iter_mut() {
            // A hook may have removed a character since its input was made.
            while inputs.next_if(|&(next, _)| next < id).is_some() {}
            if let Some((_, controls)) = inputs.next_if(|&(next, _)| next == id) {
                steps.push(Step { id, character, controls, landing_mps: 0.0, faults: Vec::new() });
            }
        }
        let scene = self.world.scene();
        let look_ahead = |step: &Step| {
            let feet = step.character.body.position;
            if let Some(chunk) = scene.world().chunk(ChunkPos::of_point(feet)) {
                chunk.prefetch_around(feet);
            }
        };
        self.workers.each_ahead(&mut steps, look_ahead, |step, ()| {
            step.character.controls = step.controls;
            step.landing_mps = movement::step(scene, &mut step.character.body, step.controls);
            step.faults = faults::take();
        });
        steps.iter_mut().flat_map(|step| step.faults.drain(..)).for_each(faults::add);
        let landed = steps.into_iter().filter(|step| step.landing_mps > 0.0);
        let landings: Vec<_> = landed.map(|step| (step.id, step.landing_mps)).collect();
        for (id, speed_mps) in landings {
            self.hurt_by_landing(id, speed_mps);
        }
    }

    /// Runs a monster's action. Nobody waits for a verdict, and its weapon never runs out.
    pub(super) fn act_for_monster(&mut self, id: CharacterId, action: &Action) {
        let Some(inventory) = self.character(id).map(|monster| monster.inventory.clone()) else {
            return;
        };
        let _ = self.act(id, ActionId { input: InputNumber(0), index: 0 }, action);
        if let Some(monster) = self.characters.get_mut(id) {
            monster.inventory = inventory;
        }
    }

    /// Gives each slot that reopens to the first bid, in a random order, that still holds.
    pub(super) fn settle_contests(&mut self) {
        while let Some(draw) = self.contests.open_next(self.now, &mut self.rng) {
            for (who, bids) in draw {
                for Bid { id, action, body, .. } in bids {
                    let verdict = match self.plan(who, &body, &action, None) {
                        Ok(plan) => self.carry_out(who, id, &action, plan),
                        Err(refusal) => Verdict::Refused(refusal),
                    };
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
        let is_same = |real: Plan| {
            real.changes == plan.changes
                && real.inventory == plan.inventory
                && real.state == plan.state
        };
        let closed = self.contests.closed_slot(&plan.changes);
        let waits = closed.is_some()
            || hoped.is_some() && !self.plan(who, &body, action, None).is_ok_and(is_same);
        let awaited = if waits { self.contests.last_to_open(who, closed) } else { None };
        if let Some(character) = self.characters.get_mut(who) {
            plan.affect(self.world.content(), &mut character.body);
            character.gestures = character.gestures.wrapping_add(1);
        }
        let Some(slot) = awaited else { return Ok(self.carry_out(who, id, action, plan)) };
        self.contests
            .enter(who, Bid { slot, id, action: action.clone(), body, changes: plan.changes });
        Ok(Verdict::Deferred)
    }

    /// Plans an action for a character as if it had `body`, and its bids had changed the world.
    fn plan(
        &self,
        who: CharacterId,
        body: &Body,
        action: &Action,
        hoped: Option<&Overlay>,
    ) -> Result<Plan, Refusal> {
        let character = self.character(who).ok_or(Refusal::Lost)?;
        self.game.plan(&self.actor(who, character, body, hoped), action)
    }

    fn actor<'a>(
        &'a self,
        who: CharacterId,
        character: &'a Character,
        body: &'a Body,
        hoped: Option<&'a Overlay>,
    ) -> Actor<'a> {
        Actor {
            scene: Scene::new(&self.world, hoped),
            now: self.now,
            player: character.player,
            allies: &character.allies,
            monster: character.monster,
            progress: &character.progress,
            stats: character.stats,
            body,
            inventory: &character.inventory,
            health: character.health,
            shield: character.shield,
            state: &character.state,
            world_state: &self.state,
            container: character.container,
            authority: Some(self.authority(who)),
        }
    }

    /// Has a character open a container or close it. The next look decides whether they may.
    pub fn set_container(&mut self, who: CharacterId, container: Option<ThingId>) {
        if let Some(character) = self.characters.get_mut(who) {
            character.container = container;
        }
    }

    /// The container that a character has open, and what is in it. If they may no longer look into
    /// it, this closes it and says why.
    pub fn look_into_container(
        &mut self,
        who: CharacterId,
    ) -> Option<(ThingId, Result<Contents, Refusal>)> {
        let character = self.character(who)?;
        let pos = character.container?;
        if let Err(refusal) =
            self.game.may_open(&self.actor(who, character, &character.body, None), pos)
        {
            self.set_container(who, None);
            return Some((pos, Err(refusal)));
        }
        Some((pos, Ok(self.filled_slots(pos).collect())))
    }

    pub(super) fn authority(&self, viewer: CharacterId) -> Authority<'_> {
        let rewind_max_ms = self.content().combat_rules().rewind_max_ms;
        Authority {
            viewer,
            characters: &self.characters,
            history: &self.history,
            rewind_max_ms,
            secret: &self.secret,
            judge: self,
        }
    }

    /// Changes a piece as a character's doing: if that destroys it, its slot is then contested.
    pub(super) fn change_piece_in_play(&mut self, slot: Slot, event: PieceEvent) {
        self.change_piece(slot, event);
        if event == PieceEvent::Destroyed {
            self.contests.close(slot, self.now + self.content().building_rules().closed);
        }
    }

    fn carry_out(
        &mut self,
        who: CharacterId,
        id: ActionId,
        action: &Action,
        plan: Plan,
    ) -> Verdict {
        let ability = plan.ability;
        self.tell_of_things(Doer::NOBODY);
        if let Some(character) = self.characters.get_mut(who) {
            let content = self.world.content();
            character.inventory = plan.inventory;
            character.progress = plan.progress;
            character.state = plan.state;
            character.refresh_stats(content);
            character.shield =
                character.shield.saturating_add(plan.shields).min(content.combat_rules().shield);
            character.health =
                character.health.saturating_add(plan.heals).min(character.stats.health);
        }
        let changes = plan.changes;
        for change in &changes {
            self.run_observers(&Deed::Changing { by: who, change });
            self.make_change(who, ability, change);
        }
        self.tell_of_things(Doer {
            by: Some(who),
            ability: Some(ability),
            weapon: None,
            is_damage: ability == Swing::ID,
        });
        self.run_observers(&Deed::Changed { by: who, changes: &changes });
        for attack in &plan.attacks {
            self.attack(who, id, ability, attack);
        }
        let request = Request::new(ability, action);
        self.happenings.push(Happening::Acted { character: who, ability, request, changes });
        self.happenings.extend(plan.uses.and_then(|used| match used {
            Usable::Thing(id) => {
                Some(Happening::Used { thing: self.world.scene().thing(id)?, by: who })
            }
            Usable::Character(character) => Some(Happening::UsedCharacter { character, by: who }),
        }));
        Verdict::Granted
    }

    fn make_change(&mut self, who: CharacterId, ability: &'static str, change: &Change) {
        match *change {
            // A game's own ability may have skipped the check, and nothing may float.
            Change::Piece(slot, PieceEvent::Built(piece)) => {
                if self.place(slot, piece).is_ok() {
                    self.happenings.push(Happening::Built { by: who, slot, piece, ability });
                }
            }
            Change::Piece(slot, event) => self.change_piece_in_play(slot, event),
            Change::Item(pos, event) => _ = self.apply_item_event(pos, event),
            Change::Scenery(plot, damage) => self.change_scenery(plot, damage),
            Change::Ground(crater) => self.deform(crater),
            Change::Work(chunk, WorkChange::Stored(id, slot, stack)) => {
                self.world.store(ThingId { chunk, key: ThingKey::Prop(id) }, slot, stack)
            }
            Change::Work(_, WorkChange::Boarded(id)) => self.unpark(who, id),
            Change::Work(_, WorkChange::Parked(ref prop)) => self.park(who, prop.clone()),
            Change::Work(_, ref change) => {
                self.props.change_work(&mut self.world, self.characters.get_mut(who), change);
                self.react_to_geometry();
            }
        }
    }
}
