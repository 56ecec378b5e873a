//! Work that may block, on a thread of its own.

use std::sync::Mutex;
use std::sync::mpsc::{self, Receiver, TryRecvError};

/// A cause to show the player.
pub(crate) type Failure = Box<dyn std::error::Error + Send + Sync>;

pub(crate) struct Task<T>(Mutex<Receiver<Result<T, Failure>>>);

impl<T: Send + 'static> Task<T> {
    pub fn start(work: impl FnOnce() -> Result<T, Failure> + Send + 'static) -> Self {
        let (sender, outcome) = mpsc::channel();
        std::thread::spawn(move || _ = sender.send(work()));
        Self(Mutex::new(outcome))
    }

    /// Takes a task's outcome once there is one. A failure comes as a sentence.
    pub fn poll(task: &mut Option<Self>) -> Option<Result<T, String>> {
        let outcome = match task.as_mut()?.0.get_mut().ok()?.try_recv() {
            Ok(outcome) => outcome.map_err(|cause| sentence(&cause.to_string())),
            Err(TryRecvError::Empty) => return None,
            Err(TryRecvError::Disconnected) => {
                Err("Something went wrong inside the game".to_owned())
            }
        };
        *task = None;
        Some(outcome)
    }
}

/// With a capital letter.
pub(crate) fn sentence(cause: &str) -> String {
    let mut letters = cause.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}
