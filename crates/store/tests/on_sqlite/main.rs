//! The store's promises, on a SQLite file.

mod accounts;
mod commits;
mod games;
mod leases;
mod parties;
mod seats;
mod tokens;

use ravelin_store::{AccountId, Claim, Database, Lease, Listing};
use tempfile::TempDir;

/// An empty database, whose file is deleted with it.
struct Store {
    database: Database,
    _folder: TempDir,
}

impl std::ops::Deref for Store {
    type Target = Database;

    fn deref(&self) -> &Database {
        &self.database
    }
}

impl Store {
    async fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("test.db");
        Database::create_sqlite(&path).await.unwrap();
        let database = Database::sqlite(&path).await.unwrap();
        // A save format, which the store only records.
        database.upgrade(2).await.unwrap();
        Self { database, _folder: folder }
    }

    async fn sign_up(&self, name: &str) -> AccountId {
        self.add_account(name, &name.to_lowercase(), "hash").await.unwrap().unwrap()
    }

    /// Starts a server for a new world.
    async fn start(&self, world: &str, capacity: i64) -> Lease {
        self.start_game("sandbox", world, capacity).await
    }

    async fn start_game(&self, game: &str, world: &str, capacity: i64) -> Lease {
        let lease = self.lease(world, "first server", 0).await.unwrap();
        let listing = Listing {
            name: world.to_owned(),
            address: String::new(),
            capacity,
            ticket_key: vec![1; 32],
            fingerprint: vec![2; 32],
            browser_fingerprints: vec![3; 64],
            protocol: 1,
            game: game.to_owned(),
        };
        self.advertise(&lease, &listing).await.unwrap();
        lease
    }

    /// Claims a character that is free, and returns its bytes and those of its place.
    async fn enter(&self, lease: &Lease, account: AccountId) -> (Vec<u8>, Vec<u8>) {
        match self.claim(lease, account, false).await.unwrap() {
            Claim::Granted(character, place) => (character, place),
            Claim::Elsewhere | Claim::Barred => panic!("the claim was not granted"),
        }
    }

    async fn team_up(&self, inviter: AccountId, guest: AccountId) {
        self.invite(inviter, guest).await.unwrap();
        assert_eq!(self.accept(guest, inviter).await.unwrap(), Some(true));
    }
}
