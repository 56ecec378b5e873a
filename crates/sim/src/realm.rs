//! One running game, as the authority holds it.

mod acting;
mod bodies;
mod bursts;
mod combat;
mod dens;
mod fracturing;
mod ground;
mod growth;
mod health;
mod land;
mod monsters;
mod reload;
mod roster;
mod saving;
mod upkeep;

pub use acting::Step;

use crate::building::{CELL_M, Contests, Piece, PieceEvent, Slot, check_support};
use crate::content::Content;
use crate::movement::within_world;
use crate::props::PropId;
use crate::world::{Generator, Relief};
use crate::{
    ActionId, Character, CharacterId, Game, Happening, Refusal, Rng, Tick, Verdict, World,
};
use glam::Vec3;
use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

/// The world, the characters and the clock of a running game.
pub struct Realm {
    game: Arc<Game>,
    world: World,
    now: Tick,
    rng: Rng,
    characters: BTreeMap<CharacterId, Character>,
    last_character: CharacterId,
    contests: Contests,
    upkeep: upkeep::Upkeep,
    combat: combat::Combat,
    monsters: monsters::Monsters,
    craters: crate::craters::Queue,
    bursts: VecDeque<bursts::Burst>,
    next_prop: PropId,
    /// The props that are moving or waiting to, each with the push that it has not taken yet.
    awake: BTreeMap<PropId, Vec3>,
    verdicts: Vec<(CharacterId, ActionId, Verdict)>,
    happenings: Vec<Happening>,
}

impl Realm {
    /// An untouched world with nobody in it. `seed` decides everything that is left to chance.
    pub fn new(game: Game, generator: Generator, seed: u64, now: Tick) -> Self {
        Self {
            world: World::whole(game.content().clone(), generator, None),
            game: Arc::new(game),
            now,
            rng: Rng::new(seed),
            characters: BTreeMap::new(),
            // Ids wrap from the start, so that every run exercises it.
            last_character: CharacterId(u16::MAX - 1),
            contests: Contests::default(),
            upkeep: upkeep::Upkeep::default(),
            combat: combat::Combat::default(),
            monsters: monsters::Monsters::default(),
            craters: Default::default(),
            bursts: VecDeque::new(),
            next_prop: PropId::FIRST_FREE,
            awake: BTreeMap::new(),
            verdicts: Vec::new(),
            happenings: Vec::new(),
        }
    }

    /// The same on imported terrain.
    pub fn on_relief(game: Game, relief: Arc<Relief>, seed: u64, now: Tick) -> Self {
        let generator = Generator::Imported { seed };
        let world = World::whole(game.content().clone(), generator, Some(relief));
        Self { world, ..Self::new(game, generator, seed, now) }
    }

    /// Its rules.
    pub fn game(&self) -> &Game {
        &self.game
    }

    /// Its content.
    pub fn content(&self) -> &Arc<Content> {
        self.world.content()
    }

    /// Its world.
    pub fn world(&self) -> &World {
        &self.world
    }

    /// Its world, to load chunks and take events.
    pub fn world_mut(&mut self) -> &mut World {
        &mut self.world
    }

    /// The current tick.
    pub fn now(&self) -> Tick {
        self.now
    }

    /// Its seeded generator.
    pub fn rng(&mut self) -> &mut Rng {
        &mut self.rng
    }

    /// Every player's character and every monster that is awake, in order of id.
    pub fn characters(&self) -> impl Iterator<Item = (CharacterId, &Character)> {
        self.characters.iter().map(|(&id, character)| (id, character))
    }

    /// The same, without the monsters.
    pub fn players(&self) -> impl Iterator<Item = (CharacterId, &Character)> {
        self.characters().filter(|(_, it)| it.monster.is_none())
    }

    /// One character.
    pub fn character(&self, id: CharacterId) -> Option<&Character> {
        self.characters.get(&id)
    }

    /// One character, to change.
    pub fn character_mut(&mut self, id: CharacterId) -> Option<&mut Character> {
        self.characters.get_mut(&id)
    }

    /// The character in the world that has a name.
    pub fn named(&self, name: &str) -> Option<(CharacterId, &Character)> {
        self.players().find(|(_, character)| character.name.as_str() == name)
    }

    /// The same, to change, or a refusal for a command to return.
    pub fn named_mut(&mut self, name: &str) -> Result<&mut Character, Refusal> {
        let found = self
            .characters
            .values_mut()
            .find(|it| it.monster.is_none() && it.name.as_str() == name);
        found.ok_or_else(|| Refusal::unknown("player", name))
    }

    /// Puts a character at a point, or on the ground above it.
    pub fn teleport(&mut self, name: &str, point: Vec3) -> Result<(), Refusal> {
        let point = within_world(self.world.scene(), point);
        self.named_mut(name).map(|character| character.body.teleport(point))
    }

    /// Places a piece at no cost, if the building rules allow it.
    pub fn place(&mut self, slot: Slot, piece: Piece) -> Result<(), Refusal> {
        check_support(self.world.scene(), slot, piece.shape)?;
        self.change_piece(slot, PieceEvent::Built(piece));
        Ok(())
    }

    /// Changes a piece, and brings down what that cuts off. Use [`place`](Self::place) to build.
    pub fn change_piece(&mut self, slot: Slot, event: PieceEvent) {
        let fallen = self.world.change_piece(slot, event);
        if matches!(event, PieceEvent::Built(_) | PieceEvent::Reshaped(_) | PieceEvent::Destroyed) {
            self.after_collapse(Some(slot), fallen);
        } else if let PieceEvent::Opened(_) = event {
            self.monsters.map.invalidate(slot.origin(), slot.origin() + CELL_M);
        }
    }

    /// Lets whatever rested on a changed slot, or on fallen pieces, find its rest again.
    fn after_collapse(&mut self, changed: Option<Slot>, fallen: Vec<(Slot, Piece)>) {
        let slots = || fallen.iter().map(|&(slot, _)| slot).chain(changed);
        self.settle_items(slots());
        if self.monsters.map.known_tiles() > 0 {
            slots().for_each(|slot| {
                self.monsters.map.invalidate(slot.origin(), slot.origin() + CELL_M)
            });
        }
        if self.world.scene().has_props() {
            slots().for_each(|slot| self.wake_props(slot.origin(), slot.origin() + CELL_M));
        }
        if !fallen.is_empty() {
            self.happenings.push(Happening::Collapsed(fallen));
        }
    }

    /// Moves the clock on, and settles what was waiting for this tick.
    pub fn begin_tick(&mut self) {
        self.now.0 += 1;
        self.settle_contests();
        self.keep_up();
        self.respawn_the_dead();
    }

    /// Runs the monsters, flies the projectiles, tells the game's listeners what happened, and returns the verdicts.
    pub fn end_tick(&mut self) -> Vec<(CharacterId, ActionId, Verdict)> {
        self.run_monsters();
        self.combat.history.record(self.now, &self.characters);
        self.fly_projectiles();
        self.burst_on_the_world();
        self.dig_craters();
        // What a listener causes is reported on the next tick, so reactions cannot loop.
        let game = self.game.clone();
        for happening in std::mem::take(&mut self.happenings) {
            game.notify(self, &happening);
        }
        std::mem::take(&mut self.verdicts)
    }
}
