//! A chunk is saved in layers, so that only those that changed are written.

use super::format2::{self, ItemGroup, PieceGroup, SetAsideNames};
use super::{SaveContext, SaveState, SavedLayer, SetAside, items, land, pieces, props, things};
use crate::base::{ChunkPos, LocalSlot, Tick};
use crate::content::Content;
use crate::inventory::Stack;
use crate::world::items::Items;
use crate::world::layers::Layer;
use crate::world::ownership::ChunkOwnership;
use crate::world::pieces::Piece;
use crate::world::props::{Prop, PropEvent, PropId, Props};
use crate::world::scenery::Plot;
use crate::world::things::{ThingKey, Things};
use crate::world::{Chunk, Misfit, Residuals, World};
use std::collections::BTreeMap;
use std::sync::Arc;

/// The damage on one of a chunk's plots.
pub(crate) struct PlotRow {
    pub index: u8,
    pub damage: u16,
    pub regrows_at: Tick,
}

/// What a chunk's save holds that is set aside, and so is not in the world.
#[derive(Clone, Debug, Default)]
pub(crate) struct SetAsideRows {
    pub pieces: Arc<[PieceGroup]>,
    pub items: Arc<[ItemGroup]>,
    pub props: Arc<[format2::Prop]>,
    pub things_of_items: Arc<[format2::Thing]>,
    pub things_of_props: Arc<[format2::Thing]>,
}

impl SetAsideRows {
    /// Whether it has items or props.
    pub fn has_loose(&self) -> bool {
        !self.items.is_empty()
            || !self.props.is_empty()
            || !self.things_of_items.is_empty()
            || !self.things_of_props.is_empty()
    }

    fn piece_slots(&self) -> Arc<[LocalSlot]> {
        let slots = self.pieces.iter().flat_map(|group| &group.pieces).map(|piece| piece.slot);
        slots.filter(|&slot| slot < LocalSlot::COUNT).map(LocalSlot).collect()
    }
}

/// One layer as it was in one tick. Taking it is quick, and it can be encoded on any thread.
pub struct Capture {
    /// Its chunk.
    pub pos: ChunkPos,
    /// Which layer.
    pub layer: Layer,
    taken: Taken,
    kept: SetAsideRows,
}

enum Taken {
    Nothing,
    Ground(Vec<i16>),
    Pieces(Vec<(LocalSlot, Piece)>),
    Items(Items, Things),
    Scenery(Vec<PlotRow>),
    /// An empty list is stored too where the generator would put a ruin.
    Props(Vec<(PropId, Prop)>, Things, bool),
    Characters(Vec<format2::Resident>),
    Land(Arc<ChunkOwnership>),
}

impl Capture {
    pub(crate) fn new(
        pos: ChunkPos,
        layer: Layer,
        world: &World,
        save: &SaveState,
        regrows_at: impl Fn(u8) -> Tick,
    ) -> Self {
        let (chunk, held) = (world.chunk(pos), world.ownership.chunks.get(&pos));
        if let Some(held) =
            held.filter(|record| layer == Layer::Land && ***record != ChunkOwnership::default())
        {
            return Self {
                pos,
                layer,
                taken: Taken::Land(held.clone()),
                kept: SetAsideRows::default(),
            };
        }
        if let Some(rows) = save.characters.get(&pos).filter(|_| layer == Layer::Characters) {
            let taken = Taken::Characters(rows.values().cloned().collect());
            return Self { pos, layer, taken, kept: SetAsideRows::default() };
        }
        let taken = chunk.map_or(Taken::Nothing, |chunk| match layer {
            Layer::Land | Layer::Characters => Taken::Nothing,
            Layer::Ground if chunk.ground_hash() == 0 => Taken::Nothing,
            Layer::Ground => Taken::Ground(chunk.heights().all_moved_cm().to_vec()),
            Layer::Pieces => Taken::Pieces(chunk.pieces.iter().collect()),
            Layer::Items => Taken::Items(chunk.items.clone(), chunk.things.clone()),
            Layer::Scenery => Taken::Scenery(
                chunk
                    .scenery
                    .iter()
                    .map(|(&index, &damage)| PlotRow {
                        index,
                        damage,
                        regrows_at: regrows_at(index),
                    })
                    .collect(),
            ),
            Layer::Props => {
                Taken::Props(chunk.props.snapshot(), chunk.things.clone(), chunk.has_ruin())
            }
        });
        Self { pos, layer, taken, kept: save.set_aside.get(&pos).cloned().unwrap_or_default() }
    }

