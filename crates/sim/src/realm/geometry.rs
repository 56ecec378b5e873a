//! Changes to the world, and the one place where navigation, props and items react to them.
//!
//! A reaction here only marks what is affected. The costly part comes later and within a budget: a
//! search for a route, the physics of a prop, and the ray that finds an item's rest.

use super::{Happening, Realm};
use crate::base::{CELL_M, ChunkPos, Refusal, Slot, faults};

use crate::content::pieces::THICKNESS_M;
use crate::mechanics::props::CONTACT_MARGIN_M;
use crate::mechanics::scenery::{report_felling, undermined_scenery};
use crate::world::GeometryChange;
use crate::world::craters::Crater;
use crate::world::items::{Item, ItemEvent, ItemPos};
use crate::world::pieces::{Piece, PieceEvent, check_support};
use crate::world::props::PropId;
use crate::world::scenery::Plot;
use glam::Vec3;
use std::collections::BTreeSet;

/// Routes and props react to each changed slot by itself, up to this many.
const MOST_SINGLE_SLOTS: usize = 1024;

impl Realm {
    /// Places a piece at no cost, if the building rules allow it.
    pub fn place(&mut self, slot: Slot, piece: Piece) -> Result<(), Refusal> {
        check_support(self.world.scene(), slot, piece.shape)?;
        self.change_piece(slot, PieceEvent::Built(piece));
        Ok(())
    }

    /// Changes a piece, and brings down what that cuts off. More than 32,768 pieces fall over the next
    /// ticks. Use [`place`](Self::place) to build.
    pub fn change_piece(&mut self, slot: Slot, event: PieceEvent) {
        let fallen = self.world.change_piece(slot, event);
        match event {
            PieceEvent::Built(_) | PieceEvent::Reshaped(_) | PieceEvent::Destroyed => {
                self.after_collapse(Some(slot), fallen);
            }
            PieceEvent::Opened(_) => {
                self.world
                    .report(GeometryChange::Obstacle([slot.origin(), slot.origin() + CELL_M]));
                self.react_to_geometry();
            }
            PieceEvent::Damaged(_) | PieceEvent::Repaired(_) => {}
        }
    }

    /// Changes an item. A loose one that is added will expire, unless something is stored in it, which
    /// sets it down for good. An event that does not fit what is there is logged as an error.
    ///
    /// A place has no height. [`drop_item`](Self::drop_item) and [`place_item`](Self::place_item) find
    /// the floor under a point, and [`fill`](Self::fill) finds free slots.
    #[track_caller]
    pub fn change_item(&mut self, pos: ItemPos, event: ItemEvent) {
        if let (ItemEvent::Stored(_, Some(_)), Some(item)) = (event, self.scene().item(pos))
            && !item.is_placed()
            && self.content()[item.stack.item].storage > 0
            && item.stack.count == 1
        {
            self.apply_item_event(pos, ItemEvent::Removed);
            self.apply_item_event(pos, ItemEvent::Added(Item { turn: Some(0), ..item }));
        }
        if !self.apply_item_event(pos, event) {
            faults::report(format!("{event:?} does not fit what is at {}", pos.level()));
        }
    }

    /// False if the event does not fit what is there.
    pub(crate) fn apply_item_event(&mut self, pos: ItemPos, event: ItemEvent) -> bool {
        let fits = self.expiry.change_item(&mut self.world, self.now, pos, event);
        self.react_to_geometry();
        fits
    }

    /// Digs a crater, at the end of this tick or as soon as the budget allows.
    pub fn deform(&mut self, crater: Crater) {
        self.craters.push(crater);
    }

    /// How many craters, bursts, collapses and chunks of unsettled items are waiting for their turn.
    #[doc(hidden)]
    pub fn backlog(&self) -> usize {
        self.craters.len()
            + self.bursts.len()
            + self.settling.len()
            + usize::from(self.world.is_collapsing())
    }

    /// All the work that items have taken to find their rest, in rays.
    #[doc(hidden)]
    pub fn settling_work(&self) -> u64 {
        self.settling.spent
    }

