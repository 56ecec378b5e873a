//! Rays and swept boxes through a scene.

use super::Scene;
use crate::Ray;
use crate::building::{Kind, Pattern, Piece, Slot};
use crate::scenery::{Plot, Scenery};
use crate::solid::Solid;
use glam::Vec3;

/// A long cast is made of steps, so that it looks only at the cells along its way.
const STEP_M: f32 = 4.0;

/// What a ray can meet.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Surface {
    /// The ground.
    Terrain,
    /// A piece, in its slot.
    Piece(Slot, Piece),
    /// A tree or a rock.
    Scenery(Plot),
}

/// Where a ray stopped.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Hit {
    /// From the ray's origin.
    pub distance_m: f32,
    /// What it met.
    pub surface: Surface,
}

impl<'a> Scene<'a> {
    /// The first thing that a ray meets within `length_m`.
    pub fn raycast(self, ray: Ray, length_m: f32) -> Option<Hit> {
        self.boxcast(ray, length_m, 0.0)
    }

    /// The first thing that a cube meets on its way along a ray, such as a camera's.
    pub fn boxcast(self, ray: Ray, length_m: f32, half_m: f32) -> Option<Hit> {
        self.cast(ray, length_m, half_m, true)
    }

    /// The first scenery along a ray, whether or not it is solid. Nothing else stops the ray.
    pub fn pick_scenery(self, ray: Ray, length_m: f32) -> Option<(f32, Scenery<'a>)> {
        self.first_scenery(ray, length_m, 0.0, |_| true)
    }

    pub(crate) fn cast(self, ray: Ray, length_m: f32, half_m: f32, scenery: bool) -> Option<Hit> {
        let lowered = Ray { origin: ray.origin - Vec3::Y * half_m, ..ray };
        let terrain =
            self.world().raycast_terrain(lowered, length_m).map(|it| (it, Surface::Terrain));
        let solids = |piece: Piece| self.content()[piece.shape].solids(piece.open);
        let piece = self.first_piece(ray, terrain.map_or(length_m, |it| it.0), half_m, solids);
        let mut nearest =
            piece.map(|(at_m, slot, piece)| (at_m, Surface::Piece(slot, piece))).or(terrain);
        if scenery {
            let found =
                self.first_scenery(ray, nearest.map_or(length_m, |it| it.0), half_m, |it| {
                    it.kind.is_solid()
                });
            nearest = found.map(|(at_m, it)| (at_m, Surface::Scenery(it.plot))).or(nearest);
        }
        nearest.map(|(distance_m, surface)| Hit { distance_m, surface })
    }

    /// The piece that a ray points at, counting the holes in a wall or a floor as part of it.
    pub fn pick(self, ray: Ray, length_m: f32) -> Option<(Slot, Piece)> {
        let shapes = &self.content().shapes;
        let solids = |piece: Piece| {
            let shape = &shapes[piece.shape];
            let flat = matches!(shape.kind, Kind::Wall | Kind::Floor);
            let whole = shapes.find(shape.kind, shape.part, Pattern::whole(shape.kind));
            shapes[whole.filter(|_| flat).unwrap_or(piece.shape)].solids(false)
        };
        // A floor that lies on the ground is picked a little before the ground is.
        let length_m = self.world().raycast_terrain(ray, length_m).unwrap_or(length_m);
        self.first_piece(ray, length_m, 0.0, solids).map(|(_, slot, piece)| (slot, piece))
    }

    /// The wall whose closed door a ray meets.
    pub fn closed_door(self, ray: Ray, length_m: f32) -> Option<Slot> {
        let leaf = |piece: Piece| {
            let shape = &self.content()[piece.shape];
            &shape.solids(piece.open)[shape.solids(true).len()..]
        };
        self.first_piece(ray, length_m, 0.0, leaf).map(|(_, slot, _)| slot)
    }

    fn first_piece(
        self,
        ray: Ray,
        length_m: f32,
        half_m: f32,
        solids: impl Fn(Piece) -> &'a [Solid],
    ) -> Option<(f32, Slot, Piece)> {
        legs(ray, length_m).find_map(|leg| {
            let mut nearest: Option<(f32, Slot, Piece)> = None;
            let (min, max) = leg.bounds(half_m);
            self.pieces_near(min, max, |slot, piece| {
                for at_m in
                    solids(piece).iter().filter_map(|it| leg.meets(it, slot.origin(), half_m))
                {
                    if nearest.is_none_or(|(best_m, ..)| at_m < best_m) {
                        nearest = Some((at_m, slot, piece));
                    }
                }
            });
            nearest
        })
    }

    fn first_scenery(
        self,
        ray: Ray,
        length_m: f32,
        half_m: f32,
        counts: impl Fn(&Scenery) -> bool,
    ) -> Option<(f32, Scenery<'a>)> {
        legs(ray, length_m).find_map(|leg| {
            let (min, max) = leg.bounds(half_m);
            let meets = |it: Scenery<'a>| {
                Some((leg.meets(&it.kind.solid, it.position(self.world()), half_m)?, it))
            };
            self.scenery_near(min, max)
                .filter(&counts)
                .filter_map(meets)
                .min_by(|a, b| a.0.total_cmp(&b.0))
        })
    }
}

/// One step of a cast.
struct Leg {
    from_m: f32,
    length_m: f32,
    start: Vec3,
    delta: Vec3,
}

fn legs(ray: Ray, length_m: f32) -> impl Iterator<Item = Leg> {
    (0..(length_m / STEP_M).ceil() as u32).map(move |step| {
        let from_m = step as f32 * STEP_M;
        let length_m = STEP_M.min(length_m - from_m);
        Leg { from_m, length_m, start: ray.at(from_m), delta: ray.direction * length_m }
    })
}

impl Leg {
    fn bounds(&self, half_m: f32) -> (Vec3, Vec3) {
        let end = self.start + self.delta;
        (self.start.min(end) - half_m, self.start.max(end) + half_m)
    }

    /// The distance along the whole cast at which it meets a solid.
    fn meets(&self, solid: &Solid, origin: Vec3, half_m: f32) -> Option<f32> {
        let contact = solid.sweep(self.start - origin, Vec3::splat(half_m), self.delta)?;
        Some(self.from_m + contact.fraction * self.length_m)
    }
}
