//! Puts a whole world, or one zone of it, back as its map or its seed made it.
//!
//! A reset waits for the end of its tick, when nothing is half done. The game hears of it there and
//! then, so the reset and whatever the game sets up afterwards are in one commit.

use super::things::Doer;
use super::{Happening, Realm};
use crate::abilities::Verdict;
use crate::base::{CHUNK_M, CharacterId, ChunkPos, Refusal};
use crate::mechanics::monsters::Monsters;
use crate::mechanics::props::PropBodies;
use crate::mechanics::zones::ZoneChanges;
use crate::world::items::ItemPos;
use crate::world::layers::Layers;
use crate::world::map::MapPiece;
use crate::world::pieces::PieceEvent;
use crate::world::props::PropEvent;
use crate::world::scenery::Plot;
use crate::world::things::ThingId;
use crate::world::{Area, Chunk, ChunkEvent, Generator, GeometryChange, Patch};
use glam::Vec3;
use std::collections::BTreeSet;

/// A zone that is reset touches no more chunks than this, which must all be loaded at once.
const MOST_CHUNKS: usize = 100;

/// The resets that have been asked for and have not happened.
#[derive(Clone, Default)]
pub(super) struct Resets {
    world: bool,
    zones: Vec<String>,
}

impl Realm {
    /// Has the whole world put back as its map or its seed made it, at the end of this tick. Players
    /// stay connected, keep what they carry, and respawn. The game's own state stays too. Then the
    /// game hears [`Happening::Reset`].
    ///
    /// It refuses unless the world was made with `disposable = true` in `[world]`.
    pub fn reset(&mut self) -> Result<(), Refusal> {
        if !self.save.is_disposable {
            return Err(Refusal::because("This world is not disposable, so it can never be reset"));
        }
        self.resets.world = true;
        Ok(())
    }

    /// Has everything in a zone put back as the world's map or its seed made it, at the end of the
    /// first tick in which all of it is loaded. That includes what the game put there. Then it hears
    /// [`Happening::ZoneReset`].
    ///
    /// Unless the world is disposable, it refuses in one that a game of another
    /// [name](crate::Game::set_name) made, or that an unnamed one did.
    pub fn reset_zone(&mut self, name: &str) -> Result<(), Refusal> {
        let area = self.zones().area(name).ok_or_else(|| Refusal::unknown("zone", name))?;
        let is_own = self.save.maker == self.game.name() && self.game.is_named();
        if !is_own && !self.save.is_disposable {
            return Err(Refusal::because(
                "Only a game that has a name, and that made this world, can reset a zone of it",
            ));
        } else if area.chunks().nth(MOST_CHUNKS).is_some() {
            return Err(Refusal::because(format!(
                "A zone that is reset can touch {MOST_CHUNKS} chunks"
            )));
        }
        if self.resets.zones.iter().all(|waiting| waiting != name) {
            self.resets.zones.push(name.to_owned());
        }
        Ok(())
    }

    /// How often the whole world has been reset.
    #[doc(hidden)]
    pub fn reset_count(&self) -> u64 {
        self.save.resets
    }

    pub(super) fn run_resets(&mut self) {
        if std::mem::take(&mut self.resets.world) {
            self.reset_world();
            self.run_listeners(&Happening::Reset);
        }
        for zone in std::mem::take(&mut self.resets.zones) {
            // It may have been removed, or have grown, since it was asked for.
            let Some(area) =
                self.zones().area(&zone).filter(|area| area.chunks().nth(MOST_CHUNKS).is_none())
            else {
                continue;
            };
            if self.require_chunks(area.chunks()).is_err() {
                self.resets.zones.push(zone);
                continue;
            }
            self.reset_area(area);
            self.run_listeners(&Happening::ZoneReset { zone });
        }
    }

    /// Resets a disposable world at once, if it was not made from the map that its game has now. A
    /// lasting one keeps its own.
    pub(super) fn follow_games_map(&mut self) {
        if self.save.is_disposable && self.world.map() != self.game.map() {
            self.reset_world();
            self.happenings.push(Happening::Reset);
        }
    }

