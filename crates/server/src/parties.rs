//! The members of a party or a team may alter each other's pieces, and see where each other are.

use crate::Server;
use ravelin_net::{Ally, Notice, append};
use ravelin_sim::{Name, PlayerId, TICK_HZ, Team};
use std::collections::{BTreeMap, BTreeSet};

const TELL_EVERY_TICKS: u64 = TICK_HZ as u64 / 2;
/// Each member is told where each other is, so a larger team is split into groups of this size.
const MOST_ON_A_TEAM: usize = 50;

type Allies = BTreeMap<PlayerId, Vec<(PlayerId, Name)>>;

#[derive(Default)]
pub(crate) struct Parties {
    /// As the store last said.
    stored: Allies,
    /// The same, but with teams in place of their members' parties.
    now: Allies,
}

impl Parties {
    fn allies_of(&self, player: PlayerId) -> &[(PlayerId, Name)] {
        self.now.get(&player).map_or(&[], Vec::as_slice)
    }
}

impl Server {
    pub(crate) fn update_parties(&mut self, rows: Vec<(PlayerId, PlayerId, Name)>) {
        self.parties.stored.clear();
        for (player, ally, name) in rows {
            self.parties.stored.entry(player).or_default().push((ally, name));
        }
        self.update_allies();
    }

    fn update_allies(&mut self) {
        let mut teams: BTreeMap<Team, Vec<(PlayerId, Name)>> = BTreeMap::new();
        for (team, member) in self.realm.players().filter_map(|(_, it)| Some((it.team?, it))) {
            teams.entry(team).or_default().push((member.player, member.name.clone()));
        }
        let teamed = BTreeSet::from_iter(teams.values().flatten().map(|it| it.0));
        self.parties.now.clone_from(&self.parties.stored);
        self.parties.now.values_mut().for_each(|party| party.retain(|it| !teamed.contains(&it.0)));
        for group in teams.values().flat_map(|it| it.chunks(MOST_ON_A_TEAM)) {
            for &(player, _) in group {
                let others = group.iter().filter(|it| it.0 != player).cloned();
                self.parties.now.insert(player, others.collect());
            }
        }
        for (&player, &id) in &self.lobby.present {
            if let Some(character) = self.realm.character_mut(id) {
                character.allies = self.parties.allies_of(player).iter().map(|it| it.0).collect();
            }
        }
    }

    /// Twice a second, to those whose allies have changed or moved.
    pub(crate) fn tell_parties(&mut self) {
        if !self.realm.now().0.is_multiple_of(TELL_EVERY_TICKS) {
            return;
        }
        self.update_allies();
        for session in self.sessions.values_mut() {
            let own =
                self.realm.character(session.character).map(|it| self.parties.allies_of(it.player));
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
                append(&mut session.notices, &Notice::Party(party.clone()));
                session.party = party;
            }
        }
    }
}
