//! Cues from characters: steps, jumps, swings, wounds and deaths.

use super::{Cue, Stuff, stuff_along};
use bevy::platform::collections::HashMap;
use ravelin::client::Session;
use ravelin::sim::glam::Vec3;
use ravelin::sim::movement::Held;
use ravelin::sim::{CharacterId, Ray, Swing};

const STRIDE_M: f32 = 1.7;
/// Those further off are neither heard nor seen in such detail.
const WITHIN_M: f32 = 60.0;
/// Leaving the ground for less is a bump, not a fall.
const DROP_M: f32 = 0.6;

#[derive(Clone, Copy)]
struct Body {
    feet: Vec3,
    grounded: bool,
    dead: bool,
    gestures: u8,
    health_percent: u8,
    held: Held,
}

#[derive(Default)]
pub(super) struct Bodies {
    /// Each with how far it has walked since its last step, and the top of its fall.
    last: HashMap<CharacterId, (Body, f32, f32)>,
    /// How many things this player carried, and whether they were busy with a channel.
    own: Option<(u32, bool)>,
}

impl Bodies {
    pub fn watch(&mut self, session: &Session, cues: &mut Vec<(Cue, Vec3)>) {
        let (own, content) = (session.body(), session.game().content());
        let held = own.hand.held(session.inventory());
        let near = session.others().filter(|it| it.position.distance(own.position) < WITHIN_M);
        let all = near.map(|it| {
            let (grounded, dead, gestures, held) = (it.grounded, it.dead, it.gestures, it.held);
            (
                it.id,
                Body {
                    feet: it.position,
                    grounded,
                    dead,
                    gestures,
                    health_percent: it.health_percent,
                    held,
                },
            )
        });
        let (grounded, dead, gestures) = (own.grounded, own.dead, session.counts().actions as u8);
        let itself =
            Body { feet: own.position, grounded, dead, gestures, health_percent: 100, held };
        let before = std::mem::take(&mut self.last);
        for (id, now) in all.chain([(session.character(), itself)]) {
            let (was, walked_m, top_m) = before.get(&id).copied().unwrap_or((now, 0.0, now.feet.y));
            let walked_m = walked_m
                + if now.grounded { now.feet.distance(was.feet).min(STRIDE_M) } else { 0.0 };
            let under = || {
                let down = Ray { origin: now.feet + Vec3::Y * 0.2, direction: Vec3::NEG_Y };
                stuff_along(session.scene(), down, 0.8).unwrap_or(Stuff::Grass)
            };
            let swings = match now.held {
                Held::Item(item) => content.item(item).is_some_and(|it| it.grants::<Swing>()),
                held => held == Held::Pickaxe,
            };
            let chest = now.feet + Vec3::Y;
            let happened = [
                (walked_m >= STRIDE_M).then(|| (Cue::Step(under()), now.feet)),
                (was.grounded && !now.grounded && now.feet.y > was.feet.y)
                    .then_some((Cue::Jumped, now.feet)),
                (now.grounded && !was.grounded && top_m - now.feet.y > DROP_M)
                    .then(|| (Cue::Landed(under()), now.feet)),
                (swings && now.gestures != was.gestures).then_some((Cue::Swung, chest)),
                (now.health_percent < was.health_percent)
                    .then_some((Cue::Struck(Stuff::Flesh), chest)),
                (now.dead && !was.dead).then_some((Cue::Died, chest)),
            ];
            cues.extend(happened.into_iter().flatten());
            let top_m = if now.grounded { now.feet.y } else { top_m.max(now.feet.y) };
            self.last.insert(id, (now, walked_m % STRIDE_M, top_m));
        }

        let carried = session.inventory().stacks().map(|it| u32::from(it.1.count)).sum();
        let reloads = own.channel().is_some()
            && matches!(held, Held::Item(it) if content.weapon(it).is_some());
        if let Some((had, was_reloading)) = self.own.replace((carried, reloads)) {
            cues.extend((carried > had).then_some((Cue::Gained, own.eye())));
            cues.extend((reloads && !was_reloading).then_some((Cue::Reloading, own.eye())));
        }
    }
}
