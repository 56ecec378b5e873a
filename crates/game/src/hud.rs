//! What is drawn over the world, as a table of contents.

mod building;
mod canvas;
mod compass;
mod gains;
mod hints;
mod items;
mod marks;
mod messages;
mod party;
mod progress;
mod slots;
mod targets;
mod vitals;
mod weapons;
mod works;

use crate::camera::Rig;
use crate::controls::{Panel, Pilot};
use crate::menu::Menu;
use crate::models::Models;
use crate::net::{Net, Tidings};
use crate::reload::Watcher;
use crate::settings::SettingsFile;
use crate::stats::Stats;
use crate::weapons::Sparks;
use bevy::prelude::*;
use bevy_egui::{EguiContexts, EguiPrimaryContextPass};

pub(crate) use canvas::{Canvas, Lens};
pub(crate) use compass::nearest_ruin;
pub(crate) use progress::{EXPERIENCE, towards_next_level};
pub(crate) use slots::rarity;

pub(crate) fn plugin(app: &mut App) {
    app.add_systems(EguiPrimaryContextPass, draw.in_set(crate::Frame::Draw));
}

pub(crate) fn draw(
    mut contexts: EguiContexts,
    (mut toast, mut marks, sparks): (Local<messages::Toast>, Local<marks::Marks>, Res<Sparks>),
    (mut notices, mut compass, mut gains): (
        Local<progress::Notices>,
        Local<compass::Compass>,
        Local<gains::Gains>,
    ),
    camera: Single<(&Camera, &GlobalTransform)>,
    (net, pilot, rig, tidings): (Res<Net>, Res<Pilot>, Res<Rig>, Res<Tidings>),
    (file, menu, time): (Res<SettingsFile>, Res<Menu>, Res<Time>),
    (mut stats, mut models, watcher): (ResMut<Stats>, ResMut<Models>, Option<Res<Watcher>>),
) -> Result {
    let began = std::time::Instant::now();
    let (canvas, session) = (Canvas::new(contexts.ctx_mut()?), net.session());
    let (view, keys, tools) = (rig.view(session, pilot.look()), &file.settings.keys, &pilot.tools);
    if tidings.restarted() {
        (*compass, *gains, *toast, *marks, *notices) = Default::default();
    }
    compass.follow(session);
    if !session.is_playing() {
        messages::loading(&canvas, session.loaded());
    } else if !menu.open {
        if (!pilot.is_browsing(session) || pilot.panel == Some(Panel::Chat)) && !session.body().dead
        {
            targets::plates(&canvas, session, *camera);
            targets::marks(&canvas, session, (tools, view), keys, *camera);
            party::markers(&canvas, session, *camera);
            vitals::crosshair(&canvas);
            compass.show(&canvas, session, view.look);
            weapons::weapon(&canvas, session, tools, view, *camera);
            weapons::channel(&canvas, session);
            building::materials(&canvas, session, tools, &mut models);
            building::tools(&canvas, tools, keys);
            building::target(&canvas, session, tools, view);
            items::hotbar(&canvas, session, tools, keys, &mut models);
            if tools.editing().is_none() {
                items::target(&canvas, session, view, keys);
                works::target(&canvas, session, tools, view);
            }
            hints::show(&canvas, session, tools, view, keys);
        }
        messages::labels(&canvas, &sparks.speeds, *camera);
        marks.show(&canvas, session, &tidings, *camera, time.delta_secs());
        vitals::bars(&canvas, session);
        gains.show(&canvas, session, &mut models, time.delta_secs());
        progress::bars(&canvas, session, keys);
        notices.show(&canvas, session, &tidings, keys, time.delta_secs());
        toast.show(&canvas, &tidings, time.delta_secs());
    }
    if pilot.shows_stats {
        messages::stats(&canvas, &stats.lines);
    }
    watcher.iter().flat_map(|it| &it.problem).for_each(|it| messages::problem(&canvas, it));
    stats.interface = began.elapsed();
    Ok(())
}
