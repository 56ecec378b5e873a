//! Chips, dust and fire, for whatever is hit, built, broken or blown up.

use crate::base::{Frame, to_bevy};
use crate::cues::{Cue, Cues, PlacedCue, Substance};
use crate::render::{FrameMeshes, MeshBuilder, Meshing, Paints, Weather, rgb};
use bevy::prelude::*;
use ravelin::sim::{Look, Rng};

const MAX_PARTICLES: usize = 360;
const SEEN_M: f32 = 150.0;
/// However slow a frame is, a particle lasts for a few.
const LONGEST_STEP_S: f32 = 0.1;
const DUST: [u32; 2] = [0xe4dccb, 0xcfc4ae];

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Update, draw.in_set(Frame::Draw));
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    /// Falls.
    Chip,
    /// Slows, swells and rises.
    Dust,
    /// Moves as dust does, and gives its own light.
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

impl Particle {
    /// Adds dust or fire to a mesh whose origin is the camera's `eye`. It swells as it thins.
    fn add_puff(&self, mesh: &mut MeshBuilder, light: Vec3, eye: Vec3) {
        let share = self.age_s / self.lasts_s;
        let (light, opacity) =
            if self.kind == Kind::Fire { (Vec3::ONE, 1.5) } else { (light, 0.85) };
        let colour = LinearRgba::from_vec3(self.colour.to_vec3() * light)
            .with_alpha(opacity * (1.0 - share));
        let radius_m = (self.size_m * (0.8 + 1.1 * share.sqrt())).min(self.most_m(eye));
        mesh.puff(self.at - eye, (eye - self.at).normalize_or(Vec3::Y), radius_m, colour);
    }

    /// Nothing may fill the screen, so what is near the camera shrinks.
    fn most_m(&self, eye: Vec3) -> f32 {
        (self.at.distance(eye) - 1.0).max(0.0) * 0.25
    }

    /// The same for a chip, which shrinks as it spins.
    fn add_chip(&self, mesh: &mut MeshBuilder, template: &MeshBuilder, eye: Vec3) {
        let share = self.age_s / self.lasts_s;
        let size_m = (self.size_m * (1.0 - share * share)).min(self.most_m(eye));
        let axis = self.velocity.yzx().normalize_or_zero();

        let first = mesh.mark();
        mesh.append_geometry(template, Vec3::ZERO);
        for coordinate in mesh.positions[first.vertices..].iter_mut().flatten() {
            *coordinate *= size_m;
        }
        mesh.colours.resize(mesh.positions.len(), self.colour.to_f32_array());
        mesh.turn(first, Quat::from_scaled_axis(axis * (1.0 + self.age_s * 9.0)), self.at - eye);
    }

    fn advance(&mut self, seconds: f32) {
        if self.kind == Kind::Chip {
            self.at += self.velocity * seconds;
            self.velocity -= Vec3::Y * 16.0 * seconds;
        } else {
            self.at += (self.velocity + Vec3::Y * 0.8) * seconds;
            self.velocity *= 0.03_f32.powf(seconds);
        }
        self.age_s += seconds;
    }
}

struct Particles {
    particles: Vec<Particle>,
    rng: Rng,
    /// The shape of a chip, a metre across.
    chip: MeshBuilder,
    drawn: FrameMeshes,
}

impl Default for Particles {
    fn default() -> Self {
        let mut chip = MeshBuilder::default();
        chip.column(3, Vec3::Y * -0.7, vec3(0.5, 1.4, 0.3), 0.4, LinearRgba::WHITE);
        Self { particles: Vec::new(), rng: Rng::new(0), chip, drawn: default() }
    }
}

fn colours(substance: Substance) -> [u32; 2] {
    match substance {
        Substance::Grass => [0x6fae48, 0x8a6440],
        Substance::Earth => [0x8a6440, 0x5b4030],
        Substance::Wood => [0xe0b374, 0x9a6a3a],
        Substance::Stone => [0xc9c2b4, 0x8d8778],
        Substance::Metal => [0xdfe8f0, 0x6f8ba3],
        Substance::Flesh => [0xe2483c, 0xa32a2a],
    }
}

impl Particles {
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

    fn emit_for(&mut self, cue: Cue, at: Vec3) {
        use Kind::*;
        match cue {
            Cue::Struck(substance) => {
                self.spray(Chip, at, 7, [0.13, 0.15, 5.0], colours(substance));
                self.spray(Fire, at, 2, [0.16, 0.1, 1.0], [0xfff6d0; 2]);
            }
            Cue::Built(substance) => {
                self.spray(Dust, at - Vec3::Y * 0.8, 7, [0.4, 1.9, 1.2], DUST);
                self.spray(Chip, at, 6, [0.14, 1.6, 2.5], colours(substance));
            }
            Cue::Edited => self.spray(Fire, at, 8, [0.14, 1.2, 2.0], [0xcfe9ff, 0x7fc4ff]),
            Cue::Broke(substance) | Cue::Collapsed(substance) => {
                self.spray(Chip, at, 10, [0.32, 1.2, 6.0], colours(substance));
                self.spray(Dust, at, 4, [0.9, 1.2, 2.5], DUST);
            }
            Cue::Landed(_) | Cue::Died => self.spray(Dust, at, 5, [0.26, 0.4, 2.2], DUST),
            Cue::Splashed => self.spray(Dust, at, 6, [0.2, 0.4, 2.6], [0xffffff, 0xcfe9f4]),
            Cue::DebrisLanded => self.spray(Dust, at, 6, [0.7, 0.7, 3.5], DUST),
            Cue::Dug => self.spray(Chip, at, 14, [0.2, 0.9, 6.0], colours(Substance::Earth)),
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
                self.spray(Chip, at, 16, [0.3, 0.5, 14.0], colours(Substance::Earth));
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
    mut meshing: Meshing,
    mut particles: Local<Particles>,
    camera: Single<&Transform, With<Camera3d>>,
    cues: Res<Cues>,
    paints: Res<Paints>,
    weather: Res<Weather>,
    time: Res<Time>,
) {
    let eye = camera.translation;
    let seconds = time.delta_secs().min(LONGEST_STEP_S);
    for &PlacedCue { cue, at } in cues.iter() {
        if to_bevy(at).distance(eye) < SEEN_M {
            particles.emit_for(cue, to_bevy(at));
        }
    }

    let Particles { particles, chip, drawn, .. } = &mut *particles;
    let [mut chips, mut puffs] = [(); 2].map(|()| MeshBuilder::default());
    let light = 0.55 * weather.light().ambient + 0.45 * weather.light().direct;
    particles.retain_mut(|particle| {
        match particle.kind {
            Kind::Chip => particle.add_chip(&mut chips, chip, eye),
            Kind::Dust | Kind::Fire => particle.add_puff(&mut puffs, light, eye),
        }
        particle.advance(seconds);
        particle.age_s < particle.lasts_s
    });
    drawn.replace(
        &mut meshing.commands,
        &mut meshing.meshes,
        eye,
        [(chips, &paints.solid), (puffs, &paints.soft)],
    );
}
