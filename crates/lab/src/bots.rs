//! Starts and stops the bots that a game asks for, as a host does.

use crate::seat::Controller;
use crate::{Bot, Habit, Lab, Seat};
use ravelin_bots::filler_name;
use ravelin_client::Client;

/// They have goals, so it matters little where they would roam without one.
const SIDE_M: f32 = 96.0;

impl Lab {
    /// Call it once a tick. At most one bot joins in each.
    pub(crate) fn keep_games_bots(&mut self) {
        let wanted = self.realm().wanted_bots();
        let habit = Habit::from(wanted.skill);
        while self.games_bots.len() > wanted.count.into() {
            let address = self.games_bots.pop().expect("there are too many");
            if let Some(seat) = self.seats.get_mut(&address) {
                seat.client_mut().leave("the game has no place for it");
            }
        }
        for address in &self.games_bots {
            if let Some(Seat { controller: Controller::Bot(bot), .. }) = self.seats.get_mut(address)
                && bot.habit() != habit
            {
                *bot = Bot::new(habit, SIDE_M, self.rng.bits());
            }
        }
        let has_ended =
            |address| self.seats.get(address).is_none_or(|seat| seat.client().ended().is_some());
        let index = self.games_bots.iter().position(has_ended).unwrap_or(self.games_bots.len());
        // While saves fail, nobody is let in.
        if index < wanted.count.into() && self.quic.server.trouble().is_none() {
            let number = index as u16 + 1;
            let client = Client::new(self.game.clone(), filler_name(number))
                .with_guest_key(self.quic.server.bot_key(number));
            let bot = Bot::new(habit, SIDE_M, self.rng.bits());
            let address = self.add_seat(client, Controller::Bot(bot));
            match self.games_bots.get_mut(index) {
                Some(place) => *place = address,
                None => self.games_bots.push(address),
            }
        }
    }
}
