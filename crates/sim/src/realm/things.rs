//! The server's hands: putting things down, changing them and taking them away. And telling a game
//! what has happened to them.

use super::{Happening, Realm};
use crate::base::{Angle, CharacterId, ChunkPos, Ray, Refusal, Tick};
use crate::content::props::turn;
use crate::content::{ItemId, by_id};
use crate::inventory::Stack;
use crate::mechanics::items::free_place;
use crate::mechanics::weapons::Attacker;
use crate::state::{Sharing, State, to_cbor};
use crate::world::Scene;
use crate::world::Surface;
use crate::world::items::{Item, ItemEvent};
use crate::world::props::{Pose, Prop, PropEvent};
use crate::world::things::{Record, Thing, ThingId, ThingNote};
use glam::Vec3;

/// The timers of no more things than this run in one tick. The rest wait.
const MOST_TIMED_IN_A_TICK: usize = 256;
const MOST_TIMERS: usize = 16;
/// All of a chunk's things are sent at once, so each is kept small.
const MOST_STATE_BYTES: usize = 4096;

/// Who has done something to things, and with what.
#[derive(Clone, Copy)]
pub(super) struct Doer {
    pub by: Option<CharacterId>,
    pub ability: Option<&'static str>,
    pub weapon: Option<ItemId>,
    /// Whether what has gone was broken.
    pub is_damage: bool,
}

impl Doer {
    pub const NOBODY: Self = Self { by: None, ability: None, weapon: None, is_damage: false };

    pub fn of_damage(attacker: Option<Attacker>) -> Self {
        let of = |Attacker { id, ability, weapon, .. }| Self {
            by: Some(id),
            ability,
            weapon,
            is_damage: true,
        };
        attacker.map_or(Self { is_damage: true, ..Self::NOBODY }, of)
    }
}

impl Realm {
    /// A thing, or why there is none: it is [`Gone`](Refusal::Gone), or it may be there and is
    /// [`NotLoaded`](Refusal::NotLoaded).
    pub fn thing(&self, id: ThingId) -> Result<Thing, Refusal> {
        let found = self.scene().thing(id).filter(|thing| !self.world.is_shelved(thing.id.chunk));
        // A prop may have rolled over a border since its id was taken.
        let rings = u32::from(id.prop().is_some());
        let may_be_shelved = || id.chunk.square(rings).any(|pos| self.world.is_shelved(pos));
        found.ok_or_else(|| if may_be_shelved() { Refusal::NotLoaded } else { Refusal::Gone })
    }

    /// The items and props within a distance of a point, nearest first, if all of that is loaded. It
    /// looks no further than 256 m.
    pub fn things_near(&self, point: Vec3, radius_m: f32) -> Result<Vec<Thing>, Refusal> {
        if chunks_around(point, radius_m)?.any(|pos| self.world.is_shelved(pos)) {
            return Err(Refusal::NotLoaded);
        }
        Ok(self.scene().things_near(point, radius_m))
    }

    /// Has the things within a distance of a point loaded, which takes a few ticks, and lasts for
    /// 15 s. It refuses with [`NotLoaded`](Refusal::NotLoaded) until they are.
    pub fn load(&mut self, point: Vec3, radius_m: f32) -> Result<(), Refusal> {
        self.require_chunks(chunks_around(point, radius_m)?)
    }

    /// Drops some of an item, loose, on whatever is under a point. It expires, as a player's would.
    pub fn drop_item(&mut self, item: &str, count: u16, point: Vec3) -> Result<ThingId, Refusal> {
        let stack = self.stack_of(item, count)?;
        let limit = self.content()[stack.item].stack_limit;
        if !(1..=limit).contains(&count) {
            return Err(Refusal::because(format!("A stack of {item:?} is from 1 to {limit}")));
        }
        self.add_item(Item::loose(stack), point)
    }

    /// Sets one item down for good, on whatever is under a point, turned clockwise from north by some
    /// radians. Only an item that is placed has a container, a prompt and stages.
    pub fn place_item(
        &mut self,
        item: &str,
        point: Vec3,
        radians: f32,
    ) -> Result<ThingId, Refusal> {
        let item = Item::loose(self.stack_of(item, 1)?).placed(Angle::from_radians(radians));
        self.add_item(item, point)
    }

