//! What a session has to show.

use ravelin_sim::building::{Piece, PieceEvent, Slot};
use ravelin_sim::content::ItemId;
use ravelin_sim::craters::Crater;
use ravelin_sim::items::ItemPos;
use ravelin_sim::props::{Fragments, Placed};
use ravelin_sim::scenery::Plot;
use ravelin_sim::weapons::{Effect, Impact, ProjectileKind};
use ravelin_sim::world::ChunkPos;
use ravelin_sim::{CharacterId, Parcel, Refusal};

/// Something that a window should show.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum News {
    /// A chunk came, went, or was replaced.
    #[doc(hidden)]
    Chunk(ChunkPos),
    /// The server changed a piece. This has what the slot held before.
    Piece(Slot, PieceEvent, Option<Piece>),
    /// Pieces fell, nearest to the cut first.
    Fell(Vec<(Slot, Piece)>),
    /// The server changed an item.
    #[doc(hidden)]
    Item(ItemPos),
    /// The server changed what grows on a plot.
    #[doc(hidden)]
    Scenery(Plot),
    /// What grew on a plot is gone.
    #[doc(hidden)]
    Felled(Plot),
    /// The server dug or filled the ground. This comes once for each chunk that changed.
    #[doc(hidden)]
    Crater(ChunkPos, Crater),
    /// Some of a chunk's ground is back as it began.
    #[doc(hidden)]
    Mended(ChunkPos),
    /// Some of a chunk's ground has other heights, between two corners.
    #[doc(hidden)]
    Sculpted(ChunkPos, [ravelin_sim::glam::Vec3; 2]),
    /// Some fragments of a prop, or a whole work, broke into debris that is only drawn.
    #[doc(hidden)]
    Crumbled(Box<Placed>, Fragments),
    /// A shot, a hit or a death. This player's own shots come at once, the rest from the server.
    #[doc(hidden)]
    Effect(Effect),
    /// A projectile met something, at the moment when that should show.
    #[doc(hidden)]
    Impact(ProjectileKind, Impact),
    /// The content, the world or the whole session is new, so whatever was drawn is out of date.
    Restarted,
    /// Any player died, or a monster that this one killed.
    #[non_exhaustive]
    Died {
        /// Who.
        victim: CharacterId,
        /// The other character who did it.
        by: Option<CharacterId>,
        /// What they shot with.
        weapon: Option<ItemId>,
    },
    /// The player has reached a level.
    Levelled(u8),
    /// A line of chat from a player, or from the server.
    Chat(Option<ravelin_sim::Name>, String),
    /// Something to tell the player, which no picture does.
    #[doc(hidden)]
    Remark(&'static str),
    /// An action or a message was refused, here or by the server.
    Refused(Refusal),
    /// A game's own message. Take it out with [`Parcel::read`].
    Message(Parcel),
}

/// The news that has not been taken yet. A client with no window keeps none.
pub(crate) struct NewsFeed {
    kept: Option<Vec<News>>,
}

impl NewsFeed {
    pub fn new(is_kept: bool) -> Self {
        Self { kept: is_kept.then(|| vec![News::Restarted]) }
    }

    /// Whether news that is costly to work out is worth it.
    pub fn is_kept(&self) -> bool {
        self.kept.is_some()
    }

    pub fn push(&mut self, news: News) {
        if let Some(kept) = &mut self.kept {
            kept.push(news);
        }
    }

    /// Replaces all with [`News::Restarted`], because the rest has the old content's numbers.
    pub fn restart(&mut self) {
        *self = Self::new(self.is_kept());
    }

    pub fn take(&mut self) -> Vec<News> {
        self.kept.as_mut().map(std::mem::take).unwrap_or_default()
    }
}
