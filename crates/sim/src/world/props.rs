//! A chunk's props: things that stand off the grid. Each is a type, a pose, and the fragments that
//! are left.

mod layer;
mod placed;
mod prefab_ruins;
mod prop;
mod ruins;

pub(crate) use layer::{PropIndex, Props};
pub use placed::Placed;
pub(crate) use prefab_ruins::MOST_RUIN_CELLS;
pub use prop::{Pose, Prop, PropEvent, PropId};
