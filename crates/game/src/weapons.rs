//! Shots in the world: projectiles, flashes and tracers, and the debug view of where they hit.
//! They are made again each frame from whatever is still alive.

use crate::controls::Pilot;
use crate::model::{Model, rgb};
use crate::models::{Detail, Models};
use crate::net::{Net, Tidings};
use crate::paint::Paints;
use crate::shown::Fleeting;
use crate::{Frame, to_bevy};
use bevy::prelude::*;
use ravelin::client::{News, Session};
use ravelin::sim::CharacterId;
use ravelin::sim::weapons::{Effect, Impact};

const MAX_SPARKS: usize = 600;
const MAX_DRAWN_PROJECTILES: usize = 300;
/// How long the debug view keeps a hitbox or a bullet's path.
const DEBUG_S: f32 = 6.0;

pub(crate) fn plugin(app: &mut App) {
    app.init_resource::<Sparks>().add_systems(Update, (ignite, draw).chain().in_set(Frame::Draw));
}

/// A bright rod that moves, and shrinks away.
struct Spark {
    from: Vec3,
    along: Vec3,
    velocity: Vec3,
    width_m: f32,
    colour: u32,
    lasts_s: f32,
    age_s: f32,
}

#[derive(Resource, Default)]
pub(crate) struct Sparks {
    sparks: Vec<Spark>,
    /// For the debug view: points with their speeds, and how long each still shows.
    pub speeds: Vec<(Vec3, String, f32)>,
    lines: Vec<([Vec3; 2], u32, f32)>,
    drawn: Fleeting,
}

impl Sparks {
    fn add(
        &mut self,
        from: Vec3,
        along: Vec3,
        velocity: Vec3,
        width_m: f32,
        colour: u32,
        lasts_s: f32,
    ) {
        if self.sparks.len() < MAX_SPARKS && along.length_squared() > 1e-6 {
            self.sparks.push(Spark { from, along, velocity, width_m, colour, lasts_s, age_s: 0.0 });
        }
    }

    fn flash(&mut self, muzzle: Vec3) {
        for axis in [vec3(1.0, 1.0, 0.0), vec3(-1.0, 0.5, 1.0), vec3(0.5, -1.0, 1.0)] {
            self.add(muzzle - axis * 0.14, axis * 0.28, Vec3::ZERO, 0.08, 0xffd870, 0.07);
        }
    }

    fn debug_impact(&mut self, impact: Impact) {
        let entry = to_bevy(impact.point);
        self.speeds.push((entry, format!("in {} m/s", impact.speed_mps), DEBUG_S));
        for (exit, speed_mps) in
            impact.exit.map(|(point, speed)| (to_bevy(point), speed)).into_iter()
        {
            self.speeds.push((exit, format!("out {speed_mps} m/s"), DEBUG_S));
            self.lines.push(([entry, exit], 0x40ff80, DEBUG_S));
        }
    }

    fn debug_box(&mut self, min: Vec3, max: Vec3, colour: u32) {
        let corner = |bits: u32| {
            Vec3::select(BVec3::new(bits & 1 > 0, bits & 2 > 0, bits & 4 > 0), max, min)
        };
        for (bits, axis) in (0..8)
            .flat_map(|bits| [1, 2, 4].map(|axis| (bits, axis)))
            .filter(|(bits, axis)| bits & axis == 0)
        {
            self.lines.push(([corner(bits), corner(bits | axis)], colour, DEBUG_S));
        }
    }
}

/// Where a character's barrel ends on screen.
fn muzzle(session: &Session, pilot: &Pilot, who: CharacterId) -> Option<Vec3> {
    let own = (who == session.character())
        .then(|| (session.drawn_position(), pilot.look(), session.body().crouched));
    let (feet, look, crouched) = own.or_else(|| {
        session.others().find(|it| it.id == who).map(|it| (it.position, it.look, it.crouched))
    })?;
    let (ahead, right) = (to_bevy(look.direction()), to_bevy(look.yaw.direction()).cross(Vec3::Y));
    Some(to_bevy(feet) + Vec3::Y * if crouched { 0.95 } else { 1.45 } + right * 0.28 + ahead * 1.25)
}

