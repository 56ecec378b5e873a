//! What players do with vehicles.

use super::{exit_point, parked};
use crate::abilities::{Ability, Actor, Attack, Plan, Seating};
use crate::base::{Angle, CharacterId, ChunkPos, Look, Refusal, Ticks};
use crate::characters::Moment;
use crate::mechanics::items::Move;
use crate::movement::{Drive, KNEE_M, Ride, Room, room_for_box, room_near};
use crate::world::change::{Change, WorkChange};
use crate::world::props::{PropId, Props};
use glam::{Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

/// Each of the two actions waits this long after itself, so that they cannot churn the world.
const INTERVAL: Ticks = Ticks(15);
/// The server allows this much more than the reach for a vehicle that is driven, and so is drawn late.
const LATE_M: f32 = 2.0;
/// A turret fires once it is within this of the view: 2 degrees.
const ON_TARGET: u16 = 364;
const GUN_PITCH_DEG: [f32; 2] = [-25.0, 45.0];

/// Gets into a vehicle.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Board {
    /// As the driver of one that is parked. It is predicted.
    Parked(PropId),
    /// As a passenger of the one that someone drives. It is not predicted.
    Beside(CharacterId),
}

impl Board {
    /// How near a vehicle's side a player must be.
    pub const REACH_M: f32 = 3.0;
}

impl Ability for Board {
    const ID: &str = "board";

    fn check(&self, actor: &Actor, plan: &mut Plan) -> Result<(), Refusal> {
        if actor.body.ride.is_some() {
            return Err(Refusal::because("Get out first"));
        }
        plan.cooldown = INTERVAL;
        match *self {
            Self::Parked(id) => take_the_wheel(id, actor, plan),
            Self::Beside(driver) => take_a_seat(driver, actor, plan),
        }
    }
}

fn take_the_wheel(id: PropId, actor: &Actor, plan: &mut Plan) -> Result<(), Refusal> {
    let (scene, feet) = (actor.scene, actor.body.position);
    let placed = scene.prop(id).ok_or(Refusal::Gone)?;
    let vehicle = scene.content().vehicle(placed.prop.kind).ok_or(Refusal::NothingThere)?;
    if feet.clamp(placed.bounds[0], placed.bounds[1]).distance(feet) > Board::REACH_M {
        return Err(Refusal::TooFar);
    }
    // It is set upright from its middle, in case it lies on its side. Its own prop is in the way.
    let mut without = scene.overlay().cloned().unwrap_or_default();
    let change = Change::Work(ChunkPos::of_point(placed.centre()), WorkChange::Boarded(id));
    without.apply(scene.world(), &change);
    let scene = crate::world::Scene::new(scene.world(), Some(&without));
    let middle = placed.pose.place(Vec3::Y * vehicle.half.y);
    let position = room_for_box(scene, middle - Vec3::Y * vehicle.half.y.min(KNEE_M), vehicle.half)
        .ok_or(Refusal::NoRoom)?;
    // It comes down to its wheels at once, unless it is in the air.
    let base = placed.pose.position();
    let position = room_for_box(scene, base, vehicle.half)
        .filter(|&low| {
            (low - position).xz().length() < 0.01 && !is_walled_off(actor, low, position)
        })
        .unwrap_or(position);
    if is_walled_off(actor, feet, position) {
        return Err(Refusal::Hidden);
    }
    let yaw = Angle::towards((placed.pose.rotation() * Vec3::NEG_Z).xz());
    let drive = Drive::new(placed.prop.kind, vehicle, yaw, placed.prop.damage, placed.prop.builder);
    plan.changes.push(change);
    plan.seating = Some(Seating {
        ride: Some(Ride::Driving(drive)),
        room: Room { feet: position, is_low: false },
    });
    Ok(())
}

