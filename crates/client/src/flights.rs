//! Projectiles on a client. Only the spawn and the outcome travel; the flight is simulated here.
//!
//! The shooter shows a stand-in at once. The server's projectile then links to it, and whichever way
//! the two disagree, one projectile is on screen.

use ravelin_sim::glam::Vec3;
use ravelin_sim::weapons::{
    Figure, Impact, Projectile, ProjectileId, ProjectileKind, launch_timing,
};
use ravelin_sim::world::Hit;
use ravelin_sim::{ActionId, Ray, Scene, TICK_SECONDS};
use std::collections::VecDeque;
use std::time::Duration;

/// Two bursts closer than this are the same one.
const SAME_BURST_M: f32 = 1.0;
/// How long beyond a round trip a burst stand-in waits for the server to agree.
const PATIENCE_S: f32 = 0.06;
/// Someone else's projectile is seen for at least the first, and waited for at most the second.
const LEAST_SEEN_S: f32 = 0.1;
const MOST_AWAITED_S: f32 = 0.5;
/// A stand-in closes on the real one at this share of its speed, so it never flies backwards.
const EASING: f32 = 0.35;
/// A projectile outlives its lifetime by this much, in case its outcome is late.
const GRACE_S: f32 = 3.0;
const MAX_FLIGHTS: usize = 4096;
const MOST_OWED_S: f32 = 0.5;

/// A projectile to draw.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
#[doc(hidden)]
pub struct Flying {
    /// Its type, place and speed.
    pub projectile: Projectile,
    /// Whether this player fired it.
    pub own: bool,
}

#[derive(Clone, Copy)]
struct Flight {
    stand_in_of: Option<(ActionId, u8)>,
    real: Option<ProjectileId>,
    projectile: Projectile,
    /// From the real flight to where it is drawn.
    offset: Vec3,
    /// Since it was made. Negative while a long round trip holds it back.
    age_s: f32,
    /// Whether the flight here has hit something, and now waits for the server.
    stopped: bool,
    /// Where the stand-in burst, and at what age.
    burst: Option<(Vec3, f32)>,
    /// The same point, kept once the real one is shown: whatever this client has there, it passed.
    passed: Option<Vec3>,
    /// The server's outcome, and the age at which that came, until the flight gets there.
    outcome: Option<(Impact, f32)>,
}

#[derive(Default)]
pub(crate) struct Flights {
    pub rtt: Duration,
    /// Impacts to show, in order.
    pub bursts: Vec<(ProjectileKind, Impact)>,
    flights: VecDeque<Flight>,
    /// This player's outcomes that came before their links.
    unlinked: Vec<(ProjectileId, Impact)>,
    owed_s: f32,
}

