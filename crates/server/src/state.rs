//! Sends a game's own state to those who share it, in the tick in which it changes.

use crate::Server;
use ravelin_net::{Notice, append};
use ravelin_sim::{CharacterId, Game, OwnStates, Sharing};
use std::collections::BTreeMap;

/// What every client has been told, by whose it is. The world is nobody's.
#[derive(Default)]
pub(crate) struct SharedState(BTreeMap<Option<CharacterId>, OwnStates>);

impl SharedState {
    /// Tells a newcomer the same.
    pub fn write_all(&self, frame: &mut Vec<u8>, game: &Game) {
        for (&of, state) in &self.0 {
            write_changes(frame, of, state, blank(game, of), Sharing::Everyone);
        }
    }

    pub fn forget(&mut self, id: CharacterId) {
        self.0.remove(&Some(id));
    }
}

impl Server {
    pub(crate) fn share_state(&mut self) {
        let (realm, game, mut news) = (&self.realm, self.realm.game(), Vec::new());
        let players = game.character_state().has_any(Sharing::Everyone).then(|| realm.players());
        let of_players = players.into_iter().flatten().map(|(id, it)| (Some(id), &it.state));
        for (of, state) in of_players.chain([(None, realm.states())]) {
            let told = self.shared_state.0.entry(of).or_insert_with(|| blank(game, of).clone());
            write_changes(&mut news, of, state, told, Sharing::Everyone);
            told.clone_from(state);
        }
        self.tell_everyone(&news);
    }
}

pub(crate) fn write_changes(
    frame: &mut Vec<u8>,
    of: Option<CharacterId>,
    state: &OwnStates,
    told: &OwnStates,
    sharing: Sharing,
) {
    for change in state.changes_since(told, sharing) {
        match change {
            Ok(parcel) => append(frame, &Notice::State(of, parcel)),
            Err(cause) => tracing::error!("the state {cause}"),
        }
    }
}

fn blank(game: &Game, of: Option<CharacterId>) -> &OwnStates {
    if of.is_some() { game.character_state() } else { game.world_state() }
}
