//! A player's low-poly figure: its parts, and where a pose puts them. It faces -z.

use super::pose::Pose;
use crate::render::{MeshBuilder, Paints, rgb};
use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use ravelin::sim::movement::Held;
use std::f32::consts::PI;

/// Jackets and skins. A name always gets the same pair, unless a cosmetic takes the jacket's place.
const OUTFITS: [(u32, u32); 6] = [
    (0xe8642c, 0xf0c29c),
    (0x2f9fd8, 0x9c6b48),
    (0xe6bb32, 0xd9a273),
    (0x9a5bd0, 0xf0c29c),
    (0x2fb98c, 0x7a5138),
    (0xd8456b, 0xd9a273),
];
const LEG_M: f32 = 0.44;

#[derive(Clone, Copy)]
enum Part {
    Torso,
    Head,
    LeftArm,
    RightArm,
    LeftThigh,
    RightThigh,
    LeftShin,
    RightShin,
}

const PARTS: [Part; 8] = {
    use Part::*;
    [Torso, Head, LeftArm, RightArm, LeftThigh, RightThigh, LeftShin, RightShin]
};
/// Within an arm.
const FIST: Vec3 = vec3(0.0, -0.55, 0.06);

/// The meshes of each jacket and skin that someone has worn, by part.
#[derive(Default)]
pub(super) struct OutfitMeshes(HashMap<(u32, u32), [Mesh3d; PARTS.len()]>);

/// Each part's origin is its joint.
fn build_mesh(part: Part, jacket: LinearRgba, skin: LinearRgba) -> MeshBuilder {
    let cloth = rgb(0x39445a);
    let leather = rgb(0x5b4030);
    let mut mesh = MeshBuilder::default();
    match part {
        Part::Torso => {
            mesh.column(8, vec3(0.0, 0.08, 0.0), vec3(0.36, 0.5, 0.23), 1.25, jacket);
            mesh.column(8, vec3(0.0, -0.06, 0.0), vec3(0.38, 0.15, 0.25), 1.0, leather);
            mesh.column(4, vec3(0.0, 0.16, 0.19), vec3(0.32, 0.36, 0.16), 0.85, rgb(0x8a6a45));
            mesh.block([0.0, 0.22, 0.28], [0.2, 0.14, 0.04], leather);
            mesh.rod(vec3(-0.2, 0.56, 0.19), vec3(0.2, 0.56, 0.19), [0.11; 2], rgb(0xd9d2bd));
        }
        Part::Head => {
            mesh.column(6, Vec3::ZERO, vec3(0.1, 0.06, 0.1), 1.0, skin);
            mesh.column(8, vec3(0.0, 0.04, 0.0), vec3(0.21, 0.2, 0.22), 1.15, skin);
            mesh.column(8, vec3(0.0, 0.22, 0.0), vec3(0.28, 0.11, 0.29), 0.65, rgb(0xf4efe2));
            mesh.block([0.0, 0.22, -0.15], [0.22, 0.025, 0.12], rgb(0xf4efe2));
            mesh.block([0.0, 0.1, 0.085], [0.2, 0.13, 0.1], leather);
            for x in [-0.05, 0.05] {
                mesh.block([x, 0.15, -0.118], [0.03, 0.04, 0.02], rgb(0x20242c));
            }
        }
        Part::LeftArm | Part::RightArm => {
            mesh.column(6, vec3(0.0, -0.3, 0.0), vec3(0.11, 0.36, 0.12), 1.3, jacket);
            mesh.column(6, vec3(0.0, -0.48, 0.0), vec3(0.08, 0.18, 0.09), 1.2, skin);
            mesh.block([0.0, -0.58, 0.0], [0.1, 0.11, 0.11], leather);
        }
        Part::LeftThigh | Part::RightThigh => {
            mesh.column(6, vec3(0.0, -LEG_M, 0.0), vec3(0.14, LEG_M, 0.16), 1.25, cloth)
        }
        Part::LeftShin | Part::RightShin => {
            mesh.column(6, vec3(0.0, -0.3, 0.0), vec3(0.11, 0.33, 0.13), 1.25, cloth);
            mesh.column(4, vec3(0.0, -LEG_M, -0.03), vec3(0.14, 0.16, 0.25), 0.75, leather);
        }
    }
    mesh
}

/// The pickaxe or the blueprint, with the fist at the origin, its tip at +y and its edge at +x.
pub(super) fn tool_mesh(held: Held) -> MeshBuilder {
    let mut mesh = MeshBuilder::default();
    if held == Held::Blueprint {
        mesh.block([0.05, 0.114, -0.14], [0.32, 0.012, 0.42], rgb(0x2f7fe0));
        mesh.block([0.05, 0.112, -0.14], [0.16, 0.016, 0.26], rgb(0xcfe6ff));
    } else {
        let head = vec3(-0.02, 0.68, 0.0);
        mesh.rod(head.with_y(-0.1), head.with_y(0.73), [0.04; 2], rgb(0xa97c48));
        for x in [0.3, -0.24] {
            mesh.rod(head, head + vec3(x, -0.09, 0.0), [0.08, 0.012], rgb(0xc3ccd6));
        }
    }
    mesh
}

