//! Shots and projectiles, as the authority.

use super::Realm;
use super::bursts::Burst;
use super::health::Harm;
use crate::building::PieceEvent;
use crate::content::ItemId;
use crate::progress::boosted;
use crate::weapons::{
    Attack, Audience, BodyPart, Effect, Figure, History, Impact, Moment, Projectile, ProjectileId,
    Rewound, launch_timing,
};
use crate::world::Surface;
use crate::{ActionId, Change, CharacterId, Ray, TICK_SECONDS};
use glam::Vec3;

/// Past this many in flight, the oldest end to make room.
const MAX_PROJECTILES: usize = 50_000;

/// Who did it, and with what.
#[derive(Clone, Copy)]
pub(super) struct Source {
    pub by: CharacterId,
    pub weapon: Option<ItemId>,
    pub from: Vec3,
    /// Whether they stood in the safe area when they did it.
    pub from_safety: bool,
    pub is_monster: bool,
    /// Per cent added to its damage to characters.
    pub power: i16,
}

struct Flight {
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

#[derive(Default)]
pub(super) struct Combat {
    pub history: History,
    pub effects: Vec<(Audience, Effect)>,
    flights: Vec<Flight>,
    last_projectile: u32,
}

impl Combat {
    pub fn forget_flights(&mut self) {
        self.flights.clear();
    }
}

impl Realm {
    /// The world as a player's screen showed it, as far as their latency can explain the claim.
    pub fn as_seen_by(&self, viewer: CharacterId, claim: Moment) -> Rewound<'_> {
        let rtt = self.character(viewer).map(|it| it.rtt).unwrap_or_default();
        let moment = self.combat.history.allow(claim, rtt, self.content().combat.rewind_max_ms);
        Rewound {
            scene: self.world.scene(),
            history: Some((&self.combat.history, viewer)),
            moment,
            except: None,
            players_only: self.character(viewer).is_some_and(|it| it.monster.is_some()),
        }
    }

    /// How many projectiles are in flight.
    pub fn projectiles(&self) -> usize {
        self.combat.flights.len()
    }

    /// Takes what there is to show since the last call.
    pub fn take_effects(&mut self) -> Vec<(Audience, Effect)> {
        std::mem::take(&mut self.combat.effects)
    }

    /// Carries out an attack. `id` names its action to the shooter's stand-ins.
    pub fn attack(&mut self, by: CharacterId, id: ActionId, attack: &Attack) {
        let (content, Some(character)) = (self.content().clone(), self.character(by)) else {
            return;
        };
        let (from, rtt) = (character.body.eye(), character.rtt);
        let (from_safety, is_monster, stats) =
            (content.combat.is_safe(from), character.monster.is_some(), character.stats);
        let blow = Source { by, weapon: None, from, from_safety, is_monster, power: stats.melee };
        let (item, rays, seen_at) = match *attack {
            Attack::Blow(target, damage) => {
                return self.strike(Some(blow), &[(target, 1.0)], [damage; 2]);
            }
            Attack::Shock(radius_m, damage) => return self.shock(blow, radius_m, damage),
            Attack::Shot(item, ref rays, seen_at) => (item, rays, seen_at),
        };
        let Some(weapon) = content.weapon(item) else { return };
        let (source, seen) = (
            Source { weapon: Some(item), power: stats.ranged, ..blow },
            self.as_seen_by(by, seen_at),
        );
        let Some(kind) = weapon.projectile.and_then(|kind| content.projectile(kind)) else {
            let hits: Vec<_> = rays.iter().map(|&ray| seen.raycast(ray, weapon.range_m)).collect();
            let end = |(ray, hit): (&Ray, &Option<crate::world::Hit>)| {
                ray.at(hit.map_or(weapon.range_m, |it| it.distance_m))
            };
            let ends: Vec<Vec3> = rays.iter().zip(&hits).map(end).collect();
            self.combat.effects.push((
                Audience::Others(by, [from, *ends.first().unwrap_or(&from)]),
                Effect::Shot(by, ends),
            ));
            let targets: Vec<_> = hits.iter().flatten().map(|hit| (hit.surface, 1.0)).collect();
            return self.strike(Some(source), &targets, [weapon.damage, weapon.piece_damage]);
        };
        let lag_ticks =
            if kind.round.is_some() { self.now.0 as f64 - seen.moment.ticks() } else { 0.0 };
        let (wait_s, head_start_s) = launch_timing(kind, rtt);
        for (pellet, projectile) in
            (0..).zip(rays.iter().filter_map(|&ray| weapon.launch(&content, ray)))
        {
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

    /// Deals shares of a damage to characters and to things. One victim's pellets are one hit.
    pub(super) fn strike(
        &mut self,
        source: Option<Source>,
        targets: &[(Surface, f32)],
        [to_body, to_thing]: [u16; 2],
    ) {
        let mut victims: Vec<(Figure, BodyPart, f32)> = Vec::new();
        for &(target, share) in targets {
            let to_thing = (f32::from(to_thing) * share).round() as u16;
            match target {
                Surface::Character(figure, part) => {
                    let damage = f32::from(boosted(to_body, source.map_or(0, |it| it.power)))
                        * share
                        * f32::from(self.content().combat.part_percent[part as usize])
                        / 100.0;
                    match victims.iter_mut().find(|it| it.0.id == figure.id) {
                        Some(victim) => {
                            (victim.1, victim.2) = (victim.1.min(part), victim.2 + damage)
                        }
                        None => victims.push((figure, part, damage)),
                    }
                }
                Surface::Piece(slot, _) if self.may_damage(source, slot.centre()) => {
                    let event = PieceEvent::of_damage(self.world.scene(), slot, to_thing, self.now);
                    if let Some(event) = event {
                        source.inspect(|it| self.note_change(it.by, &Change::Piece(slot, event)));
                        self.change_piece_in_play(slot, event);
                    }
                }
                Surface::Prop(id, point) if self.may_damage(source, point) => {
                    self.minding_work(source, id, |it| it.damage_prop(id, point, to_thing))
                }
                Surface::Scenery(plot)
                    if to_thing > 0 && self.may_damage(source, plot.middle()) =>
                {
                    let scenery = self.world.scene().scenery(plot);
                    let after =
                        scenery.map(|it| it.damage.saturating_add(to_thing).min(it.kind.health));
                    after.into_iter().for_each(|damage| self.change_scenery(plot, damage));
                }
                _ => {}
            }
        }
        for (figure, part, damage) in victims {
            let harm = source.map_or(Harm::Other, |source| Harm::Attack(source, figure, part));
            self.harm(figure.id, damage.round() as u16, harm);
        }
    }
}
