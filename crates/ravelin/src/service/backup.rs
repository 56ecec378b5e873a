//! Backups of a data folder: its database, its settings and its keys, in one file.

use super::folder::{DATABASE, Folder, IDENTITY, INVITE_SECRET};
use super::options::{self, Options};
use super::runtime;
use crate::Error;
use ravelin_store::{Database, create_private};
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
    |cause| Error::doing(doing)(io::Error::other(cause))
}

/// Writes a backup of a data folder to a new file. Its server may be running. `database` overrides
/// the PostgreSQL URL in its settings.
pub fn back_up(data: &Path, database: Option<&String>, file: &Path) -> Result<(), Error> {
    let folder = Folder::unlocked(data);
    let options = Options::read(&folder)?;
    if Folder::url(database, &options).is_none() && !folder.file(DATABASE).exists() {
        return Err(failed("back up", data)("there is no save in it"));
    } else if file.exists() {
        return Err(failed("write", file)("it exists already"));
    }
    let files = KEPT
        .into_iter()
        .filter_map(|name| Some((name.to_owned(), fs::read(folder.file(name)).ok()?)))
        .collect();
    let mut draft = file.as_os_str().to_owned();
    draft.push(".unfinished");
    let _ = fs::remove_file(&draft);
    let outcome = runtime()?.block_on(async {
        let database = folder.database(database, &options).await?;
        let outcome = database.back_up(draft.as_ref(), &files).await;
        database.close().await;
        outcome.map_err(failed("write", file))
    });
    outcome
        .and_then(|()| fs::rename(&draft, file).map_err(failed("write", file)))
        .inspect_err(|_| _ = fs::remove_file(&draft))
}

/// Brings a backup back into a data folder, whose server must be stopped. What was there is kept,
/// at the path that is returned. Settings and keys are restored only where they are missing.
pub fn restore(
    data: &Path,
    database: Option<&String>,
    file: &Path,
) -> Result<Option<PathBuf>, Error> {
    let mut source = fs::File::open(file).map_err(failed("read", file))?;
    let folder = Folder::lock(data)?;
    let options = Options::read(&folder)?;
    let (copy, fresh) = (folder.file("restoring-from.db"), folder.file("restoring-to.db"));
    let tidy = || [&copy, &fresh].map(|path| _ = fs::remove_file(path));
    tidy();
    create_private(&copy)
        .and_then(|mut it| io::copy(&mut source, &mut it))
        .map_err(failed("write", &copy))?;
    let stamp = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_millis();
    let aside = folder.file(format!("before-restore-{stamp}.db"));

    let is_sqlite = Folder::url(database, &options).is_none();
    let restored = runtime()?.block_on(async {
        // A SQLite file may be damaged, so a new one is made and the old one is only moved.
        let target = match is_sqlite {
            true => Database::sqlite(&fresh).await.map_err(failed("write", &fresh))?,
            false => folder.database(database, &options).await?,
        };
        if !is_sqlite {
            target.back_up(&aside, &Vec::new()).await.map_err(failed("write", &aside))?;
        }
        let files = target.restore(&copy).await;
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
    // The backup's settings may name another database than the one that it has just gone into.
    let wanted = |name: &str, bytes: &[u8]| {
        let named = toml::from_slice::<Options>(bytes).map(|it| it.database);
        KEPT.contains(&name)
            && (name != options::FILE
                || named.as_ref().ok() == Some(database.unwrap_or(&String::new())))
    };
    for (name, bytes) in swapped?.into_iter().filter(|it| wanted(&it.0, &it.1)) {
        folder.keep(&name, || bytes)?;
    }
    Ok(Some(aside).filter(|it| it.exists()))
}

fn swap(folder: &Folder, fresh: &Path, aside: &Path) -> io::Result<()> {
    for suffix in ["-shm", "-wal", ""] {
        let (old, mut kept) =
            (folder.file(format!("{DATABASE}{suffix}")), aside.as_os_str().to_owned());
        kept.push(suffix);
        if old.exists() {
            fs::rename(old, kept)?;
        }
    }
    fs::rename(fresh, folder.file(DATABASE))
}
