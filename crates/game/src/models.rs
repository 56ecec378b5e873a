//! The meshes of the content's models, for items, scenery and icons alike.

use crate::model::Model;
use crate::net::Tidings;
use crate::{Frame, to_bevy};
use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use ravelin::sim::content::{Colour, Content, ModelId, ModelPart};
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
            match detail {
                Detail::Full => {
                    source.parts.iter().for_each(|it| add_part(&mut model, it, 7, colour))
                }
                Detail::Coarse => {
                    // A tree's crown keeps its roundness, because its outline shows from afar.
                    let sides = |it: &ModelPart| if it.size.min_element() > 1.0 { 5 } else { 4 };
                    source
                        .parts
                        .iter()
                        .take(2)
                        .for_each(|it| add_part(&mut model, it, sides(it), colour))
                }
                Detail::Speck => {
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
    Srgba::from_u8_array_no_alpha(part.colour.unwrap_or(colour).0).into()
}

pub(crate) fn add_part(model: &mut Model, part: &ModelPart, round_sides: u32, colour: Colour) {
    let colour = paint(part, colour);
    let inside = to_bevy(part.place(ravelin::sim::glam::Vec3::Y * part.size.y * 0.4));
    for polygon in part.polygons(round_sides) {
        model.polygon(&polygon.into_iter().map(to_bevy).collect::<Vec<_>>(), inside, colour);
    }
}