    /// Stands a whole prop, work or vehicle on whatever is under a point, turned clockwise from north
    /// by some radians.
    pub fn place_prop(
        &mut self,
        prop: &str,
        point: Vec3,
        radians: f32,
    ) -> Result<ThingId, Refusal> {
        let kind = self.content().prop_kind(prop).ok_or_else(|| Refusal::unknown("prop", prop))?;
        self.load(point, 0.0)?;
        let rotation = turn(Angle::from_radians(radians));
        let down = Ray { origin: point + Vec3::Y * 0.3, direction: Vec3::NEG_Y };
        let prop = match self
            .scene()
            .cast(down, 1100.0, 0.0, false)
            .filter(|hit| hit.surface != Surface::Terrain)
        {
            // Off the ground it has no roots, so it falls with its floor.
            Some(hit) => Prop {
                rooted: false,
                ..Prop::new(self.content(), kind, Pose::new(down.at(hit.distance_m), rotation))
            },
            None => self.world.standing(kind, point, rotation),
        };
        let id =
            self.add_prop(prop).ok_or(Refusal::because("There are too many props in this area"))?;
        let id = ThingId::from(self.world.prop(id).expect("it has just been added"));
        // With a record, it is still told of when its last fragment goes.
        self.world.set_record(id, Record::default());
        self.tell_of_things(Doer::NOBODY);
        Ok(id)
    }

    /// Takes a thing out of the world, and returns what it held.
    pub fn remove_thing(&mut self, id: ThingId) -> Result<Vec<Stack>, Refusal> {
        let id = self.loaded_thing(id)?.id;
        let contents = self.discard(id);
        self.tell_of_things(Doer::NOBODY);
        Ok(contents)
    }

    /// Adds to a prop's velocity, in m/s. One that is rooted does not move, and neither does an item.
    pub fn push_thing(&mut self, id: ThingId, velocity: Vec3) -> Result<(), Refusal> {
        let prop = self.loaded_thing(id)?.id.prop().and_then(|prop| self.world.prop(prop));
        let prop = prop
            .filter(|placed| !placed.prop.rooted)
            .ok_or(Refusal::because("That cannot be moved"))?
            .id;
        if !velocity.is_finite() {
            return Err(Refusal::because("A push must be a finite velocity"));
        }
        self.push_prop(prop, velocity.clamp_length_max(100.0));
        Ok(())
    }

    /// Changes a game's own value for a thing, and returns what `change` does.
    ///
    /// The type needs no adding. It is always saved with its chunk, and is sent to those who have that
    /// in view if it is shared with [`Everyone`](Sharing::Everyone).
    pub fn update_thing<S: State, T>(
        &mut self,
        id: ThingId,
        change: impl FnOnce(&mut S) -> T,
    ) -> Result<T, Refusal> {
        let thing = self.lasting_thing(id)?;
        let mut state: S = thing.read_state()?;
        let outcome = change(&mut state);
        let mut record = Record::clone(&thing.record);
        record.shown.states.remove(S::ID);
        record.secret_states.remove(S::ID);
        if state != S::default() {
            let bytes =
                by_id(self.content(), None, || to_cbor(&state)).map_err(Refusal::because)?;
            if bytes.len() > MOST_STATE_BYTES {
                return Err(Refusal::because(format!(
                    "The state {:?} is {} bytes, and a thing's limit is {MOST_STATE_BYTES}",
                    S::ID,
                    bytes.len()
                )));
            }
            let states = if S::SHARING == Sharing::Everyone {
                &mut record.shown.states
            } else {
                &mut record.secret_states
            };
            states.insert(S::ID.to_owned(), bytes);
        }
        self.world.set_record(id, record);
        Ok(outcome)
    }

    /// Puts a thing at one of its type's stages, whose time then starts afresh.
    pub fn set_stage(&mut self, id: ThingId, stage: &str) -> Result<(), Refusal> {
        self.lasting_thing(id)?;
        let stages = self.scene().rules_of(id).map_or(&[][..], |rules| &rules.stages);
        let number = stages
            .iter()
            .position(|known| known.id == stage)
            .ok_or_else(|| Refusal::unknown("stage", stage))?;
        self.begin_stage(id, number, self.now);
        self.world.thing_notes.push(ThingNote::Changed(id));
        Ok(())
    }

