//! Writes what stands in a chunk down as a map's entries.

use super::Chunk;
use super::items::ItemPos;
use super::map::{Details, MapEntry, MapPiece, Object, ObjectKind, Stance};
use super::things::ThingKey;
use crate::content::Content;
use crate::inventory::Stack;
use glam::Vec3;

impl Chunk {
    /// Its pieces, its items and its props, as if all were undamaged. Debris is left out.
    pub(crate) fn transcribe(&self, content: &Content) -> Vec<MapEntry> {
        let pos = self.pos();
        let mut entries = Vec::new();
        for (slot, piece) in self.pieces.iter() {
            entries.push(MapEntry::Piece(slot.within(pos), MapPiece::of(piece, content)));
        }
        for (key, item) in self.items.iter() {
            let level = ItemPos { chunk: pos, key }.level();
            let turn_deg = item.turn.map_or(0.0, |turn| f32::from(turn) * 360.0 / 256.0);
            let raised_m = item.raised_m();
            let stance =
                Stance::new(level.with_y(raised_m.unwrap_or(0.0)), raised_m.is_some(), turn_deg);
            let kind = if item.is_placed() { ObjectKind::Placed } else { ObjectKind::Item };
            let stored = (0..item.storage(content)).filter_map(|slot| self.items.slot(key, slot));
            let mut object = Object::new(kind, &content[item.stack.item].id, stance);
            object.details = holding(stored, content);
            if !item.is_placed() && item.stack.count > 1 {
                object.details.count = item.stack.count;
            }
            entries.push(MapEntry::Object(object));
        }
        for placed in self.props() {
            let record = self.things.get(ThingKey::Prop(placed.id));
            let (prop, foot) = (&placed.prop, placed.pose.position());
            if !prop.fragments.is_whole() && !record.is_some_and(|record| record.shown.is_original)
            {
                continue;
            }
            let is_raised = foot.y > self.ground().height(foot.x, foot.z) + 0.05 && !prop.rooted;
            let right = placed.pose.rotation() * Vec3::X;
            let stance = Stance::new(foot, is_raised, libm::atan2f(right.z, right.x).to_degrees());
            let stored = record.into_iter().flat_map(|record| record.stored.values().copied());
            let mut object = Object::new(ObjectKind::Prop, &content[prop.kind].id, stance);
            object.details = holding(stored, content);
            entries.push(MapEntry::Object(object));
        }
        entries
    }
}

fn holding(stacks: impl Iterator<Item = Stack>, content: &Content) -> Details {
    let holds = stacks.map(|stack| (content[stack.item].id.as_str().into(), stack.count));
    Details { holds: holds.collect(), ..Details::default() }
}
