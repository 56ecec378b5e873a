//! A dome, clouds, the sun, the moon and the stars, which move with the camera.

use super::daylight::Weather;
use super::graphics::FAR_M;
use super::mesh_builder::{MeshBuilder, rgb};
use super::paint::Paints;
use crate::base::Frame;
use bevy::light::NotShadowCaster;
use bevy::prelude::*;
use ravelin::sim::Rng;
use std::f32::consts::TAU;

const RADIUS_M: f32 = FAR_M * 0.9;
const SIDES: u32 = 32;
const ELEVATIONS: [f32; 10] = [0.0, 0.04, 0.08, 0.14, 0.22, 0.32, 0.46, 0.66, 1.0, 1.57];

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Startup, spawn.after(super::paint::create_paints))
        .add_systems(Update, follow.after(Frame::Aim));
}

/// Each mesh of the sky. The sun and the moon are made at -z, and turned to their places.
#[derive(Component, Clone, Copy)]
enum Sky {
    Dome,
    Sun,
    Moon,
    Stars,
}

fn towards(bearing: f32, elevation: f32) -> Vec3 {
    Quat::from_euler(EulerRot::YXZ, bearing, elevation, 0.0) * Vec3::NEG_Z
}

fn spawn(mut commands: Commands, mut meshes: ResMut<Assets<Mesh>>, paints: Res<Paints>) {
    let disc = |[halo_size, core_size]: [f32; 2], colour| {
        let (mut mesh, centre) = (MeshBuilder::default(), Vec3::NEG_Z * RADIUS_M * 0.95);
        mesh.puff(centre, Vec3::Z, halo_size * RADIUS_M, rgb(colour).with_alpha(0.45));
        // An opacity over 1 makes the edge sharp.
        mesh.puff(centre, Vec3::Z, core_size * RADIUS_M, rgb(colour).with_alpha(6.0));
        mesh
    };
    for (part, mesh, paint) in [
        (Sky::Dome, dome(), &paints.sky),
        (Sky::Sun, disc([0.14, 0.04], 0xfff0c4), &paints.soft),
        (Sky::Moon, disc([0.06, 0.028], 0xdfe8ff), &paints.soft),
        (Sky::Stars, stars(), &paints.starlight),
    ] {
        commands.spawn((part, mesh.upload(&mut meshes), paint.clone(), NotShadowCaster));
    }
}

/// The shader colours a vertex of no opacity as sky, and any other as cloud.
fn dome() -> MeshBuilder {
    let mut mesh = MeshBuilder::default();
    for (band, elevation) in (0..).zip(ELEVATIONS) {
        for side in 0..SIDES {
            let point = towards(side as f32 / SIDES as f32 * TAU, elevation) * RADIUS_M;
            let here = mesh.vertex(point, Vec3::Y, LinearRgba::NONE);
            let next = band * SIDES + (side + 1) % SIDES;
            if band > 0 {
                mesh.indices.extend([here, next, here - SIDES, next, next - SIDES, here - SIDES]);
            }
        }
    }
    let mut rng = Rng::new(4);
    for cloud in 0..22 {
        let (bearing, elevation) = (rng.between(0.0, TAU), rng.between(0.19, 0.55));
        for puff in 0..4 {
            let distance_m = RADIUS_M * 0.85 - (cloud * 4 + puff) as f32 * 8.0;
            let centre = towards(bearing + puff as f32 * 0.04, elevation) * distance_m;
            let size =
                vec2(0.041, [0.013, 0.028, 0.022, 0.011][puff]) * RADIUS_M * rng.between(0.8, 1.2);
            let across = Vec3::Y.cross(centre).normalize();
            let up = centre.normalize().cross(across);
            let arc = (0..=10).map(|index| Vec2::from_angle(index as f32 / 20.0 * TAU) * size);
            let corners = Vec::from_iter(arc.map(|point| centre + across * point.x + up * point.y));
            mesh.polygon(&corners, centre * 2.0, rgb([0xe6effa, 0xffffff][puff % 2]));
        }
    }
    mesh
}

fn stars() -> MeshBuilder {
    let (mut mesh, mut rng) = (MeshBuilder::default(), Rng::new(9));
    for _ in 0..420 {
        let way = towards(rng.between(0.0, TAU), rng.between(0.06, 1.0).asin());
        let brightness = rng.between(0.0, 1.0).powi(3);
        let size_m = RADIUS_M * (0.0022 + 0.0022 * brightness);
        mesh.puff(
            way * RADIUS_M * 0.97,
            -way,
            size_m,
            rgb(0xe8eeff).with_alpha(0.8 + 1.5 * brightness),
        );
    }
    mesh
}

fn follow(
    camera: Single<&Transform, With<Camera3d>>,
    mut parts: Query<(&Sky, &mut Transform, &mut Visibility), Without<Camera3d>>,
    weather: Res<Weather>,
) {
    for (part, mut transform, mut visibility) in &mut parts {
        let (way, is_shown) = match part {
            Sky::Dome => (Vec3::NEG_Z, true),
            Sky::Sun => (weather.sun(), weather.sun().y > -0.02),
            Sky::Moon => (weather.moon(), weather.sun().y < -0.02),
            Sky::Stars => (Vec3::NEG_Z, weather.darkness() > 0.5),
        };
        *transform = Transform::from_translation(camera.translation).looking_to(way, Vec3::Y);
        visibility.set_if_neq(if is_shown { Visibility::Visible } else { Visibility::Hidden });
    }
}
