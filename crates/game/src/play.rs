//! What a game's own plugins can see of the window, and do in it.

use crate::controls::{Panel, Pilot};
use crate::menu::Menu;
use crate::net::{Net, Tidings};
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use ravelin::client::{News, Session};
use ravelin::sim::Look;

/// The steps of a frame, in order. Their systems run only while the player is in a world.
///
/// All are sets of [`Update`]. `Draw` is also one of `EguiPrimaryContextPass`, for the HUD.
#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Frame {
    /// Keys are read. What a system does here is sent in this same frame.
    Read,
    /// Packets come and go, and the player's moves are predicted.
    Exchange,
    /// The camera follows.
    Aim,
    /// The world is drawn.
    Draw,
}

/// The world that the player is in. A system that takes this is skipped outside one.
#[derive(SystemParam)]
pub struct Play<'w> {
    net: If<ResMut<'w, Net>>,
    tidings: Res<'w, Tidings>,
    pilot: ResMut<'w, Pilot>,
    menu: Res<'w, Menu>,
}

impl Play<'_> {
    /// What the player sees.
    pub fn session(&self) -> &Session {
        self.net.session()
    }

    /// The same, to act in and to send messages.
    pub fn session_mut(&mut self) -> &mut Session {
        self.net.session_mut()
    }

    /// What the last [`Frame::Exchange`] brought, such as a game's own messages.
    pub fn news(&self) -> &[News] {
        &self.tidings
    }

    /// Where the player is looking.
    pub fn look(&self) -> Look {
        self.pilot.look()
    }

    /// Frees the mouse for a screen of your own, or takes it back. Escape closes that screen too.
    pub fn set_screen_open(&mut self, open: bool) {
        if open || self.is_screen_open() {
            self.pilot.panel = open.then_some(Panel::Own);
        }
    }

    /// Whether that screen is open, and so should be drawn.
    pub fn is_screen_open(&self) -> bool {
        self.pilot.panel == Some(Panel::Own)
    }

    /// Whether keys are meant for the world, and not for the menu, the chat or another screen.
    pub fn has_keys(&self) -> bool {
        self.session().is_playing() && !self.menu.open && !self.pilot.is_browsing(self.session())
    }
}

/// The colour of the light on the world and in the sky. White is noon.
#[derive(Resource, Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Daylight {
    /// Multiplies every colour but those of shots, sparks and previews.
    pub tint: Color,
}

impl Default for Daylight {
    fn default() -> Self {
        Self { tint: Color::WHITE }
    }
}
