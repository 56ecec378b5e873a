//! The edit tool: drag over the tiles of a piece, or of the ghost.

use super::building::building_reach_m;
use super::{Editing, Tools, View};
use crate::Session;
use ravelin_sim::Refusal;
use ravelin_sim::building::{Edit, Slot};
use ravelin_sim::maps::MapEdit;
use ravelin_sim::movement::Hand;

impl Tools {
    /// With a blueprint in hand this edits the ghost, unless one of the player's pieces is nearer.
    pub(super) fn begin_edit(&mut self, session: &Session, view: View) -> Result<(), Refusal> {
        let content = session.game().content();
        let ghost = match self.hand {
            Hand::Blueprint(kind) => self.place(session, kind, view),
            _ => None,
        };
        let piece =
            view.piece(session).ok_or(Refusal::NothingThere).and_then(
                |(slot, piece)| match session.check(&Edit { slot, shape: piece.shape }) {
                    _ if session.is_editing_map() => Ok((slot, piece.shape)),
                    Ok(_) | Err(Refusal::TooSoon) => Ok((slot, piece.shape)),
                    Err(refusal) => Err(refusal),
                },
            );
        let distance = |slot: Slot| slot.centre().distance(view.origin);
        let ghost = ghost.filter(|ghost| match &piece {
            Ok((slot, _)) => {
                ghost.refusal.is_none() && distance(ghost.spot.slot()) < distance(*slot) - 1.0
            }
            Err(_) => true,
        });
        let (slot, shape) =
            ghost.as_ref().map_or(piece, |ghost| Ok((ghost.spot.slot(), ghost.shape)))?;
        let mut editing = Editing::new(slot, content[shape].kind, content[shape].pattern);
        editing.ghost = ghost.map(|ghost| ghost.spot);
        editing.follow(view.ray());
        (self.editing, self.trigger) = (Some(editing), false);
        Ok(())
    }

    /// Ends the edit. An invalid selection is refused and stays open, so that it can be mended.
    pub(super) fn confirm_edit(&mut self, session: &mut Session) -> Result<(), Refusal> {
        let Some(editing) = &self.editing else { return Ok(()) };
        let shape = editing.shape(&session.game().content().shapes).ok_or(Refusal::UnknownShape)?;
        let mut outcome = Ok(());
        if let Some(spot) = editing.ghost {
            self.blueprints[spot.kind as usize].pattern = editing.pattern.off(spot);
        } else if let Some(piece) =
            session.scene().piece(editing.slot).filter(|piece| piece.shape != shape)
        {
            outcome = if session.is_editing_map() {
                self.map.ask(session, MapEdit::Build(editing.slot, shape, piece.material))
            } else {
                session.act(&Edit { slot: editing.slot, shape })
            };
        }
        self.editing.take_if(|_| outcome != Err(Refusal::TooSoon));
        outcome
    }

    /// Whether a reset has anything to do. Its default key otherwise changes weapons.
    pub fn has_edit_to_reset(&self, session: &Session, view: View) -> bool {
        let (scene, content) = (session.scene(), session.game().content());
        let aimed = scene.pick(view.ray(), content.building_rules().reach_m);
        let is_edited = aimed.is_some_and(|(_, piece)| {
            let shape = &content[piece.shape];
            (0..4).all(|turns| {
                ravelin_sim::building::Pattern::whole(shape.kind).turned(turns) != shape.pattern
            })
        });
        is_edited
            || self.editing.is_some()
            || matches!(self.hand, ravelin_sim::movement::Hand::Blueprint(_))
    }

    pub(super) fn reset_piece(&mut self, session: &mut Session, view: View) -> Result<(), Refusal> {
        if self.editing.is_none() {
            self.begin_edit(session, view)?;
        }
        if let Some(editing) = &mut self.editing {
            editing.reset();
        }
        self.confirm_edit(session)
    }

    pub(super) fn drag(
        &mut self,
        session: &mut Session,
        down: bool,
        view: View,
    ) -> Result<(), Refusal> {
        let Some(editing) = &mut self.editing else { return Ok(()) };
        editing.follow(view.ray());
        if down {
            editing.press();
        } else {
            // Confirm first: it may have to wait for a cooldown, and then this runs again.
            let touched = editing.drag.as_ref().is_some_and(|(path, _)| !path.is_empty());
            let confirm = touched && self.preferences.confirm_edit_on_release;
            let outcome = if confirm { self.confirm_edit(session) } else { Ok(()) };
            if outcome != Err(Refusal::TooSoon)
                && let Some(editing) = &mut self.editing
            {
                editing.release();
            }
            return outcome;
        }
        Ok(())
    }

    /// Follows the crosshair, and ends an edit whose piece has gone or been left behind.
    pub(super) fn follow_edit(&mut self, session: &Session, view: View) {
        let content = session.game().content();
        self.editing.take_if(|editing| {
            editing.follow(view.ray());
            let piece = session.scene().piece(editing.slot);
            let stands = piece.is_some_and(|piece| content[piece.shape].kind == editing.kind);
            let far =
                editing.slot.centre().distance(session.body().eye()) > building_reach_m(session);
            far || !stands && !editing.is_of_ghost()
        });
    }
}
