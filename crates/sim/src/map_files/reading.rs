//! Reads the text of a map or a prefab. It needs no content, so nothing is lost with a mod.

use super::{LineMistake, MAP_HEADING, MOST_MISTAKES, PREFAB_HEADING, VERSION};
use crate::base::{ChunkPos, Kind, WORLD_HALF_M};
use crate::content::pieces::Pattern;
use crate::mechanics::editor::Selection;
use crate::realm::{SyntaxError, Words};
use crate::world::map::{
    Id, Map, MapEntry, MapPiece, MapZone, Object, ObjectKind, Omission, Prefab, Properties, Stance,
    Switch, check_name,
};
use crate::world::scenery::Plot;
use crate::world::{Area, Generator, Relief};
use glam::Vec3;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

/// One line that is not blank, after the heading.
pub(super) enum Line<'a> {
    Comment(&'a str),
    Land(Generator),
    Entry(MapEntry),
    /// From a vertex eastwards, in centimetres.
    Raise([i32; 2], Vec<i16>),
}

impl Map {
    /// Reads a map's file. `relief` gives its imported terrain, and is called only if it has any.
    pub fn read(
        text: &str,
        relief: impl FnOnce() -> Result<Arc<Relief>, String>,
    ) -> Result<Self, Vec<LineMistake>> {
        let (mut map, mut relief, mut comments) = (None, Some(relief), Vec::new());
        for_each_line(text, MAP_HEADING, |line| {
            match (line, &mut map) {
                (Line::Comment(comment), _) => comments.push(comment.to_owned()),
                (Line::Land(generator), None) => {
                    // Whatever comes of its terrain, the other lines are checked.
                    map = Some(Self::new(Generator::Flat, None));
                    let relief = relief.take().filter(|_| generator.is_imported());
                    map = Some(Self::new(generator, relief.map(|read| read()).transpose()?));
                }
                (Line::Land(_), Some(_)) => return Err("a map has one `land` line".to_owned()),
                (_, None) => {
                    map = Some(Self::new(Generator::Flat, None));
                    return Err(NO_LAND.to_owned());
                }
                (Line::Entry(entry), Some(map)) => add(map, entry)?,
                (Line::Raise([x, z], rises_cm), Some(map)) => {
                    (x..).zip(rises_cm).for_each(|(x, rise_cm)| map.raise(x, z, rise_cm.into()));
                }
            }
            Ok(())
        })?;
        let mut map = map.ok_or_else(|| vec![(1, NO_LAND.to_owned())])?;
        map.comments = comments;
        map.tidy();
        map.check_limits().map_err(|cause| vec![(1, cause)])?;
        Ok(map)
    }
}

const NO_LAND: &str = "a line such as `land flat bare` must come first";

impl Prefab {
    /// Reads a prefab's file.
    pub fn read(text: &str) -> Result<Self, Vec<LineMistake>> {
        let mut map = Map::new(Generator::Flat, None);
        for_each_line(text, PREFAB_HEADING, |line| match line {
            Line::Comment(_) => Ok(()),
            Line::Entry(entry @ MapEntry::Piece(..)) => add(&mut map, entry),
            Line::Entry(MapEntry::Object(object)) if object.kind.suits_a_prefab() => {
                add(&mut map, MapEntry::Object(object))
            }
            _ => Err("a prefab has only pieces, props, items and characters".to_owned()),
        })?;
        let pieces = map.pieces().map(|(slot, piece)| (slot, piece.clone()));
        let prefab = Self { pieces: pieces.collect(), objects: map.objects().cloned().collect() };
        let [low, high] = prefab.span();
        let cause = if prefab.len() > Self::MOST_ENTRIES {
            format!("a prefab can have {} pieces and objects", Self::MOST_ENTRIES)
        } else if (high - low).with_y(0).max_element() > Selection::MOST_CELLS {
            format!("a prefab can be {} cells wide", Selection::MOST_CELLS)
        } else {
            return Ok(prefab);
        };
        Err(vec![(1, cause)])
    }
}

fn add(map: &mut Map, entry: MapEntry) -> Result<(), String> {
    let cause = match &entry {
        MapEntry::Piece(slot, _) if !slot.is_in_world() => "that is outside the world",
        MapEntry::Piece(..) => "an earlier line has a piece in that slot",
        MapEntry::Object(object) if object.kind == ObjectKind::Scenery => {
            "an earlier line has scenery in that square of 8 m"
        }
        MapEntry::Zone(..) => "an earlier line has a zone of that name",
        MapEntry::Object(_) | MapEntry::Omission(_) => "an earlier line says the same",
    };
    if map.insert(entry) { Ok(()) } else { Err(cause.to_owned()) }
}

