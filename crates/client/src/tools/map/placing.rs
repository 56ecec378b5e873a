//! Putting down what an editor holds, and picking things up.

use super::aiming::{self, Plane};
use super::{Form, Held, MapTools, Outline, Purpose};
use crate::Session;
use crate::tools::View;
use ravelin_sim::Refusal;
use ravelin_sim::building::{CELL_M, Facing, Kind, Pattern, Shape, ShapeId, Slot, check_support};
use ravelin_sim::maps::{MapEdit, Object, ObjectKind, Stance, Target};
use ravelin_sim::scenery::Plot;
use ravelin_sim::world::Surface;

/// A click turns into a drag once the view has turned by 2 degrees, or has moved this far.
const DRAG_COS: f32 = 0.9994;
const DRAG_M: f32 = 1.0;

impl MapTools {
    pub(super) fn outline_held(&self, session: &Session, view: View) -> Option<Outline> {
        let past =
            if let Some(Target::Object(_, _, foot)) = self.moving { Some(foot) } else { None };
        let stance = || aiming::stance(session, view, (self.snaps, self.turn_deg), past);
        let surface =
            || aiming::surface(session.scene(), view.ray(), aiming::reach_m(session), None);
        match self.held.as_ref()? {
            Held::Piece(id) => {
                let (scene, (point, hit)) = (session.scene(), surface()?);
                let (_, held) = scene.content().shapes.iter().find(|(_, shape)| shape.id == *id)?;
                let slot = match hit.surface {
                    // A door or a window goes into the wall that the crosshair is on.
                    Surface::Piece(slot, piece)
                        if replaces(held, &scene.content()[piece.shape]) =>
                    {
                        slot
                    }
                    _ => aiming::slot_near(scene, held.kind, (point, hit), |slot| {
                        self.shape_in(session, view, slot)
                            .is_none_or(|shape| is_buried(session, slot, shape))
                    })?,
                };
                Some(Outline::Piece(slot, self.shape_in(session, view, slot)?, self.material))
            }
            Held::Object(object) if object.kind == ObjectKind::Scenery => {
                let point = aiming::ground(session, view)?;
                let stance = Stance::new(
                    Plot::under(point).nearest_foot(point),
                    false,
                    self.turn_deg as f32,
                );
                Some(Outline::Object(Object { stance, ..object.clone() }))
            }
            Held::Object(object) => {
                Some(Outline::Object(Object { stance: stance()?, ..object.clone() }))
            }
            Held::Ruin(id) => Some(Outline::Ruin(id.clone(), stance()?)),
            Held::Prefab(id) => {
                let (preview, (point, _)) = (session.map_editor().previews.get(id)?, surface()?);
                let cell = Slot::cell_at(point + CELL_M / 2.0)
                    .with_y(aiming::level_at(point.y) + self.lift_levels);
                Some(Outline::Prefab(preview.clone(), cell, (self.turn_deg / 90) as u8))
            }
        }
    }

    /// The held piece's shape in a slot. A ramp rises away from the editor, until they turn it.
    fn shape_in(&self, session: &Session, view: View, slot: Slot) -> Option<ShapeId> {
        let Some(Held::Piece(id)) = &self.held else { return None };
        let shapes = &session.game().content().shapes;
        let all = Vec::from_iter(
            shapes.iter().filter(|(_, shape)| shape.id == *id && shape.part == slot.part),
        );
        let (_, first) = *all.first()?;
        if first.kind == Kind::Wall {
            return Some(all[usize::from(self.piece_turns) % all.len()].0);
        }
        let is_a_turn = |pattern| (0..4).any(|turns| first.pattern.turned(turns) == pattern);
        let mirrored =
            all.iter().map(|(_, shape)| shape.pattern).find(|&pattern| !is_a_turn(pattern));
        let pattern = mirrored.filter(|_| self.piece_turns >= 4).unwrap_or(first.pattern);
        let turns = Facing::nearest(view.look.yaw) as u8 + self.piece_turns;
        shapes.find(first.kind, slot.part, pattern.turned(turns))
    }