    /// Sets the damage of what grows on a plot.
    pub(super) fn change_scenery(&mut self, plot: Plot, damage: u16) {
        report_felling(&mut self.world, plot, damage);
        self.react_to_geometry();
        self.regrowth.set_damage(&mut self.world, self.now, plot, damage);
    }

    /// Reports a changed slot and the pieces that fell with it, and lets all around them react.
    pub(super) fn after_collapse(&mut self, changed: Option<Slot>, fallen: Vec<(Slot, Piece)>) {
        if changed.is_none() && fallen.is_empty() {
            return;
        }
        let slots = fallen.iter().map(|&(slot, _)| slot).chain(changed).collect();
        self.world.report(GeometryChange::Pieces(slots));
        self.react_to_geometry();
        if !fallen.is_empty() {
            self.happenings.push(Happening::Collapsed(fallen));
        }
    }

    /// Has navigation, props and items follow every change that has been reported, and every change
    /// that this causes in turn. The realm calls it after each call that may change geometry.
    pub(super) fn react_to_geometry(&mut self) {
        while let Some(change) = self.world.next_geometry_change() {
            match change {
                GeometryChange::Pieces(slots) => self.react_to_pieces(&slots),
                GeometryChange::Ground(boxes) => self.react_to_ground(&boxes),
                GeometryChange::Obstacle([min, max]) => self.navigation.invalidate(min, max),
                GeometryChange::Support([min, max]) => {
                    self.props.wake_in(&mut self.world, min, max);
                    self.settling.mark_box(
                        &self.world,
                        min - CONTACT_MARGIN_M,
                        max + CONTACT_MARGIN_M,
                    );
                }
                GeometryChange::SceneryFelled([min, max]) => {
                    self.props.wake_in(&mut self.world, min, max)
                }
                GeometryChange::PropMoved([min, max]) => {
                    self.settling.mark_box(&self.world, min, max)
                }
            }
        }
    }

    fn react_to_pieces(&mut self, slots: &[Slot]) {
        self.settling.mark_slots(&self.world, slots);
        let has_routes = self.navigation.known_tiles() > 0;
        if !has_routes && !self.world.scene().has_props() {
            return;
        }
        // A large fall lists its slots chunk by chunk, and one box then stands for all of a chunk's.
        let together = if slots.len() > MOST_SINGLE_SLOTS { usize::MAX } else { 1 };
        let runs = slots.chunk_by(|a, b| ChunkPos::of_cell(a.cell) == ChunkPos::of_cell(b.cell));
        for group in runs.flat_map(|run| run.chunks(together)) {
            let around = |corners: fn(&Slot) -> [Vec3; 2]| {
                let join = |[a, b]: [Vec3; 2], [c, d]: [Vec3; 2]| [a.min(c), b.max(d)];
                group.iter().map(corners).reduce(join).expect("a group has a slot")
            };
            let [min, max] = around(|slot| [slot.origin(), slot.origin() + CELL_M]);
            self.navigation.invalidate(min, max);
            let [min, max] = around(|slot| slot.bounds(THICKNESS_M / 2.0));
            self.props.wake_in(&mut self.world, min, max);
        }
    }

    fn react_to_ground(&mut self, boxes: &[[Vec3; 2]]) {
        // Pieces fall first, so that nothing comes to rest on one that is about to go.
        let fallen = self.world.review_footings(boxes);
        self.after_collapse(None, fallen);
        // Now, since the next step of a character whose input is late may be many ticks away.
        self.ride_ground(boxes);
        let mut rooted = BTreeSet::new();
        for &[min, max] in boxes {
            self.world.report(GeometryChange::Obstacle([min, max]));
            self.stir(min, max);
            for (plot, damage) in undermined_scenery(&self.world, min, max) {
                self.change_scenery(plot, damage);
            }
            self.world.scene().props_near(min, max, |placed| {
                if placed.prop.rooted {
                    rooted.insert(placed.id);
                }
            });
        }
        self.review_roots(rooted);
    }

    /// Sets loose whatever part of some rooted props no longer reaches the ground.
    pub(super) fn review_roots(&mut self, props: impl IntoIterator<Item = PropId>) {
        for id in props {
            self.props.review_roots(&mut self.world, id);
            self.react_to_geometry();
        }
    }
}
