//! The names of characters, players, abilities and actions.

use super::InputNumber;
use serde::{Deserialize, Serialize};
use std::fmt;

/// Names a character while it is in the world.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct CharacterId(#[doc(hidden)] pub u16);

/// Names a player for good, such as the builder of a piece.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct PlayerId(pub u32);

impl PlayerId {
    /// The builder of what the console places.
    pub const NOBODY: Self = Self(0);

    /// Accounts and guests count up from 1, and a game's bots from here.
    const FIRST_BOT: u32 = 1 << 27;

    /// One of the bots that a game has asked for, by its number.
    #[doc(hidden)]
    pub fn of_bot(number: u16) -> Self {
        Self(Self::FIRST_BOT + u32::from(number))
    }

    /// Whether it is one of the bots that [a game has asked for](crate::Realm::set_bots).
    pub fn is_bot(self) -> bool {
        self.0 >= Self::FIRST_BOT
    }
}

/// A side that a game puts players on. Its members are allies, in place of their parties.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Team(pub u16);

/// A player's name: 1 to 20 letters, digits, `-` or `_`, so it is one word in any command or log.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(try_from = "String")]
pub struct Name(String);

impl Name {
    /// The longest name.
    #[doc(hidden)]
    pub const MAX_CHARS: usize = 20;

    /// The name as text.
    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// Equal for names that differ only in case.
    #[doc(hidden)]
    pub fn key(&self) -> String {
        self.0.to_uppercase().to_lowercase()
    }
}

impl TryFrom<String> for Name {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        let allowed = |letter: char| letter.is_alphanumeric() || matches!(letter, '-' | '_');
        if (1..=Self::MAX_CHARS).contains(&text.chars().count()) && text.chars().all(allowed) {
            Ok(Self(text))
        } else {
            Err("a name is 1 to 20 letters, digits, '-' or '_'")
        }
    }
}

impl std::str::FromStr for Name {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        text.to_owned().try_into()
    }
}

impl fmt::Display for Name {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.0)
    }
}

/// An ability's number in one [`Game`](crate::Game).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[doc(hidden)]
pub struct AbilityId(pub u16);

/// Names an action by where it travelled.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[doc(hidden)]
pub struct ActionId {
    /// Its input.
    pub input: InputNumber,
    /// Its place in that input.
    pub index: u8,
}
