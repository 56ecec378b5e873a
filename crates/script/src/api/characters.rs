//! Finding characters, and their properties and methods.

use super::arguments::{Seconds, Text, colour_of, task_of};
use super::{Api, Class};
use crate::budget::cost::{AREA, CHANGE};
use crate::context::{Context, change, outcome, part, raise, read, search, success};
use crate::handles::{self, Point, Who};
use crate::states::{Owner, state_of};
use mlua::{Error, IntoLuaMulti, Lua, Result, Value};
use ravelin_sim::movement::Watch;
use ravelin_sim::{Character, CharacterId, Realm, Refusal, Team};

const MOST_STATISTICS_NAME: usize = 48;

fn check_statistic(name: &str) -> Result<()> {
    if name.len() > MOST_STATISTICS_NAME {
        let cause = format!("a statistic's name is at most {MOST_STATISTICS_NAME} bytes");
        return Err(Error::runtime(cause));
    }
    Ok(())
}

/// A property that follows from the character alone.
fn get<R: IntoLuaMulti>(of: fn(&Character) -> R) -> impl Fn(&Lua, Who) -> Result<R> {
    move |lua, who| read(lua, |realm| who.get(realm).map(of))
}

fn edit(lua: &Lua, who: &Who, write: impl FnOnce(&mut Character)) -> Result<()> {
    change(lua, CHANGE / 5, |realm| who.get_mut(realm).map(write))
}

/// Does something that cannot be refused.
fn act(lua: &Lua, who: &Who, deed: impl FnOnce(&mut Realm, CharacterId)) -> Result<()> {
    change(lua, CHANGE, |realm| who.checked(realm).map(|id| deed(realm, id)))
}

/// Does something that can be.
pub(super) fn attempt(
    lua: &Lua,
    who: &Who,
    deed: impl FnOnce(&mut Realm, CharacterId) -> std::result::Result<(), Refusal>,
) -> Result<(bool, Option<String>)> {
    change(lua, CHANGE, |realm| success(who.checked(realm).map(|id| deed(realm, id))?))
}

pub(super) fn declare(api: &mut Api) -> Result<()> {
    declare_finding(api)?;
    api.class = Class::Character;
    declare_properties(api)?;
    declare_deeds(api)?;
    declare_minds(api)
}

fn declare_finding(api: &mut Api) -> Result<()> {
    api.class = Class::Game;
    api.function("players() -> { Character }", "Every player in the world", |lua, ()| {
        let players = search(lua, CHANGE, |realm| {
            handles::characters(lua, realm, realm.players().map(|(id, _)| id))
        })?;
        part::<Context>(lua).budget.spend(players.len() as i64).map(|()| players)
    })?;
    api.function(
        "player(name: string) -> Character?",
        "The player who has a name, if they are in the world",
        |lua, Text(name)| {
            search(lua, CHANGE / 5, |realm| {
                realm.id_of(&name).map_or(Ok(None), |id| handles::character(lua, realm, id))
            })
        },
    )?;
    api.function(
        "character(id: number) -> Character?",
        "The character who has an id, unless they have gone or sleep",
        |lua, id: u16| read(lua, |realm| handles::character(lua, realm, CharacterId(id))),
    )?;
    api.function(
        "characters_near(at: vector, radius: number) -> { Character }",
        "The living characters there, nearest first",
        |lua, (at, radius_m): (Point, f32)| {
            search(lua, AREA, |realm| {
                handles::characters(lua, realm, realm.characters_near(at.0, radius_m))
            })
        },
    )?;
    api.function(
        "add_character(kind: string, at: vector) -> (Character?, string?)",
        "Adds one of a `[monster.ID]` type, who is saved until they die or are removed",
        |lua, (Text(kind), at): (Text, Point)| {
            change(lua, AREA, |realm| {
                let (id, reason) = outcome(realm.add_character(&kind, at.0))?;
                Ok((id.map(|id| handles::character(lua, realm, id)).transpose()?.flatten(), reason))
            })
        },
    )?;
    api.function(
        "spawn(kind: string, at: vector, level: number?) -> Character",
        "Adds a monster that lasts until it dies or the server stops",
        |lua, (Text(kind), at, level): (Text, Point, Option<u8>)| {
            change(lua, AREA, |realm| {
                let kind = realm
                    .content()
                    .monster_kind(&kind)
                    .ok_or_else(|| Error::runtime(format!("there is no monster {kind:?}")))?;
                let level = level
                    .unwrap_or(realm.content()[kind].level)
                    .clamp(1, ravelin_sim::progress::MAX_LEVEL);
                let id = realm.spawn(kind, at.0, level).map_err(raise)?;
                handles::character(lua, realm, id)
            })
        },
    )
}

