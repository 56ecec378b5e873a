//! The tools of the map editor. They take the same [`Intent`]s as a player's, and ask the server for
//! each change. A window draws their [`Outline`], and shows the [`Form`]s that they open.

mod aiming;
mod hovering;
mod placing;
mod shaping;

pub(super) use aiming::reach_m;
pub use hovering::Hovered;

use super::{Intent, View};
use crate::Session;
use aiming::Plane;
use ravelin_sim::building::{Cell, Kind, MaterialId, Pattern, ShapeId, Slot};
use ravelin_sim::glam::Vec3;
use ravelin_sim::maps::{
    Brush, Id, Inspected, MapEdit, MapRequest, MapZone, Object, Preview, Sculpting, Selection,
    Stance, Target,
};
use ravelin_sim::movement::Hand;
use ravelin_sim::zones::Area;
use ravelin_sim::{Refusal, SlotIndex};
use std::sync::Arc;

/// A held button repeats after this many inputs, which is under the server's limit on messages.
const REPEAT_INPUTS: u64 = 6;
const TURN_STEP_DEG: i32 = 15;

/// A key that only the editor has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[doc(hidden)]
#[allow(missing_docs)]
pub enum MapKey {
    Undo,
    Redo,
    Delete,
    /// Opens the form of what is under the crosshair.
    Describe,
    Save,
    /// Plays the map, or goes back to editing it.
    Play,
    /// A step of the wheel, up or down. It sizes a brush or a box, lifts a prefab, and turns an object.
    Step(i8),
}

/// What a click does.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[doc(hidden)]
pub enum MapTool {
    /// Puts down what is held, or picks something up.
    #[default]
    Place,
    /// Sculpts the ground.
    Ground,
    /// Scatters or clears scenery.
    Scenery,
    /// Selects a box.
    Select,
    /// Draws a zone.
    Zone,
}

impl MapTool {
    /// In the order of the hotbar's keys.
    pub const ALL: [Self; 5] = [Self::Place, Self::Ground, Self::Scenery, Self::Select, Self::Zone];
}

/// What a click would put down.
#[derive(Clone, Debug, PartialEq)]
#[doc(hidden)]
pub enum Held {
    /// A piece, by the id of its shape.
    Piece(String),
    /// An object, wherever this says that it stands.
    Object(Object),
    /// A ruin's props and chest.
    Ruin(Id),
    /// A prefab, or with `None` the editor's copy.
    Prefab(Option<Id>),
}

/// What a click would do, to draw.
#[derive(Clone, Debug, PartialEq)]
#[doc(hidden)]
#[allow(missing_docs)]
pub enum Outline {
    Piece(Slot, ShapeId, MaterialId),
    Object(Object),
    Ruin(Id, Stance),
    /// With its origin at a cell, after some clockwise quarter turns.
    Prefab(Arc<Preview>, Cell, u8),
    /// A brush, and its radius in metres.
    Circle(Vec3, u8),
    Box(Selection),
    Zone(Area),
}

/// Something that needs typing, before it can be asked for.
#[derive(Clone, Debug, PartialEq)]
#[doc(hidden)]
pub enum Form {
    /// The details of an object. With no target, it is a point that has yet to be placed.
    Object(Option<Target>, Object),
    /// A zone, and its name unless it is new.
    Zone(Option<Id>, MapZone),
    /// The name under which to keep the editor's copy.
    Prefab,
}

/// What the answer to an inspection is wanted for.
enum Purpose {
    Form(Target),
    Holding,
    Moving,
}

/// The main button, while it is down.
struct Stroke {
    /// The view as it went down.
    began: View,
    /// The input after which it may do the next thing.
    repeats_at: u64,
    /// Where a drag lays more pieces, and the last slot that it filled.
    plane: Option<(Plane, Slot)>,
    /// The height that it flattens to.
    level_cm: i16,
}

