//! Small debris and toppled scenery, which are only drawn.

use super::{add, transform};
use crate::building::{RUBBLE_S, Rubble};
use crate::model::Model;
use crate::models::{Detail, Models};
use crate::net::{Net, Tidings};
use crate::paint::Paints;
use crate::patches::Workshop;
use crate::to_bevy;
use bevy::camera::visibility::NoFrustumCulling;
use bevy::light::NotShadowCaster;
use bevy::prelude::*;
use ravelin::client::News;
use ravelin::sim::props::Hull;

/// No more of it starts in one frame than this, nor any further away than `SEEN_M`.
const MOST_HULLS: usize = 200;
const SEEN_M: f32 = 120.0;
const TOPPLE_S: f32 = 1.5;

/// When it began to fall, and about which axis.
#[derive(Component)]
pub(super) struct Toppling(f32, Vec3);

pub(super) fn scatter(
    mut shop: Workshop,
    mut toppling: Query<(&Toppling, &mut Transform)>,
    (net, tidings, time): (Res<Net>, Res<Tidings>, Res<Time>),
    (paints, mut models): (Res<Paints>, ResMut<Models>),
) {
    let (scene, feet, mut room) =
        (net.session().scene(), net.session().body().position, MOST_HULLS);
    let lasting = |seconds| Rubble(time.elapsed() + std::time::Duration::from_secs_f32(seconds));
    for news in tidings.iter() {
        match news {
            News::Crumbled(placed, gone) if placed.centre().distance(feet) < SEEN_M && room > 0 => {
                let (kind, mut model) = (&scene.content()[placed.prop.kind], Model::default());
                let hulls: Vec<&Hull> = match kind.fracture() {
                    Some(it) => {
                        it.among(gone).map(|at| &*it.fragments()[usize::from(at)]).collect()
                    }
                    None => placed.hulls().map(|it| &**it).collect(),
                };
                // The shader lets things fall along the mesh's own y, so that has to be upright.
                let rotation = transform(placed.pose, Vec3::ZERO).rotation;
                for hull in hulls.iter().take(room) {
                    add(&mut model, kind, hull, Vec3::ZERO);
                    let fall =
                        (rotation * to_bevy(hull.centre)).extend(time.elapsed_secs_wrapped());
                    model.falls.resize(model.positions.len(), fall.to_array());
                }
                model.turn(0, rotation, Vec3::ZERO);
                room = room.saturating_sub(hulls.len());
                let at = Transform::from_translation(to_bevy(placed.pose.position()));
                let mesh = (!model.is_empty()).then(|| model.upload(&mut shop.meshes));
                shop.commands.spawn_batch(mesh.map(|it| {
                    (
                        it,
                        paints.solid.clone(),
                        at,
                        lasting(RUBBLE_S),
                        NoFrustumCulling,
                        NotShadowCaster,
                    )
                }));
            }
            News::Felled(plot) => {
                let Some(it) =
                    scene.world().sown(*plot).filter(|it| it.level.distance(feet) < SEEN_M)
                else {
                    continue;
                };
                let mut model = Model::default();
                let form = models.get(scene.content(), it.kind.model, it.kind.colour, Detail::Full);
                crate::scenery::add(&mut model, form, it, Vec3::ZERO);
                let foot = it.position(scene.world());
                let axis = Vec3::Y.cross(to_bevy(foot - feet)).normalize_or(Vec3::X);
                let (mesh, at) =
                    (model.upload(&mut shop.meshes), Transform::from_translation(to_bevy(foot)));
                shop.commands.spawn((
                    mesh,
                    paints.solid.clone(),
                    at,
                    Toppling(time.elapsed_secs(), axis),
                    lasting(TOPPLE_S),
                ));
            }
            _ => {}
        }
    }
    for (&Toppling(began_s, axis), mut at) in &mut toppling {
        let share = (time.elapsed_secs() - began_s) / TOPPLE_S;
        at.rotation = Quat::from_axis_angle(axis, (2.8 * share * share).min(1.5));
        at.scale = Vec3::splat((4.0 - 4.0 * share).clamp(0.01, 1.0));
    }
}
