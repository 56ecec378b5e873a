//! Claims, which keep strangers from what a player has made, and quotas on what one player adds.

mod history;
mod rules;

pub use history::history;
pub use rules::LandRules;

use crate::building::PieceEvent;
use crate::content::ContentError;
use crate::glam::Vec3;
use crate::items::ItemEvent;
use crate::props::WorkChange;
use crate::{Access, AccessKind, Actor, Attempt, Change, Game, PlayerId, Refusal, Scene};

/// Gives a game the sandbox's claims and quotas, which `[land]` sets, and its record of who
/// destroyed what.
pub fn add_claims(game: &mut Game) -> Result<(), ContentError> {
    game.add_section::<LandRules>()?
        .add_access_rule(keep_out_strangers)
        .add_guard(keep_to_claims)
        .add_guard(keep_to_quotas)
        .add_observer(history::record);
    Ok(())
}

fn keep_out_strangers(access: &Access) -> Result<(), Refusal> {
    let rules = LandRules::of(access.world.content());
    let (is_always_stopped, margin_m) = match access.kind {
        AccessKind::Damage => (rules.stops_damage, 0.0),
        AccessKind::Dig { radius_m } => (rules.stops_digging, radius_m),
        AccessKind::Door => (rules.locks_doors, 0.0),
        // Every claim stops building and taking.
        _ => (true, 0.0),
    };
    if !is_always_stopped && !rules.protects_offline {
        return Ok(());
    }
    for marker in access.world.markers_within(access.point, rules.claim_m + margin_m) {
        let is_friend = marker.owner == access.player || access.allies.contains(&marker.owner);
        if !is_friend && (is_always_stopped || is_offline(access, marker.owner)) {
            return Err(Refusal::Claimed);
        }
    }
    Ok(())
}

/// Whether neither a player nor any ally of theirs has been in the world for a while, so that
/// logging out ends no raid. Only the server can say so.
fn is_offline(access: &Access, owner: PlayerId) -> bool {
    let Some(mut players) = access.players() else { return false };
    let delay = LandRules::of(access.world.content()).offline_delay;
    access.since_departure(owner).is_none_or(|absence| absence >= delay)
        && !players.any(|character| character.player == owner || character.allies.contains(&owner))
}

fn keep_to_claims(attempt: &Attempt) -> Result<(), Refusal> {
    let actor = attempt.actor;
    for change in attempt.changes {
        if let Change::Work(_, WorkChange::Laid(prop)) = change
            && actor.scene.content()[prop.kind].claims()
        {
            may_claim(actor, prop.pose.position())?;
        }
        if let Some((point, kind)) = access_for(actor.scene, actor.player, change) {
            attempt.check_access(point, kind)?;
        }
    }
    Ok(())
}

/// The access that a change needs, or `None` if anyone may make it anywhere.
fn access_for(scene: Scene, player: PlayerId, change: &Change) -> Option<(Vec3, AccessKind)> {
    match *change {
        Change::Piece(slot, PieceEvent::Built(_)) => Some((slot.centre(), AccessKind::Alter)),
        Change::Piece(slot, PieceEvent::Opened(_)) => Some((slot.centre(), AccessKind::Door)),
        Change::Piece(slot, _) => {
            let is_own = scene.piece(slot).is_some_and(|piece| piece.builder == player);
            (!is_own).then_some((slot.centre(), AccessKind::Damage))
        }
        // Anyone may drop a thing, and empty a body.
        Change::Item(_, ItemEvent::Added(item)) if !item.is_placed() => None,
        Change::Item(pos, _) => {
            let kind = scene.item(pos).map(|item| &scene.content()[item.stack.item]);
            let is_body = kind.is_some_and(|kind| !kind.portable && !kind.has_a_use());
            (!is_body).then_some((pos.level(), AccessKind::Alter))
        }
        Change::Scenery(plot, _) => Some((plot.middle(), AccessKind::Alter)),
        Change::Ground(crater) => {
            Some((crater.centre(), AccessKind::Dig { radius_m: crater.radius_m() }))
        }
        // Whoever has parked in a stranger's claim can drive off again.
        Change::Work(_, WorkChange::Boarded(id)) => {
            let placed = scene.world().prop(id).filter(|placed| placed.prop.builder != player)?;
            Some((placed.centre(), AccessKind::Alter))
        }
        Change::Work(_, WorkChange::Stored(id, ..)) => {
            Some((scene.world().prop(id)?.centre(), AccessKind::Alter))
        }
        Change::Work(_, WorkChange::Laid(ref prop)) => {
            Some((prop.pose.position(), AccessKind::Alter))
        }
        _ => None,
    }
}

fn may_claim(actor: &Actor, point: Vec3) -> Result<(), Refusal> {
    let (scene, world) = (actor.scene, actor.scene.world());
    let rules = LandRules::of(scene.content());
    let is_stranger = |owner| actor.may_alter(owner).is_err();
    // A claim may stop damage, so one laid in a fight would be a shield.
    if actor.body.exposed_for().0 > 0 {
        return Err(Refusal::because("You cannot claim land so soon after an attack"));
    }
    // Nothing could reach its marker there.
    if world.water_m().is_some_and(|water_m| point.y < water_m) {
        return Err(Refusal::because("You cannot claim land from under water"));
    }
    if world.markers().filter(|marker| marker.owner == actor.player).count() >= rules.claims_each {
        return Err(Refusal::because(format!("A player may hold {} claims", rules.claims_each)));
    }
    let neighbours = world.markers_within(point, 2.0 * rules.claim_m);
    if neighbours.iter().any(|marker| is_stranger(marker.owner)) {
        return Err(Refusal::because("That would overlap someone else's claim"));
    }
    let reach = Vec3::new(rules.claim_m, 1000.0, rules.claim_m);
    let (min, max) = (point - reach, point + reach);
    let mut is_settled = false;
    scene.pieces_near(min, max, |_, piece| is_settled |= is_stranger(piece.builder));
    scene.props_near(min, max, |placed| is_settled |= is_stranger(placed.prop.builder));
    scene.items_near(min, max, |pos, _| is_settled |= world.placer(pos).is_some_and(is_stranger));
    if is_settled {
        return Err(Refusal::because("Someone else has built within this claim"));
    }
    let is_overlapped = |(_, zone): (&str, crate::zones::Zone)| {
        let area = zone.area(actor.now);
        zone.allowed().is_sheltered && area.is_near(area.centre().clamp(min, max), 0.0)
    };
    if actor.zones().iter().any(is_overlapped) {
        return Err(Refusal::because("That would overlap the safe area"));
    }
    Ok(())
}

/// A client has no counts, so only the server refuses.
fn keep_to_quotas(attempt: &Attempt) -> Result<(), Refusal> {
    let (world, player) = (attempt.actor.scene.world(), attempt.actor.player);
    let rules = LandRules::of(world.content());
    for change in attempt.changes {
        let (count, quota, what) = match change {
            Change::Piece(_, PieceEvent::Built(_)) => {
                (world.piece_count(player), rules.pieces_each, "pieces")
            }
            Change::Item(_, ItemEvent::Added(item)) if item.is_placed() => {
                (world.placed_item_count(player), rules.placed_each, "placed items")
            }
            _ => continue,
        };
        if quota > 0 && count >= quota {
            return Err(Refusal::because(format!(
                "A player may have {quota} {what} in this world"
            )));
        }
    }
    Ok(())
}
