//! Asking for bots, and giving them goals.

use super::arguments::{Text, check_keys};
use super::{Api, Class};
use crate::budget::cost::CHANGE;
use crate::context::{change, raise};
use crate::handles::{Point, Who};
use mlua::{Error, Result, Table};
use ravelin_sim::Realm;
use ravelin_sim::bots::{Goal, Skill};

fn skill_of(word: Option<Text>) -> Result<Skill> {
    match word.as_ref().map_or("normal", |word| &word.0) {
        "easy" => Ok(Skill::Easy),
        "normal" => Ok(Skill::Normal),
        "hard" => Ok(Skill::Hard),
        other => Err(Error::runtime(format!("a skill is easy, normal or hard, and not {other:?}"))),
    }
}

fn goal_of(realm: &Realm, table: &Table) -> Result<Goal> {
    check_keys(table, &["at", "radius", "loot", "use"])?;
    let mut goal = Goal::new(table.raw_get::<Point>("at")?.0, table.raw_get("radius")?);
    goal.loots = table.raw_get("loot")?;
    goal.uses = table.raw_get::<Option<Who>>("use")?.map(|who| who.checked(realm)).transpose()?;
    Ok(goal)
}

pub(super) fn declare(api: &mut Api) -> Result<()> {
    api.class = Class::Game;
    api.function(
        "set_bots(count: number, skill: string?) -> ()",
        "Has up to 200 [bots](../scripts.md#bots) play while a person does. They are `easy`, `normal` or `hard`",
        |lua, (count, skill): (u16, Option<Text>)| {
            let skill = skill_of(skill)?;
            change(lua, CHANGE / 5, |realm| realm.set_bots(count, skill).map_err(raise))
        },
    )?;

    api.class = Class::Character;
    api.property("is_bot: boolean", "Whether it is one of those bots", |_, who: Who| {
        Ok(who.player.is_bot())
    })?;
    api.function(
        "set_goal(goal: Goal?) -> ()",
        "Gives a bot a circle to keep to. A person's window takes no notice",
        |lua, (who, goal): (Who, Option<Table>)| {
            change(lua, CHANGE / 2, |realm| {
                let goal = goal.map(|table| goal_of(realm, &table)).transpose()?;
                realm.set_goal(who.checked(realm)?, goal).map_err(raise)
            })
        },
    )
}
