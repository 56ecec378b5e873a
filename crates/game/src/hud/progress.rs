//! The experience bar, powers, the level-up notice and the death screen.

use crate::config::{Bindings, Control};
use crate::ui::{ACCENT, Canvas, EXPERIENCE, towards_next_level};
use bevy_egui::egui::{Align2, Color32, vec2};
use ravelin::client::{News, Session};
use ravelin::sim::TICK_SECONDS;
use ravelin::sim::weapons::Effect;

const NOTICE_S: f32 = 5.0;

/// What is announced in the middle of the screen.
#[derive(Default)]
pub(super) struct Notices {
    new_level: u8,
    /// How long `new_level` still shows.
    level_left_s: f32,
    experience_earned: u32,
    /// How long `experience_earned` still shows.
    earned_left_s: f32,
    killer: Option<String>,
    /// How long the player has been dead.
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
        self.level_left_s -= seconds;
        self.earned_left_s -= seconds;
        for news in news {
            match *news {
                News::Levelled(level) => {
                    self.new_level = level;
                    self.level_left_s = NOTICE_S;
                }
                News::Effect(Effect::Earned(experience)) => {
                    self.experience_earned = experience;
                    self.earned_left_s = 2.0;
                }
                News::Effect(Effect::Died(victim, by, _)) if victim == session.character() => {
                    self.killer = by.and_then(|killer| session.name_of(killer)).map(str::to_owned)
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
        if self.earned_left_s > 0.0 {
            line(
                -70.0 + 12.0 * self.earned_left_s,
                &format!("+{} experience", self.experience_earned),
                14.0,
                EXPERIENCE.gamma_multiply(self.earned_left_s.min(1.0)),
            );
        }
        if self.level_left_s > 0.0 {
            let fade = self.level_left_s.min(1.0);
            line(-150.0, &format!("Level {}", self.new_level), 38.0, ACCENT.gamma_multiply(fade));
            line(
                -118.0,
                &news_of_level(session, self.new_level, keys),
                14.0,
                Color32::WHITE.gamma_multiply(fade),
            );
        }
        self.dead_s = if session.body().dead { self.dead_s + seconds } else { 0.0 };
        // A game that has the dead watch decides when they come back, and says so itself.
        if session.body().dead && session.body().watching().is_none() {
            let rules = session.game().content().combat_rules();
            canvas.painter.rect_filled(
                canvas.painter.clip_rect(),
                0.0,
                Color32::from_rgba_unmultiplied(40, 4, 6, 170),
            );
            line(-70.0, "You died", 42.0, Color32::WHITE);
            if let Some(name) = &self.killer {
                line(-30.0, &format!("Killed by {name}"), 16.0, Color32::WHITE);
            }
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
        .find(|&(_, from_level, _)| from_level == level)
        .map(|(id, ..)| format!(" · new power: {}", content[id].name));
    let recipes = content.recipes().filter(|recipe| recipe.level == level).count();
    let recipes = (recipes > 0)
        .then(|| format!(" · {recipes} new recipes [{}]", keys.label(Control::Crafting)));
    let choice = (session.progress().vocation.is_none() && content.progress_rules().vocations)
        .then(|| format!(" · choose a vocation [{}]", keys.label(Control::Character)));
    [Some(format!("{} health", session.stats().health)), power, recipes, choice]
        .into_iter()
        .flatten()
        .collect()
}

pub(super) fn experience(canvas: &Canvas, session: &Session) {
    let progress = towards_next_level(session);
    let bar = canvas.rect(Align2::CENTER_BOTTOM, [-150.0, -14.0], [300.0, 4.0]);
    canvas.bar(bar, progress.share, EXPERIENCE);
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
        &progress.words,
        10.0,
        Color32::WHITE,
    );
}

pub(super) fn powers(canvas: &Canvas, session: &Session, keys: &Bindings) {
    let content = session.game().content();
    for ((index, control), (id, _, reached)) in
        (0..).zip(Control::POWERS).zip(session.progress().powers(content))
    {
        if reached {
            let rect = canvas.rect(
                Align2::CENTER_BOTTOM,
                [-126.0 + 86.0 * index as f32, -76.0],
                [80.0, 24.0],
            );
            let power = &content[id];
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
