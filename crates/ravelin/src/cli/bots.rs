//! `ravelin bots`.

use crate::{Connection, Error};
use clap::value_parser;
use indicatif::{ProgressBar, ProgressIterator};
use ravelin_bots::{Bot, Habit, Link};
use ravelin_hub::api::{DeleteAccount, ListServers};
use ravelin_hub::{HubClient, HubError, Invite, encode_text};
use ravelin_net::random_bytes;
use ravelin_sim::{Game, TICK};
use std::num::NonZero;
use std::process::ExitCode;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};

/// Joins a server with bots, over real sockets
///
/// Each signs up with the invite, and deletes its account afterwards.
/// Prints one line of JSON at the end. Exits with 1 if any bot could not join or was disconnected.
#[derive(clap::Args)]
#[command(after_help = "Example: ravelin bots ravelin://HOST:7777/… --count 20 --seconds 60")]
pub(super) struct Bots {
    /// The server's invite, or the HOST:PORT of one that is open to all
    invite: Invite,
    /// How many bots
    #[arg(long, value_name = "N", default_value_t = 10, value_parser = value_parser!(u32).range(1..=5000))]
    count: u32,
    /// How long they stay
    #[arg(long, value_name = "S", default_value_t = 60, value_parser = value_parser!(u64).range(1..=604_800))]
    seconds: u64,
    /// The side of the square around the origin that they keep to, in metres
    #[arg(long, value_name = "M", default_value_t = 128, value_parser = value_parser!(u16).range(1..=8192))]
    side: u16,
    /// What they do: walk, or play the whole game as easy, normal or hard
    #[arg(long, default_value = "walk", value_parser = habit)]
    habit: Habit,
}

/// The bots of one thread.
type Share = Vec<(Connection, Bot)>;

fn steer_all(bots: &mut Share) {
    for (connection, bot) in bots {
        connection.update(|session| bot.steer(session));
    }
}

/// How one bot fared.
struct Outcome {
    has_joined: bool,
    failure: Option<String>,
    corrections: u64,
    mismatches: u64,
    bytes_down: u64,
}

impl Outcome {
    fn of(connection: &Connection) -> Self {
        let counts = connection.client().session().map(|session| session.counts());
        Self {
            has_joined: counts.is_some(),
            failure: connection.failure(),
            corrections: counts.map_or(0, |counts| counts.corrections),
            mismatches: counts.map_or(0, |counts| counts.mismatches),
            bytes_down: connection.link().bytes_received,
        }
    }
}

/// Only the lab can keep a `fight` bot supplied.
fn habit(word: &str) -> Result<Habit, &'static str> {
    let habit = word.parse().ok().filter(|&habit| habit != Habit::Fight);
    habit.ok_or("it must be walk, easy, normal or hard")
}

impl Bots {
    pub fn run(self, game: &Game) -> Result<ExitCode, Error> {
        let mut hub = HubClient::new(self.invite.clone());
        let password = encode_text(&random_bytes::<96>());
        // Their passwords are worth nothing, so they trust whichever certificate comes first.
        if let Err(HubError::Unknown(fingerprint)) = hub.call(&ListServers {}) {
            hub.invite.fingerprint = Some(fingerprint);
        }
        let mut logins = Vec::new();
        let run = u16::from_le_bytes(random_bytes());
        let signed_up = (1..self.count + 1).progress().try_for_each(|number| {
            // Names differ between runs, so that two can share a server.
            hub.sign_up(&format!("bot-{run}-{number}"), &password)
                .map(|()| logins.push(hub.clone()))
        });
        let outcome = signed_up.map_err(Error::from).and_then(|()| self.play(game, &mut logins));
        // One that cannot be deleted only takes up a row.
        for login in &mut logins {
            let deleted = login.call(&DeleteAccount { password: password.clone() });
            if matches!(deleted, Err(HubError::Unreachable { .. })) {
                break;
            }
        }
        outcome
    }

