//! What the player is doing with their hands.

use super::camera_rig::CameraRig;
use crate::config::{Binding, Bindings, Control, Settings};
use bevy::prelude::*;
use ravelin::client::{Intent, MapKey, Session, Tools};
use ravelin::sim::building::Kind;
use ravelin::sim::movement::{Controls, Hand, Pedals};
use ravelin::sim::{Angle, Look, SlotIndex};

/// The turn for one count of the mouse, at sensitivity 1.
const RADIANS_PER_COUNT: f32 = 0.1_f32.to_radians();
/// Sights that magnify this much are a scope.
const SCOPE_ZOOM: f32 = 2.0;
const MOST_PITCH: f32 = 88_f32.to_radians();

/// A screen that opens over the game, and takes the mouse.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Panel {
    Inventory,
    Character,
    Crafting,
    Map,
    Chat,
    /// The map editor's two.
    Palette,
    Form,
    /// One that a game's plugin draws.
    Own,
}

impl Panel {
    /// Whether keys are typed into it.
    fn takes_text(self) -> bool {
        matches!(self, Self::Chat | Self::Palette | Self::Form)
    }
    fn of(control: Control) -> Option<Self> {
        Some(match control {
            Control::Inventory => Self::Inventory,
            Control::Character => Self::Character,
            Control::Crafting => Self::Crafting,
            Control::Map => Self::Map,
            Control::Chat => Self::Chat,
            _ => return None,
        })
    }
}

/// A control, and the key or button that is holding it down.
struct HeldControl {
    binding: Binding,
    control: Control,
}

/// The player at this window: where they look, what they hold down, and which screen they have open.
#[derive(Resource, Default)]
pub(crate) struct LocalPlayer {
    pub tools: Tools,
    pub shows_stats: bool,
    pub shows_hitboxes: bool,
    /// What the weapon in hand magnifies by, if there is one.
    zoom: Option<f32>,
    pub panel: Option<Panel>,
    /// Whether a field of that has the keys.
    pub is_typing: bool,
    /// A gamepad's left stick. Right and ahead are positive.
    pub stick: Vec2,
    /// The keys for the camera that have been pressed, until the settings have taken them.
    pub camera_switches: Vec<Control>,
    yaw: f32,
    pitch: f32,
    /// Whether the view has been turned to where the character was looking as it came in.
    has_taken_look: bool,
    is_editing_map: bool,
    held: Vec<HeldControl>,
    /// Pressed since the last input, so that a tap between two ticks still counts.
    tapped: Vec<Control>,
}

impl LocalPlayer {
    pub fn look(&self) -> Look {
        Look::from_radians(self.yaw, self.pitch)
    }

    /// Turns the view, and levels it.
    pub fn face(&mut self, yaw: ravelin::sim::Angle) {
        (self.yaw, self.pitch) = (yaw.radians(), 0.0);
        self.has_taken_look = true;
    }

    /// Whether the inventory is on screen, by itself or beside a chest.
    pub fn shows_inventory(&self, session: &Session) -> bool {
        self.panel == Some(Panel::Inventory) || self.tools.chest(session).is_some()
    }

    /// Whether any screen has the mouse.
    pub fn has_screen_open(&self, session: &Session) -> bool {
        self.panel.is_some() || self.shows_inventory(session) || session.screen().is_some()
    }

    /// The magnification, while the player aims down the sights.
    pub fn sights(&self) -> Option<f32> {
        self.zoom.filter(|_| self.tools.editing().is_none() && self.holds(Control::Aim))
    }

    /// Whether the player looks through a scope.
    pub fn is_scoped(&self) -> bool {
        self.sights().is_some_and(|zoom| zoom >= SCOPE_ZOOM)
    }

    fn holds(&self, control: Control) -> bool {
        self.held.iter().any(|held| held.control == control)
    }

