//! The player's progress as the server has confirmed it.

use super::{News, Session};
use ravelin_net::Malformed;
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
    #[doc(hidden)]
    pub fn jacket(&self, of: ravelin_sim::CharacterId) -> Option<[u8; 3]> {
        self.jackets.get(&of).copied()
    }

    pub(super) fn receive_progress(&mut self, progress: Progress) -> Result<(), Malformed> {
        let content = self.game.content();
        if progress.vocation.is_some_and(|it| content.vocation(it).is_none()) {
            return Err(Malformed);
        }
        let [before, level] =
            [self.prediction.progress, progress].map(|it| content.progress.level(it.experience));
        self.prediction.progress = progress;
        if level > before && self.is_playing() {
            self.tell(News::Levelled(level));
        }
        Ok(())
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