    /// Each core has a thread, with a share of the bots.
    fn play(&self, game: &Game, logins: &mut [HubClient]) -> Result<ExitCode, Error> {
        let servers = logins[0].call(&ListServers {})?.servers;
        let world = servers.first().map_or("", |listing| &listing.name);
        let cores = std::thread::available_parallelism().map_or(1, NonZero::get);
        let share = logins.len().div_ceil(cores);
        let progress = ProgressBar::new(self.seconds);
        let joining = AtomicUsize::new(logins.len().div_ceil(share));
        let outcomes = std::thread::scope(|scope| {
            let start = |(first, logins)| {
                let (joining, progress) = (&joining, &progress);
                scope.spawn(move || {
                    let bots = self.join_share(game, world, first, logins);
                    joining.fetch_sub(1, Ordering::Relaxed);
                    bots.map(|bots| self.play_share(bots, joining, progress))
                })
            };
            let threads =
                Vec::from_iter((1..).step_by(share).zip(logins.chunks_mut(share)).map(start));
            let outcomes = threads.into_iter().map(|thread| thread.join().expect("a bot panicked"));
            outcomes.collect::<Result<Vec<_>, Error>>()
        });
        progress.finish_and_clear();

        let outcomes = Vec::from_iter(outcomes?.into_iter().flatten());
        let sum = |count: fn(&Outcome) -> u64| outcomes.iter().map(count).sum::<u64>();
        let joined = sum(|outcome| outcome.has_joined.into());
        if joined > 0 {
            let summary = serde_json::json!({
                "joined": joined,
                "disconnected": sum(|outcome| outcome.failure.is_some().into()),
                "corrections": sum(|outcome| outcome.corrections),
                "mismatches": sum(|outcome| outcome.mismatches),
                "bytes_down": sum(|outcome| outcome.bytes_down),
            });
            println!("{summary}");
        }
        let silent = || {
            let server = self.invite.address();
            (joined < self.count.into()).then(|| format!("cannot join {server}: no answer"))
        };
        let failure = outcomes.iter().find_map(|outcome| outcome.failure.clone()).or_else(silent);
        Ok(failure.map_or(ExitCode::SUCCESS, |cause| {
            eprintln!("{cause}");
            ExitCode::FAILURE
        }))
    }

    /// `first` is the number of the first of these bots.
    fn join_share(
        &self,
        game: &Game,
        world: &str,
        first: u64,
        logins: &mut [HubClient],
    ) -> Result<Share, Error> {
        let (mut bots, mut due) = (Share::new(), Instant::now());
        for (number, hub) in (first..).zip(logins) {
            let connection =
                Connection::reserve(game.clone(), hub, world, Link::default(), |client| client)?;
            bots.push((connection, Bot::new(self.habit, self.side.into(), number)));
            // Those who have joined must not time out while the rest do.
            if Instant::now() >= due {
                steer_all(&mut bots);
                due = Instant::now() + TICK;
            }
        }
        Ok(bots)
    }

    /// Their time starts once no thread is `joining` any more, so that all are there together.
    fn play_share(
        &self,
        mut bots: Share,
        joining: &AtomicUsize,
        progress: &ProgressBar,
    ) -> Vec<Outcome> {
        let (mut start, mut due) = (Instant::now(), Instant::now());
        while start.elapsed() < Duration::from_secs(self.seconds)
            && bots.iter().any(|(connection, _)| connection.failure().is_none())
        {
            steer_all(&mut bots);
            if joining.load(Ordering::Relaxed) > 0 {
                start = Instant::now();
            }
            progress.set_position(start.elapsed().as_secs());
            due = (due + TICK).max(Instant::now());
            std::thread::sleep(due.saturating_duration_since(Instant::now()));
        }
        bots.iter().map(|(connection, _)| Outcome::of(connection)).collect()
    }
}
