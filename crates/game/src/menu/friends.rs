//! The menu's tabs for the party and the account. Each call to the hub runs off the window's thread.

use crate::base::{Failure, Task, capitalise, platform};
use crate::state::SharedHub;
use crate::ui::ACCENT;
use bevy_egui::egui::{TextEdit, Ui};

use bevy::platform::time::Instant;
use ravelin::hub::HubClient;
use ravelin::hub::api::{
    AcceptInvitation, Call, ChangePassword, DeleteAccount, InviteToParty, LeaveParty, ListServers,
    Party, QuickPlay, ShowParty,
};
use std::time::Duration;

const REFRESH: Duration = Duration::from_secs(3);

#[derive(Default)]
pub(super) struct Friends {
    party: Party,
    /// The ids of the games that the hub can find a world for.
    games: Vec<String>,
    asked_at: Option<Instant>,
    looking: Option<Task<(Party, Vec<String>)>>,
    /// The call that a button has started. It gives what to say when it is done.
    acting: Option<Task<&'static str>>,
    notice: String,
    name: String,
    passwords: [String; 2],
    deleting: bool,
}

/// Runs some work with the hub, apart from the frames.
fn start_call<T: Send + 'static>(
    hub: &SharedHub,
    work: impl AsyncFnOnce(&mut HubClient) -> Result<T, Failure> + Send + 'static,
) -> Option<Task<T>> {
    let hub = hub.clone();
    Some(Task::start(async move || work(&mut *hub.lock().await).await))
}

fn password_field(ui: &mut Ui, text: &mut String, hint: &str) {
    ui.add(TextEdit::singleline(text).password(true).char_limit(1024).hint_text(hint));
}

impl Friends {
    pub fn party(&mut self, ui: &mut Ui, hub: &SharedHub) {
        if self.looking.is_none() && self.asked_at.is_none_or(|at| at.elapsed() > REFRESH) {
            self.looking = start_call(hub, async |hub| {
                Ok((hub.request(&ShowParty {}).await?, hub.request(&ListServers {}).await?.games))
            });
            self.asked_at = Some(Instant::now());
        }
        match Task::poll(&mut self.looking) {
            Some(Ok(found)) => (self.party, self.games) = found,
            Some(Err(cause)) => self.notice = cause,
            None => {}
        }

        ui.label("A party may edit each other's builds, and sees where its members are.");
        ui.horizontal(|ui| {
            ui.add(
                TextEdit::singleline(&mut self.name).char_limit(20).hint_text("A player's name"),
            );
            if ui.button("Invite to the party").clicked() {
                self.call(hub, InviteToParty { name: self.name.clone() }, "Invited");
            }
        });
        for name in self.party.invited_by.clone().into_iter().map(|inviter| inviter.name) {
            if ui.button(format!("Accept {name}'s invitation")).clicked() {
                self.call(hub, AcceptInvitation { name }, "Joined");
            }
        }
        if !self.party.members.is_empty() {
            let names =
                Vec::from_iter(self.party.members.iter().map(|member| member.name.as_str()));
            ui.label(format!("With you: {}", names.join(", ")));
            if ui.button("Leave the party").clicked() {
                self.call(hub, LeaveParty {}, "Left");
            }
        }
        if self.games.len() > 1 {
            ui.separator();
            ui.label(if self.party.members.is_empty() {
                "Go to"
            } else {
                "Take the whole party to"
            });
            ui.horizontal_wrapped(|ui| self.game_buttons(ui, hub));
        }
        self.report(ui);
    }

    /// The world that the player is in sends them on, once the hub has found another.
    fn game_buttons(&mut self, ui: &mut Ui, hub: &SharedHub) {
        for game in self.games.clone() {
            if ui.button(capitalise(&game)).clicked() {
                let request =
                    QuickPlay { game: Some(game), brings_party: true, ..QuickPlay::default() };
                self.notice = "Finding a world…".to_owned();
                self.call(hub, request, "Found a world");
            }
        }
    }

    pub fn account(&mut self, ui: &mut Ui, hub: &SharedHub) {
        let key = platform::account_key();
        let [old, new] = &mut self.passwords;
        if key.is_some() {
            ui.label(
                "Only this browser holds your account's key. With a password you can play from \
                 anywhere, and clearing the browser's data does not lose the account.",
            );
        } else {
            password_field(ui, old, "Your password");
        }
        password_field(ui, new, "A new password");
        if ui
            .button(if key.is_some() { "Add the password" } else { "Change the password" })
            .clicked()
        {
            let [old, new_password] = std::mem::take(&mut self.passwords);
            let request = ChangePassword { password: key.clone().unwrap_or(old), new_password };
            self.acting = start_call(hub, async move |hub| {
                hub.begin(&request).await?;
                platform::password_changed(&request.new_password);
                Ok("Your password is set")
            });
        }
        ui.separator();
        ui.checkbox(&mut self.deleting, "I want to delete my account and my character for good");
        if self.deleting && ui.button("Delete the account").clicked() {
            let [password, _] = std::mem::take(&mut self.passwords);
            self.call(hub, DeleteAccount { password: key.unwrap_or(password) }, "Deleted");
        }
        self.report(ui);
    }

    fn call(&mut self, hub: &SharedHub, request: impl Call, done: &'static str) {
        self.acting =
            start_call(hub, async move |hub| Ok(hub.request(&request).await.map(|_| done)?));
    }

    fn report(&mut self, ui: &mut Ui) {
        if let Some(outcome) = Task::poll(&mut self.acting) {
            self.notice = outcome.map_or_else(|cause| cause, str::to_owned);
            self.asked_at = None;
        }
        ui.colored_label(ACCENT, &self.notice);
    }
}
