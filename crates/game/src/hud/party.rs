//! Where the rest of the party are, however far away.

use crate::base::to_bevy;
use crate::ui::{Canvas, Viewpoint};
use bevy_egui::egui::{Align2, Color32};
use ravelin::client::Session;
use ravelin::sim::glam::Vec3;

pub(super) const FRIEND: Color32 = Color32::from_rgb(130, 235, 200);

/// With more allies than this, their names would hide the fight, and each is only a dot in the world.
const MOST_NAMED: usize = 3;

pub(super) fn markers(canvas: &Canvas, session: &Session, viewpoint: Viewpoint) {
    let has_names = session.party().len() <= MOST_NAMED;
    for (row, ally) in (0..).zip(session.party()) {
        let seen = session
            .others()
            .find(|other| other.name == Some(&ally.name))
            .map(|other| other.position);
        let position = seen.or(ally.position.map(|point| point.as_vec3()));
        let whereabouts = position.map_or("away".to_owned(), |point| {
            format!("{:.0} m", point.distance(session.body().position))
        });
        let text = format!("{} · {whereabouts}", ally.name);
        canvas.text(
            canvas.at(Align2::LEFT_CENTER, 14.0, -80.0 + 15.0 * row as f32),
            Align2::LEFT_CENTER,
            &text,
            12.0,
            FRIEND,
        );
        if let Some(at) =
            position.and_then(|point| canvas.project(viewpoint, to_bevy(point + Vec3::Y * 2.5)))
        {
            canvas.painter.circle_filled(at, 3.0, FRIEND);
            if !has_names {
                continue;
            }
            canvas.text(
                at - bevy_egui::egui::vec2(0.0, 5.0),
                Align2::CENTER_BOTTOM,
                &text,
                10.0,
                FRIEND,
            );
        }
    }
}
