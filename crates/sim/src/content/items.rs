//! `[item.ID]`: the types of thing that can be carried.

use super::assets::is_path;
use super::{Asset, AssetKind, Colour, Dose, EffectType, Fields, Model, ModelId};
use crate::base::{Solid, Ticks};
use serde::Deserialize;
use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

/// An item type's number in one [`Content`](super::Content).
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ItemId(#[doc(hidden)] pub u16);

impl ItemId {
    pub(super) const LIMIT: usize = 4096;

    /// Resolves an id that was written under `key`.
    pub(crate) fn read(fields: &mut Fields, key: &'static str, items: &[ItemType]) -> Option<Self> {
        let id: String = fields.optional(key)?;
        Some(Self::resolve(items, &id, fields, key))
    }

    pub(crate) fn resolve(items: &[ItemType], id: &str, fields: &Fields, key: &str) -> Self {
        Self(fields.reference(key, "item", id, items.iter().map(|item| item.id.as_str())))
    }

    /// Reads a table of item ids and counts, in the order in which they are written.
    pub(crate) fn read_counts(
        items: &[ItemType],
        fields: &mut Fields,
        key: &'static str,
    ) -> Vec<(Self, u16)> {
        let counts: BTreeMap<toml::Spanned<String>, u16> = fields.optional(key).unwrap_or_default();
        let mut counts: Vec<_> = counts.into_iter().collect();
        counts.sort_by_key(|(id, _)| id.span().start);
        counts
            .iter()
            .map(|(id, count)| (Self::resolve(items, id.get_ref(), fields, key), *count))
            .collect()
    }
}

/// How special an item is. It decides the colour of its slot.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
#[allow(missing_docs)]
#[doc(hidden)]
pub enum Rarity {
    #[default]
    Common,
    Uncommon,
    Rare,
    Epic,
    Legendary,
}

/// Where an item is worn.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
#[allow(missing_docs)]
#[doc(hidden)]
pub enum Wear {
    Head,
    Body,
    Hands,
    Feet,
}

impl Wear {
    /// In the order of the inventory's slots.
    pub const ALL: [Self; 4] = [Self::Head, Self::Body, Self::Hands, Self::Feet];
}

/// Changes in per cent. They count while an item is worn, or for a tool while it is swung.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Modifiers {
    /// To walking and sprinting.
    pub speed: i16,
    /// Of damage that is kept off.
    pub protection: i16,
    /// To swings at what is chopped.
    pub(crate) chopping: i16,
    /// To swings at what is mined.
    pub(crate) mining: i16,
    /// To the damage of blows and shots.
    pub attack: i16,
    /// To full health.
    pub health: i16,
}

impl Modifiers {
    /// Each with its key.
    #[doc(hidden)]
    pub fn list(self) -> [(&'static str, i16); 6] {
        let Self { speed, protection, chopping, mining, attack, health } = self;
        [
            ("speed", speed),
            ("protection", protection),
            ("chopping", chopping),
            ("mining", mining),
            ("attack", attack),
            ("health", health),
        ]
    }

    pub(crate) fn plus(self, other: Self) -> Self {
        Self {
            speed: self.speed + other.speed,
            protection: self.protection + other.protection,
            chopping: self.chopping + other.chopping,
            mining: self.mining + other.mining,
            attack: self.attack + other.attack,
            health: self.health + other.health,
        }
    }
}

/// A type of item. An instance is a [`Stack`](crate::Stack), which holds only what differs.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ItemType {
    /// The stable id.
    pub id: String,
    /// What players see.
    pub name: String,
    /// A line for its tooltip.
    pub description: String,
    /// Its look in the world.
    #[doc(hidden)]
    pub model: ModelId,
    /// The model that is pictured in a slot.
    #[doc(hidden)]
    pub icon: ModelId,
    /// The picture that a slot shows in place of that.
    #[doc(hidden)]
    pub picture: Option<std::sync::Arc<Asset>>,
    /// For the parts of those that have no colour of their own.
    #[doc(hidden)]
    pub colour: Colour,
    /// How special it is.
    #[doc(hidden)]
    pub rarity: Rarity,
    /// The most in one slot.
    pub stack_limit: u16,
    /// The most in one inventory.
    pub(crate) carry_limit: u32,
    /// The equipment slot that takes it.
    #[doc(hidden)]
    pub wear: Option<Wear>,
    /// What it changes.
    #[doc(hidden)]
    pub modifiers: Modifiers,
    /// The ids of the abilities that it grants. Of two that answer one event, the first is used.
    pub abilities: Vec<String>,
    /// How many uses a new one has, or 0 if it never wears out.
    #[doc(hidden)]
    pub uses: u16,
    /// What a swing of it does to a character, in place of the pickaxe's.
    #[doc(hidden)]
    pub damage: Option<u16>,
    /// Health gained by consuming it.
    #[doc(hidden)]
    pub heals: u16,
    /// It heals no further than this.
    #[doc(hidden)]
    pub heals_to: u16,
    /// Shield gained by consuming it.
    #[doc(hidden)]
    pub shields: u16,
    /// It shields no further than this.
    #[doc(hidden)]
    pub shields_to: u16,
    /// How long consuming it takes.
    #[doc(hidden)]
    pub channel: Ticks,
    /// Whether it can be picked up.
    pub portable: bool,
    /// Whether consuming it restores stamina.
    #[doc(hidden)]
    pub refreshes: bool,
    /// How many slots it has once it is placed.
    #[doc(hidden)]
    pub storage: u8,
    /// How many swings destroy it in the world.
    #[doc(hidden)]
    pub toughness: u8,
    /// How far it gives light, in the world or in a hand. 0 is not at all.
    #[doc(hidden)]
    pub light_m: f32,
    /// What consuming or activating it starts.
    pub(crate) dose: Option<Dose>,
    pub(crate) thing: super::ThingRules,
    /// Whether characters cannot walk through one that is placed.
    pub(crate) solid: bool,
    /// For a solid one, its box at each of the turns that it can have. Each is made on first use.
    pub(crate) solids: Arc<[OnceLock<Solid>]>,
}

