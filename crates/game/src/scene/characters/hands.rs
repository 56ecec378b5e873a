//! In first person, the player's arm and what it holds.

use super::figure::Workshop;
use super::held;
use super::pose::Pose;
use crate::render::{MeshBuilder, rgb};
use bevy::light::NotShadowCaster;
use bevy::prelude::*;
use ravelin::sim::content::Content;
use ravelin::sim::movement::Held;
use std::f32::consts::PI;

/// It is drawn this small and this near, which looks the same, and keeps it out of walls.
const SCALE: f32 = 0.3;
/// A tool at its true size would cover much of the view.
const TOOL_SIZE: f32 = 0.55;

/// The entity, and what it was made for: the thing in hand, and the content's fingerprint.
#[derive(Default)]
pub(super) struct Hands(Option<((Held, u64), Entity)>);

impl Hands {
    /// Shows a pose from the camera's place, or with `None` nothing.
    pub fn show(
        &mut self,
        workshop: &mut Workshop,
        content: &Content,
        seen: Option<(&Pose, Transform)>,
    ) {
        let wanted = seen.map(|(pose, _)| (pose.held, content.fingerprint()));
        let commands = &mut workshop.spawner.commands;
        if let Some((_, old)) = self.0.take_if(|&mut (made_for, _)| Some(made_for) != wanted) {
            commands.entity(old).despawn();
        }
        let (Some((pose, camera)), Some(wanted)) = (seen, wanted) else { return };
        let (_, entity) = *self.0.get_or_insert_with(|| {
            let mesh = build_mesh(held::mesh(content, &mut workshop.models, pose.held), pose);
            (
                wanted,
                mesh.spawn(commands, &mut workshop.meshes, &workshop.paints.solid, NotShadowCaster),
            )
        });
        commands
            .entity(entity)
            .insert(camera * Transform::from_scale(Vec3::splat(SCALE)) * place(pose));
    }
}

/// With the fist at the origin, as seen by someone who looks along -z.
fn build_mesh(mut mesh: MeshBuilder, pose: &Pose) -> MeshBuilder {
    for coordinate in mesh.positions.iter_mut().flatten() {
        *coordinate *= pose.held_scale * if pose.armed { 1.0 } else { TOOL_SIZE };
    }
    // A gun points ahead, a plan faces its reader, and a tool stands up with its edge ahead.
    let pitch = match pose.held {
        _ if pose.armed => -PI / 2.0,
        Held::Blueprint => 0.7,
        _ => -0.45,
    };
    mesh.turn_all(Quat::from_rotation_x(pitch) * Quat::from_rotation_y(PI / 2.0), Vec3::ZERO);
    let mut arm = |fist: Vec3, elbow: Vec3| {
        mesh.rod(fist - Vec3::Z * 0.05, fist + Vec3::Z * 0.06, [0.085; 2], rgb(0x5b4030));
        mesh.rod(fist, fist.lerp(elbow, 0.45), [0.06, 0.075], rgb(0xe5b48a));
        mesh.rod(fist.lerp(elbow, 0.4), elbow, [0.1, 0.12], rgb(0x39445a));
    };
    arm(Vec3::ZERO, vec3(0.16, -0.24, 0.42));
    if pose.armed {
        arm(vec3(-0.02, -0.02, -0.26), vec3(-0.42, -0.34, 0.3));
    }
    mesh
}

fn place(pose: &Pose) -> Transform {
    let walk = pose.pace * (1.0 - pose.air) * (1.0 - pose.aim);
    let sway = vec3(
        pose.stride.sin() * 0.012,
        -pose.stride.cos().abs() * 0.014 - 0.05 * pose.landing,
        0.0,
    );
    let rest = vec3(0.34, -0.27, -0.68).lerp(vec3(0.0, -0.17, -0.5), pose.aim)
        + sway * walk.max(pose.landing);
    let blow = if pose.armed { 0.0 } else { (pose.gesture.sqrt() * PI).sin() };
    let turn = Quat::from_rotation_y(0.5 * blow)
        * Quat::from_rotation_x(0.14 * pose.recoil() - 1.1 * blow);
    Transform::from_translation(rest + vec3(-0.16 * blow, 0.05 * blow, 0.08 * pose.recoil()))
        .with_rotation(turn)
}
