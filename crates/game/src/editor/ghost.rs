//! The preview of whatever an editor's click would put down.

use super::catalogue;
use crate::base::to_bevy;
use crate::render::{MeshBuilder, Meshing, ModelMeshes, Paints, PieceMeshes, Preview};
use crate::state::{CameraRig, LocalPlayer, Net};
use bevy::prelude::*;
use ravelin::client::{Held, Outline};
use ravelin::sim::building::{CELL_M, MaterialId, Piece, ShapeId};
use std::f32::consts::FRAC_PI_2;
use std::sync::Arc;

/// What the mesh is of. Where it is changes with no new mesh.
#[derive(PartialEq)]
pub(super) enum Look {
    Piece(ShapeId, MaterialId),
    /// With the address of a prefab's preview, which is another once that has changed.
    Other(Held, usize),
}

pub(super) fn draw(
    mut meshing: Meshing,
    mut shown: Local<Preview<Look>>,
    mut piece_meshes: ResMut<PieceMeshes>,
    mut models: ResMut<ModelMeshes>,
    net: Res<Net>,
    player: Res<LocalPlayer>,
    rig: Res<CameraRig>,
    paints: Res<Paints>,
) {
    let (session, tools) = (net.session(), &player.tools);
    let is_placing =
        session.is_editing_map() && tools.editing().is_none() && player.panel.is_none();
    let outline = is_placing.then(|| tools.map.outline(session, rig.view(session, player.look())));
    let place = |foot, radians: f32| {
        Transform::from_translation(to_bevy(foot)).with_rotation(Quat::from_rotation_y(-radians))
    };
    let stand = |stance: ravelin::sim::maps::Stance| {
        place(stance.foot(session.scene().world()), stance.yaw().radians())
    };
    let held = |address| Some(Look::Other(tools.map.held.clone()?, address));
    let (look, at) = match outline.flatten() {
        Some(Outline::Piece(slot, shape, material)) => {
            // A little larger than a piece, so that the two do not flicker in one slot.
            let at = place(slot.origin() - 0.02, 0.0).with_scale(Vec3::splat(1.01));
            (session.game().content().material(material).map(|_| Look::Piece(shape, material)), at)
        }
        Some(Outline::Object(object)) => (held(0), stand(object.stance)),
        Some(Outline::Ruin(_, stance)) => (held(0), stand(stance)),
        Some(Outline::Prefab(preview, cell, quarters)) => {
            let origin = (cell.as_vec3() * CELL_M).with_y(cell.y as f32 * CELL_M.y + 0.12);
            (held(Arc::as_ptr(&preview).addr()), place(origin, f32::from(quarters) * FRAC_PI_2))
        }
        _ => (None, Transform::IDENTITY),
    };
    let entity = shown.show(&mut meshing.commands, look, |look| {
        let builder = match look {
            &Look::Piece(shape, material) => {
                let mut builder = MeshBuilder::default();
                piece_meshes.add(
                    &mut builder,
                    session.game().content(),
                    Piece::new(shape, material),
                    Vec3::ZERO,
                );
                builder
            }
            Look::Other(held, _) => {
                catalogue::mesh_of(held, tools.map.material, session, &mut models)
            }
        };
        (builder.upload(&mut meshing.meshes), paints.allowed.clone())
    });
    if let Some(entity) = entity {
        meshing.commands.entity(entity).insert(at);
    }
}
