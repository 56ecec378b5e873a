//! The members of a party may alter each other's pieces, and see where each other are.

use crate::Server;
use ravelin_net::{Ally, Notice, append};
use ravelin_sim::{Name, PlayerId, TICK_HZ};
use std::collections::BTreeMap;

const TELL_EVERY_TICKS: u64 = TICK_HZ as u64 / 2;

#[derive(Default)]
pub(crate) struct Parties(BTreeMap<PlayerId, Vec<(PlayerId, Name)>>);

impl Server {
    pub(crate) fn update_parties(&mut self, rows: Vec<(PlayerId, PlayerId, Name)>) {
        self.parties.0.clear();
        for (player, ally, name) in rows {
            self.parties.0.entry(player).or_default().push((ally, name));
        }
        for (player, &id) in &self.lobby.present {
            if let Some(character) = self.realm.character_mut(id) {
                character.allies =
                    self.parties.0.get(player).into_iter().flatten().map(|it| it.0).collect();
            }
        }
    }

    /// Twice a second, to those whose party has changed or moved.
    pub(crate) fn tell_parties(&mut self) {
        if !self.realm.now().0.is_multiple_of(TELL_EVERY_TICKS) {
            return;
        }
        for session in self.sessions.values_mut() {
            let own = self
                .realm
                .character(session.character)
                .and_then(|it| self.parties.0.get(&it.player));
            let describe = |(player, name): &(PlayerId, Name)| {
                let character =
                    self.lobby.present.get(player).and_then(|&id| self.realm.character(id));
                Ally {
                    player: *player,
                    name: name.clone(),
                    position: character.map(|it| it.body.position.round().as_ivec3()),
                }
            };
            let party: Vec<Ally> = own.into_iter().flatten().map(describe).collect();
            if party != session.party {
                append(&mut session.greeting, &Notice::Party(party.clone()));
                session.party = party;
            }
        }
    }
}