/// One editor's tools.
#[doc(hidden)]
pub struct MapTools {
    /// What a click does.
    pub tool: MapTool,
    /// What [`MapTool::Place`] puts down.
    pub held: Option<Held>,
    /// What pieces are built in.
    pub material: MaterialId,
    /// Whether objects go by half metres, zones by metres, and flattening by levels.
    pub snaps: bool,
    /// What the brush does to the ground. Each stroke chooses the height that it flattens to.
    pub sculpting: Sculpting,
    /// The id of what is scattered, or `None` to clear.
    pub scenery: Option<Id>,
    /// Of both brushes.
    pub radius_m: u8,
    /// Whether the next zone is a circle.
    pub is_round: bool,
    /// The box that has been selected.
    pub selection: Option<Selection>,
    /// Clockwise, for an object, and to the quarter for a prefab.
    turn_deg: i32,
    /// For a piece, which counts on into its mirror image.
    piece_turns: u8,
    lift_levels: i32,
    /// The object that is being moved, which is then what is held.
    moving: Option<Target>,
    moving_zone: Option<(Id, MapZone)>,
    /// The first corner of a box or a zone.
    corner: Option<Vec3>,
    stroke: Option<Stroke>,
    /// Counts presses, so that all that one does is undone together.
    strokes: u32,
    inspecting: Option<Purpose>,
    form: Option<Form>,
}

impl Default for MapTools {
    fn default() -> Self {
        Self {
            tool: MapTool::Place,
            held: None,
            material: MaterialId::default(),
            snaps: true,
            sculpting: Sculpting::Raise,
            scenery: None,
            radius_m: 8,
            is_round: false,
            selection: None,
            turn_deg: 0,
            piece_turns: 0,
            lift_levels: 0,
            moving: None,
            moving_zone: None,
            corner: None,
            stroke: None,
            strokes: 0,
            inspecting: None,
            form: None,
        }
    }
}

impl MapTools {
    /// Takes something in hand, or with `None` empties it.
    pub fn hold(&mut self, held: Option<Held>) {
        self.choose(MapTool::Place);
        if let Some(Held::Object(object)) = &held
            && object.kind == ravelin_sim::maps::ObjectKind::Scenery
        {
            self.scenery = Some(object.id.clone());
        }
        (self.held, self.lift_levels, self.piece_turns) = (held, 0, 0);
    }

    /// Whether an object or a zone is being moved.
    pub fn is_moving(&self) -> bool {
        self.moving.is_some() || self.moving_zone.is_some()
    }

    /// Whether a box or a zone has its first corner, and waits for the second.
    pub fn has_corner(&self) -> bool {
        self.corner.is_some()
    }

    /// Takes the form that has just been opened.
    pub fn take_form(&mut self) -> Option<Form> {
        self.form.take()
    }

    /// Asks for an edit that is undone by itself.
    pub fn ask(&mut self, session: &mut Session, edit: MapEdit) -> Result<(), Refusal> {
        self.strokes = self.strokes.wrapping_add(1);
        self.go_on(session, edit)
    }

    /// What a click would do.
    pub fn outline(&self, session: &Session, view: View) -> Option<Outline> {
        match self.tool {
            MapTool::Place => self.outline_held(session, view),
            MapTool::Ground | MapTool::Scenery => {
                Some(Outline::Circle(aiming::ground(session, view)?, self.radius_m))
            }
            MapTool::Select => self.outline_box(session, view).map(Outline::Box),
            MapTool::Zone => self.outline_zone(session, view).map(Outline::Zone),
        }
    }

