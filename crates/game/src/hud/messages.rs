//! Words on screen: refusals, problems and figures.

use super::Canvas;
use super::Lens;
use crate::theme::{ACCENT, PLATE};
use bevy_egui::egui::{Align2, Color32, Rect};
use ravelin::client::News;

const TOAST_S: f32 = 2.0;

/// The latest refusal, and how long it still shows.
#[derive(Default)]
pub(crate) struct Toast(String, f32);

impl Toast {
    pub fn show(&mut self, canvas: &Canvas, news: &[News], seconds: f32) {
        self.1 -= seconds;
        for news in news {
            match news {
                News::Refused(refusal) => *self = Self(refusal.to_string(), TOAST_S),
                News::Remark(remark) => *self = Self((*remark).to_owned(), TOAST_S),
                _ => {}
            }
        }
        if self.1 > 0.0 {
            let middle = canvas.at(Align2::CENTER_CENTER, 0.0, 160.0);
            canvas.plate(
                Rect::from_center_size(middle, [canvas.width(&self.0, 15.0) + 24.0, 26.0].into()),
                false,
            );
            canvas.text(middle, Align2::CENTER_CENTER, &self.0, 15.0, ACCENT);
        }
    }
}

pub(super) fn loading(canvas: &Canvas, progress: f32) {
    canvas.painter.rect_filled(canvas.painter.clip_rect(), 0.0, Color32::from_rgb(24, 34, 52));
    let above = canvas.at(Align2::CENTER_CENTER, 0.0, -22.0);
    canvas.text(above, Align2::CENTER_CENTER, "Loading the world…", 20.0, Color32::WHITE);
    canvas.bar(canvas.rect(Align2::CENTER_CENTER, [-150.0, 0.0], [300.0, 10.0]), progress, ACCENT);
}

/// Why the content was not reloaded.
pub(super) fn problem(canvas: &Canvas, text: &str) {
    let lines: Vec<&str> =
        ["The content was not reloaded:"].into_iter().chain(text.lines().take(8)).collect();
    canvas.panel(canvas.rect(
        Align2::CENTER_TOP,
        [-380.0, 8.0],
        [760.0, 12.0 + 14.0 * lines.len() as f32],
    ));
    canvas.text(
        canvas.at(Align2::CENTER_TOP, -370.0, 14.0),
        Align2::LEFT_TOP,
        &lines.join("\n"),
        12.0,
        ACCENT,
    );
}

/// Words at points in the world.
pub(super) fn labels(canvas: &Canvas, labels: &[(bevy::math::Vec3, String, f32)], lens: Lens) {
    // One bullet's points all lie along the line of sight, so their words stand in a column.
    let shown =
        labels.iter().filter_map(|(point, text, _)| Some((canvas.project(lens, *point)?, text)));
    for (row, (at, text)) in (0..12).zip(shown) {
        let words = canvas.at(Align2::CENTER_CENTER, 130.0, -110.0 + 14.0 * row as f32);
        canvas.painter.line_segment([at, words], (0.5, Color32::from_white_alpha(120)));
        canvas.painter.circle_filled(at, 2.5, ACCENT);
        canvas.text(words, Align2::LEFT_CENTER, text, 11.0, Color32::WHITE);
    }
}

pub(super) fn stats(canvas: &Canvas, lines: &[String]) {
    let plate =
        canvas.rect(Align2::LEFT_TOP, [8.0, 28.0], [190.0, 10.0 + 14.0 * lines.len() as f32]);
    canvas.painter.rect_filled(plate, 4.0, PLATE);
    for (row, line) in (0..).zip(lines) {
        let at = canvas.at(Align2::LEFT_TOP, 15.0, 33.0 + 14.0 * row as f32);
        canvas.text(at, Align2::LEFT_TOP, line, 11.0, Color32::WHITE);
    }
}
