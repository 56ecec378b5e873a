//! Which way the player faces, and the ways to the nearest ruin and to where they last died.

use super::canvas::Canvas;
use crate::theme::{ACCENT, DIM, PLATE, WARNING};
use bevy_egui::egui::{Align2, Color32, Stroke, vec2};
use ravelin::client::Session;
use ravelin::sim::glam::{Vec3, Vec3Swizzles};
use ravelin::sim::world::ChunkPos;
use ravelin::sim::{Angle, Look};

const HALF_WIDTH: f32 = 170.0;

pub(crate) fn nearest_ruin(session: &Session) -> Option<Vec3> {
    let (scene, feet) = (session.scene(), session.body().position);
    let ruins =
        scene.props().filter(|it| it.prop.rooted && scene.content()[it.prop.kind].work.is_none());
    ruins.map(|it| it.centre()).min_by_key(|it| it.distance(feet) as u32)
}

/// Where the player's things fell, until those are gone or the player has been back.
#[derive(Default)]
pub(crate) struct Compass(Option<Vec3>);

impl Compass {
    pub fn follow(&mut self, session: &Session) {
        let body = session.body();
        let mut lies_there = false;
        if let Some(at) =
            self.0.filter(|&it| session.scene().world().chunk(ChunkPos::of_point(it)).is_some())
        {
            let remains = session.game().content().combat.remains;
            session.scene().items_near(at - 2.0, at + 2.0, |_, it| {
                lies_there |= Some(it.stack.item) == remains
            });
            self.0.take_if(|_| !lies_there);
        }
        self.0 = if body.dead {
            Some(body.position)
        } else {
            self.0.filter(|it| it.distance(body.position) > 4.0)
        };
    }

    pub fn show(&self, canvas: &Canvas, session: &Session, look: Look) {
        let strip = canvas.rect(
            Align2::CENTER_TOP,
            [-HALF_WIDTH - 10.0, 6.0],
            [2.0 * HALF_WIDTH + 20.0, 18.0],
        );
        canvas.painter.rect_filled(strip, 9.0, PLATE.gamma_multiply(0.7));
        // Half a turn fits across it.
        let across = |to: Angle| f32::from(to.0.wrapping_sub(look.yaw.0) as i16) / 16_384.0;
        let at = |share: f32| strip.center() + vec2(share.clamp(-1.0, 1.0) * HALF_WIDTH, 0.0);
        for (step, share) in
            (0..16).map(|step| (step, across(Angle(step << 12)))).filter(|it| it.1.abs() < 1.0)
        {
            match step % 4 {
                0 => canvas.text(
                    at(share),
                    Align2::CENTER_CENTER,
                    ["N", "E", "S", "W"][usize::from(step / 4)],
                    12.0,
                    Color32::WHITE,
                ),
                _ => {
                    _ = canvas.painter.line_segment(
                        [at(share) - vec2(0.0, 3.0), at(share) + vec2(0.0, 3.0)],
                        Stroke::new(1.0, DIM),
                    )
                }
            }
        }
        let feet = session.body().position;
        let ruin = nearest_ruin(session).filter(|it| it.distance(feet) > 15.0);
        let marks = [(self.0, "Your things", WARNING), (ruin, "Ruin", ACCENT)];
        if let Some((place, name, colour)) =
            marks.into_iter().find_map(|it| Some((it.0?, it.1, it.2)))
        {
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
