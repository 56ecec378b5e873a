//! `[combat]`: who can be hurt, and what follows.

use crate::Ticks;
use crate::content::{Fields, ItemId, ItemType};
use glam::Vec3;

/// Who can be hurt, and what follows.
#[derive(Clone, Debug)]
#[non_exhaustive]
#[doc(hidden)]
pub struct CombatRules {
    /// Whether players can hurt each other.
    pub pvp: bool,
    /// Players neither take nor deal damage from others this close to the origin, on either axis.
    pub safe_half_m: f32,
    /// Full shield.
    pub shield: u16,
    /// Damage in per cent, for the head, the body and the legs.
    pub(crate) part_percent: [u16; 3],
    /// Landing faster than this hurts.
    pub(crate) safe_fall_mps: f32,
    /// Damage for each m/s beyond that.
    pub(crate) fall_damage_per_mps: f32,
    /// The time from death to a new life.
    pub respawn: Ticks,
    /// Someone who leaves this soon after a hit stays in the world for as long again.
    pub linger: Ticks,
    /// Whether a dead character's backpack and hotbar stay behind.
    pub drop_on_death: bool,
    /// The item that holds them.
    pub remains: Option<ItemId>,
    /// The wind, for whatever feels drag.
    pub wind_mps: Vec3,
    /// The most round trip that rewind makes up for. With 0 there is no rewind at all.
    pub rewind_max_ms: u16,
    /// The steel that a metre of a character equals.
    pub(crate) flesh_mm_per_m: f32,
}

impl CombatRules {
    /// Whether a point is in the safe area.
    pub fn is_safe(&self, point: Vec3) -> bool {
        point.x.abs().max(point.z.abs()) < self.safe_half_m
    }

    /// Nobody changes the world outside the safe area from inside it.
    pub(crate) fn check_reach(&self, from: Vec3, point: Vec3) -> Result<(), crate::Refusal> {
        if self.is_safe(from) && !self.is_safe(point) {
            Err(crate::Refusal::FromSafety)
        } else {
            Ok(())
        }
    }

    pub(crate) fn read(fields: &mut Fields, items: &[ItemType]) -> Self {
        Self {
            remains: ItemId::read(fields, "remains", items),
            pvp: fields.required("pvp").unwrap_or(false),
            safe_half_m: fields.number("safe_half_m", 0.0..=4096.0),
            shield: fields.number("shield", 0..=10_000),
            part_percent: ["head_percent", "body_percent", "legs_percent"]
                .map(|key| fields.number(key, 0..=1000)),
            safe_fall_mps: fields.number("safe_fall_mps", 0.0..=1000.0),
            fall_damage_per_mps: fields.number("fall_damage_per_mps", 0.0..=1000.0),
            respawn: fields.seconds("respawn_s", 3600.0),
            linger: fields.seconds("linger_s", 15.0),
            drop_on_death: fields.required("drop_on_death").unwrap_or(false),
            wind_mps: Vec3::new(
                fields.number("wind_east_mps", -50.0..=50.0),
                0.0,
                fields.number("wind_south_mps", -50.0..=50.0),
            ),
            rewind_max_ms: fields.number("rewind_max_ms", 0..=600),
            flesh_mm_per_m: fields.number("flesh_mm_per_m", 0.0..=10_000.0),
        }
    }
}
