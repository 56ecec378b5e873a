//! Reads a row of any format as one of the current format.

use super::{Legend, SaveContext, format1, format2};
use crate::base::ChunkPos;
use crate::content::props::Fragments;
use crate::content::terrain::Habitat;
use crate::content::{Content, ContentFile, Numbered, OldNumbering};
use crate::state::decode;
use crate::world::scenery::Plot;

/// A world's own row from its postcard, or `None` if that is not one.
pub fn read_world(format: u8, bytes: &[u8]) -> Option<format2::World> {
    if format > 1 {
        return decode(bytes);
    }
    let format1::World { generator_version, terrain, tick, next_prop, state } = decode(bytes)?;
    let terrain = match terrain {
        format1::Terrain::Flat => format2::Terrain::Flat,
        format1::Terrain::Rolling { seed } => format2::Terrain::Rolling { seed },
        format1::Terrain::Imported { seed } => format2::Terrain::Imported { seed },
    };
    Some(format2::World {
        generator_version,
        terrain,
        tick,
        next_prop,
        state,
        checked_with: None,
        is_disposable: false,
        is_of_editor: false,
        maker: None,
        resets: 0,
        loot_salt: 0,
    })
}

/// A world's origin from its postcard, or `None` if that is not one. Format 1 has only terrain.
pub fn read_origin(format: u8, bytes: &[u8]) -> Option<format2::Origin> {
    if format > 1 {
        return decode(bytes);
    }
    Some(format2::Origin { relief: Some(decode(bytes)?), map: None })
}

/// A character from its postcard, or `None` if that is not one. One of format 1 is rested.
pub fn read_character(format: u8, bytes: &[u8]) -> Option<format2::Character> {
    if format > 1 {
        return decode(bytes);
    }
    let format1::Character { health, shield, stacks, counters, state } = decode(bytes)?;
    Some(format2::Character { health, shield, stacks, counters, state, body: Default::default() })
}

/// A place from its postcard, or `None` if that is not one. In format 1 everyone stood still.
pub fn read_place(format: u8, bytes: &[u8]) -> Option<format2::Place> {
    if format > 1 {
        return decode(bytes);
    }
    let format1::Place { position, bed } = decode(bytes)?;
    Some(format2::Place {
        position,
        bed,
        motion: Default::default(),
        remains: None,
        vehicle: None,
        cargo: Vec::new(),
        resets: 0,
    })
}

/// A layer from its postcard, or `None` if that is not one.
pub fn read_layer(
    format: u8,
    bytes: &[u8],
    chunk: ChunkPos,
    context: &SaveContext,
) -> Option<format2::Layer> {
    if format > 1 {
        return decode(bytes);
    }
    let set_aside = format2::SetAsideNames::new();
    Some(match decode(bytes)? {
        format1::Layer::Ground(moves) => format2::Layer::Ground(moves),
        format1::Layer::Pieces(groups) => format2::Layer::Pieces(groups),
        format1::Layer::Items(groups) => {
            format2::Layer::Items { groups, things: Vec::new(), set_aside }
        }
        format1::Layer::Scenery(plots) => {
            let plots = plots.into_iter().filter_map(|plot| name_plot(plot, chunk, context));
            format2::Layer::Scenery(plots.collect())
        }
        format1::Layer::Props(props) => {
            let props = props.into_iter().map(|prop| sign_prop(prop, &context.legend)).collect();
            format2::Layer::Props { props, things: Vec::new(), set_aside }
        }
        format1::Layer::Land(land) => format2::Layer::Land(land),
    })
}

/// `None` if nothing grew there.
fn name_plot(plot: format1::Plot, chunk: ChunkPos, context: &SaveContext) -> Option<format2::Plot> {
    let format1::Plot { index, damage, regrows_at } = plot;
    let lot = context.generator.lot(Plot::within(chunk, index))?;
    let grew = lot.choose(&context.legend.scenery, |growth| match lot.habitat {
        Habitat::Meadow => growth.meadow,
        Habitat::Forest => growth.forest,
        Habitat::Rocky => growth.rocky,
        // No world of format 1 is an island.
        _ => 0,
    })?;
    Some(format2::Plot { index, kind: grew.id.clone(), damage, regrows_at })
}

fn sign_prop(prop: format1::Prop, legend: &Legend) -> format2::Prop {
    let is_broken = !Fragments(prop.fragments.clone()).is_whole();
    let fracture = legend.fractures.get(&prop.kind).copied().filter(|_| is_broken);
    format2::Prop { prop, fracture }
}

impl OldNumbering for Legend {
    fn id(&self, table: &str, number: usize) -> Option<&str> {
        self.ids.get(table)?.get(number).map(String::as_str)
    }
}

/// The name of every stock file that is newer than format 1 starts with this.
const NEWER_STOCK_FILES: &str = "stock ";

impl Legend {
    /// For a world of format 1 that is opened with some content. That format does not say which
    /// content wrote it, so this takes it to be the same, as the version that wrote it did.
    pub fn of(content: &Content) -> Self {
        // Stock content has grown since, which moves a mod's numbers, and those of every work.
        let is_old = |file: &ContentFile| !file.name.starts_with(NEWER_STOCK_FILES);
        let old_ids = |table: Numbered| match table {
            Numbered::Item => content.ids_in_files(&["item"], is_old),
            Numbered::Prop => content.ids_in_files(&["prop", "work"], is_old),
            Numbered::Monster => content.ids_in_files(&["monster"], is_old),
            Numbered::Effect => Vec::new(),
            _ => table.ids(content),
        };
        let ids = Numbered::ALL.map(|table| (table.word().to_owned(), old_ids(table)));
        let fractures = content
            .props()
            .filter_map(|(_, prop)| Some((prop.id.clone(), prop.fracture()?.signature())));
        let scenery = content.scenery().map(|kind| format2::Growth {
            id: kind.id.clone(),
            meadow: kind.weight(Habitat::Meadow),
            forest: kind.weight(Habitat::Forest),
            rocky: kind.weight(Habitat::Rocky),
        });
        Self { ids: ids.into(), fractures: fractures.collect(), scenery: scenery.collect() }
    }

    /// For a world of format 1 that is first opened later than another of its database, whose legend
    /// this is. The content may have changed since then, so this one is the better witness, unless it
    /// has ids that the content lacks: then the two worlds have different mods.
    pub fn adapted_to(self, content: &Content) -> Self {
        let mut own = Self::of(content);
        let has_all = |(table, ids): (&String, &Vec<String>)| {
            own.ids.get(table).is_some_and(|known| ids.iter().all(|id| known.contains(id)))
        };
        if !self.ids.iter().all(has_all) {
            return own;
        }
        for (table, mut ids) in self.ids {
            let newer = own.ids.remove(&table).unwrap_or_default();
            let added = Vec::from_iter(newer.into_iter().filter(|id| !ids.contains(id)));
            ids.extend(added);
            own.ids.insert(table, ids);
        }
        own.fractures.extend(self.fractures);
        Self { scenery: self.scenery, ..own }
    }
}
