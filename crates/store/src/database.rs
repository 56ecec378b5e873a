//! Connecting, and bringing the schema up to date.

use sqlx::any::{AnyPoolOptions, install_default_drivers};
use sqlx::migrate::{MigrateError, Migration, MigrationType, Migrator};
use sqlx::sqlite::SqliteConnectOptions;
use sqlx::{Any, AnyPool, ConnectOptions, Executor, SqlStr, Transaction};
use std::fs::{self, File, OpenOptions};
use std::path::Path;
use std::time::{Duration, SystemTime};

/// Each migration for SQLite and for PostgreSQL. A released one never changes.
const MIGRATIONS: [[&str; 2]; 1] = [[
    include_str!("../migrations/sqlite/0001_start.sql"),
    include_str!("../migrations/postgres/0001_start.sql"),
]];
const PATIENCE: Duration = Duration::from_secs(10);

/// Why the database did not do something.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// It failed, or could not be reached.
    #[error(transparent)]
    Sql(#[from] sqlx::Error),
    /// Its file could not be made or moved.
    #[error(transparent)]
    Io(#[from] std::io::Error),
    /// It has a schema that this version does not know.
    #[error("it was saved by a newer version, and has not been changed")]
    Newer,
    /// Its schema is behind, and was to be left as it is.
    #[error("it was saved by an older version; use that version, or first serve it with this one")]
    Older,
    /// It is not sound.
    #[error("it is damaged ({0}), and has not been changed; restore a backup")]
    Damaged(String),
    /// The world's lease belongs to another server.
    #[error("another server holds this world")]
    Deposed,
}

/// What opening a database does about a schema that is behind.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Schema {
    /// Brings it up to date.
    Migrate,
    /// Refuses, because an older server may be running on it.
    Leave,
}

/// A pool of connections. A clone shares it.
#[derive(Clone)]
pub struct Database {
    pub(crate) readers: AnyPool,
    /// For SQLite this is one connection, so that writers queue here and not on its lock.
    pub(crate) writers: AnyPool,
    pub(crate) is_sqlite: bool,
}

/// Makes a file that only its owner can read. It must not exist yet.
pub fn create_private(path: &Path) -> std::io::Result<File> {
    let mut options = OpenOptions::new();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options.write(true).create_new(true).open(path)
}

pub(crate) fn now_s() -> i64 {
    SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs() as i64
}

impl Database {
    /// Opens a SQLite file, which is made if it is not there.
    pub async fn sqlite(path: &Path, schema: Schema) -> Result<Self, Error> {
        if !path.try_exists()? {
            // Under another name, so that an empty file can only be a damaged one.
            let draft = path.with_extension("new");
            let _ = fs::remove_file(&draft);
            create_private(&draft)?;
            Self::sqlite_file(&draft, "DELETE", Schema::Migrate).await?.close().await;
            fs::rename(draft, path)?;
        } else if fs::metadata(path)?.len() == 0 {
            return Err(Error::Damaged("the file is empty".to_owned()));
        }
        Self::sqlite_file(path, "WAL", schema).await
    }

    pub(crate) async fn sqlite_file(
        path: &Path,
        journal: &'static str,
        schema: Schema,
    ) -> Result<Self, Error> {
        let url = SqliteConnectOptions::new().filename(std::path::absolute(path)?).to_url_lossy();
        let pool = |connections| {
            let prepare = "PRAGMA synchronous = FULL; PRAGMA busy_timeout = 10000";
            let options = pool_options(connections).after_connect(move |connection, _| {
                Box::pin(async move { connection.execute(prepare).await.map(drop) })
            });
            options.connect_lazy(url.as_str())
        };
        let database = Self { readers: pool(4)?, writers: pool(1)?, is_sqlite: true };
        // Outside the pool, which would keep trying a file that is damaged.
        let check = async {
            let mut connection = database.writers.connect_options().connect().await?;
            let verdict = sqlx::query_scalar::<_, String>("PRAGMA quick_check(1)")
                .fetch_one(&mut connection)
                .await;
            sqlx::Connection::close(connection).await.and(verdict)
        };
        match check.await {
            Ok(verdict) if verdict == "ok" => {}
            Ok(verdict) => return Err(Error::Damaged(verdict.replace('\n', " "))),
            // SQLITE_CORRUPT and SQLITE_NOTADB.
            Err(sqlx::Error::Database(it)) if matches!(it.code().as_deref(), Some("11" | "26")) => {
                return Err(Error::Damaged(it.message().to_owned()));
            }
            Err(other) => return Err(other.into()),
        }
        database.migrate(schema).await?;
        database
            .writers
            .execute(sqlx::AssertSqlSafe(format!("PRAGMA journal_mode = {journal}")))
            .await?;
        Ok(database)
    }

    /// Connects to PostgreSQL.
    pub async fn postgres(url: &str, schema: Schema) -> Result<Self, Error> {
        if !url.starts_with("postgres://") && !url.starts_with("postgresql://") {
            return Err(
                sqlx::Error::Configuration("its URL must start with postgres://".into()).into()
            );
        }
        let pool = pool_options(8).connect_lazy(url)?;
        // A pool would keep trying, and then say only that it timed out.
        pool.connect_options().connect().await?;
        let database = Self { readers: pool.clone(), writers: pool, is_sqlite: false };
        database.migrate(schema).await.map(|()| database)
    }

    /// Waits for every connection to end.
    pub async fn close(&self) {
        self.readers.close().await;
        self.writers.close().await;
    }

    pub(crate) async fn begin(&self) -> Result<Transaction<'static, Any>, sqlx::Error> {
        self.writers.begin_with(if self.is_sqlite { "BEGIN IMMEDIATE" } else { "BEGIN" }).await
    }

    async fn migrate(&self, schema: Schema) -> Result<(), Error> {
        if schema == Schema::Leave {
            let applied = sqlx::query_scalar::<_, i64>("SELECT COUNT(*) FROM _sqlx_migrations");
            if applied.fetch_one(&self.readers).await? < MIGRATIONS.len() as i64 {
                return Err(Error::Older);
            }
        }
        let migration = |(version, texts): (i64, [&'static str; 2])| {
            // A checkout on Windows may have changed the line ends, which the checksum covers.
            let text = sqlx::AssertSqlSafe(texts[usize::from(!self.is_sqlite)].replace('\r', ""));
            let text: SqlStr = sqlx::SqlSafeStr::into_sql_str(text);
            Migration::new(version, "".into(), MigrationType::Simple, text, false)
        };
        match Migrator::with_migrations((1..).zip(MIGRATIONS).map(migration).collect())
            .run(&self.writers)
            .await
        {
            Err(MigrateError::VersionMissing(_)) => Err(Error::Newer),
            outcome => Ok(outcome.map_err(sqlx::Error::from)?),
        }
    }
}

fn pool_options(connections: u32) -> AnyPoolOptions {
    install_default_drivers();
    AnyPoolOptions::new().max_connections(connections).acquire_timeout(PATIENCE)
}
