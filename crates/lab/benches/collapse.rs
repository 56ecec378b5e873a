//! Our collapse search beside a plain one: a set of neighbours for each piece, and a breadth-first
//! search to the ground with a hash set. Each figure is a median.

mod allocator;

use ravelin_lab::Lab;
use ravelin_sim::building::{Cell, Footing, Part, PieceEvent, Slot, footing};
use ravelin_sim::{Rng, World, sandbox};
use rustc_hash::FxBuildHasher;
use std::collections::{HashMap, HashSet, VecDeque};
use std::hash::{BuildHasher, RandomState};
use std::hint::black_box;
use std::time::Instant;

const TOWER: &str = "place wall 0 0 0 north\nfill -2 1 -2 5 60 5";
const BLOCK: &str = "place wall 0 0 0 north\nfill -26 1 -26 52 61 52";
const FOOT: Slot = Slot { cell: Cell::ZERO, part: Part::NorthWall };
const RUNS: usize = 31;

struct Plain<S> {
    ids: HashMap<Slot, u32>,
    neighbours: Vec<HashSet<u32, S>>,
    anchors: Vec<bool>,
}

impl<S: BuildHasher + Default> Plain<S> {
    fn new(world: &World) -> Self {
        let pieces: Vec<_> = world.scene().pieces().collect();
        let ids: HashMap<Slot, u32> = pieces.iter().map(|&(slot, _)| slot).zip(0..).collect();
        let (mut neighbours, mut anchors) = (Vec::new(), Vec::new());
        for (slot, piece) in pieces {
            let mut set = HashSet::default();
            world.scene().pieces_in(slot.cell - 1, slot.cell + 1, |other, it| {
                if world.content().shapes.connect((slot, piece.shape), (other, it.shape)) {
                    set.insert(ids[&other]);
                }
            });
            neighbours.push(set);
            anchors.push(footing(world, slot, &world.content()[piece.shape]) != Footing::Above);
        }
        Self { ids, neighbours, anchors }
    }

    /// Searches once, from one neighbour of a removed piece. That is the least it could do.
    fn search_us(&self, removed: Slot) -> f64 {
        let removed = self.ids[&removed];
        time_us(|| {
            let mut queue: VecDeque<u32> =
                self.neighbours[removed as usize].iter().copied().take(1).collect();
            let mut seen: HashSet<u32, S> = queue.iter().copied().chain([removed]).collect();
            while let Some(id) = queue.pop_front().filter(|&id| !self.anchors[id as usize]) {
                queue
                    .extend(self.neighbours[id as usize].iter().filter(|&&next| seen.insert(next)));
            }
            black_box(seen.len());
        })
    }
}

fn time_us(run: impl FnOnce()) -> f64 {
    let started = Instant::now();
    run();
    started.elapsed().as_secs_f64() * 1e6
}

fn median(times: impl Iterator<Item = f64>) -> f64 {
    let mut times: Vec<f64> = times.collect();
    times.sort_by(f64::total_cmp);
    times[times.len() / 2]
}

fn build(commands: &str) -> World {
    let mut lab = Lab::flat(sandbox(), 1);
    finish(&mut lab, commands);
    lab.realm().world().clone()
}

/// A large `fill` takes many ticks.
fn finish(lab: &mut Lab, commands: &str) {
    lab.run(commands).unwrap();
    while lab.server().waiting_commands() > 0 {
        lab.tick();
    }
    lab.run("wait 2\nreport\nexpect refused == 0").unwrap();
}

/// Removes a piece that drops nothing, and puts it back.
fn harmless_us(world: &mut World, slot: Slot) -> f64 {
    let piece = world.scene().piece(slot).unwrap();
    let time = time_us(|| assert!(world.change_piece(slot, PieceEvent::Destroyed).is_empty()));
    world.change_piece(slot, PieceEvent::Built(piece));
    world.take_events();
    time
}

