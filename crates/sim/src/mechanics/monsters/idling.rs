//! A monster with nobody to fight.

use super::{Goal, Tactics};
use crate::base::{Angle, CharacterId, ChunkPos, TICK_HZ};
use glam::{Vec3, Vec3Swizzles};
use rustc_hash::FxHashMap;

/// One that stands idle is moved only this often, in case its ground has gone.
const IDLE_TICKS: u64 = 8;
const STROLL_M: f32 = 6.0;

/// The players that monsters may hunt, by chunk.
pub(crate) type PlayersByChunk = FxHashMap<ChunkPos, Vec<(CharacterId, Vec3)>>;

impl Tactics<'_> {
    /// The nearest player that it senses.
    pub fn notice(&self, players: &PlayersByChunk, is_night: bool) -> Option<CharacterId> {
        let more_percent = self.scene.content().monster_rules().night_senses_percent;
        let keenness = if is_night { 1.0 + f32::from(more_percent) / 100.0 } else { 1.0 };
        let (own, senses_m) = (self.body.position, self.kind.senses_m * keenness);
        let chunks = ChunkPos::of_point(own - senses_m).up_to(ChunkPos::of_point(own + senses_m));
        let near = chunks
            .filter_map(|pos| players.get(&pos))
            .flatten()
            .filter(|(_, feet)| feet.distance(own) <= senses_m);
        let is_sensed = |&&(_, feet): &&(CharacterId, Vec3)| {
            self.kind.smells || self.scene.is_clear(self.body.eye(), feet + Vec3::Y * 1.1)
        };
        near.filter(is_sensed)
            .min_by(|a, b| a.1.distance(own).total_cmp(&b.1.distance(own)))
            .map(|&(id, _)| id)
    }

    /// Strolls now and then. False if there is no need to move it in this tick.
    pub fn idle(&mut self, stroll: Option<Vec3>) -> bool {
        let own = self.body.position;
        let is_blocked =
            self.beat.is_multiple_of(TICK_HZ.into()) && self.body.velocity.length() < 0.3;
        let stroll = match stroll {
            Some(to) => Some(to).filter(|to| to.xz().distance(own.xz()) > 0.5 && !is_blocked),
            // A stroll is straight, and would take it over the edge of a floor.
            None => (self.rng.chance(0.002) && !self.is_raised()).then(|| {
                self.mind.home
                    + Angle(self.rng.bits() as u16).direction() * self.rng.between(1.0, STROLL_M)
            }),
        };
        self.mind.goal = Goal::Idle(stroll);
        self.head(stroll.map(|to| Angle::towards((to - own).xz())));
        stroll.is_some() || self.needs_a_step()
    }

    /// Whether one that stands has to be moved in this tick.
    pub fn needs_a_step(&self) -> bool {
        self.body.velocity != Vec3::ZERO
            || !self.body.grounded
            || self.beat.is_multiple_of(IDLE_TICKS)
    }
}
