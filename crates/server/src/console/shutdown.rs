//! Stopping on a countdown, or when nobody has played for a time.

use super::commands::{Read, at_once, ok};
use crate::Server;
use ravelin_sim::console::Words;
use ravelin_sim::{TICK_HZ, Tick, Ticks};

const SHUT_DOWN: &str = "the server has shut down";
const WARNINGS_S: [u64; 11] = [1800, 600, 300, 60, 30, 10, 5, 4, 3, 2, 1];

#[derive(Default)]
pub(crate) struct Countdown {
    stop_at: Option<Tick>,
    empty_ticks: u64,
}

pub(super) fn shutdown(words: &mut Words) -> Read {
    if words.flag("cancel") {
        return at_once(|server, _| match server.countdown.stop_at.take() {
            Some(_) => server.announce("The shutdown is off").and(ok()),
            None => Err("No shutdown is counting down".to_owned()),
        });
    }
    let seconds: u32 = if words.is_empty() { 10 } else { words.within("SECONDS", 0..=86_400)? };
    at_once(move |server, _| {
        server.countdown.stop_at = Some(server.realm.now() + Ticks(seconds * TICK_HZ));
        server.warn_of_shutdown(seconds.into());
        ok()
    })
}

impl Server {
    pub(crate) fn count_down(&mut self) {
        let countdown = &mut self.countdown;
        countdown.empty_ticks = if self.lobby.is_empty() { countdown.empty_ticks + 1 } else { 0 };
        let (second, idle_s) = (u64::from(TICK_HZ), u64::from(self.settings.idle_stop_s));
        let left = countdown.stop_at.map(|at| at.0.saturating_sub(self.realm.now().0));
        if left == Some(0) || idle_s > 0 && countdown.empty_ticks == idle_s * second {
            countdown.stop_at = None;
            self.stop(SHUT_DOWN);
        } else if let Some(seconds) = WARNINGS_S.into_iter().find(|it| Some(it * second) == left) {
            self.warn_of_shutdown(seconds);
        }
    }

    fn warn_of_shutdown(&mut self, seconds: u64) {
        let _ = self.announce(&format!("The server shuts down in {seconds} s"));
    }
}
