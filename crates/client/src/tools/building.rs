//! The build tool, doors and repairs.

use super::placement::Recent;
use super::{Ghost, Tools, View};
use crate::Session;
use ravelin_sim::building::{Build, Door, Facing, Kind, MaterialId, Piece, Repair, Slot};
use ravelin_sim::glam::Vec3;
use ravelin_sim::movement::Hand;
use ravelin_sim::{Ray, Refusal};

/// A door opens this far ahead of someone who walks at it, so that they need not slow down.
const DOOR_AHEAD_M: f32 = 1.2;
/// For this many inputs, what a player last tried to build says what they mean by the next piece.
const RECENT_INPUTS: u64 = 40;
/// Whoever moves over 25 degrees from their view is strafing.
const STRAFE_COS: f32 = 0.9;

impl Tools {
    /// Where the piece in hand would go, and why it cannot, if it cannot.
    pub fn ghost(&self, session: &Session, view: View) -> Option<Ghost> {
        let (Hand::Blueprint(kind), None) = (self.hand, session.body().drive()) else {
            return None;
        };
        let mut ghost = self.place(session, kind, view)?;
        let refusal = session.check(&self.request(&ghost)).err();
        ghost.refusal = refusal.filter(|refusal| *refusal != Refusal::TooSoon);
        Some(ghost)
    }

    /// Builds one piece where the view puts its ghost.
    pub fn build(&mut self, session: &mut Session, kind: Kind, view: View) -> Result<(), Refusal> {
        let now = session.counts().inputs;
        if kind == Kind::Ramp {
            self.rushed_at = Some(now);
        }
        let ghost = self.place(session, kind, view).ok_or(Refusal::Unsupported)?;
        let own = Slot::cell_at(session.body().position);
        if kind == Kind::Ramp && ghost.spot.cell.with_y(own.y) == own && ghost.refusal.is_none() {
            self.ramped_under_at = Some(now);
        }
        if kind == Kind::Wall
            && let Some(onwards) = strafing_past(session, ghost.spot.facing)
        {
            self.tunnelled_at = Some((now, onwards));
        }
        session.act(&self.request(&ghost))?;
        // As one material runs out, go on in the next that there is enough of.
        let content = session.game().content();
        let affords =
            |id: MaterialId| session.inventory().count(content[id].item) >= content[id].cost;
        if !affords(self.material) {
            let next = content.materials().map(|(id, _)| id).find(|&id| affords(id));
            self.material = next.unwrap_or(self.material);
        }
        Ok(())
    }

    pub(super) fn place(&self, session: &Session, kind: Kind, view: View) -> Option<Ghost> {
        let now = session.counts().inputs;
        let is_recent =
            |at: Option<u64>| at.is_some_and(|at| (at..at + RECENT_INPUTS).contains(&now));
        let recent = Recent {
            is_rushing: is_recent(self.rushed_at),
            has_ramped_under: is_recent(self.ramped_under_at),
            tunnel: self.tunnelled_at.filter(|&(at, _)| is_recent(Some(at))).map(|(_, way)| way),
            is_holding: self.trigger && self.is_repeating,
        };
        self.blueprints[kind as usize].ghost(session, view, recent)
    }

    pub(super) fn rotate(&mut self) {
        if let Hand::Blueprint(kind) = self.hand {
            let turns = &mut self.blueprints[kind as usize].turns;
            *turns = (*turns + 1) % 4;
        } else {
            self.placing_turn = self.placing_turn.wrapping_add(super::items::PLACING_TURN);
        }
    }

    /// Goes back to the first material.
    pub fn reset_material(&mut self) {
        self.material = MaterialId::default();
    }

    pub(super) fn next_material(&mut self, session: &Session) {
        let count = session.game().content().materials().count().max(1);
        if let Hand::Blueprint(_) = self.hand {
            self.material.0 = ((usize::from(self.material.0) + 1) % count) as u8;
        }
    }

    fn request(&self, ghost: &Ghost) -> Build {
        Build { slot: ghost.spot.slot(), shape: ghost.shape, material: self.material }
    }
}

impl View {
    /// The piece that the crosshair is on. A window or a doorway counts as part of its wall.
    pub fn piece(self, session: &Session) -> Option<(Slot, Piece)> {
        session.scene().pick(self.ray(), building_reach_m(session))
    }

    /// The same, if it has a door that is within reach.
    pub(super) fn door(self, session: &Session) -> Option<Door> {
        let (slot, piece) = self.piece(session)?;
        let door = Door { slot, open: !piece.open };
        session.refusal(&door).is_none().then_some(door)
    }
}

pub(super) fn building_reach_m(session: &Session) -> f32 {
    if session.is_editing_map() {
        super::map::reach_m(session)
    } else {
        session.game().content().building_rules().reach_m
    }
}

/// The way that the player strafes, if a given side of their cell is to their left or right.
fn strafing_past(session: &Session, side: Facing) -> Option<Facing> {
    let controls = session.controls();
    let heading = controls.heading?;
    let onwards = Facing::nearest(heading);
    let strafes = heading.direction().dot(controls.look.yaw.direction()) < STRAFE_COS;
    (strafes && [1, 3].map(|turns| onwards.turned(turns)).contains(&side)).then_some(onwards)
}

pub(super) fn repair(session: &mut Session, view: View) -> Result<(), Refusal> {
    let (slot, _) = view.piece(session).ok_or(Refusal::NothingThere)?;
    session.act(&Repair { slot })
}

pub(super) fn open_door_ahead(session: &mut Session) {
    let Some(heading) = session.controls().heading else { return };
    let ray = Ray { origin: session.body().position + Vec3::Y, direction: heading.direction() };
    if let Some(slot) = session.scene().closed_door(ray, DOOR_AHEAD_M) {
        // If it is refused, the player just walks into a door.
        let _ = session.act(&Door { slot, open: true });
    }
}
