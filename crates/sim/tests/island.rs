//! Generator 2, and its water.

use ravelin_sim::glam::{Vec3, Vec3Swizzles};
use ravelin_sim::movement::{self, Body, Controls};
use ravelin_sim::scenery::Habitat;
use ravelin_sim::world::{ChunkPos, Generator};
use ravelin_sim::{Angle, Realm, World, sandbox};
use std::collections::BTreeMap;

const SEEDS: [u64; 6] = [1, 2, 3, 4, 77, u64::MAX];
const WATER_M: f32 = -4.0;

fn points(half_m: i32, step_m: usize) -> impl Iterator<Item = (i32, i32)> {
    let along = move || (-half_m..half_m).step_by(step_m);
    along().flat_map(move |x| along().map(move |z| (x, z)))
}

fn world() -> World {
    World::new(sandbox().content().clone(), Generator::Island { seed: 1 })
}

/// A point of the water's surface, over ground that is deep all round.
fn deep_water(world: &World) -> Vec3 {
    let is_deep = |&(x, z): &(i32, i32)| {
        points(21, 20)
            .all(|(dx, dz)| world.ground((x + dx) as f32, (z + dz) as f32) < WATER_M - 5.0)
    };
    let (x, z) = points(1000, 50).find(is_deep).unwrap();
    Vec3::new(x as f32, WATER_M, z as f32)
}

#[test]
fn its_land_matches_its_golden_hashes() {
    let hash = |seed| {
        let island = Generator::Island { seed };
        let samples = points(4096, 61).map(|(x, z)| {
            island.height_cm(x, z) as u16 as u64 | (island.habitat(x, z) as u64) << 16
        });
        samples.fold(0_u64, |hash, sample| hash.wrapping_mul(1_000_003) ^ sample)
    };
    assert_eq!([hash(1), hash(u64::MAX)], [3079277991594993515, 15415676930745535989]);
}

#[test]
fn every_seed_has_seven_kinds_of_country() {
    for seed in SEEDS {
        let (island, mut counts) = (Generator::Island { seed }, BTreeMap::<Habitat, u32>::new());
        for (x, z) in points(3000, 60).filter(|&(x, z)| island.height_cm(x, z) > -400) {
            *counts.entry(island.habitat(x, z)).or_default() += 1;
        }
        assert!(
            counts.len() == 7 && counts.values().all(|&count| count > 60),
            "{seed}: {counts:?}"
        );
    }
}

#[test]
fn every_seed_starts_on_dry_level_ground_within_a_walk_of_the_sea_and_a_mountain() {
    for seed in SEEDS {
        let island = Generator::Island { seed };
        let heights_cm =
            |half_m, step_m| points(half_m, step_m).map(|(x, z)| island.height_cm(x, z));
        assert!(heights_cm(19, 2).all(|cm| cm == 0), "{seed}");
        assert!(heights_cm(70, 5).all(|cm| cm > -400), "{seed}");
        assert!(heights_cm(1000, 40).any(|cm| cm < -1700), "{seed}");
        assert!(heights_cm(1500, 40).any(|cm| cm > 15_000), "{seed}");
    }
}

#[test]
fn nothing_grows_or_stands_under_water() {
    let mut realm = Realm::new(sandbox(), Generator::Island { seed: 1 }, 1);
    ChunkPos { x: 0, z: 0 }.square(10).for_each(|pos| _ = realm.world_mut().open(pos));
    let (scene, corner) = (realm.scene(), Vec3::splat(640.0));
    // What grows stands a little way from the middle of its plot, which is what is dry.
    assert!(
        scene
            .scenery_near(-corner, corner)
            .all(|tree| tree.position(scene.world()).y > WATER_M - 2.5)
    );
    assert!(
        scene.props().count() > 100 && scene.props().all(|placed| placed.bounds[1].y > WATER_M)
    );
}

#[test]
fn a_long_fall_into_water_is_harmless_and_ends_afloat() {
    let world = world();
    let mut body = Body::at(deep_water(&world) + Vec3::Y * 60.0);
    let hardest_mps = (0..600)
        .map(|_| movement::step(world.scene(), &mut body, Controls::default()))
        .fold(0.0, f32::max);
    assert_eq!(hardest_mps, 0.0);
    assert!(body.is_swimming(&world) && (0.2..0.5).contains(&(body.eye().y - WATER_M)), "{body:?}");
}

#[test]
fn a_swimmer_is_slower_than_a_walker_and_walks_out_at_the_shore() {
    let world = world();
    let start = deep_water(&world) - Vec3::Y * 1.26;
    let homeward =
        Controls { heading: Some(Angle::towards(-start.with_y(0.0).xz())), ..Controls::default() };
    let mut body = Body::at(start);
    (0..120).for_each(|_| _ = movement::step(world.scene(), &mut body, homeward));
    assert!((body.velocity.length() - 3.0).abs() < 0.01);
    let is_ashore = |_| {
        movement::step(world.scene(), &mut body, homeward);
        body.grounded && body.position.y > WATER_M
    };
    assert!((0..40_000).any(is_ashore));
}