    /// Has the game hear [`Happening::Timer`] at a tick, in place of any timer of the same name. If
    /// the thing is not loaded then, that is heard as soon as it is.
    pub fn set_timer(&mut self, id: ThingId, name: &str, due: Tick) -> Result<(), Refusal> {
        let mut record = Record::clone(&self.lasting_thing(id)?.record);
        record.set_timer(name, Some(due));
        if !(1..=48).contains(&name.len()) || record.timers.len() > MOST_TIMERS {
            return Err(Refusal::because(format!(
                "A thing can have {MOST_TIMERS} timers, with names of 1 to 48 bytes"
            )));
        }
        self.world.set_record(id, record);
        Ok(())
    }

    /// Stops one of a thing's timers, if that is set.
    pub fn cancel_timer(&mut self, id: ThingId, name: &str) -> Result<(), Refusal> {
        let mut record = Record::clone(&self.lasting_thing(id)?.record);
        record.set_timer(name, None);
        self.world.set_record(id, record);
        Ok(())
    }

    /// As [`thing`](Self::thing), and one that is not loaded is asked for.
    pub(super) fn loaded_thing(&mut self, id: ThingId) -> Result<Thing, Refusal> {
        let found = self.thing(id);
        if matches!(found, Err(Refusal::NotLoaded)) {
            self.require_chunks(id.chunk.square(id.prop().is_some().into()))?;
        }
        found
    }

    /// A thing that can have a record. A loose item is taken into a stack, and a vehicle into its
    /// driver, and either would lose it.
    fn lasting_thing(&mut self, id: ThingId) -> Result<Thing, Refusal> {
        let thing = self.loaded_thing(id)?;

        let kind = id.prop().and_then(|prop| self.world.prop(prop)).map(|placed| placed.prop.kind);
        if !thing.is_placed || kind.is_some_and(|kind| self.content().vehicle(kind).is_some()) {
            return Err(Refusal::because(
                "A loose item or a vehicle can have no state, stage or timer",
            ));
        }
        Ok(thing)
    }

    /// Asks for those of some chunks that are shelved, and refuses if there are any.
    pub(super) fn require_chunks(
        &mut self,
        chunks: impl Iterator<Item = ChunkPos>,
    ) -> Result<(), Refusal> {
        let shelved = Vec::from_iter(chunks.filter(|&pos| self.world.is_shelved(pos)));
        self.wanted_chunks.extend(&shelved);
        if shelved.is_empty() { Ok(()) } else { Err(Refusal::NotLoaded) }
    }

    pub(super) fn stack_of(&self, item: &str, count: u16) -> Result<Stack, Refusal> {
        Ok(Stack::new(
            self.content().item_id(item).ok_or_else(|| Refusal::unknown("item", item))?,
            count,
        ))
    }

    fn add_item(&mut self, item: Item, point: Vec3) -> Result<ThingId, Refusal> {
        self.load(point, 0.0)?;
        let pos = free_place(self.scene(), point).ok_or(Refusal::Crowded)?;
        let rested = self.scene().rested(item, pos, point.y);
        if !self.apply_item_event(pos, ItemEvent::Added(rested)) {
            return Err(Refusal::Crowded);
        }
        self.tell_of_things(Doer::NOBODY);
        Ok(pos.into())
    }

    /// Removes a thing and what it holds, and returns the latter.
    pub(super) fn discard(&mut self, id: ThingId) -> Vec<Stack> {
        let contents = Vec::from_iter(self.filled_slots(id));
        for &(slot, _) in &contents {
            self.world.store(id, slot, None);
        }
        if let Some(pos) = id.item() {
            self.apply_item_event(pos, ItemEvent::Removed);
        } else if let Some(prop) = id.prop() {
            self.props.change(&mut self.world, prop, PropEvent::Removed);
            self.react_to_geometry();
        }
        contents.into_iter().map(|(_, stack)| stack).collect()
    }

    pub(super) fn filled_slots(&self, id: ThingId) -> impl Iterator<Item = (u8, Stack)> {
        let scene = self.scene();
        (0..scene.storage(id)).filter_map(move |slot| Some((slot, scene.stored(id, slot)?)))
    }

