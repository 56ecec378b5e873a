//! What driven vehicles do to the rest of the world, and it to them.

use super::Realm;
use super::health::Harm;
use crate::base::{CharacterId, Ray, Refusal, Ticks};
use crate::characters::{Moment, Rewound, Sight};
use crate::content::props::{PropKind, turn};
use crate::mechanics::vehicles::{exit_point, load_cargo, parked, unload_cargo};
use crate::mechanics::weapons::{Attacker, Audience, Effect, Force, Struck};
use crate::movement::{Drive, Influence, Ride};
use crate::world::Surface;
use crate::world::figure::{BodyPart, Figure};
use crate::world::props::{Pose, Prop, PropEvent, PropId};
use glam::{Quat, Vec3};

/// A vehicle that is slower than this hurts nobody.
const RAMMING_MPS: f32 = 3.0;
/// One that pushes against a thing harms it as if at this speed, once in each `RAM_INTERVAL`.
const GRINDING_MPS: f32 = 2.0;
const RAM_INTERVAL: Ticks = Ticks(30);
/// A ram does this share of its damage to a character, and throws them up this fast.
const BODY_SHARE: f32 = 0.5;
const TOSS_MPS: f32 = 5.0;
/// The steel that a ram goes through, in millimetres.
const RAM_MM: f32 = 10.0;
/// A vehicle takes this much for each m/s that it loses at once, beyond the first few.
const CRASH_DAMAGE: f32 = 8.0;
const SAFE_CRASH_MPS: f32 = 9.0;
/// To each rider of a vehicle that is destroyed.
const WRECKING_DAMAGE: u16 = 40;

impl Realm {
    /// Parks a new vehicle on the ground at a point, turned clockwise from north by some radians.
    pub fn add_vehicle(&mut self, id: &str, level: Vec3, radians: f32) -> Result<PropId, Refusal> {
        let kind =
            self.content().prop_kind(id).filter(|&kind| self.content().vehicle(kind).is_some());
        let kind = kind.ok_or_else(|| Refusal::unknown("vehicle", id))?;
        let ground = level.with_y(self.world.ground(level.x, level.z));
        let yaw = crate::base::Angle::from_radians(radians);
        let pose = self.content().vehicle(kind).expect("it is one").pose(self.scene(), ground, yaw);
        let prop = Prop::new(self.content(), kind, pose);
        self.add_prop(prop).ok_or(if ground.is_finite() && pose.is_plausible() {
            Refusal::Crowded
        } else {
            Refusal::OutsideWorld
        })
    }

    /// Has a character get out of their vehicle, if they are in one. A driver parks it.
    pub fn dismount(&mut self, id: CharacterId) {
        let Some(character) = self.characters.get_mut(id) else { return };
        let (body, scene) = (&mut character.body, self.world.scene());
        match body.ride.take() {
            Some(Ride::Driving(drive)) => {
                let prop = parked(scene, drive, body.position);
                exit_point(scene, drive, body.position).receive(body);
                self.park(id, prop);
            }
            Some(Ride::Seated { .. }) => self.make_room(id),
            None => {}
        }
    }

    /// Takes a parked vehicle, and the goods on it, out of the world for a driver.
    pub(super) fn unpark(&mut self, driver: CharacterId, id: PropId) {
        let cargo = load_cargo(&mut self.world, id);
        if let Some(character) = self.characters.get_mut(driver) {
            character.cargo.extend(cargo);
        }
        self.props.change(&mut self.world, id, PropEvent::Removed);
        self.react_to_geometry();
    }

    /// Puts a vehicle that its driver has left into the world, or what is left of it.
    pub(super) fn park(&mut self, driver: CharacterId, prop: Prop) {
        let pose = prop.pose;
        for passenger in self.passengers_of(driver) {
            self.dismount(passenger);
        }
        self.add_prop(prop);
        self.unload(driver, pose);
    }

    fn unload(&mut self, driver: CharacterId, pose: Pose) {
        if let Some(character) = self.characters.get_mut(driver) {
            let cargo = std::mem::take(&mut character.cargo);
            character.cargo =
                unload_cargo(&mut self.world, &mut self.expiry, self.now, pose, cargo);
        }
        self.react_to_geometry();
    }

    fn passengers_of(&self, driver: CharacterId) -> Vec<CharacterId> {
        let aboard =
            self.players().filter(|(_, character)| character.body.driver() == Some(driver));
        aboard.map(|(id, _)| id).collect()
    }

