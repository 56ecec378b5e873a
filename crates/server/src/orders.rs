//! What waits for the start of a tick.
//!
//! The commands of those who run the server keep their order, and share a budget in each tick. So a
//! large `fill` takes many ticks, and whatever was typed after it waits for it.

use crate::console::Reply;
use crate::saves::Saves;
use ravelin_sim::console::{Order, Progress, WorkBudget};
use ravelin_sim::{Realm, Refusal};
use std::collections::VecDeque;

type Code = Box<dyn FnOnce(&mut Realm) -> Result<(), Refusal> + Send>;

enum Waiting {
    /// A host's code or a player's command, which waits for nothing.
    Code(Code),
    Command {
        order: Order,
        caller: Option<String>,
        reply: Reply,
    },
    Save(Reply),
}

#[derive(Default)]
pub(crate) struct Orders {
    waiting: VecDeque<Waiting>,
}

impl Orders {
    pub fn add_code(&mut self, code: Code) {
        self.waiting.push_back(Waiting::Code(code));
    }

    /// Adds a command from the named caller.
    pub fn add_command(&mut self, order: Order, caller: Option<String>, reply: Reply) {
        self.waiting.push_back(Waiting::Command { order, caller, reply });
    }

    /// Adds a save, which holds all that the commands before it do.
    pub fn add_save(&mut self, reply: Reply) {
        self.waiting.push_back(Waiting::Save(reply));
    }

    /// Gives up the commands that wait or are half done, and tells their callers why.
    pub fn refuse_commands(&mut self, cause: &str) {
        for waiting in std::mem::take(&mut self.waiting) {
            match waiting {
                Waiting::Command { reply, .. } => reply(Err(cause.to_owned())),
                other => self.waiting.push_back(other),
            }
        }
    }

    pub fn len(&self) -> usize {
        self.waiting.len()
    }

    /// Runs this tick's share, or everything for a server that is stopping. Returns how many were
    /// refused.
    pub fn run(&mut self, realm: &mut Realm, saves: &mut Saves, is_stopping: bool) -> u64 {
        let mut refused = self.run_share(realm, saves);
        while is_stopping && !self.waiting.is_empty() {
            refused += self.run_share(realm, saves);
        }
        refused
    }

    fn run_share(&mut self, realm: &mut Realm, saves: &mut Saves) -> u64 {
        let mut budget = WorkBudget::of_a_tick();
        let mut refused = 0;
        for waiting in std::mem::take(&mut self.waiting) {
            match waiting {
                Waiting::Code(code) => {
                    refused += u64::from(realm.run_hook("an order", code) != Some(Ok(())))
                }
                waiting if budget.is_spent() => self.waiting.push_back(waiting),
                Waiting::Save(reply) => saves.save_and_reply(reply),
                Waiting::Command { order, caller, reply } => {
                    let id = caller.as_ref().and_then(|name| realm.id_of(name).ok());
                    match order.advance(realm, id, &mut budget) {
                        Progress::Done(outcome) => {
                            refused += u64::from(outcome.is_err());
                            reply(outcome.map_err(|refusal| refusal.to_string()));
                        }
                        Progress::Unfinished(order) => {
                            debug_assert!(budget.is_spent(), "later commands must wait for it");
                            self.add_command(order, caller, reply);
                        }
                    }
                }
            }
        }
        refused
    }
}
