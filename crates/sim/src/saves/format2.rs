//! The rows of save format 2. Once it has been released, nothing here may change.
//!
//! Unlike format 1, it says what each piece of damage was done to, it keeps a body's whole state,
//! and in a game's own state it names content by id and not by number.
#![allow(missing_docs, reason = "a field that its name does not explain has a comment")]

pub use super::format1::{
    Bed, ChestSlot, Item, ItemGroup, Land, Loss, Marker, Piece, PieceGroup, Relief, Stack, States,
    Verb,
};

use super::format1;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};

/// What a world has once.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct World {
    /// Which generator makes its land from `terrain`. A world keeps the one that it began with.
    pub generator_version: u32,
    pub terrain: Terrain,
    pub tick: u64,
    pub next_prop: u64,
    pub state: States,
    /// The fingerprint of content under which nothing is set aside and every piece is held up. With
    /// any other content, the start has to look.
    pub checked_with: Option<u64>,
    pub is_disposable: bool,
    /// Whether a map's editor wrote it. That stores no land, and only ever replaces its own row.
    pub is_of_editor: bool,
    /// The name of the game that made it. Format 1 does not say.
    pub maker: Option<String>,
    /// How often it has been reset.
    pub resets: u64,
    /// The secret that decides what its ruins' chests hold, or 0 if its seed alone does.
    pub loot_salt: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Terrain {
    Flat,
    Rolling {
        seed: u64,
    },
    Imported {
        seed: u64,
    },
    /// Flat, with scenery, ruins and dens.
    Meadow {
        seed: u64,
    },
    /// Without those.
    BareRolling {
        seed: u64,
    },
    BareImported,
    /// Of generator 2.
    Island {
        seed: u64,
    },
    BareIsland {
        seed: u64,
    },
}

/// What a world's land is made from, beside its generator. It is written only when it changes.
#[derive(Default, Serialize, Deserialize)]
pub struct Origin {
    pub relief: Option<Relief>,
    /// The text of its map's file, which has a version of its own.
    pub map: Option<String>,
}

/// What a character takes from world to world.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Character {
    pub health: u16,
    pub shield: u16,
    pub stacks: Vec<Stack>,
    /// Whole numbers under string ids. Those that a version does not know are kept.
    pub counters: BTreeMap<String, u64>,
    pub state: States,
    pub body: Body,
}

/// What a body is in the middle of. Every time is in ticks, and passes only while it is played.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Body {
    /// Of sprinting used up.
    pub fatigue: u32,
    /// Until stamina returns.
    pub lockout: u32,
    pub winded: bool,
    /// By an ability's id, or by `power.` and a power's.
    pub cooldowns: BTreeMap<String, u32>,
    pub effects: Vec<Effect>,
    /// For each of a game's rules of movement, by its id, in postcard.
    pub rule_states: BTreeMap<String, Vec<u8>>,
    /// In hundredths of a degree.
    pub bloom: u16,
    /// Until the safe area protects it again.
    pub exposed_ticks: u32,
    pub respawn_ticks: u32,
}

/// One that a body is under.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Effect {
    pub id: String,
    pub ticks: u32,
    /// Added to its type's own.
    pub speed_percent: i16,
}

/// Where a character is in one world.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Place {
    pub position: [f32; 3],
    pub bed: Option<Bed>,
    pub motion: Motion,
    pub remains: Option<Remains>,
    /// The one that the character drives. `position` is then that of its base.
    pub vehicle: Option<Vehicle>,
    pub cargo: Vec<Load>,
    /// How often the world had been reset. A place from before a reset means nothing.
    pub resets: u64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Vehicle {
    pub kind: String,
    /// In 65,536ths of a turn, clockwise from north.
    pub yaw: u16,
    pub damage: u16,
    pub builder: u32,
}

/// One item on a vehicle that is being driven.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Load {
    /// In the vehicle's own coordinates.
    pub offset: [f32; 3],
    /// For one that was placed, in 256ths of a turn.
    pub turn: Option<u8>,
    pub stack: Stack,
    pub contents: Vec<Stack>,
}

/// Where a character last left its things by dying.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Remains {
    pub position: [f32; 3],
    pub expires_at: u64,
}

/// How a character moves and looks there.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Motion {
    pub velocity: [f32; 3],
    pub grounded: bool,
    pub crouched: bool,
    /// In 65,536ths of a turn, clockwise from north.
    pub yaw: u16,
    /// In radians above the horizon.
    pub pitch: f32,
}

/// One part of one chunk.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Layer {
    /// How far each vertex has moved, in centimetres, less what its neighbours predict.
    Ground(Vec<i16>),
    Pieces(Vec<PieceGroup>),
    Items {
        groups: Vec<ItemGroup>,
        things: Vec<Thing>,
        set_aside: SetAsideNames,
    },
    Scenery(Vec<Plot>),
    Props {
        props: Vec<Prop>,
        things: Vec<Thing>,
        set_aside: SetAsideNames,
    },
    Land(Land),
    /// Those whose home is in the chunk.
    Characters(Vec<Resident>),
}

/// What is kept for a placed item or a prop, beside that itself.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Thing {
    /// The item's key, or the prop's id.
    pub number: u64,
    pub kind: String,
    /// Its stage's id, or empty for the first.
    pub stage: String,
    /// Whether a broken prop is the thing itself, and not its debris.
    pub is_original: bool,
    pub shared_states: States,
    pub secret_states: States,
    /// Each one's name and tick. The one with no name begins the next stage.
    pub timers: Vec<(String, u64)>,
    /// What a prop holds.
    pub stored: Vec<Stack>,
}

/// A character that a game has added.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Resident {
    pub id: u16,
    pub kind: String,
    pub level: u8,
    pub mind: String,
    pub home: [f32; 3],
    pub position: [f32; 3],
    /// In 65,536ths of a turn, clockwise from north.
    pub yaw: u16,
    pub team: Option<u16>,
    pub is_invulnerable: bool,
    pub character: Character,
}

/// What was out of the game when a layer was written. The chunk may have changed beneath it, so
/// whatever comes back has to find its rest again.
pub type SetAsideNames = BTreeSet<String>;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Plot {
    pub index: u8,
    /// The id of the scenery that took the damage.
    pub kind: String,
    pub damage: u16,
    pub regrows_at: u64,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Prop {
    pub prop: format1::Prop,
    /// The signature of the fracture that its fragments are numbered by. `None` if it is whole, or
    /// if its type was unknown when its world was upgraded from format 1.
    pub fracture: Option<u64>,
}

/// The content as it was when a world of format 1 was first opened by a later version. Rows of that
/// format name some things by number alone, and may be loaded long after the content has changed.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Legend {
    /// For each table, such as `item`, its ids in the order of their numbers.
    pub ids: BTreeMap<String, Vec<String>>,
    /// The signature of each prop's fracture.
    pub fractures: BTreeMap<String, u64>,
    /// In the order in which they take their share of the plots.
    pub scenery: Vec<Growth>,
}

/// On how many of a hundred plots a type of scenery grows.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Growth {
    pub id: String,
    pub meadow: u8,
    pub forest: u8,
    pub rocky: u8,
}
