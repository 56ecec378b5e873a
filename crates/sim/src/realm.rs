//! One running game, as the authority holds it: its parts, the order in which they run, and the
//! methods that games call.
//!
//! `tick.rs` has the order of a tick. The other files join mechanics to each other and to a game's
//! hooks. A rule that concerns one mechanic alone belongs in that mechanic's folder.

mod acting;
mod attacks;
mod bots;
mod console;
mod damage;
mod day;
mod debris;
mod effects;
mod entering;
mod exporting;
mod extending;
mod game;
mod geometry;
mod happening;
mod health;
mod holders;
mod hooks;
mod mail;
mod minds;
mod monsters;
mod order;
mod pings;
mod playing;
mod reload;
mod resetting;
mod residents;
mod restoring;
mod roster;
mod saving;
mod screens;
mod shelving;
mod stamping;
mod studio;
mod things;
mod tick;
mod trade;
mod transactions;
mod vehicles;
mod watching;
mod words;
mod zones;

pub use damage::WorldDamage;
pub use game::Game;
pub use happening::{Cause, Damage, Deed, Fate, Happening};
pub use holders::Holder;
pub use mail::Mail;
pub(crate) use order::Chore;
pub use order::{Order, Progress, WorkBudget, order, reply};
pub use restoring::Restoring;
pub use stamping::Point;
pub use studio::MapWrite;
pub use tick::Phase;
pub use words::{SyntaxError, Words};

use crate::abilities::Verdict;
use crate::base::{ActionId, CharacterId, ChunkPos, Rng, Tick};
use crate::characters::{Characters, History};
use crate::content::Content;
use crate::mechanics::building::Contests;
use crate::mechanics::craters::CraterQueue;
use crate::mechanics::items::{Expiry, Settling};
use crate::mechanics::monsters::Monsters;
use crate::mechanics::props::PropBodies;
use crate::mechanics::scenery::Regrowth;
use crate::mechanics::weapons::{Audience, BurstQueue, Effect, Flights};
use crate::navigation::Map;
use crate::saves::SaveState;
use crate::state::{OwnStates, State};
use crate::world::props::PropId;
use crate::world::{Generator, Origin, Relief, Scene, World};
use std::sync::Arc;

/// The world, the characters and the clock of a running game.
///
/// A server lends its realm to a game's hooks. A program can also make one and use it alone:
///
/// ```
/// use ravelin_sim::Realm;
/// use ravelin_sim::world::Generator;
///
/// let mut realm = Realm::new(ravelin_sim::sandbox(), Generator::Flat, 1);
/// realm.command("place wall 0 0 0 north")?;
/// realm.command("place floor 0 1 0")?;
/// realm.command("remove wall 0 0 0 north")?;
/// assert_eq!(realm.scene().pieces().count(), 0, "the floor fell");
/// # Ok::<(), ravelin_sim::Refusal>(())
/// ```
#[doc(alias("Simulation", "GameState"))]
pub struct Realm {
    /// As it was given, and with the hooks that have been added since.
    given_game: Arc<Game>,
    game: Arc<Game>,
    has_started: bool,
    extensions: extending::Extensions,
    times: std::collections::BTreeMap<String, std::time::Duration>,
    now: Tick,
    rng: Rng,
    /// The key of all chance that a client must not foresee.
    secret: [u8; 16],
    world: World,
    characters: Characters,
    history: History,
    navigation: Map,
    /// The game's own values for the world.
    state: OwnStates,
    save: SaveState,

    // The state of each mechanic that has any.
    contests: Contests,
    expiry: Expiry,
    settling: Settling,
    rescues: Vec<entering::Rescue>,
    regrowth: Regrowth,
    flights: Flights,
    bursts: BurstQueue,
    /// They wait for the tick's bursts, so that what destroys a vehicle spares what is left of it.
    wrecks: Vec<(crate::content::props::PropKind, crate::world::props::Pose)>,
    craters: CraterQueue,
    props: PropBodies,
    monsters: Monsters,
    resets: resetting::Resets,
    /// Only in an editor's world.
    studio: Option<studio::Studio>,
    /// The shelved chunks that a game has asked for.
    wanted_chunks: std::collections::BTreeSet<ChunkPos>,
    /// How many of a game's hooks are under way, one inside another.
    workers: crate::base::Workers,
    hook_depth: u32,
    screens_shown: u32,
    is_stopping: bool,

    // What this tick has for the game's listeners, and for the server to send.
    happenings: Vec<Happening>,
    verdicts: Vec<(CharacterId, ActionId, Verdict)>,
    effects: Vec<(Audience, Effect)>,
    mail: Vec<Mail>,
}

