//! A world's save. Every write first locks the world's row under its lease number, so
//! a server that has lost that writes nothing.

use crate::database::now_s;
use crate::seats::ACTIVE;
use crate::{AccountId, Database, Error, Lease};
use sqlx::{AnyConnection, query, query_as, query_scalar};

/// What a world has once. Its bytes are empty if it has never been saved.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct World {
    /// How many commits it has had.
    pub commits: i64,
    /// Its own row.
    pub data: Vec<u8>,
    /// Its imported terrain.
    pub relief: Vec<u8>,
}

/// One transaction.
#[derive(Default)]
pub struct Commit<'a> {
    /// The world's own row.
    pub data: &'a [u8],
    /// Left as it is if empty.
    pub relief: &'a [u8],
    /// X, z, layer and bytes. Empty bytes delete it.
    pub layers: Vec<([i64; 3], &'a [u8])>,
    /// Each with its place in this world.
    pub characters: Vec<(AccountId, &'a [u8], &'a [u8])>,
    /// Those that the world lets go of afterwards.
    pub released: Vec<AccountId>,
    /// Those of the characters that have changed.
    pub statistics: Vec<(AccountId, &'a str, i64)>,
}

/// Why a character has to leave its world.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Eviction {
    /// Another world wants it.
    Wanted,
    /// Its account is banned, deleted or reset.
    Barred,
}

/// What a commit learns about the characters that the world still holds.
#[derive(Debug, Default)]
pub struct Receipt {
    /// Those that have to leave.
    pub evictions: Vec<(AccountId, Eviction)>,
    /// For each, every other member of its party.
    pub allies: Vec<(AccountId, AccountId, String)>,
    /// The role and the cosmetic of each that has either.
    pub profiles: Vec<(AccountId, i64, String)>,
}

impl Database {
    /// What a world has once.
    pub async fn world(&self, name: &str) -> Result<World, Error> {
        let row = query_as("SELECT commits, data FROM worlds WHERE name = $1").bind(name);
        let (commits, data) = row.fetch_optional(&self.readers).await?.unwrap_or_default();
        let relief = query_scalar("SELECT data FROM reliefs WHERE world = $1").bind(name);
        Ok(World {
            commits,
            data,
            relief: relief.fetch_optional(&self.readers).await?.unwrap_or_default(),
        })
    }

    /// Every character's bytes.
    pub async fn characters(&self) -> Result<Vec<Vec<u8>>, Error> {
        Ok(query_scalar("SELECT data FROM characters").fetch_all(&self.readers).await?)
    }

    /// The z, layer and bytes of each row in one column of chunks, from `first` to `last` of those.
    pub async fn layers(
        &self,
        world: &str,
        x: i64,
        first: [i64; 2],
        last: [i64; 2],
    ) -> Result<Vec<(i64, i64, Vec<u8>)>, Error> {
        let sql = "SELECT z, layer, data FROM layers WHERE world = $1 AND x = $2 \
                   AND z BETWEEN $3 AND $4 AND layer BETWEEN $5 AND $6 ORDER BY z, layer";
        let rows = query_as(sql)
            .bind(world)
            .bind(x)
            .bind(first[0])
            .bind(last[0])
            .bind(first[1])
            .bind(last[1]);
        Ok(rows.fetch_all(&self.readers).await?)
    }

