//! Spreads independent work over the cores. What comes of it never depends on how many there are.

use std::num::NonZero;
use std::sync::Mutex;

/// A thread takes some tens of microseconds to start, so each must have at least this many items.
const LEAST_EACH: usize = 64;
/// Threads take items in lots, so that one that starts late holds nobody up.
const LOT: usize = 8;

/// How many threads may share some work.
#[derive(Clone, Copy, Debug)]
pub struct Workers(usize);

impl Workers {
    /// With 0 there is one for each core.
    pub fn new(threads: u8) -> Self {
        let cores = || std::thread::available_parallelism().map_or(1, NonZero::get);
        Self(if threads == 0 { cores() } else { threads.into() })
    }

    /// Works on every item, in any order. Each thread has a scratch value of its own.
    pub fn each<T: Send, S: Default>(self, items: &mut [T], work: impl Fn(&mut T, &mut S) + Sync) {
        let threads = self.0.min(items.len() / LEAST_EACH);
        let lots = Mutex::new(items.chunks_mut(LOT));
        let run = || {
            let mut scratch = S::default();
            while let Some(lot) = lots.lock().ok().and_then(|mut it| it.next()) {
                lot.iter_mut().for_each(|item| work(item, &mut scratch));
            }
        };
        if threads < 2 {
            return run();
        }
        std::thread::scope(|scope| {
            (1..threads).for_each(|_| drop(scope.spawn(run)));
            run();
        });
    }
}
