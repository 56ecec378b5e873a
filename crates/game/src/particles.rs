//! Chips, dust and fire, for whatever is hit, built, broken or blown up.

use crate::cues::{Cue, Cues, Stuff};
use crate::model::{Model, rgb};
use crate::paint::Paints;
use crate::patches::Workshop;
use crate::shown::Fleeting;
use crate::{Frame, to_bevy};
use bevy::prelude::*;
use ravelin::sim::{Look, Rng};

const MAX_PARTICLES: usize = 360;
const SEEN_M: f32 = 150.0;
/// However slow a frame is, a particle lasts for a few.
const LONGEST_STEP_S: f32 = 0.1;
const DUST: [u32; 2] = [0xe4dccb, 0xcfc4ae];

pub(crate) fn plugin(app: &mut App) {
    app.add_systems(Update, draw.in_set(Frame::Draw));
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    /// Falls.
    Chip,
    /// Slows, swells and rises.
    Dust,
    /// The same, and gives its own light.
    Fire,
}

struct Particle {
    kind: Kind,
    at: Vec3,
    velocity: Vec3,
    size_m: f32,
    colour: LinearRgba,
    lasts_s: f32,
    age_s: f32,
}

struct Cloud {
    particles: Vec<Particle>,
    rng: Rng,
    /// A chip and a puff, each a metre across.
    forms: [Model; 2],
    drawn: Fleeting,
}

impl Default for Cloud {
    fn default() -> Self {
        let [mut chip, mut puff] = [(); 2].map(|()| Model::default());
        chip.column(3, Vec3::Y * -0.7, vec3(0.5, 1.4, 0.3), 0.4, LinearRgba::WHITE);
        for side in [-0.45, 0.45] {
            puff.column(6, Vec3::ZERO, vec3(1.0, side, 1.0), 0.5, LinearRgba::WHITE);
        }
        Self { particles: Vec::new(), rng: Rng::new(0), forms: [chip, puff], drawn: default() }
    }
}

fn colours(stuff: Stuff) -> [u32; 2] {
    match stuff {
        Stuff::Grass => [0x6fae48, 0x8a6440],
        Stuff::Earth => [0x8a6440, 0x5b4030],
        Stuff::Wood => [0xe0b374, 0x9a6a3a],
        Stuff::Stone => [0xc9c2b4, 0x8d8778],
        Stuff::Metal => [0xdfe8f0, 0x6f8ba3],
        Stuff::Flesh => [0xe2483c, 0xa32a2a],
    }
}

impl Cloud {
    /// Some particles of about `size_m`, which start within `from_m` of a point.
    fn spray(
        &mut self,
        kind: Kind,
        at: Vec3,
        count: usize,
        [size_m, from_m, speed_mps]: [f32; 3],
        colours: [u32; 2],
    ) {
        for index in 0..count.min(MAX_PARTICLES - self.particles.len()) {
            let mut any = |low, high| self.rng.between(low, high);
            let way = to_bevy(Look::from_radians(any(0.0, 6.3), any(-0.4, 1.3)).direction());
            let lasts_s = match kind {
                Kind::Chip => 0.7,
                Kind::Dust => 0.6 + size_m * 0.6,
                Kind::Fire => 0.15 + size_m * 0.25,
            };
            self.particles.push(Particle {
                kind,
                at: at + way * from_m * any(0.5, 1.0),
                velocity: way * speed_mps * any(0.4, 1.0),
                size_m: size_m * any(0.6, 1.1),
                colour: rgb(colours[index % 2]),
                lasts_s: lasts_s * any(0.7, 1.2),
                age_s: 0.0,
            });
        }
    }

