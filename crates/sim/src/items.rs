//! Items in the world: lying, placed or in chests, and what players do with them.

mod abilities;
mod commands;
mod item;
mod layer;
mod queries;
mod transfer;

pub(crate) use abilities::strike;
pub use abilities::{Consume, Drop, Place, Take};
pub(crate) use commands::register as register_commands;
pub use item::{Item, ItemEvent, ItemKey, ItemPos};
pub use layer::Items;
pub(crate) use layer::ItemsSnapshot;
pub use transfer::{Address, Move};