    fn reset_world(&mut self) {
        self.rebuild_world();
        self.stamp_map();
        let players = Vec::from_iter(self.players().map(|(id, _)| id));
        // All leave their vehicles before anyone is moved, or those would be parked in the new world.
        for &id in &players {
            let Some(player) = self.characters.get_mut(id) else { continue };
            (player.body.ride, player.absent_vehicle, player.home, player.remains) =
                (None, None, None, None);
            player.cargo.clear();
            player.body.clear_effects();
        }
        for id in players {
            let usual = self.spawn_point(None);
            let point = self.run_spawn_rule(id, usual);
            self.respawn(id, point);
        }
    }

    /// Replaces the world with an untouched one, and forgets all that was in it but the players.
    pub(super) fn rebuild_world(&mut self) {
        let salt = self.world.loot_salt();
        let fresh = if self.world.map().is_some() {
            // If the game no longer has a map, that map's land goes too.
            let seed = self.world.generator().seed().unwrap_or(1);
            self.game.new_world(Generator::Island { seed }.under(self.game.content()), None, salt)
        } else {
            self.game.new_world(self.world.generator(), self.world.relief().cloned(), salt)
        };
        let old = std::mem::replace(&mut self.world, fresh);
        // A layer that is as the generator makes it is saved by deleting its row.
        let touched = old.chunks().filter(|chunk| !chunk.pristine).map(|chunk| chunk.pos());
        let stored = old
            .shelved()
            .chain(old.unsaved.keys().copied())
            .chain(old.ownership.chunks.keys().copied());
        for pos in
            BTreeSet::from_iter(touched.chain(stored).chain(self.save.characters.keys().copied()))
        {
            self.world.mark_unsaved(pos, Layers::ALL);
        }
        self.save.reset(self.world.content());
        self.characters.remove_monsters();
        self.monsters = Monsters::default();
        self.props = PropBodies::new(self.props.next_id);
        self.navigation = Default::default();
        (self.expiry, self.settling, self.regrowth) = Default::default();
        (self.bursts, self.craters, self.wrecks, self.rescues) = Default::default();
        self.flights.clear();
        self.resets.zones.clear();
        *self.state_mut() = ZoneChanges::default();
        for (who, id) in self.contests.abandon() {
            self.verdicts.push((who, id, Verdict::Refused(Refusal::Lost)));
        }
    }

    fn reset_area(&mut self, area: Area) {
        // What has happened so far is told. What the reset removes is not.
        self.tell_of_things(Doer::NOBODY);
        let homed = self.monsters.all().filter(|(_, mind)| area.contains(mind.home));
        for id in Vec::from_iter(homed.map(|(id, _)| id)) {
            self.leave_zones(id);
            self.monsters.remove(&mut self.characters, id);
        }
        self.monsters.refill_dens(area);

        let chunks = Vec::from_iter(area.chunks());
        for &pos in &chunks {
            self.clear_chunk(pos, area);
        }
        self.mend_ground(&chunks, area);
        self.regenerate(&chunks, area);
        self.world
            .thing_notes
            .retain(|note| matches!(note, crate::world::things::ThingNote::Added(_)));
        let inside: Vec<CharacterId> = self
            .characters()
            .filter(|(_, character)| area.contains(character.body.position))
            .map(|(id, _)| id)
            .collect();
        for id in inside {
            self.make_room(id);
        }
    }

