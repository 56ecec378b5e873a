//! Work that may block, on a thread of its own.

use std::thread::JoinHandle;

/// A cause to show the player.
pub(crate) type Failure = Box<dyn std::error::Error + Send + Sync>;

pub(crate) struct Task<T>(JoinHandle<Result<T, Failure>>);

impl<T: Send + 'static> Task<T> {
    pub fn start(work: impl FnOnce() -> Result<T, Failure> + Send + 'static) -> Self {
        Self(std::thread::spawn(work))
    }

    /// Takes a task's outcome once there is one. A failure comes as a sentence.
    pub fn poll(task: &mut Option<Self>) -> Option<Result<T, String>> {
        Some(match task.take_if(|it| it.0.is_finished())?.0.join() {
            Ok(outcome) => outcome.map_err(|cause| sentence(&cause.to_string())),
            Err(_) => Err("Something went wrong inside the game".to_owned()),
        })
    }
}

/// With a capital letter.
pub(crate) fn sentence(cause: &str) -> String {
    let mut letters = cause.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}
