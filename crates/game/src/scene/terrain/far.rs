//! The land beyond the chunks that the server sends, worked out from the generator, to the horizon.

use super::Palette;
use crate::config::Preset;
use crate::render::{MeshBuilder, Meshing, Paints, Patches, Wanted, distance_to_square, rgb};
use crate::state::{FrameNews, Net};
use bevy::prelude::*;
use ravelin::sim::glam::Vec3 as Point;
use ravelin::sim::scenery::Habitat;
use ravelin::sim::world::ChunkPos;
use ravelin::sim::{Rng, World};

const TILE_M: i32 = 512;
const SEEN_M: f32 = 4200.0;
/// Under the chunks that are drawn, it drops by this much, so that it closes the seam and no more.
const SUNK_M: f32 = 30.0;
/// Hides the cracks between tiles of different detail, for each metre between their vertices.
const SKIRT: f32 = 0.6;
/// A tile with vertices this close has trees too.
const WOODED_STEP_M: i32 = 16;

/// A client cannot work imported terrain out, and flat ground has nothing to show.
pub(crate) fn has_far_land(world: &World) -> bool {
    !world.generator().is_flat() && !world.generator().is_imported()
}

fn origin(tile: IVec2) -> Point {
    Point::new(tile.x as f32, 0.0, tile.y as f32) * TILE_M as f32
}

fn step_m(preset: Preset, distance_m: f32) -> i32 {
    let limits =
        if preset == Preset::High { [700.0, 2000.0, 9000.0] } else { [200.0, 1100.0, 2000.0] };
    WOODED_STEP_M << limits.iter().filter(|&&limit| distance_m > limit).count()
}

pub(super) fn remesh(
    mut meshing: Meshing,
    mut patches: Local<Patches<IVec2>>,
    net: Res<Net>,
    frame_news: Res<FrameNews>,
    preset: Res<Preset>,
    paints: Res<Paints>,
) {
    let (world, feet) = (net.session().scene().world(), net.session().body().position);
    if frame_news.restarted() {
        patches.outdate_all(|_| true);
    }
    let rings = if has_far_land(world) { SEEN_M as i32 / TILE_M } else { -1 };
    let middle = (vec2(feet.x, feet.z) / TILE_M as f32).floor().as_ivec2();
    let tiles = (-rings..=rings).flat_map(|z| (-rings..=rings).map(move |x| middle + ivec2(x, z)));
    let reach_m = (f32::from(net.session().view_rings()) + 2.0) * ravelin::sim::world::CHUNK_M;
    let wanted = tiles.filter_map(|key| {
        let distance_m = distance_to_square(feet, origin(key), TILE_M as f32);
        let covered = if distance_m < reach_m { covered_chunks(world, key) } else { 0 };
        let detail = Rng::new(covered).bits() as usize ^ step_m(*preset, distance_m) as usize;
        (distance_m < SEEN_M).then_some(Wanted { key, origin: origin(key), distance_m, detail })
    });
    patches.update_painted(&mut meshing, wanted, |tile| {
        let mesh = build_mesh(world, tile.key, step_m(*preset, tile.distance_m));
        let paint = paints.ground_for(&mesh.positions, world.water_m());
        (mesh, paint)
    });
}

/// One bit for each of a tile's chunks, which is set if that has its own ground.
fn covered_chunks(world: &World, tile: IVec2) -> u64 {
    let is_loaded = |index: &i32| {
        world.chunk(ChunkPos { x: tile.x * 8 + index % 8, z: tile.y * 8 + index / 8 }).is_some()
    };
    (0..64).filter(is_loaded).map(|index| 1 << index).sum()
}

