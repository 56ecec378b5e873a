//! What has just happened, where, and to what stuff. Sounds and particles both follow from this, so
//! what is predicted is heard and seen at once, and only once.

mod bodies;
mod changes;

use crate::Frame;
use crate::net::{Net, Tidings};
use bevy::prelude::{App, Deref, IntoScheduleConfigs, Local, Res, ResMut, Resource, Update};
use ravelin::client::{News, Session};
use ravelin::sim::building::{Finish, Piece};
use ravelin::sim::content::{Colour, Content};
use ravelin::sim::glam::Vec3;
use ravelin::sim::movement::Held;
use ravelin::sim::scenery::{Gathering, Habitat, SceneryType};
use ravelin::sim::weapons::Effect;
use ravelin::sim::world::{ChunkPos, Surface};
use ravelin::sim::{CharacterId, Ray, Scene};

pub(crate) fn plugin(app: &mut App) {
    app.init_resource::<Cues>().add_systems(Update, gather.in_set(Frame::Aim));
}

/// This frame's.
#[derive(Resource, Default, Deref)]
pub(crate) struct Cues(Vec<(Cue, Vec3)>);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Stuff {
    Grass,
    Earth,
    Wood,
    Stone,
    Metal,
    Flesh,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Arm {
    Rifle,
    Shotgun,
    Heavy,
    Launcher,
    Bow,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Cue {
    Step(Stuff),
    Jumped,
    Landed(Stuff),
    Swung,
    Built(Stuff),
    Edited,
    Door,
    /// By a blow or a shot.
    Struck(Stuff),
    Broke(Stuff),
    Collapsed(Stuff),
    DebrisLanded,
    Dug,
    Shot(Arm),
    Reloading,
    /// With its radius, and its colour if it is no explosive that digs.
    Burst(f32, Option<Colour>),
    Died,
    /// The rest are about this player.
    Hit,
    Hurt,
    Gained,
    Levelled,
    Refused,
}

/// Remembers enough of the last frame to tell what is new.
#[derive(Default)]
pub(crate) struct Witness {
    bodies: bodies::Bodies,
    changes: changes::Changes,
}

fn gather(
    mut cues: ResMut<Cues>,
    mut witness: Local<Witness>,
    net: Res<Net>,
    tidings: Res<Tidings>,
) {
    cues.0 = witness.watch(net.session(), &tidings);
}

impl Witness {
    pub fn watch(&mut self, session: &Session, news: &[News]) -> Vec<(Cue, Vec3)> {
        if matches!(news.first(), Some(News::Restarted)) || !session.is_playing() {
            *self = Self::default();
        }
        let mut cues = Vec::new();
        self.bodies.watch(session, &mut cues);
        self.changes.watch(session, news, &mut cues);
        news.iter().for_each(|news| fight(session, news, &mut cues));
        cues
    }
}

fn fight(session: &Session, news: &News, cues: &mut Vec<(Cue, Vec3)>) {
    let (scene, eye) = (session.scene(), session.body().eye());
    let struck = |from: Vec3, point: Vec3| {
        let direction = (point - from).normalize_or(Vec3::NEG_Y);
        let stuff = stuff_along(scene, Ray { origin: point - direction * 0.2, direction }, 0.5);
        stuff.map(|it| (Cue::Struck(it), point))
    };
    match *news {
        News::Effect(Effect::Shot(who, ref ends)) => {
            let Some((arm, from)) = shooter(session, who) else { return };
            cues.push((Cue::Shot(arm), from));
            cues.extend(ends.iter().take(4).filter_map(|&end| struck(from, end)));
        }
        News::Effect(Effect::Launched(_, who, projectile, None)) => {
            let arm = shooter(session, who).map_or(Arm::Bow, |it| it.0);
            cues.push((Cue::Shot(arm), projectile.position));
        }
        News::Impact(kind, impact) => match scene.content().projectile(kind) {
            Some(kind) if kind.blast_m > 0.0 => {
                let colour = (kind.crater_m == 0.0).then_some(kind.colour);
                cues.push((Cue::Burst(kind.blast_m, colour), impact.point));
            }
            _ => cues.extend(struck(eye, impact.point)),
        },
        News::Effect(Effect::Shock(at, radius_m)) => {
            cues.push((Cue::Burst(radius_m.into(), Some(Colour([255, 200, 120]))), at))
        }
        News::Effect(Effect::Landed(at, _)) => cues.push((Cue::DebrisLanded, at)),
        News::Effect(Effect::Hit(_)) => cues.push((Cue::Hit, eye)),
        News::Effect(Effect::Hurt(_)) => cues.push((Cue::Hurt, eye)),
        // Once, though it may come for four chunks.
        News::Crater(chunk, crater) if chunk == ChunkPos::of_point(crater.centre()) => {
            let at = crater.centre();
            cues.push((Cue::Dug, at.with_y(scene.world().ground(at.x, at.z))));
        }
        News::Levelled(_) => cues.push((Cue::Levelled, eye)),
        News::Refused(_) => cues.push((Cue::Refused, eye)),
        _ => {}
    }
}

/// What someone shoots with, told from its figures so that a mod's weapons sound right too.
fn shooter(session: &Session, who: CharacterId) -> Option<(Arm, Vec3)> {
    let (body, content) = (session.body(), session.game().content());
    let own =
        (who == session.character()).then(|| (body.hand.held(session.inventory()), body.eye()));
    let (held, at) = own.or_else(|| {
        session.others().find(|it| it.id == who).map(|it| (it.held, it.figure().chest()))
    })?;
    let weapon = if let Held::Item(item) = held { content.weapon(item) } else { None };
    let arm = match weapon.map(|it| (it, it.projectile.and_then(|it| content.projectile(it)))) {
        Some((it, Some(shot))) if shot.blast_m > 0.0 && it.ammo.is_some() => Arm::Launcher,
        Some((it, _)) if it.pellets > 1 => Arm::Shotgun,
        Some((_, Some(shot))) if shot.round.is_none() => Arm::Bow,
        Some((it, _)) if it.damage >= 60 => Arm::Heavy,
        Some(_) => Arm::Rifle,
        None => Arm::Bow,
    };
    Some((arm, at))
}

fn stuff_along(scene: Scene, ray: Ray, length_m: f32) -> Option<Stuff> {
    let (hit, world) = (scene.raycast(ray, length_m)?, scene.world());
    Some(match hit.surface {
        Surface::Piece(_, piece) => Stuff::of_piece(scene.content(), piece),
        Surface::Scenery(plot) => Stuff::of_scenery(scene.scenery(plot)?.kind),
        Surface::Prop(id, _) => Stuff::of_finish(scene.content()[world.prop(id)?.prop.kind].finish),
        _ => {
            let at = ray.at(hit.distance_m).round().as_ivec3();
            match world.generator().habitat(at.x, at.z) {
                _ if world.vertex_cm(at.x, at.z).1 != 0 => Stuff::Earth,
                Some((Habitat::Rocky, _)) => Stuff::Stone,
                _ => Stuff::Grass,
            }
        }
    })
}

impl Stuff {
    pub const ALL: [Self; 6] =
        [Self::Grass, Self::Earth, Self::Wood, Self::Stone, Self::Metal, Self::Flesh];
    pub const BUILT_IN: [Self; 3] = [Self::Wood, Self::Stone, Self::Metal];

    fn of_finish(finish: Option<Finish>) -> Self {
        match finish {
            Some(Finish::Planks) => Self::Wood,
            Some(Finish::Panels) => Self::Metal,
            _ => Self::Stone,
        }
    }

    fn of_piece(content: &Content, piece: Piece) -> Self {
        Self::of_finish(Some(content[piece.material].finish))
    }

    fn of_scenery(kind: &SceneryType) -> Self {
        match kind.gathering {
            Gathering::Chop => Self::Wood,
            Gathering::Mine => Self::Stone,
            Gathering::Pick => Self::Grass,
        }
    }
}
