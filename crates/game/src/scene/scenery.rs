//! Trees, rocks and forage: one mesh for each chunk, coarser with distance.

use crate::base::{Frame, to_bevy};
use crate::config::Preset;
use crate::render::{
    Detail, MeshBuilder, Meshing, ModelMeshes, Paints, Patches, Wanted, distance_to_square,
};
use crate::state::{FrameNews, Net};
use bevy::prelude::*;
use ravelin::client::News;
use ravelin::sim::Scene;
use ravelin::sim::content::Content;
use ravelin::sim::scenery::{Plot, Scenery};
use ravelin::sim::world::{CHUNK_M, ChunkPos};

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Update, remesh.in_set(Frame::Draw));
}

fn remesh(
    mut meshing: Meshing,
    mut patches: Local<Patches<ChunkPos>>,
    mut models: ResMut<ModelMeshes>,
    net: Res<Net>,
    frame_news: Res<FrameNews>,
    preset: Res<Preset>,
    paints: Res<Paints>,
) {
    let scene = net.session().scene();
    let feet = net.session().body().position;
    for news in frame_news.iter() {
        match *news {
            News::Scenery(plot) => patches.outdate(plot.locate().0),
            News::Chunk(chunk) | News::Crater(chunk, _) | News::Sculpted(chunk, _) => {
                patches.outdate(chunk)
            }
            News::Restarted => patches.outdate_all(|_| true),
            _ => {}
        }
    }
    if models.has_arrivals() {
        patches.outdate_all(|_| true);
    }
    let whole_m = if *preset == Preset::High { 110.0 } else { 30.0 };
    let wanted = scene.world().chunks().map(|chunk| {
        let key = chunk.pos();
        let origin = chunk.pos().origin();
        let distance_m = distance_to_square(feet, origin, CHUNK_M);
        Wanted { key, origin, distance_m, detail: usize::from(distance_m < whole_m) }
    });
    patches.update(&mut meshing, &paints.solid, wanted, |patch| {
        build_mesh(scene, &mut models, patch.key, patch.detail == 1)
    });
}

pub(crate) fn build_mesh(
    scene: Scene,
    models: &mut ModelMeshes,
    pos: ChunkPos,
    near: bool,
) -> MeshBuilder {
    let mut builder = MeshBuilder::default();
    let all = (0..Plot::PER_CHUNK).filter_map(|index| scene.scenery(Plot::within(pos, index)));
    for scenery in all.filter(|scenery| near || scenery.kind.is_solid()) {
        let detail = if near { Detail::Full } else { Detail::Coarse };
        let template = models.get(scene.content(), scenery.kind.model, scenery.kind.colour, detail);
        let foot = to_bevy(scenery.position(scene.world()) - pos.origin());
        add(&mut builder, scene.content(), template, scenery, foot);
    }
    builder
}

/// No two are alike. Within reach they differ only a little, so what is seen still matches what blocks.
pub(crate) fn add(
    builder: &mut MeshBuilder,
    content: &Content,
    template: &MeshBuilder,
    scenery: Scenery,
    foot: Vec3,
) {
    let (turn, stretch) = (scenery.facing.radians(), 0.85 + 0.4 * scenery.variety);
    // An author's own model keeps its shape and its colours.
    if content[scenery.kind.model].gltf.is_some() {
        return builder.stamp(template, foot, turn, stretch);
    }
    let first = builder.positions.len();
    builder.stamp(template, Vec3::ZERO, turn, stretch);
    let [girth, light, age] = [3.0, 7.0, 29.0].map(|factor| (scenery.variety * factor).fract());
    let wave =
        |phase: f32| ((phase + scenery.variety * 9.0).rem_euclid(1.0) - 0.5).abs() * 4.0 - 1.0;
    for position in &mut builder.positions[first..] {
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
    for colour in &mut builder.colours[first..] {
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
