//! A scripted player. Its deeds go through the same tools, inputs and prediction as a window's keys.

use ravelin_client::{Intent, Session, Tools, View};
use ravelin_sim::building::{Build, Edit, Kind, Pattern, Repair, Spot};
use ravelin_sim::console::{SyntaxError, Words};
use ravelin_sim::glam::{Vec2, Vec3};
use ravelin_sim::items::{Address, Move, Place, Take};
use ravelin_sim::movement::{Controls, Hand};
use ravelin_sim::props::Lay;
use ravelin_sim::{Angle, Look, Name, Refusal, SlotIndex, Stack, Swing};
use std::collections::VecDeque;

const LOOT_M: f32 = 3.0;

/// One `as NAME ...` command.
#[derive(Clone, Debug)]
pub(crate) enum Deed {
    Move(Option<Angle>, bool),
    Jump,
    Crouch(bool),
    Look(Look),
    BuildAt(Spot),
    Build(Kind),
    Edit(Spot, Pattern),
    Repair(Spot),
    Swing,
    Use,
    Loot,
    Drop(String, u16),
    Hold(String),
    Wear(String),
    Raise(&'static str),
    Aim(Name),
    Sights(bool),
    Put(String, Vec3),
    Stow(String),
    Lay(String, [Vec2; 2]),
}

impl Deed {
    pub fn read(verb: &str, words: &mut Words) -> Result<Self, SyntaxError> {
        Ok(match verb {
            "move" => {
                let way = Vec2::new(words.metres("DX")?, words.metres("DZ")?);
                Self::Move((way != Vec2::ZERO).then(|| Angle::towards(way)), words.flag("sprint"))
            }
            "jump" => Self::Jump,
            "crouch" => Self::Crouch(true),
            "stand" => Self::Crouch(false),
            "look" => {
                let yaw: f32 = words.within("YAW", -36_000.0..=36_000.0)?;
                let pitch: f32 = words.within("PITCH", -90.0..=90.0)?;
                Self::Look(Look::from_radians(yaw.to_radians(), pitch.to_radians()))
            }
            "build" if words.clone().rest().len() == 1 => Self::Build(words.kind()?),
            "build" => Self::BuildAt(words.spot()?),
            "edit" => Self::Edit(words.spot()?, words.parse("PATTERN")?),
            "repair" => Self::Repair(words.spot()?),
            "swing" => Self::Swing,
            "use" => Self::Use,
            "loot" => Self::Loot,
            "drop" => Self::Drop(words.parse("ITEM")?, words.within("COUNT", 1..=u16::MAX)?),
            "hold" => Self::Hold(words.parse("ITEM")?),
            "wear" => Self::Wear(words.parse("ITEM")?),
            "fire" => Self::Raise("fire"),
            "reload" => Self::Raise("reload"),
            "aim" => Self::Aim(words.parse("OTHER")?),
            "sights" => Self::Sights(!words.flag("off")),
            "put" => Self::Put(
                words.parse("ITEM")?,
                Vec3::new(words.metres("X")?, words.metres("Y")?, words.metres("Z")?),
            ),
            "lay" => {
                let (id, from) =
                    (words.parse("WORK")?, Vec2::new(words.metres("X")?, words.metres("Z")?));
                let to = (!words.is_empty())
                    .then(|| Ok(Vec2::new(words.metres("X2")?, words.metres("Z2")?)));
                Self::Lay(id, [from, to.transpose()?.unwrap_or(from)])
            }
            "alt" => Self::Raise("aim"),
            "stow" => Self::Stow(words.parse("ITEM")?),
            _ => return Err(SyntaxError::new(format!("a player cannot {verb:?}"))),
        })
    }
}

#[derive(Default)]
pub(crate) struct Puppet {
    pub deeds: VecDeque<Deed>,
    controls: Controls,
    tools: Tools,
    /// Whoever the crosshair follows.
    quarry: Option<Name>,
}

impl Puppet {
    /// Does what is queued, as far as the first deed that has to wait for a cooldown.
    pub fn steer(&mut self, session: &mut Session) -> Controls {
        self.controls.jump = false;
        while let Some(deed) = self.deeds.pop_front() {
            if self.perform(session, &deed) == Err(Refusal::TooSoon) {
                self.deeds.push_front(deed);
                break;
            }
        }
        let view = self.view(session);
        self.tools.update(session, view);
        self.controls
    }

    fn view(&mut self, session: &Session) -> View {
        if let Some(other) = session.others().find(|other| Some(other.name) == self.quarry.as_ref())
        {
            self.controls.look = Look::along(other.figure().chest() - session.body().eye());
        }
        View { origin: session.body().eye(), look: self.controls.look }
    }

