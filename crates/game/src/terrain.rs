//! One mesh for each chunk's ground, coarser with distance.

use crate::graphics::Preset;
use crate::model::{Model, rgb};
use crate::net::Net;
use crate::paint::Paints;
use crate::{Frame, to_bevy};
use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use ravelin::sim::World;
use ravelin::sim::world::{CHUNK_M, Chunk, ChunkPos, Heights};
use std::time::{Duration, Instant};

/// Meshing stops for the frame after this long, once the nearest chunks are there.
const BUDGET: Duration = Duration::from_micros(800);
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
    mut commands: Commands,
    mut drawn: Local<HashMap<ChunkPos, (usize, Entity)>>,
    mut meshes: ResMut<Assets<Mesh>>,
    (net, preset, paints, time): (Res<Net>, Res<Preset>, Res<Paints>, Res<Time<Real>>),
) {
    let (world, feet) = (net.session().scene().world(), net.session().body().position);
    for (_, (_, entity)) in drawn.extract_if(|&pos, _| world.chunk(pos).is_none()) {
        commands.entity(entity).despawn();
    }
    let distance_m = |chunk: &Chunk| {
        let outside = (feet - chunk.pos().origin() - CHUNK_M / 2.0).abs() - CHUNK_M / 2.0;
        outside.x.max(0.0).hypot(outside.z.max(0.0))
    };
    let wanted =
        world.chunks().map(|chunk| (distance_m(chunk), spacing(*preset, distance_m(chunk)), chunk));
    let mut wanted: Vec<_> = wanted
        .filter(|(_, step, chunk)| drawn.get(&chunk.pos()).is_none_or(|it| it.0 != *step))
        .collect();
    wanted.sort_by(|a, b| a.0.total_cmp(&b.0));

    // A slow frame can spare more, and would otherwise take many seconds to show the view.
    let (started, budget) = (Instant::now(), BUDGET.max(time.delta() / 50));
    for (_, step, chunk) in
        wanted.into_iter().take_while(|it| it.0 < 20.0 || started.elapsed() < budget)
    {
        let at = Transform::from_translation(to_bevy(chunk.pos().origin()));
        let entity = commands
            .spawn((model(world, chunk, step).upload(&mut meshes), paints.ground.clone(), at))
            .id();
        if let Some((_, old)) = drawn.insert(chunk.pos(), (step, entity)) {
            commands.entity(old).despawn();
        }
    }
}

fn model(world: &World, chunk: &Chunk, step: usize) -> Model {
    let (origin, heights) = (to_bevy(chunk.pos().origin()), chunk.heights());
    let height =
        |x: i32, z: i32| match (0..Heights::SIDE as i32).contains(&x.max(z)) && x.min(z) >= 0 {
            true => f32::from(heights.cm(x as usize, z as usize)) / 100.0,
            false => world.ground(origin.x + x as f32, origin.z + z as f32),
        };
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
