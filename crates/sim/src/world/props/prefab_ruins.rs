//! Puts a prefab where the generator has a ruin, on a yard that is levelled for it.

use super::{Pose, Prop, PropEvent, PropId};
use crate::base::{CELL_M, Cell, Rng, Slot};
use crate::content::Content;
use crate::content::props::turn;
use crate::world::items::{Item, ItemEvent, ItemPos};
use crate::world::map::{Object, ObjectKind, Prefab};
use crate::world::pieces::PieceEvent;
use crate::world::{Chunk, Patch};
use glam::{Vec2, Vec3, Vec3Swizzles};

/// Along each side. That keeps it on a ruin's bare plots and a cell from its chunk's borders, so no
/// piece of another chunk can rest on one that exists only while this chunk is loaded.
pub(crate) const MOST_RUIN_CELLS: i32 = 5;
/// The yard slopes back to the land over this distance, which ends inside the chunk.
const VERGE_M: f32 = 4.0;

impl Prefab {
    /// Adds it, around a point, to a chunk that is being generated. Its props take the next `ids`.
    pub(super) fn sow(
        &self,
        chunk: &mut Chunk,
        middle: Vec3,
        ids: &mut impl Iterator<Item = PropId>,
        content: &Content,
        rng: &mut Rng,
    ) {
        let [low, high] = self.span();
        let size = high - low;
        if size.x.max(size.z) > MOST_RUIN_CELLS {
            return;
        }
        let first = Slot::cell_at(chunk.pos().origin());
        let corner =
            (Slot::cell_at(middle) - size / 2).clamp(first + 1, first + 15 - size.with_y(0));
        let level = (chunk.ground().height(middle.x, middle.z) / CELL_M.y).round() as i32;
        let yard = [corner, corner + size].map(|cell| (cell.as_vec3() * CELL_M).xz());
        level_yard(chunk, yard, level as f32 * CELL_M.y);

        let placed = self.clone().moved(Cell::new(corner.x - low.x, level, corner.z - low.z));
        for (slot, piece) in &placed.pieces {
            if let (Some((_, local)), Some(piece)) =
                (slot.locate(), piece.piece(slot.part, content))
            {
                // A file that has two in one slot is refused as it is read.
                let _ = chunk.change_piece(local, PieceEvent::Built(piece), content);
            }
        }
        for object in &placed.objects {
            sow_object(chunk, object, ids, content, rng);
        }
    }
}

fn level_yard(chunk: &mut Chunk, [min, max]: [Vec2; 2], height_m: f32) {
    let (origin, heights) = (chunk.pos().origin().xz(), chunk.heights());
    let rise_cm = |x: usize, z: usize| {
        let vertex = origin + Vec2::new(x as f32, z as f32);
        let share = (1.0 - vertex.distance(vertex.clamp(min, max)) / VERGE_M).max(0.0);
        ((height_m * 100.0 - f32::from(heights.cm(x, z))) * share).round() as i16
    };
    if let Some(patch) = Patch::new(true, rise_cm) {
        chunk.heights_mut().patch(&patch);
    }
}

fn sow_object(
    chunk: &mut Chunk,
    object: &Object,
    ids: &mut impl Iterator<Item = PropId>,
    content: &Content,
    rng: &mut Rng,
) -> Option<()> {
    let (level, raised_m) = (object.stance.level(), object.stance.y_m());
    match object.kind {
        ObjectKind::Prop => {
            let foot = level.with_y(raised_m.unwrap_or(chunk.ground().height(level.x, level.z)));
            let pose = Pose::new(foot, turn(object.stance.yaw()));
            let mut prop = Prop::new(content, content.prop_kind(&object.id)?, pose);
            prop.rooted &= raised_m.is_none();
            chunk.props.apply(ids.next()?, &PropEvent::Set(prop.into()), content).ok()
        }
        ObjectKind::Placed | ObjectKind::Item => {
            let item = Item::of_object(object, content)?.at_height(raised_m);
            let mut places = ItemPos::under(level).around(0);
            let key = places.find(|pos| chunk.items.get(pos.key).is_none())?.key;
            chunk.items.apply(key, ItemEvent::Added(item), content).ok()?;
            for (slot, stack) in (0..).zip(object.roll_contents(content, rng)) {
                chunk.items.apply(key, ItemEvent::Stored(slot, Some(stack)), content).ok()?;
            }
            Some(())
        }
        _ => None,
    }
}

impl Item {
    /// A map's item, on the terrain. `None` if the content lacks it.
    pub(crate) fn of_object(object: &Object, content: &Content) -> Option<Self> {
        let item = Self::loose(object.stack(content)?);
        Some(if object.kind == ObjectKind::Placed {
            item.placed(object.stance.yaw())
        } else {
            item
        })
    }
}
