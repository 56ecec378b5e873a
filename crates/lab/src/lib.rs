//! The real server and real clients in one process, over simulated links, on a virtual clock.
//!
//! [`Script`] plays a scenario file. [`Lab`] is the same thing for tests written in Rust.
//! [`chaos()`] makes up scenarios, and plays them under checkers of what must always hold.
//! The server saves to a [`SimulatedStore`], in memory or over any other [`Backend`].
//!
//! This crate is a part of `ravelin`. Only what that crate shows is kept from version to version.

mod bots;
mod chaos;
mod lab;
mod player;
mod rates;
mod report;
mod script;
mod seat;
mod store;
mod timings;
mod watch;

pub use chaos::{Finding, chaos};
pub use lab::Lab;
pub use ravelin_bots::{Bot, Habit, Link};
pub use script::{Outcome, Script, ScriptError};
pub use seat::Seat;
pub use store::{Backend, SimulatedStore};
