//! What an action will do, written down before any of it is done.

use super::Actor;
use crate::building::{PieceEvent, Slot};
use crate::content::{Content, ItemId};
use crate::craters::Crater;
use crate::items::{ItemEvent, ItemPos};
use crate::movement::{Body, Channel, States};
use crate::props::WorkChange;
use crate::scenery::Plot;
use crate::weapons::Attack;
use crate::world::ChunkPos;
use crate::{AbilityId, Inventory, OwnStates, Refusal, State, Ticks};
use glam::Vec3;

/// One change to the world.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Change {
    /// To the piece in a slot.
    Piece(Slot, PieceEvent),
    /// To the item at a place.
    Item(ItemPos, ItemEvent),
    /// To what grows on a plot: its damage afterwards.
    Scenery(Plot, u16),
    /// To the ground. It is not predicted.
    Ground(Crater),
    /// To a field work in a chunk. Only laying one is predicted.
    Work(#[doc(hidden)] ChunkPos, #[doc(hidden)] WorkChange),
}

impl Change {
    /// The chunk that it happens in.
    #[doc(hidden)]
    pub fn chunk(&self) -> ChunkPos {
        match self {
            Self::Piece(slot, _) => ChunkPos::of_cell(slot.cell),
            Self::Item(pos, _) => pos.chunk,
            Self::Scenery(plot, _) => plot.locate().0,
            Self::Ground(crater) => ChunkPos::of_point(crater.centre()),
            Self::Work(chunk, _) => *chunk,
        }
    }
}

/// A power's key and cooldown, the velocity that it gives, and its haste.
type PowerUse = (AbilityId, Ticks, Option<Vec3>, (i16, Ticks));

/// What an action will do, if it is allowed.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Plan {
    /// The ability's id.
    #[doc(hidden)]
    pub ability: &'static str,
    /// The actor's inventory afterwards.
    pub inventory: Inventory,
    /// The changes to the world, in order.
    pub changes: Vec<Change>,
    /// Inputs until the ability can be used again.
    pub cooldown: Ticks,
    /// Health that the actor gains.
    pub heals: u16,
    /// Whether the actor's stamina is restored.
    pub refreshes: bool,
    /// Shield that the actor gains.
    pub shields: u16,
    /// Damage for the server to deal.
    pub attacks: Vec<Attack>,
    /// For a shot: the spread that it adds to later ones.
    #[doc(hidden)]
    pub bloom_deg: Option<f32>,
    /// Whether it ends a channel that is under way. It does, unless this is cleared.
    pub interrupts: bool,
    /// The game's own values for the actor afterwards.
    #[doc(hidden)]
    pub state: OwnStates,
    pub(crate) vocation: Option<crate::progress::VocationId>,
    /// The speed that the actor's level gives from now on.
    pub(crate) trains: Option<i16>,
    pub(crate) power: Option<PowerUse>,
    begins: Option<Channel>,
    held: Option<ItemId>,
    id: AbilityId,
}

impl Plan {
    pub(super) fn new((id, ability): (AbilityId, &'static str), actor: &Actor) -> Self {
        let (changes, cooldown, heals, shields, refreshes, attacks, bloom_deg, begins) =
            Default::default();
        let (inventory, held) = (actor.inventory.clone(), actor.held().map(|it| it.1.item));
        Self {
            ability,
            inventory,
            changes,
            cooldown,
            heals,
            shields,
            refreshes,
            attacks,
            bloom_deg,
            interrupts: true,
            begins,
            state: actor.state.clone(),
            vocation: None,
            trains: None,
            power: None,
            held,
            id,
        }
    }

    /// Makes the ability take time. The first use begins the channel and gets `false`; the client
    /// repeats it when the time is up, and that use gets `true`. `states` block and cancel it.
    pub fn channel(
        &mut self,
        actor: &Actor,
        length: Ticks,
        states: States,
    ) -> Result<bool, Refusal> {
        match actor.body.channel().filter(|channel| channel.ability == self.id) {
            _ if length.0 == 0 => Ok(true),
            _ if actor.body.is(states) => Err(Refusal::Busy),
            Some(channel) if channel.left.0 == 0 => Ok(true),
            Some(_) => Err(Refusal::TooSoon),
            None => {
                self.begins = Some(Channel {
                    ability: self.id,
                    left: length,
                    length,
                    cancelled_by: states,
                    overdue: 0,
                });
                Ok(false)
            }
        }
    }

    /// Applies the part of it that is predicted with movement.
    #[doc(hidden)]
    pub fn affect(&self, content: &Content, body: &mut Body) {
        body.activity.start_cooldown(self.id, self.cooldown);
        if body.hand.stack(&self.inventory).map(|it| it.1.item) != self.held {
            body.activity.change_hands();
        }
        body.activity.channel = self.begins.or(body.channel().filter(|_| !self.interrupts));
        if let Some(bloom_deg) = self.bloom_deg {
            body.activity.shoot(bloom_deg);
        }
        body.wear(self.inventory.modifiers(content));
        body.trained = self.trains.unwrap_or(body.trained);
        if let Some((key, cooldown, leap, haste)) = self.power {
            body.activity.start_cooldown(key, cooldown);
            body.activity.boost = if haste.0 > 0 { haste } else { body.activity.boost };
            leap.into_iter()
                .for_each(|velocity| (body.velocity, body.grounded) = (velocity, false));
        }
        if self.refreshes {
            body.refresh();
        }
    }

    /// A game's own value for the actor, to change. The change is predicted with the action.
    #[track_caller]
    pub fn state_mut<S: State>(&mut self) -> &mut S {
        self.state.get_mut()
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
