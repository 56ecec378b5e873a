//! Interest management: chooses the characters for each client's update, by priority and within its
//! byte budget.

use super::schedule::{BANDS, LONGEST_PERIOD, NEAR_BANDS, Schedule, TIERS};
use super::subjects::{FRESH, Subjects};
use crate::session::Session;
use ravelin_net::{EncodedCharacter, MAX_DATAGRAM_BYTES, UpdateHeader, append};
use ravelin_sim::glam::Vec3;
use ravelin_sim::props::{Pose, PropId};
use ravelin_sim::weapons::{DrawDelay, SENT_EVERY};
use ravelin_sim::world::ChunkPos;
use ravelin_sim::{Character, CharacterId, Realm, Tick, Workers};
use std::ops::Range;

/// The most moving props in one update. More than that take turns.
const MOST_MOVING_PROPS: usize = 16;
/// Monsters are seen only as far as one player keeps them awake.
const MONSTER_RINGS: u32 = 2;
const NEAR_M: f32 = 32.0;
/// Anyone within this angle's cosine of the crosshair counts as near: 6 degrees.
const CROSSHAIR_COS: f32 = 0.9945;
/// Turns fall unevenly, so on average a datagram is filled only this far.
const FULLEST: f32 = 0.93;
/// 2^64 over the golden ratio, whose multiples are spread evenly.
const SHUFFLE: u64 = 0x9e37_79b9_7f4a_7c15;
/// With more players than this, a tick of delay for movement buys half as many packets to read.
const PAIR_INPUTS_ABOVE: usize = 256;

struct MovingProp {
    id: PropId,
    chunk: ChunkPos,
    pose: Pose,
}

/// Memory that one update leaves for the next to use.
#[derive(Default)]
pub(super) struct Scratch {
    /// The runs of [`Subjects::places`] that are in view.
    runs: Vec<Range<usize>>,
    /// For each place in those, in order.
    bands: Vec<u8>,
    /// For each place of one run: 1 if it is due, and otherwise 0.
    flags: Vec<u8>,
    due: Vec<Due>,
}

/// A subject whose turn it is. In this order the near come first, and each form in order of id.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Due(u32);

impl Due {
    fn new(is_far: bool, index: u16, band: u8) -> Self {
        Self(u32::from(is_far) << 24 | u32::from(index) << 8 | u32::from(band))
    }

    fn is_far(self) -> bool {
        self.0 >> 24 == 1
    }

    /// Into [`Subjects::by_id`].
    fn index(self) -> usize {
        usize::from((self.0 >> 8) as u16)
    }

    fn band(self) -> u8 {
        self.0 as u8
    }
}
/// Stands for the viewer's own band.
const UNSEEN: u8 = BANDS as u8;

/// One client's datagram.
pub(super) struct Update {
    pub bytes: Vec<u8>,
    /// Whether it leaves out anyone who was due.
    pub is_shedding: bool,
}

/// Everything that moves in this tick, each encoded once.
#[derive(Default)]
pub(super) struct Crowd {
    subjects: Subjects,
    /// In order of id.
    moving_props: Vec<MovingProp>,
}

impl Crowd {
    /// `moving_props` must be in order.
    pub fn gather(
        &mut self,
        realm: &Realm,
        moving_props: impl Iterator<Item = PropId>,
        workers: Workers,
    ) {
        let world = realm.world();
        self.moving_props.clear();
        for id in moving_props {
            if let (Some(chunk), Some(placed)) = (world.home_of(id), world.prop(id)) {
                self.moving_props.push(MovingProp { id, chunk, pose: placed.pose });
            }
        }
        debug_assert!(self.moving_props.is_sorted_by_key(|prop| prop.id));

        self.subjects.gather(realm, workers);
    }

