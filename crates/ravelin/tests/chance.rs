//! What a real server leaves to chance cannot be worked out from its seed.

use ravelin::sim::things::ThingId;
use ravelin::sim::world::ChunkPos;
use ravelin::{Realm, Service, Setup, sandbox};
use std::path::Path;

/// Starts the world in a folder, and gives the loot of its ruins and a roll of its generator.
fn loot_and_roll(folder: &Path) -> (String, u64) {
    let mut service = Service::start(sandbox(), &Setup::new(folder)).unwrap();
    let (sender, receiver) = std::sync::mpsc::channel();
    let look = move |realm: &mut Realm| {
        ChunkPos { x: 0, z: 0 }.square(8).for_each(|pos| _ = realm.world_mut().open(pos));
        let chests = realm.scene().items().map(|(pos, _)| ThingId::from(pos));
        let mut loot = Vec::from_iter(chests.map(|chest| format!("{:?}", realm.contents(chest))));
        loot.sort();
        sender.send((loot, realm.rng().bits())).unwrap();
        Ok(())
    };
    service.host().with(move |server| server.order(look)).unwrap();
    let (loot, roll) = receiver.recv().unwrap();
    assert!(loot.len() >= 5, "{loot:?}");
    service.stop().unwrap();
    (loot.concat(), roll)
}

#[test]
fn two_worlds_of_one_seed_differ_in_their_loot_and_each_keeps_its_own() {
    let [one, other] = [(); 2].map(|()| tempfile::tempdir().unwrap());
    let (loot, roll) = loot_and_roll(one.path());
    let (others_loot, others_roll) = loot_and_roll(other.path());
    assert!(loot != others_loot && roll != others_roll);
    assert_eq!(loot_and_roll(one.path()).0, loot);
}
