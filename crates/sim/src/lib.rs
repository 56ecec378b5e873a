//! Ravelin's state and rules. Nothing here reads a clock, a file or a socket.
//!
//! A [`Game`] names the content, abilities and commands. A [`Realm`] is one running game, as the
//! server holds it. A client holds a partial [`World`] and sees it through a [`Scene`], which adds
//! its own unconfirmed actions, so both sides run the same rules.

mod angle;
pub mod ballistics;
pub mod building;
mod character;
pub mod console;
pub mod content;
pub mod craters;
mod game;
mod inventory;
pub mod items;
pub mod land;
pub mod monsters;
pub mod movement;
pub mod navigation;
pub mod progress;
pub mod props;
mod random;
mod realm;
mod sandbox;
pub mod saves;
pub mod scenery;
mod solid;
mod statistics;
mod swing;
mod time;
pub mod weapons;
pub mod world;

pub use glam;

pub use angle::{Angle, Look, Ray};
pub use character::{Character, CharacterId, Name, PlayerId};
pub use game::{
    Ability, AbilityId, Action, ActionId, Actor, Attempt, Change, Cue, Game, Granted, Happening,
    Input, ItemAbility, Plan, Refusal, Verdict,
};
pub use inventory::{Inventory, SlotIndex, Stack};
pub use random::Rng;
pub use realm::{Realm, Step};
pub use sandbox::{practice, sandbox};
pub use statistics::Cosmetic;
pub use swing::Swing;
pub use time::{InputNumber, TICK, TICK_HZ, TICK_SECONDS, Tick, Ticks};
pub use world::{Scene, World};