    fn perform(&mut self, session: &mut Session, deed: &Deed) -> Result<(), Refusal> {
        let view = self.view(session);
        let shapes = &session.game().content().shapes;
        match *deed {
            Deed::Move(heading, sprint) => {
                (self.controls.heading, self.controls.sprint) = (heading, sprint)
            }
            Deed::Jump => self.controls.jump = true,
            Deed::Crouch(crouch) => self.controls.crouch = crouch,
            Deed::Look(look) => (self.controls.look, self.quarry) = (look, None),
            Deed::BuildAt(spot) => {
                let shape =
                    shapes.at(spot, Pattern::whole(spot.kind)).ok_or(Refusal::UnknownShape)?;
                session.act(&Build {
                    slot: spot.slot(),
                    shape,
                    material: self.tools.material(),
                })?;
            }
            // New tools each time, so that it stays with the first material.
            Deed::Build(kind) => Tools::default().build(session, kind, view)?,
            Deed::Edit(spot, pattern) => {
                let shape = shapes.pictured(spot, pattern).ok_or(Refusal::UnknownShape)?;
                session.act(&Edit { slot: spot.slot(), shape })?;
            }
            Deed::Repair(spot) => session.act(&Repair { slot: spot.slot() })?,
            Deed::Swing => {
                let seen_at = session.seen_at(view.look);
                session.act(&Swing {
                    look: view.look,
                    hand: self.controls.hand,
                    seen_at,
                    deliberate: true,
                })?;
            }
            Deed::Use => self.press(session, Intent::Use),
            Deed::Loot => loot(session)?,
            Deed::Drop(ref id, count) => self.drop(session, id, count)?,
            Deed::Hold(ref id) => self.controls.hand = Hand::Slot(to_hotbar(session, id)?),
            Deed::Wear(ref id) => {
                let (from, Stack { item, .. }) = find(session, id)?;
                let to =
                    SlotIndex::of(session.game().content()[item].wear.ok_or(Refusal::WrongSlot)?);
                session.act(&Move {
                    from: Address::Own(from),
                    to: Address::Own(to),
                    item,
                    count: 1,
                })?;
            }
            Deed::Raise(event) => {
                let held = self.controls.hand.stack(session.inventory()).map(|(index, _)| index);
                match session.raise(event, held, view.look) {
                    // As with the window's trigger, an empty weapon is reloaded.
                    Some(Err(Refusal::Unloaded)) => {
                        session.raise("reload", held, view.look).unwrap_or(Ok(()))?
                    }
                    outcome => outcome.unwrap_or(Ok(()))?,
                }
            }
            Deed::Aim(ref name) => self.quarry = Some(name.clone()),
            Deed::Sights(aim) => self.controls.aim = aim,
            Deed::Put(ref id, point) => {
                let (from, Stack { item, .. }) = find(session, id)?;
                session.act(&Place { from, item, point, facing: view.look.yaw })?;
            }
            Deed::Lay(ref id, ends) => {
                let kind = session.game().content().prop_kind(id).ok_or(Refusal::NothingThere)?;
                let (world, feet) = (session.scene().world(), session.body().position);
                let height = |it: Vec2| {
                    Some(world.ground(it.x, it.y))
                        .filter(|_| feet.y < world.ground(feet.x, feet.z) + 0.05)
                };
                let [from, to] = ends.map(|it| Vec3::new(it.x, height(it).unwrap_or(feet.y), it.y));
                session.act(&Lay { kind, from, to, facing: view.look.yaw })?;
            }
            Deed::Stow(ref id) => {
                self.press(session, Intent::Send(Address::Own(find(session, id)?.0)))
            }
        }
        Ok(())
    }

    fn press(&mut self, session: &mut Session, intent: Intent) {
        let view = self.view(session);
        self.tools.push(intent, view);
        self.tools.update(session, view);
    }

    /// One stack at a time, with the rest queued again.
    fn drop(&mut self, session: &mut Session, id: &str, count: u16) -> Result<(), Refusal> {
        let (from, stack) = find(session, id)?;
        if session.inventory().count(stack.item) < count.into() {
            return Err(Refusal::NotEnough);
        }
        session.drop_from(Address::Own(from), count.min(stack.count), self.controls.look)?;
        if count > stack.count {
            self.deeds.push_front(Deed::Drop(id.to_owned(), count - stack.count));
        }
        Ok(())
    }
}

fn find(session: &Session, id: &str) -> Result<(SlotIndex, Stack), Refusal> {
    let content = session.game().content();
    session
        .inventory()
        .stacks()
        .find(|(_, stack)| content[stack.item].id == id)
        .ok_or(Refusal::NotEnough)
}

/// The item's slot on the hotbar, where it is first moved if it is elsewhere.
fn to_hotbar(session: &mut Session, id: &str) -> Result<SlotIndex, Refusal> {
    let (from, Stack { item, count, .. }) = find(session, id)?;
    if SlotIndex::HOTBAR.contains(&from.0) {
        return Ok(from);
    }
    let free =
        SlotIndex::HOTBAR.map(SlotIndex).find(|&index| session.inventory().get(index).is_none());
    let to = free.unwrap_or(SlotIndex(0));
    session.act(&Move { from: Address::Own(from), to: Address::Own(to), item, count }).map(|()| to)
}

/// Takes the nearest loose item that nothing hides.
fn loot(session: &mut Session) -> Result<(), Refusal> {
    let (scene, feet) = (session.scene(), session.body().position);
    let mut near = Vec::new();
    scene.items_near(feet - LOOT_M, feet + LOOT_M, |pos, item| {
        let distance_m = item.position(scene.world(), pos).distance(feet);
        near.extend((item.turn.is_none() && distance_m <= LOOT_M).then_some((
            distance_m,
            pos,
            item.stack.item,
        )));
    });
    near.sort_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
    let mut takes = near.into_iter().map(|(_, pos, item)| Take { pos, item });
    let take = takes.find(|take| !session.check(take).is_err_and(|it| it == Refusal::Hidden));
    session.act(&take.ok_or(Refusal::NothingThere)?)
}