    /// Composes a client's update.
    pub fn update_for(
        &self,
        session: &mut Session,
        viewer: &Character,
        now: Tick,
        scratch: &mut Scratch,
    ) -> Update {
        let mut bytes = Vec::with_capacity(MAX_DATAGRAM_BYTES + 2 * EncodedCharacter::MOST_BYTES);
        append(&mut bytes, &self.header_for(session, viewer, now));
        let header_bytes = bytes.len();

        // Whoever has just arrived somewhere knows nobody there.
        if session.updates.teleports != Some(viewer.body.teleports) {
            session.updates.teleports = Some(viewer.body.teleports);
            session.updates.newcomer_until = now + FRESH;
        }
        let is_newcomer = now < session.updates.newcomer_until;

        let counts = self.sort_into_bands(session, viewer, scratch);
        let room = session.budget.room_for_update().min(MAX_DATAGRAM_BYTES as f32 * FULLEST);
        let schedule = Schedule::new(&counts, room - header_bytes as f32);
        session.updates.note_draw_delay(now, draw_delay(&counts, &schedule.periods));
        self.find_due(schedule.limits(&counts), scratch);
        let form = |due: Due| {
            let subject = &self.subjects.by_id[due.index()];
            let is_key =
                subject.needs_key | is_newcomer | schedule.is_key(subject.turn, due.is_far());
            (&subject.encoded, is_key)
        };
        // Most steps from one id to the next take a byte. A few more are allowed for.
        let room_bytes =
            MAX_DATAGRAM_BYTES.saturating_sub(header_bytes + 2 * EncodedCharacter::MOST_BYTES);
        // The slowed are left out in turn, so that none of them vanishes. A newcomer needs the nearest.
        let rank = |due: Due| {
            let shuffled =
                (due.index() as u64 + 1).wrapping_mul(now.0 | 1).wrapping_mul(SHUFFLE) >> 32;
            if due.is_far() && !is_newcomer { BANDS as u64 + shuffled } else { due.band().into() }
        };
        keep_what_fits(&mut scratch.due, room_bytes, rank, |due| {
            let (encoded, is_key) = form(due);
            1 + encoded.size(due.is_far(), is_key)
        });
        scratch.due.sort_unstable();
        let (near_ones, far_ones) =
            scratch.due.split_at(scratch.due.partition_point(|due| !due.is_far()));
        let mut write_all = |all: &[Due]| {
            let (mut previous, mut written) = (CharacterId(0), 0);
            for &due in all {
                if bytes.len() + EncodedCharacter::MOST_BYTES > MAX_DATAGRAM_BYTES {
                    break;
                }
                let (encoded, is_key) = form(due);
                encoded.write(&mut bytes, previous, due.is_far(), is_key);
                (previous, written) = (encoded.id(), written + 1);
            }
            written
        };
        let near = write_all(near_ones);
        write_all(far_ones);
        // `near` is the header's last byte, and was not known when that was written.
        bytes[header_bytes - 1] = near;
        debug_assert!(bytes.len() <= MAX_DATAGRAM_BYTES);
        Update { bytes, is_shedding: schedule.is_shedding }
    }

    fn header_for(&self, session: &mut Session, viewer: &Character, now: Tick) -> UpdateHeader {
        let newest = session.inputs.newest();
        UpdateHeader {
            tick: now.0 as u16,
            next_input: session.inputs.next.0 as u16,
            queued: session.inputs.len() as u8,
            newest_input: newest.number.0 as u16,
            slack: newest.slack,
            rtt_ms: session.link.rtt.as_millis().min(60_000) as u16,
            body: viewer.body.clone(),
            motions: self.moving_props_for(session, ChunkPos::of_point(viewer.body.position)),
            pairs_inputs: self.subjects.player_count > PAIR_INPUTS_ABOVE,
            near: 0,
        }
    }

    /// The next few of those in view, going on from the last that this client was sent.
    fn moving_props_for(&self, session: &mut Session, own: ChunkPos) -> Vec<(PropId, Pose)> {
        let last_sent = session.updates.last_moving_prop;
        let split = self.moving_props.partition_point(|prop| prop.id <= last_sent);
        let (earlier, later) = self.moving_props.split_at(split);
        let chosen: Vec<_> = later
            .iter()
            .chain(earlier)
            .filter(|prop| prop.chunk.rings_to(own) <= session.stream.rings())
            .map(|prop| (prop.id, prop.pose))
            .take(MOST_MOVING_PROPS)
            .collect();
        if let Some(&(id, _)) = chosen.last() {
            session.updates.last_moving_prop = id;
        }
        chosen
    }

    /// Finds who is in view and their bands, and counts each band.
    fn sort_into_bands(
        &self,
        session: &Session,
        viewer: &Character,
        scratch: &mut Scratch,
    ) -> [u16; BANDS] {
        let Scratch { runs, bands, .. } = scratch;
        let (feet, crosshair) = (viewer.body.position, viewer.controls.look.direction());
        let (own, rings) = (ChunkPos::of_point(feet), session.stream.rings());
        let places = &self.subjects.places;
        runs.clear();
        places.find_runs(false, own, rings, runs);
        places.find_runs(true, own, rings.min(MONSTER_RINGS), runs);

        bands.clear();
        let own_place = self.subjects.place_of(session.character);
        for run in runs.iter() {
            let start = bands.len();
            let [xs, ys, zs] = places.coordinates.each_ref().map(|all| &all[run.clone()]);
            let positions = xs.iter().zip(ys).zip(zs).map(|((&x, &y), &z)| Vec3::new(x, y, z));
            bands.extend(positions.map(|position| band_of(position - feet, crosshair)));
            if let Some(place) = own_place.filter(|place| run.contains(place)) {
                bands[start + place - run.start] = UNSEEN;
            }
        }
        // Neighbours tend to share a band, so in one tally each would wait for the one before.
        let mut tallies = [[0; 2 * BANDS]; 4];
        let (fours, rest) = bands.as_chunks::<4>();
        for four in fours {
            for (tally, &band) in tallies.iter_mut().zip(four) {
                tally[usize::from(band) % (2 * BANDS)] += 1;
            }
        }
        for &band in rest {
            tallies[0][usize::from(band)] += 1;
        }
        std::array::from_fn(|band| tallies.iter().map(|tally| tally[band]).sum())
    }

