//! Another character on the wire: the step from the last one's id, then 7 bytes of motion, or 5 from
//! afar, and now and then a *key* of 7 more.
//!
//! Motion holds only the low bits of a position, and a client takes the rest from any recent sighting
//! of that character. So it is as small as a difference, but needs no baseline that may have been
//! lost, and is the same for every viewer. A key has the high bits, and all that seldom changes.

use ravelin_sim::content::{Content, EffectId, ItemId};
use ravelin_sim::glam::Vec3;
use ravelin_sim::monsters::MonsterKind;
use ravelin_sim::movement::{Body, Held, Ride};
use ravelin_sim::props::PropKind;
use ravelin_sim::weapons::STEPS_PER_M;
use ravelin_sim::{Angle, Character, CharacterId, Look, Ticks};
use std::f32::consts::PI;

/// Heights count up from here, so that they need no sign.
const LOWEST_M: f32 = Body::CEILING_M - 1023.0;
/// An angle's 16 bits lose this many as a yaw.
const YAW_SHIFT: u32 = 7;
/// From straight down to straight up. It is even, so that level is exact.
const PITCH_STEPS: f32 = 126.0;
/// Of a key's fields. A byte for an effect may follow them, and for a passenger the driver's id.
const KEY_BYTES: usize = 7;
/// Motion alone repeats after these distances, and with a key after this one, on the level.
const MOTION_WRAP_M: Vec3 = Vec3::new(32.0, 16.0, 32.0);
const KEY_WRAP_M: f32 = 2048.0;

/// The size of one field.
#[derive(Clone, Copy)]
struct Field {
    bits: u32,
    /// The low bits that are left out from afar, which leaves 6 cm and about 10 degrees.
    dropped_from_afar: u32,
}

impl Field {
    const FLAG: Self = Self::exact(1);
    const ACROSS: Self = Self { bits: 12, dropped_from_afar: 3 };
    const HEIGHT: Self = Self { bits: 11, dropped_from_afar: 3 };
    const YAW: Self = Self { bits: 16 - YAW_SHIFT, dropped_from_afar: 3 };
    const PITCH: Self = Self { bits: 7, dropped_from_afar: 3 };
    const AIMING: Self = Self { bits: 1, dropped_from_afar: 1 };
    /// The low bits of two counts, which show only that they have changed.
    const GESTURES: Self = Self::exact(2);
    const TELEPORTS: Self = Self::exact(3);
    /// How often a coordinate has wrapped.
    const WRAPS: Self = Self::exact(6);
    /// What a player holds, or a monster's kind.
    const HAND: Self = Self::exact(14);
    /// A passenger's, from 1, or else 0.
    const SEAT: Self = Self::exact(3);
    const LEVEL: Self = Self::exact(7);
    const PERCENT: Self = Self::exact(7);

    const fn exact(bits: u32) -> Self {
        Self { bits, dropped_from_afar: 0 }
    }

    fn dropped(self, is_far: bool) -> u32 {
        if is_far { self.dropped_from_afar } else { 0 }
    }
}

/// Values of [`Field::HAND`] for a player. Items follow, by their number.
const PICKAXE: u32 = 0;
const BLUEPRINT: u32 = 1;
const FIRST_ITEM: u32 = 2;
/// For a driver, this is added to the number of their vehicle's type.
const FIRST_VEHICLE: u32 = 1 << 13;

fn motion_bytes(is_far: bool) -> usize {
    if is_far { 5 } else { 7 }
}

fn low_bits(value: u32, count: u32) -> u32 {
    value & ((1 << count) - 1)
}

struct BitWriter {
    bits: u64,
    length: u32,
    is_far: bool,
}

impl BitWriter {
    /// High bits that the field has no room for are lost, so the value wraps.
    #[inline]
    fn put(&mut self, field: Field, value: impl Into<u32>) {
        let dropped = field.dropped(self.is_far);
        let width = field.bits - dropped;
        self.bits |= u64::from(low_bits(value.into() >> dropped, width)) << self.length;
        self.length += width;
    }
}

struct BitReader {
    bits: u64,
    is_far: bool,
}

