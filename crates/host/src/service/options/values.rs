//! Settings that check themselves as they are read, so that a mistake has a line.

use ravelin_hub::Invite;
use serde::Deserialize;
use std::time::Duration;

#[derive(Deserialize)]
#[serde(try_from = "i64")]
pub struct Within<const LEAST: u32, const MOST: u32>(pub u32);

impl<const LEAST: u32, const MOST: u32> TryFrom<i64> for Within<LEAST, MOST> {
    type Error = String;

    fn try_from(value: i64) -> Result<Self, String> {
        let fits = u32::try_from(value).ok().filter(|value| (LEAST..=MOST).contains(value));
        fits.map(Self).ok_or_else(|| format!("{value} is not from {LEAST} to {MOST}"))
    }
}

#[derive(Deserialize)]
#[serde(try_from = "f64")]
pub struct Hours(pub Duration);

impl TryFrom<f64> for Hours {
    type Error = String;

    fn try_from(hours: f64) -> Result<Self, String> {
        let fits = (0.0..=8760.0).contains(&hours).then(|| Duration::from_secs_f64(hours * 3600.0));
        fits.map(Self).ok_or_else(|| format!("{hours} is not from 0 to 8760"))
    }
}

/// With whether it names a port.
#[derive(Deserialize)]
#[serde(try_from = "String")]
pub struct Address(pub Option<(Invite, bool)>);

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

/// A built-in game's id. The names of its worlds begin with it, so it is short.
#[derive(Deserialize)]
#[serde(try_from = "String")]
pub struct GameId(pub String);

impl TryFrom<String> for GameId {
    type Error = String;

    fn try_from(id: String) -> Result<Self, String> {
        let is_word =
            (1..=12).contains(&id.len()) && id.bytes().all(|byte| byte.is_ascii_lowercase());
        if is_word && id != "world" { Ok(Self(id)) } else { Err(format!("{id:?} is no game's id")) }
    }
}
