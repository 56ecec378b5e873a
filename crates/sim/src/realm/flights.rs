//! Projectiles in flight, as the authority.

use super::Realm;
use super::bursts::Burst;
use super::combat::Source;
use crate::weapons::{Audience, Effect, Impact, Moment, Projectile, ProjectileId, Rewound};
use crate::world::Surface;
use crate::{ActionId, CharacterId, TICK_SECONDS};

/// Past this many in flight, the oldest end to make room.
const MAX_PROJECTILES: usize = 50_000;
pub(super) struct Flight {
    id: ProjectileId,
    source: Source,
    projectile: Projectile,
    /// How many ticks behind the present its targets are.
    lag_ticks: f64,
    /// Whoever it last went through, who could otherwise run into it again.
    pierced: Option<CharacterId>,
    /// Until it sets off: the wait that is left, the head start that follows, and its action.
    waiting: Option<(f32, f32, (ActionId, u8))>,
}

impl Realm {
    /// How many projectiles are in flight.
    #[doc(hidden)]
    pub fn projectiles(&self) -> usize {
        self.combat.flights.len()
    }

    pub(super) fn launch(
        &mut self,
        source: Source,
        id: ActionId,
        projectiles: impl Iterator<Item = Projectile>,
        lag_ticks: f64,
        (wait_s, head_start_s): (f32, f32),
    ) {
        for (pellet, projectile) in (0..).zip(projectiles) {
            self.combat.last_projectile = self.combat.last_projectile.wrapping_add(1);
            let waiting = Some((wait_s, head_start_s, (id, pellet)));
            self.combat.flights.push(Flight {
                id: ProjectileId(self.combat.last_projectile),
                source,
                projectile,
                lag_ticks,
                pierced: None,
                waiting,
            });
        }
    }

    pub(super) fn fly_projectiles(&mut self) {
        let mut flights = std::mem::take(&mut self.combat.flights);
        flights.drain(..flights.len().saturating_sub(MAX_PROJECTILES));
        flights.retain_mut(|flight| {
            let Source { by, from, .. } = flight.source;
            let mut seconds = TICK_SECONDS;
            if let Some((wait_s, head_start_s, action)) = &mut flight.waiting {
                *wait_s -= TICK_SECONDS;
                if *wait_s > 0.0 {
                    return true;
                }
                let launched = |action| Effect::Launched(flight.id, by, flight.projectile, action);
                self.combat.effects.push((Audience::Only(by), launched(Some(*action))));
                self.combat.effects.push((Audience::Others(by, [from; 2]), launched(None)));
                (seconds, flight.waiting) = (seconds + *head_start_s, None);
            }
            // Whole ticks first, as on the clients, so that a bounce goes the same way there.
            while seconds > 1e-4 {
                if !self.fly(flight, seconds.min(TICK_SECONDS)) {
                    return false;
                }
                seconds -= TICK_SECONDS;
            }
            true
        });
        self.combat.flights = flights;
    }

    fn fly(&mut self, flight: &mut Flight, seconds: f32) -> bool {
        let (scene, mut impacts) = (self.world.scene(), Vec::new());
        let moment = Moment::from_ticks(self.now.0 as f64 - flight.lag_ticks);
        let seen = Rewound {
            scene,
            history: Some((&self.combat.history, flight.source.by)),
            moment,
            except: flight.pierced,
            players_only: flight.source.is_monster,
        };
        let meet = |surface, impact| impacts.push((surface, impact));
        let goes_on = flight.projectile.fly(
            scene,
            seconds,
            |ray, length_m| seen.raycast(ray, length_m),
            meet,
        );
        for (surface, impact) in impacts {
            if let Some(Surface::Character(figure, _)) = surface {
                flight.pierced = Some(figure.id);
            }
            self.impact(flight, surface, impact);
        }
        goes_on
    }

    fn impact(&mut self, flight: &Flight, surface: Option<Surface>, impact: Impact) {
        let (content, Source { by, from, weapon, .. }) = (self.content().clone(), flight.source);
        let Some((kind, weapon)) = content
            .projectile(flight.projectile.kind)
            .zip(weapon.and_then(|it| content.weapon(it)))
        else {
            return;
        };
        // A bullet that just runs out does so on every machine, unsaid.
        if surface.is_none() && kind.blast_m == 0.0 {
            return;
        }
        for audience in [Audience::Only(by), Audience::Others(by, [from, impact.point])] {
            self.combat
                .effects
                .push((audience, Effect::Impact(flight.id, by, flight.projectile.kind, impact)));
        }
        let damage = [weapon.damage, weapon.piece_damage];
        let crater_m = [kind.crater_m, f32::from(damage[1]) * kind.crater_cm_per_damage / 100.0];
        if kind.blast_m > 0.0 && impact.exit.is_none() {
            let (source, centre) =
                (Some(Source { from: impact.point, ..flight.source }), impact.point);
            self.burst(Burst { source, centre, radius_m: kind.blast_m, damage, crater_m });
        } else if let Some(surface) = surface {
            let share = if kind.round.is_some() {
                f32::from(impact.speed_mps) / kind.speed_mps
            } else {
                1.0
            };
            self.strike(Some(flight.source), &[(surface, share)], damage);
            if surface == Surface::Terrain && impact.exit.is_none() {
                self.dent(Some(flight.source), impact.point, crater_m, share);
            }
        }
    }
}
