//! Ravelin's state and rules. Nothing here reads a clock, a file or a socket.
//!
//! A [`Game`] names the content, abilities and commands. A [`Realm`] is one running game, as the
//! server holds it. A client holds a partial [`World`] and sees it through a [`Scene`], which adds
//! its own unconfirmed actions, so both sides run the same rules.
//!
//! It also works with no server: see [`Realm`] for building, and [`ballistics`] for flight.
//! What these pages show keeps working in every later version. Hidden items are for Ravelin's other
//! crates, and can change in any.
//!
//! # The source
//!
//! The source is in layers, listed here from the bottom up. A module uses only those before it, and
//! `scripts/check-layers` keeps it so. `mechanics.rs` says where a new mechanic goes.
//!
//! ```text
//! layer: base ballistics
//! layer: content inventory state bots screens
//! layer: world
//! layer: movement navigation
//! layer: characters abilities
//! layer: mechanics saves
//! layer: realm commands map_files
//! layer: sandbox shorthand
//! ```
//!
//! The public modules go by subject instead: [`building`] has the shapes from `content`, the pieces
//! from `world` and the abilities from `mechanics`.

mod abilities;
pub mod ballistics;
mod base;
pub mod bots;
mod characters;
mod commands;
pub mod content;
mod inventory;
mod map_files;
mod mechanics;
pub mod movement;
#[doc(hidden)]
pub mod navigation;
mod realm;
mod sandbox;
#[doc(hidden)]
pub mod saves;
pub mod screens;
mod shorthand;
mod state;
pub mod world;

#[doc(no_inline)]
pub use glam;

pub use abilities::Damaged;
pub use abilities::{
    Ability, Access, AccessKind, Action, Actor, Attempt, Authority, Cue, Granted, Input,
    ItemAbility, Plan, Request, Verdict,
};
pub use base::{
    AbilityId, ActionId, Angle, CharacterId, InputNumber, Look, Name, PlayerId, Ray, Refusal, Rng,
    TICK, TICK_HZ, TICK_SECONDS, Team, Tick, Ticks, Workers, prefetch,
};
pub use characters::Character;
pub use inventory::{Inventory, SlotIndex, Stack};
pub use mechanics::day::TimeOfDay;
pub use mechanics::melee::Swing;
pub use realm::{
    Cause, Damage, Deed, Fate, Game, Happening, Mail, Phase, Realm, Restoring, WorldDamage,
};
pub use sandbox::{
    add_claims, add_goals, add_levels, add_raids, add_statistics, practice, sandbox,
};
pub use state::{Message, OwnStates, Parcel, Sharing, State};
pub use world::change::Change;
pub use world::{Scene, World};

/// Pieces on a grid: their shapes, how they connect, where they go, and when they fall.
pub mod building {
    pub use crate::base::{CELL_M, Cell, Facing, Kind, LocalSlot, Part, Slot, Spot};
    pub use crate::content::pieces::{
        Finish, Material, MaterialId, Pattern, Shape, ShapeId, Shapes, THICKNESS_M,
    };
    pub use crate::mechanics::building::{Build, BuildingRules, Clear, Door, Edit, Repair};
    pub use crate::world::pieces::{Footing, Piece, PieceEvent, Pieces, check_support, footing};
}

/// Commands, shared by the operator's console and the lab. A line is read at once, so a typing
/// mistake is reported at once, and its order runs at the start of the next tick.
pub mod console {
    pub use crate::realm::{Order, Progress, SyntaxError, Words, WorkBudget, order, reply};
}

/// Digging and filling the ground.
pub mod craters {
    pub use crate::content::terrain::TerrainRules;
    pub use crate::mechanics::craters::{Dig, Fill};
    pub use crate::world::craters::Crater;
}

/// Items in the world: lying, placed or in chests, and what players do with them.
pub mod items {
    pub use crate::mechanics::items::{
        Activate, Address, Consume, Contents, Deploy, Drop, ItemRules, Move, Place, Take,
    };
    pub use crate::world::items::{Item, ItemEvent, ItemKey, ItemPos, Items};
}

