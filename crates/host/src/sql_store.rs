//! A server's store, in SQL.

use ravelin_net::{Fingerprint, TicketKey};
use ravelin_server::console::Role;
use ravelin_server::saves::{
    Batch, CharacterRow, Claim, Eviction, Receipt, Store, StoreError, WorldRow,
};
use ravelin_sim::PlayerId;
use ravelin_sim::saves::Layer;
use ravelin_sim::world::{CHUNK_M, ChunkPos, WORLD_HALF_M};
use ravelin_store::{self as sql, AccountId, Database, Lease};

use tokio::runtime::Handle;

/// One world in a [`Database`]. A clone holds the same lease.
#[derive(Clone)]
pub struct SqlStore {
    database: Database,
    runtime: Handle,
    world: String,
    keeper: String,
    commits: i64,
    lease: Option<Lease>,
}

impl SqlStore {
    /// A server with the same `keeper` may take the world over at once, as after a crash.
    pub fn new(database: Database, runtime: Handle, world: &str, keeper: &str) -> Self {
        Self {
            database,
            runtime,
            world: world.to_owned(),
            keeper: keeper.to_owned(),
            commits: 0,
            lease: None,
        }
    }

    pub(crate) fn database(&self) -> &Database {
        &self.database
    }

    pub(crate) fn advertise(
        &self,
        key: &TicketKey,
        certificate: Fingerprint,
        for_browsers: [Fingerprint; 2],
        capacity: u16,
        address: String,
        game: String,
    ) -> Result<(), StoreError> {
        let name = self.world.clone();
        let capacity = capacity.into();
        let listing = sql::Listing {
            name,
            address,
            capacity,
            ticket_key: key.0.into(),
            fingerprint: certificate.0.into(),
            browser_fingerprints: end_to_end(for_browsers),
            protocol: ravelin_net::PROTOCOL_VERSION.into(),
            game,
        };
        self.wait(self.database.advertise(self.held()?, &listing))
    }

    pub(crate) async fn advertise_to_browsers(
        &self,
        fingerprints: [Fingerprint; 2],
    ) -> Result<(), sql::Error> {
        let lease = self.lease.as_ref().ok_or(sql::Error::Deposed)?;
        self.database.advertise_to_browsers(lease, &end_to_end(fingerprints)).await
    }

    pub(crate) fn retire(&self) -> Result<(), StoreError> {
        self.wait(self.database.retire(self.held()?))
    }

    /// The seconds since 1970 by the database's clock, once it holds its world.
    pub(crate) fn now_s(&self) -> Option<u64> {
        self.lease.as_ref().map(Lease::now_s)
    }

    fn held(&self) -> Result<&Lease, StoreError> {
        self.lease.as_ref().ok_or(StoreError::Deposed)
    }

    fn wait<T>(&self, work: impl Future<Output = Result<T, sql::Error>>) -> Result<T, StoreError> {
        self.runtime.block_on(work).map_err(|cause| match cause {
            sql::Error::Deposed => StoreError::Deposed,
            sql::Error::Rewound => StoreError::Rewound,
            other => StoreError::Failed(other.to_string()),
        })
    }
}

fn end_to_end(fingerprints: [Fingerprint; 2]) -> Vec<u8> {
    fingerprints.map(|fingerprint| fingerprint.0).concat()
}

fn account(player: PlayerId) -> AccountId {
    AccountId(player.0.into())
}

fn player(account: AccountId) -> PlayerId {
    PlayerId(account.0 as u32)
}

impl Store for SqlStore {
    fn world(&mut self) -> Result<WorldRow, StoreError> {
        let world = self.wait(self.database.world(&self.world))?;
        self.commits = world.commits;
        Ok(WorldRow { world: world.data, relief: world.relief, legend: world.legend })
    }

    fn scan(&mut self, visit: &mut dyn FnMut(ChunkPos, Layer, Vec<u8>)) -> Result<(), StoreError> {
        let half = (WORLD_HALF_M / CHUNK_M) as i64;
        for x in -half..half {
            for (z, layer, bytes) in
                self.wait(self.database.layers(&self.world, x, [-half, 0], [half - 1, i64::MAX]))?
            {
                let unknown =
                    || StoreError::Failed("the save has a layer from a newer version".to_owned());
                visit(
                    ChunkPos { x: x as i32, z: z as i32 },
                    *Layer::ALL.get(layer as usize).ok_or_else(unknown)?,
                    bytes,
                );
            }
        }
        Ok(())
    }

    fn lease(&mut self) -> Result<(), StoreError> {
        self.lease =
            Some(self.wait(self.database.lease(&self.world, &self.keeper, self.commits))?);
        Ok(())
    }

    fn load(&mut self, pos: ChunkPos) -> Result<Vec<Vec<u8>>, StoreError> {
        let [first, last] = [Layer::Items, Layer::Props].map(|layer| [pos.z.into(), layer as i64]);
        let rows = self.wait(self.database.layers(&self.world, pos.x.into(), first, last))?;
        Ok(rows.into_iter().map(|(_, _, bytes)| bytes).collect())
    }

    fn claim(&mut self, player: PlayerId, force: bool) -> Result<Claim, StoreError> {
        Ok(match self.wait(self.database.claim(self.held()?, account(player), force))? {
            sql::Claim::Granted(character, place) => {
                Claim::Granted(CharacterRow { character, place })
            }
            sql::Claim::Elsewhere => Claim::Elsewhere,
            sql::Claim::Barred => Claim::Barred,
        })
    }

    fn commit(&mut self, batch: &Batch) -> Result<Receipt, StoreError> {
        let leaving =
            batch.characters.iter().filter_map(|&(id, _, is_leaving)| is_leaving.then_some(id));
        let commit = sql::Commit {
            data: &batch.world.world,
            relief: &batch.world.relief,
            legend: &batch.world.legend,
            layers: batch
                .layers
                .iter()
                .map(|(pos, layer, bytes)| {
                    ([pos.x.into(), pos.z.into(), *layer as i64], &bytes[..])
                })
                .collect(),
            characters: batch
                .characters
                .iter()
                .map(|(id, row, _)| (account(*id), &row.character[..], &row.place[..]))
                .collect(),
            statistics: batch
                .statistics
                .iter()
                .map(|(id, name, amount)| {
                    (account(*id), &**name, (*amount).min(sql::HIGHEST_STATISTIC as u64) as i64)
                })
                .collect(),
            released: leaving.chain(batch.unwanted.iter().copied()).map(account).collect(),
        };
        let receipt = self.wait(self.database.commit(self.held()?, &commit))?;
        let eviction = |(id, why)| {
            (
                player(id),
                if why == sql::Eviction::Wanted { Eviction::Wanted } else { Eviction::Barred },
            )
        };
        let ally = |(own, other, name): (_, _, String)| {
            Some((player(own), player(other), name.parse().ok()?))
        };
        Ok(Receipt {
            profiles: receipt
                .profiles
                .into_iter()
                .map(|(id, role, cosmetic)| (player(id), Role::of_number(role), cosmetic))
                .collect(),
            evictions: receipt.evictions.into_iter().map(eviction).collect(),
            summons: receipt.summons.into_iter().map(|(id, world)| (player(id), world)).collect(),
            allies: receipt.allies.into_iter().filter_map(ally).collect(),
        })
    }
}
