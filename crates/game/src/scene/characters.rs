//! Every character in view, as a jointed figure that is posed from its movement.

mod effect;
mod figure;
mod hands;
mod held;
mod human;
mod modelled;
mod monster;
mod pose;

use super::vehicles::{self, DrawnVehicles, Seat};
use crate::base::{Frame, to_bevy};
use crate::state::{CameraRig, FrameNews, LocalPlayer, Net};
use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use effect::EffectModel;
use figure::{Figure, Looks, Workshop};
use hands::Hands;
use pose::Pose;
use ravelin::client::{News, Session};
use ravelin::sim::content::{Colour, Content, EffectId};
use ravelin::sim::glam::Vec3 as Point;
use ravelin::sim::monsters::MonsterKind;
use ravelin::sim::movement::{Held, Ride};
use ravelin::sim::weapons::Effect;
use ravelin::sim::{CharacterId, Look, Name, Ray, Scene};

/// With the camera closer than this, the player's own figure would only be in the way.
const HIDE_WITHIN_M: f32 = 0.9;
/// With it closer than this, as indoors, that figure is seen through.
const FADE_WITHIN_M: f32 = 1.7;
/// So it is when it is this near to the line from the camera to a character within `FIGHT_M`.
const IN_THE_WAY_M: f32 = 0.55;
const FIGHT_M: f32 = 12.0;
const LANDING_S: f32 = 0.3;
/// A character collides as a box, whose edge holds its middle up to this far above a slope.
const MOST_SINK_M: f32 = 0.4;
/// Further off, that gap is a few pixels, and is not worth a ray. Sights multiply this by their zoom.
const SINKS_WITHIN_M: f32 = 50.0;
const RADIANS_PER_M: f32 = 2.3;
const FASTEST_MPS: f32 = 12.0;
const FLINCH_S: f32 = 0.3;
const GESTURE_S: f32 = 0.38;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Update, animate.in_set(Frame::Draw).after(vehicles::draw));
}

/// One character in this frame, the player's own or another.
struct CharacterFrame<'a> {
    id: CharacterId,
    name: Option<&'a Name>,
    monster: Option<MonsterKind>,
    position: Point,
    look: Look,
    crouched: bool,
    grounded: bool,
    dead: bool,
    aiming: bool,
    health_percent: u8,
    gestures: u8,
    held: Held,
    effect: Option<EffectId>,
    seat: Option<Seat>,
}

/// A character's figure, and what its animation remembers of the last frame.
struct Animated {
    figure: Figure,
    pose: Pose,
    position: Point,
    gestures: u8,
    health_percent: u8,
    sink_m: f32,
    effect: EffectModel,
    /// Whether it has been posed in this frame. If not, it has left the view.
    is_seen: bool,
}

impl Animated {
    fn spawn(
        workshop: &mut Workshop,
        content: &Content,
        looks: Looks,
        frame: &CharacterFrame,
    ) -> Self {
        let kind = frame.monster.and_then(|kind| content.monster(kind));
        let name = frame.name.map_or(kind.map_or("", |kind| &kind.id), Name::as_str);
        Self {
            figure: Figure::spawn(workshop, content, looks, name, frame.position.x.abs()),
            pose: Pose { gesture: 1.0, ..default() },
            position: frame.position,
            gestures: frame.gestures,
            health_percent: frame.health_percent,
            sink_m: 0.0,
            effect: EffectModel::default(),
            is_seen: false,
        }
    }

    fn despawn(self, commands: &mut Commands) {
        self.effect.despawn(commands);
        self.figure.despawn(commands);
    }

