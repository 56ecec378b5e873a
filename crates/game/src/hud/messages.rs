//! Words on screen: names, hints, refusals and figures.

use super::Canvas;
use super::Lens;
use crate::controls::{Bindings, Control};
use crate::theme::{ACCENT, PLATE};
use bevy_egui::egui::{Align2, Color32, Rect};
use ravelin::client::{News, Session, Tools, View};
use ravelin::sim::Granted;
use ravelin::sim::craters::Dig;
use ravelin::sim::items::Consume;
use ravelin::sim::movement::Hand;
use ravelin::sim::props::Hammer;
use ravelin::sim::weapons::Fire;

const TOAST_S: f32 = 2.0;

/// The latest refusal, and how long it still shows.
#[derive(Default)]
pub(crate) struct Toast(String, f32);

impl Toast {
    pub fn show(&mut self, canvas: &Canvas, news: &[News], seconds: f32) {
        self.1 -= seconds;
        for news in news {
            match news {
                News::Refused(refusal) => *self = Self(refusal.to_string(), TOAST_S),
                News::Remark(remark) => *self = Self((*remark).to_owned(), TOAST_S),
                _ => {}
            }
        }
        if self.1 > 0.0 {
            let middle = canvas.at(Align2::CENTER_CENTER, 0.0, 160.0);
            canvas.plate(
                Rect::from_center_size(middle, [canvas.width(&self.0, 15.0) + 24.0, 26.0].into()),
                false,
            );
            canvas.text(middle, Align2::CENTER_CENTER, &self.0, 15.0, ACCENT);
        }
    }
}

pub(super) fn loading(canvas: &Canvas, progress: f32) {
    canvas.painter.rect_filled(canvas.painter.clip_rect(), 0.0, Color32::from_rgb(24, 34, 52));
    let above = canvas.at(Align2::CENTER_CENTER, 0.0, -22.0);
    canvas.text(above, Align2::CENTER_CENTER, "Loading the world…", 20.0, Color32::WHITE);
    canvas.bar(canvas.rect(Align2::CENTER_CENTER, [-150.0, 0.0], [300.0, 10.0]), progress, ACCENT);
}

/// Why the content was not reloaded.
pub(super) fn problem(canvas: &Canvas, text: &str) {
    let lines: Vec<&str> =
        ["The content was not reloaded:"].into_iter().chain(text.lines().take(8)).collect();
    canvas.panel(canvas.rect(
        Align2::CENTER_TOP,
        [-380.0, 8.0],
        [760.0, 12.0 + 14.0 * lines.len() as f32],
    ));
    canvas.text(
        canvas.at(Align2::CENTER_TOP, -370.0, 14.0),
        Align2::LEFT_TOP,
        &lines.join("\n"),
        12.0,
        ACCENT,
    );
}

/// Words at points in the world.
pub(super) fn labels(canvas: &Canvas, labels: &[(bevy::math::Vec3, String, f32)], lens: Lens) {
    // One bullet's points all lie along the line of sight, so their words stand in a column.
    let shown =
        labels.iter().filter_map(|(point, text, _)| Some((canvas.project(lens, *point)?, text)));
    for (row, (at, text)) in (0..12).zip(shown) {
        let words = canvas.at(Align2::CENTER_CENTER, 130.0, -110.0 + 14.0 * row as f32);
        canvas.painter.line_segment([at, words], (0.5, Color32::from_white_alpha(120)));
        canvas.painter.circle_filled(at, 2.5, ACCENT);
        canvas.text(words, Align2::LEFT_CENTER, text, 11.0, Color32::WHITE);
    }
}