/// Checks the heading, and hands each line to `take`. An error has the first mistakes of both.
pub(super) fn for_each_line<'a>(
    text: &'a str,
    heading: &str,
    mut take: impl FnMut(Line<'a>) -> Result<(), String>,
) -> Result<(), Vec<LineMistake>> {
    let lines = (1..).zip(text.trim_start_matches('\u{feff}').lines().map(str::trim));
    let (mut mistakes, mut has_heading) = (Vec::new(), false);
    let mut materials = BTreeSet::new();
    for (number, line) in lines.filter(|(_, line)| !line.is_empty()) {
        let outcome = if line.starts_with('#') {
            take(Line::Comment(line))
        } else if !std::mem::replace(&mut has_heading, true) {
            // Nothing of another version, or of some other file, can be trusted to mean the same.
            check_heading(line, heading).map_err(|cause| vec![(number, cause)])?;
            Ok(())
        } else {
            read_line(line, &mut materials).map_err(|error| error.to_string()).and_then(&mut take)
        };
        mistakes.extend(outcome.err().map(|cause| (number, cause.chars().take(300).collect())));
        if mistakes.len() == MOST_MISTAKES {
            break;
        }
    }
    if !has_heading {
        mistakes.push((1, format!("it must begin with `{heading} {VERSION}`")));
    }
    if mistakes.is_empty() { Ok(()) } else { Err(mistakes) }
}

fn check_heading(line: &str, heading: &str) -> Result<(), String> {
    match line.strip_prefix(heading).map(|version| version.trim().parse::<u32>()) {
        Some(Ok(VERSION)) => Ok(()),
        Some(Ok(newer)) if newer > VERSION => {
            Err(format!("it has version {newer}, and this program reads up to {VERSION}"))
        }
        _ => Err(format!("it must begin with `{heading} {VERSION}`")),
    }
}

/// `materials` has each id once, for all pieces to share.
fn read_line<'a>(line: &'a str, materials: &mut BTreeSet<Id>) -> Result<Line<'a>, SyntaxError> {
    let (line, json) = line.split_at(line.find('{').unwrap_or(line.len()));
    let mut words = Words::new(line);
    let first = words.clone().word("the kind of line")?;
    let mut properties = read_properties(json).map_err(SyntaxError::new)?;
    let line = if Kind::ALL.iter().any(|kind| kind.word() == first) {
        Line::Entry(read_piece(&mut words, materials)?)
    } else if ObjectKind::ALL.iter().any(|kind| kind.word() == first) {
        Line::Entry(read_object(&mut words, std::mem::take(&mut properties))?)
    } else if words.flag("zone") {
        Line::Entry(read_zone(&mut words, std::mem::take(&mut properties))?)
    } else if words.flag("without") {
        Line::Entry(MapEntry::Omission(read_omission(&mut words)?))
    } else if words.flag("raise") {
        read_rises(&mut words)?
    } else if words.flag("land") {
        Line::Land(read_land(&mut words)?)
    } else {
        return Err(SyntaxError::new(format!("no line begins with {first:?}")));
    };
    words.end()?;
    if !properties.is_empty() {
        return Err(SyntaxError::new("only a point or a zone has properties"));
    }
    Ok(line)
}

fn read_land(words: &mut Words) -> Result<Generator, SyntaxError> {
    let ground = words.one_of("GROUND", ["flat", "rolling", "island", "imported"], |word| word)?;
    let is_bare = words.flag("bare");
    Ok(match (ground, is_bare) {
        ("flat", true) => Generator::Flat,
        ("imported", true) => Generator::BareImported,
        ("island", true) => Generator::BareIsland { seed: words.parse("SEED")? },
        ("island", false) => Generator::Island { seed: words.parse("SEED")? },
        (_, true) => Generator::BareRolling { seed: words.parse("SEED")? },
        ("flat", false) => Generator::Meadow { seed: words.parse("SEED")? },
        ("imported", false) => Generator::Imported { seed: words.parse("SEED")? },
        (_, false) => Generator::Rolling { seed: words.parse("SEED")? },
    })
}

fn read_piece(words: &mut Words, materials: &mut BTreeSet<Id>) -> Result<MapEntry, SyntaxError> {
    let (spot, material) = (words.spot()?, words.word("MATERIAL")?);
    if !materials.contains(material) {
        check_name(material).map_err(SyntaxError::new)?;
        materials.insert(material.into());
    }
    // As the console's `reshape` takes it.
    let pattern = match spot.kind {
        _ if words.is_empty() => Pattern::whole(spot.kind).onto(spot),
        Kind::Wall => words.parse::<Pattern>("PATTERN")?.onto(spot),
        _ => words.parse("PATTERN")?,
    };
    if !pattern.suits(spot.kind) {
        let (word, example) = (spot.kind.word(), Pattern::whole(spot.kind));
        return Err(SyntaxError::new(format!("a {word}'s pattern looks like {example}")));
    }
    let material = materials.get(material).expect("it was just added").clone();
    Ok(MapEntry::Piece(spot.slot(), MapPiece { kind: spot.kind, pattern, material }))
}

