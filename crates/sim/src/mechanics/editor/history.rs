//! One editor's undo and redo.
//!
//! Both lists hold differences to take back. Taking one back makes another difference, which goes
//! on the other list. So a step leaves alone whatever other editors have done since.

use crate::world::map::{Diff, Map};
use std::collections::VecDeque;

const MOST_STEPS: usize = 1000;
/// Entries and vertices, in all steps together. The oldest steps make way.
const MOST_CHANGES: usize = 2_000_000;

/// One change of a map.
pub(crate) struct MapChange {
    pub diff: Diff,
    /// Whether it only makes the seed's ruins a part of the map, or gives them back. That looks the
    /// same either way, so it is taken back whole or not at all: others may have edited them since.
    pub is_adoption: bool,
}

/// The changes of one stroke, oldest first.
type Step = Vec<MapChange>;

/// Why no step was taken back.
pub(crate) enum NotTakenBack {
    NoStep,
    /// Others have filled the room that it freed. This has the cause.
    OverLimit(String),
}

#[derive(Default)]
pub(crate) struct History {
    done: VecDeque<Step>,
    undone: VecDeque<Step>,
    /// The number of the stroke that the last step is of, while that can go on.
    stroke: Option<u32>,
}

impl History {
    pub fn record(&mut self, stroke: u32, change: MapChange) {
        if change.diff.len() == 0 {
            return;
        }
        if self.stroke.replace(stroke) != Some(stroke) {
            self.done.push_back(Vec::new());
        }
        self.done.back_mut().expect("a stroke has a step").push(change);
        self.undone.clear();
        let size = |step: &Step| step.iter().map(|change| change.diff.len()).sum::<usize>();
        let mut changes: usize = self.done.iter().map(size).sum();
        while self.done.len() > MOST_STEPS || changes > MOST_CHANGES && self.done.len() > 1 {
            changes -= self.done.pop_front().as_ref().map_or(0, size);
        }
        // A button that is held for minutes makes several steps.
        if changes > MOST_CHANGES {
            self.end_stroke();
        }
    }

    /// Has the next edit begin a step, whatever its number.
    pub fn end_stroke(&mut self) {
        self.stroke = None;
    }

    /// The map without this editor's last step, and how many entries others had changed since.
    pub fn undo(&mut self, map: &Map) -> Result<(Map, usize), NotTakenBack> {
        self.end_stroke();
        take_back(&mut self.done, &mut self.undone, map)
    }

    /// As [`undo`](Self::undo), for the last undo.
    pub fn redo(&mut self, map: &Map) -> Result<(Map, usize), NotTakenBack> {
        self.end_stroke();
        take_back(&mut self.undone, &mut self.done, map)
    }
}

fn take_back(
    from: &mut VecDeque<Step>,
    to: &mut VecDeque<Step>,
    map: &Map,
) -> Result<(Map, usize), NotTakenBack> {
    let (mut map, mut conflicts, mut inverse) = (map.clone(), 0, Step::new());
    for &MapChange { ref diff, is_adoption } in
        from.back().ok_or(NotTakenBack::NoStep)?.iter().rev()
    {
        let mut changed = map.clone();
        let more_conflicts = diff.take_back(&mut changed);
        if is_adoption && more_conflicts > 0 {
            continue;
        }
        changed.tidy();
        conflicts += more_conflicts;
        inverse.push(MapChange { diff: map.diff(&changed), is_adoption });
        map = changed;
    }
    map.check_limits().map_err(NotTakenBack::OverLimit)?;
    from.pop_back();
    inverse.retain(|change| change.diff.len() > 0);
    if !inverse.is_empty() {
        to.push_back(inverse);
    }
    Ok((map, conflicts))
}
