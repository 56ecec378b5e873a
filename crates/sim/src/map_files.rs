//! Maps and prefabs as text: one line for each entry, in an order that does not change.
//!
//! `docs/maps.md` has the format. A save holds its world's map in it too, so version 1 must always
//! be read.

mod checking;
mod reading;
mod writing;

pub use checking::{check_map, check_prefab, check_ruins, falling_pieces};

/// The version that is written.
const VERSION: u32 = 1;
const MAP_HEADING: &str = "ravelin-map";
const PREFAB_HEADING: &str = "ravelin-prefab";

/// The most text in one file. A map at all its limits is under this.
pub const MAX_MAP_BYTES: usize = 200 << 20;

/// The number of a line, from 1, and what is wrong with it.
pub type LineMistake = (usize, String);

/// No more are listed for one file.
const MOST_MISTAKES: usize = 50;
