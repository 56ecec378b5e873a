//! Where a game's own code runs. Hooks of one kind run in the order in which they were added.

use super::{Attempt, Damage, Game, Happening, Message, Parcel, Refusal};
use crate::{CharacterId, Realm};
use std::collections::BTreeMap;
use std::sync::Arc;

type Guard = dyn Fn(&Attempt) -> Result<(), Refusal> + Send + Sync;
type DamageRule = dyn Fn(&Realm, &Damage) -> u16 + Send + Sync;
type Listener = dyn Fn(&mut Realm, &Happening) + Send + Sync;
type TickHook = dyn Fn(&mut Realm) + Send + Sync;
type Handler = dyn Fn(&mut Realm, CharacterId, &Parcel) -> Result<(), Refusal> + Send + Sync;

#[derive(Clone, Default)]
pub(crate) struct Hooks {
    pub guards: Vec<Arc<Guard>>,
    pub damage_rules: Vec<Arc<DamageRule>>,
    pub listeners: Vec<Arc<Listener>>,
    pub ticks: Vec<Arc<TickHook>>,
    pub handlers: BTreeMap<&'static str, Arc<Handler>>,
}

impl Game {
    /// Adds a rule that can refuse any action. It runs on the client too, which then shows the
    /// refusal at once, so it should depend on nothing but the attempt.
    pub fn add_guard(
        &mut self,
        guard: impl Fn(&Attempt) -> Result<(), Refusal> + Send + Sync + 'static,
    ) -> &mut Self {
        self.hooks.guards.push(Arc::new(guard));
        self
    }

    /// Adds a rule that returns the damage that a character really takes. With 0 nothing happens
    /// at all. It runs on the server, for whatever `pvp` and the safe area let through.
    pub fn add_damage_rule(
        &mut self,
        rule: impl Fn(&Realm, &Damage) -> u16 + Send + Sync + 'static,
    ) -> &mut Self {
        self.hooks.damage_rules.push(Arc::new(rule));
        self
    }

    /// Adds a reaction, which the server runs at the end of the tick. What it causes is heard of
    /// in the next tick, so reactions cannot loop.
    pub fn add_listener(
        &mut self,
        listener: impl Fn(&mut Realm, &Happening) + Send + Sync + 'static,
    ) -> &mut Self {
        self.hooks.listeners.push(Arc::new(listener));
        self
    }

    /// Adds code that the server runs in every tick, before any command or input.
    pub fn add_tick_hook(
        &mut self,
        hook: impl Fn(&mut Realm) + Send + Sync + 'static,
    ) -> &mut Self {
        self.hooks.ticks.push(Arc::new(hook));
        self
    }

    /// Says what the server does when a player's character sends a message. A refusal is shown to
    /// that player. An earlier handler for the same id is replaced.
    pub fn add_handler<M: Message>(
        &mut self,
        handle: impl Fn(&mut Realm, CharacterId, M) -> Result<(), Refusal> + Send + Sync + 'static,
    ) -> &mut Self {
        let handler = move |realm: &mut Realm, from, parcel: &Parcel| {
            handle(realm, from, parcel.read().ok_or(Refusal::Malformed)?)
        };
        self.hooks.handlers.insert(M::ID, Arc::new(handler));
        self
    }
}
