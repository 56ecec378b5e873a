//! The generator's output is part of the protocol, so it is pinned.

use ravelin_sim::glam::Vec3;
use ravelin_sim::world::{ChunkPos, Generator};
use ravelin_sim::{Realm, World, sandbox};

#[test]
fn rolling_terrain_matches_its_golden_hashes() {
    let hash = |seed| {
        let points =
            (-4096..4096).step_by(37).flat_map(|x| (-4096..4096).step_by(41).map(move |z| (x, z)));
        let heights = points.map(|(x, z)| Generator::Rolling { seed }.height_cm(x, z));
        heights.fold(0_u64, |hash, cm| hash.wrapping_mul(1_000_003) ^ cm as u16 as u64)
    };
    assert_eq!([hash(1), hash(u64::MAX)], [3604039285714194943, 14133933090962829795]);
}

#[test]
fn scenery_and_ruins_match_their_golden_hashes() {
    let mut realm = Realm::new(sandbox(), Generator::Rolling { seed: 1 }, 1);
    ChunkPos { x: 0, z: 0 }.square(6).for_each(|pos| _ = realm.world_mut().open(pos));
    let (scene, corner) = (realm.scene(), Vec3::splat(400.0));
    let scenery =
        scene.scenery_near(-corner, corner).map(|it| format!("{} {}", it.kind.id, it.level));
    let props = scene.props().map(|it| format!("{:?} {:?}", it.id, it.pose));
    let hash = |text: String| {
        text.bytes().fold(0_u64, |hash, it| hash.wrapping_mul(1_000_003) ^ u64::from(it))
    };
    assert_eq!(
        [hash(scenery.collect()), hash(props.collect())],
        [60675179309335943, 15157091332832347807]
    );
}

#[test]
fn loading_a_chunk_does_not_change_the_ground() {
    let mut world = World::new(sandbox().content().clone(), Generator::Rolling { seed: 5 });
    let points: Vec<(f32, f32)> =
        (0..4000).map(|it| (60.0 + it as f32 * 0.002, -130.0 + it as f32 * 0.001)).collect();
    let heights =
        |world: &World| points.iter().map(|&(x, z)| world.ground(x, z)).collect::<Vec<_>>();
    let before = heights(&world);
    ChunkPos { x: 1, z: -2 }.square(1).for_each(|pos| _ = world.open(pos));
    assert_eq!(heights(&world), before);
    assert!(before.windows(2).all(|pair| (pair[0] - pair[1]).abs() < 0.003));
    assert_ne!(before[0], before[3999]);
}
