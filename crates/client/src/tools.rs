//! The state behind what is in hand, and the build and edit tools. A window turns keys into
//! [`Intent`]s, and draws what this says.

mod building;
mod edit_grid;
mod editing;
mod intent;
mod items;
mod map;
mod placement;
mod targeting;
mod view;
mod works;

pub use edit_grid::{Editing, Tile};
pub use intent::Intent;
pub use items::Target;
pub use map::{Form, Held, Hovered, MapKey, MapTool, MapTools, Outline};
pub use placement::Ghost;
pub use targeting::Pathfinder;
pub use view::View;

use crate::{News, Session};
use placement::Blueprint;
use ravelin_sim::building::{Clear, Facing, Kind, MaterialId};
use ravelin_sim::glam::Vec3;
use ravelin_sim::items::Address;
use ravelin_sim::maps::MapRequest;
use ravelin_sim::movement::Hand;
use ravelin_sim::progress::{Choose, Craft, Invoke};
use ravelin_sim::props::PropKind;
use ravelin_sim::{CharacterId, Refusal};
use std::collections::VecDeque;

/// Presses beyond this many, while earlier ones wait for a cooldown, are dropped.
const MAX_WAITING: usize = 256;
const PING_M: f32 = 1500.0;

/// How a player likes the tools to behave.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[doc(hidden)]
pub struct Preferences {
    /// Releasing the drag confirms an edit.
    pub confirm_edit_on_release: bool,
    /// Walking into a door opens it.
    pub doors_open_themselves: bool,
}

/// One player's tools.
#[doc(hidden)]
pub struct Tools {
    /// How they behave.
    pub preferences: Preferences,
    /// They take the place of the rest while a map is being edited, but for editing a piece's tiles.
    pub map: MapTools,
    hand: Hand,
    material: MaterialId,
    blueprints: [Blueprint; 4],
    /// The inputs in which the player last tried to place a ramp, one in their own cell, and a wall
    /// beside their run, with the way that they ran.
    rushed_at: Option<u64>,
    ramped_under_at: Option<u64>,
    tunnelled_at: Option<(u64, Facing)>,
    /// Whether the last pull of the trigger came from a button that was already down.
    is_repeating: bool,
    trigger: bool,
    shot_owed: bool,
    editing: Option<Editing>,

    places_anything: bool,
    placing_turn: u16,
    /// The work that was last in hand, and where the drag of a row began.
    work: Option<PropKind>,
    row_from: Option<Vec3>,
    locked: Option<CharacterId>,
    /// While the character follows that by itself.
    pursuit: Option<Pathfinder>,
    waiting: VecDeque<(Intent, View)>,
}

impl Default for Tools {
    fn default() -> Self {
        Self {
            preferences: Preferences {
                confirm_edit_on_release: false,
                doors_open_themselves: true,
            },
            map: MapTools::default(),
            hand: Hand::Pickaxe,
            material: MaterialId::default(),
            blueprints: Kind::ALL.map(Blueprint::new),
            rushed_at: None,
            ramped_under_at: None,
            tunnelled_at: None,
            is_repeating: false,
            trigger: false,
            shot_owed: false,
            editing: None,

            places_anything: false,
            placing_turn: 0,
            work: None,
            row_from: None,
            locked: None,
            pursuit: None,
            waiting: VecDeque::new(),
        }
    }
}

impl Tools {
    /// What is in hand.
    pub fn hand(&self) -> Hand {
        self.hand
    }

    /// What pieces are built in.
    pub fn material(&self) -> MaterialId {
        self.material
    }

    /// The edit under way.
    pub fn editing(&self) -> Option<&Editing> {
        self.editing.as_ref()
    }

    /// Adds a press, with the view at that moment. Presses keep their order.
    pub fn push(&mut self, intent: Intent, view: View) {
        if intent == Intent::Turned {
            if self.editing.is_none() && self.waiting.is_empty() {
                return;
            }
        } else if self.waiting.len() >= MAX_WAITING {
            self.waiting.retain(|(waiting, _)| *waiting != Intent::Turned);
        }
        if self.waiting.len() < MAX_WAITING || intent == Intent::Trigger(false) {
            self.waiting.push_back((intent, view));
        }
    }

    /// Carries out the presses, and whatever a held button repeats. Call it on every frame, so that
    /// a piece appears at once, and before every input, so that none is missed in a slow frame.
    pub fn update(&mut self, session: &mut Session, view: View) {
        if session.game().content().material(self.material).is_none() {
            self.material = MaterialId::default();
        }
        while let Some(&(intent, view)) = self.waiting.front() {
            match self.carry_out(session, intent, view) {
                // It waits a few inputs at most, and what was pressed after it waits too.
                Err(Refusal::TooSoon) => return,
                Err(refusal) => session.tell(News::Refused(refusal)),
                Ok(()) => {}
            }
            self.waiting.pop_front();
        }
        self.follow_edit(session, view);
        if session.is_editing_map() {
            (self.hand, self.trigger) = (Hand::Pickaxe, false);
            return self.map.update(session, view);
        }
        self.map.rest();
        if session.container().is_some_and(|pos| session.may_open(pos).is_err()) {
            session.close();
        }
        if self.trigger {
            // A held button tries all the time, so its refusals are not news.
            let _ = self.pull(session, view, false);
        }
        if self.preferences.doors_open_themselves || self.is_following() {
            building::open_door_ahead(session);
        }
    }

