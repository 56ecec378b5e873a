//! Time, ids, geometry and chance: what everything else is written in.

mod angle;
mod cells;
mod chunks;
pub(crate) mod faults;
mod ids;
mod neighbours;
mod prefetch;
mod random;
mod ray;
mod refusal;
mod slot_set;
mod solid;
mod support_search;
mod time;
mod undo_map;
mod workers;

pub use angle::{Angle, Look};
pub use cells::{CELL_M, Cell, Facing, Kind, LocalSlot, Part, Slot, Spot};
pub(crate) use chunks::floor;
pub use chunks::{CHUNK_M, ChunkPos, WORLD_HALF_M};
pub use ids::{AbilityId, ActionId, CharacterId, Name, PlayerId, Team};
pub(crate) use neighbours::{Neighbours, set_bits};
pub use prefetch::prefetch;
pub use random::Rng;
pub(crate) use random::{mix, mix_text};
pub use ray::Ray;
pub use refusal::Refusal;
pub(crate) use slot_set::SlotSet;
pub(crate) use solid::{Contact, SHALLOW_M, Solid, bounds, boxes_touch, character_half_size};
pub(crate) use support_search::{SupportGraph, SupportSearch};
pub use time::{InputNumber, TICK, TICK_HZ, TICK_SECONDS, Tick, Ticks};
pub(crate) use undo_map::{Originals, UndoMap};
pub use workers::Workers;
