//! The pickaxe, and tools that stand in for it.

use crate::building::PieceEvent;
use crate::movement::Hand;
use crate::world::Surface;
use crate::{Ability, Actor, Look, Plan, Ray, Refusal, Stack, items, scenery};
use serde::{Deserialize, Serialize};

/// Strikes the first piece, tree, rock or item in the way.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Swing {
    /// The direction from the eye.
    pub look: Look,
    /// What is swung. An item that does not grant this counts as the plain pickaxe.
    pub hand: Hand,
}

impl Ability for Swing {
    const ID: &str = "swing";

    fn check(&self, actor: &Actor, plan: &mut Plan) -> Result<(), Refusal> {
        let (scene, content) = (actor.scene, actor.scene.content());
        let (ray, pickaxe) = (Ray::new(actor.body.eye(), self.look), &content.pickaxe);
        plan.cooldown = pickaxe.interval;
        let hit = scene.raycast(ray, pickaxe.reach_m);
        let surface = hit.map(|hit| hit.surface);
        // A swing at a wall or a tree is not meant for the apple that lies in front of it.
        let item = scene.pick_item(ray, hit.map_or(pickaxe.reach_m, |hit| hit.distance_m));
        let item = item.filter(|(.., item)| {
            item.turn.is_some() || surface.is_none_or(|it| it == Surface::Terrain)
        });
        match (item, surface) {
            (Some((_, pos, item)), _) => items::strike(actor, plan, pos, item),
            (_, Some(Surface::Piece(slot, piece))) => {
                let survives = piece.health(content, actor.now) > pickaxe.damage;
                plan.change_piece(
                    slot,
                    if survives {
                        PieceEvent::Damaged(pickaxe.damage)
                    } else {
                        PieceEvent::Destroyed
                    },
                );
                Ok(())
            }
            (_, Some(Surface::Scenery(plot))) => {
                let mut modifiers = actor.inventory.modifiers(content);
                if let Some((index, tool)) = self
                    .hand
                    .stack(actor.inventory)
                    .filter(|it| content[it.1.item].grants::<Self>())
                {
                    let (kind, used) = (&content[tool.item], tool.used.saturating_add(1));
                    modifiers = modifiers.plus(kind.modifiers);
                    if kind.uses > 0 {
                        plan.inventory
                            .set(index, (used < kind.uses).then_some(Stack { used, ..tool }));
                    }
                }
                scenery::strike(actor, plan, plot, modifiers)
            }
            _ => Ok(()),
        }
    }
}
