//! The values that a maker gives a point or a zone, for a game to read.

use super::check_name;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// Keys and values together. All of them must fit one request from an editor.
const MOST_BYTES: usize = 600;
const MOST_KEYS: usize = 32;

/// One value, as a game reads it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Property<'a> {
    /// It was written as `true` or `false`.
    Flag(bool),
    /// It was written as a number.
    Number(f64),
    /// Anything else.
    Text(&'a str),
}

impl<'a> Property<'a> {
    fn of(text: &'a str) -> Self {
        match (text.parse(), text.parse::<serde_json::Number>()) {
            (Ok(flag), _) => Self::Flag(flag),
            (_, Ok(number)) => number.as_f64().map_or(Self::Text(text), Self::Number),
            _ => Self::Text(text),
        }
    }
}

/// The properties of a point or a zone.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Properties(BTreeMap<String, String>);

impl Properties {
    /// From keys and values as they were typed. An error is its cause.
    #[doc(hidden)]
    pub fn new<'a>(pairs: impl IntoIterator<Item = (&'a str, &'a str)>) -> Result<Self, String> {
        let mut properties = BTreeMap::new();
        for (key, value) in pairs {
            check_name(key)?;
            // A number has one spelling, so that a file is the same after it is read and written.
            let value = match Property::of(value) {
                Property::Number(number) => number.to_string(),
                _ => value.to_owned(),
            };
            if properties.insert(key.to_owned(), value).is_some() {
                return Err(format!("the property {key:?} is there twice"));
            }
        }
        let bytes: usize = properties.iter().map(|(key, value)| key.len() + value.len()).sum();
        if bytes > MOST_BYTES || properties.len() > MOST_KEYS {
            return Err(format!(
                "there can be {MOST_KEYS} properties, of {MOST_BYTES} bytes in all"
            ));
        }
        Ok(Self(properties))
    }

    /// The value of a key.
    pub fn get(&self, key: &str) -> Option<Property<'_>> {
        self.0.get(key).map(|text| Property::of(text))
    }

    /// Each key and its value, in order of key.
    pub fn iter(&self) -> impl Iterator<Item = (&str, Property<'_>)> {
        self.as_typed().map(|(key, text)| (key, Property::of(text)))
    }

    /// Each key and the text of its value.
    #[doc(hidden)]
    pub fn as_typed(&self) -> impl Iterator<Item = (&str, &str)> {
        self.0.iter().map(|(key, text)| (key.as_str(), text.as_str()))
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Checks those that have come from a client.
    pub(crate) fn check(&self) -> Result<(), String> {
        let is_canonical = Self::new(self.as_typed())? == *self;
        if is_canonical { Ok(()) } else { Err("a number is written in an odd way".to_owned()) }
    }
}
