//! The one rule for entering the world, by a login, a respawn, a bed or a teleport: find room
//! without crossing a piece. Crouch if that fits, and otherwise go somewhere safe outside.

use super::{Mail, Realm};
use crate::abilities::AccessKind;
use crate::base::{Angle, CharacterId, Refusal, Tick, faults};
use crate::inventory::SlotIndex;
use crate::movement::{Body, outside_near, room_for_box, room_near, within_world};
use crate::screens::Nudge;
use glam::{Vec2, Vec3};

/// New characters start within this distance of the origin, on each axis.
const SPAWN_SPREAD_M: f32 = 12.0;

/// A player who has asked to be freed.
pub(super) struct Rescue {
    id: CharacterId,
    asked_at: Tick,
}

impl Realm {
    /// Puts a character at a point, or on the ground above it. If it has no room there, it goes to
    /// the nearest room on the same side of every piece, or else to open ground nearby.
    /// A point that is not a number is logged as an error, and they stay.
    #[track_caller]
    pub fn teleport(&mut self, id: CharacterId, point: Vec3) {
        if point.is_nan() {
            return faults::report(format!("nobody can be teleported to {point}"));
        }
        self.dismount(id);
        if let Some(character) = self.characters.get_mut(id) {
            (character.watching, character.body.watch) = (None, None);
            character.body.teleport(within_world(self.world.scene(), point));
            self.make_room(id);
        }
    }

    /// Has a player's window turn their view towards a point, and level it. They can look away again.
    pub fn face(&mut self, id: CharacterId, point: Vec3) -> Result<(), Refusal> {
        let offset = point - self.find(id)?.body.position;
        if !offset.is_finite() {
            return Err(Refusal::OutsideWorld);
        }
        self.send(id, &Nudge::Face(Angle::towards(Vec2::new(offset.x, offset.z))));
        Ok(())
    }

    /// Has a player's window take an item of their hotbar in hand.
    pub fn hold(&mut self, id: CharacterId, item: &str) -> Result<(), Refusal> {
        let (item, inventory) = (self.stack_of(item, 1)?.item, &self.find(id)?.inventory);
        let has_it =
            |&slot: &SlotIndex| inventory.get(slot).is_some_and(|stack| stack.item == item);
        let slot = SlotIndex::HOTBAR.map(SlotIndex).find(has_it).ok_or(Refusal::NotEnough)?;
        self.send(id, &Nudge::Hold(slot));
        Ok(())
    }

    /// Moves a character from where its body says it is, if it does not fit there.
    pub(super) fn make_room(&mut self, id: CharacterId) {
        let Some(character) =
            self.characters.get_mut(id).filter(|character| character.watching.is_none())
        else {
            return;
        };
        let body = &mut character.body;
        if let Some(vehicle) =
            body.drive().and_then(|drive| self.world.content().vehicle(drive.kind))
        {
            match room_for_box(self.world.scene(), body.position, vehicle.half) {
                Some(position) => body.position = position,
                None => {
                    self.dismount(id);
                    self.make_room(id);
                }
            }
            return;
        }
        match room_near(self.world.scene(), body.position) {
            Some(room) => room.receive(body),
            None => self.put_outside(id),
        }
    }

    /// Keeps characters on top of ground that has risen in some boxes.
    pub(super) fn ride_ground(&mut self, boxes: &[[Vec3; 2]]) {
        let is_under = |body: &Body| {
            let feet = body.position;
            boxes.iter().any(|&bounds| crate::base::boxes_touch([feet; 2], bounds))
                && feet.y < self.world.ground(feet.x, feet.z)
        };
        let buried = self.characters().filter(|(_, character)| is_under(&character.body));
        for id in Vec::from_iter(buried.map(|(id, _)| id)) {
            match self.characters.get_mut(id) {
                // A passenger or a watcher is carried by another, and needs no room of their own.
                Some(character)
                    if character.body.driver().is_some() || character.watching.is_some() =>
                {
                    let body = &mut character.body;
                    body.position = within_world(self.world.scene(), body.position);
                }
                _ => self.make_room(id),
            }
        }
    }

    /// Puts a character on open ground that is nobody else's: nearby, or else by the start.
    fn put_outside(&mut self, id: CharacterId) {
        self.dismount(id);
        let start = self.spawn_point(None);
        let Some(character) = self.character(id) else { return };
        let is_allowed = |feet| self.has_access(Some(character), feet, AccessKind::Alter);
        let outside = |point| outside_near(self.world.scene(), point, is_allowed);
        let feet = outside(character.body.position).or_else(|| outside(start)).unwrap_or(start);
        let body = &mut self.characters.get_mut(id).expect("it was just found").body;
        // Whoever was falling goes on falling, so that this is no way to survive it.
        let falling_mps = body.velocity.y.min(0.0);
        body.teleport(feet);
        body.velocity.y = falling_mps;
    }

    /// On the ground at `start`. Otherwise it is at one of the map's spawns, or near the origin.
    pub(super) fn spawn_point(&mut self, start: Option<Vec2>) -> Vec3 {
        let spawns = if start.is_none() { self.points(Self::SPAWN) } else { Vec::new() };
        if !spawns.is_empty() {
            return spawns[self.rng.below(spawns.len())].position;
        }
        let mut spread = || self.rng.between(-SPAWN_SPREAD_M, SPAWN_SPREAD_M);
        let start = start.unwrap_or_else(|| Vec2::new(spread(), spread()));
        within_world(self.world.scene(), Vec3::new(start.x, f32::MIN, start.y))
    }

    /// Has a player put outside after a wait, unless they fight meanwhile. Returns what to tell them.
    pub(crate) fn ask_for_rescue(&mut self, id: CharacterId) -> Result<String, Refusal> {
        let wait = self.content().combat_rules().stuck;
        if wait.0 == 0 {
            return Err(Refusal::because("Nobody is freed in this world"));
        } else if !self.character(id).ok_or(Refusal::Gone)?.body.is_present() {
            return Err(Refusal::Dead);
        }
        if self.rescues.iter().all(|rescue| rescue.id != id) {
            self.rescues.push(Rescue { id, asked_at: self.now });
        }
        let asked = self.rescues.iter().find(|rescue| rescue.id == id).expect("it is listed");
        let seconds = (asked.asked_at + wait).seconds_since(self.now).ceil();
        Ok(format!("You will be moved outside in {seconds} s, unless you fight"))
    }

    /// Frees those whose wait is over, and gives up on those who have fought.
    pub(super) fn run_rescues(&mut self) {
        for rescue in std::mem::take(&mut self.rescues) {
            let Some(character) = self.character(rescue.id) else { continue };
            let has_fought = character.fought_at.is_some_and(|at| at >= rescue.asked_at);
            let is_due = self.now >= rescue.asked_at + self.content().combat_rules().stuck;
            if has_fought || !character.body.is_present() {
                self.mail
                    .push(Mail::Line(rescue.id, "You were in a fight, so you stay".to_owned()));
            } else if is_due {
                self.put_outside(rescue.id);
            } else {
                self.rescues.push(rescue);
            }
        }
    }
}
