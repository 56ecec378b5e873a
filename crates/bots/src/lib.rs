//! Stand-ins for real players and real networks.
//!
//! A [`Bot`] chooses the inputs of an ordinary client, so the lab, a host and `ravelin bots` can all
//! run one. Its [`Autopilot`] walks and gathers, and does so for the lab's scripted players too.
//! A [`Wire`] delays and loses packets as its [`Link`] says, in the lab or in front of a real socket.
//!
//! This crate is a part of `ravelin`. Only what that crate shows is kept from version to version.

mod autopilot;
mod bot;
mod errand;
mod foe;
mod inventory;
mod link;
mod manoeuvre;
mod rival;
mod skill;
mod supplies;

pub use autopilot::Autopilot;
pub use bot::{Bot, Habit, filler_name};
pub use inventory::{find_stack, to_hotbar};
pub use link::{Link, Wire};
