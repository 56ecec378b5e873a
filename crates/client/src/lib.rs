//! A whole Ravelin client with no window: bots, tests and the game all use this one.
//!
//! [`Client`] owns no socket and reads no clock. Whoever has those drives it, once a frame:
//!
//! 1. [`Client::handle`] takes each thing that has arrived from the network.
//! 2. [`Client::advance`] reconciles the prediction, and makes the inputs that are due.
//! 3. [`Client::drain`] hands over the messages to send.
//!
//! Once it is in a world, its [`Session`] says what to show and takes what the player does.

mod client;
mod clock;
mod downloads;
mod flights;
mod news;
mod others;
mod prediction;
#[cfg(not(target_family = "wasm"))]
mod quic;
mod replica;
mod session;
mod tools;

#[cfg(test)]
mod fixtures;

pub use client::Client;
pub use flights::Flying;
pub use news::News;
pub use others::{Other, SeenVehicle};
#[cfg(not(target_family = "wasm"))]
pub use quic::QuicClient;
#[doc(inline)]
pub use ravelin_net::CloseReason;
#[doc(hidden)]
pub use ravelin_net::{Ally, MAX_CHAT_CHARS};
pub use session::{Counts, MapEditor, Session};
pub use tools::{
    Editing, Form, Ghost, Held, Hovered, Intent, MapKey, MapTool, MapTools, Outline, Pathfinder,
    Preferences, Target, Tile, Tools, View,
};