fn declare_properties(api: &mut Api) -> Result<()> {
    api.property(
        "name: string",
        "A player's name, or the id of another character's type",
        |_, who: Who| Ok(who.name),
    )?;
    api.property(
        "id: number",
        "Its number, which one that was added keeps over restarts",
        |_, who: Who| Ok(who.id.0),
    )?;
    api.property(
        "account: number",
        "A player's own number, which is the same in every world and is never another's. 0 if it is no player's",
        |_, who: Who| Ok(who.player.0),
    )?;
    api.property("is_player: boolean", "Whether it is a player's", |_, who: Who| {
        Ok(who.player != ravelin_sim::PlayerId::NOBODY)
    })?;
    api.property(
        "present: boolean",
        "False once it has left, or while it sleeps. All that follows is then an error",
        |lua, who: Who| read(lua, |realm| Ok(who.find(realm).is_ok())),
    )?;
    api.property("state: any", "This mod's own table for it, which is saved", |lua, who: Who| {
        state_of(lua, Owner::Character(who))
    })?;
    api.property("alive: boolean", "Whether it lives", get(|character| !character.body.dead))?;
    api.property(
        "position: vector",
        "Where its feet are",
        get(|character| Point(character.body.position)),
    )?;
    api.property(
        "facing: vector",
        "The level direction that it looks in",
        get(|character| Point(character.controls.look.yaw.direction())),
    )?;
    api.property(
        "health: number",
        "It can be set, and 0 kills",
        get(|character| character.health),
    )?;
    api.setter(|lua, (who, health): (Who, f64)| {
        edit(lua, &who, |character| character.health = (health as u16).min(character.stats.health))
    })?;
    api.property("max_health: number", "Its full health", get(|character| character.stats.health))?;
    api.property("shield: number", "It can be set", get(|character| character.shield))?;
    api.setter(|lua, (who, shield): (Who, f64)| {
        edit(lua, &who, |character| character.shield = shield as u16)
    })?;
    api.property("level: number", "Its level", get(|character| character.stats.level))?;
    api.property(
        "team: number?",
        "It can be set. Players of one team are allies. A player's is not saved",
        get(|character| character.team.map(|team| team.0)),
    )?;
    api.setter(|lua, (who, team): (Who, Option<u16>)| {
        edit(lua, &who, |character| character.team = team.map(Team))
    })?;
    api.property(
    "jacket: string?",
    "It can be set to a colour such as `\"#ff8800\"`, in place of its player's choice. It is not saved",
    get(|character| character.jacket.map(|[red, green, blue]| format!("#{red:02x}{green:02x}{blue:02x}"))),
)?;
    api.setter(|lua, (who, colour): (Who, Option<Text>)| {
        let jacket = colour.map(|colour| colour_of(&colour.0)).transpose()?;
        edit(lua, &who, |character| character.jacket = jacket)
    })?;
    api.property(
        "invulnerable: boolean",
        "It can be set",
        get(|character| character.invulnerable),
    )?;
    api.setter(|lua, (who, is_on): (Who, bool)| {
        edit(lua, &who, |character| character.invulnerable = is_on)
    })?;
    api.property(
        "watching: boolean",
        "Whether it only watches",
        get(|character| character.body.watching().is_some()),
    )?;
    api.property("vehicle: string?", "The id of the type that it rides in", |lua, who: Who| {
        read(lua, |realm| {
            Ok(who.get(realm)?.body.vehicle().map(|kind| realm.content()[kind].id.clone()))
        })
    })?;
    api.property("held: string?", "The id of the item in its hand", |lua, who: Who| {
        read(lua, |realm| {
            Ok(who.get(realm)?.held().map(|(_, stack)| realm.content()[stack.item].id.clone()))
        })
    })
}

