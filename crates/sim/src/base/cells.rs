//! Cells, and the four slots that each one owns.

use super::{Angle, ChunkPos, floor};
use glam::{IVec3, Vec3};
use serde::{Deserialize, Serialize};
use std::ops::RangeInclusive;

/// The size of a cell.
pub const CELL_M: Vec3 = Vec3::new(4.0, 3.0, 4.0);
const LEVELS: RangeInclusive<i32> = -64..=191;

/// A cell's position on the grid.
pub type Cell = IVec3;

/// The four kinds of piece.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    /// On a side face of a cell.
    Wall,
    /// On the bottom face.
    Floor,
    /// Inside, rising to one side.
    Ramp,
    /// Inside, rising to the centre.
    Pyramid,
}

impl Kind {
    /// In the order of the build keys.
    pub const ALL: [Self; 4] = [Self::Wall, Self::Floor, Self::Ramp, Self::Pyramid];

    /// The word for it in content and commands.
    pub fn word(self) -> &'static str {
        ["wall", "floor", "ramp", "pyramid"][self as usize]
    }
}

/// A side of a cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Facing {
    /// Towards -z.
    North,
    /// Towards +x.
    East,
    /// Towards +z.
    South,
    /// Towards -x.
    West,
}

impl Facing {
    /// Clockwise from north.
    pub const ALL: [Self; 4] = [Self::North, Self::East, Self::South, Self::West];

    /// The nearest to a compass direction.
    pub fn nearest(yaw: Angle) -> Self {
        // Adding an eighth of a turn rounds, and the top two bits are then the quarter.
        Self::ALL[usize::from(yaw.0.wrapping_add(1 << 13) >> 14)]
    }

    /// After some clockwise quarter turns.
    pub fn turned(self, turns: u8) -> Self {
        Self::ALL[(self as usize + usize::from(turns)) % 4]
    }

    /// From a cell to its neighbour on this side.
    pub fn step(self) -> Cell {
        [Cell::NEG_Z, Cell::X, Cell::Z, Cell::NEG_X][self as usize]
    }

    /// The word for it in commands.
    pub fn word(self) -> &'static str {
        ["north", "east", "south", "west"][self as usize]
    }
}

/// Which of a cell's slots. Its south and east walls belong to its neighbours.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Part {
    /// The bottom face.
    Floor,
    /// The face towards -z.
    NorthWall,
    /// The face towards -x.
    WestWall,
    /// Holds a ramp or a pyramid.
    Inside,
}

impl Part {
    /// All four.
    #[doc(hidden)]
    pub const ALL: [Self; 4] = [Self::Floor, Self::NorthWall, Self::WestWall, Self::Inside];

    /// The size of the slot, in cells: 0 across a face, otherwise 1.
    pub(crate) fn extent(self) -> IVec3 {
        match self {
            Self::Floor => IVec3::new(1, 0, 1),
            Self::NorthWall => IVec3::new(1, 1, 0),
            Self::WestWall => IVec3::new(0, 1, 1),
            Self::Inside => IVec3::ONE,
        }
    }
}

/// A place for one piece, and that piece's name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Slot {
    /// The cell that owns it.
    pub cell: Cell,
    /// Where in that cell.
    pub part: Part,
}

impl Slot {
    /// The cell that holds a point.
    pub fn cell_at(point: Vec3) -> Cell {
        Cell::from_array((point / CELL_M).to_array().map(floor))
    }

    /// Whether it is within the world's sides and levels.
    pub fn is_in_world(self) -> bool {
        LEVELS.contains(&self.cell.y) && ChunkPos::of_cell(self.cell).is_in_world()
    }

    /// The low corner of its cell, which a shape's points are measured from.
    pub fn origin(self) -> Vec3 {
        self.cell.as_vec3() * CELL_M
    }

    /// The middle of its face or cell.
    pub fn centre(self) -> Vec3 {
        self.origin() + self.part.extent().as_vec3() * CELL_M / 2.0
    }

    /// The corners of a box around its face or cell, with a margin.
    #[doc(hidden)]
    pub fn bounds(self, margin_m: f32) -> [Vec3; 2] {
        let size = self.part.extent().as_vec3() * CELL_M;
        [self.origin() - margin_m, self.origin() + size + margin_m]
    }

    /// Its chunk, and its number there. Nothing for a slot outside the world.
    #[doc(hidden)]
    pub fn locate(self) -> Option<(ChunkPos, LocalSlot)> {
        let Cell { x, y, z } = self.cell;
        self.is_in_world().then(|| {
            let cell = ((y - LEVELS.start()) * 16 + (z & 15)) * 16 + (x & 15);
            (ChunkPos::of_cell(self.cell), LocalSlot(cell as u32 * 4 + self.part as u32))
        })
    }
}

/// A slot's number within its chunk: level, row, column, then part.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(from = "SentSlot", into = "SentSlot")]
#[doc(hidden)]
pub struct LocalSlot(pub(crate) u32);

/// A [`LocalSlot`] whose levels count from just under height 0, so that most take two bytes.
#[derive(Serialize, Deserialize)]
struct SentSlot(u32);

impl SentSlot {
    const FIRST: u32 = (-2 - *LEVELS.start()) as u32 * LocalSlot::PER_LEVEL;
}

impl From<LocalSlot> for SentSlot {
    fn from(slot: LocalSlot) -> Self {
        Self(slot.0.wrapping_sub(Self::FIRST))
    }
}

impl From<SentSlot> for LocalSlot {
    fn from(sent: SentSlot) -> Self {
        Self(sent.0.wrapping_add(SentSlot::FIRST))
    }
}

impl LocalSlot {
    pub(crate) const PER_LEVEL: u32 = 16 * 16 * 4;
    pub(crate) const COUNT: u32 = Self::PER_LEVEL * 256;

    pub(crate) fn part(self) -> Part {
        Part::ALL[self.0 as usize % 4]
    }

    /// The slot that this is in a given chunk.
    pub fn within(self, chunk: ChunkPos) -> Slot {
        let cell = (self.0 / 4) as i32;
        let local = Cell::new(cell & 15, (cell >> 8) + LEVELS.start(), cell >> 4 & 15);
        Slot { cell: local + Cell::new(chunk.x * 16, 0, chunk.z * 16), part: self.part() }
    }
}

/// A piece as people name it: a kind, a cell and a facing. A wall has two such names.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Spot {
    /// What kind of piece.
    pub kind: Kind,
    /// The cell that names it.
    pub cell: Cell,
    /// The side that a wall stands on, or that a ramp rises to.
    pub facing: Facing,
}

impl Spot {
    /// The slot that it names.
    pub fn slot(self) -> Slot {
        let (step, part) = match (self.kind, self.facing) {
            (Kind::Floor, _) => (Cell::ZERO, Part::Floor),
            (Kind::Ramp | Kind::Pyramid, _) => (Cell::ZERO, Part::Inside),
            (Kind::Wall, Facing::North) => (Cell::ZERO, Part::NorthWall),
            (Kind::Wall, Facing::South) => (Cell::Z, Part::NorthWall),
            (Kind::Wall, Facing::West) => (Cell::ZERO, Part::WestWall),
            (Kind::Wall, Facing::East) => (Cell::X, Part::WestWall),
        };
        Slot { cell: self.cell.saturating_add(step), part }
    }
}
