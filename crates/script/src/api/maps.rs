//! `game`'s functions for the world's map, and for prefabs.

use super::arguments::Text;
use super::{Api, Class};
use crate::budget::cost::AREA;
use crate::context::{Context, change, part, read, search, success};
use crate::handles::Point;
use mlua::{Error, Lua, Result, Table};
use ravelin_sim::maps::{Properties, Property};

/// For each point that is returned, and each piece or object that is put down.
const STEPS_OF_AN_ENTRY: i64 = 20;

pub(super) fn declare(api: &mut Api) -> Result<()> {
    api.class = Class::Game;
    api.function(
        "points(name: string) -> { Point }",
        "The [map's](../maps.md#scripts) points of that name",
        |lua, Text(name)| {
            let points = search(lua, AREA, |realm| Ok(realm.points(&name)))?;
            part::<Context>(lua).budget.spend(STEPS_OF_AN_ENTRY * points.len() as i64)?;
            let mut tables = Vec::new();
            for point in points {
                let table = lua.create_table()?;
                table.raw_set("at", Point(point.position))?;
                table.raw_set("degrees", point.radians.to_degrees().round().rem_euclid(360.0))?;
                table.raw_set("properties", table_of(lua, &point.properties)?)?;
                tables.push(table);
            }
            Ok(tables)
        },
    )?;
    api.function(
        "zone_properties(name: string) -> Properties?",
        "The properties of one of the map's zones, or nil if it has none of that name",
        |lua, Text(name)| {
            let properties = read(lua, |realm| Ok(realm.zone_properties(&name).cloned()))?;
            properties.map(|properties| table_of(lua, &properties)).transpose()
        },
    )?;
    api.function(
        "place_prefab(prefab: string, at: vector, degrees: number?) -> (boolean, string?)",
        "Puts a [prefab](../maps.md#prefabs) down, turned by a multiple of 90 degrees",
        |lua, (Text(id), at, degrees): (Text, Point, Option<f64>)| {
            let quarters = degrees.unwrap_or(0.0) / 90.0;
            if quarters.fract() != 0.0 {
                return Err(Error::runtime("a prefab is turned by a multiple of 90 degrees"));
            }
            let size = read(lua, |realm| Ok(realm.prefab_size(&id)))?;
            let steps = AREA + STEPS_OF_AN_ENTRY * size as i64;
            change(lua, steps, |realm| {
                success(realm.place_prefab(&id, at.0, quarters.rem_euclid(4.0) as u8))
            })
        },
    )
}

fn table_of(lua: &Lua, properties: &Properties) -> Result<Table> {
    let table = lua.create_table()?;
    for ((key, value), (_, text)) in properties.iter().zip(properties.as_typed()) {
        match value {
            Property::Flag(flag) => table.raw_set(key, flag),
            Property::Number(number) => table.raw_set(key, number),
            _ => table.raw_set(key, text),
        }?;
    }
    Ok(table)
}
