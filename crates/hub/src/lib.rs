//! The hub: accounts, the list of servers, seats and parties, as JSON over HTTPS.
//!
//! Each request in [`api`] is a type that names its route and its reply. The hub, its OpenAPI
//! description and the [`HubClient`] are all made from those. Passwords end here: a game server
//! sees only a ticket.
//!
//! The hub itself is behind the feature `server`. Without it, this crate needs no database and no
//! web server.
//!
//! This crate is a part of `ravelin`. Only what that crate shows is kept from version to version.

pub mod api;
mod client;
#[cfg(not(target_family = "wasm"))]
mod connect;
#[cfg(not(target_family = "wasm"))]
pub mod http;
mod invite;
#[cfg(feature = "server")]
mod server;

pub use client::{HubClient, HubError, ReservedSeat};
pub use invite::{DEFAULT_PORT, Invite, encode_text};
#[cfg(feature = "server")]
pub use server::{
    Fleet, GAME_ANNOTATION, Hub, Member, Routes, Rules, WORLD_ANNOTATION, WebBundle, listen,
};
/// For deriving `ToSchema` on a game's own calls.
#[doc(no_inline)]
pub use utoipa;