    fn follow(&mut self, frame: &CharacterFrame, scene: Scene, is_near: bool, seconds: f32) {
        let sits = frame.seat.is_some_and(|seat| seat.sits);
        let moved = if sits { Point::ZERO } else { (frame.position - self.position).with_y(0.0) };
        let is_hit = frame.health_percent < self.health_percent;
        let acted = frame.gestures != self.gestures;
        let risen_m = frame.position.y - self.position.y;
        self.position = frame.position;
        self.health_percent = frame.health_percent;
        self.gestures = frame.gestures;

        let ahead = frame.look.yaw.direction();
        let ease = |value: &mut f32, target: f32| value.smooth_nudge(&target, 14.0, seconds);
        let pose = &mut self.pose;
        let backwards = moved.dot(ahead) < -0.3 * moved.length();
        pose.stride +=
            moved.length().min(1.0) * if backwards { -RADIANS_PER_M } else { RADIANS_PER_M };
        ease(&mut pose.pace, (moved.length() / seconds.max(1e-4) / 5.0).min(1.4));
        pose.fallen.smooth_nudge(&frame.dead.into(), if frame.dead { 7.0 } else { 60.0 }, seconds);
        ease(&mut pose.aim, frame.aiming.into());

        pose.flinch = if is_hit { 1.0 } else { (pose.flinch - seconds / FLINCH_S).max(0.0) };
        pose.armed = held::is_gun(scene.content(), frame.held);
        pose.held_scale = held::scale(scene.content(), frame.held);
        // A teleport is no run.
        let velocity = (to_bevy(moved) / seconds.max(1e-4)).clamp_length_max(FASTEST_MPS);
        pose.velocity.smooth_nudge(&velocity, 14.0, seconds);
        pose.is_rising = risen_m > 0.0 || pose.is_rising && risen_m == 0.0;
        (pose.is_dead, pose.sits, pose.has_acted, pose.is_hit) = (frame.dead, sits, acted, is_hit);
        ease(&mut pose.crouch, frame.seat.map_or(frame.crouched, |seat| seat.sits).into());
        let is_deep =
            scene.world().water_m().is_some_and(|water_m| frame.position.y < water_m - 0.7);
        let swims = is_deep && !frame.grounded && !sits;
        let has_landed = frame.grounded && pose.air > 0.9 && !pose.is_rising;
        pose.landing = if has_landed { 1.0 } else { (pose.landing - seconds / LANDING_S).max(0.0) };
        ease(&mut pose.swim, swims.into());
        ease(&mut pose.air, (!frame.grounded && !sits && !swims).into());

        pose.gesture = if acted { 0.0 } else { (pose.gesture + seconds / GESTURE_S).min(1.0) };
        pose.look = frame.look;
        pose.held = frame.held;

        let down = Ray { origin: frame.position + Point::Y * 0.05, direction: Point::NEG_Y };
        let below = if frame.grounded && is_near { scene.raycast(down, MOST_SINK_M) } else { None };
        ease(&mut self.sink_m, below.map_or(0.0, |hit| hit.distance_m - 0.05));
        pose.feet = to_bevy(frame.position) - Vec3::Y * self.sink_m;
        (pose.tilt, pose.steers) = (Quat::IDENTITY, false);
        if let Some(seat) = frame.seat {
            (pose.feet, pose.tilt) = (seat.feet, seat.tilt);
            if let Some(yaw) = seat.steering {
                (pose.look, pose.steers, pose.armed) =
                    (Look::from_radians(yaw.radians(), 0.0), true, false);
            }
        }
    }
}

/// An id may come to name a monster of another kind, and a player may change their jacket.
fn looks_of(frame: &CharacterFrame, session: &Session, workshop: &Workshop) -> Looks {
    let content = session.game().content();
    let beast = frame.monster.and_then(|kind| content.monster(kind)).filter(|kind| !kind.is_human);
    let model = content.model_of(frame.monster);
    Looks {
        content: content.fingerprint(),
        model,
        has_arrived: model.is_some_and(|model| workshop.models.prefab(model).is_some()),
        colour: beast.map(|kind| kind.colour).or(session.jacket(frame.id).map(Colour)),
        is_person: beast.is_none(),
    }
}

/// Whether the player's own body hides much of the view, or someone whom they may be fighting.
fn is_in_the_way(session: &Session, rig: &CameraRig) -> bool {
    let (camera, own) = (rig.camera.translation, to_bevy(session.drawn_position()) + Vec3::Y * 1.2);
    let is_hidden = |chest: Vec3| {
        let (line, length_m) = (chest - camera).normalize_and_length();
        let along_m = (own - camera).dot(line);
        (0.0..length_m).contains(&along_m) && own.distance(camera + line * along_m) < IN_THE_WAY_M
    };
    let chests =
        session.others().filter(|other| !other.dead).map(|other| to_bevy(other.figure().chest()));
    rig.boom_m < FADE_WITHIN_M
        || chests.filter(|chest| chest.distance(own) < FIGHT_M).any(is_hidden)
}

