//! The state that a client predicts, and the controls that drive it.

use super::effects::Effects;
use super::{Activity, Influence, Pedals, Ride, Watch};
use crate::base::{Angle, CharacterId, Kind, Look, WORLD_HALF_M, character_half_size};
use crate::content::props::PropKind;
use crate::content::{Content, EffectId, Gait, ItemId, Modifiers};
use crate::inventory::{Inventory, SlotIndex, Stack};
use crate::world::figure::Figure;
use glam::Vec3;
use serde::{Deserialize, Serialize};

/// What a character has in its hands.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[doc(hidden)]
pub enum Hand {
    /// The tool that everyone has.
    #[default]
    Pickaxe,
    /// The plan of a piece.
    Blueprint(Kind),
    /// The plan of a field work.
    Work(PropKind),
    /// Whatever is in a slot of the hotbar.
    Slot(SlotIndex),
}

/// What others see in a character's hands.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[doc(hidden)]
pub enum Held {
    /// The tool that everyone has. An empty slot falls back to it.
    #[default]
    Pickaxe,
    /// The plan of a piece.
    Blueprint,
    /// An item.
    Item(ItemId),
}

impl Hand {
    /// The stack that it holds, and its slot.
    pub fn stack(self, inventory: &Inventory) -> Option<(SlotIndex, Stack)> {
        let Self::Slot(index) = self else { return None };
        Some((index, inventory.get(index).filter(|_| SlotIndex::HOTBAR.contains(&index.0))?))
    }

    /// What that looks like.
    pub fn held(self, inventory: &Inventory) -> Held {
        match self {
            Self::Blueprint(_) | Self::Work(_) => Held::Blueprint,
            _ => self.stack(inventory).map_or(Held::Pickaxe, |(_, stack)| Held::Item(stack.item)),
        }
    }
}

/// What a player holds down during one tick. The default is standing still.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Controls {
    /// The direction to walk in, in the world.
    pub heading: Option<Angle>,
    /// Where the character looks.
    pub look: Look,
    /// Jump, if on the ground.
    pub jump: bool,
    /// Sprint, if there is stamina.
    pub sprint: bool,
    /// Crouch.
    pub crouch: bool,
    /// Aim down the sights.
    pub aim: bool,
    /// What it holds.
    #[doc(hidden)]
    pub hand: Hand,
    /// For a driver.
    pub pedals: Pedals,
}

impl Controls {
    /// With every key released: what runs in place of an input that never came.
    pub fn neutral(self) -> Self {
        Self { look: self.look, hand: self.hand, ..Self::default() }
    }
}

/// Everything about a character that its own inputs decide. It is sent exactly, and replayed.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Body {
    /// Of the feet.
    pub position: Vec3,
    /// In metres a second. On the ground it is level.
    pub velocity: Vec3,
    /// Whether it stands on something.
    pub grounded: bool,
    /// Whether it is crouching.
    pub crouched: bool,
    /// Counts teleports and wraps, so that nobody draws one as movement.
    #[doc(hidden)]
    pub teleports: u8,
    /// Ticks of sprinting used up.
    pub(crate) fatigue: u32,
    /// Ticks until stamina returns.
    pub(crate) lockout: u32,
    pub(crate) winded: bool,

    /// Whether it is aiming down the sights.
    #[doc(hidden)]
    pub aiming: bool,
    /// Whether it sprinted in its last input.
    pub(crate) sprinting: bool,
    /// The dead neither move nor act.
    pub dead: bool,
    /// What it has in hand.
    #[doc(hidden)]
    pub hand: Hand,
    pub(crate) activity: Activity,
    pub(crate) effects: Effects,
    /// Its place in a vehicle.
    #[doc(hidden)]
    pub ride: Option<Ride>,
    pub(crate) watch: Option<Watch>,
    /// In postcard, for each of the game's rules of movement.
    pub(crate) rule_states: Vec<Vec<u8>>,
}

impl Body {
    /// Nobody gets higher than this.
    #[doc(hidden)]
    pub const CEILING_M: f32 = 680.0;

    /// A rested body at a point.
    #[doc(hidden)]
    pub fn at(position: Vec3) -> Self {
        Self { position, ..Self::default() }
    }

    /// Half the size of the upright box that collides.
    #[doc(hidden)]
    pub fn half_size(crouched: bool) -> Vec3 {
        character_half_size(crouched)
    }

    /// Where it looks from.
    pub fn eye(&self) -> Vec3 {
        if let Some(drive) = self.drive() {
            return self.position + Vec3::Y * f32::from(drive.eye_dm) / 10.0;
        }
        self.position + Vec3::Y * (2.0 * Self::half_size(self.crouched).y - 0.2)
    }

    /// The share of its stamina that is left.
    pub fn stamina(&self, content: &Content) -> f32 {
        (1.0 - self.fatigue as f32 / content.character.stamina.0.max(1) as f32).max(0.0)
    }

    /// Whether its numbers are ones that the rules can produce. A client checks what it is sent.
    #[doc(hidden)]
    pub fn is_plausible(&self) -> bool {
        let within = |vector: Vec3, most: f32| vector.abs().cmple(Vec3::splat(most)).all();
        within(self.position, WORLD_HALF_M)
            && within(self.velocity, 200.0)
            && self.effects.is_plausible()
            && self.drive().is_none_or(|drive| drive.climb_mps.abs() <= 200.0)
    }

    /// Its speed, as a share of a new character's.
    #[doc(hidden)]
    pub fn pace(&self, content: &Content) -> f32 {
        Gait::factor(self.gait(content).speed_percent)
    }

    /// The per cent that some equipment adds to speed.
    pub(crate) fn worn_speed(modifiers: Modifiers) -> i16 {
        modifiers.speed.clamp(-90, 100)
    }

    pub(crate) fn wear(&mut self, modifiers: Modifiers) {
        self.influence(Influence::lasting_speed(EffectId::WORN, Self::worn_speed(modifiers)));
    }

    pub(crate) fn refresh(&mut self) {
        (self.fatigue, self.lockout, self.winded) = (0, 0, false);
    }

    pub(crate) fn teleport(&mut self, point: Vec3) {
        (self.position, self.velocity, self.grounded) = (point, Vec3::ZERO, false);
        self.teleports = self.teleports.wrapping_add(1);
    }
}

impl Figure {
    /// The hitboxes of a character with this body.
    pub(crate) fn of(id: CharacterId, body: &Body) -> Self {
        Self { id, feet: body.position, crouched: body.crouched }
    }
}
