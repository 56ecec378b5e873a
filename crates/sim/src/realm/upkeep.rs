//! What the server does to items and scenery by itself: expiry, settling and regrowth.
//! Each waits in a queue, so whatever is idle costs no time.

use super::Realm;
use crate::building::{CELL_M, Slot, THICKNESS_M};
use crate::content::ItemType;
use crate::items::{Item, ItemEvent, ItemPos, Items};
use crate::scenery::Plot;
use crate::world::{ChunkEvent, ChunkPos};
use crate::{TICK_HZ, Tick, Ticks};
use glam::Vec3;
use rustc_hash::FxHashMap;
use std::cmp::Reverse;
use std::collections::{BTreeSet, BinaryHeap};

/// Nothing grows through a building. It tries again after this long.
const REGROWTH_RETRY: Ticks = Ticks(60 * TICK_HZ);

#[derive(Default)]
pub(super) struct Upkeep {
    /// By the second in which each expires. The item holds that too, in case its place is reused.
    expiring: BinaryHeap<Reverse<(u32, ItemPos)>>,
    regrowing: BTreeSet<(Tick, Plot)>,
    regrows_at: FxHashMap<Plot, Tick>,
}

impl Realm {
    /// Changes an item, if the event fits what is there. A loose one that is added will expire.
    pub fn change_item(&mut self, pos: ItemPos, event: ItemEvent) {
        let fits = self.world.record(pos.chunk, ChunkEvent::Item(pos.key, event));
        if fits && matches!(event, ItemEvent::Added(item) if !item.is_placed()) {
            self.expire_later(pos);
        }
    }

    pub(super) fn expire_later(&mut self, pos: ItemPos) {
        let due_s = (self.now + self.content().items.lifetime).second().saturating_add(1);
        if let Some(expiry_s) = self.expiry_s(pos) {
            *expiry_s = due_s;
        }
        self.expire_at(pos, due_s);
    }

    pub(super) fn expire_at(&mut self, pos: ItemPos, due_s: u32) {
        self.upkeep.expiring.push(Reverse((due_s, pos)));
    }

    pub(super) fn regrows_at(&self, plot: Plot) -> Tick {
        self.upkeep.regrows_at.get(&plot).copied().unwrap_or_default()
    }

    /// Sets the damage of what grows on a plot, which then mends after its regrowth time.
    pub(crate) fn change_scenery(&mut self, plot: Plot, damage: u16) {
        let Some(sown) = self.world.sown(plot) else { return };
        let (regrowth, foot) = (sown.kind.regrowth, sown.position(&self.world));
        if damage >= sown.kind.health {
            self.wake_props(foot + sown.kind.solid.min, foot + sown.kind.solid.max);
            self.monsters.map.invalidate(foot - 1.5, foot + 1.5);
        }
        let (chunk, index) = plot.locate();
        self.world.record(chunk, ChunkEvent::Scenery(index, damage));
        self.schedule(plot, (damage > 0).then_some(self.now + regrowth));
    }

    pub(super) fn keep_up(&mut self) {
        let now_s = self.now.second();
        while let Some(&Reverse((due_s, pos))) =
            self.upkeep.expiring.peek().filter(|it| it.0.0 <= now_s)
        {
            self.upkeep.expiring.pop();
            if self.expiry_s(pos).is_some_and(|expiry_s| *expiry_s == due_s) {
                let scene = self.world.scene();
                let filled =
                    (0..ItemType::MAX_STORAGE).filter(|&slot| scene.stored(pos, slot).is_some());
                let emptying = filled.map(|slot| ItemEvent::Stored(slot, None));
                let events: Vec<_> = emptying.chain([ItemEvent::Removed]).collect();
                events.into_iter().for_each(|event| self.change_item(pos, event));
            }
        }
        while let Some(&(_, plot)) = self.upkeep.regrowing.first().filter(|it| it.0 <= self.now) {
            if self.is_built_on(plot) {
                self.schedule(plot, Some(self.now + REGROWTH_RETRY));
            } else {
                self.schedule(plot, None);
                self.monsters.map.invalidate(plot.middle() - 4.0, plot.middle() + 4.0);
                let (chunk, index) = plot.locate();
                self.world.record(chunk, ChunkEvent::Scenery(index, 0));
            }
        }
    }

