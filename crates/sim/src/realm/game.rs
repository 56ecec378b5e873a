//! A game is a value: content, abilities, hooks and commands under string ids.

use super::console::Command;
use super::hooks::Hooks;
use crate::abilities::{Abilities, Ability, Action, Actor, Cue, ItemAbility, Plan};
use crate::base::{Refusal, mix_text};
use crate::characters::{Progress, Stats, StatsRule};
use crate::content::{
    Content, ContentError, ContentFile, Entry, ItemType, Modifiers, Schema, Section,
};
use crate::mechanics::items::may_open;
use crate::mechanics::register_tables;
use crate::mechanics::vehicles::is_for_drivers;

use crate::mechanics::zones::{ZoneChanges, check_access, keep_to_zones};
use crate::movement::{MovementRule, MovementRules};
use crate::state::{OwnStates, State};
use crate::world::map::{Map, Prefabs};
use crate::world::things::ThingId;
use std::collections::BTreeMap;
use std::sync::Arc;

const UNNAMED: &str = "Ravelin";

/// The rules of one game. The server, the client, the lab and the window each take one.
///
/// Start from [`sandbox`](crate::sandbox), which is made with these same calls.
///
/// ```
/// use ravelin_sim::content::ContentFile;
///
/// let mut game = ravelin_sim::sandbox();
/// game.set_name("Glass Cannons")
///     .add_damage_rule(|_, damage| damage.amount.saturating_mul(3))
///     .add_content([ContentFile::new("rules", "combat.respawn_s = 1")])?;
/// # Ok::<(), ravelin_sim::content::ContentError>(())
/// ```
#[derive(Clone)]
pub struct Game {
    name: &'static str,
    content: Arc<Content>,
    pub(super) abilities: Abilities,
    pub(super) hooks: Hooks,
    pub(super) commands: BTreeMap<&'static str, Command>,
    pub(super) extensions: super::extending::Extensions,
    world_state: OwnStates,
    character_state: OwnStates,
    /// These two are never sent to clients.
    map: Option<Arc<Map>>,
    prefabs: Arc<Prefabs>,
    /// Only if its server is the map's editor: the map as its file has it.
    pub(super) saved_map: Option<Arc<Map>>,
}

impl Game {
    /// A game with content, in which characters can move and nothing else. Every table has
    /// defaults, so there need be no files at all.
    ///
    /// The files can have only the engine's tables. Add those that use a game's own tables with
    /// [`add_content`](Self::add_content), once the tables are registered.
    pub fn new(files: impl IntoIterator<Item = ContentFile>) -> Result<Self, ContentError> {
        let mut schema = Schema::default();
        register_tables(&mut schema);
        let mut game = Self {
            name: UNNAMED,
            content: Arc::new(Content::compile(Vec::from_iter(files), &schema, None)?),
            abilities: Abilities::default(),
            hooks: Hooks::default(),
            commands: BTreeMap::new(),
            extensions: Default::default(),
            world_state: OwnStates::default(),
            character_state: OwnStates::default(),
            map: None,
            prefabs: Arc::default(),
            saved_map: None,
        };
        game.add_world_state::<ZoneChanges>()
            .add_guard(keep_to_zones)
            .add_access_rule(check_access);
        game.add_world_state::<crate::mechanics::day::SkippedTime>();
        game.add_world_state::<crate::bots::WantedBots>();
        game.add_world_state::<crate::screens::Hud>()
            .add_handler(super::Realm::answer_screen)
            .add_handler(super::Realm::press_key)
            .add_handler(super::Realm::relay_ping)
            .add_handler(super::Realm::receive_map_request);
        Ok(game)
    }

    /// Gives it the map that its worlds start from, and its prefabs.
    #[doc(hidden)]
    pub fn set_maps(&mut self, map: Option<Arc<Map>>, prefabs: Arc<Prefabs>) {
        (self.map, self.prefabs) = (map, prefabs);
    }

    /// The map that its worlds start from.
    #[doc(hidden)]
    pub fn map(&self) -> Option<&Arc<Map>> {
        self.map.as_ref()
    }

