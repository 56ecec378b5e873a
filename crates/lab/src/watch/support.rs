//! Nothing floats: no piece, no prop and no item.

use super::{Checked, ensure};
use ravelin_sim::building::{Cell, Footing, Part, ShapeId, Slot, footing};
use ravelin_sim::glam::Vec3;
use ravelin_sim::props::Placed;
use ravelin_sim::{Realm, Scene};
use std::collections::BTreeMap;

/// A gap this small is not seen.
const GAP_M: f32 = 0.2;

pub(super) fn nothing_floats(realm: &Realm) -> Checked {
    let scene = realm.scene();
    pieces(scene)?;
    // What rests on a body, or beside an unloaded chunk, is settled when that is.
    if realm.backlog() > 0 || scene.props().any(|it| it.prop.moving) {
        return Ok(());
    }
    scene.props().try_for_each(|it| {
        let id = &scene.content()[it.prop.kind].id;
        ensure(is_held(scene, it), || format!("nothing holds the {id} at {:.1}", it.centre()))
    })?;
    scene.items().try_for_each(|(pos, item)| {
        let (at, id) = (item.position(scene.world(), pos), &scene.content()[item.stack.item].id);
        let fall_m = at.y - scene.rested(item, pos, at.y).position(scene.world(), pos).y;
        ensure(fall_m < GAP_M, || format!("the {id} at {at:.1} is {fall_m:.1} m above anything"))
    })
}

/// A plain flood from the ground.
fn pieces(scene: Scene) -> Checked {
    let (content, key) = (scene.content(), |it: Slot| (it.cell.to_array(), it.part as u8));
    let (mut held, loose): (Vec<(Slot, ShapeId)>, Vec<_>) = scene
        .pieces()
        .map(|(slot, piece)| (slot, piece.shape))
        .partition(|it| footing(scene.world(), it.0, &content[it.1]) != Footing::Above);
    let mut loose: BTreeMap<_, _> = loose.into_iter().map(|it| (key(it.0), it)).collect();
    while let Some(from) = held.pop().filter(|_| !loose.is_empty()) {
        for cell in (0..27).map(|it| from.0.cell + Cell::new(it % 3, it / 9, it / 3 % 3) - 1) {
            for near in Part::ALL.map(|part| key(Slot { cell, part })) {
                if loose.get(&near).is_some_and(|&it| content.shapes.connect(from, it)) {
                    held.extend(loose.remove(&near));
                }
            }
        }
    }
    let first = loose.values().next();
    first.map_or(Ok(()), |it| Err(format!("nothing holds the piece at {}", it.0.centre())))
}

/// Whether its box meets the ground or any other thing.
fn is_held(scene: Scene, placed: &Placed) -> bool {
    let (min, max) = (placed.bounds[0] - GAP_M, placed.bounds[1] + GAP_M);
    let grid = (0..81)
        .map(|it| min + (max - min) * Vec3::new((it % 9) as f32, 0.0, (it / 9) as f32) / 8.0);
    let mut is_held = grid.into_iter().any(|it| scene.world().ground(it.x, it.z) >= min.y);
    scene.pieces_near(min, max, |_, _| is_held = true);
    scene.props_near(min, max, |other| is_held |= other.id != placed.id);
    is_held || scene.scenery_near(min, max).any(|it| it.kind.is_solid())
}
