//! What a world has once: its generator, its imported terrain and a game's own state.

use super::format2::Terrain;
use super::{SaveContext, SavedRelief, SavedWorld};
use crate::state::OwnStates;
use crate::world::{Generator, Relief};

impl Generator {
    /// Its version, and what that version makes the land from.
    pub(crate) fn saved(self) -> (u32, Terrain) {
        match self {
            Self::Flat => (1, Terrain::Flat),
            Self::Rolling { seed } => (1, Terrain::Rolling { seed }),
            Self::Imported { seed } => (1, Terrain::Imported { seed }),
            Self::Meadow { seed } => (1, Terrain::Meadow { seed }),
            Self::BareRolling { seed } => (1, Terrain::BareRolling { seed }),
            Self::BareImported => (1, Terrain::BareImported),
            Self::Island { seed } => (2, Terrain::Island { seed }),
            Self::BareIsland { seed } => (2, Terrain::BareIsland { seed }),
        }
    }
}

impl SavedWorld {
    /// The generator that it was made with, or `None` if that is newer than this program.
    pub fn generator(&self) -> Option<Generator> {
        match (self.generator_version, self.terrain) {
            (1, Terrain::Flat) => Some(Generator::Flat),
            (1, Terrain::Rolling { seed }) => Some(Generator::Rolling { seed }),
            (1, Terrain::Imported { seed }) => Some(Generator::Imported { seed }),
            (1, Terrain::Meadow { seed }) => Some(Generator::Meadow { seed }),
            (1, Terrain::BareRolling { seed }) => Some(Generator::BareRolling { seed }),
            (1, Terrain::BareImported) => Some(Generator::BareImported),
            (2, Terrain::Island { seed }) => Some(Generator::Island { seed }),
            (2, Terrain::BareIsland { seed }) => Some(Generator::BareIsland { seed }),
            _ => None,
        }
    }

    /// Adds a game's own state. An error names one that cannot be saved.
    pub fn with_state(self, state: &OwnStates, context: &SaveContext) -> Result<Self, String> {
        Ok(Self { state: state.saved(&context.content)?, ..self })
    }
}

impl From<&Relief> for SavedRelief {
    fn from(relief: &Relief) -> Self {
        Self {
            columns: relief.columns,
            spacing_cm: relief.spacing_cm,
            heights_cm: relief.cm.clone(),
        }
    }
}

impl TryFrom<SavedRelief> for Relief {
    type Error = &'static str;

    fn try_from(saved: SavedRelief) -> Result<Self, Self::Error> {
        Self::new(saved.columns, saved.spacing_cm, saved.heights_cm)
    }
}
