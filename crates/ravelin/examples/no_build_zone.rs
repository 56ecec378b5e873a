//! The sandbox, with a square around the origin in which nobody may build.
//!
//! It has the whole command line:
//!
//! ```text
//! cargo run --example no_build_zone -- lab crates/ravelin/examples/no_build_zone.lab
//! cargo run --example no_build_zone -- serve
//! ```

use ravelin::sim::building::PieceEvent;
use ravelin::{Change, Game, Refusal};

const ZONE_HALF_M: f32 = 8.0;

fn game() -> Game {
    let mut game = ravelin::sandbox();
    game.add_guard(|attempt| {
        if attempt.changes.iter().any(builds_in_zone) {
            return Err(Refusal::because("Nobody may build in the town square"));
        }
        Ok(())
    });
    game
}

fn builds_in_zone(change: &Change) -> bool {
    let Change::Piece(slot, PieceEvent::Built(_)) = change else { return false };
    slot.centre().x.abs() < ZONE_HALF_M && slot.centre().z.abs() < ZONE_HALF_M
}

fn main() -> std::process::ExitCode {
    ravelin::run(game())
}

#[test]
fn building_is_refused_inside_the_zone_only() {
    let outcome = ravelin::lab::Script::play(include_str!("no_build_zone.lab"), game(), 1, |_| {});
    assert_eq!(outcome.unwrap().failures, []);
}
