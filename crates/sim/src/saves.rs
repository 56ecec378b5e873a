//! What a save holds. Every type here is a stored format: change one only with a new
//! [`FORMAT_VERSION`] and a migration.
//!
//! Things are grouped under string ids. A group whose id the content lacks is kept as it is, and
//! comes back when the content has that id again.

mod character;
mod items;
mod layers;
mod pieces;

pub(crate) use character::KeptStacks;
pub use character::{Likeness, SavedCharacter, SavedPlace};
pub(crate) use layers::Kept;
pub use layers::{Capture, Layer, Layers, Loose, SavedLayer};

use crate::Tick;
use crate::props::PropId;
use crate::world::Generator;
use serde::{Deserialize, Serialize};

/// The version of the types in this module.
pub const FORMAT_VERSION: u8 = 1;
/// The version of what [`Generator`] makes: terrain, scenery, ruins and fractures.
pub const GENERATOR_VERSION: u32 = 1;

/// What a world has once.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct SavedWorld {
    /// The [`GENERATOR_VERSION`] that it was made with.
    pub generator_version: u32,
    /// What its terrain comes from.
    pub generator: Generator,
    /// Its clock.
    pub tick: Tick,
    pub(crate) next_prop: PropId,
    pub(crate) state: crate::game::SavedStates,
}

impl SavedWorld {
    /// The same, with a game's own state. An error names one that cannot be saved.
    pub fn with_state(self, state: &crate::OwnStates) -> Result<Self, String> {
        Ok(Self { state: state.saved()?, ..self })
    }
}
