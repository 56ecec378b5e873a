//! A client that holds only part of a structure ends up equal to the server.

use ravelin_lab::Lab;
use ravelin_sim::{Rng, sandbox};

const IN_SYNC: &str =
    "wait 3\nreport\nexpect players.ann.in_sync == true\nexpect players.ann.mismatches == 0";

#[test]
fn a_u_that_leaves_the_view_and_comes_back_falls_whole() {
    // Ann sees up to x = 320 m, which is cell 80. The U's bend is beyond that.
    let arms = (76..84).flat_map(|x| [0, 2].map(|z| format!("place floor {x} 1 {z}\n")));
    let (near, far): (Vec<_>, Vec<_>) = arms.partition(|line| line.ends_with("0\n"));
    let back: String = far.into_iter().rev().collect();
    let mut lab = Lab::flat(sandbox(), 1);
    let build = format!("place wall 76 0 0 west\n{}place floor 83 1 1\n{back}", near.concat());
    lab.run(&format!("link 100 10 2\njoin ann 30 30\n{build}{IN_SYNC}\nexpect pieces == 18"))
        .unwrap();
    lab.run("report\nexpect players.ann.pieces == 9").unwrap();
    // A cut that she cannot see drops the arm that she can.
    lab.run(&format!("remove floor 83 1 1\n{IN_SYNC}\nexpect players.ann.pieces == 5")).unwrap();
    lab.run(&format!("place floor 83 1 1\n{back}remove wall 76 0 0 west\n{IN_SYNC}")).unwrap();
    lab.run("report\nexpect pieces == 0\nexpect players.ann.pieces == 0").unwrap();
}

#[test]
fn random_changes_on_a_corner_of_the_view_leave_a_client_equal() {
    let walls = ["XXX/XXX/XXX", ".../XXX/XXX", "X../XX./XXX", "XXX/.XX/..X", "..X/..X/..X"];
    for seed in 0..6 {
        let (mut lab, mut rng) = (Lab::flat(sandbox(), seed), Rng::new(seed));
        lab.run("link 120 30 5\njoin ann 30 30\nwait 3").unwrap();
        let mut most = 0;
        for step in 0..6000 {
            let cell = format!("{} {} {}", 78 + rng.below(4), rng.below(4), 78 + rng.below(4));
            let facing = ["north", "east", "south", "west"][rng.below(4)];
            let (kind, pattern) = match rng.below(4) {
                0 => (format!("floor {cell}"), ["XX/..", "X./..", "XX/XX"][rng.below(3)]),
                1 => (format!("ramp {cell} {facing}"), ["12/43", "2./1.", "11/22"][rng.below(3)]),
                _ => (format!("wall {cell} {facing}"), walls[rng.below(walls.len())]),
            };
            let line = match rng.below(6) {
                0 | 1 => format!("place {kind}"),
                2 => format!("reshape {kind} {pattern}"),
                _ => format!("remove {kind}"),
            };
            lab.server().command(&line).unwrap();
            if step % 10 == 0 {
                lab.tick();
                most = most.max(lab.realm().scene().pieces().count());
            }
            if step % 400 == 0 {
                let mut side = || [-40, 30, 90][rng.below(3)];
                lab.server().command(&format!("teleport ann {} 0 {}", side(), side())).unwrap();
            }
        }
        assert!(most > 40);
        lab.run(&format!("teleport ann 90 0 30\n{IN_SYNC}")).unwrap();
    }
}
