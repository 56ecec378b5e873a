//! A destroyed piece's slot stays closed for a moment and then goes by lot, so that the lowest
//! ping does not always take it.

use super::Slot;
use crate::movement::Body;
use crate::{Action, ActionId, CharacterId, Rng, Tick};
use rustc_hash::FxHashMap;
use std::collections::VecDeque;

/// A request to build in a closed slot, with where its player stood when they asked.
#[derive(Clone, Debug)]
pub(crate) struct Claim {
    pub character: CharacterId,
    pub id: ActionId,
    pub action: Action,
    pub body: Body,
}

#[derive(Debug, Default)]
pub(crate) struct Contests {
    claims: FxHashMap<Slot, Vec<Claim>>,
    /// In order of opening, because every slot is closed for as long.
    openings: VecDeque<(Tick, Slot)>,
}

impl Contests {
    pub fn close(&mut self, slot: Slot, until: Tick) {
        self.claims.entry(slot).or_insert_with(|| {
            self.openings.push_back((until, slot));
            Vec::new()
        });
    }

    pub fn is_closed(&self, slot: Slot) -> bool {
        self.claims.contains_key(&slot)
    }

    /// Enters a claim. A second one by the same character is refused, so asking often gains nothing.
    pub fn enter(&mut self, slot: Slot, claim: Claim) -> bool {
        let Some(claims) = self.claims.get_mut(&slot) else { return false };
        let first = claims.iter().all(|other| other.character != claim.character);
        claims.extend(first.then_some(claim));
        first
    }

    /// Opens the next slot that is due, and returns its claims in the order of a fair draw.
    pub fn open_next(&mut self, now: Tick, rng: &mut Rng) -> Option<Vec<Claim>> {
        let (_, slot) = self.openings.pop_front_if(|(until, _)| *until <= now)?;
        let mut claims = self.claims.remove(&slot).unwrap_or_default();
        for last in (1..claims.len()).rev() {
            claims.swap(last, rng.below(last + 1));
        }
        Some(claims)
    }
}
