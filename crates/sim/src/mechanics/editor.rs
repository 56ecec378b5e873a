//! The map editor: what its clients ask and are told, and the parts of it that need no world.
//!
//! `realm/studio.rs` runs it.

mod brush;
mod checking;
mod history;
mod news;
mod requests;

pub use brush::{Brush, Sculpting};
pub(crate) use history::{History, MapChange, NotTakenBack};
pub use news::{Flier, Inspected, MapNews, Markers, Preview, Problems, Status};
pub use requests::{MapEdit, MapRequest, Selection, Target};
