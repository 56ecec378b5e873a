//! Pieces, grouped by shape and material.

use crate::building::{Kind, LocalSlot, Piece, PieceEvent};
use crate::content::Content;
use crate::world::Chunk;
use crate::{PlayerId, Tick};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// A shape is named by its kind and its pattern, and each slot says which way that faces.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Group {
    kind: String,
    pattern: String,
    material: String,
    /// Slot, builder, the tick at which it is grown, damage, and whether its door is open.
    rows: Vec<(u32, PlayerId, Tick, u16, bool)>,
}

pub(super) fn save(mut pieces: Vec<(LocalSlot, Piece)>, content: &Content) -> Vec<Group> {
    let mut groups = BTreeMap::new();
    pieces.sort_unstable_by_key(|it| it.0.0);
    for (slot, piece) in pieces {
        let group = groups.entry((piece.shape.0, piece.material.0)).or_insert_with(|| Group {
            kind: content[piece.shape].kind.word().to_owned(),
            pattern: content[piece.shape].pattern.to_string(),
            material: content[piece.material].id.clone(),
            rows: Vec::new(),
        });
        group.rows.push((slot.0, piece.builder, piece.grown_at, piece.damage, piece.open));
    }
    groups.into_values().collect()
}

/// Returns those that the content has no id for, or whose slot has been built on since.
pub(super) fn restore(mut groups: Vec<Group>, chunk: &mut Chunk, content: &Content) -> Vec<Group> {
    groups.retain_mut(|group| {
        let kind = Kind::ALL.into_iter().find(|it| it.word() == group.kind);
        let (Some(kind), Ok(pattern), Some(material)) =
            (kind, group.pattern.parse(), content.material_id(&group.material))
        else {
            return true;
        };
        group.rows.retain(|&(slot, builder, grown_at, damage, open)| {
            let shape = content.shapes.find(kind, LocalSlot(slot).part(), pattern);
            let built = |shape| {
                PieceEvent::Built(Piece { shape, material, builder, grown_at, damage, open })
            };
            shape.is_none_or(|shape| {
                chunk.change_piece(LocalSlot(slot), built(shape), content).is_err()
            })
        });
        !group.rows.is_empty()
    });
    groups
}