fn animate(
    mut workshop: Workshop,
    mut hands: Local<Hands>,
    mut animated: Local<HashMap<CharacterId, Animated>>,
    net: Res<Net>,
    player: Res<LocalPlayer>,
    rig: Res<CameraRig>,
    vehicles: Res<DrawnVehicles>,
    frame_news: Res<FrameNews>,
    time: Res<Time>,
) {
    let session = net.session();
    let body = net.session().body();
    let seat_in = |driver, seat| vehicles.seat(session.game().content(), driver, seat);
    let own = CharacterFrame {
        id: session.character(),
        name: Some(net.connection.client().name()),
        monster: None,
        position: session.drawn_position(),
        look: if player.tools.is_following() { session.controls().look } else { player.look() },
        crouched: body.crouched,
        grounded: body.grounded,
        dead: body.dead,
        aiming: body.aiming,
        health_percent: (u32::from(session.health()) * 100
            / u32::from(session.stats().health.max(1))) as u8,
        gestures: session.counts().actions as u8,
        held: player.tools.hand().held(session.inventory()),
        effect: body.shown_effect(session.game().content()),
        seat: match body.ride {
            Some(Ride::Seated { driver, seat, .. }) => seat_in(driver, seat),
            _ => seat_in(session.character(), 0),
        },
    };
    let others = session.others().map(|other| CharacterFrame {
        id: other.id,
        name: other.name,
        monster: other.monster,
        position: other.position,
        look: other.look,
        crouched: other.crouched,
        grounded: other.grounded,
        dead: other.dead,
        aiming: other.aiming,
        health_percent: other.health_percent,
        gestures: other.gestures,
        held: other.held,
        effect: other.effect,
        seat: other
            .seat
            .map_or_else(|| seat_in(other.id, 0), |(driver, seat)| seat_in(driver, seat)),
    });
    let scripted_clips = HashMap::<CharacterId, usize>::from_iter(frame_news.iter().filter_map(
        |news| match *news {
            News::Effect(Effect::Clip(id, clip)) => Some((id, clip.into())),
            _ => None,
        },
    ));
    let content = session.game().content();
    let near_m = SINKS_WITHIN_M * player.sights().unwrap_or(1.0);
    for frame in others.chain(body.watching().is_none().then_some(own)) {
        let looks = looks_of(&frame, session, &workshop);
        let character = animated
            .entry(frame.id)
            .or_insert_with(|| Animated::spawn(&mut workshop, content, looks, &frame));
        if character.figure.looks != looks {
            let remade = Animated::spawn(&mut workshop, content, looks, &frame);
            std::mem::replace(character, remade).despawn(&mut workshop.spawner.commands);
        }
        character.is_seen = true;
        let is_near = to_bevy(frame.position).distance(rig.camera.translation) < near_m;
        character.follow(&frame, session.scene(), is_near, time.delta_secs());
        character.pose.scripted_clip = scripted_clips.get(&frame.id).copied();
        let is_enclosed = frame.seat.is_some_and(|seat| seat.is_enclosed);
        let shown = !is_enclosed && (frame.id != session.character() || rig.boom_m > HIDE_WITHIN_M);
        if frame.id == session.character() {
            character.figure.fade(&mut workshop, is_in_the_way(session, &rig));
        }
        character.effect.show(&mut workshop, content, frame.effect.filter(|_| shown));
        character.effect.follow(&character.pose, &mut workshop.parts);
        character.figure.apply_pose(
            &mut workshop,
            content,
            &character.pose,
            shown,
            time.delta_secs(),
        );
    }
    for (_, gone) in animated.extract_if(|_, character| !std::mem::take(&mut character.is_seen)) {
        gone.despawn(&mut workshop.spawner.commands);
    }
    let has_hands = rig.is_first_person && rig.boom_m <= HIDE_WITHIN_M && !player.is_scoped();
    let own = animated.get(&session.character()).filter(|_| has_hands);
    hands.show(&mut workshop, content, own.map(|own| (&own.pose, rig.camera)));
}
