//! A chunk's pieces: what stands in each slot, how pieces connect, and when they fall.

mod collapse;
mod flood;
mod layer;
mod piece;
mod structure;
mod support;

pub(crate) use collapse::Collapse;
pub use layer::Pieces;
pub use piece::{Piece, PieceEvent};
pub(crate) use structure::NodeRef;
pub(crate) use support::nearest_anchor;
pub use support::{Footing, check_support, footing};
