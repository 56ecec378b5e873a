//! Every player action is an ability: check, let the game refuse, apply, notify.

use crate::building::{PieceEvent, Slot};
use crate::content::ItemId;
use crate::movement::Body;
use crate::world::ChunkPos;
use crate::{Inventory, PlayerId, Refusal, Scene, Tick, Ticks};
use glam::Vec3;
use serde::Serialize;
use serde::de::DeserializeOwned;

/// Something that a player can do. The value is the request, and comes from an untrusted client.
///
/// `check` only writes a [`Plan`]. The server applies the plan to the world, and the client lays the
/// same plan over its copy until the verdict comes, so an ability needs no code for rollback.
pub trait Ability: Serialize + DeserializeOwned + 'static {
    /// The stable id.
    const ID: &'static str;

    /// Refuses the request, or says what it does.
    fn check(&self, actor: &Actor, plan: &mut Plan) -> Result<(), Refusal>;
}

/// A character at the moment of an action, and the world as it sees it.
#[derive(Clone, Copy)]
pub struct Actor<'a> {
    /// The world.
    pub scene: Scene<'a>,
    /// The tick. A client has to estimate it.
    pub now: Tick,
    /// Who acts.
    pub player: PlayerId,
    /// Where they are.
    pub body: &'a Body,
    /// What they carry.
    pub inventory: &'a Inventory,
}

impl Actor<'_> {
    /// Refuses a point that is further than `reach_m` from the eye, or is not a number.
    pub fn reach(&self, point: Vec3, reach_m: f32) -> Result<(), Refusal> {
        if self.body.eye().distance(point) <= reach_m { Ok(()) } else { Err(Refusal::TooFar) }
    }
}

/// One change to the world.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Change {
    /// To the piece in a slot.
    Piece(Slot, PieceEvent),
}

impl Change {
    /// The chunk that it happens in.
    pub fn chunk(&self) -> ChunkPos {
        let Self::Piece(slot, _) = self;
        ChunkPos::of_cell(slot.cell)
    }
}

/// What an action will do, if it is allowed.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Plan {
    /// The ability's id.
    pub ability: &'static str,
    /// The actor's inventory afterwards.
    pub inventory: Inventory,
    /// The changes to the world, in order.
    pub changes: Vec<Change>,
    /// Inputs until the ability can be used again.
    pub cooldown: Ticks,
}

impl Plan {
    pub(super) fn new(ability: &'static str, inventory: Inventory) -> Self {
        Self { ability, inventory, changes: Vec::new(), cooldown: Ticks(0) }
    }

    /// Takes a cost from the inventory.
    pub fn spend(&mut self, item: ItemId, count: u32) -> Result<(), Refusal> {
        if self.inventory.remove(item, count) { Ok(()) } else { Err(Refusal::NotEnough) }
    }

    /// Changes a piece. The server brings down whatever that cuts off.
    pub fn change_piece(&mut self, slot: Slot, event: PieceEvent) {
        self.changes.push(Change::Piece(slot, event));
    }
}

/// An action that has passed its own check, as a guard sees it.
#[non_exhaustive]
pub struct Attempt<'a> {
    /// The ability's id.
    pub ability: &'static str,
    /// Who attempts it.
    pub actor: &'a Actor<'a>,
    /// What it would do to the world.
    pub changes: &'a [Change],
}
