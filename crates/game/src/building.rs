//! Pieces are drawn in batches: one mesh for each block of 4 by 4 by 4 cells. A change remeshes only
//! its block, and a collapse is worked through a few blocks a frame, outwards from the cut.

mod forms;
mod ghost;

pub(crate) use forms::{Forms, finish_number};

use crate::controls::Pilot;
use crate::model::Model;
use crate::net::{Net, Tidings};
use crate::paint::Paints;
use crate::patches::Workshop;
use crate::{Frame, to_bevy};
use bevy::camera::visibility::NoFrustumCulling;
use bevy::light::NotShadowCaster;
use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use ravelin::client::{News, Session};
use ravelin::sim::building::{CELL_M, Cell, Piece, PieceEvent, Slot};
use ravelin::sim::world::{ChunkPos, Overlay};
use std::time::Duration;

const BLOCK_CELLS: i32 = 4;
/// How fast a collapse spreads on screen.
const CRUMBLE_MPS: f32 = 70.0;
/// The shader has shrunk a fallen piece to nothing by then.
pub(crate) const RUBBLE_S: f32 = 1.2;

pub(crate) fn plugin(app: &mut App) {
    app.init_resource::<Forms>()
        .init_resource::<Batches>()
        .add_plugins(ghost::plugin)
        .add_systems(Update, (notice, remesh, sweep_up).chain().in_set(Frame::Draw));
}

#[derive(Resource, Default)]
struct Batches {
    drawn: HashMap<Cell, Entity>,
    outdated: HashMap<Cell, Work>,
    /// The predictions, and the piece under the edit tool, that the meshes allow for.
    overlay: Overlay,
    hidden: Option<Slot>,
    /// Whether the last frame had work and no time for any of it.
    starved: bool,
}

/// What one block needs.
#[derive(Default)]
struct Work {
    urgent: bool,
    /// Pieces that have gone, each with its distance from the cut.
    fallen: Vec<(Slot, Piece, f32)>,
    fell_at: Duration,
}

/// A mesh of falling pieces, and when the last has gone.
#[derive(Component)]
pub(crate) struct Rubble(pub Duration);

fn block_of(slot: Slot) -> Cell {
    slot.cell.div_euclid(Cell::splat(BLOCK_CELLS))
}

impl Batches {
    fn work(&mut self, slot: Slot) -> &mut Work {
        self.outdated.entry(block_of(slot)).or_default()
    }

    fn crumble(&mut self, pieces: &[(Slot, Piece)], cut: Slot, now: Duration) {
        for run in pieces.chunk_by(|a, b| block_of(a.0) == block_of(b.0)) {
            let work = self.work(run[0].0);
            work.fallen.extend(
                run.iter().map(|&(slot, it)| (slot, it, slot.origin().distance(cut.origin()))),
            );
            work.fell_at = now;
        }
    }
}

/// Marks the blocks that this frame's news has outdated.
fn notice(
    mut batches: ResMut<Batches>,
    net: Res<Net>,
    tidings: Res<Tidings>,
    pilot: Res<Pilot>,
    time: Res<Time>,
) {
    let (session, now) = (net.session(), time.elapsed());
    let world = session.scene().world();
    let mut cut = None;
    for news in tidings.iter() {
        match *news {
            News::Restarted => {
                batches.outdated =
                    batches.drawn.keys().map(|&block| (block, Work::default())).collect();
                batches.overlay = Overlay::default();
            }
            News::Chunk(pos) => {
                let stale = batches
                    .drawn
                    .keys()
                    .filter(|&&block| ChunkPos::of_cell(block * BLOCK_CELLS) == pos);
                let mut blocks: Vec<Cell> = stale.copied().collect();
                let pieces = world.chunk(pos).into_iter().flat_map(|chunk| chunk.pieces().iter());
                blocks.extend(pieces.map(|(slot, _)| block_of(slot.within(pos))));
                blocks.dedup();
                blocks.into_iter().for_each(|block| _ = batches.outdated.entry(block).or_default());
            }
            News::Piece(slot, event, before) => {
                batches.work(slot);
                cut = Some(slot);
                // A predicted removal has crumbled already.
                let foreseen = batches.overlay.pieces().any(|(it, _)| it == slot);
                if let (PieceEvent::Destroyed, Some(piece), false) = (event, before, foreseen) {
                    batches.crumble(&[(slot, piece)], slot, now);
                }
            }
            News::Fell(ref pieces) => batches.crumble(pieces, *cut.get_or_insert(pieces[0].0), now),
            _ => {}
        }
    }

    if batches.overlay != *session.overlay() {
        let old = std::mem::replace(&mut batches.overlay, session.overlay().clone());
        let old: HashMap<Slot, Option<Piece>> = old.pieces().collect();
        for (slot, piece) in
            session.overlay().pieces().filter(|(slot, piece)| old.get(slot) != Some(piece))
        {
            batches.work(slot).urgent = true;
            let before = old.get(&slot).copied().unwrap_or_else(|| world.scene().piece(slot));
            if let (Some(before), None) = (before, piece) {
                batches.crumble(&[(slot, before)], slot, now);
            }
        }
        for (slot, _) in
            old.into_iter().filter(|&(slot, piece)| session.scene().piece(slot) != piece)
        {
            batches.work(slot).urgent = true;
        }
    }
    let hidden = pilot.tools.editing().filter(|it| !it.is_of_ghost()).map(|it| it.slot);
    let was_hidden = std::mem::replace(&mut batches.hidden, hidden);
    for slot in [hidden, was_hidden].into_iter().flatten().filter(|_| hidden != was_hidden) {
        batches.work(slot).urgent = true;
    }
}

