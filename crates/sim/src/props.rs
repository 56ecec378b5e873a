//! Things that stand off the grid: ruins and crates that fracture, the debris that falls from them,
//! and field works. Each is a [`Prop`]: a type, a pose, and the fragments that are left.

mod commands;
mod fracture;
mod hull;
mod kind;
mod layer;
mod placed;
mod prop;
mod rows;
mod ruins;
mod rules;
mod support;
mod works;

pub(crate) use commands::register as register_commands;
pub use fracture::Fracture;
pub use hull::{Face, Hull};
pub use kind::{Axis, PropKind, PropType, Stage, Work};
pub(crate) use layer::{PropIndex, Props};
pub use placed::Placed;
pub use prop::{Fragments, Pose, Prop, PropEvent, PropId};
pub use rows::Site;
pub(crate) use ruins::Ruin;
pub use rules::DebrisRules;
pub(crate) use support::{cut_off, groups};
pub use works::{Dismantle, Hammer, Lay, Rest, WorkChange};
