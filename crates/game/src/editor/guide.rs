//! The editor's HUD: its tools, the keys of the one in hand, and the state of the map.

use super::catalogue::name_of;
use crate::config::{Bindings, Control, SettingsFile};
use crate::state::{LocalPlayer, Menu, Net};
use crate::ui::{ACCENT, Canvas, DIM, WARNING};
use bevy::prelude::{Res, Result};
use bevy_egui::EguiContexts;
use bevy_egui::egui::{Align2, Color32, vec2};
use ravelin::client::{Held, MapTool, MapTools, Session};
use ravelin::sim::maps::Sculpting;

const TOOL_NAMES: [&str; 5] = ["Place", "Ground", "Scenery", "Select", "Zone"];
const TOOL_WIDTH: f32 = 92.0;
const ROW: f32 = 16.0;

/// The controls that do something, and what that is.
type Hint = (&'static [Control], &'static str);

const WHEEL: &[Control] = &[Control::MapMore];

pub(super) fn show(
    mut contexts: EguiContexts,
    net: Res<Net>,
    player: Res<LocalPlayer>,
    file: Res<SettingsFile>,
    menu: Res<Menu>,
) -> Result {
    let (session, keys) = (net.session(), &file.settings.keys);
    let Some(status) = session.map_editor().status.filter(|_| session.is_playing() && !menu.open)
    else {
        return Ok(());
    };
    let canvas = Canvas::new(contexts.ctx_mut()?);
    if status.is_playing {
        let text = if status.may_edit { "A trial. {} returns to the editor" } else { "A trial" };
        let key = status.may_edit.then(|| keys.label(Control::MapPlay));
        canvas.sentence(canvas.at(Align2::LEFT_TOP, 140.0, 26.0), text, key.into_iter());
    } else if !status.may_edit {
        let text = "You can look around. The host can let you edit, from their menu";
        canvas.sentence(canvas.at(Align2::CENTER_BOTTOM, 0.0, -40.0), text, std::iter::empty());
    } else if !player.has_screen_open(session) {
        toolbar(&canvas, session, &player.tools.map, keys);
        let hints = if player.tools.editing().is_some() {
            EDITING.to_vec()
        } else {
            hints(&player.tools.map)
        };
        list(&canvas, &hints, keys);
        state(&canvas, session, status.is_saved);
    }
    Ok(())
}

fn toolbar(canvas: &Canvas, session: &Session, tools: &MapTools, keys: &Bindings) {
    for (index, tool) in MapTool::ALL.into_iter().enumerate() {
        let x = (index as f32 - 2.5) * TOOL_WIDTH;
        let rect = canvas.rect(Align2::CENTER_BOTTOM, [x + 2.0, -44.0], [TOOL_WIDTH - 4.0, 32.0]);
        canvas.plate(rect, tool == tools.tool);
        let key = keys.label(Control::HOTBAR[index]);
        canvas.text(rect.left_center() + vec2(8.0, 0.0), Align2::LEFT_CENTER, &key, 11.0, ACCENT);
        canvas.text(
            rect.center() + vec2(6.0, 0.0),
            Align2::CENTER_CENTER,
            TOOL_NAMES[index],
            14.0,
            Color32::WHITE,
        );
    }
    let at = canvas.at(Align2::CENTER_BOTTOM, 0.0, -52.0);
    canvas.text(at, Align2::CENTER_BOTTOM, &setting(session, tools), 16.0, Color32::WHITE);
}

/// What the tool in hand is set to.
fn setting(session: &Session, tools: &MapTools) -> String {
    let (content, radius_m) = (session.game().content(), tools.radius_m);
    match (tools.tool, &tools.held) {
        (MapTool::Place, None) => "Empty hand".to_owned(),
        (MapTool::Place, Some(held @ Held::Piece(_))) => {
            let material = content
                .material(tools.material)
                .map_or("", |material| &content[material.item].name);
            format!("{}, in {}", name_of(held, content), material.to_lowercase())
        }
        (MapTool::Place, Some(held)) if tools.is_moving() => {
            format!("Moving: {}", name_of(held, content))
        }
        (MapTool::Place, Some(held)) => name_of(held, content),
        (MapTool::Ground, _) => {
            let deed = match tools.sculpting {
                Sculpting::Raise => "Raise",
                Sculpting::Lower => "Lower",
                Sculpting::Flatten(_) => "Flatten",
                Sculpting::Smooth => "Smooth",
            };
            format!("{deed}, {radius_m} m")
        }
        (MapTool::Scenery, _) => {
            let kind = content.scenery().find(|kind| Some(&*kind.id) == tools.scenery.as_deref());
            format!("{}, {radius_m} m", kind.map_or("Clear", |kind| &kind.name))
        }
        (MapTool::Select, _) => match tools.selection.filter(|_| !tools.has_corner()) {
            Some(selection) => {
                let size = selection.high - selection.low + 1;
                format!("{} by {} cells, and {} high", size.x, size.z, size.y)
            }
            None if tools.has_corner() => "Click the far corner".to_owned(),
            None => "Click a corner".to_owned(),
        },
        (MapTool::Zone, _) => match (tools.is_round, tools.has_corner()) {
            _ if tools.is_moving() => "Click its new middle",
            (true, false) => "Circle: click its middle",
            (true, true) => "Circle: click its edge",
            (false, false) => "Rectangle: click a corner",
            (false, true) => "Rectangle: click the far corner",
        }
        .to_owned(),
    }
}