impl Pose {
    /// Where each part of a human figure is in the world, in the order of `PARTS`, and where what it
    /// holds is.
    fn transforms(&self) -> ([Transform; PARTS.len()], Transform) {
        let joint = |at: [f32; 3], bend: f32| {
            Transform::from_translation(at.into()).with_rotation(Quat::from_rotation_x(bend))
        };
        let walk = self.pace * (1.0 - self.air);
        let pitch = self.look.pitch();
        let swing = self.stride.sin() * walk;
        let crouch = self.crouch.max(0.6 * self.landing);
        // It leans into the way that it is going.
        let sideways_mps = (Quat::from_rotation_y(self.look.yaw.radians()) * self.velocity).x;
        let hip_m = 2.0 * LEG_M + 0.02 - 0.42 * crouch - 0.04 * swing.abs();
        let root = Transform::from_translation(self.feet).with_rotation(
            self.tilt
                * Quat::from_rotation_y(-self.look.yaw.radians())
                * Quat::from_rotation_z(-0.025 * sideways_mps)
                * Quat::from_rotation_x(1.5 * self.fallen),
        );
        let lean = 0.12 * walk + 0.45 * crouch + 0.16 * self.aim + 0.3 * self.swim
            - 0.5 * self.flinch
            - 0.14 * self.recoil();
        let torso = root * joint([0.0, hip_m, 0.1 * self.crouch], 0.15 * pitch - lean);

        let [(left_thigh, left_shin), (right_thigh, right_shin)] = [-1.0_f32, 1.0].map(|side| {
            let tuck = self.air * (0.55 + 0.35 * side);
            let lift = (side * self.stride.cos()).max(0.0) * walk;
            let thigh = root
                * joint(
                    [0.1 * side, hip_m, 0.1 * self.crouch],
                    0.7 * side * swing + 1.15 * crouch + tuck,
                );
            (thigh, thigh * joint([0.0, -LEG_M, 0.0], -lift - 2.05 * crouch - 1.4 * tuck))
        });
        // Up quickly, and down through the target.
        let chop = (self.gesture.sqrt() * PI).sin() * (1.0 - self.gesture) * 2.6;
        let (left, right) = match self.held {
            _ if self.steers => (1.1 + lean, 1.1 + lean),
            _ if self.armed => {
                let raised = 1.3 + 0.22 * self.aim + lean + 0.85 * pitch;
                (raised + 0.25 * self.recoil(), raised + 0.3 * self.recoil())
            }
            _ if self.swim > 0.5 => {
                (1.6 + 0.6 * self.stride.sin(), 1.6 - 0.6 * self.stride.sin() + chop)
            }
            Held::Blueprint => (1.0 + lean, 0.8 + lean + 0.3 * chop),
            _ => (0.7 * swing + 0.6 * self.air, 0.75 + 0.4 * pitch - 0.25 * swing + chop),
        };
        let left = torso * joint([-0.28, 0.52, 0.0], left);
        let right = torso * joint([0.28, 0.52, 0.0], right);
        // The left hand crosses to steady a gun, and both fly out in a fall or a death.
        let spread = 0.5 * self.air * f32::from(!self.armed) + 0.9 * self.fallen;
        // A tool is held out to the side, where its owner can see it.
        let outwards = if self.armed || self.steers || self.held == Held::Blueprint {
            0.0
        } else {
            0.35 * (1.0 - chop.min(1.0))
        };
        let left = left
            * Transform::from_rotation(Quat::from_rotation_z(if self.armed {
                0.75
            } else {
                -spread
            }));
        let right = right * Transform::from_rotation(Quat::from_rotation_z(spread + outwards));
        // A tool points forwards from the fist, edge down. A gun lies along the arm instead.
        let grip = Quat::from_rotation_x(if self.armed { 0.12 - PI } else { -PI / 2.0 })
            * Quat::from_rotation_y(PI / 2.0);
        let arm = if self.held == Held::Blueprint { left } else { right };
        let held = arm
            * Transform { translation: FIST, rotation: grip, scale: Vec3::splat(self.held_scale) };
        let head = torso * joint([0.0, 0.57, 0.0], 0.45 * pitch + lean);
        ([torso, head, left, right, left_thigh, right_thigh, left_shin, right_shin], held)
    }
}

/// One character's entities, in the order of `PARTS`.
pub(super) struct HumanFigure([Entity; PARTS.len()]);

impl HumanFigure {
    pub fn spawn(
        commands: &mut Commands,
        outfits: &mut OutfitMeshes,
        meshes: &mut Assets<Mesh>,
        paints: &Paints,
        name: &str,
        cosmetic: Option<[u8; 3]>,
    ) -> Self {
        let (jacket, skin) = OUTFITS[name.bytes().map(usize::from).sum::<usize>() % OUTFITS.len()];
        let jacket =
            cosmetic.map_or(jacket, |[red, green, blue]| u32::from_be_bytes([0, red, green, blue]));
        let make_meshes =
            || PARTS.map(|part| build_mesh(part, rgb(jacket), rgb(skin)).upload(meshes));
        let spawn = |mesh| commands.spawn((mesh, paints.solid.clone(), Visibility::Hidden)).id();
        Self(outfits.0.entry((jacket, skin)).or_insert_with(make_meshes).clone().map(spawn))
    }

    pub fn apply_pose(
        &self,
        pose: &Pose,
        held: Option<Entity>,
        is_shown: bool,
        parts: &mut Query<(&mut Transform, &mut Visibility)>,
    ) {
        let (limbs, in_hand) = pose.transforms();
        for (entity, placed) in self.0.into_iter().zip(limbs).chain(held.zip(Some(in_hand))) {
            let Ok((mut transform, mut visibility)) = parts.get_mut(entity) else { continue };
            *transform = placed;
            visibility.set_if_neq(if is_shown { Visibility::Visible } else { Visibility::Hidden });
        }
    }

    pub fn repaint(&self, commands: &mut Commands, paint: &(impl Bundle + Clone)) {
        for entity in self.0 {
            commands.entity(entity).insert(paint.clone());
        }
    }

    pub fn despawn(self, commands: &mut Commands) {
        for entity in self.0 {
            commands.entity(entity).despawn();
        }
    }
}