impl Realm {
    /// An untouched world with nobody in it. `seed` decides everything that is left to chance. If
    /// the game has a map, the world starts from that, and not from `generator`.
    pub fn new(game: Game, generator: Generator, seed: u64) -> Self {
        Self::untouched(game, generator, None, seed, 0, Tick(0))
    }

    /// The same, perhaps on imported terrain, with its clock at some tick. `salt` is mixed into all
    /// chance that clients must not foresee, since they can learn the seed.
    #[doc(hidden)]
    pub fn untouched(
        game: Game,
        generator: Generator,
        relief: Option<Arc<Relief>>,
        seed: u64,
        salt: u64,
        now: Tick,
    ) -> Self {
        let world = game.new_world(generator.under(game.content()), relief, salt);
        let studio = studio::Studio::of(&game);
        let mut realm = Self { studio, ..Self::around(world, game, seed ^ salt, now) };
        if realm.has_editor() {
            realm.open_studio();
        } else {
            realm.stamp_map();
        }
        realm
    }

    fn around(world: World, game: Game, seed: u64, now: Tick) -> Self {
        let game = Arc::new(game);
        Self {
            state: game.world_state().clone(),
            save: SaveState::new(game.content(), game.name()),
            given_game: game.clone(),
            game,
            has_started: false,
            extensions: Default::default(),
            times: Default::default(),
            screens_shown: 0,
            is_stopping: false,
            now,
            rng: Rng::new(seed),
            secret: u128::from(seed).to_le_bytes(),
            world,
            characters: Characters::default(),
            history: History::default(),
            navigation: Map::default(),
            contests: Contests::default(),
            expiry: Expiry::default(),
            settling: Settling::default(),
            rescues: Vec::new(),
            regrowth: Regrowth::default(),
            flights: Flights::default(),
            bursts: BurstQueue::default(),
            wrecks: Vec::new(),
            craters: CraterQueue::default(),
            props: PropBodies::new(PropId::FIRST_FREE),
            monsters: Monsters::default(),
            resets: Default::default(),
            studio: None,
            wanted_chunks: Default::default(),
            workers: crate::base::Workers::new(1),
            hook_depth: 0,
            happenings: Vec::new(),
            verdicts: Vec::new(),
            effects: Vec::new(),
            mail: Vec::new(),
        }
    }

    /// Its rules.
    #[expect(
        clippy::misnamed_getters,
        reason = "a restart from this must not have added hooks twice"
    )]
    pub fn game(&self) -> &Game {
        &self.given_game
    }

    /// Its content.
    pub fn content(&self) -> &Arc<Content> {
        self.world.content()
    }

    /// Its world.
    pub fn world(&self) -> &World {
        &self.world
    }

    /// Its world, to ask what stands where.
    pub fn scene(&self) -> Scene<'_> {
        self.world.scene()
    }

    /// Its world, to record who placed or lost something. Everything else in it changes through the
    /// realm's own methods, which also tell the clients.
    pub fn world_mut(&mut self) -> &mut World {
        &mut self.world
    }

    /// What the monsters' searches know, and what they have cost.
    #[doc(hidden)]
    pub fn navigation(&self) -> &Map {
        &self.navigation
    }

    /// The current tick.
    pub fn now(&self) -> Tick {
        self.now
    }

    /// Its generator of chance. In the lab the seed decides it, and on a real server a secret does too.
    pub fn rng(&mut self) -> &mut Rng {
        &mut self.rng
    }

    /// Sets the key of [`Actor::rng`](crate::Actor::rng). Until then it follows from the seed, which
    /// clients know.
    #[doc(hidden)]
    pub fn set_secret(&mut self, secret: [u8; 16]) {
        self.secret = secret;
    }

    /// A game's own value for the world.
    ///
    /// # Panics
    /// If the type was not given to [`Game::add_world_state`].
    #[track_caller]
    pub fn state<S: State>(&self) -> &S {
        self.state.get()
    }

    /// A game's own value for the world, for changing. It panics as [`state`](Self::state) does.
    #[track_caller]
    pub fn state_mut<S: State>(&mut self) -> &mut S {
        self.state.get_mut()
    }

    /// All of a game's own values for the world.
    #[doc(hidden)]
    pub fn states(&self) -> &OwnStates {
        &self.state
    }
}

impl Game {
    /// A world on the land of its map, or on this land if it has none.
    fn new_world(
        &self,
        generator: Generator,
        relief: Option<Arc<Relief>>,
        loot_salt: u64,
    ) -> World {
        let (map, prefabs) = (self.map().cloned(), self.prefabs().clone());
        let (generator, relief) = match &map {
            Some(map) => (map.generator(), map.relief().cloned()),
            None => (generator, relief),
        };
        World::whole(self.content().clone(), generator, Origin { relief, map, prefabs, loot_salt })
    }
}
