//! Screens, which a handler waits for, and the HUD.

use super::arguments::{List, Seconds, Text, check_keys, colour_of};
use super::{Api, Class};
use crate::budget::cost::{AREA, CHANGE};
use crate::context::{change, part, raise};
use crate::handles::{Point, Who};
use crate::tasks::{Reply, Tasks, Wait};
use mlua::{Error, FromLua, IntoLuaMulti, Lua, Result, Table, Value};
use ravelin_sim::screens::{HudPart, Offer, Screen, ScreenId, Widget};
use ravelin_sim::{CharacterId, Realm, Refusal, Tick, Ticks};

const BANNER: Ticks = Ticks(180);
const ACCENT: [u8; 3] = [255, 208, 84];
const SUBMIT: &str = "OK";

pub(super) const HUD_PARTS: [(&str, HudPart); 6] = [
    ("hints", HudPart::Hints),
    ("compass", HudPart::Compass),
    ("hotbar", HudPart::Hotbar),
    ("building", HudPart::Building),
    ("health", HudPart::Health),
    ("experience", HudPart::Experience),
];

/// Opens a screen, and has the task wait until that closes.
fn wait_for(
    lua: &Lua,
    who: &Who,
    labels: Vec<String>,
    reply: Reply,
    open: impl FnOnce(&mut Realm, CharacterId) -> std::result::Result<ScreenId, Refusal>,
) -> Result<()> {
    let tasks = part::<Tasks>(lua);
    tasks.check_wait(lua)?;
    let screen = change(lua, AREA, |realm| {
        who.checked(realm).and_then(|id| open(realm, id).map_err(raise))
    })?;
    tasks.set_wait(Wait::Answer(screen, labels, reply))
}

fn ask(lua: &Lua, who: &Who, screen: Screen, reply: Reply) -> Result<()> {
    let labels = screen.fields.iter().map(|(label, _)| label.clone()).collect();
    wait_for(lua, who, labels, reply, |realm, id| realm.show_screen(id, screen))
}

fn texts(list: Option<List<Text>>) -> Vec<String> {
    list.map_or(Vec::new(), |list| list.0.into_iter().map(|text| text.0).collect())
}

fn with_inputs(mut screen: Screen, fields: Vec<String>, choices: Vec<String>) -> Screen {
    screen = fields.into_iter().fold(screen, |screen, label| screen.field(label, ""));
    choices.into_iter().fold(screen, Screen::choice)
}

fn screen_of(table: &Table) -> Result<Screen> {
    check_keys(table, &["title", "text", "columns", "rows", "fields", "choices"])?;
    let rows = table.raw_get::<Option<List<Table>>>("rows")?.map_or(Vec::new(), |rows| rows.0);
    // Only as much of a row as it takes to be refused, since one row can be in the list many times.
    let cells = |row: &Table| {
        row.sequence_values::<Text>().take(9).map(|cell| cell.map(|cell| cell.0)).collect()
    };
    let screen = Screen::new(table.raw_get::<Text>("title")?.0)
        .text(table.raw_get::<Option<Text>>("text")?.map_or(String::new(), |text| text.0))
        .table(texts(table.raw_get("columns")?), rows.iter().map(cells).collect::<Result<_>>()?);
    Ok(with_inputs(screen, texts(table.raw_get("fields")?), texts(table.raw_get("choices")?)))
}

fn offer_of(table: &Table) -> Result<Offer> {
    check_keys(table, &["item", "count", "price", "currency"])?;
    let (item, currency) =
        (table.raw_get::<Text>("item")?.0, table.raw_get::<Option<Text>>("currency")?);
    let goods = (item.as_str(), table.raw_get::<Option<u16>>("count")?.unwrap_or(1));
    Ok(Offer::new(goods, (currency.as_ref().map_or("gold", |id| &id.0), table.raw_get("price")?)))
}

fn widget_of(lua: &Lua, value: Value, now: Tick) -> Result<Option<Widget>> {
    let table = match value {
        Value::Nil => return Ok(None),
        Value::Table(table) => table,
        text => return Ok(Some(Widget::Text(Text::from_lua(text, lua)?.0))),
    };
    check_keys(&table, &["label", "bar", "countdown", "marker", "wall", "colour"])?;
    let label = table.raw_get::<Option<Text>>("label")?.map_or(String::new(), |label| label.0);
    let colour = table
        .raw_get::<Option<Text>>("colour")?
        .map_or(Ok(ACCENT), |colour| colour_of(&colour.0))?;
    Ok(Some(if let Some(share) = table.raw_get::<Option<f32>>("bar")? {
        Widget::Bar { label, share: share.clamp(0.0, 1.0), colour }
    } else if let Some(Seconds(time)) = table.raw_get("countdown")? {
        Widget::Countdown { label, ends_at: now + time }
    } else if let Some(Point(position)) = table.raw_get("marker")? {
        Widget::Marker { label, position, colour }
    } else if let Some(Text(zone)) = table.raw_get("wall")? {
        Widget::Wall { zone, colour }
    } else {
        Widget::Text(label)
    }))
}

