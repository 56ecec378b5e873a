//! A step in a vehicle. A vehicle is a seat and not a deck: its driver's body holds its state, and
//! it moves as a larger box against the same solids as a walker. So it is replayed for free.

use super::obstacles::Obstacles;
use super::room::room_for_box;
use super::slide::{self, Moved};
use super::walk::Footfall;
use super::{Body, Controls, within_world};
use crate::base::{Angle, CharacterId, PlayerId, Ray, TICK_SECONDS};
use crate::content::Gait;
use crate::content::props::{PropKind, Vehicle, turn};
use crate::world::Scene;
use crate::world::props::Pose;
use glam::{Mat3, Quat, Vec3};
use serde::{Deserialize, Serialize};

/// How hard it slows with no throttle, and with the throttle against its motion.
const COAST_MPS2: f32 = 6.0;
const BRAKE_MPS2: f32 = 20.0;
/// How fast a slide to the side is stopped.
const SIDE_GRIP_MPS2: f32 = 30.0;
/// The share of gravity that a slope sets against it. All of it would strand a cart in any crater.
const SLOPE_SHARE: f32 = 0.2;
/// Over this speed it leaves ground that drops away faster than its wheels can follow.
const FLYING_MPS: f32 = 7.0;
const FOLLOWS_MPS: f32 = 4.0;
/// The share of a new rate of climb that is taken up in one tick, so that a kerb is no ramp.
const CLIMB_SMOOTHING: f32 = 0.25;
/// A wheel looks for the ground from this far above the vehicle's base, and as far below.
const WHEEL_TRAVEL_M: f32 = 1.3;
/// A wheel that finds none hangs this far down.
const DROOP_M: f32 = 0.15;
/// Water of this depth would stop it, but it keeps a share of its speed to creep out with.
const FORDING_M: f32 = 1.5;
const CREEPING_SHARE: f32 = 0.15;

/// A driver's throttle and steering, each from -127 to 127. Positive is forwards, and to the right.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Pedals {
    throttle: i8,
    steer: i8,
}

impl Pedals {
    /// Each is from -1 to 1.
    pub fn new(throttle: f32, steer: f32) -> Self {
        let [throttle, steer] =
            [throttle, steer].map(|share| (share.clamp(-1.0, 1.0) * 127.0).round() as i8);
        Self { throttle, steer }
    }

    /// From -1 to 1.
    pub fn throttle(self) -> f32 {
        f32::from(self.throttle.max(-127)) / 127.0
    }

    /// From -1 to 1.
    pub fn steer(self) -> f32 {
        f32::from(self.steer.max(-127)) / 127.0
    }
}

/// A body's place in a vehicle.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[doc(hidden)]
pub enum Ride {
    /// Its position is then that of the vehicle's base.
    Driving(Drive),
    /// The server carries it along, and its position is that of its seat.
    Seated {
        /// The vehicle's type.
        kind: PropKind,
        /// Whose body holds the vehicle.
        driver: CharacterId,
        /// From 1.
        seat: u8,
    },
}

/// A vehicle that is being driven.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
#[doc(hidden)]
pub struct Drive {
    /// Its type.
    pub kind: PropKind,
    /// The way that it faces.
    pub yaw: Angle,
    /// The way that its turret does.
    pub turret: Angle,
    /// The health that it lacks.
    pub damage: u16,
    pub(crate) builder: PlayerId,
    /// The height of its driver's eye, in decimetres.
    pub(crate) eye_dm: u8,
    /// How fast it has lately been going up.
    pub(crate) climb_mps: f32,
    /// The most speed that it has lost to something solid since the server last looked.
    #[serde(skip)]
    pub(crate) impact_mps: f32,
}

