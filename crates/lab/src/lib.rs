//! The real server and real clients in one process, over simulated links, on a virtual clock.
//!
//! [`Script`] plays a scenario file. [`Lab`] is the same thing for tests written in Rust.

mod bots;
mod chaos;
mod lab;
mod link;
mod puppet;
mod rates;
mod report;
mod script;
mod seat;
mod vault;
mod watch;

pub use bots::{Bot, Habit};
pub use chaos::{Finding, chaos};
pub use lab::Lab;
pub use link::{Link, Wire};
pub use script::{Outcome, Script, ScriptError};
pub use seat::Seat;
pub use vault::{Backend, Vault};
