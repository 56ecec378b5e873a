//! Predicted building: what is shown at once, and what is taken back.

use ravelin_lab::Lab;
use ravelin_sim::building::{Cell, Part, Piece, Slot};
use ravelin_sim::sandbox;

const NORTH_WALL: Slot = Slot { cell: Cell::ZERO, part: Part::NorthWall };

fn builder(link: &str, wood: u32) -> Lab {
    let mut lab = Lab::flat(sandbox(), 1);
    lab.run(&format!("link {link}\njoin ann 2 2\nwait 4\ngive ann wood {wood}\nwait 1\nreport"))
        .unwrap();
    lab
}

fn shown(lab: &Lab) -> usize {
    lab.seat("ann").unwrap().session().unwrap().scene().pieces().count()
}

fn wall(lab: &Lab) -> Piece {
    lab.realm().scene().piece(NORTH_WALL).unwrap()
}

#[test]
fn a_second_piece_that_cannot_be_paid_for_goes_and_leaves_nothing() {
    let mut lab = builder("300 0 0", 20);
    lab.run("as ann build floor 0 0 0\nas ann build floor 1 0 0\nwait 0.1").unwrap();
    assert_eq!(shown(&lab), 2);
    // Half of the wood vanishes on the server while both requests are on their way.
    lab.server().order(|realm| {
        let wood = realm.content().item_id("wood").unwrap();
        assert!(realm.named_mut("ann")?.inventory.remove(wood, 10));
        Ok(())
    });
    let check = "wait 1\nreport\nexpect pieces == 1\nexpect players.ann.pieces == 1\nexpect refused == 1\n\
                 expect players.ann.inventory.wood == 0\nexpect players.ann.in_sync == true";
    lab.run(check).unwrap();
}

#[test]
fn a_snapshot_under_predicted_pieces_causes_no_flicker_and_no_correction() {
    for delay_ticks in 0..30 {
        let mut lab = builder("200 0 0 500", 20);
        lab.run("as ann build ramp 1 0 0 east\nas ann move 1 0").unwrap();
        for tick in 0..100 {
            // So many events at once are sent as a fresh snapshot instead.
            if tick == delay_ticks {
                lab.run("fill 6 0 6 10 12 10").unwrap();
            }
            if tick == 20 {
                lab.run("as ann build ramp 2 1 0 east").unwrap();
            }
            lab.tick();
            let session = lab.seat("ann").unwrap().session().unwrap();
            let ramps =
                session.scene().pieces().filter(|(slot, _)| slot.part == Part::Inside).count();
            let wood = session.inventory().count(session.game().content().item_id("wood").unwrap());
            assert_eq!(wood as usize, 20 - 10 * ramps, "tick {tick}");
            assert!(ramps >= usize::from(tick > 0) + usize::from(tick > 20), "tick {tick}");
        }
        lab.run("wait 1\nreport\nexpect players.ann.corrections == 0\nexpect players.ann.in_sync == true").unwrap();
    }
}

#[test]
fn two_cuts_in_one_tick_drop_the_part_between_them() {
    let bridge = "place wall 0 0 0 west\nplace wall 3 0 0 west\nplace floor 0 1 0\nplace floor 1 1 0\nplace floor 2 1 0";
    for (cuts, left) in
        [("remove wall 0 0 0 west", 4), ("remove wall 0 0 0 west\nremove wall 3 0 0 west", 0)]
    {
        let mut lab = builder("50 0 0", 1);
        lab.run(&format!("{bridge}\nwait 1\n{cuts}\nwait 1\nreport\nexpect pieces == {left}"))
            .unwrap();
        assert_eq!(shown(&lab), left);
    }
}

