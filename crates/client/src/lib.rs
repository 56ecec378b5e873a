//! A whole Ravelin client with no window: bots, tests and the game all use this one.
//!
//! [`Client`] is a value that is fed messages and time. Once it is in a world, its [`Session`]
//! says what to show and takes what the player does. [`QuicClient`] joins one to QUIC.

mod client;
mod clock;
mod flights;
mod others;
mod prediction;
mod quic;
mod replica;
mod session;
mod tools;

pub use client::Client;
pub use flights::Flying;
pub use others::Other;
pub use quic::QuicClient;
#[doc(hidden)]
pub use ravelin_net::{Ally, MAX_CHAT_CHARS};
pub use session::{Counts, News, Session};
pub use tools::{Editing, Intent, Pathfinder, Preferences, Target, Tile, Tools, View};
