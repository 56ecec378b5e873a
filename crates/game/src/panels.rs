//! The screens that open over the game, other than the inventory, as a table of contents.

mod chat;
mod crafting;
mod map;
mod sheet;

use crate::camera::Rig;
use crate::controls::{Panel, Pilot};
use crate::hud::{self, Canvas};
use crate::models::Models;
use crate::net::{Net, Tidings};
use crate::settings::SettingsFile;
use bevy::prelude::*;
use bevy_egui::egui::{self, Align2, Color32, Rect};
use bevy_egui::{EguiContexts, EguiPrimaryContextPass};

pub(crate) fn plugin(app: &mut App) {
    app.add_systems(EguiPrimaryContextPass, show.after(hud::draw).in_set(crate::Frame::Draw));
}

/// A panel in the middle of the screen, whose parts are placed from its top left corner.
struct Page<'a> {
    canvas: &'a Canvas,
    corner: [f32; 2],
    pointer: egui::Pos2,
    clicked: bool,
}

impl<'a> Page<'a> {
    fn open(canvas: &'a Canvas, title: &str, size: [f32; 2]) -> Self {
        let (pointer, clicked) = canvas.painter.ctx().input(|it| {
            (it.pointer.latest_pos().unwrap_or_default(), it.pointer.primary_clicked())
        });
        let page =
            Self { canvas, corner: [-size[0] / 2.0, -size[1] / 2.0 - 20.0], pointer, clicked };
        canvas.panel(page.rect([0.0, 0.0], size));
        page.text([16.0, 12.0], title, 18.0, Color32::WHITE);
        page
    }

    fn rect(&self, [x, y]: [f32; 2], size: [f32; 2]) -> Rect {
        self.canvas.rect(Align2::CENTER_CENTER, [self.corner[0] + x, self.corner[1] + y], size)
    }

    fn text(&self, at: [f32; 2], text: &str, size: f32, colour: Color32) {
        self.canvas.text(self.rect(at, [0.0; 2]).min, Align2::LEFT_TOP, text, size, colour);
    }

    /// Draws a plate, and says whether it has been clicked.
    fn button(&self, rect: Rect, selected: bool) -> bool {
        self.canvas.plate(rect, selected || rect.contains(self.pointer));
        self.clicked && rect.contains(self.pointer)
    }
}

fn show(
    mut contexts: EguiContexts,
    (mut log, mut chart, mut book, mut sheet): (
        Local<chat::Log>,
        Local<map::Chart>,
        Local<crafting::Book>,
        Local<sheet::Sheet>,
    ),
    (mut net, mut pilot, mut models): (ResMut<Net>, ResMut<Pilot>, ResMut<Models>),
    (rig, tidings, time, file): (Res<Rig>, Res<Tidings>, Res<Time>, Res<SettingsFile>),
) -> Result {
    let canvas = Canvas::new(contexts.ctx_mut()?);
    if net.is_added() {
        (*log, *book, *sheet) = Default::default();
    }
    if let Some(line) =
        log.show(&canvas, &tidings, pilot.panel == Some(Panel::Chat), time.delta_secs())
    {
        net.session_mut().say(&line);
        pilot.panel = None;
    }
    let session = net.session();
    let intent = match pilot.panel {
        Some(Panel::Character) => sheet.show(&canvas, session, &file.settings.keys),
        Some(Panel::Crafting) => book.show(&canvas, session, &mut models),
        _ => None,
    };
    chart.show(&canvas, session, pilot.panel == Some(Panel::Map), time.delta_secs());
    let view = rig.view(session, pilot.look());
    if let Some(intent) = intent {
        pilot.tools.push(intent, view);
    }
    Ok(())
}
