//! Digs the craters that are due, and lets all that rested on that ground settle or fall.

use super::Realm;
use crate::craters::Crater;
use crate::movement::ride_ground;
use crate::world::{ChunkEvent, floor};
use glam::Vec3;

/// Scenery topples once its ground has moved this far.
const TOPPLE_CM: i16 = 70;

impl Realm {
    /// Digs a crater, at the end of this tick or as soon as the budget allows.
    pub fn deform(&mut self, crater: Crater) {
        self.craters.push(crater);
    }

    /// How many craters and bursts are waiting for their turn.
    #[doc(hidden)]
    pub fn backlog(&self) -> usize {
        self.craters.len() + self.bursts.len()
    }

    pub(super) fn dig_craters(&mut self) {
        let mut boxes = Vec::new();
        for wanted in self.craters.take(&self.world.content().terrain) {
            let Some(crater) = self.world.fit(wanted) else { continue };
            for pos in self.world.chunks_moved_by(crater).collect::<Vec<_>>() {
                self.world.record(pos, ChunkEvent::Crater(crater));
            }
            boxes.push(self.disturbed_by(crater));
        }
        if boxes.is_empty() {
            return;
        }
        // Now, since the next step of a character whose input is late may be many ticks away.
        for body in self.characters.values_mut().map(|it| &mut it.body) {
            let feet = body.position;
            if boxes.iter().any(|[min, max]| feet.cmpge(*min).all() && feet.cmple(*max).all()) {
                ride_ground(self.world.scene(), body);
            }
        }
        let fallen = self.world.review_footings(&boxes);
        self.after_collapse(None, fallen);
        let mut rooted = Vec::new();
        for &[min, max] in &boxes {
            self.stir(min, max);
            self.monsters.map.invalidate(min, max);
            self.topple_scenery(min, max);
            self.world
                .scene()
                .props_near(min, max, |it| rooted.extend(it.prop.rooted.then_some(it.id)));
        }
        rooted.sort_unstable();
        rooted.dedup();
        rooted.into_iter().for_each(|id| self.review_roots(id));
    }

    /// A box around a crater's ground, as it is and as it was.
    fn disturbed_by(&self, crater: Crater) -> [Vec3; 2] {
        let reach = Vec3::new(1.0, 0.0, 1.0) * (crater.radius_m() + 1.0);
        let (min, max) = (crater.centre() - reach, crater.centre() + reach);
        let columns = |z| (floor(min.x)..=floor(max.x) + 1).map(move |x| (x, z));
        let vertices = (floor(min.z)..=floor(max.z) + 1).flat_map(columns);
        let heights = vertices.map(|(x, z)| f32::from(self.world.vertex_cm(x, z).0) / 100.0);
        let (low, high) = heights.fold((f32::MAX, f32::MIN), |(a, b), it| (a.min(it), b.max(it)));
        let depth_m = crater.depth_m();
        [min.with_y(low + depth_m.min(0.0) - 0.5), max.with_y(high + depth_m.max(0.0) + 0.5)]
    }

    fn topple_scenery(&mut self, min: Vec3, max: Vec3) {
        let moved_cm = |at: Vec3| self.world.vertex_cm(floor(at.x + 0.5), floor(at.z + 0.5)).1;
        let inside =
            |at: Vec3| at.with_y(min.y).cmpge(min).all() && at.with_y(min.y).cmple(max).all();
        let near = self.world.scene().scenery_near(min, max);
        let toppled = near.filter(|it| inside(it.level) && moved_cm(it.level).abs() >= TOPPLE_CM);
        for (plot, health) in toppled.map(|it| (it.plot, it.kind.health)).collect::<Vec<_>>() {
            self.change_scenery(plot, health);
        }
    }
}
