//! The datagram that the server sends: a [`Header`] for the owner, then a run of [`Sighting`]s.

use crate::{Malformed, take};
use ravelin_sim::content::ItemId;
use ravelin_sim::glam::Vec3;
use ravelin_sim::monsters::MonsterKind;
use ravelin_sim::movement::{Body, Held};
use ravelin_sim::props::{Pose, PropId};
use ravelin_sim::weapons::STEPS_PER_M;
use ravelin_sim::world::WORLD_HALF_M;
use ravelin_sim::{Angle, Character, CharacterId, Look};
use serde::{Deserialize, Serialize};
use std::f32::consts::PI;

const LOWEST: Vec3 = Vec3::new(-WORLD_HALF_M, Body::CEILING_M - 1023.0, -WORLD_HALF_M);
/// The width of each field of a sighting: id, x, y, z, yaw, pitch, crouched, grounded, dead, aiming,
/// teleports, gestures, hand, monster, level and health. A monster's hand is its kind.
const WIDTHS: [u32; 16] = [16, 20, 17, 20, 9, 7, 1, 1, 1, 1, 3, 4, 13, 1, 7, 7];

/// The owner's part of a snapshot. Counters are their low 16 bits.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Header {
    /// The tick at whose end all this held.
    pub tick: u16,
    /// The first input that has not run yet.
    pub next_input: u16,
    /// How many inputs are waiting to run. These need not be sent again.
    pub queued: u8,
    /// The newest input that has arrived, even if too late.
    pub newest_input: u16,
    /// How many ticks before it was due that one arrived.
    pub slack: i16,
    /// The round trip, as the server measures it.
    pub rtt_ms: u16,
    /// The owner's exact state.
    pub body: Body,
    /// Some of the moving props in view, where they are now.
    pub motions: Vec<(PropId, Pose)>,
    /// How many of the sightings, from the first, are of characters that come in every snapshot.
    pub near: u8,
}

/// Another character, as seen in one tick.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sighting {
    /// Who.
    pub id: CharacterId,
    /// Of the feet, to 8 mm.
    pub position: Vec3,
    /// Where it looks.
    pub look: Look,
    /// Whether it is crouching.
    pub crouched: bool,
    /// Whether it stands on something.
    pub grounded: bool,
    /// Whether it is dead.
    pub dead: bool,
    /// Whether it aims down its sights.
    pub aiming: bool,
    /// Changes when it teleports.
    pub teleports: u8,
    /// Changes when it acts.
    pub gestures: u8,
    /// What it holds. The content may lack the item.
    pub held: Held,
    /// What it is, if it is no player's. The content may lack that.
    pub monster: Option<MonsterKind>,
    /// Its level.
    pub level: u8,
    /// The share of its health that is left, in per cent, rounded up.
    pub health_percent: u8,
}

impl Sighting {
    /// The size of one on the wire.
    pub const BYTES: usize = 16;

    /// Encodes a character.
    pub fn encode(id: CharacterId, character: &Character) -> [u8; Self::BYTES] {
        let (body, controls) = (&character.body, &character.controls);
        let steps = ((body.position - LOWEST) * STEPS_PER_M).round();
        let fields = [
            id.0.into(),
            steps.x as u32,
            steps.y as u32,
            steps.z as u32,
            (u32::from(controls.look.yaw.0) + 64) >> 7,
            ((controls.look.pitch() / PI + 0.5) * 126.0).round() as u32,
            body.crouched.into(),
            body.grounded.into(),
            body.dead.into(),
            body.aiming.into(),
            body.teleports.into(),
            character.gestures.into(),
            match controls.hand.held(&character.inventory) {
                _ if character.monster.is_some() => character.monster.map_or(0, |it| it.0.into()),
                Held::Pickaxe => 0,
                Held::Blueprint => 1,
                Held::Item(item) => 2 + u32::from(item.0),
            },
            character.monster.is_some().into(),
            character.stats.level.into(),
            (u32::from(character.health) * 100)
                .div_ceil(character.stats.health.max(1).into())
                .min(100),
        ];
        let push = |bits: u128, (&field, &width): (&u32, &u32)| {
            bits << width | u128::from(field & ((1 << width) - 1))
        };
        let bits = fields.iter().zip(&WIDTHS).rev().fold(0, push);
        std::array::from_fn(|index| (bits >> (8 * index)) as u8)
    }

    /// Decodes one. Every pattern of bits is a valid sighting.
    pub fn decode(bytes: &[u8; Self::BYTES]) -> Self {
        let mut bits = bytes.iter().rev().fold(0, |bits, &byte| bits << 8 | u128::from(byte));
        let [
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
            hand,
            monster,
            level,
            health,
        ] = WIDTHS.map(|width| {
            let field = bits as u32 & ((1 << width) - 1);
            bits >>= width;
            field
        });
        let yaw = Angle((yaw << 7) as u16).radians();
        Self {
            id: CharacterId(id as u16),
            position: LOWEST + Vec3::new(x as f32, y as f32, z as f32) / STEPS_PER_M,
            look: Look::from_radians(yaw, (pitch as f32 / 126.0 - 0.5) * PI),
            crouched: crouched == 1,
            grounded: grounded == 1,
            dead: dead == 1,
            aiming: aiming == 1,
            teleports: teleports as u8,
            gestures: gestures as u8,
            monster: (monster == 1).then_some(MonsterKind(hand as u16)),
            level: level as u8,
            health_percent: health.min(100) as u8,
            held: match hand * (1 - monster) {
                0 => Held::Pickaxe,
                1 => Held::Blueprint,
                item => Held::Item(ItemId(item as u16 - 2)),
            },
        }
    }
}

/// Splits a snapshot into its parts.
pub fn decode_snapshot(
    mut bytes: &[u8],
) -> Result<(Header, impl Iterator<Item = Sighting> + '_), Malformed> {
    let header: Header = take(&mut bytes)?;
    match bytes.as_chunks() {
        (sightings, []) if header.body.is_plausible() => {
            Ok((header, sightings.iter().map(Sighting::decode)))
        }
        _ => Err(Malformed),
    }
}
