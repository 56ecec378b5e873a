//! A chunk's events on the wire. In a battle they are half of what a client is sent, and nearly all are
//! of four kinds, so those have short forms.

use ravelin_sim::building::{LocalSlot, MaterialId, Piece, PieceEvent, ShapeId};
use ravelin_sim::world::ChunkEvent;
use ravelin_sim::{PlayerId, Tick};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use std::borrow::Cow;

#[derive(Serialize, Deserialize)]
enum Short<'a> {
    /// With no damage, and any door shut.
    Built(LocalSlot, ShapeId, MaterialId, PlayerId, Tick),
    Damaged(LocalSlot, u16),
    Destroyed(LocalSlot),
    Fell(LocalSlot),
    Other(Cow<'a, ChunkEvent>),
}

fn shorten(event: &ChunkEvent) -> Short<'_> {
    match *event {
        ChunkEvent::Piece(slot, PieceEvent::Built(piece)) if piece.damage == 0 && !piece.open => {
            Short::Built(slot, piece.shape, piece.material, piece.builder, piece.grown_at)
        }
        ChunkEvent::Piece(slot, PieceEvent::Damaged(damage)) => Short::Damaged(slot, damage),
        ChunkEvent::Piece(slot, PieceEvent::Destroyed) => Short::Destroyed(slot),
        ChunkEvent::Fell(slot) => Short::Fell(slot),
        _ => Short::Other(Cow::Borrowed(event)),
    }
}

fn lengthen(short: Short) -> ChunkEvent {
    match short {
        Short::Built(slot, shape, material, builder, grown_at) => {
            let mut piece = Piece::new(shape, material);
            (piece.builder, piece.grown_at) = (builder, grown_at);
            ChunkEvent::Piece(slot, PieceEvent::Built(piece))
        }
        Short::Damaged(slot, damage) => ChunkEvent::Piece(slot, PieceEvent::Damaged(damage)),
        Short::Destroyed(slot) => ChunkEvent::Piece(slot, PieceEvent::Destroyed),
        Short::Fell(slot) => ChunkEvent::Fell(slot),
        Short::Other(event) => event.into_owned(),
    }
}

pub(crate) fn serialize<S: Serializer>(events: &[ChunkEvent], out: S) -> Result<S::Ok, S::Error> {
    out.collect_seq(events.iter().map(shorten))
}

pub(crate) fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<Vec<ChunkEvent>, D::Error> {
    Ok(Vec::<Short>::deserialize(from)?.into_iter().map(lengthen).collect())
}
