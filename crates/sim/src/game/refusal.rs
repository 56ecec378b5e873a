//! Why something was not done.

use serde::{Deserialize, Serialize};

/// Why an action or a command was refused. It displays as a sentence for the player.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Refusal {
    #[error("That request makes no sense")]
    Malformed,
    #[error("Not ready yet")]
    TooSoon,
    #[error("Too far away")]
    TooFar,
    #[error("That is outside the world")]
    OutsideWorld,
    #[error("There is nothing like that there")]
    NothingThere,
    #[error("Something is already built there")]
    SlotTaken,
    #[error("Nothing would hold it up")]
    Unsupported,
    #[error("That is under the ground")]
    Buried,
    #[error("That is not a valid shape")]
    UnknownShape,
    #[error("You do not have enough")]
    NotEnough,
    #[error("There is no room for that")]
    NoRoom,
    #[error("Someone else built that")]
    NotYours,
    #[error("It is not damaged")]
    Undamaged,
    #[error("That is no longer there")]
    Gone,
    #[error("Something is in the way")]
    Hidden,
    #[error("That is not worn there")]
    WrongSlot,
    #[error("Empty it first")]
    NotEmpty,
    #[error("You do not need that now")]
    NotNeeded,
    #[error("There are too many items in this area")]
    Crowded,
    #[error("It needs reloading")]
    Unloaded,
    #[error("You have no ammunition for it")]
    NoAmmunition,
    #[error("Not while you run or jump")]
    Busy,
    #[error("You are dead")]
    Dead,
    #[error("That cannot be carried")]
    Fixed,
    #[error("The connection lost that action")]
    Lost,
    #[error("The ground will not give here")]
    Bedrock,
    #[error("Step out of the safe area first")]
    FromSafety,
    #[error("You have not learnt that yet")]
    Unlearnt,
    #[error("That is still recharging")]
    Cooling,
    #[error("Finish it with a hammer first")]
    Unfinished,
    #[error("Someone else has claimed this land")]
    Claimed,
    /// A game's own reason.
    #[error("{0}")]
    Other(String),
}

impl Refusal {
    /// A refusal with a game's own reason.
    pub fn because(reason: impl Into<String>) -> Self {
        Self::Other(reason.into())
    }

    pub(crate) fn unknown(what: &str, id: &str) -> Self {
        Self::Other(format!("There is no {what} {id:?}"))
    }
}
