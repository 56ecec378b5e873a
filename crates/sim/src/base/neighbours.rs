//! The slots that can share a line with a slot. There are at most 48, so a piece keeps its
//! connections as one bit for each.

use super::{Cell, LocalSlot, Part, Slot, SlotSet};
use std::sync::LazyLock;

/// A slot relative to another.
#[derive(Clone, Copy)]
pub(crate) struct Neighbour {
    pub step: Cell,
    pub part: Part,
    /// The bit under which the neighbour knows this slot.
    pub back: u8,
}

impl Neighbour {
    pub fn of(self, slot: Slot) -> Slot {
        Slot { cell: slot.cell + self.step, part: self.part }
    }
}

/// The neighbours that lie in one row of a [`SlotSet`]. Their bits are next to each other.
struct Row {
    /// From the slot's own row.
    offset: i32,
    first_bit: usize,
    /// Indexed by those bits: the same neighbours as bits of the row, for a slot in its second cell.
    slots: Vec<u16>,
}

/// The neighbours of one part.
pub(crate) struct Neighbours {
    pub list: Vec<Neighbour>,
    /// What to add to a local slot to reach each one, if it is in the same chunk.
    deltas: [i32; 64],
    /// By column, and by row: the bits that lead out of the chunk.
    leaving: [[u64; 16]; 2],
    /// The highest first.
    rows: Vec<Row>,
    /// The bits of the neighbours that come later in a chunk's order.
    pub later: u64,
}

impl Neighbours {
    pub fn all() -> &'static [Self; 4] {
        static ALL: LazyLock<[Neighbours; 4]> = LazyLock::new(|| Part::ALL.map(Neighbours::derive));
        &ALL
    }

    pub fn of(part: Part) -> &'static Self {
        &Self::all()[part as usize]
    }

    /// The bits that lead from `slot` into another chunk.
    pub fn leaving(&self, slot: LocalSlot) -> u64 {
        self.leaving[0][slot.0 as usize >> 2 & 15] | self.leaving[1][slot.0 as usize >> 6 & 15]
    }

    /// The linked slots that are in the same chunk as `slot`.
    pub fn inside(&self, slot: LocalSlot, links: u64) -> impl Iterator<Item = LocalSlot> + '_ {
        set_bits(links & !self.leaving(slot)).map(move |bit| self.at(slot, bit))
    }

    /// A bit for each neighbour.
    pub fn every(&self) -> u64 {
        (1 << self.list.len()) - 1
    }

    /// The neighbour of one bit, which must not lead out of the chunk.
    pub fn at(&self, slot: LocalSlot, bit: usize) -> LocalSlot {
        LocalSlot(slot.0.wrapping_add_signed(self.deltas[bit & 63]))
    }

    /// Moves the linked slots of the same chunk from `unreached` to `frontier`. The lowest go last, so a
    /// search that takes from the end heads for the ground.
    #[inline]
    pub fn spread(
        &self,
        slot: LocalSlot,
        links: u64,
        unreached: &mut SlotSet,
        frontier: &mut Vec<LocalSlot>,
    ) {
        let links = links & !self.leaving(slot);
        // A slot in the first cell moves them back by one, and has no link in the bits that wrap.
        let shift = (slot.0 % SlotSet::PER_ROW / 4 * 4).wrapping_sub(4);
        for Row { offset, first_bit, slots } in &self.rows {
            let linked = slots[(links >> first_bit) as usize & (slots.len() - 1)];
            let row = (slot.0 / SlotSet::PER_ROW).wrapping_add_signed(*offset);
            for next in
                SlotSet::slots_of(row, unreached.take(row, u64::from(linked).rotate_left(shift)))
            {
                frontier.push(next);
            }
        }
    }

    fn derive(part: Part) -> Self {
        let list: Vec<Neighbour> = touching(part)
            .map(|(step, other)| {
                let back = touching(other).position(|found| found == (-step, part));
                Neighbour { step, part: other, back: back.expect("touching is mutual") as u8 }
            })
            .collect();
        let mut deltas = [0; 64];
        let mut leaving = [[0; 16]; 2];
        for (bit, Neighbour { step, part: other, .. }) in list.iter().enumerate() {
            deltas[bit] = ((step.y * 16 + step.z) * 16 + step.x) * 4 + *other as i32 - part as i32;
            for (masks, step) in leaving.iter_mut().zip([step.x, step.z]) {
                masks[0] |= u64::from(step < 0) << bit;
                masks[15] |= u64::from(step > 0) << bit;
            }
        }
        let later = (0..list.len()).map(|bit| u64::from(deltas[bit] > 0) << bit).sum();
        Self { rows: rows_of(&list), list, deltas, leaving, later }
    }
}

fn rows_of(list: &[Neighbour]) -> Vec<Row> {
    let offset = |neighbour: &Neighbour| neighbour.step.y * 16 + neighbour.step.z;
    let (mut rows, mut first_bit) = (Vec::new(), 0);
    for run in list.chunk_by(|one, next| offset(one) == offset(next)) {
        let in_row = |bit: usize| 1 << ((run[bit].step.x + 1) * 4 + run[bit].part as i32);
        let slots = (0..1 << run.len()).map(|bits| set_bits(bits).map(in_row).sum()).collect();
        rows.insert(0, Row { offset: offset(&run[0]), first_bit, slots });
        first_bit += run.len();
    }
    rows
}

/// The slots whose extents meet this part's in at least a line.
fn touching(part: Part) -> impl Iterator<Item = (Cell, Part)> {
    let steps = (0..27).map(|index| Cell::new(index % 3, index / 9, index / 3 % 3) - 1);
    steps.flat_map(|step| Part::ALL.map(|other| (step, other))).filter(move |&(step, other)| {
        let shared = part.extent().min(step + other.extent()) - step.max(Cell::ZERO);
        shared.min_element() >= 0 && shared.max_element() > 0 && (step, other) != (Cell::ZERO, part)
    })
}

/// The positions of the set bits, lowest first.
pub(crate) fn set_bits(mut mask: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let bit = (mask != 0).then(|| mask.trailing_zeros() as usize);
        mask &= mask.wrapping_sub(1);
        bit
    })
}
