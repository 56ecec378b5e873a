//! Lag compensation: a short history of where everyone stood, and a view of it. The view borrows
//! the history and changes nothing, so nothing needs restoring.

use super::{Character, Characters};
use crate::base::{Angle, CharacterId, ChunkPos, Ray, TICK_HZ, Tick, boxes_touch, prefetch};
use crate::content::props::PropKind;
use crate::movement::Body;
use crate::world::figure::Figure;
use crate::world::{Hit, Scene};
use glam::Vec3;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use std::collections::VecDeque;
use std::time::Duration;

/// The longest round trip that content can allow, the queue, and the longest delay in drawing.
const KEPT_TICKS: usize = 36 + QUEUE_TICKS as usize + DrawDelay::LONGEST_TICKS as usize + 2;
/// The boxes that find characters hold at least this many ticks, which few claims go beyond.
const BOXED_TICKS: u64 = 64;
/// For an older claim, a search is widened by this much for each tick more: 30 m/s.
const FASTEST_M_PER_TICK: f32 = 0.5;
/// No point of a vehicle is further than this from its base, on the level.
const VEHICLE_REACH_M: f32 = 6.0;
/// Beyond the round trip, a claim may reach back this far for interpolation, and for the queue.
const INTERPOLATION_TICKS: f64 = 7.0;
const QUEUE_TICKS: f64 = 7.0;
/// A client gets a snapshot on every second tick. Rewind is exact because it knows that.
#[doc(hidden)]
pub const SENT_EVERY: u64 = 2;
/// The precision of the positions in those.
#[doc(hidden)]
pub const STEPS_PER_M: f32 = 128.0;

/// A time that a player's screen showed: a tick with its fraction.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Moment {
    in_256ths: u64,
    span: Option<Span>,
}

/// The two sightings between which a screen drew someone who is seldom sent. The line between them
/// can be far from where that character really went.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
struct Span {
    target: CharacterId,
    /// Whole ticks before and after the moment's own.
    before: u8,
    after: u8,
}

#[doc(hidden)]
impl Moment {
    /// Whatever is newest, for an attacker who has no screen.
    pub const LATEST: Self = Self { in_256ths: u64::MAX, span: None };

    /// The nearest to a number of ticks.
    pub fn from_ticks(ticks: f64) -> Self {
        Self { in_256ths: (ticks * 256.0).round() as u64, span: None }
    }

    /// Says that the screen drew a character between its sightings of two ticks.
    pub fn between(self, target: CharacterId, [earlier, later]: [Tick; 2]) -> Self {
        let tick = self.in_256ths / 256;
        let [before, after] = [tick.saturating_sub(earlier.0), later.0.saturating_sub(tick)]
            .map(|ticks| u8::try_from(ticks).unwrap_or(u8::MAX));
        // Without a span, it is taken to be one of a single turn.
        let is_long = later.0.saturating_sub(earlier.0) > SENT_EVERY;
        Self { span: is_long.then_some(Span { target, before, after }), ..self }
    }

    /// In ticks.
    pub fn ticks(self) -> f64 {
        self.in_256ths as f64 / 256.0
    }
}

/// How late a player's screen may show other characters. In a crowd, distant ones are sent seldom
/// and so are drawn later. Those who are close never are, so no cheat gains from that.
#[derive(Clone, Copy, Debug, PartialEq)]
#[doc(hidden)]
pub struct DrawDelay {
    /// Whoever is nearer than this has been sent at the full rate for a while.
    close_m: f32,
    /// The most for anyone else.
    far_ticks: u8,
}

impl DrawDelay {
    /// For someone who is sent at the slowest rate, with one sighting lost.
    const LONGEST_TICKS: u8 = 100;
    /// For someone who has just come near, until their delay has eased.
    const EASING_TICKS: u8 = 17;
    /// How far two characters can close on each other while it does.
    const EASING_M: f32 = 20.0;

    /// For a player who is sent everyone within `full_rate_m` in every update, and nobody less often
    /// than once in `gap_ticks`.
    pub fn new(full_rate_m: f32, gap_ticks: u8) -> Self {
        Self {
            close_m: (full_rate_m - Self::EASING_M).max(0.0),
            far_ticks: gap_ticks
                .saturating_mul(2)
                .saturating_add(4)
                .clamp(Self::EASING_TICKS, Self::LONGEST_TICKS),
        }
    }