    /// Its prefabs.
    #[doc(hidden)]
    pub fn prefabs(&self) -> &Arc<Prefabs> {
        &self.prefabs
    }

    /// Makes its server the editor of a map. `saved` is that map as its file has it.
    #[doc(hidden)]
    pub fn edit_map(&mut self, map: Arc<Map>, saved: Arc<Map>) {
        (self.map, self.saved_map) = (Some(map), Some(saved));
    }

    /// Whether its server is the editor of a map.
    #[doc(hidden)]
    pub fn edits_map(&self) -> bool {
        self.saved_map.is_some()
    }

    /// The same with no hook and no command, which would change the world and not its map.
    pub(super) fn without_rules(mut self) -> Self {
        (self.hooks, self.commands) = Default::default();
        self.add_handler(super::Realm::receive_map_request).add_handler(super::Realm::relay_ping);
        self
    }

    /// Names it. The window shows the name, and settings and saves go to folders of that name.
    pub fn set_name(&mut self, name: &'static str) -> &mut Self {
        self.name = name;
        self
    }

    /// Its name.
    pub fn name(&self) -> &'static str {
        self.name
    }

    pub(super) fn is_named(&self) -> bool {
        self.name != UNNAMED
    }

    /// Adds content files, which may override keys of earlier ones. Add the abilities that they
    /// name, and register the tables that they use, first.
    pub fn add_content(
        &mut self,
        files: impl IntoIterator<Item = ContentFile>,
    ) -> Result<&mut Self, ContentError> {
        self.set_content(self.content.files().iter().cloned().chain(files).collect())
    }

    /// Replaces all the content. After an error the game is unchanged.
    pub fn set_content(&mut self, files: Vec<ContentFile>) -> Result<&mut Self, ContentError> {
        let abilities: Vec<&str> = self.abilities.ids().collect();
        self.content = Arc::new(Content::compile(files, &self.content.schema, Some(&abilities))?);
        Ok(self)
    }

    /// Why someone may not look into a container, if they may not.
    #[doc(hidden)]
    pub fn may_open(&self, actor: &Actor, id: ThingId) -> Result<(), Refusal> {
        may_open(&self.abilities, actor, id)
    }

    /// Registers a table that exists once, such as `[weather]`. See [`Section`] for an example.
    ///
    /// It fails if another type has the table's name, or if a key has no default. The game is then
    /// unchanged.
    pub fn add_section<S: Section>(&mut self) -> Result<&mut Self, ContentError> {
        self.change_schema(Schema::add_section::<S>)
    }

    /// Registers a kind of table, such as `[quest.ID]`. See [`Entry`] for an example.
    ///
    /// It fails if another type has the kind's name. The game is then unchanged.
    pub fn add_entries<E: Entry>(&mut self) -> Result<&mut Self, ContentError> {
        self.change_schema(Schema::add_entries::<E>)
    }

    /// Says what a player's stats are, given what they have earned and what they wear. It runs on
    /// the client too, so it should depend on nothing else. An earlier rule is replaced.
    ///
    /// ```
    /// use ravelin_sim::progress::Stats;
    ///
    /// ravelin_sim::Game::new([])?.set_stats_rule(|content, progress, worn| {
    ///     let mut stats = Stats::base(content, worn);
    ///     stats.level += (progress.experience / 100).min(9) as u8;
    ///     stats.health += 10 * u16::from(stats.level - 1);
    ///     stats
    /// });
    /// # Ok::<(), ravelin_sim::content::ContentError>(())
    /// ```
    pub fn set_stats_rule(
        &mut self,
        rule: impl Fn(&Content, &Progress, Modifiers) -> Stats + Send + Sync + 'static,
    ) -> &mut Self {
        self.change_schema(|schema| schema.attach(StatsRule(Box::new(rule))))
            .expect("the same files have compiled with the same tables")
    }

    /// Adds a way of moving, in place of any with the same id. See [`MovementRule`] for an example.
    ///
    /// # Panics
    /// If the game has eight already.
    pub fn add_movement_rule<R: MovementRule>(&mut self) -> &mut Self {
        let rules = MovementRules::with::<R>(&self.content);
        self.change_schema(|schema| schema.attach(rules))
            .expect("the same files have compiled with the same tables")
    }

    /// Compiles the same files again, under a changed schema.
    fn change_schema(
        &mut self,
        change: impl FnOnce(&mut Schema),
    ) -> Result<&mut Self, ContentError> {
        let mut schema = self.content.schema.clone();
        change(&mut schema);
        // The abilities that items name may still be to come, so they are not checked.
        self.content = Arc::new(Content::compile(self.content.files().to_vec(), &schema, None)?);
        Ok(self)
    }

    /// Lets players use an ability. One with the same id is replaced.
    pub fn add_ability<A: Ability>(&mut self) -> &mut Self {
        self.abilities.add::<A>();
        self
    }

    /// Lets items grant an ability.
    pub fn add_item_ability<A: ItemAbility>(&mut self) -> &mut Self {
        self.abilities.add_for_items::<A>();
        self
    }

    /// The id of the ability with which an item answers an event, if it does.
    #[doc(hidden)]
    pub fn answerer(&self, event: &str, item: &ItemType) -> Option<&'static str> {
        self.abilities.answerer(event, item)
    }

    /// The action with which an item answers an event, if it does.
    #[doc(hidden)]
    pub fn answer(&self, event: &str, item: &ItemType, cue: Cue) -> Option<Action> {
        let ability = self.abilities.number_of(self.answerer(event, item)?)?;
        Some(Action { ability, request: postcard::to_stdvec(&cue).ok()?.into() })
    }

    /// Gives the world a value of a type. One with the same id is replaced.
    pub fn add_world_state<S: State>(&mut self) -> &mut Self {
        self.world_state.add::<S>();
        self
    }

    /// Gives each character a value of a type. One with the same id is replaced.
    pub fn add_character_state<S: State>(&mut self) -> &mut Self {
        self.character_state.add::<S>();
        self
    }

    /// The state that a new world has.
    #[doc(hidden)]
    pub fn world_state(&self) -> &OwnStates {
        &self.world_state
    }

    /// The state that a new character has.
    #[doc(hidden)]
    pub fn character_state(&self) -> &OwnStates {
        &self.character_state
    }

    /// Its content.
    pub fn content(&self) -> &Arc<Content> {
        &self.content
    }

    /// Equal for games with the same abilities and the same kinds of table. A client and its server
    /// must be, or it could not read the server's content.
    #[doc(hidden)]
    pub fn fingerprint(&self) -> u64 {
        let rules = MovementRules::of(&self.content).iter().map(|&(id, _)| id);
        let abilities = self.abilities.ids().chain(rules).fold(0, mix_text);
        self.content.table_names().into_iter().fold(abilities, mix_text)
    }

    /// Whether it has another's abilities, kinds of table and types of state.
    #[doc(hidden)]
    pub fn is_like(&self, other: &Self) -> bool {
        self.fingerprint() == other.fingerprint()
            && self.world_state.is_like(&other.world_state)
            && self.character_state.is_like(&other.character_state)
    }

    /// Packs a use of an ability for an input.
    #[doc(hidden)]
    pub fn action<A: Ability>(&self, ability: &A) -> Result<Action, Refusal> {
        self.abilities.action(ability)
    }

    /// Packs a use of the ability with some id, from its request in JSON.
    #[doc(hidden)]
    pub fn action_of_json(&self, id: &str, json: &str) -> Result<Action, Refusal> {
        self.abilities.action_of_json(id, json)
    }

    /// Checks an action and lets the guards refuse it. Nothing changes until the plan is applied.
    #[doc(hidden)]
    pub fn plan(&self, actor: &Actor, action: &Action) -> Result<Plan, Refusal> {
        let ability = self.abilities.ids().nth(action.ability.0.into()).unwrap_or_default();
        if actor.body.drive().is_some() && !is_for_drivers(ability) {
            return Err(Refusal::because("Not while you drive"));
        }
        self.abilities.plan(actor, action)
    }
}
