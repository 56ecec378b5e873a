//! Writes a map or a prefab as text. Equal ones are written alike.

use super::{MAP_HEADING, PREFAB_HEADING, VERSION};
use crate::base::{ChunkPos, Facing, Kind, Part, Slot};
use crate::content::pieces::Pattern;
use crate::world::Generator;
use crate::world::map::{Map, MapPiece, MapZone, Object, Omission, Prefab, Properties, Property};
use std::fmt::{self, Display, Formatter};

/// The text of its file. Its imported terrain is not a part of that.
impl Display for Map {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        for comment in &self.comments {
            writeln!(out, "{comment}")?;
        }
        writeln!(out, "{MAP_HEADING} {VERSION}")?;
        match self.generator() {
            Generator::Flat => writeln!(out, "land flat bare"),
            Generator::Meadow { seed } => writeln!(out, "land flat {seed}"),
            Generator::BareRolling { seed } => writeln!(out, "land rolling bare {seed}"),
            Generator::Rolling { seed } => writeln!(out, "land rolling {seed}"),
            Generator::BareIsland { seed } => writeln!(out, "land island bare {seed}"),
            Generator::Island { seed } => writeln!(out, "land island {seed}"),
            Generator::BareImported => writeln!(out, "land imported bare"),
            Generator::Imported { seed } => writeln!(out, "land imported {seed}"),
        }?;
        write_part(out, self.zones(), |out, (name, zone)| write_zone(out, name, zone))?;
        write_objects(out, self.objects())?;
        write_part(out, self.omissions(), write_omission)?;
        write_part(out, self.pieces(), write_piece)?;
        let rows = self.chunks().flat_map(|pos| {
            let rows = (0..).zip(self.raised_in(pos).chunks(64));
            rows.filter(|(_, row)| row.iter().any(|&cm| cm != 0)).map(move |(z, row)| (pos, z, row))
        });
        write_part(out, rows, write_row)
    }
}

/// The text of its file.
impl Display for Prefab {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        writeln!(out, "{PREFAB_HEADING} {VERSION}")?;
        write_objects(out, self.objects.iter())?;
        let mut pieces = Vec::from_iter(self.pieces.iter().map(|(slot, piece)| (*slot, piece)));
        pieces.sort_by_key(|(Slot { cell, part }, _)| (cell.y, cell.z, cell.x, *part));
        write_part(out, pieces.into_iter(), write_piece)
    }
}

/// A line for each, after a blank line if there are any.
fn write_part<T>(
    out: &mut Formatter,
    all: impl Iterator<Item = T>,
    write: impl Fn(&mut Formatter, T) -> fmt::Result,
) -> fmt::Result {
    for (index, one) in all.enumerate() {
        if index == 0 {
            writeln!(out)?;
        }
        write(out, one)?;
        writeln!(out)?;
    }
    Ok(())
}

fn write_objects<'a>(
    out: &mut Formatter,
    objects: impl Iterator<Item = &'a Object>,
) -> fmt::Result {
    let mut objects = Vec::from_iter(objects);
    objects.sort();
    write_part(out, objects.into_iter(), write_object)
}

fn write_object(out: &mut Formatter, object: &Object) -> fmt::Result {
    let Object { kind, id, stance, details } = object;
    let metres = |cm: i32| f64::from(cm) / 100.0;
    write!(out, "{} {id} {} {}", kind.word(), metres(stance.x_cm), metres(stance.z_cm))?;
    if let Some(y_cm) = stance.y_cm {
        write!(out, " --y {}", metres(y_cm))?;
    }
    for (option, number) in
        [("--turn", stance.turn_deg), ("--count", details.count), ("--level", details.level.into())]
    {
        if number > 0 {
            write!(out, " {option} {number}")?;
        }
    }
    for (item, count) in &details.holds {
        write!(out, " --holds {item} {count}")?;
    }
    if let Some(loot) = &details.loot {
        write!(out, " --loot {loot}")?;
    }
    write_properties(out, &details.properties)
}

fn write_zone(out: &mut Formatter, name: &str, zone: &MapZone) -> fmt::Result {
    let (centre, (half_m, is_round)) = (zone.area.centre(), zone.area.outline());
    if is_round {
        write!(out, "zone {name} circle {} {} {}", centre.x, centre.z, half_m.x)?;
    } else {
        write!(out, "zone {name} rectangle {} {} {} {}", centre.x, centre.z, half_m.x, half_m.y)?;
    }
    if let Some([lowest_m, highest_m]) = zone.area.heights_m() {
        write!(out, " --heights {lowest_m} {highest_m}")?;
    }
    for switch in &zone.switches {
        write!(out, " {}", switch.flag())?;
    }
    write_properties(out, &zone.properties)
}

fn write_properties(out: &mut Formatter, properties: &Properties) -> fmt::Result {
    let pair = |((key, text), (_, value))| match value {
        Property::Text(_) => format!("\"{key}\": {}", serde_json::Value::from(text)),
        Property::Flag(_) | Property::Number(_) => format!("\"{key}\": {text}"),
    };
    let pairs = Vec::from_iter(properties.as_typed().zip(properties.iter()).map(pair));
    if pairs.is_empty() { Ok(()) } else { write!(out, " {{{}}}", pairs.join(", ")) }
}

fn write_omission(out: &mut Formatter, omission: Omission) -> fmt::Result {
    let (what, point) = match omission {
        Omission::Ruin(pos) => ("ruin", pos.origin() + 32.0),
        Omission::Den(pos) => ("den", pos.origin() + 32.0),
        Omission::Scenery(plot) => ("scenery", plot.middle()),
    };
    write!(out, "without {what} {} {}", point.x, point.z)
}

fn write_piece(out: &mut Formatter, (slot, piece): (Slot, &MapPiece)) -> fmt::Result {
    let (cell, whole) = (slot.cell, Pattern::whole(piece.kind));
    write!(out, "{} {} {} {}", piece.kind.word(), cell.x, cell.y, cell.z)?;
    let turns = (0..4).find(|&turns| whole.turned(turns) == piece.pattern);
    match piece.kind {
        Kind::Wall if slot.part == Part::WestWall => write!(out, " {}", Facing::West.word())?,
        Kind::Wall | Kind::Ramp => {
            write!(out, " {}", Facing::North.turned(turns.unwrap_or(0)).word())?
        }
        Kind::Floor | Kind::Pyramid => {}
    }
    write!(out, " {}", piece.material)?;
    if turns.is_none() { write!(out, " {}", piece.pattern) } else { Ok(()) }
}

fn write_row(out: &mut Formatter, (pos, z, row): (ChunkPos, i32, &[i16])) -> fmt::Result {
    let first = row.iter().position(|&cm| cm != 0).expect("the row has a rise");
    let last = row.iter().rposition(|&cm| cm != 0).expect("the row has a rise");
    write!(out, "raise {} {}", pos.x * 64 + first as i32, pos.z * 64 + z)?;
    row[first..=last].iter().try_for_each(|cm| write!(out, " {cm}"))
}
