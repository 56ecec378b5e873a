//! The text, bars, countdowns, banners, markers and keys that the server describes.

use crate::base::to_bevy;
use crate::config::Settings;
use crate::ui::{ACCENT, Canvas, Viewpoint};
use bevy_egui::egui::{Align2, Color32, Stroke, vec2};
use ravelin::client::Session;
use ravelin::sim::glam::Vec3;
use ravelin::sim::screens::Widget;

const ROW: f32 = 20.0;

pub(super) fn show(canvas: &Canvas, session: &Session, settings: &Settings, viewpoint: Viewpoint) {
    let (now, mut row) = (session.tick(), -110.0);
    let mut next_row = || {
        row += ROW;
        row
    };
    let line = |y, text: &str| {
        canvas.text(
            canvas.at(Align2::RIGHT_CENTER, -16.0, y),
            Align2::RIGHT_CENTER,
            text,
            14.0,
            Color32::WHITE,
        )
    };
    let mut banner_y = 110.0;
    for (_, widget) in session.widgets() {
        match widget {
            Widget::Text(text) => line(next_row(), text),
            Widget::Countdown { label, ends_at } => {
                let seconds =
                    ends_at.0.saturating_sub(now.0).div_ceil(ravelin::sim::TICK_HZ.into());
                line(next_row(), &format!("{label} {}:{:02}", seconds / 60, seconds % 60));
            }
            &Widget::Bar { ref label, share, colour: [red, green, blue] } => {
                let y = next_row();
                let before = canvas.at(Align2::RIGHT_CENTER, -144.0, y);
                canvas.text(before, Align2::RIGHT_CENTER, label, 14.0, Color32::WHITE);
                canvas.bar(
                    canvas.rect(Align2::RIGHT_CENTER, [-136.0, y - 4.0], [120.0, 8.0]),
                    share,
                    Color32::from_rgb(red, green, blue),
                );
            }
            Widget::Banner { text, until } if *until > now => {
                canvas.text(
                    canvas.at(Align2::CENTER_TOP, 0.0, banner_y),
                    Align2::CENTER_TOP,
                    text,
                    34.0,
                    ACCENT,
                );
                banner_y += 42.0;
            }
            &Widget::Marker { ref label, position, colour: [red, green, blue] } => {
                let Some(at) = canvas.project(viewpoint, to_bevy(position + Vec3::Y * 2.5)) else {
                    continue;
                };
                let colour = Color32::from_rgb(red, green, blue);
                canvas.painter.circle(at, 5.0, colour, Stroke::new(1.5, Color32::BLACK));
                let text = format!("{label} {:.0} m", position.distance(session.body().position));
                canvas.text(at - vec2(0.0, 8.0), Align2::CENTER_BOTTOM, &text, 12.0, colour);
            }
            _ => {}
        }
    }
    for (_, label, binding) in settings.keys_of_game(session) {
        let Some(binding) = binding else { continue };
        let at = canvas.at(Align2::RIGHT_CENTER, -16.0, next_row());
        canvas.text(at, Align2::RIGHT_CENTER, label, 12.0, Color32::WHITE);
        let before = at - vec2(canvas.width(label, 12.0) + 6.0, 0.0);
        canvas.text(before, Align2::RIGHT_CENTER, &binding.to_string(), 12.0, ACCENT);
    }
}