/// For one player, or with `None` for everyone.
fn set_hud(
    lua: &Lua,
    who: Option<Who>,
    name: &str,
    widget: impl FnOnce(Tick) -> Result<Option<Widget>>,
) -> Result<()> {
    change(lua, CHANGE / 2, |realm| {
        let widget = widget(realm.now())?;
        match who {
            Some(who) => realm.set_hud_of(who.checked(realm)?, name, widget).map_err(raise),
            None => realm.set_hud(name, widget).map_err(raise),
        }
    })
}

fn banner(lua: &Lua, who: Option<Who>, Text(text): Text, time: Option<Seconds>) -> Result<()> {
    set_hud(lua, who, "banner", |now| {
        Ok(Some(Widget::Banner { text, until: now + time.map_or(BANNER, |time| time.0) }))
    })
}

pub(super) fn declare(api: &mut Api) -> Result<()> {
    api.class = Class::Game;
    api.function(
        "hud(name: string, widget: Widget?) -> ()",
        "Shows everyone a [widget](../scripts.md#the-hud) under a name, or with nil takes it away",
        |lua, (Text(name), widget): (Text, Value)| {
            set_hud(lua, None, &name, |now| widget_of(lua, widget, now))
        },
    )?;
    api.function(
        "banner(text: string, seconds: number?) -> ()",
        "Shows everyone large words, for 3 s unless you say",
        |lua, (text, time)| banner(lua, None, text, time),
    )?;
    api.function(
        "hide(part: HudPart, is_hidden: boolean?) -> ()",
        "Takes a part of the stock HUD away, or with false brings it back",
        |lua, (Text(name), is_hidden): (Text, Option<bool>)| {
            let &(_, part) = HUD_PARTS
                .iter()
                .find(|(known, _)| *known == name)
                .ok_or_else(|| Error::runtime(format!("the HUD has no part {name:?}")))?;
            set_hud(lua, None, &format!("hides {name}"), |_| {
                Ok(is_hidden.unwrap_or(true).then_some(Widget::Hides(part)))
            })
        },
    )?;

    api.class = Class::Character;
    api.function(
        "hud(name: string, widget: Widget?) -> ()",
        "As `game.hud`, for one player",
        |lua, (who, Text(name), widget): (Who, Text, Value)| {
            set_hud(lua, Some(who), &name, |now| widget_of(lua, widget, now))
        },
    )?;
    api.function(
        "banner(text: string, seconds: number?) -> ()",
        "As `game.banner`, for one player",
        |lua, (who, text, time)| banner(lua, Some(who), text, time),
    )?;
    api.waiting(
        "choose(title: string, choices: { string }, text: string?) -> string?",
        "Waits for a choice. It is nil if the screen closes",
        |lua, (who, title, choices, text): (Who, Text, List<Text>, Option<Text>)| {
            let screen = Screen::new(title.0).text(text.map_or(String::new(), |text| text.0));
            ask(
                lua,
                &who,
                with_inputs(screen, Vec::new(), texts(Some(choices))),
                |lua, choice, _| choice.into_lua_multi(lua),
            )
        },
    )?;
    api.waiting(
        "form(title: string, fields: { string }) -> { [string]: string }?",
        "Waits for what they type, by each field's label. It is nil if the screen closes",
        |lua, (who, title, fields): (Who, Text, List<Text>)| {
            let screen =
                with_inputs(Screen::new(title.0), texts(Some(fields)), vec![SUBMIT.to_owned()]);
            ask(lua, &who, screen, |lua, choice, fields| {
                choice.map(|_| lua.create_table_from(fields)).transpose()?.into_lua_multi(lua)
            })
        },
    )?;
    api.waiting("show(screen: Screen) -> (string?, { [string]: string })", "Waits for any screen, such as a list or a scoreboard. It returns the choice and the fields", |lua, (who, screen): (Who, Table)| {
        ask(lua, &who, screen_of(&screen)?, |lua, choice, fields| (choice, lua.create_table_from(fields)?).into_lua_multi(lua))
    })?;
    api.waiting(
        "shop(title: string, offers: { Offer }) -> ()",
        "Waits while they buy. The currency is gold unless an offer says",
        |lua, (who, title, offers): (Who, Text, List<Table>)| {
            let offers = offers.0.iter().map(offer_of).collect::<Result<_>>()?;
            wait_for(
                lua,
                &who,
                Vec::new(),
                |lua, _, _| ().into_lua_multi(lua),
                |realm, id| realm.open_shop(id, &title.0, offers),
            )
        },
    )?;
    api.waiting(
        "trade(other: Character) -> boolean",
        "Waits while two living players trade, and returns whether they did",
        |lua, (who, other): (Who, Who)| {
            let other = crate::context::read(lua, |realm| other.checked(realm))?;
            wait_for(
                lua,
                &who,
                Vec::new(),
                |lua, choice, _| choice.is_some().into_lua_multi(lua),
                |realm, id| realm.start_trade(id, other),
            )
        },
    )?;
    api.property("has_screen: boolean", "Whether a player has a screen open", |lua, who: Who| {
        crate::context::read(lua, |realm| Ok(who.get(realm)?.screen().is_some()))
    })?;
    api.function("close_screen() -> ()", "Closes a player's screen", |lua, who: Who| {
        change(lua, CHANGE, |realm| who.checked(realm).map(|id| realm.close_screen(id)))
    })
}
