//! What a burst reaches: the nearest point of each target's shape, unless something covers it.

use super::{BodyPart, Figure};
use crate::world::Surface;
use crate::{Ray, Scene};
use glam::Vec3;

/// Each target, with its share of the full damage.
pub(crate) fn blast(
    scene: Scene,
    figures: impl Iterator<Item = Figure>,
    centre: Vec3,
    radius_m: f32,
) -> Vec<(Surface, f32)> {
    let share = |point: Vec3, target: Surface| {
        let (direction, length_m) = (point - centre).normalize_and_length();
        let cover = || {
            scene
                .raycast(Ray { origin: centre, direction }, length_m)
                .filter(|hit| hit.surface != target)
        };
        (length_m < radius_m && cover().is_none()).then_some((target, 1.0 - length_m / radius_m))
    };
    let mut reached = Vec::new();
    for figure in figures {
        // Whichever part shows is hurt, so a low wall does not save a head.
        let points = figure.hitboxes().map(|(_, min, max)| centre.clamp(min + 0.02, max - 0.02));
        let shares = points
            .into_iter()
            .filter_map(|point| share(point, Surface::Character(figure, BodyPart::Body)));
        reached.extend(shares.max_by(|a, b| a.1.total_cmp(&b.1)));
    }
    scene.pieces_near(centre - radius_m, centre + radius_m, |slot, piece| {
        let polygons = scene.content()[piece.shape].polygons();
        let nearest =
            polygons.map(|polygon| slot.origin() + nearest_on(&polygon, centre - slot.origin()));
        let nearest = nearest
            .min_by(|a, b| a.distance_squared(centre).total_cmp(&b.distance_squared(centre)));
        reached.extend(nearest.and_then(|point| share(point, Surface::Piece(slot, piece))));
    });
    reached
}

/// The nearest point of a convex polygon, drawn a little in from its rim, where the pieces that it
/// is joined to would seem to cover it.
fn nearest_on(polygon: &[Vec3], point: Vec3) -> Vec3 {
    let normal = (polygon[1] - polygon[0]).cross(polygon[2] - polygon[1]).normalize();
    let flat = point - normal * normal.dot(point - polygon[0]);
    let edges = || polygon.iter().zip(polygon.iter().cycle().skip(1));
    let on_edge = |(&a, &b): (&Vec3, &Vec3)| {
        a.lerp(b, ((flat - a).dot(b - a) / a.distance_squared(b)).clamp(0.0, 1.0))
    };
    let inside = edges().all(|(&a, &b)| (b - a).cross(flat - a).dot(normal) >= 0.0);
    let rim = edges()
        .map(on_edge)
        .min_by(|a, b| a.distance_squared(flat).total_cmp(&b.distance_squared(flat)));
    let middle = polygon.iter().sum::<Vec3>() / polygon.len() as f32;
    rim.filter(|_| !inside).unwrap_or(flat).move_towards(middle, 0.25)
}
