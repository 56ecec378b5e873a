//! What only the authority makes chunks from, beside the generator.

use super::map::{Map, Omission, Prefabs};
use super::{Generator, Relief};
use crate::base::ChunkPos;
use std::sync::Arc;

/// A client learns of all this only through each chunk's snapshot.
#[derive(Clone, Debug, Default)]
#[doc(hidden)]
pub struct Origin {
    /// Imported terrain.
    pub relief: Option<Arc<Relief>>,
    /// The map that the world was made from. It keeps that, whatever becomes of the map's file.
    pub map: Option<Arc<Map>>,
    /// For ruins.
    pub prefabs: Arc<Prefabs>,
    /// Decides what ruins' chests hold, so that a client, which has the seed, cannot work that out.
    /// With 0 the seed alone decides, as it does in the lab and in worlds from save format 1.
    pub loot_salt: u64,
}

impl Origin {
    /// Whether a chunk's heights cannot be worked out from the generator alone.
    pub(super) fn shapes(&self, pos: ChunkPos) -> bool {
        self.relief.is_some() || self.map.as_ref().is_some_and(|map| map.sculpts(pos))
    }

    pub(super) fn height_cm(&self, generator: Generator, x: i32, z: i32) -> i16 {
        match (&self.map, &self.relief) {
            (Some(map), _) => map.height_cm(x, z),
            (None, Some(relief)) => relief.height_cm(x, z),
            (None, None) => generator.height_cm(x, z),
        }
    }

    pub(crate) fn omits(&self, omission: Omission) -> bool {
        self.map.as_ref().is_some_and(|map| map.omits(omission))
    }
}
