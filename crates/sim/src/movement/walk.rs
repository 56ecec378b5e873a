//! A step on foot: walking, jumping, falling, flying, climbing and swimming.

use super::effects::Influence;
use super::obstacles::{Obstacles, STEP_M};
use super::slide::{self, Moved, WALKABLE};
use super::{Body, Controls, push, swim, within_world};
use crate::base::{TICK_SECONDS, Ticks};
use crate::content::props::Touch;
use crate::content::{CharacterRules, Gait};
use crate::world::Scene;
use glam::Vec3;

const AIMING_PACE: f32 = 0.7;
/// Someone who runs out of stamina sprints again only with this share of it back.
const SECOND_WIND: u32 = 4;
/// A ledge or a ladder this near is in reach. It is less than the margin of [`Obstacles`].
const GRASP_M: f32 = 0.08;
/// Whoever falls faster than this cannot catch a ledge.
const FASTEST_CATCH_MPS: f32 = 8.0;

/// What a step came to.
#[derive(Default)]
pub(super) struct Footfall {
    /// The speed at which it landed, if it did.
    pub landing_mps: Option<f32>,
    /// Of the prop that it then stood on.
    pub trodden: Option<Touch>,
}

pub(super) fn step(scene: Scene, body: &mut Body, controls: Controls, gait: Gait) -> Footfall {
    let rules = &scene.content().character;
    let haste = Gait::factor(gait.speed_percent);
    let jump_mps = rules.jump_mps * Gait::factor(gait.jump_percent);
    let fastest_mps = rules.sprint_mps.max(rules.walk_mps).max(rules.crouch_mps) * haste;
    let reach_m = body.velocity.abs().max_element().max(fastest_mps).max(jump_mps) * TICK_SECONDS;
    let mut obstacles = Obstacles::around(scene, body.position, reach_m);

    // There is no standing up under something low.
    let crouches = gait.crawls || controls.crouch && (body.grounded || !gait.flies);
    body.crouched =
        crouches || body.crouched && obstacles.blocks(Vec3::ZERO, Body::half_size(false));
    if obstacles.blocks(Vec3::ZERO, Body::half_size(body.crouched)) {
        push::push_out(scene, body);
        obstacles = Obstacles::around(scene, body.position, reach_m);
    }
    let half = Body::half_size(body.crouched);

    let swims = !gait.flies && body.is_swimming(scene.world());
    let speed_mps = pace(rules, body, controls) * haste * if swims { swim::PACE } else { 1.0 };
    let heading = controls.heading.map(|heading| heading.direction());
    let grip_mps2 = if swims {
        swim::GRIP_MPS2
    } else if body.grounded {
        rules.ground_grip_mps2 * Gait::factor(gait.grip_percent)
    } else {
        rules.air_grip_mps2 * Gait::factor(gait.air_control_percent)
    };
    let wanted = heading.map_or(Vec3::ZERO, |heading| heading * speed_mps);
    let level = body.velocity.with_y(0.0).move_towards(wanted, grip_mps2 * TICK_SECONDS);

    let gravity_mps2 = rules.gravity_mps2 * Gait::factor(gait.gravity_percent);
    let rising_mps = if gait.flies {
        let wanted_mps = (f32::from(controls.jump) - f32::from(controls.crouch)) * speed_mps;
        let most_mps = rules.air_grip_mps2 * TICK_SECONDS;
        body.velocity.y + (wanted_mps - body.velocity.y).clamp(-most_mps, most_mps)
    } else if swims {
        let leap_mps = if controls.jump && !gait.crawls { jump_mps } else { 0.0 };
        swim::rising_mps(scene.world(), body, leap_mps)
    } else {
        if body.grounded && controls.jump && !gait.crawls && jump_mps > 0.0 {
            (body.grounded, body.velocity.y) = (false, jump_mps);
        }
        let falling_mps = (body.velocity.y - gravity_mps2 * TICK_SECONDS).max(-gait.fall_mps);
        let ledge_m = heading
            .filter(|_| !body.grounded && falling_mps > -FASTEST_CATCH_MPS && !gait.crawls)
            .and_then(|heading| ledge_ahead(scene, body, &obstacles, heading));
        match (ladder_mps(&obstacles, half, heading), ledge_m) {
            (Some(climb_mps), _) => falling_mps.max(climb_mps),
            // Just fast enough to get the feet there.
            (None, Some(ledge_m)) => falling_mps.max(libm::sqrtf(2.0 * gravity_mps2 * ledge_m)),
            (None, None) => falling_mps,
        }
    };
    body.grounded &= rising_mps <= 0.0;
    body.velocity = level.with_y(rising_mps);

    let start = Moved { offset: Vec3::ZERO, velocity: body.velocity, grounded: body.grounded };
    let moved = slide::travel(&obstacles, half, start);
    // Water ends a fall as the ground does, but harmlessly.
    let landing_mps =
        if swims { Some(0.0) } else { (moved.grounded && !body.grounded).then_some(-rising_mps) };
    (body.velocity, body.grounded) = (moved.velocity, moved.grounded);
    body.position = within_world(scene, body.position + moved.offset);
    let underfoot = moved.offset - Vec3::Y * GRASP_M / 2.0;
    let trodden = obstacles
        .touching(underfoot, half)
        .find(|touch| touch.launch_mps > 0.0 || touch.dose.is_some());
    Footfall { landing_mps, trodden: trodden.filter(|_| body.grounded) }
}

