//! Runs a player's input as the authority.

use super::Realm;
use crate::building::{Claim, PieceEvent, Slot};
use crate::movement::{self, Body};
use crate::{
    Action, ActionId, Actor, Change, CharacterId, Happening, Input, InputNumber, Plan, Refusal,
    Verdict,
};

impl Realm {
    /// Runs one input: its actions in order, then its movement.
    pub fn run_input(&mut self, character: CharacterId, number: InputNumber, input: &Input) {
        for (index, action) in (0..).zip(&input.actions) {
            let id = ActionId { input: number, index };
            let verdict = self.act(character, id, action).unwrap_or_else(Verdict::Refused);
            self.verdicts.push((character, id, verdict));
        }
        if let Some(character) = self.characters.get_mut(&character) {
            character.controls = input.controls;
            movement::step(self.world.scene(), &mut character.body, input.controls);
        }
    }

    /// Gives each slot that reopens to the first claim, in a random order, that still holds.
    pub(super) fn settle_contests(&mut self) {
        while let Some(claims) = self.contests.open_next(self.now, &mut self.rng) {
            for Claim { character, id, action, body } in claims {
                let plan = self.plan(character, &body, &action);
                let verdict =
                    plan.map_or_else(Verdict::Refused, |it| self.carry_out(character, it));
                self.verdicts.push((character, id, verdict));
            }
        }
    }

    fn act(&mut self, who: CharacterId, id: ActionId, action: &Action) -> Result<Verdict, Refusal> {
        let body = self.character(who).ok_or(Refusal::Lost)?.body.clone();
        let plan = self.plan(who, &body, action)?;
        if let Some(character) = self.characters.get_mut(&who) {
            character.body.start_cooldown(action.ability, plan.cooldown);
            character.gestures = character.gestures.wrapping_add(1);
        }
        let Some(slot) = self.closed_slot(&plan) else { return Ok(self.carry_out(who, plan)) };
        let claim = Claim { character: who, id, action: action.clone(), body };
        if self.contests.enter(slot, claim) { Ok(Verdict::Deferred) } else { Err(Refusal::TooSoon) }
    }

    fn plan(&self, who: CharacterId, body: &Body, action: &Action) -> Result<Plan, Refusal> {
        let character = self.character(who).ok_or(Refusal::Lost)?;
        let (player, inventory) = (character.player, &character.inventory);
        let actor = Actor { scene: self.world.scene(), now: self.now, player, body, inventory };
        self.game.plan(&actor, action)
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
        let Plan { ability, inventory, changes, .. } = plan;
        if let Some(character) = self.characters.get_mut(&who) {
            character.inventory = inventory;
        }
        for change in &changes {
            let Change::Piece(slot, event) = *change;
            self.change_piece(slot, event);
            if event == PieceEvent::Destroyed {
                self.contests.close(slot, self.now + self.content().building.closed);
            }
        }
        self.happenings.push(Happening::Acted { character: who, ability, changes });
        Verdict::Granted
    }
}
