//! The inventory screen. It only says what the player drags where; the rules decide what happens.

mod tooltip;

use crate::render::ModelMeshes;
use crate::state::{CameraRig, LocalPlayer, Net};
use crate::ui::{Canvas, UiLayer};
use bevy::prelude::*;
use bevy_egui::egui::{self, Align2, Color32, PointerButton};
use bevy_egui::{EguiContexts, EguiPrimaryContextPass};
use ravelin::client::Intent;
use ravelin::sim::items::{Address, Move};
use ravelin::sim::{SlotIndex, Stack};

const PITCH: f32 = 46.0;
const COLUMNS: u8 = 5;
const HELP: &str =
    "Drag to move, or out to drop.  Right-drag takes half.  Shift-click equips or sends across.";

pub(super) fn plugin(app: &mut App) {
    app.add_systems(EguiPrimaryContextPass, show.in_set(UiLayer::Screens));
}

/// What the pointer is carrying.
#[derive(Clone, Copy)]
struct Drag {
    from: Address,
    stack: Stack,
}

/// Each slot's address and its top left corner, from the middle of the screen.
fn layout(chest: Option<(ravelin::sim::things::ThingId, u8)>) -> Vec<(Address, [f32; 2])> {
    let cell = |index: u8, [x, y]: [f32; 2]| {
        [x + f32::from(index % COLUMNS) * PITCH, y + f32::from(index / COLUMNS) * PITCH]
    };
    let own = |index| Address::Own(SlotIndex(index));
    let hotbar = SlotIndex::HOTBAR.map(|slot| (own(slot), cell(slot, [-115.0, 88.0])));
    let backpack = (0..)
        .zip(SlotIndex::BACKPACK)
        .map(|(place, slot)| (own(slot), cell(place, [-115.0, -166.0])));
    let worn = (0..)
        .zip(SlotIndex::EQUIPMENT)
        .map(|(row, slot)| (own(slot), cell(row * COLUMNS, [-180.0, -166.0])));
    let stored = chest.into_iter().flat_map(|(pos, slots)| {
        (0..slots).map(move |slot| (Address::Chest(pos, slot), cell(slot, [146.0, -166.0])))
    });
    hotbar.chain(backpack).chain(worn).chain(stored).collect()
}

