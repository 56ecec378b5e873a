//! Items are drawn in batches, one mesh for each 4 m square: whole near by, as specks further off,
//! and not at all beyond that. Taking one remeshes only its square.

use crate::camera::Rig;
use crate::controls::Pilot;
use crate::graphics::Preset;
use crate::model::Model;
use crate::models::{Detail, Models};
use crate::net::{Net, Tidings};
use crate::paint::Paints;
use crate::patches::{Patches, Wanted, Workshop, distance_to_square};
use crate::shown::Shown;
use crate::{Frame, to_bevy};
use bevy::prelude::*;
use ravelin::client::News;
use ravelin::sim::Scene;
use ravelin::sim::content::ItemId;
use ravelin::sim::glam::Vec3 as Point;
use ravelin::sim::items::{Item, ItemPos};
use ravelin::sim::world::ChunkPos;
use std::f32::consts::TAU;

/// Far off, four by four squares share a mesh. Near by, each has its own.
const SIDES_M: [f32; 2] = [16.0, 4.0];
/// A square with more than this many is drawn coarsely, to bound the time that it takes.
const CROWDED: usize = 120;
/// Anything as large as furniture keeps its outline at any distance.
const LARGE_M: f32 = 0.35;

pub(crate) fn plugin(app: &mut App) {
    app.add_systems(Update, (remesh, ghost).in_set(Frame::Draw));
}

/// Which of `SIDES_M`, and its column and row.
type Square = (usize, IVec2);

fn square(size: usize, point: Point) -> Square {
    (size, (vec2(point.x, point.z) / SIDES_M[size]).floor().as_ivec2())
}

fn corner((size, at): Square) -> Point {
    Point::new(at.x as f32, 0.0, at.y as f32) * SIDES_M[size]
}

fn remesh(
    mut shop: Workshop,
    (mut patches, mut models): (Local<Patches<Square>>, ResMut<Models>),
    (net, tidings, preset, paints): (Res<Net>, Res<Tidings>, Res<Preset>, Res<Paints>),
) {
    let (scene, feet) = (net.session().scene(), net.session().body().position);
    for news in tidings.iter() {
        match *news {
            News::Item(pos) => (0..2).for_each(|size| patches.outdate(square(size, pos.level()))),
            News::Chunk(chunk) => patches.outdate_all(|it| ChunkPos::of_point(corner(it)) == chunk),
            News::Crater(_, crater) => patches.outdate_all(|it| {
                distance_to_square(crater.centre(), corner(it), SIDES_M[it.0])
                    < crater.radius_m() + 1.5
            }),
            News::Restarted => patches.outdate_all(|_| true),
            _ => {}
        }
    }
    let (whole_m, seen_m) = if *preset == Preset::High { (24.0, 160.0) } else { (8.0, 96.0) };
    let describe = |key: Square| {
        let (origin, distance_m) =
            (corner(key), distance_to_square(feet, corner(key), SIDES_M[key.0]));
        Wanted { key, origin, distance_m, detail: usize::from(distance_m < whole_m) }
    };
    let (middle, rings) = (square(0, feet).1, (seen_m / SIDES_M[0]) as i32);
    let large = (-rings..=rings)
        .flat_map(|z| (-rings..=rings).map(move |x| describe((0, middle + ivec2(x, z)))));
    let has_items = |it: &Wanted<Square>| {
        let chunk = scene.world().chunk(ChunkPos::of_point(it.origin));
        it.detail == 1
            || it.distance_m < seen_m && chunk.is_some_and(|chunk| !chunk.items().is_empty())
    };
    let wanted = large.filter(has_items).flat_map(|large| {
        let parts = if large.detail == 1 { 16 } else { 0 };
        let small = (0..parts)
            .map(move |index| describe((1, large.key.1 * 4 + ivec2(index % 4, index / 4))));
        small.chain((parts == 0).then_some(large))
    });
    patches.update(&mut shop, &paints.solid, wanted, |wanted| model(scene, &mut models, wanted));
}

fn model(scene: Scene, models: &mut Models, wanted: &Wanted<Square>) -> Model {
    let (content, mut items) = (scene.content(), Vec::new());
    scene.items_near(wanted.origin, wanted.origin + (SIDES_M[wanted.key.0] - 0.5), |pos, item| {
        items.push((pos, item))
    });
    items.sort_by_key(|(_, item)| item.stack.item);
    let mut model = Model::default();
    for run in items.chunk_by(|a, b| a.1.stack.item == b.1.stack.item) {
        let kind = &content[run[0].1.stack.item];
        let large = content[kind.model].half_size.max_element() > LARGE_M;
        let detail = match (wanted.detail, items.len() / CROWDED) {
            (1, 0) => Detail::Full,
            (1, ..4) => Detail::Coarse,
            (_, ..4) if large => Detail::Coarse,
            _ => Detail::Speck,
        };
        let form = models.get(content, kind.model, kind.colour, detail);
        for &(pos, item) in run {
            model.stamp(
                form,
                to_bevy(item.position(scene.world(), pos) - wanted.origin),
                turn(pos, item),
                1.0,
            );
        }
    }
    model
}

/// Clockwise, in radians. A loose item lies any way round, and always the same way.
fn turn(pos: ItemPos, item: Item) -> f32 {
    f32::from(item.turn.unwrap_or(pos.hash() as u8)) / 256.0 * TAU
}

/// What, whether it is allowed, and the content that its look comes from.
type Preview = (ItemId, bool, u64);

/// The preview of the item in hand, where it would be placed.
fn ghost(
    mut shop: Workshop,
    (mut shown, mut models): (Local<Shown<Preview>>, ResMut<Models>),
    (net, pilot, rig, paints): (Res<Net>, Res<Pilot>, Res<Rig>, Res<Paints>),
) {
    let (session, content) = (net.session(), net.session().game().content());
    let place = pilot.tools.placing(session, rig.view(session, pilot.look()));
    let allowed = |place| session.refusal(&place).is_none();
    let wanted = place.map(|place| (place.item, allowed(place), content.fingerprint()));
    let entity = shown.show(&mut shop.commands, wanted, |&(item, allowed, _)| {
        let model =
            models.get(content, content[item].model, content[item].colour, Detail::Full).clone();
        (
            model.upload(&mut shop.meshes),
            if allowed { paints.allowed.clone() } else { paints.refused.clone() },
        )
    });
    if let Some((entity, place)) = entity.zip(place) {
        let rotation = Quat::from_rotation_y(-place.facing.radians());
        shop.commands
            .entity(entity)
            .insert(Transform::from_translation(to_bevy(place.point)).with_rotation(rotation));
    }
}
