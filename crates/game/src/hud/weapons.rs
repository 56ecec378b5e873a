//! The weapon in hand.

use crate::base::to_bevy;
use crate::ui::{ACCENT, Canvas, Viewpoint};
use bevy_egui::egui::{Align2, Color32, Stroke, Vec2};
use ravelin::client::{Session, Tools, View};
use ravelin::sim::Ray;

pub(super) const HURT: Color32 = Color32::from_rgb(255, 70, 60);

/// Ammunition, the spread, and where the shot would really stop if the muzzle is blocked.
pub(super) fn weapon(
    canvas: &Canvas,
    session: &Session,
    tools: &Tools,
    view: View,
    viewpoint: Viewpoint,
) {
    let content = session.game().content();
    let body = session.body();
    let held = tools.hand().stack(session.inventory());
    let Some((stack, weapon)) =
        held.and_then(|(_, stack)| Some((stack, content.weapon(stack.item)?)))
    else {
        return;
    };
    let spare =
        weapon.ammo.map_or(String::new(), |ammo| format!(" / {}", session.inventory().count(ammo)));
    let colour = if weapon.rounds(stack) == 0 { HURT } else { Color32::WHITE };
    canvas.text(
        canvas.at(Align2::RIGHT_BOTTOM, -268.0, -26.0),
        Align2::RIGHT_BOTTOM,
        &format!("{}{spare}", weapon.rounds(stack)),
        22.0,
        colour,
    );

    let centre = canvas.at(Align2::CENTER_CENTER, 0.0, 0.0);
    let radius = weapon.cone_deg(body).to_radians().tan()
        * viewpoint.camera.clip_from_view().y_axis.y
        * canvas.painter.clip_rect().height()
        / 2.0;
    canvas.painter.circle_stroke(centre, radius, Stroke::new(1.0, Color32::from_white_alpha(130)));

    let aimed = view.ray().at(session
        .raycast(view.ray(), weapon.range_m)
        .map_or(weapon.range_m, |hit| hit.distance_m));
    let shot = Ray::new(body.eye(), view.converged(session, weapon.range_m));
    let blocked = session.scene().raycast(shot, aimed.distance(body.eye()) - 1.0);
    if let Some(at) =
        blocked.and_then(|hit| canvas.project(viewpoint, to_bevy(shot.at(hit.distance_m))))
    {
        let reach = Vec2::splat(5.0);
        let stroke = Stroke::new(2.0, HURT);
        canvas.painter.circle_stroke(at, 7.0, stroke);
        canvas.painter.line_segment([at - reach, at + reach], stroke);
    }
}

/// Black around a round window, with fine lines across that.
pub(super) fn scope(canvas: &Canvas) {
    let (centre, radius) = (canvas.screen.center(), canvas.screen.height() * 0.46);
    let cover = canvas.screen.size().length() / 2.0;
    canvas.painter.circle_stroke(centre, radius, Stroke::new(cover, Color32::BLACK));
    for arm in [Vec2::X, -Vec2::X, Vec2::Y, -Vec2::Y] {
        for (from, width) in [(0.03, 1.0), (0.55, 3.5)] {
            let ends = [from, 1.0].map(|share| centre + arm * radius * share);
            canvas.painter.line_segment(ends, Stroke::new(width, Color32::BLACK));
        }
    }
}

/// A channel's progress.
pub(super) fn channel(canvas: &Canvas, session: &Session) {
    if let Some(channel) = session.body().channel() {
        let done = 1.0 - channel.left.0 as f32 / channel.length.0 as f32;
        canvas.bar(canvas.rect(Align2::CENTER_CENTER, [-50.0, 90.0], [100.0, 6.0]), done, ACCENT);
    }
}
