//! Cues from characters: steps, jumps, swings, wounds and deaths.

use super::substance_along;
use super::{Cue, PlacedCue, Substance};
use bevy::platform::collections::HashMap;
use ravelin::client::Session;
use ravelin::sim::glam::Vec3;
use ravelin::sim::movement::Held;
use ravelin::sim::{CharacterId, Ray, Scene, Swing};

const STRIDE_M: f32 = 1.7;
/// Characters further off are neither heard nor seen in such detail.
const WITHIN_M: f32 = 60.0;
/// Leaving the ground for less is a bump, not a fall.
const DROP_M: f32 = 0.6;

/// One character in one frame.
#[derive(Clone, Copy)]
struct Sample {
    feet: Vec3,
    grounded: bool,
    dead: bool,
    /// Whether it rides in a vehicle, and so takes no steps.
    is_carried: bool,
    /// Changes whenever the character acts.
    gestures: u8,
    health_percent: u8,
    held: Held,
}

/// What is remembered of a character between frames.
struct Track {
    last: Sample,
    /// Since its last step.
    walked_m: f32,
    /// The greatest height since it left the ground.
    top_m: f32,
}

/// What is remembered of this player alone.
struct OwnTrack {
    items_carried: u32,
    is_reloading: bool,
}

#[derive(Default)]
pub(super) struct CharacterCues {
    tracks: HashMap<CharacterId, Track>,
    own: Option<OwnTrack>,
}

impl CharacterCues {
    pub fn watch(&mut self, session: &Session, cues: &mut Vec<PlacedCue>) {
        let body = session.body();
        let held = body.hand.held(session.inventory());
        let own = Sample {
            feet: body.position,
            grounded: body.grounded,
            dead: body.dead,
            is_carried: body.ride.is_some(),
            gestures: session.counts().actions as u8,
            // The player's own wounds have a cue of their own.
            health_percent: 100,
            held,
        };
        let near =
            session.others().filter(|other| other.position.distance(body.position) < WITHIN_M);
        let others = near.map(|other| {
            let sample = Sample {
                feet: other.position,
                grounded: other.grounded,
                dead: other.dead,
                is_carried: other.vehicle.is_some() || other.seat.is_some(),
                gestures: other.gestures,
                health_percent: other.health_percent,
                held: other.held,
            };
            (other.id, sample)
        });
        let mut old_tracks = std::mem::take(&mut self.tracks);
        for (id, now) in others.chain([(session.character(), own)]) {
            let mut track = old_tracks.remove(&id).unwrap_or(Track {
                last: now,
                walked_m: 0.0,
                top_m: now.feet.y,
            });
            track.advance(now, session.scene(), cues);
            self.tracks.insert(id, track);
        }

        let items_carried =
            session.inventory().stacks().map(|(_, stack)| u32::from(stack.count)).sum();
        let holds_weapon =
            matches!(held, Held::Item(item) if session.game().content().weapon(item).is_some());
        let is_reloading = holds_weapon && body.channel().is_some();
        if let Some(before) = self.own.replace(OwnTrack { items_carried, is_reloading }) {
            if items_carried > before.items_carried {
                cues.push(Cue::Gained.at(body.eye()));
            }
            if is_reloading && !before.is_reloading {
                cues.push(Cue::Reloading.at(body.eye()));
            }
        }
    }
}

impl Track {
    fn advance(&mut self, now: Sample, scene: Scene, cues: &mut Vec<PlacedCue>) {
        let was = std::mem::replace(&mut self.last, now);
        let chest = now.feet + Vec3::Y;
        let underfoot = || {
            let down = Ray { origin: now.feet + Vec3::Y * 0.2, direction: Vec3::NEG_Y };
            substance_along(scene, down, 0.8).unwrap_or(Substance::Grass)
        };
        let can_swing = match now.held {
            Held::Item(item) => {
                scene.content().item(item).is_some_and(|kind| kind.grants::<Swing>())
            }
            held => held == Held::Pickaxe,
        };

        let water_m = scene.world().water_m().unwrap_or(f32::MIN);
        let is_wet = now.feet.y < water_m;
        if is_wet && was.feet.y >= water_m {
            cues.push(Cue::Splashed.at(now.feet.with_y(water_m)));
        }
        if (now.grounded || is_wet) && !now.is_carried {
            // A teleport counts as one stride.
            self.walked_m += now.feet.distance(was.feet).min(STRIDE_M);
        }
        if self.walked_m >= STRIDE_M {
            self.walked_m %= STRIDE_M;
            let step = if is_wet { Cue::Splashed } else { Cue::Step(underfoot()) };
            cues.push(step.at(now.feet.with_y(now.feet.y.max(water_m))));
        }
        if was.grounded && !now.grounded && !now.is_carried && now.feet.y > was.feet.y {
            cues.push(Cue::Jumped.at(now.feet));
        }
        if now.grounded && !was.grounded && self.top_m - now.feet.y > DROP_M {
            cues.push(Cue::Landed(underfoot()).at(now.feet));
        }
        if can_swing && !now.is_carried && !was.is_carried && now.gestures != was.gestures {
            cues.push(Cue::Swung.at(chest));
        }
        if now.health_percent < was.health_percent {
            cues.push(Cue::Struck(Substance::Flesh).at(chest));
        }
        if now.dead && !was.dead {
            cues.push(Cue::Died.at(chest));
        }
        self.top_m = if now.grounded { now.feet.y } else { self.top_m.max(now.feet.y) };
    }
}
