//! Rays and swept boxes through a scene.

use super::Scene;
use crate::Ray;
use crate::building::{Kind, Pattern, Piece, Slot};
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
        let lowered = Ray { origin: ray.origin - Vec3::Y * half_m, ..ray };
        let terrain = self.world().raycast_terrain(lowered, length_m);
        let solids = |piece: Piece| self.content()[piece.shape].solids(piece.open);
        self.first_piece(ray, terrain.unwrap_or(length_m), half_m, solids)
            .map(|(distance_m, slot, piece)| Hit {
                distance_m,
                surface: Surface::Piece(slot, piece),
            })
            .or(terrain.map(|distance_m| Hit { distance_m, surface: Surface::Terrain }))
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
        (0..(length_m / STEP_M).ceil() as u32).find_map(|step| {
            let from_m = step as f32 * STEP_M;
            let step_m = STEP_M.min(length_m - from_m);
            let (start, delta) = (ray.at(from_m), ray.direction * step_m);
            let (min, max) = (start.min(start + delta) - half_m, start.max(start + delta) + half_m);
            let mut nearest: Option<(f32, Slot, Piece)> = None;
            self.pieces_near(min, max, |slot, piece| {
                let sweep =
                    |it: &Solid| it.sweep(start - slot.origin(), Vec3::splat(half_m), delta);
                for contact in solids(piece).iter().filter_map(sweep) {
                    let distance_m = from_m + contact.fraction * step_m;
                    if nearest.is_none_or(|(best_m, ..)| distance_m < best_m) {
                        nearest = Some((distance_m, slot, piece));
                    }
                }
            });
            nearest
        })
    }
}
