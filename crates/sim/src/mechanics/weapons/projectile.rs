//! One projectile's flight. Every machine runs this; only the server's does damage.

use super::{Impact, ProjectileKind, ProjectileType};
use crate::ballistics::exit_speed;
use crate::base::{Ray, WORLD_HALF_M};
use crate::content::Content;
use crate::world::{Hit, Scene, Surface};
use glam::Vec3;
use serde::{Deserialize, Serialize};
use std::time::Duration;

/// The most things that one step can go through or bounce off.
const MOST_HITS: usize = 12;
/// A bullet glances off a surface that it meets at less than this sine: about 7 degrees.
const GLANCE: f32 = 0.12;
const GLANCE_KEEPS: f32 = 0.6;
const CLEAR_M: f32 = 0.01;
/// Water stops a projectile at this depth, which leaves all but a swimmer's feet in reach.
const WATER_DEPTH_M: f32 = 1.0;

/// Something in flight.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[doc(hidden)]
pub struct Projectile {
    /// Its type.
    pub kind: ProjectileKind,
    /// Where it is.
    pub position: Vec3,
    /// In metres a second.
    pub velocity: Vec3,
    /// How long it has flown.
    pub age_s: f32,
}

/// For a round trip: how long both spawns wait, and how far the server's is then fast-forwarded,
/// in seconds. Bullets need neither, because they meet targets as their shooter saw them.
#[doc(hidden)]
pub fn launch_timing(kind: &ProjectileType, rtt: Duration) -> (f32, f32) {
    let rtt_s = if kind.round.is_some() { 0.0 } else { rtt.as_secs_f32() };
    ((rtt_s - 0.14).clamp(0.0, 0.5), 0.5 * (rtt_s - 0.02).clamp(0.0, 0.12))
}

impl Projectile {
    /// Flies for a step, swept by `cast`, and returns whether it goes on. `meet` is told of each
    /// impact but a bounce, with what was hit; the end of its lifetime is an impact on nothing.
    pub fn fly(
        &mut self,
        scene: Scene,
        seconds: f32,
        cast: impl Fn(Ray, f32) -> Option<Hit>,
        mut meet: impl FnMut(Option<Surface>, Impact),
    ) -> bool {
        let content = scene.content();
        let Some(kind) = content.projectile(self.kind) else { return false };
        let (mut travel, after) =
            kind.air.step(self.velocity, content.combat_rules().wind_mps, seconds);
        (self.velocity, self.age_s) = (after, self.age_s + seconds);
        for _ in 0..MOST_HITS {
            let (direction, length_m) = travel.normalize_and_length();
            let ray = Ray { origin: self.position, direction };
            // A bounce is not sent, so it must depend on nothing that clients see differently.
            let hit =
                if kind.bounce > 0.0 { scene.raycast(ray, length_m) } else { cast(ray, length_m) };
            let free_m = hit.map_or(length_m, |hit| hit.distance_m);
            let Some(hit) = meets_water(scene, ray, free_m).or(hit) else {
                self.position += travel;
                break;
            };
            let (point, speed_mps) = (ray.at(hit.distance_m), self.velocity.length());
            let onwards = rebound(scene, kind, ray, hit, speed_mps);
            if kind.bounce == 0.0 {
                let exit = onwards.map(|(position, velocity)| (position, velocity.length() as u16));
                // A burst is just off the surface, so that what it hit does not count as cover.
                let point = if exit.is_none() {
                    point - direction * CLEAR_M.min(hit.distance_m)
                } else {
                    point
                };
                meet(Some(hit.surface), Impact { point, speed_mps: speed_mps as u16, exit });
            }
            let Some((position, velocity)) = onwards else { return false };
            travel = velocity * ((length_m - hit.distance_m) / speed_mps.max(0.1));
            (self.position, self.velocity) = (position, velocity);
        }
        let goes_on =
            self.age_s < kind.lifetime_s && self.position.abs().max_element() < WORLD_HALF_M;
        if !goes_on {
            meet(
                None,
                Impact {
                    point: self.position,
                    speed_mps: self.velocity.length() as u16,
                    exit: None,
                },
            );
        }
        goes_on
    }
}

/// Deep water is met as level ground would be. What cannot be shot at down there cannot shoot either.
fn meets_water(scene: Scene, ray: Ray, length_m: f32) -> Option<Hit> {
    let above_m = ray.origin.y - (scene.world().water_m()? - WATER_DEPTH_M);
    let distance_m = if above_m < 0.0 { 0.0 } else { above_m / -ray.direction.y };
    let hit =
        Hit { distance_m, surface: Surface::Terrain, normal: Vec3::Y, depth_m: f32::INFINITY };
    (0.0..length_m).contains(&distance_m).then_some(hit)
}

/// Where a projectile goes on from after a hit, and with what velocity.
fn rebound(
    scene: Scene,
    kind: &ProjectileType,
    ray: Ray,
    hit: Hit,
    speed_mps: f32,
) -> Option<(Vec3, Vec3)> {
    let off = |keeps: f32| {
        let point = ray.at((hit.distance_m - CLEAR_M).max(0.0)) + hit.normal * CLEAR_M;
        Some((point, ray.direction.reflect(hit.normal) * speed_mps * keeps))
    };
    if kind.bounce > 0.0 {
        return off(kind.bounce);
    }
    let round = kind.round?;
    // A shell that bursts does so on the ground, at any angle.
    let bursts = kind.blast_m > 0.0 && hit.surface == Surface::Terrain;
    let is_sunk =
        scene.world().water_m().is_some_and(|water_m| ray.origin.y < water_m - WATER_DEPTH_M);
    if !bursts
        && !is_sunk
        && -ray.direction.dot(hit.normal) < GLANCE
        && speed_mps > kind.speed_mps * GLANCE_KEEPS
    {
        return off(GLANCE_KEEPS);
    }
    let steel_mm = hit.depth_m * steel_mm_per_m(scene, scene.content(), hit.surface)?;
    Some((
        ray.at(hit.distance_m + hit.depth_m + CLEAR_M),
        ray.direction * exit_speed(round, speed_mps, steel_mm)?,
    ))
}

fn steel_mm_per_m(scene: Scene, content: &Content, surface: Surface) -> Option<f32> {
    match surface {
        Surface::Terrain | Surface::Vehicle(..) => None,
        Surface::Piece(_, piece) => Some(content[piece.material].steel_mm_per_m),
        Surface::Scenery(plot) => scene.scenery(plot).map(|scenery| scenery.kind.steel_mm_per_m),
        Surface::Prop(id, _) => {
            scene.world().prop(id).map(|placed| content[placed.prop.kind].steel_mm_per_m)
        }
        Surface::Character(..) => Some(content.combat_rules().flesh_mm_per_m),
    }
}
