//! The meshes of the content's models, for items, scenery and icons alike.

use crate::model::{Model, linear};
use crate::net::Tidings;
use crate::{Frame, to_bevy};
use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use ravelin::sim::content::{Colour, Content, Mesh, ModelId, ModelPart};
use std::f32::consts::TAU;

pub(crate) fn plugin(app: &mut App) {
    app.init_resource::<Models>().add_systems(Update, forget.in_set(Frame::Aim));
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Detail {
    Full,
    /// The first two parts, with fewer sides.
    Coarse,
    /// Three triangles in the first part's colour.
    Speck,
}

/// Each mesh is made on first use.
#[derive(Resource, Default)]
pub(crate) struct Models(HashMap<(ModelId, [u8; 3], Detail), Model>);

fn forget(mut models: ResMut<Models>, tidings: Res<Tidings>) {
    if tidings.restarted() {
        models.0.clear();
    }
}

impl Models {
    /// `colour` is for the parts that have none of their own.
    pub fn get(
        &mut self,
        content: &Content,
        id: ModelId,
        colour: Colour,
        detail: Detail,
    ) -> &Model {
        self.0.entry((id, colour.0, detail)).or_insert_with(|| {
            let (source, mut model) = (&content[id], Model::default());
            let mesh =
                source.mesh.as_ref().filter(|_| detail == Detail::Full || source.is_only_mesh);
            match (detail, mesh) {
                (Detail::Full | Detail::Coarse, Some(mesh)) => add_mesh(&mut model, mesh, colour),
                (Detail::Full, None) => {
                    source.parts.iter().for_each(|it| add_part(&mut model, it, 7, colour))
                }
                (Detail::Coarse, None) => {
                    // A tree's crown keeps its roundness, because its outline shows from afar.
                    let sides = |it: &ModelPart| if it.size.min_element() > 1.0 { 5 } else { 4 };
                    source
                        .parts
                        .iter()
                        .take(2)
                        .for_each(|it| add_part(&mut model, it, sides(it), colour))
                }
                (Detail::Speck, _) => {
                    let (half, colour) =
                        (to_bevy(source.half_size), paint(&source.parts[0], colour));
                    let top = model.vertex(Vec3::Y * half.y * 2.2, Vec3::Y, colour);
                    for side in 0..3 {
                        let outwards = Vec2::from_angle(side as f32 / 3.0 * TAU).extend(0.0).xzy();
                        model.vertex(
                            outwards * half.x * 1.2,
                            (outwards + Vec3::Y).normalize(),
                            colour,
                        );
                        model.indices.extend([top, 1 + (side + 1) % 3, 1 + side]);
                    }
                }
            }
            model
        })
    }
}

fn paint(part: &ModelPart, colour: Colour) -> LinearRgba {
    linear(part.colour.unwrap_or(colour))
}

pub(crate) fn add_part(model: &mut Model, part: &ModelPart, round_sides: u32, colour: Colour) {
    let colour = paint(part, colour);
    let inside = to_bevy(part.place(ravelin::sim::glam::Vec3::Y * part.size.y * 0.4));
    for polygon in part.polygons(round_sides) {
        model.polygon(&polygon.into_iter().map(to_bevy).collect::<Vec<_>>(), inside, colour);
    }
}

pub(crate) fn add_mesh(model: &mut Model, mesh: &Mesh, colour: Colour) {
    for triangle in mesh.triangles() {
        let corners @ [a, b, c] = triangle.corners.map(to_bevy);
        let normal = (b - a).cross(c - a).normalize_or(Vec3::Y);
        model.facet(&corners, normal, linear(triangle.colour.map_or(colour, Colour)));
    }
}
