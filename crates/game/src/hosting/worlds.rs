//! The folders of the player's own worlds. The first is the data folder, and the rest are beside it.

use crate::base::Failure;
use std::fs::{self, File};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

/// A server holds this file of its folder while it runs.
const LOCK: &str = "lock";

fn beside(first: &Path, suffix: &str) -> PathBuf {
    let mut name = first.components().collect::<PathBuf>().into_os_string();
    name.push(suffix);
    name.into()
}

fn others(first: &Path) -> PathBuf {
    beside(first, "-others")
}

/// The world of a built-in game that was chosen on the title screen, when `--data` names the first.
pub(super) fn of_game(first: &Path, id: &str) -> PathBuf {
    beside(first, "-games").join(id)
}

/// The first world's name is empty.
pub(super) fn folder(first: &Path, name: &str) -> PathBuf {
    if name.is_empty() { first.to_owned() } else { others(first).join(name) }
}

pub(super) fn list(first: &Path) -> Result<Vec<String>, Failure> {
    let mut names = vec![String::new()];
    match fs::read_dir(others(first)) {
        Ok(entries) => {
            names.extend(entries.flatten().filter_map(|entry| entry.file_name().into_string().ok()))
        }
        Err(cause) if cause.kind() == ErrorKind::NotFound => {}
        Err(cause) => {
            return Err(format!("cannot read {}: {cause}", others(first).display()).into());
        }
    }
    // So a folder that no server has made is never offered for deleting.
    names.retain(|name| folder(first, name).join(LOCK).is_file());
    names.sort();
    Ok(names)
}

pub(super) fn delete(first: &Path, name: &str) -> Result<(), Failure> {
    let path = folder(first, name);
    let failure =
        |cause: &dyn std::fmt::Display| format!("cannot delete {}: {cause}", path.display());
    let lock =
        File::options().write(true).open(path.join(LOCK)).map_err(|cause| failure(&cause))?;
    lock.try_lock().map_err(|_| failure(&"a server is running on it"))?;
    // Some systems cannot delete a file that is open.
    drop(lock);
    Ok(fs::remove_dir_all(&path).map_err(|cause| failure(&cause))?)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_world_that_no_server_runs_is_deleted() {
        let root = std::env::temp_dir().join(format!("ravelin-worlds-{}", std::process::id()));
        let first = root.join("world");
        for name in ["", "bay", "peak", "photos"] {
            fs::create_dir_all(folder(&first, name)).unwrap();
        }
        let locks =
            ["", "bay", "peak"].map(|name| File::create(folder(&first, name).join(LOCK)).unwrap());
        locks[2].lock().unwrap();
        assert_eq!(list(&first).unwrap(), ["", "bay", "peak"]);
        assert_eq!(
            ["", "peak", "photos"].map(|name| delete(&first, name).is_ok()),
            [true, false, false]
        );
        assert_eq!(list(&first).unwrap(), ["bay", "peak"]);
        fs::remove_dir_all(root).unwrap();
    }
}