    /// Carries passengers along, once everyone has moved.
    pub(super) fn carry_passengers(&mut self) {
        let seated = self.players().filter_map(|(id, character)| match character.body.ride {
            Some(Ride::Seated { driver, seat, .. }) => Some((id, driver, seat)),
            _ => None,
        });
        for (id, driver, seat) in Vec::from_iter(seated) {
            let carrier = self.character(driver).and_then(|driver| {
                let (drive, body) = (driver.body.drive()?, &driver.body);
                Some((
                    self.content().vehicle(drive.kind)?.seat(seat, body.position, drive.yaw),
                    body.velocity,
                ))
            });
            debug_assert!(carrier.is_some(), "passengers get out with their driver");
            let (Some((position, velocity)), Some(passenger)) =
                (carrier, self.characters.get_mut(id))
            else {
                continue;
            };
            // The seat is level with the vehicle's middle, and a slope may be higher there.
            passenger.body.position = crate::movement::within_world(self.world.scene(), position);
            passenger.body.velocity = velocity;
        }
    }

    /// Has each vehicle harm what it has run into.
    pub(super) fn run_rams(&mut self) {
        let mut drivers = Vec::new();
        for (id, character) in self.characters.iter_mut() {
            if let Some(Ride::Driving(drive)) = &mut character.body.ride {
                drivers.push((id, *drive));
                drive.impact_mps = 0.0;
            }
        }
        for (id, drive) in drivers {
            self.ram_characters(id, drive);
            if drive.impact_mps > 0.0 {
                self.crash(id, drive);
            }
        }
    }

    fn ram_characters(&mut self, id: CharacterId, drive: Drive) {
        let (Some(driver), Some(vehicle)) =
            (self.character(id), self.content().vehicle(drive.kind))
        else {
            return;
        };
        let (position, velocity) = (driver.body.position, driver.body.velocity.with_y(0.0));
        let damage = (vehicle.ram_damage * velocity.length() * BODY_SHARE) as u16;
        if velocity.length() < RAMMING_MPS || damage == 0 {
            return;
        }
        let reach = vehicle.half + Vec3::splat(0.3);
        let (min, max) =
            (position - reach.with_y(1.0), position + reach.with_y(2.0 * vehicle.half.y));
        let mut met: Vec<Figure> = Vec::new();
        let present =
            Rewound { sight: Sight::at(self.now.0 as f64), ..self.as_seen_by(id, Moment::LATEST) };
        present.figures_near(min, max, |figure| {
            let is_inside = figure.feet.cmpge(min).all() && figure.feet.cmple(max).all();
            if is_inside && met.iter().all(|other| other.id != figure.id) {
                met.push(figure);
            }
        });
        let Some(attacker) = self.attacker(id) else { return };
        for figure in met {
            let is_covered = self.scene().crosses_piece(attacker.from, figure.chest());
            let Some(victim) = self.characters.get_mut(figure.id) else { continue };
            if is_covered || victim.body.driver().is_some() || victim.rammed_until > self.now {
                continue;
            }
            victim.rammed_until = self.now + RAM_INTERVAL + Ticks(victim.lead.into());
            if victim.body.drive().is_some() {
                self.damage_vehicle(figure.id, Some(attacker), damage);
            } else if !self.spares(figure.id, attacker) {
                self.expose_attacker(id);
                let _ = self.influence(figure.id, Influence::Push(velocity + Vec3::Y * TOSS_MPS));
                self.harm(figure.id, damage, Harm::Attack(attacker, figure, BodyPart::Body));
            }
        }
    }

    /// A vehicle has been stopped by something solid.
    fn crash(&mut self, id: CharacterId, drive: Drive) {
        let content = self.content().clone();
        let (Some(driver), Some(vehicle)) =
            (self.characters.get_mut(id), content.vehicle(drive.kind))
        else {
            return;
        };
        if drive.impact_mps < GRINDING_MPS && driver.ground_until > self.now {
            return;
        }
        driver.ground_until = self.now + RAM_INTERVAL;
        let (position, is_reversing) =
            (driver.body.position, driver.controls.pedals.throttle() < 0.0);
        let direction = drive.yaw.direction() * if is_reversing { -1.0 } else { 1.0 };
        // A little smaller than the box that collides, so that it starts inside nothing.
        let half_m = vehicle.half.min_element() - 0.1;
        let ray = Ray { origin: position + Vec3::Y * vehicle.half.y, direction };
        let mut targets: Vec<(Surface, f32)> = Vec::new();
        for side in [-1.0, 1.0] {
            let aside = direction.cross(Vec3::Y) * side * (vehicle.half.x - half_m - 0.1);
            let hit = self.scene().boxcast(
                Ray { origin: ray.origin + aside, ..ray },
                1.5 * vehicle.half.x,
                half_m,
            );
            if let Some(surface) =
                hit.map(|hit| hit.surface).filter(|&surface| surface != Surface::Terrain)
                && targets.iter().all(|&(known, _)| !known.is_same_thing(surface))
            {
                targets.push((surface, 1.0));
            }
        }
        let to_things = (vehicle.ram_damage * drive.impact_mps.max(GRINDING_MPS)) as u16;
        if to_things > 0 {
            self.strike(
                self.attacker(id),
                &targets,
                Force { to_characters: 0, to_things, penetration_mm: RAM_MM },
            );
        }
        let own_damage = ((drive.impact_mps - SAFE_CRASH_MPS) * CRASH_DAMAGE) as u16;
        self.damage_vehicle(id, None, own_damage);
    }

