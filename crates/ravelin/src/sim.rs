//! Ravelin's state and rules. Nothing here reads a clock, a file or a socket.
//!
//! A [`Game`] names the content, abilities and commands. A [`Realm`] is one running game, as the
//! server holds it. A client holds a partial [`World`] and sees it through a [`Scene`], which adds
//! its own unconfirmed actions, so both sides run the same rules.
//!
//! It also works with no server: see [`Realm`] for building, and [`ballistics`] for flight.

// In each module, the first list is promised. The hidden one is for the window and the tests.

#[doc(hidden)]
pub use ravelin_sim::Granted;
#[doc(no_inline)]
pub use ravelin_sim::glam;
#[doc(inline)]
pub use ravelin_sim::{
    Ability, Access, AccessKind, Actor, Angle, Attempt, Cause, Change, Character, CharacterId, Cue,
    Damage, Damaged, Deed, Fate, Game, Happening, Inventory, ItemAbility, Look, Message, Name,
    Parcel, Phase, Plan, PlayerId, Ray, Realm, Refusal, Request, Rng, Scene, Sharing, SlotIndex,
    Stack, State, Swing, TICK, TICK_HZ, TICK_SECONDS, Team, Tick, Ticks, TimeOfDay, World,
    WorldDamage, add_claims, add_goals, add_levels, add_raids, add_statistics, practice, sandbox,
};

/// Flight through air, and penetration of steel. Nothing here needs a world.
///
/// ```
/// use ravelin::sim::ballistics::{Air, Drag, range_table};
///
/// let table = range_table(Air::new(Drag::G7, 0.243), 790.0, 0.0);
/// assert!(table[0].range_m == 100.0 && table[0].drop_m < 0.1);
/// ```
pub mod ballistics {
    #[doc(inline)]
    pub use ravelin_sim::ballistics::{Air, Drag, RangeRow, Round, exit_speed, range_table};
}

/// Pieces on a grid: their shapes, how they connect, where they go, and when they fall.
pub mod building {
    #[doc(hidden)]
    pub use ravelin_sim::building::Finish;
    #[doc(inline)]
    pub use ravelin_sim::building::{
        Build, CELL_M, Cell, Clear, Door, Edit, Facing, Kind, Material, MaterialId, Part, Pattern,
        Piece, PieceEvent, Repair, Shape, ShapeId, Shapes, Slot, Spot, check_support,
    };
}

/// Commands, shared by the operator's console and the lab. A line is read at once, so a typing
/// mistake is reported at once, and its order runs at the start of the next tick.
pub mod console {
    #[doc(inline)]
    pub use ravelin_sim::console::{Order, SyntaxError, Words, order, reply};
}

/// The game's data: TOML tables under stable string ids, compiled to tables under small numbers.
pub mod content {
    #[doc(hidden)]
    pub use ravelin_sim::content::{
        Asset, AssetKind, Blob, BlobHash, Colour, GltfModel, MAX_MEMORY_BYTES, MAX_SOUND_S, Model,
        ModelId, ModelPart, Motion, Rarity, STOCK_SOUNDS, Sound, SoundId,
    };
    #[doc(inline)]
    pub use ravelin_sim::content::{
        Content, ContentError, ContentFile, EffectId, EffectType, Entry, Fields, ItemId, ItemType,
        Mistake, Modifiers, Number, Section,
    };
}

/// Digging and filling. A crater is integer arithmetic on each vertex alone, so the chunks on both
/// sides of a border come to the same heights.
pub mod craters {
    #[doc(inline)]
    pub use ravelin_sim::craters::{Crater, Dig, Fill};
}

/// Items in the world: lying, placed or in chests, and what players do with them.
pub mod items {
    #[doc(hidden)]
    pub use ravelin_sim::items::Address;
    #[doc(inline)]
    pub use ravelin_sim::items::{
        Activate, Consume, Deploy, Drop, Item, ItemEvent, ItemPos, Move, Place, Take,
    };
}

/// The record of who owns what, and of who destroyed it. Claims are rules that read this.
pub mod land {
    #[doc(inline)]
    pub use ravelin_sim::land::{Loss, Marker, Verb};
}

