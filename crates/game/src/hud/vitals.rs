//! The crosshair, health and stamina.

use crate::ui::{ACCENT, Canvas};
use bevy_egui::egui::{Align2, Color32, Stroke, vec2};
use ravelin::client::Session;

pub(super) fn crosshair(canvas: &Canvas) {
    let centre = canvas.at(Align2::CENTER_CENTER, 0.0, 0.0);
    for (width, colour) in [(4.0, Color32::from_black_alpha(220)), (1.8, Color32::WHITE)] {
        for arm in [vec2(1.0, 0.0), vec2(-1.0, 0.0), vec2(0.0, 1.0), vec2(0.0, -1.0)] {
            let ends = [4.0 - width / 2.0, 7.5 + width / 2.0].map(|length| centre + arm * length);
            canvas.painter.line_segment(ends, Stroke::new(width, colour));
        }
    }
}

const CROSS: [&[[f32; 2]]; 2] = [
    &[[0.35, 0.0], [0.65, 0.0], [0.65, 1.0], [0.35, 1.0]],
    &[[0.0, 0.35], [1.0, 0.35], [1.0, 0.65], [0.0, 0.65]],
];
const SHIELD: [&[[f32; 2]]; 1] = [&[[0.1, 0.0], [0.9, 0.0], [0.9, 0.55], [0.5, 1.0], [0.1, 0.55]]];

pub(super) fn bars(canvas: &Canvas, session: &Session) {
    let content = session.game().content();
    let health = session.health();
    let most = session.stats().health;
    let row = |y: f32, icon: &[&[[f32; 2]]], value: u16, most: u16, colour| {
        let rect = canvas.rect(Align2::LEFT_BOTTOM, [20.0, y], [200.0, 17.0]);
        canvas.bar(rect, f32::from(value) / f32::from(most.max(1)), colour);
        for polygon in icon {
            canvas.polygon(
                canvas.rect(Align2::LEFT_BOTTOM, [25.0, y + 3.0], [11.0; 2]),
                polygon,
                Color32::WHITE,
            );
        }
        canvas.text(
            rect.left_center() + vec2(22.0, 0.0),
            Align2::LEFT_CENTER,
            &value.to_string(),
            14.0,
            Color32::WHITE,
        );
    };
    let colour = if health < most / 3 {
        Color32::from_rgb(220, 84, 60)
    } else {
        Color32::from_rgb(62, 168, 76)
    };
    row(-45.0, &CROSS, health, most, colour);
    if session.shield() > 0 {
        row(
            -67.0,
            &SHIELD,
            session.shield(),
            content.combat_rules().shield,
            Color32::from_rgb(56, 140, 235),
        );
    }
    canvas.bar(
        canvas.rect(Align2::LEFT_BOTTOM, [20.0, -23.0], [200.0, 4.0]),
        session.body().stamina(content),
        ACCENT,
    );
    if session.zones().allowed(session.body().position).is_sheltered {
        let at = canvas.at(Align2::CENTER_BOTTOM, 0.0, -34.0);
        let (text, colour) = match session.body().exposed_for().0.div_ceil(ravelin::sim::TICK_HZ) {
            0 => ("Safe area: no fighting here".to_owned(), Color32::from_rgb(170, 240, 200)),
            seconds => (format!("You have attacked: not safe for {seconds} s"), crate::ui::WARNING),
        };
        canvas.text(at, Align2::CENTER_BOTTOM, &text, 12.0, colour);
    }
}
