//! The hotbar, and what the crosshair can take or gather.

use crate::config::{Bindings, Control};
use crate::render::ModelMeshes;
use crate::ui::{ACCENT, Canvas, rarity_colour};
use bevy_egui::egui::{Align2, Color32, vec2};
use ravelin::client::{Session, Target, Tools, View};
use ravelin::sim::SlotIndex;
use ravelin::sim::movement::Hand;
use ravelin::sim::world::Surface;

pub(super) fn hotbar(
    canvas: &Canvas,
    session: &Session,
    tools: &Tools,
    keys: &Bindings,
    models: &mut ModelMeshes,
) {
    let content = session.game().content();
    for (index, control) in SlotIndex::HOTBAR.map(SlotIndex).zip(Control::HOTBAR) {
        let rect = canvas.rect(
            Align2::RIGHT_BOTTOM,
            [-256.0 + 48.0 * f32::from(index.0), -62.0],
            [44.0; 2],
        );
        canvas.plate(rect, tools.hand() == Hand::Slot(index));
        if let Some(stack) = session.inventory().get(index) {
            canvas.stack(rect, content, models, stack);
        }
        canvas.text(
            rect.left_top() + vec2(4.0, 2.0),
            Align2::LEFT_TOP,
            &keys.label(control),
            10.0,
            ACCENT,
        );
    }
}

pub(super) fn target(canvas: &Canvas, session: &Session, view: View, keys: &Bindings) {
    let scene = session.scene();
    let content = session.game().content();
    let prompt = |verb: &str, what: &str, colour| {
        canvas.under_crosshair(52.0, &format!("[{}] {verb}", keys.label(Control::Use)), ACCENT);
        canvas.under_crosshair(66.0, what, colour);
    };
    match view.target(session) {
        Some(Target::Item(_, item)) => {
            let kind = &content[item.stack.item];
            let count = item.stack.count;
            let name =
                if count > 1 { format!("{} × {count}", kind.name) } else { kind.name.clone() };
            let colour = rarity_colour(kind.rarity).lerp_to_gamma(Color32::WHITE, 0.4);
            let verb = if item.storage(content) == 0 {
                "Take"
            } else if kind.portable {
                "Open"
            } else {
                "Loot"
            };
            prompt(verb, &name, colour);
        }
        Some(Target::Forage(plot)) => {
            if let Some(scenery) = scene.scenery(plot) {
                prompt("Pick", &scenery.kind.name, Color32::WHITE);
            }
        }
        Some(Target::Door(door)) => {
            prompt(if door.open { "Open" } else { "Close" }, "", Color32::WHITE)
        }
        Some(Target::Bed(_)) => prompt("Respawn here", "", Color32::WHITE),
        Some(Target::Thing(id)) => prompt(
            scene.prompt(id).unwrap_or("Open"),
            scene.name_of(id).unwrap_or(""),
            Color32::WHITE,
        ),
        Some(Target::Character(id)) => {
            // Their plate has their name.
            let other = session.other(id);
            if let Some(verb) =
                other.and_then(|other| content.prompt_of(other.monster, other.effect))
            {
                prompt(verb, "", Color32::WHITE);
            }
        }
        Some(_) => {}
        None => {
            if let Some((_, kind)) = session.boardable() {
                let is_pushed = content.vehicle(kind).is_some_and(|vehicle| vehicle.is_pushed);
                prompt(
                    if is_pushed { "Push" } else { "Get in" },
                    &content[kind].name,
                    Color32::WHITE,
                );
            }
        }
    }
    if let Some(Surface::Scenery(plot)) =
        scene.raycast(view.ray(), content.pickaxe_rules().reach_m).map(|hit| hit.surface)
        && let Some(scenery) = scene.scenery(plot)
    {
        canvas.health(
            &scenery.kind.name,
            scenery.kind.health - scenery.damage,
            scenery.kind.health,
        );
    }
}
