//! The palette: a picture and a name for all that an editor can put down, and a search.

use super::catalogue::{self, Entry, GROUPS};
use crate::render::{MeshBuilder, ModelMeshes};
use crate::state::{LocalPlayer, Net, Panel};
use crate::ui::{Canvas, theme};
use bevy::platform::collections::HashMap;
use bevy::prelude::{EulerRot, Local, Quat, Res, ResMut, Result};
use bevy_egui::EguiContexts;
use bevy_egui::egui::{self, Align2, Color32, FontId, Key, Rect, Sense, TextEdit, Ui, vec2};
use ravelin::client::{Held, Session};
use ravelin::sim::building::MaterialId;
use ravelin::sim::maps::ObjectKind;

const COLUMNS: usize = 8;
const TILE: egui::Vec2 = vec2(84.0, 90.0);
const HEIGHT: f32 = 400.0;
const GAP: f32 = 4.0;

#[derive(Default)]
pub(super) struct Palette {
    /// Made as it opens, and `None` while it is closed.
    entries: Option<Vec<Entry>>,
    /// By the entry's place, on first use.
    pictures: HashMap<usize, MeshBuilder>,
    search: String,
    group: Option<&'static str>,
}

pub(super) fn show(
    mut contexts: EguiContexts,
    mut palette: Local<Palette>,
    mut player: ResMut<LocalPlayer>,
    mut models: ResMut<ModelMeshes>,
    net: Res<Net>,
) -> Result {
    let session = net.session();
    player.panel.take_if(|panel| *panel == Panel::Palette && !session.is_editing_map());
    if player.panel != Some(Panel::Palette) {
        palette.entries = None;
        return Ok(());
    }
    // The key that opens it must not also be typed into it.
    if palette.entries.is_none() {
        *palette = Palette {
            entries: Some(catalogue::entries(session)),
            group: palette.group,
            ..Palette::default()
        };
        return Ok(());
    }
    let material = player.tools.map.material;
    let chosen = egui::Area::new("palette".into()).anchor(Align2::CENTER_CENTER, [0.0; 2]).show(
        contexts.ctx_mut()?,
        |ui| {
            theme::frame().show(ui, |ui| palette.contents(ui, session, material, &mut models)).inner
        },
    );
    if let Some(held) = chosen.inner {
        player.tools.map.hold(Some(held));
        player.panel = None;
    }
    Ok(())
}

impl Palette {
    /// Returns what has been chosen.
    fn contents(
        &mut self,
        ui: &mut Ui,
        session: &Session,
        material: MaterialId,
        models: &mut ModelMeshes,
    ) -> Option<Held> {
        let edit = TextEdit::singleline(&mut self.search)
            .hint_text("Type to search. Enter takes the first");
        let width = 110.0 + COLUMNS as f32 * (TILE.x + GAP) + 12.0;
        ui.add(edit.char_limit(60).margin(6).desired_width(width - 12.0)).request_focus();
        let found = self.found();
        let entries = self.entries.as_ref().expect("it is open");
        let mut chosen =
            found.first().copied().filter(|_| ui.input(|input| input.key_pressed(Key::Enter)));
        ui.horizontal_top(|ui| {
            ui.vertical(|ui| {
                ui.spacing_mut().item_spacing.y = 5.0;
                for group in [None].into_iter().chain(GROUPS.map(Some)) {
                    let button =
                        egui::Button::new(group.unwrap_or("All")).selected(self.group == group);
                    if ui.add_sized([102.0, 28.0], button).clicked() {
                        (self.group, self.search) = (group, String::new());
                    }
                }
            });
            ui.vertical(|ui| {
                ui.set_min_size(vec2(width - 110.0, HEIGHT));
                ui.spacing_mut().item_spacing = vec2(GAP, GAP);
                if found.is_empty() {
                    ui.weak(if self.search.is_empty() {
                        "There are none"
                    } else {
                        "Nothing has that name"
                    });
                }
                let scrolling = egui::ScrollArea::vertical().max_height(HEIGHT).auto_shrink(false);
                scrolling.show_rows(ui, TILE.y, found.len().div_ceil(COLUMNS), |ui, rows| {
                    for row in found.chunks(COLUMNS).take(rows.end).skip(rows.start) {
                        ui.horizontal(|ui| {
                            for &index in row {
                                let entry = &entries[index];
                                let make =
                                    || catalogue::mesh_of(&entry.held, material, session, models);
                                let picture = self.pictures.entry(index).or_insert_with(make);
                                if tile(ui, entry, picture, session, models) {
                                    chosen = Some(index);
                                }
                            }
                        });
                    }
                });
            });
        });
        chosen.map(|index| entries[index].held.clone())
    }

    /// The places of the entries to show. A search looks in every group, and the closest names come first.
    fn found(&self) -> Vec<usize> {
        let (entries, search) =
            (self.entries.as_ref().expect("it is open"), self.search.trim().to_lowercase());
        let is_found = |entry: &Entry| {
            let text = format!("{} {}", entry.name, entry.group).to_lowercase();
            match search.is_empty() {
                true => self.group.is_none_or(|group| group == entry.group),
                false => search.split_whitespace().all(|word| text.contains(word)),
            }
        };
        let mut found =
            Vec::from_iter((0..entries.len()).filter(|&index| is_found(&entries[index])));
        found.sort_by_cached_key(|&index| {
            let name = entries[index].name.to_lowercase();
            (name != search, !name.starts_with(&search), !name.contains(&search))
        });
        found
    }
}

/// Returns whether it has been clicked.
fn tile(
    ui: &mut Ui,
    entry: &Entry,
    picture: &MeshBuilder,
    session: &Session,
    models: &mut ModelMeshes,
) -> bool {
    let (rect, response) = ui.allocate_exact_size(TILE, Sense::CLICK);
    let canvas = Canvas { painter: ui.painter_at(rect), screen: rect };
    canvas.painter.rect_filled(rect, 4.0, theme::RAISED);
    if response.hovered() {
        canvas.plate(rect, true);
    }
    let square = Rect::from_center_size(rect.center_top() + vec2(0.0, 32.0), vec2(52.0, 52.0));
    let content = session.game().content();
    let item = match &entry.held {
        Held::Object(object) if matches!(object.kind, ObjectKind::Item | ObjectKind::Placed) => {
            content.item_id(&object.id)
        }
        _ => None,
    };
    match item {
        Some(item) => canvas.icon(square, content, models, &content[item]),
        // From the front, which is north, but for pieces, whose front is towards their builder.
        None if matches!(entry.held, Held::Piece(_)) => {
            canvas.triangles(square, picture, three_quarters(-0.5))
        }
        None => canvas.triangles(square, picture, three_quarters(2.3)),
    }
    let mut job = egui::text::LayoutJob::simple(
        entry.name.clone(),
        FontId::proportional(11.0),
        Color32::WHITE,
        TILE.x - 6.0,
    );
    (job.halign, job.wrap.max_rows) = (egui::Align::Center, 2);
    canvas.painter.galley(
        rect.center_bottom() - vec2(0.0, 29.0),
        canvas.painter.layout_job(job),
        Color32::WHITE,
    );
    response.clicked()
}

fn three_quarters(yaw: f32) -> Quat {
    Quat::from_euler(EulerRot::XYZ, 0.45, yaw, 0.0)
}
