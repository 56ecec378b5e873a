//! Every character that clients may be sent in this tick: encoded once, and laid out by chunk.

use super::schedule::{CYCLE_TURNS, tier_of};
use ravelin_net::{EncodedCharacter, Sighting};
use ravelin_sim::glam::Vec3;
use ravelin_sim::weapons::SENT_EVERY;
use ravelin_sim::world::ChunkPos;
use ravelin_sim::{Character, CharacterId, Realm, Tick, Ticks, Workers, prefetch};
use std::ops::Range;

/// Details that have changed are in every sighting for this long, which is three far ones.
pub(super) const FRESH: Ticks = Ticks(18);
/// A trail has a box for each span of this many ticks, and for the one under way.
const SPAN_TICKS: u64 = 16;
const SPANS: usize = (Sighting::FOLLOWS_WITHIN.0 as u64).div_ceil(SPAN_TICKS) as usize + 1;

/// A character that clients may be sent.
pub(super) struct Subject {
    pub encoded: EncodedCharacter,
    /// Where it is in the schedule's cycle. Each starts from its id, so few are due together.
    pub turn: u8,
    /// Whether a client could not tell all about it from its motion and an earlier sighting.
    pub needs_key: bool,
    cell: Cell,
    position: Vec3,
    trail: Box<Trail>,
}

/// Whether it is a monster, and its chunk. In this order, a view's column of chunks is one run.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Cell(u32);

impl Cell {
    const FIRST_OF_MONSTERS: Self = Self(1 << 24);

    fn new(is_monster: bool, x: i32, z: i32) -> Self {
        // Twelve bits each hold the world and any view past its edge.
        let [x, z] = [x, z].map(|at| (at + 2048) as u32);
        Self(u32::from(is_monster) << 24 | x << 12 | z)
    }
}

/// What a subject has done lately.
struct Trail {
    /// The corners of a box around it in each span.
    boxes: [[Vec3; 2]; SPANS],
    /// Its count of teleports, and whether it is dead.
    life: (u8, bool),
    keys_until: Tick,
}

/// The subjects in order of cell, in flat arrays, because each viewer reads them all.
#[derive(Default)]
pub(super) struct Places {
    /// Into [`Subjects::by_id`].
    pub indices: Vec<u16>,
    /// The [tier](tier_of) of each one's turn.
    pub tiers: Vec<u8>,
    /// Every x, every y and every z.
    pub coordinates: [Vec<f32>; 3],
    cells: Vec<Cell>,
}

#[derive(Default)]
pub(super) struct Subjects {
    pub by_id: Vec<Subject>,
    pub places: Places,
    pub player_count: usize,
    /// Indexed as `by_id` is.
    ids_and_places: Vec<(CharacterId, u16)>,
}

impl Subjects {
    pub fn gather(&mut self, realm: &Realm, workers: Workers) {
        let mut earlier = self.by_id.drain(..).peekable();
        let mut work = Vec::with_capacity(self.ids_and_places.len());
        for (id, character) in realm.characters() {
            while earlier.next_if(|subject| subject.encoded.id() < id).is_some() {}
            work.push((id, character, earlier.next_if(|subject| subject.encoded.id() == id)));
        }
        drop(earlier);
        let look_ahead = |(_, character, subject): &(_, &Character, Option<Subject>)| {
            prefetch(*character);
            subject.iter().for_each(|subject| prefetch(&*subject.trail));
        };
        workers.each_ahead(&mut work, look_ahead, |(id, character, subject), ()| {
            let (earlier, is_seen) = (subject.take(), character.body.watching().is_none());
            *subject = is_seen.then(|| Subject::new(*id, character, realm, earlier));
        });
        self.by_id.extend(work.into_iter().filter_map(|(.., subject)| subject));
        self.lay_out();
    }

    /// Where a character is among the places, if it is a subject.
    pub fn place_of(&self, id: CharacterId) -> Option<usize> {
        let index = self.ids_and_places.binary_search_by_key(&id, |&(id, _)| id).ok()?;
        Some(self.ids_and_places[index].1.into())
    }

