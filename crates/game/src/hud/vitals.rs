//! The crosshair, health and stamina.

use super::canvas::{ACCENT, Canvas};
use bevy_egui::egui::{Align2, Color32, Stroke, vec2};
use ravelin::client::Session;

pub(super) fn crosshair(canvas: &Canvas) {
    let centre = canvas.at(Align2::CENTER_CENTER, 0.0, 0.0);
    for (width, colour) in [(3.0, Color32::from_black_alpha(120)), (1.4, Color32::WHITE)] {
        for arm in [vec2(1.0, 0.0), vec2(-1.0, 0.0), vec2(0.0, 1.0), vec2(0.0, -1.0)] {
            let ends = [3.0, 8.0].map(|length| centre + arm * length * canvas.unit);
            canvas.painter.line_segment(ends, Stroke::new(width * canvas.unit, colour));
        }
    }
}

pub(super) fn bars(canvas: &Canvas, session: &Session) {
    let content = session.game().content();
    let health = canvas.rect(Align2::LEFT_BOTTOM, [20.0, -48.0], [210.0, 17.0]);
    let share = f32::from(session.health()) / f32::from(session.stats().health);
    canvas.bar(health, share, Color32::from_rgb(72, 184, 72));
    let label = health.left_center() + vec2(6.0 * canvas.unit, 0.0);
    canvas.text(label, Align2::LEFT_CENTER, &session.health().to_string(), 14.0, Color32::WHITE);
    let shield = canvas.rect(Align2::LEFT_BOTTOM, [20.0, -61.0], [210.0, 8.0]);
    let share = f32::from(session.shield()) / f32::from(content.combat.shield.max(1));
    canvas.bar(shield, share, Color32::from_rgb(70, 160, 255));
    let stamina = canvas.rect(Align2::LEFT_BOTTOM, [20.0, -25.0], [210.0, 6.0]);
    canvas.bar(stamina, session.body().stamina(content), ACCENT);
}
