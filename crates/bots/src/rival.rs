//! A bot to play against. It knows only what its own client shows, and has a player's limits.

use crate::errand::{self, Errand};
use crate::foe::Foe;
use crate::manoeuvre::{Hands, Manoeuvre, Moves};
use crate::skill::Skill;
use crate::{Autopilot, supplies, to_hotbar};
use ravelin_client::Session;
use ravelin_sim::ballistics::GRAVITY_MPS2;
use ravelin_sim::bots::Goal;
use ravelin_sim::content::ItemId;
use ravelin_sim::glam::{Vec2, Vec3, Vec3Swizzles};
use ravelin_sim::movement::{Controls, Hand};
use ravelin_sim::{Angle, Look, Refusal, Rng, SlotIndex, Swing, TICK_HZ};

/// It picks a fight with a player from this far.
const PLAYER_RANGE_M: f32 = 45.0;
/// Unarmed, it would rather go on gathering.
const UNARMED_RANGE_M: f32 = 5.0;
/// Once hit, it looks much further for a while.
const ALARMED_RANGE_M: f32 = 150.0;
/// With a weapon that shoots, it keeps between these distances.
const NEAREST_SHOT_M: f32 = 7.0;
const FURTHEST_SHOT_M: f32 = 20.0;
const MELEE_M: f32 = 2.0;
/// This far above its foe, it has the high ground.
const HIGH_GROUND_M: f32 = 2.0;

/// Nobody moves this far in one input, unless a game has put them somewhere.
const TELEPORT_M: f32 = 5.0;

// Times are in inputs.
const SECOND: u64 = TICK_HZ as u64;
const ALARM_TIME: u64 = 10 * SECOND;
/// How often it looks for a better foe, and shifts its aim's error.
const THINK_EVERY: u64 = 15;
/// Gathering that has made no action for this long is given up, for a roam.
const STALL_TIME: u64 = 30 * SECOND;
const ROAM_TIME: u64 = 6 * SECOND;

/// Each field that ends in `_at` or `_until` is the number of an input.
pub(crate) struct Rival {
    skill: &'static Skill,
    autopilot: Autopilot,
    moves: Moves,
    errand: Errand,
    foe: Option<Foe>,
    /// What it shoots with. It is chosen only now and then, since a change of weapon takes time.
    weapon: Option<ItemId>,
    /// Where it was at the last input.
    feet: Vec3,
    /// Its health and shield together at the last input. A fall in it is a hit.
    vitality: u16,
    shoots_at: u64,
    manoeuvres_at: u64,
    covers_at: Option<u64>,
    gathers_at: u64,
    alarmed_until: u64,
    /// How many actions it has made, and when that last changed.
    actions: u64,
    acted_at: u64,
    /// When it was last able to walk, or had no wish to.
    moved_at: u64,
    /// Its aim's error, in shares of the skill's most.
    aim_error: Vec2,
    /// 1 or -1, for the way that it circles a foe.
    circling: f32,
}

impl Rival {
    pub fn new(skill: &'static Skill) -> Self {
        Self {
            skill,
            autopilot: Autopilot::default(),
            moves: Moves::default(),
            errand: Errand::default(),
            foe: None,
            weapon: None,
            feet: Vec3::ZERO,
            vitality: 0,
            shoots_at: 0,
            manoeuvres_at: 0,
            covers_at: None,
            gathers_at: 0,
            alarmed_until: 0,
            actions: 0,
            acted_at: 0,
            moved_at: 0,
            aim_error: Vec2::ZERO,
            circling: 1.0,
        }
    }

