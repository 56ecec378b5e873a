//! Grass, flowers, ferns and pebbles near the player. They are only drawn.

use super::Palette;
use crate::base::to_bevy;
use crate::config::Preset;
use crate::render::{MeshBuilder, Meshing, Paints, Patches, Wanted, distance_to_square, rgb};
use crate::state::{FrameNews, Net};
use bevy::prelude::*;
use ravelin::client::News;
use ravelin::sim::building::{Part, Slot};
use ravelin::sim::glam::Vec3 as Point;
use ravelin::sim::scenery::Habitat;
use ravelin::sim::world::ChunkPos;
use ravelin::sim::{Rng, Scene};

pub(crate) const SIDE_M: i32 = 16;
const PER_SQUARE: usize = 110;

pub(crate) fn origin(square: IVec2) -> Point {
    Point::new(square.x as f32, 0.0, square.y as f32) * SIDE_M as f32
}

pub(super) fn remesh(
    mut meshing: Meshing,
    mut patches: Local<Patches<IVec2>>,
    net: Res<Net>,
    frame_news: Res<FrameNews>,
    preset: Res<Preset>,
    paints: Res<Paints>,
) {
    let scene = net.session().scene();
    let feet = net.session().body().position;
    let square = |point: Point| (vec2(point.x, point.z) / SIDE_M as f32).floor().as_ivec2();
    for news in frame_news.iter() {
        match *news {
            News::Piece(slot, ..) if slot.part == Part::Floor => {
                patches.outdate(square(slot.centre()))
            }
            News::Chunk(pos) | News::Crater(pos, _) | News::Sculpted(pos, _) => {
                patches.outdate_all(|key| ChunkPos::of_point(origin(key)) == pos)
            }
            News::Restarted => patches.outdate_all(|_| true),
            _ => {}
        }
    }
    let (rings, within_m) = if *preset == Preset::High { (4, 52.0) } else { (2, 18.0) };
    let around =
        (-rings..=rings).flat_map(|z| (-rings..=rings).map(move |x| square(feet) + ivec2(x, z)));
    let wanted = around.map(|key| Wanted {
        key,
        origin: origin(key),
        distance_m: distance_to_square(feet, origin(key), SIDE_M as f32),
        detail: 0,
    });
    patches.update(
        &mut meshing,
        &paints.solid,
        wanted.filter(|patch| patch.distance_m < within_m),
        |patch| build_mesh(scene, patch.key),
    );
}

pub(crate) fn build_mesh(scene: Scene, square: IVec2) -> MeshBuilder {
    let world = scene.world();
    let mut builder = MeshBuilder::default();
    let palette = Palette::over(world.generator(), square * SIDE_M, SIDE_M);
    let mut rng = Rng::new(u64::from(square.x as u32) << 32 | u64::from(square.y as u32));
    for _ in 0..PER_SQUARE {
        let [x, z, lot, size, turn] = [(); 5].map(|()| rng.between(0.0, 1.0));
        let at = origin(square) + Point::new(x, 0.0, z) * SIDE_M as f32;
        let at = at.with_y(world.ground(at.x, at.z));
        let [east, south] = [at.x, at.z].map(|metres| metres.round() as i32);
        let floor = Slot { cell: Slot::cell_at(at + Point::Y * 0.4), part: Part::Floor };
        let is_wet = world.water_m().is_some_and(|water_m| at.y < water_m);
        if is_wet || world.vertex_cm(east, south).1 != 0 || scene.piece(floor).is_some() {
            continue;
        }
        let foot = to_bevy(at - origin(square));
        let size = 0.7 + 0.6 * size;
        let ground = palette.colour(to_bevy(at), Vec3::Y, 0.0);
        match (world.generator().habitat(east, south), lot) {
            (Habitat::Rocky, 0.55..) | (_, 0.985..) => builder.column(
                5,
                foot - Vec3::Y * 0.05,
                vec3(0.3, 0.16, 0.22) * size,
                0.5,
                rgb(0xa5a297),
            ),
            (Habitat::Rocky, 0.15..)
            | (Habitat::Shore | Habitat::Desert, 0.04..)
            | (Habitat::Snow, _) => {}
            (Habitat::Forest | Habitat::Marsh, 0.6..) => {
                tuft(&mut builder, foot, 6, vec2(0.5, 0.38) * size, turn, [ground, rgb(0x58a44e)])
            }
            (Habitat::Meadow, 0.8..) => {
                let petals = rgb([0xfff6e0, 0xffd84a, 0xf08ab4, 0xb79af5][(turn * 4.0) as usize]);
                tuft(&mut builder, foot, 2, vec2(0.05, 0.3) * size, turn, [ground; 2]);
                tuft(
                    &mut builder,
                    foot + Vec3::Y * 0.26 * size,
                    5,
                    vec2(0.08, 0.05),
                    turn,
                    [petals; 2],
                );
            }
            _ => tuft(
                &mut builder,
                foot,
                4,
                vec2(0.16, 0.28) * size,
                turn,
                [ground * 0.85, ground * 1.5],
            ),
        }
    }
    builder
}

/// Blades that fan out to a width and a height. They are lit as the ground is, from both sides.
fn tuft(
    builder: &mut MeshBuilder,
    foot: Vec3,
    blades: u8,
    reach_m: Vec2,
    turn: f32,
    [root, tip]: [LinearRgba; 2],
) {
    for blade in 0..blades {
        let way =
            Vec2::from_angle((f32::from(blade) + turn) / f32::from(blades) * std::f32::consts::TAU)
                .extend(0.0)
                .xzy();
        let half = way.cross(Vec3::Y) * (0.025 + reach_m.x * 0.13);
        let stretch = 1.0 - 0.25 * f32::from(blade % 2);
        let [left, right] = [half, -half].map(|side| builder.vertex(foot + side, Vec3::Y, root));
        let top =
            builder.vertex(foot + way * reach_m.x + Vec3::Y * reach_m.y * stretch, Vec3::Y, tip);
        builder.indices.extend([left, right, top, right, left, top]);
    }
}
