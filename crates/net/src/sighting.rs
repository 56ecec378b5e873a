//! Another character on the wire: 12 bytes of motion, or 10 from afar, and now and then 4 more of details.
//!
//! Both are fields of bits, lowest first. Positions wrap every 2048 m, which is wider than any view.

use ravelin_sim::content::ItemId;
use ravelin_sim::glam::Vec3;
use ravelin_sim::monsters::MonsterKind;
use ravelin_sim::movement::{Body, Held};
use ravelin_sim::weapons::STEPS_PER_M;
use ravelin_sim::{Angle, Character, CharacterId, Look};
use std::f32::consts::PI;

const LOWEST_M: f32 = Body::CEILING_M - 1023.0;
const ACROSS_BITS: u32 = 18;
/// Whether details follow, id, x, y, z, yaw, pitch, crouched, grounded, dead, aiming, teleports
/// and gestures.
const MOTION: [u32; 13] = [1, 16, ACROSS_BITS, 17, ACROSS_BITS, 9, 7, 1, 1, 1, 1, 3, 3];
/// The low bits of each that are left out from afar, which leaves 6 cm and about 10 degrees.
const COARSER: [u32; 13] = [0, 0, 3, 3, 3, 3, 3, 0, 0, 0, 1, 0, 0];
/// Hand, whether it is a monster, level and health. A monster's hand is its kind.
const DETAILS: [u32; 4] = [17, 1, 7, 7];

/// Another character, as seen in one tick.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sighting {
    /// Who.
    pub id: CharacterId,
    /// Of the feet, to 8 mm, or 6 cm from afar.
    pub position: Vec3,
    /// Where it looks.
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
}

/// A character, encoded once for all who see it.
#[derive(Clone, Copy, Debug)]
pub struct Portrait([u128; 2]);

/// What is dropped from each field, and how many bytes are left.
fn form(is_far: bool) -> ([u32; 13], usize) {
    if is_far { (COARSER, 10) } else { ([0; 13], 12) }
}

fn widths(dropped: [u32; 13]) -> [u32; 13] {
    std::array::from_fn(|it| MOTION[it] - dropped[it])
}

fn pack<const N: usize>(fields: [u32; N], widths: [u32; N]) -> u128 {
    let push = |bits: u128, (field, width): (u32, u32)| {
        bits << width | u128::from(field & ((1 << width) - 1))
    };
    fields.into_iter().zip(widths).rev().fold(0, push)
}

fn unpack<const N: usize>(bytes: &[u8], widths: [u32; N]) -> [u32; N] {
    let mut bits = bytes.iter().rev().fold(0, |bits, &byte| bits << 8 | u128::from(byte));
    widths.map(|width| {
        let field = bits as u32 & ((1 << width) - 1);
        bits >>= width;
        field
    })
}

impl Portrait {
    /// Its size from near, with its details.
    pub const MOST_BYTES: usize = 16;

    /// Encodes a character.
    pub fn new(id: CharacterId, character: &Character) -> Self {
        let (body, controls) = (&character.body, &character.controls);
        let steps =
            ((body.position - Vec3::Y * LOWEST_M) * STEPS_PER_M).round().as_ivec3().as_uvec3();
        let motion = [
            0,
            id.0.into(),
            steps.x,
            steps.y,
            steps.z,
            (u32::from(controls.look.yaw.0) + 64) >> 7,
            ((controls.look.pitch() / PI + 0.5) * 126.0 + 0.5) as u32,
            body.crouched.into(),
            body.grounded.into(),
            body.dead.into(),
            body.aiming.into(),
            body.teleports.into(),
            character.gestures.into(),
        ];
        let hand = match (character.monster, controls.hand.held(&character.inventory)) {
            (Some(kind), _) => kind.0.into(),
            (None, Held::Pickaxe) => 0,
            (None, Held::Blueprint) => 1,
            (None, Held::Item(item)) => 2 + u32::from(item.0),
        };
        let health =
            (u32::from(character.health) * 100).div_ceil(character.stats.health.max(1).into());
        let details = [
            hand,
            character.monster.is_some().into(),
            character.stats.level.into(),
            health.min(100),
        ];
        Self([false, true].map(form).map(|(dropped, bytes)| {
            let kept = std::array::from_fn(|it| motion[it] >> dropped[it]);
            pack(kept, widths(dropped)) | pack(details, DETAILS) << (8 * bytes)
        }))
    }

    /// Differs whenever its details do.
    pub fn details(self) -> u32 {
        (self.0[0] >> 96) as u32
    }

    /// Adds it to a snapshot.
    pub fn write(self, bytes: &mut Vec<u8>, is_far: bool, with_details: bool) {
        let end = bytes.len() + form(is_far).1 + 4 * usize::from(with_details);
        bytes.extend((self.0[usize::from(is_far)] | u128::from(with_details)).to_le_bytes());
        bytes.truncate(end);
    }
}

impl Sighting {
    /// Takes one from the front of `bytes`, for a viewer at a point. Every pattern of bits is valid.
    pub(crate) fn take(
        bytes: &mut &[u8],
        viewer: Vec3,
        is_far: bool,
    ) -> Option<(Self, Option<Details>)> {
        let (dropped, length) = form(is_far);
        let kept = unpack(bytes.get(..length)?, widths(dropped));
        let [
            has_details,
            id,
            x,
            y,
            z,
            yaw,
            pitch,
            crouched,
            grounded,
            dead,
            aiming,
            teleports,
            gestures,
        ] = std::array::from_fn(|it| kept[it] << dropped[it]);
        let whole = bytes.split_off(..length + 4 * has_details as usize)?;
        let unwrapped = |steps: u32, near_m: f32| {
            let (near, spare) = ((near_m * STEPS_PER_M) as i32, 32 - ACROSS_BITS);
            (near + ((steps as i32 - near) << spare >> spare)) as f32
        };
        let sighting = Self {
            id: CharacterId(id as u16),
            position: Vec3::new(unwrapped(x, viewer.x), y as f32, unwrapped(z, viewer.z))
                / STEPS_PER_M
                + Vec3::Y * LOWEST_M,
            look: Look::from_radians(
                Angle((yaw << 7) as u16).radians(),
                (pitch as f32 / 126.0 - 0.5) * PI,
            ),
            crouched: crouched == 1,
            grounded: grounded == 1,
            dead: dead == 1,
            aiming: aiming == 1,
            teleports: teleports as u8,
            gestures: gestures as u8,
        };
        let [hand, monster, level, health] = unpack(&whole[length..], DETAILS);
        let details = Details {
            monster: (monster == 1).then_some(MonsterKind(hand as u16)),
            level: level as u8,
            health_percent: health.min(100) as u8,
            held: match hand * (1 - monster) {
                0 => Held::Pickaxe,
                1 => Held::Blueprint,
                item => Held::Item(ItemId((item - 2) as u16)),
            },
        };
        Some((sighting, (has_details == 1).then_some(details)))
    }
}
