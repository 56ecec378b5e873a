//! The map editor's part of the window. Its tools and its rules are the client's and the server's.
//!
//! ```text
//! layer: catalogue lines
//! layer: forms ghost guide outlines palette
//! ```

mod catalogue;
mod forms;
mod ghost;
mod guide;
mod lines;
mod outlines;
mod palette;

use crate::base::Frame;
use crate::state::Net;
use crate::ui::UiLayer;
use bevy::prelude::*;
use bevy_egui::EguiPrimaryContextPass;

pub(crate) fn plugin(app: &mut App) {
    let over_the_world = (outlines::draw, guide::show).chain().run_if(has_editor);
    app.add_systems(Update, ghost::draw.in_set(Frame::Draw))
        .add_systems(EguiPrimaryContextPass, over_the_world.in_set(UiLayer::Hud))
        .add_systems(EguiPrimaryContextPass, (palette::show, forms::show).in_set(UiLayer::Screens));
}

fn has_editor(net: Option<Res<Net>>) -> bool {
    net.is_some_and(|net| net.session().map_editor().status.is_some())
}
