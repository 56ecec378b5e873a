//! Projectiles in flight, as the authority holds them.

use super::{
    Attacker, Audience, Burst, CraterSize, Effect, Force, Impact, Projectile, ProjectileId,
};
use crate::base::{ActionId, CharacterId, TICK_SECONDS, Tick, Workers};
use crate::characters::{History, Rewound, Sight};
use crate::world::{Scene, Surface};
use glam::Vec3;

/// Past this many in flight, the oldest end to make room.
const MAX_PROJECTILES: usize = 50_000;

/// What a projectile flies through, and its impacts change.
pub(crate) trait Battlefield {
    fn scene(&self) -> Scene<'_>;
    fn history(&self) -> &History;
    fn now(&self) -> Tick;
    fn show(&mut self, audience: Audience, effect: Effect);
    fn burst(&mut self, burst: Burst);
    /// Deals a share of a direct hit's damage to what it met.
    fn hit(&mut self, attacker: Attacker, surface: Surface, share: f32, force: Force);
    /// Digs a crater with a share of its depth.
    fn dent(&mut self, attacker: Attacker, point: Vec3, size: CraterSize, share: f32);
}

/// What a projectile needs until it sets off.
struct Launch {
    wait_s: f32,
    /// How far it is fast-forwarded when it does.
    head_start_s: f32,
    /// The action and the pellet, by which the shooter finds their stand-in.
    origin: (ActionId, u8),
}

struct Flight {
    id: ProjectileId,
    attacker: Attacker,
    projectile: Projectile,
    /// Where its targets were when it was fired, and that tick.
    seen: (Sight, Tick),
    /// Whoever it last went through, who could otherwise run into it again.
    pierced: Option<CharacterId>,
    launch: Option<Launch>,
}

/// Where a projectile would go in one tick. Working that out changes nothing, so any thread can.
struct Path {
    projectile: Projectile,
    pierced: Option<CharacterId>,
    /// With no surface, its lifetime has ended.
    impacts: Vec<(Option<Surface>, Impact)>,
    goes_on: bool,
}

impl Path {
    /// Whether an earlier impact of this tick may have taken away something that it meets.
    fn is_doubtful(&self, scene: Scene) -> bool {
        self.impacts.iter().any(|&(surface, _)| match surface {
            // Characters are met where the history has them, and craters are dug afterwards.
            None | Some(Surface::Terrain | Surface::Character(..) | Surface::Vehicle(..)) => false,
            Some(Surface::Piece(slot, piece)) => scene.piece(slot) != Some(piece),
            Some(Surface::Scenery(_) | Surface::Prop(..)) => true,
        })
    }
}

/// Every projectile, oldest first.
#[derive(Default)]
pub(crate) struct Flights {
    flights: Vec<Flight>,
    last_id: u32,
}

impl Flights {
    pub fn len(&self) -> usize {
        self.flights.len()
    }

    pub fn clear(&mut self) {
        self.flights.clear();
    }

    /// Adds the projectiles of one shot. They pass the shooter's own driver. The last argument is from [`launch_timing`].
    pub fn launch(
        &mut self,
        attacker: Attacker,
        action: ActionId,
        projectiles: impl Iterator<Item = Projectile>,
        (sight, now, driver): (Sight, Tick, Option<CharacterId>),
        (wait_s, head_start_s): (f32, f32),
    ) {
        for (pellet, projectile) in (0..).zip(projectiles) {
            self.last_id = self.last_id.wrapping_add(1);
            self.flights.push(Flight {
                id: ProjectileId(self.last_id),
                attacker,
                projectile,
                seen: (sight, now),
                pierced: driver,
                launch: Some(Launch { wait_s, head_start_s, origin: (action, pellet) }),
            });
        }
    }

    /// Flies every projectile for one tick. The battlefield owns the flights, and `own` finds them
    /// in it, because an impact may run a game's code, and that may launch more.
    pub fn step<B: Battlefield>(
        field: &mut B,
        workers: Workers,
        own: impl Fn(&mut B) -> &mut Self,
    ) {
        let mut flights = std::mem::take(&mut own(field).flights);
        flights.drain(..flights.len().saturating_sub(MAX_PROJECTILES));
        let mut traced = Vec::from_iter(flights.iter().map(|flight| (flight, None)));
        let (scene, history, now) = (field.scene(), field.history(), field.now());
        workers.each(&mut traced, |(flight, path), ()| *path = flight.trace(scene, history, now));
        let mut paths = Vec::from_iter(traced.into_iter().map(|(_, path)| path)).into_iter();
        flights.retain_mut(|flight| flight.follow(field, paths.next().flatten()));
        let launched = std::mem::replace(&mut own(field).flights, flights);
        own(field).flights.extend(launched);
    }
}

