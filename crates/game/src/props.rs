//! The meshes of the content's models, for items, scenery and icons alike.

use crate::model::Model;
use crate::net::Tidings;
use crate::{Frame, to_bevy};
use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use ravelin::sim::content::{Colour, Content, Form, ModelId, ModelPart};
use std::f32::consts::TAU;

pub(crate) fn plugin(app: &mut App) {
    app.init_resource::<Props>().add_systems(Update, forget.in_set(Frame::Aim));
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
pub(crate) struct Props(HashMap<(ModelId, [u8; 3], Detail), Model>);

fn forget(mut props: ResMut<Props>, tidings: Res<Tidings>) {
    if tidings.restarted() {
        props.0.clear();
    }
}

impl Props {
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
            let paint = |part: &ModelPart| {
                Srgba::from_u8_array_no_alpha(part.colour.unwrap_or(colour).0).into()
            };
            match detail {
                Detail::Full => {
                    source.parts.iter().for_each(|it| add(&mut model, it, 7, paint(it)))
                }
                Detail::Coarse => {
                    source.parts.iter().take(2).for_each(|it| add(&mut model, it, 4, paint(it)))
                }
                Detail::Speck => {
                    let (half, colour) = (to_bevy(source.half_size), paint(&source.parts[0]));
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

/// Every form is a stack of rings, each a height and a width as shares of the part's size.
fn add(model: &mut Model, part: &ModelPart, round_sides: u32, colour: LinearRgba) {
    let (sides, rings): (u32, &[(f32, f32)]) = match part.form {
        Form::Box => (4, &[(0.0, 1.0), (1.0, part.taper)]),
        Form::Ball if round_sides <= 4 => (5, &[(0.0, 0.0), (0.5, 1.1), (1.0, 0.0)]),
        Form::Ball => (round_sides - 1, &[(0.0, 0.4), (0.3, 1.0), (0.72, 0.9), (1.0, 0.3)]),
        _ => (round_sides, &[(0.0, 1.0), (1.0, part.taper)]),
    };
    let reach = if part.form == Form::Box { std::f32::consts::FRAC_1_SQRT_2 } else { 0.53 };
    let point = |side: u32, (height, width): (f32, f32)| {
        let level = Vec2::from_angle((side as f32 + 0.5) / sides as f32 * TAU) * reach * width;
        to_bevy(part.place(part.size * ravelin::sim::glam::Vec3::new(level.x, height, level.y)))
    };
    let inside = point(0, (0.4, 0.0));
    for &ring in [rings[0], rings[rings.len() - 1]].iter().filter(|ring| ring.1 > 0.0) {
        model.polygon(
            &(0..sides).map(|side| point(side, ring)).collect::<Vec<_>>(),
            inside,
            colour,
        );
    }
    for (pair, side) in rings.windows(2).flat_map(|pair| (0..sides).map(move |side| (pair, side))) {
        let mut corners = vec![
            point(side, pair[0]),
            point(side + 1, pair[0]),
            point(side + 1, pair[1]),
            point(side, pair[1]),
        ];
        corners.dedup_by(|a, b| a.distance_squared(*b) < 1e-10);
        model.polygon(&corners, inside, colour);
    }
}
