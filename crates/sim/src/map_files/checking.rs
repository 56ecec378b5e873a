//! Finds what is wrong with a map or a prefab under some content, and on which line.

use super::reading::{Line, for_each_line};
use super::{LineMistake, MAP_HEADING, PREFAB_HEADING};
use crate::base::Slot;
use crate::content::Content;
use crate::content::props::MAX_RUIN_PROPS;
use crate::world::map::{Map, MapEntry, MapPiece, Object, ObjectKind, Prefab, Prefabs};
use crate::world::props::MOST_RUIN_CELLS;
use crate::world::{Generator, Origin, World};
use rustc_hash::FxHashSet;
use std::sync::Arc;

/// The lines of a map's file that name what the content lacks.
pub fn check_map(text: &str, content: &Content) -> Vec<LineMistake> {
    check_entries(text, MAP_HEADING, |entry| check_entry(entry, content))
}

/// The same for a prefab's file.
pub fn check_prefab(text: &str, content: &Content) -> Vec<LineMistake> {
    check_entries(text, PREFAB_HEADING, |entry| check_entry(entry, content))
}

/// The lines of the pieces that would fall as a world starts from a map. `text` is its file.
pub fn falling_pieces(map: &Arc<Map>, text: &str, content: &Arc<Content>) -> Vec<LineMistake> {
    let origin =
        Origin { relief: map.relief().cloned(), map: Some(map.clone()), ..Origin::default() };
    let fallen = fall(World::whole(content.clone(), map.generator(), origin), map.pieces());
    check_entries(text, MAP_HEADING, |entry| match entry {
        MapEntry::Piece(slot, _) if fallen.contains(slot) => {
            Err("nothing holds this piece up, so it falls as a world starts".to_owned())
        }
        _ => Ok(()),
    })
}

/// For each ruin whose prefab the generator could not use, its id and the cause.
pub fn check_ruins(content: &Arc<Content>, prefabs: &Prefabs) -> Vec<(String, String)> {
    let mut mistakes = Vec::new();
    for ruin in content.ruins() {
        let Some(id) = ruin.prefab.as_deref() else { continue };
        let cause = match prefabs.get(id) {
            Some(prefab) => {
                check_ruin(prefab, content).err().map(|cause| format!("{id:?} {cause}"))
            }
            None => Some(format!("there is no prefab {id:?}")),
        };
        mistakes.extend(cause.map(|cause| (ruin.id.clone(), cause)));
    }
    mistakes
}

fn check_ruin(prefab: &Prefab, content: &Arc<Content>) -> Result<(), String> {
    let [low, high] = prefab.span();
    let props = prefab.objects.iter().filter(|object| object.kind == ObjectKind::Prop);
    let is_filled = |prop: &Object| !prop.details.holds.is_empty() || prop.details.loot.is_some();
    let yard = World::whole(content.clone(), Generator::Flat, Origin::default());
    if (high - low).with_y(0).max_element() > MOST_RUIN_CELLS {
        Err(format!("is over {MOST_RUIN_CELLS} cells wide"))
    } else if props.clone().count() > MAX_RUIN_PROPS {
        Err(format!("has over {MAX_RUIN_PROPS} props"))
    } else if props.clone().any(is_filled) {
        Err("has a prop that holds items, as only a ruin's chests can".to_owned())
    } else if prefab.objects.iter().any(|object| object.kind == ObjectKind::Character) {
        Err("has a character, which no ruin can".to_owned())
    } else if !fall(yard, prefab.pieces.iter().map(|(slot, piece)| (*slot, piece))).is_empty() {
        Err("has pieces that level ground would not hold up".to_owned())
    } else {
        Ok(())
    }
}

/// The slots of those of some pieces that fall in a world.
fn fall<'a>(
    mut world: World,
    pieces: impl Iterator<Item = (Slot, &'a MapPiece)>,
) -> FxHashSet<Slot> {
    let pieces = MapPiece::known(pieces, world.content());
    world.build_all(&pieces).into_iter().map(|(slot, _)| slot).collect()
}

fn check_entries(
    text: &str,
    heading: &str,
    check: impl Fn(&MapEntry) -> Result<(), String>,
) -> Vec<LineMistake> {
    let take = |line| if let Line::Entry(entry) = line { check(&entry) } else { Ok(()) };
    for_each_line(text, heading, take).err().unwrap_or_default()
}

fn check_entry(entry: &MapEntry, content: &Content) -> Result<(), String> {
    match entry {
        MapEntry::Piece(_, piece) if content.material_id(&piece.material).is_none() => {
            Err(format!("there is no material {:?}", piece.material))
        }
        MapEntry::Piece(slot, piece) if piece.piece(slot.part, content).is_none() => {
            Err(format!("no shape is the {} {}", piece.kind.word(), piece.pattern))
        }
        MapEntry::Object(object) => object.check_against(content),
        _ => Ok(()),
    }
}
