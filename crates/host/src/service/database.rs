//! Opens a data folder's database. A folder remembers where its save is, so that a lost file or a
//! forgotten variable stops the server, and does not start an empty or a stale world.

use super::Setup;
use super::backup::{self, Kind};
use super::folder::{DATABASE, Folder, KEEPER, new_secret};
use super::options::Options;
use crate::Error;
use ravelin_sim::saves::FORMAT_VERSION;
use ravelin_store::{Database, Version, postgres_address};
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;

pub(super) const WHEREABOUTS: &str = "save-location.toml";

/// Where a folder's save was when it last ran.
#[derive(Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Whereabouts {
    /// The host, port and name of its PostgreSQL database. `None` for the folder's own SQLite file.
    pub postgres: Option<String>,
    /// The newest id of that save, which stays true when the database gets another address.
    pub save_id: String,
    /// The worlds that it has served.
    pub worlds: BTreeSet<String>,
}

impl Whereabouts {
    /// `None` for a folder that has not run, or last ran under the first release.
    pub fn read(folder: &Folder) -> Result<Option<Self>, Error> {
        let Some(bytes) = folder.read(WHEREABOUTS)? else { return Ok(None) };
        let doing = format!("read {}", folder.file(WHEREABOUTS).display());
        toml::from_slice(&bytes).map_err(|cause| Error::cannot(doing, cause.message()))
    }

    pub fn new(
        options: &Options,
        save_id: String,
        worlds: BTreeSet<String>,
    ) -> Result<Self, Error> {
        let address =
            |url: &str| postgres_address(url).map_err(|cause| unopened("PostgreSQL", cause));
        Ok(Self { postgres: options.postgres_url().map(address).transpose()?, save_id, worlds })
    }

    pub fn to_toml(&self) -> String {
        let fields = toml::to_string(self).expect("it has only strings");
        format!(
            "# The server writes this, and refuses to start without the save that it names.\n{fields}"
        )
    }

    /// Notes that a folder uses the save in a database, with a world in it.
    pub async fn remember(
        folder: &Folder,
        options: &Options,
        database: &Database,
        world: Option<&str>,
    ) -> Result<(), Error> {
        let before = Self::read(folder)?;
        let mut worlds = before.as_ref().map(|before| before.worlds.clone()).unwrap_or_default();
        worlds.extend(world.map(str::to_owned));
        let now = Self::new(options, database.save_id(&new_secret()).await?, worlds)?;
        if before.as_ref() == Some(&now) {
            return Ok(());
        }
        folder.write(WHEREABOUTS, now.to_toml().as_bytes())
    }

    /// Refuses a database that does not hold the save which the folder had.
    async fn check_save(
        &self,
        folder: &Folder,
        options: &Options,
        database: &Database,
    ) -> Result<(), Error> {
        let worlds = database.world_names().await?;
        if let Some(world) = self.worlds.iter().find(|world| !worlds.contains(world)) {
            return Err(lost(folder, options, &format!("has no world named {world:?}")));
        }
        if !database.save_ids().await?.contains(&self.save_id) {
            let place = self.postgres.as_deref().unwrap_or(DATABASE);
            let cause = format!(
                "holds another, or an older copy of the one in {place} (if that is meant, delete {WHEREABOUTS})"
            );
            return Err(lost(folder, options, &cause));
        }
        Ok(())
    }

    /// Refuses to go on with SQLite if the save has moved to PostgreSQL.
    pub fn check_kind(&self, folder: &Folder, options: &Options) -> Result<(), Error> {
        match (&self.postgres, options.postgres_url()) {
            (Some(address), None) => Err(Error::cannot(
                format!("use the folder {}", folder.path().display()),
                format!(
                    "its save is in PostgreSQL at {address}; give that database's URL in \
                     RAVELIN_DATABASE, --database or the settings"
                ),
            )),
            _ => Ok(()),
        }
    }
}

fn unopened(what: impl std::fmt::Display, cause: ravelin_store::Error) -> Error {
    Error::cannot(format!("open {what}"), cause)
}

/// Connects to the database that some options name, whatever is in it.
pub(super) async fn connect(folder: &Folder, options: &Options) -> Result<Database, Error> {
    let opened = match options.postgres_url() {
        Some(url) => Database::postgres(url).await,
        None => Database::sqlite(&folder.file(DATABASE)).await,
    };
    opened.map_err(|cause| unopened(name(folder, options), cause))
}

