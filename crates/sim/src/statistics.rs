//! What is counted for each player.

use crate::saves::Likeness;
use crate::{Character, Happening, Realm};
use std::sync::Arc;

/// Sets statistics apart from a character's other counters.
const PREFIX: &str = "statistic.";

impl Character {
    /// The value of a statistic, which starts at 0.
    pub fn statistic(&self, statistic: &str) -> u64 {
        self.counters.get(&format!("{PREFIX}{statistic}")).copied().unwrap_or(0)
    }

    /// Adds to a statistic. It is saved with the character, and the hub ranks players by it.
    pub fn count(&mut self, statistic: &'static str, more: u64) {
        let count =
            Arc::make_mut(&mut self.counters).entry(format!("{PREFIX}{statistic}")).or_default();
        *count = count.saturating_add(more);
    }
}

impl Likeness {
    /// Its statistics, but for those that an earlier one had at the same value.
    pub fn statistics_since<'a>(
        &'a self,
        earlier: Option<&'a Self>,
    ) -> impl Iterator<Item = (&'a str, u64)> {
        let changed = self
            .counters
            .iter()
            .filter(move |it| earlier.is_none_or(|old| old.counters.get(it.0) != Some(it.1)));
        changed.filter_map(|(key, &count)| Some((key.strip_prefix(PREFIX)?, count)))
    }
}

/// The listener that counts `kills`, `deaths`, `monsters` and `built`.
pub(crate) fn count(realm: &mut Realm, happening: &Happening) {
    let counts = match *happening {
        Happening::Died { victim, by, .. } => {
            let is_monster = realm.character(victim).is_some_and(|it| it.monster.is_some());
            [(Some(victim), "deaths"), (by, if is_monster { "monsters" } else { "kills" })]
        }
        Happening::Built { by, .. } => [(Some(by), "built"), (None, "")],
        _ => return,
    };
    for (who, statistic) in counts {
        if let Some(player) =
            who.and_then(|it| realm.character_mut(it)).filter(|it| it.monster.is_none())
        {
            player.count(statistic, 1);
        }
    }
}
