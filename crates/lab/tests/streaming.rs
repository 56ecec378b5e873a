//! Chunks reach a client without getting in the way of the moving things.

mod fixtures;

use fixtures::treeless;
use ravelin_lab::Lab;
use ravelin_sim::building::{Cell, Kind, MaterialId, Part, Pattern, Piece, Slot};
use ravelin_sim::{Rng, Tick, sandbox};

/// Floors and pyramids all over the view, with random ages so that they do not compress.
fn pave(lab: &mut Lab) {
    lab.server().order(|realm| {
        let mut rng = Rng::new(1);
        for (kind, part) in [(Kind::Floor, Part::Floor), (Kind::Pyramid, Part::Inside)] {
            let shape = realm.content().shapes.find(kind, part, Pattern::whole(kind)).unwrap();
            for index in 0..144 * 144 {
                let mut piece = Piece::new(shape, MaterialId(0));
                (piece.grown_at, piece.damage) = (Tick(rng.bits()), rng.below(80) as u16);
                let cell = Cell::new(index % 144 - 64, 0, index / 144 - 64);
                realm.place(Slot { cell, part }, piece)?;
            }
        }
        Ok(())
    });
}

/// The age of the newest snapshot that a client has, at its worst over some seconds.
fn worst_snapshot_age_ms(lab: &mut Lab, name: &str, seconds: u32) -> u64 {
    let ages = (0..seconds * 60).filter_map(|_| {
        lab.tick();
        let session = lab.seat(name)?.session().filter(|it| it.counts().snapshots > 0)?;
        Some((lab.realm().now().0 - session.confirmed_tick().0) * 1000 / 60)
    });
    ages.max().unwrap()
}

#[test]
fn a_join_on_one_megabit_delays_snapshots_by_at_most_100_ms() {
    for rtt_ms in [20, 100, 300] {
        let mut lab = Lab::flat(sandbox(), 1);
        pave(&mut lab);
        lab.run(&format!("bots 20 60 walk\nwait 1\nlink {rtt_ms} 0 0 1000\njoin ann 0 0")).unwrap();
        let joining_ms = worst_snapshot_age_ms(&mut lab, "ann", 10);
        let check =
            "report\nexpect players.ann.in_sync == true\nexpect players.ann.world_bytes > 400000";
        lab.run(check).unwrap();
        let idle_ms = worst_snapshot_age_ms(&mut lab, "ann", 2);
        println!("{rtt_ms} ms round trip: {joining_ms} ms while joining, {idle_ms} ms idle");
        assert!(joining_ms <= idle_ms + 100);
    }
}

#[test]
fn a_large_join_finishes_on_a_long_lossy_link() {
    let mut lab = Lab::flat(sandbox(), 1);
    pave(&mut lab);
    lab.run("link 300 20 10\njoin ann 0 0\nwait 20\nreport\nexpect players.ann.in_sync == true")
        .unwrap();
}

#[test]
fn a_quiet_world_costs_no_bytes_and_a_walker_holds_only_what_is_in_view() {
    let mut lab = Lab::rolling(treeless(), 1);
    lab.run("join ann 30 30\nwait 2\nreport\nwait 2\nreport\nexpect players.ann.world_bytes == 0")
        .unwrap();
    lab.run("as ann move 1 0\nwait 103\nreport\nexpect players.ann.in_sync == true").unwrap();
    assert_eq!(lab.seat("ann").unwrap().session().unwrap().scene().world().chunks().count(), 81);
    assert_eq!(lab.realm().world().chunks().count(), 81);
}

#[test]
fn near_characters_come_30_times_a_second_and_far_ones_10() {
    let script = "link 60 10 0\nbots 40 200 walk\nwait 3\nreport\nwait 5\nreport\nexpect bots.count == 40\n\
                  expect bots.in_sync == 40\nexpect bots.near_hz >= 29.5\nexpect bots.far_hz >= 10\n\
                  expect bots.corrections == 0";
    Lab::flat(sandbox(), 1).run(script).unwrap();
}

#[test]
fn a_player_comes_back_to_the_same_character() {
    let script = "join ann 5 5\nwait 1\ngive ann stone 7\nas ann move 1 0\nwait 2\nleave ann\nwait 1\nreport\n\
                  expect players.ann.position == null\njoin ann 50 50\nwait 1\nreport\n\
                  expect players.ann.inventory.stone == 7\nexpect players.ann.position.2 == 5\n\
                  join ann\nwait 2\nreport\nexpect players.ann.in_sync == true";
    let mut lab = Lab::flat(sandbox(), 1);
    lab.run(script).unwrap();
    assert_eq!(lab.realm().characters().count(), 1);
}