#[test]
fn a_destroyed_slot_goes_by_lot_and_not_to_the_lowest_ping() {
    let mut slow_wins = 0;
    for seed in 0..40 {
        let mut lab = Lab::flat(sandbox(), seed);
        let setup = "link 10 0 0\njoin fast 2 2\nlink 70 0 0\njoin slow 2 -2\nplace wall 0 0 0 north\nwait 2\n\
                     give fast wood 10\ngive slow wood 10\nas fast swing\nas fast swing\nas fast swing\n\
                     wait 0.5";
        lab.run(setup).unwrap();
        // Each asks as soon as its own screen shows the gap.
        let mut asked = [false; 2];
        for _ in 0..60 {
            lab.tick();
            for (name, asked) in ["fast", "slow"].into_iter().zip(&mut asked) {
                let session = lab.seat(name).unwrap().session().unwrap();
                if session.scene().piece(NORTH_WALL).is_none() && !std::mem::replace(asked, true) {
                    lab.run(&format!("as {name} build wall 0 0 0 north")).unwrap();
                }
            }
        }
        let check = "wait 1\nreport\nexpect pieces == 1\nexpect refused == 1\n\
                     expect players.fast.in_sync == true\nexpect players.slow.in_sync == true";
        let report = lab.run(check).unwrap();
        let paid =
            ["fast", "slow"].map(|name| report["players"][name]["inventory"]["wood"].is_null());
        assert_ne!(paid[0], paid[1]);
        slow_wins += u32::from(paid[1]);
    }
    assert!((12..=28).contains(&slow_wins), "{slow_wins} of 40");
}

#[test]
fn health_grows_survives_an_edit_and_can_be_repaired() {
    let mut lab = builder("0 0 0", 20);
    let health = |lab: &Lab| wall(lab).health(lab.realm().content(), lab.realm().now());
    lab.run("as ann build wall 0 0 0 north\nwait 0.1").unwrap();
    assert!((90..=92).contains(&health(&lab)));
    lab.wait(2.0);
    assert!((120..=122).contains(&health(&lab)));
    lab.run("wait 2\nas ann swing\nas ann edit wall 0 0 0 north XXX/X.X/XXX\nwait 1").unwrap();
    assert_eq!(health(&lab), 100);
    lab.run(
        "as ann repair wall 0 0 0 north\nwait 0.1\nreport\nexpect players.ann.inventory.wood == 6",
    )
    .unwrap();
    assert!((100..=102).contains(&health(&lab)));
    lab.wait(4.0);
    assert_eq!(health(&lab), 150);
}

#[test]
fn an_edit_that_the_server_refuses_rolls_back() {
    let mut lab = builder("300 0 0", 10);
    lab.run("as ann build wall 0 0 0 north\nwait 1").unwrap();
    let whole = wall(&lab);
    lab.run("teleport ann 2 0 30\nas ann edit wall 0 0 0 north .../.../XXX\nwait 0.05").unwrap();
    let seen = |lab: &Lab| lab.seat("ann").unwrap().session().unwrap().scene().piece(NORTH_WALL);
    assert_ne!(seen(&lab), Some(whole));
    lab.run("wait 1\nreport\nexpect refused == 1").unwrap();
    assert_eq!((seen(&lab), wall(&lab)), (Some(whole), whole));
}

#[test]
fn a_door_opens_and_closes_for_anyone() {
    let mut lab = builder("100 0 0", 10);
    lab.run("as ann build wall 0 0 0 north\nas ann edit wall 0 0 0 north XXX/X.X/X.X\njoin bob 2 -2\nwait 3").unwrap();
    assert!(!wall(&lab).open);
    lab.run("as bob look 180 0\nas bob use\nwait 1").unwrap();
    assert!(wall(&lab).open);
    lab.run("as ann use\nwait 1").unwrap();
    assert!(!wall(&lab).open);
}

#[test]
fn a_piece_can_be_broken_replaced_edited_and_stood_on_in_one_motion() {
    let mut lab = builder("60 0 0", 30);
    let retake = "place wall 0 0 0 north\nwait 1\nas ann swing\nas ann swing\nas ann swing\n\
                  as ann build wall 0 0 0 north\nas ann edit wall 0 0 0 north XXX/X.X/XXX\n\
                  as ann build floor 0 1 -1\nwait 3\nreport\nexpect pieces == 2\nexpect refused == 0";
    lab.run(retake).unwrap();
    assert_eq!(lab.realm().content()[wall(&lab).shape].id, "centre_window");

    let underfoot = "place ramp 0 0 0 east\nwait 1\nreport\nas ann look 0 -90\nas ann swing\nas ann swing\n\
                     as ann swing\nas ann build ramp 0 0 0 east\nwait 3\nreport\nexpect pieces == 3\n\
                     expect players.ann.inventory.wood == 0\nexpect players.ann.corrections == 0";
    lab.run(underfoot).unwrap();
}
