//! The hub's server, which is all that needs the database.

mod fleet;
mod listener;
mod passwords;
mod play;
mod router;
mod routes;
mod throttle;

pub use fleet::{Fleet, GAME_ANNOTATION, WORLD_ANNOTATION};
pub use listener::listen;
pub use play::WebBundle;
pub use routes::{Hub, Member, Routes, Rules};
