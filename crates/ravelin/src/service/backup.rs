//! Backups of a data folder: its database, its settings and its keys, in one file.

mod schedule;

pub(super) use schedule::Schedule;

use super::folder::{DATABASE, Folder, IDENTITY, INVITE_SECRET};
use super::options::{self, Options};
use super::{Setup, runtime};
use crate::Error;
use ravelin_server::saves::check_saved;
use ravelin_store::{Database, Schema, create_private};
use std::path::{Path, PathBuf};
use std::time::SystemTime;
use std::{fs, io};

/// With these, a restored server is the one that its players know.
const KEPT: [&str; 3] = [options::FILE, IDENTITY, INVITE_SECRET];

fn failed<E: Into<Box<dyn std::error::Error + Send + Sync>>>(
    doing: &str,
    path: &Path,
) -> impl FnOnce(E) -> Error {
    let doing = format!("{doing} {}", path.display());
    |cause| Error::cannot(doing, cause)
}

fn with_suffix(path: &Path, suffix: &str) -> PathBuf {
    let mut path = path.as_os_str().to_owned();
    path.push(suffix);
    path.into()
}

/// Writes a backup of a data folder to a new file. Its server may be running.
pub fn back_up(setup: &Setup, file: &Path) -> Result<(), Error> {
    let folder = Folder::unlocked(&setup.data);
    write(&folder, &Options::of(&folder, setup)?, file)
}

fn write(folder: &Folder, options: &Options, file: &Path) -> Result<(), Error> {
    if options.database.is_empty() && !folder.file(DATABASE).exists() {
        return Err(failed("back up", &folder.file(""))("there is no save in it"));
    } else if file.exists() {
        return Err(failed("write", file)("it exists already"));
    }
    let files = KEPT
        .into_iter()
        .filter_map(|name| Some((name.to_owned(), fs::read(folder.file(name)).ok()?)))
        .collect();
    let draft = with_suffix(file, ".unfinished");
    let _ = fs::remove_file(&draft);
    let outcome = runtime()?.block_on(async {
        let database = folder.database(options, Schema::Leave).await?;
        let outcome = database.back_up(&draft, &files, check_saved).await;
        database.close().await;
        outcome.map_err(failed("write", file))
    });
    outcome
        .and_then(|()| fs::rename(&draft, file).map_err(failed("write", file)))
        .inspect_err(|_| _ = fs::remove_file(&draft))
}

/// Brings a backup back into a data folder, whose server must be stopped. What was there is kept,
/// at the path that is returned. The settings and the invite's secret are restored only where they are
/// missing. The certificate always is, because players have pinned it.
pub fn restore(setup: &Setup, file: &Path) -> Result<Option<PathBuf>, Error> {
    let mut source = fs::File::open(file).map_err(failed("read", file))?;
    if fs::metadata(with_suffix(file, "-wal")).is_ok_and(|it| it.len() > 0) {
        return Err(failed("restore", file)("its last changes are in the -wal file beside it"));
    }
    let folder = Folder::lock(&setup.data)?;
    let options = Options::of(&folder, setup)?;
    let (copy, fresh) = (folder.file("restoring-from.db"), folder.file("restoring-to.db"));
    let tidy = || [&copy, &fresh].map(|path| _ = fs::remove_file(path));
    tidy();
    create_private(&copy)
        .and_then(|mut it| io::copy(&mut source, &mut it))
        .map_err(failed("write", &copy))?;
    let stamp = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_millis();
    let aside = folder.file(format!("before-restore-{stamp}.db"));

    let is_sqlite = options.database.is_empty();
    let restored = runtime()?.block_on(async {
        // A SQLite file may be damaged, so a new one is made and the old one is only moved.
        let target = match is_sqlite {
            true => {
                Database::sqlite(&fresh, Schema::Migrate).await.map_err(failed("write", &fresh))?
            }
            false => folder.database(&options, Schema::Migrate).await?,
        };
        if !is_sqlite {
            target
                .back_up(&aside, &Vec::new(), |_| Ok(()))
                .await
                .map_err(failed("write", &aside))?;
        }
        let files = target.restore(&copy, check_saved).await;
        target.close().await;
        files.map_err(failed("restore", file))
    });
    let swapped = restored.and_then(|files| {
        if is_sqlite {
            swap(&folder, &fresh, &aside).map_err(failed("replace", &folder.file(DATABASE)))?;
        }
        Ok(files)
    });
    tidy();
    for (name, bytes) in swapped? {
        match name.as_str() {
            options::FILE => folder.keep(&name, || {
                options::with_database(&String::from_utf8_lossy(&bytes), setup.database.as_ref())
            })?,
            INVITE_SECRET => folder.keep(&name, || bytes)?,
            IDENTITY => {
                if let Some(old) = fs::read(folder.file(&name)).ok().filter(|it| *it != bytes) {
                    folder.write(&format!("before-restore-{stamp}.pem"), &old)?;
                }
                folder.write(&name, &bytes)?;
            }
            _ => {}
        }
    }
    Ok(Some(aside).filter(|it| it.exists()))
}

fn swap(folder: &Folder, fresh: &Path, aside: &Path) -> io::Result<()> {
    for suffix in ["-shm", "-wal", ""] {
        let old = with_suffix(&folder.file(DATABASE), suffix);
        if old.exists() {
            fs::rename(old, with_suffix(aside, suffix))?;
        }
    }
    fs::rename(fresh, folder.file(DATABASE))
}
