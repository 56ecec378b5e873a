//! The camera over the shoulder. It gets there by sweeps from the eye, so it never enters a wall.

use crate::controls::Pilot;
use crate::net::Net;
use crate::settings::SettingsFile;
use crate::{Frame, to_bevy};
use bevy::prelude::*;
use ravelin::client::{Session, View};
use ravelin::sim::glam::Vec3 as Point;
use ravelin::sim::{Look, Ray};

const SHOULDER_M: f32 = 0.6;
const ABOVE_EYE_M: f32 = 0.12;
const BOOM_M: f32 = 3.6;
const AIMING_BOOM_M: f32 = 1.9;
const SCOPE_ZOOM: f32 = 2.0;
/// Half the side of the box that holds the near plane.
const CLEARANCE_M: f32 = 0.14;

pub(crate) fn plugin(app: &mut App) {
    app.insert_resource(Rig { eye_m: 1.6, boom_m: BOOM_M })
        .add_systems(Update, aim.in_set(Frame::Aim));
}

#[derive(Resource)]
pub(crate) struct Rig {
    /// Above the feet. It eases into and out of a crouch.
    eye_m: f32,
    /// Behind the shoulder. It shortens at once and grows back slowly.
    pub boom_m: f32,
}

impl Rig {
    /// The crosshair's line for a look.
    pub fn view(&self, session: &Session, look: Look) -> View {
        // The drawn position lags behind a correction, so only the true eye is known to be free.
        let eye =
            slide(session, session.body().eye(), session.drawn_position() + Point::Y * self.eye_m);
        let right = look.yaw.direction().cross(Point::Y);
        View {
            origin: slide(session, eye, eye + right * SHOULDER_M + Point::Y * ABOVE_EYE_M),
            look,
        }
    }
}

/// As far towards `to` as the camera's box can go.
fn slide(session: &Session, from: Point, to: Point) -> Point {
    let (direction, length_m) = (to - from).normalize_and_length();
    let ray = Ray { origin: from, direction };
    let hit = session.scene().boxcast(ray, length_m, CLEARANCE_M);
    hit.map_or(to, |hit| ray.at((hit.distance_m - 0.01).max(0.0)))
}

fn aim(
    camera: Single<(&mut Transform, &mut Projection), With<Camera3d>>,
    mut rig: ResMut<Rig>,
    (net, pilot, time, file): (Res<Net>, Res<Pilot>, Res<Time>, Res<SettingsFile>),
) {
    let (session, body) = (net.session(), net.session().body());
    rig.eye_m.smooth_nudge(&(body.eye().y - body.position.y), 14.0, time.delta_secs());
    let ray = rig.view(session, pilot.look()).ray();
    let free_m = slide(session, ray.origin, ray.at(-BOOM_M)).distance(ray.origin);
    let (mut camera, mut projection) = camera.into_inner();
    // Sights bring the camera in, and a scope brings it all the way.
    let wanted_m =
        pilot.sights().map_or(BOOM_M, |zoom| if zoom >= SCOPE_ZOOM { 0.0 } else { AIMING_BOOM_M });
    let rate = if wanted_m < rig.boom_m { 18.0 } else { 6.0 };
    rig.boom_m.smooth_nudge(&wanted_m, rate, time.delta_secs());
    if let Projection::Perspective(lens) = &mut *projection {
        lens.fov.smooth_nudge(
            &(file.settings.vertical_fov_deg.0.to_radians() / pilot.sights().unwrap_or(1.0)),
            18.0,
            time.delta_secs(),
        );
    }
    rig.boom_m = rig.boom_m.min(free_m);
    camera.translation = to_bevy(ray.at(-rig.boom_m));
    camera.rotation =
        Quat::from_euler(EulerRot::YXZ, -pilot.look().yaw.radians(), pilot.look().pitch(), 0.0);
}
