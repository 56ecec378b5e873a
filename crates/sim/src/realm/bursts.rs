//! Explosions. Characters are hurt at once, and the world takes a few bursts in each tick.

use super::Realm;
use super::combat::Source;
use crate::craters::Crater;
use crate::land::Trespass;
use crate::weapons::{Audience, Effect, Figure, blast_figures, blast_world};
use crate::world::Surface;
use crate::{Change, Ray};
use glam::Vec3;

/// More than this many never wait: the rest burst whatever the budget.
const MOST_WAITING: usize = 4096;

#[derive(Clone, Copy)]
pub(super) struct Burst {
    pub source: Option<Source>,
    pub centre: Vec3,
    pub radius_m: f32,
    /// To characters, and to everything else.
    pub damage: [u16; 2],
    /// Its crater's radius and depth, on ground of hardness 1.
    pub crater_m: [f32; 2],
}

impl Realm {
    /// An explosion that is nobody's doing. It leaves no crater.
    pub fn blast(&mut self, centre: Vec3, radius_m: f32, damage: u16) {
        self.burst(Burst {
            source: None,
            centre,
            radius_m,
            damage: [damage; 2],
            crater_m: [0.0; 2],
        });
    }

    pub(super) fn burst(&mut self, burst: Burst) {
        let living = self.characters().filter(|(_, it)| !it.body.dead);
        let figures = living.map(|(id, it)| Figure::of(id, &it.body));
        let targets = blast_figures(self.world.scene(), figures, burst.centre, burst.radius_m);
        self.strike(burst.source, &targets, burst.damage);
        self.bursts.push_back(burst);
    }

    /// It has its full force all the way out, and harms nothing but characters.
    pub(super) fn shock(&mut self, source: Source, radius_m: f32, damage: u16) {
        let others = self.characters().filter(|(id, it)| !it.body.dead && *id != source.by);
        let figures = others.map(|(id, it)| Figure::of(id, &it.body));
        let mut targets = blast_figures(self.world.scene(), figures, source.from, radius_m);
        targets.iter_mut().for_each(|it| it.1 = 1.0);
        self.strike(Some(source), &targets, [damage, 0]);
        self.combat
            .effects
            .push((Audience::Near(source.from), Effect::Shock(source.from, radius_m.ceil() as u8)));
    }

    pub(super) fn burst_on_the_world(&mut self) {
        let over = self.bursts.len().saturating_sub(MOST_WAITING);
        let due = self.content().debris.bursts_per_tick.max(over).min(self.bursts.len());
        for burst in self.bursts.drain(..due).collect::<Vec<_>>() {
            let Burst { source, centre, radius_m, damage, crater_m } = burst;
            let mut targets = blast_world(self.world.scene(), centre, radius_m);
            for (target, _) in targets.extract_if(.., |it| matches!(it.0, Surface::Prop(..))) {
                if let Surface::Prop(id, point) = target
                    && self.may_damage(source, point)
                {
                    self.minding_work(source, id, |it| {
                        it.blast_prop(id, centre, radius_m, damage[1])
                    });
                }
            }
            self.strike(source, &targets, damage);
            // Whatever floor is left shields the ground.
            let down = Ray { origin: centre, direction: Vec3::NEG_Y };
            let hit = self.world.scene().cast(down, radius_m, 0.0, false);
            if let Some(hit) = hit.filter(|hit| hit.surface == Surface::Terrain) {
                self.dent(source, centre, crater_m, 1.0 - hit.distance_m / radius_m);
            }
        }
    }

    /// A weapon's crater, with a share of its depth.
    pub(super) fn dent(&mut self, source: Option<Source>, at: Vec3, size_m: [f32; 2], share: f32) {
        if size_m[0] > 0.0 && self.may_reach(source, at) {
            let radius_m = self.content().terrain.radius_at(self.world.generator(), at, size_m[0]);
            let crater = Crater::new(at, radius_m, size_m[1] * share);
            if !self.is_claimed_against(source, at, Trespass::Digging(radius_m)) {
                if let Some(it) = source {
                    self.note_change(it.by, &Change::Ground(crater));
                }
                self.deform(crater);
            }
        }
    }

    pub(super) fn may_damage(&self, source: Option<Source>, point: Vec3) -> bool {
        self.may_reach(source, point) && !self.is_claimed_against(source, point, Trespass::Damage)
    }

    /// Nobody changes the world outside the safe area from inside it.
    fn may_reach(&self, source: Option<Source>, point: Vec3) -> bool {
        source.is_none_or(|it| !it.from_safety) || self.content().combat.is_safe(point)
    }
}
