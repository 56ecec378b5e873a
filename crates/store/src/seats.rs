//! The list of servers, and the seats on them.

use crate::games::LAST_WORLDS;
use crate::sql::{FromRow, Value, query};
use crate::{AccountId, Database, Error};

/// A server commits every second. One that has not for this long counts as dead.
pub(crate) const SILENCE_S: i64 = 20;
/// When a seat that has been taken up expires.
pub(crate) const ACTIVE: i64 = i64::MAX;

/// Whether a server takes players for a row of `worlds`, given `SILENCE_S` as `$1`.
const IS_RUNNING: &str = "(seen_at > NOW_S - $1 AND length(ticket_key) > 0)";
/// The columns of `worlds` that make a [`Listing`].
const LISTING: &str =
    "name, address, capacity, ticket_key, fingerprint, browser_fingerprints, protocol, game";
/// Ratings that are less than this apart are alike.
const RATING_BAND: i64 = 200;

/// A world's server.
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
    /// Of the certificates that it may show to a browser, end to end.
    pub browser_fingerprints: Vec<u8>,
    /// The version of the network protocol that it speaks.
    pub protocol: i64,
    /// The id of the game that it runs.
    pub game: String,
}

impl FromRow for Listing {
    fn take(columns: &mut impl Iterator<Item = Value>) -> Option<Self> {
        Some(Self {
            name: FromRow::take(columns)?,
            address: FromRow::take(columns)?,
            capacity: FromRow::take(columns)?,
            ticket_key: FromRow::take(columns)?,
            fingerprint: FromRow::take(columns)?,
            browser_fingerprints: FromRow::take(columns)?,
            protocol: FromRow::take(columns)?,
            game: FromRow::take(columns)?,
        })
    }
}

/// The answer to asking for a seat.
pub enum Seat {
    /// It is held.
    Reserved {
        /// Where.
        server: Listing,
        /// Until this second since 1970, by the database's clock.
        expires_at: i64,
    },
    /// Others hold them all.
    Full,
    /// No server of that name is running.
    NoServer,
}

/// A running server that quick play may choose.
pub struct Candidate {
    /// Its world's name.
    pub name: String,
    /// Whether others of the account's party play there, or hold seats.
    pub has_party: bool,
    /// The id of its game.
    pub game: String,
    /// How many bands the mean rating of its players is from the account's.
    rating_gap: i64,
}

impl FromRow for Candidate {
    fn take(columns: &mut impl Iterator<Item = Value>) -> Option<Self> {
        let (name, game, party, own, theirs): (_, _, i64, i64, i64) = FromRow::take(columns)?;
        // A world in which nobody is rated comes after those that are alike, and before the rest.
        let rating_gap = match (own, theirs) {
            (..0, _) => 0,
            (_, ..0) => 1,
            _ => (own - theirs).abs() / RATING_BAND * 2,
        };
        Some(Self { name, has_party: party > 0, game, rating_gap })
    }
}

impl Database {
    /// Every running server, with how many play there.
    pub async fn servers(&self) -> Result<Vec<(Listing, i64)>, Error> {
        let sql = format!(
            "SELECT {LISTING}, (SELECT COUNT(*) FROM seats WHERE world = name AND expires_at = $2) \
             FROM worlds WHERE {IS_RUNNING} ORDER BY name"
        );
        query(sql).bind(SILENCE_S).bind(ACTIVE).fetch_all(&self.readers).await
    }

    /// Every world that no server runs, as it was last listed.
    pub async fn stopped_worlds(&self) -> Result<Vec<Listing>, Error> {
        let sql = format!("SELECT {LISTING} FROM worlds WHERE NOT {IS_RUNNING} ORDER BY name");
        query(sql).bind(SILENCE_S).fetch_all(&self.readers).await
    }

    /// Takes on starting a world, unless a hub did so in the last `within_s`. Then it returns how
    /// many seconds ago that was. The world ends the allocation when it comes up.
    pub async fn begin_allocation(&self, world: &str, within_s: i64) -> Result<Option<i64>, Error> {
        let sql = "INSERT INTO allocations (world, asked_at) VALUES ($1, NOW_S) \
            ON CONFLICT (world) DO UPDATE SET asked_at = NOW_S WHERE allocations.asked_at < NOW_S - $2";
        if query(sql).bind(world).bind(within_s).execute(&self.writers).await? == 1 {
            return Ok(None);
        }
        let age = query("SELECT NOW_S - asked_at FROM allocations WHERE world = $1").bind(world);
        Ok(Some(age.fetch_optional(&self.readers).await?.unwrap_or(0)))
    }

