//! What has just happened, where, and to what stuff. Sounds and particles both follow from this, so
//! what is predicted is heard and seen at once, and only once.

mod changes;
mod characters;
mod vehicles;

use crate::base::Frame;
use crate::state::{FrameNews, Net};
use bevy::prelude::{App, Deref, IntoScheduleConfigs, Local, Res, ResMut, Resource, Update};
use ravelin::client::{News, Session};
use ravelin::sim::building::{Finish, Piece};
use ravelin::sim::content::{Colour, Content, SoundId};
use ravelin::sim::glam::Vec3;
use ravelin::sim::movement::Held;
use ravelin::sim::scenery::{Gathering, Habitat, SceneryType};
use ravelin::sim::vehicles::VehicleSound;
use ravelin::sim::weapons::Effect;
use ravelin::sim::world::{ChunkPos, Surface};
use ravelin::sim::{CharacterId, Ray, Scene};

pub(crate) fn plugin(app: &mut App) {
    app.init_resource::<Cues>().add_systems(Update, gather.in_set(Frame::Aim));
}

/// The cues of this frame.
#[derive(Resource, Default, Deref)]
pub(crate) struct Cues(Vec<PlacedCue>);

/// A cue, and where in the world it happened.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct PlacedCue {
    pub cue: Cue,
    pub at: Vec3,
}

/// What a thing is made of, as far as its sound and its chips go.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Substance {
    Grass,
    Earth,
    Wood,
    Stone,
    Metal,
    Flesh,
}

/// What a weapon sounds like.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum WeaponClass {
    Rifle,
    Shotgun,
    Heavy,
    Launcher,
    Bow,
}

/// Something that can be heard or seen. A sound's name is made from its cue's.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Cue {
    Step(Substance),
    Jumped,
    /// A step, a stroke or a fall in water.
    Splashed,
    Landed(Substance),
    /// A vehicle has gone a little further.
    Rolled(VehicleSound),
    Swung,
    Built(Substance),
    Edited,
    Door,
    /// By a blow or a shot.
    Struck(Substance),
    Broke(Substance),
    Collapsed(Substance),
    DebrisLanded,
    Dug,
    /// With the weapon's own sound, if it has one.
    Shot(WeaponClass, Option<SoundId>),
    /// The game has played one of its sounds from a point.
    Played(SoundId),
    /// The game has played one in this player's ears.
    Announced(SoundId),
    Reloading,
    /// With its radius, and its colour if it is no explosive that digs.
    Burst(f32, Option<Colour>),
    Died,
    /// This player has hit someone.
    Hit,
    /// This player has been hurt.
    Hurt,
    /// This player carries more than before.
    Gained,
    /// This player has reached a new level.
    Levelled,
    /// One of this player's actions has been refused.
    Refused,
}

impl Cue {
    pub fn at(self, at: Vec3) -> PlacedCue {
        PlacedCue { cue: self, at }
    }
}

/// Remembers enough of the last frame to tell what is new.
#[derive(Default)]
pub(crate) struct CueDetector {
    characters: characters::CharacterCues,
    changes: changes::WorldCues,
    vehicles: vehicles::VehicleCues,
}

fn gather(
    mut cues: ResMut<Cues>,
    mut detector: Local<CueDetector>,
    net: Res<Net>,
    frame_news: Res<FrameNews>,
) {
    cues.0 = detector.watch(net.session(), &frame_news);
}

impl CueDetector {
    pub fn watch(&mut self, session: &Session, news: &[News]) -> Vec<PlacedCue> {
        if matches!(news.first(), Some(News::Restarted)) || !session.is_playing() {
            *self = Self::default();
        }
        let mut cues = Vec::new();
        self.characters.watch(session, &mut cues);
        self.vehicles.watch(session, &mut cues);
        self.changes.watch(session, news, &mut cues);
        for news in news {
            add_combat_cues(session, news, &mut cues);
        }
        cues
    }
}

