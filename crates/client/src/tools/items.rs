//! What the crosshair can use, and what the player does with the things that they carry.

use super::{Tools, View, skip_if_cooling};
use crate::{News, Session};
use ravelin_sim::building::Door;
use ravelin_sim::glam::Vec3;
use ravelin_sim::items::{Address, Drop, Item, ItemPos, Move, Place, Take};
use ravelin_sim::movement::Hand;
use ravelin_sim::props::Rest;
use ravelin_sim::scenery::{Forage, Plot};
use ravelin_sim::things::{ThingId, Usable, Use};
use ravelin_sim::world::Surface;
use ravelin_sim::{Angle, CharacterId, Look, Ray, Refusal, Rng, SlotIndex, Stack, Swing};

/// How far the crosshair is followed for an item that is no weapon.
const TOOL_RANGE_M: f32 = 8.0;
/// The use key finds a thing that is this far to the side of the crosshair: about 35 degrees.
const MEANT_COS: f32 = 0.82;
const MEANT_M: f32 = 3.0;
const THROW_M: f32 = 1.2;
/// A sixteenth of a turn.
pub(super) const PLACING_TURN: u16 = 1 << 12;

/// What the use key would act on.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
#[doc(hidden)]
pub enum Target {
    /// An item to take, or a chest to open.
    Item(ItemPos, Item),
    /// Something to pick.
    Forage(Plot),
    /// A door, with the state that it would get.
    Door(Door),
    /// A bed to respawn at.
    Bed(Rest),
    /// A thing that has a prompt, or a prop that is a container.
    Thing(ThingId),
    /// Someone who has a prompt.
    Character(CharacterId),
}

impl View {
    /// The nearest thing under the crosshair that can be used, or else the one that is most nearly so.
    pub fn target(self, session: &Session) -> Option<Target> {
        if session.body().vehicle().is_some() || session.body().watching().is_some() {
            return None;
        }
        let scene = session.scene();
        // The view starts beside the eye, which reach is measured from.
        let reach_m = scene.content().item_rules().reach_m - 1.0;
        let hit = scene.raycast(self.ray(), reach_m);
        let free_m = hit.map_or(reach_m, |hit| hit.distance_m);
        let prop = match hit.map(|hit| hit.surface) {
            Some(Surface::Prop(id, _)) => scene.world().prop(id).map(ThingId::from),
            _ => None,
        };
        let prop = prop.filter(|&id| scene.prompt(id).is_some() || scene.storage(id) > 0);
        let plant =
            scene.pick_scenery(self.ray(), free_m).filter(|(_, plant)| !plant.kind.is_solid());
        let item = scene.pick_item(self.ray(), free_m).map(|(_, pos, item)| {
            match scene.prompt(pos.into()) {
                Some(_) => Target::Thing(pos.into()),
                None => Target::Item(pos, item),
            }
        });
        let character = self.hovered(session).filter(|other| {
            other.figure().chest().distance(self.origin) <= reach_m
                && scene.content().prompt_of(other.monster, other.effect).is_some()
        });
        item.or(character.map(|other| Target::Character(other.id)))
            .or(prop.map(Target::Thing))
            .or(plant.map(|(_, plant)| Target::Forage(plant.plot)))
            .or_else(|| self.bed(session).map(Target::Bed))
            .or_else(|| self.door(session).map(Target::Door))
            .or_else(|| self.meant_thing(session).filter(|_| session.boardable().is_none()))
    }

    /// The loose item, container or plant nearby that the player faces most squarely. Furniture is
    /// left out, since nobody means to pick that up by a careless press.
    fn meant_thing(self, session: &Session) -> Option<Target> {
        let (scene, body) = (session.scene(), session.body());
        let (min, max) = (body.position - MEANT_M, body.position + MEANT_M);
        let mut near = Vec::new();
        scene.items_near(min, max, |pos, item| {
            let target = match scene.prompt(pos.into()) {
                Some(_) => Target::Thing(pos.into()),
                None if item.is_placed() && item.storage(scene.content()) == 0 => return,
                None => Target::Item(pos, item),
            };
            near.push((item.position(scene.world(), pos), target));
        });
        let plants = scene.scenery_near(min, max).filter(|plant| !plant.kind.is_solid());
        near.extend(
            plants.map(|plant| (plant.position(scene.world()), Target::Forage(plant.plot))),
        );

        // As seen from above, since few look down at what lies by their feet.
        let ahead = self.look.yaw.direction();
        let squareness = |foot: Vec3| {
            (foot - body.position + ahead * 0.5).with_y(0.0).normalize_or(ahead).dot(ahead)
        };
        near.retain(|&(foot, _)| {
            foot.distance(body.position) < MEANT_M && squareness(foot) > MEANT_COS
        });
        near.sort_by(|a, b| squareness(b.0).total_cmp(&squareness(a.0)));
        // Each costs a ray, and a heap can have thousands.
        let mut likeliest = near.into_iter().take(4);
        likeliest
            .find(|&(foot, _)| scene.is_clear(body.eye(), foot + Vec3::Y * 0.3))
            .map(|(_, target)| target)
    }
}

