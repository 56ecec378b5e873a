//! Claims, which keep strangers from what a player has made, and quotas on what one player adds.

mod holdings;

pub(crate) use holdings::{Holdings, Tenure};
pub use holdings::{Loss, Marker, Verb};

use crate::building::PieceEvent;
use crate::content::Fields;
use crate::items::ItemEvent;
use crate::props::WorkChange;
use crate::{Actor, Attempt, Change, PlayerId, Realm, Refusal, World};
use glam::Vec3;

/// The `[land]` table. A quota of 0 is none.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct LandRules {
    /// A claim is a square that reaches this far from its marker, at every height.
    pub claim_m: f32,
    claims_each: usize,
    stops_damage: bool,
    stops_digging: bool,
    locks_doors: bool,
    protects_offline: bool,
    pieces_each: u32,
    placed_each: u32,
}

impl LandRules {
    pub(crate) fn read(fields: &mut Fields) -> Self {
        Self {
            claim_m: fields.number("claim_m", 4.0..=32.0),
            claims_each: fields.number("claims_each", 0..=1000),
            stops_damage: fields.required("claims_stop_damage").unwrap_or_default(),
            stops_digging: fields.required("claims_stop_digging").unwrap_or_default(),
            locks_doors: fields.required("claims_lock_doors").unwrap_or_default(),
            protects_offline: fields.required("claims_protect_offline").unwrap_or_default(),
            pieces_each: fields.number("pieces_each", 0..=100_000_000),
            placed_each: fields.number("placed_each", 0..=100_000_000),
        }
    }
}

/// What a stranger may try in a claim.
#[derive(Clone, Copy)]
pub(crate) enum Trespass {
    /// Building or taking, which every claim stops.
    Meddling,
    Damage,
    /// Within this many metres.
    Digging(f32),
    Door,
}

/// Whether a claim keeps someone from a point. Only the server knows who is offline.
pub(crate) fn is_barred(
    world: &World,
    realm: Option<&Realm>,
    is_friend: impl Fn(PlayerId) -> bool,
    point: Vec3,
    trespass: Trespass,
) -> bool {
    let rules = &world.content().land;
    let (always, margin_m) = match trespass {
        Trespass::Meddling => (true, 0.0),
        Trespass::Damage => (rules.stops_damage, 0.0),
        Trespass::Digging(radius_m) => (rules.stops_digging, radius_m),
        Trespass::Door => (rules.locks_doors, 0.0),
    };
    let is_away = |owner| {
        realm.is_some_and(|it| {
            !it.players().any(|(_, it)| it.player == owner || it.allies.contains(&owner))
        })
    };
    (always || rules.protects_offline)
        && world
            .markers_within(point, rules.claim_m + margin_m)
            .iter()
            .any(|it| !is_friend(it.owner) && (always || is_away(it.owner)))
}

impl Actor<'_> {
    pub(crate) fn may_trespass(&self, point: Vec3, trespass: Trespass) -> Result<(), Refusal> {
        let realm = self.authority.map(|(realm, _)| realm);
        let is_friend = |owner| self.may_alter(owner).is_ok();
        if is_barred(self.scene.world(), realm, is_friend, point, trespass) {
            return Err(Refusal::Claimed);
        }
        Ok(())
    }
}

/// The guard that keeps to claims and quotas.
pub fn guard(attempt: &Attempt) -> Result<(), Refusal> {
    let (actor, scene) = (attempt.actor, attempt.actor.scene);
    for change in attempt.changes {
        let (point, trespass) = match change {
            Change::Piece(slot, PieceEvent::Built(_)) => (slot.centre(), Trespass::Meddling),
            Change::Piece(slot, PieceEvent::Opened(_)) => (slot.centre(), Trespass::Door),
            Change::Piece(slot, _)
                if scene.piece(*slot).is_some_and(|it| it.builder == actor.player) =>
            {
                continue;
            }
            Change::Piece(slot, _) => (slot.centre(), Trespass::Damage),
            // Anyone may drop a thing, and empty a body.
            Change::Item(_, ItemEvent::Added(item)) if !item.is_placed() => continue,
            Change::Item(pos, _)
                if scene.item(*pos).is_some_and(|it| !scene.content()[it.stack.item].portable) =>
            {
                continue;
            }
            Change::Item(pos, _) => (pos.level(), Trespass::Meddling),
            Change::Scenery(plot, _) => (plot.middle(), Trespass::Meddling),
            Change::Ground(crater) => (crater.centre(), Trespass::Digging(crater.radius_m())),
            Change::Work(_, WorkChange::Laid(prop)) => {
                if scene.content()[prop.kind].claims() {
                    may_claim(actor, prop.pose.position())?;
                }
                (prop.pose.position(), Trespass::Meddling)
            }
            Change::Work(..) => continue,
        };
        actor.may_trespass(point, trespass)?;
    }
    within_quotas(attempt)
}

fn may_claim(actor: &Actor, point: Vec3) -> Result<(), Refusal> {
    let (world, content) = (actor.scene.world(), actor.scene.content());
    let (rules, is_stranger) = (&content.land, |owner| actor.may_alter(owner).is_err());
    let (reach, mut is_settled) = (Vec3::new(rules.claim_m, 1000.0, rules.claim_m), false);
    actor
        .scene
        .pieces_near(point - reach, point + reach, |_, it| is_settled |= is_stranger(it.builder));
    actor
        .scene
        .props_near(point - reach, point + reach, |it| is_settled |= is_stranger(it.prop.builder));
    actor.scene.items_near(point - reach, point + reach, |pos, _| {
        is_settled |= world.tenure.placer(pos).is_some_and(is_stranger)
    });
    let nearest_to_start = Vec3::ZERO.clamp(point - reach, point + reach);
    if world.tenure.markers().filter(|it| it.owner == actor.player).count() >= rules.claims_each {
        Err(Refusal::because(format!("A player may hold {} claims", rules.claims_each)))
    } else if world
        .markers_within(point, 2.0 * rules.claim_m)
        .iter()
        .any(|it| is_stranger(it.owner))
    {
        Err(Refusal::because("That would overlap someone else's claim"))
    } else if is_settled {
        Err(Refusal::because("Someone else has built within this claim"))
    } else if content.combat.is_safe(nearest_to_start) {
        Err(Refusal::because("That would overlap the safe area"))
    } else {
        Ok(())
    }
}

/// A client has no counts, so only the server refuses.
fn within_quotas(attempt: &Attempt) -> Result<(), Refusal> {
    let (world, player) = (attempt.actor.scene.world(), attempt.actor.player);
    let (rules, [pieces, placed]) = (&world.content().land, world.tenure.counts(player));
    attempt.changes.iter().try_for_each(|change| {
        let (count, most, what) = match change {
            Change::Piece(_, PieceEvent::Built(_)) => (pieces, rules.pieces_each, "pieces"),
            Change::Item(_, ItemEvent::Added(it)) if it.is_placed() => {
                (placed, rules.placed_each, "placed items")
            }
            _ => return Ok(()),
        };
        match most == 0 || count < most {
            true => Ok(()),
            false => {
                Err(Refusal::because(format!("A player may have {most} {what} in this world")))
            }
        }
    })
}
