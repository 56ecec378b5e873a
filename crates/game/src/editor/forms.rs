//! The editor's forms: the names, properties and contents of things, and a prefab's name.

use super::catalogue::name_of_object;
use crate::base::capitalise;
use crate::state::{LocalPlayer, Net, Panel};
use crate::ui::{ACCENT, INK, WARNING, theme};
use bevy::prelude::{Local, ResMut, Result};
use bevy_egui::EguiContexts;
use bevy_egui::egui::{self, Align2, Button, ComboBox, DragValue, Key, RichText, TextEdit, Ui};
use ravelin::client::{Form, MapTools, Session};
use ravelin::sim::content::Content;
use ravelin::sim::maps::{
    Details, MapEdit, MapRequest, MapZone, Object, ObjectKind, Properties, Switch, check_name,
};
use ravelin::sim::progress::MAX_LEVEL;

const WIDTH: f32 = 360.0;
const SWITCHES: [&str; 5] =
    ["No building", "No digging", "No damage", "No fighting between players", "A shelter"];

/// A form, and what has been typed into it.
pub(super) struct OpenForm {
    form: Form,
    name: String,
    /// One `key = value` to a line.
    properties: String,
    mistake: Option<String>,
    frames: u32,
}

pub(super) fn show(
    mut contexts: EguiContexts,
    mut open: Local<Option<OpenForm>>,
    mut player: ResMut<LocalPlayer>,
    mut net: ResMut<Net>,
) -> Result {
    if let Some(form) = player.tools.map.take_form() {
        *open = Some(OpenForm::new(form));
        player.open_for_typing(Panel::Form);
    }
    player.panel.take_if(|panel| *panel == Panel::Form && !net.session().is_editing_map());
    open.take_if(|_| player.panel != Some(Panel::Form));
    let Some(form) = &mut *open else { return Ok(()) };
    form.frames += 1;
    // The key that opens it must not also be typed into it.
    if form.frames == 1 {
        return Ok(());
    }
    let area = egui::Area::new("form".into()).anchor(Align2::CENTER_CENTER, [0.0; 2]);
    let answer = area.show(contexts.ctx_mut()?, |ui| {
        theme::frame().show(ui, |ui| form.contents(ui, net.session())).inner
    });
    match answer.inner {
        Some(true) => match form.submit(net.session_mut(), &mut player.tools.map) {
            Ok(()) => player.panel = None,
            Err(cause) => form.mistake = Some(capitalise(&cause)),
        },
        Some(false) => player.panel = None,
        None => {}
    }
    Ok(())
}

impl OpenForm {
    fn new(form: Form) -> Self {
        let (name, properties) = match &form {
            Form::Object(_, object) => (&*object.id, Some(&object.details.properties)),
            Form::Zone(name, zone) => (name.as_deref().unwrap_or(""), Some(&zone.properties)),
            Form::Prefab => ("", None),
        };
        let pairs = properties.into_iter().flat_map(Properties::as_typed);
        let properties = String::from_iter(pairs.map(|(key, value)| format!("{key} = {value}\n")));
        Self { name: name.to_owned(), properties, form, mistake: None, frames: 0 }
    }

