//! A character, as the server holds it.

use super::{DrawDelay, Progress, Stats};
use crate::base::{CharacterId, ChunkPos, Name, PlayerId, Team, Tick};
use crate::content::Content;
use crate::content::ids::MonsterKind;
use crate::inventory::{Inventory, SlotIndex, Stack};
use crate::movement::{Body, Controls};
use crate::state::{OwnStates, State};
use crate::world::props::PropId;
use crate::world::things::ThingId;
use glam::Vec3;
use std::sync::Arc;
use std::time::Duration;

/// Everything that the server knows about one player's character, or one monster.
///
/// A hook may write any public field. When it returns, the rules follow: a character with no health
/// dies, stats follow what is worn, and a value that makes no sense is put back and logged.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Character {
    /// Who plays it.
    pub player: PlayerId,
    /// What others call it.
    pub name: Name,
    /// What it is, if it is no player's.
    pub monster: Option<MonsterKind>,
    /// What it has earned.
    pub progress: Progress,
    /// What follows from that and from what it wears. The server works it out, so a change is lost.
    pub stats: Stats,
    /// The part that its client predicts.
    pub body: Body,
    /// Its latest input.
    pub controls: Controls,
    /// What it carries.
    pub inventory: Inventory,
    /// Health points left.
    pub health: u16,
    /// Taken before health.
    pub shield: u16,
    /// Whether hits on it still count and do no damage.
    pub invulnerable: bool,
    /// Its player's round trip, as the server measures it.
    #[doc(hidden)]
    pub rtt: std::time::Duration,
    /// How late its player's screen may show others, as the server's rate of updates explains.
    #[doc(hidden)]
    pub draw_delay: DrawDelay,
    /// How many more of its inputs its client will have made when news from this tick arrives.
    #[doc(hidden)]
    pub lead: u8,
    /// The goods on the vehicle that it drives, and any that could not be put down since.
    pub(crate) cargo: Vec<Load>,
    /// The vehicle that it was saved in, if the content lacks its type. It stays in the save.
    pub(crate) absent_vehicle: Option<AbsentVehicle>,
    /// Until then no vehicle rams it again, and its own grinds at nothing again.
    pub(crate) rammed_until: Tick,
    pub(crate) ground_until: Tick,
    /// The container that its player has open.
    pub(crate) container: Option<ThingId>,
    /// The names of the zones that it was last found in.
    pub(crate) zones: Vec<String>,
    pub(crate) watching: Option<Watching>,
    pub(crate) screen: Option<Arc<super::OpenScreen>>,
    /// The widgets that only its player is shown.
    #[doc(hidden)]
    pub hud: crate::screens::Hud,
    /// Whether its player may watch anyone.
    #[doc(hidden)]
    pub is_moderator: bool,
    /// Whether its player may change the map, in an editor's world.
    #[doc(hidden)]
    pub may_edit: bool,
    /// Counts its deaths, and wraps.
    pub(crate) deaths: u8,
    /// For a monster, the other monster that it fights. It cannot hurt the rest.
    pub(crate) foe: Option<CharacterId>,
    /// The bed that it respawns at, and that bed's chunk.
    #[doc(hidden)]
    pub home: Option<(ChunkPos, PropId)>,
    /// Where it last left its things by dying, and when they expire.
    #[doc(hidden)]
    pub remains: Option<(Vec3, Tick)>,
    /// Its side, which a game may set. It is not saved.
    pub team: Option<Team>,
    /// The colour of its jacket in sRGB, which a game may set in place of its player's choice. Others
    /// see a change within a second. It is not saved.
    pub jacket: Option<[u8; 3]>,
    /// The rest of its team, or else of its player's party. The server updates this twice a second.
    pub allies: Vec<PlayerId>,
    /// When it last hit another character, or was hit by one.
    #[doc(hidden)]
    pub fought_at: Option<Tick>,
    /// What it was saved with that the content has no id for.
    pub(crate) absent_stacks: Vec<AbsentStack>,
    /// Its statistics, and whatever else its save counts that this version does not know.
    pub(crate) counters: std::sync::Arc<std::collections::BTreeMap<String, u64>>,
    pub(crate) respawns_at: Tick,
    /// Counts its actions and wraps, so that viewers can animate each.
    #[doc(hidden)]
    pub gestures: u8,
    /// The game's own values for it.
    #[doc(hidden)]
    pub state: OwnStates,
}

