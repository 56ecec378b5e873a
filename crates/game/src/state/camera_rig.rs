//! The parts of the camera's place that ease from frame to frame.

use bevy::prelude::{Resource, Transform};
use ravelin::client::{Session, View};
use ravelin::sim::Look;

/// The camera's place, relative to the player.
#[derive(Resource)]
pub(crate) struct CameraRig {
    /// The eye's height above the feet. It eases into and out of a crouch.
    pub eye_m: f32,
    /// How far the camera is behind the shoulder. It shortens at once and grows back slowly.
    pub boom_m: f32,
    /// How far the crosshair's line is to the right of the eye.
    pub shoulder_m: f32,
    pub is_first_person: bool,
    /// Where all that has put the camera.
    pub camera: Transform,
}

impl Default for CameraRig {
    fn default() -> Self {
        Self {
            eye_m: 1.6,
            boom_m: View::BOOM_M,
            shoulder_m: View::SHOULDER_M,
            is_first_person: false,
            camera: Transform::IDENTITY,
        }
    }
}

impl CameraRig {
    /// The crosshair's line for a look.
    pub fn view(&self, session: &Session, look: Look) -> View {
        View::over_shoulder(session, [self.eye_m, self.shoulder_m], look)
    }
}
