//! The preview of the piece in hand, and the tiles and the result of an edit.

use super::Forms;
use crate::camera::Rig;
use crate::controls::Pilot;
use crate::model::Model;
use crate::net::Net;
use crate::paint::Paints;
use crate::shown::Shown;
use crate::{Frame, to_bevy};
use bevy::prelude::*;
use ravelin::client::Tile;
use ravelin::sim::building::{MaterialId, Piece, ShapeId, Slot};

/// A ghost is a little larger than a piece, so that the two do not flicker in one slot.
const SWELL: f32 = 1.012;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Update, (ghost, tiles).in_set(Frame::Draw));
}

/// Where, in what shape and material, and whether it is allowed.
type Preview = (Slot, ShapeId, MaterialId, bool);

fn ghost(
    mut commands: Commands,
    mut shown: Local<Shown<Preview>>,
    (mut forms, mut meshes): (ResMut<Forms>, ResMut<Assets<Mesh>>),
    (net, pilot, rig, paints): (Res<Net>, Res<Pilot>, Res<Rig>, Res<Paints>),
) {
    let (session, tools) = (net.session(), &pilot.tools);
    let content = session.game().content();
    let wanted = match tools.editing() {
        Some(editing) => {
            let material =
                session.scene().piece(editing.slot).map_or(tools.material(), |it| it.material);
            editing.shape(&content.shapes).map(|shape| (editing.slot, shape, material, true))
        }
        None => (tools.ghost(session, rig.view(session, pilot.look())))
            // What has just been built should be seen, and a click on it still says why not.
            .filter(|it| it.refusal != Some(ravelin::Refusal::SlotTaken))
            .map(|it| (it.spot.slot(), it.shape, tools.material(), it.refusal.is_none())),
    };
    shown.show(&mut commands, wanted, |&(slot, shape, material, allowed)| {
        let (mut model, centre) = (Model::default(), to_bevy(slot.centre()));
        forms.add(
            &mut model,
            content,
            Piece::new(shape, material),
            to_bevy(slot.origin()) - centre,
        );
        let paint = if allowed { paints.allowed.clone() } else { paints.refused.clone() };
        let at =
            Transform::from_translation(centre + Vec3::Y * 0.01).with_scale(Vec3::splat(SWELL));
        (model.upload(&mut meshes), paint, at)
    });
}

fn tiles(
    mut commands: Commands,
    mut shown: Local<Shown<(Vec<Tile>, bool)>>,
    mut meshes: ResMut<Assets<Mesh>>,
    (net, pilot, paints): (Res<Net>, Res<Pilot>, Res<Paints>),
) {
    let shapes = &net.session().game().content().shapes;
    let wanted = pilot.tools.editing().map(|it| (it.tiles().collect(), it.shape(shapes).is_some()));
    shown.show(&mut commands, wanted, |(tiles, valid)| {
        let (mut model, origin) = (Model::default(), to_bevy(tiles[0].corners[0]));
        for tile in tiles {
            let corners = tile.corners.map(|corner| to_bevy(corner) - origin);
            let inset = |share| corners.map(|it| it.lerp(corners[0].midpoint(corners[2]), share));
            let fill = match (tile.selected, valid) {
                (true, _) => Color::srgba(0.04, 0.05, 0.08, 0.62),
                (false, true) => Color::srgba(0.3, 0.7, 1.0, 0.3),
                (false, false) => Color::srgba(1.0, 0.2, 0.15, 0.55),
            };
            let (outer, inner) = (inset(0.05), inset(if tile.hovered { 0.14 } else { 0.08 }));
            model.polygon(&inner, Vec3::ZERO, fill);
            if !valid && !tile.selected {
                // A cross, so that it differs by more than its colour.
                let [a, b, c, d] = inset(0.6);
                [[a, c], [b, d]]
                    .into_iter()
                    .for_each(|[from, to]| model.rod(from, to, [0.04; 2], Color::WHITE));
            }
            let rim =
                Color::WHITE.with_alpha(if tile.selected && !tile.hovered { 0.25 } else { 0.85 });
            for (a, b) in [(0, 1), (1, 2), (2, 3), (3, 0)] {
                model.polygon(&[outer[a], outer[b], inner[b], inner[a]], Vec3::ZERO, rim);
            }
        }
        (model.upload(&mut meshes), paints.overlay.clone(), Transform::from_translation(origin))
    });
}
