//! Measures how often bots receive the characters near them, and the others in view.

use crate::Seat;
use ravelin_sim::world::ChunkPos;
use ravelin_sim::{CharacterId, Realm, TICK_HZ};
use std::collections::BTreeMap;
use std::net::SocketAddr;

const SAMPLE_TICKS: u64 = 30;
const NEAR_M: f32 = 32.0;

/// One moving character in a bot's view: whether it is near, and its sightings so far.
type Seen = (CharacterId, bool, u64);

#[derive(Default)]
pub(crate) struct Rates {
    last: BTreeMap<SocketAddr, Vec<Seen>>,
    /// For far and then near: sightings, and the samples that they came in.
    sums: [(u64, u64); 2],
}

impl Rates {
    pub fn sample(&mut self, ticks: u64, realm: &Realm, seats: &BTreeMap<SocketAddr, Seat>) {
        if !ticks.is_multiple_of(SAMPLE_TICKS) {
            return;
        }
        for (&address, seat) in seats.iter().filter(|(_, seat)| seat.is_bot()) {
            let now = in_view(seat, realm).unwrap_or_default();
            let before = self.last.entry(address).or_default();
            for &(id, near, count) in &now {
                // Someone who crossed the line between two samples counts for neither side.
                let found = before.binary_search_by_key(&id, |seen| seen.0).map(|it| before[it]);
                if let Some((_, _, earlier)) = found.ok().filter(|seen| seen.1 == near) {
                    self.sums[usize::from(near)].0 += count.saturating_sub(earlier);
                    self.sums[usize::from(near)].1 += 1;
                }
            }
            *before = now;
        }
    }

    /// The far and the near rate since the last call.
    pub fn take_hz(&mut self) -> [f64; 2] {
        let samples_per_s = f64::from(TICK_HZ) / SAMPLE_TICKS as f64;
        let hz =
            |(count, samples): (u64, u64)| count as f64 * samples_per_s / samples.max(1) as f64;
        std::mem::take(&mut self.sums).map(hz)
    }
}

/// Who should be in view is the server's truth, so a character that is never sent counts as zero.
fn in_view(seat: &Seat, realm: &Realm) -> Option<Vec<Seen>> {
    let session = seat.session()?;
    let from = realm.character(session.character())?.body.position;
    let counts: BTreeMap<CharacterId, u64> =
        session.others().map(|it| (it.id, it.sightings)).collect();
    let seen = realm.characters().filter_map(|(id, character)| {
        let position = character.body.position;
        let rings = ChunkPos::of_point(position).rings_to(ChunkPos::of_point(from));
        let moving = character.body.velocity.length_squared() > 0.0;
        (id != session.character() && moving && rings <= session.view_rings().into())
            .then(|| (id, position.distance(from) <= NEAR_M, counts.get(&id).copied().unwrap_or(0)))
    });
    Some(seen.collect())
}