    /// Returns `true` once it is confirmed, and `false` once it is cancelled.
    fn contents(&mut self, ui: &mut Ui, session: &Session) -> Option<bool> {
        let content = session.game().content();
        ui.set_width(WIDTH);
        let (title, has_name) = match &self.form {
            Form::Object(_, object) if object.kind == ObjectKind::Point => {
                ("Point".to_owned(), true)
            }
            Form::Object(_, object) => (
                name_of_object(&Object { details: Details::default(), ..object.clone() }, content),
                false,
            ),
            Form::Zone(..) => ("Zone".to_owned(), true),
            Form::Prefab => ("Keep as a prefab".to_owned(), true),
        };
        ui.heading(title);
        if has_name {
            self.name_field(ui);
        }
        match &mut self.form {
            Form::Object(_, object) => details(ui, object, content),
            Form::Zone(_, zone) => rules(ui, zone),
            Form::Prefab => {}
        }
        let mut is_typing_lines = false;
        if has_name && self.form != Form::Prefab {
            ui.weak("Properties for scripts, one to a line");
            let edit =
                TextEdit::multiline(&mut self.properties).hint_text("team = red").desired_rows(3);
            is_typing_lines = ui.add(edit.char_limit(1000).desired_width(WIDTH)).has_focus();
        }
        if let Some(mistake) = &self.mistake {
            ui.colored_label(WARNING, mistake);
        }
        let label = if self.replaces_prefab(session) { "Replace that prefab" } else { "OK" };
        let [confirms, cancels] = ui.columns(2, |columns| {
            let size = [columns[0].available_width(), 30.0];
            let confirm = Button::new(RichText::new(label).color(INK)).fill(ACCENT);
            [
                columns[0].add_sized(size, confirm).clicked(),
                columns[1].add_sized(size, Button::new("Cancel")).clicked(),
            ]
        });
        let enters = !is_typing_lines && ui.input(|input| input.key_pressed(Key::Enter));
        (confirms || enters || cancels).then_some(!cancels)
    }

    fn name_field(&mut self, ui: &mut Ui) {
        ui.weak("Its name, of a-z, 0-9 and _");
        let edit = TextEdit::singleline(&mut self.name)
            .char_limit(48)
            .margin(6)
            .desired_width(WIDTH - 12.0);
        let mut output = edit.show(ui);
        // Until it has been seen once, it starts with the keys, and typing replaces what it has.
        if self.frames <= 3 && ui.memory(|memory| memory.focused()) != Some(output.response.id) {
            output.response.request_focus();
            let ends = [0, self.name.chars().count()].map(egui::text::CCursor::new);
            output
                .state
                .cursor
                .set_char_range(Some(egui::text::CCursorRange::two(ends[0], ends[1])));
            output.state.store(ui.ctx(), output.response.id);
        }
    }

    fn replaces_prefab(&self, session: &Session) -> bool {
        self.form == Form::Prefab
            && session.map_editor().previews.contains_key(&Some(self.name.trim().into()))
    }

    fn submit(&self, session: &mut Session, tools: &mut MapTools) -> Result<(), String> {
        let name = self.name.trim();
        check_name(name)?;
        let mut pairs = Vec::new();
        for line in self.properties.lines().filter(|line| !line.trim().is_empty()) {
            let (key, value) =
                line.split_once('=').ok_or(format!("{line:?} should be like team = red"))?;
            pairs.push((key.trim(), value.trim()));
        }
        let properties = Properties::new(pairs)?;
        let sent = match self.form.clone() {
            Form::Object(Some(target), object) => tools.ask(
                session,
                MapEdit::Describe(target, name.into(), Details { properties, ..object.details }),
            ),
            Form::Object(None, point) => {
                let point = Object {
                    id: name.into(),
                    details: Details { properties, ..point.details },
                    ..point
                };
                // The next one starts as this one, since a team has many spawns.
                tools.held = Some(ravelin::client::Held::Object(point.clone()));
                tools.ask(session, MapEdit::Place(point))
            }
            Form::Zone(was, zone) => {
                let zones = &session.map_editor().markers.zones;
                if was.as_deref() != Some(name) && zones.iter().any(|(known, _)| &**known == name) {
                    return Err(format!("there is a zone {name:?} already"));
                }
                tools.ask(
                    session,
                    MapEdit::SetZone {
                        was,
                        name: name.into(),
                        zone: MapZone { properties, ..zone },
                    },
                )
            }
            Form::Prefab => {
                session.ask_editor(&MapRequest::Keep(name.into(), self.replaces_prefab(session)))
            }
        };
        sent.map_err(|refusal| refusal.to_string())
    }
}

fn number<T: egui::emath::Numeric>(
    ui: &mut Ui,
    label: &str,
    value: &mut T,
    range: std::ops::RangeInclusive<T>,
) {
    ui.horizontal(|ui| {
        ui.add(DragValue::new(value).range(range));
        ui.label(label);
    });
}

