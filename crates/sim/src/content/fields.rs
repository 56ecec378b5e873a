//! Reads the keys of one table, and carries on after a mistake so that all are reported.

use super::tables::Entry;
use super::{ContentError, ContentFile, Mistake};
use crate::Ticks;
use serde::de::DeserializeOwned;
use std::cell::RefCell;
use std::fmt::Display;
use std::ops::RangeInclusive;
use toml::de::ValueDeserializer;

/// More than this helps nobody, and each costs a count of lines.
const MAX_MISTAKES: usize = 1000;

/// A byte in one of the files.
#[derive(Clone, Copy)]
pub(super) struct Place {
    pub file: usize,
    pub offset: usize,
}

/// The mistakes found so far.
pub(super) struct Log<'a> {
    files: &'a [ContentFile],
    mistakes: RefCell<Vec<Mistake>>,
}

impl<'a> Log<'a> {
    pub fn new(files: &'a [ContentFile]) -> Self {
        Self { files, mistakes: RefCell::default() }
    }

    pub fn add(&self, place: Place, cause: String) {
        let mut mistakes = self.mistakes.borrow_mut();
        if mistakes.len() < MAX_MISTAKES {
            let source = self.files.get(place.file);
            let (file, text) = source.map_or(("content", ""), |it| (&it.name, &it.text));
            let line = 1 + text.bytes().take(place.offset).filter(|&byte| byte == b'\n').count();
            mistakes.push(Mistake { file: file.to_owned(), line, cause });
        }
    }

    pub fn finish(self) -> Result<(), ContentError> {
        let mut mistakes = self.mistakes.into_inner();
        mistakes.sort();
        if mistakes.is_empty() { Ok(()) } else { Err(ContentError(mistakes)) }
    }
}

/// One table. A getter that finds a mistake logs it and returns a harmless value.
pub(crate) struct Fields<'a> {
    title: String,
    place: Place,
    entries: Vec<Entry<'a>>,
    known: Vec<&'static str>,
    log: &'a Log<'a>,
}

impl<'a> Fields<'a> {
    pub(super) fn new(title: String, place: Place, entries: Vec<Entry<'a>>, log: &'a Log) -> Self {
        Self { title, place, entries, known: Vec::new(), log }
    }

    pub fn optional<T: DeserializeOwned>(&mut self, key: &'static str) -> Option<T> {
        self.known.push(key);
        let value = self.entry(key)?.value.clone();
        T::deserialize(ValueDeserializer::from(value))
            .map_err(|error| self.fail(key, error.message()))
            .ok()
    }

    pub fn required<T: DeserializeOwned>(&mut self, key: &'static str) -> Option<T> {
        if self.entry(key).is_none() {
            self.fail(key, "is missing");
        }
        self.optional(key)
    }

    /// A number that must be there, within a range.
    pub fn number<T: Number>(&mut self, key: &'static str, range: RangeInclusive<T>) -> T {
        let value = self.required(key);
        self.within(key, value, &range).unwrap_or(*range.start())
    }

    /// A number within a range, or `default` if it is left out.
    pub fn number_or<T: Number>(
        &mut self,
        key: &'static str,
        range: RangeInclusive<T>,
        default: T,
    ) -> T {
        let value = self.optional(key);
        self.within(key, value, &range).unwrap_or(default)
    }

    /// A time in seconds, up to `most`.
    pub fn seconds(&mut self, key: &'static str, most: f32) -> Ticks {
        Ticks::from_seconds(self.number(key, 0.0..=most))
    }

    /// A colour written as `"#rrggbb"`.
    pub fn colour(&mut self, key: &'static str) -> [u8; 3] {
        let Some(text) = self.required::<String>(key) else { return [0; 3] };
        let digits = text.strip_prefix('#').filter(|digits| digits.len() == 6);
        let Some(value) = digits.and_then(|digits| u32::from_str_radix(digits, 16).ok()) else {
            self.fail(key, format!("{text:?} is not a colour such as \"#a0703c\""));
            return [0; 3];
        };
        let [_, red, green, blue] = value.to_be_bytes();
        [red, green, blue]
    }

    /// Logs a mistake at a key, or at the table's heading if the key is left out.
    pub fn fail(&self, key: &str, cause: impl Display) {
        let place = self.entry(key).map_or(self.place, |entry| entry.place);
        self.log.add(place, format!("{}.{key}: {cause}", self.title));
    }

    pub(super) fn finish(self) {
        for entry in self.entries.iter().filter(|entry| !self.known.contains(&entry.key.as_str())) {
            let (title, key, known) = (&self.title, &entry.key, self.known.join(", "));
            self.log
                .add(entry.place, format!("{title}: unknown key {key:?}; the keys are {known}"));
        }
    }

    fn entry(&self, key: &str) -> Option<&Entry<'a>> {
        self.entries.iter().rfind(|entry| entry.key == key)
    }

    fn within<T: Number>(
        &self,
        key: &str,
        value: Option<T>,
        range: &RangeInclusive<T>,
    ) -> Option<T> {
        let value = value?;
        if !range.contains(&value) {
            self.fail(key, format!("{value} is not from {} to {}", range.start(), range.end()));
            return None;
        }
        Some(value)
    }
}

pub(crate) trait Number: DeserializeOwned + PartialOrd + Display + Copy {}

impl<T: DeserializeOwned + PartialOrd + Display + Copy> Number for T {}
