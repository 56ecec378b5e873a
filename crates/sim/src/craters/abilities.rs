//! The shovel, and the console's `crater`.

use super::Crater;
use crate::console::order;
use crate::world::Surface;
use crate::{Actor, Change, Cue, Game, ItemAbility, Plan, Ray, Refusal, Stack};
use glam::Vec3;

/// Lowers the ground under the crosshair.
pub struct Dig;

impl ItemAbility for Dig {
    const ID: &str = "dig";
    const EVENT: &str = "fire";

    fn check(cue: &Cue, _: Stack, actor: &Actor, plan: &mut Plan) -> Result<(), Refusal> {
        stroke(cue, actor, plan, 1.0)
    }
}

/// Raises the ground under the crosshair.
pub struct Fill;

impl ItemAbility for Fill {
    const ID: &str = "fill";
    const EVENT: &str = "aim";

    fn check(cue: &Cue, _: Stack, actor: &Actor, plan: &mut Plan) -> Result<(), Refusal> {
        stroke(cue, actor, plan, -1.0)
    }
}

fn stroke(cue: &Cue, actor: &Actor, plan: &mut Plan, sign: f32) -> Result<(), Refusal> {
    let (world, rules) = (actor.scene.world(), &actor.scene.content().terrain);
    let ray = Ray::new(actor.body.eye(), cue.look);
    let hit = actor.scene.raycast(ray, rules.shovel_reach_m).ok_or(Refusal::TooFar)?;
    if hit.surface != Surface::Terrain {
        return Err(Refusal::Hidden);
    }
    let point = ray.at(hit.distance_m);
    let radius_m = rules.radius_at(world.generator(), point, rules.shovel_radius_m);
    let crater = Crater::new(point, radius_m, rules.shovel_depth_m * sign);
    world.fit(crater).ok_or(Refusal::Bedrock)?;
    plan.changes.push(Change::Ground(crater));
    plan.cooldown = rules.shovel_interval;
    Ok(())
}

pub(crate) fn register_commands(game: &mut Game) {
    game.add_command("crater", "X Z RADIUS DEPTH", |words| {
        let centre = Vec3::new(words.metres("X")?, 0.0, words.metres("Z")?);
        let radius_m = words.within("RADIUS", 0.1..=Crater::MOST_RADIUS_M)?;
        let crater = Crater::new(centre, radius_m, words.within("DEPTH", -300.0..=300.0)?);
        order(move |realm| {
            realm.world().fit(crater).ok_or(Refusal::Bedrock)?;
            realm.deform(crater);
            Ok(())
        })
    });
}
