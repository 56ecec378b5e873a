//! Other characters, drawn a little in the past, between two sightings.

use ravelin_net::{Details, Sighting};
use ravelin_sim::glam::Vec3;
use ravelin_sim::monsters::MonsterKind;
use ravelin_sim::movement::Held;
use ravelin_sim::weapons::Figure;
use ravelin_sim::{CharacterId, Look, Name, TICK_HZ, Tick};
use rustc_hash::FxHashMap;
use std::collections::btree_map::Entry;
use std::collections::{BTreeMap, VecDeque};
use std::f32::consts::TAU;
use std::time::{Duration, Instant};

/// Enough for one snapshot in 30 a second to be lost, with some jitter: 83 ms.
const NEAR_DELAY_TICKS: f32 = 5.0;
/// The same for those sent 10 times a second.
const FAR_DELAY_TICKS: f32 = 12.0;
/// For those sent less often still, it is this much more than the gap between two sightings.
const SPARE_TICKS: f32 = 4.0;
const LONGEST_GAP_TICKS: f32 = 48.0;
/// While its delay changes, a character is drawn this much too fast or too slow.
const DELAY_SLEW: f32 = 0.25;
/// Someone not sighted for this long is out of view.
const FORGET_TICKS: f64 = 90.0;
const KEPT_SIGHTINGS: usize = 16;
/// A clock further off than this is set, not eased.
const CLOCK_LEAP_TICKS: f64 = 30.0;

/// Another character, as it is drawn.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Other<'a> {
    /// Who.
    pub id: CharacterId,
    /// A player's name.
    pub name: Option<&'a Name>,
    /// What a monster is. The content may lack that.
    pub monster: Option<MonsterKind>,
    /// Their level.
    pub level: u8,
    /// The share of their health that is left.
    pub health_percent: u8,
    /// Of the feet.
    pub position: Vec3,
    /// Where they look.
    pub look: Look,
    /// Whether they are crouching.
    pub crouched: bool,
    /// Whether they stand on something.
    #[doc(hidden)]
    pub grounded: bool,
    /// Whether they are dead.
    pub dead: bool,
    /// Whether they aim down their sights.
    #[doc(hidden)]
    pub aiming: bool,
    /// Changes when they act.
    #[doc(hidden)]
    pub gestures: u8,
    /// What they hold. The content may lack the item.
    #[doc(hidden)]
    pub held: Held,
    /// The server's tick that this shows, with its fraction.
    #[doc(hidden)]
    pub shown_tick: f64,
    /// How many sightings of them have arrived.
    #[doc(hidden)]
    pub sightings: u64,
}

impl Other<'_> {
    /// Their hitboxes, where they are drawn. The dead lie far below everything.
    #[doc(hidden)]
    pub fn figure(&self) -> Figure {
        let feet = if self.dead { self.position.with_y(-10_000.0) } else { self.position };
        Figure { id: self.id, feet, crouched: self.crouched }
    }
}

struct Track {
    /// The newest that have come, with their tick.
    details: (Tick, Details),
    /// Oldest first.
    sightings: VecDeque<(Tick, Sighting)>,
    count: u64,
    wanted_delay_ticks: f32,
    delay_ticks: f32,
}

pub(crate) struct Others {
    /// Every player in the world. A monster is known by its sightings alone.
    names: FxHashMap<CharacterId, Name>,
    /// Those who have been in view lately.
    tracks: BTreeMap<CharacterId, Track>,
    epoch: Instant,
    /// The tick of a snapshot that arrived at `epoch`, on average.
    tick_at_epoch: f64,
}

impl Others {
    pub fn new(now: Instant, tick: Tick) -> Self {
        Self {
            names: FxHashMap::default(),
            tracks: BTreeMap::new(),
            epoch: now,
            tick_at_epoch: tick.0 as f64,
        }
    }

    pub fn join(&mut self, id: CharacterId, name: Name) {
        self.names.insert(id, name);
    }

    pub fn players(&self) -> impl Iterator<Item = (CharacterId, &Name)> {
        self.names.iter().map(|(&id, name)| (id, name))
    }

    /// A player's name, or a monster's kind.
    pub fn identify(&self, id: CharacterId) -> (Option<&Name>, Option<MonsterKind>) {
        (self.names.get(&id), self.tracks.get(&id).and_then(|it| it.details.1.monster))
    }

    pub fn leave(&mut self, id: CharacterId) {
        self.names.remove(&id);
        self.tracks.remove(&id);
    }

