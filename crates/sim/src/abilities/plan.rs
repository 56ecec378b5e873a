//! What an action will do, written down before any of it is done.

use super::{AccessKind, AccessRules, Actor, Usable};
use crate::base::{AbilityId, Ray, Refusal, Slot, Ticks};
use crate::characters::{Moment, Progress};
use crate::content::{Content, EffectId, ItemId};
use crate::inventory::Inventory;
use crate::movement::{Body, Channel, Influence, Ride, Room, States};
use crate::state::{OwnStates, State};
use crate::world::Surface;
use crate::world::change::Change;
use crate::world::pieces::PieceEvent;
use glam::Vec3;

/// Puts the actor into a vehicle, or out of one.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Seating {
    pub ride: Option<Ride>,
    pub room: Room,
}

/// What an action will do, if it is allowed.
#[derive(Clone, Debug)]
#[non_exhaustive]
#[doc(alias = "CommandBuffer")]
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
    /// The actor's progress afterwards. A client does not predict it.
    pub progress: Progress,
    /// A power's own cooldown and what that is kept under, since all are used through one ability.
    pub(crate) power_cooldown: Option<(AbilityId, Ticks)>,
    pub(crate) influences: Vec<Influence>,
    pub(crate) seating: Option<Seating>,
    pub(crate) uses: Option<Usable>,
    begins: Option<Channel>,
    held: Option<ItemId>,
    id: AbilityId,
    access_rules: AccessRules,
}

impl Plan {
    /// A plan that does nothing.
    pub(super) fn new(
        id: AbilityId,
        ability: &'static str,
        actor: &Actor,
        access_rules: AccessRules,
    ) -> Self {
        Self {
            ability,
            inventory: actor.inventory.clone(),
            changes: Vec::new(),
            cooldown: Ticks(0),
            heals: 0,
            refreshes: false,
            shields: 0,
            attacks: Vec::new(),
            bloom_deg: None,
            interrupts: true,
            state: actor.state.clone(),
            progress: *actor.progress,
            power_cooldown: None,
            influences: Vec::new(),
            seating: None,
            uses: None,
            begins: None,
            held: actor.held().map(|(_, stack)| stack.item),
            id,
            access_rules,
        }
    }

    /// Asks the game's [access rules](crate::Game::add_access_rule) whether the actor may do
    /// something at a point.
    pub fn check_access(
        &self,
        actor: &Actor,
        point: Vec3,
        kind: AccessKind,
    ) -> Result<(), Refusal> {
        self.access_rules.check_actor(actor, point, kind)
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
        if body.hand.stack(&self.inventory).map(|(_, stack)| stack.item) != self.held {
            body.activity.change_hands();
        }
        body.activity.channel = self.begins.or(body.channel().filter(|_| !self.interrupts));
        if let Some(bloom_deg) = self.bloom_deg {
            body.activity.shoot(bloom_deg);
        }
        body.wear(self.inventory.modifiers(content));
        if let Some((key, cooldown)) = self.power_cooldown {
            body.activity.start_cooldown(key, cooldown);
        }
        for &influence in &self.influences {
            body.influence(influence);
        }
        if let Some(Seating { ride, room }) = self.seating {
            (body.ride, body.position, body.crouched) = (ride, room.feet, room.is_low);
            // Whoever gets in or out while falling goes on falling.
            body.velocity = Vec3::Y * body.velocity.y.min(0.0);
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

    /// Starts an effect on the actor, or with no length ends it. It is predicted with the action.
    pub fn start_effect(&mut self, effect: EffectId, length: Ticks) {
        self.influences.push(Influence::timed(effect, length));
    }

    /// Adds to the actor's velocity, in m/s. It is predicted with the action. One that is not finite
    /// is ignored, since it may come from a client's request.
    pub fn push(&mut self, velocity: Vec3) {
        self.influences.extend(velocity.is_finite().then_some(Influence::Push(velocity)));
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

/// Damage that a plan leaves to the server.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Attack {
    /// A weapon's rays or projectiles, from the shooter's own eye, and the moment that they saw.
    Shot(ItemId, Vec<Ray>, Moment),
    /// A blow that has found its target already.
    Blow(Surface, u16),
    /// Damage to every other character in sight within some metres.
    Shock(f32, u16),
}
