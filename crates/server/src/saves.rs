//! Saving. The server hands out [`Job`]s as values, and whoever hosts it runs them on a [`Store`].
//!
//! Once a second, the changed chunks and characters of one tick go into one commit. One is in
//! flight at a time, a failed one merges into the next, and nothing unloads before its commit.

mod blob;
mod jobs;
mod memory;
mod opening;
mod shelf;
mod store;

pub use blob::{
    Unreadable, check_saved, format_of, unpack, unpack_character, unpack_layer, unpack_place,
    unpack_world,
};
pub use jobs::{Answer, Job, load_chunk};
pub(crate) use jobs::{Claimed, Done};
pub use memory::{MemoryDatabase, MemoryStore};
pub use opening::OpenError;
pub(crate) use opening::open;
pub use store::{Batch, CharacterRow, Claim, Eviction, Receipt, Store, StoreError, WorldRow};

use crate::console::Reply;
use crate::roster::Roster;
use crate::streaming::ChunkCache;
use jobs::{CharacterChange, Commit, LoadedChunk, Work};
use ravelin_sim::maps::Map;
use ravelin_sim::saves::{CharacterSave, Layers};
use ravelin_sim::world::ChunkPos;
use ravelin_sim::{Character, PlayerId, Realm, TICK_HZ, Tick, Ticks};
use shelf::Shelf;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

const INTERVAL: Ticks = Ticks(TICK_HZ);
/// A commit that takes longer than this counts as trouble, though it may still succeed.
const PATIENCE: Ticks = Ticks(5 * TICK_HZ);

/// Counts a server's commits from 1, failed ones too.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct CommitNumber(u64);

/// Where the world came from, which decides what its first commit must add.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Origin {
    /// The store had none, so any imported terrain and any map are to be written.
    #[default]
    New,
    /// It was saved in format 1, so its legend is to be written.
    Format1,
    Saved,
}

/// What the server must do about a commit that has ended.
pub(crate) enum CommitOutcome {
    Saved(Receipt),
    /// Nothing: its changes go into the next one.
    NotSaved,
    /// The store can take nothing more, for this cause.
    Fatal(&'static str),
}

/// The characters that this world is letting go of.
#[derive(Default)]
struct Leaving {
    /// Those that have left the world, as they were then.
    departed: BTreeMap<PlayerId, Arc<CharacterSave>>,
    /// Those that were claimed for players who did not come in.
    unplayed: BTreeSet<PlayerId>,
}

impl Leaving {
    fn contains(&self, player: PlayerId) -> bool {
        self.departed.contains_key(&player) || self.unplayed.contains(&player)
    }
}

/// What must be saved again if the commit under way fails.
struct InFlight {
    began: Tick,
    chunks: Vec<(ChunkPos, Layers)>,
    leaving: Leaving,
    /// The world's map, which the store has once it succeeds.
    map: Option<Arc<Map>>,
}

/// A `save` command, which is answered when its commit ends.
struct WaitingCommand {
    commit: CommitNumber,
    reply: Reply,
}

#[derive(Default)]
pub(crate) struct Saves {
    /// Stands in for a host's store, in a world that is not kept. Only characters are put in it.
    memory: Option<MemoryStore>,
    origin: Origin,
    /// The one that the store has. A reset can bring a disposable world another.
    map: Option<Arc<Map>>,
    /// Whether a failed commit may have stored another all the same.
    doubts_map: bool,
    jobs: Vec<Job>,
    shelf: Shelf,
    /// Those that are in no commit yet.
    leaving: Leaving,
    /// Each character as the store has it, or will have.
    written: BTreeMap<PlayerId, Arc<CharacterSave>>,
    in_flight: Option<InFlight>,
    due: Tick,
    /// Whether someone waits for the next commit.
    is_hurried: bool,
    last_begun: CommitNumber,
    last_succeeded: CommitNumber,
    saved_at: Tick,
    trouble: Option<String>,
    waiting_commands: Vec<WaitingCommand>,
}

impl Saves {
    /// For a world that is not kept.
    pub fn in_memory() -> Self {
        Self { memory: Some(MemoryDatabase::default().store("")), ..Self::default() }
    }

    /// For a world whose host runs its jobs.
    pub fn in_store(origin: Origin, map: Option<Arc<Map>>, now: Tick) -> Self {
        Self { origin, map, due: now, saved_at: now, ..Self::default() }
    }

    pub fn is_new_world(&self) -> bool {
        self.origin == Origin::New
    }