    /// Carries out the intents that have been queued, and whatever a held trigger repeats.
    pub fn use_tools(&mut self, session: &mut Session, rig: &CameraRig) {
        if !std::mem::replace(&mut self.has_taken_look, true) {
            let look = session.controls().look;
            (self.yaw, self.pitch) =
                (look.yaw.radians(), look.pitch().clamp(-MOST_PITCH, MOST_PITCH));
        }
        self.is_editing_map = session.is_editing_map();
        // A driver's hands are on the wheel.
        let held = self
            .tools
            .hand()
            .stack(session.inventory())
            .filter(|_| session.body().drive().is_none());
        self.zoom = held
            .and_then(|(_, stack)| session.game().content().weapon(stack.item))
            .map(|weapon| weapon.zoom);
        let view = rig.view(session, self.look());
        self.tools.update(session, view);
    }

    /// The controls for one input.
    pub fn next_controls(&mut self) -> Controls {
        let tapped = std::mem::take(&mut self.tapped);
        let on = |control| tapped.contains(&control) || self.holds(control);
        let axis = |more, less| f32::from(on(more)) - f32::from(on(less));
        let right = axis(Control::Right, Control::Left) + self.stick.x;
        let ahead = axis(Control::Forward, Control::Back) + self.stick.y;
        let moving = right != 0.0 || ahead != 0.0;
        Controls {
            heading: moving.then(|| Angle::from_radians(self.yaw + right.atan2(ahead))),
            look: self.look(),
            jump: on(Control::Jump),
            sprint: on(Control::Sprint),
            crouch: on(Control::Crouch),
            aim: self.sights().is_some(),
            hand: self.tools.hand(),
            pedals: Pedals::new(ahead, right),
        }
    }

    /// Turns the view by a motion of the mouse.
    pub fn turn(&mut self, counts: Vec2, settings: &Settings) {
        let sensitivity = match (self.tools.editing(), self.tools.hand()) {
            (Some(_), _) => settings.edit_sensitivity,
            (None, Hand::Blueprint(_)) => settings.build_sensitivity,
            (None, _) => settings.look_sensitivity,
        };
        self.turn_by_stick(counts * sensitivity.0, settings);
    }

    /// Turns the view by as much as some counts of a mouse would at sensitivity 1.
    pub fn turn_by_stick(&mut self, counts: Vec2, settings: &Settings) {
        let scope = if self.is_scoped() { settings.scope_sensitivity.0 } else { 1.0 };
        let turn = counts * RADIANS_PER_COUNT * scope / self.sights().unwrap_or(1.0);
        self.yaw = (self.yaw + turn.x) % std::f32::consts::TAU;
        let down = if settings.invert_mouse_y { -turn.y } else { turn.y };
        self.pitch = (self.pitch - down).clamp(-MOST_PITCH, MOST_PITCH);
    }

    /// Opens a screen that needs the keys that move.
    pub fn open_for_typing(&mut self, panel: Panel) {
        self.panel = Some(panel);
        self.held.retain(|held| held.control == Control::Fire);
    }

