//! A backup is one SQLite file, whichever database it came from, and restores into either.

use crate::{Database, Error, Schema, create_private};
use futures_util::TryStreamExt;
use sqlx::any::AnyRow;
use sqlx::{AnyConnection, AssertSqlSafe, Executor, Row, query, query_as};
use std::path::Path;

/// All but seats, tokens and allocations: after a restore, everyone logs in again.
const TABLES: [&str; 13] = [
    "counters",
    "accounts",
    "invitations",
    "worlds",
    "reliefs",
    "layers",
    "characters",
    "places",
    "profiles",
    "statistics",
    "entitlements",
    "audit",
    "secrets",
];

/// Some files' names and bytes, which travel with a backup.
pub type Files = Vec<(String, Vec<u8>)>;

/// Says what is wrong with a saved value, so that no backup holds or brings back a damaged one.
pub type Check = fn(&[u8]) -> Result<(), String>;

impl Database {
    /// Writes one moment of the database to a new file, while servers go on using it.
    pub async fn back_up(&self, path: &Path, files: &Files, check: Check) -> Result<(), Error> {
        create_private(path)?;
        let backup = Self::sqlite_file(path, "DELETE", Schema::Migrate).await?;
        let snapshot = if self.is_sqlite {
            "BEGIN"
        } else {
            "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY"
        };
        let (mut from, mut to) = (self.readers.begin_with(snapshot).await?, backup.begin().await?);
        copy(&mut from, &mut to, check).await?;
        to.execute("CREATE TABLE files (name TEXT PRIMARY KEY, data BLOB NOT NULL)").await?;
        for (name, data) in files {
            query("INSERT INTO files (name, data) VALUES ($1, $2)")
                .bind(name)
                .bind(data)
                .execute(&mut *to)
                .await?;
        }
        to.commit().await?;
        backup.close().await;
        Ok(())
    }

    /// Replaces everything with a backup, in one transaction, and returns the backup's files. An
    /// older backup is migrated where it lies, so pass a copy.
    pub async fn restore(&self, path: &Path, check: Check) -> Result<Files, Error> {
        let backup = Self::sqlite_file(path, "DELETE", Schema::Migrate).await?;
        let outcome = self.restore_from(&backup, check).await;
        backup.close().await;
        outcome
    }

    async fn restore_from(&self, backup: &Self, check: Check) -> Result<Files, Error> {
        let files = query_as("SELECT name, data FROM files").fetch_all(&backup.readers).await;
        // A server's own SQLite file has no files in it, but it has a world.
        let world = query("SELECT name FROM worlds").fetch_optional(&backup.readers).await?;
        let files = files.ok().or(world.map(|_| Files::new()));
        let files = files.ok_or(Error::Damaged("it is not a whole backup".to_owned()))?;
        let (mut from, mut to) = (backup.readers.begin().await?, self.begin().await?);
        // A server that is still running must find its lease gone.
        let leases: Vec<(i64,)> =
            query_as("UPDATE worlds SET lease = lease RETURNING lease").fetch_all(&mut *to).await?;
        copy(&mut from, &mut to, check).await?;
        let raise = query("UPDATE worlds SET lease = lease + $1, seen_at = 0");
        raise.bind(leases.iter().map(|it| it.0).max().unwrap_or(0) + 1).execute(&mut *to).await?;
        to.execute("UPDATE characters SET holder = ''; DELETE FROM seats; DELETE FROM tokens")
            .await?;
        to.commit().await?;
        Ok(files)
    }
}

async fn copy(from: &mut AnyConnection, to: &mut AnyConnection, check: Check) -> Result<(), Error> {
    for table in TABLES {
        to.execute(AssertSqlSafe(format!("DELETE FROM {table}"))).await?;
        let mut rows = query(AssertSqlSafe(format!("SELECT * FROM {table}"))).fetch(&mut *from);
        while let Some(row) = rows.try_next().await? {
            if let Ok(data) = row.try_get::<Vec<u8>, _>("data") {
                check(&data).map_err(|it| Error::Damaged(format!("a row of {table} {it}")))?;
            }
            insert(to, table, &row).await?;
        }
    }
    Ok(())
}

async fn insert(to: &mut AnyConnection, table: &str, row: &AnyRow) -> Result<(), sqlx::Error> {
    let places: Vec<String> = (1..=row.len()).map(|it| format!("${it}")).collect();
    let mut insert =
        query(AssertSqlSafe(format!("INSERT INTO {table} VALUES ({})", places.join(", "))));
    for column in 0..row.len() {
        insert = match (row.try_get::<i64, _>(column), row.try_get::<String, _>(column)) {
            (Ok(number), _) => insert.bind(number),
            (_, Ok(text)) => insert.bind(text),
            _ => insert.bind(row.try_get::<Vec<u8>, _>(column)?),
        };
    }
    insert.execute(to).await.map(drop)
}
