//! One character's recent sightings, and the interpolation between them.

use super::{Other, SeenVehicle};
use ravelin_net::{Details, Sighting};
use ravelin_sim::{Look, Name, Tick};
use std::collections::VecDeque;
use std::f32::consts::TAU;

/// Enough for one update in 30 a second to be lost, with some jitter: 83 ms.
const NEAR_DELAY_TICKS: f32 = 5.0;
/// Enough for the same among those that are sent 10 times a second.
const FAR_DELAY_TICKS: f32 = 12.0;
/// For those sent less often still, the delay is this much more than the gap between two sightings.
const SPARE_TICKS: f32 = 4.0;
const LONGEST_GAP_TICKS: f32 = 48.0;
/// Someone not sighted for this long is out of view.
const FORGET_TICKS: u64 = 90;
/// One more than this fits the queue's memory exactly.
const KEPT_SIGHTINGS: usize = 15;

#[derive(Clone, Copy)]
struct Sample {
    tick: Tick,
    sighting: Sighting,
}

pub(super) struct Track {
    /// The newest that have come, and their tick.
    details: Details,
    details_tick: Tick,
    /// Oldest first.
    samples: VecDeque<Sample>,
    sample_count: u64,
    /// How far in the past it is drawn, and what that is easing towards.
    delay_ticks: f32,
    wanted_delay_ticks: f32,
    /// How far delays could have eased when it had that one.
    eased_ticks: f64,
}

impl Track {
    pub fn new(tick: Tick, details: Details) -> Self {
        Self {
            details,
            details_tick: tick,
            samples: VecDeque::new(),
            sample_count: 0,
            delay_ticks: NEAR_DELAY_TICKS,
            wanted_delay_ticks: NEAR_DELAY_TICKS,
            eased_ticks: 0.0,
        }
    }

    pub fn details(&self) -> Details {
        self.details
    }

    /// Whether it could still be drawn, even with the longest delay.
    pub fn is_recent(&self, now: Tick) -> bool {
        self.samples.back().is_some_and(|newest| newest.tick.0 + 2 * FORGET_TICKS > now.0)
    }

    /// Takes a sighting, which may be out of order or a repeat.
    pub fn add(&mut self, tick: Tick, sighting: Sighting, details: Option<Details>, is_near: bool) {
        if let Some(details) = details
            && tick >= self.details_tick
        {
            self.details = details;
            self.details_tick = tick;
        }
        // From the newest, since few come out of order.
        let index =
            self.samples.iter().rposition(|sample| sample.tick < tick).map_or(0, |at| at + 1);
        if self.samples.get(index).is_some_and(|sample| sample.tick == tick) {
            return;
        }
        let earlier = index.checked_sub(1).map(|earlier| &self.samples[earlier]);
        let sighting = match earlier {
            _ if details.is_some() => sighting,
            Some(earlier) if tick <= earlier.tick + Sighting::FOLLOWS_WITHIN => {
                sighting.following(&earlier.sighting)
            }
            // Nothing tells where it is, until its next key.
            _ => return,
        };
        self.samples.insert(index, Sample { tick, sighting });
        self.sample_count += 1;
        self.wanted_delay_ticks = if is_near { NEAR_DELAY_TICKS } else { self.far_delay_ticks() };
        if self.samples.len() > KEPT_SIGHTINGS {
            self.samples.pop_front();
        }
    }

    /// How far in the past it is drawn, once delays could have eased by `eased_ticks` in all.
    pub fn delay_ticks(&self, eased_ticks: f64) -> f32 {
        // Someone who is aimed at must be shown up to date soon, however late they were.
        let delay_ticks = self.delay_ticks.min(self.wanted_delay_ticks + FAR_DELAY_TICKS);
        let most_ticks = (eased_ticks - self.eased_ticks) as f32;
        delay_ticks + (self.wanted_delay_ticks - delay_ticks).clamp(-most_ticks, most_ticks)
    }

    /// Brings its delay up to date, before the one that is wanted changes.
    pub fn ease_delay(&mut self, eased_ticks: f64) {
        (self.delay_ticks, self.eased_ticks) = (self.delay_ticks(eased_ticks), eased_ticks);
    }

    /// How it is drawn at a tick, with its fraction. It never extrapolates: past the newest sighting,
    /// the character waits there.
    pub fn interpolate<'a>(&self, tick: f64, name: Option<&'a Name>) -> Option<Other<'a>> {
        let after = self.samples.partition_point(|sample| sample.tick.0 as f64 <= tick);
        let earlier = self.samples.get(after.saturating_sub(1))?;
        let since_earlier = tick - earlier.tick.0 as f64;
        if since_earlier > FORGET_TICKS as f64 {
            return None;
        }
        // Neither a teleport nor a long absence is drawn as movement.
        let is_continuous = |later: &&Sample| {
            later.sighting.teleports == earlier.sighting.teleports
                && later.tick.0 - earlier.tick.0 < FORGET_TICKS
        };
        let later = self.samples.get(after).filter(is_continuous).unwrap_or(earlier);
        let span = (later.tick.0 - earlier.tick.0) as f64;
        let share = if span > 0.0 { since_earlier / span } else { 0.0 };

        let (from, to) = (earlier.sighting, later.sighting);
        let Details { monster, level, health_percent, held, vehicle, seat, effect } = self.details;
        let position = from.position.lerp(to.position, share as f32);
        let look = look_between(from.look, to.look, share as f32);
        // A turret's angle wraps behind the hull, so it is taken from one sighting alone.
        let ([yaw, _], [_, turret]) =
            (Sighting::vehicle_angles(look), Sighting::vehicle_angles(from.look));
        Some(Other {
            id: from.id,
            name,
            monster,
            level,
            health_percent,
            position,
            look,
            vehicle: vehicle.map(|kind| SeenVehicle { kind, position, yaw, turret }),
            seat,
            effect,
            crouched: from.crouched,
            grounded: from.grounded,
            dead: from.dead,
            aiming: from.aiming,
            gestures: from.gestures,
            held,
            shown_tick: earlier.tick.0 as f64 + span * share,
            sighted: [earlier.tick, later.tick],
            sightings: self.sample_count,
        })
    }

    /// From the shortest of its last few gaps, so that a lost sighting does not count.
    fn far_delay_ticks(&self) -> f32 {
        let ticks = || self.samples.iter().rev().map(|sample| sample.tick.0);
        let gaps = ticks().zip(ticks().skip(1)).map(|(later, earlier)| later - earlier);
        let gap_ticks = gaps.take(3).min().unwrap_or(0) as f32;
        (gap_ticks.min(LONGEST_GAP_TICKS) + SPARE_TICKS).max(FAR_DELAY_TICKS)
    }
}

fn look_between(from: Look, to: Look, share: f32) -> Look {
    // Read as signed, the difference of two angles is the short way round.
    let turn = f32::from(to.yaw.0.wrapping_sub(from.yaw.0) as i16) / 65_536.0 * TAU;
    let tilt = to.pitch() - from.pitch();
    Look::from_radians(from.yaw.radians() + turn * share, from.pitch() + tilt * share)
}