    /// Decides one input. With no goal and nothing better to do, it walks to `roams_to`.
    pub fn steer(&mut self, session: &mut Session, roams_to: Vec2, rng: &mut Rng) -> Controls {
        let (now, body) = (session.counts().inputs, session.body());
        if !body.is_present() || body.position.distance(self.feet) > TELEPORT_M {
            *self = Self { feet: body.position, moved_at: now, ..Self::new(self.skill) };
            return session.controls().neutral();
        }
        self.feet = body.position;
        self.autopilot.controls = self.autopilot.controls.neutral();
        self.track_foe(session, now, rng);
        self.feel_hits(session, now);

        let goal = session.goal();
        let is_astray =
            goal.is_some_and(|goal| !goal.contains(self.feet) || errand::is_aloft(session));
        // Chosen even with no player to fight, so that an old hit does not call for cover later.
        let manoeuvre = self.choose_manoeuvre(session, now, rng);
        if is_astray {
            self.moves = Moves::default();
        } else if let Some((manoeuvre, foe)) = manoeuvre.zip(self.foe)
            && !foe.is_monster
        {
            self.moves = Moves::plan(manoeuvre, session, foe.feet, self.skill);
        }
        match (self.moves.advance(session, &mut self.autopilot.controls, self.skill), self.foe) {
            (Some(Hands::Free), Some(foe)) => self.attack(session, foe, now),
            (Some(_), _) => {}
            (None, Some(foe)) => {
                match goal {
                    Some(goal) if is_astray => errand::travel(&mut self.autopilot, session, goal),
                    _ => self.close_in(session, foe, goal),
                }
                self.attack(session, foe, now);
            }
            (None, None) => {
                match goal {
                    Some(goal) => self.run_errand(session, goal, rng),
                    None => self.resupply_or_roam(session, roams_to, now),
                }
                if let Some(heading) = self.autopilot.controls.heading {
                    self.autopilot.controls.look = Look::from_radians(heading.radians(), 0.0);
                }
            }
        }
        self.break_out(session, now);
        self.autopilot.controls
    }

    /// With its weapon in hand, unless the errand needs that hand.
    fn run_errand(&mut self, session: &mut Session, goal: Goal, rng: &mut Rng) {
        self.autopilot.controls.hand = self.weapon_slot(session).map_or(Hand::Pickaxe, Hand::Slot);
        self.errand.run(&mut self.autopilot, session, goal, rng);
    }

    fn weapon_slot(&self, session: &mut Session) -> Option<SlotIndex> {
        let content = session.game().content().clone();
        to_hotbar(session, &content.item(self.weapon?)?.id).ok()
    }

    /// Follows its foe, and now and then chooses another.
    fn track_foe(&mut self, session: &Session, now: u64, rng: &mut Rng) {
        let player_range_m = match self.weapon {
            None => UNARMED_RANGE_M,
            Some(_) if now < self.alarmed_until => ALARMED_RANGE_M,
            Some(_) => PLAYER_RANGE_M,
        };
        let thinks = now.is_multiple_of(THINK_EVERY);
        let before = self.foe.map(|foe| foe.id);
        self.foe = Foe::choose(session, self.foe, thinks, player_range_m);
        if self.foe.is_some_and(|foe| Some(foe.id) != before) {
            self.shoots_at = now + self.skill.reaction;
            self.manoeuvres_at = self.manoeuvres_at.max(now + self.skill.rest / 3);
        }
        if thinks {
            self.weapon = supplies::weapon(session, self.foe);
            self.aim_error = Vec2::new(rng.between(-1.0, 1.0), rng.between(-1.0, 1.0));
            if rng.chance(0.2) {
                self.circling = -self.circling;
            }
        }
    }

    fn feel_hits(&mut self, session: &Session, now: u64) {
        let vitality = session.health() + session.shield();
        if vitality < self.vitality && !self.moves.is_building() {
            self.covers_at.get_or_insert(now + self.skill.reaction);
            self.alarmed_until = now + ALARM_TIME;
        }
        self.vitality = vitality;
    }

    fn choose_manoeuvre(
        &mut self,
        session: &Session,
        now: u64,
        rng: &mut Rng,
    ) -> Option<Manoeuvre> {
        let can_build = session.body().grounded && supplies::material(session).is_some();
        if can_build && self.covers_at.is_some_and(|due| due <= now) {
            self.covers_at = None;
            return Some(Manoeuvre::Cover);
        }
        let has_high_ground =
            self.foe.is_some_and(|foe| foe.feet.y < session.body().position.y - HIGH_GROUND_M);
        if has_high_ground || !self.moves.is_done() {
            self.manoeuvres_at = self.manoeuvres_at.max(now + self.skill.rest);
        }
        if !can_build || now < self.manoeuvres_at {
            return None;
        }
        Some(if rng.chance(0.7) { Manoeuvre::RampUp } else { Manoeuvre::Cover })
    }

