//! Shots in the world: projectiles, flashes and tracers, and the debug view of where they hit.
//! They are made again each frame from whatever is still alive.

use crate::base::{Frame, to_bevy};
use crate::render::{Detail, FrameMeshes, MeshBuilder, ModelMeshes, Paints, rgb};
use crate::state::{FrameNews, LocalPlayer, Net};
use bevy::prelude::*;
use ravelin::client::{News, Session};
use ravelin::sim::CharacterId;
use ravelin::sim::weapons::{Effect, Impact};

const MAX_SPARKS: usize = 600;
const MAX_DRAWN_PROJECTILES: usize = 300;
/// How long the debug view keeps a hitbox or a bullet's path.
const DEBUG_S: f32 = 6.0;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<ShotEffects>()
        .add_systems(Update, (add_from_news, draw).chain().in_set(Frame::Draw));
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

/// For the debug view: a bullet's speed at some point.
pub(crate) struct DebugLabel {
    pub point: Vec3,
    pub text: String,
    left_s: f32,
}

/// For the debug view: an edge of a hitbox, or a bullet's path through something.
struct DebugLine {
    ends: [Vec3; 2],
    colour: u32,
    left_s: f32,
}

/// What recent shots have left to draw.
#[derive(Resource, Default)]
pub(crate) struct ShotEffects {
    sparks: Vec<Spark>,
    /// The HUD draws these.
    pub labels: Vec<DebugLabel>,
    lines: Vec<DebugLine>,
    drawn: FrameMeshes,
}

impl ShotEffects {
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
        let label = |point, text| DebugLabel { point, text, left_s: DEBUG_S };
        self.labels.push(label(entry, format!("in {} m/s", impact.speed_mps)));
        if let Some((exit, speed_mps)) = impact.exit {
            let exit = to_bevy(exit);
            self.labels.push(label(exit, format!("out {speed_mps} m/s")));
            self.lines.push(DebugLine { ends: [entry, exit], colour: 0x40ff80, left_s: DEBUG_S });
        }
    }

    fn debug_box(&mut self, min: Vec3, max: Vec3, colour: u32) {
        let corner = |bits: u32| {
            Vec3::select(BVec3::new(bits & 1 > 0, bits & 2 > 0, bits & 4 > 0), max, min)
        };
        // Each bit of a corner's number picks `min` or `max` on one axis, and an edge sets one more bit.
        for bits in 0..8 {
            for axis in [1, 2, 4] {
                if bits & axis == 0 {
                    let ends = [corner(bits), corner(bits | axis)];
                    self.lines.push(DebugLine { ends, colour, left_s: DEBUG_S });
                }
            }
        }
    }
}

/// Where a character's barrel ends on screen.
fn muzzle(session: &Session, player: &LocalPlayer, who: CharacterId) -> Option<Vec3> {
    let own = (who == session.character())
        .then(|| (session.drawn_position(), player.look(), session.body().crouched));
    let (feet, look, crouched) = own
        .or_else(|| session.other(who).map(|other| (other.position, other.look, other.crouched)))?;
    let ahead = to_bevy(look.direction());
    let right = to_bevy(look.yaw.direction()).cross(Vec3::Y);
    Some(to_bevy(feet) + Vec3::Y * if crouched { 0.95 } else { 1.45 } + right * 0.28 + ahead * 1.25)
}

fn add_from_news(
    mut effects: ResMut<ShotEffects>,
    net: Res<Net>,
    player: Res<LocalPlayer>,
    frame_news: Res<FrameNews>,
) {
    let session = net.session();
    for news in frame_news.iter() {
        match news {
            News::Effect(Effect::Shot(who, ends)) => {
                if let Some(from) = muzzle(session, &player, *who) {
                    effects.flash(from);
                    for &end in ends {
                        effects.add(from, to_bevy(end) - from, Vec3::ZERO, 0.03, 0xfff0a0, 0.12);
                    }
                }
            }
            News::Effect(Effect::Launched(_, who, _, None)) => {
                if let Some(from) = muzzle(session, &player, *who) {
                    effects.flash(from);
                }
            }
            News::Effect(Effect::Impact(.., impact)) if player.shows_hitboxes => {
                effects.debug_impact(*impact)
            }
            News::Effect(Effect::Hit(struck)) if player.shows_hitboxes => {
                for (part, min, max) in struck.figure.hitboxes() {
                    effects.debug_box(
                        to_bevy(min),
                        to_bevy(max),
                        if part == struck.part { 0xff4040 } else { 0xffffff },
                    );
                }
            }
            &News::Effect(Effect::Shock(at, radius_m)) => {
                for way in (0..32).map(|step| to_bevy(ravelin::sim::Angle(step << 11).direction()))
                {
                    effects.add(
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
    mut effects: ResMut<ShotEffects>,
    mut models: ResMut<ModelMeshes>,
    mut meshes: ResMut<Assets<Mesh>>,
    net: Res<Net>,
    paints: Res<Paints>,
    time: Res<Time>,
) {
    let session = net.session();
    let content = net.session().game().content();
    let seconds = time.delta_secs();
    let origin = to_bevy(session.body().position);
    let [mut bright, mut solid, mut debug] = [(); 3].map(|()| MeshBuilder::default());
    // Nothing is drawn in the first metre, where it would fill the shooter's screen.
    let flying = session
        .projectiles()
        .map(|flight| flight.projectile)
        .filter(|projectile| projectile.position.distance(session.body().eye()) > 1.0);
    for (projectile, kind) in flying
        .take(MAX_DRAWN_PROJECTILES)
        .filter_map(|projectile| Some((projectile, content.projectile(projectile.kind)?)))
    {
        let at = to_bevy(projectile.position);
        let way = to_bevy(projectile.velocity).normalize_or(Vec3::Y);
        let Some(id) = kind.model else {
            bright.rod(
                at - origin - way * (projectile.age_s * kind.speed_mps).clamp(0.1, 9.0),
                at - origin,
                [0.01, 0.06],
                rgb(0xfff0a0),
            );
            continue;
        };
        let template = models.get(content, id, kind.colour, Detail::Full);
        let turn = Quat::from_rotation_arc(Vec3::Y, way);
        let first = solid.mark();
        solid.stamp(template, Vec3::ZERO, 0.0, 1.0);
        solid.turn(first, turn, at - origin);
        if kind.air.gravity == 0.0 {
            effects.add(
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
    effects.sparks.retain_mut(|spark| {
        let from = spark.from + spark.velocity * spark.age_s - origin;
        let left = 1.0 - (spark.age_s / spark.lasts_s).powi(2);
        bright.rod(from, from + spark.along, [spark.width_m * left; 2], rgb(spark.colour));
        spark.age_s += seconds;
        spark.age_s < spark.lasts_s
    });
    let goes_on = |left_s: &mut f32| std::mem::replace(left_s, *left_s - seconds) > 0.0;
    effects.labels.retain_mut(|label| goes_on(&mut label.left_s));
    effects.lines.retain_mut(|line| {
        let [from, to] = line.ends;
        debug.rod(from - origin, to - origin, [0.025; 2], rgb(line.colour));
        goes_on(&mut line.left_s)
    });

    let models = [(bright, &paints.unlit), (solid, &paints.solid), (debug, &paints.overlay)];
    effects.drawn.replace(&mut commands, &mut meshes, origin, models);
}
