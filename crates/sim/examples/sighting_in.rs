//! Ballistics alone: where a rifle bullet strikes in a crosswind, and what it goes through there.
//!
//! `cargo run -p ravelin-sim --example sighting_in`

use ravelin_sim::ballistics::{Air, Drag, Round, exit_speed};
use ravelin_sim::glam::Vec3;

const MUZZLE_MPS: f32 = 790.0;
const WIND: Vec3 = Vec3::new(0.0, 0.0, 4.0);
const STEP_S: f32 = 0.001;
const PLATE_MM: f32 = 6.0;

/// Where a shot from a level barrel is at a range, and its speed there.
fn shoot(range_m: f32) -> (Vec3, f32) {
    let air = Air::new(Drag::G7, 0.243);
    let (mut position, mut velocity) = (Vec3::ZERO, Vec3::X * MUZZLE_MPS);
    while position.x < range_m {
        let moved;
        (moved, velocity) = air.step(velocity, WIND, STEP_S);
        position += moved;
    }
    (position, velocity.length())
}

fn through_plate(speed_mps: f32) -> Option<f32> {
    exit_speed(Round::new(7.82, 0.0113, 0.5), speed_mps, PLATE_MM)
}

fn main() {
    for range_m in [100.0, 300.0, 500.0, 800.0] {
        let (hit, speed_mps) = shoot(range_m);
        let plate = through_plate(speed_mps)
            .map_or("stops".to_owned(), |it| format!("leaves at {it:.0} m/s"));
        println!(
            "{range_m} m: {:.2} m low, {:.2} m right, {speed_mps:.0} m/s; in {PLATE_MM} mm of steel it {plate}",
            -hit.y, hit.z
        );
    }
}

#[test]
fn a_far_shot_drops_drifts_and_no_longer_pierces() {
    let [(near, near_mps), (far, far_mps)] = [100.0, 800.0].map(shoot);
    assert!(far.y < 50.0 * near.y && near.y < 0.0 && far.z > near.z && near.z > 0.0);
    assert!(through_plate(near_mps).is_some() && through_plate(far_mps).is_none());
}
