//! A multiplayer building sandbox, and the library to make your own.
//!
//! A [`Game`] is a value. Start from [`sandbox`], add to it, and hand it to [`run`] for the whole
//! command line, to [`Service`] to host it, or to [`lab::Lab`] to test it. The `ravelin-game` crate
//! opens a window on it.
//!
//! The default feature `host` brings hosting, the lab and the command line. Without it, this crate
//! is a client that can only join, and needs no SQL, web server or physics library.
//!
//! Such a client also builds for browsers, as `wasm32-unknown-unknown`. There it has no files, and
//! nothing that blocks.
//!
//! What these pages show keeps working in every later version. Hidden items are for Ravelin's own
//! crates, and can change in any.
//!
//! ```
//! use ravelin::{Change, Refusal};
//!
//! let mut game = ravelin::sandbox();
//! game.add_guard(|attempt| {
//!     let too_high = |change: &Change| matches!(change, Change::Piece(slot, _) if slot.cell.y > 0);
//!     match attempt.changes.iter().any(too_high) {
//!         true => Err(Refusal::because("One storey only")),
//!         false => Ok(()),
//!     }
//! });
//!
//! let mut lab = ravelin::lab::Lab::flat(game, 1);
//! let report = lab.run("
//!     join ann 2 2
//!     wait 1
//!     give ann wood 100
//!     wait 1
//!     as ann build wall 0 0 0 north
//!     as ann build wall 0 1 0 north
//!     wait 1
//!     report
//! ")?;
//! assert_eq!(report["pieces"], 1);
//! # Ok::<(), ravelin::lab::ScriptError>(())
//! ```

#[cfg(feature = "host")]
mod cli;
pub mod client;
#[cfg(not(target_family = "wasm"))]
mod completions;
#[cfg(feature = "host")]
#[doc(hidden)]
pub mod games;
pub mod hub;
#[cfg(feature = "host")]
pub mod lab;
pub mod sim;

/// What a [`Client`](client::Client) and a server know of the network. You need these only to
/// carry their messages yourself, in place of a [`Connection`].
pub mod net {
    #[doc(inline)]
    pub use ravelin_net::{Arrival, Channel, LinkStats, Outgoing, Peer};
}

#[cfg(feature = "host")]
pub use cli::{run, run_with};
#[doc(inline)]
pub use ravelin_bots::Link;
#[cfg(feature = "host")]
#[doc(inline)]
pub use ravelin_host::{
    Host, LoneHub, Service, Setup, TerrainFile, TerrainRgb, Troop, UpAxis, back_up, restore,
};
#[doc(inline)]
pub use ravelin_io::{Connection, Error};
#[cfg(not(target_family = "wasm"))]
#[doc(inline)]
pub use ravelin_io::{add_content_dir, assets::gltf_file};
#[cfg(feature = "host")]
#[doc(inline)]
pub use ravelin_server::{Server, Settings};
#[doc(inline)]
pub use ravelin_sim::{
    Ability, Change, Game, Happening, Message, Realm, Refusal, Sharing, State, practice, sandbox,
};

// For the window and the tests.
#[cfg(feature = "host")]
#[doc(hidden)]
pub use ravelin_host::SqlStore;
#[doc(hidden)]
pub use ravelin_io::{NotAdmitted, assets, pause};
#[cfg(not(target_family = "wasm"))]
#[doc(hidden)]
pub use {
    completions::print_completions,
    ravelin_disk::write_durably,
    ravelin_io::{find_server, ping, resolve, usual_data_dir, watch_signals},
};

/// The manual's Rust is compiled and run with the tests.
#[cfg(doctest)]
#[doc = include_str!("../../../docs/making-a-game.md")]
#[doc = include_str!("../../../docs/worlds-and-things.md")]
struct Manual;
