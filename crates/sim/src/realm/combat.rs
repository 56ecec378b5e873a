//! Shots and blows, as the authority.

use super::Realm;
use super::flights::Flight;
use super::health::Harm;
use crate::building::PieceEvent;
use crate::content::ItemId;
use crate::progress::boosted;
use crate::weapons::{
    Attack, Audience, BodyPart, Effect, Figure, History, Moment, Rewound, launch_timing,
};
use crate::world::Surface;
use crate::{ActionId, Change, CharacterId, Ray};
use glam::Vec3;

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

#[derive(Default)]
pub(super) struct Combat {
    pub history: History,
    pub effects: Vec<(Audience, Effect)>,
    pub flights: Vec<Flight>,
    pub last_projectile: u32,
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

    /// Takes what there is to show since the last call.
    #[doc(hidden)]
    pub fn take_effects(&mut self) -> Vec<(Audience, Effect)> {
        std::mem::take(&mut self.combat.effects)
    }

    /// Carries out an attack. `id` names its action to the shooter's stand-ins.
    #[doc(hidden)]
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
        let projectiles = rays.iter().filter_map(|&ray| weapon.launch(&content, ray));
        self.launch(source, id, projectiles, lag_ticks, launch_timing(kind, rtt));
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
                        if let Some(it) = source {
                            self.note_change(it.by, &Change::Piece(slot, event));
                        }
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
                    if let Some(damage) = after {
                        self.change_scenery(plot, damage);
                    }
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
