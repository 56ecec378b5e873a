//! Runs a player's input as the authority.

use super::Realm;
use crate::building::{Claim, PieceEvent, Slot};
use crate::movement::{self, Body};
use crate::world::Overlay;
use crate::{
    Action, ActionId, Actor, Change, Character, CharacterId, Happening, Input, InputNumber, Plan,
    Refusal, Scene, Verdict,
};

impl Realm {
    /// Runs one input: its actions in order, then its movement.
    pub fn run_input(&mut self, character: CharacterId, number: InputNumber, input: &Input) {
        for (index, action) in (0..).zip(&input.actions) {
            let id = ActionId { input: number, index };
            let verdict = self.act(character, id, action).unwrap_or_else(Verdict::Refused);
            self.verdicts.push((character, id, verdict));
        }
        let hoped = self.contests.hoped_by(character, &self.world);
        if let Some(character) = self.characters.get_mut(&character) {
            character.controls = input.controls;
            movement::step(
                Scene::new(&self.world, hoped.as_ref()),
                &mut character.body,
                input.controls,
            );
        }
    }

    /// Gives each slot that reopens to the first claim, in a random order, that still holds.
    pub(super) fn settle_contests(&mut self) {
        while let Some(draw) = self.contests.open_next(self.now, &mut self.rng) {
            for (who, claims) in draw {
                for Claim { id, action, body, .. } in claims {
                    let plan = self.plan(who, &body, &action, None);
                    let verdict = plan.map_or_else(Verdict::Refused, |it| self.carry_out(who, it));
                    self.verdicts.push((who, id, verdict));
                }
            }
        }
    }

    fn act(&mut self, who: CharacterId, id: ActionId, action: &Action) -> Result<Verdict, Refusal> {
        let body = self.character(who).ok_or(Refusal::Lost)?.body.clone();
        let hoped = self.contests.hoped_by(who, &self.world);
        let plan = self.plan(who, &body, action, hoped.as_ref())?;
        let stands_alone =
            || self.plan(who, &body, action, None).is_ok_and(|it| it.changes == plan.changes);
        let awaited = self
            .closed_slot(&plan)
            .or_else(|| self.contests.awaited_by(who).filter(|_| !stands_alone()));
        if let Some(character) = self.characters.get_mut(&who) {
            plan.affect(self.world.content(), &mut character.body);
            character.gestures = character.gestures.wrapping_add(1);
        }
        let Some(slot) = awaited else { return Ok(self.carry_out(who, plan)) };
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
        let Character { player, ref inventory, health, .. } =
            *self.character(who).ok_or(Refusal::Lost)?;
        let scene = Scene::new(&self.world, hoped);
        self.game.plan(&Actor { scene, now: self.now, player, body, inventory, health }, action)
    }

    fn closed_slot(&self, plan: &Plan) -> Option<Slot> {
        plan.changes.iter().find_map(|change| match *change {
            Change::Piece(slot, PieceEvent::Built(_)) if self.contests.is_closed(slot) => {
                Some(slot)
            }
            _ => None,
        })
    }

    fn carry_out(&mut self, who: CharacterId, plan: Plan) -> Verdict {
        let Plan { ability, inventory, changes, heals, .. } = plan;
        if let Some(character) = self.characters.get_mut(&who) {
            let full = self.world.content().character.health.max(character.health);
            character.inventory = inventory;
            character.health = character.health.saturating_add(heals).min(full);
        }
        for change in &changes {
            match *change {
                // A game's own ability may have skipped the check, and nothing may float.
                Change::Piece(slot, PieceEvent::Built(piece)) => _ = self.place(slot, piece),
                Change::Piece(slot, event) => self.change_piece(slot, event),
                Change::Item(pos, event) => self.change_item(pos, event),
                Change::Scenery(plot, damage) => self.change_scenery(plot, damage),
            }
            if let Change::Piece(slot, PieceEvent::Destroyed) = *change {
                self.contests.close(slot, self.now + self.content().building.closed);
            }
        }
        self.happenings.push(Happening::Acted { character: who, ability, changes });
        Verdict::Granted
    }
}
