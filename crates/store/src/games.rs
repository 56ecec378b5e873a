//! Several games in one database. An account has a character in each, and plays one at a time.
//!
//! The table `characters` has the one that was played last, so a commit need not know of games. The
//! others rest in `resting_characters`.

use crate::sql::{Transaction, query};
use crate::{AccountId, Database, Error};

/// The name of the world in which the account `$1` last played each game.
pub(crate) const LAST_WORLDS: &str = "\
    (SELECT game, last_world FROM characters WHERE account = $1 \
    UNION ALL SELECT game, last_world FROM resting_characters WHERE account = $1) AS last_worlds";

impl Database {
    /// The game that a world belongs to, unless it has never been saved.
    pub async fn game_of(&self, world: &str) -> Result<Option<String>, Error> {
        let read = query("SELECT game FROM worlds WHERE name = $1 AND length(data) > 0");
        read.bind(world).fetch_optional(&self.readers).await
    }

    /// The world in which an account last played a game, or empty.
    pub async fn last_world(&self, account: AccountId, game: &str) -> Result<String, Error> {
        let read = query(format!("SELECT last_world FROM {LAST_WORLDS} WHERE game = $2"));
        let world = read.bind(account.0).bind(game).fetch_optional(&self.readers).await?;
        Ok(world.unwrap_or_default())
    }

    /// Has other worlds send an account and its party to a world in which they hold seats. Each
    /// learns of that with its next commit.
    pub async fn summon_party(&self, account: AccountId, world: &str) -> Result<(), Error> {
        let sql = "UPDATE characters SET summons = $2 WHERE holder NOT IN ('', $2) \
            AND account IN (SELECT account FROM seats WHERE world = $2) \
            AND account IN (SELECT id FROM accounts WHERE id = $1 \
            OR party <> 0 AND party = (SELECT party FROM accounts WHERE id = $1))";
        query(sql).bind(account.0).bind(world).execute(&self.writers).await.map(drop)
    }
}

/// Makes an account's character the one of a world's game, unless another world holds it.
pub(crate) async fn change_game(
    transaction: &mut Transaction,
    account: AccountId,
    world: &str,
) -> Result<(), Error> {
    // An update, so that the row stays locked.
    let sql = "UPDATE characters SET holder = holder WHERE account = $1 AND holder IN ('', $2) \
        AND game <> (SELECT game FROM worlds WHERE name = $2) \
        RETURNING (SELECT game FROM worlds WHERE name = $2)";
    let lock = query(sql).bind(account.0).bind(world);
    let Some(game): Option<String> = lock.fetch_optional(&mut *transaction).await? else {
        return Ok(());
    };
    let sql = "INSERT INTO resting_characters (account, game, last_world, data) \
        SELECT account, game, last_world, data FROM characters WHERE account = $1";
    query(sql).bind(account.0).execute(&mut *transaction).await?;
    let sql = "DELETE FROM resting_characters WHERE account = $1 AND game = $2 RETURNING data";
    let rested = query(sql).bind(account.0).bind(&game);
    let data: Vec<u8> = rested.fetch_optional(&mut *transaction).await?.unwrap_or_default();
    let sql = "UPDATE characters SET game = $2, data = $3 WHERE account = $1";
    query(sql).bind(account.0).bind(&game).bind(&data).execute(transaction).await.map(drop)
}