impl BitReader {
    fn of(bytes: &[u8], is_far: bool) -> Self {
        let mut padded = [0; size_of::<u64>()];
        padded[..bytes.len()].copy_from_slice(bytes);
        Self { bits: u64::from_le_bytes(padded), is_far }
    }

    #[inline]
    fn take(&mut self, field: Field) -> u32 {
        let dropped = field.dropped(self.is_far);
        let width = field.bits - dropped;
        let value = low_bits(self.bits as u32, width);
        self.bits >>= width;
        value << dropped
    }

    #[inline]
    fn flag(&mut self, field: Field) -> bool {
        self.take(field) == 1
    }
}

/// Another character, as seen in one tick.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sighting {
    /// Which character it is.
    pub id: CharacterId,
    /// Where its feet are, to 8 mm, or 6 cm from afar.
    pub position: Vec3,
    /// Where it looks. For a driver, see [`vehicle_angles`](Self::vehicle_angles).
    pub look: Look,
    /// Whether it is crouching.
    pub crouched: bool,
    /// Whether it stands on something.
    pub grounded: bool,
    /// Whether it is dead.
    pub dead: bool,
    /// Whether it aims down its sights. Always false from afar.
    pub aiming: bool,
    /// Changes when it teleports.
    pub teleports: u8,
    /// Changes when it acts.
    pub gestures: u8,
}

/// What seldom changes about a character. The content may lack its item or its kind.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Details {
    /// What it holds.
    pub held: Held,
    /// What it is, if it is no player's.
    pub monster: Option<MonsterKind>,
    /// Its level.
    pub level: u8,
    /// The share of its health that is left, in per cent, rounded up.
    pub health_percent: u8,
    /// The type of the vehicle that it drives.
    pub vehicle: Option<PropKind>,
    /// For a passenger, the driver and the seat.
    pub seat: Option<(CharacterId, u8)>,
    /// The newest of its effects that has a model.
    pub effect: Option<EffectId>,
}

/// A character, encoded once for all who see it.
#[derive(Clone, Copy, Debug)]
pub struct EncodedCharacter {
    /// Its motion from near, and from afar.
    motions: [u64; 2],
    key: u64,
    id: CharacterId,
    effect: Option<EffectId>,
    driver: Option<CharacterId>,
}

impl EncodedCharacter {
    /// The size of a passenger from near, with a key, an effect and the longest step of the id.
    pub const MOST_BYTES: usize = 20;

    /// Encodes a character.
    pub fn new(id: CharacterId, character: &Character, content: &Content) -> Self {
        let (body, controls) = (&character.body, &character.controls);
        let look = body.drive().map_or(controls.look, |drive| {
            // Half of the turret's angle to the hull fits where a pitch goes.
            let turn = f32::from(drive.turret.0.wrapping_sub(drive.yaw.0) as i16) / 65_536.0 * PI;
            Look::from_radians(drive.yaw.radians(), turn)
        });
        let steps =
            ((body.position - Vec3::Y * LOWEST_M) * STEPS_PER_M).round().as_ivec3().as_uvec3();
        // Adding half a step rounds each to the nearest.
        let yaw = (u32::from(look.yaw.0) + (1 << (YAW_SHIFT - 1))) >> YAW_SHIFT;
        let pitch = ((look.pitch() / PI + 0.5) * PITCH_STEPS + 0.5) as u32;
        let motions = [false, true].map(|is_far| {
            let mut out = BitWriter { bits: 0, length: 0, is_far };
            out.put(Field::ACROSS, steps.x);
            out.put(Field::HEIGHT, steps.y);
            out.put(Field::ACROSS, steps.z);
            out.put(Field::YAW, yaw);
            out.put(Field::PITCH, pitch);
            out.put(Field::FLAG, body.crouched);
            out.put(Field::FLAG, body.grounded);
            out.put(Field::AIMING, body.aiming);
            out.put(Field::GESTURES, character.gestures);
            debug_assert_eq!(out.length as usize, 8 * motion_bytes(is_far));
            out.bits
        });

        let hand = match (character.monster, controls.hand.held(&character.inventory)) {
            (Some(kind), _) => kind.0.into(),
            (None, Held::Pickaxe) => PICKAXE,
            (None, Held::Blueprint) => BLUEPRINT,
            (None, Held::Item(item)) => FIRST_ITEM + u32::from(item.0),
        };
        let hand = body.drive().map_or(hand, |drive| FIRST_VEHICLE + u32::from(drive.kind.0));
        let health_percent =
            (u32::from(character.health) * 100).div_ceil(character.stats.health.max(1).into());
        let seat = if let Some(Ride::Seated { seat, .. }) = body.ride { seat } else { 0 };
        let effect = body.shown_effect(content);
        let mut key = BitWriter { bits: 0, length: 0, is_far: false };
        key.put(Field::WRAPS, steps.x >> Field::ACROSS.bits);
        key.put(Field::WRAPS, steps.y >> Field::HEIGHT.bits);
        key.put(Field::WRAPS, steps.z >> Field::ACROSS.bits);
        key.put(Field::FLAG, body.dead);
        key.put(Field::TELEPORTS, body.teleports);
        key.put(Field::HAND, hand);
        key.put(Field::SEAT, seat);
        key.put(Field::FLAG, effect.is_some());
        key.put(Field::FLAG, character.monster.is_some());
        key.put(Field::LEVEL, character.stats.level);
        key.put(Field::PERCENT, health_percent.min(100));
        debug_assert!(key.length as usize <= 8 * KEY_BYTES);
        Self { motions, key: key.bits, id, effect, driver: body.driver() }
    }

