//! The menu's pages for the party and the account. Each call to the hub runs off the window's thread.

use crate::net::Account;
use crate::task::{Failure, Task};
use bevy_egui::egui::{TextEdit, Ui};
use ravelin::Service;
use ravelin::hub::HubClient;
use ravelin::hub::api::{
    AcceptInvitation, Call, DeleteAccount, InviteToParty, LeaveParty, Party, ShowParty,
};
use std::time::{Duration, Instant};

const REFRESH: Duration = Duration::from_secs(3);

#[derive(Default)]
pub(super) struct Friends {
    party: Party,
    asked_at: Option<Instant>,
    looking: Option<Task<Party>>,
    /// It gives what to say when it is done.
    acting: Option<Task<&'static str>>,
    notice: String,
    name: String,
    passwords: [String; 2],
    deleting: bool,
}

fn with<T: Send + 'static>(
    account: &Account,
    work: impl FnOnce(&mut HubClient) -> Result<T, Failure> + Send + 'static,
) -> Option<Task<T>> {
    let account = account.clone();
    Some(Task::start(move || work(&mut *account.lock().map_err(|it| it.to_string())?)))
}

impl Friends {
    pub fn party(&mut self, ui: &mut Ui, account: &Account, service: Option<&Service>) {
        if self.looking.is_none() && self.asked_at.is_none_or(|at| at.elapsed() > REFRESH) {
            (self.looking, self.asked_at) =
                (with(account, |hub| Ok(hub.call(&ShowParty {})?)), Some(Instant::now()));
        }
        match Task::poll(&mut self.looking) {
            Some(Ok(party)) => self.party = party,
            Some(Err(cause)) => self.notice = cause,
            None => {}
        }
        if let Some(service) = service.filter(|it| !it.host().address().ip().is_loopback()) {
            let (invite, port) = (service.invite().to_string(), service.host().address().port());
            ui.label(format!("Send this invite to a friend. Over the internet, forward TCP {port} and UDP {port}."));
            ui.monospace(&invite);
            if ui.button("Copy the invite").clicked() {
                ui.ctx().copy_text(invite);
            }
            ui.separator();
        }
        ui.label("A party may edit each other's builds, and sees where its members are.");
        ui.horizontal(|ui| {
            ui.add(
                TextEdit::singleline(&mut self.name).char_limit(20).hint_text("A player's name"),
            );
            if ui.button("Invite to the party").clicked() {
                self.call(account, InviteToParty { name: self.name.clone() }, "Invited");
            }
        });
        for name in self.party.invited_by.clone().into_iter().map(|it| it.name) {
            if ui.button(format!("Accept {name}'s invitation")).clicked() {
                self.call(account, AcceptInvitation { name }, "Joined");
            }
        }
        if !self.party.members.is_empty() {
            let names = Vec::from_iter(self.party.members.iter().map(|it| it.name.as_str()));
            ui.label(format!("With you: {}", names.join(", ")));
            if ui.button("Leave the party").clicked() {
                self.call(account, LeaveParty {}, "Left");
            }
        }
        self.report(ui);
    }

    pub fn account(&mut self, ui: &mut Ui, account: &Account) {
        for (text, hint) in self.passwords.iter_mut().zip(["Your password", "A new password"]) {
            ui.add(TextEdit::singleline(text).password(true).char_limit(1024).hint_text(hint));
        }
        if ui.button("Change the password").clicked() {
            let [old, new] = std::mem::take(&mut self.passwords);
            self.acting = with(account, move |hub| {
                Ok(hub.change_password(&old, &new).map(|()| "Changed")?)
            });
        }
        ui.separator();
        ui.checkbox(&mut self.deleting, "I want to delete my account and my character for good");
        if self.deleting && ui.button("Delete the account").clicked() {
            let [password, _] = std::mem::take(&mut self.passwords);
            self.call(account, DeleteAccount { password }, "Deleted");
        }
        self.report(ui);
    }

    fn call(&mut self, account: &Account, request: impl Call, done: &'static str) {
        self.acting = with(account, move |hub| Ok(hub.call(&request).map(|_| done)?));
    }

    fn report(&mut self, ui: &mut Ui) {
        if let Some(outcome) = Task::poll(&mut self.acting) {
            (self.notice, self.asked_at) =
                (outcome.map_or_else(|cause| cause, str::to_owned), None);
        }
        ui.colored_label(crate::theme::ACCENT, &self.notice);
    }
}
