//! Where an editor's crosshair means. Unlike a player's, it reaches as far as they can see.

use crate::Session;
use crate::tools::View;
use ravelin_sim::building::{CELL_M, Cell, Kind, Part, Slot, THICKNESS_M};
use ravelin_sim::glam::Vec3;
use ravelin_sim::maps::Stance;
use ravelin_sim::world::{CHUNK_M, Hit, Surface};
use ravelin_sim::{Ray, Scene};

/// A drag lays no piece further away, where the plane is seen almost edge on.
const DRAG_REACH_M: f32 = 80.0;

pub(in crate::tools) fn reach_m(session: &Session) -> f32 {
    f32::from(session.view_rings()) * CHUNK_M
}

/// The point of the terrain under the crosshair, whatever stands in front of it.
pub(super) fn ground(session: &Session, view: View) -> Option<Vec3> {
    let distance_m = session.scene().world().raycast_terrain(view.ray(), reach_m(session))?;
    Some(view.ray().at(distance_m))
}

/// The first surface along a ray, and the point on it. It passes through a prop whose foot is `past`.
pub(super) fn surface(
    scene: Scene,
    ray: Ray,
    length_m: f32,
    past: Option<Vec3>,
) -> Option<(Vec3, Hit)> {
    let is_passed = |hit: &Hit| match hit.surface {
        Surface::Prop(id, _) => scene.world().prop(id).map(|placed| placed.pose.position()) == past,
        _ => false,
    };
    let mut from_m = 0.0;
    // A prop is made of at most this many solids in a row.
    for _ in 0..32 {
        let hit = scene.raycast(Ray { origin: ray.at(from_m), ..ray }, length_m - from_m)?;
        if !is_passed(&hit) {
            return Some((ray.at(from_m + hit.distance_m), hit));
        }
        from_m += hit.distance_m + hit.depth_m.min(length_m) + 0.01;
    }
    None
}

/// Where an object would stand: on whatever is under the point that the crosshair is on.
pub(super) fn stance(
    session: &Session,
    view: View,
    (snaps, turn_deg): (bool, i32),
    past: Option<Vec3>,
) -> Option<Stance> {
    let scene = session.scene();
    let (point, hit) = surface(scene, view.ray(), reach_m(session), past)?;
    // Out from a wall, so that it stands beside that and not in it.
    let mut point = point + hit.normal.with_y(0.0) * if hit.normal.y < 0.5 { 0.6 } else { 0.0 };
    if snaps {
        point = ((point * 2.0).round() / 2.0).with_y(point.y);
    }
    let down =
        Ray { origin: point + Vec3::Y * 0.4 * hit.normal.y.signum(), direction: Vec3::NEG_Y };
    Some(match surface(scene, down, 1100.0, past) {
        Some((foot, Hit { surface: Surface::Piece(..) | Surface::Prop(..), .. })) => {
            Stance::new(foot, true, turn_deg as f32)
        }
        _ => Stance::new(point, false, turn_deg as f32),
    })
}

/// The free slot for a kind of piece that is nearest to a point on a surface. `is_buried` rules one out.
pub(super) fn slot_near(
    scene: Scene,
    kind: Kind,
    (point, hit): (Vec3, Hit),
    is_buried: impl Fn(Slot) -> bool,
) -> Option<Slot> {
    let point = point + hit.normal * THICKNESS_M;
    let parts: &[Part] = match kind {
        Kind::Wall => &[Part::NorthWall, Part::WestWall],
        Kind::Floor => &[Part::Floor],
        Kind::Ramp | Kind::Pyramid => &[Part::Inside],
    };
    let cells = (0..27).map(|at| Slot::cell_at(point) + Cell::new(at % 3, at / 3 % 3, at / 9) - 1);
    let slots = cells.flat_map(|cell| parts.iter().map(move |&part| Slot { cell, part }));
    let free =
        slots.filter(|&slot| slot.is_in_world() && scene.piece(slot).is_none() && !is_buried(slot));
    // Several slots share each edge, and the distance to their middles tells those apart.
    let distance_m = |slot: &Slot| {
        // A pyramid is a roof, and so goes where a floor would.
        let slot = if kind == Kind::Pyramid { Slot { part: Part::Floor, ..*slot } } else { *slot };
        let [min, max] = slot.bounds(0.0);
        point.distance(point.clamp(min, max)) + 0.2 * point.distance(slot.centre())
    };
    free.min_by(|a, b| distance_m(a).total_cmp(&distance_m(b)))
}

/// The slots of one part that lie in one plane.
#[derive(Clone, Copy)]
pub(super) struct Plane(pub Slot);

impl Plane {
    /// The one that a ray passes through. A ramp's or a pyramid's plane is its base.
    pub fn slot_on(self, ray: Ray) -> Option<Slot> {
        let axis = match self.0.part {
            Part::WestWall => 0,
            Part::Floor | Part::Inside => 1,
            Part::NorthWall => 2,
        };
        let distance_m = (self.0.origin()[axis] - ray.origin[axis]) / ray.direction[axis];
        let mut cell = Slot::cell_at(ray.at(distance_m));
        cell[axis] = self.0.cell[axis];
        (0.0..DRAG_REACH_M).contains(&distance_m).then_some(Slot { cell, ..self.0 })
    }
}

/// The level whose floor is at or under a height.
pub(super) fn level_at(y: f32) -> i32 {
    ((y + THICKNESS_M) / CELL_M.y).floor() as i32
}