    /// Which character it is.
    pub fn id(&self) -> CharacterId {
        self.id
    }

    /// Whether its key differs from another's in more than where it is.
    pub fn has_other_details(&self, other: &Self) -> bool {
        let details = |of: &Self| (of.key >> (3 * Field::WRAPS.bits), of.effect, of.driver);
        details(self) != details(other)
    }

    /// What it takes in an update, but for the step of the id.
    pub fn size(&self, is_far: bool, is_key: bool) -> usize {
        let extras = usize::from(self.effect.is_some()) + 2 * usize::from(self.driver.is_some());
        motion_bytes(is_far) + if is_key { KEY_BYTES + extras } else { 0 }
    }

    /// Adds it to an update. `previous` is the id of the sighting before it, or 0 for the first of
    /// its form. In order of id, the step from one to the next mostly takes a byte.
    #[inline]
    pub fn write(&self, bytes: &mut Vec<u8>, previous: CharacterId, is_far: bool, is_key: bool) {
        let step = u32::from(self.id.0.wrapping_sub(previous.0)) << 1 | u32::from(is_key);
        match u8::try_from(step) {
            Ok(small @ ..0x80) => bytes.push(small),
            _ => crate::append(bytes, &step),
        }
        // A copy of a fixed size is faster than one of the exact size.
        let mut write_bits = |bits: u64, length: usize| {
            let end = bytes.len() + length;
            bytes.extend_from_slice(&bits.to_le_bytes());
            bytes.truncate(end);
        };
        write_bits(self.motions[usize::from(is_far)], motion_bytes(is_far));
        if is_key {
            write_bits(self.key, KEY_BYTES);
            bytes.extend(self.effect.map(|effect| effect.0));
            if let Some(driver) = self.driver {
                bytes.extend(driver.0.to_le_bytes());
            }
        }
    }
}

impl Sighting {
    /// A sighting with no key [follows](Self::following) any other that is up to this much older, which bridges
    /// one lost sighting at the slowest rate.
    pub const FOLLOWS_WITHIN: Ticks = Ticks(96);
    /// So a server sends keys for whoever has moved further than this in that time, or has teleported,
    /// died or come back to life. It is half of the wrap, less a margin for rounding.
    pub const FOLLOWS_WITHIN_M: Vec3 = Vec3::new(15.5, 7.5, 15.5);

