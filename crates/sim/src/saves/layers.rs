//! A chunk is saved in layers, so that only those that changed are written.

use super::{items, pieces};
use crate::building::{LocalSlot, Piece};
use crate::content::Content;
use crate::items::Items;
use crate::land::Holdings;
use crate::props::{Fragments, Pose, Prop, PropEvent, PropId, Props};
use crate::world::{Chunk, ChunkEvent, ChunkPos, Misfit, Residuals};
use crate::{PlayerId, Stack, Tick, World};
use serde::{Deserialize, Serialize};
use std::sync::Arc;

/// One part of a chunk. Its number is stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[allow(missing_docs)]
pub enum Layer {
    Ground = 0,
    Pieces = 1,
    Items = 2,
    Scenery = 3,
    Props = 4,
    Land = 5,
}

impl Layer {
    /// In the order of their numbers.
    pub const ALL: [Self; 6] =
        [Self::Ground, Self::Pieces, Self::Items, Self::Scenery, Self::Props, Self::Land];

    /// Whether it stays in memory with nobody near, so that a search for ground never waits.
    pub fn is_resident(self) -> bool {
        matches!(self, Self::Ground | Self::Pieces | Self::Land)
    }
}

/// A set of layers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Layers(pub(crate) u8);

impl Layers {
    pub(crate) const LOOSE: Self = Self(0b11100);
    pub(crate) const LAND: Self = Self(1 << Layer::Land as u8);

    pub(crate) fn of(event: &ChunkEvent) -> Self {
        let layer = match event {
            ChunkEvent::Crater(_) => Layer::Ground,
            ChunkEvent::Piece(..) | ChunkEvent::Fell(_) => Layer::Pieces,
            ChunkEvent::Item(..) => Layer::Items,
            ChunkEvent::Scenery(..) => Layer::Scenery,
            ChunkEvent::Prop(..) => Layer::Props,
        };
        Self(1 << layer as u8)
    }

    pub(crate) fn iter(self) -> impl Iterator<Item = Layer> {
        Layer::ALL.into_iter().filter(move |&it| self.0 >> it as u8 & 1 == 1)
    }
}

/// Id, type, pose, fragments, damage, builder, and whether it is rooted and whether moving.
type PropRow = (PropId, String, Pose, Fragments, u16, PlayerId, bool, bool);
/// Plot, damage, and when it is whole again.
pub(crate) type PlotRow = (u8, u16, Tick);

/// One layer as it is stored.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SavedLayer(Body);

#[derive(Clone, Debug, Serialize, Deserialize)]
enum Body {
    Ground(Residuals),
    Pieces(Vec<pieces::Group>),
    Items(Vec<items::Group>),
    Scenery(Vec<PlotRow>),
    Props(Vec<PropRow>),
    Land(Arc<Holdings>),
}

/// What a chunk's save holds that is not in the world, because the content lacks its id.
#[derive(Clone, Debug, Default)]
pub(crate) struct Kept {
    pub pieces: Arc<[pieces::Group]>,
    pub items: Arc<[items::Group]>,
    pub props: Arc<[PropRow]>,
}

/// One layer as it was in one tick. Taking it is quick, and it can be encoded on any thread.
pub struct Capture {
    /// Its chunk.
    pub pos: ChunkPos,
    /// Which layer.
    pub layer: Layer,
    taken: Taken,
    kept: Kept,
}

enum Taken {
    Nothing,
    Ground(Vec<i16>),
    Pieces(Vec<(LocalSlot, Piece)>),
    Items(Items),
    Scenery(Vec<PlotRow>),
    /// An empty list is stored too where the generator would put a ruin.
    Props(Vec<(PropId, Prop)>, bool),
    Land(Arc<Holdings>),
}

