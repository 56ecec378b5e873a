//! Every character in view, as a jointed figure that is posed from its movement.

mod beast;
mod figure;

use crate::camera::Rig;
use crate::controls::Pilot;
use crate::models::{Detail, Models};
use crate::net::Net;
use crate::paint::Paints;
use crate::{Frame, to_bevy};
use beast::{Beast, Bestiary};
use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use figure::{Figure, Pose, Wardrobe};
use ravelin::sim::glam::Vec3 as Point;
use ravelin::sim::monsters::MonsterKind;
use ravelin::sim::movement::Held;
use ravelin::sim::{CharacterId, Look, Name, Ray, Scene};

/// With the camera closer than this, the player's own figure would only be in the way.
const HIDE_WITHIN_M: f32 = 0.9;
/// A character collides as a box, whose edge holds its middle up to this far above a slope.
const MOST_SINK_M: f32 = 0.4;
const RADIANS_PER_M: f32 = 2.3;
const FLINCH_S: f32 = 0.3;
const GESTURE_S: f32 = 0.38;

pub(crate) fn plugin(app: &mut App) {
    app.add_systems(Update, animate.in_set(Frame::Draw));
}

/// One character in this frame, the player's own or another.
struct Seen<'a> {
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
}

enum Shape {
    Person(Figure),
    Beast(Beast),
}

struct Animated {
    shape: Shape,
    pose: Pose,
    position: Point,
    gestures: u8,
    health_percent: u8,
    sink_m: f32,
    /// The item whose mesh is in its hand, and the content that it came from.
    holding: Option<(Held, u64)>,
}

impl Animated {
    fn follow(&mut self, seen: &Seen, scene: Scene, seconds: f32) {
        let moved =
            (seen.position - std::mem::replace(&mut self.position, seen.position)).with_y(0.0);
        let ahead = seen.look.yaw.direction();
        let ease = |value: &mut f32, target: f32| value.smooth_nudge(&target, 14.0, seconds);
        let pose = &mut self.pose;
        let backwards = moved.dot(ahead) < -0.3 * moved.length();
        pose.stride +=
            moved.length().min(1.0) * if backwards { -RADIANS_PER_M } else { RADIANS_PER_M };
        ease(&mut pose.pace, (moved.length() / seconds.max(1e-4) / 5.0).min(1.4));
        pose.fallen.smooth_nudge(&seen.dead.into(), if seen.dead { 7.0 } else { 60.0 }, seconds);
        ease(&mut pose.aim, seen.aiming.into());
        let is_hit =
            seen.health_percent < std::mem::replace(&mut self.health_percent, seen.health_percent);
        pose.flinch = if is_hit { 1.0 } else { (pose.flinch - seconds / FLINCH_S).max(0.0) };
        let is_gun = |item| scene.content().weapon(item).is_some_and(|it| it.ammo.is_some());
        pose.armed = matches!(seen.held, Held::Item(item) if is_gun(item));
        ease(&mut pose.crouch, seen.crouched.into());
        ease(&mut pose.air, (!seen.grounded).into());
        let acted = std::mem::replace(&mut self.gestures, seen.gestures) != seen.gestures;
        pose.gesture = if acted { 0.0 } else { (pose.gesture + seconds / GESTURE_S).min(1.0) };
        (pose.look, pose.held) = (seen.look, seen.held);

        let down = Ray { origin: seen.position + Point::Y * 0.05, direction: Point::NEG_Y };
        let below = seen.grounded.then(|| scene.raycast(down, MOST_SINK_M)).flatten();
        ease(&mut self.sink_m, below.map_or(0.0, |hit| hit.distance_m - 0.05));
        pose.feet = to_bevy(seen.position) - Vec3::Y * self.sink_m;
    }
}

/// An id may come to name a monster of another kind, and a player may change their jacket.
type Cast = HashMap<(CharacterId, Option<MonsterKind>, Option<[u8; 3]>), Animated>;

fn animate(
    mut commands: Commands,
    (mut animated, mut bestiary): (Local<Cast>, Local<Bestiary>),
    mut parts: Query<(&mut Transform, &mut Visibility)>,
    (net, pilot, rig, time): (Res<Net>, Res<Pilot>, Res<Rig>, Res<Time>),
    (mut wardrobe, paints): (Local<Wardrobe>, Res<Paints>),
    (mut models, mut meshes): (ResMut<Models>, ResMut<Assets<Mesh>>),
) {
    let (session, body) = (net.session(), net.session().body());
    let own = Seen {
        id: session.character(),
        name: Some(net.connection.client().name()),
        monster: None,
        position: session.drawn_position(),
        look: if pilot.tools.is_following() { session.controls().look } else { pilot.look() },
        crouched: body.crouched,
        grounded: body.grounded,
        dead: body.dead,
        aiming: body.aiming,
        health_percent: (u32::from(session.health()) * 100
            / u32::from(session.stats().health.max(1))) as u8,
        gestures: session.counts().actions as u8,
        held: pilot.tools.hand().held(session.inventory()),
    };
    let others = session.others().map(|it| Seen {
        id: it.id,
        name: it.name,
        monster: it.monster,
        position: it.position,
        look: it.look,
        crouched: it.crouched,
        grounded: it.grounded,
        dead: it.dead,
        aiming: it.aiming,
        health_percent: it.health_percent,
        gestures: it.gestures,
        held: it.held,
    });
    let mut gone = std::mem::take(&mut *animated);
    for seen in others.chain([own]) {
        let (key, content) =
            ((seen.id, seen.monster, session.jacket(seen.id)), session.game().content());
        let mut character = gone.remove(&key).unwrap_or_else(|| Animated {
            shape: match seen.monster.and_then(|it| content.monster(it)) {
                Some(kind) => Shape::Beast(bestiary.spawn(
                    &mut commands,
                    &mut meshes,
                    &paints,
                    (content, kind),
                )),
                None => Shape::Person(Figure::spawn(
                    &mut commands,
                    (&mut wardrobe, &mut meshes),
                    &paints,
                    (seen.name.map_or("", Name::as_str), key.2),
                )),
            },
            pose: Pose { gesture: 1.0, ..default() },
            position: seen.position,
            gestures: seen.gestures,
            health_percent: seen.health_percent,
            sink_m: 0.0,
            holding: None,
        });
        character.follow(&seen, session.scene(), time.delta_secs());
        let holding = (seen.held, content.fingerprint());
        if character.holding.replace(holding) != Some(holding)
            && let Shape::Person(figure) = &character.shape
            && let Held::Item(item) = seen.held
            && let Some(kind) = content.item(item)
        {
            let model = models.get(content, kind.model, kind.colour, Detail::Full).clone();
            character.pose.item_m = content[kind.model].half_size.max_element() * 2.0;
            figure.hand_over(&mut commands, model.upload(&mut meshes));
        }
        let shown = seen.id != session.character() || rig.boom_m > HIDE_WITHIN_M;
        match &character.shape {
            Shape::Person(figure) => figure.strike(&character.pose, shown, &mut parts),
            Shape::Beast(beast) => beast.strike(&character.pose, &mut parts),
        }
        animated.insert(key, character);
    }
    gone.into_values().for_each(|character| match character.shape {
        Shape::Person(figure) => figure.despawn(&mut commands),
        Shape::Beast(beast) => beast.despawn(&mut commands),
    });
}
