//! The list of running servers, and the seats on them.

use crate::database::now_s;
use crate::{AccountId, Database, Error};
use sqlx::{query, query_as, query_scalar};

/// A server commits every second. One that has not for this long counts as dead.
pub(crate) const SILENCE_S: i64 = 20;
/// When a seat that has been taken up expires.
pub(crate) const ACTIVE: i64 = i64::MAX;

/// A running server.
#[derive(Clone)]
pub struct Listing {
    /// Its world's name.
    pub name: String,
    /// Where players reach it. Empty for the hub's own host and port.
    pub address: String,
    /// The most players.
    pub capacity: i64,
    /// What signs the tickets of this boot.
    pub ticket_key: Vec<u8>,
    /// Of this boot's certificate.
    pub fingerprint: Vec<u8>,
}

/// The answer to asking for a seat.
pub enum Seat {
    /// It is held.
    Reserved(Listing),
    /// Others hold them all.
    Full,
    /// No server of that name is running.
    NoServer,
}

impl Database {
    /// Every running server, with how many play there.
    pub async fn servers(&self) -> Result<Vec<(Listing, i64)>, Error> {
        let sql = "SELECT name, address, capacity, ticket_key, fingerprint, \
                   (SELECT COUNT(*) FROM seats WHERE world = name AND expires_at = $2) \
                   FROM worlds WHERE seen_at > $1 AND length(ticket_key) > 0 ORDER BY name";
        let rows =
            query_as(sql).bind(now_s() - SILENCE_S).bind(ACTIVE).fetch_all(&self.readers).await?;
        let listing = |(name, address, capacity, ticket_key, fingerprint, players)| {
            (Listing { name, address, capacity, ticket_key, fingerprint }, players)
        };
        Ok(rows.into_iter().map(listing).collect())
    }

    /// Takes on starting a world, unless a hub did so in the last `within_s`. Then it returns how
    /// many seconds ago that was.
    pub async fn begin_allocation(&self, world: &str, within_s: i64) -> Result<Option<i64>, Error> {
        let sql = "INSERT INTO allocations (world, asked_at) \
                   VALUES ($1, $2) ON CONFLICT (world) DO UPDATE SET asked_at = $2 \
                   WHERE allocations.asked_at < $3";
        if query(sql)
            .bind(world)
            .bind(now_s())
            .bind(now_s() - within_s)
            .execute(&self.writers)
            .await?
            .rows_affected()
            == 1
        {
            return Ok(None);
        }
        let asked_at =
            query_scalar::<_, i64>("SELECT asked_at FROM allocations WHERE world = $1").bind(world);
        Ok(Some(asked_at.fetch_optional(&self.readers).await?.map_or(0, |it| now_s() - it)))
    }

    /// The world has come up, or the fleet had no server for it.
    pub async fn end_allocation(&self, world: &str) -> Result<(), Error> {
        Ok(query("DELETE FROM allocations WHERE world = $1")
            .bind(world)
            .execute(&self.writers)
            .await
            .map(drop)?)
    }

    /// The running servers in the order in which quick play tries them: where the account's party
    /// has seats, and then the fullest, so that players meet.
    pub async fn likely_servers(&self, account: AccountId) -> Result<Vec<String>, Error> {
        let sql = "SELECT worlds.name FROM worlds LEFT JOIN seats ON world = worlds.name AND expires_at > $2 \
                   LEFT JOIN accounts ON id = account AND id <> $3 AND party <> 0 \
                   AND party = (SELECT party FROM accounts WHERE id = $3) \
                   WHERE seen_at > $1 AND length(ticket_key) > 0 \
                   GROUP BY worlds.name ORDER BY COUNT(CASE WHEN expires_at = $4 THEN id END) DESC, \
                   COUNT(id) DESC, COUNT(account) DESC, worlds.name";
        let names =
            query_scalar(sql).bind(now_s() - SILENCE_S).bind(now_s()).bind(account.0).bind(ACTIVE);
        Ok(names.fetch_all(&self.readers).await?)
    }

    /// Holds seats for some seconds, for an account's whole party or for none of it. An account
    /// that has one there keeps it.
    pub async fn reserve(
        &self,
        world: &str,
        account: AccountId,
        lasts_s: u32,
    ) -> Result<Seat, Error> {
        let mut transaction = self.begin().await?;
        // Locking the world's row makes those who race for its last seat take turns.
        let sql = "UPDATE worlds SET capacity = capacity WHERE name = $1 AND seen_at > $2 AND length(ticket_key) > 0 \
                   RETURNING name, address, capacity, ticket_key, fingerprint";
        let row = query_as(sql)
            .bind(world)
            .bind(now_s() - SILENCE_S)
            .fetch_optional(&mut *transaction)
            .await?;
        let Some((name, address, capacity, ticket_key, fingerprint)) = row else {
            return Ok(Seat::NoServer);
        };
        let lapse = query("DELETE FROM seats WHERE world = $1 AND expires_at <= $2").bind(world);
        lapse.bind(now_s()).execute(&mut *transaction).await?;
        let seated = query_scalar("SELECT account FROM seats WHERE world = $1").bind(world);
        let seated: Vec<i64> = seated.fetch_all(&mut *transaction).await?;
        let sql = "SELECT id FROM accounts WHERE id = $1 OR standing = 0 AND party <> 0 \
                   AND party = (SELECT party FROM accounts WHERE id = $1)";
        let mut members: Vec<i64> =
            query_scalar(sql).bind(account.0).fetch_all(&mut *transaction).await?;
        let newcomers = members.iter().filter(|it| !seated.contains(it)).count();
        if (seated.len() + newcomers) as i64 > capacity {
            members.retain(|it| seated.contains(it));
        }
        if !members.contains(&account.0) {
            return Ok(Seat::Full);
        }
        for member in members {
            let sql = "INSERT INTO seats (world, account, expires_at) \
                       VALUES ($1, $2, $3) ON CONFLICT (world, account) \
                       DO UPDATE SET expires_at = $3 WHERE seats.expires_at < $3";
            let insert = query(sql).bind(world).bind(member).bind(now_s() + i64::from(lasts_s));
            insert.execute(&mut *transaction).await?;
        }
        transaction.commit().await?;
        Ok(Seat::Reserved(Listing { name, address, capacity, ticket_key, fingerprint }))
    }
}
