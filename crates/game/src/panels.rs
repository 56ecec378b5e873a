//! The screens that open over the game and take the mouse, as a table of contents.
//!
//! ```text
//! layer: chat crafting described inventory map sheet
//! ```

mod chat;
mod crafting;
mod described;
mod inventory;
mod map;
mod sheet;

use crate::config::SettingsFile;
use crate::render::ModelMeshes;
use crate::state::{CameraRig, FrameNews, LocalPlayer, Net, Panel};
use crate::ui::{Canvas, UiLayer};
use bevy::prelude::*;
use bevy_egui::egui::{self, Align2, Color32, Rect};
use bevy_egui::{EguiContexts, EguiPrimaryContextPass};

pub(crate) fn plugin(app: &mut App) {
    app.add_plugins(inventory::plugin)
        .add_systems(EguiPrimaryContextPass, show.in_set(UiLayer::Screens));
}

/// A panel in the middle of the screen, whose parts are placed from its top left corner.
struct Layout<'a> {
    canvas: &'a Canvas,
    corner: [f32; 2],
    pointer: egui::Pos2,
    clicked: bool,
}

impl<'a> Layout<'a> {
    fn open(canvas: &'a Canvas, title: &str, size: [f32; 2]) -> Self {
        let (pointer, clicked) = canvas.painter.ctx().input(|input| {
            (input.pointer.latest_pos().unwrap_or_default(), input.pointer.primary_clicked())
        });
        let layout =
            Self { canvas, corner: [-size[0] / 2.0, -size[1] / 2.0 - 20.0], pointer, clicked };
        canvas.panel(layout.rect([0.0, 0.0], size));
        layout.text([16.0, 12.0], title, 18.0, Color32::WHITE);
        layout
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

/// What each panel remembers from one frame to the next.
#[derive(Default)]
struct Panels {
    chat: chat::ChatPanel,
    crafting: crafting::CraftingPanel,
    described: described::DescribedScreen,
    map: map::MapPanel,
    sheet: sheet::CharacterSheet,
}

fn show(
    mut contexts: EguiContexts,
    mut panels: Local<Panels>,
    mut net: ResMut<Net>,
    mut player: ResMut<LocalPlayer>,
    mut models: ResMut<ModelMeshes>,
    rig: Res<CameraRig>,
    frame_news: Res<FrameNews>,
    time: Res<Time>,
    file: Res<SettingsFile>,
) -> Result {
    let canvas = Canvas::new(contexts.ctx_mut()?);
    if net.is_added() {
        *panels = Panels::default();
    }
    let Panels { chat, crafting, described, map, sheet } = &mut *panels;
    described.show(canvas.painter.ctx(), net.session_mut(), &mut models);
    if let Some(line) =
        chat.show(&canvas, &frame_news, player.panel == Some(Panel::Chat), time.delta_secs())
    {
        net.session_mut().say(&line);
        player.panel = None;
    }
    let (session, seconds) = (net.session(), time.delta_secs());
    if player.panel != Some(Panel::Crafting) {
        crafting.close();
    }
    let intent = match player.panel {
        Some(Panel::Character) => sheet.show(&canvas, session, &file.settings.keys),
        Some(Panel::Crafting) => crafting.show(canvas.painter.ctx(), session, &mut models, seconds),
        _ => None,
    };
    player.is_typing = crafting.is_typing;
    if frame_news.restarted() {
        *map = default();
    }
    map.follow(&net, &file, seconds);
    map.show(&canvas, session, player.panel == Some(Panel::Map), seconds);
    let view = rig.view(session, player.look());
    if let Some(intent) = intent {
        player.tools.push(intent, view);
    }
    Ok(())
}
