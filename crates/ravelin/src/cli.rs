//! The command line, as a table of contents.

mod admin;
mod backup;
mod bots;
mod check;
mod completions;
mod hub;
mod inspect;
mod lab;
mod new;
mod range;
mod serve;
mod terminal;
mod test;

use crate::games::{self, BuiltIn};
use crate::{Error, Setup, add_content_dir, print_completions, resolve};
use clap::{Args, CommandFactory, Parser, Subcommand};
use ravelin_hub::Routes;
use ravelin_sim::Game;
use std::path::PathBuf;
use std::process::ExitCode;

/// The exit code when the command, a script or a file is wrong, as opposed to a failed run.
const WRONG_INPUT: u8 = 2;

/// Hosts and tests Ravelin worlds. To play, run `ravelin-game`.
#[derive(Parser)]
#[command(
    version,
    after_help = "Example: ravelin serve --data my-world\n\nEach command has its own --help."
)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    /// A built-in game in place of the sandbox. It has a data folder of its own
    #[arg(long, global = true, value_name = "NAME", value_parser = games::parser())]
    game: Option<&'static BuiltIn>,
}

#[derive(Subcommand)]
enum Command {
    Serve(serve::Serve),
    Hub(hub::Hub),
    Admin(admin::Admin),
    Backup(backup::Backup),
    Restore(backup::Restore),
    Inspect(inspect::Inspect),
    Lab(lab::Lab),
    Bots(bots::Bots),
    New(new::New),
    Check(check::Check),
    Test(test::Test),
    Range(range::Range),
    Completions(completions::Completions),
}

#[derive(Args)]
struct ContentDir {
    /// A folder of TOML and Luau that adds to the game. Repeat it for several, which load in order
    #[arg(long, value_name = "DIR")]
    content: Vec<PathBuf>,
}

#[derive(Args)]
struct DataDir {
    /// The folder of the server's settings, keys and saves [default: the platform's data folder]
    #[arg(long, value_name = "DIR")]
    data: Option<PathBuf>,
    /// Keeps accounts and saves in PostgreSQL [default: $RAVELIN_DATABASE, the settings file, or else SQLite]
    #[arg(long, value_name = "URL")]
    database: Option<String>,
    /// A settings file in place of the data folder's own
    #[arg(long, value_name = "FILE")]
    settings: Option<PathBuf>,
}

#[derive(Args)]
struct Serving {
    #[command(flatten)]
    data: DataDir,
    /// The address to listen on, with TCP for a hub and UDP for a world. The default is every
    /// interface, over IPv4 and IPv6
    #[arg(long, value_name = "ADDR", default_value = "[::]:7777")]
    listen: String,
    /// The address for the dashboard, the probes and the metrics, over plain HTTP
    #[arg(long, value_name = "ADDR", default_value = "127.0.0.1:0")]
    admin_listen: String,
    /// Where players reach it, as HOST or HOST:PORT [default: from the settings file]
    #[arg(long, value_name = "ADDR")]
    address: Option<String>,
    /// The game for browsers, as scripts/build-web makes it [default: the folder "web" beside this program]
    #[arg(long, value_name = "DIR")]
    web: Option<PathBuf>,
}

impl Serving {
    fn setup(self, game: &Game, usual_folder: &str, routes: Routes) -> Result<Setup, Error> {
        let listen = resolve(&self.listen)?;
        let admin_listen = resolve(&self.admin_listen)?;
        let mut setup = self.data.setup(game, usual_folder)?;
        setup.listen = listen;
        setup.admin_listen = Some(admin_listen);
        setup.address = self.address;
        setup.routes = routes;
        setup.web = self.web;
        Ok(setup)
    }
}

impl DataDir {
    fn setup(self, game: &Game, usual_folder: &str) -> Result<Setup, Error> {
        let data = self.data.map_or_else(|| crate::usual_data_dir(game, usual_folder), Ok)?;
        let mut setup = Setup::new(data);
        setup.settings = self.settings;
        setup.database = self.database;
        Ok(setup)
    }
}

impl ContentDir {
    fn add_to(&self, mut game: Game) -> Result<Game, Error> {
        for dir in &self.content {
            add_content_dir(&mut game, dir)?;
        }
        Ok(game)
    }
}

/// Runs the whole `ravelin` command line for a game, with this process's arguments.
///
/// ```no_run
/// fn main() -> std::process::ExitCode {
///     ravelin::run(ravelin::sandbox())
/// }
/// ```
pub fn run(game: Game) -> ExitCode {
    run_with(game, Routes::default())
}

/// Runs the whole command line as [`run`] does, for a game that has routes of its own on the hub.
pub fn run_with(game: Game, routes: Routes) -> ExitCode {
    let Cli { command, game: built_in } = Cli::parse();
    let plain = game.clone();
    let game = match built_in.map(|built_in| built_in.add_to(game.clone())).transpose() {
        Ok(built_in) => built_in.unwrap_or(game),
        Err(error) => {
            terminal::complain(&error.to_string());
            return WRONG_INPUT.into();
        }
    };
    let (outcome, failure) = match command {
        Command::Serve(serve) => (serve.run(game, plain, routes), ExitCode::FAILURE),
        Command::Hub(hub) => (hub.run(game, routes), ExitCode::FAILURE),
        Command::Admin(admin) => (admin.run(&game), ExitCode::FAILURE),
        Command::Backup(backup) => (backup.run(&game), ExitCode::FAILURE),
        Command::Restore(restore) => (restore.run(&game), ExitCode::FAILURE),
        Command::Inspect(inspect) => (inspect.run(&game), ExitCode::FAILURE),
        Command::Lab(lab) => (lab.run(game), WRONG_INPUT.into()),
        Command::Check(check) => (check.run(game), WRONG_INPUT.into()),
        Command::New(new) => (new.run(built_in), ExitCode::FAILURE),
        Command::Test(test) => (test.run(game), WRONG_INPUT.into()),
        Command::Range(range) => (range.run(game), WRONG_INPUT.into()),
        Command::Bots(bots) => (bots.run(&game), ExitCode::FAILURE),
        Command::Completions(completions) => {
            print_completions(completions.shell, Cli::command());
            return ExitCode::SUCCESS;
        }
    };
    outcome.unwrap_or_else(|error| {
        terminal::complain(&error.to_string());
        if matches!(error, Error::Content(_) | Error::Settings { .. }) {
            WRONG_INPUT.into()
        } else {
            failure
        }
    })
}
