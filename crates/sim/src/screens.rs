//! Screens and parts of the HUD, as data. The server describes them, and any window draws them in its
//! own theme.

use crate::base::{Refusal, Tick, WORLD_HALF_M};
use crate::bots::Goal;
use crate::state::{Message, Sharing, State};
use glam::Vec3;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::sync::Arc;

/// The longest label, cell or line of the HUD, and the longest text of a screen, in characters.
const LONGEST_LABEL: usize = 100;
const LONGEST_TEXT: usize = 2000;

const MOST_SCREEN_BYTES: usize = 32 << 10;

/// Names one showing of a screen.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct ScreenId(pub(crate) u32);

/// A dialogue, a form or a list, which takes a player's mouse until they choose or close it.
///
/// ```
/// use ravelin_sim::screens::Screen;
///
/// Screen::new("Smith").text("What will it be?").choice("Buy").choice("Leave");
/// ```
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
#[doc(alias("Dialog", "Menu", "UI"))]
pub struct Screen {
    /// Its heading.
    pub title: String,
    /// A paragraph under that.
    pub text: String,
    /// The headings of its table.
    pub columns: Vec<String>,
    /// The cells of its table.
    pub rows: Vec<Vec<String>>,
    /// The label and the first text of each box that the player can type in.
    pub fields: Vec<(String, String)>,
    /// Its buttons.
    pub choices: Vec<Choice>,
}

/// One button of a screen.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Choice {
    /// What it says, which is also its name in the answer.
    pub label: String,
    /// The id of an item whose picture is beside it.
    pub item: Option<String>,
}

impl Screen {
    /// One with nothing but a heading.
    pub fn new(title: impl Into<String>) -> Self {
        Self { title: title.into(), ..Self::default() }
    }

    /// The same, with a paragraph.
    pub fn text(self, text: impl Into<String>) -> Self {
        Self { text: text.into(), ..self }
    }

    /// The same, with a table, such as a scoreboard. With no columns it is a plain list.
    pub fn table(self, columns: Vec<String>, rows: Vec<Vec<String>>) -> Self {
        Self { columns, rows, ..self }
    }

    /// The same, with one more box to type in.
    pub fn field(mut self, label: impl Into<String>, text: impl Into<String>) -> Self {
        self.fields.push((label.into(), text.into()));
        self
    }

    /// The same, with one more button.
    pub fn choice(mut self, label: impl Into<String>) -> Self {
        self.choices.push(Choice { label: label.into(), item: None });
        self
    }

    /// The same, with one more button that has an item's picture.
    pub fn item_choice(mut self, label: impl Into<String>, item: &str) -> Self {
        self.choices.push(Choice { label: label.into(), item: Some(item.to_owned()) });
        self
    }

    /// Refuses one that is over a limit. A client checks what it is sent.
    #[doc(hidden)]
    pub fn check(&self) -> Result<(), Refusal> {
        let widest = self.rows.iter().map(Vec::len).chain([self.columns.len()]).max().unwrap_or(0);
        let bytes = postcard::to_stdvec(self).map_or(usize::MAX, |bytes| bytes.len());
        for (what, count, limit) in [
            ("characters of text", self.text.chars().count(), LONGEST_TEXT),
            ("choices", self.choices.len(), 128),
            ("fields", self.fields.len(), 8),
            ("rows", self.rows.len(), 256),
            ("columns", widest, 8),
            ("bytes", bytes, MOST_SCREEN_BYTES),
        ] {
            if count > limit {
                return Err(Refusal::because(format!(
                    "A screen can have {limit} {what}, and this has {count}"
                )));
            }
        }
        let fields = self.fields.iter().flat_map(|(label, text)| [label, text]);
        let choices = self.choices.iter().map(|choice| &choice.label);
        let cells = self.columns.iter().chain(self.rows.iter().flatten());
        [&self.title]
            .into_iter()
            .chain(fields)
            .chain(choices)
            .chain(cells)
            .try_for_each(|label| check_label(label))
    }
}

fn check_label(label: &str) -> Result<(), Refusal> {
    if label.chars().count() > LONGEST_LABEL {
        return Err(Refusal::because(format!("A label is at most {LONGEST_LABEL} characters")));
    }
    Ok(())
}

/// One line of a shop: some of an item, for some of another.
#[derive(Clone, Debug, PartialEq)]
pub struct Offer {
    pub(crate) goods: (String, u16),
    pub(crate) price: (String, u16),
}

impl Offer {
    /// Each is an item's id and a count. To buy from players, offer them money for their goods.
    pub fn new(goods: (&str, u16), price: (&str, u16)) -> Self {
        Self { goods: (goods.0.to_owned(), goods.1), price: (price.0.to_owned(), price.1) }
    }
}

/// A screen as its player is sent it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[doc(hidden)]
pub struct ShownScreen {
    /// Which showing it is.
    pub id: ScreenId,
    /// Counts its changes, so that an answer says what the player saw.
    pub revision: u32,
    /// Whether a choice leaves it open.
    pub stays_open: bool,
    /// What is on it.
    pub screen: Screen,
}

/// What a player does with a screen.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[doc(hidden)]
pub struct Answer {
    /// Which.
    pub id: ScreenId,
    /// As they saw it.
    pub revision: u32,
    /// The label of their choice, or `None` to close it.
    pub choice: Option<String>,
    /// What is in each of its fields.
    pub fields: Vec<String>,
}

impl Answer {
    /// Of all its fields together, so that it fits one message whatever its label.
    pub const MOST_FIELD_BYTES: usize = 500;
}

impl Message for Answer {
    const ID: &str = "ravelin.answer";
}

/// A player has pressed the [key](Widget::Key) of this name.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[doc(hidden)]
pub struct KeyPress(pub String);

