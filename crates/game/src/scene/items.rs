//! Items are drawn in batches, one mesh for each 4 m square: whole near by, as specks further off,
//! and not at all beyond that. Taking one remeshes only its square.

use crate::base::{Frame, to_bevy};
use crate::config::Preset;
use crate::render::{
    Detail, MeshBuilder, Meshing, ModelMeshes, Paints, Patches, Preview, Wanted, distance_to_square,
};
use crate::state::{CameraRig, FrameNews, LocalPlayer, Net};
use bevy::prelude::*;
use ravelin::client::News;
use ravelin::sim::Scene;
use ravelin::sim::content::ItemId;
use ravelin::sim::glam::Vec3 as Point;
use ravelin::sim::items::{Item, ItemPos};
use ravelin::sim::world::ChunkPos;
use std::f32::consts::TAU;

/// The side of a square that has one mesh, far off and near by.
const FAR_SIDE_M: f32 = 16.0;
const NEAR_SIDE_M: f32 = 4.0;
/// A square with more than this many is drawn coarsely, to bound the time that it takes.
const CROWDED: usize = 120;
/// Anything as large as furniture keeps its outline at any distance.
const LARGE_M: f32 = 0.35;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Update, (remesh, ghost).in_set(Frame::Draw));
}

/// A square of the world whose items share a mesh.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Square {
    is_near: bool,
    /// Its column and row, among the squares of its size.
    index: IVec2,
}

impl Square {
    fn far(index: IVec2) -> Self {
        Self { is_near: false, index }
    }

    fn near(index: IVec2) -> Self {
        Self { is_near: true, index }
    }

    /// The far square and the near square that a point is in.
    fn around(point: Point) -> [Self; 2] {
        let index = |side_m: f32| (vec2(point.x, point.z) / side_m).floor().as_ivec2();
        [Self::far(index(FAR_SIDE_M)), Self::near(index(NEAR_SIDE_M))]
    }

    fn side_m(self) -> f32 {
        if self.is_near { NEAR_SIDE_M } else { FAR_SIDE_M }
    }

    fn corner(self) -> Point {
        Point::new(self.index.x as f32, 0.0, self.index.y as f32) * self.side_m()
    }

    fn distance_m(self, from: Point) -> f32 {
        distance_to_square(from, self.corner(), self.side_m())
    }
}

fn remesh(
    mut meshing: Meshing,
    mut patches: Local<Patches<Square>>,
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
            News::Item(pos) => {
                for square in Square::around(pos.level()) {
                    patches.outdate(square);
                }
            }
            News::Chunk(chunk) | News::Sculpted(chunk, _) => {
                patches.outdate_all(|square| ChunkPos::of_point(square.corner()) == chunk)
            }
            News::Crater(_, crater) => patches
                .outdate_all(|square| square.distance_m(crater.centre()) < crater.radius_m() + 1.5),
            News::Restarted => patches.outdate_all(|_| true),
            _ => {}
        }
    }
    if models.has_arrivals() {
        patches.outdate_all(|_| true);
    }
    let (whole_m, seen_m) = if *preset == Preset::High { (24.0, 160.0) } else { (8.0, 96.0) };
    let describe = |key: Square| {
        let distance_m = key.distance_m(feet);
        Wanted { key, origin: key.corner(), distance_m, detail: usize::from(distance_m < whole_m) }
    };
    let [middle, _] = Square::around(feet);
    let rings = (seen_m / FAR_SIDE_M) as i32;
    let large = (-rings..=rings).flat_map(|z| {
        (-rings..=rings).map(move |x| describe(Square::far(middle.index + ivec2(x, z))))
    });
    let has_items = |square: &Wanted<Square>| {
        let chunk = scene.world().chunk(ChunkPos::of_point(square.origin));
        square.detail == 1
            || square.distance_m < seen_m && chunk.is_some_and(|chunk| !chunk.items().is_empty())
    };
    let wanted = large.filter(has_items).flat_map(|large| {
        // A large square that is close enough is drawn as four by four small ones instead.
        let parts = if large.detail == 1 { 16 } else { 0 };
        let small = (0..parts).map(move |index| {
            describe(Square::near(large.key.index * 4 + ivec2(index % 4, index / 4)))
        });
        small.chain((parts == 0).then_some(large))
    });
    patches.update(&mut meshing, &paints.solid, wanted, |wanted| {
        build_mesh(scene, &mut models, wanted)
    });
}

fn build_mesh(scene: Scene, models: &mut ModelMeshes, wanted: &Wanted<Square>) -> MeshBuilder {
    let content = scene.content();
    let mut items = Vec::new();
    scene.items_near(wanted.origin, wanted.origin + (wanted.key.side_m() - 0.5), |pos, item| {
        items.push((pos, item))
    });
    items.sort_by_key(|(_, item)| item.stack.item);
    let mut builder = MeshBuilder::default();
    for run in items.chunk_by(|(_, a), (_, b)| a.stack.item == b.stack.item) {
        let (_, first) = &run[0];
        let kind = &content[first.stack.item];
        let large = content[kind.model].half_size.max_element() > LARGE_M;
        let detail = match (wanted.detail, items.len() / CROWDED) {
            (1, 0) => Detail::Full,
            (1, ..4) => Detail::Coarse,
            (_, ..4) if large => Detail::Coarse,
            _ => Detail::Speck,
        };
        let mut template = models.get(content, kind.model, kind.colour, detail);
        for &(pos, item) in run {
            if kind.has_a_use() {
                template = models.get(
                    content,
                    scene.stage_model(pos.into()).unwrap_or(kind.model),
                    kind.colour,
                    detail,
                );
            }
            builder.stamp(
                template,
                to_bevy(item.position(scene.world(), pos) - wanted.origin),
                turn(pos, item),
                1.0,
            );
        }
    }
    builder
}

/// An item's turn, clockwise and in radians. A loose item lies any way round, and always the same way.
fn turn(pos: ItemPos, item: Item) -> f32 {
    f32::from(item.turn.unwrap_or(pos.hash() as u8)) / 256.0 * TAU
}

/// The item that would be placed.
#[derive(PartialEq)]
struct Ghost {
    item: ItemId,
    allowed: bool,
    /// The fingerprint of the content that its look comes from.
    content: u64,
}

/// The preview of the item in hand, where it would be placed.
fn ghost(
    mut meshing: Meshing,
    mut shown: Local<Preview<Ghost>>,
    mut models: ResMut<ModelMeshes>,
    net: Res<Net>,
    player: Res<LocalPlayer>,
    rig: Res<CameraRig>,
    paints: Res<Paints>,
) {
    let session = net.session();
    let content = net.session().game().content();
    let place = player.tools.placing(session, rig.view(session, player.look()));
    let allowed = |place| session.refusal(&place).is_none();
    let wanted = place.map(|place| Ghost {
        item: place.item,
        allowed: allowed(place),
        content: content.fingerprint(),
    });
    let entity = shown.show(&mut meshing.commands, wanted, |&Ghost { item, allowed, .. }| {
        let builder = models.triangles(content, content[item].model, content[item].colour).clone();
        (
            builder.upload(&mut meshing.meshes),
            if allowed { paints.allowed.clone() } else { paints.refused.clone() },
        )
    });
    if let Some((entity, place)) = entity.zip(place) {
        let rotation = Quat::from_rotation_y(-place.facing.radians());
        meshing
            .commands
            .entity(entity)
            .insert(Transform::from_translation(to_bevy(place.point)).with_rotation(rotation));
    }
}
