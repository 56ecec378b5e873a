//! A prefab: some pieces and objects that can be put down anywhere, turned by quarters.

use super::{Id, MapPiece, Object};
use crate::base::{CELL_M, Cell, Facing, Kind, Part, Slot, Spot, bounds};
use glam::Vec3;
use std::collections::BTreeMap;
use std::sync::Arc;

/// A game's prefabs, by id.
pub type Prefabs = BTreeMap<Id, Arc<Prefab>>;

/// A building, or whatever else an editor has copied. The origin is the middle of its base.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Prefab {
    pub(crate) pieces: Vec<(Slot, MapPiece)>,
    pub(crate) objects: Vec<Object>,
}

impl Prefab {
    /// The most pieces and objects in one. All are put down in one tick.
    pub(crate) const MOST_ENTRIES: usize = 20_000;
    /// The most that a game can have.
    pub const LIMIT: usize = 256;

    pub(crate) fn len(&self) -> usize {
        self.pieces.len() + self.objects.len()
    }

    /// The lowest cell that it reaches into, and the one beyond its highest.
    pub(crate) fn span(&self) -> [Cell; 2] {
        let corners = self.pieces.iter().flat_map(|(slot, _)| slot.bounds(0.0));
        let feet = self
            .objects
            .iter()
            .map(|object| object.stance.level().with_y(object.stance.y_m().unwrap_or(0.0)));
        let [min, max] = bounds(corners.chain(feet).chain((self.len() == 0).then_some(Vec3::ZERO)));
        [(min / CELL_M).floor().as_ivec3(), (max / CELL_M).ceil().as_ivec3()]
    }

    /// The same, after some clockwise quarter turns about its origin.
    pub(crate) fn turned(&self, quarters: u8) -> Self {
        let mut turned = self.clone();
        for _ in 0..quarters % 4 {
            turned.pieces.iter_mut().for_each(turn_piece);
            for Object { stance, .. } in &mut turned.objects {
                (stance.x_cm, stance.z_cm) = (-stance.z_cm, stance.x_cm);
                stance.turn_deg = (stance.turn_deg + 90) % 360;
            }
        }
        turned
    }

    /// The same, moved by some cells.
    pub(crate) fn moved(mut self, by: Cell) -> Self {
        let by_cm = by * (CELL_M * 100.0).as_ivec3();
        for (slot, _) in &mut self.pieces {
            slot.cell += by;
        }
        for Object { stance, .. } in &mut self.objects {
            stance.x_cm += by_cm.x;
            stance.z_cm += by_cm.z;
            stance.y_cm = stance.y_cm.map(|y_cm| y_cm + by_cm.y);
        }
        self
    }
}

fn turn_piece((slot, piece): &mut (Slot, MapPiece)) {
    let cell = Cell::new(-slot.cell.z - 1, slot.cell.y, slot.cell.x);
    let side = if slot.part == Part::WestWall { Facing::West } else { Facing::North };
    let spot = Spot { kind: piece.kind, cell, facing: side.turned(1) };
    // A wall keeps its look from inside its cell, and may now be stored by the next cell.
    piece.pattern = match piece.kind {
        Kind::Wall => piece.pattern.onto(spot),
        _ => piece.pattern.turned(1),
    };
    *slot = spot.slot();
}
