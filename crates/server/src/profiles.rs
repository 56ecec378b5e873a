//! Each player's role and what they wear, as the store last said.

use crate::Server;
use crate::console::Role;
use ravelin_net::{Notice, append};
use ravelin_sim::{CharacterId, PlayerId};
use std::collections::BTreeMap;

#[derive(Default)]
pub(crate) struct Profiles {
    roles: BTreeMap<PlayerId, Role>,
    /// What the clients have been told.
    pub jackets: BTreeMap<CharacterId, [u8; 3]>,
}

impl Server {
    pub(crate) fn role(&self, player: PlayerId) -> Role {
        self.profiles.roles.get(&player).copied().unwrap_or_default()
    }

    pub(crate) fn update_profiles(&mut self, rows: Vec<(PlayerId, Role, String)>) {
        let cosmetics = &self.realm.content().cosmetics;
        let jacket = |(player, _, id): &(_, _, String)| {
            Some((
                *self.lobby.present.get(player)?,
                cosmetics.iter().find(|it| it.id == *id)?.colour.0,
            ))
        };
        let jackets = BTreeMap::from_iter(rows.iter().filter_map(jacket));
        let before = &self.profiles.jackets;
        let ids = std::collections::BTreeSet::from_iter(jackets.keys().chain(before.keys()));
        for id in ids.into_iter().filter(|it| jackets.get(it) != before.get(it)) {
            append(&mut self.roster_news, &Notice::Dressed(*id, jackets.get(id).copied()));
        }
        self.profiles =
            Profiles { roles: rows.into_iter().map(|it| (it.0, it.1)).collect(), jackets };
    }
}
