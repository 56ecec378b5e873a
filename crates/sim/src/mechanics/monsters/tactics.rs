//! One input of a monster that has somewhere to go or someone to fight.
//!
//! It keeps to a band of distance from its target. Too far, it approaches. Too close, it takes the
//! nearest reachable one of eight points around the target. Inside the band it stands and attacks.

use super::{Mind, MonsterType, UsePower};
use crate::abilities::{Abilities, Action, Cue, Granted};
use crate::base::{Angle, Look, Ray, Rng, Tick, Ticks};
use crate::characters::Moment;
use crate::inventory::SlotIndex;
use crate::mechanics::building::Door;
use crate::mechanics::melee::Swing;
use crate::mechanics::powers::{Power, PowerId};
use crate::mechanics::weapons::Fire;
use crate::movement::{Body, Controls, Hand};
use crate::navigation::{Map, Route};
use crate::world::figure::Figure;
use crate::world::pieces::nearest_anchor;
use crate::world::{Scene, Surface};
use glam::{Vec3, Vec3Swizzles};

/// It looks for its target this often.
const GLANCE_TICKS: u64 = 6;
/// It looks this often for what holds its target up.
const SURVEY_TICKS: u64 = 10 * GLANCE_TICKS;
/// From this near, it goes down a slope that it could not climb again.
const SLIDE_M: f32 = 3.0;
/// How long a route is kept: one that arrives, and one that does not.
const KEEP: [Ticks; 2] = [Ticks(45), Ticks(150)];
const REFUGE: Ticks = Ticks(30);
/// The furthest that a shot strays, as a share of its distance.
const STRAY: f32 = 0.035;

#[derive(Clone, Copy)]
pub(crate) struct Target {
    pub figure: Figure,
    pub velocity: Vec3,
}

pub(crate) struct Tactics<'a> {
    pub abilities: &'a Abilities,
    pub scene: Scene<'a>,
    pub map: &'a mut Map,
    /// The map may do no new work once it has spent this.
    pub budget: u64,
    pub rng: &'a mut Rng,
    pub now: Tick,
    /// The tick, moved by an amount that differs between monsters so that they take turns.
    pub beat: u64,
    pub kind: &'a MonsterType,
    pub body: &'a Body,
    pub mind: &'a mut Mind,
    pub controls: Controls,
    pub action: Option<Action>,
    /// Where it wants a search to.
    pub wants: Option<Vec3>,
}

