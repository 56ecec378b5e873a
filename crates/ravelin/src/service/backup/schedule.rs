//! The backups that a running server makes, in a folder beside its save.

use super::write;
use crate::Error;
use crate::service::desk::Desk;
use std::fs;
use std::path::PathBuf;
use std::time::{Duration, SystemTime};

const RETRY: Duration = Duration::from_secs(600);
const FOLDER: &str = "backups";
const SCHEDULED: &str = "scheduled";

pub(in crate::service) struct Schedule {
    /// Since 1970.
    due: Duration,
}

impl Schedule {
    pub fn new(desk: &Desk) -> Self {
        let every = desk.options.backup_every_h.0;
        // The first comes soon, or a server that never runs for long would have none.
        let first = since_1970() + every.min(RETRY);
        Self { due: desk.scheduled_backups().last().map_or(first, |it| it.0 + every) }
    }

    pub fn keep(&mut self, desk: &Desk) {
        let every = desk.options.backup_every_h.0;
        if !every.is_zero() && since_1970() >= self.due {
            let made = desk
                .back_up_on_schedule()
                .inspect_err(|it| tracing::error!("CANNOT BACK UP: {it}"));
            self.due = since_1970() + made.map_or(every.min(RETRY), |()| every);
        }
    }
}

impl Desk {
    /// Its name is `kind` and the milliseconds since 1970.
    pub fn back_up(&self, kind: &str) -> Result<PathBuf, Error> {
        let folder = self.folder.file(FOLDER);
        fs::create_dir_all(&folder).map_err(Error::doing(format!("make {}", folder.display())))?;
        let file = folder.join(format!("{kind}-{}.backup", since_1970().as_millis()));
        write(&self.folder, &self.options, &file).map(|()| file)
    }

    /// When each was made, oldest first.
    fn scheduled_backups(&self) -> Vec<(Duration, PathBuf)> {
        let dated = |path: PathBuf| {
            let name = path.file_name()?.to_str()?.strip_suffix(".backup")?;
            let since_ms = name.strip_prefix(SCHEDULED)?.strip_prefix('-')?.parse().ok()?;
            Some((Duration::from_millis(since_ms), path))
        };
        let files = fs::read_dir(self.folder.file(FOLDER)).into_iter().flatten().flatten();
        let mut all = Vec::from_iter(files.filter_map(|it| dated(it.path())));
        all.sort_unstable();
        all
    }

    /// An old one goes only once a new one is whole.
    fn back_up_on_schedule(&self) -> Result<(), Error> {
        let file = self.back_up(SCHEDULED)?;
        tracing::info!("wrote {}", file.display());
        let kept = self.options.backups_kept.0 as usize;
        let mut spare = self.scheduled_backups().into_iter().rev().skip(kept);
        spare.try_for_each(|it| fs::remove_file(it.1)).map_err(Error::doing("remove an old backup"))
    }
}

fn since_1970() -> Duration {
    SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default()
}
