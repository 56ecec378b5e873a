//! A change to a chunk's heights that no crater describes, as a brush makes.

use super::Heights;
use serde::{Deserialize, Serialize};

/// How far each vertex in a rectangle rises.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[doc(hidden)]
pub struct Patch {
    /// Whether it counts as digging and filling. Otherwise it changes what the world began with.
    pub(super) is_dug: bool,
    west: u8,
    north: u8,
    width: u8,
    /// Row by row.
    rises_cm: Vec<i16>,
}

impl Patch {
    /// The smallest that has every rise. `None` if no vertex moves.
    pub(crate) fn new(is_dug: bool, rise_cm: impl Fn(usize, usize) -> i16) -> Option<Self> {
        let all = (0..Heights::SIDE).flat_map(|z| (0..Heights::SIDE).map(move |x| (x, z)));
        let moving = Vec::from_iter(all.filter(|&(x, z)| rise_cm(x, z) != 0));
        let columns = || moving.iter().map(|&(x, _)| x);
        let (west, east) = (columns().min()?, columns().max()?);
        let (north, south) = (moving.first()?.1, moving.last()?.1);
        let rise_cm = &rise_cm;
        let rows = (north..=south).flat_map(|z| (west..=east).map(move |x| rise_cm(x, z)));
        Some(Self {
            is_dug,
            west: west as u8,
            north: north as u8,
            width: (east - west + 1) as u8,
            rises_cm: rows.collect(),
        })
    }

    /// Its first vertex and its last, as steps east and south of its chunk's origin.
    pub fn corners(&self) -> [[usize; 2]; 2] {
        let [west, north, width] = [self.west, self.north, self.width.max(1)].map(usize::from);
        let rows = self.rises_cm.len().div_ceil(width).max(1);
        [[west, north], [west + width - 1, north + rows - 1]]
    }

    pub(super) fn is_plausible(&self) -> bool {
        self.width > 0 && self.corners()[1].iter().all(|&last| last < Heights::SIDE)
    }

    /// Each vertex's index in its chunk, and its rise.
    pub(super) fn rises(&self) -> impl Iterator<Item = (usize, i16)> + '_ {
        let [west, north, width] = [self.west, self.north, self.width].map(usize::from);
        let index = move |at: usize| (north + at / width) * Heights::SIDE + west + at % width;
        self.rises_cm.iter().enumerate().map(move |(at, &rise_cm)| (index(at), rise_cm))
    }
}
