//! One square of the dashboard's map: its terrain, and what stands on it.

use super::plan::Plan;
use ravelin_server::Server;
use ravelin_sim::World;
use ravelin_sim::glam::IVec2;
use ravelin_sim::world::{CHUNK_M, Chunk, ChunkPos, WORLD_HALF_M};
use serde::Serialize;
use std::collections::BTreeMap;

/// A tile has one more sample than this on a side, so that it meets the next.
const STEPS: i32 = 64;
const HALF_M: i32 = WORLD_HALF_M as i32;
const STEPS_M: [i32; 8] = [1, 2, 4, 8, 16, 32, 64, 128];
/// With a longer step a cell is a few pixels wide, so blocks take the place of the plan.
const MAX_PLAN_STEP_M: i32 = 4;
/// A tile is made between two ticks. Its chunks share this many pieces to make its blocks from.
const MAX_PIECES_SAMPLED: usize = 1 << 15;

/// Which square, and how far apart its samples are.
#[derive(Clone, Copy)]
pub(super) struct TileId {
    /// The x and z of its north-west corner.
    corner_m: IVec2,
    step_m: i32,
}

#[derive(Serialize)]
pub(super) struct Tile {
    heights_cm: Vec<i16>,
    dug_cm: Vec<i16>,
    water_m: Option<f32>,
    /// Whether some of its props and items are still on their way from the database.
    loading: bool,
    #[serde(flatten)]
    plan: Plan,
    blocks: Vec<Block>,
}

/// A square of one step's side that has pieces in it.
#[derive(Serialize)]
struct Block {
    x: i32,
    z: i32,
    colour: [u8; 3],
}

impl TileId {
    /// `None` if there is no such step, or the square is outside the world.
    pub fn new(x: i16, z: i16, step_m: i16) -> Option<Self> {
        let step_m = STEPS_M.into_iter().find(|&known| known == i32::from(step_m))?;
        let side_m = step_m * STEPS;
        let corner_m = IVec2::new(x.into(), z.into()) * side_m;
        let is_in_world =
            corner_m.max_element() < HALF_M && corner_m.min_element() + side_m > -HALF_M;
        is_in_world.then_some(Self { corner_m, step_m })
    }

    pub fn read(self, server: &mut Server) -> Tile {
        let has_plan = self.step_m <= MAX_PLAN_STEP_M;
        let mut loading = false;
        if has_plan {
            // Where nobody is near, props and items are in the database only.
            for pos in self.chunk_positions() {
                loading |= server.request_chunk(pos);
            }
        }
        let world = server.realm().world();
        let chunks = Vec::from_iter(self.chunk_positions().filter_map(|pos| world.chunk(pos)));
        let (heights_cm, dug_cm) = self.samples().map(|at| world.vertex_cm(at.x, at.y)).unzip();
        let plan = if has_plan { Plan::of(world, &chunks) } else { Plan::default() };
        let blocks = if has_plan { Vec::new() } else { self.blocks(world, &chunks) };
        Tile { heights_cm, dug_cm, water_m: world.water_m(), loading, plan, blocks }
    }

    /// Row by row, from the north-west.
    fn samples(self) -> impl Iterator<Item = IVec2> {
        let steps = (0..=STEPS).flat_map(|z| (0..=STEPS).map(move |x| IVec2::new(x, z)));
        let edge = IVec2::splat(HALF_M);
        steps.map(move |step| (self.corner_m + step * self.step_m).clamp(-edge, edge))
    }

    fn chunk_positions(self) -> impl Iterator<Item = ChunkPos> {
        let first = self.corner_m / CHUNK_M as i32;
        let across = self.step_m * STEPS / CHUNK_M as i32;
        let row = move |z| (first.x..first.x + across).map(move |x| ChunkPos { x, z });
        (first.y..first.y + across).flat_map(row).filter(|pos| pos.is_in_world())
    }

    fn blocks(self, world: &World, chunks: &[&Chunk]) -> Vec<Block> {
        let built_on = chunks.iter().filter(|chunk| !chunk.pieces().is_empty()).count();
        let pieces_each = MAX_PIECES_SAMPLED.div_ceil(built_on.max(1));
        let mut colours = BTreeMap::new();
        for chunk in chunks {
            for (slot, piece) in chunk.pieces().iter().take(pieces_each) {
                let origin = slot.within(chunk.pos()).origin().as_ivec3();
                let corner = [origin.x, origin.z].map(|at| at - at.rem_euclid(self.step_m));
                colours.insert(corner, world.content()[piece.material].colour.0);
            }
        }
        colours.into_iter().map(|([x, z], colour)| Block { x, z, colour }).collect()
    }
}
