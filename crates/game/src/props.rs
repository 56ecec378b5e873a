//! Ruins, debris and field works: one mesh for each, which follows its pose.

mod crumbs;
mod ghost;

use crate::model::Model;
use crate::net::Net;
use crate::paint::Paints;
use crate::patches::Workshop;
use crate::{Frame, to_bevy};
use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use ravelin::sim::props::{Hull, Placed, Pose, PropId, PropType};

/// A moving prop closes half the gap to its newest pose in this time.
const SMOOTHING_S: f32 = 0.035;
/// The size of one repeat of a finish.
const PATTERN_M: Vec2 = Vec2::new(4.7, 3.7);

pub(crate) fn plugin(app: &mut App) {
    app.add_systems(Update, (draw, crumbs::scatter, ghost::preview).in_set(Frame::Draw));
}

/// Predicted works share one id, so their poses tell them apart.
type Key = (PropId, Option<Pose>);

struct Drawn {
    entity: Entity,
    form: u64,
    /// The point of the prop that its mesh is made around.
    pivot: Vec3,
    seen: bool,
}

fn draw(
    mut shop: Workshop,
    mut drawn: Local<HashMap<Key, Drawn>>,
    mut transforms: Query<&mut Transform>,
    (net, paints, time): (Res<Net>, Res<Paints>, Res<Time>),
) {
    let (scene, mut made) = (net.session().scene(), 0);
    let share = 1.0 - 0.5_f32.powf(time.delta_secs() / SMOOTHING_S);
    for placed in scene.props() {
        let key = (placed.id, (placed.id == PropId::PREDICTED).then_some(placed.pose));
        let form = placed.form(scene.content());
        // A few are made in every frame, so that a breach never shows half done for long.
        if drawn.get(&key).is_none_or(|it| it.form != form) && (made < 16 || shop.budget.has_time())
        {
            let pivot = to_bevy(placed.pose.local(placed.centre()));
            let mesh =
                model(&scene.content()[placed.prop.kind], placed, pivot).upload(&mut shop.meshes);
            let entity = shop
                .commands
                .spawn((mesh, paints.solid.clone(), transform(placed.pose, pivot)))
                .id();
            let old = drawn.insert(key, Drawn { entity, form, pivot, seen: true });
            old.into_iter().for_each(|old| shop.commands.entity(old.entity).despawn());
            made += 1;
        }
        let Some(shown) = drawn.get_mut(&key) else { continue };
        shown.seen = true;
        let wanted = transform(placed.pose, shown.pivot);
        if let Some(mut at) = transforms.get_mut(shown.entity).ok().filter(|at| **at != wanted) {
            let near = at.translation.distance(wanted.translation) < 1e-3 && !placed.prop.moving;
            let eased = Transform::from_translation(at.translation.lerp(wanted.translation, share));
            *at = if near {
                wanted
            } else {
                eased.with_rotation(at.rotation.slerp(wanted.rotation, share))
            };
        }
    }
    let gone = drawn.extract_if(|_, it| !std::mem::take(&mut it.seen));
    gone.for_each(|(_, it)| shop.commands.entity(it.entity).despawn());
}

pub(crate) fn transform(pose: Pose, pivot: Vec3) -> Transform {
    let rotation = Quat::from_array(pose.rotation().to_array());
    Transform::from_translation(to_bevy(pose.position()) + rotation * pivot).with_rotation(rotation)
}

pub(crate) fn model(kind: &PropType, placed: &Placed, pivot: Vec3) -> Model {
    let mut model = Model::default();
    match &kind.stages[kind.stage(placed.prop.damage)].mesh {
        Some(mesh) if placed.prop.fragments.is_whole() => {
            crate::models::add_mesh(&mut model, mesh, kind.colour);
            model.turn(0, Quat::IDENTITY, -pivot);
        }
        _ => placed.hulls().for_each(|hull| add(&mut model, kind, hull, pivot)),
    }
    model
}

/// A broken face is plain, and each a little different. The others keep the prop's finish.
fn add(model: &mut Model, kind: &PropType, hull: &Hull, pivot: Vec3) {
    let colour = crate::model::linear(hull.colour.unwrap_or(kind.colour));
    let finish =
        kind.finish.filter(|_| hull.colour.is_none()).map_or(0.0, crate::building::finish_number);
    for face in &hull.faces {
        let (points, normal) =
            (Vec::from_iter(face.points.iter().map(|&it| to_bevy(it))), to_bevy(face.normal));
        let finish = if face.cut { 0.0 } else { finish };
        // The shader darkens whatever has no finish.
        let brightness = if face.cut {
            1.0 + 0.4 * normal.x.abs()
        } else if finish == 0.0 {
            1.6
        } else {
            1.0
        };
        let corners: Vec<Vec3> = points.iter().map(|&it| it - pivot).collect();
        model.facet(&corners, normal, (colour * brightness).with_alpha(0.0));
        let flat = |it: &Vec3| match normal.abs().max_position() {
            0 => it.zy(),
            1 => it.xz(),
            _ => it.xy(),
        };
        model.uvs.extend(
            points.iter().map(|it| (flat(it) / PATTERN_M + Vec2::new(20.5, 20.2)).to_array()),
        );
        model.finishes.resize(model.uvs.len(), [finish, 1.0]);
    }
}
