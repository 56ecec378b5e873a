//! Which server holds a world, and which world holds a character.
//!
//! Every write first locks the world's row under its lease number, so a server that has lost that
//! writes nothing. It also counts the writes, so a database that has lost some gets no more: a
//! commit holds only changes, which would tear the older moment that the database went back to.

use crate::games::change_game;
use crate::seats::{ACTIVE, SILENCE_S};
use crate::sql::{Access, PATIENCE, Transaction, query};
use crate::{AccountId, Database, Error, Listing};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

const NOTHING: &[u8] = &[];

/// The right to write one world. A clone is the same one.
#[derive(Clone, Debug)]
pub struct Lease {
    pub(crate) world: String,
    keeper: String,
    number: i64,
    known: Arc<Mutex<Known>>,
}

/// What the database has told the holder of a lease.
#[derive(Debug)]
struct Known {
    /// How many writes of this world it has confirmed.
    commits: i64,
    /// Its clock, and when we read that.
    now_ms: i64,
    read_at: Instant,
}

impl Lease {
    /// The seconds since 1970 by the database's clock, which seats and tickets expire by.
    pub fn now_s(&self) -> u64 {
        let known = self.known();
        (Duration::from_millis(known.now_ms as u64) + known.read_at.elapsed()).as_secs()
    }

    fn known(&self) -> MutexGuard<'_, Known> {
        self.known.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// A transaction that has locked its world's row.
pub(crate) struct LeasedWrite<'a> {
    pub transaction: Transaction,
    lease: &'a Lease,
    /// The world's count of writes, with this one.
    commits: i64,
}

impl LeasedWrite<'_> {
    pub async fn commit(self) -> Result<(), Error> {
        self.transaction.commit().await?;
        let mut known = self.lease.known();
        known.commits = known.commits.max(self.commits);
        Ok(())
    }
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
async fn vacate(transaction: &mut Transaction, world: &str) -> Result<(), Error> {
    let release = query("UPDATE characters SET holder = '' WHERE holder = $1");
    release.bind(world).execute(&mut *transaction).await?;
    query("DELETE FROM seats WHERE world = $1").bind(world).execute(transaction).await?;
    Ok(())
}

impl Database {
    /// Raises a world's lease and takes it. That is refused if the world has had more than `commits`,
    /// or a server with another `keeper` is running it.
    pub async fn lease(&self, world: &str, keeper: &str, commits: i64) -> Result<Lease, Error> {
        let mut transaction = self.begin().await?;
        let sql = "INSERT INTO worlds \
            (name, lease, commits, seen_at, keeper, address, capacity, ticket_key, fingerprint, data) \
            VALUES ($1, 1, 0, NOW_S, $2, '', 0, $3, $3, $3) ON CONFLICT (name) DO UPDATE \
            SET lease = worlds.lease + 1, seen_at = NOW_S, keeper = $2, ticket_key = $3 \
            WHERE worlds.commits = $4 AND (worlds.keeper = $2 OR worlds.seen_at <= NOW_S - $5) \
            RETURNING lease, NOW_MS";
        let raise = query(sql).bind(world).bind(keeper).bind(NOTHING).bind(commits).bind(SILENCE_S);
        let (number, now_ms) =
            raise.fetch_optional(&mut transaction).await?.ok_or(Error::Deposed)?;
        let known = Arc::new(Mutex::new(Known { commits, now_ms, read_at: Instant::now() }));
        vacate(&mut transaction, world).await?;
        transaction.commit().await?;
        Ok(Lease { world: world.to_owned(), keeper: keeper.to_owned(), number, known })
    }

    /// Puts a world on the list of running servers.
    pub async fn advertise(&self, lease: &Lease, listing: &Listing) -> Result<(), Error> {
        let mut write = self.begin_under(lease, PATIENCE).await?;
        let sql = "UPDATE worlds SET seen_at = NOW_S, address = $2, capacity = $3, ticket_key = $4, \
            fingerprint = $5, protocol = $6, browser_fingerprints = $7, game = $8 WHERE name = $1";
        let update = query(sql)
            .bind(&lease.world)
            .bind(&listing.address)
            .bind(listing.capacity)
            .bind(&listing.ticket_key)
            .bind(&listing.fingerprint)
            .bind(listing.protocol)
            .bind(&listing.browser_fingerprints)
            .bind(&listing.game);
        update.execute(&mut write.transaction).await?;
        let arrived = query("DELETE FROM allocations WHERE world = $1").bind(&lease.world);
        arrived.execute(&mut write.transaction).await?;
        write.commit().await
    }

