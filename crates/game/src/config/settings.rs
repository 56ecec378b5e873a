//! The player's keys and preferences, kept in a TOML file.

use super::bindings::Bindings;
use super::preset::Preset;
use crate::base::{IS_BROWSER, platform};
use bevy::prelude::*;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;
use std::io;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Settings {
    pub look_sensitivity: Sensitivity,
    pub build_sensitivity: Sensitivity,
    pub edit_sensitivity: Sensitivity,
    /// It multiplies the mouse's or the stick's, through a scope.
    pub scope_sensitivity: Sensitivity,
    pub stick_sensitivity: Sensitivity,
    pub first_person: bool,
    pub left_shoulder: bool,
    pub confirm_edit_on_release: bool,
    pub doors_open_themselves: bool,
    pub invert_mouse_y: bool,
    /// Without one it suits the graphics card.
    pub graphics: Option<Preset>,
    pub vertical_fov_deg: Within<45, 100>,
    pub vsync: bool,
    pub fullscreen: bool,
    pub interface_scale_percent: Within<60, 120>,
    pub volume_percent: Within<0, 100>,
    /// A share of the volume.
    pub music_percent: Within<0, 100>,
    pub hints: bool,
    /// The hints that have done their job.
    pub learnt: BTreeSet<String>,
    pub keys: Bindings,
    /// The player's choices for the keys that games add, by each one's name.
    pub game_keys: std::collections::BTreeMap<String, Vec<super::Binding>>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            look_sensitivity: Sensitivity(1.0),
            build_sensitivity: Sensitivity(1.0),
            edit_sensitivity: Sensitivity(1.0),
            scope_sensitivity: Sensitivity(1.0),
            stick_sensitivity: Sensitivity(1.0),
            first_person: false,
            left_shoulder: false,
            confirm_edit_on_release: false,
            doors_open_themselves: true,
            invert_mouse_y: false,
            graphics: None,
            vertical_fov_deg: Within(60.0),
            vsync: true,
            fullscreen: false,
            interface_scale_percent: Within(100.0),
            volume_percent: Within(80.0),
            music_percent: Within(60.0),
            hints: true,
            learnt: BTreeSet::new(),
            keys: Bindings::default(),
            game_keys: Default::default(),
        }
    }
}

impl Settings {
    /// Each key that the game has added: its name, its label, and what it is bound to.
    pub fn keys_of_game<'a>(
        &'a self,
        session: &'a ravelin::client::Session,
    ) -> impl Iterator<Item = (&'a str, &'a str, Option<super::Binding>)> {
        session.widgets().filter_map(|(name, widget)| {
            let ravelin::sim::screens::Widget::Key { label, default } = widget else { return None };
            let chosen = self.game_keys.get(name).map(|keys| keys.first().copied());
            Some((name, label.as_str(), chosen.unwrap_or_else(|| default.clone().try_into().ok())))
        })
    }
    /// Only what the player has changed is saved, so that the rest follows the game's defaults.
    fn chosen(&self) -> toml::Table {
        let table =
            |settings: &Self| toml::Table::try_from(settings).expect("settings are plain values");
        let mut chosen = table(self);
        let usual = table(&Self::default());
        if let Some(keys) = chosen["keys"].as_table_mut() {
            keys.retain(|control, keys| usual["keys"].get(control) != Some(keys));
        }
        chosen.retain(|key, value| usual.get(key) != Some(value));
        chosen
    }
}

/// A number that a file may give only from `LEAST` to `MOST`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "f32")]
pub(crate) struct Within<const LEAST: u8, const MOST: u8>(pub f32);

impl<const LEAST: u8, const MOST: u8> TryFrom<f32> for Within<LEAST, MOST> {
    type Error = String;

    fn try_from(value: f32) -> Result<Self, String> {
        let fits = (f32::from(LEAST)..=f32::from(MOST)).contains(&value);
        fits.then_some(Self(value)).ok_or_else(|| format!("{value} is not from {LEAST} to {MOST}"))
    }
}

/// Tenths of a degree for each count of the mouse.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "f32")]
pub(crate) struct Sensitivity(pub f32);

impl Sensitivity {
    pub const RANGE: RangeInclusive<f32> = 0.02..=10.0;
}

impl TryFrom<f32> for Sensitivity {
    type Error = String;

