//! `[character]`: how characters move, and what a new one has.

use super::{Fields, ItemId, ItemType, Model, ModelId};
use crate::base::Ticks;

/// The slots of a character's hotbar and backpack together.
pub(crate) const CARRIED_SLOTS: u8 = 30;

/// How characters move, and what a new one has.
#[derive(Clone, Debug)]
#[non_exhaustive]
#[doc(hidden)]
pub struct CharacterRules {
    /// What players look like. Without one, they are the stock figure.
    pub model: Option<ModelId>,
    /// Whether players on foot see through their own eyes, whatever their settings say.
    pub is_first_person: bool,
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
    #[doc(hidden)]
    pub gravity_mps2: f32,
    /// How fast level speed changes on the ground.
    pub(crate) ground_grip_mps2: f32,
    /// How fast level speed changes in the air.
    pub(crate) air_grip_mps2: f32,
    /// The highest ledge, above the feet, that someone in the air pulls themselves onto.
    pub(crate) mantle_m: f32,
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
    pub(super) fn read(fields: &mut Fields, models: &[Model], items: &[ItemType]) -> Self {
        let starting_items = ItemId::read_counts(items, fields, "starting_items");
        let kinds = starting_items
            .iter()
            .filter_map(|&(id, count)| Some((items.get(usize::from(id.0))?, count)));
        let slots: usize =
            kinds.clone().map(|(kind, count)| usize::from(count.div_ceil(kind.stack_limit))).sum();
        if slots > usize::from(CARRIED_SLOTS)
            || kinds.clone().any(|(kind, count)| u32::from(count) > kind.carry_limit)
        {
            fields.fail("starting_items", "that is more than a character can carry");
        }
        Self {
            model: ModelId::read(fields, "model", models),
            is_first_person: fields.optional("first_person").unwrap_or(false),
            health: fields.number_or("health", 1..=10_000, 100),
            walk_mps: fields.number_or("walk_mps", 0.0..=30.0, 5.0),
            sprint_mps: fields.number_or("sprint_mps", 0.0..=30.0, 7.5),
            crouch_mps: fields.number_or("crouch_mps", 0.0..=30.0, 2.5),
            jump_mps: fields.number_or("jump_mps", 0.0..=30.0, 7.5),
            gravity_mps2: fields.number_or("gravity_mps2", 0.1..=100.0, 22.0),
            ground_grip_mps2: fields.number_or("ground_grip_mps2", 1.0..=2000.0, 120.0),
            air_grip_mps2: fields.number_or("air_grip_mps2", 0.0..=2000.0, 35.0),
            mantle_m: fields.number_or("mantle_m", 0.0..=3.0, 1.2),
            stamina: fields.seconds_or("stamina_s", 3600.0, 10.0),
            stamina_lockout: fields.seconds_or("stamina_lockout_s", 60.0, 1.0),
            stamina_regain: fields.number_or("stamina_regain", 1..=100, 2),
            starting_items,
            respawn_items: ItemId::read_counts(items, fields, "respawn_items"),
        }
    }
}
