//! On the title, in the menu and on every screen, a gamepad stands in for the mouse.

use super::layout::{Button, Pad};
use crate::state::{LocalPlayer, Menu, Net};
use crate::ui::{ACCENT, INK};
use bevy::prelude::*;
use bevy_egui::egui::{self, Event, Modifiers, PointerButton, Pos2};
use bevy_egui::{EguiContexts, EguiInput, EguiPreUpdateSet, EguiPrimaryContextPass};

const POINTS_PER_S: f32 = 650.0;

pub(super) fn plugin(app: &mut App) {
    let feeding = feed.after(EguiPreUpdateSet::ProcessInput).before(EguiPreUpdateSet::BeginPass);
    app.init_resource::<Pointer>()
        .add_systems(PreUpdate, feeding)
        .add_systems(EguiPrimaryContextPass, draw);
}

#[derive(Resource, Default)]
pub(super) struct Pointer {
    /// `None` while the mouse is in charge, or no screen is open.
    at: Option<Pos2>,
    /// The window, in points.
    pub screen: Option<egui::Rect>,
}

impl Pointer {
    /// What a mouse would have done in a frame of some seconds.
    pub fn events(&mut self, pad: &Pad, seconds: f32) -> Vec<Event> {
        let is_used = pad.left_stick != Vec2::ZERO
            || pad.right_stick != Vec2::ZERO
            || !pad.changes.is_empty();
        let Some(screen) = self.screen.filter(|_| is_used) else { return Vec::new() };
        let push = pad.left_stick * pad.left_stick.length() * POINTS_PER_S * seconds;
        let pos = screen.clamp(self.at.unwrap_or(screen.center()) + egui::vec2(push.x, -push.y));
        self.at = Some(pos);
        let mut events = vec![Event::PointerMoved(pos)];
        if pad.right_stick.y != 0.0 {
            events.push(Event::MouseWheel {
                unit: egui::MouseWheelUnit::Point,
                delta: egui::vec2(0.0, pad.right_stick.y * POINTS_PER_S * seconds),
                phase: egui::TouchPhase::Move,
                modifiers: Modifiers::NONE,
            });
        }
        for &(button, pressed) in &pad.changes {
            let (button, modifiers) = match button {
                Button::South => (PointerButton::Primary, Modifiers::NONE),
                Button::West => (PointerButton::Secondary, Modifiers::NONE),
                Button::North => (PointerButton::Primary, Modifiers::SHIFT),
                _ => continue,
            };
            events.push(Event::PointerButton { pos, button, pressed, modifiers });
        }
        events
    }
}

fn feed(
    mut pointer: ResMut<Pointer>,
    mut input: Single<&mut EguiInput>,
    pad: Res<Pad>,
    menu: Res<Menu>,
    player: Res<LocalPlayer>,
    net: Option<Res<Net>>,
    time: Res<Time>,
) {
    let has_screen = menu.open || net.is_none_or(|net| player.has_screen_open(net.session()));
    let has_mouse_moved =
        input.0.events.iter().any(|event| matches!(event, Event::PointerMoved(_)));
    if !has_screen || has_mouse_moved {
        pointer.at = None;
    } else {
        input.0.events.extend(pointer.events(&pad, time.delta_secs()));
    }
}

fn draw(mut contexts: EguiContexts, mut pointer: ResMut<Pointer>) -> Result {
    let context = contexts.ctx_mut()?;
    pointer.screen = Some(context.content_rect());
    if let Some(at) = pointer.at {
        context.debug_painter().circle(at, 6.0, ACCENT, egui::Stroke::new(2.0, INK));
    }
    Ok(())
}