    fn try_from(value: f32) -> Result<Self, String> {
        let wrong =
            || format!("a sensitivity is from {} to {}", Self::RANGE.start(), Self::RANGE.end());
        Self::RANGE.contains(&value).then_some(Self(value)).ok_or_else(wrong)
    }
}

/// The settings in use, and the file that they are kept in.
#[derive(Resource)]
pub(crate) struct SettingsFile {
    pub settings: Settings,
    /// Why the last save failed, if it did.
    pub failure: Option<String>,
    saved: Settings,
    path: PathBuf,
}

impl SettingsFile {
    /// A missing file gives the defaults. A wrong one stops the game, so it is never overwritten.
    pub fn load(game: &str, path: Option<PathBuf>) -> Result<Self, String> {
        let usual = || Some(platform::settings_dir(game)?.join("settings.toml"));
        let path = path
            .or_else(usual)
            .ok_or("there is no home folder for settings; name a file with --settings")?;
        let settings: Settings = read_toml(&path)?;
        Ok(Self { saved: settings.clone(), settings, failure: None, path })
    }

    pub fn save_if_changed(&mut self) {
        if self.settings != self.saved {
            self.saved = self.settings.clone();
            self.failure = write_toml(&self.path, &self.settings.chosen()).err();
        }
    }

    /// Another file in the same folder.
    pub fn beside(&self, name: &str) -> PathBuf {
        self.path.with_file_name(name)
    }
}

/// Reads a TOML file. A missing one gives the defaults.
pub(crate) fn read_toml<T: DeserializeOwned + Default>(path: &Path) -> Result<T, String> {
    match platform::read_file(path) {
        Ok(text) => match toml::from_str(&text) {
            Ok(value) => Ok(value),
            // Nobody can mend a file in a browser's storage, so it is set aside.
            Err(_) if IS_BROWSER => {
                let _ = platform::write_file(&path.with_extension("wrong"), &text);
                Ok(T::default())
            }
            Err(cause) => Err(format!("{}: {cause}", path.display())),
        },
        Err(cause) if cause.kind() == io::ErrorKind::NotFound => Ok(T::default()),
        Err(cause) => Err(format!("cannot read {}: {cause}", path.display())),
    }
}

pub(crate) fn write_toml(path: &Path, value: &impl Serialize) -> Result<(), String> {
    let write = || platform::write_file(path, &toml::to_string(value).map_err(io::Error::other)?);
    write().map_err(|cause| format!("Cannot save {}: {cause}", path.display()))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::config::{Binding, Control};

    #[test]
    fn a_partial_file_from_windows_keeps_the_other_defaults_and_survives_saving() {
        let text = "\u{feff}edit_sensitivity = 2\r\n[keys]\r\nedit = [\"KeyF\", \"WheelUp\"]\r\n";
        let settings: Settings = toml::from_str(text).unwrap();
        assert_eq!(
            settings.keys.of(Control::Edit),
            [Binding::Key(KeyCode::KeyF), Binding::WheelUp]
        );
        assert_eq!(settings.keys.of(Control::Jump), [Binding::Key(KeyCode::Space)]);
        let saved = toml::to_string(&settings.chosen()).unwrap();
        let keys = "edit = [\"KeyF\", \"WheelUp\"]\nprevious_weapon = []\n";
        assert_eq!(saved, format!("edit_sensitivity = 2.0\n\n[keys]\n{keys}"));
        assert_eq!(toml::from_str(&saved), Ok(settings));
    }

    #[test]
    fn mistakes_name_their_cause() {
        for (text, cause) in [
            ("look_sensitivity = nan", "a sensitivity is from"),
            ("keys.jump = [\"Spacebar\"]", "is not a key"),
            ("keys.jump = [\"Unidentified\"]", "is not a key"),
            ("keys.jump = [\"KeyA\", \"KeyB\", \"KeyC\"]", "more than two"),
            ("volume_percent = 300", "not from 0 to 100"),
            ("graphics = \"best\"", "`low` or `high`"),
            ("loudness = 3", "unknown field"),
        ] {
            let error = toml::from_str::<Settings>(text).unwrap_err().to_string();
            assert!(error.contains(cause) && error.contains("line 1"), "{error}");
        }
    }
}
