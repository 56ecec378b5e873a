//! `game`'s functions for the world as a whole, and for zones.

use super::arguments::{AREA_KEYS, Seconds, Text, area_of, check_keys};
use super::{Api, Class};
use crate::budget::cost::{AREA, CHANGE};
use crate::context::{Context, change, part, raise, read, search, success};
use crate::events::seconds;
use crate::handles::{self, Point};
use crate::states::{Owner, state_of};
use mlua::{Error, Result, Table};
use ravelin_sim::console::{Progress, WorkBudget};
use ravelin_sim::craters::Crater;
use ravelin_sim::zones::Zone;

/// One tick's share of a long command, such as a `fill`.
const STEPS_OF_A_SHARE: i64 = 40_000;

pub(super) fn declare(api: &mut Api) -> Result<()> {
    api.class = Class::Game;
    api.function(
        "hour() -> (number, boolean)",
        "The [time of day](../content/world.md#day), from 0 to 24, and whether it is night",
        |lua, ()| {
            let time = read(lua, |realm| Ok(realm.time_of_day()))?;
            Ok((time.hour(), time.is_night()))
        },
    )?;
    api.property("state: any", "This mod's own table for the world, which is saved", |lua, ()| {
        state_of(lua, Owner::World)
    })?;
    api.property(
        "stopping: boolean",
        "Whether the server is stopping, so that those who are `leaving` have not chosen to",
        |lua, ()| read(lua, |realm| Ok(realm.is_stopping())),
    )?;
    api.function(
        "time() -> number",
        "The seconds that the world has run for, over all restarts",
        |lua, ()| read(lua, |realm| Ok(seconds(realm.now().0))),
    )?;
    api.function(
        "announce(text: string) -> ()",
        "Says a line of up to 200 characters in everyone's chat",
        |lua, Text(text)| {
            if text.chars().count() > 200 {
                return Err(Error::runtime("a line is at most 200 characters"));
            }
            change(lua, AREA, |realm| {
                realm.announce(text);
                Ok(())
            })
        },
    )?;
    api.function("console(line: string) -> (string?, string?)", "Runs a [command for the world](../hosting/console.md). It returns the answer, or nil and why it was refused", |lua, Text(line)| {
        change(lua, CHANGE, |realm| {
            let mut order = realm.running_game().read_command(&line).map_err(Error::runtime)?;
            loop {
                match order.advance(realm, None, &mut WorkBudget::of_a_tick()) {
                    Progress::Done(Ok(answer)) => return Ok((Some(answer), None)),
                    Progress::Done(Err(refusal)) => return Ok((None, Some(refusal.to_string()))),
                    Progress::Unfinished(rest) => order = rest,
                }
                part::<Context>(lua).budget.spend(STEPS_OF_A_SHARE)?;
            }
        })
    })?;
    api.function(
        "ground(x: number, z: number) -> vector",
        "The point on the terrain there",
        |lua, (x, z): (f32, f32)| {
            let [x, z] = [x, z].map(|at| if at.is_nan() { 0.0 } else { at.clamp(-4095.0, 4095.0) });
            read(lua, |realm| Ok(Point((x, realm.world().ground(x, z), z).into())))
        },
    )?;
    api.function(
        "is_clear(from: vector, to: vector) -> boolean",
        "Whether nothing solid is between two points, which are at most 1 km apart",
        |lua, (from, to): (Point, Point)| {
            search(lua, CHANGE, |realm| {
                Ok(from.0.abs().max_element() < 5000.0
                    && from.0.distance(to.0) <= 1000.0
                    && realm.scene().is_clear(from.0, to.0))
            })
        },
    )?;
    api.function(
        "blast(at: vector, radius: number, damage: number) -> ()",
        "An explosion that is nobody's doing, of up to 20 m",
        |lua, (at, radius_m, damage): (Point, f32, u16)| {
            check_size(at, radius_m)?;
            change(lua, AREA, |realm| {
                realm.blast(at.0, radius_m, damage);
                Ok(())
            })
        },
    )?;
    api.function(
        "crater(at: vector, radius: number, depth: number) -> ()",
        "Digs a crater of up to 20 m, or with a negative depth raises a mound",
        |lua, (at, radius_m, depth_m): (Point, f32, f32)| {
            check_size(at, radius_m)?;
            change(lua, AREA, |realm| {
                realm.deform(Crater::new(at.0, radius_m, depth_m));
                Ok(())
            })
        },
    )?;
    api.function(
        "load(at: vector, radius: number) -> (boolean, string?)",
        "Has an area loaded for 15 s. It returns false until that is so, which takes a few ticks",
        |lua, (at, radius_m): (Point, f32)| {
            change(lua, CHANGE, |realm| success(realm.load(at.0, radius_m)))
        },
    )?;
    api.function(
        "reset() -> ()",
        "[Resets](../worlds-and-things.md#resets) a disposable world, at the end of this tick",
        |lua, ()| change(lua, AREA, |realm| realm.reset().map_err(raise)),
    )?;
    api.function(
        "reset_zone(name: string) -> ()",
        "Resets one zone, once it is loaded",
        |lua, Text(name)| change(lua, AREA, |realm| realm.reset_zone(&name).map_err(raise)),
    )?;
    declare_zones(api)
}

