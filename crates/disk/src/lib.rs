//! Files that are whole after a kill or a power cut, and as a rule only for their owner to read.

use std::fs::{self, File, OpenOptions};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

/// Makes a file that only its owner can read. It must not exist yet.
pub fn create_private(path: &Path) -> io::Result<File> {
    let mut options = OpenOptions::new();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options.write(true).create_new(true).open(path)
}

/// Makes a folder that only its owner can enter, with any above it, unless it is there.
pub fn create_private_folder(path: &Path) -> io::Result<()> {
    if path.is_dir() {
        return Ok(());
    }
    let mut builder = fs::DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(path)?;
    sync_folder_of(path)
}

/// Replaces a private file in one step. Once this returns, the new one is on the disk.
pub fn write_durably(path: &Path, bytes: &[u8]) -> io::Result<()> {
    replace(path, bytes, create_private)
}

/// The same for a file that is no secret, and so has the usual permissions.
pub fn write_shared_durably(path: &Path, bytes: &[u8]) -> io::Result<()> {
    replace(path, bytes, |path| File::create_new(path))
}

fn replace(path: &Path, bytes: &[u8], create: fn(&Path) -> io::Result<File>) -> io::Result<()> {
    let draft = with_suffix(path, ".new");
    remove_if_there(&draft)?;
    let write = || {
        let mut file = create(&draft)?;
        file.write_all(bytes)?;
        // A full disk may be reported only now, and closing the file would not report it.
        file.sync_all()
    };
    write().inspect_err(|_| _ = fs::remove_file(&draft))?;
    rename_durably(&draft, path)
}

/// Renames a file whose bytes are on the disk, and waits until its new name is too.
pub fn rename_durably(from: &Path, to: &Path) -> io::Result<()> {
    fs::rename(from, to)?;
    sync_folder_of(to)
}

/// A name belongs to its folder, which a power cut can take back. Windows cannot sync one.
fn sync_folder_of(path: &Path) -> io::Result<()> {
    match std::path::absolute(path)?.parent() {
        Some(folder) if cfg!(unix) => File::open(folder)?.sync_all(),
        _ => Ok(()),
    }
}

/// Removes a file, unless there is none.
pub fn remove_if_there(path: &Path) -> io::Result<()> {
    match fs::remove_file(path) {
        Err(cause) if cause.kind() == io::ErrorKind::NotFound => Ok(()),
        outcome => outcome,
    }
}

/// A file's bytes, or `None` if there is no such file. One that cannot be read is an error.
pub fn read_if_there(path: &Path) -> io::Result<Option<Vec<u8>>> {
    match fs::read(path) {
        Err(cause) if cause.kind() == io::ErrorKind::NotFound => Ok(None),
        outcome => outcome.map(Some),
    }
}

/// A path with more on the end of its name.
pub fn with_suffix(path: &Path, suffix: &str) -> PathBuf {
    let mut path = path.as_os_str().to_owned();
    path.push(suffix);
    path.into()
}
