//! The two presets, and the camera and the sun that follow from them.

use crate::options::Options;
use crate::settings::SettingsFile;
use bevy::core_pipeline::tonemapping::{DebandDither, Tonemapping};
use bevy::light::CascadeShadowConfigBuilder;
use bevy::light::cluster::ClusterConfig;
use bevy::prelude::*;
use bevy::render::renderer::RenderAdapterInfo;
use bevy::window::{PresentMode, WindowMode};

/// Towards the sun.
pub(crate) const SUN: Vec3 = Vec3::new(0.68, 0.66, 0.32);
pub(crate) const FAR_M: f32 = 1500.0;

pub(crate) fn plugin(app: &mut App) {
    app.insert_resource(Preset::Low)
        .add_systems(PreStartup, mount)
        .add_systems(PreUpdate, (choose, light.run_if(resource_changed::<Preset>)).chain());
}

#[derive(
    Resource,
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    clap::ValueEnum,
    serde::Serialize,
    serde::Deserialize,
)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Preset {
    /// No shadows or anti-aliasing, and coarser terrain
    Low,
    /// Shadows and anti-aliasing
    High,
}

fn mount(mut commands: Commands) {
    let lens = PerspectiveProjection { fov: 1.05, near: 0.08, far: FAR_M, ..default() };
    commands.spawn((
        Camera3d::default(),
        Projection::from(lens),
        Tonemapping::None,
        DebandDither::Disabled,
        ClusterConfig::Single,
    ));
}

/// Follows the settings. The flag holds until the player changes the preset in the menu.
fn choose(
    (mut preset, mut options, mut window): (ResMut<Preset>, ResMut<Options>, Single<&mut Window>),
    (file, adapter): (Res<SettingsFile>, Res<RenderAdapterInfo>),
    mut last: Local<Option<(Option<Preset>, bool, bool)>>,
) {
    let now @ (chosen, vsync, fullscreen) =
        (file.settings.graphics, file.settings.vsync, file.settings.fullscreen);
    match last.replace(now) {
        Some(before) if before == now => return,
        before => options.graphics.take_if(|_| before.is_some_and(|it| it.0 != chosen)),
    };
    // Bevy does not export the type of this field.
    let software = format!("{:?}", adapter.device_type) == "Cpu";
    preset.set_if_neq(options.graphics.or(chosen).unwrap_or(if software {
        Preset::Low
    } else {
        Preset::High
    }));
    window.present_mode = if vsync { PresentMode::AutoVsync } else { PresentMode::AutoNoVsync };
    window.mode = if fullscreen {
        WindowMode::BorderlessFullscreen(MonitorSelection::Current)
    } else {
        WindowMode::Windowed
    };
}

fn light(
    mut commands: Commands,
    preset: Res<Preset>,
    mut samples: Single<&mut Msaa, With<Camera3d>>,
    suns: Query<Entity, With<DirectionalLight>>,
) {
    let preset = *preset;
    **samples = if preset == Preset::High { Msaa::Sample4 } else { Msaa::Off };
    suns.iter().for_each(|sun| commands.entity(sun).despawn());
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
