//! What the map remembers of a world: where the player has been, their beds and their pins.

use crate::base::platform;
use crate::config::{read_toml, write_toml};
use ravelin::client::Session;
use ravelin::sim::Rng;
use ravelin::sim::glam::Vec3;
use ravelin::sim::world::ChunkPos;
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;
use std::path::PathBuf;

/// The map shows the chunks within this many of one that the player has been in.
const SEEN_RINGS: u32 = 3;
pub(super) const MOST_PINS: usize = 32;

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Chart {
    /// The chunks that they have been in, by x and z.
    visited: BTreeSet<[i32; 2]>,
    /// Each is an x and a z, in metres.
    pub beds: BTreeSet<[i32; 2]>,
    pub pins: Vec<[i32; 2]>,
}

/// A chart, and the file that it is kept in.
pub(super) struct ChartFile {
    pub chart: Chart,
    saved: Chart,
    /// `None` if the file could not be read, so that it is never overwritten.
    path: Option<PathBuf>,
}

impl ChartFile {
    /// `world` tells apart the worlds that have the same land. One with no name is not saved, and
    /// nor is its chart.
    pub fn open(session: &Session, world: &str, beside_settings: impl Fn(&str) -> PathBuf) -> Self {
        let identity =
            format!("{world} {:?} {:?}", session.scene().world().generator(), session.player());
        let hash = identity.bytes().fold(0, |hash, byte| Rng::new(hash ^ u64::from(byte)).bits());
        let path = beside_settings(&format!("chart-{hash:016x}.toml"));
        let read: Result<Chart, String> =
            read_toml(&path).inspect_err(|cause| platform::complain(cause));
        let chart = read.clone().unwrap_or_default();
        Self {
            saved: chart.clone(),
            chart,
            path: (read.is_ok() && !world.is_empty()).then_some(path),
        }
    }

    pub fn save_if_changed(&mut self) {
        if let Some(path) = self.path.as_ref().filter(|_| self.chart != self.saved) {
            self.saved.clone_from(&self.chart);
            write_toml(path, &self.chart).unwrap_or_else(|cause| platform::complain(&cause));
        }
    }
}

pub(super) fn point([x, z]: [i32; 2]) -> Vec3 {
    Vec3::new(x as f32, 0.0, z as f32)
}

impl Chart {
    /// Notes where the player is, and which of their beds stand in the chunks that are in view.
    pub fn follow(&mut self, session: &Session) {
        let (scene, own) = (session.scene(), ChunkPos::of_point(session.body().position));
        self.visited.insert([own.x, own.z]);
        self.beds.retain(|&bed| scene.world().chunk(ChunkPos::of_point(point(bed))).is_none());
        let beds = scene.props().filter(|placed| {
            let work = scene.content()[placed.prop.kind].work.as_ref();
            placed.prop.builder == session.player() && work.is_some_and(|work| work.home)
        });
        self.beds.extend(beds.map(|placed| [placed.centre().x as i32, placed.centre().z as i32]));
    }

    pub fn seen(&self) -> BTreeSet<ChunkPos> {
        let visited = self.visited.iter().map(|&[x, z]| ChunkPos { x, z });
        visited.filter(|pos| pos.is_in_world()).flat_map(|pos| pos.square(SEEN_RINGS)).collect()
    }
}