    /// Replaces its listing's fingerprints for browsers.
    pub async fn advertise_to_browsers(
        &self,
        lease: &Lease,
        fingerprints: &[u8],
    ) -> Result<(), Error> {
        let sql = "UPDATE worlds SET browser_fingerprints = $3 WHERE name = $1 AND lease = $2";
        let update = query(sql).bind(&lease.world).bind(lease.number).bind(fingerprints);
        update.execute(&self.writers).await.map(drop)
    }

    /// Takes it off that list, so that any server may open it at once.
    pub async fn retire(&self, lease: &Lease) -> Result<(), Error> {
        let mut write = self.begin_under(lease, PATIENCE).await?;
        let update = query("UPDATE worlds SET seen_at = 0, ticket_key = $2 WHERE name = $1");
        update.bind(&lease.world).bind(NOTHING).execute(&mut write.transaction).await?;
        vacate(&mut write.transaction, &lease.world).await?;
        write.commit().await
    }

    /// Takes a character, and makes its seat active. A world that holds it loses its lease if it is
    /// dead, or with `force`.
    pub async fn claim(
        &self,
        lease: &Lease,
        account: AccountId,
        force: bool,
    ) -> Result<Claim, Error> {
        let mut write = self.begin_under(lease, PATIENCE).await?;
        let transaction = &mut write.transaction;
        let Some(old) = holder(transaction, account).await? else { return Ok(Claim::Barred) };
        if !old.is_empty() && old != lease.world {
            let sql = "UPDATE worlds SET lease = lease + 1, seen_at = 0, ticket_key = $2 \
                WHERE name = $1 AND ($3 = 1 OR seen_at <= NOW_S - $4)";
            let depose = query(sql).bind(&old).bind(NOTHING).bind(force).bind(SILENCE_S);
            if depose.execute(&mut *transaction).await? == 1 {
                // Its last commit, which that has waited for, may have let go after all.
                if holder(transaction, account).await?.as_ref() != Some(&old) {
                    return Ok(Claim::Elsewhere);
                }
                vacate(transaction, &old).await?;
            }
        }
        change_game(transaction, account, &lease.world).await?;
        // Its holder may have let go only since that, and it is then still another game's.
        let sql = "UPDATE characters SET holder = $2, last_world = $2, eviction = 0, summons = '' \
            WHERE account = $1 AND holder IN ('', $2) \
            AND game = (SELECT game FROM worlds WHERE name = $2) RETURNING data, \
            COALESCE((SELECT data FROM places WHERE account = $1 AND world = $2), $3)";
        let take = query(sql).bind(account.0).bind(&lease.world).bind(NOTHING);
        let Some((character, place)) = take.fetch_optional(&mut *transaction).await? else {
            let sql = "UPDATE characters SET eviction = 1 WHERE account = $1 AND eviction = 0";
            query(sql).bind(account.0).execute(transaction).await?;
            write.commit().await?;
            return Ok(Claim::Elsewhere);
        };
        let sql = "INSERT INTO seats (world, account, expires_at) \
            VALUES ($1, $2, $3) ON CONFLICT (world, account) DO UPDATE SET expires_at = $3";
        query(sql).bind(&lease.world).bind(account.0).bind(ACTIVE).execute(transaction).await?;
        write.commit().await?;
        Ok(Claim::Granted(character, place))
    }

    pub(crate) async fn begin_under<'a>(
        &self,
        lease: &'a Lease,
        patience: Duration,
    ) -> Result<LeasedWrite<'a>, Error> {
        self.check_file_is_there()?;
        let mut transaction = self.world_writers.begin(Access::Write, patience).await?;
        // Read before the lock is asked for, so it counts only writes that the answer must include.
        let confirmed = lease.known().commits;
        let lock = "UPDATE worlds SET commits = commits + 1 WHERE name = $1 \
            RETURNING lease, keeper, commits, NOW_MS";
        let row: Option<(i64, String, i64, i64)> =
            query(lock).bind(&lease.world).fetch_optional(&mut transaction).await?;
        let (number, keeper, commits, now_ms) = row.ok_or(Error::Rewound)?;
        if number > lease.number || number == lease.number && keeper != lease.keeper {
            return Err(Error::Deposed);
        } else if number < lease.number || commits <= confirmed {
            return Err(Error::Rewound);
        }
        let mut known = lease.known();
        (known.now_ms, known.read_at) = (now_ms, Instant::now());
        Ok(LeasedWrite { transaction, lease, commits })
    }
}

/// The world that holds a character, which is empty if none does. `None` if its account may not play.
async fn holder(
    transaction: &mut Transaction,
    account: AccountId,
) -> Result<Option<String>, Error> {
    let sql = "SELECT holder FROM characters JOIN accounts ON id = account \
        WHERE id = $1 AND standing = 0";
    query(sql).bind(account.0).fetch_optional(transaction).await
}
