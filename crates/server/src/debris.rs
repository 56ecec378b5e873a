//! Rigid bodies for the props that are moving. One that rests is taken out of the simulation, so it
//! costs nothing, and an empty simulation is never stepped.

mod admission;
mod shapes;
mod surroundings;

use admission::{Admission, Candidate};
use rapier3d::prelude::{
    ColliderBuilder, ColliderHandle, LockedAxes, PhysicsWorld, Pose as Isometry, RigidBody,
    RigidBodyBuilder, RigidBodyHandle,
};
use ravelin_sim::glam::Vec3;
use ravelin_sim::props::{Axis, Placed, Pose, PropId, PropKind};
use ravelin_sim::world::Surface;
use ravelin_sim::{CharacterId, Realm, TICK_HZ, TICK_SECONDS, Tick};
use shapes::Shapes;
use std::collections::BTreeMap;
use surroundings::Surroundings;

/// Heavier than real, as for characters, so that a fall looks as quick as theirs.
const GRAVITY_MPS2: f32 = 16.0;
const MOST_SPEED_MPS: f32 = 25.0;
/// No blow from a body at that speed makes another faster than this.
const DIVERGED_MPS: f32 = 2.0 * MOST_SPEED_MPS;
/// Losing this much speed in one tick is a landing, and having it is enough to hurt.
const HARD_MPS: f32 = 3.5;
/// A body this fast wakes those that it is about to meet.
const WAKING_MPS: f32 = 1.5;
/// A body rests once no point of it has moved `STILL_M` for `STILL_TICKS`. The allowance grows with
/// its age, so that none can rock for ever.
const STILL_M: f32 = 0.02;
const STILL_TICKS: u32 = 24;
const PATIENT_TICKS: u32 = 4 * TICK_HZ;
/// One that gains this much speed in a tick does not rest in it. It may have just lost its support, and
/// not have fallen far yet.
const STARTING_MPS: f32 = 0.01;
/// One that was slow to rest and is soon woken begins at this age, or two that are jammed together would
/// wake each other for ever. A fall is still well beyond its allowance.
const RESTLESS_AGE: u32 = 2 * PATIENT_TICKS;
/// Once it has moved this far from where it rested, whatever lay on it there is woken.
const LEFT_M: f32 = 0.05;
/// A body counts once more against the budget for each this many hulls.
const HULLS_PER_SHARE: usize = 8;
/// While the budget is full, it is shared out again once in this many ticks.
const RESHARE_TICKS: u64 = 10;

/// Where a prop rested, and its box there.
struct RestingPlace {
    pose: Pose,
    bounds: [Vec3; 2],
}

struct MovingBody {
    handle: RigidBodyHandle,
    collider: ColliderHandle,
    /// Changes whenever the prop's shape does.
    form: u64,
    /// How many times it counts against the budget.
    shares: usize,
    /// `None` once it has left.
    start: Option<RestingPlace>,
    /// Where it has lain still, and since which age.
    still_pose: Pose,
    still_since: u32,
    /// In ticks.
    age: u32,
    velocity: Vec3,
    /// Each is hurt once by one fall.
    victims: Vec<CharacterId>,
}

#[derive(Default)]
pub(crate) struct Debris {
    physics: Option<PhysicsWorld>,
    bodies: BTreeMap<PropId, MovingBody>,
    /// When each of those that were slow to rest did so. They are forgotten after `PATIENT_TICKS`.
    restless: BTreeMap<PropId, Tick>,
    surroundings: Surroundings,
    shapes: Shapes,
}

