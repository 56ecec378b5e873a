//! The keys that matter for what is in hand.

use super::Canvas;
use crate::controls::{Bindings, Control};
use crate::theme::{ACCENT, PLATE};
use bevy_egui::egui::{Align2, Color32};
use ravelin::client::{Session, Tools, View};
use ravelin::sim::Granted;
use ravelin::sim::craters::Dig;
use ravelin::sim::movement::Hand;
use ravelin::sim::props::Hammer;
use ravelin::sim::weapons::Fire;

pub(super) fn show(canvas: &Canvas, session: &Session, tools: &Tools, view: View, keys: &Bindings) {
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
            (Control::NextMaterial, "material"),
            (Control::Edit, "edit"),
        ],
        (None, Hand::Work(_)) => {
            vec![
                (Control::Fire, "drag to lay"),
                (Control::Rotate, "rotate"),
                (Control::NextWork, "next work"),
            ]
        }
        _ if held.is_some_and(|it| it.grants::<Granted<Dig>>()) => {
            vec![(Control::Fire, "dig"), (Control::Aim, "fill")]
        }
        _ if held.is_some_and(|it| it.grants::<Granted<Hammer>>()) => {
            vec![
                (Control::Fire, "build up"),
                (Control::Aim, "dismantle"),
                (Control::NextWork, "field works"),
            ]
        }
        _ if tools.placing(session, view).is_some() => {
            vec![(Control::Fire, "place"), (Control::Rotate, "rotate")]
        }
        _ if held.is_some_and(|it| it.grants::<Granted<Fire>>()) => {
            vec![(Control::Fire, "fire"), (Control::Aim, "aim"), (Control::Reload, "reload")]
        }
        _ if held.is_some() => {
            let answers = held.and_then(|it| session.game().answerer("fire", it));
            let verb = answers.unwrap_or("swing");
            let mut hints = vec![(Control::Fire, verb)];
            for (control, event) in
                [(Control::Aim, "aim"), (Control::Reload, "reload"), (Control::Use, "use")]
            {
                hints.extend(
                    held.and_then(|it| session.game().answerer(event, it)).map(|id| (control, id)),
                );
            }
            hints.extend([(Control::TogglePlacing, "place"), (Control::Drop, "drop")]);
            hints
        }
        (None, _) => {
            vec![
                (Control::Fire, "swing"),
                (Control::Edit, "edit"),
                (Control::Repair, "repair"),
                (Control::NextWork, "field works"),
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
        session
            .game()
            .content()
            .building
            .clearing
            .then_some((Control::ClearBuilds, "clear builds")),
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
