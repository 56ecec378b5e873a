//! What is drawn over the world, as a table of contents.

mod building;
mod canvas;
mod messages;
mod vitals;

use crate::camera::Rig;
use crate::controls::Pilot;
use crate::menu::Menu;
use crate::net::{Net, Tidings};
use crate::settings::SettingsFile;
use crate::stats::Stats;
use bevy::prelude::*;
use bevy_egui::{EguiContexts, EguiPrimaryContextPass};
use canvas::Canvas;

pub(crate) fn plugin(app: &mut App) {
    app.add_systems(EguiPrimaryContextPass, draw);
}

fn draw(
    mut contexts: EguiContexts,
    mut toast: Local<messages::Toast>,
    camera: Single<(&Camera, &GlobalTransform)>,
    (net, pilot, rig, tidings): (Res<Net>, Res<Pilot>, Res<Rig>, Res<Tidings>),
    (file, stats, menu, time): (Res<SettingsFile>, Res<Stats>, Res<Menu>, Res<Time>),
) -> Result {
    let (canvas, session) = (Canvas::new(contexts.ctx_mut()?), net.session());
    let (view, keys) = (rig.view(session, pilot.look()), &file.settings.keys);
    if !session.is_playing() {
        messages::loading(&canvas);
    } else if !menu.open {
        messages::names(&canvas, session, *camera);
        vitals::crosshair(&canvas);
        vitals::bars(&canvas, session);
        building::materials(&canvas, session, &pilot.tools);
        building::tools(&canvas, &pilot.tools, keys);
        building::target(&canvas, session, &pilot.tools, view, keys);
        messages::hints(&canvas, session, &pilot.tools, keys);
        toast.show(&canvas, &tidings, time.delta_secs());
    }
    if pilot.shows_stats {
        messages::stats(&canvas, &stats.lines);
    }
    Ok(())
}