    /// One that allows whatever either does.
    pub fn or(self, other: Self) -> Self {
        Self {
            close_m: self.close_m.min(other.close_m),
            far_ticks: self.far_ticks.max(other.far_ticks),
        }
    }
}

impl Default for DrawDelay {
    fn default() -> Self {
        Self::new(32.0, 0)
    }
}

/// What the server accepts that a screen showed.
#[derive(Clone, Copy)]
pub(crate) struct Sight {
    /// The tick, with its fraction, of those within `close_m` of `centre`, and of the rest.
    close_tick: f64,
    far_tick: f64,
    centre: Vec3,
    close_m: f32,
    /// Someone who was drawn this far from where they really were.
    misdrawn: Option<(CharacterId, Vec3)>,
}

impl Sight {
    /// Everyone as they were at one tick.
    pub fn at(tick: f64) -> Self {
        Self { close_tick: tick, far_tick: tick, centre: Vec3::ZERO, close_m: 0.0, misdrawn: None }
    }

    /// The same view, some ticks on. A bullet keeps its shooter's lag as it flies.
    pub fn later(self, ticks: u64) -> Self {
        Self {
            close_tick: self.close_tick + ticks as f64,
            far_tick: self.far_tick + ticks as f64,
            ..self
        }
    }
}

#[derive(Clone, Copy)]
struct Record {
    feet: Vec3,
    crouched: bool,
    alive: bool,
    teleports: u8,
    /// The type of the vehicle that it rode in, and the way that faced if it drove.
    vehicle: Option<PropKind>,
    driven: Option<Angle>,
}

/// A character at a past moment. A driver's feet are at the base of their vehicle.
#[derive(Clone, Copy)]
struct Past {
    figure: Figure,
    vehicle: Option<PropKind>,
    driven: Option<Angle>,
}

#[derive(Default)]
pub(crate) struct History {
    records: FxHashMap<CharacterId, Trail>,
    newest: Tick,
    /// Who has been in each chunk in the last `BOXED_TICKS`: players, and monsters.
    nearby: FxHashMap<ChunkPos, [Vec<HistoryBounds>; 2]>,
}

struct Trail {
    /// Newest first, one for each tick up to the newest.
    records: VecDeque<Record>,
    /// Boxes around its feet: since the last multiple of `BOXED_TICKS`, and in the span before.
    boxes: [[Vec3; 2]; 2],
    drove_at: Option<Tick>,
}

/// A box that holds all of a character in each of the last `BOXED_TICKS`.
#[derive(Clone, Copy)]
struct HistoryBounds {
    id: CharacterId,
    min: Vec3,
    max: Vec3,
}

impl History {
    pub fn record(&mut self, now: Tick, characters: &Characters) {
        self.newest = now;
        // Lists that were in use keep their memory.
        self.nearby.retain(|_, lists| lists.iter().any(|list| !list.is_empty()));
        for list in self.nearby.values_mut().flatten() {
            prefetch(&list[..]);
            list.clear();
        }
        for trail in self.records.values() {
            trail.records.front().into_iter().for_each(prefetch);
        }
        for (id, Character { body, monster, .. }) in characters.iter() {
            let feet = (body.position * STEPS_PER_M).round() / STEPS_PER_M;
            let Trail { records, boxes, drove_at } = self.records.entry(id).or_insert(Trail {
                records: VecDeque::new(),
                boxes: [[feet; 2]; 2],
                drove_at: None,
            });
            if records.front().is_some_and(|last| last.teleports != body.teleports) {
                *boxes = [[feet; 2]; 2];
            } else if now.0.is_multiple_of(BOXED_TICKS) {
                *boxes = [[feet; 2], boxes[0]];
            }
            boxes[0] = [boxes[0][0].min(feet), boxes[0][1].max(feet)];
            records.truncate(KEPT_TICKS - 1);
            records.push_front(Record {
                feet,
                crouched: body.crouched,
                alive: body.is_present(),
                teleports: body.teleports,
                vehicle: body.vehicle(),
                driven: body.drive().map(|drive| drive.yaw),
            });
            // It may have driven in any tick that the box holds.
            *drove_at = if body.drive().is_some() { Some(now) } else { *drove_at };
            let has_driven = drove_at.is_some_and(|at| now.0 - at.0 < KEPT_TICKS as u64);
            let half =
                if has_driven { Vec3::splat(VEHICLE_REACH_M) } else { Body::half_size(false) };
            let min = boxes[0][0].min(boxes[1][0]) - half.with_y(0.0);
            let max = boxes[0][1].max(boxes[1][1]) + half.with_y(2.0 * half.y);
            for pos in ChunkPos::of_point(min).up_to(ChunkPos::of_point(max)) {
                self.nearby.entry(pos).or_default()[usize::from(monster.is_some())]
                    .push(HistoryBounds { id, min, max });
            }
        }
        if self.records.len() > characters.len() {
            self.records.retain(|&id, _| characters.get(id).is_some());
        }
    }

