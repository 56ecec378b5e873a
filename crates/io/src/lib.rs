//! What any Ravelin program needs from the system, whether it hosts or only joins.
//!
//! [`Connection`] gives a client a socket and a clock. [`add_content_dir`] reads content and its
//! assets from a folder. [`Error`] is the error of these, and of hosting.
//!
//! This crate is a part of `ravelin`. Only what that crate shows is kept from version to version.

pub mod assets;
mod connection;
mod error;
mod gltf_scene;

#[cfg(not(target_family = "wasm"))]
mod address;
#[cfg(not(target_family = "wasm"))]
mod asset_files;
#[cfg(not(target_family = "wasm"))]
mod files;
#[cfg(not(target_family = "wasm"))]
mod folders;
#[cfg(not(target_family = "wasm"))]
mod joining;
#[cfg(not(target_family = "wasm"))]
mod map_files;
#[cfg(not(target_family = "wasm"))]
mod map_writing;
#[cfg(not(target_family = "wasm"))]
mod signals;

pub use connection::{Connection, NotAdmitted, pause};
pub use error::Error;
pub use gltf_scene::{Fetch, GltfScene, Surface};
#[cfg(not(target_family = "wasm"))]
pub use {
    address::{loopback_if_any, outward, resolve},
    connection::socket_to,
    files::{find_files, read_text, usual_data_dir},
    folders::{add_built_in, add_content_dir, add_edited_dir, falling_pieces},
    joining::{find_server, ping},
    map_writing::{EditedMap, create_map, has_draft, has_map},
    signals::watch_signals,
};
