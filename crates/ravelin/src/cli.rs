//! The command line, as a table of contents.

mod backup;
mod bots;
mod check;
mod lab;
mod range;
mod serve;

use crate::{Error, add_content_dir};
use clap::{Args, Parser, Subcommand};
use ravelin_sim::Game;
use std::path::PathBuf;
use std::process::ExitCode;

/// The exit code when the command, a script or a file is wrong, as opposed to a failed run.
const WRONG_INPUT: u8 = 2;

/// Hosts and tests Ravelin worlds. To play, run `ravelin-game`.
#[derive(Parser)]
#[command(version)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Serve(serve::Serve),
    Backup(backup::Backup),
    Restore(backup::Restore),
    Lab(lab::Lab),
    Bots(bots::Bots),
    Check(check::Check),
    Range(range::Range),
}

#[derive(Args)]
struct ContentDir {
    /// A folder of TOML files that add to the content or override it
    #[arg(long, value_name = "DIR")]
    content: Option<PathBuf>,
}

#[derive(Args)]
struct DataDir {
    /// The folder of the server's settings, keys and saves [default: the platform's data folder]
    #[arg(long, value_name = "DIR")]
    data: Option<PathBuf>,
    /// Keeps accounts and saves in PostgreSQL [default: from the settings file, or else SQLite]
    #[arg(long, value_name = "URL")]
    database: Option<String>,
}

impl DataDir {
    fn path(&self) -> Result<PathBuf, Error> {
        self.data.clone().map_or_else(|| crate::usual_data_dir("server"), Ok)
    }
}

impl ContentDir {
    fn add_to(&self, mut game: Game) -> Result<Game, Error> {
        self.content.iter().try_for_each(|dir| add_content_dir(&mut game, dir)).map(|()| game)
    }
}

/// Runs the whole `ravelin` command line for a game, with this process's arguments.
pub fn run(game: Game) -> ExitCode {
    let (outcome, failure) = match Cli::parse().command {
        Command::Serve(serve) => (serve.run(game), ExitCode::FAILURE),
        Command::Backup(backup) => (backup.run(), ExitCode::FAILURE),
        Command::Restore(restore) => (restore.run(), ExitCode::FAILURE),
        Command::Lab(lab) => (lab.run(game), WRONG_INPUT.into()),
        Command::Check(check) => (check.run(game), WRONG_INPUT.into()),
        Command::Range(range) => (range.run(game), WRONG_INPUT.into()),
        Command::Bots(bots) => (bots.run(&game), ExitCode::FAILURE),
    };
    outcome.unwrap_or_else(|error| {
        eprintln!("{error}");
        if matches!(error, Error::Content(_) | Error::Settings { .. }) {
            WRONG_INPUT.into()
        } else {
            failure
        }
    })
}