    /// Damages the vehicle that a character drives. Whoever could not hurt them cannot harm it.
    pub(super) fn damage_vehicle(
        &mut self,
        driver: CharacterId,
        attacker: Option<Attacker>,
        damage: u16,
    ) {
        if damage == 0 || attacker.is_some_and(|attacker| self.spares(driver, attacker)) {
            return;
        }
        let Some(point) = self.character(driver).map(|driver| driver.body.position) else { return };
        let damage =
            self.world_damage(attacker, crate::abilities::Damaged::Vehicle(driver), point, damage);
        if damage == 0 || !self.zones().allowed(point).damage {
            return;
        }
        let Some(character) = self.characters.get_mut(driver) else { return };
        let Some(Ride::Driving(drive)) = &mut character.body.ride else { return };
        drive.damage = drive.damage.saturating_add(damage);
        let drive = *drive;
        if let Some(attacker) = attacker.filter(|attacker| attacker.id != driver) {
            character.fought_at = Some(self.now);
            let struck = Struck {
                figure: Figure::of(driver, &character.body),
                part: BodyPart::Body,
                damage,
            };
            self.effects.push((Audience::Only(driver), Effect::Hurt(attacker.from)));
            if !attacker.is_monster {
                self.effects.push((Audience::Only(attacker.id), Effect::Hit(struck)));
            }
        }
        let health = self.content()[drive.kind].work.as_ref().map_or(0, |work| work.health);
        if drive.damage >= health {
            self.wreck_driven(driver, drive, attacker);
        }
    }

    fn wreck_driven(&mut self, driver: CharacterId, drive: Drive, attacker: Option<Attacker>) {
        let mut riders = self.passengers_of(driver);
        for &passenger in &riders {
            self.dismount(passenger);
        }
        let (scene, character) =
            (self.world.scene(), self.characters.get_mut(driver).expect("they drive"));
        let body = &mut character.body;
        let pose = parked(scene, drive, body.position).pose;
        body.ride = None;
        exit_point(scene, drive, body.position).receive(body);
        self.leave_wreck(drive.kind, pose);
        self.unload(driver, pose);
        riders.push(driver);
        for rider in riders {
            let Some(figure) =
                self.character(rider).map(|character| Figure::of(rider, &character.body))
            else {
                continue;
            };
            let harm = attacker
                .map_or(Harm::Accident, |attacker| Harm::Attack(attacker, figure, BodyPart::Body));
            self.harm(rider, WRECKING_DAMAGE, harm);
        }
    }

    /// Has what is left of a vehicle added in this tick, if its type leaves anything.
    pub(super) fn leave_wreck(&mut self, kind: PropKind, pose: Pose) {
        let Some(vehicle) = self.content().vehicle(kind) else { return };
        let wreck = vehicle.wreck;
        self.wrecks.extend(wreck.map(|wreck| (wreck, pose)));
        self.effects.push((Audience::Near(pose.position()), Effect::Landed(pose.position(), 500)));
    }

    pub(super) fn add_wrecks(&mut self) {
        for (kind, pose) in std::mem::take(&mut self.wrecks) {
            let whole = Prop::new(self.content(), kind, pose);
            self.add_prop(Prop { moving: !whole.rooted, ..whole });
        }
    }

    /// The driven vehicles that a burst reaches, each with its share.
    pub(super) fn blast_vehicles(&self, centre: Vec3, radius_m: f32) -> Vec<(Surface, f32)> {
        let reached = |(id, character): (CharacterId, &crate::characters::Character)| {
            let (drive, position) = (character.body.drive()?, character.body.position);
            let vehicle = self.content().vehicle(drive.kind)?;
            let rotation: Quat = turn(drive.yaw);
            let local = rotation.inverse() * (centre - position);
            let nearest = local.clamp(vehicle.hull[0], vehicle.hull[1]);
            let share = 1.0 - nearest.distance(local) / radius_m;
            let is_reached =
                share > 0.0 && !self.scene().crosses_piece(centre, position + rotation * nearest);
            is_reached.then(|| (Surface::Vehicle(id, vehicle.armour_at(local, Vec3::ZERO)), share))
        };
        self.players().filter_map(reached).collect()
    }
}
