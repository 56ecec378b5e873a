//! `ravelin new`.

use crate::Error;
use crate::games::{self, BuiltIn};
use std::fs;
use std::path::PathBuf;
use std::process::ExitCode;

/// The name in the template's `[game]` table.
const TEMPLATE_NAME: &str = "GAME_NAME";
const TEMPLATE: [(&str, &str); 3] = [
    ("game.toml", include_str!("../../template/game.toml")),
    ("main.luau", include_str!("../../template/main.luau")),
    ("test.lab", include_str!("../../template/test.lab")),
];
const EDITOR_SETTINGS: &str = include_str!("../../template/settings.json");

/// Writes a small game in TOML and Luau, with a test and type definitions for an editor
#[derive(clap::Args)]
#[command(after_help = "Example: ravelin new my-game --from duel")]
pub(super) struct New {
    /// A folder that does not exist yet. Its name is the game's
    name: PathBuf,
    /// Starts from a copy of a built-in game
    #[arg(long, value_name = "GAME", value_parser = games::parser())]
    from: Option<&'static BuiltIn>,
}

impl New {
    /// `chosen` is the game of `--game`, which means here what `--from` does.
    pub fn run(self, chosen: Option<&BuiltIn>) -> Result<ExitCode, Error> {
        let (old_name, files) = match self.from.or(chosen) {
            Some(built_in) => (built_in.name, built_in.files),
            None => (TEMPLATE_NAME, &TEMPLATE[..]),
        };
        let (dir, shown) = (&self.name, self.name.display());
        let name = dir.file_name().unwrap_or_default().to_string_lossy();
        let is_plain = |letter: char| letter.is_alphanumeric() || " -_".contains(letter);
        if name.trim().is_empty() || name.len() > 40 || !name.chars().all(is_plain) {
            return Err(Error::cannot(
                format!("make {shown}"),
                "a game's name is up to 40 letters, digits, spaces and hyphens",
            ));
        }
        let write = || {
            // It fails if the folder is there, so nothing is ever overwritten.
            fs::create_dir(dir)?;
            fs::create_dir(dir.join(".vscode"))?;
            let [old_line, new_line] = [old_name, &name].map(|name| format!("name = \"{name}\""));
            for &(file, text) in files {
                fs::write(dir.join(file), text.replacen(&old_line, &new_line, 1))?;
            }
            fs::write(dir.join(".vscode/settings.json"), EDITOR_SETTINGS)?;
            fs::write(dir.join("ravelin.d.luau"), ravelin_script::type_definitions())
        };
        write().map_err(Error::doing(format!("make {shown}")))?;
        println!(
            "wrote {shown}\n  play it: ravelin-game --play --content {dir:?}\n  test it: ravelin test {dir:?}"
        );
        Ok(ExitCode::SUCCESS)
    }
}