/// What the server keeps for a player who only watches.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Watching {
    /// Where their body was.
    pub from: Vec3,
    /// Whether the game has made them, so that they cannot stop.
    pub is_ordered: bool,
    /// Whether they chose the present view, so that the game's rule has a say.
    pub is_chosen: bool,
}

/// A stack that a character was saved with, but that the content has no type or no room for. It
/// stays in the save.
#[derive(Clone, Debug)]
pub(crate) struct AbsentStack {
    pub slot: u8,
    pub item: String,
    pub count: u16,
    pub used: u16,
}

#[derive(Clone, Debug)]
pub(crate) struct AbsentVehicle {
    pub kind: String,
    pub yaw: u16,
    pub damage: u16,
    pub builder: u32,
}

/// One item on a vehicle that is being driven. It is out of the world, so it names its types by id.
#[derive(Clone, Debug)]
pub(crate) struct Load {
    /// Where it lay, in the vehicle's own coordinates.
    pub offset: Vec3,
    pub turn: Option<u8>,
    pub stack: AbsentStack,
    /// If it is a container.
    pub contents: Vec<AbsentStack>,
}

impl Character {
    /// Whether they are looking into a container.
    #[doc(hidden)]
    pub fn has_container_open(&self) -> bool {
        self.container.is_some()
    }

    /// One at full health, with nothing, that is no monster.
    pub(crate) fn new(
        player: PlayerId,
        name: Name,
        position: Vec3,
        stats: Stats,
        state: OwnStates,
    ) -> Self {
        Self {
            player,
            name,
            monster: None,
            progress: Progress::default(),
            stats,
            body: Body::at(position),
            controls: Controls::default(),
            inventory: Inventory::default(),
            health: stats.health,
            shield: 0,
            invulnerable: false,
            rtt: Duration::ZERO,
            draw_delay: DrawDelay::default(),
            container: None,
            zones: Vec::new(),
            watching: None,
            screen: None,
            hud: Default::default(),
            is_moderator: false,
            may_edit: false,
            deaths: 0,
            foe: None,
            lead: 0,
            cargo: Vec::new(),
            absent_vehicle: None,
            rammed_until: Tick(0),
            ground_until: Tick(0),
            home: None,
            remains: None,
            team: None,
            jacket: None,
            allies: Vec::new(),
            fought_at: None,
            absent_stacks: Vec::new(),
            counters: Arc::default(),
            respawns_at: Tick(0),
            gestures: 0,
            state,
        }
    }

    /// The item in its hand, with its slot.
    pub fn held(&self) -> Option<(SlotIndex, Stack)> {
        self.body.hand.stack(&self.inventory)
    }

    /// A game's own value for it.
    ///
    /// # Panics
    /// If the type was not given to
    /// [`Game::add_character_state`](crate::Game::add_character_state).
    #[track_caller]
    pub fn state<S: State>(&self) -> &S {
        self.state.get()
    }

    /// A game's own value for it, for changing. It panics as [`state`](Self::state) does.
    #[track_caller]
    pub fn state_mut<S: State>(&mut self) -> &mut S {
        self.state.get_mut()
    }

    /// Works a player's stats out again, after a change to their progress or their equipment.
    ///
    /// The body's speed follows a moment later, at an input that the client can predict.
    pub fn refresh_stats(&mut self, content: &Content) {
        if self.monster.is_none() {
            self.stats = self.progress.stats(content, self.inventory.modifiers(content));
        }
        self.health = self.health.min(self.stats.health);
    }
}

/// Sets statistics apart from a character's other counters.
pub(crate) const STATISTIC_PREFIX: &str = "statistic.";

impl Character {
    /// The value of a statistic, which starts at 0.
    pub fn statistic(&self, statistic: &str) -> u64 {
        self.counters.get(&format!("{STATISTIC_PREFIX}{statistic}")).copied().unwrap_or(0)
    }

    /// Sets a statistic that can fall too, such as a rating.
    pub fn set_statistic(&mut self, statistic: &str, value: u64) {
        Arc::make_mut(&mut self.counters).insert(format!("{STATISTIC_PREFIX}{statistic}"), value);
    }

    /// Adds to a statistic. It is saved with the character, and the hub ranks players by it.
    pub fn count(&mut self, statistic: &str, more: u64) {
        let count = Arc::make_mut(&mut self.counters)
            .entry(format!("{STATISTIC_PREFIX}{statistic}"))
            .or_default();
        *count = count.saturating_add(more);
    }
}