    pub(super) fn carry_out(
        &mut self,
        session: &mut Session,
        intent: Intent,
        view: View,
    ) -> Result<(), Refusal> {
        match intent {
            Intent::Trigger(false) => self.stroke = None,
            Intent::Trigger(true) => self.press(session, view)?,
            Intent::Hold(Hand::Slot(SlotIndex(index))) => {
                let tool = MapTool::ALL.get(usize::from(index)).ok_or(Refusal::NothingThere)?;
                if *tool == MapTool::Scenery
                    && self.tool != MapTool::Scenery
                    && self.scenery.is_none()
                {
                    self.next_scenery(session);
                }
                self.choose(*tool);
            }
            // Their default keys are X, C and V, which cut, copy and paste.
            Intent::Hold(Hand::Blueprint(kind))
                if self.tool == MapTool::Select && kind != Kind::Wall =>
            {
                self.use_clipboard(session, kind)?
            }
            Intent::Hold(Hand::Blueprint(kind)) => {
                let is_whole = |shape: &&ravelin_sim::building::Shape| {
                    shape.kind == kind && shape.pattern == Pattern::whole(kind)
                };
                let shape =
                    session.game().content().shapes.iter().map(|(_, shape)| shape).find(is_whole);
                self.hold(Some(Held::Piece(shape.ok_or(Refusal::UnknownShape)?.id.clone())));
            }
            Intent::Hold(_) => self.hold(None),
            Intent::CancelEdit => self.choose(self.tool),
            Intent::Rotate => {
                self.turn_deg = (self.turn_deg + 90) % 360;
                self.piece_turns = (self.piece_turns + 1) % 8;
            }
            Intent::NextMaterial => self.next_mode(session),
            Intent::TogglePlacing => self.snaps = !self.snaps,
            Intent::Use => self.pick_up(session, view)?,
            Intent::Lock => self.pick_alike(session, view)?,
            Intent::Map(MapKey::Undo) => session.ask_editor(&MapRequest::Undo)?,
            Intent::Map(MapKey::Redo) => session.ask_editor(&MapRequest::Redo)?,
            Intent::Map(MapKey::Delete) => self.delete(session, view)?,
            Intent::Map(MapKey::Describe) => self.describe(session, view)?,
            Intent::Map(MapKey::Step(steps)) => self.step(steps.into()),
            _ => {}
        }
        Ok(())
    }

    /// Repeats a held button, and takes the answer to an inspection.
    pub(super) fn update(&mut self, session: &mut Session, view: View) {
        if session.game().content().material(self.material).is_none() {
            self.material = MaterialId::default();
        }
        if self.stroke.as_ref().is_some_and(|stroke| session.counts().inputs >= stroke.repeats_at) {
            // A held button tries all the time, so its refusals are not news.
            let _ = self.repeat(session, view);
        }
        if self.inspecting.is_some()
            && let Some(inspected) = session.take_inspected()
        {
            self.use_inspected(inspected);
        }
    }

    fn use_inspected(&mut self, inspected: Inspected) {
        match (inspected, self.inspecting.take()) {
            (Inspected::Object(object), Some(Purpose::Form(target))) => {
                self.form = Some(Form::Object(Some(target), object));
            }
            (Inspected::Zone(name, zone), Some(Purpose::Form(_))) => {
                self.form = Some(Form::Zone(Some(name), zone));
            }
            (Inspected::Object(object), Some(Purpose::Holding)) => {
                self.turn_deg = object.stance.turn_deg.into();
                self.hold(Some(Held::Object(object)));
            }
            (Inspected::Zone(name, zone), Some(Purpose::Moving)) => {
                self.moving_zone = Some((name, zone));
            }
            _ => {}
        }
    }

    /// Lets go of the button, as when the map begins to be played.
    pub(super) fn rest(&mut self) {
        self.stroke = None;
    }

    /// Takes a tool, and gives up whatever was half done.
    fn choose(&mut self, tool: MapTool) {
        if self.moving.take().is_some() {
            self.held = None;
        }
        (self.tool, self.corner, self.moving_zone, self.stroke) = (tool, None, None, None);
    }

    /// Asks for an edit that is undone together with the last.
    fn go_on(&mut self, session: &mut Session, edit: MapEdit) -> Result<(), Refusal> {
        if let Some(stroke) = &mut self.stroke {
            stroke.repeats_at = session.counts().inputs + REPEAT_INPUTS;
        }
        session.ask_editor(&MapRequest::Edit(self.strokes, edit))
    }