    fn lay_out(&mut self) {
        let Self { by_id, places, ids_and_places, .. } = self;
        // As one number, which sorts several times faster than a tuple.
        let key = |(index, subject): (u64, &Subject)| u64::from(subject.cell.0) << 16 | index;
        let mut order = Vec::from_iter((0..).zip(&*by_id).map(key));
        order.sort_unstable();

        ids_and_places.clear();
        ids_and_places.extend(by_id.iter().map(|subject| (subject.encoded.id(), 0)));
        places.indices.clear();
        places.tiers.clear();
        places.cells.clear();
        places.coordinates.iter_mut().for_each(Vec::clear);
        for (place, index) in (0..=u16::MAX).zip(order.into_iter().map(|key| key as u16)) {
            let subject = &by_id[usize::from(index)];
            places.cells.push(subject.cell);
            places.indices.push(index);
            places.tiers.push(tier_of(subject.turn));
            for (all, coordinate) in places.coordinates.iter_mut().zip(subject.position.to_array())
            {
                all.push(coordinate);
            }
            ids_and_places[usize::from(index)].1 = place;
        }
        self.player_count = self.places.first_from(Cell::FIRST_OF_MONSTERS);
    }
}

impl Subject {
    /// `earlier` is what it was in the last tick, if it was a subject then.
    fn new(id: CharacterId, character: &Character, realm: &Realm, earlier: Option<Self>) -> Self {
        let (body, now) = (&character.body, realm.now());
        let (position, life) = (body.position, (body.teleports, body.dead));
        let encoded = EncodedCharacter::new(id, character, realm.content());
        let mut trail = match earlier {
            Some(Self { encoded: was, mut trail, .. }) if trail.life == life => {
                if encoded.has_other_details(&was) {
                    trail.keys_until = trail.keys_until.max(now + FRESH);
                }
                trail
            }
            // No sighting from before this tick may be followed.
            _ => {
                let keys_until = now + Sighting::FOLLOWS_WITHIN;
                Box::new(Trail { boxes: [[position; 2]; SPANS], life, keys_until })
            }
        };
        let has_gone_far = trail.extend(now, position).cmpgt(Sighting::FOLLOWS_WITHIN_M).any();
        let chunk = ChunkPos::of_point(position);
        Self {
            encoded,
            turn: ((now.0 / SENT_EVERY + u64::from(id.0)) % u64::from(CYCLE_TURNS)) as u8,
            needs_key: has_gone_far || now < trail.keys_until,
            cell: Cell::new(character.monster.is_some(), chunk.x, chunk.z),
            position,
            trail,
        }
    }
}

impl Trail {
    /// Adds this tick's position. Returns how far it has been from there lately, on each axis.
    fn extend(&mut self, now: Tick, position: Vec3) -> Vec3 {
        let newest = &mut self.boxes[(now.0 / SPAN_TICKS) as usize % SPANS];
        *newest = if now.0.is_multiple_of(SPAN_TICKS) {
            [position; 2]
        } else {
            [newest[0].min(position), newest[1].max(position)]
        };
        let furthest = |[min, max]: &[Vec3; 2]| (position - *min).max(*max - position);
        self.boxes.iter().map(furthest).fold(Vec3::ZERO, Vec3::max)
    }
}

impl Places {
    /// Adds the runs of players, or of monsters, that are within some rings of a chunk.
    pub fn find_runs(
        &self,
        of_monsters: bool,
        own: ChunkPos,
        rings: u32,
        runs: &mut Vec<Range<usize>>,
    ) {
        if of_monsters && self.cells.last().is_none_or(|&last| last < Cell::FIRST_OF_MONSTERS) {
            return;
        }
        let rings = rings as i32;
        for x in own.x - rings..=own.x + rings {
            let [start, end] = [own.z - rings, own.z + rings + 1]
                .map(|z| self.first_from(Cell::new(of_monsters, x, z)));
            match runs.last_mut() {
                _ if start == end => {}
                Some(run) if run.end == start => run.end = end,
                _ => runs.push(start..end),
            }
        }
    }

    /// The first place in a cell or in any later one.
    fn first_from(&self, wanted: Cell) -> usize {
        self.cells.partition_point(|&cell| cell < wanted)
    }
}
