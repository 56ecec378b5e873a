//! Takes out of a failing scenario the lines that it fails without.

use super::{Finding, attempt};
use crate::Script;
use ravelin_sim::Game;
use std::ops::Range;

/// For the script's own four players.
const MOST_REPLAYS: usize = 150;

/// Tries without each half of the lines, then without each quarter, and so on. A cut is kept if the
/// same checker still fails.
pub(super) fn shrink(
    game: &Game,
    mut lines: Vec<String>,
    mut fault: String,
    bots: usize,
) -> Finding {
    // A replay costs about the square of its players, who all see one another.
    let most_replays = MOST_REPLAYS / (1 + bots / 4).pow(2);
    // The opening stays, because the ledger is only true once all that was given has been saved.
    let watch = lines.iter().position(|line| line.starts_with("watch"));
    let opening = watch.map_or(lines.len(), |index| index + 1);
    let mut size = lines.len() / 2;
    let mut replays = 0;
    while size > 0 && replays < most_replays {
        let mut start = opening;
        while start < lines.len() && replays < most_replays {
            let fewer = without(&lines, start..start + size);
            let removed = lines.len() - fewer.len();
            start += size;
            if removed == 0 {
                continue;
            }
            replays += 1;
            if let Some(again) = first_fault(game, &fewer)
                && checker(&again) == checker(&fault)
            {
                lines = fewer;
                fault = again;
                start -= removed;
            }
        }
        size /= 2;
    }
    Finding { scenario: format!("# {fault}\n{}", merge_waits(&lines)), fault }
}

/// Waits stay even in the span, so that the other lines keep their times.
fn without(lines: &[String], span: Range<usize>) -> Vec<String> {
    let mut kept = Vec::new();
    for (index, line) in lines.iter().enumerate() {
        if !span.contains(&index) || wait_s(line).is_some() || line == "settle" {
            kept.push(line.clone());
        }
    }
    kept
}

fn first_fault(game: &Game, lines: &[String]) -> Option<String> {
    attempt(|| {
        let outcome = Script::play(&lines.join("\n"), game.clone(), 1, |_| {}).ok()?;
        Some(outcome.failures.into_iter().next()?.cause)
    })
}

/// A fault starts with its checker's name and a colon.
fn checker(fault: &str) -> &str {
    fault.split_once(':').map_or(fault, |(name, _)| name)
}

/// The lines as a file, with one `wait` for each run of them.
fn merge_waits(lines: &[String]) -> String {
    let mut text = String::new();
    for run in lines.chunk_by(|a, b| wait_s(a).is_some() && wait_s(b).is_some()) {
        if wait_s(&run[0]).is_some() {
            let seconds: f32 = run.iter().filter_map(|line| wait_s(line)).sum();
            text += &format!("wait {seconds}\n");
        } else {
            text += &format!("{}\n", run[0]);
        }
    }
    text
}

fn wait_s(line: &str) -> Option<f32> {
    line.strip_prefix("wait ")?.parse().ok()
}