    /// Takes one from the front of `bytes`, for a viewer at a point. `None` means that they end too
    /// soon. One with no details had no key, and must be completed by [`following`](Self::following).
    pub(crate) fn take(
        bytes: &mut &[u8],
        previous: CharacterId,
        viewer: Vec3,
        is_far: bool,
    ) -> Option<(Self, Option<Details>)> {
        let step: u32 = crate::take(bytes).ok()?;
        let mut motion = BitReader::of(bytes.split_off(..motion_bytes(is_far))?, is_far);
        let steps = [Field::ACROSS, Field::HEIGHT, Field::ACROSS].map(|field| motion.take(field));
        let yaw = Angle((motion.take(Field::YAW) << YAW_SHIFT) as u16);
        let pitch = (motion.take(Field::PITCH) as f32 / PITCH_STEPS - 0.5) * PI;
        let mut sighting = Self {
            id: CharacterId(previous.0.wrapping_add((step >> 1) as u16)),
            position: Vec3::from(steps.map(|steps| steps as f32)) / STEPS_PER_M
                + Vec3::Y * LOWEST_M,
            look: Look::from_radians(yaw.radians(), pitch),
            crouched: motion.flag(Field::FLAG),
            grounded: motion.flag(Field::FLAG),
            aiming: motion.flag(Field::AIMING),
            gestures: motion.take(Field::GESTURES) as u8,
            dead: false,
            teleports: 0,
        };
        if step & 1 == 0 {
            return Some((sighting, None));
        }

        let mut key = BitReader::of(bytes.split_off(..KEY_BYTES)?, false);
        let wraps = Vec3::from([(); 3].map(|()| key.take(Field::WRAPS) as f32));
        let Vec3 { x, y, z } = sighting.position + wraps * MOTION_WRAP_M;
        sighting.position =
            Vec3::new(nearest(x, viewer.x, KEY_WRAP_M), y, nearest(z, viewer.z, KEY_WRAP_M));
        sighting.dead = key.flag(Field::FLAG);
        sighting.teleports = key.take(Field::TELEPORTS) as u8;
        Some((sighting, Some(Details::take(&mut key, bytes)?)))
    }

    /// Completes one that had no key, from an earlier one of the same character.
    pub fn following(self, earlier: &Self) -> Self {
        let position = [0, 1, 2]
            .map(|axis| nearest(self.position[axis], earlier.position[axis], MOTION_WRAP_M[axis]));
        Self { position: position.into(), dead: earlier.dead, teleports: earlier.teleports, ..self }
    }

    /// For a driver, the ways that their vehicle and its turret face.
    pub fn vehicle_angles(look: Look) -> [Angle; 2] {
        [look.yaw, Angle::from_radians(look.yaw.radians() + 2.0 * look.pitch())]
    }
}

impl Details {
    /// `bytes` are those that follow the fields.
    fn take(bits: &mut BitReader, bytes: &mut &[u8]) -> Option<Self> {
        let (hand, seat) = (bits.take(Field::HAND), bits.take(Field::SEAT) as u8);
        let has_effect = bits.flag(Field::FLAG);
        let effect = if has_effect { Some(EffectId(*bytes.split_off_first()?)) } else { None };
        let seat = match seat {
            0 => None,
            seat => {
                let driver = [*bytes.split_off_first()?, *bytes.split_off_first()?];
                Some((CharacterId(u16::from_le_bytes(driver)), seat))
            }
        };
        let is_monster = bits.flag(Field::FLAG);
        let held = match hand {
            _ if is_monster => Held::Pickaxe,
            PICKAXE | FIRST_VEHICLE.. => Held::Pickaxe,
            BLUEPRINT => Held::Blueprint,
            item => Held::Item(ItemId((item - FIRST_ITEM) as u16)),
        };
        Some(Self {
            held,
            seat,
            monster: is_monster.then_some(MonsterKind(hand as u16)),
            level: bits.take(Field::LEVEL) as u8,
            health_percent: bits.take(Field::PERCENT).min(100) as u8,
            vehicle: hand
                .checked_sub(FIRST_VEHICLE)
                .filter(|_| !is_monster)
                .map(|kind| PropKind(kind as u16)),
            effect,
        })
    }
}

/// Of all the coordinates that are whole wraps from `wrapped_m`, the one that is nearest to `near_m`.
fn nearest(wrapped_m: f32, near_m: f32, wrap_m: f32) -> f32 {
    wrapped_m + ((near_m - wrapped_m) / wrap_m).round() * wrap_m
}
