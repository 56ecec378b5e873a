//! Someone else's bullet, in half the bytes of the real thing. It is only drawn.

use ravelin_sim::content::Content;
use ravelin_sim::glam::IVec3;
use ravelin_sim::weapons::{Effect, Projectile, ProjectileId, ProjectileKind};
use ravelin_sim::{CharacterId, Look};
use serde::{Deserialize, Serialize};

const STEPS_PER_M: f32 = 32.0;

/// A bullet as it leaves the muzzle.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Tracer(ProjectileId, CharacterId, ProjectileKind, IVec3, Look);

impl Tracer {
    /// Of a projectile that has just been launched.
    pub fn new(id: ProjectileId, by: CharacterId, it: Projectile) -> Self {
        Self(
            id,
            by,
            it.kind,
            (it.position * STEPS_PER_M).round().as_ivec3(),
            Look::along(it.velocity),
        )
    }

    /// Its launch, if the content has its type.
    pub fn launch(self, content: &Content) -> Option<Effect> {
        let Self(id, by, kind, steps, look) = self;
        let (position, velocity) =
            (steps.as_vec3() / STEPS_PER_M, look.direction() * content.projectile(kind)?.speed_mps);
        Some(Effect::Launched(id, by, Projectile { kind, position, velocity, age_s: 0.0 }, None))
    }
}
