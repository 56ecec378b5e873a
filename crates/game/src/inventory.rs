//! The inventory screen. It only says what the player drags where; the rules decide what happens.

mod tooltip;

use crate::camera::Rig;
use crate::controls::Pilot;
use crate::hud::{self, Canvas};
use crate::models::Models;
use crate::net::Net;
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

pub(crate) fn plugin(app: &mut App) {
    app.add_systems(EguiPrimaryContextPass, show.after(hud::draw).in_set(crate::Frame::Draw));
}

/// Where a drag began, and what it carries.
#[derive(Default)]
struct Drag(Option<(Address, Stack)>);

/// Each slot's address and its top left corner, from the middle of the screen.
fn layout(chest: Option<(ravelin::sim::items::ItemPos, u8)>) -> Vec<(Address, [f32; 2])> {
    let cell = |index: u8, [x, y]: [f32; 2]| {
        [x + f32::from(index % COLUMNS) * PITCH, y + f32::from(index / COLUMNS) * PITCH]
    };
    let own = |index| Address::Own(SlotIndex(index));
    let hotbar = SlotIndex::HOTBAR.map(|it| (own(it), cell(it, [-115.0, 88.0])));
    let backpack =
        (0..).zip(SlotIndex::BACKPACK).map(|(place, it)| (own(it), cell(place, [-115.0, -166.0])));
    let worn = (0..)
        .zip(SlotIndex::EQUIPMENT)
        .map(|(row, it)| (own(it), cell(row * COLUMNS, [-180.0, -166.0])));
    let stored = chest.into_iter().flat_map(|(pos, slots)| {
        (0..slots).map(move |it| (Address::Chest(pos, it), cell(it, [146.0, -166.0])))
    });
    hotbar.chain(backpack).chain(worn).chain(stored).collect()
}

fn show(
    mut contexts: EguiContexts,
    (mut drag, mut pilot, mut models): (Local<Drag>, ResMut<Pilot>, ResMut<Models>),
    (net, rig): (Res<Net>, Res<Rig>),
) -> Result {
    let (session, context) = (net.session(), contexts.ctx_mut()?);
    if !pilot.is_sorting(session) {
        drag.0 = None;
        return Ok(());
    }
    let (canvas, content, chest) =
        (Canvas::new(context), session.game().content(), pilot.tools.chest(session));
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
    let (at, mut intents) = (pointer.latest_pos().unwrap_or_default(), Vec::new());

    let mut panels = vec![rect([-192.0, -194.0], [317.0, 338.0])];
    panels.extend(chest.map(|(_, slots)| {
        rect([134.0, -194.0], [252.0, 68.0 + PITCH * f32::from(slots.div_ceil(COLUMNS))])
    }));
    panels.iter().for_each(|&panel| canvas.panel(panel));
    [(-180.0, -170.0, "Worn"), (-115.0, -170.0, "Backpack"), (-115.0, 84.0, "Hotbar")]
        .into_iter()
        .for_each(|(x, y, it)| label(x, y, it));
    canvas.plate(rect([-240.0, -223.0], [480.0, 22.0]), false);
    canvas.text(
        canvas.at(Align2::CENTER_CENTER, 0.0, -212.0),
        Align2::CENTER_CENTER,
        HELP,
        11.0,
        Color32::WHITE,
    );
    if let Some((pos, item)) = chest.and_then(|(pos, _)| Some((pos, session.scene().item(pos)?))) {
        label(146.0, -170.0, &content[item.stack.item].name);
        let button = egui::Rect::from_min_max(
            panels[1].right_bottom() - egui::vec2(84.0, 32.0),
            panels[1].right_bottom() - egui::Vec2::splat(10.0),
        );
        canvas.plate(button, button.contains(at));
        canvas.text(button.center(), Align2::CENTER_CENTER, "Pick up", 12.0, Color32::WHITE);
        intents.extend(
            (button.contains(at) && pointer.primary_clicked()).then_some(Intent::Take(pos)),
        );
    }

    let slots: Vec<_> = layout(chest)
        .into_iter()
        .map(|(address, at)| (address, rect(at, [PITCH - 3.0; 2])))
        .collect();
    let under = |at| slots.iter().find(|(_, rect)| rect.contains(at)).map(|&(address, _)| address);
    for &(address, rect) in &slots {
        canvas.plate(rect, rect.contains(at));
        let carried = drag.0.filter(|&(from, _)| from == address).map_or(0, |(_, it)| it.count);
        match (
            session
                .stack_at(address)
                .and_then(|it| it.with_count(it.count.saturating_sub(carried))),
            address,
        ) {
            (Some(stack), _) => canvas.stack(rect, content, &mut models, stack),
            (None, Address::Own(index)) => index.wear().into_iter().for_each(|wear| {
                canvas.text(
                    rect.center(),
                    Align2::CENTER_CENTER,
                    &format!("{wear:?}"),
                    10.0,
                    Color32::GRAY,
                );
            }),
            (None, _) => {}
        }
    }

    // Event by event, because a whole drag can fit in one slow frame.
    for event in context.input(|input| input.events.clone()) {
        let egui::Event::PointerButton { pos, button, pressed, modifiers } = event else {
            continue;
        };
        let grabbed = under(pos).and_then(|from| Some((from, session.stack_at(from)?)));
        match (drag.0.take(), pressed) {
            (_, true) if modifiers.shift => intents.extend(under(pos).map(Intent::Send)),
            (_, true) if button == PointerButton::Secondary => {
                drag.0 = grabbed
                    .and_then(|(from, it)| Some((from, it.with_count(it.count.div_ceil(2))?)));
            }
            (_, true) => drag.0 = grabbed,
            (Some((from, Stack { item, count, .. })), false) => intents.extend(match under(pos) {
                Some(to) => (to != from).then_some(Intent::Move(Move { from, to, item, count })),
                None => {
                    panels.iter().all(|it| !it.contains(pos)).then_some(Intent::Drop(from, count))
                }
            }),
            (None, false) => {}
        }
    }
    drag.0.take_if(|(_, stack)| !stack.fits(content));
    match (drag.0, under(at).and_then(|address| session.stack_at(address))) {
        (Some((_, stack)), _) => canvas.stack(
            egui::Rect::from_center_size(at, slots[0].1.size()),
            content,
            &mut models,
            stack,
        ),
        (None, Some(stack)) => tooltip::show(&canvas, at, content, stack),
        (None, None) => {}
    }
    let view = rig.view(session, pilot.look());
    intents.into_iter().for_each(|intent| pilot.tools.push(intent, view));
    Ok(())
}