    /// Holds a control down, and returns what that asks of the tools.
    pub fn press(&mut self, binding: Binding, control: Control) -> Option<Intent> {
        self.held.push(HeldControl { binding, control });
        self.tapped.push(control);
        let build = |kind| Intent::Hold(Hand::Blueprint(kind));
        Some(match control {
            Control::Fire => Intent::Trigger(true),
            Control::Pickaxe => Intent::Hold(Hand::Pickaxe),
            // The editor has other uses for their default keys.
            Control::NextWeapon | Control::PreviousWeapon | Control::Ping
                if self.is_editing_map =>
            {
                return None;
            }
            Control::NextWeapon => Intent::Cycle(1),
            Control::PreviousWeapon => Intent::Cycle(-1),
            Control::Ping => Intent::Ping,
            Control::FirstPerson | Control::SwapShoulder => {
                self.camera_switches.push(control);
                return None;
            }
            Control::Wall => build(Kind::Wall),
            Control::Floor => build(Kind::Floor),
            Control::Ramp => build(Kind::Ramp),
            Control::Pyramid => build(Kind::Pyramid),
            Control::NextWork => Intent::NextWork,
            Control::Rotate => Intent::Rotate,
            Control::NextMaterial => Intent::NextMaterial,
            Control::Edit => Intent::Edit,
            Control::ResetEdit => Intent::ResetEdit,
            Control::ResetPiece => Intent::ResetPiece,
            Control::CancelEdit => Intent::CancelEdit,
            Control::Use => Intent::Use,
            Control::Repair => Intent::Repair,
            Control::ClearBuilds => Intent::Clear,
            Control::Drop => Intent::DropHeld,
            Control::TogglePlacing => Intent::TogglePlacing,
            Control::LockTarget => Intent::Lock,
            Control::Power1 => Intent::Power(0),
            Control::Power2 => Intent::Power(1),
            Control::Power3 => Intent::Power(2),
            Control::MapDelete => Intent::Map(MapKey::Delete),
            Control::MapMore => Intent::Map(MapKey::Step(1)),
            Control::MapLess => Intent::Map(MapKey::Step(-1)),
            Control::MapUndo => Intent::Map(MapKey::Undo),
            Control::MapRedo => Intent::Map(MapKey::Redo),
            Control::MapSave => Intent::Map(MapKey::Save),
            Control::MapPlay => Intent::Map(MapKey::Play),
            Control::Character if self.is_editing_map => Intent::Map(MapKey::Describe),
            _ if Panel::of(control).is_some() => {
                match Panel::of(control)? {
                    Panel::Inventory | Panel::Crafting if self.is_editing_map => {
                        self.open_for_typing(Panel::Palette)
                    }
                    Panel::Chat => self.open_for_typing(Panel::Chat),
                    panel => self.panel = Some(panel),
                }
                Intent::Trigger(false)
            }
            Control::Aim => Intent::Raise("aim"),
            Control::Reload => Intent::Raise("reload"),
            Control::Jump => Intent::Raise("jump"),
            Control::Hitboxes => {
                self.shows_hitboxes = !self.shows_hitboxes;
                return None;
            }
            Control::Stats => {
                self.shows_stats = !self.shows_stats;
                return None;
            }
            _ => {
                let slot = Control::HOTBAR.iter().position(|&hotbar| hotbar == control)?;
                Intent::Hold(Hand::Slot(SlotIndex(slot as u8)))
            }
        })
    }

    /// With a screen up the mouse belongs to it, and of the keys only movement still works.
    pub fn press_on_screen(
        &mut self,
        binding: Binding,
        keys: &Bindings,
        session: &Session,
    ) -> Option<Intent> {
        let closes_palette =
            self.panel == Some(Panel::Palette) && binding == Binding::Key(KeyCode::Tab);
        let escapes = binding == Binding::Key(KeyCode::Escape) || closes_palette;
        // An editor has no inventory to switch to.
        let asked = keys.controls(binding).find_map(Panel::of);
        let is_asked = asked.is_some();
        let asked = asked.filter(|_| !self.is_editing_map);
        let has_fields = session.screen().is_some_and(|(_, screen)| !screen.fields.is_empty());
        if (self.panel.is_some_and(Panel::takes_text) || has_fields || self.is_typing) && !escapes {
            return None;
        }
        if escapes || is_asked || keys.controls(binding).any(|control| control == Control::Use) {
            // A screen's own key closes it, and another's switches to that. A chest counts as the inventory.
            self.panel = asked.filter(|&panel| panel != self.panel.unwrap_or(Panel::Inventory));
            return Some(Intent::CloseChest);
        }
        let moves = keys.controls(binding).filter(|control| {
            Control::MOVES.contains(control) && matches!(binding, Binding::Key(_))
        });
        self.held.extend(moves.map(|control| HeldControl { binding, control }));
        None
    }

    /// Lets go of each binding that `is_released` picks, and returns what that asks of the tools.
    pub fn release(&mut self, is_released: impl Fn(Binding) -> bool) -> Option<Intent> {
        let was_firing = self.holds(Control::Fire);
        self.held.retain(|held| !is_released(held.binding));
        (was_firing && !self.holds(Control::Fire)).then_some(Intent::Trigger(false))
    }
}
