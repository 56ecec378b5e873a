//! A structure that is too large to fall in one tick, while play goes on around it.

use ravelin_lab::Lab;
use ravelin_server::console::Caller;
use ravelin_sim::building::{Cell, Part, PieceEvent, Slot};
use ravelin_sim::{Realm, Refusal, sandbox};

const FOOT: Slot = Slot { cell: Cell::ZERO, part: Part::NorthWall };
const CUT: &str = "remove wall 0 0 0 north";

/// About 100,000 pieces in four chunks, on one wall, and a hut that stands by itself in one of them.
fn block() -> Lab {
    let mut lab = Lab::flat(sandbox(), 1);
    let script = "place wall 0 0 0 north\nfill -12 1 -12 24 56 24\nfill 14 0 14 1 1 1
        link 60 0 0\njoin ann 70 70\nwait 6\nreport\nexpect pieces > 99000";
    lab.run(script).unwrap();
    lab
}

fn count(lab: &Lab) -> usize {
    lab.realm().world().chunks().map(|chunk| chunk.pieces().len()).sum()
}

fn command(lab: &mut Lab, line: &str) {
    lab.server().command(line).unwrap();
    lab.tick();
}

fn cut_until_half_has_fallen(lab: &mut Lab) {
    let whole = count(lab);
    command(lab, CUT);
    while count(lab) > whole * 6 / 10 {
        lab.tick();
    }
    assert!(count(lab) > whole / 10, "it fell at once");
}

#[track_caller]
fn assert_ends_with(lab: &mut Lab, pieces: usize) {
    lab.wait(3.0);
    assert_eq!((count(lab), lab.realm().backlog()), (pieces, 0));
    assert!(lab.seat("ann").unwrap().is_in_sync(lab.realm()));
}

#[test]
fn it_falls_a_chunk_at_a_time_and_takes_nothing_else() {
    let mut lab = block();
    cut_until_half_has_fallen(&mut lab);
    assert_ends_with(&mut lab, 5);
}

#[test]
fn a_second_foot_that_is_found_late_holds_it_up() {
    for corner in ["-12 0 -12", "11 0 11"] {
        let mut lab = block();
        command(&mut lab, &format!("place wall {corner} north"));
        let whole = count(&lab);
        command(&mut lab, CUT);
        assert_ends_with(&mut lab, whole - 1);
    }
}

#[test]
fn what_is_built_onto_it_as_it_falls_goes_with_it() {
    let mut lab = block();
    cut_until_half_has_fallen(&mut lab);
    command(&mut lab, "place floor 12 30 5");
    assert_ends_with(&mut lab, 5);
}

#[test]
fn a_hut_that_is_joined_to_it_as_it_falls_still_stands() {
    let mut lab = block();

    for cell in ["13 1 14", "12 1 14", "12 1 13", "12 1 12"] {
        command(&mut lab, &format!("place floor {cell}"));
    }
    cut_until_half_has_fallen(&mut lab);
    command(&mut lab, "place floor 12 1 11");
    assert_ends_with(&mut lab, 10);
}

#[test]
fn a_second_cut_during_the_search_leaves_nothing_in_the_air() {
    for floor in ["-12 56 -12", "11 56 11", "-12 1 11", "11 1 -12"] {
        let mut lab = block();
        lab.server().command(CUT).unwrap();
        command(&mut lab, &format!("remove floor {floor}"));
        assert_ends_with(&mut lab, 5);
    }
}

#[test]
fn a_cut_that_is_taken_back_brings_nothing_down() {
    let mut lab = block();
    let whole = count(&lab);
    lab.server().order(|realm| {
        realm.all_or_nothing(|realm: &mut Realm| {
            realm.change_piece(FOOT, PieceEvent::Destroyed);
            Err(Refusal::Lost)
        })
    });
    assert_ends_with(&mut lab, whole);
}

#[test]
fn a_change_that_is_taken_back_does_not_stop_the_fall() {
    let mut lab = block();
    cut_until_half_has_fallen(&mut lab);
    lab.server().order(|realm| {
        realm.all_or_nothing(|realm: &mut Realm| {
            realm.change_piece(Slot { cell: Cell::new(5, 9, 5), ..FOOT }, PieceEvent::Destroyed);
            Err(Refusal::Lost)
        })
    });
    assert_ends_with(&mut lab, 5);
}

#[test]
fn the_rest_falls_after_a_crash_in_the_middle() {
    let mut lab = block();
    let whole = count(&lab);
    lab.server().command(CUT).unwrap();
    lab.server().submit(Caller::operator("test"), "save", |_| {});
    lab.tick();
    lab.tick();
    assert!(count(&lab) > whole / 2);
    // Long enough for that commit to arrive, and too short for the next.
    lab.wait(0.5);
    lab.crash();
    assert_eq!(count(&lab), 5);
}

#[test]
fn a_cut_after_a_reload_drops_only_what_it_held() {
    let mut lab = Lab::flat(sandbox(), 1);
    let cuts = String::from_iter((0..6).map(|x| format!("remove floor {x} 3 0\n")));
    lab.run(&format!("place wall 0 0 0 north\nfill 0 1 0 6 4 2\n{cuts}wait 1")).unwrap();
    let before = count(&lab);
    let game = lab.realm().game().clone();
    lab.server().reload(game).unwrap();
    command(&mut lab, "remove floor 2 3 1");
    lab.tick();
    assert_eq!((count(&lab), lab.server().take_faults()), (before - 1, Vec::new()));
}
