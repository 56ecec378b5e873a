//! One mesh for each chunk's ground, coarser with distance. A crater remeshes only what it touches.

pub(crate) mod cover;
mod far;
mod palette;
pub(crate) use far::has_far_land;

pub(crate) use palette::Palette;

use crate::base::Frame;
use crate::config::Preset;
use crate::render::{MeshBuilder, Meshing, Paints, Patches, Wanted, distance_to_square};
use crate::state::{FrameNews, Net};
use bevy::prelude::*;
use ravelin::client::News;
use ravelin::sim::World;
use ravelin::sim::world::{CHUNK_M, ChunkPos};

/// Hides the cracks between chunks of different detail.
const SKIRT_M: f32 = 1.5;
/// Ground that has been dug is drawn in squares of this side, each with every vertex when near.
const TILE_M: i32 = 16;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Update, (remesh, cover::remesh, far::remesh).chain().in_set(Frame::Draw));
}

/// A square of ground that has one mesh.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Square {
    /// In the north-west, in metres.
    pub corner: IVec2,
    pub side_m: i32,
}

/// Metres between vertices, for a square at some distance.
fn spacing(preset: Preset, distance_m: f32, dug: bool) -> usize {
    let limits = match (preset, dug) {
        (Preset::High, _) => [40.0, 110.0, 200.0],
        (_, true) => [30.0, 60.0, 120.0],
        (_, false) => [-1.0, 20.0, 90.0],
    };
    1 << limits.iter().filter(|&&limit| distance_m > limit).count()
}

fn remesh(
    mut meshing: Meshing,
    mut patches: Local<Patches<Square>>,
    net: Res<Net>,
    frame_news: Res<FrameNews>,
    preset: Res<Preset>,
    paints: Res<Paints>,
) {
    let world = net.session().scene().world();
    let feet = net.session().body().position;
    for news in frame_news.iter() {
        // Shading reads one vertex past a square's edge.
        let (centre, reach_m) = match *news {
            News::Crater(_, crater) => (crater.centre(), crater.radius_m() + 1.0),
            News::Sculpted(_, [first, last]) => {
                (first.midpoint(last), (last - first).max_element() / 2.0 + 1.0)
            }
            News::Chunk(pos) if has_own_heights(world, pos) => {
                (pos.origin() + CHUNK_M / 2.0, CHUNK_M / 2.0 + 1.0)
            }
            News::Chunk(pos) => (pos.origin() + CHUNK_M / 2.0, 1.0),
            News::Mended(_) | News::Restarted => (feet, f32::MAX),
            _ => continue,
        };
        patches.outdate_all(|Square { corner, side_m }| {
            let gap = (corner + side_m / 2).as_vec2() - vec2(centre.x, centre.z);
            gap.abs().max_element() - side_m as f32 / 2.0 <= reach_m
        });
    }
    let wanted = world.chunks().flat_map(|chunk| {
        let origin = chunk.pos().origin();
        // Whole imported worlds have their own heights, and need no more detail for it.
        let dug =
            chunk.ground_hash() != 0 || chunk.has_own_heights() && !world.generator().is_imported();
        let tiled = dug && distance_to_square(feet, origin, CHUNK_M) < CHUNK_M;
        let side = if tiled { TILE_M } else { 64 };
        let first = ivec2(chunk.pos().x, chunk.pos().z) * 64;
        let across = 64 / side;
        let preset = *preset;
        (0..across * across).map(move |index| {
            let corner = first + ivec2(index % across, index / across) * side;
            let origin = origin.with_x(corner.x as f32).with_z(corner.y as f32);
            let distance_m = distance_to_square(feet, origin, side as f32);
            Wanted {
                key: Square { corner, side_m: side },
                origin,
                distance_m,
                detail: spacing(preset, distance_m, dug),
            }
        })
    });
    patches.update_painted(&mut meshing, wanted, |patch| {
        let mesh = build_mesh(world, patch.key, patch.detail as i32);
        let paint = paints.ground_for(&mesh.positions, world.water_m());
        (mesh, paint)
    });
}

/// Whether its neighbours could not have worked its heights out before it came.
fn has_own_heights(world: &World, pos: ChunkPos) -> bool {
    world.generator().is_imported() || world.chunk(pos).is_some_and(|chunk| chunk.has_own_heights())
}

/// The mesh of a square, with `step` metres between its vertices.
pub(crate) fn build_mesh(world: &World, square: Square, step: i32) -> MeshBuilder {
    let Square { corner, side_m } = square;
    let own = world.chunk(ChunkPos { x: corner.x >> 6, z: corner.y >> 6 });
    // Its own chunk has the vertices on its borders, and the next may not be here yet.
    let vertex = |x: i32, z: i32| match ((corner.x & 63) + x, (corner.y & 63) + z, own) {
        (x @ 0..=64, z @ 0..=64, Some(chunk)) => (
            chunk.heights().cm(x as usize, z as usize),
            chunk.heights().moved_cm(x as usize, z as usize),
        ),
        _ => world.vertex_cm(corner.x + x, corner.y + z),
    };
    let height = |x, z| f32::from(vertex(x, z).0) / 100.0;
    let palette = Palette::over(world.generator(), corner, side_m);
    let mut builder = MeshBuilder::default();
    // One more ring of vertices than the square has, dropped to make the skirt.
    let side = side_m / step + 3;
    for (row, column) in (0..side * side).map(|index| (index / side, index % side)) {
        let [x, z] = [column, row].map(|at| ((at - 1) * step).clamp(0, side_m));
        let normal = Vec3::new(
            height(x - 1, z) - height(x + 1, z),
            2.0,
            height(x, z - 1) - height(x, z + 1),
        );
        let mut point = Vec3::new(x as f32, height(x, z), z as f32);
        let normal = normal.normalize();
        let moved_m = f32::from(vertex(x, z).1) / 100.0;
        let colour = palette.colour(point + corner.as_vec2().extend(0.0).xzy(), normal, moved_m);
        // A finer neighbour may show a pit that this square's edge passes over.
        let along = if row == 0 || row == side - 1 { IVec2::X } else { IVec2::Y };
        if row.min(column) == 0 || row.max(column) == side - 1 {
            let near = (-8..=8)
                .map(|by| (ivec2(x, z) + along * by).clamp(IVec2::ZERO, IVec2::splat(side_m)));
            point.y =
                near.map(|vertex| height(vertex.x, vertex.y)).fold(point.y, f32::min) - SKIRT_M;
        }
        let here = builder.vertex(point, normal, colour);
        if row > 0 && column > 0 {
            let above = here - side as u32;
            builder.indices.extend([above - 1, here, above, above - 1, here - 1, here]);
        }
    }
    builder
}
