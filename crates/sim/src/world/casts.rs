//! Rays and swept boxes through a scene.

use super::Scene;
use crate::base::{Angle, CharacterId, ChunkPos, Contact, Kind, Ray, Slot, Solid, boxes_touch};
use crate::content::pieces::{Pattern, THICKNESS_M};
use crate::content::props::Vehicle;
use crate::world::figure::{BodyPart, Figure};
use crate::world::pieces::Piece;
use crate::world::props::PropId;
use crate::world::scenery::{Plot, Scenery};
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
    /// A prop, at a point of it.
    Prop(PropId, Vec3),
    /// Someone's hitbox. A cast through a [`Scene`] alone never meets one.
    Character(Figure, BodyPart),
    /// The vehicle that someone drives, and the millimetres of armour in the way. A cast through a
    /// [`Scene`] alone never meets one.
    Vehicle(CharacterId, u16),
}

impl Surface {
    /// Whether both are of one piece, prop or plot, at whatever points.
    pub(crate) fn is_same_thing(self, other: Self) -> bool {
        match (self, other) {
            (Self::Prop(a, _), Self::Prop(b, _)) => a == b,
            _ => self == other,
        }
    }
}

impl Vehicle {
    /// Where a ray meets one that is driven by someone, at a point and facing some way.
    #[doc(hidden)]
    pub fn meets(
        &self,
        driver: CharacterId,
        (position, yaw): (Vec3, Angle),
        ray: Ray,
        length_m: f32,
    ) -> Option<Hit> {
        let hit = self.raycast(position, yaw, ray, length_m)?;
        let surface = Surface::Vehicle(driver, hit.armour_mm);
        Some(Hit {
            distance_m: hit.distance_m,
            surface,
            normal: hit.normal,
            depth_m: f32::INFINITY,
        })
    }
}

/// Where a ray stopped.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Hit {
    /// From the ray's origin.
    pub distance_m: f32,
    /// What it met.
    pub surface: Surface,
    /// Out of the surface.
    pub normal: Vec3,
    /// How much further the ray goes before it is out of that solid again.
    #[doc(hidden)]
    pub depth_m: f32,
}

impl<'a> Scene<'a> {
    /// The first thing that a ray meets within `length_m`.
    pub fn raycast(self, ray: Ray, length_m: f32) -> Option<Hit> {
        self.boxcast(ray, length_m, 0.0)
    }

    /// Whether nothing is between two points.
    pub fn is_clear(self, from: Vec3, to: Vec3) -> bool {
        let (direction, length_m) = (to - from).normalize_and_length();
        self.raycast(Ray { origin: from, direction }, length_m).is_none()
    }

    /// The first thing that a cube meets on its way along a ray, such as a camera's.
    #[doc(hidden)]
    pub fn boxcast(self, ray: Ray, length_m: f32, half_m: f32) -> Option<Hit> {
        self.cast(ray, length_m, half_m, true)
    }

    /// The first scenery along a ray, whether or not it is solid. Nothing else stops the ray.
    #[doc(hidden)]
    pub fn pick_scenery(self, ray: Ray, length_m: f32) -> Option<(f32, Scenery<'a>)> {
        self.first_scenery(ray, length_m, 0.0, |_| true)
            .map(|(hit, scenery)| (hit.distance_m, scenery))
    }

    pub(crate) fn cast(self, ray: Ray, length_m: f32, half_m: f32, scenery: bool) -> Option<Hit> {
        let (world, end) = (self.world(), ray.at(length_m));
        let (min, max) = (
            ray.origin.min(end) - half_m - THICKNESS_M,
            ray.origin.max(end) + half_m + THICKNESS_M,
        );
        // Most of a bullet's steps pass over some or all of the layers.
        let [ground_top, piece_top] = self.tops(min, max);
        let lowered = Ray { origin: ray.origin - Vec3::Y * half_m, ..ray };
        let terrain =
            (min.y <= ground_top).then(|| world.raycast_terrain(lowered, length_m)).flatten();
        let mut nearest = terrain.map(|distance_m| {
            let (at, height) = (ray.at(distance_m), |x, z| world.ground(x, z));
            let slope = Vec3::new(
                height(at.x - 0.1, at.z) - height(at.x + 0.1, at.z),
                0.2,
                height(at.x, at.z - 0.1) - height(at.x, at.z + 0.1),
            );
            Hit {
                distance_m,
                surface: Surface::Terrain,
                normal: slope.normalize(),
                depth_m: f32::INFINITY,
            }
        });
        let left_m = |nearest: Option<Hit>| nearest.map_or(length_m, |hit| hit.distance_m);
        if min.y <= piece_top {
            let solids = |piece: Piece| self.content()[piece.shape].solids(piece.open);
            nearest = self.first_piece(ray, left_m(nearest), half_m, solids).or(nearest);
        }
        if self.has_props() {
            nearest = self.first_prop(ray, left_m(nearest), half_m).or(nearest);
        }
        if scenery
            && world.may_have_scenery()
            && min.y <= ground_top + self.content().tallest_scenery_m
        {
            nearest = self
                .first_scenery(ray, left_m(nearest), half_m, |scenery| scenery.kind.is_solid())
                .map(|(hit, _)| hit)
                .or(nearest);
        }
        nearest
    }