impl Debris {
    pub fn moving(&self) -> impl Iterator<Item = PropId> + '_ {
        self.bodies.keys().copied()
    }

    pub fn step(&mut self, realm: &mut Realm) {
        self.restless.retain(|_, rested| realm.now().0 < rested.0 + u64::from(PATIENT_TICKS));
        if realm.awake_props().next().is_none() {
            (self.physics, self.bodies, self.surroundings) = Default::default();
            return;
        }
        let mut physics = self.physics.take().unwrap_or_else(|| {
            let mut physics = PhysicsWorld::new();
            physics.gravity = Vec3::NEG_Y * GRAVITY_MPS2;
            physics.integration_parameters.dt = TICK_SECONDS;
            physics.integration_parameters.normalized_max_linear_velocity = MOST_SPEED_MPS;
            physics
        });
        self.follow_changes(&mut physics, realm);
        self.admit(&mut physics, realm);
        let reach = |(&id, body): (&PropId, &MovingBody)| {
            let velocity = physics.bodies[body.handle].linvel();
            debug_assert!(
                velocity.length() < DIVERGED_MPS,
                "its way would need too many colliders"
            );
            let margin = velocity.abs() * 2.0 * TICK_SECONDS + 0.3;
            realm
                .world()
                .prop(id)
                .map(|placed| [placed.bounds[0] - margin, placed.bounds[1] + margin])
        };
        let boxes: Vec<_> = self.bodies.iter().filter_map(reach).collect();
        let is_body = |id| self.bodies.contains_key(&id);
        self.surroundings.cover(&mut physics, &mut self.shapes, realm.world(), &boxes, is_body);
        physics.step();
        for body in self.bodies.values() {
            limit_speed(&mut physics.bodies[body.handle]);
        }
        for id in self.moving().collect::<Vec<_>>() {
            self.report(&mut physics, realm, id);
        }
        self.physics = Some(physics);
    }

    /// Drops the bodies that have gone or changed shape. The latter come back with their speed.
    fn follow_changes(&mut self, physics: &mut PhysicsWorld, realm: &Realm) {
        self.bodies.retain(|&id, body| {
            let Some(placed) = realm.world().prop(id).filter(|placed| placed.prop.moving) else {
                physics.remove_body(body.handle);
                return false;
            };
            let form = placed.form(realm.content());
            if form != body.form {
                body.form = form;
                physics.remove_collider(body.collider);
                body.collider = physics
                    .insert_collider(collider(&mut self.shapes, realm, placed), Some(body.handle));
                body.still_since = body.age;
            }
            true
        });
    }

    fn share_budget(&self, realm: &mut Realm) -> Admission {
        let budget = realm.content().debris_rules().active_bodies;
        let is_full = self.bodies.values().map(|body| body.shares).sum::<usize>() >= budget;
        if is_full && !realm.now().0.is_multiple_of(RESHARE_TICKS) {
            return Admission::default();
        }
        let awake: Vec<PropId> = realm.awake_props().map(|(id, _)| id).collect();
        let candidates =
            awake.into_iter().filter_map(|id| realm.world().prop(id)).map(|placed| Candidate {
                id: placed.id,
                centre: placed.centre(),
                shares: shares_of(placed),
                is_moving: self.bodies.contains_key(&placed.id),
            });
        admission::admit(candidates, budget, realm.now())
    }

    /// Starts the waiting props that the budget has room for, and passes on every push.
    fn admit(&mut self, physics: &mut PhysicsWorld, realm: &mut Realm) {
        let Admission { started, paused } = self.share_budget(realm);
        for id in paused {
            let body = self.bodies.remove(&id).expect("only a moving body is paused");
            physics.remove_body(body.handle);
            realm.push_prop(id, body.velocity);
            // Whatever lay on it must not be left behind when it goes on.
            if let Some(RestingPlace { bounds: [min, max], .. }) = body.start {
                realm.stir(min, max);
            }
        }
        for placed in started.into_iter().filter_map(|id| realm.world().prop(id)) {
            let work = realm.content()[placed.prop.kind].work.as_ref();
            let locks = work.into_iter().flat_map(|work| &work.locks).map(|&axis| lock(axis));
            let body = RigidBodyBuilder::dynamic()
                .pose(isometry(placed.pose))
                .locked_axes(locks.collect())
                .angular_damping(0.6)
                .can_sleep(false);
            let (handle, collider) =
                physics.insert(body, collider(&mut self.shapes, realm, placed));
            let age = if self.restless.contains_key(&placed.id) { RESTLESS_AGE } else { 0 };
            let body = MovingBody {
                handle,
                collider,
                form: placed.form(realm.content()),
                shares: shares_of(placed),
                start: Some(RestingPlace { pose: placed.pose, bounds: placed.bounds }),
                still_pose: placed.pose,
                still_since: age,
                age,
                velocity: Vec3::ZERO,
                victims: Vec::new(),
            };

            self.bodies.insert(placed.id, body);
        }
        for (id, push) in realm.awake_props().filter(|(_, push)| **push != Vec3::ZERO) {
            let Some(body) = self.bodies.get_mut(&id) else { continue };
            let rigid = &mut physics.bodies[body.handle];
            let is_free =
                [Axis::X, Axis::Y, Axis::Z].map(|axis| !rigid.locked_axes().contains(lock(axis)));
            let push = std::mem::take(push) * Vec3::from(is_free.map(f32::from));
            body.velocity = (rigid.linvel() + push).clamp_length_max(MOST_SPEED_MPS);
            body.still_since = body.age;
            rigid.set_linvel(body.velocity, true);
        }
    }

    /// Tells the rules what one body did in this step.
    fn report(&mut self, physics: &mut PhysicsWorld, realm: &mut Realm, id: PropId) {
        let (Some(body), Some(placed)) = (self.bodies.get_mut(&id), realm.world().prop(id)) else {
            return;
        };
        let (rigid, [min, max]) = (&mut physics.bodies[body.handle], placed.bounds);
        // Ground that is filled over a body, or that it has been pressed through, lifts it.
        let middle = rigid.center_of_mass();
        let sunk_m = realm.world().ground(middle.x, middle.z) - middle.y;
        if sunk_m > 0.0 && !rigid.locked_axes().contains(lock(Axis::Y)) {
            rigid.set_translation(rigid.translation() + Vec3::Y * (sunk_m + 0.01), true);
            rigid.set_linvel(rigid.linvel().with_y(0.0), true);
        }
        let pose = Pose::new(rigid.translation(), *rigid.rotation());
        // Three corners, so that a turn about any axis moves at least one.
        let moved_m = |from: Pose| {
            [min, max, min.with_y(max.y)]
                .map(|corner| from.place(pose.local(corner)).distance(corner))
                .into_iter()
                .fold(0.0, f32::max)
        };
        body.age += 1;
        let allowance_m = STILL_M * (1 + body.age / PATIENT_TICKS).pow(2) as f32;
        // An old body that moves further than its speed explains is trapped. It is pushed out of one
        // solid and into another, which can shake it by a metre.
        let reach_m = rigid.linvel().length() * STILL_TICKS as f32 * TICK_SECONDS;
        let is_trapped = body.age >= PATIENT_TICKS && reach_m < allowance_m;
        if moved_m(body.still_pose) > allowance_m && !is_trapped {
            body.still_pose = pose;
            body.still_since = body.age;
        }
        let left = body.start.take_if(|start| moved_m(start.pose) > LEFT_M);
        let velocity = rigid.linvel();
        let velocity_before = std::mem::replace(&mut body.velocity, velocity);
        let is_starting = velocity.length() - velocity_before.length() > STARTING_MPS;
        let sleeps = body.age - body.still_since >= STILL_TICKS && !is_starting;
        let (kind, handle, own) = (placed.prop.kind, body.handle, body.collider);

        realm.move_prop(id, pose, sleeps);
        if let Some(RestingPlace { bounds: [min, max], .. }) = left {
            realm.stir(min, max);
        }
        // One that is wedged can have a speed and yet lie still, and must not wake itself with that.
        if sleeps {
            if body.age >= PATIENT_TICKS {
                self.restless.insert(id, realm.now());
            }
            physics.remove_body(handle);
            self.bodies.remove(&id);
            return;
        }
        if velocity.length() > HARD_MPS {
            realm.crush(id, velocity.length(), &mut body.victims);
        }
        if velocity.length() > WAKING_MPS {
            let ahead = velocity * 4.0 * TICK_SECONDS;
            realm.wake_props(min.min(min + ahead), max.max(max + ahead));
        }
        let lost_mps = velocity_before.length() - velocity.length();
        if lost_mps > HARD_MPS {
            let foot = middle.with_y(min.y);
            let struck = self.surfaces_struck(physics, realm, own, kind, foot);
            realm.land_prop(id, foot, lost_mps, &struck);
        }
    }

    /// What the collider of a prop of some kind touches, as it lands at `foot`.
    fn surfaces_struck(
        &self,
        physics: &PhysicsWorld,
        realm: &Realm,
        own: ColliderHandle,
        kind: PropKind,
        foot: Vec3,
    ) -> Vec<Surface> {
        let mut struck = Vec::new();
        for pair in physics.contact_pairs_with(own).filter(|pair| pair.has_any_active_contact()) {
            let other = if pair.collider1 == own { pair.collider2 } else { pair.collider1 };
            let surface = self.surroundings.surface(other).or_else(|| {
                let (&id, _) = self.bodies.iter().find(|(_, body)| body.collider == other)?;
                Some(Surface::Prop(id, foot))
            });
            match surface {
                Some(Surface::Prop(id, _)) => match realm.world().prop(id) {
                    // A ruin does not grind itself down.
                    Some(placed) if placed.prop.kind == kind => struck.push(Surface::Terrain),
                    Some(_) => struck.push(Surface::Prop(id, foot)),
                    None => {}
                },
                Some(surface) => struck.push(surface),
                None => {}
            }
        }
        struck
    }
}

