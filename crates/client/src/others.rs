//! Entity interpolation: other characters are drawn a little in the past, between two sightings.

#[cfg(test)]
mod tests;
mod track;

use ravelin_net::{Details, Sighting};
use ravelin_sim::Angle;
use ravelin_sim::content::{Content, EffectId};
use ravelin_sim::glam::Vec3;
use ravelin_sim::monsters::MonsterKind;
use ravelin_sim::movement::Held;
use ravelin_sim::props::PropKind;
use ravelin_sim::weapons::{Figure, SENT_EVERY};
use ravelin_sim::{CharacterId, Look, Name, TICK_HZ, Tick};
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use track::Track;
use web_time::{Duration, Instant};

/// While its delay changes, a character is drawn this much too fast or too slow.
const DELAY_SLEW: f64 = 0.25;
/// Each update moves the clock by this share of its error, unless that is over the second figure.
/// Then the clock is set.
const CLOCK_SMOOTHING: f64 = 0.04;
const CLOCK_LEAP_TICKS: f64 = 30.0;

/// Another character, as it is drawn.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Other<'a> {
    /// Which character it is.
    pub id: CharacterId,
    /// A player's name.
    pub name: Option<&'a Name>,
    /// What a monster is. The content may lack that.
    pub monster: Option<MonsterKind>,
    /// Their level.
    pub level: u8,
    /// The share of their health that is left.
    pub health_percent: u8,
    /// Where their feet are.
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
    /// The ticks of the two sightings that it is drawn between.
    pub(crate) sighted: [Tick; 2],
    /// How many sightings of them have arrived.
    #[doc(hidden)]
    pub sightings: u64,
    /// The vehicle that they drive.
    #[doc(hidden)]
    pub vehicle: Option<SeenVehicle>,
    /// For a passenger, the driver and the seat.
    #[doc(hidden)]
    pub seat: Option<(CharacterId, u8)>,
    /// The effect that shows on them. The content may lack it.
    pub effect: Option<EffectId>,
}

/// A vehicle that is being driven, as it is drawn now.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
#[doc(hidden)]
pub struct SeenVehicle {
    /// Its type. The content may lack that.
    pub kind: PropKind,
    /// Of its base.
    pub position: Vec3,
    /// The way that it faces.
    pub yaw: Angle,
    /// The way that its turret does.
    pub turret: Angle,
}

impl Other<'_> {
    /// Puts a driver in their seat, since they are sent at the base of their vehicle. So too with a
    /// passenger of `own`, the vehicle that the player predicts, who would else trail behind it.
    pub(crate) fn seated(
        mut self,
        content: &Content,
        own: Option<(CharacterId, SeenVehicle)>,
    ) -> Self {
        if let Some(seen) = self.vehicle
            && let Some(vehicle) = content.vehicle(seen.kind)
        {
            self.position = vehicle.seat(0, seen.position, seen.yaw);
            self.crouched = !vehicle.is_pushed;
            self.look = Look::from_radians(seen.turret.radians(), 0.0);
        }
        if let (Some((driver, seat)), Some((player, seen))) = (self.seat, own)
            && driver == player
            && let Some(vehicle) = content.vehicle(seen.kind)
        {
            self.position = vehicle.seat(seat, seen.position, seen.yaw);
        }
        self
    }

    /// Their hitboxes, where they are drawn. The dead lie far below everything.
    #[doc(hidden)]
    pub fn figure(&self) -> Figure {
        let feet = if self.dead { self.position.with_y(-10_000.0) } else { self.position };
        Figure { id: self.id, feet, crouched: self.crouched }
    }
}

pub(crate) struct Others {
    /// Every player in the world. A monster is known by its sightings alone.
    names: FxHashMap<CharacterId, Name>,
    /// Those who have been in view lately.
    tracks: BTreeMap<CharacterId, Track>,
    epoch: Instant,
    /// The tick of an update that arrived at `epoch`, on average.
    tick_at_epoch: f64,
    /// How far a delay could have eased since `epoch`. A track works out its own from this when it is
    /// needed, so a frame does not have to visit them all.
    eased_ticks: f64,
}

