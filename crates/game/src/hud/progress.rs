//! The experience bar, powers, the level-up notice and the death screen.

use super::Canvas;
use crate::controls::{Bindings, Control};
use crate::theme::ACCENT;
use bevy_egui::egui::{Align2, Color32, vec2};
use ravelin::client::{News, Session};
use ravelin::sim::TICK_SECONDS;
use ravelin::sim::weapons::Effect;

pub(crate) const EXPERIENCE: Color32 = Color32::from_rgb(186, 140, 255);
const NOTICE_S: f32 = 5.0;

/// What still shows, each with the seconds that it has left.
#[derive(Default)]
pub(crate) struct Notices {
    level: (u8, f32),
    earned: (u32, f32),
    killer: Option<String>,
    dead_s: f32,
}

impl Notices {
    pub(super) fn show(
        &mut self,
        canvas: &Canvas,
        session: &Session,
        news: &[News],
        keys: &Bindings,
        seconds: f32,
    ) {
        (self.level.1, self.earned.1) = (self.level.1 - seconds, self.earned.1 - seconds);
        for news in news {
            match *news {
                News::Levelled(level) => self.level = (level, NOTICE_S),
                News::Effect(Effect::Earned(experience)) => self.earned = (experience, 2.0),
                News::Effect(Effect::Died(victim, by, _)) if victim == session.character() => {
                    self.killer = by.and_then(|it| session.name_of(it)).map(str::to_owned)
                }
                _ => {}
            }
        }
        let line = |y, text: &str, size, colour| {
            canvas.text(
                canvas.at(Align2::CENTER_CENTER, 0.0, y),
                Align2::CENTER_CENTER,
                text,
                size,
                colour,
            )
        };
        if self.earned.1 > 0.0 {
            line(
                -70.0 + 12.0 * self.earned.1,
                &format!("+{} experience", self.earned.0),
                14.0,
                EXPERIENCE.gamma_multiply(self.earned.1.min(1.0)),
            );
        }
        if self.level.1 > 0.0 {
            let fade = self.level.1.min(1.0);
            line(-150.0, &format!("Level {}", self.level.0), 38.0, ACCENT.gamma_multiply(fade));
            line(
                -118.0,
                &news_of_level(session, self.level.0, keys),
                14.0,
                Color32::WHITE.gamma_multiply(fade),
            );
        }
        self.dead_s = if session.body().dead { self.dead_s + seconds } else { 0.0 };
        if session.body().dead {
            let rules = &session.game().content().combat;
            canvas.painter.rect_filled(
                canvas.painter.clip_rect(),
                0.0,
                Color32::from_rgba_unmultiplied(40, 4, 6, 170),
            );
            line(-70.0, "You died", 42.0, Color32::WHITE);
            self.killer
                .iter()
                .for_each(|name| line(-30.0, &format!("Killed by {name}"), 16.0, Color32::WHITE));
            if rules.drop_on_death && rules.remains.is_some() {
                line(
                    0.0,
                    "What you carried lies where you fell. You keep your level and what you wear.",
                    13.0,
                    Color32::WHITE,
                );
            }
            let left_s = (rules.respawn.0 as f32 * TICK_SECONDS - self.dead_s).ceil().max(1.0);
            line(34.0, &format!("Back in {left_s}"), 18.0, ACCENT);
        }
    }
}

fn news_of_level(session: &Session, level: u8, keys: &Bindings) -> String {
    let content = session.game().content();
    let power = session
        .progress()
        .powers(content)
        .find(|it| it.1 == level)
        .map(|it| format!(" · new power: {}", content[it.0].name));
    let recipes = content.recipes().filter(|it| it.level == level).count();
    let recipes = (recipes > 0)
        .then(|| format!(" · {recipes} new recipes [{}]", keys.label(Control::Crafting)));
    let choice = (session.progress().vocation.is_none() && content.progress.vocations)
        .then(|| format!(" · choose a vocation [{}]", keys.label(Control::Character)));
    [Some(format!("{} health", session.stats().health)), power, recipes, choice]
        .into_iter()
        .flatten()
        .collect()
}

/// The share of the way to the next level, and that in words.
pub(crate) fn towards_next_level(session: &Session) -> (f32, String) {
    let experience = session.progress().experience;
    match session.game().content().progress.span(experience) {
        (from, Some(to)) => (
            (experience - from) as f32 / (to - from) as f32,
            format!("{} / {}", experience - from, to - from),
        ),
        (_, None) => (1.0, "the highest".to_owned()),
    }
}

pub(super) fn bars(canvas: &Canvas, session: &Session, keys: &Bindings) {
    let (content, (share, words)) = (session.game().content(), towards_next_level(session));
    let bar = canvas.rect(Align2::CENTER_BOTTOM, [-150.0, -14.0], [300.0, 4.0]);
    canvas.bar(bar, share, EXPERIENCE);
    canvas.text(
        bar.left_top() - vec2(0.0, 3.0),
        Align2::LEFT_BOTTOM,
        &format!("Level {}", session.stats().level),
        11.0,
        Color32::WHITE,
    );
    canvas.text(
        bar.right_top() - vec2(0.0, 3.0),
        Align2::RIGHT_BOTTOM,
        &words,
        10.0,
        Color32::WHITE,
    );
    for ((index, control), (id, _, reached)) in
        (0..).zip(Control::POWERS).zip(session.progress().powers(content))
    {
        if reached {
            let (rect, power) = (
                canvas.rect(
                    Align2::CENTER_BOTTOM,
                    [-126.0 + 86.0 * index as f32, -76.0],
                    [80.0, 24.0],
                ),
                &content[id],
            );
            let left = session.body().cooldown(id.cooldown_key()).0;
            canvas.plate(rect, left == 0);
            let text = if left == 0 {
                format!("{}  {}", keys.label(control), power.name)
            } else {
                format!("{:.0} s", (left as f32 * TICK_SECONDS).ceil())
            };
            canvas.text(rect.center(), Align2::CENTER_CENTER, &text, 11.0, Color32::WHITE);
        }
    }
}
