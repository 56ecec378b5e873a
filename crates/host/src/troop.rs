//! Bots on a thread of their own, each an ordinary client on a real socket.

use crate::host::Remote;
use crate::{Connection, Error};
use ravelin_bots::{Bot, Habit, filler_name};
use ravelin_client::Client;
use ravelin_sim::{Name, TICK};
use std::net::SocketAddr;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

/// After a bot has failed to join, or lost its connection, the next waits this long.
const PAUSE: Duration = Duration::from_secs(3);
/// How often a game is asked how many it wants.
const ASK_EVERY_TICKS: u32 = 15;
/// They keep to a square of this side around the start, which grows with their number.
const LEAST_SIDE_M: f32 = 96.0;
const SIDE_M_PER_ROOT: f32 = 40.0;

/// What a [`Troop`] and its thread tell each other.
struct Shared {
    count: u16,
    habit: Habit,
    trouble: Option<String>,
    is_stopping: bool,
}

/// A bot that is connected.
struct Player {
    connection: Connection,
    bot: Bot,
}

/// Some bots in a world of this process, named `bot-1` and so on. Dropping it sends them away.
#[doc(alias = "Bots")]
pub struct Troop {
    shared: Arc<Mutex<Shared>>,
    thread: Option<JoinHandle<()>>,
}

impl Troop {
    /// `join` connects a bot, by its number from 1.
    pub(crate) fn start(join: impl Fn(u16) -> Result<Connection, Error> + Send + 'static) -> Self {
        Self::spawn(None, join)
    }

    /// As many as a server's game asks for, which have no accounts.
    pub(crate) fn of_game(server: Remote, address: SocketAddr) -> Self {
        Self::spawn(Some(server.clone()), move |number| {
            let (game, key) = server
                .with(move |server| (server.realm().game().clone(), server.bot_key(number)))?;
            let client = Client::new(game, filler_name(number)).with_guest_key(key);
            Connection::open(client, address, Default::default())
        })
    }

    /// With a `decider`, that server's game says how many there are.
    fn spawn(
        decider: Option<Remote>,
        join: impl Fn(u16) -> Result<Connection, Error> + Send + 'static,
    ) -> Self {
        let shared = Shared { count: 0, habit: Habit::Normal, trouble: None, is_stopping: false };
        let shared = Arc::new(Mutex::new(shared));
        let own = shared.clone();
        Self { shared, thread: Some(thread::spawn(move || run_bots(&own, decider, join))) }
    }

    /// Says how many there should be, and what they do. They join and leave one by one.
    pub fn set(&self, count: u16, habit: Habit) {
        let mut shared = lock(&self.shared);
        shared.count = count;
        shared.habit = habit;
    }

    /// Why a bot is missing, while one is.
    pub fn trouble(&self) -> Option<String> {
        lock(&self.shared).trouble.clone()
    }
}

impl Drop for Troop {
    fn drop(&mut self) {
        lock(&self.shared).is_stopping = true;
        if let Some(thread) = self.thread.take() {
            let _ = thread.join();
        }
    }
}

fn lock(shared: &Mutex<Shared>) -> MutexGuard<'_, Shared> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}

/// The name of one of the bots that a host has asked for, by its number from 1.
pub(crate) fn saved_bot_name(number: u16) -> Name {
    format!("bot-{number}").parse().expect("it is a valid name")
}

/// Has a server write down the bots that its game wants, between two of its ticks.
fn ask_game(server: &Remote, shared: &Arc<Mutex<Shared>>) {
    let shared = shared.clone();
    server.send(move |server| {
        let (wanted, mut shared) = (server.realm().wanted_bots(), lock(&shared));
        shared.count = wanted.count;
        shared.habit = wanted.skill.into();
    });
}

/// In each tick, steers every bot and lets at most one more join.
fn run_bots(
    shared: &Arc<Mutex<Shared>>,
    decider: Option<Remote>,
    join: impl Fn(u16) -> Result<Connection, Error>,
) {
    // In order of number. One that has not joined is `None`.
    let mut players: Vec<Option<Player>> = Vec::new();
    let mut due = Instant::now();
    let mut may_join_at = Instant::now();
    let mut last_tried = 0;
    for tick in (0..ASK_EVERY_TICKS).cycle() {
        if let Some(server) = decider.as_ref().filter(|_| tick == 0) {
            ask_game(server, shared);
        }
        let Shared { count, habit, is_stopping, .. } = *lock(shared);
        if is_stopping {
            return;
        }
        let side_m = LEAST_SIDE_M.max(SIDE_M_PER_ROOT * f32::from(count).sqrt());
        players.resize_with(count.into(), || None);
        for (number, slot) in (1..).zip(&mut players) {
            let Some(Player { connection, bot }) = slot else { continue };
            if bot.habit() != habit {
                *bot = Bot::new(habit, side_m, number);
            }
            connection.update(|session| bot.steer(session));
            if let Some(failure) = connection.failure() {
                lock(shared).trouble = Some(failure);
                *slot = None;
                may_join_at = Instant::now() + PAUSE;
            }
        }
        // In turn, so that one who cannot join keeps nobody else out.
        let empty = (1..).zip(&mut players).filter(|(_, slot)| slot.is_none());
        match empty.min_by_key(|&(number, _)| (number <= last_tried, number)) {
            None => lock(shared).trouble = None,
            Some(_) if Instant::now() < may_join_at => {}
            Some((number, slot)) => {
                last_tried = number;
                match join(number as u16) {
                    Ok(connection) => {
                        *slot = Some(Player { connection, bot: Bot::new(habit, side_m, number) })
                    }
                    Err(error) => {
                        note_trouble(shared, error.to_string());
                        may_join_at = Instant::now() + PAUSE;
                    }
                }
            }
        }
        due = (due + TICK).max(Instant::now());
        thread::sleep(due.saturating_duration_since(Instant::now()));
    }
}

/// Logs a cause only when it is new, because the same one comes back at each try.
fn note_trouble(shared: &Mutex<Shared>, cause: String) {
    let previous = lock(shared).trouble.replace(cause.clone());
    if previous.as_ref() != Some(&cause) {
        tracing::warn!("a bot is missing: {cause}");
    }
}
