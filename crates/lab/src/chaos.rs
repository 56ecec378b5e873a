//! Hunts bugs: writes a random scenario line by line, and plays it under the checkers.

mod shrink;
mod writer;

use crate::Lab;
use ravelin_sim::Game;
use std::panic::{AssertUnwindSafe, catch_unwind};
use writer::ScenarioWriter;

/// How long the players are let loose, in quarters of a second.
const ROUNDS: u32 = 160;

/// A fault that [`chaos`] has found.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Finding {
    /// The checker's name, a colon, and what it saw.
    pub fault: String,
    /// A scenario that ends in the same kind of fault.
    pub scenario: String,
}

/// Plays random players under random faults, in a game that has the default content. They press the
/// game's own keys too, and answer its screens. The same seed gives the same run.
pub fn chaos(game: &Game, seed: u64) -> Result<(), Finding> {
    let mut writer = ScenarioWriter::new(seed, game);
    let (world, mut lab) = match seed % 2 {
        0 => ("flat", Lab::flat(game.clone(), seed)),
        _ => ("default", Lab::rolling(game.clone(), seed)),
    };
    let mut lines = vec![format!("world {world} {seed}")];
    play(&mut writer, &mut lab, &mut lines)
        .map_err(|fault| shrink::shrink(game, lines, fault, lab.games_bots.len()))
}

/// Plays a whole scenario or up to its first fault, and adds each line to `played`.
fn play(
    writer: &mut ScenarioWriter,
    lab: &mut Lab,
    played: &mut Vec<String>,
) -> Result<(), String> {
    let mut run = |lab: &mut Lab, text: &str| {
        // A game of its own may have taken out what a line names.
        let is_own_game = lab.realm().content().game_name().is_some();
        for line in text.lines() {
            if is_own_game && !lab.can_read(line) {
                continue;
            }
            played.push(line.to_owned());
            if let Some(fault) = attempt(|| Some(lab.run(line).err()?.cause)) {
                return Err(fault);
            }
        }
        Ok(())
    };
    let opening = writer.opening(lab.realm());
    run(lab, &opening)?;
    for _ in 0..ROUNDS {
        let round = writer.round(lab);
        run(lab, &round)?;
    }
    run(lab, "settle")
}

/// A panic is one more fault.
fn attempt(play: impl FnOnce() -> Option<String>) -> Option<String> {
    catch_unwind(AssertUnwindSafe(play)).unwrap_or_else(|_| Some("panic: see above".to_owned()))
}