impl Tactics<'_> {
    /// Walks one way and looks there, or stands.
    pub(super) fn head(&mut self, heading: Option<Angle>) {
        self.controls.heading = heading;
        if let Some(heading) = heading {
            self.controls.look = Look::from_radians(heading.radians(), 0.0);
        }
    }

    pub fn fight(&mut self, target: Target, is_hurt: bool) {
        let ([near_m, far_m], Figure { feet, .. }) = (self.kind.range_m, target.figure);
        let (distance_m, offset) =
            (feet.distance(self.body.position), target.figure.chest() - self.body.eye());
        if self.beat.is_multiple_of(GLANCE_TICKS) {
            self.mind.sees = distance_m < far_m + 10.0
                && self.scene.is_clear(self.body.eye(), target.figure.chest());
            self.use_power(distance_m, offset, is_hurt);
        }
        // It comes a little way into the band, so that a step of its target's does not undo that.
        let limit_m =
            if self.body.velocity.xz() == glam::Vec2::ZERO { far_m } else { far_m - 0.25 };
        if distance_m > limit_m || !self.mind.sees {
            self.close_in(feet, offset);
            // One that runs at the heels of its target still bites.
            if distance_m > far_m || !self.mind.sees {
                return;
            }
        } else if distance_m < near_m && self.back_off(feet) && self.kind.weapon.is_some() {
            return;
        }
        self.controls.look = Look::along(offset);
        self.attack(offset, target.velocity);
    }

    /// With no way to its target it slides down to it, or breaks what is in the way, or else what
    /// holds the target up.
    fn close_in(&mut self, feet: Vec3, offset: Vec3) {
        let scene = self.scene;
        self.mind.undermines.take_if(|&mut (slot, stood)| {
            scene.piece(slot).is_none() || stood.distance(feet) > 4.0
        });
        let support = self.mind.undermines.map(|(slot, _)| slot.centre());
        self.approach(
            support.map_or(feet, |point| point.with_y(scene.world().ground(point.x, point.z))),
        );
        let is_baffled =
            self.controls.heading.is_none() && !self.mind.is_waiting && !self.mind.route.arrives;
        if let Some(offset) = support.map(|point| point - self.body.eye()) {
            if is_baffled || offset.length() < scene.content().pickaxe_rules().reach_m {
                self.break_through(offset);
            }
        } else if is_baffled && self.mind.sees && offset.y < 0.0 && offset.xz().length() < SLIDE_M {
            self.controls.heading = Some(Angle::towards(offset.xz()));
        } else if is_baffled
            && !self.break_through(offset)
            && self.beat.is_multiple_of(SURVEY_TICKS)
        {
            self.mind.undermines = nearest_anchor(scene, feet).map(|slot| (slot, feet));
            self.mind.replan_at = self.now;
        }
    }

    pub fn approach(&mut self, goal: Vec3) {
        let (mind, from) = (&mut *self.mind, self.body.position);
        let has_moved = mind.route.goal.distance(goal) > 2.0;
        let is_due = self.now >= mind.replan_at
            && (has_moved || mind.route.is_spent() || mind.route.arrives);
        if (is_due || mind.route.is_stuck())
            && !mind.is_waiting
            && (self.body.grounded || self.body.is_swimming(self.scene.world()))
            && self.map.spent < self.budget
        {
            // Where the straight way has just failed, only a search can help.
            if !mind.route.is_stuck() && self.map.is_straight(self.scene, from, goal) {
                mind.follow(Route::straight(goal), self.now);
            } else {
                (self.wants, mind.is_waiting) = (Some(goal), true);
            }
        }
        let steering = mind.route.steer(self.body, goal);
        self.head(steering.heading);
        self.controls.jump = steering.jump;
        let Some(heading) = steering.heading else { return };
        let ahead = Ray { origin: from + Vec3::Y, direction: heading.direction() };
        if let Some(slot) = steering.door.then(|| self.scene.closed_door(ahead, 1.5)).flatten() {
            self.action = self.abilities.action(&Door { slot, open: true }).ok();
        }
    }

    /// On a floor it stays on that, and on the terrain it follows the slope.
    pub(super) fn at_own_level(&self, point: Vec3) -> Vec3 {
        point.with_y(if self.is_raised() {
            self.body.position.y
        } else {
            self.scene.world().ground(point.x, point.z)
        })
    }

    pub(super) fn is_raised(&self) -> bool {
        let own = self.body.position;
        own.y > self.scene.world().ground(own.x, own.z) + 0.5
    }

    /// False if it is cornered.
    fn back_off(&mut self, from: Vec3) -> bool {
        let own = self.body.position;
        if self.now >= self.mind.refuge.1 && self.map.spent < self.budget {
            let radius_m = self.kind.range_m[0].midpoint(self.kind.range_m[1]);
            let around = |index: usize| {
                self.at_own_level(from + Angle((index as u16) << 13).direction() * radius_m)
            };
            let mut points: [Vec3; 8] = std::array::from_fn(around);
            points.sort_by(|a, b| a.distance_squared(own).total_cmp(&b.distance_squared(own)));
            self.mind.refuge = (
                points.into_iter().find(|&point| self.map.is_straight(self.scene, own, point)),
                self.now + REFUGE,
            );
        }
        self.head(self.mind.refuge.0.map(|refuge| Angle::towards((refuge - own).xz())));
        self.controls.heading.is_some()
    }

    /// Strikes what is that way, or else what is nearest. False if nothing is in reach.
    fn break_through(&mut self, offset: Vec3) -> bool {
        if self.now < self.mind.attacks_at || !self.beat.is_multiple_of(GLANCE_TICKS) {
            return true;
        }
        let (eye, reach_m) = (self.body.eye(), self.scene.content().pickaxe_rules().reach_m);
        let around = (0..8).map(|eighth| Angle(eighth << 13).direction());
        let ways = [offset, offset.with_y(0.0)]
            .map(|way| way.normalize_or(Vec3::Y))
            .into_iter()
            .chain(around);
        let is_thing = |direction: &Vec3| {
            let hit = self.scene.raycast(Ray { origin: eye, direction: *direction }, reach_m);
            hit.is_some_and(|hit| hit.surface != Surface::Terrain)
        };
        let Some(direction) = ways.chain([Vec3::Y]).find(is_thing) else { return false };
        self.swing(Look::along(direction));
        // A way may be open now.
        self.mind.replan_at =
            self.mind.replan_at.min(self.now + Ticks(self.kind.interval.0.max(KEEP[0].0)));
        true
    }

    fn attack(&mut self, offset: Vec3, velocity: Vec3) {
        if self.now < self.mind.attacks_at || self.action.is_some() {
            return;
        }
        let content = self.scene.content();
        let Some(weapon) = self.kind.weapon.and_then(|item| content.weapon(item)) else {
            return self.swing(self.controls.look);
        };
        let flight = weapon.projectile.and_then(|kind| content.projectile(kind));
        let seconds = flight.map_or(0.0, |flight| offset.length() / flight.speed_mps);
        let drop_m = flight.map_or(0.0, |flight| 4.9 * flight.air.gravity * seconds * seconds);
        let stray =
            Vec3::from_array([(); 3].map(|()| self.rng.between(-STRAY, STRAY))) * offset.length();
        // It leads a little less than it should, so that running sideways helps.
        let look =
            Look::along(offset + velocity.with_y(0.0) * seconds * 0.7 + Vec3::Y * drop_m + stray);
        self.action = self
            .abilities
            .action(&Granted::<Fire>::new(Cue::new(SlotIndex(0), look, Moment::LATEST)))
            .ok();
        self.mind.attacks_at = self.now + self.kind.interval;
    }

    fn swing(&mut self, look: Look) {
        self.controls.look = look;
        self.action = self
            .abilities
            .action(&Swing {
                look,
                hand: Hand::Pickaxe,
                seen_at: Moment::LATEST,
                deliberate: false,
            })
            .ok();
        self.mind.attacks_at = self.now + self.kind.interval;
    }

    fn use_power(&mut self, distance_m: f32, offset: Vec3, is_hurt: bool) {
        let helps = |&id: &PowerId| {
            let power: &Power = &self.scene.content()[id];
            let needed = match power {
                _ if power.shock_m > 0.0 => distance_m < power.shock_m * 0.7,
                _ if power.heals > 0 => is_hurt,
                _ => distance_m > self.kind.range_m[1] + 2.0 && self.mind.route.is_spent(),
            };
            needed && self.mind.sees && self.body.is_ready(id.cooldown_key())
        };
        let power = self.kind.abilities.iter().copied().find(helps);
        self.action = power.and_then(|power| {
            self.abilities.action(&UsePower { power, look: Look::along(offset) }).ok()
        });
    }
}

impl Mind {
    pub fn follow(&mut self, route: Route, now: Tick) {
        (self.replan_at, self.is_waiting) = (now + KEEP[usize::from(!route.arrives)], false);
        self.route = route;
    }
}
