//! Which server holds a world, and which world holds a character.

use crate::database::now_s;
use crate::seats::{ACTIVE, SILENCE_S};
use crate::{AccountId, Database, Error, Listing};
use sqlx::{Any, AnyConnection, Transaction, query, query_scalar};

const NOTHING: &[u8] = &[];
/// The right to write one world.
#[derive(Clone, Debug)]
pub struct Lease {
    pub(crate) world: String,
    pub(crate) number: i64,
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
    /// Raises a world's lease and takes it. That is refused if the world has had more than `commits`,
    /// or a server with another `keeper` is running it.
    pub async fn lease(&self, world: &str, keeper: &str, commits: i64) -> Result<Lease, Error> {
        let mut transaction = self.begin().await?;
        let sql = "INSERT INTO worlds (name, lease, commits, seen_at, keeper, address, capacity, ticket_key, fingerprint, data) \
                   VALUES ($1, 1, 0, $2, $3, '', 0, $4, $4, $4) ON CONFLICT (name) DO UPDATE \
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
        let sql = "INSERT INTO seats (world, account, expires_at) \
                   VALUES ($1, $2, $3) ON CONFLICT (world, account) DO UPDATE SET expires_at = $3";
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

    pub(crate) async fn begin_under(
        &self,
        lease: &Lease,
    ) -> Result<Transaction<'static, Any>, Error> {
        let mut transaction = self.begin().await?;
        let lock = query("UPDATE worlds SET lease = lease WHERE name = $1 AND lease = $2")
            .bind(&lease.world);
        match lock.bind(lease.number).execute(&mut *transaction).await?.rows_affected() {
            0 => Err(Error::Deposed),
            _ => Ok(transaction),
        }
    }
}
