//! Choosing a vocation, and taking up a level's speed.

use super::{Progress, VocationId};
use crate::{Ability, Actor, Plan, Refusal};
use serde::{Deserialize, Serialize};

/// Chooses a vocation, for good.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[doc(hidden)]
pub struct Choose {
    /// Which.
    pub vocation: VocationId,
}

impl Ability for Choose {
    const ID: &str = "choose";

    fn check(&self, actor: &Actor, plan: &mut Plan) -> Result<(), Refusal> {
        let content = actor.scene.content();
        content
            .vocation(self.vocation)
            .filter(|_| content.progress.vocations)
            .ok_or(Refusal::NothingThere)?;
        if actor.progress.vocation.is_some() {
            return Err(Refusal::because("You have a vocation already"));
        }
        let chosen = Progress { vocation: Some(self.vocation), ..*actor.progress };
        (plan.vocation, plan.trains) =
            (chosen.vocation, Some(chosen.bonuses(content, actor.stats.level)[2]));
        Ok(())
    }
}

/// Takes up the speed of a level that has been reached. A client does this by itself, so the new
/// speed starts from the same input on both sides and nothing has to be corrected.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[doc(hidden)]
pub struct Attune {
    /// As far as the client knows.
    pub level: u8,
}

impl Ability for Attune {
    const ID: &str = "attune";

    fn check(&self, actor: &Actor, plan: &mut Plan) -> Result<(), Refusal> {
        if self.level > actor.stats.level {
            return Err(Refusal::Malformed);
        }
        (plan.trains, plan.interrupts) =
            (Some(actor.progress.bonuses(actor.scene.content(), self.level)[2]), false);
        Ok(())
    }
}