/// Predicted pieces never wait for the budget.
fn remesh(
    Workshop { mut commands, mut meshes, budget }: Workshop,
    (mut batches, mut forms): (ResMut<Batches>, ResMut<Forms>),
    (net, paints, time, tidings): (Res<Net>, Res<Paints>, Res<Time>, Res<Tidings>),
) {
    let session = net.session();
    if tidings.restarted() {
        *forms = Forms::default();
    }
    // Even a machine that is always over budget gets there in the end.
    let waiting = !batches.outdated.is_empty();
    let mut overdue = std::mem::replace(&mut batches.starved, waiting);
    let origin = |block: Cell| (block * BLOCK_CELLS).as_vec3() * CELL_M;
    let rank = |(&block, work): (&Cell, &Work)| {
        let from_cut = work.fallen.first().map(|&(.., distance_m)| distance_m);
        let distance_m =
            from_cut.unwrap_or_else(|| origin(block).distance(session.body().position));
        (!work.urgent, distance_m as u32, block)
    };
    let mut order: Vec<_> = batches.outdated.iter().map(rank).collect();
    order.sort_unstable_by_key(|&(can_wait, distance_m, _)| (can_wait, distance_m));

    for (.., block) in order.into_iter().take_while(|&(can_wait, ..)| {
        !can_wait || std::mem::take(&mut overdue) || budget.has_time()
    }) {
        let Some(work) = batches.outdated.remove(&block) else { continue };
        batches.starved = false;
        let origin = to_bevy(origin(block));
        let placed = (paints.solid.clone(), Transform::from_translation(origin));
        if let Some(old) = batches.drawn.remove(&block) {
            commands.entity(old).despawn();
        }
        let standing = standing(session, &mut forms, block, origin, batches.hidden);
        if !standing.is_empty() {
            batches
                .drawn
                .insert(block, commands.spawn((standing.upload(&mut meshes), placed.clone())).id());
        }
        if !work.fallen.is_empty() {
            let (rubble, lasts_s) = rubble(session, &mut forms, &work, origin, &time);
            let until = Rubble(time.elapsed() + Duration::from_secs_f32(lasts_s));
            commands.spawn((
                rubble.upload(&mut meshes),
                placed,
                until,
                NotShadowCaster,
                NoFrustumCulling,
            ));
        }
    }
}

fn standing(
    session: &Session,
    forms: &mut Forms,
    block: Cell,
    origin: Vec3,
    hidden: Option<Slot>,
) -> Model {
    let (mut model, low) = (Model::default(), block * BLOCK_CELLS);
    session.scene().pieces_in(low, low + (BLOCK_CELLS - 1), |slot, piece| {
        if Some(slot) != hidden {
            forms.add(&mut model, session.game().content(), piece, to_bevy(slot.origin()) - origin);
        }
    });
    model
}

/// The shader holds each piece still until its time. Also returns how long the last one shows.
fn rubble(
    session: &Session,
    forms: &mut Forms,
    work: &Work,
    origin: Vec3,
    time: &Time,
) -> (Model, f32) {
    let (mut model, mut latest_s) = (Model::default(), 0.0_f32);
    let since_s = (time.elapsed() - work.fell_at).as_secs_f32();
    for &(slot, piece, distance_m) in &work.fallen {
        forms.add(&mut model, session.game().content(), piece, to_bevy(slot.origin()) - origin);
        let wait_s = (distance_m / CRUMBLE_MPS - since_s).max(0.0);
        let fall = (to_bevy(slot.centre()) - origin).extend(time.elapsed_secs_wrapped() + wait_s);
        model.falls.resize(model.positions.len(), fall.to_array());
        latest_s = latest_s.max(wait_s);
    }
    (model, latest_s + RUBBLE_S)
}

fn sweep_up(mut commands: Commands, rubble: Query<(Entity, &Rubble)>, time: Res<Time>) {
    for (entity, _) in rubble.iter().filter(|(_, rubble)| rubble.0 < time.elapsed()) {
        commands.entity(entity).despawn();
    }
}
