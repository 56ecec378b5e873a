//! Notes who places and who destroys, and answers an operator who asks.

use super::Realm;
use super::combat::Source;
use crate::building::{PieceEvent, Slot};
use crate::items::{ItemEvent, ItemPos};
use crate::land::{Loss, Trespass, Verb, is_barred};
use crate::props::{PropId, WorkChange};
use crate::world::ChunkPos;
use crate::{Change, CharacterId, PlayerId};
use glam::{Vec3, Vec3Swizzles};
use std::collections::BTreeMap;

/// Whose a thing is, its id, and where it is.
type Thing = (PlayerId, String, Vec3);

impl Realm {
    /// What players have made within at most 64 m of an (x, z), as counts by maker and id, and what
    /// has been lost there, newest first. Of what is not loaded, works are left out and placed
    /// items are called "item".
    #[doc(hidden)]
    pub fn history(
        &self,
        centre: Vec3,
        radius_m: f32,
    ) -> (BTreeMap<(PlayerId, String), u32>, Vec<Loss>) {
        let (scene, reach) = (self.world.scene(), Vec3::new(radius_m, 1000.0, radius_m));
        let (mut things, mut losses) = (Vec::new(), Vec::new());
        scene.pieces_near(centre - reach, centre + reach, |slot, _| {
            things.extend(self.piece_at(slot))
        });
        scene.props_near(centre - reach, centre + reach, |it| things.extend(self.work(it.id)));
        for chunk in ChunkPos::of_point(centre).square(1) {
            let Some(held) = self.world.tenure.chunks.get(&chunk) else { continue };
            things.extend(
                held.placed.keys().filter_map(|&key| self.placed_at(ItemPos { chunk, key })),
            );
            losses.extend(held.losses.iter().rev().cloned());
        }
        let (is_near, mut made) =
            (|it: Vec3| it.xz().distance(centre.xz()) <= radius_m, BTreeMap::new());
        for (owner, what, _) in things.into_iter().filter(|it| is_near(it.2)) {
            *made.entry((owner, what)).or_default() += 1;
        }
        losses.retain(|it| is_near(it.point));
        losses.sort_by_key(|it| std::cmp::Reverse(it.at));
        (made, losses)
    }

    pub(super) fn is_claimed_against(
        &self,
        source: Option<Source>,
        point: Vec3,
        trespass: Trespass,
    ) -> bool {
        let Some(Source { by, .. }) = source else { return false };
        let is_friend = |owner| {
            self.character(by).is_some_and(|it| it.player == owner || it.allies.contains(&owner))
        };
        is_barred(&self.world, Some(self), is_friend, point, trespass)
    }

    /// Before the change is made.
    pub(super) fn note_change(&mut self, who: CharacterId, change: &Change) {
        let Some(player) = self.character(who).map(|it| it.player) else { return };
        let (verb, thing) = match *change {
            Change::Item(pos, ItemEvent::Added(item)) if item.is_placed() => {
                return self.world.note_placer(pos, player);
            }
            Change::Piece(slot, PieceEvent::Destroyed) => (Verb::Destroyed, self.piece_at(slot)),
            Change::Work(_, WorkChange::Dismantled(id)) => (Verb::Destroyed, self.work(id)),
            Change::Item(pos, ItemEvent::Removed) => (Verb::Took, self.placed_at(pos)),
            Change::Item(pos, ItemEvent::Stored(..)) => (Verb::ReachedInto, self.placed_at(pos)),
            Change::Ground(crater) => {
                let (reach, mut above) = (Vec3::splat(crater.radius_m()), None);
                let centre =
                    crater.centre().with_y(self.world.ground(crater.centre().x, crater.centre().z));
                self.world.scene().pieces_near(centre - reach, centre + reach, |slot, it| {
                    above = above.or((it.builder != player).then_some(slot))
                });
                (Verb::DugUnder, above.and_then(|it| self.piece_at(it)))
            }
            _ => return,
        };
        self.note_loss(who, verb, thing);
    }

    /// Does something that may destroy a work, and notes it if it does.
    pub(super) fn minding_work(
        &mut self,
        source: Option<Source>,
        id: PropId,
        deed: impl FnOnce(&mut Self),
    ) {
        let before = self.work(id);
        deed(self);
        if let Some(source) = source.filter(|_| self.world.prop(id).is_none()) {
            self.note_loss(source.by, Verb::Destroyed, before);
        }
    }

    fn note_loss(&mut self, who: CharacterId, verb: Verb, thing: Option<Thing>) {
        let Some(by) = self.character(who).map(|it| it.player) else { return };
        let Some((owner, what, point)) = thing else { return };
        // Or anyone could push what they did out of the record, by breaking their own things.
        if by != owner || by == PlayerId::NOBODY {
            self.world.note_loss(Loss { at: self.now, by, verb, owner, what, point });
        }
    }

    fn piece_at(&self, slot: Slot) -> Option<Thing> {
        let piece = self.world.scene().piece(slot)?;
        Some((piece.builder, self.content()[piece.shape].kind.word().to_owned(), slot.centre()))
    }

    fn work(&self, id: PropId) -> Option<Thing> {
        let placed = self.world.prop(id).filter(|it| it.prop.builder != PlayerId::NOBODY)?;
        Some((placed.prop.builder, self.content()[placed.prop.kind].id.clone(), placed.centre()))
    }

    fn placed_at(&self, pos: ItemPos) -> Option<Thing> {
        let (owner, item) = (self.world.tenure.placer(pos)?, self.world.scene().item(pos));
        let what = item.map_or("item", |it| &self.content()[it.stack.item].id).to_owned();
        Some((owner, what, item.map_or(pos.level(), |it| it.position(&self.world, pos))))
    }
}
