//! Whom a rival fights, as its own client shows them.

use ravelin_client::{Other, Session};
use ravelin_sim::glam::Vec3;
use ravelin_sim::world::Surface;
use ravelin_sim::{CharacterId, PlayerId, Ray, TICK_HZ};

/// It picks a fight with a monster only from nearby.
const MONSTER_RANGE_M: f32 = 10.0;
/// It hears someone from this near, and shoots at them through a map's wall.
const EARSHOT_M: f32 = 10.0;
/// The foe that it has counts as this much of their distance, so that it does not keep switching.
const LOYALTY: f32 = 0.7;
/// The share of each input's movement that goes into the estimate of a foe's velocity.
const VELOCITY_SMOOTHING: f32 = 0.2;
/// Anything faster is a teleport or a correction, which must not be led.
const FASTEST_MPS: f32 = 10.0;

/// Where a foe is drawn, and how they move.
#[derive(Clone, Copy)]
pub(crate) struct Foe {
    pub id: CharacterId,
    pub feet: Vec3,
    pub chest: Vec3,
    pub velocity: Vec3,
    pub is_monster: bool,
    pub is_driving: bool,
}

impl Foe {
    /// The nearest character in range that can be hurt. Unless `may_switch`, only `current` is
    /// considered. A rival that has a goal takes on only those whom it can hear or shoot at.
    pub fn choose(
        session: &Session,
        current: Option<Self>,
        may_switch: bool,
        player_range_m: f32,
    ) -> Option<Self> {
        let feet = session.body().position;
        let rules = session.game().content().combat_rules();
        let is_current = |other: &Other| current.is_some_and(|foe| foe.id == other.id);
        let is_fair_game = |other: &Other| {
            let is_ally = session.party().iter().any(|ally| Some(&ally.name) == other.name);
            let allows = |point| {
                let allowed = session.zones().allowed(point);
                !allowed.is_sheltered
                    && allowed.damage
                    && (rules.pvp && allowed.pvp || other.monster.is_some())
            };
            let kind = other.monster.and_then(|kind| session.game().content().monster(kind));
            !other.dead
                && !is_ally
                && !kind.is_some_and(|kind| kind.is_peaceful)
                && allows(other.position)
                && allows(feet)
        };
        let distance_m = |other: &Other| {
            other.position.distance(feet) * if is_current(other) { LOYALTY } else { 1.0 }
        };
        let range_m =
            |other: &Other| if other.monster.is_some() { MONSTER_RANGE_M } else { player_range_m };
        let has_goal = session.goal().is_some();
        let is_noticed = |other: &Other| {
            !has_goal
                || is_current(other) && !may_switch
                || other.position.distance(feet) < EARSHOT_M
                || is_in_line_of_fire(session, other.figure().chest())
        };
        let nearest = session
            .others()
            .filter(|other| may_switch || is_current(other))
            .filter(|other| distance_m(other) < range_m(other) && is_fair_game(other))
            .filter(is_noticed)
            .min_by(|a, b| distance_m(a).total_cmp(&distance_m(b)))?;

        let velocity = match current {
            Some(before) if before.id == nearest.id => {
                let latest = (nearest.position - before.feet) * TICK_HZ as f32;
                before.velocity.lerp(latest, VELOCITY_SMOOTHING).clamp_length_max(FASTEST_MPS)
            }
            _ => Vec3::ZERO,
        };
        Some(Self {
            id: nearest.id,
            feet: nearest.position,
            chest: nearest.figure().chest(),
            velocity,
            is_monster: nearest.monster.is_some(),
            is_driving: nearest.vehicle.is_some(),
        })
    }

    /// Whether a shot is worth taking.
    pub fn is_in_line_of_fire(&self, session: &Session) -> bool {
        is_in_line_of_fire(session, self.chest)
    }
}

/// A rival shoots a foe's wall down, but neither its own, nor a hill, nor a far house of the map's.
fn is_in_line_of_fire(session: &Session, point: Vec3) -> bool {
    let origin = session.body().eye();
    let (direction, length_m) = (point - origin).normalize_and_length();
    match session.scene().raycast(Ray { origin, direction }, length_m).map(|hit| hit.surface) {
        None => true,
        Some(Surface::Piece(_, piece)) if piece.builder == PlayerId::NOBODY => length_m < EARSHOT_M,
        Some(Surface::Piece(_, piece)) => piece.builder != session.player(),
        Some(_) => false,
    }
}