    pub(super) fn put_down(&mut self, session: &mut Session, view: View) -> Result<(), Refusal> {
        if self.held.is_none() {
            return self.pick_up(session, view);
        }
        let edit = match self
            .outline_held(session, view)
            .ok_or(Refusal::because("Aim at something to put it on"))?
        {
            Outline::Piece(slot, shape, material) => {
                if let Some(stroke) = &mut self.stroke {
                    stroke.plane = Some((Plane(slot), slot));
                }
                MapEdit::Build(slot, shape, material)
            }
            Outline::Object(object) => match self.moving.take() {
                Some(target) => {
                    self.held = None;
                    MapEdit::Move(target, object.stance)
                }
                None if object.kind == ObjectKind::Point => {
                    self.form = Some(Form::Object(None, object));
                    return Ok(());
                }
                None => MapEdit::Place(object),
            },
            Outline::Ruin(id, stance) => MapEdit::PlaceRuin(id, stance),
            Outline::Prefab(_, cell, quarters) => {
                let Some(Held::Prefab(prefab)) = self.held.clone() else {
                    unreachable!("it is what is held")
                };
                MapEdit::Paste { prefab, cell, quarters }
            }
            Outline::Circle(..) | Outline::Box(_) | Outline::Zone(_) => {
                unreachable!("none is held")
            }
        };
        self.go_on(session, edit)
    }

    /// Lays more pieces in the plane of the first, where the crosshair passes.
    pub(super) fn drag_pieces(&mut self, session: &mut Session, view: View) -> Result<(), Refusal> {
        let Some((began, (plane, last))) =
            self.stroke.as_ref().and_then(|stroke| Some((stroke.began, stroke.plane?)))
        else {
            return Ok(());
        };
        let is_click = began.look.direction().dot(view.look.direction()) > DRAG_COS
            && began.origin.distance(view.origin) < DRAG_M;
        let slot = plane
            .slot_on(view.ray())
            .filter(|&slot| !is_click && slot != last && slot.is_in_world());
        let Some(slot) = slot.filter(|&slot| session.scene().piece(slot).is_none()) else {
            return Ok(());
        };
        // By the first view, so that a row of ramps all rise one way.
        let shape =
            self.shape_in(session, began, slot).filter(|&shape| !is_buried(session, slot, shape));
        let edit = MapEdit::Build(slot, shape.ok_or(Refusal::Buried)?, self.material);
        self.stroke.as_mut().expect("it was just read").plane = Some((plane, slot));
        self.go_on(session, edit)
    }

    /// Begins to move what is under the crosshair.
    pub(super) fn pick_up(&mut self, session: &mut Session, view: View) -> Result<(), Refusal> {
        let hovered = self.hovered(session, view).ok_or(Refusal::NothingThere)?;
        match (hovered.target, hovered.object) {
            (target, Some(object)) => {
                self.turn_deg = object.stance.turn_deg.into();
                self.hold(Some(Held::Object(object)));
                self.moving = Some(target);
                Ok(())
            }
            (target @ Target::Zone(_), None) => self.inspect(session, target, Purpose::Moving),
            _ => Err(Refusal::because("To move pieces, select a box and cut it")),
        }
    }

    /// Takes in hand another of what is under the crosshair, with all its details.
    pub(super) fn pick_alike(&mut self, session: &mut Session, view: View) -> Result<(), Refusal> {
        match self.hovered(session, view).ok_or(Refusal::NothingThere)?.target {
            Target::Piece(slot) => {
                let piece = session.scene().piece(slot).ok_or(Refusal::Gone)?;
                self.hold(Some(Held::Piece(session.game().content()[piece.shape].id.clone())));
                self.material = piece.material;
                Ok(())
            }
            target => self.inspect(session, target, Purpose::Holding),
        }
    }
}

fn replaces(held: &Shape, standing: &Shape) -> bool {
    let is_whole = (0..4).any(|turns| Pattern::whole(held.kind).turned(turns) == held.pattern);
    !is_whole && held.kind == standing.kind
}

fn is_buried(session: &Session, slot: Slot, shape: ShapeId) -> bool {
    check_support(session.scene(), slot, shape) == Err(Refusal::Buried)
}
