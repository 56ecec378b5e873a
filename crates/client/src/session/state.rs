//! A game's own state and messages.

use super::Session;
use ravelin_net::{Malformed, Request};
use ravelin_sim::zones::Zones;
use ravelin_sim::{CharacterId, Message, Parcel, Refusal, State};

impl Session {
    /// A game's own value for this player's character, with their open actions applied.
    ///
    /// # Panics
    /// If the type was not given to [`Game::add_character_state`](ravelin_sim::Game::add_character_state).
    #[track_caller]
    pub fn state<S: State>(&self) -> &S {
        self.prediction.state.get()
    }

    /// A game's own value for any player's character. It is the default unless everyone shares it.
    #[track_caller]
    pub fn state_of<S: State>(&self, character: CharacterId) -> &S {
        if character == self.character {
            return self.state();
        }
        self.others_state.get(&character).unwrap_or(self.game.character_state()).get()
    }

    /// A game's own value for the world, as the server last said.
    ///
    /// # Panics
    /// If the type was not given to [`Game::add_world_state`](ravelin_sim::Game::add_world_state).
    #[track_caller]
    pub fn world_state<S: State>(&self) -> &S {
        self.prediction.world_state.get()
    }

    /// Sends a message of up to 1,000 bytes to the game's handler on the server. More than 15 a
    /// second, after a burst of 100, end the connection.
    pub fn send<M: Message>(&mut self, message: &M) -> Result<(), Refusal> {
        let parcel = Parcel::for_server(message).map_err(Refusal::because)?;
        self.send_parcel(parcel);
        Ok(())
    }

    /// Sends a message that has been packed.
    #[doc(hidden)]
    pub fn send_parcel(&mut self, parcel: Parcel) {
        self.replica.requests.push(Request::Message(parcel));
    }

    /// The world's zones, where they will be when the next input runs.
    pub fn zones(&self) -> Zones<'_> {
        Zones::new(self.game.content(), &self.prediction.world_state, self.tick())
    }

    /// What the world's clock shows.
    pub fn time_of_day(&self) -> ravelin_sim::TimeOfDay {
        ravelin_sim::TimeOfDay::at(self.game.content(), &self.prediction.world_state, self.tick())
    }

    pub(super) fn receive_state(
        &mut self,
        of: Option<CharacterId>,
        parcel: &Parcel,
    ) -> Result<(), Malformed> {
        let state = match of {
            None => &mut self.prediction.world_state,
            Some(id) if id == self.character => &mut self.prediction.confirmed_state,
            Some(id) => {
                self.others_state.entry(id).or_insert_with(|| self.game.character_state().clone())
            }
        };
        if state.receive(parcel) { Ok(()) } else { Err(Malformed) }
    }
}