fn take_a_seat(driver: CharacterId, actor: &Actor, plan: &mut Plan) -> Result<(), Refusal> {
    // Only the server knows where others really are, and which seats are free.
    let Some(characters) = actor.authority.map(|authority| authority.characters) else {
        return Ok(());
    };
    let body = &characters.get(driver).ok_or(Refusal::Gone)?.body;
    let drive = body.drive().ok_or(Refusal::Gone)?;
    let vehicle = actor.scene.content().vehicle(drive.kind).ok_or(Refusal::Gone)?;
    let feet = actor.body.position;
    if body.position.distance(feet) > Board::REACH_M + vehicle.half.x + LATE_M {
        return Err(Refusal::TooFar);
    }
    let ride = |seat| Ride::Seated { kind: drive.kind, driver, seat };
    let is_free =
        |&seat: &u8| characters.players().all(|(_, other)| other.body.ride != Some(ride(seat)));
    let seat = (1..vehicle.seats.len() as u8)
        .find(is_free)
        .ok_or_else(|| Refusal::because("Every seat is taken"))?;
    let position = vehicle.seat(seat, body.position, drive.yaw);
    if is_walled_off(actor, feet, position) {
        return Err(Refusal::Hidden);
    }
    plan.seating =
        Some(Seating { ride: Some(ride(seat)), room: Room { feet: position, is_low: false } });
    Ok(())
}

/// Seeing is not enough: a window would then be a way in.
fn is_walled_off(actor: &Actor, from: Vec3, to: Vec3) -> bool {
    actor.scene.crosses_piece(from + Vec3::Y * KNEE_M, to + Vec3::Y * KNEE_M)
}

/// Gets out of a vehicle. A driver parks it, and its passengers get out too.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Alight;

impl Ability for Alight {
    const ID: &str = "alight";

    fn check(&self, actor: &Actor, plan: &mut Plan) -> Result<(), Refusal> {
        let (scene, position) = (actor.scene, actor.body.position);
        let room = match actor.body.ride.ok_or(Refusal::NothingThere)? {
            Ride::Seated { .. } => room_near(scene, position).ok_or(Refusal::NoRoom)?,
            Ride::Driving(drive) => {
                let chunk = ChunkPos::of_point(position);
                if scene
                    .world()
                    .chunk(chunk)
                    .is_some_and(|chunk| chunk.props.all.len() >= Props::LIMIT)
                {
                    return Err(Refusal::Crowded);
                }
                plan.changes
                    .push(Change::Work(chunk, WorkChange::Parked(parked(scene, drive, position))));
                exit_point(scene, drive, position)
            }
        };
        plan.seating = Some(Seating { ride: None, room });
        plan.cooldown = INTERVAL;
        Ok(())
    }
}

/// Fires the gun of the vehicle that the actor drives, once its turret has come round to the view.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct FireTurret {
    /// The direction from the driver's eye.
    pub look: Look,
    /// The moment that the driver's screen showed.
    pub seen_at: Moment,
}

impl Ability for FireTurret {
    const ID: &str = "turret";

    fn check(&self, actor: &Actor, plan: &mut Plan) -> Result<(), Refusal> {
        let content = actor.scene.content();
        let drive = actor.body.drive().ok_or(Refusal::NothingThere)?;
        let item = content.vehicle(drive.kind).and_then(|vehicle| vehicle.weapon);
        let weapon = item.and_then(|item| content.weapon(item)).ok_or(Refusal::NothingThere)?;
        if (self.look.yaw.0.wrapping_sub(drive.turret.0) as i16).unsigned_abs() > ON_TARGET {
            return Err(Refusal::TooSoon);
        }
        let [lowest, highest] = GUN_PITCH_DEG.map(f32::to_radians);
        let look =
            Look::from_radians(self.look.yaw.radians(), self.look.pitch().clamp(lowest, highest));
        plan.attacks.push(Attack::Shot(
            weapon.item,
            weapon.rays(actor, actor.body.eye(), look),
            self.seen_at,
        ));
        (plan.cooldown, plan.bloom_deg) = (weapon.interval, Some(weapon.bloom_deg));
        Ok(())
    }
}

/// Whether a driver, whose hands are full, can use an ability.
pub(crate) fn is_for_drivers(ability: &str) -> bool {
    [Alight::ID, FireTurret::ID, Move::ID].contains(&ability)
}
