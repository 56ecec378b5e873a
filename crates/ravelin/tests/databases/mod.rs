//! Each kind of database, empty. PostgreSQL is among them when `RAVELIN_TEST_POSTGRES` has the URL
//! of a cluster in which the tests may make databases.
#![allow(dead_code, reason = "each test file uses a part")]

use ravelin::lab::{Backend, Lab};
use ravelin::sim::content::ContentFile;
use ravelin::sim::{Name, PlayerId};
use ravelin::{Game, Settings, SqlStore, sandbox};
use ravelin_server::saves::{MemoryDatabase, Store};
use ravelin_store::{AccountId, Database, Schema};
use sqlx::Connection;
use std::path::Path;
use std::sync::LazyLock;
use tokio::runtime::Runtime;

pub static RUNTIME: LazyLock<Runtime> = LazyLock::new(|| Runtime::new().unwrap());

pub enum Any {
    Memory(MemoryDatabase),
    Sql(Database),
}

/// The URL of a new database, if there is a cluster.
pub fn new_postgres() -> Option<String> {
    let cluster = std::env::var("RAVELIN_TEST_POSTGRES").ok()?;
    let name = format!("test_{}", u64::from_le_bytes(ravelin_net::random_bytes()));
    RUNTIME.block_on(async {
        let mut connection =
            sqlx::PgConnection::connect(&format!("{cluster}/postgres")).await.unwrap();
        sqlx::raw_sql(sqlx::AssertSqlSafe(format!("CREATE DATABASE {name}")))
            .execute(&mut connection)
            .await
            .unwrap();
    });
    Some(format!("{cluster}/{name}"))
}

pub fn sqlite(path: &Path) -> Any {
    Any::Sql(RUNTIME.block_on(Database::sqlite(path, Schema::Migrate)).unwrap())
}

pub fn on_each(test: impl Fn(&Any)) {
    let folder = tempfile::tempdir().unwrap();
    let postgres = new_postgres()
        .map(|url| Any::Sql(RUNTIME.block_on(Database::postgres(&url, Schema::Migrate)).unwrap()));
    let all = [
        Some(Any::Memory(MemoryDatabase::default())),
        Some(sqlite(&folder.path().join("a b?%.db"))),
        postgres,
    ];
    for (name, database) in ["memory", "SQLite", "PostgreSQL"].into_iter().zip(all) {
        let Some(database) = database else { continue };
        println!("on {name}");
        test(&database);
        if let Any::Sql(database) = database {
            RUNTIME.block_on(database.close());
        }
    }
}

/// The sandbox with no starting items and no safe area, and with some more content.
pub fn game(content: &str) -> Game {
    let bare =
        "character.starting_items = {}\ncharacter.respawn_items = {}\ncombat.safe_half_m = 0";
    let mut game = sandbox();
    game.add_content([ContentFile::new("bare", bare), ContentFile::new("test", content)]).unwrap();
    game
}

impl Any {
    pub fn world(&self, name: &str) -> Box<dyn Backend> {
        match self {
            Self::Memory(database) => Box::new(database.store(name)),
            Self::Sql(it) => Box::new(Sql(
                it.clone(),
                SqlStore::new(it.clone(), RUNTIME.handle().clone(), name, "test"),
            )),
        }
    }

    pub fn lab(&self, world: &str) -> Lab {
        let mut settings = Settings::flat(1);
        settings.view_rings = 1;
        Lab::on(self.world(world), game(""), settings)
    }
}

struct Sql(Database, SqlStore);

impl Backend for Sql {
    fn store(&mut self) -> &mut dyn Store {
        &mut self.1
    }

    fn account(&mut self, name: &Name) -> PlayerId {
        RUNTIME.block_on(self.0.add_account(name.as_str(), &name.key(), "")).unwrap();
        PlayerId(RUNTIME.block_on(self.0.account(&name.key())).unwrap().unwrap().id.0 as u32)
    }

    fn characters(&mut self) -> Vec<Vec<u8>> {
        RUNTIME.block_on(self.0.characters()).unwrap()
    }

    fn form_party(&mut self, names: &[Name]) {
        let ids: Vec<_> = names.iter().map(|it| AccountId(self.account(it).0.into())).collect();
        for &guest in &ids[1..] {
            RUNTIME.block_on(self.0.invite(ids[0], guest)).unwrap();
            assert_eq!(RUNTIME.block_on(self.0.accept(guest, ids[0])).unwrap(), Some(true));
        }
    }
}
