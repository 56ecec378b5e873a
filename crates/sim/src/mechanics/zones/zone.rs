//! One zone, and `[zone.ID]`.

use crate::base::{Tick, WORLD_HALF_M};
use crate::content::{Content, Entry, Fields};
use crate::world::Area;
use crate::world::map::{MapZone, Switch};
use serde::{Deserialize, Serialize};

/// What may be done somewhere.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Allowed {
    /// Whether players can build, edit, lay works, and place or pick up furniture.
    pub building: bool,
    /// Whether players can move the ground.
    pub digging: bool,
    /// Whether attacks, explosions, debris and falls harm anything. No attack from in it hurts anyone.
    pub damage: bool,
    /// Whether players can hurt each other, in it or from it.
    pub pvp: bool,
    /// Whether it is as the safe area is: neither players nor monsters fight across its edge.
    pub is_sheltered: bool,
}

impl Allowed {
    pub(super) const ALL: Self =
        Self { building: true, digging: true, damage: true, pvp: true, is_sheltered: false };

    pub(super) fn and(self, other: Self) -> Self {
        Self {
            building: self.building && other.building,
            digging: self.digging && other.digging,
            damage: self.damage && other.damage,
            pvp: self.pvp && other.pvp,
            is_sheltered: self.is_sheltered || other.is_sheltered,
        }
    }
}

/// A steady change of shape.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
struct Journey {
    to: Area,
    starts_at: Tick,
    ends_at: Tick,
}

/// An area, and what it switches off.
///
/// ```
/// use ravelin_sim::zones::{Area, Zone};
///
/// Zone::new(Area::circle(200.0, 0.0, 40.0)).without_building().without_damage();
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[doc(alias("Region", "Trigger"))]
pub struct Zone {
    area: Area,
    journey: Option<Journey>,
    allowed: Allowed,
}

impl Zone {
    /// One that switches nothing off.
    pub fn new(area: Area) -> Self {
        Self { area, journey: None, allowed: Allowed::ALL }
    }

    /// The same, with [building](Allowed::building) switched off.
    pub fn without_building(self) -> Self {
        self.and(Allowed { building: false, ..Allowed::ALL })
    }

    /// The same, with [digging](Allowed::digging) switched off.
    pub fn without_digging(self) -> Self {
        self.and(Allowed { digging: false, ..Allowed::ALL })
    }

    /// The same, with [damage](Allowed::damage) switched off.
    pub fn without_damage(self) -> Self {
        self.and(Allowed { damage: false, ..Allowed::ALL })
    }

    /// The same, with [`pvp`](Allowed::pvp) switched off.
    pub fn without_pvp(self) -> Self {
        self.and(Allowed { pvp: false, ..Allowed::ALL })
    }

    /// The same, as a [shelter](Allowed::is_sheltered).
    pub fn sheltering(self) -> Self {
        self.and(Allowed { is_sheltered: true, ..Allowed::ALL })
    }

    /// Where it is at a tick.
    pub fn area(&self, now: Tick) -> Area {
        match self.journey {
            Some(Journey { to, ends_at, .. }) if now >= ends_at => to,
            Some(Journey { to, starts_at, ends_at }) if now > starts_at => self
                .area
                .towards(to, (now.0 - starts_at.0) as f32 / (ends_at.0 - starts_at.0) as f32),
            _ => self.area,
        }
    }

    /// What may be done in it.
    pub fn allowed(&self) -> Allowed {
        self.allowed
    }

    /// The same, on its way from where it is `now` to another area.
    pub(crate) fn moving(self, to: Area, now: Tick, ends_at: Tick) -> Self {
        Self {
            area: self.area(now),
            journey: Some(Journey { to, starts_at: now, ends_at }),
            ..self
        }
    }

    /// As a map would have it, where it is now.
    pub(crate) fn for_map(&self, now: Tick) -> MapZone {
        let Allowed { building, digging, damage, pvp, is_sheltered } = self.allowed;
        let are_on = [!building, !digging, !damage, !pvp, is_sheltered];
        let switches = Switch::ALL.into_iter().zip(are_on).filter(|&(_, is_on)| is_on);
        let area = self.area(now);
        // One that is on its way from a rectangle to a circle is round, and has two widths.
        let area = match (area.outline(), area.heights_m()) {
            ((half_m, true), heights_m) if half_m.x != half_m.y => {
                let circle = Area::circle(area.centre().x, area.centre().z, half_m.x);
                heights_m
                    .map_or(circle, |[lowest_m, highest_m]| circle.between(lowest_m, highest_m))
            }
            _ => area,
        };
        MapZone { switches: switches.map(|(switch, _)| switch).collect(), ..MapZone::new(area) }
    }

    pub(crate) fn is_plausible(&self) -> bool {
        self.area.is_plausible() && self.journey.is_none_or(|journey| journey.to.is_plausible())
    }

    fn and(self, other: Allowed) -> Self {
        Self { allowed: self.allowed.and(other), ..self }
    }
}

impl From<&MapZone> for Zone {
    fn from(zone: &MapZone) -> Self {
        let has = |switch| zone.switches.contains(&switch);
        let allowed = Allowed {
            building: !has(Switch::NoBuilding),
            digging: !has(Switch::NoDigging),
            damage: !has(Switch::NoDamage),
            pvp: !has(Switch::NoPvp),
            is_sheltered: has(Switch::Shelter),
        };
        Self { area: zone.area, journey: None, allowed }
    }
}

impl Entry for Zone {
    const KIND: &str = "zone";
    const LIMIT: usize = 256;

    fn read(_: &str, fields: &mut Fields, _: &Content) -> Self {
        let [x, z]: [f32; 2] = fields.optional("at").unwrap_or_default();
        let radius_m = fields.number_or("radius_m", 0.0..=4.0 * WORLD_HALF_M, 0.0);
        let half_m: Option<[f32; 2]> = fields.optional("half_m");
        if fields.has("radius_m") == fields.has("half_m") {
            fields.fail("radius_m", "a zone takes either this or `half_m`");
        }
        let [lowest_m, highest_m] =
            fields.span("heights_m", -10_000.0..=10_000.0, [-10_000.0, 10_000.0]);
        let area = half_m.map_or(Area::circle(x, z, radius_m), |[half_x, half_z]| {
            Area::rectangle(x, z, half_x, half_z)
        });
        if !area.is_plausible() {
            fields.fail("at", "must be in the world, and `half_m` from 0 to 16,384");
        }
        let mut switch = |key, default| fields.optional(key).unwrap_or(default);
        let allowed = Allowed {
            building: switch("building", true),
            digging: switch("digging", true),
            damage: switch("damage", true),
            pvp: switch("pvp", true),
            is_sheltered: switch("shelter", false),
        };
        Self { area: area.between(lowest_m, highest_m), journey: None, allowed }
    }
}