impl Message for KeyPress {
    const ID: &str = "ravelin.key";
}

/// A player points a place out to their allies.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[doc(hidden)]
pub struct Ping(pub Vec3);

impl Message for Ping {
    const ID: &str = "ravelin.ping";
}

/// Who has pointed out what place.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[doc(hidden)]
pub struct Pinged(pub crate::base::Name, pub Vec3);

impl Message for Pinged {
    const ID: &str = "ravelin.pinged";
}

/// The game has a player's window change something that is the player's to choose.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[doc(hidden)]
pub enum Nudge {
    /// Turns their view this way.
    Face(crate::base::Angle),
    /// Takes what is in this slot of the hotbar in hand.
    Hold(crate::inventory::SlotIndex),
}

impl Message for Nudge {
    const ID: &str = "ravelin.nudge";
}

/// A part of the stock HUD.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum HudPart {
    /// The hints for new players, and the list of keys.
    Hints,
    /// The compass.
    Compass,
    /// The hotbar.
    Hotbar,
    /// Materials and building tools.
    Building,
    /// Health, shield and stamina.
    Health,
    /// The level and its bar.
    Experience,
}

/// Something that a game shows until it takes it away. A colour is in sRGB.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant explains its fields")]
pub enum Widget {
    /// A line at the side of the screen.
    Text(String),
    /// A bar there, of which a `share` from 0 to 1 is filled.
    Bar { label: String, share: f32, colour: [u8; 3] },
    /// A line there with the time that is left. Clients count by themselves.
    Countdown { label: String, ends_at: Tick },
    /// Large words in the middle of the screen, until a tick.
    Banner { text: String, until: Tick },
    /// A mark in the world and on the compass.
    Marker { label: String, position: Vec3, colour: [u8; 3] },
    /// The edge of a zone, as a storm's wall.
    Wall { zone: String, colour: [u8; 3] },
    /// A key that is on the Controls page. `default` names it as the settings file does, as `KeyP`.
    /// The game hears [`Happening::KeyPressed`](crate::Happening::KeyPressed).
    Key { label: String, default: String },
    /// Takes a part of the stock HUD away.
    Hides(HudPart),
    /// The id of the music that plays. Set it with [`Realm::set_music`](crate::Realm::set_music).
    #[doc(hidden)]
    Music(String),
    /// What a bot is to do. Set it with [`Realm::set_goal`](crate::Realm::set_goal).
    #[doc(hidden)]
    Goal(Goal),
}

impl Widget {
    /// Refuses one that is over a limit, or not finite. A client checks what it is sent.
    #[doc(hidden)]
    pub fn check(&self) -> Result<(), Refusal> {
        match self {
            Self::Bar { share, .. } if !(0.0..=1.0).contains(share) => {
                Err(Refusal::because("A bar's share is from 0 to 1"))
            }
            Self::Marker { position, .. } if !position.is_finite() => Err(Refusal::OutsideWorld),
            Self::Text(label)
            | Self::Music(label)
            | Self::Bar { label, .. }
            | Self::Countdown { label, .. }
            | Self::Banner { text: label, .. }
            | Self::Marker { label, .. }
            | Self::Wall { zone: label, .. } => check_label(label),
            Self::Key { label, default } => check_label(label).and(check_label(default)),
            Self::Goal(goal) if !goal.at.abs().cmple(Vec3::splat(WORLD_HALF_M)).all() => {
                Err(Refusal::OutsideWorld)
            }
            Self::Goal(goal) if !(0.0..=WORLD_HALF_M).contains(&goal.radius_m) => {
                Err(Refusal::because(format!("A goal's radius is from 0 to {WORLD_HALF_M} m")))
            }
            Self::Hides(_) | Self::Goal(_) => Ok(()),
        }
    }
}

/// Widgets by name: everyone's, or one player's. Copies share them until one changes.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[doc(hidden)]
pub struct Hud(Arc<BTreeMap<String, Widget>>);

impl Hud {
    const LIMIT: usize = 128;

    /// Shows a widget under a name, or with `None` takes that away.
    pub fn set(&mut self, name: &str, widget: Option<Widget>) -> Result<(), Refusal> {
        match widget {
            widget if self.0.get(name) == widget.as_ref() => {}
            None => drop(Arc::make_mut(&mut self.0).remove(name)),
            Some(_) if self.0.len() == Self::LIMIT && !self.0.contains_key(name) => {
                return Err(Refusal::because(format!("A HUD can have {} widgets", Self::LIMIT)));
            }
            Some(widget) => {
                widget.check().and(check_label(name))?;
                Arc::make_mut(&mut self.0).insert(name.to_owned(), widget);
            }
        }
        Ok(())
    }

    /// In order of name.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &Widget)> {
        self.0.iter().map(|(name, widget)| (name.as_str(), widget))
    }

    /// What has gone since an older copy, and then what is new or different.
    pub fn changes_since(&self, older: &Self) -> Vec<(String, Option<Widget>)> {
        if Arc::ptr_eq(&self.0, &older.0) {
            return Vec::new();
        }
        let gone = older
            .0
            .keys()
            .filter(|name| !self.0.contains_key(*name))
            .map(|name| (name.clone(), None));
        let changed = self.0.iter().filter(|&(name, widget)| older.0.get(name) != Some(widget));
        gone.chain(changed.map(|(name, widget)| (name.clone(), Some(widget.clone())))).collect()
    }
}

impl PartialEq for Hud {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0) || self.0 == other.0
    }
}

// Everyone's is a state of the world, so that a hook which fails takes its changes back.
impl State for Hud {
    const ID: &str = "ravelin.hud";
    const SHARING: Sharing = Sharing::Nobody;
    const SAVED: bool = false;
}
