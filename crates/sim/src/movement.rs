//! One step of a character: a pure function of its body, its controls and the geometry around it.

mod activity;
mod body;
mod drive;
mod effects;
mod obstacles;
mod push;
mod room;
mod rules;
mod slide;
mod stride;
mod swim;
mod walk;
mod watch;

pub use crate::content::Gait;
pub(crate) use activity::Activity;
pub use activity::{Channel, States};
pub use body::{Body, Controls, Hand, Held};
pub use drive::{Drive, Pedals, Ride};
pub(crate) use effects::{Active, Influence};
pub(crate) use room::{KNEE_M, Room, outside_near, room_for_box, room_near};
pub(crate) use rules::MovementRules;
pub use rules::{MovementRule, Stride};
pub(crate) use stride::Strider;
pub use watch::Watch;

use crate::base::WORLD_HALF_M;
use crate::world::Scene;
use glam::Vec3;

/// Moves a body by one input. The server and every client's prediction call this alike.
/// Returns the speed of a landing that may hurt, or 0.
#[doc(hidden)]
pub fn step(scene: Scene, body: &mut Body, controls: Controls) -> f32 {
    if let Some(watch) = body.watch {
        if watch == Watch::Free {
            watch::fly(scene, body, controls);
        }
        return 0.0;
    }
    let content = scene.content();
    let controls = if body.dead { controls.neutral() } else { controls };
    body.begin_due_effects();
    let (controls, gait) = rules::run_all(scene, body, controls, body.gait(content));
    body.aiming = controls.aim;
    let footfall = match body.ride {
        None => walk::step(scene, body, controls, gait),
        Some(ride) => {
            // A rider rests.
            walk::pace(&content.character, body, controls.neutral());
            match ride {
                Ride::Driving(drive) => drive::step(scene, body, drive, controls, gait),
                Ride::Seated { .. } => {
                    (body.grounded, body.crouched) = (true, true);
                    walk::Footfall::default()
                }
            }
        }
    };
    body.keep_time(controls);
    // Before the prop acts, so that an effect which it starts is not ended by this same landing.
    body.age_effects(content, footfall.landing_mps.is_some());
    if let Some(touch) = footfall.trodden.filter(|_| !body.dead) {
        walk::tread(body, touch);
    }
    footfall.landing_mps.filter(|_| !gait.cushions).unwrap_or(0.0)
}

/// The nearest point that is inside the world's sides and not under the terrain.
pub(crate) fn within_world(scene: Scene, point: Vec3) -> Vec3 {
    let edge = WORLD_HALF_M - 1.0;
    let (x, z) = (point.x.clamp(-edge, edge), point.z.clamp(-edge, edge));
    Vec3::new(x, point.y.min(Body::CEILING_M).max(scene.world().ground(x, z)), z)
}
