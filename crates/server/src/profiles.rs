//! Each player's role and what they wear, as the store last said.

use crate::console::Role;
use crate::roster::Roster;
use ravelin_net::{Notice, append};
use ravelin_sim::{CharacterId, PlayerId, Realm};
use std::collections::{BTreeMap, BTreeSet};

#[derive(Default)]
pub(crate) struct Profiles {
    roles: BTreeMap<PlayerId, Role>,
    /// The player in whose own window this server runs.
    pub host: Option<PlayerId>,
    /// The colours that the clients have been told.
    jackets: BTreeMap<CharacterId, [u8; 3]>,
}

impl Profiles {
    pub fn role(&self, player: PlayerId) -> Role {
        let least = if self.host == Some(player) { Role::Admin } else { Role::Player };
        self.roles.get(&player).copied().unwrap_or_default().max(least)
    }

    /// Lets the realm know who may watch anyone, and who may edit a map.
    pub fn mark_roles(&self, realm: &mut Realm) {
        for (id, player) in
            Vec::from_iter(realm.players().map(|(id, character)| (id, character.player)))
        {
            if let Some(character) = realm.character_mut(id) {
                character.is_moderator = self.role(player) >= Role::Moderator;
                character.may_edit = self.role(player) >= Role::Editor;
            }
        }
    }

    /// Tells a newcomer what everyone wears.
    pub fn write_all(&self, frame: &mut Vec<u8>) {
        for (&character, &jacket) in &self.jackets {
            append(frame, &Notice::Dressed(character, Some(jacket)));
        }
    }

    /// Takes the store's rows, each of a player, their role, and the id of their cosmetic, and
    /// tells the clients whose jacket has changed.
    pub fn set_stored(
        &mut self,
        rows: Vec<(PlayerId, Role, String)>,
        realm: &Realm,
        roster: &mut Roster,
    ) {
        self.roles.clear();
        let before = std::mem::take(&mut self.jackets);
        for (player, role, cosmetic_id) in rows {
            self.roles.insert(player, role);
            if let Some(character) = roster.character_of(player)
                && let Some(worn) =
                    realm.content().cosmetics.iter().find(|known| known.id == cosmetic_id)
            {
                self.jackets.insert(character, worn.colour.0);
            }
        }
        // A game's own colour, such as a team's, goes over what a player has chosen.
        let dressed = realm.players().filter_map(|(id, character)| Some((id, character.jacket?)));
        self.jackets.extend(dressed);
        for character in BTreeSet::from_iter(self.jackets.keys().chain(before.keys())) {
            let jacket = self.jackets.get(character);
            if jacket != before.get(character) {
                roster.broadcast(&Notice::Dressed(*character, jacket.copied()));
            }
        }
    }
}