/// The keys that matter for what is in hand.
pub(super) fn hints(
    canvas: &Canvas,
    session: &Session,
    tools: &Tools,
    view: View,
    keys: &Bindings,
) {
    let held =
        tools.hand().stack(session.inventory()).map(|(_, it)| &session.game().content()[it.item]);
    let mut hints = match (tools.editing(), tools.hand()) {
        (Some(_), _) => vec![
            (Control::Fire, "select"),
            (Control::Edit, "confirm"),
            (Control::ResetEdit, "reset"),
            (Control::CancelEdit, "cancel"),
        ],
        (None, Hand::Blueprint(_)) => vec![
            (Control::Fire, "build"),
            (Control::Rotate, "rotate"),
            (Control::Material, "material"),
            (Control::Edit, "edit"),
        ],
        (None, Hand::Work(_)) => {
            vec![
                (Control::Fire, "drag to lay"),
                (Control::Rotate, "rotate"),
                (Control::Works, "next work"),
            ]
        }
        _ if held.is_some_and(|it| it.grants::<Granted<Dig>>()) => {
            vec![(Control::Fire, "dig"), (Control::Aim, "fill")]
        }
        _ if held.is_some_and(|it| it.grants::<Granted<Hammer>>()) => {
            vec![
                (Control::Fire, "build up"),
                (Control::Aim, "dismantle"),
                (Control::Works, "field works"),
            ]
        }
        _ if tools.placing(session, view).is_some() => {
            vec![(Control::Fire, "place"), (Control::Rotate, "rotate")]
        }
        _ if held.is_some_and(|it| it.grants::<Granted<Fire>>()) => {
            vec![(Control::Fire, "fire"), (Control::Aim, "aim"), (Control::Reload, "reload")]
        }
        _ if held.is_some() => {
            let verb = if held.is_some_and(|it| it.grants::<Granted<Consume>>()) {
                "consume"
            } else {
                "swing"
            };
            vec![(Control::Fire, verb), (Control::Place, "place"), (Control::Drop, "drop")]
        }
        (None, _) => {
            vec![
                (Control::Fire, "swing"),
                (Control::Edit, "edit"),
                (Control::Repair, "repair"),
                (Control::Works, "field works"),
            ]
        }
    };
    let screens = [
        (Control::Inventory, "bag"),
        (Control::Crafting, "craft"),
        (Control::Character, "self"),
        (Control::Map, "map"),
    ];
    let mut at = canvas.at(Align2::LEFT_TOP, 14.0, 15.0);
    for (key, what) in
        screens.map(|it| (keys.label(it.0), it.1)).into_iter().chain([("Esc".to_owned(), "menu")])
    {
        for (text, colour, gap) in [(key.as_str(), ACCENT, 3.0), (what, Color32::WHITE, 9.0)] {
            canvas.text(at, Align2::LEFT_CENTER, text, 11.0, colour);
            at.x += canvas.width(text, 11.0) + gap;
        }
    }
    hints.extend(
        session.game().content().building.clearing.then_some((Control::Clear, "clear builds")),
    );
    let height = 15.0 * hints.len() as f32 + 8.0;
    canvas.painter.rect_filled(
        canvas.rect(Align2::LEFT_BOTTOM, [18.0, -70.0 - height], [140.0, height]),
        4.0,
        PLATE.gamma_multiply(0.6),
    );
    let lines = hints.iter().map(|&(control, what)| (keys.label(control), what));
    for (row, (key, what)) in (0..).zip(lines.rev()) {
        let at = |x| canvas.at(Align2::LEFT_BOTTOM, x, -74.0 - 15.0 * row as f32);
        canvas.text(at(80.0), Align2::RIGHT_BOTTOM, &key, 11.0, ACCENT);
        canvas.text(at(86.0), Align2::LEFT_BOTTOM, what, 11.0, Color32::WHITE);
    }
}

pub(super) fn stats(canvas: &Canvas, lines: &[String]) {
    let plate =
        canvas.rect(Align2::LEFT_TOP, [8.0, 28.0], [190.0, 10.0 + 14.0 * lines.len() as f32]);
    canvas.painter.rect_filled(plate, 4.0, PLATE);
    for (row, line) in (0..).zip(lines) {
        let at = canvas.at(Align2::LEFT_TOP, 15.0, 33.0 + 14.0 * row as f32);
        canvas.text(at, Align2::LEFT_TOP, line, 11.0, Color32::WHITE);
    }
}
