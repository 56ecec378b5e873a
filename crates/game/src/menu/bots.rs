//! The page that adds bots to a world in this process.

use crate::net::Bots;
use crate::theme::WARNING;
use bevy::prelude::*;
use bevy_egui::egui;
use ravelin::lab::Habit;

pub(super) fn show(ui: &mut egui::Ui, bots: &mut Bots) {
    ui.label(
        "Bots gather, build and fight, against you and each other. They start as any player does.",
    );
    ui.horizontal(|ui| {
        ui.label("How many");
        for count in [0, 1, 2, 3, 5, 8, 12, Bots::MOST] {
            ui.selectable_value(&mut bots.count, count, count.to_string());
        }
    });
    ui.horizontal(|ui| {
        ui.label("How good");
        for skill in Habit::RIVALS {
            ui.selectable_value(&mut bots.skill, skill, crate::task::sentence(skill.word()));
        }
    });
    bots.troop.set(bots.count, bots.skill);
    bots.troop
        .trouble()
        .into_iter()
        .for_each(|it| _ = ui.colored_label(WARNING, crate::task::sentence(&it)));
}