/// Lets a prop act on a body that stands on it.
pub(super) fn tread(body: &mut Body, touch: Touch) {
    if touch.launch_mps > 0.0 {
        body.influence(Influence::Leap(body.velocity.with_y(touch.launch_mps)));
    }
    if let Some(dose) = touch.dose {
        body.influence(Influence::timed(dose.effect, dose.length.max(Ticks(1))));
    }
}

/// On a ladder, the least upward speed: up for whoever walks into it, and gently down for the rest.
fn ladder_mps(obstacles: &Obstacles, half: Vec3, heading: Option<Vec3>) -> Option<f32> {
    let speed_at = |at: Vec3, half: Vec3| {
        obstacles.touching(at, half).map(|touch| touch.climb_mps).find(|&climb_mps| climb_mps > 0.0)
    };
    let climb_mps = speed_at(Vec3::ZERO, half + Vec3::new(GRASP_M, 0.0, GRASP_M))?;
    let walks_into_it = heading.is_some_and(|heading| speed_at(heading * GRASP_M, half).is_some());
    Some(if walks_into_it { climb_mps } else { -climb_mps })
}

/// How far above the feet a ledge is that someone in the air is pressing against, and can pull
/// themselves onto.
fn ledge_ahead(scene: Scene, body: &Body, near: &Obstacles, heading: Vec3) -> Option<f32> {
    let (half, mantle_m) = (Body::half_size(body.crouched), scene.content().character.mantle_m);
    let wall = near.sweep(Vec3::ZERO, half, heading * GRASP_M)?;
    if mantle_m <= STEP_M || wall.normal.dot(heading) > -0.5 || wall.normal.y >= WALKABLE {
        return None;
    }
    let obstacles = Obstacles::around(scene, body.position, mantle_m);
    let free = |from: Vec3, delta: Vec3| obstacles.sweep(from, half, delta);
    let rise_m = mantle_m * free(Vec3::ZERO, Vec3::Y * mantle_m).map_or(1.0, |roof| roof.fraction);
    let (above, over) = (Vec3::Y * rise_m, heading * 2.0 * GRASP_M);
    if free(above, over).is_some() {
        return None;
    }
    let top = free(above + over, -above).filter(|top| top.normal.y >= WALKABLE)?;
    // A lower one is stepped onto.
    Some(rise_m * (1.0 - top.fraction)).filter(|&ledge_m| ledge_m > STEP_M)
}

/// Spends or regains stamina, and returns the level speed.
pub(super) fn pace(rules: &CharacterRules, body: &mut Body, controls: Controls) -> f32 {
    let wants = controls.sprint && controls.heading.is_some() && !body.crouched && !body.aiming;
    body.sprinting = wants && !body.winded && body.fatigue < rules.stamina.0;
    if body.sprinting {
        body.fatigue += 1;
        body.lockout = rules.stamina_lockout.0;
        body.winded = body.fatigue == rules.stamina.0;
        return rules.sprint_mps;
    }
    match body.lockout.checked_sub(1) {
        Some(left) => body.lockout = left,
        None => body.fatigue = body.fatigue.saturating_sub(rules.stamina_regain),
    }
    body.winded &= body.fatigue > rules.stamina.0 - rules.stamina.0 / SECOND_WIND;
    let speed_mps = if body.crouched { rules.crouch_mps } else { rules.walk_mps };
    if body.aiming { speed_mps * AIMING_PACE } else { speed_mps }
}
