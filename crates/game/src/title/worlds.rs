//! The player's own worlds: choosing, making and deleting one, and their name and look in it.

use super::widgets::{button, field, first_button};
use super::{Screen, Title};
use crate::ui::WARNING;
use bevy_egui::egui::{self, Button, Color32, RichText, TextEdit, Ui};

use std::hash::{BuildHasher, RandomState};

const LONGEST_NAME: usize = 32;

#[derive(Clone, Default)]
pub(super) struct WorldsScreen {
    /// The first world's name is empty.
    names: Vec<String>,
    new_name: String,
    seed: String,
    /// The one that the player has asked to delete, and has yet to confirm.
    doomed: Option<String>,
    mistake: Option<String>,
}

fn label_of(name: &str) -> &str {
    if name.is_empty() { "My first world" } else { name }
}

impl WorldsScreen {
    pub fn new(title: &Title) -> Self {
        match title.launcher.as_ref().map(|launcher| launcher.list_worlds(&title.game)) {
            Some(Err(cause)) => Self { mistake: Some(cause.to_string()), ..Self::default() },
            listed => {
                Self { names: listed.and_then(Result::ok).unwrap_or_default(), ..Self::default() }
            }
        }
    }

    pub fn show(mut self, ui: &mut Ui, title: &mut Title, is_fresh: bool) {
        if let Some(name) = self.doomed.clone() {
            ui.colored_label(
                WARNING,
                format!(
                    "Delete {}, with its characters and its backups, for good?",
                    label_of(&name)
                ),
            );
            if button(ui, "Keep it") {
                self.doomed = None;
            } else if button(ui, "Delete it")
                && let Some(launcher) = title.launcher.clone()
            {
                let outcome = launcher.delete_world(&title.game, &name);
                if outcome.is_ok() && title.remembered.world == name {
                    title.remembered.world.clear();
                }
                self = Self {
                    mistake: outcome.err().map(|cause| cause.to_string()),
                    ..Self::new(title)
                };
            }
        } else {
            self.list(ui, title);
            self.make(ui, title, is_fresh);
        }
        if let Some(mistake) = &self.mistake {
            ui.colored_label(WARNING, mistake);
        }
        title.screen = Screen::Worlds(self);
    }

    fn list(&mut self, ui: &mut Ui, title: &mut Title) {
        egui::ScrollArea::vertical().max_height(110.0).show(ui, |ui| {
            for name in &self.names {
                ui.horizontal(|ui| {
                    let play =
                        Button::new(label_of(name)).selected(*name == title.remembered.world);
                    if ui.add_sized([ui.available_width() - 80.0, 26.0], play).clicked() {
                        title.remembered.world.clone_from(name);
                        title.play(None, None);
                    }
                    if ui.button("Delete").clicked() {
                        self.doomed = Some(name.clone());
                    }
                });
            }
        });
    }

    fn make(&mut self, ui: &mut Ui, title: &mut Title, is_fresh: bool) {
        ui.columns(2, |columns| {
            field(
                &mut columns[0],
                "A new world's name",
                TextEdit::singleline(&mut self.new_name),
                is_fresh,
            );
            field(
                &mut columns[1],
                "Its seed",
                TextEdit::singleline(&mut self.seed).hint_text("By chance"),
                false,
            );
        });
        if !first_button(ui, "Make it") {
            return;
        }
        // It names a folder.
        let name = self.new_name.trim();
        let is_plain =
            name.chars().all(|letter| letter.is_alphanumeric() || " -_".contains(letter));
        let seed =
            Some(self.seed.trim()).filter(|seed| !seed.is_empty()).map(str::parse).transpose();
        self.mistake = match seed {
            _ if !is_plain || !(1..=LONGEST_NAME).contains(&name.chars().count()) => {
                Some(format!("A name is 1 to {LONGEST_NAME} letters, digits, spaces and hyphens"))
            }
            _ if self.names.iter().any(|known| known.to_lowercase() == name.to_lowercase()) => {
                Some("There is a world of that name already".to_owned())
            }
            Err(_) => Some("A seed is a whole number".to_owned()),
            Ok(seed) => {
                name.clone_into(&mut title.remembered.world);
                title.new_seed =
                    Some(seed.unwrap_or_else(|| RandomState::new().hash_one(name) % 1_000_000));
                title.play(None, None);
                None
            }
        };
    }
}

/// The name and the jacket of the player's character in their own worlds.
pub(super) fn show_character(ui: &mut Ui, title: &mut Title, is_fresh: bool) {
    field(
        ui,
        "Your name. Each name has a character of its own",
        TextEdit::singleline(&mut title.own_name),
        is_fresh,
    );
    ui.label("Your jacket");
    let chosen = &mut title.remembered.jacket;
    ui.horizontal_wrapped(|ui| {
        for jacket in title.game.content().cosmetics.iter().filter(|jacket| jacket.is_free()) {
            let [red, green, blue] = jacket.colour.0;
            let label = RichText::new(&jacket.name).color(Color32::from_rgb(red, green, blue));
            ui.selectable_value(chosen, jacket.id.clone(), label);
        }
    });
    if first_button(ui, "Play") {
        title.play(None, None);
    }
}