fn details(ui: &mut Ui, object: &mut Object, content: &Content) {
    let slots = usize::from(object.storage(content));
    let details = &mut object.details;
    match object.kind {
        ObjectKind::Point => {}
        ObjectKind::Item => {
            let limit = content.item_id(&object.id).map_or(1, |item| content[item].stack_limit);
            number(ui, "in the stack", &mut details.count, 1..=limit);
        }
        ObjectKind::Den | ObjectKind::Character => {
            number(
                ui,
                "is the level, or 0 for the monster's own",
                &mut details.level,
                0..=MAX_LEVEL,
            );
            if object.kind == ObjectKind::Den {
                number(
                    ui,
                    "live there, or 0 for its smallest pack",
                    &mut details.count,
                    0..=Object::MOST_IN_A_DEN,
                );
            }
        }
        _ if slots > 0 => contents(ui, details, slots, content),
        _ => _ = ui.weak("It has nothing to set"),
    }
}

fn contents(ui: &mut Ui, details: &mut Details, slots: usize, content: &Content) {
    let mut dropped = None;
    egui::ScrollArea::vertical().max_height(200.0).show(ui, |ui| {
        for (index, (id, count)) in details.holds.iter_mut().enumerate() {
            let kind = content.item_id(id).map(|item| &content[item]);
            ui.horizontal(|ui| {
                if ui.button("Remove").clicked() {
                    dropped = Some(index);
                }
                ui.add(
                    DragValue::new(count).range(1..=kind.map_or(u16::MAX, |kind| kind.stack_limit)),
                );
                ui.label(kind.map_or(&**id, |kind| &kind.name));
            });
        }
    });
    if let Some(index) = dropped {
        details.holds.remove(index);
    }
    let has_room = details.holds.len() + usize::from(details.loot.is_some()) < slots;
    ui.add_enabled_ui(has_room, |ui| {
        ComboBox::from_id_salt("add").selected_text("Add an item").width(WIDTH).show_ui(ui, |ui| {
            let mut kinds = Vec::from_iter(content.item_types().map(|(_, kind)| kind));
            kinds.sort_by_key(|kind| &kind.name);
            for kind in kinds {
                if ui.selectable_label(false, &kind.name).clicked() {
                    details.holds.push((kind.id.as_str().into(), 1));
                }
            }
        });
    });
    let describe = |loot: Option<&str>| {
        loot.map_or("No loot by chance".to_owned(), |id| format!("And {id} loot, by chance"))
    };
    ComboBox::from_id_salt("loot")
        .selected_text(describe(details.loot.as_deref()))
        .width(WIDTH)
        .show_ui(ui, |ui| {
            for loot in [None].into_iter().chain(content.loot_ids().map(Some)) {
                ui.selectable_value(&mut details.loot, loot.map(Into::into), describe(loot));
            }
        });
}

fn rules(ui: &mut Ui, zone: &mut MapZone) {
    ui.horizontal_wrapped(|ui| {
        for (switch, label) in Switch::ALL.into_iter().zip(SWITCHES) {
            let mut is_on = zone.switches.remove(&switch);
            ui.checkbox(&mut is_on, label);
            zone.switches.extend(is_on.then_some(switch));
        }
    });
    let mut has_heights = zone.area.heights_m().is_some();
    let [mut lowest_m, mut highest_m] = zone.area.heights_m().unwrap_or([0.0, 12.0]);
    ui.horizontal(|ui| {
        ui.checkbox(&mut has_heights, "Only between two heights");
        if has_heights {
            ui.add(DragValue::new(&mut lowest_m).range(-1000.0..=highest_m).suffix(" m"));
            ui.add(DragValue::new(&mut highest_m).range(lowest_m..=1000.0).suffix(" m"));
        }
    });
    zone.area = if has_heights {
        zone.area.between(lowest_m, highest_m)
    } else {
        zone.area.at_every_height()
    };
}
