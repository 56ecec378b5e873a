//! Cues from changes to pieces, scenery and props.

use super::{Cue, Stuff};
use bevy::platform::collections::HashMap;
use ravelin::client::{News, Session};
use ravelin::sim::Ray;
use ravelin::sim::building::{Piece, Slot};
use ravelin::sim::glam::Vec3;
use ravelin::sim::scenery::Plot;

/// A collapse gives a cue for at most this many of its pieces.
const MOST_FALLEN: usize = 12;
const KEPT_PLOTS: usize = 256;

#[derive(Default)]
pub(super) struct Changes {
    /// What was shown in each slot that was predicted in the last frame.
    foreseen: HashMap<Slot, Option<Piece>>,
    /// The damage that each plot has given a cue for.
    plots: HashMap<Plot, u16>,
}

impl Changes {
    pub fn watch(&mut self, session: &Session, news: &[News], cues: &mut Vec<(Cue, Vec3)>) {
        let (scene, content) = (session.scene(), session.game().content());
        // The player's own blow shows where it fell. Of anyone else's, only its target is known.
        let aim = Ray::new(session.body().eye(), session.controls().look);
        let blow = |middle: Vec3| {
            let hit = scene.raycast(aim, content.pickaxe.reach_m + 1.0);
            hit.map(|it| aim.at(it.distance_m))
                .filter(|it| it.distance(middle) < 3.0)
                .unwrap_or(middle)
        };
        let mut shown = std::mem::replace(&mut self.foreseen, session.overlay().pieces().collect());
        for news in news {
            match *news {
                News::Piece(slot, _, before) => _ = shown.entry(slot).or_insert(before),
                News::Fell(ref pieces) => {
                    let some = pieces.iter().step_by(pieces.len().div_ceil(MOST_FALLEN).max(1));
                    cues.extend(some.map(|&(slot, it)| {
                        (Cue::Collapsed(Stuff::of_piece(content, it)), slot.centre())
                    }));
                }
                News::Crumbled(ref placed, _) => cues.push((
                    Cue::Broke(Stuff::of_finish(content[placed.prop.kind].finish)),
                    blow(placed.centre()),
                )),
                News::Scenery(plot) => {
                    let Some(sown) = scene.world().sown(plot) else { continue };
                    let damage = scene.scenery(plot).map_or(u16::MAX, |it| it.damage);
                    if damage > self.plots.insert(plot, damage).unwrap_or(0) {
                        let (stuff, at) =
                            (Stuff::of_scenery(sown.kind), sown.position(scene.world()) + Vec3::Y);
                        let is_felled = damage == u16::MAX && sown.kind.is_solid();
                        cues.push(if is_felled {
                            (Cue::Broke(stuff), at)
                        } else {
                            (Cue::Struck(stuff), blow(at))
                        });
                    }
                }
                _ => {}
            }
        }
        if self.plots.len() > KEPT_PLOTS {
            self.plots.clear();
        }
        for &slot in self.foreseen.keys() {
            shown.entry(slot).or_insert_with(|| scene.world().scene().piece(slot));
        }
        for (slot, before) in shown {
            let (stuff, at) = (|it| Stuff::of_piece(content, it), slot.centre());
            cues.push(match (before, scene.piece(slot)) {
                (None, Some(new)) => (Cue::Built(stuff(new)), at),
                (Some(old), None) => (Cue::Broke(stuff(old)), at),
                (Some(old), Some(new)) if old.shape != new.shape => (Cue::Edited, at),
                (Some(old), Some(new)) if old.open != new.open => (Cue::Door, at),
                (Some(old), Some(new)) if old.damage < new.damage => {
                    (Cue::Struck(stuff(new)), blow(at))
                }
                _ => continue,
            });
        }
    }
}
