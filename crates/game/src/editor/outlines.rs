//! Draws what a map has that its world does not show, and what an editor's tool is about to touch.

use super::catalogue::name_of_object;
use super::lines::Lines;
use crate::state::{CameraRig, LocalPlayer, Menu, Net};
use crate::ui::{ACCENT, Canvas, DIM, Viewpoint};
use bevy::prelude::{Camera, GlobalTransform, Res, Result, Single};
use bevy_egui::EguiContexts;
use bevy_egui::egui::Color32;
use ravelin::client::{MapTool, Outline, Session};
use ravelin::sim::building::CELL_M;
use ravelin::sim::glam::Vec3;
use ravelin::sim::maps::{ObjectKind, Target};
use ravelin::sim::zones::Area;

const ZONE: Color32 = Color32::from_rgb(120, 220, 255);
const DANGER: Color32 = Color32::from_rgb(255, 96, 80);
/// A marker further away has no name over it.
const LABEL_M: f32 = 90.0;

pub(super) fn draw(
    mut contexts: EguiContexts,
    camera: Single<(&Camera, &GlobalTransform)>,
    net: Res<Net>,
    player: Res<LocalPlayer>,
    rig: Res<CameraRig>,
    menu: Res<Menu>,
) -> Result {
    let session = net.session();
    if !session.is_editing_map() || !session.is_playing() || menu.open {
        return Ok(());
    }
    let canvas = Canvas::new(contexts.ctx_mut()?);
    let lines = Lines {
        canvas: &canvas,
        viewpoint: Viewpoint::from(*camera),
        world: session.scene().world(),
    };
    markers(&lines, session);
    fliers(&lines, session);
    if player.panel.is_some() || player.tools.editing().is_some() {
        return Ok(());
    }

    let (tools, view) = (&player.tools.map, rig.view(session, player.look()));
    match tools.outline(session, view) {
        Some(Outline::Circle(centre, radius_m)) => {
            lines.border(Area::circle(centre.x, centre.z, radius_m.into()), ACCENT)
        }
        Some(Outline::Box(selection)) => lines.edges(selection.bounds(), ACCENT),
        Some(Outline::Zone(area)) => lines.border(area, ACCENT),
        Some(Outline::Prefab(preview, cell, quarters)) => {
            // A large one's ghost has only some of its pieces.
            let turn =
                |corner: Vec3| (0..quarters).fold(corner, |at, _| Vec3::new(-at.z, at.y, at.x));
            let [a, b] = preview
                .span
                .map(|corner| turn(corner.as_vec3() * CELL_M) + cell.as_vec3() * CELL_M);
            lines.edges([a.min(b), a.max(b)], ACCENT);
        }
        _ => {}
    }
    let shows_hovered = matches!(tools.tool, MapTool::Place | MapTool::Zone) && !tools.is_moving();
    let Some(hovered) = tools.hovered(session, view).filter(|_| shows_hovered) else {
        return Ok(());
    };
    let name = match (&hovered.target, &hovered.object) {
        (Target::Zone(name), _) => format!("Zone: {name}"),
        (_, Some(object)) => name_of_object(object, session.game().content()),
        _ => String::new(),
    };
    lines.edges(
        hovered.bounds,
        if tools.held.is_some() { DIM.gamma_multiply(0.5) } else { Color32::WHITE },
    );
    canvas.under_crosshair(14.0, &name, Color32::WHITE);
    Ok(())
}

fn markers(lines: &Lines, session: &Session) {
    let (editor, content) = (session.map_editor(), session.game().content());
    let written = session.zones().iter().map(|(name, zone)| (name, zone.area(session.tick()), DIM));
    for (name, area, colour) in
        written.chain(editor.markers.zones.iter().map(|(name, area)| (&**name, *area, ZONE)))
    {
        lines.border(area, colour);
        // On its north edge, which leaves its middle to what stands there.
        lines.label(lines.on_ground(area.centre() - Vec3::Z * area.outline().0.y), name, colour);
    }
    for object in &editor.markers.objects {
        let (foot, ahead) = (object.stance.foot(lines.world), object.stance.yaw().direction());
        let (top, colour) =
            (foot + Vec3::Y * 2.0, if object.kind == ObjectKind::Den { DANGER } else { ACCENT });
        let pennant = [foot, top, top + ahead * 1.1 - Vec3::Y * 0.35, top - Vec3::Y * 0.7];
        for ends in pennant.windows(2) {
            lines.line(ends[0], ends[1], colour);
        }
        if foot.distance(session.body().position) < LABEL_M {
            let name = if object.kind == ObjectKind::Den {
                name_of_object(object, content)
            } else {
                object.id.to_string()
            };
            lines.label(top + Vec3::Y * 0.2, &name, colour);
        }
    }
    for slot in &editor.problems.unsupported_slots {
        lines.edges(slot.bounds(0.0), DANGER.gamma_multiply(0.7));
    }
}

/// The other players, each as a camera's view.
fn fliers(lines: &Lines, session: &Session) {
    for flier in session.map_editor().fliers.iter().filter(|flier| flier.id != session.character())
    {
        let (ahead, right) = (flier.look.direction(), flier.look.yaw.direction().cross(Vec3::Y));
        let corners = [(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0), (-1.0, -1.0)]
            .map(|(x, y)| flier.eye + ahead * 1.2 + right * x * 0.7 + right.cross(ahead) * y * 0.4);
        for ends in corners.windows(2) {
            lines.line(flier.eye, ends[0], Color32::WHITE);
            lines.line(ends[0], ends[1], Color32::WHITE);
        }
        if let Some((_, name)) = session.players().find(|&(id, _)| id == flier.id) {
            lines.label(flier.eye + Vec3::Y * 0.7, name.as_str(), Color32::WHITE);
        }
    }
}
