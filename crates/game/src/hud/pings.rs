//! The places that the party has pointed out lately.

use super::party::FRIEND;
use crate::base::to_bevy;
use crate::ui::{Canvas, INK, Viewpoint};
use bevy_egui::egui::{Align2, Stroke, vec2};
use ravelin::client::{News, Session};
use ravelin::sim::screens::Pinged;

const SHOWN_S: f32 = 10.0;
const MOST_PINGS: usize = 16;

/// Each with its age, and one at most for each player.
#[derive(Default)]
pub(super) struct Pings(Vec<(Pinged, f32)>);

impl Pings {
    pub fn show(
        &mut self,
        canvas: &Canvas,
        session: &Session,
        news: &[News],
        viewpoint: Viewpoint,
        seconds: f32,
    ) {
        let parcels = news
            .iter()
            .filter_map(|news| if let News::Message(parcel) = news { Some(parcel) } else { None });
        for ping in parcels.filter_map(|parcel| parcel.read::<Pinged>()) {
            self.0.retain(|(old, _)| old.0 != ping.0);
            self.0.insert(0, (ping, 0.0));
        }
        self.0.truncate(MOST_PINGS);
        self.0.retain_mut(|(Pinged(name, point), age_s)| {
            if let Some(at) = canvas.project(viewpoint, to_bevy(*point)) {
                canvas.painter.circle(at, 5.0, FRIEND, Stroke::new(1.5, INK));
                canvas.painter.circle_stroke(
                    at,
                    8.0 + 10.0 * age_s.fract(),
                    Stroke::new(2.0 - 2.0 * age_s.fract(), FRIEND),
                );
                let text = format!("{name} · {:.0} m", point.distance(session.body().position));
                canvas.text(at - vec2(0.0, 12.0), Align2::CENTER_BOTTOM, &text, 11.0, FRIEND);
            }
            *age_s += seconds;
            *age_s < SHOWN_S
        });
    }
}
