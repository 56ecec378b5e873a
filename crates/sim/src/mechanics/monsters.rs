//! Monsters are characters whose inputs the server makes. They move, aim, hit and die by the same
//! rules as players.

mod abilities;
mod dens;
mod idling;
mod keeping;
mod kind;
mod mind;
mod rules;
mod state;
mod tactics;
mod tasks;
mod thinking;
mod waking;
mod wounds;

pub use abilities::UsePower;
pub(crate) use dens::{DenMember, Dens, seeds_den};
pub(crate) use idling::PlayersByChunk;
pub use kind::MonsterType;
pub(crate) use mind::{DenSeat, Goal, HUNTER, Keeping, Mind, STILL};
pub use rules::MonsterRules;
pub(crate) use state::{MonsterContext, Monsters};
pub(crate) use tactics::{Tactics, Target};
pub use tasks::Task;
pub(crate) use waking::new_monster;
pub(crate) use wounds::Reward;