    /// Lists those in view whose turn it is.
    fn find_due(&self, limits: [u8; TIERS], Scratch { runs, bands, flags, due }: &mut Scratch) {
        let places = &self.subjects.places;
        // Limits only rise. A sum of selects is done sixteen at once, and a look-up would not be.
        let rises: [u8; TIERS - 1] = std::array::from_fn(|tier| limits[tier + 1] - limits[tier]);
        let limit_of = |tier: u8| {
            let rise = |below: u8| if tier > below { rises[usize::from(below)] } else { 0 };
            (0..TIERS as u8 - 1).map(rise).fold(limits[0], u8::wrapping_add)
        };
        due.clear();
        let mut bands = &bands[..];
        for run in runs.iter() {
            let bands = bands.split_off(..run.len()).expect("each place in view has a band");
            let tiers = &places.tiers[run.clone()];
            flags.clear();
            flags.extend(
                bands.iter().zip(tiers).map(|(&band, &tier)| u8::from(band < limit_of(tier))),
            );
            flags.resize(run.len().next_multiple_of(64), 0);
            for (first, flags) in (0..).step_by(64).zip(flags.as_chunks::<64>().0) {
                let mut bits = bits_of(flags);
                while bits != 0 {
                    let at = first + bits.trailing_zeros() as usize;
                    bits &= bits - 1;
                    due.push(Due::new(
                        bands[at] >= limits[0],
                        places.indices[run.start + at],
                        bands[at],
                    ));
                }
            }
        }
    }
}

/// A schedule cannot foresee a burst of keys. When they overfill a datagram, those of the highest
/// rank are left out.
fn keep_what_fits(
    due: &mut Vec<Due>,
    mut room_bytes: usize,
    rank: impl Fn(Due) -> u64,
    size: impl Fn(Due) -> usize,
) {
    let surely_fits = due.len() * EncodedCharacter::MOST_BYTES <= room_bytes;
    if surely_fits || due.iter().map(|&due| size(due)).sum::<usize>() <= room_bytes {
        return;
    }
    due.sort_by_key(|&due| rank(due));
    let fits =
        |&&due: &&Due| room_bytes.checked_sub(size(due)).map(|left| room_bytes = left).is_some();
    due.truncate(due.iter().take_while(fits).count());
}

/// One bit for each byte, which is 0 or 1.
fn bits_of(flags: &[u8; 64]) -> u64 {
    // The product's top byte gathers the low bit of each of the eight.
    let gather =
        |eight: &[u8; 8]| u64::from_le_bytes(*eight).wrapping_mul(0x0102_0408_1020_4080) >> 56;
    (0..).step_by(8).zip(flags.as_chunks().0).map(|(shift, eight)| gather(eight) << shift).sum()
}

/// How late a client draws those whom it is sent with some periods.
fn draw_delay(counts: &[u16; BANDS], periods: &[u8; BANDS]) -> DrawDelay {
    let slowed = || (0..BANDS).filter(|&band| counts[band] > 0 && periods[band] != 1);
    let first = slowed().next().unwrap_or(BANDS).min(NEAR_BANDS);
    // Someone who is no longer sent at all is still drawn for a while.
    let period = |band: usize| if periods[band] == 0 { LONGEST_PERIOD } else { periods[band] };
    let gap_ticks = slowed().map(period).max().unwrap_or(1) * SENT_EVERY as u8;
    DrawDelay::new(first as f32 * NEAR_M / NEAR_BANDS as f32, gap_ticks)
}

/// The band of someone at an offset from the viewer. Each choice here is between two values, so the
/// compiler does four characters at once.
#[inline]
fn band_of(offset: Vec3, crosshair: Vec3) -> u8 {
    let least = |a: f32, b: f32| if a < b { a } else { b };
    let distance_m = offset.length_squared().sqrt();
    let is_aimed_at = offset.dot(crosshair) > distance_m * CROSSHAIR_COS;
    let apparent_m = if is_aimed_at { least(distance_m / 4.0, NEAR_M - 1.0) } else { distance_m };
    let rank = apparent_m / NEAR_M;
    // Near bands are even, from 0 to 1. Far ones widen, so that any distance falls short of 2.
    let squeezed = if rank < 1.0 { rank } else { 2.0 - 1.0 / rank };
    let band = least(squeezed * NEAR_BANDS as f32, BANDS as f32 - 0.5);
    // A cast would be done one at a time. From 256 to 512, these bits of a float are its whole part.
    ((band + 256.0).to_bits() >> 15) as u8
}
