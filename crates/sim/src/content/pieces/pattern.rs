//! The picture of an edit: which tiles stay, or in what order a ramp's corners rise.

use crate::base::{Facing, Kind, Spot};
use std::fmt;
use std::str::FromStr;

/// A square of tiles, top or north row first. A tile is 0 if it is cut, 1 if it stays, or its
/// place in a ramp's drag. Written as `XXX/X.X/XXX` or `12/43`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Pattern {
    side: usize,
    tiles: [u8; 9],
}

impl Pattern {
    /// The unedited piece. A ramp rises to the north.
    pub fn whole(kind: Kind) -> Self {
        match kind {
            Kind::Wall => Self::from_fn(3, |_, _| 1),
            Kind::Floor | Kind::Pyramid => Self::from_fn(2, |_, _| 1),
            Kind::Ramp => Self::from_fn(2, |row, _| 2 - row as u8),
        }
    }

    /// A pattern of 2 or 3 tiles a side, from each tile's row and column.
    #[doc(hidden)]
    pub fn from_fn(side: usize, tile: impl Fn(usize, usize) -> u8) -> Self {
        let at = |index| if index < side * side { tile(index / side, index % side) } else { 0 };
        Self { side, tiles: std::array::from_fn(at) }
    }

    /// Tiles along one side.
    #[doc(hidden)]
    pub fn side(self) -> usize {
        self.side
    }

    /// One tile.
    #[doc(hidden)]
    pub fn tile(self, row: usize, column: usize) -> u8 {
        self.tiles[row * self.side + column]
    }

    /// Changes one tile.
    #[doc(hidden)]
    pub fn set(&mut self, row: usize, column: usize, value: u8) {
        self.tiles[row * self.side + column] = value;
    }

    /// With left and right swapped.
    pub(crate) fn mirrored(self) -> Self {
        Self::from_fn(self.side, |row, column| self.tile(row, self.side - 1 - column))
    }

    /// After some clockwise quarter turns.
    #[doc(hidden)]
    pub fn turned(self, turns: u8) -> Self {
        let turn = |old: Self, _| Self::from_fn(old.side, |r, c| old.tile(old.side - 1 - c, r));
        (0..turns % 4).fold(self, turn)
    }

    /// Takes a pattern as a builder facing `spot` sees it, and gives it as the slot stores it.
    pub(crate) fn onto(self, spot: Spot) -> Self {
        match (spot.kind, spot.facing) {
            (Kind::Wall, Facing::North | Facing::West) => self,
            (Kind::Wall, Facing::South | Facing::East) => self.mirrored(),
            (_, facing) => self.turned(facing as u8),
        }
    }

    /// Undoes [`onto`](Self::onto).
    #[doc(hidden)]
    pub fn off(self, spot: Spot) -> Self {
        if spot.kind == Kind::Wall { self.onto(spot) } else { self.turned(4 - spot.facing as u8) }
    }

    /// Whether the pattern has the size and the letters that a kind uses.
    pub(crate) fn suits(self, kind: Kind) -> bool {
        self.side == Self::whole(kind).side && self.is_ordered() == (kind == Kind::Ramp)
    }

    fn is_ordered(self) -> bool {
        self.tiles.iter().any(|&tile| tile > 1)
    }
}

impl FromStr for Pattern {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let rows: Vec<&[u8]> = text.split('/').map(str::as_bytes).collect();
        let square =
            (2..=3).contains(&rows.len()) && rows.iter().all(|row| row.len() == rows.len());
        if !square || !text.bytes().all(|byte| b"/.X1234".contains(&byte)) {
            return Err("a pattern is 2 or 3 rows of X, . or 1 to 4, such as XXX/X.X/XXX or 12/43");
        }
        Ok(Self::from_fn(rows.len(), |row, column| match rows[row][column] {
            b'.' => 0,
            b'X' => 1,
            digit => digit - b'0',
        }))
    }
}

impl fmt::Display for Pattern {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let letter = |&tile: &u8| match tile {
            0 => '.',
            1 if !self.is_ordered() => 'X',
            place => char::from(b'0' + place),
        };
        let rows = self.tiles.chunks(self.side).take(self.side);
        let rows: Vec<String> = rows.map(|row| row.iter().map(letter).collect()).collect();
        out.write_str(&rows.join("/"))
    }
}