fn read_object(words: &mut Words, properties: Properties) -> Result<MapEntry, SyntaxError> {
    let (kind, id) = (words.one_of("KIND", ObjectKind::ALL, ObjectKind::word)?, words.word("ID")?);
    let level = Vec3::new(words.metres("X")?, 0.0, words.metres("Z")?);
    let mut object = Object::new(kind, id, Stance::new(level, false, 0.0));
    let Object { stance, details, .. } = &mut object;
    details.properties = properties;
    while !words.is_empty() {
        match words.word("an option")? {
            "--y" => {
                *stance =
                    Stance::new(level.with_y(words.metres("--y")?), true, stance.turn_deg.into())
            }
            "--turn" => {
                stance.turn_deg = words.within("--turn", -360..=360_i32)?.rem_euclid(360) as u16
            }
            "--count" => details.count = words.within("--count", 1..=u16::MAX)?,
            "--level" => details.level = words.within("--level", 1..=u8::MAX)?,
            "--loot" => details.loot = Some(words.word("the id of some loot")?.into()),
            "--holds" => {
                let item = words.word("the id of an item")?.into();
                details.holds.push((item, words.within("COUNT", 1..=u16::MAX)?));
            }
            other => return Err(SyntaxError::new(format!("there is no option {other:?}"))),
        }
    }
    object.check().map_err(SyntaxError::new)?;
    Ok(MapEntry::Object(object))
}

fn read_zone(words: &mut Words, properties: Properties) -> Result<MapEntry, SyntaxError> {
    let name = words.word("NAME")?;
    let is_round = words.one_of("SHAPE", ["circle", "rectangle"], |word| word)? == "circle";
    let (x, z) = (words.metres("X")?, words.metres("Z")?);
    let mut area = if is_round {
        Area::circle(x, z, words.parse("RADIUS")?)
    } else {
        Area::rectangle(x, z, words.parse("HALF_X")?, words.parse("HALF_Z")?)
    };
    let mut switches = BTreeSet::new();
    while !words.is_empty() {
        if words.flag("--heights") {
            area = area.between(words.parse("LOWEST")?, words.parse("HIGHEST")?);
        } else {
            switches.insert(words.one_of("an option", Switch::ALL, Switch::flag)?);
        }
    }
    let zone = MapZone { area, switches, properties };
    check_name(name).and_then(|()| zone.check()).map_err(SyntaxError::new)?;
    Ok(MapEntry::Zone(name.into(), zone.into()))
}

fn read_omission(words: &mut Words) -> Result<Omission, SyntaxError> {
    let what = words.one_of("WHAT", ["ruin", "den", "scenery"], |word| word)?;
    let point = Vec3::new(words.metres("X")?, 0.0, words.metres("Z")?);
    let pos = ChunkPos::of_point(point);
    match what {
        _ if !pos.is_in_world() => Err(SyntaxError::new("that is outside the world")),
        "ruin" => Ok(Omission::Ruin(pos)),
        "den" => Ok(Omission::Den(pos)),
        _ => Ok(Omission::Scenery(Plot::under(point))),
    }
}

fn read_rises<'a>(words: &mut Words) -> Result<Line<'a>, SyntaxError> {
    let inside = -WORLD_HALF_M as i32..=WORLD_HALF_M as i32 - 1;
    let first = [words.within("X", inside.clone())?, words.within("Z", inside.clone())?];
    let mut rises_cm = Vec::new();
    while !words.is_empty() {
        if !inside.contains(&(first[0] + rises_cm.len() as i32)) {
            return Err(SyntaxError::new("that row runs out of the world"));
        }
        rises_cm.push(words.parse("a rise in centimetres")?);
    }
    Ok(Line::Raise(first, rises_cm))
}

fn read_properties(json: &str) -> Result<Properties, String> {
    use serde_json::Value;
    if json.is_empty() {
        return Ok(Properties::default());
    }
    let values: BTreeMap<String, Value> = serde_json::from_str(json)
        .map_err(|error| format!("properties look like {{\"team\": \"red\"}}: {error}"))?;
    let mut texts = Vec::new();
    for (key, value) in &values {
        texts.push(match value {
            Value::String(text) => (key.as_str(), text.clone()),
            Value::Bool(_) | Value::Number(_) => (key.as_str(), value.to_string()),
            _ => return Err(format!("the property {key:?} must be text, a number, true or false")),
        });
    }
    Properties::new(texts.iter().map(|(key, text)| (*key, text.as_str())))
}
