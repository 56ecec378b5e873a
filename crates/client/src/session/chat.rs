//! Chat, both ways.

use super::{News, Session};
use ravelin_net::{Request, plain_text};
use ravelin_sim::Name;

impl Session {
    /// Sends a line of chat. The server says so if it is too long or too soon.
    pub fn say(&mut self, text: &str) {
        // One over the limit is enough to be told about it.
        self.replica
            .requests
            .push(Request::Chat(text.chars().take(ravelin_net::MAX_CHAT_CHARS + 1).collect()));
    }

    pub(super) fn receive_chat(&mut self, from: Option<Name>, text: &str) {
        self.tell(News::Chat(
            from,
            plain_text(text).chars().take(ravelin_net::MAX_CHAT_CHARS).collect(),
        ));
    }
}