    /// Takes one snapshot's sightings, of which the first `near` come at the full rate.
    pub fn observe(
        &mut self,
        now: Instant,
        tick: Tick,
        near: usize,
        all: impl Iterator<Item = (Sighting, Option<Details>)>,
    ) {
        let error = tick.0 as f64 - self.arriving_tick(now);
        self.tick_at_epoch += error * if error.abs() > CLOCK_LEAP_TICKS { 1.0 } else { 0.04 };
        let is_recent = |it: &Track| {
            it.sightings.back().is_some_and(|it| it.0.0 + 2 * FORGET_TICKS as u64 > tick.0)
        };
        // They have been out of sight for a while, so there is no hurry.
        if tick.0 % u64::from(TICK_HZ) < ravelin_sim::weapons::SENT_EVERY {
            self.tracks.retain(|_, it| is_recent(it));
        }
        for (index, (sighting, details)) in all.enumerate() {
            let track = match (self.tracks.entry(sighting.id), details) {
                (Entry::Occupied(it), _) => it.into_mut(),
                (Entry::Vacant(it), Some(details)) => it.insert(Track::new((tick, details))),
                (Entry::Vacant(_), None) => continue,
            };
            track.details =
                details.filter(|_| tick >= track.details.0).map_or(track.details, |it| (tick, it));
            let place = track.sightings.partition_point(|&(seen, _)| seen < tick);
            if track.sightings.get(place).is_none_or(|&(seen, _)| seen != tick) {
                track.sightings.insert(place, (tick, sighting));
                track.count += 1;
                track.wanted_delay_ticks =
                    if index < near { NEAR_DELAY_TICKS } else { track.far_delay_ticks() };
            }
            if track.sightings.len() > KEPT_SIGHTINGS {
                track.sightings.pop_front();
            }
        }
    }

    pub fn ease(&mut self, elapsed: Duration) {
        let most = elapsed.as_secs_f32() * TICK_HZ as f32 * DELAY_SLEW;
        for track in self.tracks.values_mut() {
            // Someone who is aimed at must be shown up to date soon, however late they were.
            let delay_ticks = track.delay_ticks.min(track.wanted_delay_ticks + FAR_DELAY_TICKS);
            track.delay_ticks =
                delay_ticks + (track.wanted_delay_ticks - delay_ticks).clamp(-most, most);
        }
    }

    pub fn at(&self, now: Instant) -> impl Iterator<Item = Other<'_>> {
        let arriving = self.arriving_tick(now);
        self.tracks.iter().filter_map(move |(id, it)| {
            // A sighting can overtake the notice that its player has joined, or has left.
            let name =
                if it.details.1.monster.is_some() { None } else { Some(self.names.get(id)?) };
            it.at(arriving - f64::from(it.delay_ticks), name)
        })
    }

    fn arriving_tick(&self, now: Instant) -> f64 {
        self.tick_at_epoch + now.duration_since(self.epoch).as_secs_f64() * f64::from(TICK_HZ)
    }
}

impl Track {
    fn new(details: (Tick, Details)) -> Self {
        let (wanted_delay_ticks, delay_ticks) = (NEAR_DELAY_TICKS, NEAR_DELAY_TICKS);
        Self { details, sightings: VecDeque::new(), count: 0, wanted_delay_ticks, delay_ticks }
    }

    /// From the shortest of its last few gaps, so that a lost sighting does not count.
    fn far_delay_ticks(&self) -> f32 {
        let ticks = || self.sightings.iter().rev().map(|it| it.0.0);
        let gap =
            ticks().zip(ticks().skip(1)).take(3).map(|(later, earlier)| later - earlier).min();
        ((gap.unwrap_or(0) as f32).min(LONGEST_GAP_TICKS) + SPARE_TICKS).max(FAR_DELAY_TICKS)
    }

    /// Never guesses ahead: past the newest sighting, the character waits there.
    fn at<'a>(&self, tick: f64, name: Option<&'a Name>) -> Option<Other<'a>> {
        let Details { monster, level, health_percent, held } = self.details.1;
        let after = self.sightings.partition_point(|(seen, _)| seen.0 as f64 <= tick);
        let &(from_tick, from) = self.sightings.get(after.saturating_sub(1))?;
        if tick - from_tick.0 as f64 > FORGET_TICKS {
            return None;
        }
        let joined = |(to_tick, to): &&(Tick, Sighting)| {
            to.teleports == from.teleports && ((to_tick.0 - from_tick.0) as f64) < FORGET_TICKS
        };
        let &(to_tick, to) = self.sightings.get(after).filter(joined).unwrap_or(&(from_tick, from));
        let span = (to_tick.0 - from_tick.0) as f64;
        let share = if span > 0.0 { (tick - from_tick.0 as f64) / span } else { 0.0 };
        let turn = f32::from(to.look.yaw.0.wrapping_sub(from.look.yaw.0) as i16) / 65_536.0 * TAU;
        let tilt = to.look.pitch() - from.look.pitch();
        Some(Other {
            id: from.id,
            name,
            monster,
            level,
            health_percent,
            position: from.position.lerp(to.position, share as f32),
            look: Look::from_radians(
                from.look.yaw.radians() + turn * share as f32,
                from.look.pitch() + tilt * share as f32,
            ),
            crouched: from.crouched,
            grounded: from.grounded,
            dead: from.dead,
            aiming: from.aiming,
            gestures: from.gestures,
            held,
            shown_tick: from_tick.0 as f64 + span * share,
            sightings: self.count,
        })
    }
}
