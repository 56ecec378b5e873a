//! The world is drawn as patches: one mesh for each square of terrain, scenery or items. This keeps
//! them up to date, nearest first, within one budget of time for the frame.

use super::budget::Meshing;
use super::mesh_builder::MeshBuilder;
use super::paint::Paint;
use crate::base::to_bevy;
use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use ravelin::sim::glam::Vec3 as Point;
use std::hash::Hash;

/// How long a patch that is no longer wanted may wait for those that replace it.
const LINGER_FRAMES: u32 = 20;
/// After this many frames with no time for any patch, one is made all the same.
const MOST_STARVED_FRAMES: u32 = 3;

/// The level distance from a point to a square.
pub(crate) fn distance_to_square(from: Point, corner: Point, side_m: f32) -> f32 {
    let outside = (from - corner - side_m / 2.0).abs() - side_m / 2.0;
    outside.x.max(0.0).hypot(outside.z.max(0.0))
}

/// One patch that should be on screen.
pub(crate) struct Wanted<K> {
    pub key: K,
    pub origin: Point,
    pub distance_m: f32,
    /// A patch is made again when this changes.
    pub detail: usize,
}

#[derive(Default)]
struct Patch {
    /// `None` if it is out of date.
    detail: Option<usize>,
    /// `None` if there is nothing in it, or it has yet to be made.
    entity: Option<Entity>,
    /// The last frame in which it was wanted.
    seen: u32,
    made: bool,
}

/// The patches of one kind, each under a key `K` such as its square.
pub(crate) struct Patches<K> {
    drawn: HashMap<K, Patch>,
    frame: u32,
    /// Frames since one was last made, while some were waiting.
    starved: u32,
}

impl<K> Default for Patches<K> {
    fn default() -> Self {
        Self { drawn: HashMap::default(), frame: 0, starved: 0 }
    }
}

impl<K: Copy + Eq + Hash> Patches<K> {
    pub fn outdate(&mut self, key: K) {
        self.drawn.entry(key).and_modify(|patch| patch.detail = None);
    }

    pub fn outdate_all(&mut self, which: impl Fn(K) -> bool) {
        for (&key, patch) in &mut self.drawn {
            if which(key) {
                patch.detail = None;
            }
        }
    }

    /// Removes the patches that are not wanted, and makes as many of the rest as there is time for.
    pub fn update(
        &mut self,
        meshing: &mut Meshing,
        paint: &MeshMaterial3d<Paint>,
        wanted: impl Iterator<Item = Wanted<K>>,
        mut make: impl FnMut(&Wanted<K>) -> MeshBuilder,
    ) {
        self.update_painted(meshing, wanted, |patch| (make(patch), paint.clone()));
    }

    /// As [`update`](Self::update), where each patch has a paint of its own.
    pub fn update_painted(
        &mut self,
        meshing: &mut Meshing,
        wanted: impl Iterator<Item = Wanted<K>>,
        mut make: impl FnMut(&Wanted<K>) -> (MeshBuilder, MeshMaterial3d<Paint>),
    ) {
        self.frame = self.frame.wrapping_add(1);
        let mut due: Vec<Wanted<K>> = Vec::new();
        for wanted in wanted {
            let patch = self.drawn.entry(wanted.key).or_default();
            patch.seen = self.frame;
            if patch.detail != Some(wanted.detail) {
                due.push(wanted);
            }
        }
        // One that is no longer wanted stays until those that replace it are there.
        let replaced = due.iter().all(|wanted| self.drawn[&wanted.key].made);
        let linger = if replaced { 0 } else { LINGER_FRAMES };
        let gone = self.drawn.extract_if(|_, patch| self.frame.wrapping_sub(patch.seen) > linger);
        for entity in gone.filter_map(|(_, patch)| patch.entity) {
            meshing.commands.entity(entity).despawn();
        }

        due.sort_by(|a, b| a.distance_m.total_cmp(&b.distance_m));
        self.starved = if due.is_empty() { 0 } else { self.starved + 1 };
        for wanted in &due {
            // Even a machine that is always over budget gets there in the end.
            if !meshing.budget.has_time() && self.starved <= MOST_STARVED_FRAMES {
                break;
            }
            self.starved = 0;
            let patch = self.drawn.get_mut(&wanted.key).expect("a wanted patch is never removed");
            let (builder, paint) = make(wanted);
            let at = Transform::from_translation(to_bevy(wanted.origin));
            let entity = (!builder.is_empty())
                .then(|| builder.spawn(&mut meshing.commands, &mut meshing.meshes, &paint, at));
            if let Some(old) = patch.entity {
                meshing.commands.entity(old).despawn();
            }
            *patch = Patch { detail: Some(wanted.detail), entity, seen: self.frame, made: true };
        }
    }
}
