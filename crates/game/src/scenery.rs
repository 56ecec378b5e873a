//! Trees, rocks and forage: one mesh for each chunk, coarser with distance.

use crate::graphics::Preset;
use crate::model::Model;
use crate::models::{Detail, Models};
use crate::net::{Net, Tidings};
use crate::paint::Paints;
use crate::patches::{Patches, Wanted, Workshop, distance_to_square};
use crate::{Frame, to_bevy};
use bevy::prelude::*;
use ravelin::client::News;
use ravelin::sim::Scene;
use ravelin::sim::scenery::{Plot, Scenery};
use ravelin::sim::world::{CHUNK_M, ChunkPos};

pub(crate) fn plugin(app: &mut App) {
    app.add_systems(Update, remesh.in_set(Frame::Draw));
}

fn remesh(
    mut shop: Workshop,
    (mut patches, mut models): (Local<Patches<ChunkPos>>, ResMut<Models>),
    (net, tidings, preset, paints): (Res<Net>, Res<Tidings>, Res<Preset>, Res<Paints>),
) {
    let (scene, feet) = (net.session().scene(), net.session().body().position);
    for news in tidings.iter() {
        match *news {
            News::Scenery(plot) => patches.outdate(plot.locate().0),
            News::Chunk(chunk) | News::Crater(chunk, _) => patches.outdate(chunk),
            News::Restarted => patches.outdate_all(|_| true),
            _ => {}
        }
    }
    let whole_m = if *preset == Preset::High { 110.0 } else { 30.0 };
    let wanted = scene.world().chunks().map(|chunk| {
        let (key, origin) = (chunk.pos(), chunk.pos().origin());
        let distance_m = distance_to_square(feet, origin, CHUNK_M);
        Wanted { key, origin, distance_m, detail: usize::from(distance_m < whole_m) }
    });
    patches.update(&mut shop, &paints.solid, wanted, |it| {
        model(scene, &mut models, it.key, it.detail == 1)
    });
}

pub(crate) fn model(scene: Scene, models: &mut Models, pos: ChunkPos, near: bool) -> Model {
    let mut model = Model::default();
    let all = (0..Plot::PER_CHUNK).filter_map(|index| scene.scenery(Plot::within(pos, index)));
    for scenery in all.filter(|it| near || it.kind.is_solid()) {
        let detail = if near { Detail::Full } else { Detail::Coarse };
        let form = models.get(scene.content(), scenery.kind.model, scenery.kind.colour, detail);
        let foot = to_bevy(scenery.position(scene.world()) - pos.origin());
        add(&mut model, form, scenery, foot);
    }
    model
}

/// No two are alike. Within reach they differ only a little, so what is seen still matches what blocks.
pub(crate) fn add(model: &mut Model, form: &Model, scenery: Scenery, foot: Vec3) {
    let first = model.positions.len();
    model.stamp(form, Vec3::ZERO, scenery.facing.radians(), 0.85 + 0.4 * scenery.variety);
    let [girth, light, age] = [3.0, 7.0, 29.0].map(|it| (scenery.variety * it).fract());
    let wave = |it: f32| ((it + scenery.variety * 9.0).rem_euclid(1.0) - 0.5).abs() * 4.0 - 1.0;
    for position in &mut model.positions[first..] {
        let at = Vec3::from(*position);
        let crown = 1.0 + (girth - 0.4) * 0.5 * (at.y - 1.8).clamp(0.0, 1.0);
        let lump = vec3(
            wave(at.y * 0.7 + at.z * 0.4),
            wave(at.x * 0.6 + at.z * 0.5),
            wave(at.y * 0.6 + at.x * 0.4),
        );
        *position =
            (foot + at * vec3(crown, 1.0, crown) + lump * 0.13 * at.xz().length().min(1.6)).into();
    }
    for colour in &mut model.colours[first..] {
        let [red, green, blue, _] = *colour;
        // A few broad-leaved trees have turned, and the rest are a little yellower or bluer.
        let is_leaf = green > 1.15 * red && green > 3.0 * blue && scenery.kind.is_solid();
        let hue = match age {
            0.88.. if is_leaf => vec3(green * 1.7 + 0.1, green * 0.75, blue * 0.6),
            _ if is_leaf => vec3(red * (0.7 + 0.8 * age), green, blue),
            _ => vec3(red, green, blue),
        };
        *colour = (hue * (1.15 - 0.3 * light)).extend(1.0).into();
    }
}
