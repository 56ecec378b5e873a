//! Trees, rocks and forage: gathering, blocking and regrowth.

mod fixtures;

use ravelin_lab::Lab;
use ravelin_sim::glam::Vec3;
use ravelin_sim::scenery::Plot;
use ravelin_sim::{Look, sandbox};

/// Ann, with nothing in her pockets, two metres south of the nearest one of a kind and facing it.
fn beside(kind: &str, height_m: f32) -> (Lab, Plot, Vec3) {
    let mut lab = Lab::rolling(sandbox(), 1);
    let world = lab.realm().world();
    let all = world
        .scene()
        .scenery_near(Vec3::splat(-300.0), Vec3::splat(300.0))
        .filter(|it| it.kind.id == kind);
    let found = all.min_by_key(|it| it.level.length() as u32).unwrap();
    let (plot, foot) = (found.plot, found.position(world));
    lab.run(&format!("link 150 10 1\njoin ann {} {}\nwait 3", foot.x, foot.z + 2.0)).unwrap();
    lab.server()
        .order(|realm| realm.named_mut("ann").map(|ann| ann.inventory = Default::default()));
    let look =
        Look::along(foot + Vec3::Y * height_m - lab.realm().named("ann").unwrap().1.body.eye());
    lab.run(&format!("as ann look 0 {}\nwait 1\nreport", look.pitch().to_degrees())).unwrap();
    (lab, plot, foot)
}

fn stands(lab: &Lab, name: &str, plot: Plot) -> bool {
    lab.seat(name).unwrap().session().unwrap().scene().scenery(plot).is_some()
}

#[test]
fn a_tree_blocks_until_felled_stays_felled_for_a_newcomer_and_grows_back() {
    let (mut lab, plot, foot) = beside("oak", 1.2);
    let south = |lab: &Lab| lab.realm().named("ann").unwrap().1.body.position.z - foot.z;
    lab.run("as ann move 0 -1\nwait 1\nas ann move 0 0").unwrap();
    assert!(south(&lab) > 0.6);
    let chop = "as ann swing\n".repeat(6);
    lab.run(&format!("{chop}wait 4\nreport\nexpect players.ann.inventory.wood == 60\nexpect players.ann.corrections == 0")).unwrap();
    lab.run("as ann move 0 -1\nwait 0.5\nas ann move 0 0\njoin bob 0 0\nwait 4").unwrap();
    assert!(south(&lab) < -1.0 && !stands(&lab, "ann", plot) && !stands(&lab, "bob", plot));
    lab.run("leave ann\nwait 600\nreport\nexpect players.bob.in_sync == true").unwrap();
    assert!(stands(&lab, "bob", plot));
}

#[test]
fn a_better_tool_gets_the_same_yield_sooner_and_wears() {
    let (mut lab, plot, _) = beside("boulder", 0.8);
    let swings = "as ann swing\n".repeat(2);
    lab.run(&format!("give ann golden_pick 1\nwait 1\nas ann hold golden_pick\n{swings}wait 2\nreport\nexpect players.ann.inventory.stone == 64")).unwrap();
    let (_, pick) = lab.realm().named("ann").unwrap().1.inventory.stacks().next().unwrap();
    assert!(pick.used == 2 && !stands(&lab, "ann", plot));
}

#[test]
fn what_cannot_be_carried_falls_to_the_ground() {
    let (mut lab, ..) = beside("oak", 1.2);
    let script = "give ann wood 995\nwait 1\nas ann swing\nwait 1\nreport\nexpect players.ann.inventory.wood == 999\n\
                  expect items.wood == 6\nexpect players.ann.in_sync == true";
    lab.run(script).unwrap();
}

#[test]
fn a_bush_is_picked_by_hand_once() {
    let (mut lab, plot, _) = beside("berry_bush", 0.5);
    lab.run(
        "as ann use\nwait 1\nas ann use\nwait 1\nreport\nexpect players.ann.inventory.berries == 4",
    )
    .unwrap();
    assert!(!stands(&lab, "ann", plot));
}

#[test]
fn untouched_scenery_costs_no_bytes() {
    let bytes = |mut lab: Lab| {
        lab.run("join ann 0 0\nwait 2\nreport").unwrap()["players"]["ann"]["world_bytes"].clone()
    };
    assert_eq!(bytes(Lab::rolling(sandbox(), 1)), bytes(Lab::rolling(fixtures::treeless(), 1)));
}