/// Rapier limits a speed while it moves a body, but not in its last pass over the contacts. Bodies that
/// are pressed into one another can come out of that at millions of metres a second.
fn limit_speed(body: &mut RigidBody) {
    if body.linvel().length() < DIVERGED_MPS {
        body.set_linvel(body.linvel().clamp_length_max(MOST_SPEED_MPS), true);
    } else {
        body.set_linvel(Vec3::ZERO, true);
        body.set_angvel(Vec3::ZERO, true);
    }
}

fn shares_of(placed: &Placed) -> usize {
    1 + placed.hulls().count() / HULLS_PER_SHARE
}

fn collider(shapes: &mut Shapes, realm: &Realm, placed: &Placed) -> ColliderBuilder {
    ColliderBuilder::new(shapes.of_prop(placed))
        .density(realm.content()[placed.prop.kind].kg_per_m3)
        .friction(0.8)
}

fn isometry(pose: Pose) -> Isometry {
    Isometry::from_parts(pose.position(), pose.rotation())
}

fn lock(axis: Axis) -> LockedAxes {
    match axis {
        Axis::X => LockedAxes::TRANSLATION_LOCKED_X,
        Axis::Y => LockedAxes::TRANSLATION_LOCKED_Y,
        Axis::Z => LockedAxes::TRANSLATION_LOCKED_Z,
        Axis::TurnX => LockedAxes::ROTATION_LOCKED_X,
        Axis::TurnY => LockedAxes::ROTATION_LOCKED_Y,
        Axis::TurnZ => LockedAxes::ROTATION_LOCKED_Z,
    }
}
