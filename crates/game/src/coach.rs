//! Teaches each skill once, when it is first needed, and points to where it can be used.

mod lessons;

use crate::base::to_bevy;
use crate::config::SettingsFile;
use crate::cues::Cues;
use crate::state::{LocalPlayer, Menu, Net};
use crate::ui::{ACCENT, Canvas, INK, UiLayer, Viewpoint};
use bevy::prelude::*;
use bevy_egui::egui::{Align2, Color32, vec2};
use bevy_egui::{EguiContexts, EguiPrimaryContextPass};
use lessons::{LESSONS, Lesson, Situation};
use ravelin::sim::glam::Vec3 as Point;

/// A hint shows for at least this long, so that it can be read.
const LEAST_S: f32 = 2.5;
/// A hint that has been ignored for this long counts as learnt.
const MOST_S: f32 = 75.0;

pub(crate) fn plugin(app: &mut App) {
    app.add_systems(EguiPrimaryContextPass, teach.in_set(UiLayer::Screens));
}

/// The lesson on screen.
struct Shown {
    lesson: &'static Lesson,
    age_s: f32,
}

fn teach(
    mut contexts: EguiContexts,
    mut shown: Local<Option<Shown>>,
    mut file: ResMut<SettingsFile>,
    camera: Single<(&Camera, &GlobalTransform)>,
    net: Res<Net>,
    player: Res<LocalPlayer>,
    cues: Res<Cues>,
    menu: Res<Menu>,
    time: Res<Time>,
) -> Result {
    let session = net.session();
    let is_hidden = session.hides(ravelin::sim::screens::HudPart::Hints)
        || session.map_editor().status.is_some();
    if is_hidden || !file.settings.hints || !session.is_playing() || session.body().dead {
        return Ok(());
    }
    let situation = Situation {
        session,
        player: &player,
        cues: &cues,
        bots: net.local_server.as_ref().map(|server| server.bot_count()),
    };
    let learnt = &mut file.bypass_change_detection().settings.learnt;
    let is_stale = |lesson: &Lesson| {
        shown.as_ref().is_some_and(|shown| shown.lesson.id == lesson.id && shown.age_s > MOST_S)
    };
    for lesson in &LESSONS {
        if !learnt.contains(lesson.id) && ((lesson.done)(&situation) || is_stale(lesson)) {
            learnt.insert(lesson.id.to_owned());
        }
    }
    // A game of its own has its own aims, and says what they are.
    let is_own_game = session.game().content().game_name().is_some();
    let mut taught = LESSONS.iter().filter(|lesson| !(is_own_game && lesson.is_of_sandbox));
    let next = taught.find(|lesson| !learnt.contains(lesson.id) && (lesson.due)(&situation));
    let gives_way =
        |shown: &Shown| shown.age_s > LEAST_S && next.is_none_or(|next| next.id != shown.lesson.id);
    if shown.as_ref().is_none_or(gives_way) {
        *shown = next.map(|lesson| Shown { lesson, age_s: 0.0 });
    }
    let Some(Shown { lesson, age_s }) = &mut *shown else { return Ok(()) };
    if menu.open || player.has_screen_open(session) {
        return Ok(());
    }
    *age_s += time.delta_secs();
    let canvas = Canvas::new(contexts.ctx_mut()?);
    let top = if player.tools.locked(session).is_some() { 116.0 } else { 60.0 };
    let keys = lesson.keys.iter().map(|&control| file.settings.keys.label(control));
    canvas.sentence(canvas.at(Align2::CENTER_TOP, 0.0, top), lesson.text, keys);
    if let Some(place) = (lesson.place)(&situation).filter(|_| (lesson.due)(&situation)) {
        mark(&canvas, Viewpoint::from(*camera), place, place.distance(session.body().position));
    }
    Ok(())
}

/// A diamond over a place, or an arrow at the side that is the shorter turn to it.
fn mark(canvas: &Canvas, viewpoint: Viewpoint, place: Point, distance_m: f32) {
    let point = to_bevy(place) + Vec3::Y * 2.2;
    let side = (point - viewpoint.transform.translation())
        .dot(viewpoint.transform.right().into())
        .signum();
    let (at, shape) = match canvas
        .project(viewpoint, point)
        .filter(|at| canvas.screen.shrink(16.0).contains(*at))
    {
        Some(at) => (at, [[0.5, 0.0], [0.9, 0.5], [0.5, 1.0], [0.1, 0.5]].to_vec()),
        None => {
            let at = canvas.at(Align2::CENTER_CENTER, side * 260.0, -40.0);
            (at, [[0.5, 0.0], [0.5 + side * 0.7, 0.5], [0.5, 1.0]].to_vec())
        }
    };
    for (size, colour) in [(19.0, INK), (13.0, ACCENT)] {
        canvas.polygon(
            bevy_egui::egui::Rect::from_center_size(at, vec2(size, size)),
            &shape,
            colour,
        );
    }
    canvas.text(
        at + vec2(0.0, 11.0),
        Align2::CENTER_TOP,
        &format!("{distance_m:.0} m"),
        11.0,
        Color32::WHITE,
    );
}
