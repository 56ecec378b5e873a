//! The tables that exist once: `[character]`, `[building]`, `[pickaxe]` and `[items]`.

use super::{Fields, ItemId, ItemType};
use crate::Ticks;

/// How characters move, and what a new one has.
#[derive(Clone, Debug)]
#[non_exhaustive]
#[doc(hidden)]
pub struct CharacterRules {
    /// Full health.
    pub health: u16,
    /// Level speed, on slopes too.
    pub walk_mps: f32,
    /// Level speed while sprinting.
    pub(crate) sprint_mps: f32,
    /// Level speed while crouched.
    pub(crate) crouch_mps: f32,
    /// Upward speed at the start of a jump.
    pub(crate) jump_mps: f32,
    /// Downward acceleration.
    pub(crate) gravity_mps2: f32,
    /// How fast level speed changes on the ground.
    pub(crate) ground_grip_mps2: f32,
    /// How fast level speed changes in the air.
    pub(crate) air_grip_mps2: f32,
    /// How long full stamina lasts.
    pub stamina: Ticks,
    /// How long after sprinting stamina starts to return.
    pub(crate) stamina_lockout: Ticks,
    /// Ticks of sprinting regained in each tick of rest.
    pub(crate) stamina_regain: u32,
    /// What a new character carries.
    pub starting_items: Vec<(ItemId, u16)>,
    /// What someone gets who comes back from death with nothing.
    pub respawn_items: Vec<(ItemId, u16)>,
}

impl CharacterRules {
    pub(super) fn read(fields: &mut Fields, items: &[ItemType]) -> Self {
        let starting_items = ItemId::read_counts(items, fields, "starting_items");
        let kinds = starting_items
            .iter()
            .filter_map(|&(id, count)| Some((items.get(usize::from(id.0))?, count)));
        let slots: usize =
            kinds.clone().map(|(kind, count)| usize::from(count.div_ceil(kind.stack_limit))).sum();
        if slots > crate::SlotIndex::carried().count()
            || kinds.clone().any(|(kind, count)| u32::from(count) > kind.carry_limit)
        {
            fields.fail("starting_items", "that is more than a character can carry");
        }
        Self {
            health: fields.number("health", 1..=10_000),
            walk_mps: fields.number("walk_mps", 0.0..=30.0),
            sprint_mps: fields.number("sprint_mps", 0.0..=30.0),
            crouch_mps: fields.number("crouch_mps", 0.0..=30.0),
            jump_mps: fields.number("jump_mps", 0.0..=30.0),
            gravity_mps2: fields.number("gravity_mps2", 0.1..=100.0),
            ground_grip_mps2: fields.number("ground_grip_mps2", 1.0..=2000.0),
            air_grip_mps2: fields.number("air_grip_mps2", 0.0..=2000.0),
            stamina: fields.seconds("stamina_s", 3600.0),
            stamina_lockout: fields.seconds("stamina_lockout_s", 60.0),
            stamina_regain: fields.number("stamina_regain", 1..=100),
            starting_items,
            respawn_items: ItemId::read_counts(items, fields, "respawn_items"),
        }
    }
}

/// Reach and rates for building.
#[derive(Clone, Debug)]
#[non_exhaustive]
#[doc(hidden)]
pub struct BuildingRules {
    /// The furthest that a piece's centre can be to build, edit or repair it.
    pub reach_m: f32,
    /// The furthest that a door's centre can be to open it.
    pub(crate) door_reach_m: f32,
    /// The time between two pieces.
    pub interval: Ticks,
    /// How long the slot of a destroyed piece stays closed.
    pub(crate) closed: Ticks,
    /// The length of the ray that places a wall.
    pub(crate) wall_ray_m: f32,
    /// The length of the ray that places a ramp.
    pub(crate) ramp_ray_m: f32,
    /// The length of the ray that places a floor or a pyramid.
    pub(crate) floor_ray_m: f32,
    /// Whether a player may remove all their own pieces at once.
    pub clearing: bool,
}

impl BuildingRules {
    pub(super) fn read(fields: &mut Fields) -> Self {
        Self {
            reach_m: fields.number("reach_m", 1.0..=50.0),
            door_reach_m: fields.number("door_reach_m", 1.0..=50.0),
            interval: fields.seconds("interval_s", 60.0),
            closed: fields.seconds("closed_s", 2.0),
            wall_ray_m: fields.number("wall_ray_m", 0.5..=50.0),
            ramp_ray_m: fields.number("ramp_ray_m", 0.5..=50.0),
            floor_ray_m: fields.number("floor_ray_m", 0.5..=50.0),
            clearing: fields.optional("clearing").unwrap_or(false),
        }
    }
}

/// The tool that everyone has.
#[derive(Clone, Debug)]
#[non_exhaustive]
#[doc(hidden)]
pub struct PickaxeRules {
    /// Health taken by one swing.
    pub damage: u16,
    /// The same, from a character.
    pub(crate) character_damage: u16,
    /// Measured from the eye.
    pub reach_m: f32,
    /// The time between two swings.
    pub interval: Ticks,
}

impl PickaxeRules {
    pub(super) fn read(fields: &mut Fields) -> Self {
        Self {
            damage: fields.number("damage", 0..=10_000),
            character_damage: fields.number("character_damage", 0..=10_000),
            reach_m: fields.number("reach_m", 0.5..=50.0),
            interval: fields.seconds("interval_s", 60.0),
        }
    }
}

/// Reach, rates and lifetime for items.
#[derive(Clone, Debug)]
#[non_exhaustive]
#[doc(hidden)]
pub struct ItemRules {
    /// From the eye, to take, place, drop or open something.
    pub reach_m: f32,
    /// The time between two takes, two drops or two placings.
    pub interval: Ticks,
    /// The time between two bites or sips.
    pub(crate) consume_interval: Ticks,
    /// How long a dropped item lasts.
    pub(crate) lifetime: Ticks,
}

impl ItemRules {
    pub(super) fn read(fields: &mut Fields) -> Self {
        Self {
            reach_m: fields.number("reach_m", 2.5..=20.0),
            interval: fields.seconds("interval_s", 60.0),
            consume_interval: fields.seconds("consume_interval_s", 60.0),
            lifetime: fields.seconds("lifetime_s", 30.0 * 86_400.0),
        }
    }
}
