//! Weapons: firing is predicted, and every hit is decided by the server, as the shooter saw it.

mod abilities;
mod blast;
mod effect;
mod figure;
mod kind;
mod projectile;
mod rewind;
mod rules;

pub use abilities::{Attack, Fire, Reload};
pub(crate) use blast::{blast_figures, blast_world};
pub use effect::{Audience, Effect, Impact, ProjectileId, Struck};
pub use figure::{BodyPart, Figure};
pub use kind::{ProjectileKind, ProjectileType, Weapon};
pub use projectile::{Projectile, launch_timing};
pub(crate) use rewind::History;
pub use rewind::{Moment, Rewound, SENT_EVERY, STEPS_PER_M};
pub use rules::CombatRules;
