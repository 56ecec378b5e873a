//! A world's save and its lease. Every write first locks the world's row under its lease number, so
//! a server that has lost that writes nothing.

use crate::database::now_s;
use crate::seats::{ACTIVE, SILENCE_S};
use crate::{AccountId, Database, Error, Listing};
use sqlx::{Any, AnyConnection, Transaction, query, query_as, query_scalar};

const NOTHING: &[u8] = &[];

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

/// The right to write one world.
#[derive(Clone, Debug)]
pub struct Lease {
    world: String,
    number: i64,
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

/// The answer to a world that asks for a character.
pub enum Claim {
    /// With its bytes, and those of its place in this world.
    Granted(Vec<u8>, Vec<u8>),
    /// Another world holds it, and has been asked to let go.
    Elsewhere,
    /// Its account may not play.
    Barred,
}

/// Frees all that a world held under its last lease.
async fn vacate(connection: &mut AnyConnection, world: &str) -> Result<(), sqlx::Error> {
    query("UPDATE characters SET holder = '' WHERE holder = $1")
        .bind(world)
        .execute(&mut *connection)
        .await?;
    query("DELETE FROM seats WHERE world = $1").bind(world).execute(connection).await.map(drop)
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

    /// Raises a world's lease and takes it. That is refused if the world has had more than `commits`,
    /// or a server with another `keeper` is running it.
    pub async fn lease(&self, world: &str, keeper: &str, commits: i64) -> Result<Lease, Error> {
        let mut transaction = self.begin().await?;
        let sql = "INSERT INTO worlds VALUES ($1, 1, 0, $2, $3, '', 0, $4, $4, $4) ON CONFLICT (name) DO UPDATE \
                   SET lease = worlds.lease + 1, seen_at = $2, keeper = $3, ticket_key = $4 \
                   WHERE worlds.commits = $5 AND (worlds.keeper = $3 OR worlds.seen_at <= $6) RETURNING lease";
        let raise =
            query_scalar(sql).bind(world).bind(now_s()).bind(keeper).bind(NOTHING).bind(commits);
        let number = raise
            .bind(now_s() - SILENCE_S)
            .fetch_optional(&mut *transaction)
            .await?
            .ok_or(Error::Deposed)?;
        vacate(&mut transaction, world).await?;
        transaction.commit().await?;
        Ok(Lease { world: world.to_owned(), number })
    }

    /// Puts a world on the list of servers.
    pub async fn advertise(&self, lease: &Lease, listing: &Listing) -> Result<(), Error> {
        let mut transaction = self.begin_under(lease).await?;
        let sql = "UPDATE worlds SET address = $2, capacity = $3, ticket_key = $4, fingerprint = $5 WHERE name = $1";
        let update = query(sql).bind(&lease.world).bind(&listing.address).bind(listing.capacity);
        update
            .bind(&listing.ticket_key)
            .bind(&listing.fingerprint)
            .execute(&mut *transaction)
            .await?;
        Ok(transaction.commit().await?)
    }

    /// Takes it off that list, so that any server may open it at once.
    pub async fn retire(&self, lease: &Lease) -> Result<(), Error> {
        let mut transaction = self.begin_under(lease).await?;
        let sql = "UPDATE worlds SET seen_at = 0, ticket_key = $2 WHERE name = $1";
        query(sql).bind(&lease.world).bind(NOTHING).execute(&mut *transaction).await?;
        vacate(&mut transaction, &lease.world).await?;
        Ok(transaction.commit().await?)
    }

    /// Takes a character, and makes its seat active. A world that holds it loses its lease if it is
    /// dead, or with `force`.
    pub async fn claim(
        &self,
        lease: &Lease,
        account: AccountId,
        force: bool,
    ) -> Result<Claim, Error> {
        let mut transaction = self.begin_under(lease).await?;
        let sql = "SELECT holder FROM characters JOIN accounts ON id = account WHERE id = $1 AND standing = 0";
        let holder = || query_scalar::<_, String>(sql).bind(account.0);
        let Some(old) = holder().fetch_optional(&mut *transaction).await? else {
            return Ok(Claim::Barred);
        };
        if !old.is_empty() && old != lease.world {
            let sql = "UPDATE worlds SET lease = lease + 1, seen_at = 0, ticket_key = $3 WHERE name = $1 AND seen_at <= $2";
            let depose = query(sql)
                .bind(&old)
                .bind(if force { i64::MAX } else { now_s() - SILENCE_S })
                .bind(NOTHING);
            if depose.execute(&mut *transaction).await?.rows_affected() == 1 {
                // Its last commit, which that has waited for, may have let go after all.
                if holder().fetch_optional(&mut *transaction).await?.as_ref() != Some(&old) {
                    return Ok(Claim::Elsewhere);
                }
                vacate(&mut transaction, &old).await?;
            }
        }
        let sql = "UPDATE characters SET holder = $2, eviction = 0 WHERE account = $1 AND holder IN ('', $2) RETURNING data";
        let Some(character) = query_scalar(sql)
            .bind(account.0)
            .bind(&lease.world)
            .fetch_optional(&mut *transaction)
            .await?
        else {
            let sql = "UPDATE characters SET eviction = 1 WHERE account = $1 AND eviction = 0";
            query(sql).bind(account.0).execute(&mut *transaction).await?;
            return Ok(transaction.commit().await.map(|()| Claim::Elsewhere)?);
        };
        let sql = "INSERT INTO seats VALUES ($1, $2, $3) ON CONFLICT (world, account) DO UPDATE SET expires_at = $3";
        query(sql)
            .bind(&lease.world)
            .bind(account.0)
            .bind(ACTIVE)
            .execute(&mut *transaction)
            .await?;
        let place = query_scalar("SELECT data FROM places WHERE account = $1 AND world = $2")
            .bind(account.0);
        let place = place.bind(&lease.world).fetch_optional(&mut *transaction).await?;
        transaction.commit().await?;
        Ok(Claim::Granted(character, place.unwrap_or_default()))
    }

    /// Writes all of a commit, or none of it. A character that the world does not hold is skipped.
    pub async fn commit(&self, lease: &Lease, commit: &Commit<'_>) -> Result<Receipt, Error> {
        let (mut transaction, world) = (self.begin_under(lease).await?, &lease.world);
        let sql =
            "UPDATE worlds SET commits = commits + 1, seen_at = $2, data = $3 WHERE name = $1";
        query(sql).bind(world).bind(now_s()).bind(commit.data).execute(&mut *transaction).await?;
        if !commit.relief.is_empty() {
            let sql =
                "INSERT INTO reliefs VALUES ($1, $2) ON CONFLICT (world) DO UPDATE SET data = $2";
            query(sql).bind(world).bind(commit.relief).execute(&mut *transaction).await?;
        }
        for &([x, z, layer], data) in &commit.layers {
            let at = |sql| query(sql).bind(world).bind(x).bind(z).bind(layer);
            let write = match data {
                [] => at("DELETE FROM layers WHERE world = $1 AND x = $2 AND z = $3 AND layer = $4"),
                _ => at("INSERT INTO layers VALUES ($1, $2, $3, $4, $5) ON CONFLICT (world, x, z, layer) DO UPDATE SET data = $5").bind(data),
            };
            write.execute(&mut *transaction).await?;
        }
        for &(account, character, place) in &commit.characters {
            let own = |sql| query(sql).bind(account.0).bind(world);
            let write = own("UPDATE characters SET data = $3 WHERE account = $1 AND holder = $2")
                .bind(character);
            if write.execute(&mut *transaction).await?.rows_affected() == 1 {
                let sql = "INSERT INTO places VALUES ($1, $2, $3) ON CONFLICT (account, world) DO UPDATE SET data = $3";
                own(sql).bind(place).execute(&mut *transaction).await?;
            }
        }
        for &(account, name, value) in &commit.statistics {
            let sql = "INSERT INTO statistics SELECT account, $3, $4 FROM characters WHERE account = $1 AND holder = $2 \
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

    async fn begin_under(&self, lease: &Lease) -> Result<Transaction<'static, Any>, Error> {
        let mut transaction = self.begin().await?;
        let lock = query("UPDATE worlds SET lease = lease WHERE name = $1 AND lease = $2")
            .bind(&lease.world);
        match lock.bind(lease.number).execute(&mut *transaction).await?.rows_affected() {
            0 => Err(Error::Deposed),
            _ => Ok(transaction),
        }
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