fn build_mesh(world: &World, tile: IVec2, step_m: i32) -> MeshBuilder {
    let (generator, corner) = (world.generator(), tile * TILE_M);
    let palette = Palette::with_step(generator, corner, TILE_M, step_m);
    // One more ring than the tile has, for the slopes of its edges and for its skirt.
    let side = TILE_M / step_m + 3;
    let place = |index: i32| (ivec2(index % side, index / side) - 1) * step_m;
    let height_m =
        |at: IVec2| f32::from(generator.height_cm(corner.x + at.x, corner.y + at.y)) / 100.0;
    let heights = Vec::from_iter((0..side * side).map(place).map(height_m));
    let is_loaded = |at: IVec2| {
        world.chunk(ChunkPos { x: (corner.x + at.x) >> 6, z: (corner.y + at.y) >> 6 }).is_some()
    };
    let is_covered = |at: IVec2| {
        [ivec2(0, 0), ivec2(-1, 0), ivec2(0, -1), ivec2(-1, -1)]
            .into_iter()
            .all(|by| is_loaded(at + by))
    };

    let (mut mesh, mut woods, mut covered) = (MeshBuilder::default(), Vec::new(), Vec::new());
    for index in 0..side * side {
        let at = place(index).clamp(IVec2::ZERO, IVec2::splat(TILE_M));
        let own = ((at.y / step_m + 1) * side + at.x / step_m + 1) as usize;
        let rise = |stride: usize| heights[own - stride] - heights[own + stride];
        let normal = vec3(rise(1), 2.0 * step_m as f32, rise(side as usize)).normalize();
        let point = vec3(at.x as f32, heights[own], at.y as f32);
        let colour = palette.far_colour(point + corner.as_vec2().extend(0.0).xzy(), normal);
        covered.push(is_covered(at));
        let is_skirt = at != place(index);
        let drop_m = SUNK_M * f32::from(covered[index as usize])
            + SKIRT * step_m as f32 * f32::from(is_skirt);
        let here = mesh.vertex(point - Vec3::Y * drop_m, normal, colour);
        if index % side > 0 && index >= side {
            let above = here - side as u32;
            if [above - 1, above, here - 1, here].iter().any(|&vertex| !covered[vertex as usize]) {
                mesh.indices.extend([above - 1, here, above, above - 1, here - 1, here]);
            }
        }
        if step_m == WOODED_STEP_M
            && !is_skirt
            && at.max_element() < TILE_M
            && !is_loaded(at)
            && normal.y > 0.75
        {
            woods.push(point);
        }
    }
    let mut rng = Rng::new(u64::from(tile.x as u32) << 32 | u64::from(tile.y as u32));
    for foot in
        woods.into_iter().filter(|foot| world.water_m().is_none_or(|water_m| foot.y > water_m))
    {
        let habitat = generator.habitat(corner.x + foot.x as i32, corner.y + foot.z as i32);
        if generator.seed().is_some() {
            add_tree(&mut mesh, foot, habitat, &mut rng);
        }
    }
    mesh
}

/// Three triangles that stand for the several trees around a vertex, where there are any.
fn add_tree(mesh: &mut MeshBuilder, foot: Vec3, habitat: Habitat, rng: &mut Rng) {
    let (share, colour) = match habitat {
        Habitat::Forest => (1.0, 0x2f7442),
        Habitat::Marsh => (0.6, 0x5b7340),
        Habitat::Meadow => (0.25, 0x4a9440),
        Habitat::Snow => (0.25, 0x9db9b4),
        _ => return,
    };
    if !rng.chance(share) {
        return;
    }
    let foot = foot + vec3(rng.between(0.0, 9.0), -1.0, rng.between(0.0, 9.0));
    let (turn, colour) = (rng.between(0.0, 2.0), rgb(colour) * rng.between(0.8, 1.2));
    let top = mesh.vertex(foot + Vec3::Y * rng.between(9.0, 12.5), Vec3::Y, colour);
    for side in 0..3 {
        let out =
            Vec2::from_angle(turn - side as f32 * std::f32::consts::TAU / 3.0).extend(0.0).xzy();
        mesh.vertex(foot + out * 5.0, out, colour * 0.8);
        mesh.indices.extend([top, top + 1 + side, top + 1 + (side + 1) % 3]);
    }
}