    fn carry_out(
        &mut self,
        session: &mut Session,
        intent: Intent,
        view: View,
    ) -> Result<(), Refusal> {
        match intent {
            Intent::Map(_) if session.map_editor().status.is_none() => {}
            Intent::Map(MapKey::Save) => session.ask_editor(&MapRequest::Save)?,
            Intent::Map(MapKey::Play) => {
                session.ask_editor(&MapRequest::Play(session.is_editing_map()))?
            }
            _ if session.is_editing_map() && self.editing.is_none() && intent != Intent::Edit => {
                self.map.carry_out(session, intent, view)?
            }
            Intent::Map(_) => {}
            Intent::Trigger(down) if self.editing.is_some() => self.drag(session, down, view)?,
            Intent::Trigger(down) if matches!(self.hand, Hand::Work(_)) => {
                self.drag_row(session, down, view)?
            }
            Intent::Trigger(down) => {
                self.trigger = down;
                if down && self.locked(session).is_some() && self.is_melee(session) {
                    self.pursuit.get_or_insert_default();
                }
                if down {
                    self.pull(session, view, true)?;
                }
            }
            Intent::Hold(hand) => {
                // Taking out a tool confirms an edit, if it is a valid one.
                if self.confirm_edit(session) == Err(Refusal::TooSoon) {
                    return Err(Refusal::TooSoon);
                }
                self.hand = hand;
                self.editing = None;
                self.places_anything = false;
                self.row_from = None;
                if self.trigger {
                    self.pull(session, view, false)?;
                }
            }
            Intent::Cycle(step) => {
                self.carry_out(session, Intent::Hold(self.next_in_hand(session, step)), view)?
            }
            Intent::Ping => {
                let hit = session.raycast(view.ray(), PING_M).ok_or(Refusal::NothingThere)?;
                session.send(&ravelin_sim::screens::Ping(view.ray().at(hit.distance_m)))?
            }
            Intent::NextWork => {
                let hand = Hand::Work(self.next_work(session).ok_or(Refusal::NothingThere)?);
                self.carry_out(session, Intent::Hold(hand), view)?
            }
            Intent::Raise("aim") if self.row_from.is_some() => self.row_from = None,
            Intent::Lock => {
                let meant =
                    if self.locked.is_some() { view.hovered(session) } else { view.meant(session) };
                let meant = meant.map(|other| other.id);
                if meant.is_none() && self.locked.is_none() {
                    return Err(Refusal::because("There is nobody ahead to lock"));
                }
                // Pressing it again on the same character lets go.
                self.lock(if meant == self.locked { None } else { meant });
            }
            Intent::Power(index) => {
                let (power, ..) = session
                    .progress()
                    .powers(session.game().content())
                    .nth(index.into())
                    .ok_or(Refusal::Unlearnt)?;
                session.act(&Invoke { power, look: view.look })?
            }
            Intent::Craft(recipe) => session.act(&Craft { recipe })?,
            Intent::Choose(vocation) => session.act(&Choose { vocation })?,
            Intent::Turned => self.follow_edit(session, view),
            // On the ground, the key is just a jump.
            Intent::Raise("jump") if session.body().grounded => {}
            Intent::Raise(event) => {
                self.raise(session, event, view).map_or(Ok(()), skip_if_cooling)?
            }
            Intent::Rotate => self.rotate(),
            // Its default key also resets an edit.
            Intent::NextMaterial if self.editing.is_some() => {}
            Intent::NextMaterial => self.next_material(session),
            Intent::Edit if self.editing.is_some() => self.confirm_edit(session)?,
            Intent::Edit => self.begin_edit(session, view)?,
            Intent::ResetEdit => {
                if let Some(editing) = &mut self.editing {
                    editing.reset();
                }
            }
            Intent::ResetPiece => self.reset_piece(session, view)?,
            Intent::CancelEdit => self.editing = None,
            Intent::Use => self.use_target(session, view)?,
            Intent::CloseChest => {
                session.close();
                session.close_screen();
            }
            Intent::Take(pos) => items::take(session, pos)?,
            Intent::Move(request) => session.act(&request)?,
            Intent::Send(from) => self.send(session, from)?,
            Intent::Drop(from, count) => session.drop_from(from, count, view.look)?,
            Intent::DropHeld => {
                let (index, _) =
                    self.hand.stack(session.inventory()).ok_or(Refusal::NothingThere)?;
                session.drop_from(Address::Own(index), 1, view.look)?;
            }
            Intent::TogglePlacing => self.places_anything = !self.places_anything,
            Intent::Repair => building::repair(session, view)?,
            Intent::Clear => skip_if_cooling(session.act(&Clear))?,
        }
        Ok(())
    }

    /// Uses what is in hand, once.
    fn pull(&mut self, session: &mut Session, view: View, pressed: bool) -> Result<(), Refusal> {
        self.is_repeating = !pressed;
        match self.hand {
            _ if session.body().drive().is_some() => {
                self.raise(session, "fire", view).map_or(Ok(()), skip_if_cooling)
            }
            Hand::Blueprint(kind) => self.build(session, kind, view),
            Hand::Work(_) => Ok(()),
            // It swings by itself, and not at whatever the crosshair passes.
            _ if self.pursuit.is_some() => Ok(()),
            Hand::Pickaxe | Hand::Slot(_) => self.pull_item(session, view, pressed),
        }
    }
}

/// For abilities whose cooldown is too long to hold other presses up.
fn skip_if_cooling(outcome: Result<(), Refusal>) -> Result<(), Refusal> {
    if outcome == Err(Refusal::TooSoon) { Ok(()) } else { outcome }
}
