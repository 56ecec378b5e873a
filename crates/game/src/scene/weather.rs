//! Has the light follow the world's clock, and finds the lamps that are nearest to the player.

use crate::base::{Frame, to_bevy};
use crate::render::{FrameMeshes, MOST_LAMPS, MeshBuilder, Meshing, Paints, Weather, rgb};
use crate::state::{FrameNews, LocalPlayer, Net};
use bevy::platform::collections::HashSet;
use bevy::prelude::*;
use ravelin::client::{News, Session};
use ravelin::sim::glam::Vec3 as Point;
use ravelin::sim::items::{Item, ItemPos};
use ravelin::sim::movement::Held;
use ravelin::sim::world::CHUNK_M;

/// Where the far land is drawn, fog hides only what is beyond that.
const FAR_SIGHT_M: f32 = 4600.0;
/// The light moves on in steps of this many hours, so that materials are not sent in every frame.
const HOUR_STEP: f32 = 0.005;
const SEEN_M: f32 = 120.0;
const MOST_FLAMES: usize = 64;
/// A chunk that is full of lanterns has only this many of them looked at.
const MOST_KNOWN: usize = 4096;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Update, follow.in_set(Frame::Draw)).add_systems(
        Update,
        (|mut weather: ResMut<Weather>| *weather = Weather::default())
            .run_if(resource_removed::<Net>),
    );
}

/// Something that gives light.
struct Lamp {
    at: Vec3,
    reach_m: f32,
    /// Whether it is drawn with a glow. One in a hand is not, since its place is only a guess.
    glows: bool,
}

/// The items in view that give light. A world has too many items to look at them all in each frame.
#[derive(Default)]
struct LitItems(HashSet<ItemPos>);

impl LitItems {
    fn follow(&mut self, session: &Session, news: &[News]) {
        let scene = session.scene();
        let gives_light = |item: Item| scene.content()[item.stack.item].light_m > 0.0;
        for news in news {
            let mut note = |pos, item| {
                if gives_light(item) && self.0.len() < MOST_KNOWN {
                    self.0.insert(pos);
                }
            };
            match *news {
                News::Item(pos) => scene.item(pos).into_iter().for_each(|item| note(pos, item)),
                News::Chunk(pos) => {
                    scene.items_near(pos.origin(), pos.origin() + (CHUNK_M - 0.5), note)
                }
                _ => {}
            }
        }
        self.0.retain(|&pos| scene.item(pos).is_some_and(gives_light));
    }
}

fn lamps(session: &Session, items: &LitItems, in_hand: Held) -> Vec<Lamp> {
    let (scene, content, feet) =
        (session.scene(), session.game().content(), session.body().position);
    let mut lamps = Vec::new();
    for (pos, item) in items.0.iter().filter_map(|&pos| Some((pos, scene.item(pos)?))) {
        let kind = &content[item.stack.item];
        let flame =
            item.position(scene.world(), pos) + Point::Y * content[kind.model].half_size.y * 1.6;
        lamps.push(Lamp { at: to_bevy(flame), reach_m: kind.light_m, glows: true });
    }
    for placed in scene.props() {
        let reach_m = content[placed.prop.kind].light_m;
        // Its fragments give none once it has been broken.
        if reach_m > 0.0 && (placed.prop.rooted || content[placed.prop.kind].work.is_some()) {
            let flame = placed.centre().with_y(placed.bounds[1].y - 0.1);
            lamps.push(Lamp { at: to_bevy(flame), reach_m, glows: true });
        }
    }
    let others = session.others().map(|other| (other.position, other.look, other.held));
    for (feet, look, held) in
        others.chain([(session.drawn_position(), session.controls().look, in_hand)])
    {
        let Held::Item(item) = held else { continue };
        if let Some(kind) = content.item(item).filter(|kind| kind.light_m > 0.0) {
            let ahead = look.yaw.direction();
            let hand = feet + Point::Y * 1.7 + (ahead + ahead.cross(Point::Y)) * 0.4;
            lamps.push(Lamp { at: to_bevy(hand), reach_m: kind.light_m, glows: false });
        }
    }
    lamps.retain(|lamp| lamp.at.distance(to_bevy(feet)) < SEEN_M);
    lamps.sort_by_key(|lamp| ((lamp.at.distance(to_bevy(feet)) - lamp.reach_m / 2.0) * 4.0) as i32);
    lamps
}

fn follow(
    mut meshing: Meshing,
    mut weather: ResMut<Weather>,
    mut lit_items: Local<LitItems>,
    mut flames: Local<FrameMeshes>,
    camera: Single<&Transform, With<Camera3d>>,
    net: Res<Net>,
    player: Res<LocalPlayer>,
    frame_news: Res<FrameNews>,
    paints: Res<Paints>,
    time: Res<Time>,
) {
    let session = net.session();
    let world = session.scene().world();
    let mut next = Weather { water_m: world.water_m(), ..default() };
    if !session.is_editing_map() {
        next.hour = (session.time_of_day().hour() / HOUR_STEP).round() * HOUR_STEP;
    }
    next.sight_m = if super::terrain::has_far_land(world) {
        FAR_SIGHT_M
    } else {
        f32::from(session.view_rings()) * CHUNK_M
    };
    lit_items.follow(session, &frame_news);

    let (eye, mut glows) = (camera.translation, MeshBuilder::default());
    if next.darkness() > 0.0 {
        let lamps = lamps(session, &lit_items, player.tools.hand().held(session.inventory()));
        for (slot, lamp) in next.lamps.iter_mut().zip(lamps.iter().take(MOST_LAMPS)) {
            *slot = lamp.at.extend(lamp.reach_m);
        }
        for lamp in lamps.iter().filter(|lamp| lamp.glows).take(MOST_FLAMES) {
            let flicker = 1.0 + 0.07 * (time.elapsed_secs() * 11.0 + lamp.at.x * 5.0).sin();
            let (to_eye, size_m) =
                ((eye - lamp.at).normalize_or(Vec3::Y), lamp.reach_m * 0.03 * flicker);
            // In front of the lamp itself, which would otherwise hide its own flame.
            let centre = lamp.at + to_eye * 0.3 - eye;
            glows.puff(
                centre,
                to_eye,
                size_m * 1.6,
                rgb(0xff9a3c).with_alpha(0.5 * next.darkness()),
            );
            glows.puff(
                centre,
                to_eye,
                size_m * 0.45,
                rgb(0xffeeb0).with_alpha(1.3 * next.darkness()),
            );
        }
    }
    flames.replace(&mut meshing.commands, &mut meshing.meshes, eye, [(glows, &paints.soft)]);
    weather.set_if_neq(next);
}