    /// A viewer's claim, moved to within what their round trip and their rate of updates explain.
    pub fn allow(
        &self,
        claim: Moment,
        viewer: Option<(CharacterId, &Character)>,
        most_ms: u16,
    ) -> Sight {
        let newest = self.newest.0 as f64;
        let Some((id, viewer)) = viewer.filter(|_| most_ms > 0) else { return Sight::at(newest) };
        let rtt = viewer.rtt.min(Duration::from_millis(most_ms.into()));
        let transit_ticks = rtt.as_secs_f64() * f64::from(TICK_HZ) + QUEUE_TICKS;
        let within = |delay_ticks: f64| {
            claim.ticks().clamp((newest - transit_ticks - delay_ticks).max(0.0), newest)
        };
        let DrawDelay { close_m, far_ticks } = viewer.draw_delay;
        let mut sight = Sight {
            close_tick: within(INTERPOLATION_TICKS),
            far_tick: within(far_ticks.into()),
            centre: viewer.body.position,
            close_m,
            misdrawn: None,
        };
        if let Some(span) = claim.span
            && span.before.saturating_add(span.after) <= far_ticks
            && sight.far_tick == claim.ticks()
        {
            sight.misdrawn = self.misdrawn_by(span, id, sight).map(|by| (span.target, by));
        }
        sight
    }

    /// From where a distant character was to where the line between two of its sightings was.
    fn misdrawn_by(&self, span: Span, viewer: CharacterId, sight: Sight) -> Option<Vec3> {
        let records = &self.records.get(&span.target)?.records;
        if records.front()?.feet.distance(sight.centre) < sight.close_m {
            return None;
        }
        let tick = sight.far_tick as u64;
        let (earlier, later) =
            (tick.checked_sub(span.before.into())?, tick + u64::from(span.after));
        let at = |tick: u64| records.get(self.newest.0.checked_sub(tick)? as usize);
        let (from, to) = (at(earlier)?, at(later)?);
        let share = (sight.far_tick - earlier as f64) / (later - earlier).max(1) as f64;
        let drawn = from.feet.lerp(to.feet, share.min(1.0) as f32);
        let real = self.past(span.target, viewer, sight)?.figure.feet;
        (from.teleports == to.teleports).then_some(drawn - real)
    }

    /// Where `viewer`'s screen showed a character: between the two ticks that were sent to it.
    fn past(&self, id: CharacterId, viewer: CharacterId, sight: Sight) -> Option<Past> {
        let records = &self.records.get(&id)?.records;
        let is_close = records.front()?.feet.distance(sight.centre) < sight.close_m;
        let moment = if is_close { sight.close_tick } else { sight.far_tick };
        let tick = moment as u64;
        let at = |tick: u64| records.get(self.newest.0.saturating_sub(tick) as usize);
        // Clients take turns by the parity of their ids, so this is the viewer's last turn.
        let sent = tick.saturating_sub((tick + u64::from(viewer.0)) % SENT_EVERY);
        let next = (sent + SENT_EVERY).min(self.newest.0);
        let (from, present) = (at(sent)?, records.front()?);
        // Whoever has died or teleported since is not there to be hit, nor anywhere along the way.
        if !from.alive || !present.alive || from.teleports != present.teleports {
            return None;
        }
        let share = if next > sent { (moment - sent as f64) / (next - sent) as f64 } else { 0.0 };
        let misdrawn =
            sight.misdrawn.filter(|&(target, _)| target == id).map_or(Vec3::ZERO, |(_, by)| by);
        let feet = from.feet.lerp(at(next)?.feet, share.min(1.0) as f32) + misdrawn;
        let figure = Figure { id, feet, crouched: from.crouched };
        Some(Past { figure, vehicle: from.vehicle, driven: from.driven })
    }
}

