//! What is drawn over the world, as a table of contents.
//!
//! ```text
//! layer: building compass effects gains hints items messages party pings progress targets vehicles vitals watching weapons widgets works
//! layer: marks
//! ```

mod building;
mod compass;
mod effects;
mod gains;
mod hints;
mod items;
mod marks;
mod messages;
mod party;
mod pings;
mod progress;
mod targets;
mod vehicles;
mod vitals;
mod watching;
mod weapons;
mod widgets;
mod works;

use crate::art::Fetching;
use crate::config::SettingsFile;
use crate::render::ModelMeshes;
use crate::scene::ShotEffects;
use crate::state::{CameraRig, FrameNews, LocalPlayer, Menu, Net, Panel};
use crate::stats::Stats;
use crate::ui::{Canvas, Mechanics, UiLayer, Viewpoint};
use bevy::platform::time::Instant;
use bevy::prelude::*;
use bevy_egui::{EguiContexts, EguiPrimaryContextPass};
use ravelin::sim::screens::HudPart;

pub(crate) fn plugin(app: &mut App) {
    app.add_systems(EguiPrimaryContextPass, draw.in_set(UiLayer::Hud));
}

/// The parts of the HUD that remember something from one frame to the next.
#[derive(Default)]
struct Hud {
    compass: compass::Compass,
    gains: gains::Gains,
    marks: marks::Marks,
    notices: progress::Notices,
    pings: pings::Pings,
    toast: messages::Toast,
}

fn draw(
    mut contexts: EguiContexts,
    mut hud: Local<Hud>,
    camera: Single<(&Camera, &GlobalTransform)>,
    net: Res<Net>,
    player: Res<LocalPlayer>,
    rig: Res<CameraRig>,
    frame_news: Res<FrameNews>,
    file: Res<SettingsFile>,
    menu: Res<Menu>,
    time: Res<Time>,
    shot_effects: Res<ShotEffects>,
    fetching: Res<Fetching>,
    mut stats: ResMut<Stats>,
    mut models: ResMut<ModelMeshes>,
) -> Result {
    let began = Instant::now();
    let canvas = Canvas::new(contexts.ctx_mut()?);
    let viewpoint = Viewpoint::from(*camera);
    let session = net.session();
    let mechanics = Mechanics::of(session.game().content());
    let view = rig.view(session, player.look());
    let keys = &file.settings.keys;
    let tools = &player.tools;
    let seconds = time.delta_secs();

    if frame_news.restarted() {
        *hud = Hud::default();
    }
    hud.compass.follow(session);
    if !session.is_playing() {
        messages::loading(&canvas, session.loaded());
    } else if !menu.open && session.is_editing_map() {
        if !player.has_screen_open(session) {
            vitals::crosshair(&canvas);
        }
        hud.toast.show(&canvas, &frame_news, seconds);
        messages::download(&canvas, &fetching);
    } else if !menu.open {
        let is_covered = player.has_screen_open(session) && player.panel != Some(Panel::Chat);
        if let Some(watch) = session.body().watching() {
            targets::plates(&canvas, session, viewpoint);
            watching::banner(&canvas, session, watch);
        } else if !is_covered && !session.body().dead {
            if player.is_scoped() {
                weapons::scope(&canvas);
            }
            targets::plates(&canvas, session, viewpoint);
            targets::marks(&canvas, session, tools, view, keys, viewpoint);
            party::markers(&canvas, session, viewpoint);
            vitals::crosshair(&canvas);
            if !session.hides(HudPart::Compass) {
                hud.compass.show(&canvas, session, view.look);
            }
            let is_driving = session.body().drive().is_some();
            if is_driving {
                vehicles::dashboard(&canvas, session, view, viewpoint);
            } else {
                weapons::weapon(&canvas, session, tools, view, viewpoint);
            }
            weapons::channel(&canvas, session);
            if mechanics.building && !is_driving && !session.hides(HudPart::Building) {
                building::materials(&canvas, session, tools, &mut models);
                building::tools(&canvas, tools, keys);
                building::target(&canvas, session, tools, view);
            }
            if mechanics.items && !is_driving && !session.hides(HudPart::Hotbar) {
                items::hotbar(&canvas, session, tools, keys, &mut models);
            }
            if tools.editing().is_none() && !is_driving {
                items::target(&canvas, session, view, keys);
                works::target(&canvas, session, tools, view);
                works::list(&canvas, session, tools);
            }
            if !session.hides(HudPart::Hints) {
                hints::show(&canvas, session, &mechanics, tools, view, keys);
            }
        }
        messages::labels(&canvas, &shot_effects.labels, viewpoint);
        hud.marks.show(&canvas, session, &frame_news, viewpoint, seconds);
        hud.pings.show(&canvas, session, &frame_news, viewpoint, seconds);
        widgets::show(&canvas, session, &file.settings, viewpoint);
        if session.body().watching().is_none() && !session.hides(HudPart::Health) {
            vitals::bars(&canvas, session);
        }
        effects::list(&canvas, session);
        hud.gains.show(&canvas, session, &mut models, seconds);
        if mechanics.levels && !session.hides(HudPart::Experience) {
            progress::experience(&canvas, session);
        }
        progress::powers(&canvas, session, keys);
        hud.notices.show(&canvas, session, &frame_news, keys, seconds);
        hud.toast.show(&canvas, &frame_news, seconds);
        messages::download(&canvas, &fetching);
    }
    if let Some(text) = net.interruption() {
        messages::interruption(&canvas, &text);
    }
    if player.shows_stats {
        messages::stats(&canvas, &stats.lines);
    }
    stats.hud_time = began.elapsed();
    Ok(())
}
