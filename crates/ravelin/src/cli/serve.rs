//! `ravelin serve`.

use super::{ContentDir, DataDir};
use crate::{Error, Service, Setup, TerrainFile, resolve};
use ravelin_sim::Game;
use std::io::{self, BufRead, IsTerminal, Write};
use std::process::ExitCode;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

/// Hosts a hub and one saved world, with no window
///
/// Lines on standard input are console commands; `help` lists them. Ctrl-C saves and stops.
#[derive(clap::Args)]
#[command(after_help = "Example: ravelin serve --data my-world --listen 0.0.0.0:7777")]
pub(super) struct Serve {
    #[command(flatten)]
    data: DataDir,
    /// The address to listen on, with TCP for the hub and UDP for the world
    #[arg(long, value_name = "ADDR", default_value = "0.0.0.0:7777")]
    listen: String,
    /// Chooses the terrain of a new world [default: from the settings file]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// How many rings of 64 m chunks each player sees [default: from the settings file]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(1..=8))]
    view: Option<u8>,
    /// Adds bots that gather, build and fight
    #[arg(long, value_name = "N", default_value_t = 0, value_parser = clap::value_parser!(u16).range(..=200))]
    bots: u16,
    /// How well they play: easy, normal or hard
    #[arg(long, default_value = "normal", value_parser = ravelin_lab::Habit::of_skill)]
    skill: ravelin_lab::Habit,
    #[command(flatten)]
    content: ContentDir,
    #[command(flatten)]
    terrain: Option<TerrainFile>,
}

enum Event {
    Line(String),
    Stop,
}

/// A terminal that has gone must not stop the server before its last save.
fn say(text: &str) {
    let _ = writeln!(io::stdout(), "{text}");
}

impl Serve {
    pub fn run(self, game: Game) -> Result<ExitCode, Error> {
        let log = tracing_subscriber::fmt().with_target(false).with_writer(io::stderr);
        // A game may have set up its own.
        let _ = log
            .with_env_filter("info,sqlx=error")
            .log_internal_errors(false)
            .with_ansi(io::stderr().is_terminal())
            .try_init();
        let (lines, events) = mpsc::channel();
        let (signals, mut count) = (lines.clone(), 0);
        let on_signal = move || {
            count += 1;
            if count == 3 {
                eprintln!("stopped without a last save");
                std::process::exit(1);
            }
            let _ = signals.send(Event::Stop);
        };
        ctrlc::set_handler(on_signal)
            .map_err(|cause| Error::doing("catch Ctrl-C")(io::Error::other(cause)))?;

        let mut setup = Setup::new(self.data.path()?, resolve(&self.listen)?);
        (setup.database, setup.seed, setup.terrain, setup.view_rings) =
            (self.data.database, self.seed, self.terrain, self.view);
        let game = self.content.add_to(game)?;
        let mut service = Service::start(game.clone(), &setup)?;
        let troop = service.troop(game);
        troop.set(self.bots, self.skill);
        let address = service.host().address();
        say(&format!("listening on {address}"));
        say(&format!("data and settings are in {}", setup.data.display()));
        say(&format!(
            "for players on the internet, forward TCP {0} and UDP {0}, and set `address` in settings.toml",
            address.port()
        ));
        say(&format!("invite: {}", service.invite()));
        // The end of standard input ends this thread, and not the server.
        std::thread::spawn(move || {
            for line in io::stdin().lock().split(b'\n').map_while(Result::ok) {
                let _ = lines.send(Event::Line(String::from_utf8_lossy(&line).into_owned()));
            }
        });

        loop {
            let running = match events.recv_timeout(Duration::from_millis(250)) {
                Ok(Event::Line(line)) if line.trim().is_empty() => true,
                Ok(Event::Line(line)) => {
                    service.command(&line).map(|(Ok(answer) | Err(answer))| say(&answer)).is_ok()
                }
                // Notices a server that has stopped by itself.
                Err(RecvTimeoutError::Timeout) => service.host().with(|_| ()).is_ok(),
                Ok(Event::Stop) | Err(RecvTimeoutError::Disconnected) => false,
            };
            if !running {
                say("saving; if the database is away, this gives up after a minute");
                drop(troop);
                service.stop()?;
                say("saved");
                return Ok(ExitCode::SUCCESS);
            }
        }
    }
}