/// The world with its characters where one player saw them. Terrain and pieces are as they are now.
#[derive(Clone, Copy)]
#[doc(alias = "lag compensation")]
pub struct Rewound<'a> {
    pub(crate) scene: Scene<'a>,
    /// A client has none, so there a query meets nobody.
    pub(crate) history: Option<(&'a History, CharacterId)>,
    pub(crate) sight: Sight,
    /// Someone else who is not met, such as whoever a bullet has just gone through.
    pub(crate) except: Option<CharacterId>,
    /// What a monster does passes through other monsters.
    pub(crate) players_only: bool,
}

impl Rewound<'_> {
    /// The first thing that a ray meets. It never meets the viewer.
    pub fn raycast(self, ray: Ray, length_m: f32) -> Option<Hit> {
        let hit = self.scene.raycast(ray, length_m);
        self.first_figure(ray, hit.map_or(length_m, |hit| hit.distance_m)).or(hit)
    }

    /// Visits everyone but the viewer who may be inside a box. Some may be visited twice.
    pub fn figures_near(self, min: Vec3, max: Vec3, mut visit: impl FnMut(Figure)) {
        self.pasts_near(min, max, |past| {
            if let Some(figure) =
                past.figure.in_vehicle(self.scene.content(), past.vehicle, past.driven)
            {
                visit(figure);
            }
        });
    }

    /// Where the viewer's own feet were.
    pub(crate) fn own_feet(self) -> Option<Vec3> {
        let (history, viewer) = self.history?;
        Some(history.past(viewer, viewer, self.sight)?.figure.feet)
    }

    fn pasts_near(self, min: Vec3, max: Vec3, mut visit: impl FnMut(Past)) {
        let Some((history, viewer)) = self.history else { return };
        let unboxed_ticks =
            history.newest.0 as f64 - self.sight.far_tick - (BOXED_TICKS - SENT_EVERY) as f64;
        let misdrawn_m = self.sight.misdrawn.map_or(0.0, |(_, by)| by.length());
        let margin_m = unboxed_ticks.max(0.0) as f32 * FASTEST_M_PER_TICK + misdrawn_m;
        let (min, max) = (min - margin_m, max + margin_m);
        let (low, high) = (ChunkPos::of_point(min), ChunkPos::of_point(max));
        for pos in low.up_to(high) {
            let ids = history
                .nearby
                .get(&pos)
                .into_iter()
                .flat_map(|lists| &lists[..if self.players_only { 1 } else { 2 }])
                .flatten()
                .filter(|bounds| boxes_touch([bounds.min, bounds.max], [min, max]))
                .map(|bounds| bounds.id)
                .filter(|&id| id != viewer && Some(id) != self.except);
            for past in ids.filter_map(|id| history.past(id, viewer, self.sight)) {
                visit(past);
            }
        }
    }

    fn first_figure(self, ray: Ray, length_m: f32) -> Option<Hit> {
        let (end, mut nearest) = (ray.at(length_m), None);
        let content = self.scene.content();
        self.pasts_near(
            ray.origin.min(end),
            ray.origin.max(end),
            |Past { figure, vehicle, driven }| {
                let left_m = |nearest: Option<Hit>| nearest.map_or(length_m, |hit| hit.distance_m);
                if let (Some(yaw), Some(vehicle)) =
                    (driven, vehicle.and_then(|kind| content.vehicle(kind)))
                {
                    nearest = vehicle
                        .meets(figure.id, (figure.feet, yaw), ray, left_m(nearest))
                        .or(nearest);
                }
                if let Some(figure) = figure.in_vehicle(content, vehicle, driven) {
                    nearest = figure.raycast(ray, left_m(nearest)).or(nearest);
                }
            },
        );
        nearest
    }
}