fn check_size(at: Point, radius_m: f32) -> Result<()> {
    if !(0.1..=20.0).contains(&radius_m) {
        return Err(Error::runtime(format!("a radius is from 0.1 to 20 m, and not {radius_m}")));
    } else if at.0.abs().max_element() > ravelin_sim::world::WORLD_HALF_M {
        return Err(raise(ravelin_sim::Refusal::OutsideWorld));
    }
    Ok(())
}

fn declare_zones(api: &mut Api) -> Result<()> {
    api.function(
        "set_zone(name: string, zone: Zone) -> ()",
        "Adds a [zone](../content/world.md#zoneid), in place of any of that name. It is saved",
        |lua, (Text(name), table): (Text, Table)| {
            check_keys(
                &table,
                &[&AREA_KEYS[..], &["building", "digging", "damage", "pvp", "shelter"]].concat(),
            )?;
            let mut zone = Zone::new(area_of(&table)?);
            let switches = [
                ("building", false, Zone::without_building as fn(_) -> _),
                ("digging", false, Zone::without_digging),
                ("damage", false, Zone::without_damage),
                ("pvp", false, Zone::without_pvp),
                ("shelter", true, Zone::sheltering),
            ];
            for (key, value, switch) in switches {
                if table.raw_get::<Option<bool>>(key)? == Some(value) {
                    zone = switch(zone);
                }
            }
            change(lua, CHANGE, |realm| realm.set_zone(&name, zone).map_err(raise))
        },
    )?;
    api.function(
        "move_zone(name: string, to: Area, seconds: number) -> ()",
        "Has a zone move and shrink steadily",
        |lua, (Text(name), to, time): (Text, Table, Seconds)| {
            check_keys(&to, &AREA_KEYS)?;
            let to = area_of(&to)?;
            change(lua, CHANGE, |realm| realm.move_zone(&name, to, time.0).map_err(raise))
        },
    )?;
    api.function("remove_zone(name: string) -> ()", "Removes a zone", |lua, Text(name)| {
        change(lua, CHANGE, |realm| realm.remove_zone(&name).map_err(raise))
    })?;
    api.function(
        "zone(name: string) -> (vector?, number?)",
        "A zone's middle and radius now, or nil if there is none",
        |lua, Text(name)| {
            read(lua, |realm| {
                Ok(realm
                    .zones()
                    .area(&name)
                    .map(|area| (Point(area.centre()), area.radius_m()))
                    .unzip())
            })
        },
    )?;
    api.function(
        "characters_in(zone: string) -> { Character }",
        "The living characters in a zone",
        |lua, Text(zone)| {
            search(lua, AREA, |realm| handles::characters(lua, realm, realm.characters_in(&zone)))
        },
    )
}