    /// Writes all of a commit, or none of it. A character that the world does not hold is skipped.
    pub async fn commit(&self, lease: &Lease, commit: &Commit<'_>) -> Result<Receipt, Error> {
        let (mut transaction, world) = (self.begin_under(lease).await?, &lease.world);
        let sql =
            "UPDATE worlds SET commits = commits + 1, seen_at = $2, data = $3 WHERE name = $1";
        query(sql).bind(world).bind(now_s()).bind(commit.data).execute(&mut *transaction).await?;
        if !commit.relief.is_empty() {
            let sql = "INSERT INTO reliefs (world, data) \
                 VALUES ($1, $2) ON CONFLICT (world) DO UPDATE SET data = $2";
            query(sql).bind(world).bind(commit.relief).execute(&mut *transaction).await?;
        }
        for &([x, z, layer], data) in &commit.layers {
            let at = |sql| query(sql).bind(world).bind(x).bind(z).bind(layer);
            let write = match data {
                [] => at("DELETE FROM layers WHERE world = $1 AND x = $2 AND z = $3 AND layer = $4"),
                _ => at("INSERT INTO layers (world, x, z, layer, data) \
                         VALUES ($1, $2, $3, $4, $5) ON CONFLICT (world, x, z, layer) DO UPDATE SET data = $5").bind(data),
            };
            write.execute(&mut *transaction).await?;
        }
        for &(account, character, place) in &commit.characters {
            let own = |sql| query(sql).bind(account.0).bind(world);
            let write = own("UPDATE characters SET data = $3 WHERE account = $1 AND holder = $2")
                .bind(character);
            if write.execute(&mut *transaction).await?.rows_affected() == 1 {
                let sql = "INSERT INTO places (account, world, data) \
                           VALUES ($1, $2, $3) ON CONFLICT (account, world) DO UPDATE SET data = $3";
                own(sql).bind(place).execute(&mut *transaction).await?;
            }
        }
        for &(account, name, value) in &commit.statistics {
            let sql = "INSERT INTO statistics (account, name, value) \
                       SELECT account, $3, $4 FROM characters WHERE account = $1 AND holder = $2 \
                       ON CONFLICT (account, name) DO UPDATE SET value = $4";
            query(sql)
                .bind(account.0)
                .bind(world)
                .bind(name)
                .bind(value)
                .execute(&mut *transaction)
                .await?;
        }
        for account in &commit.released {
            for sql in [
                "UPDATE characters SET holder = '' WHERE account = $1 AND holder = $2",
                "DELETE FROM seats WHERE account = $1 AND world = $2",
            ] {
                query(sql).bind(account.0).bind(world).execute(&mut *transaction).await?;
            }
        }
        let receipt = receipt(&mut transaction, world).await?;
        Ok(transaction.commit().await.map(|()| receipt)?)
    }
}

/// It goes by seats, because a deleted account has no character.
async fn receipt(connection: &mut AnyConnection, world: &str) -> Result<Receipt, sqlx::Error> {
    let sql = "SELECT id, standing * 2 + COALESCE(eviction, 0) FROM seats JOIN accounts ON id = seats.account \
               LEFT JOIN characters ON characters.account = id \
               WHERE world = $1 AND expires_at = $2 AND (standing <> 0 OR eviction <> 0) ORDER BY id";
    let evictions: Vec<(i64, i64)> =
        query_as(sql).bind(world).bind(ACTIVE).fetch_all(&mut *connection).await?;
    let sql = "SELECT own.id, other.id, other.name FROM characters JOIN accounts own ON own.id = account \
               JOIN accounts other ON other.party = own.party AND other.id <> own.id \
               WHERE holder = $1 AND own.party <> 0 ORDER BY own.id, other.id";
    let allies: Vec<(i64, i64, String)> =
        query_as(sql).bind(world).fetch_all(&mut *connection).await?;
    let sql = "SELECT account, role, cosmetic FROM characters JOIN profiles USING (account) \
               WHERE holder = $1 AND (role <> 0 OR cosmetic <> '') ORDER BY account";
    let profiles: Vec<(i64, i64, String)> = query_as(sql).bind(world).fetch_all(connection).await?;
    let eviction =
        |(id, why)| (AccountId(id), if why == 1 { Eviction::Wanted } else { Eviction::Barred });
    Ok(Receipt {
        evictions: evictions.into_iter().map(eviction).collect(),
        profiles: profiles.into_iter().map(|it| (AccountId(it.0), it.1, it.2)).collect(),
        allies: allies
            .into_iter()
            .map(|(own, other, name)| (AccountId(own), AccountId(other), name))
            .collect(),
    })
}