impl Flight {
    /// `None` if it has yet to set off.
    fn trace(&self, scene: Scene, history: &History, now: Tick) -> Option<Path> {
        let mut seconds = match &self.launch {
            Some(launch) if launch.wait_s > TICK_SECONDS => return None,
            Some(launch) => TICK_SECONDS + launch.head_start_s,
            None => TICK_SECONDS,
        };
        let (sight, fired_at) = self.seen;
        let (projectile, pierced) = (self.projectile, self.pierced);
        let mut path = Path { projectile, pierced, impacts: Vec::new(), goes_on: true };
        // Whole ticks first, as on the clients, so that a bounce goes the same way there.
        while seconds > 1e-4 && path.goes_on {
            let seen = Rewound {
                scene,
                history: Some((history, self.attacker.id)),
                sight: sight.later(now.0 - fired_at.0),
                except: path.pierced,
                players_only: self.attacker.is_monster,
            };
            path.goes_on = path.projectile.fly(
                scene,
                seconds.min(TICK_SECONDS),
                |ray, length_m| seen.raycast(ray, length_m),
                |surface, impact| {
                    if let Some(Surface::Character(figure, _)) = surface {
                        path.pierced = Some(figure.id);
                    }
                    path.impacts.push((surface, impact));
                },
            );
            seconds -= TICK_SECONDS;
        }
        Some(path)
    }

    /// Moves it along the path that was traced for it. Returns whether it goes on.
    fn follow(&mut self, field: &mut impl Battlefield, mut path: Option<Path>) -> bool {
        if path.as_ref().is_some_and(|path| path.is_doubtful(field.scene())) {
            path = self.trace(field.scene(), field.history(), field.now());
        }
        let Some(path) = path else {
            self.launch.as_mut().expect("only a launch waits").wait_s -= TICK_SECONDS;
            return true;
        };
        if let Some(launch) = self.launch.take() {
            let Attacker { id: shooter, from, .. } = self.attacker;
            let launched = |origin| Effect::Launched(self.id, shooter, self.projectile, origin);
            field.show(Audience::Only(shooter), launched(Some(launch.origin)));
            field.show(Audience::Others(shooter, [from; 2]), launched(None));
        }
        (self.projectile, self.pierced) = (path.projectile, path.pierced);
        for (surface, impact) in path.impacts {
            self.strike(field, surface, impact);
        }
        path.goes_on
    }

    /// Shows one impact and deals its damage. With no surface, its lifetime has ended.
    fn strike(&self, field: &mut impl Battlefield, surface: Option<Surface>, impact: Impact) {
        let content = field.scene().world().content().clone();
        let Attacker { id: shooter, from, weapon, .. } = self.attacker;
        let weapon = weapon.and_then(|item| content.weapon(item));
        let (Some(kind), Some(weapon)) = (content.projectile(self.projectile.kind), weapon) else {
            return;
        };
        // A bullet that just runs out does so on every machine, so nobody need be told.
        if surface.is_none() && kind.blast_m == 0.0 {
            return;
        }
        for audience in [Audience::Only(shooter), Audience::Others(shooter, [from, impact.point])] {
            field.show(audience, Effect::Impact(self.id, shooter, self.projectile.kind, impact));
        }
        let force = Force::of_weapon(weapon);
        // A bullet's or a shell's own weight and speed decide what armour it goes through.
        let direct = kind.round.map_or(force, |round| Force {
            penetration_mm: round.penetration_mm(impact.speed_mps.into()),
            ..force
        });
        let is_vehicle = |surface| match surface {
            Surface::Prop(id, _) => field
                .scene()
                .world()
                .prop(id)
                .is_some_and(|placed| content.vehicle(placed.prop.kind).is_some()),
            _ => matches!(surface, Surface::Vehicle(..)),
        };
        let bursts = kind.blast_m > 0.0 && impact.exit.is_none();
        if let Some(vehicle) =
            surface.filter(|&surface| bursts && kind.round.is_some() && is_vehicle(surface))
        {
            field.hit(self.attacker, vehicle, 1.0, direct);
        }
        let depth_m = f32::from(force.to_things) * kind.crater_cm_per_damage / 100.0;
        let crater = CraterSize { radius_m: kind.crater_m, depth_m };
        if bursts {
            let attacker = Some(Attacker { from: impact.point, ..self.attacker });
            field.burst(Burst {
                attacker,
                centre: impact.point,
                radius_m: kind.blast_m,
                force,
                crater,
            });
        } else if let Some(surface) = surface {
            // A bullet's damage falls with its speed.
            let share = if kind.round.is_some() {
                f32::from(impact.speed_mps) / kind.speed_mps
            } else {
                1.0
            };
            field.hit(self.attacker, surface, share, direct);
            if surface == Surface::Terrain && impact.exit.is_none() {
                field.dent(self.attacker, impact.point, crater, share);
            }
        }
    }
}
