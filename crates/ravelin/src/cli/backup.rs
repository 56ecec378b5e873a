//! `ravelin backup` and `ravelin restore`.

use super::DataDir;
use super::terminal::while_busy;
use crate::Error;
use ravelin_sim::Game;
use std::path::PathBuf;
use std::process::ExitCode;

/// Writes a server's accounts, world, settings and keys to one file. The server may be running
#[derive(clap::Args)]
#[command(after_help = "Example: ravelin backup --data my-world monday.backup")]
pub(super) struct Backup {
    #[command(flatten)]
    data: DataDir,
    /// The file to make. It holds secrets, so only its owner can read it
    file: PathBuf,
}

/// Brings a backup back. The server must be stopped, and what it had is kept beside the new save
#[derive(clap::Args)]
#[command(after_help = "Example: ravelin restore --data my-world monday.backup")]
pub(super) struct Restore {
    #[command(flatten)]
    data: DataDir,
    /// A file from `ravelin backup`
    file: PathBuf,
}

impl Backup {
    pub fn run(self, game: &Game) -> Result<ExitCode, Error> {
        let setup = self.data.setup(game, "server")?;
        while_busy("backing up", || crate::back_up(&setup, &self.file))?;
        println!("wrote {}", self.file.display());
        Ok(ExitCode::SUCCESS)
    }
}

impl Restore {
    pub fn run(self, game: &Game) -> Result<ExitCode, Error> {
        let setup = self.data.setup(game, "server")?;
        let aside = while_busy("restoring", || crate::restore(&setup, &self.file))?;
        println!("restored {}", self.file.display());
        if let Some(path) = aside {
            println!("what was there is in {}", path.display());
        }
        Ok(ExitCode::SUCCESS)
    }
}
