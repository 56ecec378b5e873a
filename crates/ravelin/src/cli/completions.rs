//! `ravelin completions`.

use clap_complete::Shell;
use std::io::Write;
use std::path::PathBuf;

/// Prints a script that completes these commands in a shell
#[derive(clap::Args)]
#[command(
    after_help = "Example: ravelin completions bash > ~/.local/share/bash-completion/completions/ravelin"
)]
pub(super) struct Completions {
    /// Which shell
    pub shell: Shell,
}

/// Prints one for this program, under whichever name a game has given it.
#[doc(hidden)]
pub fn print_completions(shell: Shell, mut command: clap::Command) {
    let program = PathBuf::from(std::env::args_os().next().unwrap_or_default());
    let name = program.file_stem().unwrap_or_default().to_string_lossy();
    // The generator panics if its reader goes away.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut command, name, &mut script);
    let _ = std::io::stdout().write_all(&script);
}
