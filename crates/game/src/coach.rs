//! Teaches each skill once, when it is first needed, and points to where it can be used.

mod lessons;

use crate::controls::Pilot;
use crate::cues::Cues;
use crate::hud::{self, Canvas};
use crate::menu::Menu;
use crate::net::Net;
use crate::settings::SettingsFile;
use crate::theme::ACCENT;
use bevy::prelude::*;
use bevy_egui::egui::{Align2, Color32, vec2};
use bevy_egui::{EguiContexts, EguiPrimaryContextPass};
use lessons::{LESSONS, Lesson, Now};
use ravelin::sim::glam::Vec3 as Point;

/// A hint shows for at least the first. One that has been ignored for the second counts as learnt.
const LEAST_S: f32 = 2.5;
const MOST_S: f32 = 75.0;

pub(crate) fn plugin(app: &mut App) {
    app.add_systems(EguiPrimaryContextPass, teach.after(hud::draw).in_set(crate::Frame::Draw));
}

/// The lesson on screen, and for how long it has been.
type Shown = Option<(&'static Lesson, f32)>;

fn teach(
    mut contexts: EguiContexts,
    (mut shown, mut file): (Local<Shown>, ResMut<SettingsFile>),
    camera: Single<(&Camera, &GlobalTransform)>,
    (net, pilot, cues): (Res<Net>, Res<Pilot>, Res<Cues>),
    (menu, time): (Res<Menu>, Res<Time>),
) -> Result {
    let session = net.session();
    if !file.settings.hints || !session.is_playing() || session.body().dead {
        return Ok(());
    }
    let now =
        Now { session, pilot: &pilot, cues: &cues, bots: net.bots.as_ref().map(|it| it.count) };
    let learnt = &mut file.bypass_change_detection().settings.learnt;
    let is_stale = |lesson: &Lesson| shown.is_some_and(|it| it.0.id == lesson.id && it.1 > MOST_S);
    for lesson in &LESSONS {
        if !learnt.contains(lesson.id) && ((lesson.done)(&now) || is_stale(lesson)) {
            learnt.insert(lesson.id.to_owned());
        }
    }
    let next = LESSONS.iter().find(|it| !learnt.contains(it.id) && (it.due)(&now));
    if shown
        .is_none_or(|(lesson, age_s)| age_s > LEAST_S && next.is_none_or(|it| it.id != lesson.id))
    {
        *shown = next.map(|it| (it, 0.0));
    }
    let Some((lesson, age_s)) =
        shown.as_mut().filter(|_| !menu.open && !pilot.is_browsing(session))
    else {
        return Ok(());
    };
    *age_s += time.delta_secs();
    let canvas = Canvas::new(contexts.ctx_mut()?);
    let top = if pilot.tools.locked(session).is_some() { 116.0 } else { 60.0 };
    let keys = lesson.keys.iter().map(|&it| file.settings.keys.label(it));
    canvas.sentence(canvas.at(Align2::CENTER_TOP, 0.0, top), lesson.text, keys);
    if let Some(place) = (lesson.place)(&now).filter(|_| (lesson.due)(&now)) {
        mark(&canvas, *camera, place, place.distance(session.body().position));
    }
    Ok(())
}

/// A diamond over a place, or an arrow at the side that is the shorter turn to it.
fn mark(canvas: &Canvas, lens: hud::Lens, place: Point, distance_m: f32) {
    let point = crate::to_bevy(place) + Vec3::Y * 2.2;
    let side = (point - lens.1.translation()).dot(lens.1.right().into()).signum();
    let (at, shape) =
        match canvas.project(lens, point).filter(|it| canvas.screen.shrink(16.0).contains(*it)) {
            Some(at) => (at, [[0.5, 0.0], [0.9, 0.5], [0.5, 1.0], [0.1, 0.5]].to_vec()),
            None => {
                let at = canvas.at(Align2::CENTER_CENTER, side * 260.0, -40.0);
                (at, [[0.5, 0.0], [0.5 + side * 0.7, 0.5], [0.5, 1.0]].to_vec())
            }
        };
    for (size, colour) in [(19.0, crate::theme::INK), (13.0, ACCENT)] {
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