    /// Circles at a distance that suits its weapon, and holds high ground if it has it. It chases
    /// nobody out of its goal.
    fn close_in(&mut self, session: &Session, foe: Foe, goal: Option<Goal>) {
        let offset = foe.feet - session.body().position;
        let is_armed = self.weapon.is_some();
        let holds_high_ground = is_armed && offset.y <= -HIGH_GROUND_M;
        let is_too_far = offset.length() > if is_armed { FURTHEST_SHOT_M } else { MELEE_M };
        let may_chase = goal.is_none_or(|goal| goal.contains(foe.feet));
        if may_chase && (!foe.is_in_line_of_fire(session) || is_too_far && !holds_high_ground) {
            self.autopilot.controls.sprint = true;
            let _ = self.autopilot.go(session, foe.feet, 0.0);
        } else if is_armed && !holds_high_ground {
            let ahead = offset.xz().normalize_or(Vec2::X);
            let retreat = if offset.length() < NEAREST_SHOT_M { ahead } else { Vec2::ZERO };
            self.autopilot.controls.heading =
                Some(Angle::towards(ahead.perp() * self.circling - retreat));
        }
    }

    fn attack(&mut self, session: &mut Session, foe: Foe, now: u64) {
        let content = session.game().content().clone();
        let eye = session.body().eye();
        let slot = self.weapon_slot(session);
        let look = self.aim(session, eye, foe, self.weapon);
        let hand = slot.map_or(Hand::Pickaxe, Hand::Slot);
        let controls = &mut self.autopilot.controls;
        controls.look = look;
        controls.hand = hand;
        controls.aim = slot.is_some() && !controls.sprint;

        if now < self.shoots_at || !foe.is_in_line_of_fire(session) || session.body().hand != hand {
            return;
        }
        let has_acted = if slot.is_some() {
            let outcome = match session.raise("fire", slot, look) {
                Some(Err(Refusal::Unloaded)) => session.raise("reload", slot, look),
                outcome => outcome,
            };
            outcome == Some(Ok(()))
        } else {
            foe.chest.distance(eye) < content.pickaxe_rules().reach_m
                && swing(session, look).is_ok()
        };
        if has_acted {
            self.shoots_at = now + self.skill.shot_gap;
        }
    }

    /// Leads the foe, allows for the projectile's drop, and then errs as its skill says.
    fn aim(&self, session: &Session, eye: Vec3, foe: Foe, weapon: Option<ItemId>) -> Look {
        let content = session.game().content();
        let projectile =
            weapon.and_then(|item| content.projectile(content.weapon(item)?.projectile?));
        let lead = projectile.map_or(Vec3::ZERO, |projectile| {
            let flight_s = foe.chest.distance(eye) / projectile.speed_mps;
            let mean_fall_mps = Vec3::Y * 0.5 * GRAVITY_MPS2 * projectile.air.gravity * flight_s;
            (foe.velocity + mean_fall_mps) * flight_s
        });
        let exact = Look::along(foe.chest + lead - eye);
        let error = self.aim_error * self.skill.error_deg.to_radians();
        Look::from_radians(exact.yaw.radians() + error.x, exact.pitch() + error.y / 2.0)
    }

    /// Heals, gathers and crafts what it lacks, or else walks towards `roams_to` for a while.
    fn resupply_or_roam(&mut self, session: &mut Session, roams_to: Vec2, now: u64) {
        let actions = session.counts().actions;
        let is_roaming = now < self.gathers_at;
        if self.actions != actions || is_roaming {
            self.actions = actions;
            self.acted_at = now;
        }
        let is_stalled = now > self.acted_at + STALL_TIME;
        if !is_roaming && (is_stalled || !supplies::fetch(&mut self.autopilot, session)) {
            self.gathers_at = now + ROAM_TIME;
        }
        if now < self.gathers_at {
            let _ = self.autopilot.walk(session, roams_to);
        }
    }

    /// Hacks through whatever has held it up for a second.
    fn break_out(&mut self, session: &mut Session, now: u64) {
        let is_moving = session.body().velocity.xz().length() > 1.0;
        let controls = &mut self.autopilot.controls;
        let Some(blocked_heading) = controls.heading.filter(|_| !is_moving) else {
            self.moved_at = now;
            return;
        };
        if now > self.moved_at + SECOND {
            controls.hand = Hand::Pickaxe;
            controls.jump = true;
            let _ = swing(session, Look::from_radians(blocked_heading.radians(), 0.0));
        }
    }
}

fn swing(session: &mut Session, look: Look) -> Result<(), Refusal> {
    let seen_at = session.seen_at(look);
    session.act(&Swing { look, hand: Hand::Pickaxe, seen_at, deliberate: true })
}