fn declare_deeds(api: &mut Api) -> Result<()> {
    api.function(
        "tell(text: string) -> ()",
        "Shows a player a line in their chat",
        |lua, (who, Text(text)): (Who, Text)| {
            attempt(lua, &who, |realm, id| realm.tell(id, &text)).map(drop)
        },
    )?;
    api.function(
        "say(text: string) -> ()",
        "Has it say a line, to the players within 30 m",
        |lua, (who, Text(text)): (Who, Text)| {
            attempt(lua, &who, |realm, id| realm.say(id, &text)).map(drop)
        },
    )?;
    api.function(
        "effect(id: string, seconds: number) -> (boolean, string?)",
        "Starts an [effect](../content/movement.md), or with 0 ends it",
        |lua, (who, Text(effect), time): (Who, Text, Seconds)| {
            attempt(lua, &who, |realm, id| realm.start_effect(id, &effect, time.0))
        },
    )?;
    api.function(
        "has_effect(id: string) -> boolean",
        "Whether it is under one, or is about to be",
        |lua, (who, Text(id)): (Who, Text)| {
            read(lua, |realm| {
                let effect = realm
                    .content()
                    .effect_id(&id)
                    .ok_or_else(|| Error::runtime(format!("there is no effect {id:?}")))?;
                Ok(who.get(realm)?.body.with_pending().has_effect(effect))
            })
        },
    )?;
    api.function(
        "push(velocity: vector) -> (boolean, string?)",
        "Adds to its velocity, in m/s",
        |lua, (who, velocity): (Who, Point)| {
            attempt(lua, &who, |realm, id| realm.push(id, velocity.0))
        },
    )?;
    api.function(
        "teleport(to: vector) -> ()",
        "Puts it at a point, or on the ground above that",
        |lua, (who, to): (Who, Point)| act(lua, &who, |realm, id| realm.teleport(id, to.0)),
    )?;
    api.function(
        "respawn(at: vector) -> ()",
        "The same for a player, alive and with full health",
        |lua, (who, at): (Who, Point)| act(lua, &who, |realm, id| realm.respawn(id, at.0)),
    )?;
    api.function(
        "face(point: vector) -> ()",
        "Turns a player's view towards a point",
        |lua, (who, point): (Who, Point)| {
            attempt(lua, &who, |realm, id| realm.face(id, point.0)).map(drop)
        },
    )?;
    api.function(
        "hold(item: string) -> (boolean, string?)",
        "Has a player take an item of their hotbar in hand",
        |lua, (who, Text(item)): (Who, Text)| attempt(lua, &who, |realm, id| realm.hold(id, &item)),
    )?;
    api.function(
        "hurt(amount: number) -> ()",
        "Hurts it through its armour and shield",
        |lua, (who, amount): (Who, f64)| act(lua, &who, |realm, id| realm.hurt(id, amount as u16)),
    )?;
    api.function(
        "drain(amount: number) -> ()",
        "Takes health alone",
        |lua, (who, amount): (Who, f64)| act(lua, &who, |realm, id| realm.drain(id, amount as u16)),
    )?;
    api.function(
        "award(experience: number) -> ()",
        "Gives a player experience",
        |lua, (who, experience): (Who, u32)| {
            act(lua, &who, |realm, id| realm.award(id, experience))
        },
    )?;
    api.function("dismount() -> ()", "Has it get out of its vehicle", |lua, who: Who| {
        act(lua, &who, Realm::dismount)
    })?;
    api.function(
        "statistic(name: string, more: number?) -> number",
        "Adds to a statistic, by which the hub ranks players, and returns its total",
        |lua, (who, Text(name), more): (Who, Text, Option<u64>)| {
            check_statistic(&name)?;
            if let Some(more) = more {
                edit(lua, &who, |character| character.count(&name, more))?;
            }
            read(lua, |realm| Ok(who.get(realm)?.statistic(&name)))
        },
    )?;
    api.function(
        "set_statistic(name: string, value: number) -> ()",
        "Sets one that can fall too. Quick play prefers players of a like `rating`",
        |lua, (who, Text(name), value): (Who, Text, u64)| {
            check_statistic(&name)?;
            edit(lua, &who, |character| character.set_statistic(&name, value))
        },
    )?;
    api.function(
        "allies() -> { Character }",
        "The rest of a player's team, or with no team of their party, who are in the world",
        |lua, who: Who| {
            search(lua, CHANGE, |realm| {
                let allies = &who.get(realm)?.allies;
                let present = realm.players().filter(|(_, other)| allies.contains(&other.player));
                handles::characters(lua, realm, present.map(|(id, _)| id))
            })
        },
    )?;
    api.function(
        "in_zone(zone: string) -> boolean",
        "Whether it is in a zone",
        |lua, (who, Text(zone)): (Who, Text)| {
            read(lua, |realm| {
                who.get(realm).map(|character| {
                    realm
                        .zones()
                        .area(&zone)
                        .is_some_and(|area| area.contains(character.body.position))
                })
            })
        },
    )?;
    api.function("watch(other: Character?) -> (boolean, string?)", "Has a player [watch](../worlds-and-things.md#watching) another, or with nil fly free, until they respawn", |lua, (who, other): (Who, Option<Who>)| {
        let watch = read(lua, |realm| other.map_or(Ok(Watch::Free), |other| other.checked(realm).map(Watch::Character)))?;
        attempt(lua, &who, |realm, id| realm.watch(id, watch))
    })?;
    api.function(
        "stop_watching() -> ()",
        "Puts a watcher back where they were",
        |lua, who: Who| act(lua, &who, Realm::stop_watching),
    )?;
    api.function(
        "send_to(world: string) -> ()",
        "Sends a player to another world of the fleet",
        |lua, (who, Text(world)): (Who, Text)| {
            attempt(lua, &who, |realm, id| realm.send_to_world(id, &world)).map(drop)
        },
    )
}