    /// The fleet had no server for it, or it was up already.
    pub async fn end_allocation(&self, world: &str) -> Result<(), Error> {
        query("DELETE FROM allocations WHERE world = $1")
            .bind(world)
            .execute(&self.writers)
            .await?;
        Ok(())
    }

    /// The running servers of a protocol, in the order in which quick play tries them: where the
    /// account's party is, where the statistic `rating` is most like its own, where it last played,
    /// and then the fullest, so that players meet.
    pub async fn candidates(
        &self,
        account: AccountId,
        protocol: u32,
    ) -> Result<Vec<Candidate>, Error> {
        let sql = format!(
            "SELECT worlds.name, worlds.game, COUNT(id), \
             COALESCE((SELECT value FROM game_statistics own \
             WHERE own.account = $1 AND own.name = 'rating' AND own.game = worlds.game), -1), \
             COALESCE((SELECT CAST(AVG(value) AS BIGINT) FROM game_statistics theirs \
             JOIN seats held ON held.account = theirs.account \
             WHERE held.world = worlds.name AND held.expires_at > NOW_S AND held.account <> $1 \
             AND theirs.name = 'rating' AND theirs.game = worlds.game), -1) \
             FROM worlds \
             LEFT JOIN seats ON world = worlds.name AND expires_at > NOW_S \
             LEFT JOIN accounts ON id = account AND id <> $1 AND party <> 0 \
             AND party = (SELECT party FROM accounts WHERE id = $1) \
             WHERE {is_running} AND protocol = $4 GROUP BY worlds.name, worlds.game \
             ORDER BY COUNT(CASE WHEN expires_at = $3 THEN id END) DESC, COUNT(id) DESC, \
             worlds.name IN (SELECT last_world FROM {LAST_WORLDS}) DESC, \
             COUNT(account) DESC, worlds.name",
            is_running = IS_RUNNING.replace("$1", "$2"),
        );
        let rows = query(sql).bind(account.0).bind(SILENCE_S).bind(ACTIVE).bind(protocol);
        let mut found: Vec<Candidate> = rows.fetch_all(&self.readers).await?;
        found.sort_by_key(|world| if world.has_party { -1 } else { world.rating_gap });
        Ok(found)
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
        let sql = format!(
            "UPDATE worlds SET capacity = capacity WHERE name = $2 AND {IS_RUNNING} \
             RETURNING {LISTING}, NOW_S"
        );
        let row = query(sql).bind(SILENCE_S).bind(world).fetch_optional(&mut transaction).await?;
        let Some((server, now_s)): Option<(Listing, i64)> = row else { return Ok(Seat::NoServer) };
        let lapse = query("DELETE FROM seats WHERE world = $1 AND expires_at <= $2");
        lapse.bind(world).bind(now_s).execute(&mut transaction).await?;
        let seated = query("SELECT account FROM seats WHERE world = $1").bind(world);
        let seated: Vec<i64> = seated.fetch_all(&mut transaction).await?;
        let sql = "SELECT id FROM accounts WHERE id = $1 OR standing = 0 AND party <> 0 \
            AND party = (SELECT party FROM accounts WHERE id = $1)";
        let mut members: Vec<i64> = query(sql).bind(account.0).fetch_all(&mut transaction).await?;
        let newcomers = members.iter().filter(|it| !seated.contains(it)).count();
        if (seated.len() + newcomers) as i64 > server.capacity {
            members.retain(|it| seated.contains(it));
        }
        if !members.contains(&account.0) {
            return Ok(Seat::Full);
        }
        let expires_at = now_s + i64::from(lasts_s);
        for member in members {
            let sql = "INSERT INTO seats (world, account, expires_at) VALUES ($1, $2, $3) \
                ON CONFLICT (world, account) DO UPDATE SET expires_at = $3 WHERE seats.expires_at < $3";
            query(sql).bind(world).bind(member).bind(expires_at).execute(&mut transaction).await?;
        }
        transaction.commit().await?;
        Ok(Seat::Reserved { server, expires_at })
    }
}
