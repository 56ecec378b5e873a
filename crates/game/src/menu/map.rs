//! The menu's tab in an editor's world: saving, playing, and who may edit.

use crate::state::{LocalPlayer, Menu};
use crate::ui::ACCENT;
use bevy_egui::egui::{self, Ui};
use ravelin::client::{News, Session};
use ravelin::sim::maps::{MapEdit, MapRequest};

pub(super) fn show(
    ui: &mut Ui,
    session: &mut Session,
    player: &mut LocalPlayer,
    menu: &mut Menu,
    is_host: bool,
) {
    let Some(status) = session.map_editor().status else { return };
    if status.is_saved {
        ui.label("The map is saved.");
    } else {
        ui.colored_label(
            ACCENT,
            "The map has changes that are not saved. The editor keeps them until it next opens.",
        );
    }
    let mut outcome = Ok(());
    ui.add_enabled_ui(status.may_edit, |ui| {
        ui.horizontal(|ui| {
            if ui.button("Save").clicked() {
                outcome = session.ask_editor(&MapRequest::Save);
            }
            if ui
                .button(if status.is_playing { "Back to the editor" } else { "Play the map" })
                .clicked()
            {
                outcome = session.ask_editor(&MapRequest::Play(!status.is_playing));
                menu.open = false;
            }
            let revert = egui::Button::new("Go back to the saved map");
            if ui.add_enabled(!status.is_saved && !status.is_playing, revert).clicked() {
                outcome = player.tools.map.ask(session, MapEdit::Revert);
            }
        });
    });
    if let Err(refusal) = outcome {
        session.tell(News::Refused(refusal));
    }
    if is_host && !status.is_playing {
        ui.separator();
        editors(ui, session);
    }
}

fn editors(ui: &mut Ui, session: &mut Session) {
    let mut command = None;
    let others = Vec::from_iter(
        session.map_editor().fliers.iter().filter(|flier| flier.id != session.character()),
    );
    ui.label(if others.is_empty() {
        "Nobody else is here. The Friends tab has the invite, if you listen for friends."
    } else {
        "Who may edit"
    });
    egui::ScrollArea::vertical().show(ui, |ui| {
        for flier in others {
            let Some((_, name)) = session.players().find(|&(id, _)| id == flier.id) else {
                continue;
            };
            let mut may_edit = flier.may_edit;
            if ui.checkbox(&mut may_edit, name.as_str()).changed() {
                command =
                    Some(format!("/role {name} {}", if may_edit { "editor" } else { "player" }));
            }
        }
    });
    if let Some(command) = command {
        session.say(&command);
    }
}
