//! The settings file. A mistake in it names its line.

use super::Setup;
use super::folder::Folder;
use crate::Error;
use crate::files::read_text;
use ravelin_hub::{Invite, Rules};
use ravelin_sim::Name;
use serde::Deserialize;
use std::path::PathBuf;

pub(super) const FILE: &str = "settings.toml";
const TEMPLATE: &str = include_str!("settings.toml");
const MAX_BYTES: usize = 1 << 20;

#[derive(Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Options {
    pub address: Address,
    pub open: bool,
    pub world: World,
    pub seed: u64,
    pub max_players: Within<1, 8000>,
    pub view_rings: Within<1, 8>,
    min_password: Within<8, 128>,
    signups_per_hour: Within<1, 1_000_000>,
    seat_timeout_s: Within<1, 3600>,
    pub database: String,
    pub certificate: PathBuf,
    pub private_key: PathBuf,
}

impl Default for Options {
    fn default() -> Self {
        let rules = Rules::default();
        Self {
            address: Address(None),
            open: false,
            world: World("main".parse().expect("it is a name")),
            seed: 1,
            max_players: Within(2000),
            view_rings: Within(4),
            min_password: Within(rules.min_password.into()),
            signups_per_hour: Within(rules.signups_per_hour),
            seat_timeout_s: Within(rules.seat_s),
            database: String::new(),
            certificate: PathBuf::new(),
            private_key: PathBuf::new(),
        }
    }
}

#[derive(Deserialize)]
#[serde(try_from = "i64")]
pub(super) struct Within<const LEAST: u32, const MOST: u32>(pub u32);

impl<const LEAST: u32, const MOST: u32> TryFrom<i64> for Within<LEAST, MOST> {
    type Error = String;

    fn try_from(value: i64) -> Result<Self, String> {
        let fits = u32::try_from(value).ok().filter(|it| (LEAST..=MOST).contains(it));
        fits.map(Self).ok_or_else(|| format!("{value} is not from {LEAST} to {MOST}"))
    }
}

#[derive(Deserialize)]
pub(super) struct World(pub Name);

/// With whether it names a port.
#[derive(Deserialize)]
#[serde(try_from = "String")]
pub(super) struct Address(pub Option<(Invite, bool)>);

impl TryFrom<String> for Address {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        let read = || {
            let invite = text.parse::<Invite>().ok().filter(|_| !text.contains('/'));
            let invite = invite.ok_or("an address is HOST or HOST:PORT")?;
            let has_port = text.trim().to_lowercase() == invite.address();
            Ok((invite, has_port))
        };
        (!text.trim().is_empty()).then(read).transpose().map(Self)
    }
}

/// A settings file's text, naming this database in place of its own.
pub(super) fn with_database(text: &str, url: Option<&String>) -> String {
    let setting = format!("database = {}", toml::Value::from(url.cloned().unwrap_or_default()));
    let is_it = |line: &str| line.split('=').next().is_some_and(|key| key.trim() == "database");
    let lines = text.lines().map(|line| if is_it(line) { &setting } else { line });
    let missing = (!text.lines().any(is_it)).then_some(setting.as_str());
    lines.chain(missing).flat_map(|line| [line, "\n"]).collect()
}

impl Options {
    /// A new file remembers the seed and the database that the server first ran with.
    pub fn keep(folder: &Folder, setup: &Setup) -> Result<(), Error> {
        folder.keep(FILE, || {
            let seed = setup.seed.filter(|&it| i64::try_from(it).is_ok()).unwrap_or(1);
            with_database(&TEMPLATE.replace("SEED", &seed.to_string()), setup.database.as_ref())
        })
    }

    /// A missing file gives the defaults.
    pub fn read(folder: &Folder) -> Result<Self, Error> {
        let path = folder.file(FILE);
        let text = if path.exists() { read_text(&path, MAX_BYTES)? } else { String::new() };
        toml::from_str(&text).map_err(|error| {
            // Toml's own display quotes the line, which may hold the database's password.
            let before = text.bytes().take(error.span().map_or(0, |it| it.start));
            Error::Settings {
                path,
                line: 1 + before.filter(|&it| it == b'\n').count(),
                cause: error.message().to_owned(),
            }
        })
    }

    pub fn rules(&self, secret: Option<String>) -> Rules {
        let mut rules = Rules::default();
        (rules.secret, rules.min_password) = (secret, self.min_password.0 as u16);
        (rules.signups_per_hour, rules.seat_s) = (self.signups_per_hour.0, self.seat_timeout_s.0);
        rules
    }
}
