//! A survival game to copy: the sandbox, with hunger, cold nights and a campfire.
//!
//! Each feature is one file, whose `add` puts it into the game.

pub mod campfire;
pub mod day;
pub mod hunger;

use ravelin::Game;
use ravelin::sim::content::ContentFile;

pub fn game() -> Game {
    let mut game = ravelin::sandbox();
    game.set_name("Survival");
    day::add(&mut game);
    hunger::add(&mut game);
    campfire::add(&mut game);
    // After the abilities that it names.
    let content = ContentFile::new("content.toml", include_str!("content.toml"));
    game.add_content([content]).unwrap_or_else(|mistakes| panic!("{mistakes}"));
    game
}