const EDITING: &[Hint] = &[
    (&[Control::Fire], "Choose tiles"),
    (&[Control::Edit], "Confirm"),
    (&[Control::ResetEdit], "Reset"),
    (&[Control::CancelEdit], "Cancel"),
];

fn hints(tools: &MapTools) -> Vec<Hint> {
    use Control::*;
    let snapping: Hint =
        (&[TogglePlacing], if tools.snaps { "Snapping is on" } else { "Snapping is off" });
    let mut hints: Vec<Hint> = match (tools.tool, &tools.held) {
        (MapTool::Place, Some(Held::Piece(_))) => vec![
            (&[Fire], "Build, or drag a row"),
            (&[NextMaterial], "Material"),
            (&[Rotate], "Turn"),
            (&[Edit], "Edit a piece"),
        ],
        (MapTool::Place, Some(Held::Prefab(_))) => {
            vec![(&[Fire], "Paste"), (&[Rotate], "Turn"), (WHEEL, "Higher or lower")]
        }
        (MapTool::Place, Some(_)) => {
            vec![(&[Fire], "Put down"), (&[Rotate, MapMore], "Turn"), snapping]
        }
        (MapTool::Place, None) => {
            vec![(&[Wall, Floor, Ramp, Pyramid], "Pieces"), (&[Edit], "Edit a piece")]
        }
        (MapTool::Ground, _) => {
            vec![
                (&[Fire], "Hold to sculpt"),
                (&[NextMaterial], "Next brush"),
                (WHEEL, "Size"),
                snapping,
            ]
        }
        (MapTool::Scenery, _) => {
            vec![
                (&[Fire], "Hold to scatter"),
                (&[NextMaterial], "Next kind, or clear"),
                (WHEEL, "Size"),
            ]
        }
        (MapTool::Select, _) => vec![
            (&[Floor, Ramp, Pyramid], "Cut, copy, paste"),
            (&[MapDelete], "Delete all in it"),
            (&[Character], "Keep as a prefab"),
            (WHEEL, "Height"),
            (&[NextMaterial], "Select nothing"),
        ],
        (MapTool::Zone, _) => vec![(&[NextMaterial], "Circle or rectangle"), snapping],
    };
    if matches!(tools.tool, MapTool::Place | MapTool::Zone) {
        hints.extend::<[Hint; 3]>([
            (&[Use], "Move"),
            (&[Character], "Properties"),
            (&[MapDelete], "Delete"),
        ]);
    }
    if tools.tool == MapTool::Place {
        hints.push((&[LockTarget], "Take another of it"));
        hints.extend(tools.held.is_some().then_some::<Hint>((&[Pickaxe], "Empty hand")));
    }
    hints.extend::<[Hint; 6]>([
        (&[], ""),
        (&[Inventory], "Palette"),
        (&[Jump, Crouch], "Up, down"),
        (&[MapUndo, MapRedo], "Undo, redo"),
        (&[MapSave], "Save"),
        (&[MapPlay], "Play"),
    ]);
    hints
}

fn list(canvas: &Canvas, hints: &[Hint], keys: &Bindings) {
    let height = ROW * hints.len() as f32 + 12.0;
    let rect = canvas.rect(Align2::RIGHT_BOTTOM, [-212.0, -12.0 - height], [200.0, height]);
    canvas.plate(rect, false);
    for (row, (controls, meaning)) in hints.iter().enumerate() {
        let labels = Vec::from_iter(controls.iter().map(|&control| keys.label(control)));
        let at = rect.left_top() + vec2(76.0, 6.0 + ROW * row as f32);
        canvas.text(
            at,
            Align2::RIGHT_TOP,
            &labels.join(" ").replace("WheelUp", "Wheel"),
            11.0,
            ACCENT,
        );
        canvas.text(at + vec2(8.0, 0.0), Align2::LEFT_TOP, meaning, 11.0, Color32::WHITE);
    }
}

fn state(canvas: &Canvas, session: &Session, is_saved: bool) {
    let (problems, feet) = (&session.map_editor().problems, session.body().position);
    let mut lines = vec![
        if is_saved { ("Saved".to_owned(), DIM) } else { ("Not saved".to_owned(), ACCENT) },
        (format!("x {:.0}   y {:.0}   z {:.0}", feet.x, feet.y, feet.z), DIM),
    ];
    match problems.unsupported {
        0 => {}
        1 => lines.push(("Nothing holds the red piece up, so it will fall".to_owned(), WARNING)),
        count => {
            lines.push((format!("Nothing holds {count} red pieces up, so they will fall"), WARNING))
        }
    }
    if !problems.unknown_ids.is_empty() {
        let ids = problems.unknown_ids.join(", ");
        lines.push((
            format!("The content does not fit: {ids}. `ravelin check` says where"),
            WARNING,
        ));
    }
    for (row, (text, colour)) in lines.into_iter().enumerate() {
        canvas.text(
            canvas.at(Align2::LEFT_TOP, 16.0, 14.0 + 18.0 * row as f32),
            Align2::LEFT_TOP,
            &text,
            13.0,
            colour,
        );
    }
}
