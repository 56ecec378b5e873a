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
use ravelin::sim::scenery::Plot;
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
    patches.update(&mut shop, &paints.solid, wanted, |wanted| model(scene, &mut models, wanted));
}

fn model(scene: Scene, models: &mut Models, wanted: &Wanted<ChunkPos>) -> Model {
    let (mut model, near) = (Model::default(), wanted.detail == 1);
    let all =
        (0..Plot::PER_CHUNK).filter_map(|index| scene.scenery(Plot::within(wanted.key, index)));
    for scenery in all.filter(|it| near || it.kind.is_solid()) {
        let detail = if near { Detail::Full } else { Detail::Coarse };
        let form = models.get(scene.content(), scenery.kind.model, scenery.kind.colour, detail);
        let (first, foot) =
            (model.colours.len(), to_bevy(scenery.position(scene.world()) - wanted.origin));
        // Only the height varies, so that what is seen still matches what blocks.
        model.stamp(form, foot, scenery.facing.radians(), 0.88 + 0.3 * scenery.variety);
        let brightness = 1.15 - 0.3 * (scenery.variety * 7.0).fract();
        model.colours[first..]
            .iter_mut()
            .flat_map(|colour| &mut colour[..3])
            .for_each(|it| *it *= brightness);
    }
    model
}
