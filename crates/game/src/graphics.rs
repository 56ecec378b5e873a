//! The two presets, and the camera and the sun that follow from them.

use crate::options::Options;
use bevy::core_pipeline::tonemapping::{DebandDither, Tonemapping};
use bevy::light::CascadeShadowConfigBuilder;
use bevy::light::cluster::ClusterConfig;
use bevy::prelude::*;
use bevy::render::renderer::RenderAdapterInfo;

/// Towards the sun.
pub(crate) const SUN: Vec3 = Vec3::new(0.48, 0.8, 0.36);
/// From top to bottom, in radians.
pub(crate) const FIELD_OF_VIEW: f32 = 1.05;
pub(crate) const FAR_M: f32 = 1500.0;

pub(crate) fn plugin(app: &mut App) {
    app.add_systems(PreStartup, choose);
}

#[derive(Resource, Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum Preset {
    /// No shadows or anti-aliasing, and coarser terrain
    Low,
    /// Shadows and anti-aliasing
    High,
}

fn choose(mut commands: Commands, options: Res<Options>, adapter: Res<RenderAdapterInfo>) {
    // Bevy does not export the type of this field.
    let software = format!("{:?}", adapter.device_type) == "Cpu";
    let preset = options.graphics.unwrap_or(if software { Preset::Low } else { Preset::High });
    commands.insert_resource(preset);
    commands.spawn((
        Camera3d::default(),
        Projection::from(PerspectiveProjection {
            fov: FIELD_OF_VIEW,
            near: 0.08,
            far: FAR_M,
            ..default()
        }),
        Tonemapping::None,
        DebandDither::Disabled,
        ClusterConfig::Single,
        if preset == Preset::High { Msaa::Sample4 } else { Msaa::Off },
    ));
    if preset == Preset::High {
        let cascades = CascadeShadowConfigBuilder {
            num_cascades: 3,
            first_cascade_far_bound: 14.0,
            maximum_distance: 140.0,
            ..default()
        };
        commands.spawn((
            DirectionalLight { shadow_maps_enabled: true, ..default() },
            Transform::from_translation(SUN).looking_at(Vec3::ZERO, Vec3::Y),
            cascades.build(),
        ));
    }
}