#[doc(hidden)]
impl Session {
    /// What an address holds, as far as this client knows.
    pub fn stack_at(&self, address: Address) -> Option<Stack> {
        match address {
            Address::Own(index) => self.inventory().get(index),
            Address::Chest(pos, index) => self.scene().stored(pos, index),
        }
    }

    /// Drops some of a stack a little ahead, with a scatter so that drops do not hide each other.
    pub fn drop_from(&mut self, from: Address, count: u16, look: Look) -> Result<(), Refusal> {
        let item = self.stack_at(from).ok_or(Refusal::Gone)?.item;
        let mut rng = Rng::new(self.counts().actions);
        let direction =
            Angle::from_radians(look.yaw.radians() + rng.between(-0.4, 0.4)).direction();
        let ray = Ray { origin: self.body().eye() - Vec3::Y * 0.4, direction };
        let throw_m = THROW_M * rng.between(0.7, 1.0);
        let free_m =
            self.scene().raycast(ray, throw_m + 0.2).map_or(throw_m, |hit| hit.distance_m - 0.2);
        let mut drop = Drop { from, item, count, point: ray.at(free_m.max(0.0)) };
        if self
            .check(&drop)
            .is_err_and(|refusal| matches!(refusal, Refusal::Hidden | Refusal::OutsideWorld))
        {
            drop.point = ray.origin;
        }
        self.act(&drop)
    }
}

impl Tools {
    /// The hand that is some steps along the hotbar. It skips empty slots.
    pub(super) fn next_in_hand(&self, session: &Session, step: i8) -> Hand {
        let filled = SlotIndex::HOTBAR
            .map(SlotIndex)
            .filter(|&slot| session.inventory().get(slot).is_some());
        let hands = Vec::from_iter([Hand::Pickaxe].into_iter().chain(filled.map(Hand::Slot)));
        let now = hands.iter().position(|&hand| hand == self.hand).unwrap_or(0);
        hands[(now as isize + isize::from(step)).rem_euclid(hands.len() as isize) as usize]
    }

    /// The chest that is open, and how many slots it has.
    pub fn chest(&self, session: &Session) -> Option<(ThingId, u8)> {
        let id = session.container()?;
        Some((id, session.scene().storage(id))).filter(|&(_, slots)| slots > 0)
    }

    /// How the item in hand would be placed, if it is furniture or the player has asked to place it.
    pub fn placing(&self, session: &Session, view: View) -> Option<Place> {
        let (from, stack) =
            self.hand.stack(session.inventory()).filter(|_| session.body().drive().is_none())?;
        let scene = session.scene();
        if !self.places_anything && !scene.content()[stack.item].grants::<Place>() {
            return None;
        }
        let reach_m = scene.content().item_rules().reach_m - 0.8;
        let hit = scene.raycast(view.ray(), reach_m);
        let aimed = view.ray().at(hit.map_or(reach_m, |hit| hit.distance_m - 0.05));
        let pos = ItemPos::under(aimed);
        let point = scene.rested(Item::loose(stack), pos, aimed.y).position(scene.world(), pos);
        // It faces the player, until they turn it.
        let facing = Angle(view.look.yaw.0.wrapping_add(self.placing_turn));
        Some(Place { from, item: stack.item, point, facing })
    }

    /// Uses the item in hand. `pressed` is false while the button is merely held.
    pub(super) fn pull_item(
        &mut self,
        session: &mut Session,
        view: View,
        pressed: bool,
    ) -> Result<(), Refusal> {
        let (content, held) =
            (session.game().content().clone(), self.hand.stack(session.inventory()));
        if let Some(place) = self.placing(session, view) {
            // The last one leaves an empty hand, which must not swing at what it has just placed.
            self.trigger = false;
            return if pressed { session.act(&place) } else { Ok(()) };
        }
        let weapon = held.and_then(|(_, stack)| content.weapon(stack.item));
        if weapon.is_some_and(|weapon| !weapon.automatic) && !pressed && !self.shot_owed {
            return Ok(());
        }
        let outcome = match self.raise(session, "fire", view) {
            Some(Err(Refusal::Unloaded)) => self.raise(session, "reload", view).unwrap_or(Ok(())),
            Some(outcome) => outcome,
            None => {
                let look = view.converged(session, content.pickaxe_rules().reach_m);
                session.act(&Swing {
                    look,
                    hand: self.hand,
                    seen_at: session.seen_at(look),
                    deliberate: pressed,
                })
            }
        };
        // A press that came a little early still fires, if it is held until the weapon is ready.
        self.shot_owed = outcome == Err(Refusal::TooSoon);
        // The last one leaves an empty hand, which must not go on to swing.
        self.trigger &= held.is_none() || self.hand.stack(session.inventory()).is_some();
        skip_if_cooling(outcome)
    }

