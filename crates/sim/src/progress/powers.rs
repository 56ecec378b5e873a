//! `[power.ID]`: an ability that a vocation or a monster has, made of a few effects.

use crate::content::Fields;
use crate::weapons::Attack;
use crate::{Ability, AbilityId, Actor, Look, Plan, Refusal, Ticks};
use glam::Vec3;
use serde::{Deserialize, Serialize};

/// The upward speed of a leap.
const HOP_MPS: f32 = 6.0;

/// A power's number in one [`Content`](crate::content::Content).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[doc(hidden)]
pub struct PowerId(pub u8);

impl PowerId {
    pub(crate) fn resolve(powers: &[Power], id: &str, fields: &Fields, key: &str) -> Self {
        Self(fields.reference(key, "power", id, powers.iter().map(|it| it.id.as_str())) as u8)
    }

    /// What its cooldown is kept under in a body, above the number of any ability.
    pub fn cooldown_key(self) -> AbilityId {
        AbilityId(0xff00 | u16::from(self.0))
    }
}

/// One power.
#[derive(Debug)]
#[non_exhaustive]
#[doc(hidden)]
pub struct Power {
    /// The stable id.
    pub id: String,
    /// What players see.
    pub name: String,
    /// A line for the character screen.
    pub description: String,
    /// The time between two uses.
    pub cooldown: Ticks,
    /// Health that its user gains.
    pub heals: u16,
    /// Shield that its user gains.
    pub shields: u16,
    /// The speed at which its user is thrown forwards.
    pub(crate) leap_mps: f32,
    /// Per cent added to its user's speed, and for how long.
    pub(crate) haste: (i16, Ticks),
    /// How far around its user it does damage.
    pub(crate) shock_m: f32,
    /// That damage.
    pub(crate) shock_damage: u16,
}

impl Power {
    pub(crate) const LIMIT: usize = 256;

    pub(crate) fn read(id: &str, fields: &mut Fields) -> Self {
        Self {
            id: id.to_owned(),
            name: fields.required("name").unwrap_or_default(),
            description: fields.optional("description").unwrap_or_default(),
            cooldown: Ticks::from_seconds(fields.number("cooldown_s", 0.5..=3600.0)),
            heals: fields.number_or("heals", 0..=10_000, 0),
            shields: fields.number_or("shields", 0..=10_000, 0),
            leap_mps: fields.number_or("leap_mps", -30.0..=30.0, 0.0),
            haste: (
                fields.number_or("haste_percent", 0..=200, 0),
                Ticks::from_seconds(fields.number_or("haste_s", 0.0..=60.0, 0.0)),
            ),
            shock_m: fields.number_or("shock_m", 0.0..=20.0, 0.0),
            shock_damage: fields.number_or("shock_damage", 0..=10_000, 0),
        }
    }
}

/// Uses a power.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[doc(hidden)]
pub struct Invoke {
    /// Which.
    pub power: PowerId,
    /// The way to leap.
    pub look: Look,
}

impl Ability for Invoke {
    const ID: &str = "invoke";

    fn check(&self, actor: &Actor, plan: &mut Plan) -> Result<(), Refusal> {
        let content = actor.scene.content();
        let has_it = match actor.monster {
            Some(kind) => content[kind].abilities.contains(&self.power),
            None => actor
                .progress
                .powers(content)
                .any(|(power, _, reached)| power == self.power && reached),
        };
        let power = has_it.then(|| &content[self.power]).ok_or(Refusal::Unlearnt)?;
        if !actor.body.is_ready(self.power.cooldown_key()) {
            return Err(Refusal::Cooling);
        } else if power.leap_mps != 0.0 && !actor.body.grounded {
            return Err(Refusal::Busy);
        }
        (plan.heals, plan.shields) = (power.heals, power.shields);
        let leap = (power.leap_mps != 0.0)
            .then(|| self.look.yaw.direction() * power.leap_mps + Vec3::Y * HOP_MPS);
        plan.power = Some((self.power.cooldown_key(), power.cooldown, leap, power.haste));
        plan.attacks.extend(
            (power.shock_m > 0.0).then_some(Attack::Shock(power.shock_m, power.shock_damage)),
        );
        Ok(())
    }
}
