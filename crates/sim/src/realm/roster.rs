//! Finding characters, handing them things, and their coming and going.

use super::{Happening, Realm};
use crate::base::{CharacterId, Name, PlayerId, Refusal};
use crate::characters::{Character, Progress};
use crate::content::{Content, EffectId, Modifiers};
use crate::inventory::Stack;
use crate::mechanics::weapons::{Audience, Effect};
use crate::movement::Influence;

use crate::saves::{SavedCharacter, SavedPlace};
use glam::{Vec2, Vec3};

impl Realm {
    /// Every player's character and every monster that is awake, in order of id.
    pub fn characters(&self) -> impl Iterator<Item = (CharacterId, &Character)> {
        self.characters.iter()
    }

    /// Every player's character, in order of id.
    pub fn players(&self) -> impl Iterator<Item = (CharacterId, &Character)> {
        self.characters.players()
    }

    /// The character with this id.
    pub fn character(&self, id: CharacterId) -> Option<&Character> {
        self.characters.get(id)
    }

    /// The character with this id, for changing.
    pub fn character_mut(&mut self, id: CharacterId) -> Option<&mut Character> {
        self.characters.get_mut(id)
    }

    /// The player in the world who has a name, or a refusal for a command to return.
    pub fn id_of(&self, name: &str) -> Result<CharacterId, Refusal> {
        self.named(name).map(|(id, _)| id).ok_or_else(|| Refusal::unknown("player", name))
    }

    /// The id and the character of the player in the world who has a name.
    pub fn named(&self, name: &str) -> Option<(CharacterId, &Character)> {
        self.players().find(|(_, character)| character.name.as_str() == name)
    }

    /// The character of the player who has a name, for changing, or a refusal for a command to
    /// return.
    pub fn named_mut(&mut self, name: &str) -> Result<&mut Character, Refusal> {
        let id = self.id_of(name)?;
        self.character_mut(id).ok_or(Refusal::Gone)
    }

    /// Whether the server is stopping, so that those who leave have not chosen to.
    pub fn is_stopping(&self) -> bool {
        self.is_stopping
    }

    /// Gives a character as many of an item as they have room for, and returns how many that was.
    /// It refuses if that is none.
    pub fn give(&mut self, id: CharacterId, item: &str, count: u16) -> Result<u16, Refusal> {
        let content = self.world.content();
        let item = content.item_id(item).ok_or_else(|| Refusal::unknown("item", item))?;
        let inventory = &mut self.characters.get_mut(id).ok_or(Refusal::Gone)?.inventory;
        let added = inventory.add(content, Stack::new(item, count));
        if added > 0 { Ok(added) } else { Err(Refusal::NoRoom) }
    }

    /// Gives a player experience. If the game's [stats rule](crate::Game::set_stats_rule) then
    /// gives them a new level, that heals them.
    pub fn award(&mut self, who: CharacterId, experience: u32) {
        let Some(character) = self.characters.player_mut(who) else { return };
        let old_level = character.stats.level;
        character.progress.experience = character.progress.experience.saturating_add(experience);
        character.refresh_stats(self.world.content());
        let level = character.stats.level;
        if level > old_level {
            character.health = if character.body.dead { 0 } else { character.stats.health };
            self.happenings.push(Happening::Levelled { character: who, level });
        }
        self.effects.push((Audience::Only(who), Effect::Earned(experience)));
    }
}

impl Character {
    /// Gives a new player what all start with.
    pub(super) fn equip_afresh(&mut self, content: &Content) {
        self.inventory.add_all(content, &content.character.starting_items);
        self.take_up_stats(content);
    }

    /// At once, since no client has predicted anything of it yet.
    fn take_up_stats(&mut self, content: &Content) {
        self.body.wear(self.inventory.modifiers(content));
        self.refresh_stats(content);
        self.body.influence(Influence::lasting_speed(EffectId::INNATE, self.stats.speed));
    }
}

#[doc(hidden)]
impl Realm {
    /// Brings a player in, as they were saved. One who is new here starts at `start`, or near the
    /// origin. The player must not be in the world already. An error says what the game cannot
    /// read.
    pub fn join(
        &mut self,
        player: PlayerId,
        name: Name,
        saved: Option<SavedCharacter>,
        place: Option<SavedPlace>,
        start: Option<Vec2>,
    ) -> Result<CharacterId, String> {
        let content = self.content().clone();
        // Each visit to an editor's world is a first one.
        let (saved, place) = if self.has_editor() { (None, None) } else { (saved, place) };
        // A place from before a reset is in another world.
        let place = place.filter(|place| place.resets == self.save.resets);
        let is_new_here = place.is_none();
        let position = match place.as_ref().map(|place| Vec3::from(place.position)) {
            Some(position) if position.is_finite() => position,
            _ => self.spawn_point(start),
        };
        let mut character = self.new_player(player, name, position);
        if let Some(place) = place {
            place.restore_into(&mut character, &content);
        }
        match saved {
            Some(saved) => {
                saved.restore_into(
                    &mut character,
                    &self.save_context(),
                    &self.game.abilities,
                    self.now,
                )?;
                character.take_up_stats(&content);
            }
            None => character.equip_afresh(&content),
        }
        let id = self.characters.add(character);
        self.enter(id, is_new_here);
        self.greet_editor(id);
        Ok(id)
    }

    pub(super) fn new_player(&self, player: PlayerId, name: Name, position: Vec3) -> Character {
        let stats = Progress::default().stats(self.content(), Modifiers::default());
        Character::new(player, name, position, stats, self.game.character_state().clone())
    }

    /// Finds a place for a character that has been added, and tells the game.
    pub(super) fn enter(&mut self, id: CharacterId, is_new_here: bool) {
        let Some(position) = self.character(id).map(|character| character.body.position) else {
            return;
        };
        let chosen = if is_new_here { self.run_spawn_rule(id, position) } else { position };
        if chosen != position {
            self.teleport(id, chosen);
        }
        self.make_room(id);
        self.happenings.push(Happening::Joined(id));
    }

    /// Notes that a player has taken over their character, which had not left.
    pub fn rejoin(&mut self, id: CharacterId) {
        self.happenings.push(Happening::Rejoined(id));
        self.greet_editor(id);
    }

    /// Notes that everyone is about to be sent away.
    pub fn begin_stopping(&mut self) {
        self.is_stopping = true;
    }

    /// Takes a character out of the world.
    pub fn leave(&mut self, id: CharacterId) -> Option<Character> {
        // At once, and not at the end of the tick, so that listeners can still reach the character.
        // That goes for whatever they have done since the last tick, too.
        self.tell_listeners();
        let zones =
            self.characters.get_mut(id).map(|character| std::mem::take(&mut character.zones));
        for zone in zones.unwrap_or_default() {
            self.run_listeners(&Happening::Left { character: id, zone });
        }
        self.run_listeners(&Happening::Leaving(id));
        self.close_screen(id);
        self.dismount(id);
        let character = self.characters.remove(id)?;
        self.characters.note_departure(&character, self.now);
        Some(character)
    }
}