impl Others {
    pub fn new(now: Instant, tick: Tick) -> Self {
        Self {
            names: FxHashMap::default(),
            tracks: BTreeMap::new(),
            epoch: now,
            tick_at_epoch: tick.0 as f64,
            eased_ticks: 0.0,
        }
    }

    pub fn join(&mut self, id: CharacterId, name: Name) {
        self.names.insert(id, name);
    }

    pub fn players(&self) -> impl Iterator<Item = (CharacterId, &Name)> {
        self.names.iter().map(|(&id, name)| (id, name))
    }

    pub fn name_of(&self, id: CharacterId) -> Option<&Name> {
        self.names.get(&id)
    }

    pub fn monster_kind(&self, id: CharacterId) -> Option<MonsterKind> {
        self.tracks.get(&id)?.details().monster
    }

    pub fn leave(&mut self, id: CharacterId) {
        self.names.remove(&id);
        self.tracks.remove(&id);
    }

    /// Takes one update's sightings, of which the first `near` come at the full rate.
    pub fn observe(
        &mut self,
        now: Instant,
        tick: Tick,
        near: usize,
        sightings: impl Iterator<Item = (Sighting, Option<Details>)>,
    ) {
        let error = tick.0 as f64 - self.arriving_tick(now);
        let share = if error.abs() > CLOCK_LEAP_TICKS { 1.0 } else { CLOCK_SMOOTHING };
        self.tick_at_epoch += error * share;
        // Once a second is enough, since those that are dropped have long been out of sight.
        if tick.0 % u64::from(TICK_HZ) < SENT_EVERY {
            self.tracks.retain(|_, track| track.is_recent(tick));
        }
        for (index, (sighting, details)) in sightings.enumerate() {
            let track = match (self.tracks.entry(sighting.id), details) {
                (Entry::Occupied(known), _) => known.into_mut(),
                (Entry::Vacant(new), Some(details)) => new.insert(Track::new(tick, details)),
                // Nobody can be drawn until it is known what they are.
                (Entry::Vacant(_), None) => continue,
            };
            track.ease_delay(self.eased_ticks);
            track.add(tick, sighting, details, index < near);
        }
    }

    /// Moves each character's delay towards the one that its rate of updates needs.
    pub fn ease(&mut self, elapsed: Duration) {
        self.eased_ticks += elapsed.as_secs_f64() * f64::from(TICK_HZ) * DELAY_SLEW;
    }

    /// Those in view, as they are drawn at a moment.
    pub fn at(&self, now: Instant) -> impl Iterator<Item = Other<'_>> {
        let arriving_tick = self.arriving_tick(now);
        self.tracks.iter().filter_map(move |(&id, track)| self.drawn(id, track, arriving_tick))
    }

    /// One character as it is drawn at a moment, if it is in view.
    pub fn one_at(&self, id: CharacterId, now: Instant) -> Option<Other<'_>> {
        self.drawn(id, self.tracks.get(&id)?, self.arriving_tick(now))
    }

    fn drawn(&self, id: CharacterId, track: &Track, arriving_tick: f64) -> Option<Other<'_>> {
        let is_monster = track.details().monster.is_some();
        // A sighting can overtake the notice that its player has joined, or has left.
        let name = if is_monster { None } else { Some(self.names.get(&id)?) };
        track.interpolate(arriving_tick - f64::from(track.delay_ticks(self.eased_ticks)), name)
    }

    /// The server's tick, with its fraction, of an update that would arrive now.
    fn arriving_tick(&self, now: Instant) -> f64 {
        self.tick_at_epoch + now.duration_since(self.epoch).as_secs_f64() * f64::from(TICK_HZ)
    }
}