    /// Lets the items over some changed slots come to rest again.
    pub(super) fn settle_items(&mut self, slots: impl Iterator<Item = Slot>) {
        let has_items = |pos| self.world.chunk(pos).is_some_and(|chunk| !chunk.items().is_empty());
        // A fall lists its slots chunk by chunk, and most chunks near one have no items.
        let mut checked: Option<(ChunkPos, bool)> = None;
        let near_items = slots.filter(|slot| {
            let pos = ChunkPos::of_cell(slot.cell);
            checked.take_if(|(checked, _)| *checked != pos);
            checked.get_or_insert_with(|| (pos, pos.square(1).any(has_items))).1
        });
        let columns: BTreeSet<[i32; 2]> =
            near_items.map(|slot| [slot.cell.x, slot.cell.z]).collect();
        for [x, z] in columns {
            let corner = Vec3::new(x as f32, 0.0, z as f32) * CELL_M;
            self.settle(corner - THICKNESS_M, corner + CELL_M + THICKNESS_M, |_| true);
        }
    }

    /// The same for those in a box that rest on something other than the terrain.
    pub(super) fn settle_items_in(&mut self, min: Vec3, max: Vec3) {
        self.settle(min, max, |item| item.height.is_some());
    }

    fn settle(&mut self, min: Vec3, max: Vec3, may_move: fn(&Item) -> bool) {
        let (scene, mut moved) = (self.world.scene(), Vec::new());
        scene.items_near(min, max, |pos, item| {
            let rested = may_move(&item)
                .then(|| scene.rested(item, pos, item.position(scene.world(), pos).y));
            moved.extend(rested.filter(|&it| it != item).map(|it| (pos, it)));
        });
        moved.into_iter().for_each(|(pos, item)| self.change_item(pos, ItemEvent::Changed(item)));
    }

    fn expiry_s(&mut self, pos: ItemPos) -> Option<&mut u32> {
        let index = self.world.chunks.index(pos.chunk)?;
        self.world.chunks.list[index].items.expiry_s(pos.key)
    }

    pub(super) fn schedule(&mut self, plot: Plot, at: Option<Tick>) {
        let Upkeep { regrowing, regrows_at, .. } = &mut self.upkeep;
        if let Some(old) = regrows_at.remove(&plot) {
            regrowing.remove(&(old, plot));
        }
        regrows_at.extend(at.map(|at| (plot, at)));
        regrowing.extend(at.map(|at| (at, plot)));
    }

    /// Whether it has been felled, and a piece, a prop or furniture now stands where it did.
    fn is_built_on(&self, plot: Plot) -> bool {
        let (scene, mut built) = (self.world.scene(), false);
        if let Some(sown) = self.world.sown(plot).filter(|_| scene.scenery(plot).is_none()) {
            let (foot, solid) = (sown.position(&self.world), &sown.kind.solid);
            scene.pieces_near(foot + solid.min, foot + solid.max, |_, _| built = true);
            scene.props_near(foot + solid.min, foot + solid.max, |_| built = true);
            scene.items_near(foot + solid.min, foot + solid.max, |_, item| {
                built |= item.is_placed()
            });
        }
        built
    }

    pub(super) fn free_place(&self, point: Vec3) -> Option<ItemPos> {
        let (scene, first) = (self.world.scene(), ItemPos::under(point));
        let is_free = |&pos: &ItemPos| scene.item(pos).is_none();
        (scene.items_in(first.chunk) < Items::LIMIT).then(|| first.around().find(is_free))?
    }
}
