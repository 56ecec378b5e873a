//! A set of one chunk's slots, with a bit for each.

use super::{LocalSlot, set_bits};

/// Each word is a row of 16 cells from west to east, with their four parts.
#[derive(Clone, Debug, Default)]
pub(crate) struct SlotSet {
    first_row: u32,
    rows: Vec<u64>,
}

impl SlotSet {
    pub const PER_ROW: u32 = u64::BITS;

    pub fn insert(&mut self, slot: LocalSlot) {
        let row = slot.0 / Self::PER_ROW;
        if self.rows.is_empty() {
            self.first_row = row;
        } else if row < self.first_row {
            self.rows.splice(..0, std::iter::repeat_n(0, (self.first_row - row) as usize));
            self.first_row = row;
        }
        let index = (row - self.first_row) as usize;
        self.rows.resize(self.rows.len().max(index + 1), 0);
        self.rows[index] |= 1 << (slot.0 % Self::PER_ROW);
    }

    /// The word that holds a slot.
    #[inline]
    pub fn row_of(&self, slot: LocalSlot) -> Option<&u64> {
        self.rows.get((slot.0 / Self::PER_ROW).wrapping_sub(self.first_row) as usize)
    }

    /// Says whether it was there.
    pub fn remove(&mut self, slot: LocalSlot) -> bool {
        self.take(slot.0 / Self::PER_ROW, 1 << (slot.0 % Self::PER_ROW)) != 0
    }

    /// Removes some slots of one row, and returns those that were there.
    #[inline]
    pub fn take(&mut self, row: u32, slots: u64) -> u64 {
        let Some(word) = self.rows.get_mut(row.wrapping_sub(self.first_row) as usize) else {
            return 0;
        };
        let taken = *word & slots;
        *word ^= taken;
        taken
    }

    /// In order.
    pub fn iter(&self) -> impl Iterator<Item = LocalSlot> + '_ {
        (self.first_row..).zip(&self.rows).flat_map(|(row, &word)| Self::slots_of(row, word))
    }

    /// The slots that some bits of a row stand for.
    #[inline]
    pub fn slots_of(row: u32, bits: u64) -> impl Iterator<Item = LocalSlot> {
        set_bits(bits).map(move |bit| LocalSlot(row * Self::PER_ROW + bit as u32))
    }
}