impl Drive {
    pub(crate) fn new(
        kind: PropKind,
        vehicle: &Vehicle,
        yaw: Angle,
        damage: u16,
        builder: PlayerId,
    ) -> Self {
        let seated = Body { crouched: !vehicle.is_pushed, ..Body::default() };
        let eye_m = vehicle.seat(0, Vec3::ZERO, yaw).y + seated.eye().y;
        Self {
            kind,
            yaw,
            turret: yaw,
            damage,
            builder,
            eye_dm: (eye_m * 10.0) as u8,
            climb_mps: 0.0,
            impact_mps: 0.0,
        }
    }
}

impl Body {
    /// The type of the vehicle that it drives or sits in.
    pub fn vehicle(&self) -> Option<PropKind> {
        self.ride.map(|ride| match ride {
            Ride::Driving(Drive { kind, .. }) | Ride::Seated { kind, .. } => kind,
        })
    }

    /// The vehicle that it drives.
    #[doc(hidden)]
    pub fn drive(&self) -> Option<Drive> {
        if let Some(Ride::Driving(drive)) = self.ride { Some(drive) } else { None }
    }

    /// Who drives the vehicle that it is a passenger in.
    pub fn driver(&self) -> Option<CharacterId> {
        if let Some(Ride::Seated { driver, .. }) = self.ride { Some(driver) } else { None }
    }
}

pub(super) fn step(
    scene: Scene,
    body: &mut Body,
    mut drive: Drive,
    controls: Controls,
    gait: Gait,
) -> Footfall {
    let Some(vehicle) = scene.content().vehicle(drive.kind) else { return Footfall::default() };
    let most = Angle::from_radians((vehicle.turret_deg_per_s * TICK_SECONDS).to_radians()).0 as i16;
    // Read as signed, the difference of two angles is the short way round.
    let to_view = controls.look.yaw.0.wrapping_sub(drive.turret.0) as i16;
    drive.turret.0 = drive.turret.0.wrapping_add_signed(to_view.clamp(-most, most));

    let footfall = roll(scene, body, &mut drive, vehicle, controls.pedals, gait);
    body.ride = Some(Ride::Driving(drive));
    footfall
}

fn roll(
    scene: Scene,
    body: &mut Body,
    drive: &mut Drive,
    vehicle: &Vehicle,
    pedals: Pedals,
    gait: Gait,
) -> Footfall {
    let gravity_mps2 = scene.content().character.gravity_mps2 * Gait::factor(gait.gravity_percent);
    if body.grounded {
        let depth_m = scene.world().water_m().map_or(0.0, |water_m| water_m - body.position.y);
        let pace = Gait::factor(gait.speed_percent)
            * (1.0 - depth_m / FORDING_M).clamp(CREEPING_SHARE, 1.0);
        body.velocity = steer(body.velocity, drive, vehicle, pedals, pace, gravity_mps2);
    }
    body.velocity.y = (body.velocity.y - gravity_mps2 * TICK_SECONDS).max(-gait.fall_mps);

    let reach_m = body.velocity.abs().max_element().max(drive.climb_mps) * TICK_SECONDS;
    let mut obstacles = Obstacles::around_box(scene, body.position, vehicle.half, reach_m);
    if obstacles.blocks(Vec3::ZERO, vehicle.half) {
        // From deep inside a piece it could drive out of either side.
        let Some(room) = room_for_box(scene, body.position, vehicle.half) else {
            body.velocity = Vec3::ZERO;
            return Footfall::default();
        };
        body.position = room;
        obstacles = Obstacles::around_box(scene, room, vehicle.half, reach_m);
    }

    let mut start = Moved { offset: Vec3::ZERO, velocity: body.velocity, grounded: body.grounded };
    let mut moved = slide::travel(&obstacles, vehicle.half, start);
    let speed_mps = body.velocity.with_y(0.0).length();
    let drops_away =
        !moved.grounded || moved.offset.y / TICK_SECONDS < drive.climb_mps - FOLLOWS_MPS;
    if body.grounded && drops_away && speed_mps > FLYING_MPS {
        start = Moved { velocity: body.velocity.with_y(drive.climb_mps), grounded: false, ..start };
        moved = slide::travel(&obstacles, vehicle.half, start);
    }
    let climb_mps = (moved.offset.y / TICK_SECONDS).clamp(-speed_mps, speed_mps);
    drive.climb_mps += (climb_mps - drive.climb_mps) * CLIMB_SMOOTHING;
    let lost_mps = (body.velocity - moved.velocity).with_y(0.0).length();
    drive.impact_mps = drive.impact_mps.max(lost_mps);

    let landing_mps = (moved.grounded && !body.grounded).then_some(-body.velocity.y);
    (body.velocity, body.grounded) = (moved.velocity, moved.grounded);
    body.position = within_world(scene, body.position + moved.offset);
    Footfall { landing_mps, trodden: None }
}

