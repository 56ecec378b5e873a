//! Who can play.

use crate::names::skeleton;
use crate::sql::{FromRow, Transaction, Value, query};
use crate::{Database, Error};

/// Names an account for good. None is used twice.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct AccountId(pub i64);

/// Whether an account may play. Its number is stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Standing {
    Good = 0,
    Banned = 1,
}

/// An account that has not been deleted.
#[derive(Clone)]
#[non_exhaustive]
pub struct Account {
    /// Its id.
    pub id: AccountId,
    /// As it was first written.
    pub name: String,
    /// A PHC string, or empty if it cannot log in.
    pub password_hash: String,
    /// Whether it may play.
    pub standing: Standing,
    /// Where it last logged in from.
    pub known_address: String,
}

impl Standing {
    pub(crate) fn of_number(number: i64) -> Self {
        if number == 0 { Self::Good } else { Self::Banned }
    }
}

impl FromRow for Account {
    fn take(columns: &mut impl Iterator<Item = Value>) -> Option<Self> {
        let (id, name, password_hash, standing, known_address) = FromRow::take(columns)?;
        let (id, standing) = (AccountId(id), Standing::of_number(standing));
        Some(Self { id, name, password_hash, standing, known_address })
    }
}

/// The next number of a counter, whose row stays locked until the transaction ends.
pub(crate) async fn count(transaction: &mut Transaction, name: &str) -> Result<i64, Error> {
    let sql = "UPDATE counters SET value = value + 1 WHERE name = $1 RETURNING value";
    query(sql).bind(name).fetch_one(transaction).await
}

impl Database {
    /// Makes an account, unless another has the same `key`, which is its name without case, or a
    /// name that looks like this one.
    pub async fn add_account(
        &self,
        name: &str,
        key: &str,
        password_hash: &str,
    ) -> Result<Option<AccountId>, Error> {
        let mut transaction = self.begin().await?;
        let id = count(&mut transaction, "account").await?;
        // The counter's lock keeps two look-alikes from both finding none.
        let sql = "INSERT INTO accounts \
            (id, name, name_key, password_hash, skeleton, standing, party, known_address) \
            SELECT $1, $2, $3, $4, $5, 0, 0, '' \
            WHERE NOT EXISTS (SELECT 1 FROM accounts WHERE skeleton = $5) ON CONFLICT DO NOTHING";
        let insert =
            query(sql).bind(id).bind(name).bind(key).bind(password_hash).bind(&skeleton(name));
        if insert.execute(&mut transaction).await? == 0 {
            return Ok(None);
        }
        query("INSERT INTO characters (account, holder, eviction, data) VALUES ($1, '', 0, $2)")
            .bind(id)
            .bind(&[0_u8; 0][..])
            .execute(&mut transaction)
            .await?;
        transaction.commit().await?;
        Ok(Some(AccountId(id)))
    }

    /// The account with a key.
    pub async fn account(&self, key: &str) -> Result<Option<Account>, Error> {
        let sql = "SELECT id, name, password_hash, standing, known_address FROM accounts WHERE name_key = $1 AND standing < 2";
        query(sql).bind(key).fetch_optional(&self.readers).await
    }

    /// The names of the banned accounts, in order.
    pub async fn banned(&self) -> Result<Vec<String>, Error> {
        let sql = "SELECT name FROM accounts WHERE standing = 1 ORDER BY name_key";
        query(sql).fetch_all(&self.readers).await
    }

    /// An account's name, which is empty once it has been deleted.
    pub async fn name(&self, id: AccountId) -> Result<String, Error> {
        let name = query("SELECT name FROM accounts WHERE id = $1").bind(id.0);
        Ok(name.fetch_optional(&self.readers).await?.unwrap_or_default())
    }

    /// Changes a password, and ends every login. With `evicts`, its player is sent out of the world.
    pub async fn set_password(
        &self,
        id: AccountId,
        password_hash: &str,
        evicts: bool,
    ) -> Result<(), Error> {
        let mut transaction = self.begin().await?;
        let sql = "UPDATE accounts SET password_hash = $2 WHERE id = $1 AND standing < 2";
        query(sql).bind(id.0).bind(password_hash).execute(&mut transaction).await?;
        query("DELETE FROM tokens WHERE account = $1").bind(id.0).execute(&mut transaction).await?;
        if evicts {
            query("UPDATE characters SET eviction = 2 WHERE account = $1")
                .bind(id.0)
                .execute(&mut transaction)
                .await?;
        }
        transaction.commit().await
    }

    /// Bans an account, or lets it play again.
    pub async fn set_standing(&self, id: AccountId, standing: Standing) -> Result<(), Error> {
        let sql = "UPDATE accounts SET standing = $2 WHERE id = $1 AND standing < 2";
        query(sql).bind(id.0).bind(standing as i64).execute(&self.writers).await.map(drop)
    }

    /// Forgets all about an account and its character, and frees its name. What it built stays.
    pub async fn delete_account(&self, id: AccountId) -> Result<(), Error> {
        let mut transaction = self.begin().await?;
        let sql = "UPDATE accounts SET name = '', skeleton = '', name_key = $2, password_hash = '', standing = 2, party = 0, known_address = '' WHERE id = $1";
        query(sql).bind(id.0).bind(&format!("#{}", id.0)).execute(&mut transaction).await?;
        for sql in [
            "DELETE FROM characters WHERE account = $1",
            "DELETE FROM resting_characters WHERE account = $1",
            "DELETE FROM game_statistics WHERE account = $1",
            "DELETE FROM places WHERE account = $1",
            "DELETE FROM profiles WHERE account = $1",
            "DELETE FROM statistics WHERE account = $1",
            "DELETE FROM entitlements WHERE account = $1",
            "DELETE FROM tokens WHERE account = $1",
            "DELETE FROM invitations WHERE account = $1 OR inviter = $1",
        ] {
            query(sql).bind(id.0).execute(&mut transaction).await?;
        }
        transaction.commit().await
    }
}
