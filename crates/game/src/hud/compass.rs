//! The time, which way the player faces, and the ways to the nearest ruin and to where they last died.

use crate::ui::{ACCENT, Canvas, DIM, PLATE, WARNING, nearest_unlooted_ruin};
use bevy_egui::egui::{Align2, Color32, Stroke, vec2};
use ravelin::client::Session;
use ravelin::sim::glam::{Vec3, Vec3Swizzles};
use ravelin::sim::screens::Widget;
use ravelin::sim::world::ChunkPos;
use ravelin::sim::{Angle, Look};

const HALF_WIDTH: f32 = 170.0;

#[derive(Default)]
pub(super) struct Compass {
    /// Where the player's things fell, until those are gone or the player has been back.
    death_point: Option<Vec3>,
    /// Whether it has taken that over from before the player logged in.
    has_begun: bool,
}

/// Whether the player's remains lie near a point, or may do, since its chunk is out of view.
fn may_hold_remains(session: &Session, point: Vec3) -> bool {
    let scene = session.scene();
    let remains = session.game().content().combat_rules().remains;
    let mut found = false;
    if scene.world().chunk(ChunkPos::of_point(point)).is_none() {
        return true;
    }
    scene.items_near(point - 2.0, point + 2.0, |_, item| found |= Some(item.stack.item) == remains);
    found
}

impl Compass {
    pub fn follow(&mut self, session: &Session) {
        let body = session.body();
        if !std::mem::replace(&mut self.has_begun, true) {
            self.death_point = session.remains_at_login();
        }
        self.death_point = if body.dead {
            Some(body.position)
        } else {
            self.death_point.filter(|&point| {
                point.distance(body.position) > 4.0 && may_hold_remains(session, point)
            })
        };
    }

    pub fn show(&self, canvas: &Canvas, session: &Session, look: Look) {
        let strip = canvas.rect(
            Align2::CENTER_TOP,
            [-HALF_WIDTH - 10.0, 6.0],
            [2.0 * HALF_WIDTH + 20.0, 18.0],
        );
        canvas.painter.rect_filled(strip, 9.0, PLATE.gamma_multiply(0.7));
        let minutes = (session.time_of_day().hour() * 6.0) as u32 * 10;
        let clock = format!("{}:{:02}", minutes / 60, minutes % 60);
        canvas.text(
            strip.right_center() + vec2(8.0, 0.0),
            Align2::LEFT_CENTER,
            &clock,
            12.0,
            Color32::WHITE,
        );
        // Half a turn fits across it.
        let across = |to: Angle| f32::from(to.0.wrapping_sub(look.yaw.0) as i16) / 16_384.0;
        let at = |share: f32| strip.center() + vec2(share.clamp(-1.0, 1.0) * HALF_WIDTH, 0.0);
        // Sixteen marks make a whole turn, and every fourth is a letter.
        for step in 0..16 {
            let share = across(Angle(step << 12));
            if share.abs() >= 1.0 {
                continue;
            }
            if step % 4 == 0 {
                let letter = ["N", "E", "S", "W"][usize::from(step / 4)];
                canvas.text(at(share), Align2::CENTER_CENTER, letter, 12.0, Color32::WHITE);
            } else {
                let ends = [at(share) - vec2(0.0, 3.0), at(share) + vec2(0.0, 3.0)];
                canvas.painter.line_segment(ends, Stroke::new(1.0, DIM));
            }
        }
        let feet = session.body().position;
        for (_, widget) in session.widgets() {
            if let Widget::Marker { position, colour: [red, green, blue], .. } = *widget {
                let at = at(across(Angle::towards((position - feet).xz())));
                canvas.painter.circle_filled(at, 4.5, Color32::from_rgb(red, green, blue));
            }
        }
        let is_sandbox = session.game().content().game_name().is_none();
        let ruin =
            nearest_unlooted_ruin(session).filter(|ruin| is_sandbox && ruin.distance(feet) > 15.0);
        let things = self.death_point.map(|place| (place, "Your things", WARNING));
        if let Some((place, name, colour)) = things.or(ruin.map(|place| (place, "Ruin", ACCENT))) {
            let at = at(across(Angle::towards((place - feet).xz())));
            canvas.painter.circle_filled(at + vec2(0.0, 7.0), 3.5, colour);
            canvas.text(
                at + vec2(0.0, 11.0),
                Align2::CENTER_TOP,
                &format!("{name} {:.0} m", place.distance(feet)),
                11.0,
                colour,
            );
        }
    }
}
