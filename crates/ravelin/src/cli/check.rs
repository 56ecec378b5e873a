//! `ravelin check`.

use crate::{Error, add_content_dir};
use ravelin_io::find_files;
use ravelin_sim::Game;
use std::path::PathBuf;
use std::process::ExitCode;

/// Checks a folder of content, and names the file, line and cause of every mistake
///
/// It decodes each picture and sound, and notes what a model has that is not drawn.
/// In a map it also finds the pieces that nothing holds up.
/// In scripts it finds only syntax errors. `ravelin test` runs them.
///
/// Exits with 0 if it is sound, 1 if it has mistakes, and 2 if it cannot be read.
#[derive(clap::Args)]
#[command(after_help = "Example: ravelin check my-mod")]
pub(super) struct Check {
    /// A folder of TOML and Luau, as for --content
    dir: PathBuf,
}

impl Check {
    pub fn run(self, mut game: Game) -> Result<ExitCode, Error> {
        let built_in = game.content().files().len();
        if let Err(error) = add_content_dir(&mut game, &self.dir) {
            let Error::Content(mistakes) = error else { return Err(error) };
            eprintln!("{mistakes}");
            return Ok(ExitCode::FAILURE);
        }
        let mut findings = ravelin_io::assets::examine(game.content());
        findings.faults.extend(ravelin_io::falling_pieces(&game));
        if ravelin_io::has_draft(&self.dir) {
            findings.notes.push("the editor has changes to the map that are not saved".to_owned());
        }
        for note in findings.notes {
            println!("{note}");
        }
        if !findings.faults.is_empty() {
            eprintln!("{}", findings.faults.join("\n"));
            return Ok(ExitCode::FAILURE);
        }
        for path in find_files(&self.dir, "lua")? {
            eprintln!("{} is never run, because a script's name ends in .luau", path.display());
        }
        let scripts = find_files(&self.dir, "luau")?;
        let scripts = scripts.iter().filter(|path| !path.to_string_lossy().ends_with(".d.luau"));
        let content = game.content();
        println!(
            "no mistakes; files: {}; in all: {} items, {} kinds of scenery, {} materials, {} oriented shapes",
            content.files().len() - built_in
                + scripts.count()
                + game.prefabs().len()
                + game.map().iter().len(),
            content.item_types().count(),
            content.scenery().count(),
            content.materials().count(),
            content.shapes.iter().count(),
        );
        Ok(ExitCode::SUCCESS)
    }
}
