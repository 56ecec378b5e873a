use super::*;
use crate::fixtures::{GAME, HOME, WALL, replica};
use ravelin_sim::Realm;
use ravelin_sim::building::Piece;
use ravelin_sim::world::Generator;

const FIRST: Subscription = Subscription(1);

/// What a server sends of an empty chunk, and then of a wall that is built in it.
fn snapshot_and_change() -> (Packed, ChunkChange) {
    let mut realm = Realm::new(GAME.clone(), Generator::Flat, 1);
    let snapshot = Packed::new(&realm.world_mut().open(HOME).snapshot());
    realm.place(WALL.slot(), Piece::whole(GAME.content(), WALL, "wood").unwrap()).unwrap();
    let events = realm.world_mut().take_events().into_iter().map(|(_, event)| event).collect();
    (snapshot, ChunkChange { events, checksum: realm.world_mut().open(HOME).checksum() })
}

fn part(subscription: Subscription, bytes: &[u8], left_bytes: usize) -> ChunkPart {
    ChunkPart { subscription, left_bytes: left_bytes as u32, bytes: bytes.to_vec() }
}

/// A replica that holds the empty chunk, and the change that builds the wall.
fn loaded() -> (Replica, ChunkChange) {
    let (mut replica, (snapshot, change)) = (replica(), snapshot_and_change());
    replica.subscribe(HOME, FIRST, Some(snapshot)).unwrap();
    replica.news.take();
    (replica, change)
}

fn has_wall(replica: &Replica) -> bool {
    replica.world.scene().piece(WALL.slot()).is_some()
}

#[test]
fn an_inline_snapshot_loads_at_once() {
    let (replica, _) = loaded();
    assert_eq!((replica.progress(HOME), replica.is_behind(HOME)), (1.0, false));
}

#[test]
fn events_change_a_loaded_chunk() {
    let (mut replica, change) = loaded();
    replica.change(HOME, change.events, change.checksum);
    assert_eq!((has_wall(&replica), replica.mismatches), (true, 0));
}

#[test]
fn a_new_piece_is_news() {
    let (mut replica, change) = loaded();
    replica.change(HOME, change.events, change.checksum);
    assert!(matches!(replica.news.take()[..], [News::Piece(slot, _, None)] if slot == WALL.slot()));
}

#[test]
fn events_wait_for_their_snapshot() {
    let (mut replica, (snapshot, change)) = (replica(), snapshot_and_change());
    replica.subscribe(HOME, FIRST, None).unwrap();
    replica.change(HOME, change.events, change.checksum);
    assert!(replica.is_behind(HOME));
    replica.receive_part(part(FIRST, &snapshot.0, 0)).unwrap();
    assert_eq!((has_wall(&replica), replica.is_behind(HOME), replica.mismatches), (true, false, 0));
}

#[test]
fn a_snapshot_waits_for_its_subscription() {
    let (mut replica, (snapshot, _)) = (replica(), snapshot_and_change());
    replica.receive_part(part(FIRST, &snapshot.0, 0)).unwrap();
    assert_eq!(replica.progress(HOME), 0.0);
    replica.subscribe(HOME, FIRST, None).unwrap();
    assert_eq!(replica.progress(HOME), 1.0);
}

#[test]
fn progress_rises_with_each_part() {
    let (mut replica, (snapshot, _)) = (replica(), snapshot_and_change());
    replica.subscribe(HOME, FIRST, None).unwrap();
    for (index, &byte) in snapshot.0.iter().enumerate() {
        let before = replica.progress(HOME);
        replica.receive_part(part(FIRST, &[byte], snapshot.0.len() - 1 - index)).unwrap();
        assert!(replica.progress(HOME) > before);
    }
    assert_eq!(replica.progress(HOME), 1.0);
}

#[test]
fn a_snapshot_that_was_abandoned_halfway_does_not_spoil_the_next() {
    let (mut replica, (snapshot, _)) = (replica(), snapshot_and_change());
    replica.subscribe(HOME, FIRST, None).unwrap();
    replica.receive_part(part(FIRST, &[0xff; 10], 10)).unwrap();
    replica.subscribe(HOME, Subscription(2), None).unwrap();
    replica.receive_part(part(Subscription(2), &snapshot.0, 0)).unwrap();
    assert_eq!(replica.progress(HOME), 1.0);
}

#[test]
fn the_snapshot_of_a_chunk_that_has_left_the_view_is_dropped() {
    let (mut replica, (snapshot, _)) = (replica(), snapshot_and_change());
    replica.subscribe(HOME, FIRST, None).unwrap();
    replica.unsubscribe(HOME);
    replica.receive_part(part(FIRST, &snapshot.0, 0)).unwrap();
    assert!(replica.world.chunk(HOME).is_none() && replica.early.is_empty());
}

#[test]
fn a_wrong_checksum_asks_for_the_chunk_once() {
    let (mut replica, change) = loaded();
    replica.change(HOME, change.events, change.checksum ^ 1);
    replica.change(HOME, Vec::new(), change.checksum ^ 1);
    assert!(matches!(replica.requests[..], [Request::Resync(HOME)]));
}

#[test]
fn a_stale_chunk_ignores_events() {
    let (mut replica, change) = loaded();
    replica.make_stale(HOME);
    replica.change(HOME, change.events, change.checksum);
    assert!(!has_wall(&replica));
}

#[test]
fn too_many_waiting_events_ask_for_the_chunk_again() {
    let mut replica = replica();
    replica.subscribe(HOME, FIRST, None).unwrap();
    replica.change(HOME, vec![ChunkEvent::Scenery(0, 0); MAX_WAITING_EVENTS], 0);
    assert!(matches!(replica.requests[..], [Request::Resync(HOME)]));
}

#[test]
fn too_many_waiting_bytes_are_malformed() {
    let endless = part(FIRST, &vec![0; MAX_WAITING_BYTES + 1], 1);
    assert_eq!(replica().receive_part(endless), Err(Malformed));
}

#[test]
fn a_chunk_outside_the_world_is_malformed() {
    assert_eq!(replica().subscribe(ChunkPos { x: 1 << 20, z: 0 }, FIRST, None), Err(Malformed));
}

#[test]
fn new_content_leaves_no_chunks() {
    let (mut replica, _) = loaded();
    replica.restart(&GAME, ravelin_sim::world::Generator::Flat);
    assert_eq!(replica.world.chunks().count(), 0);
}
