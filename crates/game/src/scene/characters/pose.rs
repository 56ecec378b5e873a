//! How a character stands and moves in one frame, whatever its figure.

use bevy::prelude::{Quat, Vec3};
use ravelin::sim::Look;
use ravelin::sim::movement::Held;

/// What a figure is posed from. Each `f32` runs from 0 to about 1, unless it says otherwise.
#[derive(Default)]
pub(super) struct Pose {
    pub feet: Vec3,
    /// How the vehicle that it rides in leans.
    pub tilt: Quat,
    /// Whether both hands are on a wheel or a handle.
    pub steers: bool,
    pub look: Look,
    pub held: Held,
    /// How much smaller than life that is drawn.
    pub held_scale: f32,
    /// Whether the item in hand is a gun.
    pub armed: bool,
    pub aim: f32,
    pub flinch: f32,
    /// How far a dead character has toppled.
    pub fallen: f32,
    /// The phase of the walk, in radians.
    pub stride: f32,
    pub pace: f32,
    pub crouch: f32,
    pub air: f32,
    /// How deep it has sunk into its knees, on landing.
    pub landing: f32,
    pub swim: f32,
    /// How far a swing has come.
    pub gesture: f32,
    /// Level, in metres a second.
    pub velocity: Vec3,
    pub is_rising: bool,
    pub is_dead: bool,
    pub sits: bool,
    /// Whether it has used what it holds in this very frame.
    pub has_acted: bool,
    /// Whether it has been hurt in this very frame.
    pub is_hit: bool,
    /// A clip that the game has played in this very frame.
    pub scripted_clip: Option<usize>,
}

impl Pose {
    /// How far a gun has kicked back.
    pub fn recoil(&self) -> f32 {
        if self.armed { (1.0 - self.gesture).powi(3) } else { 0.0 }
    }
}