fn add_combat_cues(session: &Session, news: &News, cues: &mut Vec<PlacedCue>) {
    let scene = session.scene();
    let eye = session.body().eye();
    let struck = |from: Vec3, point: Vec3| {
        let direction = (point - from).normalize_or(Vec3::NEG_Y);
        let substance =
            substance_along(scene, Ray { origin: point - direction * 0.2, direction }, 0.5);
        substance.map(|substance| Cue::Struck(substance).at(point))
    };
    match *news {
        News::Effect(Effect::Shot(who, ref ends)) => {
            let Some((shot, from)) = shooter(session, who) else { return };
            cues.push(shot.at(from));
            cues.extend(ends.iter().take(4).filter_map(|&end| struck(from, end)));
        }
        News::Effect(Effect::Launched(_, who, projectile, None)) => {
            let shot =
                shooter(session, who).map_or(Cue::Shot(WeaponClass::Bow, None), |(shot, _)| shot);
            cues.push(shot.at(projectile.position));
        }
        News::Effect(Effect::Sound(sound, Some(from))) => cues.push(Cue::Played(sound).at(from)),
        News::Effect(Effect::Sound(sound, None)) => cues.push(Cue::Announced(sound).at(eye)),
        News::Impact(kind, impact) => match scene.content().projectile(kind) {
            Some(kind) if kind.blast_m > 0.0 => {
                let colour = (kind.crater_m == 0.0).then_some(kind.colour);
                cues.push(Cue::Burst(kind.blast_m, colour).at(impact.point));
            }
            _ => cues.extend(struck(eye, impact.point)),
        },
        News::Effect(Effect::Shock(at, radius_m)) => {
            cues.push(Cue::Burst(radius_m.into(), Some(Colour([255, 200, 120]))).at(at))
        }
        News::Effect(Effect::Landed(at, _)) => cues.push(Cue::DebrisLanded.at(at)),
        News::Effect(Effect::Hit(_)) => cues.push(Cue::Hit.at(eye)),
        News::Effect(Effect::Hurt(_)) => cues.push(Cue::Hurt.at(eye)),
        // Once, though it may come for four chunks.
        News::Crater(chunk, crater) if chunk == ChunkPos::of_point(crater.centre()) => {
            let at = crater.centre();
            cues.push(Cue::Dug.at(at.with_y(scene.world().ground(at.x, at.z))));
        }
        News::Levelled(_) => cues.push(Cue::Levelled.at(eye)),
        News::Refused(_) => cues.push(Cue::Refused.at(eye)),
        _ => {}
    }
}

/// What someone shoots with, told from its figures so that a mod's weapons sound right too.
fn shooter(session: &Session, who: CharacterId) -> Option<(Cue, Vec3)> {
    let (vehicle, held, at) = if who == session.character() {
        let body = session.body();
        (session.own_vehicle(), body.hand.held(session.inventory()), body.eye())
    } else {
        let other = session.other(who)?;
        (other.vehicle, other.held, other.figure().chest())
    };
    if let Some(vehicle) = vehicle {
        return Some((Cue::Shot(WeaponClass::Heavy, None), vehicle.position + Vec3::Y));
    }
    let content = session.game().content();
    let weapon = if let Held::Item(item) = held { content.weapon(item) } else { None };
    let Some(weapon) = weapon else { return Some((Cue::Shot(WeaponClass::Bow, None), at)) };
    let class = match weapon.projectile.and_then(|kind| content.projectile(kind)) {
        Some(shot) if shot.blast_m > 0.0 && weapon.ammo.is_some() => WeaponClass::Launcher,
        _ if weapon.pellets > 1 => WeaponClass::Shotgun,
        Some(shot) if shot.round.is_none() => WeaponClass::Bow,
        _ if weapon.damage >= 60 => WeaponClass::Heavy,
        _ => WeaponClass::Rifle,
    };
    Some((Cue::Shot(class, weapon.sound), at))
}

fn substance_along(scene: Scene, ray: Ray, length_m: f32) -> Option<Substance> {
    let hit = scene.raycast(ray, length_m)?;
    let world = scene.world();
    Some(match hit.surface {
        Surface::Piece(_, piece) => Substance::of_piece(scene.content(), piece),
        Surface::Scenery(plot) => Substance::of_scenery(scene.scenery(plot)?.kind),
        Surface::Prop(id, _) => {
            Substance::of_finish(scene.content()[world.prop(id)?.prop.kind].finish)
        }
        _ => {
            let at = ray.at(hit.distance_m).round().as_ivec3();
            match world.generator().habitat(at.x, at.z) {
                _ if world.vertex_cm(at.x, at.z).1 != 0 => Substance::Earth,
                Habitat::Rocky => Substance::Stone,
                Habitat::Shore | Habitat::Desert | Habitat::Snow => Substance::Earth,
                _ => Substance::Grass,
            }
        }
    })
}

impl Substance {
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