    fn answer(&mut self, cue: Cue, at: Vec3) {
        use Kind::*;
        match cue {
            Cue::Struck(stuff) => {
                self.spray(Chip, at, 7, [0.13, 0.15, 5.0], colours(stuff));
                self.spray(Fire, at, 2, [0.16, 0.1, 1.0], [0xfff6d0; 2]);
            }
            Cue::Built(stuff) => {
                self.spray(Dust, at - Vec3::Y * 0.8, 7, [0.4, 1.9, 1.2], DUST);
                self.spray(Chip, at, 6, [0.14, 1.6, 2.5], colours(stuff));
            }
            Cue::Edited => self.spray(Fire, at, 8, [0.14, 1.2, 2.0], [0xcfe9ff, 0x7fc4ff]),
            Cue::Broke(stuff) | Cue::Collapsed(stuff) => {
                self.spray(Chip, at, 10, [0.32, 1.2, 6.0], colours(stuff));
                self.spray(Dust, at, 4, [0.9, 1.2, 2.5], DUST);
            }
            Cue::Landed(_) | Cue::Died => self.spray(Dust, at, 5, [0.26, 0.4, 2.2], DUST),
            Cue::DebrisLanded => self.spray(Dust, at, 6, [0.7, 0.7, 3.5], DUST),
            Cue::Dug => self.spray(Chip, at, 14, [0.2, 0.9, 6.0], colours(Stuff::Earth)),
            Cue::Levelled => {
                self.spray(Fire, at - Vec3::Y, 24, [0.2, 1.0, 7.0], [0xffd650, 0xfff6d0])
            }
            Cue::Burst(radius_m, None) => {
                self.spray(
                    Fire,
                    at,
                    20,
                    [radius_m * 0.4, radius_m * 0.2, radius_m * 2.4],
                    [0xffd23c, 0xff7a1e],
                );
                self.spray(
                    Dust,
                    at + Vec3::Y,
                    10,
                    [radius_m * 0.3, radius_m * 0.4, radius_m],
                    [0x8d8880, 0xb3ada2],
                );
                self.spray(Chip, at, 16, [0.3, 0.5, 14.0], colours(Stuff::Earth));
            }
            Cue::Burst(radius_m, Some(colour)) => {
                let [red, green, blue] = colour.0;
                let colours = [u32::from_be_bytes([0, red, green, blue]), 0xffffff];
                self.spray(Fire, at, 26, [0.26, 0.4, radius_m * 6.0], colours);
            }
            _ => {}
        }
    }
}

fn draw(
    mut shop: Workshop,
    mut cloud: Local<Cloud>,
    camera: Single<&Transform, With<Camera3d>>,
    (cues, paints, time): (Res<Cues>, Res<Paints>, Res<Time>),
) {
    let (eye, seconds) = (camera.translation, time.delta_secs().min(LONGEST_STEP_S));
    let seen =
        cues.iter().map(|&(cue, at)| (cue, to_bevy(at))).filter(|it| it.1.distance(eye) < SEEN_M);
    seen.for_each(|(cue, at)| cloud.answer(cue, at));

    let (Cloud { particles, forms, drawn, .. }, [mut lit, mut bright]) =
        (&mut *cloud, [(); 2].map(|()| Model::default()));
    particles.retain_mut(|it| {
        let (share, is_chip) = (it.age_s / it.lasts_s, it.kind == Kind::Chip);
        // Nothing may fill the screen, so what is near the camera shrinks.
        let size_m = (it.size_m * (1.0 - share * share) * if is_chip { 1.0 } else { 0.7 + share })
            .min((it.at.distance(eye) - 1.0).max(0.0) * 0.25);
        let turn = Quat::from_scaled_axis(
            it.velocity.yzx().normalize_or_zero()
                * (1.0 + it.age_s * if is_chip { 9.0 } else { 1.5 }),
        );
        let (model, form) = (
            if it.kind == Kind::Fire { &mut bright } else { &mut lit },
            &forms[usize::from(!is_chip)],
        );
        let first = model.positions.len();
        model.place_form(form, Vec3::ZERO);
        model.positions[first..].iter_mut().flatten().for_each(|at| *at *= size_m);
        model.colours.resize(model.positions.len(), it.colour.to_f32_array());
        model.turn(first, turn, it.at - eye);

        it.at += (it.velocity + if is_chip { Vec3::ZERO } else { Vec3::Y * 0.8 }) * seconds;
        it.velocity = if is_chip {
            it.velocity - Vec3::Y * 16.0 * seconds
        } else {
            it.velocity * 0.03_f32.powf(seconds)
        };
        it.age_s += seconds;
        it.age_s < it.lasts_s
    });
    drawn.replace(
        &mut shop.commands,
        &mut shop.meshes,
        eye,
        [(lit, &paints.solid), (bright, &paints.unlit)],
    );
}
