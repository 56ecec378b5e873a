//! The character sheet: level, what that gives, skills, and the choice of a vocation.

use super::Page;
use crate::controls::{Bindings, Control};
use crate::hud::{Canvas, EXPERIENCE, towards_next_level};
use crate::theme::{ACCENT, DIM};
use bevy_egui::egui::Color32;
use ravelin::client::{Intent, Session};
use ravelin::sim::progress::{Skill, VocationId};

/// The vocation that is being looked at. Choosing is for good, so it takes a second click.
#[derive(Default)]
pub(super) struct Sheet(Option<VocationId>);

impl Sheet {
    pub fn show(&mut self, canvas: &Canvas, session: &Session, keys: &Bindings) -> Option<Intent> {
        let (content, stats, progress) =
            (session.game().content(), session.stats(), session.progress());
        let title = format!(
            "Level {} {}",
            stats.level,
            progress.vocation.map_or("wanderer".to_owned(), |it| content[it].name.to_lowercase())
        );
        let (page, (share, words)) =
            (Page::open(canvas, &title, [620.0, 360.0]), towards_next_level(session));
        canvas.bar(page.rect([16.0, 46.0], [260.0, 6.0]), share, EXPERIENCE);
        page.text([16.0, 56.0], &format!("Experience: {words}"), 11.0, DIM);
        let figures = [
            ("Health", format!("{} of {}", session.health(), stats.health)),
            ("Blows", format!("{:+}%", stats.melee)),
            ("Shots", format!("{:+}%", stats.ranged)),
            ("Speed", format!("{:.1} m/s", content.character.walk_mps * session.body().pace())),
            ("Protection", format!("{}%", session.inventory().modifiers(content).protection)),
        ];
        for (row, (label, figure)) in (0..).zip(figures) {
            page.text([16.0, 86.0 + 21.0 * row as f32], label, 13.0, DIM);
            page.text([130.0, 86.0 + 21.0 * row as f32], &figure, 13.0, Color32::WHITE);
        }
        page.text([16.0, 206.0], "Skills rise with use", 13.0, ACCENT);
        for (row, skill) in (0..).zip(Skill::ALL) {
            let (y, (rank, share)) =
                (232.0 + 29.0 * row as f32, content.progress.skill(progress.uses[skill as usize]));
            page.text([16.0, y], &crate::task::sentence(skill.word()), 13.0, DIM);
            page.text([100.0, y], &rank.to_string(), 13.0, Color32::WHITE);
            canvas.bar(page.rect([130.0, y + 6.0], [146.0, 4.0]), share, ACCENT);
        }
        self.vocation(&page, session, keys)
    }

    fn vocation(&mut self, page: &Page, session: &Session, keys: &Bindings) -> Option<Intent> {
        let (content, own) = (session.game().content(), session.progress().vocation);
        let mut y = 46.0;
        if own.is_none() && content.progress.vocations {
            page.text([310.0, 16.0], "Choose a vocation", 14.0, ACCENT);
            for (index, (id, vocation)) in content.vocations().enumerate() {
                let at = [310.0 + 99.0 * (index % 3) as f32, 46.0 + 32.0 * (index / 3) as f32];
                self.0 = page
                    .button(page.rect(at, [95.0, 28.0]), self.0 == Some(id))
                    .then_some(id)
                    .or(self.0)
                    .or(Some(id));
                page.text([at[0] + 10.0, at[1] + 6.0], &vocation.name, 14.0, Color32::WHITE);
                y = at[1] + 40.0;
            }
        }
        let id = own.or(self.0.filter(|_| content.progress.vocations))?;
        let vocation = content.vocation(id)?;
        page.text([310.0, y], &vocation.description, 13.0, Color32::WHITE);
        for ((row, control), &(level, power)) in (0..).zip(Control::POWERS).zip(&vocation.powers) {
            let (y, power) = (y + 32.0 + 46.0 * row as f32, &content[power]);
            let when = if own.is_some() && level <= session.stats().level {
                format!("[{}]", keys.label(control))
            } else {
                format!("from level {level}")
            };
            page.text([310.0, y], &format!("{}   {when}", power.name), 13.0, ACCENT);
            page.text(
                [310.0, y + 18.0],
                &format!(
                    "{} Every {} s.",
                    power.description,
                    power.cooldown.0 / ravelin::sim::TICK_HZ
                ),
                11.0,
                DIM,
            );
        }
        own.is_none().then_some(())?;
        let chosen = page.button(page.rect([310.0, 312.0], [293.0, 32.0]), false);
        page.text(
            [322.0, 320.0],
            &format!("Become a {}, for good", vocation.name.to_lowercase()),
            14.0,
            Color32::WHITE,
        );
        chosen.then_some(Intent::Choose(id))
    }
}