    /// Lets the item in hand, or one that is worn, answer an event.
    pub(super) fn raise(
        &self,
        session: &mut Session,
        event: &str,
        view: View,
    ) -> Option<Result<(), Refusal>> {
        let held = self.hand.stack(session.inventory());
        let content = session.game().content();
        let gun = session.body().drive().and_then(|drive| content.vehicle(drive.kind)?.weapon);
        let weapon =
            gun.or(held.map(|(_, stack)| stack.item)).and_then(|item| content.weapon(item));
        let look = view.converged(session, weapon.map_or(TOOL_RANGE_M, |weapon| weapon.range_m));
        session.raise(event, held.map(|(index, _)| index), look)
    }

    pub(super) fn use_target(&mut self, session: &mut Session, view: View) -> Result<(), Refusal> {
        match view.target(session) {
            Some(Target::Item(pos, item)) if item.storage(session.game().content()) > 0 => {
                session.open(pos)?
            }
            Some(Target::Item(pos, _)) => take(session, pos)?,
            Some(Target::Thing(id)) => {
                if session.scene().prompt(id).is_some() {
                    session.act(&Use(Usable::Thing(id)))?;
                }
                if session.scene().storage(id) > 0 {
                    session.open(id)?;
                }
            }
            Some(Target::Character(id)) => session.act(&Use(Usable::Character(id)))?,
            Some(Target::Forage(plot)) => session.act(&Forage { plot })?,
            Some(Target::Door(door)) => session.act(&door)?,
            Some(Target::Bed(rest)) => {
                session.act(&rest)?;
                session.tell(News::Remark("You will wake here"));
            }
            None => match session.board_or_alight() {
                Some(outcome) => outcome?,
                None => self.raise(session, "use", view).map_or(Ok(()), skip_if_cooling)?,
            },
        }
        Ok(())
    }

    /// Sends a stack to its obvious place: across to or from an open chest, on or off the body, or
    /// between the hotbar and the backpack.
    pub(super) fn send(&self, session: &mut Session, from: Address) -> Result<(), Refusal> {
        if session.is_opening() {
            return Err(Refusal::TooSoon);
        }
        let Some(Stack { item, .. }) = session.stack_at(from) else { return Ok(()) };
        let content = session.game().content();
        let own = |slots: std::ops::Range<u8>| {
            slots.map(|index| Address::Own(SlotIndex(index))).collect()
        };
        let targets: Vec<Address> = match (from, self.chest(session), content[item].wear) {
            (Address::Own(_), Some((pos, slots)), _) => {
                (0..slots).map(|index| Address::Chest(pos, index)).collect()
            }
            (Address::Own(index), _, Some(wear)) if index.wear().is_none() => {
                return session.act(&Move {
                    from,
                    to: Address::Own(SlotIndex::of(wear)),
                    item,
                    count: 1,
                });
            }
            (Address::Own(index), ..) if SlotIndex::BACKPACK.contains(&index.0) => {
                own(SlotIndex::HOTBAR)
            }
            (Address::Own(_), ..) => own(SlotIndex::BACKPACK),
            (Address::Chest(..), ..) => {
                SlotIndex::preferred_by(content, item).map(Address::Own).collect()
            }
        };
        // Top up what is there first. Whatever is left goes to one empty slot.
        let (empty, held): (Vec<_>, Vec<_>) =
            targets.into_iter().partition(|&to| session.stack_at(to).is_none());
        let before = session.stack_at(from);
        for to in held.into_iter().chain(empty.into_iter().take(1)) {
            let Some(stack) = session.stack_at(from) else { break };
            if stack.room_in(session.game().content(), session.stack_at(to)) > 0 {
                session.act(&Move { from, to, item, count: stack.count })?;
            }
        }
        if session.stack_at(from) == before { Err(Refusal::NoRoom) } else { Ok(()) }
    }
}

pub(super) fn take(session: &mut Session, pos: ItemPos) -> Result<(), Refusal> {
    let item = session.scene().item(pos).ok_or(Refusal::Gone)?.stack.item;
    session.act(&Take { pos, item })
}