impl Flights {
    pub fn flying(&self) -> impl Iterator<Item = Flying> + '_ {
        let shown =
            self.flights.iter().filter(|it| it.age_s >= 0.0 && !it.stopped && it.burst.is_none());
        shown.map(|it| {
            let position =
                it.projectile.position + it.offset + it.projectile.velocity * self.owed_s;
            Flying {
                projectile: Projectile { position, ..it.projectile },
                own: it.stand_in_of.is_some(),
            }
        })
    }

    pub fn predict(&mut self, scene: Scene, action: (ActionId, u8), projectile: Projectile) {
        let wait_s = scene
            .content()
            .projectile(projectile.kind)
            .map_or(0.0, |it| launch_timing(it, self.rtt).0);
        self.add(Flight { stand_in_of: Some(action), age_s: -wait_s, ..Flight::new(projectile) });
    }

    /// Removes the stand-ins of actions that the server refused or never got.
    pub fn withdraw(&mut self, action: ActionId) {
        self.flights
            .retain(|it| it.real.is_some() || it.stand_in_of.is_none_or(|it| it.0 != action));
    }

    pub fn launch(
        &mut self,
        scene: Scene,
        id: ProjectileId,
        mut real: Projectile,
        action: Option<(ActionId, u8)>,
    ) {
        let found = self
            .flights
            .iter_mut()
            .find(|it| action.is_some() && it.stand_in_of == action && it.real.is_none());
        match found.zip(scene.content().projectile(real.kind)) {
            None => self.add(Flight { real: Some(id), ..Flight::new(real) }),
            Some((flight, kind)) => {
                // A bullet is as old as its stand-in. Anything slower has only its head start.
                let mut ahead_s = if kind.round.is_some() {
                    flight.age_s
                } else {
                    launch_timing(kind, self.rtt).1
                };
                flight.stopped = false;
                while ahead_s > 0.0 && !flight.stopped {
                    let cast = |ray, length_m| {
                        scene.raycast(ray, length_m).filter(stops(ray, flight.passed))
                    };
                    flight.stopped = !real.fly(scene, ahead_s.min(TICK_SECONDS), cast, |_, _| {});
                    ahead_s -= TICK_SECONDS;
                }
                flight.offset = if flight.burst.is_none() {
                    flight.projectile.position - real.position
                } else {
                    Vec3::ZERO
                };
                (flight.real, flight.projectile, flight.age_s) =
                    (Some(id), real, flight.age_s.max(0.0));
            }
        }
        if let Some(index) = self.unlinked.iter().position(|it| it.0 == id) {
            let (_, impact) = self.unlinked.remove(index);
            self.impact(id, true, real.kind, impact);
        }
    }

    pub fn impact(&mut self, id: ProjectileId, own: bool, kind: ProjectileKind, impact: Impact) {
        match self.flights.iter().position(|it| it.real == Some(id)) {
            _ if impact.exit.is_some() => self.bursts.push((kind, impact)),
            None if own
                && self.flights.iter().any(|it| it.real.is_none())
                && self.unlinked.len() < MAX_FLIGHTS =>
            {
                self.unlinked.push((id, impact));
            }
            None => self.bursts.push((kind, impact)),
            Some(index) if own => {
                let foreseen = self
                    .flights
                    .remove(index)
                    .and_then(|it| it.burst)
                    .is_some_and(|it| it.0.distance(impact.point) <= SAME_BURST_M);
                self.bursts.extend((!foreseen).then_some((kind, impact)));
            }
            Some(index) => self.flights[index].outcome = Some((impact, self.flights[index].age_s)),
        }
    }

    /// `figures` are the other characters as they are drawn, which stand-ins burst on.
    pub fn advance(&mut self, scene: Scene, figures: &[Figure], elapsed: Duration) {
        self.owed_s = MOST_OWED_S.min(self.owed_s + elapsed.as_secs_f32());
        let patience_s = self.rtt.as_secs_f32() + PATIENCE_S;
        while self.owed_s >= TICK_SECONDS {
            self.owed_s -= TICK_SECONDS;
            self.flights
                .retain_mut(|flight| flight.step(scene, figures, patience_s, &mut self.bursts));
        }
        if self.flights.is_empty() {
            self.unlinked.clear();
        }
    }

    pub fn has_stand_ins(&self) -> bool {
        self.flights.iter().any(|it| it.real.is_none())
    }

    fn add(&mut self, flight: Flight) {
        if self.flights.len() == MAX_FLIGHTS {
            self.flights.pop_front();
        }
        self.flights.push_back(flight);
    }
}

fn stops(ray: Ray, passed: Option<Vec3>) -> impl Fn(&Hit) -> bool {
    move |hit| passed.is_none_or(|point| ray.at(hit.distance_m).distance(point) > SAME_BURST_M)
}

impl Flight {
    fn new(projectile: Projectile) -> Self {
        Self {
            stand_in_of: None,
            real: None,
            projectile,
            offset: Vec3::ZERO,
            age_s: 0.0,
            stopped: false,
            burst: None,
            passed: None,
            outcome: None,
        }
    }

    /// One tick. Returns whether it is still wanted.
    fn step(
        &mut self,
        scene: Scene,
        figures: &[Figure],
        patience_s: f32,
        bursts: &mut Vec<(ProjectileKind, Impact)>,
    ) -> bool {
        let Some(kind) = scene.content().projectile(self.projectile.kind) else { return false };
        self.age_s += TICK_SECONDS;
        if self.age_s > 0.0 && !self.stopped {
            let figures = if self.real.is_none() { figures } else { &[] };
            let mut end = None;
            let cast = |ray, length_m| {
                Figure::first_of(figures.iter().copied(), scene, ray, length_m)
                    .filter(stops(ray, self.passed))
            };
            self.stopped = !self.projectile.fly(scene, TICK_SECONDS, cast, |surface, impact| {
                end = Some(impact)
                    .filter(|it| it.exit.is_none() && (surface.is_some() || kind.blast_m > 0.0));
            });
            if let Some(impact) = end.filter(|_| self.real.is_none()) {
                (self.burst, self.passed) = (Some((impact.point, self.age_s)), Some(impact.point));
                bursts.push((self.projectile.kind, impact));
            }
            self.offset = self.offset.move_towards(
                Vec3::ZERO,
                self.projectile.velocity.length().max(5.0) * EASING * TICK_SECONDS,
            );
        }
        // The stand-in burst and the real one flies on, so show it again.
        self.burst.take_if(|&mut (_, at_s)| {
            self.real.is_some() && !self.stopped && self.age_s - at_s > patience_s
        });

        if let Some((impact, came_s)) = self.outcome {
            let there = self.stopped
                || (impact.point - self.projectile.position).dot(self.projectile.velocity) <= 0.0;
            if self.age_s >= LEAST_SEEN_S && (there || self.age_s - came_s > MOST_AWAITED_S) {
                bursts.push((self.projectile.kind, impact));
                return false;
            }
        }
        self.age_s < kind.lifetime_s + GRACE_S
    }
}
