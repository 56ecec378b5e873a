//! Takes out of a failing scenario the lines that it fails without.

use super::{Finding, attempt};
use crate::Script;
use ravelin_sim::Game;

const MOST_REPLAYS: usize = 150;

pub(super) fn shrink(game: &Game, mut lines: Vec<String>, mut fault: String) -> Finding {
    let checker = |fault: &str| fault.split(':').next().map(str::to_owned);
    // The opening stays, because the ledger is only true once all that was given has been saved.
    let kept = lines.iter().position(|it| it.starts_with("watch")).map_or(lines.len(), |it| it + 1);
    let (mut size, mut replays) = (lines.len() / 2, 0);
    while size > 0 && replays < MOST_REPLAYS {
        let mut start = kept;
        while start < lines.len() && replays < MOST_REPLAYS {
            // Waits stay too, so that the other lines keep their times.
            let span = start..start + size;
            let stays = |it: &(usize, &String)| !span.contains(&it.0) || is_time(it.1);
            let fewer =
                Vec::from_iter(lines.iter().enumerate().filter(stays).map(|it| it.1.clone()));
            let gone = lines.len() - fewer.len();
            replays += usize::from(gone > 0);
            let replay = || {
                let outcome = Script::play(&fewer.join("\n"), game.clone(), 1, |_| {}).ok()?;
                outcome.failures.into_iter().next().map(|it| it.cause)
            };
            match (gone > 0).then(|| attempt(replay)).flatten() {
                Some(same) if checker(&same) == checker(&fault) => {
                    (lines, fault, start) = (fewer, same, start + size - gone)
                }
                _ => start += size,
            }
        }
        size /= 2;
    }
    let runs = lines.chunk_by(|a, b| wait_s(a).and(wait_s(b)).is_some());
    let merged = runs.map(|run| match wait_s(&run[0]) {
        Some(_) => format!("wait {}\n", run.iter().filter_map(|it| wait_s(it)).sum::<f32>()),
        None => format!("{}\n", run[0]),
    });
    Finding { scenario: format!("# {fault}\n{}", String::from_iter(merged)), fault }
}

fn wait_s(line: &str) -> Option<f32> {
    line.strip_prefix("wait ")?.parse().ok()
}

fn is_time(line: &str) -> bool {
    wait_s(line).is_some() || line == "settle"
}
