//! What a rival does about the goal that its game has given it, when it has nobody to fight.

use crate::{Autopilot, supplies};
use ravelin_client::Session;
use ravelin_sim::bots::Goal;
use ravelin_sim::glam::{Vec2, Vec3, Vec3Swizzles};
use ravelin_sim::items::{Item, ItemPos, Take};
use ravelin_sim::things::{Usable, Use};
use ravelin_sim::{Angle, Refusal, Rng, TICK_HZ};

/// How far it looks for loot. It keeps to its own storey, since it finds no stairs from afar.
const LOOT_SEARCH: Vec3 = Vec3::new(40.0, 2.8, 40.0);
/// From further than this, a refusal may only mean that a wall is in between.
const AT_HAND_M: f32 = 2.0;
const USE_M: f32 = 2.5;
/// It roams over this share of its circle's radius, so that it does not keep stepping out.
const ROAMED_SHARE: f32 = 0.6;
/// This far above the ground it is gliding, and no path is of use.
const ALOFT_M: f32 = 12.0;

// Times are in inputs.
const SECOND: u64 = TICK_HZ as u64;
/// Loot or a spot that takes longer than this to reach is given up.
const PATIENCE: u64 = 12 * SECOND;

/// Each field that ends in `_at` is the number of an input.
#[derive(Default)]
pub(crate) struct Errand {
    /// Where it roams to.
    spot: Option<Vec2>,
    /// What it is fetching, and all that it has taken or given up on.
    loot: Option<ItemPos>,
    tried: Vec<ItemPos>,
    gives_up_at: u64,
    searches_at: u64,
    uses_at: u64,
}

/// Whether the player is falling from high up.
pub(crate) fn is_aloft(session: &Session) -> bool {
    let body = session.body();
    let ground = session.scene().world().ground(body.position.x, body.position.z);
    !body.grounded && body.position.y > ground + ALOFT_M
}

/// Heads for the goal's middle, by a path unless it is in the air.
pub(crate) fn travel(autopilot: &mut Autopilot, session: &Session, goal: Goal) {
    if is_aloft(session) {
        let offset = (goal.at - session.body().position).xz();
        autopilot.controls.heading = Some(Angle::towards(offset));
    } else {
        let _ = autopilot.go(session, goal.at, 0.0);
    }
}

impl Errand {
    /// Decides one input.
    pub fn run(
        &mut self,
        autopilot: &mut Autopilot,
        session: &mut Session,
        goal: Goal,
        rng: &mut Rng,
    ) {
        let now = session.counts().inputs;
        if self.use_character(session, goal, now) {
            return;
        }
        if is_aloft(session) || !goal.contains(session.body().position) {
            autopilot.controls.sprint = true;
            return travel(autopilot, session, goal);
        }
        let is_busy = supplies::heal(autopilot, session)
            || goal.loots && self.fetch_loot(autopilot, session, goal, now);
        if !is_busy {
            self.roam(autopilot, session, goal, now, rng);
        }
    }

    /// False unless it is beside the character whom its goal names.
    fn use_character(&mut self, session: &mut Session, goal: Goal, now: u64) -> bool {
        let Some(id) = goal.uses else { return false };
        let feet = session.body().position;
        if !session.other(id).is_some_and(|other| other.position.distance(feet) < USE_M) {
            return false;
        }
        if now >= self.uses_at && session.act(&Use(Usable::Character(id))).is_ok() {
            self.uses_at = now + SECOND;
        }
        true
    }

    /// False if there is nothing to fetch.
    fn fetch_loot(
        &mut self,
        autopilot: &mut Autopilot,
        session: &mut Session,
        goal: Goal,
        now: u64,
    ) -> bool {
        if self.loot.is_none() && now >= self.searches_at {
            self.loot = self.nearest_loot(session, goal);
            match self.loot {
                Some(_) => self.gives_up_at = now + PATIENCE,
                None => self.searches_at = now + SECOND,
            }
        }
        let Some(pos) = self.loot else { return false };
        if now > self.gives_up_at || fetch(autopilot, session, pos) != Err(Refusal::TooSoon) {
            self.tried.push(pos);
            self.loot = None;
        }
        true
    }

    fn nearest_loot(&self, session: &Session, goal: Goal) -> Option<ItemPos> {
        let (scene, feet) = (session.scene(), session.body().position);
        let mut found = Vec::new();
        scene.items_near(feet - LOOT_SEARCH, feet + LOOT_SEARCH, |pos, item| {
            let position = item.position(scene.world(), pos);
            if goal.contains(position) && is_wanted(session, item) && !self.tried.contains(&pos) {
                found.push((position.distance(feet) as u32, pos));
            }
        });
        found.into_iter().min().map(|(_, pos)| pos)
    }

    fn roam(
        &mut self,
        autopilot: &mut Autopilot,
        session: &Session,
        goal: Goal,
        now: u64,
        rng: &mut Rng,
    ) {
        let reach_m = goal.radius_m * ROAMED_SHARE;
        self.spot.take_if(|spot| now > self.gives_up_at || spot.distance(goal.at.xz()) > reach_m);
        let spot = *self.spot.get_or_insert_with(|| {
            self.gives_up_at = now + PATIENCE;
            let direction = Vec2::from_angle(rng.between(0.0, std::f32::consts::TAU));
            goal.at.xz() + direction * rng.between(0.0, reach_m)
        });
        if autopilot.walk(session, spot).is_ok() {
            self.spot = None;
        }
    }
}

/// Any container that is nobody's, and anything loose but a second of what does not stack.
fn is_wanted(session: &Session, item: Item) -> bool {
    let content = session.game().content();
    let kind = &content[item.stack.item];
    if item.storage(content) > 0 {
        return !kind.portable;
    }
    !item.is_placed() && (kind.stack_limit > 1 || session.inventory().count(item.stack.item) == 0)
}

/// Goes to an item, and takes or empties it. It is [`Refusal::TooSoon`] until that is done.
fn fetch(autopilot: &mut Autopilot, session: &mut Session, pos: ItemPos) -> Result<(), Refusal> {
    let scene = session.scene();
    let item = scene.item(pos).ok_or(Refusal::Gone)?;
    let position = item.position(scene.world(), pos);
    let is_container = item.storage(scene.content()) > 0;
    let is_in_sight = scene.is_clear(session.body().eye(), position + Vec3::Y * 0.9);
    autopilot.controls.sprint = true;
    autopilot.go(session, position, if is_in_sight { AT_HAND_M } else { 0.0 })?;
    if is_container {
        autopilot.plunder(session)
    } else {
        session.act(&Take { pos, item: item.stack.item })
    }
}
