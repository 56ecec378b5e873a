//! Content from a folder, and where files usually are.

use crate::Error;
use ravelin_sim::Game;
use ravelin_sim::content::{ContentFile, MAX_BLOB_BYTES, MAX_CONTENT_BYTES};
use std::io::Read;
use std::path::{Path, PathBuf};
use std::{fs, io};

const MAX_DEPTH: u32 = 16;

/// Room under the limit for the few lines that practice and the lab add afterwards.
const SPARE_BYTES: usize = 8192;

/// Reads every `.toml` file under a folder. `others` are the files that the game has already.
pub(crate) fn read_tables(others: &[ContentFile], dir: &Path) -> Result<Vec<ContentFile>, Error> {
    let failed = || Error::doing(format!("read {}", dir.display()));
    let paths = find_files(dir, "toml")?;
    let mut total = SPARE_BYTES + others.iter().map(|file| file.text.len()).sum::<usize>();
    let read = |path: &PathBuf| {
        let text = read_text(path, MAX_CONTENT_BYTES)?;
        total += text.len();
        if total > MAX_CONTENT_BYTES {
            return Err(failed()(io::Error::other(format!(
                "content is limited to {MAX_CONTENT_BYTES} bytes in all"
            ))));
        }
        // The name goes to clients, so it leaves out where the folder is.
        Ok(ContentFile::new(path.strip_prefix(dir).unwrap_or(path).display().to_string(), text))
    };
    paths.iter().map(read).collect()
}

/// A model's, a picture's or a sound's file.
pub(crate) fn read_asset_bytes(path: &Path) -> Result<Vec<u8>, String> {
    let metadata = fs::metadata(path).map_err(|cause| cause.to_string())?;
    if !metadata.is_file() {
        return Err("it is not a file".into());
    } else if metadata.len() > MAX_BLOB_BYTES as u64 {
        return Err(format!("it is over the limit of {} MiB", MAX_BLOB_BYTES >> 20));
    }
    fs::read(path).map_err(|cause| cause.to_string())
}

/// Reads a UTF-8 file, or standard input for `-`, of at most `limit_bytes`.
pub fn read_text(path: &Path, limit_bytes: usize) -> Result<String, Error> {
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

/// The files under a folder that have an extension, in alphabetical order.
pub fn find_files(dir: &Path, extension: &str) -> Result<Vec<PathBuf>, Error> {
    let mut paths = Vec::new();
    find(dir, extension, MAX_DEPTH, &mut paths)
        .map_err(Error::doing(format!("read {}", dir.display())))?;
    paths.sort();
    Ok(paths)
}

fn find(dir: &Path, wanted: &str, depth: u32, paths: &mut Vec<PathBuf>) -> io::Result<()> {
    let too_deep = || io::Error::other(format!("folders are nested over {MAX_DEPTH} deep"));
    for entry in fs::read_dir(dir)? {
        let entry = entry?;
        let path = entry.path();
        // Editors and archivers leave hidden copies beside real files.
        if entry.file_name().as_encoded_bytes().starts_with(b".") {
            continue;
        }
        if path.is_dir() {
            find(&path, wanted, depth.checked_sub(1).ok_or_else(too_deep)?, paths)?;
        } else if path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(wanted)) {
            paths.push(path);
        }
    }
    Ok(())
}

/// A folder of some name in the platform's place for a game's data. That of a built-in game is
/// within Ravelin's own.
pub fn usual_data_dir(game: &Game, name: &str) -> Result<PathBuf, Error> {
    let (program, within) = match crate::folders::built_in_of(game) {
        Some(id) => ("Ravelin", Path::new("games").join(id).join(name)),
        None => (game.name(), name.into()),
    };
    let folders = directories::ProjectDirs::from("", "", program);
    let homeless = || Error::cannot("find a data folder", "name one with --data");
    Ok(folders.ok_or_else(homeless)?.data_dir().join(within))
}