    /// Heights that no terrain, and no piece, is above in the chunks under a box.
    fn tops(self, min: Vec3, max: Vec3) -> [f32; 2] {
        let (low, high) = (ChunkPos::of_point(min), ChunkPos::of_point(max));
        let predicted = self.overlay().is_some_and(|overlay| overlay.pieces().next().is_some());
        let mut tops = [f32::MIN, if predicted { f32::MAX } else { f32::MIN }];
        for pos in low.up_to(high) {
            let chunk = self.world().chunk(pos);
            let unloaded_m = || self.world().ground_in(pos).highest();
            tops[0] = tops[0].max(chunk.map_or_else(unloaded_m, |chunk| chunk.highest_m()));
            tops[1] = tops[1].max(chunk.map_or(f32::MIN, |chunk| chunk.pieces().top_m()));
        }
        tops
    }

    /// The piece that a ray points at, counting the holes in a wall or a floor as part of it.
    #[doc(hidden)]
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
        self.first_piece(ray, length_m, 0.0, solids)?.piece()
    }

    /// Whether a piece is between two points. One that the first is deep inside does not count.
    pub(crate) fn crosses_piece(self, from: Vec3, to: Vec3) -> bool {
        let (direction, length_m) = (to - from).normalize_and_length();
        let solids = |piece: Piece| self.content()[piece.shape].solids(piece.open);
        self.first_piece(Ray { origin: from, direction }, length_m, 0.0, solids).is_some()
    }

    /// The wall whose closed door a ray meets.
    #[doc(hidden)]
    pub fn closed_door(self, ray: Ray, length_m: f32) -> Option<Slot> {
        let leaf = |piece: Piece| {
            let shape = &self.content()[piece.shape];
            &shape.solids(piece.open)[shape.solids(true).len()..]
        };
        self.first_piece(ray, length_m, 0.0, leaf)?.piece().map(|(slot, _)| slot)
    }

    fn first_piece(
        self,
        ray: Ray,
        length_m: f32,
        half_m: f32,
        solids: impl Fn(Piece) -> &'a [Solid],
    ) -> Option<Hit> {
        legs(ray, length_m).find_map(|leg| {
            let (mut nearest, (min, max)) = (None, leg.bounds(half_m));
            self.pieces_near(min, max, |slot, piece| {
                let (origin, surface) = (slot.origin(), Surface::Piece(slot, piece));
                let touched = |solid: &&Solid| {
                    boxes_touch([origin + solid.min, origin + solid.max], [min, max])
                };
                let meets = |solid| leg.meets(solid, origin, half_m, surface);
                for hit in solids(piece).iter().filter(touched).filter_map(meets) {
                    if nearest.is_none_or(|best: Hit| hit.distance_m < best.distance_m) {
                        nearest = Some(hit);
                    }
                }
            });
            nearest
        })
    }

    fn first_prop(self, ray: Ray, length_m: f32, half_m: f32) -> Option<Hit> {
        legs(ray, length_m).find_map(|leg| {
            let (mut nearest, (min, max)) = (None::<Hit>, leg.bounds(half_m));
            self.props_near(min, max, |placed| {
                let meets =
                    |solid| leg.meets(solid, placed.pose.position(), half_m, Surface::Terrain);
                for hit in placed.solids_near(min, max).filter_map(meets) {
                    if nearest.is_none_or(|best| hit.distance_m < best.distance_m) {
                        let surface = Surface::Prop(placed.id, ray.at(hit.distance_m));
                        nearest = Some(Hit { surface, ..hit });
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
    ) -> Option<(Hit, Scenery<'a>)> {
        legs(ray, length_m).find_map(|leg| {
            let (min, max) = leg.bounds(half_m);
            let meets = |scenery: Scenery<'a>| {
                Some((
                    leg.meets(
                        &scenery.kind.solid,
                        scenery.position(self.world()),
                        half_m,
                        Surface::Scenery(scenery.plot),
                    )?,
                    scenery,
                ))
            };
            self.scenery_near(min, max)
                .filter(&counts)
                .filter_map(meets)
                .min_by(|a, b| a.0.distance_m.total_cmp(&b.0.distance_m))
        })
    }
}

impl Hit {
    fn piece(self) -> Option<(Slot, Piece)> {
        if let Surface::Piece(slot, piece) = self.surface { Some((slot, piece)) } else { None }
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

    fn meets(&self, solid: &Solid, origin: Vec3, half_m: f32, surface: Surface) -> Option<Hit> {
        let (start, half) = (self.start - origin, Vec3::splat(half_m));
        let Contact { fraction, normal } = solid.sweep(start, half, self.delta)?;
        let depth_m = solid.exit_distance(
            start + self.delta * fraction,
            half,
            self.delta / self.length_m,
            0.0,
        );
        Some(Hit { distance_m: self.from_m + fraction * self.length_m, surface, normal, depth_m })
    }
}
