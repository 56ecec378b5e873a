//! `[sound.ID]`: a sound or a piece of music from a file.

use super::{Asset, AssetFacts, AssetKind, Fields};
use serde::{Deserialize, Serialize};
use std::sync::Arc;

/// Anything longer must be music, which is decoded as it plays.
pub const MAX_SOUND_S: f32 = 60.0;

/// The names of the sounds that the window makes by itself.
pub const STOCK_SOUNDS: [&str; 49] = [
    "step-grass",
    "step-earth",
    "step-wood",
    "step-stone",
    "step-metal",
    "landed-grass",
    "landed-earth",
    "landed-wood",
    "landed-stone",
    "landed-metal",
    "struck-grass",
    "struck-earth",
    "struck-wood",
    "struck-stone",
    "struck-metal",
    "struck-flesh",
    "built-wood",
    "built-stone",
    "built-metal",
    "broke-wood",
    "broke-stone",
    "broke-metal",
    "collapsed-wood",
    "collapsed-stone",
    "collapsed-metal",
    "shot-rifle",
    "shot-shotgun",
    "shot-heavy",
    "shot-launcher",
    "shot-bow",
    "explosion",
    "spell",
    "rolled-wheels",
    "rolled-engine",
    "rolled-tracks",
    "jumped",
    "splashed",
    "swung",
    "edited",
    "door",
    "debris",
    "dug",
    "reloading",
    "died",
    "hit",
    "hurt",
    "gained",
    "levelled",
    "refused",
];

/// A sound's number in one [`Content`](super::Content).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct SoundId(pub(crate) u16);

impl SoundId {
    pub(super) const LIMIT: usize = 4096;

    /// Reads the id under `key`, if it is there.
    pub(crate) fn read(fields: &mut Fields, key: &'static str, sounds: &[Sound]) -> Option<Self> {
        let id: String = fields.optional(key)?;
        let number =
            fields.reference(key, "sound", &id, sounds.iter().map(|sound| sound.id.as_str()));
        if sounds.iter().any(|sound| sound.id == id && sound.is_music) {
            fields.fail(key, format!("{id:?} is music"));
        }
        Some(Self(number))
    }
}

/// A sound or a piece of music.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Sound {
    /// The stable id.
    pub id: String,
    /// Its file. It is `None` only in content that has mistakes.
    pub asset: Option<Arc<Asset>>,
    /// What its samples are multiplied by.
    pub gain: f32,
    /// The distance at which it is half as loud, if it has one of its own.
    pub range_m: Option<f32>,
    /// The stock sounds that it is heard in place of.
    pub replaces: Vec<String>,
    /// Music repeats, in stereo and from nowhere.
    pub is_music: bool,
    /// Whether it is the music that plays while the game has chosen none.
    pub is_theme: bool,
}

impl Sound {
    pub(super) fn read(id: &str, fields: &mut Fields) -> Self {
        if !fields.has("file") {
            fields.fail("file", "is missing");
        }
        let asset = fields.asset("file", AssetKind::Sound);
        let is_theme = fields.optional("theme").unwrap_or(false);
        let is_music = fields.optional("music").unwrap_or(false) || is_theme;
        if let Some(&AssetFacts::Sound { seconds }) = asset.as_ref().map(|asset| &asset.facts)
            && seconds > MAX_SOUND_S
            && !is_music
        {
            fields
                .fail("file", format!("it lasts over {MAX_SOUND_S} s, so it needs `music = true`"));
        }
        let replaces: Vec<String> = fields.optional("replaces").unwrap_or_default();
        if let Some(name) = replaces.iter().find(|name| !STOCK_SOUNDS.contains(&name.as_str())) {
            let known = STOCK_SOUNDS.join(", ");
            fields.fail("replaces", format!("no stock sound is called {name:?}; they are {known}"));
        } else if is_music && !replaces.is_empty() {
            fields.fail("replaces", "music cannot replace a stock sound");
        }
        let range_m = fields.number_or("range_m", 1.0..=200.0, 0.0);
        Self {
            id: id.to_owned(),
            asset,
            gain: fields.number_or("volume_percent", 0.0..=400.0, 100.0) / 100.0,
            range_m: (range_m > 0.0).then_some(range_m),
            replaces,
            is_music,
            is_theme,
        }
    }
}
