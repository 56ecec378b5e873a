//! The mechanics. Each is one folder with its abilities, its state, its step and its content tables.
//! Only the tables that the world itself is made of, such as shapes and props, are in `content`.
//!
//! A mechanic never sees the [`Realm`](crate::Realm). Its functions take what they need as
//! arguments, such as the world, the characters or the time. It may use the mechanics before it:
//!
//! ```text
//! layer: day zones things worlds
//! layer: building items scenery crafting powers weapons
//! layer: craters props melee monsters vehicles
//! layer: editor
//! ```
//!
//! To add one, make its folder, list it above, and register its tables in [`register_tables`].
//! If it has state, make that a field of the realm and call its step from `realm/tick.rs`. If it
//! changes the world's solid shape, it says so with [`World::report`](crate::World::report).

pub(crate) mod building;
pub(crate) mod crafting;
pub(crate) mod craters;
pub(crate) mod day;
pub(crate) mod editor;
pub(crate) mod items;
pub(crate) mod melee;
pub(crate) mod monsters;
pub(crate) mod powers;
pub(crate) mod props;
pub(crate) mod scenery;
pub(crate) mod things;
pub(crate) mod vehicles;
pub(crate) mod weapons;
pub(crate) mod worlds;
pub(crate) mod zones;

use crate::content::Schema;

/// Registers every mechanic's tables. A table can refer to those before it.
pub(crate) fn register_tables(schema: &mut Schema) {
    // A lookup searches in this order, so what every projectile and monster needs comes early.
    schema.add_section::<weapons::CombatRules>();
    schema.add_entries::<zones::Zone>();
    schema.add_entries::<weapons::ProjectileType>();
    schema.add_entries::<weapons::Weapon>();
    schema.add_section::<melee::PickaxeRules>();
    schema.add_entries::<powers::Power>();
    schema.add_entries::<monsters::MonsterType>();
    schema.add_section::<monsters::MonsterRules>();
    schema.add_section::<day::DayRules>();
    schema.add_section::<building::BuildingRules>();
    schema.add_section::<items::ItemRules>();
    schema.add_section::<props::DebrisRules>();
    schema.add_entries::<crafting::Recipe>();
    schema.add_entries::<crate::content::Loot>();
    schema.add_section::<worlds::WorldRules>();
    schema.add_section::<worlds::GameRules>();
}
