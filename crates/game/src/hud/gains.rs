//! What the player has just gathered, made or picked up.

use super::canvas::Canvas;
use crate::models::Models;
use bevy_egui::egui::{Align2, Color32, vec2};
use ravelin::client::Session;
use ravelin::sim::Inventory;
use ravelin::sim::content::ItemId;

const SHOWN_S: f32 = 3.0;
const MOST_LINES: usize = 6;

#[derive(Default)]
pub(crate) struct Gains {
    last: Option<Inventory>,
    /// Newest first, each with its count and the seconds that it has left.
    lines: Vec<(ItemId, u32, f32)>,
}

impl Gains {
    pub fn show(&mut self, canvas: &Canvas, session: &Session, models: &mut Models, seconds: f32) {
        let (inventory, content) = (session.inventory(), session.game().content());
        if let Some(last) = self.last.replace(inventory.clone()).filter(|it| it != inventory) {
            let mut items: Vec<ItemId> = inventory.stacks().map(|it| it.1.item).collect();
            items.sort_unstable();
            items.dedup();
            for item in items.into_iter().filter(|&it| inventory.count(it) > last.count(it)) {
                let earlier: u32 =
                    self.lines.extract_if(.., |it| it.0 == item).map(|it| it.1).sum();
                self.lines
                    .insert(0, (item, earlier + inventory.count(item) - last.count(item), SHOWN_S));
            }
        }
        self.lines.truncate(MOST_LINES);
        for (row, (item, count, left_s)) in (0..).zip(&mut self.lines) {
            let rect =
                canvas.rect(Align2::RIGHT_BOTTOM, [-42.0, -178.0 - 25.0 * row as f32], [22.0; 2]);
            canvas.icon(rect, content, models, &content[*item]);
            let text = format!("+{count} {}", content[*item].name);
            canvas.text(
                rect.left_center() - vec2(6.0, 0.0),
                Align2::RIGHT_CENTER,
                &text,
                14.0,
                Color32::WHITE,
            );
            *left_s -= seconds;
        }
        self.lines.retain(|it| it.2 > 0.0);
    }
}