    /// Nothing if the layer is as the generator makes it.
    pub fn saved(self, context: &SaveContext) -> Option<SavedLayer> {
        fn joined<T: Clone>(mut live: Vec<T>, kept: &[T]) -> Option<Vec<T>> {
            live.extend_from_slice(kept);
            (!live.is_empty()).then_some(live)
        }
        let (content, set_aside) = (&*context.content, SetAsideNames::new());
        let mut layer = match self.taken {
            Taken::Nothing => return None,
            Taken::Land(held) => SavedLayer::Land(land::save(&held)),
            Taken::Ground(moved_cm) => SavedLayer::Ground(Residuals::of(&moved_cm).0),
            Taken::Pieces(all) => {
                SavedLayer::Pieces(joined(pieces::save(all, content), &self.kept.pieces)?)
            }
            Taken::Characters(rows) => SavedLayer::Characters(rows),
            Taken::Items(all, records) => {
                let groups = joined(items::save(&all, content), &self.kept.items)?;
                let mut things = things::save(&records, content, |key| {
                    let ThingKey::Item(key) = key else { return None };
                    Some((key.0.into(), &*content[all.get(key)?.stack.item].id))
                });
                things.extend_from_slice(&self.kept.things_of_items);
                SavedLayer::Items { groups, things, set_aside }
            }
            Taken::Scenery(plots) => {
                let save = |PlotRow { index, damage, regrows_at }| {
                    let kind = context.scenery_id(Plot::within(self.pos, index))?;
                    Some(format2::Plot {
                        index,
                        kind: kind.to_owned(),
                        damage,
                        regrows_at: regrows_at.0,
                    })
                };
                SavedLayer::Scenery(joined(plots.into_iter().filter_map(save).collect(), &[])?)
            }
            Taken::Props(all, records, has_ruin) => {
                let kinds = BTreeMap::from_iter(all.iter().map(|(id, prop)| (*id, prop.kind)));
                let mut things = things::save(&records, content, |key| {
                    let ThingKey::Prop(id) = key else { return None };
                    Some((id.0, &*content[*kinds.get(&id)?].id))
                });
                things.extend_from_slice(&self.kept.things_of_props);
                let is_stored = has_ruin || !things.is_empty();
                let live = all.into_iter().map(|(id, prop)| props::save(id, prop, content));
                let props = joined(live.collect(), &self.kept.props).or(is_stored.then(Vec::new))?;
                SavedLayer::Props { props, things, set_aside }
            }
        };
        let names = layer.names_to_set_aside(content);
        if let SavedLayer::Items { set_aside, .. } | SavedLayer::Props { set_aside, .. } =
            &mut layer
        {
            *set_aside = names;
        }
        Some(layer)
    }
}

impl SavedLayer {
    fn names_to_set_aside(&self, content: &Content) -> SetAsideNames {
        let mut set_aside = SetAside::default();
        set_aside.add_layer(self, content);
        set_aside.0.into_keys().collect()
    }

