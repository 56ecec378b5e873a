//! A server that is running in this process.

use super::bots::Bots;
use crate::state::LocalServer;
use bevy_egui::egui::Ui;
use ravelin::{Game, Host, Server, Service, Troop};

/// The player's own server, with its bots.
pub(super) struct OwnServer {
    /// Fields drop in order, so the bots leave before their server stops.
    pub bots: Bots,
    pub world: WorldKind,
    pub identity: String,
    pub is_private: bool,
    pub is_paused: bool,
}

/// What runs the world.
pub(super) enum WorldKind {
    /// A server alone, which saves nothing and has no accounts.
    Practice(Host),
    /// A server with its database and its hub.
    Saved(Box<Service>),
}

impl WorldKind {
    pub fn host(&self) -> &Host {
        match self {
            Self::Practice(host) => host,
            Self::Saved(service) => service.host(),
        }
    }

    pub fn troop(&self, game: Game) -> Troop {
        match self {
            Self::Practice(host) => host.troop(game),
            Self::Saved(service) => service.troop(game),
        }
    }
}

impl LocalServer for OwnServer {
    fn bot_count(&self) -> u16 {
        self.bots.count
    }

    fn identity(&self) -> &str {
        &self.identity
    }

    fn set_paused(&mut self, is_wanted: bool) -> bool {
        let is_paused = is_wanted && self.is_private && self.bots.count == 0;
        if std::mem::replace(&mut self.is_paused, is_paused) != is_paused {
            // A server that has stopped has no clock to mind.
            let _ = self.world.host().with(move |server| server.set_paused(is_paused));
        }
        is_paused
    }

    fn show_bots(&mut self, ui: &mut Ui) {
        self.bots.show(ui);
    }

    fn show_invite(&self, ui: &mut Ui) {
        let WorldKind::Saved(service) = &self.world else { return };
        let address = service.host().address();
        if address.ip().is_loopback() {
            return;
        }
        let invite = service.invite();
        // The game takes either form, so the one that browsers open too is the better.
        let invite = if service.serves_browsers() { invite.link() } else { invite.to_string() };
        let port = address.port();
        ui.label(format!(
            "Send this invite to a friend. Over the internet, forward TCP {port} and UDP {port}."
        ));
        ui.monospace(&invite);
        if ui.button("Copy the invite").clicked() {
            ui.ctx().copy_text(invite);
        }
        ui.separator();
    }

    fn reload(&self, game: Game) -> Result<(), String> {
        let game = match &self.world {
            WorldKind::Practice(_) => ravelin::practice(game).map_err(|error| error.to_string())?,
            WorldKind::Saved(_) => game,
        };
        // An editor watches all its folders itself, and has one more than this game does.
        let reload = |server: &mut Server| {
            if server.realm().has_editor() { Ok(()) } else { server.reload(game) }
        };
        match self.world.host().with(reload) {
            Ok(outcome) => outcome.map_err(|refusal| refusal.to_string()),
            Err(error) => Err(error.to_string()),
        }
    }
}