/// What a game can read of a hand-made map: its named points, and the properties of those and of
/// its zones.
pub mod maps {
    #[doc(hidden)]
    pub use ravelin_sim::maps::{
        Brush, Details, Flier, Id, Inspected, Map, MapEdit, MapRequest, MapWrite, MapZone, Object,
        ObjectKind, Prefab, Preview, Sculpting, Selection, Stance, Status, Switch, Target,
        check_name,
    };
    #[doc(inline)]
    pub use ravelin_sim::maps::{Point, Properties, Property};
}

/// Monsters are characters whose inputs the server makes. They move, aim, hit and die by the same
/// rules as players.
pub mod monsters {
    #[doc(inline)]
    pub use ravelin_sim::monsters::{MonsterKind, MonsterType, Task};
}

/// One step of a character: a pure function of its body, its controls and the geometry around it.
pub mod movement {
    #[doc(inline)]
    pub use ravelin_sim::movement::{
        Body, Controls, Gait, MovementRule, Pedals, States, Stride, Watch,
    };
    #[doc(hidden)]
    pub use ravelin_sim::movement::{Drive, Hand, Held, Ride};
}

/// Levels, vocations, skills, powers and crafting. Only the server changes a character's progress.
pub mod progress {
    #[doc(hidden)]
    pub use ravelin_sim::progress::Recipe;
    #[doc(inline)]
    pub use ravelin_sim::progress::{Craft, MAX_LEVEL, Progress, Skill, Stats, VocationId};
}

/// Things that stand off the grid: ruins and crates that fracture, the debris that falls from them,
/// and field works. Each is a [`Prop`](props::Prop): a type, a pose, and the fragments that are left.
pub mod props {
    #[doc(hidden)]
    pub use ravelin_sim::props::Hull;
    #[doc(inline)]
    pub use ravelin_sim::props::{
        Dismantle, Hammer, Lay, Placed, Pose, Prop, PropId, PropKind, PropType, Rest, Work,
        WorkChange,
    };
}

/// The format of saves.
#[doc(hidden)]
pub mod saves {
    pub use ravelin_sim::saves::{FORMAT_VERSION, Layer};
}

/// Trees, rocks, ore and forage. They come from the world's seed, and only their damage is stored.
pub mod scenery {
    #[doc(inline)]
    pub use ravelin_sim::scenery::{Forage, Plot};
    #[doc(hidden)]
    pub use ravelin_sim::scenery::{Gathering, Habitat, Scenery, SceneryType};
}

/// Placed items and props, with a game's own state, containers, prompts, stages and timers.
pub mod things {
    #[doc(inline)]
    pub use ravelin_sim::things::{Holder, Thing, ThingId, Usable, Use};
}

/// Named areas that can move, tell who enters and leaves, and switch rules off.
pub mod zones {
    #[doc(inline)]
    pub use ravelin_sim::zones::{Allowed, Area, Zone, Zones};
}

/// Screens and parts of the HUD, as data. The server describes them, and the stock window draws them.
pub mod screens {
    #[doc(inline)]
    pub use ravelin_sim::screens::{Choice, HudPart, Offer, Screen, ScreenId, Widget};
    #[doc(hidden)]
    pub use ravelin_sim::screens::{Nudge, Pinged};
}

/// The bots that a game asks for, and their goals.
pub mod bots {
    #[doc(inline)]
    pub use ravelin_sim::bots::{Goal, Skill};
}

/// Getting into vehicles, and out of them. Parked, a vehicle is a [prop](props).
pub mod vehicles {
    #[doc(inline)]
    pub use ravelin_sim::vehicles::{Alight, Board, FireTurret};
    #[doc(hidden)]
    pub use ravelin_sim::vehicles::{Vehicle, VehicleSound};
}

/// Weapons: firing is predicted, and every hit is decided by the server, as the shooter saw it.
pub mod weapons {
    #[doc(inline)]
    pub use ravelin_sim::weapons::{Attack, BodyPart, Figure, Fire, Moment, Reload, Rewound};
    #[doc(hidden)]
    pub use ravelin_sim::weapons::{Effect, Impact, Struck};
}

/// The world as a grid of chunks, changed only by events that the server and its clients apply alike.
pub mod world {
    #[doc(hidden)]
    pub use ravelin_sim::world::Overlay;
    #[doc(inline)]
    pub use ravelin_sim::world::{
        CHUNK_M, ChunkPos, Generator, Hit, Relief, Scene, Surface, WORLD_HALF_M, World,
    };
}
