//! Commands, shared by the operator's console and the lab. A line is read at once, so a typing
//! mistake is reported at once, and its order runs at the start of the next tick.

mod characters;
mod words;

pub(crate) use characters::register as register_character_commands;
pub use words::{SyntaxError, Words};

use crate::{Realm, Refusal};
use std::sync::Arc;

/// A command that has been read and is ready to run.
pub type Order = Box<dyn FnOnce(&mut Realm) -> Result<(), Refusal> + Send>;

/// Wraps what a command does. It must change nothing if it refuses.
pub fn order(
    run: impl FnOnce(&mut Realm) -> Result<(), Refusal> + Send + 'static,
) -> Result<Order, SyntaxError> {
    Ok(Box::new(run))
}

type Reader = dyn Fn(&mut Words) -> Result<Order, SyntaxError> + Send + Sync;

#[derive(Clone)]
pub(crate) struct Command {
    pub usage: &'static str,
    pub read: Arc<Reader>,
}
