//! The parts of a chunk that change, and are saved, apart from each other.

use crate::world::ChunkEvent;
use crate::world::things::ThingKey;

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
    Characters = 6,
}

impl Layer {
    /// In the order of their numbers.
    pub const ALL: [Self; 7] = [
        Self::Ground,
        Self::Pieces,
        Self::Items,
        Self::Scenery,
        Self::Props,
        Self::Land,
        Self::Characters,
    ];

    /// Whether it stays in memory with nobody near, so that a search for ground never waits.
    pub fn is_resident(self) -> bool {
        matches!(self, Self::Ground | Self::Pieces | Self::Land | Self::Characters)
    }
}

/// A set of layers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Layers(pub(crate) u8);

impl Layers {
    pub(crate) const LOOSE: Self = Self(0b11100);
    /// All that a generated ruin can be in.
    pub(crate) const RUIN: Self = Self(0b11111);
    pub(crate) const ALL: Self = Self((1 << Layer::ALL.len()) - 1);
    pub(crate) const CHARACTERS: Self = Self(1 << Layer::Characters as u8);
    pub(crate) const LAND: Self = Self(1 << Layer::Land as u8);

    pub(crate) fn of(event: &ChunkEvent) -> Self {
        let layer = match event {
            ChunkEvent::Crater(_) | ChunkEvent::Mended(_) | ChunkEvent::Patched(_) => Layer::Ground,
            // A record is saved beside its thing.
            ChunkEvent::Shown(key, _) | ChunkEvent::Recorded(key, _) => match key {
                ThingKey::Item(_) => Layer::Items,
                ThingKey::Prop(_) => Layer::Props,
            },
            ChunkEvent::Piece(..) | ChunkEvent::Fell(_) => Layer::Pieces,
            ChunkEvent::Item(..) => Layer::Items,
            ChunkEvent::Scenery(..) | ChunkEvent::Planted(..) => Layer::Scenery,
            ChunkEvent::Prop(..) => Layer::Props,
        };
        Self(1 << layer as u8)
    }

    pub(crate) fn iter(self) -> impl Iterator<Item = Layer> {
        Layer::ALL.into_iter().filter(move |&layer| self.0 >> layer as u8 & 1 == 1)
    }
}
