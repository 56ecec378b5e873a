//! `ravelin lab`.

use super::{ContentDir, WRONG_INPUT};
use crate::Error;
use crate::files::read_text;
use ravelin_lab::Script;
use ravelin_sim::Game;
use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;

const MAX_SCRIPT_BYTES: usize = 64 << 20;

/// Plays a scenario on a simulated network
///
/// Prints each report as a line of JSON. Exits with 0 if every `expect` held, 1 if one failed, and
/// 2 if the script is wrong.
#[derive(clap::Args)]
#[command(after_help = "Example: ravelin lab crates/lab/scenarios/nineties.lab --seed 7")]
pub(super) struct Lab {
    /// The scenario, or - for standard input
    file: PathBuf,
    /// Decides loss, jitter and everything else that is left to chance
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    #[command(flatten)]
    content: ContentDir,
}

impl Lab {
    pub fn run(self, game: Game) -> Result<ExitCode, Error> {
        let text = read_text(&self.file, MAX_SCRIPT_BYTES)?;
        // A reader that has gone, such as `head`, does not change the outcome.
        let print = |report: &_| _ = writeln!(std::io::stdout(), "{report}");
        let (errors, code) = match Script::play(&text, self.content.add_to(game)?, self.seed, print)
        {
            Ok(outcome) if outcome.failures.is_empty() => return Ok(ExitCode::SUCCESS),
            Ok(outcome) => (outcome.failures, ExitCode::FAILURE),
            Err(error) => (vec![error], WRONG_INPUT.into()),
        };
        errors.iter().for_each(|error| eprintln!("{}: {error}", self.file.display()));
        Ok(code)
    }
}
