//! `ravelin serve`.

use super::ContentDir;
use crate::{Error, Host, Settings, resolve};
use ravelin_sim::Game;
use std::io::{self, BufRead, IsTerminal};
use std::process::ExitCode;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

/// Hosts a world, with no window
///
/// Lines on standard input are console commands; `help` lists them. Ctrl-C stops the server.
#[derive(clap::Args)]
#[command(after_help = "Example: ravelin serve --listen 0.0.0.0:7777 --seed 42")]
pub(super) struct Serve {
    /// The UDP address to listen on
    #[arg(long, value_name = "ADDR", default_value = "0.0.0.0:7777")]
    listen: String,
    /// Chooses the terrain
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// How many rings of 64 m chunks each player sees
    #[arg(long, value_name = "N", default_value_t = 4, value_parser = clap::value_parser!(u8).range(1..=8))]
    view: u8,
    #[command(flatten)]
    content: ContentDir,
    #[command(flatten)]
    terrain: Option<crate::TerrainFile>,
}

enum Event {
    Line(String),
    Stop,
}

impl Serve {
    pub fn run(self, game: Game) -> Result<ExitCode, Error> {
        let log = tracing_subscriber::fmt().with_target(false).with_writer(io::stderr);
        // A game may have set up its own.
        let _ = log.with_ansi(io::stderr().is_terminal()).try_init();
        let game = self.content.add_to(game)?;
        let mut settings = Settings::rolling(self.seed);
        settings.relief = self.terrain.map(|it| it.read()).transpose()?.map(Into::into);
        settings.view_rings = self.view;
        let host = Host::start(game.clone(), settings, resolve(&self.listen)?)?;

        let (lines, events) = mpsc::channel();
        let signals = lines.clone();
        ctrlc::set_handler(move || _ = signals.send(Event::Stop))
            .map_err(|cause| Error::doing("catch Ctrl-C")(io::Error::other(cause)))?;
        // The end of standard input ends this thread, and not the server.
        std::thread::spawn(move || {
            for line in io::stdin().lock().split(b'\n').map_while(Result::ok) {
                let _ = lines.send(Event::Line(String::from_utf8_lossy(&line).into_owned()));
            }
        });
        println!("listening on {}", host.address());

        loop {
            match events.recv_timeout(Duration::from_secs(1)) {
                Ok(Event::Line(line)) => match line.trim() {
                    "" => {}
                    "help" => game.commands().for_each(|(name, usage)| println!("{name} {usage}")),
                    line => println!("{}", host.command(line)?.err().unwrap_or("ok".into())),
                },
                // Notices a server thread that has died.
                Err(RecvTimeoutError::Timeout) => host.with(|_| ())?,
                Ok(Event::Stop) | Err(RecvTimeoutError::Disconnected) => {
                    return Ok(ExitCode::SUCCESS);
                }
            }
        }
    }
}
