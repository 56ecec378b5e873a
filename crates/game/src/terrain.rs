//! One mesh for each chunk's ground, coarser with distance.

use crate::graphics::Preset;
use crate::model::{Model, rgb};
use crate::net::Net;
use crate::paint::Paints;
use crate::patches::{Patches, Wanted, Workshop, distance_to_square};
use crate::{Frame, to_bevy};
use bevy::prelude::*;
use ravelin::sim::World;
use ravelin::sim::world::{CHUNK_M, ChunkPos};

/// Hides the cracks between chunks of different detail.
const SKIRT_M: f32 = 1.5;

pub(crate) fn plugin(app: &mut App) {
    app.add_systems(Update, remesh.in_set(Frame::Draw));
}

/// Metres between vertices, for a chunk at some distance.
fn spacing(preset: Preset, distance_m: f32) -> usize {
    let limits = if preset == Preset::High { [40.0, 110.0, 200.0] } else { [-1.0, 20.0, 90.0] };
    1 << limits.iter().filter(|&&limit| distance_m > limit).count()
}

fn remesh(
    mut shop: Workshop,
    mut patches: Local<Patches<ChunkPos>>,
    (net, preset, paints): (Res<Net>, Res<Preset>, Res<Paints>),
) {
    let (world, feet) = (net.session().scene().world(), net.session().body().position);
    let wanted = world.chunks().map(|chunk| {
        let (key, origin) = (chunk.pos(), chunk.pos().origin());
        let distance_m = distance_to_square(feet, origin, CHUNK_M);
        Wanted { key, origin, distance_m, detail: spacing(*preset, distance_m) }
    });
    patches.update(&mut shop, &paints.ground, wanted, |wanted| {
        model(world, wanted.key, wanted.detail)
    });
}

fn model(world: &World, pos: ChunkPos, step: usize) -> Model {
    let origin = to_bevy(pos.origin());
    let height = |x: i32, z: i32| world.ground(origin.x + x as f32, origin.z + z as f32);
    let palette = Palette::default();
    let mut model = Model::default();
    // One more ring of vertices than the chunk has, dropped to make the skirt.
    let side = (64 / step + 3) as i32;
    for (row, column) in (0..side * side).map(|index| (index / side, index % side)) {
        let [x, z] = [column, row].map(|at| ((at - 1) * step as i32).clamp(0, 64));
        let skirt = row.min(column) == 0 || row.max(column) == side - 1;
        let normal = Vec3::new(
            height(x - 1, z) - height(x + 1, z),
            2.0,
            height(x, z - 1) - height(x, z + 1),
        );
        let (point, normal) = (Vec3::new(x as f32, height(x, z), z as f32), normal.normalize());
        let colour = palette.colour(origin + point, normal);
        let here = model.vertex(point - Vec3::Y * SKIRT_M * f32::from(skirt), normal, colour);
        if row > 0 && column > 0 {
            let above = here - side as u32;
            model.indices.extend([above - 1, here, above, above - 1, here - 1, here]);
        }
    }
    model
}

struct Palette([LinearRgba; 5]);

impl Default for Palette {
    fn default() -> Self {
        Self([0x5f9e45, 0x86b84c, 0x3f8447, 0xb3b268, 0x8f8a7c].map(rgb))
    }
}

impl Palette {
    /// Meadow, darker in the hollows, dry on the tops, and bare where it is steep.
    fn colour(&self, point: Vec3, normal: Vec3) -> LinearRgba {
        let Self([grass, meadow, hollow, dry, rock]) = self;
        let share = |value: f32, from: f32, to: f32| ((value - from) / (to - from)).clamp(0.0, 1.0);
        let patches =
            (point.x * 0.05 + (point.z * 0.031).sin() * 2.0).sin() * (point.z * 0.043 + 1.0).sin();
        grass
            .mix(meadow, share(patches, -0.5, 0.8))
            .mix(hollow, share(point.y, -3.0, -16.0))
            .mix(dry, share(point.y, 7.0, 24.0))
            .mix(rock, share(normal.y, 0.96, 0.88))
    }
}
