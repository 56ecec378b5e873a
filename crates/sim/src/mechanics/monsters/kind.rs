//! `[monster.ID]`: the types of monster.

use super::{HUNTER, STILL};
use crate::base::{Name, Ticks};
use crate::characters::{MAX_LEVEL, Stats};
use crate::content::ids::MonsterKind;
use crate::content::terrain::Habitat;
use crate::content::{Colour, Content, Entry, Fields, ItemId, Loot, ModelId};
use crate::mechanics::powers::PowerId;
use crate::mechanics::weapons::Weapon;
use crate::navigation::Seeker;
use std::ops::Index;

/// A type of monster.
#[derive(Debug)]
#[non_exhaustive]
pub struct MonsterType {
    /// The stable id.
    pub id: String,
    /// What players see.
    pub name: String,
    /// Its look. It faces -z.
    #[doc(hidden)]
    pub model: ModelId,
    /// For the parts of that which have no colour of their own.
    #[doc(hidden)]
    pub colour: Colour,
    /// Its level where it lives nearest to the centre.
    pub level: u8,
    /// At that level.
    #[doc(hidden)]
    pub health: u16,
    /// While it chases.
    #[doc(hidden)]
    pub speed_mps: f32,
    /// Whether it has a crouching character's hitboxes.
    #[doc(hidden)]
    pub low: bool,
    /// It notices players this near. With 0 it only fights back.
    #[doc(hidden)]
    pub senses_m: f32,
    /// Whether it does so through walls.
    #[doc(hidden)]
    pub smells: bool,
    /// The band of distance that it keeps to its target.
    #[doc(hidden)]
    pub range_m: [f32; 2],
    /// Of its blows: to characters, and to whatever is in its way.
    #[doc(hidden)]
    pub damage: [u16; 2],
    /// The time between two blows or shots.
    #[doc(hidden)]
    pub interval: Ticks,
    /// What it shoots with, if it does.
    #[doc(hidden)]
    pub weapon: Option<ItemId>,
    /// The powers that it uses when they would help.
    #[doc(hidden)]
    pub abilities: Vec<PowerId>,
    /// For its death, at its own level.
    #[doc(hidden)]
    pub experience: u32,
    /// How long its place in a spawn area stays empty.
    #[doc(hidden)]
    pub respawn: Ticks,
    /// The item that holds its loot.
    #[doc(hidden)]
    pub body: Option<ItemId>,
    /// Whether no attack hurts it.
    pub is_peaceful: bool,
    /// Whether it is drawn as a player is, since it is peaceful and names no model.
    #[doc(hidden)]
    pub is_human: bool,
    /// The name of the mind that it starts with.
    pub(crate) mind: std::sync::Arc<str>,
    /// What the use key does to it.
    pub(crate) prompt: Option<String>,
    pub(crate) seeker: Seeker,
    pub(crate) tag: Name,
    pub(crate) loot: Loot,
    /// How far from the centre its spawn areas are, how common there, and how many each holds.
    pub(super) lives_m: [f32; 2],
    pub(super) weight: u8,
    pub(super) habitats: Vec<Habitat>,
    pub(super) pack: [u8; 2],
}

impl Entry for MonsterType {
    const KIND: &str = "monster";
    const LIMIT: usize = 256;

