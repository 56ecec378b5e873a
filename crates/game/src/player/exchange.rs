//! Turns what the player is doing into inputs, sends them, and gathers what has come back.

use crate::base::Frame;
use crate::state::{CameraRig, FrameNews, LocalPlayer, Net};
use bevy::prelude::*;
use ravelin::client::{Intent, News};
use ravelin::sim::SlotIndex;
use ravelin::sim::movement::Hand;
use ravelin::sim::screens::Nudge;
use ravelin::sim::world::Overlay;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Update, exchange.in_set(Frame::Exchange));
}

fn exchange(
    mut net: ResMut<Net>,
    mut player: ResMut<LocalPlayer>,
    rig: Res<CameraRig>,
    mut frame_news: ResMut<FrameNews>,
    mut last_overlay: Local<Overlay>,
) {
    // Here as well as for each input, so that a click shows in a frame that has no tick.
    if net.connection.failure().is_none() && !net.connection.client().is_logging_out() {
        player.use_tools(net.session_mut(), &rig);
    }
    net.connection.update(|session| {
        player.use_tools(session, &rig);
        let controls = player.next_controls();
        player.tools.steer(session, controls)
    });
    net.stay_connected();
    let mut news = net.session_mut().take_news();
    for news in &news {
        let News::Message(parcel) = news else { continue };
        match parcel.read() {
            Some(Nudge::Face(yaw)) => player.face(yaw),
            Some(Nudge::Hold(slot)) if SlotIndex::HOTBAR.contains(&slot.0) => {
                let view = rig.view(net.session(), player.look());
                player.tools.push(Intent::Hold(Hand::Slot(slot)), view);
            }
            _ => {}
        }
    }

    // What has been predicted, or is no longer, must be drawn again just as if the server had said so.
    let overlay = net.session().overlay();
    if *last_overlay != *overlay {
        news.extend(last_overlay.items().chain(overlay.items()).map(|(pos, _)| News::Item(pos)));
        news.extend(
            last_overlay.scenery().chain(overlay.scenery()).map(|(plot, _)| News::Scenery(plot)),
        );
        last_overlay.clone_from(overlay);
    }
    *frame_news = FrameNews(news);
}
