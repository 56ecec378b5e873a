//! Behind the title screen: a corner of a real world with a fort in it, and the game's name.

use crate::building::Forms;
use crate::hud::Canvas;
use crate::model::Model;
use crate::models::Models;
use crate::net::Net;
use crate::paint::Paints;
use crate::terrain::cover;
use crate::theme::{ACCENT, INK};
use crate::{props, scenery, terrain, to_bevy};
use bevy::prelude::*;
use bevy_egui::egui::{Align2, Color32, Pos2, Rect, vec2};
use ravelin::sim::world::{ChunkPos, Generator};
use ravelin::sim::{Realm, Tick};

/// Out of sight of whatever is left of the last world.
const ABOVE: Vec3 = Vec3::new(0.0, 3000.0, 0.0);
const FORT: &str = include_str!("fort.txt");
/// Each letter's strokes, as left, top, right and bottom on a grid of 4 by 5.
const LETTERS: [&[[u8; 4]]; 7] = [
    &[[0, 0, 1, 5], [0, 0, 3, 1], [3, 1, 4, 2], [0, 2, 3, 3], [3, 3, 4, 5]],
    &[[0, 1, 1, 5], [1, 0, 3, 1], [3, 1, 4, 5], [0, 2, 4, 3]],
    &[[0, 0, 1, 4], [3, 0, 4, 4], [1, 4, 3, 5]],
    &[[0, 0, 1, 5], [0, 0, 4, 1], [0, 2, 3, 3], [0, 4, 4, 5]],
    &[[0, 0, 1, 5], [0, 4, 4, 5]],
    &[[0, 0, 1, 5]],
    &[[0, 0, 1, 5], [1, 1, 2, 2], [2, 2, 3, 3], [3, 0, 4, 5]],
];

pub(super) fn plugin(app: &mut App) {
    let is_due = || not(resource_exists::<Net>);
    app.add_systems(Update, (raise.run_if(is_due().and_then(run_once)), circle.run_if(is_due())));
}

fn raise(mut commands: Commands, mut meshes: ResMut<Assets<Mesh>>, paints: Res<Paints>) {
    let game = ravelin::sandbox();
    let mut realm = Realm::new(game.clone(), Generator::Rolling { seed: 1 }, 1, Tick(0));
    let chunks = || ChunkPos { x: 0, z: -1 }.square(3);
    chunks().for_each(|pos| _ = realm.world_mut().open(pos));
    for line in FORT.lines() {
        game.read_command(line).expect("it is a command")(&mut realm).expect("it fits the world");
    }
    let (scene, mut models) = (realm.world().scene(), Models::default());
    let mut show = |model: Model, paint: &MeshMaterial3d<_>, at: Transform| {
        let at = at.with_translation(at.translation + ABOVE);
        commands.spawn_batch(
            (!model.is_empty()).then(|| (model.upload(&mut meshes), paint.clone(), at)),
        );
    };
    for pos in chunks() {
        let (at, is_near) =
            (Transform::from_translation(to_bevy(pos.origin())), pos.origin().length() < 100.0);
        show(
            terrain::model(
                realm.world(),
                (ivec2(pos.x, pos.z) * 64, 64),
                if is_near { 2 } else { 8 },
            ),
            &paints.ground,
            at,
        );
        show(scenery::model(scene, &mut models, pos, is_near), &paints.solid, at);
    }
    for square in (0..16).map(|index| ivec2(index % 4 - 2, index / 4 - 2)) {
        show(
            cover::model(scene, square),
            &paints.solid,
            Transform::from_translation(to_bevy(cover::origin(square))),
        );
    }
    for placed in scene.props() {
        let model = props::model(&scene.content()[placed.prop.kind], placed, Vec3::ZERO);
        show(model, &paints.solid, props::transform(placed.pose, Vec3::ZERO));
    }
    let (mut fort, mut forms) = (Model::default(), Forms::default());
    scene.pieces().for_each(|(slot, piece)| {
        forms.add(&mut fort, scene.content(), piece, to_bevy(slot.origin()))
    });
    show(fort, &paints.solid, Transform::IDENTITY);
}

fn circle(mut camera: Single<&mut Transform, With<Camera3d>>, time: Res<Time>) {
    let sway = (time.elapsed_secs() * 0.08).sin() * 4.0;
    **camera = Transform::from_translation(ABOVE + vec3(5.0 + sway, 4.2, 19.0))
        .looking_at(ABOVE + vec3(-5.0, 5.0, -10.0), Vec3::Y);
}

/// In blocks, as a builder would write it.
pub(super) fn name(canvas: &Canvas, corner: Pos2) {
    const BLOCK: f32 = 11.0;
    for (colour, shift, swell) in
        [(INK, 2.0, 3.0), (Color32::from_rgb(176, 116, 30), 3.0, 0.0), (ACCENT, 0.0, 0.0)]
    {
        let mut left = corner + vec2(shift, shift);
        for strokes in LETTERS {
            for [x0, y0, x1, y1] in strokes.iter().map(|it| it.map(|it| f32::from(it) * BLOCK)) {
                let rect = Rect::from_min_max(left + vec2(x0, y0), left + vec2(x1, y1));
                canvas.painter.rect_filled(rect.expand(swell), swell, colour);
            }
            left.x += f32::from(strokes.iter().map(|it| it[2]).max().unwrap_or(0) + 1) * BLOCK;
        }
    }
    let line = Rect::from_min_size(corner + vec2(0.0, 72.0), vec2(344.0, 26.0));
    canvas.plate(line, false);
    canvas.text(
        line.center(),
        Align2::CENTER_CENTER,
        "Build it, break it, and find it there tomorrow.",
        15.0,
        Color32::WHITE,
    );
}
