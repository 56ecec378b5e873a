//! The camera, the sun and the window's mode, as the settings and the preset have them.

use super::daylight::Weather;
use crate::base::IS_BROWSER;
use crate::config::{Options, Preset, Settings, SettingsFile};
use bevy::core_pipeline::tonemapping::{DebandDither, Tonemapping};
use bevy::light::CascadeShadowConfigBuilder;
use bevy::light::cluster::ClusterConfig;
use bevy::prelude::*;
use bevy::render::renderer::RenderAdapterInfo;
use bevy::window::{PresentMode, WindowMode};

pub(crate) const FAR_M: f32 = 6000.0;

pub(super) fn plugin(app: &mut App) {
    app.insert_resource(Preset::Low).add_systems(PreStartup, spawn_camera).add_systems(
        PreUpdate,
        (follow_settings, apply_preset.run_if(resource_changed::<Preset>), turn_sun).chain(),
    );
}

fn spawn_camera(mut commands: Commands) {
    let lens = PerspectiveProjection { fov: 1.05, near: 0.08, far: FAR_M, ..default() };
    commands.spawn((
        Camera3d::default(),
        Projection::from(lens),
        Tonemapping::None,
        DebandDither::Disabled,
        ClusterConfig::Single,
    ));
}

/// The settings that the window and the preset follow.
#[derive(Clone, Copy, PartialEq)]
struct DisplaySettings {
    chosen: Option<Preset>,
    vsync: bool,
    fullscreen: bool,
}

fn follow_settings(
    mut preset: ResMut<Preset>,
    mut options: ResMut<Options>,
    mut window: Single<&mut Window>,
    file: Res<SettingsFile>,
    adapter: Res<RenderAdapterInfo>,
    mut last: Local<Option<DisplaySettings>>,
) {
    let Settings { graphics: chosen, vsync, fullscreen, .. } = file.settings;
    let now = DisplaySettings { chosen, vsync, fullscreen };
    let before = last.replace(now);
    if before == Some(now) {
        return;
    }
    // `--graphics` holds until the player changes the preset in the menu.
    if before.is_some_and(|before| before.chosen != chosen) {
        options.graphics = None;
    }
    // Bevy does not export the type of this field.
    let is_software = format!("{:?}", adapter.device_type) == "Cpu";
    let automatic = if is_software { Preset::Low } else { Preset::High };
    preset.set_if_neq(options.graphics.or(chosen).unwrap_or(automatic));
    window.present_mode = if vsync { PresentMode::AutoVsync } else { PresentMode::AutoNoVsync };
    window.mode = if fullscreen {
        WindowMode::BorderlessFullscreen(MonitorSelection::Current)
    } else {
        WindowMode::Windowed
    };
}

fn apply_preset(
    mut commands: Commands,
    preset: Res<Preset>,
    mut samples: Single<&mut Msaa, With<Camera3d>>,
    suns: Query<Entity, With<DirectionalLight>>,
) {
    let preset = *preset;
    **samples = if preset == Preset::High { Msaa::Sample4 } else { Msaa::Off };
    for sun in &suns {
        commands.entity(sun).despawn();
    }
    if preset == Preset::High {
        let cascades = CascadeShadowConfigBuilder {
            // WebGL 2 has room for one, which must not be spread as thin.
            num_cascades: if IS_BROWSER { 1 } else { 3 },
            first_cascade_far_bound: 14.0,
            maximum_distance: if IS_BROWSER { 50.0 } else { 140.0 },
            ..default()
        };
        commands
            .spawn((DirectionalLight { shadow_maps_enabled: true, ..default() }, cascades.build()));
    }
}

/// Only its shadows are used. The shaders have its light.
fn turn_sun(mut sun: Single<&mut Transform, With<DirectionalLight>>, weather: Res<Weather>) {
    sun.set_if_neq(Transform::IDENTITY.looking_to(-weather.light_source(), Vec3::Y));
}