    fn clear_chunk(&mut self, pos: ChunkPos, area: Area) {
        let Some(chunk) = self.world.chunk(pos).filter(|chunk| !chunk.pristine) else { return };
        let items = chunk.items.iter().map(|(key, item)| (ItemPos { chunk: pos, key }, item));
        let items = items
            .filter(|&(pos, item)| area.contains(item.position(&self.world, pos)))
            .map(|(pos, _)| ThingId::from(pos));
        let props =
            chunk.props().filter(|placed| area.contains(placed.centre())).map(ThingId::from);
        let things = Vec::from_iter(items.chain(props));
        let plots = chunk.scenery.keys().map(|&index| Plot::within(pos, index));
        let on_ground =
            |plot: &Plot| plot.middle().with_y(self.world.ground(plot.middle().x, plot.middle().z));
        let plots = Vec::from_iter(plots.filter(|plot| area.contains(on_ground(plot))));
        let slots = chunk.pieces.iter().map(|(slot, _)| slot.within(pos));
        let mut slots = Vec::from_iter(slots.filter(|slot| area.contains(slot.centre())));
        // From the top down, so that little collapses.
        slots.sort_by_key(|slot| std::cmp::Reverse(slot.cell.y));

        // The last of a chunk's items is the cheapest to remove.
        for id in things.into_iter().rev() {
            self.discard(id);
        }
        for plot in plots {
            self.change_scenery(plot, 0);
        }
        for slot in slots {
            self.change_piece(slot, PieceEvent::Destroyed);
        }
    }

    fn mend_ground(&mut self, chunks: &[ChunkPos], area: Area) {
        let mut boxes = Vec::new();
        for &pos in chunks {
            let is_dug =
                |chunk: &&Chunk| !chunk.pristine && (chunk.ground_hash() != 0 || chunk.has_ruin());
            let Some(chunk) = self.world.chunk(pos).filter(is_dug) else {
                continue;
            };
            let before = chunk.heights().span_m();
            self.world.record(pos, ChunkEvent::Mended(area));
            self.level_yard(pos, area);
            let after = self.world.open(pos).heights().span_m();
            let (min, max) = (pos.origin(), pos.origin() + CHUNK_M);
            boxes.push([
                min.with_y(before[0].min(after[0]) - 0.5),
                max.with_y(before[1].max(after[1]) + 0.5),
            ]);
        }
        self.world.report(GeometryChange::Ground(boxes));
        self.react_to_geometry();
    }

    /// Levels the ground in an area again, where the generator does that for a ruin.
    fn level_yard(&mut self, pos: ChunkPos, area: Area) {
        let fresh = self.world.generate(pos);
        let heights = fresh.heights();
        let rise_cm = |x, z| {
            let began = Vec3::new(x as f32, f32::from(heights.began_cm(x, z)) / 100.0, z as f32);
            if area.contains(pos.origin() + began) { heights.moved_cm(x, z) } else { 0 }
        };
        if let Some(patch) = Patch::new(true, rise_cm) {
            self.world.record(pos, ChunkEvent::Patched(patch.into()));
        }
    }

    /// Puts back whatever of the ruins and the map is in an area.
    fn regenerate(&mut self, chunks: &[ChunkPos], area: Area) {
        let is_touched =
            |pos: &&ChunkPos| self.world.chunk(**pos).is_some_and(|chunk| !chunk.pristine);
        let ruins =
            Vec::from_iter(chunks.iter().filter(is_touched).map(|&pos| self.world.generate(pos)));
        let map = self.world.map().cloned();
        let mut pieces = Vec::new();
        for fresh in &ruins {
            pieces
                .extend(fresh.pieces.iter().map(|(slot, piece)| (slot.within(fresh.pos()), piece)));
        }
        if let Some(map) = &map {
            pieces.extend(MapPiece::known(
                chunks.iter().flat_map(|&pos| map.pieces_in(pos)),
                self.content(),
            ));
        }
        pieces.retain(|(slot, _)| area.contains(slot.centre()));
        self.stamp_pieces(&pieces);
        for fresh in &ruins {
            for placed in fresh.props().filter(|placed| area.contains(placed.centre())) {
                // It may have been pushed out of the area.
                self.props.change(&mut self.world, placed.id, PropEvent::Removed);
            }
            self.world.add_things_of(fresh, |point| area.contains(point));
        }
        let objects = map.iter().flat_map(|map| chunks.iter().flat_map(|&pos| map.objects_in(pos)));
        self.stamp_objects(objects, Some(area));
    }
}
