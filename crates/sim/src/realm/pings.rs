//! A player points a place out to their allies.

use super::Realm;
use crate::base::{CharacterId, ChunkPos, Refusal};
use crate::screens::{Ping, Pinged};

impl Realm {
    pub(super) fn relay_ping(&mut self, by: CharacterId, Ping(point): Ping) -> Result<(), Refusal> {
        if !point.is_finite() || !ChunkPos::of_point(point).is_in_world() {
            return Err(Refusal::OutsideWorld);
        }
        let sender = self.find(by)?;
        // A watcher sees what their living allies cannot.
        if sender.body.watching().is_some() {
            return Err(Refusal::because("Not while you watch"));
        }
        let told =
            self.players().filter(|(id, other)| *id == by || sender.allies.contains(&other.player));
        let (told, news) =
            (Vec::from_iter(told.map(|(id, _)| id)), Pinged(sender.name.clone(), point));
        for id in told {
            self.send(id, &news);
        }
        Ok(())
    }
}
