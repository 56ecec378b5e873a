//! Where a vehicle and its driver are left, when the two part.

use crate::content::props::turn;
use crate::movement::{Body, Drive, KNEE_M, Room, room_near, within_world};
use crate::world::Scene;
use crate::world::props::{Pose, Prop};
use glam::Vec3;

/// The gap between a vehicle and whoever has just left it.
const GAP_M: f32 = 0.25;

/// The prop that a driven vehicle becomes. It is marked as moving, so the physics finds its rest.
pub(crate) fn parked(scene: Scene, drive: Drive, position: Vec3) -> Prop {
    let content = scene.content();
    let pose = match content.vehicle(drive.kind) {
        Some(vehicle) => vehicle.pose(scene, position, drive.yaw),
        None => Pose::new(position, turn(drive.yaw)),
    };
    Prop {
        damage: drive.damage,
        builder: drive.builder,
        moving: true,
        ..Prop::new(content, drive.kind, pose)
    }
}

/// Where a driver gets out: at a side or an end that has room, or else on top. The way there crosses
/// no piece, so a vehicle that stands against a wall is no door through it.
pub(crate) fn exit_point(scene: Scene, drive: Drive, position: Vec3) -> Room {
    // Crouched, since a vehicle fits under pieces that would lift a standing body through them.
    let in_place = Room { feet: position, is_low: true };
    let Some(vehicle) = scene.content().vehicle(drive.kind) else { return in_place };
    let [min, max] = vehicle.hull;
    // The body's box does not turn, so its corner may be what faces the vehicle.
    let clear_m = Body::half_size(false).x * std::f32::consts::SQRT_2 + GAP_M;
    let [left, right] = [min.x - clear_m, max.x + clear_m].map(|x| Vec3::X * x);
    let [front, rear] = [min.z - clear_m, max.z + clear_m].map(|z| Vec3::Z * z);
    let sides =
        if vehicle.is_pushed { [rear, left, right, front] } else { [left, right, rear, front] };
    let top = Vec3::Y * (scene.content()[drive.kind].room()[1].y + GAP_M);

    let knee = |feet: Vec3| feet + Vec3::Y * KNEE_M;
    for offset in sides.into_iter().chain([top]) {
        let point = within_world(scene, position + turn(drive.yaw) * offset);
        if let Some(room) = room_near(scene, point)
            && (room.feet - point).with_y(0.0).length() <= GAP_M
            && !scene.crosses_piece(knee(position), knee(room.feet))
        {
            return room;
        }
    }
    // The next step pushes them out of the vehicle, and that crosses no piece either.
    in_place
}