    fn read(id: &str, fields: &mut Fields, content: &Content) -> Self {
        let items = &content.item_types;
        let models = &content.models;
        let weapons = content.entries::<Weapon>();
        let reach_m = content.pickaxe_rules().reach_m;
        let weapon = ItemId::read(fields, "weapon", items);
        let body = ItemId::read(fields, "body", items);
        if weapon.is_some_and(|item| weapons.iter().all(|weapon| weapon.item != item)) {
            fields.fail("weapon", "that item has no [weapon] table");
        }
        let abilities: Vec<String> = fields.optional("abilities").unwrap_or_default();
        let range_m = fields.span("range_m", 0.0..=100.0, [0.8, 2.0]);
        if range_m[1] < range_m[0] + 0.5 {
            fields.fail("range_m", "the band must be at least 0.5 m wide");
        } else if weapon.is_none() && range_m[1] > reach_m {
            fields.fail("range_m", "with no weapon, it must come within `pickaxe.reach_m`");
        }
        let loot = Loot::read(fields, "loot", items);
        let room = body.and_then(|body| items.get(usize::from(body.0))).map(|body| body.storage);
        if room.is_some_and(|room| usize::from(room) < loot.items().count()) {
            fields.fail("body", "its `storage` needs a slot for each line of `loot`");
        }
        // A peaceful one needs none of the keys of a fight.
        let is_peaceful = fields.optional("peaceful").unwrap_or(false);
        let is_left_out = |fields: &Fields, key| is_peaceful && !fields.has(key);
        let mind: Option<String> = fields.optional("mind");
        Self {
            id: id.to_owned(),
            is_peaceful,
            is_human: is_left_out(fields, "model"),
            mind: mind.as_deref().unwrap_or(if is_peaceful { STILL } else { HUNTER }).into(),
            prompt: fields.optional("prompt"),
            name: fields.required("name").unwrap_or_default(),
            model: ModelId::read_or_first(fields, models),
            colour: fields.optional("colour").unwrap_or_default(),
            level: fields.number_or("level", 1..=MAX_LEVEL, 1),
            health: if is_left_out(fields, "health") {
                100
            } else {
                fields.number("health", 1..=10_000)
            },
            speed_mps: if is_left_out(fields, "speed_mps") {
                3.0
            } else {
                fields.number("speed_mps", 0.5..=12.0)
            },
            low: fields.optional("low").unwrap_or(false),
            senses_m: if is_left_out(fields, "senses_m") {
                0.0
            } else {
                fields.number("senses_m", 0.0..=60.0)
            },
            smells: fields.optional("smells").unwrap_or(false),
            range_m,
            damage: ["damage", "piece_damage"].map(|key| {
                if is_left_out(fields, key) { 0 } else { fields.number(key, 0..=10_000) }
            }),
            interval: if is_left_out(fields, "interval_s") {
                Ticks::from_seconds(1.0)
            } else {
                Ticks(fields.seconds("interval_s", 60.0).0.max(1))
            },
            weapon,
            abilities: abilities
                .iter()
                .map(|id| PowerId::resolve(content, id, fields, "abilities"))
                .collect(),
            experience: if is_left_out(fields, "experience") {
                0
            } else {
                fields.number("experience", 0..=1_000_000)
            },
            respawn: if is_left_out(fields, "respawn_s") {
                Ticks(0)
            } else {
                fields.seconds("respawn_s", 86_400.0)
            },
            body,
            seeker: Seeker {
                opens_doors: fields.optional("opens_doors").unwrap_or(false),
                patience: fields.number_or("patience", 1..=20_000, 1500),
            },
            tag: id
                .chars()
                .take(20)
                .collect::<String>()
                .parse()
                .expect("an id's letters suit a name"),
            loot,
            lives_m: fields.span("lives_m", 0.0..=6000.0, [0.0, 6000.0]),
            weight: fields.number_or("weight", 0..=100, (!is_peaceful).into()),
            habitats: fields.optional("habitats").unwrap_or(Habitat::OF_GENERATOR_1.into()),
            pack: fields.span("pack", 1..=12, [1, 1]),
        }
    }
}

impl MonsterType {
    /// What one is like at a level.
    #[doc(hidden)]
    pub fn stats(&self, content: &Content, level: u8) -> Stats {
        let strength = content.monster_rules().strength(self, level);
        let (health, attack) =
            ((f32::from(self.health) * strength) as u16, ((strength - 1.0) * 100.0) as i16);
        Stats { level, health, melee: attack, ranged: attack, ..Default::default() }
    }

    /// What makes a character's pace its own, in per cent. It strolls at a third of that.
    pub(crate) fn haste(&self, content: &Content, is_strolling: bool) -> i16 {
        let pace_mps =
            if self.low { content.character.crouch_mps } else { content.character.walk_mps };
        (self.speed_mps / if is_strolling { 3.0 } else { 1.0 } / pace_mps.max(1.0) * 100.0).round()
            as i16
            - 100
    }
}

impl Content {
    /// The monster with a string id.
    pub fn monster_kind(&self, id: &str) -> Option<MonsterKind> {
        self.monster_types().find(|(_, monster)| monster.id == id).map(|(kind, _)| kind)
    }

    /// The monster under a number that has not been checked yet.
    #[doc(hidden)]
    pub fn monster(&self, kind: MonsterKind) -> Option<&MonsterType> {
        self.entries::<MonsterType>().get(usize::from(kind.0))
    }

    /// Every type of monster, in the order of the files.
    #[doc(hidden)]
    pub fn monster_types(&self) -> impl Iterator<Item = (MonsterKind, &MonsterType)> {
        (0..=u16::MAX).map(MonsterKind).zip(self.entries::<MonsterType>())
    }

    /// Every item that a monster or a ruin can give.
    #[doc(hidden)]
    pub fn loot(&self) -> impl Iterator<Item = ItemId> + '_ {
        let tables = self
            .entries::<MonsterType>()
            .iter()
            .map(|monster| &monster.loot)
            .chain(self.ruins().map(|ruin| &ruin.loot));
        tables.flat_map(|loot| loot.items())
    }
}

impl Index<MonsterKind> for Content {
    type Output = MonsterType;

    fn index(&self, id: MonsterKind) -> &MonsterType {
        &self.entries::<MonsterType>()[usize::from(id.0)]
    }
}

impl Content {
    /// The model of a monster of some kind, or with `None` of a player. Without one, it is drawn as
    /// the stock figure.
    #[doc(hidden)]
    pub fn model_of(&self, monster: Option<MonsterKind>) -> Option<ModelId> {
        match monster.and_then(|kind| self.monster(kind)) {
            Some(kind) if !kind.is_human => Some(kind.model),
            _ => self.character.model,
        }
    }
}