/// A small structure stays in the processor's cache and a large one does not, so this also gives
/// figures with the cache in the same state for both.
fn harmless_rows(name: &str, world: &mut World) {
    let slots = random_slots(world, 1001);
    let running_us = median(slots.iter().map(|&slot| harmless_us(world, slot)));
    row(
        &format!("Random removals from the {name}, none of which drops anything"),
        running_us,
        world,
        &slots[..101],
    );
    let warm_us = median(slots.iter().map(|&slot| [0, 1].map(|_| harmless_us(world, slot))[1]));
    let mut other_data = vec![0_u64; 16 << 20];
    let cold_us = median(slots[..101].iter().map(|&slot| {
        black_box(&mut other_data).iter_mut().for_each(|it| *it += 1);
        harmless_us(world, slot)
    }));
    println!(
        "| The same, from a warm and from a cold cache | | {warm_us:.1} and {cold_us:.1} | | |"
    );
}

/// In microseconds, with a viewer, and how many ticks the block takes to fall.
fn longest_tick_of_a_fall() -> (f64, u32) {
    let mut lab = Lab::flat(sandbox(), 1);
    finish(&mut lab, BLOCK);
    lab.run("link 100 0 0\njoin ann 120 120\nwait 10\nreport").unwrap();
    lab.server().command("remove wall 0 0 0 north").unwrap();
    let mut ticks = 0;
    while lab.realm().world().chunks().any(|chunk| !chunk.pieces().is_empty()) {
        lab.tick();
        ticks += 1;
    }
    let report = lab.run("wait 2\nreport").unwrap();
    (report["tick_ms"]["max"].as_f64().unwrap() * 1e3, ticks)
}

fn random_slots(world: &World, count: usize) -> Vec<Slot> {
    let all: Vec<Slot> =
        world.scene().pieces().map(|(slot, _)| slot).filter(|&it| it != FOOT).collect();
    let mut rng = Rng::new(1);
    (0..count).map(|_| all[rng.below(all.len())]).collect()
}

fn row(case: &str, ours_us: f64, world: &World, slots: &[Slot]) {
    let (std, fx) = (Plain::<RandomState>::new(world), Plain::<FxBuildHasher>::new(world));
    let std_us = median(slots.iter().map(|&slot| std.search_us(slot)));
    let fx_us = median(slots.iter().map(|&slot| fx.search_us(slot)));
    println!("| {case} | {} | {ours_us:.1} | {std_us:.0} | {fx_us:.0} |", std.anchors.len());
}

fn main() {
    println!(
        "| Case | Pieces | Ours, µs | Plain, µs | Plain with FxHash, µs |\n|---|---|---|---|---|"
    );
    let mut tower = build(TOWER);
    let mut lab = Lab::flat(sandbox(), 1);
    lab.run("link 100 0 0\njoin ann 40 40").unwrap();
    let whole_tick_us = median((0..RUNS).map(|_| {
        finish(&mut lab, TOWER);
        lab.run("remove wall 0 0 0 north\nwait 0\nreport\nexpect pieces == 0").unwrap()["tick_ms"]["max"].as_f64().unwrap() * 1e3
    }));
    row("The tower falls; ours is the whole server tick", whole_tick_us, &tower, &[FOOT; RUNS]);

    harmless_rows("tower", &mut tower);
    let mut block = build(BLOCK);
    harmless_rows("block", &mut block);

    let falls = [(); 3].map(|()| longest_tick_of_a_fall());
    let ticks = falls[0].1;
    let case = format!("The block's last anchor; ours is the longest of its {ticks} ticks");
    row(&case, median(falls.into_iter().map(|(us, _)| us)), &block, &[FOOT; 5]);

    let side = 500;
    let ring = (0..4 * side).map(|index| {
        let (x, z) = [(0, 0), (side, 0), (side, side), (0, side)][index as usize / side as usize];
        let (dx, dz) = [(1, 0), (0, 1), (-1, 0), (0, -1)][index as usize / side as usize];
        format!("\nplace floor {} 1 {}", x + dx * (index % side), z + dz * (index % side))
    });
    let mut ring = build(&format!("place wall 0 0 0 north{}", ring.collect::<String>()));
    let opposite = Slot { cell: Cell::new(side, 1, side), part: Part::Floor };
    let ours_us = median((0..RUNS).map(|_| harmless_us(&mut ring, opposite)));
    row("A long loop, cut opposite its anchor", ours_us, &ring, &[opposite; RUNS]);
}
