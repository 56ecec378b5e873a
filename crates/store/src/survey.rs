//! Reads all of a database as it is at one moment, whatever its version.

use crate::backup::COPY_PATIENCE;
use crate::sql::{Access, query};
use crate::{AccountId, Database, Error, Standing};
use futures_util::TryStreamExt;

/// One row that a [survey](Database::survey) finds. They come in the order of these variants.
#[allow(missing_docs)]
pub enum Record {
    /// Its `data` is empty if it has never been saved, and its `legend` if it was never upgraded.
    World {
        name: String,
        data: Vec<u8>,
        legend: Vec<u8>,
    },
    Layer {
        world: String,
        x: i64,
        z: i64,
        data: Vec<u8>,
    },
    /// Its `character` is empty if it has never played.
    Account {
        id: AccountId,
        name: String,
        standing: Standing,
        role: i64,
        character: Vec<u8>,
    },
    /// An account's character in a game other than the one that it played last.
    RestingCharacter {
        account: AccountId,
        data: Vec<u8>,
    },
    Place {
        account: AccountId,
        world: String,
        data: Vec<u8>,
    },
}

impl Database {
    /// Visits every world, layer, account and place. An error from `visit` says what is damaged.
    pub async fn survey(
        &self,
        mut visit: impl FnMut(Record) -> Result<(), String>,
    ) -> Result<(), Error> {
        let is_first_schema = self.version().await?.schema == 1;
        let mut moment = self.readers.begin(Access::Snapshot, COPY_PATIENCE).await?;
        let mut visit = |record| visit(record).map_err(Error::Damaged);

        let mut legends: Vec<(String, Vec<u8>)> = Vec::new();
        if !is_first_schema {
            legends = query("SELECT world, data FROM legends").fetch_all(&mut moment).await?;
        }
        let worlds = query("SELECT name, data FROM worlds ORDER BY name");
        for (name, data) in worlds.fetch_all::<(String, _)>(&mut moment).await? {
            let legend = legends.iter().find(|(world, _)| *world == name);
            let legend = legend.map(|(_, data)| data.clone()).unwrap_or_default();
            visit(Record::World { name, data, legend })?;
        }

        let mut layers = query("SELECT world, x, z, data FROM layers").fetch(&mut moment);
        while let Some((world, x, z, data)) = layers.try_next().await? {
            visit(Record::Layer { world, x, z, data })?;
        }
        drop(layers);

        let accounts = "SELECT id, name, standing, COALESCE(role, 0), data FROM accounts \
            JOIN characters ON characters.account = id LEFT JOIN profiles ON profiles.account = id \
            WHERE standing < 2 ORDER BY id";
        let mut accounts = query(accounts).fetch(&mut moment);
        while let Some((id, name, standing, role, character)) = accounts.try_next().await? {
            let (id, standing) = (AccountId(id), Standing::of_number(standing));
            visit(Record::Account { id, name, standing, role, character })?;
        }
        drop(accounts);

        if !is_first_schema {
            let mut resting =
                query("SELECT account, data FROM resting_characters").fetch(&mut moment);
            while let Some((account, data)) = resting.try_next().await? {
                visit(Record::RestingCharacter { account: AccountId(account), data })?;
            }
        }

        let mut places = query("SELECT account, world, data FROM places").fetch(&mut moment);
        while let Some((account, world, data)) = places.try_next().await? {
            visit(Record::Place { account: AccountId(account), world, data })?;
        }
        Ok(())
    }
}