    /// `since` is in the past for a thing that is catching up.
    fn begin_stage(&mut self, id: ThingId, number: usize, since: Tick) {
        let Some(stage) = self.scene().rules_of(id).and_then(|rules| rules.stages.get(number))
        else {
            return;
        };
        let mut record = self.world.record_of(id);
        record.shown.stage = if number == 0 { String::new() } else { stage.id.clone() };
        record.set_timer(Record::STAGE_TIMER, stage.lasts.map(|length| since + length));
        self.world.set_record(id, record);
    }

    /// Runs the timers that are due. They wait in a queue, so those that are not cost no time.
    pub(super) fn run_timers(&mut self) {
        for _ in 0..MOST_TIMED_IN_A_TICK {
            let Some(id) = self.world.next_due_thing(self.now) else { return };
            let mut record = self.world.record_of(id);
            let (name, due) = record
                .timers
                .iter()
                .min_by_key(|&(_, due)| due)
                .cloned()
                .expect("one of them is due");
            record.set_timer(&name, None);
            let stage = self
                .scene()
                .rules_of(id)
                .map_or(0, |rules| rules.stage_number(&record.shown.stage));
            self.world.set_record(id, record);
            if name == Record::STAGE_TIMER {
                self.begin_stage(id, stage + 1, due);
                self.world.thing_notes.push(ThingNote::Changed(id));
            } else if let Some(thing) = self.scene().thing(id) {
                self.happenings.push(Happening::Timer { thing, name, due });
            }
        }
    }

    /// Turns the world's notes into happenings.
    pub(super) fn tell_of_things(&mut self, Doer { by, ability, weapon, is_damage }: Doer) {
        if self.world.thing_notes.is_empty() {
            return;
        }
        let mut changed = Vec::new();
        for note in std::mem::take(&mut self.world.thing_notes) {
            match note {
                ThingNote::Added(id) => {
                    self.start_record(id);
                    self.happenings.extend(self.scene().thing(id).map(|thing| Happening::Placed {
                        thing,
                        by,
                        ability,
                    }));
                }
                ThingNote::Changed(id) => changed.push(id),
                ThingNote::Removed(thing) => {
                    self.spill(&thing);
                    let thing = *thing;
                    self.happenings.push(if is_damage {
                        Happening::Broken { thing, by, ability, weapon }
                    } else {
                        Happening::Removed { thing, by, ability }
                    });
                }
            }
        }
        changed.sort_unstable();
        changed.dedup();
        for id in changed {
            self.happenings.extend(self.scene().thing(id).map(|thing| Happening::Changed {
                thing,
                by,
                ability,
            }));
        }
    }

    /// Gives a new thing what its type's keys ask for.
    pub(super) fn start_record(&mut self, id: ThingId) {
        let scene = self.scene();
        let has_keys = scene.rules_of(id).is_some_and(|rules| !rules.is_plain());
        if id.prop().is_some() && (has_keys || scene.storage(id) > 0) {
            let mut record = self.world.record_of(id);
            record.shown.is_original = true;
            self.world.set_record(id, record);
        }
        if has_keys {
            self.begin_stage(id, 0, self.now);
        }
    }

    /// Drops what a prop held where it stood. An item cannot go while it holds anything.
    fn spill(&mut self, thing: &Thing) {
        let point = crate::movement::within_world(self.scene(), thing.position + Vec3::Y * 0.3);
        for &stack in thing.record.stored.values() {
            if let Some(pos) = free_place(self.scene(), point) {
                self.apply_item_event(
                    pos,
                    ItemEvent::Added(self.scene().rested(Item::loose(stack), pos, point.y)),
                );
            }
        }
    }

    /// Takes the shelved chunks that a game has asked for since the last call.
    #[doc(hidden)]
    pub fn take_wanted_chunks(&mut self) -> impl Iterator<Item = ChunkPos> + use<> {
        std::mem::take(&mut self.wanted_chunks).into_iter()
    }
}

fn chunks_around(point: Vec3, radius_m: f32) -> Result<impl Iterator<Item = ChunkPos>, Refusal> {
    if !point.is_finite() || radius_m.is_nan() || !ChunkPos::of_point(point).is_in_world() {
        return Err(Refusal::OutsideWorld);
    }
    let radius_m = radius_m.clamp(0.0, Scene::FURTHEST_SEARCH_M);
    Ok(ChunkPos::of_point(point - radius_m).up_to(ChunkPos::of_point(point + radius_m)))
}
