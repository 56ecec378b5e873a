//! An editor's brushes, boxes and zones.

use super::{Form, Held, MapTool, MapTools, aiming};
use crate::Session;
use crate::tools::View;
use ravelin_sim::Refusal;
use ravelin_sim::building::{CELL_M, Kind, Slot};
use ravelin_sim::glam::{Vec3, Vec3Swizzles};
use ravelin_sim::maps::{Brush, MapEdit, MapRequest, MapZone, Sculpting, Selection};
use ravelin_sim::zones::Area;

fn no_aim() -> Refusal {
    Refusal::because("Aim at the ground")
}

impl MapTools {
    pub(super) fn begin_brushing(
        &mut self,
        session: &mut Session,
        view: View,
    ) -> Result<(), Refusal> {
        let height_m = aiming::ground(session, view).ok_or_else(no_aim)?.y;
        // On a level, floors lie on the ground and doors open onto it.
        let level_m = if self.snaps { (height_m / CELL_M.y).round() * CELL_M.y } else { height_m };
        self.stroke.as_mut().expect("the button has just gone down").level_cm =
            (level_m * 100.0).round() as i16;
        self.dab(session, view)
    }

    pub(super) fn dab(&mut self, session: &mut Session, view: View) -> Result<(), Refusal> {
        let (centre, radius_m) = (aiming::ground(session, view).ok_or_else(no_aim)?, self.radius_m);
        let sculpting = match (self.sculpting, &self.stroke) {
            (Sculpting::Flatten(_), Some(stroke)) => Sculpting::Flatten(stroke.level_cm),
            (sculpting, _) => sculpting,
        };
        let edit = match self.tool {
            MapTool::Scenery => {
                MapEdit::Scatter { scenery: self.scenery.clone(), centre, radius_m }
            }
            _ => MapEdit::Sculpt(Brush { sculpting, centre, radius_m }),
        };
        self.go_on(session, edit)
    }

    /// The point that the crosshair is on, a little out from its surface.
    fn aimed_point(session: &Session, view: View) -> Option<Vec3> {
        let (point, hit) =
            aiming::surface(session.scene(), view.ray(), aiming::reach_m(session), None)?;
        Some(point + hit.normal * 0.05)
    }

    /// The box that is being drawn, or else the one that is selected, or else the crosshair's cell.
    pub(super) fn outline_box(&self, session: &Session, view: View) -> Option<Selection> {
        if self.corner.is_none() && self.selection.is_some() {
            return self.selection;
        }
        let point = Self::aimed_point(session, view)?;
        let [from, to] = [self.corner.unwrap_or(point), point]
            .map(|point| Slot::cell_at(point).with_y(aiming::level_at(point.y)));
        let to = to.clamp(from - (Selection::MOST_CELLS - 1), from + (Selection::MOST_CELLS - 1));
        Some(Selection { low: from.min(to), high: from.max(to) })
    }

    pub(super) fn mark_box(&mut self, session: &Session, view: View) -> Result<(), Refusal> {
        if self.corner.is_none() {
            self.corner = Some(Self::aimed_point(session, view).ok_or_else(no_aim)?);
            return Ok(());
        }
        let mut selection = self.outline_box(session, view).ok_or_else(no_aim)?;
        // It grows to take in all that is built over it. The wheel can lower it again.
        let column = Selection { high: selection.high.with_y(i32::from(i16::MAX)), ..selection };
        let tops = session.scene().pieces().filter(|&(slot, _)| column.has_slot(slot));
        let tops = tops.map(|(slot, _)| (slot.bounds(0.0)[1].y / CELL_M.y) as i32 - 1);
        selection.high.y = tops.fold(selection.high.y, i32::max);
        (self.corner, self.selection) = (None, Some(selection));
        Ok(())
    }

    /// The keys of the floor, the ramp and the pyramid cut, copy and paste.
    pub(super) fn use_clipboard(
        &mut self,
        session: &mut Session,
        key: Kind,
    ) -> Result<(), Refusal> {
        if key != Kind::Pyramid {
            let selection =
                self.selection.ok_or(Refusal::because("Click two corners of a box first"))?;
            session.ask_editor(&MapRequest::Copy(selection))?;
            if key == Kind::Floor {
                self.ask(session, MapEdit::DeleteAll(selection))?;
            }
        } else if !session.map_editor().previews.contains_key(&None) {
            return Err(Refusal::because("Select a box, and copy it first"));
        }
        self.hold(Some(Held::Prefab(None)));
        self.turn_deg = 0;
        Ok(())
    }

    pub(super) fn outline_zone(&self, session: &Session, view: View) -> Option<Area> {
        let step_m = if self.snaps { 1.0 } else { 0.125 };
        let snapped = |point: Vec3| (point.xz() / step_m).round() * step_m;
        let point = snapped(Self::aimed_point(session, view)?);
        if let Some((_, zone)) = &self.moving_zone {
            return Some(zone.area.around(point.x, point.y));
        }
        let corner = snapped(self.corner?);
        Some(if self.is_round {
            let radius_m = (corner.distance(point) / step_m).round() * step_m;
            Area::circle(corner.x, corner.y, radius_m)
        } else {
            let (centre, half_m) = (corner.midpoint(point), (point - corner).abs() / 2.0);
            Area::rectangle(centre.x, centre.y, half_m.x, half_m.y)
        })
    }

    pub(super) fn mark_zone(&mut self, session: &mut Session, view: View) -> Result<(), Refusal> {
        if self.corner.is_none() && self.moving_zone.is_none() {
            self.corner = Some(Self::aimed_point(session, view).ok_or_else(no_aim)?);
            return Ok(());
        }
        let area = self.outline_zone(session, view).ok_or_else(no_aim)?;
        if let Some((name, zone)) = self.moving_zone.take() {
            let zone = MapZone { area, ..zone };
            return self.go_on(session, MapEdit::SetZone { was: Some(name.clone()), name, zone });
        }
        if area.outline().0.min_element() == 0.0 {
            return Err(Refusal::because("A zone needs a width and a length"));
        }
        (self.corner, self.form) = (None, Some(Form::Zone(None, MapZone::new(area))));
        Ok(())
    }
}