    fn press(&mut self, session: &mut Session, view: View) -> Result<(), Refusal> {
        self.strokes = self.strokes.wrapping_add(1);
        self.stroke = Some(Stroke { began: view, repeats_at: 0, plane: None, level_cm: 0 });
        let outcome = match self.tool {
            MapTool::Place => self.put_down(session, view),
            MapTool::Ground | MapTool::Scenery => self.begin_brushing(session, view),
            MapTool::Select => self.mark_box(session, view),
            MapTool::Zone => self.mark_zone(session, view),
        };
        self.stroke.take_if(|_| outcome.is_err());
        outcome
    }

    fn repeat(&mut self, session: &mut Session, view: View) -> Result<(), Refusal> {
        match self.tool {
            MapTool::Place => self.drag_pieces(session, view),
            MapTool::Ground | MapTool::Scenery => self.dab(session, view),
            MapTool::Select | MapTool::Zone => Ok(()),
        }
    }

    fn next_mode(&mut self, session: &Session) {
        match self.tool {
            MapTool::Place => {
                let count = session.game().content().materials().count().max(1);
                self.material.0 = ((usize::from(self.material.0) + 1) % count) as u8;
            }
            MapTool::Ground => {
                self.sculpting = match self.sculpting {
                    Sculpting::Raise => Sculpting::Lower,
                    Sculpting::Lower => Sculpting::Flatten(0),
                    Sculpting::Flatten(_) => Sculpting::Smooth,
                    Sculpting::Smooth => Sculpting::Raise,
                }
            }
            MapTool::Scenery => self.next_scenery(session),
            MapTool::Select => (self.corner, self.selection) = (None, None),
            MapTool::Zone => self.is_round = !self.is_round,
        }
    }

    /// After the last type comes clearing.
    fn next_scenery(&mut self, session: &Session) {
        let mut ids = session.game().content().scenery().map(|kind| kind.id.as_str());
        if let Some(current) = &self.scenery {
            ids.find(|id| *id == &**current);
        }
        self.scenery = ids.next().map(Id::from);
    }

    fn step(&mut self, steps: i32) {
        match (self.tool, &self.held, &mut self.selection) {
            (MapTool::Ground | MapTool::Scenery, ..) => {
                let radius_m = (i32::from(self.radius_m) + 2 * steps) as u8;
                self.radius_m = radius_m.clamp(*Brush::RADII_M.start(), *Brush::RADII_M.end());
            }
            (MapTool::Select, _, Some(selection)) => {
                selection.high.y = (selection.high.y + steps).max(selection.low.y);
            }
            (MapTool::Place, Some(Held::Prefab(_)), _) => self.lift_levels += steps,
            (MapTool::Place, ..) => {
                self.turn_deg = (self.turn_deg + TURN_STEP_DEG * steps).rem_euclid(360)
            }
            _ => {}
        }
    }

    fn delete(&mut self, session: &mut Session, view: View) -> Result<(), Refusal> {
        let edit = match self.selection.filter(|_| self.tool == MapTool::Select) {
            Some(selection) => MapEdit::DeleteAll(selection),
            None => {
                MapEdit::Delete(self.hovered(session, view).ok_or(Refusal::NothingThere)?.target)
            }
        };
        self.ask(session, edit)
    }

    fn describe(&mut self, session: &mut Session, view: View) -> Result<(), Refusal> {
        if let Some(selection) = self.selection.filter(|_| self.tool == MapTool::Select) {
            session.ask_editor(&MapRequest::Copy(selection))?;
            self.form = Some(Form::Prefab);
            return Ok(());
        }
        let target = self.hovered(session, view).ok_or(Refusal::NothingThere)?.target;
        if let Target::Piece(_) = target {
            return Err(Refusal::because("A piece has nothing to set"));
        }
        self.inspect(session, target.clone(), Purpose::Form(target))
    }

    fn inspect(
        &mut self,
        session: &mut Session,
        target: Target,
        purpose: Purpose,
    ) -> Result<(), Refusal> {
        self.inspecting = Some(purpose);
        // It would be the answer to an earlier question.
        session.take_inspected();
        session.ask_editor(&MapRequest::Inspect(target))
    }
}
