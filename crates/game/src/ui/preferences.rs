//! The settings, as the menu and the title screen both show them.

use super::theme::WARNING;
use crate::config::{Preset, Sensitivity, Settings, SettingsFile, Within};
use crate::state::Silence;
use bevy_egui::egui::{Grid, Slider, Ui};

fn slider<const LEAST: u8, const MOST: u8>(
    ui: &mut Ui,
    label: &str,
    value: &mut Within<LEAST, MOST>,
    suffix: &str,
) {
    ui.label(label);
    // The interface must not change size under a drag, so the value is kept aside until that ends.
    let id = ui.id().with(label);
    let mut shown = ui.data(|data| data.get_temp(id)).unwrap_or(value.0);
    if ui
        .add(Slider::new(&mut shown, LEAST.into()..=MOST.into()).integer().suffix(suffix))
        .dragged()
    {
        ui.data_mut(|data| data.insert_temp(id, shown));
    } else {
        ui.data_mut(|data| data.remove::<f32>(id));
        value.0 = shown;
    }
    ui.end_row();
}

pub(crate) fn show(ui: &mut Ui, file: &mut SettingsFile, silence: Option<&Silence>) {
    let settings = &mut file.settings;
    Grid::new("settings").spacing([16.0, 6.0]).show(ui, |ui| {
        ui.label("Graphics");
        ui.horizontal(|ui| {
            for (preset, label) in
                [(None, "Automatic"), (Some(Preset::Low), "Low"), (Some(Preset::High), "High")]
            {
                ui.selectable_value(&mut settings.graphics, preset, label);
            }
        });
        ui.end_row();
        slider(ui, "Field of view", &mut settings.vertical_fov_deg, "°");
        slider(ui, "Interface scale", &mut settings.interface_scale_percent, "%");
        slider(ui, "Volume", &mut settings.volume_percent, "%");
        slider(ui, "Music", &mut settings.music_percent, "%");
        for (sensitivity, label) in [
            (&mut settings.look_sensitivity, "Mouse, looking"),
            (&mut settings.build_sensitivity, "Mouse, building"),
            (&mut settings.edit_sensitivity, "Mouse, editing"),
            (&mut settings.scope_sensitivity, "Through a scope"),
            (&mut settings.stick_sensitivity, "Gamepad"),
        ] {
            ui.label(label);
            ui.add(Slider::new(&mut sensitivity.0, Sensitivity::RANGE).logarithmic(true));
            ui.end_row();
        }
    });
    Grid::new("switches").spacing([16.0, 6.0]).show(ui, |ui| {
        for pair in [
            [(&mut settings.vsync, "Vsync"), (&mut settings.invert_mouse_y, "Invert the mouse")],
            [
                (&mut settings.fullscreen, "Full screen"),
                (&mut settings.confirm_edit_on_release, "Confirm an edit on release"),
            ],
            [
                (&mut settings.hints, "Hints"),
                (&mut settings.doors_open_themselves, "Doors open as you walk"),
            ],
            [
                (&mut settings.first_person, "First person"),
                (&mut settings.left_shoulder, "Over the left shoulder"),
            ],
        ] {
            for (value, label) in pair {
                ui.checkbox(value, label);
            }
            ui.end_row();
        }
    });
    ui.horizontal(|ui| {
        if ui.button("Restore defaults").clicked() {
            *settings = Settings {
                keys: settings.keys.clone(),
                learnt: settings.learnt.clone(),
                ..Settings::default()
            };
        }
        if ui.button("Show the hints again").clicked() {
            settings.hints = true;
            settings.learnt = Default::default();
        }
    });
    if let Some(silence) = silence {
        ui.weak(&silence.0);
    }
    if let Some(failure) = &file.failure {
        ui.colored_label(WARNING, failure);
    }
}