/// Turns a vehicle that is on the ground, and returns its new velocity.
fn steer(
    velocity: Vec3,
    drive: &mut Drive,
    vehicle: &Vehicle,
    pedals: Pedals,
    pace: f32,
    gravity_mps2: f32,
) -> Vec3 {
    let ahead = drive.yaw.direction();
    let mut speed_mps = velocity.dot(ahead);
    let slip = (velocity.with_y(0.0) - ahead * speed_mps)
        .move_towards(Vec3::ZERO, SIDE_GRIP_MPS2 * TICK_SECONDS);

    let throttle = pedals.throttle();
    let top_mps = if throttle > 0.0 { vehicle.speed_mps } else { vehicle.reverse_mps };
    let wanted_mps = throttle * top_mps * pace;
    let change_mps2 = if wanted_mps * speed_mps < 0.0 {
        BRAKE_MPS2
    } else if wanted_mps.abs() < speed_mps.abs() {
        COAST_MPS2
    } else {
        vehicle.acceleration_mps2
    };
    let most_mps = change_mps2 * TICK_SECONDS;
    if speed_mps.abs() > 1.0 {
        let slope = (drive.climb_mps / speed_mps).clamp(-1.0, 1.0);
        speed_mps -= slope * gravity_mps2 * SLOPE_SHARE * TICK_SECONDS;
    }
    speed_mps += (wanted_mps - speed_mps).clamp(-most_mps, most_mps);

    let fastest_turn = vehicle.turn_deg_per_s.to_radians();
    let turn_per_s = if vehicle.turn_radius_m > 0.0 {
        (speed_mps / vehicle.turn_radius_m).clamp(-fastest_turn, fastest_turn)
    } else {
        fastest_turn
    };
    drive.yaw.0 =
        drive.yaw.0.wrapping_add(Angle::from_radians(pedals.steer() * turn_per_s * TICK_SECONDS).0);
    drive.yaw.direction() * speed_mps + slip
}

impl Vehicle {
    /// How it sits on its four corners, when its base is at a point. The box that collides rests on
    /// its highest edge, so on a slope this is lower, and tilted.
    pub fn pose(&self, scene: Scene, position: Vec3, yaw: Angle) -> Pose {
        let [min, max] = self.hull.map(|corner| corner * 0.8);
        let corners = [(min.x, min.z), (max.x, min.z), (min.x, max.z), (max.x, max.z)];
        let [front_left, front_right, rear_left, rear_right] = corners.map(|(x, z)| {
            let above =
                position + turn(yaw) * Vec3::new(x, WHEEL_TRAVEL_M.min(2.0 * self.half.y), z);
            let down = Ray { origin: above, direction: Vec3::NEG_Y };
            let ground = scene.raycast(down, above.y - position.y + WHEEL_TRAVEL_M * 1.5);
            ground.map_or(above.with_y(position.y - DROOP_M), |hit| down.at(hit.distance_m))
        });
        let back = (rear_left + rear_right - front_left - front_right).normalize();
        let up = back.cross(front_right + rear_right - front_left - rear_left).normalize();
        let height_m = (front_left.y + front_right.y + rear_left.y + rear_right.y) / 4.0;
        Pose::new(
            position.with_y(height_m),
            Quat::from_mat3(&Mat3::from_cols(up.cross(back), up, back)),
        )
    }
}