fn ignite(mut sparks: ResMut<Sparks>, net: Res<Net>, pilot: Res<Pilot>, tidings: Res<Tidings>) {
    let session = net.session();
    for news in tidings.iter() {
        match news {
            News::Effect(Effect::Shot(who, ends)) => {
                let muzzle = muzzle(session, &pilot, *who);
                muzzle.into_iter().for_each(|muzzle| sparks.flash(muzzle));
                for end in ends.iter().map(|&end| to_bevy(end)) {
                    muzzle.into_iter().for_each(|from| {
                        sparks.add(from, end - from, Vec3::ZERO, 0.03, 0xfff0a0, 0.12)
                    });
                }
            }
            News::Effect(Effect::Launched(_, who, _, None)) => {
                muzzle(session, &pilot, *who).into_iter().for_each(|it| sparks.flash(it))
            }
            News::Effect(Effect::Impact(.., impact)) if pilot.shows_hitboxes => {
                sparks.debug_impact(*impact)
            }
            News::Effect(Effect::Hit(struck)) if pilot.shows_hitboxes => {
                for (part, min, max) in struck.figure.hitboxes() {
                    sparks.debug_box(
                        to_bevy(min),
                        to_bevy(max),
                        if part == struck.part { 0xff4040 } else { 0xffffff },
                    );
                }
            }
            &News::Effect(Effect::Shock(at, radius_m)) => {
                for way in (0..32).map(|it| to_bevy(ravelin::sim::Angle(it << 11).direction())) {
                    sparks.add(
                        to_bevy(at) - Vec3::Y,
                        way * 0.8,
                        way * f32::from(radius_m) / 0.35,
                        0.25,
                        0xffc878,
                        0.35,
                    );
                }
            }
            _ => {}
        }
    }
}

fn draw(
    mut commands: Commands,
    (mut sparks, mut models, mut meshes): (ResMut<Sparks>, ResMut<Models>, ResMut<Assets<Mesh>>),
    (net, paints, time): (Res<Net>, Res<Paints>, Res<Time>),
) {
    let (session, content, seconds) =
        (net.session(), net.session().game().content(), time.delta_secs());
    let origin = to_bevy(session.body().position);
    let [mut bright, mut solid, mut debug] = [(); 3].map(|()| Model::default());
    // Nothing is drawn in the first metre, where it would fill the shooter's screen.
    let flying = session
        .projectiles()
        .map(|it| it.projectile)
        .filter(|it| it.position.distance(session.body().eye()) > 1.0);
    for (projectile, kind) in
        flying.take(MAX_DRAWN_PROJECTILES).filter_map(|it| Some((it, content.projectile(it.kind)?)))
    {
        let (at, way) =
            (to_bevy(projectile.position), to_bevy(projectile.velocity).normalize_or(Vec3::Y));
        let Some(id) = kind.model else {
            bright.rod(
                at - origin - way * (projectile.age_s * kind.speed_mps).clamp(0.1, 9.0),
                at - origin,
                [0.01, 0.06],
                rgb(0xfff0a0),
            );
            continue;
        };
        let (form, turn) = (
            models.get(content, id, kind.colour, Detail::Full),
            Quat::from_rotation_arc(Vec3::Y, way),
        );
        let first = solid.positions.len();
        solid.stamp(form, Vec3::ZERO, 0.0, 1.0);
        solid.turn(first, turn, at - origin);
        if kind.air.gravity == 0.0 {
            sparks.add(
                at - way * 0.2,
                -way * (kind.speed_mps * seconds).min(3.0),
                Vec3::Y * 0.3,
                0.16,
                0xe8e4dc,
                0.5,
            );
        }
    }

    // Aged after it is drawn, so that even the shortest shows for a frame.
    sparks.sparks.retain_mut(|spark| {
        let (from, left) = (
            spark.from + spark.velocity * spark.age_s - origin,
            1.0 - (spark.age_s / spark.lasts_s).powi(2),
        );
        bright.rod(from, from + spark.along, [spark.width_m * left; 2], rgb(spark.colour));
        spark.age_s += seconds;
        spark.age_s < spark.lasts_s
    });
    let goes_on = |left_s: &mut f32| std::mem::replace(left_s, *left_s - seconds) > 0.0;
    sparks.speeds.retain_mut(|(.., left_s)| goes_on(left_s));
    sparks.lines.retain_mut(|([from, to], colour, left_s)| {
        debug.rod(*from - origin, *to - origin, [0.025; 2], rgb(*colour));
        goes_on(left_s)
    });

    let models = [(bright, &paints.unlit), (solid, &paints.solid), (debug, &paints.overlay)];
    sparks.drawn.replace(&mut commands, &mut meshes, origin, models);
}
