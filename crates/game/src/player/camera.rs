//! Moves the camera to where the rig puts it, and zooms it for a weapon's sights.

use crate::base::{Frame, to_bevy};
use crate::config::SettingsFile;
use crate::state::{CameraRig, LocalPlayer, Net};
use bevy::prelude::*;
use ravelin::client::View;
use ravelin::sim::movement::Hand;

/// With an item in hand the camera is closer and further out, so the body is clear of the fight. A
/// builder needs the wider view.
const FIGHTING_BOOM_M: f32 = 2.9;
const FIGHTING_SHOULDER_M: f32 = 0.95;
const AIMING_BOOM_M: f32 = 1.9;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Update, aim.in_set(Frame::Aim));
}

fn aim(
    camera: Single<(&mut Transform, &mut Projection), With<Camera3d>>,
    mut rig: ResMut<CameraRig>,
    net: Res<Net>,
    player: Res<LocalPlayer>,
    time: Res<Time>,
    file: Res<SettingsFile>,
) {
    let (mut transform, mut projection) = camera.into_inner();
    let session = net.session();
    let body = session.body();
    let look = player.look();
    let seconds = time.delta_secs();
    let is_on_foot = body.vehicle().is_none() && body.is_present();
    let fights = is_on_foot && matches!(player.tools.hand(), Hand::Slot(_));
    let is_fixed = session.game().content().character.is_first_person;
    rig.is_first_person = (file.settings.first_person || is_fixed) && is_on_foot;

    rig.eye_m.smooth_nudge(&(body.eye().y - body.position.y), 14.0, seconds);
    let side = if file.settings.left_shoulder { -1.0 } else { 1.0 };
    let shoulder_m = match (rig.is_first_person, fights) {
        (true, _) => 0.0,
        (false, true) => side * FIGHTING_SHOULDER_M,
        (false, false) => side * View::SHOULDER_M,
    };
    // The crosshair must not slide over the tiles of an edit.
    if player.tools.editing().is_none() {
        rig.shoulder_m.smooth_nudge(&shoulder_m, 14.0, seconds);
    }
    let view = rig.view(session, look);
    let ray = view.ray();
    let free_m = view.camera(session).distance(ray.origin);
    let wanted_m = match player.sights() {
        _ if rig.is_first_person || player.is_scoped() => 0.0,
        Some(_) => AIMING_BOOM_M,
        None if fights => FIGHTING_BOOM_M,
        None => View::boom_m(session),
    };
    let rate = if wanted_m < rig.boom_m { 18.0 } else { 6.0 };
    rig.boom_m.smooth_nudge(&wanted_m, rate, seconds);
    rig.boom_m = rig.boom_m.min(free_m);

    transform.translation = to_bevy(ray.at(-rig.boom_m));
    transform.rotation = Quat::from_euler(EulerRot::YXZ, -look.yaw.radians(), look.pitch(), 0.0);
    rig.camera = *transform;
    if let Projection::Perspective(lens) = &mut *projection {
        let fov = file.settings.vertical_fov_deg.0.to_radians() / player.sights().unwrap_or(1.0);
        lens.fov.smooth_nudge(&fov, 18.0, seconds);
    }
}
