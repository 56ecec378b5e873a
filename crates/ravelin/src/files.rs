//! Content from a folder.

use crate::Error;
use ravelin_sim::Game;
use ravelin_sim::content::{ContentFile, MAX_CONTENT_BYTES};
use std::io::Read;
use std::path::{Path, PathBuf};
use std::{fs, io};

const MAX_DEPTH: u32 = 16;

/// Adds every `.toml` file under a folder to a game, in alphabetical order.
pub fn add_content_dir(game: &mut Game, dir: &Path) -> Result<(), Error> {
    let mut paths = Vec::new();
    find(dir, MAX_DEPTH, &mut paths).map_err(Error::doing(format!("read {}", dir.display())))?;
    paths.sort();
    let read = |path: &PathBuf| {
        // The name goes to clients, so it leaves out where the folder is.
        let name = path.strip_prefix(dir).unwrap_or(path).display().to_string();
        read_text(path, MAX_CONTENT_BYTES).map(|text| ContentFile::new(name, text))
    };
    game.add_content(paths.iter().map(read).collect::<Result<Vec<_>, _>>()?)?;
    Ok(())
}

/// Reads a UTF-8 file, or standard input for `-`, of at most `limit_bytes`.
pub(crate) fn read_text(path: &Path, limit_bytes: usize) -> Result<String, Error> {
    let read = || {
        let source: Box<dyn Read> =
            if path == "-" { Box::new(io::stdin()) } else { Box::new(fs::File::open(path)?) };
        let text = io::read_to_string(source.take(limit_bytes as u64 + 1))?;
        if text.len() > limit_bytes {
            return Err(io::Error::other(format!("it is over the limit of {limit_bytes} bytes")));
        }
        Ok(text)
    };
    read().map_err(Error::doing(format!("read {}", path.display())))
}

fn find(dir: &Path, depth: u32, paths: &mut Vec<PathBuf>) -> io::Result<()> {
    let too_deep = || io::Error::other(format!("folders are nested over {MAX_DEPTH} deep"));
    for entry in fs::read_dir(dir)? {
        let entry = entry?;
        let path = entry.path();
        // Editors and archivers leave hidden copies beside real files.
        if entry.file_name().as_encoded_bytes().starts_with(b".") {
        } else if path.is_dir() {
            find(&path, depth.checked_sub(1).ok_or_else(too_deep)?, paths)?;
        } else if path.extension().is_some_and(|it| it.eq_ignore_ascii_case("toml")) {
            paths.push(path);
        }
    }
    Ok(())
}