    /// Puts a resident layer into a world, or into the chunks that are being made for it.
    pub(crate) fn restore(
        self,
        pos: ChunkPos,
        world: &mut World,
        chunks: &mut BTreeMap<ChunkPos, Chunk>,
        save: &mut SaveState,
    ) -> Result<(), Misfit> {
        // These two are kept beside their chunk, and not in it.
        if let Self::Characters(rows) = self {
            save.characters.insert(pos, rows.into_iter().map(|row| (row.id, row)).collect());
            return Ok(());
        }
        if let Self::Land(saved) = self {
            world.ownership.chunks.insert(pos, land::restore(saved).into());
            return Ok(());
        }
        let chunk = chunks.entry(pos).or_insert_with(|| world.generate(pos));
        chunk.pristine = false;
        match self {
            Self::Ground(moves) => chunk.restore_moves(&Residuals(moves))?,
            Self::Pieces(groups) => {
                let pieces = pieces::restore(groups, chunk, world.content()).into();
                let rows = SetAsideRows { pieces, ..SetAsideRows::default() };
                if !rows.pieces.is_empty() {
                    chunk.absent.has_pieces = true;
                    chunk.absent.piece_slots = rows.piece_slots();
                    save.set_aside.insert(pos, rows);
                }
            }
            _ => return Err(Misfit),
        }
        Ok(())
    }
}

/// The layers of one chunk that are not resident, ready to be put back. Making this is the slow
/// part of loading, and can be done on any thread.
#[derive(Default)]
pub struct Loose {
    pub(crate) items: Items,
    pub(crate) plots: Vec<PlotRow>,
    pub(crate) props: Props,
    pub(crate) things: Things,
    pub(crate) kept: SetAsideRows,
    /// Whether anything has been set aside, or has come back, since they were written.
    pub(crate) has_come_or_gone: bool,
}

impl Loose {
    /// From the layers that the store has.
    pub fn new(
        pos: ChunkPos,
        layers: Vec<SavedLayer>,
        context: &SaveContext,
    ) -> Result<Self, Misfit> {
        let (content, mut loose) = (&*context.content, Self::default());
        for layer in layers {
            if let SavedLayer::Items { set_aside, .. } | SavedLayer::Props { set_aside, .. } =
                &layer
            {
                loose.has_come_or_gone |= *set_aside != layer.names_to_set_aside(content);
            }
            match layer {
                SavedLayer::Items { groups, things, .. } => {
                    let (items, kept) = items::restore(groups, pos, content);
                    (loose.items, loose.kept.items) = (items, kept.into());
                    loose.kept.things_of_items =
                        things::restore_of_items(things, &loose.items, &mut loose.things, content)
                            .into();
                }
                SavedLayer::Scenery(plots) => {
                    // What grows on a plot in place of something else has not been touched.
                    let is_same = |plot: &format2::Plot| {
                        let grows = context.scenery_id(Plot::within(pos, plot.index));
                        plot.index < Plot::PER_CHUNK && grows == Some(&plot.kind)
                    };
                    let plots = plots.into_iter().filter(is_same);
                    loose.plots = plots
                        .map(|plot| PlotRow {
                            index: plot.index,
                            damage: plot.damage,
                            regrows_at: Tick(plot.regrows_at),
                        })
                        .collect();
                }
                SavedLayer::Props { mut props, things, .. } => {
                    props.retain(|saved| !loose.add_prop(saved, content));
                    loose.kept.props = props.into();
                    loose.kept.things_of_props =
                        things::restore_of_props(things, &loose.props, &mut loose.things, content)
                            .into();
                }
                SavedLayer::Ground(_)
                | SavedLayer::Pieces(_)
                | SavedLayer::Land(_)
                | SavedLayer::Characters(_) => {
                    return Err(Misfit);
                }
            }
        }
        Ok(loose)
    }

    /// The stacks that lie there and have not expired by `now`, and those in chests.
    pub fn stacks(&self, now: Tick) -> [Vec<Stack>; 2] {
        let lasting =
            self.items.with_expiry().filter(|&(_, _, due_s)| due_s == 0 || due_s > now.second());
        let in_props = self.things.iter().flat_map(|(_, record)| record.stored.values().copied());
        [
            lasting.map(|(_, item, _)| item.stack).collect(),
            self.items.stored().chain(in_props).collect(),
        ]
    }

    fn add_prop(&mut self, saved: &format2::Prop, content: &Content) -> bool {
        let Some((id, prop)) = props::restore(saved, content) else { return false };
        self.props.apply(id, &PropEvent::Set(prop.into()), content).is_ok()
    }
}
