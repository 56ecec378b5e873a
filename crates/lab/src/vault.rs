//! The lab's store, which is as slow as a real one on the virtual clock, and can be made to fail.

use ravelin_net::{Ticket, TicketKey};
use ravelin_server::saves::{Answer, Job, MemoryStore, Store, load_chunk};
use ravelin_server::{QuicServer, Server, Settings};
use ravelin_sim::{Game, Name, PlayerId, Realm, Stack, TICK_HZ};
use std::time::Instant;

const TICKET_S: u64 = 3600;

/// A store, with what a hub would do to it.
pub trait Backend {
    /// The lab's world in it.
    fn store(&mut self) -> &mut dyn Store;

    /// The player of a name, who is made on first use.
    fn account(&mut self, name: &Name) -> PlayerId;

    /// Makes some players a party.
    fn form_party(&mut self, names: &[Name]);
}

impl Backend for MemoryStore {
    fn store(&mut self) -> &mut dyn Store {
        self
    }

    fn account(&mut self, name: &Name) -> PlayerId {
        self.database.account(name)
    }

    fn form_party(&mut self, names: &[Name]) {
        self.database.form_party(names);
    }
}

/// The lab's store. The fields are faults that a test can introduce.
pub struct Vault {
    /// What is behind it.
    pub backend: Box<dyn Backend>,
    /// How long a commit takes. Any other job takes one tick.
    pub commit_ticks: u64,
    /// Whether every job fails.
    pub is_away: bool,
    key: TicketKey,
    /// Each with the tick at which it is done.
    jobs: Vec<(u64, Job)>,
}

impl Vault {
    pub(crate) fn new(backend: Box<dyn Backend>) -> Self {
        Self {
            backend,
            commit_ticks: u64::from(TICK_HZ) / 10,
            is_away: false,
            key: TicketKey::generate(),
            jobs: Vec::new(),
        }
    }

    /// Starts a server. Whatever the last one had asked for is lost.
    pub(crate) fn boot(&mut self, game: Game, settings: Settings, seed: u64) -> QuicServer {
        (self.key, self.jobs) = (TicketKey::generate(), Vec::new());
        let server = Server::open(game, settings, self.backend.store(), self.key.clone());
        let (mut server, epoch) = (server.expect("the lab's own save opens"), Instant::now());
        server.lend_timer(move || epoch.elapsed());
        QuicServer::new(server, Some(seed)).expect("QUIC's settings are fixed")
    }

    pub(crate) fn ticket(&mut self, name: &Name, now: u64) -> Ticket {
        self.key.issue(
            self.backend.account(name),
            name.clone(),
            now / u64::from(TICK_HZ) + TICKET_S,
        )
    }

    pub(crate) fn accept(&mut self, now: u64, jobs: Vec<Job>) {
        self.jobs.extend(
            jobs.into_iter()
                .map(|job| (now + if job.is_commit() { self.commit_ticks } else { 1 }, job)),
        );
    }

    pub(crate) fn run_due(&mut self, now: u64) -> Vec<Answer> {
        self.jobs
            .extract_if(.., |it| it.0 <= now)
            .map(|(_, job)| {
                if self.is_away {
                    job.fail("the store is away")
                } else {
                    job.run(self.backend.store())
                }
            })
            .collect()
    }

    /// Every stack that lies in the world, and every one in a chest, whether or not it is loaded.
    pub(crate) fn stacks(&mut self, realm: &Realm) -> [Vec<Stack>; 2] {
        let mut lying: Vec<Stack> = realm.world().scene().items().map(|it| it.1.stack).collect();
        let mut stored: Vec<Stack> =
            realm.world().chunks().flat_map(|it| it.items().stored()).collect();
        for pos in realm.world().shelved() {
            let loose = load_chunk(self.backend.store(), pos, realm.content());
            let [more_lying, more_stored] =
                loose.expect("the lab's own save loads").stacks(realm.now());
            lying.extend(more_lying);
            stored.extend(more_stored);
        }
        [lying, stored]
    }
}
