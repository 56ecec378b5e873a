//! Says what an item is.

use crate::hud::{Canvas, rarity};
use bevy_egui::egui::{Align2, Color32, Pos2, Rect, vec2};
use ravelin::sim::Stack;
use ravelin::sim::content::Content;

pub(super) fn show(canvas: &Canvas, pointer: Pos2, content: &Content, stack: Stack) {
    let kind = &content[stack.item];
    let (grade, colour) = rarity(kind.rarity);
    let facts = [
        kind.wear.map(|wear| format!("Worn on the {wear:?}").to_lowercase()),
        (kind.heals > 0).then(|| format!("heals {}", kind.heals)),
        (kind.shields > 0).then(|| format!("shields {}", kind.shields)),
        content.weapon(stack.item).map(|it| {
            format!(
                "{} damage, {} loaded",
                u32::from(it.damage) * u32::from(it.pellets),
                it.rounds(stack)
            )
        }),
        kind.refreshes.then(|| "restores stamina".to_owned()),
        (kind.storage > 0).then(|| format!("holds {} stacks", kind.storage)),
        (kind.uses > 0).then(|| {
            format!("{} of {} uses left", kind.uses.saturating_sub(stack.used), kind.uses)
        }),
        (kind.stack_limit > 1).then(|| format!("stacks to {}", kind.stack_limit)),
    ];
    let modifiers = kind
        .modifiers
        .list()
        .into_iter()
        .filter(|it| it.1 != 0)
        .map(|(name, it)| format!("{it:+}% {name}"));
    let mut lines =
        vec![(kind.name.clone(), 14.0, Color32::WHITE), (grade.to_owned(), 11.0, colour)];
    lines.extend(
        modifiers.chain(facts.into_iter().flatten()).map(|fact| (fact, 11.0, Color32::WHITE)),
    );
    lines.extend(
        (!kind.description.is_empty())
            .then(|| (kind.description.clone(), 11.0, Color32::LIGHT_GRAY)),
    );

    let width = |(text, size, _): &(String, f32, Color32)| canvas.width(text, *size);
    let size = vec2(lines.iter().map(width).fold(0.0, f32::max), 15.0 * lines.len() as f32);
    let rect = Rect::from_min_size(
        (pointer + vec2(20.0, 12.0)).min(canvas.screen.max - size - vec2(8.0, 8.0)),
        size,
    );
    canvas.panel(rect.expand(7.0));
    for (row, (text, size, colour)) in (0..).zip(&lines) {
        canvas.text(
            rect.min + vec2(0.0, 15.0 * row as f32),
            Align2::LEFT_TOP,
            text,
            *size,
            *colour,
        );
    }
}
