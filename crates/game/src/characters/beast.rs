//! A monster's figure, from its model. Each part that has a gait swings from its top.

use super::figure::Pose;
use crate::model::Model;
use crate::models::{add_mesh, add_part};
use crate::paint::Paints;
use crate::to_bevy;
use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use ravelin::sim::content::Content;
use ravelin::sim::monsters::MonsterType;
use std::f32::consts::PI;

/// A mesh, the point that it swings about, and how far.
type Limb = (Mesh3d, Vec3, f32);

/// Each type's meshes, by the content's fingerprint and its id, made on first use.
#[derive(Default)]
pub(super) struct Bestiary(HashMap<(u64, String), Vec<Limb>>);

pub(super) struct Beast(Vec<(Entity, Vec3, f32)>);

impl Bestiary {
    pub fn spawn(
        &mut self,
        commands: &mut Commands,
        meshes: &mut Assets<Mesh>,
        paints: &Paints,
        (content, kind): (&Content, &MonsterType),
    ) -> Beast {
        let limbs = self.0.entry((content.fingerprint(), kind.id.clone())).or_insert_with(|| {
            let (mut trunk, mut limbs) = (Model::default(), Vec::new());
            let source = &content[kind.model];
            if let Some(mesh) = &source.mesh {
                add_mesh(&mut trunk, mesh, kind.colour);
            }
            for part in source.parts.iter().filter(|_| source.mesh.is_none()) {
                let mut limb = Model::default();
                add_part(
                    if part.gait == 0.0 { &mut trunk } else { &mut limb },
                    part,
                    7,
                    kind.colour,
                );
                let top = to_bevy(part.place(part.size.with_x(0.0).with_z(0.0)));
                limbs.extend((!limb.is_empty()).then(|| (limb.upload(meshes), top, part.gait)));
            }
            limbs.extend((!trunk.is_empty()).then(|| (trunk.upload(meshes), Vec3::ZERO, 0.0)));
            limbs
        });
        let spawn = |(mesh, top, gait): &Limb| {
            (
                commands.spawn((mesh.clone(), paints.solid.clone(), Visibility::Hidden)).id(),
                *top,
                *gait,
            )
        };
        Beast(limbs.iter().map(spawn).collect())
    }
}

impl Beast {
    pub fn strike(&self, pose: &Pose, parts: &mut Query<(&mut Transform, &mut Visibility)>) {
        let (swing, lunge) =
            (pose.stride.sin() * pose.pace.min(1.0), (pose.gesture.sqrt() * PI).sin());
        let turn = Quat::from_rotation_y(-pose.look.yaw.radians());
        let lift = 0.05 * swing.abs() + 0.25 * pose.fallen;
        let root = Transform::from_translation(
            pose.feet + turn * vec3(0.0, lift, 0.3 * pose.flinch - 0.45 * lunge),
        )
        .with_rotation(
            turn * Quat::from_rotation_z(1.5 * pose.fallen)
                * Quat::from_rotation_x(0.3 * (pose.air + pose.flinch) - 0.22 * lunge),
        )
        // Once it is down, its carcass takes its place.
        .with_scale(Vec3::splat(((1.0 - pose.fallen) * 40.0).clamp(0.001, 1.0)));
        for &(entity, top, gait) in &self.0 {
            let Ok((mut transform, mut visibility)) = parts.get_mut(entity) else { continue };
            // Whatever hangs from high up is an arm, and is raised to strike.
            let rotation = Quat::from_rotation_x(
                0.8 * gait * swing + if gait != 0.0 && top.y > 0.95 { 1.6 * lunge } else { 0.0 },
            );
            *transform =
                root * Transform::from_translation(top - rotation * top).with_rotation(rotation);
            visibility.set_if_neq(Visibility::Visible);
        }
    }

    pub fn despawn(self, commands: &mut Commands) {
        self.0.into_iter().for_each(|it| commands.entity(it.0).despawn());
    }
}
