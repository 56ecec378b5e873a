//! The layout and the pointer, from a gamepad's state onwards.

use super::layout::{Button, Pad, press};
use super::pointer::Pointer;
use crate::config::Binding;
use crate::state::LocalPlayer;
use bevy::prelude::*;
use bevy_egui::egui;
use ravelin::client::{Intent, View};
use ravelin::lab::Lab;
use ravelin::sim::building::Kind;

#[test]
fn each_shoulder_button_builds_its_own_piece_once_the_plans_are_out() {
    let mut lab = Lab::flat(ravelin::sandbox(), 1);
    lab.run("join ann 2 2 \n wait 1 \n give ann wood 100 \n wait 0.5").unwrap();
    let mut player = LocalPlayer::default();
    let mut tap = |lab: &mut Lab, button| {
        let mut intents = press(&mut player, button, &Pad::default());
        intents.extend(player.release(|held| held == Binding::Pad(button as u8)));
        let session = lab.session_mut("ann").unwrap();
        let view = View::over_shoulder(
            session,
            [1.6, View::SHOULDER_M],
            ravelin::sim::Look::from_radians(0.0, -0.3),
        );
        intents.into_iter().for_each(|intent| player.tools.push(intent, view));
        player.tools.update(session, view);
        lab.wait(0.5);
        let scene = lab.realm().scene();
        Vec::from_iter(scene.pieces().map(|(_, piece)| scene.content()[piece.shape].kind))
    };
    assert_eq!(tap(&mut lab, Button::East), []);
    for (button, kind) in [
        (Button::RightBumper, Kind::Floor),
        (Button::RightTrigger, Kind::Wall),
        (Button::LeftTrigger, Kind::Ramp),
    ] {
        assert!(tap(&mut lab, button).contains(&kind), "{button:?}");
    }
}

#[test]
fn holding_select_gives_each_button_another_use() {
    let [plain, shifted] = [false, true].map(|is_select_held| {
        press(&mut LocalPlayer::default(), Button::South, &Pad { is_select_held, ..default() })
    });
    assert_eq!((plain, shifted), (vec![Intent::Raise("jump")], vec![Intent::Power(0)]));
}

#[test]
fn a_stick_walks_the_way_that_it_is_pushed() {
    let mut player = LocalPlayer::default();
    player.stick = vec2(1.0, 0.0);
    assert_eq!(player.next_controls().heading, Some(ravelin::sim::Angle(1 << 14)));
}

#[test]
fn the_pointer_moves_to_a_button_and_presses_it() {
    let screen = egui::Rect::from_min_size(egui::Pos2::ZERO, egui::vec2(800.0, 600.0));
    let (context, mut pointer) = (egui::Context::default(), Pointer::default());
    pointer.screen = Some(screen);
    let mut frame = |pad: Pad| {
        let input = egui::RawInput {
            screen_rect: Some(screen),
            events: pointer.events(&pad, 0.1),
            ..default()
        };
        let mut is_clicked = false;
        let _ = context.run_ui(input, |ui| {
            let place = egui::Rect::from_center_size(
                screen.center() + egui::vec2(130.0, 0.0),
                egui::vec2(60.0, 30.0),
            );
            is_clicked |= ui.put(place, egui::Button::new("Play")).clicked();
        });
        is_clicked
    };
    let south = |is_pressed| Pad { changes: vec![(Button::South, is_pressed)], ..default() };
    let right = || Pad { left_stick: Vec2::X, ..default() };
    let clicks =
        [south(true), south(false), right(), right(), south(true), south(false)].map(&mut frame);
    assert_eq!(clicks, [false, false, false, false, false, true]);
}
