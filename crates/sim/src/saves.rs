//! What a save holds, and the way between that and a running world.
//!
//! Each format's rows are frozen in a module of their own, and use no type of the running game, so
//! that no change to the game can change a save. A row of an older format is converted as it is
//! loaded, and is written back in the current one when it next changes.
//!
//! Content is named by string ids. Whatever the content has no place for is set aside: it stays in
//! the save, out of the game, and comes back when the content has a place for it again.

mod body;
mod character;
mod format1;
mod format2;
mod items;
mod land;
mod layers;
mod pieces;
mod props;
mod set_aside;
mod state;
mod things;
mod upgrade;
mod vehicle;
mod world;

pub use crate::world::layers::{Layer, Layers};
pub use character::CharacterSave;
pub use format2::{
    Character as SavedCharacter, Layer as SavedLayer, Legend, Origin as SavedOrigin,
    Place as SavedPlace, Relief as SavedRelief, Resident as SavedResident, Stack as SavedStack,
    World as SavedWorld,
};
pub use layers::{Capture, Loose};
pub(crate) use layers::{PlotRow, SetAsideRows};
pub use set_aside::SetAside;
pub(crate) use state::SaveState;
pub use upgrade::{read_character, read_layer, read_origin, read_place, read_world};

use crate::content::Content;
use crate::world::Generator;
use crate::world::map::Map;
use crate::world::scenery::Plot;
use std::sync::Arc;

/// The format that is written.
pub const FORMAT_VERSION: u8 = 2;

/// What one world's rows are read and written with. It can go to any thread.
#[derive(Clone)]
pub struct SaveContext {
    /// What their ids are looked up in.
    pub content: Arc<Content>,
    /// What they are the differences from.
    pub generator: Generator,
    /// The map that the world was made from.
    pub map: Option<Arc<Map>>,
    /// What the numbers in rows of format 1 meant.
    pub legend: Arc<Legend>,
}

impl SaveContext {
    /// The id of the scenery that grows on a plot.
    fn scenery_id(&self, plot: Plot) -> Option<&str> {
        crate::world::planting::scenery_id(self.generator, self.map.as_deref(), plot, &self.content)
    }
}
