//! Pieces on a grid: their shapes, how they connect, where they go, and when they fall.

mod abilities;
mod commands;
mod contest;
mod face;
mod grid;
mod neighbours;
mod pattern;
mod piece;
mod pieces;
mod placement;
mod search;
mod shape;
mod shapes;
mod structure;
mod support;

pub use abilities::{Build, Clear, Door, Edit, Repair};
pub(crate) use commands::register as register_commands;
pub(crate) use contest::{Claim, Contests};
pub use grid::{CELL_M, Cell, Facing, Kind, LocalSlot, Part, Slot, Spot};
pub use pattern::Pattern;
pub use piece::{Finish, Material, MaterialId, Piece, PieceEvent};
pub use pieces::Pieces;
pub use placement::{Blueprint, Ghost};
pub(crate) use search::{Graph, Search};
pub use shape::{Shape, ShapeId, THICKNESS_M};
pub use shapes::Shapes;
pub(crate) use structure::NodeRef;
pub(crate) use support::nearest_anchor;
pub use support::{Footing, check_support, footing};