fn declare_minds(api: &mut Api) -> Result<()> {
    api.function(
        "sees(other: Character) -> boolean",
        "Whether nothing solid is between them",
        |lua, (who, other): (Who, Who)| {
            search(lua, CHANGE, |realm| Ok(realm.sees(who.checked(realm)?, other.checked(realm)?)))
        },
    )?;
    api.function(
        "nearest_player(radius: number) -> Character?",
        "The nearest living player that it sees",
        |lua, (who, radius_m): (Who, f32)| {
            search(lua, AREA, |realm| {
                realm
                    .nearest_player(who.checked(realm)?, radius_m)
                    .map_or(Ok(None), |id| handles::character(lua, realm, id))
            })
        },
    )?;
    api.function(
        "set_task(task: Task) -> (boolean, string?)",
        "Has one that is no player do something, in place of what its mind says",
        |lua, (who, task): (Who, Value)| {
            let task = read(lua, |realm| task_of(realm, &task))?;
            attempt(lua, &who, |realm, id| realm.set_task(id, task))
        },
    )?;
    api.function(
        "set_mind(mind: string) -> ()",
        "Gives it another mind",
        |lua, (who, Text(mind)): (Who, Text)| {
            attempt(lua, &who, |realm, id| realm.set_mind(id, &mind)).map(drop)
        },
    )?;
    api.function(
        "remove() -> ()",
        "Takes one that is no player out of the world",
        |lua, who: Who| attempt(lua, &who, Realm::remove_character).map(drop),
    )
}