fn show(
    mut contexts: EguiContexts,
    mut drag: Local<Option<Drag>>,
    mut player: ResMut<LocalPlayer>,
    mut models: ResMut<ModelMeshes>,
    net: Res<Net>,
    rig: Res<CameraRig>,
) -> Result {
    let session = net.session();
    let context = contexts.ctx_mut()?;
    if !player.shows_inventory(session) {
        *drag = None;
        return Ok(());
    }
    let canvas = Canvas::new(context);
    let content = session.game().content();
    let chest = player.tools.chest(session);
    let rect = |at, size| canvas.rect(Align2::CENTER_CENTER, at, size);
    let label = |x, y, text: &str| {
        canvas.text(
            canvas.at(Align2::CENTER_CENTER, x, y),
            Align2::LEFT_BOTTOM,
            text,
            12.0,
            Color32::WHITE,
        )
    };
    let pointer = context.input(|input| input.pointer.clone());
    let at = pointer.latest_pos().unwrap_or_default();
    let mut intents = Vec::new();

    let mut panels = vec![rect([-192.0, -194.0], [317.0, 338.0])];
    panels.extend(chest.map(|(_, slots)| {
        rect([134.0, -194.0], [252.0, 68.0 + PITCH * f32::from(slots.div_ceil(COLUMNS))])
    }));
    for &panel in &panels {
        canvas.panel(panel);
    }
    label(-180.0, -170.0, "Worn");
    label(-115.0, -170.0, "Backpack");
    label(-115.0, 84.0, "Hotbar");
    canvas.plate(rect([-240.0, -223.0], [480.0, 22.0]), false);
    canvas.text(
        canvas.at(Align2::CENTER_CENTER, 0.0, -212.0),
        Align2::CENTER_CENTER,
        HELP,
        11.0,
        Color32::WHITE,
    );
    if let Some((id, slots)) = chest {
        let scene = session.scene();
        label(146.0, -170.0, scene.name_of(id).unwrap_or(""));
        let button = egui::Rect::from_min_max(
            panels[1].right_bottom() - egui::vec2(84.0, 32.0),
            panels[1].right_bottom() - egui::Vec2::splat(10.0),
        );
        let all = button.translate(egui::vec2(-156.0, 0.0));
        canvas.plate(all, all.contains(at));
        canvas.text(all.center(), Align2::CENTER_CENTER, "Take all  R", 12.0, Color32::WHITE);
        if all.contains(at) && pointer.primary_clicked()
            || context.input(|input| input.key_pressed(egui::Key::R))
        {
            let filled = (0..slots).map(|slot| Address::Chest(id, slot));
            intents
                .extend(filled.filter(|&from| session.stack_at(from).is_some()).map(Intent::Send));
        }
        let is_portable =
            |&pos: &_| scene.item(pos).is_some_and(|item| content[item.stack.item].portable);
        if let Some(pos) = id.item().filter(is_portable) {
            canvas.plate(button, button.contains(at));
            canvas.text(button.center(), Align2::CENTER_CENTER, "Pick up", 12.0, Color32::WHITE);
            if button.contains(at) && pointer.primary_clicked() {
                intents.push(Intent::Take(pos));
            }
        }
    }

    let slots: Vec<_> = layout(chest)
        .into_iter()
        .map(|(address, at)| (address, rect(at, [PITCH - 3.0; 2])))
        .collect();
    let under = |at| slots.iter().find(|(_, rect)| rect.contains(at)).map(|&(address, _)| address);
    for &(address, rect) in &slots {
        canvas.plate(rect, rect.contains(at));
        let carried = drag.filter(|drag| drag.from == address).map_or(0, |drag| drag.stack.count);
        let left = session
            .stack_at(address)
            .and_then(|stack| stack.with_count(stack.count.saturating_sub(carried)));
        if let Some(stack) = left {
            canvas.stack(rect, content, &mut models, stack);
        } else if let Address::Own(index) = address
            && let Some(wear) = index.wear()
        {
            canvas.text(
                rect.center(),
                Align2::CENTER_CENTER,
                &format!("{wear:?}"),
                10.0,
                Color32::GRAY,
            );
        }
    }

    // Event by event, because a whole drag can fit in one slow frame.
    for event in context.input(|input| input.events.clone()) {
        let egui::Event::PointerButton { pos, button, pressed, modifiers } = event else {
            continue;
        };
        let grabbed =
            under(pos).and_then(|from| Some(Drag { from, stack: session.stack_at(from)? }));
        match (drag.take(), pressed) {
            (_, true) if modifiers.shift => intents.extend(under(pos).map(Intent::Send)),
            (_, true) if button == PointerButton::Secondary => {
                *drag = grabbed.and_then(|Drag { from, stack }| {
                    Some(Drag { from, stack: stack.with_count(stack.count.div_ceil(2))? })
                });
            }
            (_, true) => *drag = grabbed,
            (Some(Drag { from, stack: Stack { item, count, .. } }), false) => match under(pos) {
                Some(to) if to != from => {
                    intents.push(Intent::Move(Move { from, to, item, count }))
                }
                None if !panels.iter().any(|panel| panel.contains(pos)) => {
                    intents.push(Intent::Drop(from, count))
                }
                _ => {}
            },
            (None, false) => {}
        }
    }
    // A reload of the content may have taken its item away.
    drag.take_if(|drag| !drag.stack.fits(content));
    match (*drag, under(at).and_then(|address| session.stack_at(address))) {
        (Some(Drag { stack, .. }), _) => canvas.stack(
            egui::Rect::from_center_size(at, egui::Vec2::splat(PITCH - 3.0)),
            content,
            &mut models,
            stack,
        ),
        (None, Some(stack)) => tooltip::show(&canvas, at, content, stack),
        (None, None) => {}
    }
    let view = rig.view(session, player.look());
    for intent in intents {
        player.tools.push(intent, view);
    }
    Ok(())
}
