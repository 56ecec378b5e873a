//! A fight on the HUD. Markers and numbers come only from hits that the server has confirmed.

use super::Canvas;
use super::Lens;
use crate::theme::ACCENT;
use crate::to_bevy;
use bevy::prelude::Vec3;
use bevy_egui::egui::{Align2, Color32, Stroke, Vec2, vec2};
use ravelin::client::{News, Session, Tools, View};
use ravelin::sim::weapons::{BodyPart, Effect, Struck};
use ravelin::sim::{Look, Ray};

const HURT: Color32 = Color32::from_rgb(255, 70, 60);
const MAX_MARKS: usize = 40;

enum Mark {
    Hit(Struck),
    Hurt(ravelin::sim::glam::Vec3),
    Death(String),
}

/// What has happened lately, each with its age.
#[derive(Default)]
pub(crate) struct Marks(Vec<(Mark, f32)>);

impl Marks {
    pub(super) fn show(
        &mut self,
        canvas: &Canvas,
        session: &Session,
        news: &[News],
        lens: Lens,
        seconds: f32,
    ) {
        self.0.extend(news.iter().filter_map(|news| Some((mark(session, news)?, 0.0))));
        self.0.drain(..self.0.len().saturating_sub(MAX_MARKS));
        let (centre, mut feed_row) = (canvas.at(Align2::CENTER_CENTER, 0.0, 0.0), 0.0);
        self.0.retain_mut(|(mark, age_s)| {
            let lasts_s = if matches!(mark, Mark::Death(_)) { 6.0 } else { 1.2 };
            let fade =
                |colour: Color32| colour.gamma_multiply(((lasts_s - *age_s) * 3.0).clamp(0.0, 1.0));
            match mark {
                Mark::Hit(struck) => {
                    let colour =
                        if struck.part == BodyPart::Head { ACCENT } else { Color32::WHITE };
                    for arm in [vec2(1.0, 1.0), vec2(1.0, -1.0), vec2(-1.0, 1.0), vec2(-1.0, -1.0)]
                        .into_iter()
                        .filter(|_| *age_s < 0.25)
                    {
                        let ends = [6.0, 12.0].map(|length| centre + arm * length);
                        canvas.painter.line_segment(ends, Stroke::new(2.0, colour));
                    }
                    if let Some(at) =
                        canvas.project(lens, to_bevy(struck.figure.chest()) + Vec3::Y * 0.6)
                    {
                        let at = at + vec2(26.0, -30.0 * *age_s);
                        canvas.text(
                            at,
                            Align2::LEFT_CENTER,
                            &struck.damage.to_string(),
                            20.0,
                            fade(colour),
                        );
                    }
                }
                Mark::Hurt(from) => {
                    let offset = (*from - session.body().position).with_y(0.0);
                    let bearing =
                        Look::along(offset).yaw.radians() - session.controls().look.yaw.radians();
                    // With no direction, as after a fall, the arc goes all the way round.
                    let half = if offset.length() < 0.3 { std::f32::consts::PI } else { 0.35 };
                    let point = |step: i32| {
                        centre + Vec2::angled(bearing + half * step as f32 / 12.0).rot90() * 90.0
                    };
                    canvas
                        .painter
                        .line((-12..=12).map(point).collect(), Stroke::new(6.0, fade(HURT)));
                }
                Mark::Death(line) => {
                    feed_row += 1.0;
                    canvas.text(
                        canvas.at(Align2::RIGHT_TOP, -16.0, 16.0 * feed_row),
                        Align2::RIGHT_TOP,
                        line,
                        13.0,
                        fade(Color32::WHITE),
                    );
                }
            }
            *age_s += seconds;
            *age_s < lasts_s
        });
    }
}

fn mark(session: &Session, news: &News) -> Option<Mark> {
    let name = |id| {
        if id == session.character() { "You" } else { session.name_of(id).unwrap_or("A monster") }
    };
    let News::Effect(effect) = news else { return None };
    Some(match *effect {
        Effect::Hit(struck) => Mark::Hit(struck),
        Effect::Hurt(from) => Mark::Hurt(from),
        Effect::Died(victim, None, _) => Mark::Death(format!("{} died", name(victim))),
        Effect::Died(victim, Some(by), weapon) => {
            let weapon = weapon
                .and_then(|it| session.game().content().item(it))
                .map_or("Melee", |it| &it.name);
            Mark::Death(format!("{}   [{weapon}]   {}", name(by), name(victim)))
        }
        _ => return None,
    })
}

/// Ammunition, the spread, and where the shot would really stop if the muzzle is blocked.
pub(super) fn weapon(canvas: &Canvas, session: &Session, tools: &Tools, view: View, lens: Lens) {
    let (content, body) = (session.game().content(), session.body());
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
        * lens.0.clip_from_view().y_axis.y
        * canvas.painter.clip_rect().height()
        / 2.0;
    canvas.painter.circle_stroke(centre, radius, Stroke::new(1.0, Color32::from_white_alpha(130)));

    let aimed = view.ray().at(session
        .raycast(view.ray(), weapon.range_m)
        .map_or(weapon.range_m, |hit| hit.distance_m));
    let shot = Ray::new(body.eye(), Look::along(aimed - body.eye()));
    let blocked = session.scene().raycast(shot, aimed.distance(body.eye()) - 1.0);
    if let Some(at) = blocked.and_then(|hit| canvas.project(lens, to_bevy(shot.at(hit.distance_m))))
    {
        let (reach, stroke) = (Vec2::splat(5.0), Stroke::new(2.0, HURT));
        canvas.painter.circle_stroke(at, 7.0, stroke);
        canvas.painter.line_segment([at - reach, at + reach], stroke);
    }
}

/// A channel's progress.
pub(super) fn state(canvas: &Canvas, session: &Session) {
    if let Some(channel) = session.body().channel() {
        let done = 1.0 - channel.left.0 as f32 / channel.length.0 as f32;
        canvas.bar(canvas.rect(Align2::CENTER_CENTER, [-50.0, 90.0], [100.0, 6.0]), done, ACCENT);
    }
}
