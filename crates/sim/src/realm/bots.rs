//! Asks for bots, and gives them goals.

use super::Realm;
use crate::base::{CharacterId, Refusal};
use crate::bots::{Goal, Skill, WantedBots};
use crate::screens::Widget;

/// The name of the widget that a goal is, so that only changes are sent.
const GOAL: &str = "ravelin.goal";

impl Realm {
    /// Has up to 200 bots play, for as long as a person does. They join and leave over the next
    /// seconds, and those with the highest numbers leave first.
    ///
    /// They have no account, take no seat, and are never saved.
    /// [`PlayerId::is_bot`](crate::PlayerId::is_bot) tells them from people.
    pub fn set_bots(&mut self, count: u16, skill: Skill) -> Result<(), Refusal> {
        if count > WantedBots::MOST {
            return Err(Refusal::because(format!("A game can have {} bots", WantedBots::MOST)));
        }
        *self.state_mut() = WantedBots { count, skill };
        Ok(())
    }

    /// The bots that should be playing now.
    #[doc(hidden)]
    pub fn wanted_bots(&self) -> WantedBots {
        let wanted = *self.state::<WantedBots>();
        let has_person = || self.players().any(|(_, character)| !character.player.is_bot());
        if wanted.count > 0 && has_person() { wanted } else { WantedBots { count: 0, ..wanted } }
    }

    /// Gives a bot a goal, until it leaves. With none it gathers and crafts, as in the sandbox. A
    /// person's window takes no notice.
    pub fn set_goal(&mut self, bot: CharacterId, goal: Option<Goal>) -> Result<(), Refusal> {
        self.set_hud_of(bot, GOAL, goal.map(Widget::Goal))
    }
}
