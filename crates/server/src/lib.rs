//! The authority: it runs inputs, decides what happens, and tells each client what it can see.
//!
//! [`Server`] is a value that is fed messages and stepped. [`QuicServer`] joins one to QUIC, and
//! still owns no socket and reads no clock.

mod admission;
mod budget;
mod chat;
mod debris;
mod departures;
mod effects;
mod inputs;
mod load;
mod owner;
mod pacing;
mod parties;
mod quic;
mod replication;
pub mod saves;
mod server;
mod session;
mod settings;
mod sightings;
mod streaming;

pub use quic::QuicServer;
pub use server::{Server, Totals};
pub use session::SessionStats;
pub use settings::Settings;
