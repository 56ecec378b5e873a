//! The screen and the widgets that the server describes.

use super::Session;
use ravelin_net::Malformed;
use ravelin_sim::Refusal;
use ravelin_sim::bots::Goal;
use ravelin_sim::screens::{Answer, Hud, HudPart, KeyPress, Screen, ScreenId, ShownScreen, Widget};

#[derive(Default)]
pub(super) struct Display {
    screen: Option<ShownScreen>,
    /// The last that the player has closed, in case a change to it is still on its way.
    closed: Option<ScreenId>,
    everyones: Hud,
    own: Hud,
}

impl Display {
    pub fn receive_screen(&mut self, screen: Option<ShownScreen>) -> Result<(), Malformed> {
        if screen.as_ref().is_some_and(|shown| shown.screen.check().is_err()) {
            return Err(Malformed);
        }
        self.screen = screen.filter(|shown| Some(shown.id) != self.closed);
        Ok(())
    }

    pub fn receive_widget(
        &mut self,
        is_own: bool,
        name: &str,
        widget: Option<Widget>,
    ) -> Result<(), Malformed> {
        let hud = if is_own { &mut self.own } else { &mut self.everyones };
        hud.set(name, widget).map_err(|_| Malformed)
    }
}

impl Session {
    /// The screen that the game has opened for this player.
    pub fn screen(&self) -> Option<(ScreenId, &Screen)> {
        self.display.screen.as_ref().map(|shown| (shown.id, &shown.screen))
    }

    /// Makes a choice on the open screen, by its label, with the text of each of its fields.
    pub fn choose(&mut self, label: &str, fields: Vec<String>) -> Result<(), Refusal> {
        let shown = self.display.screen.as_ref().ok_or(Refusal::because("No screen is open"))?;
        if shown.screen.choices.iter().all(|choice| choice.label != label) {
            return Err(Refusal::because(format!("The screen has no choice {label:?}")));
        } else if fields.concat().len() > Answer::MOST_FIELD_BYTES {
            return Err(Refusal::because("That is too much text"));
        }
        let (id, revision, stays_open) = (shown.id, shown.revision, shown.stays_open);
        self.send(&Answer { id, revision, choice: Some(label.to_owned()), fields })?;
        if !stays_open {
            (self.display.screen, self.display.closed) = (None, Some(id));
        }
        Ok(())
    }

    /// Closes the open screen, if there is one, with no choice.
    pub fn close_screen(&mut self) {
        if let Some(ShownScreen { id, revision, .. }) = self.display.screen.take() {
            self.display.closed = Some(id);
            self.send(&Answer { id, revision, choice: None, fields: Vec::new() })
                .expect("it is small");
        }
    }

    /// Each widget that the game shows, with its name: everyone's, and then this player's own.
    pub fn widgets(&self) -> impl Iterator<Item = (&str, &Widget)> {
        self.display.everyones.iter().chain(self.display.own.iter())
    }

    /// Where the game wants this player to be, if they are a bot.
    pub fn goal(&self) -> Option<Goal> {
        self.display.own.iter().find_map(|(_, widget)| match widget {
            Widget::Goal(goal) => Some(*goal),
            _ => None,
        })
    }

    /// Whether the game has taken a part of the stock HUD away.
    pub fn hides(&self, part: HudPart) -> bool {
        self.widgets().any(|(_, widget)| *widget == Widget::Hides(part))
    }

    /// Tells the game that one of its own keys was pressed, by that widget's name.
    pub fn press_key(&mut self, name: &str) -> Result<(), Refusal> {
        if !self
            .widgets()
            .any(|(known, widget)| known == name && matches!(widget, Widget::Key { .. }))
        {
            return Err(Refusal::because(format!("The game has no key {name:?}")));
        }
        self.send(&KeyPress(name.to_owned()))
    }
}
