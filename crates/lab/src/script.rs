//! Scenario files. The whole file is read before any of it runs.

mod expect;
mod step;

use crate::Lab;
use ravelin_sim::console::{SyntaxError, Words};
use ravelin_sim::{Game, TICK_SECONDS};
use serde_json::Value;
use std::collections::BTreeSet;
use step::Step;

/// A line of a script, and what is wrong with it or did not hold.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line}: {cause}")]
#[non_exhaustive]
pub struct ScriptError {
    /// Counted from 1.
    pub line: usize,
    /// What went wrong.
    pub cause: String,
}

/// How a script that could be played went.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Outcome {
    /// Each `expect` that did not hold, and what the checkers found.
    pub failures: Vec<ScriptError>,
    /// The last report.
    pub report: Value,
}

/// Lines of lab, console and player commands, ready to play.
pub struct Script {
    steps: Vec<(usize, Step)>,
}

impl Script {
    /// Plays a whole scenario, whose first line names its world. `on_report` gets each report.
    pub fn play(
        text: &str,
        game: Game,
        seed: u64,
        on_report: impl FnMut(&Value),
    ) -> Result<Outcome, ScriptError> {
        Self::play_with_progress(text, game, seed, on_report, |_, _| {})
    }

    /// Plays a whole scenario, as [`play`](Self::play) does. `on_progress` gets the seconds that have
    /// been waited, and those of all the waits.
    #[doc(hidden)]
    pub fn play_with_progress(
        text: &str,
        game: Game,
        seed: u64,
        on_report: impl FnMut(&Value),
        on_progress: impl FnMut(f32, f32),
    ) -> Result<Outcome, ScriptError> {
        let mut lines = lines(text);
        let (line, first) = lines.next().unwrap_or((1, ""));
        let mut words = Words::new(first);
        let make = match [words.word("").ok(), words.word("").ok()] {
            [Some("world"), Some("flat")] => Lab::flat,
            [Some("world"), Some("default")] => Lab::rolling,
            [Some("world"), Some("island")] => Lab::island,
            _ => {
                let cause =
                    "a scenario starts with `world flat`, `world default` or `world island`"
                        .to_owned();
                return Err(ScriptError { line, cause });
            }
        };
        let seed = if words.is_empty() { Ok(seed) } else { words.within("SEED", 0..=u64::MAX) };
        let seed =
            seed.and_then(|seed| words.end().map(|()| seed)).map_err(|error| at(line, error))?;
        let mut lab = make(game, seed);
        Self::read(lines, &lab)?.run(&mut lab, on_report, on_progress)
    }

    fn read<'a>(
        lines: impl Iterator<Item = (usize, &'a str)>,
        lab: &Lab,
    ) -> Result<Self, ScriptError> {
        let mut known: BTreeSet<_> = lab.seats.values().map(|seat| seat.name().clone()).collect();
        let read = |(line, text)| match Step::read(text, &lab.quic.server, &mut known) {
            Ok(step) => Ok((line, step)),
            Err(error) => Err(at(line, error)),
        };
        Ok(Self { steps: lines.map(read).collect::<Result<_, _>>()? })
    }

    fn run(
        self,
        lab: &mut Lab,
        mut on_report: impl FnMut(&Value),
        mut on_progress: impl FnMut(f32, f32),
    ) -> Result<Outcome, ScriptError> {
        let mut all_ticks = 0;
        for (_, step) in &self.steps {
            if let Step::Wait(ticks) = step {
                all_ticks += u64::from(ticks.0);
            }
        }
        let mut waited_ticks = 0_u64;
        let mut outcome = Outcome::default();
        for (line, step) in self.steps {
            match step {
                Step::Do(change) => change(lab),
                Step::Wait(ticks) => {
                    for _ in 0..ticks.0 {
                        lab.tick();
                        waited_ticks += 1;
                        on_progress(
                            waited_ticks as f32 * TICK_SECONDS,
                            all_ticks as f32 * TICK_SECONDS,
                        );
                    }
                }
                Step::Report => {
                    outcome.report = lab.report();
                    on_report(&outcome.report);
                }
                Step::Expect(expectation) => {
                    if let Some(cause) =
                        expectation.test(&outcome.report).map_err(|error| at(line, error))?
                    {
                        outcome.failures.push(ScriptError { line, cause });
                    }
                }
            }
            if let Some(cause) = lab.fault.take() {
                outcome.failures.push(ScriptError { line, cause });
            }
        }
        Ok(outcome)
    }
}

impl Lab {
    /// Whether a line of a scenario makes sense in this lab.
    pub(crate) fn can_read(&self, line: &str) -> bool {
        Script::read(lines(line), self).is_ok()
    }

    /// Plays some lines of a scenario in this lab. An `expect` that fails is an error.
    pub fn run(&mut self, text: &str) -> Result<Value, ScriptError> {
        let outcome = Script::read(lines(text), self)?.run(self, |_| {}, |_, _| {})?;
        outcome.failures.into_iter().next().map_or(Ok(outcome.report), Err)
    }
}

/// The numbered lines that say something, without their comments.
fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let numbered = (1..).zip(text.trim_start_matches('\u{feff}').lines());
    let bare = numbered.map(|(number, line)| (number, line.split('#').next().unwrap_or("").trim()));
    bare.filter(|(_, line)| !line.is_empty())
}

fn at(line: usize, error: SyntaxError) -> ScriptError {
    ScriptError { line, cause: error.to_string() }
}
