//! Reads the tables and numbers that scripts pass.

use crate::handles::{Point, Who};
use mlua::{Error, FromLua, Lua, Result, Table, Value};
use ravelin_sim::monsters::Task;
use ravelin_sim::zones::Area;
use ravelin_sim::{Realm, Ticks};

/// The types of those tables, in Luau.
pub(super) const TYPES: &str = r#"export type Items = { [string]: number }
export type Area = { at: vector?, radius: number?, half: vector?, heights: { number }? }
export type Zone = Area & { building: boolean?, digging: boolean?, damage: boolean?, pvp: boolean?, shelter: boolean? }
export type Properties = { [string]: any }
export type Point = { at: vector, degrees: number, properties: Properties }
export type Task = "hunt" | "stand" | { go_to: vector?, follow: Character?, flee: Character?, face: Character?, attack: Character?, power: string?, say: string?, wait: number? }
export type Goal = { at: vector, radius: number, loot: boolean?, use: Character? }
export type ItemType = { name: string, stack_limit: number, wears_out: boolean }
export type Offer = { item: string, count: number?, price: number, currency: string? }
export type Screen = { title: string, text: string?, columns: { string }?, rows: { { string | number } }?, fields: { string }?, choices: { string }? }
export type Widget = string | { label: string?, bar: number?, countdown: number?, marker: vector?, wall: string?, colour: string? }
"#;

const LONGEST_S: f64 = 365.0 * 86_400.0;

/// A length of time, which a script gives in seconds.
pub(super) struct Seconds(pub Ticks);

impl FromLua for Seconds {
    fn from_lua(value: Value, lua: &Lua) -> Result<Self> {
        match f64::from_lua(value, lua)? {
            seconds @ 0.0..=LONGEST_S => {
                Ok(Self(Ticks((seconds * f64::from(ravelin_sim::TICK_HZ)).round() as u32)))
            }
            seconds => {
                Err(Error::runtime(format!("a time is from 0 s to a year, and not {seconds}")))
            }
        }
    }
}

/// Text for a player to read. A number will do.
#[derive(Clone)]
pub(super) struct Text(pub String);

impl FromLua for Text {
    fn from_lua(value: Value, lua: &Lua) -> Result<Self> {
        // Before it is copied, since one long string can be in a table many times.
        let text = mlua::LuaString::from_lua(value, lua)?;
        if text.as_bytes().len() > 8000 {
            Err(Error::runtime("that text is too long to show"))
        } else {
            Ok(Self(text.to_string_lossy()))
        }
    }
}

/// Reads `#rrggbb`.
pub(super) fn colour_of(text: &str) -> Result<[u8; 3]> {
    let number = text
        .strip_prefix('#')
        .filter(|digits| digits.len() == 6)
        .and_then(|digits| u32::from_str_radix(digits, 16).ok());
    let [_, red, green, blue] = number
        .ok_or_else(|| {
            Error::runtime(format!("a colour is such as \"#ff8800\", and not {text:?}"))
        })?
        .to_be_bytes();
    Ok([red, green, blue])
}

/// A list of up to 256, which is more than anything on a screen can have.
pub(super) struct List<T>(pub Vec<T>);

impl<T: FromLua> FromLua for List<T> {
    fn from_lua(value: Value, lua: &Lua) -> Result<Self> {
        let table = Table::from_lua(value, lua)?;
        if table.raw_len() > 256 {
            return Err(Error::runtime("a list here can have 256 entries"));
        }
        table.sequence_values().collect::<Result<_>>().map(Self)
    }
}

/// A mistyped key would otherwise do nothing, in silence.
pub(super) fn check_keys(table: &Table, known: &[&str]) -> Result<()> {
    table.for_each(|key: Value, _: Value| {
        let name = key.as_string().map_or("?".to_owned(), mlua::LuaString::to_string_lossy);
        if known.contains(&name.as_str()) {
            Ok(())
        } else {
            Err(Error::runtime(format!("this table takes {}, and not {name:?}", known.join(", "))))
        }
    })
}

pub(super) const AREA_KEYS: [&str; 4] = ["at", "radius", "half", "heights"];

pub(super) fn area_of(table: &Table) -> Result<Area> {
    let at = table.raw_get::<Option<Point>>("at")?.map(|at| at.0).unwrap_or_default();
    let area = match (table.raw_get("radius")?, table.raw_get("half")?) {
        (Some(radius_m), None) => Area::circle(at.x, at.z, radius_m),
        (None, Some(Point(half))) => Area::rectangle(at.x, at.z, half.x, half.z),
        _ => return Err(Error::runtime("an area has either a radius or a half")),
    };
    Ok(table
        .raw_get::<Option<[f32; 2]>>("heights")?
        .map_or(area, |[lowest_m, highest_m]| area.between(lowest_m, highest_m)))
}

pub(crate) fn task_of(realm: &Realm, value: &Value) -> Result<Task> {
    let table = match value {
        Value::Nil => return Ok(Task::Stand),
        Value::String(word) if word == "stand" => return Ok(Task::Stand),
        Value::String(word) if word == "hunt" => return Ok(Task::Hunt),
        Value::Table(table) => table,
        _ => {
            return Err(Error::runtime(
                "a task is \"hunt\", \"stand\", or a table such as { follow = player }",
            ));
        }
    };
    check_keys(table, &["go_to", "follow", "flee", "face", "attack", "power", "say", "wait"])?;
    let concerning = [
        ("follow", Task::Follow as fn(_) -> _),
        ("flee", Task::Flee),
        ("face", Task::Face),
        ("attack", Task::Attack),
    ];
    for (key, task) in concerning {
        if let Some(other) = table.raw_get::<Option<Who>>(key)? {
            return other.checked(realm).map(task);
        }
    }
    let go_to = table.raw_get::<Option<Point>>("go_to")?.map(|point| Task::GoTo(point.0));
    let wait = table.raw_get::<Option<Seconds>>("wait")?.map(|time| Task::Wait(time.0));
    let power = table.raw_get::<Option<Text>>("power")?.map(|id| Task::UsePower(id.0));
    let say = table.raw_get::<Option<Text>>("say")?.map(|text| Task::Say(text.0));
    // Such as `{ follow = nil }`, with nobody near.
    Ok(go_to.or(wait).or(power).or(say).unwrap_or(Task::Stand))
}
