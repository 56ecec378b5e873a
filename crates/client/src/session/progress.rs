//! The player's progress as the server has confirmed it, and chat.

use super::{News, Session};
use ravelin_net::{Malformed, Request, plain_text};
use ravelin_sim::Name;
use ravelin_sim::progress::{Attune, Progress, Stats};

impl Session {
    /// What the character has earned.
    pub fn progress(&self) -> &Progress {
        &self.prediction.progress
    }

    /// What follows from that and from what it wears.
    pub fn stats(&self) -> Stats {
        self.prediction.stats(self.game.content())
    }

    /// The colour of the cosmetic that a player wears.
    pub fn jacket(&self, of: ravelin_sim::CharacterId) -> Option<[u8; 3]> {
        self.jackets.get(&of).copied()
    }

    /// Sends a line of chat. The server says so if it is too long or too soon.
    pub fn say(&mut self, text: &str) {
        // One over the limit is enough to be told about it.
        self.replica
            .requests
            .push(Request::Chat(text.chars().take(ravelin_net::MAX_CHAT_CHARS + 1).collect()));
    }

    pub(super) fn receive_progress(&mut self, progress: Progress) -> Result<(), Malformed> {
        let content = self.game.content();
        progress.vocation.map_or(Some(()), |it| content.vocation(it).map(drop)).ok_or(Malformed)?;
        let [before, level] =
            [self.prediction.progress, progress].map(|it| content.progress.level(it.experience));
        self.prediction.progress = progress;
        if level > before && self.is_playing() {
            self.tell(News::Levelled(level));
        }
        Ok(())
    }

    pub(super) fn receive_chat(&mut self, from: Option<Name>, text: &str) {
        self.tell(News::Chat(
            from,
            plain_text(text).chars().take(ravelin_net::MAX_CHAT_CHARS).collect(),
        ));
    }

    /// Takes up the speed of a new level.
    pub(super) fn attune(&mut self) {
        let stats = self.stats();
        if self.body().trained != stats.speed && !self.has_open_actions() {
            // The dead try again later.
            let _ = self.act(&Attune { level: stats.level });
        }
    }
}