/// What messages call it. A URL would show its password.
fn name(folder: &Folder, options: &Options) -> String {
    match options.postgres_url() {
        Some(url) => match postgres_address(url) {
            Ok(address) => format!("PostgreSQL at {address}"),
            Err(_) => "PostgreSQL".to_owned(),
        },
        None => folder.file(DATABASE).display().to_string(),
    }
}

/// The folder's save as it is, or `None` if the folder has never had one.
pub(super) async fn open_existing(
    folder: &Folder,
    options: &Options,
) -> Result<Option<Database>, Error> {
    backup::refuse_half_restored(folder)?;
    let remembered = Whereabouts::read(folder)?;
    if let Some(remembered) = &remembered {
        remembered.check_kind(folder, options)?;
    }
    let nothing_there = |cause: &str| {
        let had_save = remembered.is_some()
            || folder.file(KEEPER).exists()
            || backup::newest(folder).is_some();
        if had_save { Err(lost(folder, options, cause)) } else { Ok(None) }
    };
    if options.postgres_url().is_none() && !folder.has(DATABASE)? {
        return nothing_there("is missing");
    }

    let database = connect(folder, options).await?;
    let failed = |cause| unopened(name(folder, options), cause);
    let version = database.version().await.map_err(failed)?;
    if version.schema == 0 {
        database.close().await;
        return nothing_there("is empty");
    } else if version.format > FORMAT_VERSION {
        return Err(failed(ravelin_store::Error::Newer));
    }
    if let Some(remembered) = remembered {
        remembered.check_save(folder, options, &database).await?;
    }
    Ok(Some(database))
}

fn lost(folder: &Folder, options: &Options, cause: &str) -> Error {
    let way_back = match backup::newest(folder) {
        Some(newest) => {
            format!("Its newest backup is {}, which `restore` brings back", newest.display())
        }
        None => "Bring that back, or a backup with `restore`".to_owned(),
    };
    Error::cannot(
        format!("use the folder {}", folder.path().display()),
        format!(
            "it has had a save, but {} {cause}. {way_back}. To start afresh, use a new folder",
            name(folder, options)
        ),
    )
}

/// The folder's save, which is made if it has never had one, and upgraded after a backup if it is old.
pub(super) async fn open_to_serve(
    folder: &Folder,
    options: &Options,
    setup: &Setup,
) -> Result<Database, Error> {
    let failed = |cause| unopened(name(folder, options), cause);
    let database = match open_existing(folder, options).await? {
        Some(database) => {
            let is_old =
                database.version().await.map_err(failed)? != Version::current(FORMAT_VERSION);
            // One that another server is just making has nothing to lose.
            if is_old && !database.world_names().await.map_err(failed)?.is_empty() {
                if setup.is_in_pod {
                    let cause = "its backup would be lost with this pod, so upgrade a hub first";
                    return Err(Error::cannot("upgrade the save", cause));
                }
                let file = backup::write_own(folder, &database, Kind::BeforeUpgrade).await?;
                tracing::warn!("upgrading the save; it is kept as it was in {}", file.display());
            }
            database
        }
        None => {
            if options.postgres_url().is_none() {
                Database::create_sqlite(&folder.file(DATABASE)).await.map_err(failed)?;
            }
            connect(folder, options).await?
        }
    };
    database.upgrade(FORMAT_VERSION).await.map_err(failed)?;
    Whereabouts::remember(folder, options, &database, None).await?;
    Ok(database)
}

/// Refuses to open one game's world with another's content, through which its things would cross.
pub(super) async fn check_game(database: &Database, world: &str, game: &str) -> Result<(), Error> {
    match database.game_of(world).await? {
        Some(own) if own != game => Err(Error::cannot(
            format!("open the world {world:?}"),
            format!(
                "it belongs to the game {own:?}, and this is {game:?}. Nothing was changed. \
                 Choose another `world` or data folder, or give `game.name` its old value"
            ),
        )),
        _ => Ok(()),
    }
}

/// A folder's save, opened in a way that cannot change it.
pub(crate) async fn open_to_read(setup: &Setup) -> Result<Database, Error> {
    let folder = Folder::unlocked(&setup.data);
    let options = Options::of(&folder, setup)?;
    if options.postgres_url().is_some() {
        let database = open_existing(&folder, &options).await?;
        return database.ok_or_else(|| Error::cannot("inspect it", "there is no save in it"));
    }
    backup::refuse_half_restored(&folder)?;
    if let Some(remembered) = Whereabouts::read(&folder)? {
        remembered.check_kind(&folder, &options)?;
    }
    let opened = Database::sqlite_read_only(&folder.file(DATABASE)).await;
    opened.map_err(|cause| unopened(name(&folder, &options), cause))
}