    /// Why it cannot save at the moment, if it cannot.
    pub fn trouble(&self) -> Option<&str> {
        self.trouble.as_deref()
    }

    /// The tick that the store has.
    pub fn saved_at(&self) -> Tick {
        self.saved_at
    }

    /// The first commit that will hold the present.
    pub fn next_commit(&self) -> CommitNumber {
        CommitNumber(self.last_begun.0 + 1)
    }

    /// Brings the next commit forward to as soon as it can begin, and returns its number.
    pub fn hurry(&mut self) -> CommitNumber {
        self.is_hurried = true;
        self.next_commit()
    }

    /// Whether a commit, or a later one in its place, is in the store.
    pub fn has_succeeded(&self, commit: CommitNumber) -> bool {
        self.last_succeeded >= commit
    }

    /// Asks the store for a character. With `force`, a world that holds it loses its lease.
    pub fn claim(&mut self, player: PlayerId, force: bool) {
        debug_assert!(!self.is_leaving(player), "a claim would overtake the last save");
        self.jobs.push(Job(Work::Claim { player, force }));
    }

    /// Has the next commit write a character that has left the world, and let go of it. The store
    /// knows nothing of a game's bots.
    pub fn save_and_release(&mut self, character: &Character, realm: &Realm) {
        if !character.player.is_bot() {
            self.leaving.departed.insert(character.player, Arc::new(realm.save_of(character)));
            self.hurry();
        }
    }

    /// Has the next commit let go of a character that never came in.
    pub fn release_unplayed(&mut self, player: PlayerId) {
        if !player.is_bot() {
            self.leaving.unplayed.insert(player);
        }
    }

    /// Whether a player's last character is still on its way to the store.
    pub fn is_leaving(&self, player: PlayerId) -> bool {
        self.leaving.contains(player)
            || self.in_flight.as_ref().is_some_and(|commit| commit.leaving.contains(player))
    }

    /// Saves as soon as it can, and says how that went.
    pub fn save_and_reply(&mut self, reply: Reply) {
        let commit = self.hurry();
        self.waiting_commands.push(WaitingCommand { commit, reply });
    }

    pub fn answer_waiting_commands(&mut self) {
        for command in std::mem::take(&mut self.waiting_commands) {
            if self.has_succeeded(command.commit) {
                (command.reply)(Ok("saved".to_owned()));
            } else if let Some(cause) = &self.trouble {
                (command.reply)(Err(format!("Cannot save: {cause}")));
            } else {
                self.waiting_commands.push(command);
            }
        }
    }

    pub fn take_jobs(&mut self) -> Vec<Job> {
        std::mem::take(&mut self.jobs)
    }

    /// Does the jobs of a world that is not kept. Any other's are left for its host.
    pub fn run_jobs_in_memory(&mut self) -> Vec<Answer> {
        let Some(store) = &mut self.memory else { return Vec::new() };
        self.jobs.drain(..).map(|job| job.run(store)).collect()
    }

    /// Asks for the chunks that are needed, and unloads a few that are not. Call it once a tick.
    pub fn load_and_unload(&mut self, realm: &mut Realm, roster: &Roster, chunks: &mut ChunkCache) {
        let unheld = chunks.drain_unheld();
        if !self.keeps_land(realm) {
            // With nowhere to load them from, all stay.
            return;
        }
        for pos in unheld {
            self.shelf.unload_later(pos, realm.now());
        }
        self.shelf.load_needed(realm, roster, chunks, &mut self.jobs);
        // A commit in flight may yet fail, and its chunks would then have to be written again.
        if self.in_flight.is_none() {
            self.shelf.unload_idle(realm, roster, chunks);
        }
    }

    /// An editor's world is made from its map each time.
    fn keeps_land(&self, realm: &Realm) -> bool {
        self.memory.is_none() && !realm.has_editor()
    }

    pub fn finish_load(&mut self, loaded: LoadedChunk, realm: &mut Realm) {
        self.shelf.finish_load(loaded, realm);
    }

    /// Begins a commit if one is due, and notices one that is overdue. Call it once a tick.
    pub fn commit_if_due(&mut self, realm: &mut Realm, roster: &Roster) {
        let now = realm.now();
        let is_due = now >= self.due || (self.is_hurried && self.trouble.is_none());
        // A change that waits for its chunk to be loaded would be missing from the commit.
        let is_whole = realm.changed_on_the_shelf().next().is_none();
        if self.in_flight.is_none() && is_due && is_whole {
            self.begin_commit(realm, roster);
        }
        let waiting_since = self.in_flight.as_ref().map_or(self.due, |commit| commit.began);
        if now > waiting_since + PATIENCE && self.trouble.is_none() {
            self.report_trouble("the database does not answer".to_owned());
        }
    }

