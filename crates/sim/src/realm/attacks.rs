//! Carries out shots, blows and bursts, and hands their damage to whatever they meet.

use super::health::Harm;
use super::things::Doer;
use super::{Deed, Realm};
use crate::abilities::{Access, AccessKind, Attack, Damaged};
use crate::base::{ActionId, CharacterId, PlayerId, Ray, Tick};
use crate::characters::{Character, History, Moment, Rewound, Sight, boosted};
use crate::content::props::Vehicle;
use crate::mechanics::weapons::{
    Attacker, Audience, Battlefield, Burst, CraterSize, Effect, Force, blast_figures, blast_world,
    launch_timing,
};
use crate::world::change::Change;
use crate::world::craters::Crater;
use crate::world::figure::{BodyPart, Figure};
use crate::world::pieces::PieceEvent;
use crate::world::props::{Pose, PropId};
use crate::world::{Scene, Surface};
use glam::Vec3;
use std::time::Duration;

/// All of one attack's damage to one character.
struct Wound {
    figure: Figure,
    /// The best that was hit.
    part: BodyPart,
    damage: f32,
}

impl Realm {
    /// The world as a player's screen showed it, as far as their latency can explain the claim.
    pub fn as_seen_by(&self, viewer: CharacterId, claim: Moment) -> Rewound<'_> {
        self.authority(viewer).rewind(self.world.scene(), claim)
    }

    /// An explosion that is nobody's doing. It leaves no crater.
    pub fn blast(&mut self, centre: Vec3, radius_m: f32, damage: u16) {
        let force = Force { penetration_mm: f32::INFINITY, ..Force::blow(damage) };
        let crater = CraterSize::default();
        self.burst(Burst { attacker: None, centre, radius_m, force, crater });
    }

    /// Takes what there is to show since the last call.
    #[doc(hidden)]
    pub fn take_effects(&mut self) -> Vec<(Audience, Effect)> {
        std::mem::take(&mut self.effects)
    }

    /// How many projectiles are in flight.
    #[doc(hidden)]
    pub fn projectiles(&self) -> usize {
        self.flights.len()
    }

    /// Carries out an attack. `action` names it to the shooter's stand-ins.
    #[doc(hidden)]
    pub fn attack(
        &mut self,
        by: CharacterId,
        action: ActionId,
        ability: &'static str,
        attack: &Attack,
    ) {
        // A blow at a thing is how people gather and build.
        let is_work = matches!(attack, Attack::Blow(target, _) if !matches!(target, Surface::Character(..) | Surface::Vehicle(..)));
        if !is_work {
            self.expose_attacker(by);
        }
        let (Some(character), Some(attacker)) = (self.character(by), self.attacker(by)) else {
            return;
        };
        let attacker = Attacker { ability: Some(ability), ..attacker };
        match *attack {
            Attack::Blow(target, damage) => {
                self.strike(Some(attacker), &[(target, 1.0)], Force::blow(damage));
            }
            Attack::Shock(radius_m, damage) => self.shock(attacker, radius_m, damage),
            Attack::Shot(item, ref rays, seen_at) => {
                let bonus_percent = character.stats.ranged;
                let shooter = Attacker { weapon: Some(item), bonus_percent, ..attacker };
                self.shoot(shooter, character.rtt, action, rays, seen_at);
            }
        }
    }

    /// A character as the maker of an attack with no weapon.
    pub(super) fn attacker(&self, id: CharacterId) -> Option<Attacker> {
        let character = self.character(id)?;
        let from = character.body.eye();
        Some(Attacker {
            id,
            weapon: None,
            from,
            ability: None,
            allowed: self.zones().allowed(character.body.position),
            foe: character.foe,
            is_monster: character.monster.is_some(),
            bonus_percent: character.stats.melee,
        })
    }

    /// Takes the safe area's protection from a player who attacks from outside it, for a time.
    pub(super) fn expose_attacker(&mut self, id: CharacterId) {
        let rules = self.world.content().combat_rules();
        let zones =
            crate::mechanics::zones::Zones::new(self.world.content(), &self.state, self.now);
        if let Some(Character { body, .. }) = self.characters.player_mut(id)
            && !zones.allowed(body.position).is_sheltered
        {
            body.activity.exposed = rules.exposed;
        }
    }

    fn shoot(
        &mut self,
        shooter: Attacker,
        rtt: Duration,
        action: ActionId,
        rays: &[Ray],
        seen_at: Moment,
    ) {
        let content = self.content().clone();
        let Some(weapon) = shooter.weapon.and_then(|item| content.weapon(item)) else { return };
        let seen = self.as_seen_by(shooter.id, seen_at);
        if let Some(kind) = weapon.projectile.and_then(|kind| content.projectile(kind)) {
            // Only a bullet meets its targets where the shooter saw them.
            let is_bullet = kind.round.is_some();
            let sight = if is_bullet { seen.sight } else { Sight::at(self.now.0 as f64) };
            let projectiles = rays.iter().filter_map(|&ray| weapon.launch(&content, ray));
            self.flights.launch(
                shooter,
                action,
                projectiles,
                (sight, self.now, seen.except),
                launch_timing(kind, rtt),
            );
            return;
        }
        let mut ends = Vec::with_capacity(rays.len());
        let mut targets = Vec::new();
        for &ray in rays {
            let hit = seen.raycast(ray, weapon.range_m);
            ends.push(ray.at(hit.map_or(weapon.range_m, |hit| hit.distance_m)));
            if let Some(hit) = hit {
                targets.push((hit.surface, 1.0));
            }
        }
        let line = [shooter.from, *ends.first().unwrap_or(&shooter.from)];
        self.effects.push((Audience::Others(shooter.id, line), Effect::Shot(shooter.id, ends)));
        self.strike(Some(shooter), &targets, Force::of_weapon(weapon));
    }

    /// A shock has its full force all the way out, and harms nothing but other characters.
    fn shock(&mut self, attacker: Attacker, radius_m: f32, damage: u16) {
        let others = self
            .characters
            .living_figures(self.world.content())
            .filter(|figure| figure.id != attacker.id);
        let mut targets = blast_figures(self.world.scene(), others, attacker.from, radius_m);
        for (_, share) in &mut targets {
            *share = 1.0;
        }
        self.strike(Some(attacker), &targets, Force { to_things: 0, ..Force::blow(damage) });
        let effect = Effect::Shock(attacker.from, radius_m.ceil() as u8);
        self.effects.push((Audience::Near(attacker.from), effect));
    }

    /// Lets this tick's bursts reach props, pieces, scenery and the ground, in that order.
    pub(super) fn burst_on_the_world(&mut self) {
        for burst in self.bursts.take_due(self.content().debris_rules().bursts_per_tick) {
            let Burst { attacker, centre, radius_m, force, crater } = burst;
            let mut targets = blast_world(self.world.scene(), centre, radius_m);
            targets.retain(|&(target, _)| {
                let Surface::Prop(id, point) = target else { return true };
                // Its armour has a say.
                if self.parked_vehicle(id).is_some() {
                    return true;
                }
                self.attack_prop(attacker, id, point, force.to_things, |realm, damage| {
                    realm.blast_prop(id, &burst, damage)
                });
                false
            });
            self.strike_from(centre, attacker, &targets, force);
            // Whatever floor is left shields the ground.
            let down = Ray { origin: centre, direction: Vec3::NEG_Y };
            if let Some(hit) = self.world.scene().cast(down, radius_m, 0.0, false)
                && hit.surface == Surface::Terrain
            {
                self.dig(attacker, centre, crater, 1.0 - hit.distance_m / radius_m);
            }
        }
    }

    /// Throws someone on foot away from a burst, and a little upwards so that their feet do not stop it.
    fn knock_back(&mut self, figure: Figure, burst: &Burst, share: f32) {
        let speed_mps = self
            .content()
            .combat_rules()
            .knockback_mps(f32::from(burst.force.to_characters) * share);
        let is_on_foot =
            self.character(figure.id).is_some_and(|character| character.body.ride.is_none());
        let is_spared = match burst.attacker {
            Some(attacker) => self.spares(figure.id, attacker),
            None => self.is_safe_from_accidents(figure.id),
        };
        if speed_mps >= 1.0 && is_on_foot && !is_spared {
            let away = (figure.chest() - burst.centre).with_y(0.0).normalize_or_zero();
            let _ = self.push(figure.id, (away + Vec3::Y * 0.6) * speed_mps);
        }
    }

    fn blast_prop(&mut self, id: PropId, burst: &Burst, damage: u16) {
        let Burst { centre, radius_m, .. } = *burst;
        let push_mps = self.props.blast(&mut self.world, id, centre, radius_m, damage);
        self.react_to_geometry();
        if let Some(push_mps) = push_mps {
            self.props.wake(&mut self.world, id, push_mps);
        }
    }

    /// Deals each target its share of a force. One victim's pellets are one hit.
    pub(super) fn strike(
        &mut self,
        attacker: Option<Attacker>,
        targets: &[(Surface, f32)],
        force: Force,
    ) {
        let from = attacker.map_or(Vec3::NAN, |attacker| attacker.from);
        self.strike_from(from, attacker, targets, force);
    }

    /// `from` is where the force comes from, which decides how it meets armour.
    fn strike_from(
        &mut self,
        from: Vec3,
        attacker: Option<Attacker>,
        targets: &[(Surface, f32)],
        force: Force,
    ) {
        let bonus_percent = attacker.map_or(0, |attacker| attacker.bonus_percent);
        let mut wounds: Vec<Wound> = Vec::new();
        for &(target, share) in targets {
            let Surface::Character(figure, part) = target else {
                let damage = (f32::from(force.to_things) * share).round() as u16;
                if f32::from(self.armour_mm(target, from)) <= force.penetration_mm {
                    self.strike_thing(attacker, target, damage);
                }
                continue;
            };
            let part_percent = f32::from(self.content().combat_rules().part_percent[part as usize]);
            let damage =
                f32::from(boosted(force.to_characters, bonus_percent)) * share * part_percent
                    / 100.0;
            match wounds.iter_mut().find(|wound| wound.figure.id == figure.id) {
                Some(wound) => {
                    wound.part = wound.part.min(part);
                    wound.damage += damage;
                }
                None => wounds.push(Wound { figure, part, damage }),
            }
        }
        for Wound { figure, part, damage } in wounds {
            let harm =
                attacker.map_or(Harm::Accident, |attacker| Harm::Attack(attacker, figure, part));
            self.harm(figure.id, damage.round() as u16, harm);
        }
    }

    fn parked_vehicle(&self, id: PropId) -> Option<(&Vehicle, Pose)> {
        let placed = self.world.prop(id)?;
        Some((self.content().vehicle(placed.prop.kind)?, placed.pose))
    }

    /// The steel that something which comes from a point has to go through, to harm a target.
    fn armour_mm(&self, target: Surface, from: Vec3) -> u16 {
        match target {
            Surface::Vehicle(_, armour_mm) => armour_mm,
            Surface::Prop(id, point) => self.parked_vehicle(id).map_or(0, |(vehicle, pose)| {
                let (point, from) = (pose.local(point), pose.local(from));
                // A burst beside it meets it square on.
                let is_beside = from.distance(point) < 1.0;
                if is_beside {
                    vehicle.armour_at(from, Vec3::ZERO)
                } else {
                    vehicle.armour_at(point, point - from)
                }
            }),
            _ => 0,
        }
    }

    fn strike_thing(&mut self, attacker: Option<Attacker>, target: Surface, damage: u16) {
        match target {
            Surface::Vehicle(driver, _) => self.damage_vehicle(driver, attacker, damage),
            Surface::Piece(slot, _)
                if self.may_attack(attacker, slot.centre(), AccessKind::Damage) =>
            {
                let damage =
                    self.world_damage(attacker, Damaged::Piece(slot), slot.centre(), damage);
                if let Some(event) = PieceEvent::of_damage(self.scene(), slot, damage, self.now)
                    .filter(|_| damage > 0)
                {
                    self.before_attack_changes(attacker, &Change::Piece(slot, event));
                    self.change_piece_in_play(slot, event);
                }
            }
            Surface::Prop(id, point) => {
                self.attack_prop(attacker, id, point, damage, |realm, damage| {
                    realm.props.damage(&mut realm.world, id, point, damage);
                })
            }
            Surface::Scenery(plot)
                if damage > 0 && self.may_attack(attacker, plot.middle(), AccessKind::Damage) =>
            {
                if let Some(scenery) = self.scene().scenery(plot) {
                    let damage = self.world_damage(
                        attacker,
                        Damaged::Scenery(plot),
                        scenery.position(&self.world),
                        damage,
                    );
                    let total = scenery.damage.saturating_add(damage).min(scenery.kind.health);
                    if damage > 0 {
                        self.change_scenery(plot, total);
                    }
                }
            }
            _ => {}
        }
    }

    /// Has `deal` do the damage that the rules let a prop take, and tells observers if that destroys it.
    fn attack_prop(
        &mut self,
        attacker: Option<Attacker>,
        id: PropId,
        point: Vec3,
        full_damage: u16,
        deal: impl FnOnce(&mut Self, u16),
    ) {
        if !self.may_attack(attacker, point, AccessKind::Damage) {
            return;
        }
        let Some(placed) = self.world.prop(id) else { return };
        let (kind, builder, centre) = (placed.prop.kind, placed.prop.builder, placed.centre());
        let pose = placed.pose;
        let damage = self.world_damage(attacker, Damaged::Thing(placed.into()), point, full_damage);
        if damage == 0 && full_damage > 0 {
            return;
        }
        self.tell_of_things(Doer::NOBODY);
        deal(self, damage);
        self.react_to_geometry();
        self.tell_of_things(Doer::of_damage(attacker));
        if self.world.prop(id).is_none() {
            self.leave_wreck(kind, pose);
        }
        if let Some(attacker) = attacker
            && self.world.prop(id).is_none()
        {
            self.run_observers(&Deed::Wrecked { by: attacker.id, kind, builder, centre });
        }
    }

    /// Queues a weapon's crater, with a share of its depth.
    fn dig(&mut self, attacker: Option<Attacker>, point: Vec3, size: CraterSize, share: f32) {
        if size.radius_m <= 0.0 {
            return;
        }
        let radius_m = self.world.crater_radius_m(point, size.radius_m);
        if self.may_attack(attacker, point, AccessKind::Dig { radius_m }) {
            let depth_m = size.depth_m * share;
            let depth_cm = (depth_m.abs() * 100.0).ceil() as u16;
            let allowed_cm = self.world_damage(attacker, Damaged::Ground, point, depth_cm);
            if allowed_cm == 0 {
                return;
            }
            let crater = Crater::new(
                point,
                radius_m,
                depth_m * (f32::from(allowed_cm) / f32::from(depth_cm)),
            );
            self.before_attack_changes(attacker, &Change::Ground(crater));
            self.deform(crater);
        }
    }

    fn before_attack_changes(&mut self, attacker: Option<Attacker>, change: &Change) {
        if let Some(attacker) = attacker {
            self.run_observers(&Deed::Changing { by: attacker.id, change });
        }
    }

    /// Whether an attack may change the world at a point. What is nobody's doing is held only by zones.
    fn may_attack(&self, attacker: Option<Attacker>, point: Vec3, kind: AccessKind) -> bool {
        let Some(attacker) = attacker else { return self.zones().allowed(point).damage };
        // Nobody changes the world outside a shelter from inside it.
        let is_in_reach =
            !attacker.allowed.is_sheltered || self.zones().allowed(point).is_sheltered;
        is_in_reach && self.has_access(self.character(attacker.id), point, kind)
    }

    /// Whether the game's access rules let a character, or a stranger, do something at a point.
    pub(super) fn has_access(
        &self,
        who: Option<&Character>,
        point: Vec3,
        kind: AccessKind,
    ) -> bool {
        let access = Access {
            world: &self.world,
            point,
            kind,
            player: who.map_or(PlayerId::NOBODY, |character| character.player),
            allies: who.map_or(&[], |character| &character.allies),
            characters: Some(&self.characters),
            world_state: &self.state,
            now: self.now,
        };
        self.game.abilities.access_rules.check(&access).is_ok()
    }
}

impl Battlefield for Realm {
    fn scene(&self) -> Scene<'_> {
        self.world.scene()
    }

    fn history(&self) -> &History {
        &self.history
    }

    fn now(&self) -> Tick {
        self.now
    }

    fn show(&mut self, audience: Audience, effect: Effect) {
        self.effects.push((audience, effect));
    }

    fn burst(&mut self, burst: Burst) {
        let Burst { attacker, centre, radius_m, force, .. } = burst;
        let figures = self.characters.living_figures(self.world.content());
        let mut targets = blast_figures(self.world.scene(), figures, centre, radius_m);
        for &(target, share) in &targets {
            if let Surface::Character(figure, _) = target {
                self.knock_back(figure, &burst, share);
            }
        }
        targets.extend(self.blast_vehicles(centre, radius_m));
        self.strike(attacker, &targets, force);
        self.bursts.push(burst);
    }

    fn hit(&mut self, attacker: Attacker, surface: Surface, share: f32, force: Force) {
        self.strike(Some(attacker), &[(surface, share)], force);
    }

    fn dent(&mut self, attacker: Attacker, point: Vec3, size: CraterSize, share: f32) {
        self.dig(Some(attacker), point, size, share);
    }
}