/// Claims, and the record of who destroyed what.
pub mod land {
    #[doc(hidden)]
    pub use crate::sandbox::claims::LandRules;
    pub use crate::world::ownership::{Loss, Marker, Verb};
}

/// Hand-made places: maps, prefabs, their files, and the editor's messages.
pub mod maps {
    pub use crate::realm::Point;
    pub use crate::world::map::{Properties, Property};
    #[doc(hidden)]
    pub use crate::{
        map_files::{
            LineMistake, MAX_MAP_BYTES, check_map, check_prefab, check_ruins, falling_pieces,
        },
        mechanics::editor::{
            Brush, Flier, Inspected, MapEdit, MapNews, MapRequest, Markers, Preview, Problems,
            Sculpting, Selection, Status, Target,
        },
        realm::MapWrite,
        world::map::{
            Details, Id, Map, MapPiece, MapZone, Object, ObjectKind, Prefab, Prefabs, Stance,
            Switch, check_name,
        },
    };
}

/// Monsters are characters whose inputs the server makes. They move, aim, hit and die by the same
/// rules as players.
pub mod monsters {
    pub use crate::content::ids::MonsterKind;
    pub use crate::mechanics::monsters::{MonsterRules, MonsterType, Task, UsePower};
}

/// Levels, vocations, skills, powers and crafting. Only the server changes a character's progress.
pub mod progress {
    pub use crate::characters::{MAX_LEVEL, Progress, Skill, Stats};
    pub use crate::content::ids::VocationId;
    pub use crate::mechanics::crafting::{Craft, Recipe};
    pub use crate::mechanics::powers::{Power, PowerId};
    pub use crate::sandbox::levels::{Choose, Invoke, ProgressRules, Vocation};
}

/// Things that stand off the grid: ruins and crates that fracture, the debris that falls from them,
/// and field works. Each is a [`Prop`](props::Prop): a type, a pose, and the fragments that are
/// left.
pub mod props {
    pub use crate::content::props::{
        Axis, Face, Fracture, Fragments, Hull, PropKind, PropType, Stage, Work,
    };
    pub use crate::mechanics::props::{DebrisRules, Dismantle, Hammer, Lay, Rest, Site};
    pub use crate::world::change::WorkChange;
    pub use crate::world::props::{Placed, Pose, Prop, PropEvent, PropId};
}

/// Trees, rocks, ore and forage. They come from the world's seed, and only their damage is stored.
pub mod scenery {
    pub use crate::content::terrain::{Gathering, Habitat, SceneryType};
    pub use crate::mechanics::scenery::Forage;
    pub use crate::world::scenery::{Plot, Scenery};
}

/// Placed items and props, with a game's own state, containers, prompts, stages and timers.
pub mod things {
    pub use crate::abilities::Usable;
    pub use crate::mechanics::things::Use;
    pub use crate::realm::Holder;
    pub use crate::world::things::{Shown, Thing, ThingId, ThingKey};
}

/// Named areas that can move, tell who enters and leaves, and switch rules off.
pub mod zones {
    pub use crate::mechanics::zones::{Allowed, Zone, Zones};
    pub use crate::world::Area;
}

/// Vehicles. Parked, one is a prop. Driven, it is a part of its driver's body, and is predicted.
pub mod vehicles {
    pub use crate::content::props::{Vehicle, VehicleSound};
    pub use crate::mechanics::vehicles::{Alight, Board, FireTurret};
}

/// Weapons: firing is predicted, and every hit is decided by the server, as the shooter saw it.
pub mod weapons {
    pub use crate::abilities::Attack;
    pub use crate::characters::{DrawDelay, Moment, Rewound, SENT_EVERY, STEPS_PER_M};
    pub use crate::mechanics::melee::PickaxeRules;
    pub use crate::mechanics::weapons::{
        Audience, CombatRules, Effect, Fire, Impact, Projectile, ProjectileId, ProjectileKind,
        ProjectileType, Reload, Struck, Weapon, launch_timing,
    };
    pub use crate::world::figure::{BodyPart, Figure};
}