    fn begin_commit(&mut self, realm: &mut Realm, roster: &Roster) {
        debug_assert!(self.in_flight.is_none(), "one commit is in flight at a time");
        let (captures, chunks) =
            if self.keeps_land(realm) { realm.take_unsaved() } else { Default::default() };
        let leaving = std::mem::take(&mut self.leaving);
        let characters = self.changed_characters(&leaving, realm, roster);
        let is_first = self.last_succeeded == CommitNumber(0);
        let (relief, map) = (realm.world().relief().cloned(), realm.world().map().cloned());
        let has_new_map = map.as_ref().map(Arc::as_ptr) != self.map.as_ref().map(Arc::as_ptr);
        let has_new_relief = is_first && self.origin == Origin::New && relief.is_some();
        let writes_origin =
            self.keeps_land(realm) && (has_new_map || has_new_relief || self.doubts_map);
        self.doubts_map = writes_origin;
        let commit = Commit {
            world: realm.saved(),
            context: realm.save_context(),
            writes_legend: is_first && self.origin == Origin::Format1,
            state: realm.states().clone(),
            writes_origin,
            relief,
            captures,
            characters,
            unwanted: leaving.unplayed.iter().copied().collect(),
        };
        self.jobs.push(Job(Work::Commit(Box::new(commit))));
        self.in_flight = Some(InFlight { began: realm.now(), chunks, leaving, map });
        self.due = realm.now() + INTERVAL;
        self.is_hurried = false;
        self.last_begun = self.next_commit();
    }

    /// Those that have left, and then those in the world that differ from the store's.
    fn changed_characters(
        &mut self,
        leaving: &Leaving,
        realm: &Realm,
        roster: &Roster,
    ) -> Vec<CharacterChange> {
        let mut changes = Vec::new();
        for (&player, after) in &leaving.departed {
            let before = self.written.remove(&player);
            changes.push(CharacterChange { player, before, after: after.clone(), leaves: true });
        }
        let unsaved = |character| (character, None, false);
        let people = roster.characters(realm).filter(|character| !character.player.is_bot());
        let mut present = Vec::from_iter(people.map(unsaved));
        realm.workers().each(&mut present, |(character, save, has_changed), ()| {
            let after = save.insert(Arc::new(realm.save_of(character)));
            *has_changed = self.written.get(&character.player) != Some(after);
        });
        for (Character { player, .. }, save, has_changed) in present {
            if let Some(after) = save.filter(|_| has_changed) {
                let before = self.written.insert(*player, after.clone());
                changes.push(CharacterChange { player: *player, before, after, leaves: false });
            }
        }
        changes
    }

    pub fn finish_commit(
        &mut self,
        result: Result<Receipt, StoreError>,
        realm: &mut Realm,
    ) -> CommitOutcome {
        let Some(commit) = self.in_flight.take() else { return CommitOutcome::NotSaved };
        match result {
            Ok(receipt) => {
                self.last_succeeded = self.last_begun;
                self.saved_at = commit.began;
                (self.map, self.doubts_map) = (commit.map, false);
                if self.trouble.take().is_some() {
                    tracing::warn!("saving works again, and nothing was lost");
                }
                CommitOutcome::Saved(receipt)
            }
            Err(StoreError::Deposed) => CommitOutcome::Fatal(
                "another server has taken over this world or one of its characters",
            ),
            Err(StoreError::Rewound) => CommitOutcome::Fatal(
                "the database has lost saves that it had confirmed, as a failover can. What it has \
                 is one earlier moment of the world, which a restart opens",
            ),
            Err(StoreError::Failed(cause)) => {
                realm.unsave(&commit.chunks);
                self.leaving.departed.extend(commit.leaving.departed);
                self.leaving.unplayed.extend(commit.leaving.unplayed);
                // The store may or may not have these, so all are written again.
                self.written.clear();
                self.report_trouble(cause);
                CommitOutcome::NotSaved
            }
        }
    }

    fn report_trouble(&mut self, cause: String) {
        tracing::error!(
            "CANNOT SAVE: {cause}. What is unsaved is kept and tried again, and nobody new can join"
        );
        self.trouble = Some(cause);
    }
}
