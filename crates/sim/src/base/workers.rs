//! Spreads independent work over the cores. What comes of it never depends on how many there are.

use rayon::{ThreadPool, ThreadPoolBuilder};
use std::cell::Cell;
use std::num::NonZero;
use std::sync::{LazyLock, Mutex};
use std::time::{Duration, Instant};

/// A sleeping thread takes some microseconds to wake, so each must have at least this many items.
const MIN_ITEMS_PER_THREAD: usize = 64;
/// Threads take items in batches, so that one that wakes late holds nobody up.
const BATCH: usize = 16;

/// Not rayon's global pool, where a game's own long job could keep a tick waiting. The caller works
/// too, so this has one thread fewer than there are cores. A small server never starts it.
static POOL: LazyLock<ThreadPool> = LazyLock::new(|| {
    let builder = ThreadPoolBuilder::new().num_threads((cores() - 1).max(1));
    builder.thread_name(|index| format!("worker-{index}")).build().expect("threads can be started")
});

thread_local! {
    /// The time that this thread has spent in [`Workers::each`], while someone asks for that.
    static SHARED_TIME: Cell<Option<Duration>> = const { Cell::new(None) };
}

fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, NonZero::get)
}

/// How many threads may share some work.
#[derive(Clone, Copy, Debug)]
#[doc(hidden)]
pub struct Workers(usize);

impl Workers {
    /// With 0 there is one for each core.
    pub fn new(threads: u8) -> Self {
        Self(if threads == 0 { cores() } else { threads.into() })
    }

    /// Runs some code, and says how much of its time went to work that threads can share. Only this
    /// makes workers read a clock.
    pub fn time_shared(code: impl FnOnce()) -> Duration {
        SHARED_TIME.set(Some(Duration::ZERO));
        code();
        SHARED_TIME.take().unwrap_or_default()
    }

    /// Works on every item, in any order. Each thread has a scratch value of its own.
    pub fn each<T: Send, S: Default>(self, items: &mut [T], work: impl Fn(&mut T, &mut S) + Sync) {
        self.each_ahead(items, |_| {}, work);
    }

    /// The same, but a thread first calls `look_ahead` for all of its batch, to [prefetch](super::prefetch).
    pub fn each_ahead<T: Send, S: Default>(
        self,
        items: &mut [T],
        look_ahead: impl Fn(&T) + Sync,
        work: impl Fn(&mut T, &mut S) + Sync,
    ) {
        let threads = self.threads_for(items.len());
        let batches = Mutex::new(items.chunks_mut(BATCH));
        let next_batch = || batches.lock().expect("taking a batch cannot panic").next();
        run_on(threads, || {
            let mut scratch = S::default();
            while let Some(batch) = next_batch() {
                batch.iter().for_each(&look_ahead);
                for item in batch {
                    work(item, &mut scratch);
                }
            }
        });
    }

    /// Gives each thread one long run of the items, for work that is cheaper in bulk. Neighbours that
    /// `belong_together` are in the same run.
    pub fn split<T: Send>(
        self,
        mut items: &mut [T],
        belong_together: impl Fn(&T, &T) -> bool,
        work: impl Fn(&mut [T]) + Sync,
    ) {
        let threads = self.threads_for(items.len());
        let (share, mut runs) = (items.len().div_ceil(threads), Vec::new());
        while !items.is_empty() {
            let end =
                (share..items.len()).find(|&end| !belong_together(&items[end - 1], &items[end]));
            runs.extend(items.split_off_mut(..end.unwrap_or(items.len())));
        }
        let runs = Mutex::new(runs);
        let next_run = || runs.lock().expect("taking a run cannot panic").pop();
        run_on(threads, || {
            while let Some(run) = next_run() {
                work(run);
            }
        });
    }

    fn threads_for(self, items: usize) -> usize {
        self.0.min(items / MIN_ITEMS_PER_THREAD).max(1)
    }
}

/// Runs the same code on some threads, of which the caller's is one.
fn run_on(threads: usize, run: impl Fn() + Sync) {
    let timing = SHARED_TIME.get().map(|so_far| (so_far, Instant::now()));
    if threads == 1 {
        run();
    } else {
        POOL.in_place_scope(|scope| {
            for _ in 1..threads {
                scope.spawn(|_| run());
            }
            run();
        });
    }
    SHARED_TIME.set(timing.map(|(so_far, started)| so_far + started.elapsed()));
}
