//! Marking and locking a character, and following it with a melee weapon. Following only chooses
//! this player's own inputs, so it is predicted like any other movement.

use super::{Tools, View};
use crate::{Other, Session};
use ravelin_sim::glam::Vec3;
use ravelin_sim::movement::{Controls, Hand};
use ravelin_sim::navigation::{Map, Route, Search, Seeker};
use ravelin_sim::{CharacterId, Look, Swing};

/// The crosshair marks someone from this far, and this far beside them.
const MARK_M: f32 = 60.0;
const BESIDE_M: f32 = 0.9;
/// The tangent of about 20 degrees.
const ROUGHLY: f32 = 0.36;
/// A lock is lost beyond this.
const KEEP_M: f32 = 80.0;
const SEEKER: Seeker = Seeker { opens_doors: true, patience: 1500 };
/// What a search may do in one input, and the inputs for which its route is kept.
const BUDGET: u64 = 3000;
const KEEP_INPUTS: u64 = 30;

/// Finds a way to a point and steers along it, in a client's own copy of the world.
#[derive(Default)]
#[doc(hidden)]
pub struct Pathfinder {
    map: Map,
    route: Route,
    search: Option<Search>,
    replan_at: u64,
}

impl Pathfinder {
    /// Sets the heading and the jump of one input.
    pub fn steer(&mut self, session: &Session, goal: Vec3, controls: &mut Controls) {
        let (scene, body, now) = (session.scene(), session.body(), session.counts().inputs);
        if self.search.is_none()
            && body.grounded
            && (now >= self.replan_at || self.route.is_stuck())
        {
            // The world may have changed anywhere since the last time.
            self.map = Map::default();
            self.replan_at = now + KEEP_INPUTS;
            if !self.route.is_stuck() && self.map.is_straight(scene, body.position, goal) {
                self.route = Route::straight(goal);
            } else {
                self.search = Some(Search::new(&mut self.map, scene, SEEKER, body.position, goal));
            }
        }
        let until = self.map.spent + BUDGET;
        if let Some(search) = &mut self.search
            && let Some(route) = search.advance(&mut self.map, scene, until)
        {
            self.route = route;
            self.search = None;
            self.replan_at = now + KEEP_INPUTS;
        }
        let steering = self.route.steer(body, goal);
        (controls.heading, controls.jump) = (steering.heading, steering.jump);
    }
}

impl View {
    /// The living character under the crosshair, or just beside it, with nothing in between.
    pub fn hovered<'a>(self, session: &'a Session) -> Option<Other<'a>> {
        self.nearest(session, 0.0)
    }

    /// Whom the lock key means: the same, or else someone who is roughly ahead.
    pub(super) fn meant<'a>(self, session: &'a Session) -> Option<Other<'a>> {
        self.hovered(session).or_else(|| self.nearest(session, ROUGHLY))
    }

    fn nearest<'a>(self, session: &'a Session, slope: f32) -> Option<Other<'a>> {
        let ray = self.ray();
        let miss = |other: &Other| {
            let offset = other.figure().chest() - ray.origin;
            let along_m = offset.dot(ray.direction);
            let beside_m = (offset - ray.direction * along_m).length();
            ((0.0..MARK_M).contains(&along_m) && beside_m < BESIDE_M + slope * along_m)
                .then_some(beside_m / along_m)
        };
        let near = session.others().filter_map(|other| Some((miss(&other)?, other)));
        let seen = near.filter(|(_, other)| is_in_sight(session, ray.origin, other));
        seen.min_by(|(a, _), (b, _)| a.total_cmp(b)).map(|(_, other)| other)
    }
}

fn is_in_sight(session: &Session, origin: Vec3, other: &Other) -> bool {
    session.scene().is_clear(origin, other.figure().chest())
}

impl Tools {
    /// The character that is locked, while it lives and is near.
    pub fn locked<'a>(&self, session: &'a Session) -> Option<Other<'a>> {
        let other = session.other(self.locked?)?;
        (!other.dead && other.position.distance(session.body().position) < KEEP_M).then_some(other)
    }

    /// Locks a character, or none.
    pub fn lock(&mut self, target: Option<CharacterId>) {
        (self.locked, self.pursuit) = (target, None);
    }

    /// Whether the player's character is following its target by itself.
    pub fn is_following(&self) -> bool {
        self.pursuit.is_some()
    }

    /// Whether what is in hand is swung.
    pub(super) fn is_melee(&self, session: &Session) -> bool {
        let held = self.hand.stack(session.inventory());
        matches!(self.hand, Hand::Pickaxe | Hand::Slot(_))
            && held.is_none_or(|(_, stack)| session.game().content()[stack.item].grants::<Swing>())
    }

    /// The controls of one input: the player's own, unless the character is following its target.
    /// Any movement of the player's takes control back.
    pub fn steer(&mut self, session: &mut Session, mut controls: Controls) -> Controls {
        let target = self.locked(session).map(|other| {
            let in_sight = is_in_sight(session, session.body().eye(), &other);
            (other.position, other.figure().chest(), in_sight)
        });
        if target.is_none() || session.body().dead {
            self.locked = None;
        }
        let goes_on = self.locked.is_some()
            && self.is_melee(session)
            && controls.heading.is_none()
            && !controls.jump;
        if !goes_on {
            self.pursuit = None;
        }
        let (Some(pursuit), Some((feet, chest, in_sight))) = (&mut self.pursuit, target) else {
            return controls;
        };
        let (offset, reach_m) =
            (chest - session.body().eye(), session.game().content().pickaxe_rules().reach_m);
        controls.look = Look::along(offset);
        if !in_sight || offset.length() > reach_m * 0.65 {
            pursuit.steer(session, feet, &mut controls);
        }
        if in_sight && offset.length() < reach_m * 0.9 {
            let (look, seen_at) = (controls.look, session.seen_at(controls.look));
            // It is refused for as long as the last swing lasts.
            let _ = session.act(&Swing { look, hand: self.hand, seen_at, deliberate: false });
        }
        controls
    }
}
