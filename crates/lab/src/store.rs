//! The lab's store, which is as slow as a real one on the virtual clock, and can be made to fail.

use ravelin_net::{Ticket, TicketKey};
use ravelin_server::saves::{
    Answer, Job, MemoryStore, Store, load_chunk, unpack_character, unpack_place,
};
use ravelin_server::{QuicServer, Server, Settings};
use ravelin_sim::saves::SavedCharacter;
use ravelin_sim::{Game, Name, PlayerId, Realm, Stack, TICK_HZ};
use std::collections::{BTreeMap, BTreeSet};
use std::time::Instant;

const TICKET_S: u64 = 3600;
const OWN_SAVE: &str = "the lab's own save loads";

/// A store, with what a hub would do to it.
pub trait Backend {
    /// The lab's world in it.
    fn store(&mut self) -> &mut dyn Store;

    /// The player of a name, who is made on first use.
    fn account(&mut self, name: &Name) -> PlayerId;

    /// Makes some players a party.
    fn form_party(&mut self, names: &[Name]);

    /// Every character, as it is stored.
    fn characters(&mut self) -> Vec<Vec<u8>>;

    /// Every character's place, as it is stored. Without them, no cart's cargo is counted.
    fn places(&mut self) -> Vec<Vec<u8>> {
        Vec::new()
    }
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

    fn characters(&mut self) -> Vec<Vec<u8>> {
        self.database.characters()
    }

    fn places(&mut self) -> Vec<Vec<u8>> {
        self.database.places()
    }
}

/// Runs a server's jobs on a [`Backend`], each after a delay on the virtual clock.
pub struct SimulatedStore {
    /// What is behind it.
    pub backend: Box<dyn Backend>,
    /// How long a commit takes. Any other job takes one tick.
    pub commit_ticks: u64,
    /// Whether every job fails.
    pub(crate) is_away: bool,
    /// Whether commits are written, and yet said to have failed.
    pub(crate) loses_answers: bool,
    pub(crate) commits: u64,
    key: TicketKey,
    jobs: Vec<PendingJob>,
}

struct PendingJob {
    job: Job,
    due_tick: u64,
}

/// Every stack in a world, outside inventories.
pub(crate) struct Stacks {
    /// On the ground, or on anything else.
    pub lying: Vec<Stack>,
    /// In chests.
    pub stored: Vec<Stack>,
}

impl SimulatedStore {
    pub(crate) fn new(backend: Box<dyn Backend>) -> Self {
        Self {
            backend,
            commit_ticks: u64::from(TICK_HZ) / 10,
            is_away: false,
            loses_answers: false,
            commits: 0,
            key: TicketKey::generate(),
            jobs: Vec::new(),
        }
    }

    /// Starts a server. Whatever the last one had asked for is lost.
    pub(crate) fn boot(&mut self, game: Game, mut settings: Settings, seed: u64) -> QuicServer {
        settings.salt = 0;
        self.key = TicketKey::generate();
        self.jobs.clear();
        let server = Server::open(game, settings, self.backend.store(), self.key.clone());
        let mut server = server.expect("the lab's own save opens");
        server.set_secret(u128::from(seed).to_le_bytes());
        let epoch = Instant::now();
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
        for job in jobs {
            let delay = if job.is_commit() { self.commit_ticks } else { 1 };
            self.jobs.push(PendingJob { job, due_tick: now + delay });
        }
    }

    pub(crate) fn run_due(&mut self, now: u64) -> Vec<Answer> {
        let mut answers = Vec::new();
        for PendingJob { job, .. } in self.jobs.extract_if(.., |pending| pending.due_tick <= now) {
            if self.is_away {
                answers.push(job.fail("the store is away"));
                continue;
            }
            self.commits += u64::from(job.is_commit());
            let answer = job.run(self.backend.store());
            answers.push(if self.loses_answers {
                answer.unconfirmed("the answer was lost")
            } else {
                answer
            });
        }
        answers
    }

    pub(crate) fn jobs(&self) -> usize {
        self.jobs.len()
    }

    /// How many of each item the store has, in the world and with characters.
    pub(crate) fn saved_items(&mut self, realm: &Realm) -> BTreeMap<String, u64> {
        let mut totals = BTreeMap::new();
        let mut chunks = BTreeSet::new();
        let mut add =
            |id: &str, count: u16| *totals.entry(id.to_owned()).or_default() += u64::from(count);
        self.backend.store().scan(&mut |pos, _, _| _ = chunks.insert(pos)).expect(OWN_SAVE);
        for pos in chunks {
            let loose =
                load_chunk(self.backend.store(), pos, &realm.save_context()).expect(OWN_SAVE);
            for stack in loose.stacks(realm.now()).concat() {
                add(&realm.content()[stack.item].id, stack.count);
            }
        }
        for bytes in self.backend.characters() {
            let character: SavedCharacter =
                unpack_character(&bytes).expect(OWN_SAVE).unwrap_or_default();
            for stack in &character.stacks {
                add(&stack.item, stack.count);
            }
        }
        for bytes in self.backend.places() {
            for load in
                unpack_place(&bytes).expect(OWN_SAVE).into_iter().flat_map(|place| place.cargo)
            {
                for stack in load.contents.iter().chain([&load.stack]) {
                    add(&stack.item, stack.count);
                }
            }
        }
        totals
    }

    /// Every stack in the world, whether or not its chunk is loaded.
    pub(crate) fn stacks(&mut self, realm: &Realm) -> Stacks {
        let mut lying: Vec<Stack> = realm.scene().items().map(|(_, item)| item.stack).collect();
        let mut stored: Vec<Stack> =
            realm.world().chunks().flat_map(|chunk| chunk.stored()).collect();
        for pos in realm.world().shelved() {
            let loose = load_chunk(self.backend.store(), pos, &realm.save_context());
            let [more_lying, more_stored] = loose.expect(OWN_SAVE).stacks(realm.now());
            lying.extend(more_lying);
            stored.extend(more_stored);
        }
        Stacks { lying, stored }
    }
}