impl Capture {
    pub(crate) fn new(
        pos: ChunkPos,
        layer: Layer,
        world: &World,
        regrows_at: impl Fn(u8) -> Tick,
    ) -> Self {
        let (chunk, held) = (world.chunk(pos), world.tenure.chunks.get(&pos));
        if let Some(held) = held.filter(|it| layer == Layer::Land && ***it != Holdings::default()) {
            return Self { pos, layer, taken: Taken::Land(held.clone()), kept: Kept::default() };
        }
        let taken = chunk.map_or(Taken::Nothing, |chunk| match layer {
            Layer::Land => Taken::Nothing,
            Layer::Ground if chunk.ground_hash() == 0 => Taken::Nothing,
            Layer::Ground => Taken::Ground(chunk.heights().all_moved_cm().to_vec()),
            Layer::Pieces => Taken::Pieces(chunk.pieces.iter().collect()),
            Layer::Items => Taken::Items(chunk.items.clone()),
            Layer::Scenery => Taken::Scenery(
                chunk.scenery.iter().map(|(&at, &damage)| (at, damage, regrows_at(at))).collect(),
            ),
            Layer::Props => Taken::Props(chunk.props.snapshot(), chunk.has_ruin()),
        });
        Self { pos, layer, taken, kept: chunk.map(|it| it.kept.clone()).unwrap_or_default() }
    }

    /// Nothing if the layer is as the generator makes it.
    pub fn saved(self, content: &Content) -> Option<SavedLayer> {
        fn joined<T: Clone>(mut live: Vec<T>, kept: &[T]) -> Option<Vec<T>> {
            live.extend_from_slice(kept);
            (!live.is_empty()).then_some(live)
        }
        let body = match self.taken {
            Taken::Nothing => None,
            Taken::Land(held) => Some(Body::Land(held)),
            Taken::Ground(moved_cm) => Some(Body::Ground(Residuals::of(&moved_cm))),
            Taken::Pieces(all) => {
                joined(pieces::save(all, content), &self.kept.pieces).map(Body::Pieces)
            }
            Taken::Items(all) => {
                joined(items::save(&all, content), &self.kept.items).map(Body::Items)
            }
            Taken::Scenery(plots) => joined(plots, &[]).map(Body::Scenery),
            Taken::Props(all, has_ruin) => {
                let row = |(id, it): (PropId, Prop)| {
                    (
                        id,
                        content[it.kind].id.clone(),
                        it.pose,
                        it.fragments,
                        it.damage,
                        it.builder,
                        it.rooted,
                        it.moving,
                    )
                };
                joined(all.into_iter().map(row).collect(), &self.kept.props)
                    .or(has_ruin.then(Vec::new))
                    .map(Body::Props)
            }
        };
        body.map(SavedLayer)
    }
}

impl SavedLayer {
    /// The one layer that is kept beside its chunk, and not in it.
    pub(crate) fn holdings(&self) -> Option<Arc<Holdings>> {
        if let Body::Land(held) = &self.0 { Some(held.clone()) } else { None }
    }

    /// Puts a resident layer into its chunk.
    pub(crate) fn restore(self, chunk: &mut Chunk, content: &Content) -> Result<(), Misfit> {
        match self.0 {
            Body::Ground(moves) => chunk.restore_moves(&moves)?,
            Body::Pieces(groups) => {
                chunk.kept.pieces = pieces::restore(groups, chunk, content).into()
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
    pub(crate) kept: Kept,
}

impl Loose {
    /// From the layers that the store has.
    pub fn new(pos: ChunkPos, layers: Vec<SavedLayer>, content: &Content) -> Result<Self, Misfit> {
        let mut loose = Self::default();
        for SavedLayer(body) in layers {
            match body {
                Body::Items(groups) => {
                    let (items, kept) = items::restore(groups, pos, content);
                    (loose.items, loose.kept.items) = (items, kept.into());
                }
                Body::Scenery(plots) => loose.plots = plots,
                Body::Props(mut rows) => {
                    rows.retain(|row| !loose.add_prop(row.clone(), content));
                    loose.kept.props = rows.into();
                }
                Body::Ground(_) | Body::Pieces(_) | Body::Land(_) => return Err(Misfit),
            }
        }
        Ok(loose)
    }

    /// The stacks that lie there and have not expired by `now`, and those in chests.
    pub fn stacks(&self, now: Tick) -> [Vec<Stack>; 2] {
        let lasting = self.items.with_expiry().filter(|it| it.2 == 0 || it.2 > now.second());
        [lasting.map(|it| it.1.stack).collect(), self.items.stored().collect()]
    }

    fn add_prop(&mut self, row: PropRow, content: &Content) -> bool {
        let (id, kind, pose, fragments, damage, builder, rooted, moving) = row;
        let set = |kind| {
            PropEvent::Set(Prop { kind, pose, fragments, damage, builder, rooted, moving }.into())
        };
        content
            .prop_kind(&kind)
            .is_some_and(|kind| self.props.apply(id, &set(kind), content).is_ok())
    }
}
