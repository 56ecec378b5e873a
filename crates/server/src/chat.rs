//! Chat: one line at a time, to everyone in the world, as plain text.

use crate::Server;
use ravelin_net::{MAX_CHAT_CHARS, Notice, Peer, append, plain_text};
use ravelin_sim::{TICK_HZ, Tick};

/// A player may say this many lines at once, and one more each `EACH_TICKS`.
const BURST: u64 = 5;
const EACH_TICKS: u64 = 2 * TICK_HZ as u64;

impl Server {
    pub(crate) fn chat(&mut self, peer: Peer, text: &str) {
        let (now, text) = (self.realm.now(), plain_text(text));
        let Some(session) = self.sessions.get_mut(&peer).filter(|_| !text.is_empty()) else {
            return;
        };
        let quiet_at = Tick(session.quiet_at.max(now).0 + EACH_TICKS);
        let refusal = if text.chars().count() > MAX_CHAT_CHARS {
            format!("A line is limited to {MAX_CHAT_CHARS} characters")
        } else if quiet_at.0 > now.0 + BURST * EACH_TICKS {
            "You are talking too fast, so that was not sent".to_owned()
        } else {
            session.quiet_at = quiet_at;
            let name = self.realm.character(session.character).map(|it| it.name.clone());
            name.iter().for_each(|name| tracing::info!("<{name}> {text}"));
            return append(&mut self.roster_news, &Notice::Chat(name, text));
        };
        // However much it sends, it is answered at most once in a tick.
        if session.greeting.is_empty() {
            append(&mut session.greeting, &Notice::Chat(None, refusal));
        }
    }
}