impl ItemType {
    /// Whether one that is placed has a prompt or stages.
    pub fn has_a_use(&self) -> bool {
        !self.thing.is_plain()
    }

    /// The most slots in a chest.
    pub(crate) const MAX_STORAGE: u8 = 40;
    /// A solid one's box is no larger than this, in half of each side.
    pub(crate) const MOST_SOLID_HALF_M: f32 = 1.2;

    /// `abilities` are the game's, if it has registered them yet.
    pub(super) fn read(
        id: &str,
        fields: &mut Fields,
        models: &[Model],
        effects: &[EffectType],
        abilities: Option<&[&str]>,
    ) -> Self {
        // The first model stands in for an item that has none yet.
        let model = ModelId::read_or_first(fields, models);
        let (icon, picture) = match fields.peek_text("icon") {
            Some(text) if is_path(text) => (None, fields.asset("icon", AssetKind::Picture)),
            _ => (ModelId::read(fields, "icon", models), None),
        };
        let granted: Vec<String> = fields.optional("abilities").unwrap_or_default();
        let is_furniture = granted.iter().any(|ability| ability == "place");
        let solid = fields.optional("solid").unwrap_or(is_furniture);
        let item = Self {
            id: id.to_owned(),
            name: fields.required("name").unwrap_or_default(),
            description: fields.optional("description").unwrap_or_default(),
            model,
            icon: icon.unwrap_or(model),
            picture,
            colour: fields.optional("colour").unwrap_or_default(),
            rarity: fields.optional("rarity").unwrap_or_default(),
            stack_limit: fields.number_or("stack_limit", 1..=9999, 1),
            carry_limit: fields.number_or("carry_limit", 1..=1_000_000, u32::MAX),
            wear: fields.optional("wear"),
            modifiers: fields.optional("modifiers").unwrap_or_default(),
            abilities: granted,
            uses: fields.number_or("uses", 0..=60_000, 0),
            damage: Some(fields.number_or("damage", 1..=10_000, 0)).filter(|&damage| damage > 0),
            heals: fields.number_or("heals", 0..=10_000, 0),
            heals_to: fields.number_or("heals_to", 0..=10_000, u16::MAX),
            shields: fields.number_or("shields", 0..=10_000, 0),
            shields_to: fields.number_or("shields_to", 0..=10_000, u16::MAX),
            channel: Ticks::from_seconds(fields.number_or("channel_s", 0.0..=60.0, 0.0)),
            portable: fields.optional("portable").unwrap_or(true),
            refreshes: fields.optional("refreshes").unwrap_or(false),
            storage: fields.number_or("storage", 0..=Self::MAX_STORAGE, 0),
            toughness: fields.number_or("toughness", 1..=u8::MAX, 2),
            light_m: fields.number_or("light_m", 0.0..=40.0, 0.0),
            dose: Dose::read(fields, effects),
            thing: super::ThingRules::read(fields, models),
            solid,
            solids: (0..if solid { 256 } else { 0 }).map(|_| OnceLock::new()).collect(),
        };
        for (key, value) in
            item.modifiers.list().into_iter().filter(|(_, percent)| !(-90..=1000).contains(percent))
        {
            fields.fail("modifiers", format!("{key} is {value}, which is not from -90 to 1000"));
        }
        if item.name.trim().is_empty() && fields.has("name") {
            fields.fail("name", "is empty");
        }
        if item.uses > 0 && item.stack_limit > 1 {
            fields.fail("uses", "an item that wears out cannot stack");
        }
        for (ability, known) in
            item.abilities.iter().filter_map(|ability| Some((ability, abilities?)))
        {
            fields.reference("abilities", "ability", ability, known.iter().copied());
        }
        item
    }
}
