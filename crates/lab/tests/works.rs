//! Field works: rows, room, bodies and beds.

use ravelin_lab::Lab;
use ravelin_sim::glam::Vec3;
use ravelin_sim::props::Pose;
use ravelin_sim::sandbox;

fn supplied(more: &str) -> Lab {
    let mut lab = Lab::flat(sandbox(), 1);
    let gifts = "give ann stone 500\ngive ann wood 500\ngive ann fibre 20\ngive ann metal 20\ngive ann hammer 1";
    lab.run(&format!("link 150 0 0\n{more}\njoin ann 0 4\nwait 2\n{gifts}\nwait 1")).unwrap();
    lab
}

fn poses(lab: &Lab) -> Vec<Pose> {
    let mut props: Vec<_> = lab.realm().scene().props().map(|it| (it.id, it.pose)).collect();
    props.sort_by_key(|it| it.0);
    props.into_iter().map(|it| it.1).collect()
}

#[test]
fn a_row_shows_at_once_has_no_gaps_and_follows_the_ground() {
    let mut lab = supplied("crater 0 0 7 1.5");
    let report = lab.run("as ann lay sandbags -8 -1 8 0\nwait 0.04\nreport").unwrap();
    assert_eq!(
        [&report["props"], &report["players"]["ann"]["props"]]
            .map(|it| it.as_array().unwrap().len()),
        [0, 10]
    );
    lab.run("wait 1\nreport\nexpect players.ann.in_sync == true\nexpect players.ann.inventory.stone == 450").unwrap();
    for pair in poses(&lab).windows(2) {
        let (end, start) = (pair[0].place(Vec3::X * 0.8), pair[1].place(Vec3::X * -0.8));
        assert!(end.distance(start) < 0.005);
        assert!((end.y - lab.realm().world().ground(end.x, end.z)).abs() < 0.02);
    }
}

#[test]
fn a_row_stops_at_a_wall_at_another_work_and_at_the_end_of_reach() {
    let mut lab = supplied("place wall 0 0 -1 east");
    let mut laid = |line: &str| {
        let before = poses(&lab).len();
        lab.run(&format!("as ann lay {line}\nwait 1")).unwrap();
        poses(&lab).len() - before
    };
    assert_eq!(laid("sandbags -1 -2 9 -2"), 3);
    assert_eq!(laid("sandbags 0 -8 0 2"), 3);
    assert_eq!(laid("sandbags 0 -2"), 0);
    assert_eq!(laid("fence -2 6 -26 6"), 5);
    assert_eq!(laid("watchtower 40 40"), 0);
}

#[test]
fn a_work_falls_with_its_ground_and_a_blast_pushes_it_unless_it_is_locked() {
    let mut lab = Lab::flat(sandbox(), 1);
    lab.run("prop sandbags 0 0\nprop fence 20 0\nwait 0\nblast 0 0.3 1 6 250\nblast 20 0.3 1 6 100\nwait 4").unwrap();
    let [bags, fence] = [0, 1].map(|it| poses(&lab)[it].position());
    assert!(bags.z < -0.1, "{bags}");
    assert!(fence.distance(Vec3::X * 20.0) < 0.05, "{fence}");

    lab.run("crater 0 0 12 2\ncrater 21 2 12 2\nwait 5\nreport\nexpect moving == 0").unwrap();
    let [bags, fence] = [0, 1].map(|it| poses(&lab)[it]);
    assert!(bags.position().y < -1.5 && fence.position().y < -1.5);
    assert_eq!((fence.position().with_y(0.0), fence.rotation().w), (Vec3::X * 20.0, 1.0));
}

#[test]
fn a_work_on_a_floor_falls_when_the_floor_goes() {
    let mut lab = supplied("place wall 0 0 0 north\nplace floor 0 1 0");
    lab.run("teleport ann 2 3.2 3.5\nwait 1\nas ann lay sandbags 2 1.5\nwait 1").unwrap();
    assert!(poses(&lab)[0].position().y > 2.9);
    lab.run("remove wall 0 0 0 north\nwait 3").unwrap();
    assert!(poses(&lab)[0].position().y < 0.2);
}

#[test]
fn a_finished_bed_is_the_respawn_point_until_it_is_gone() {
    let mut lab = supplied("");
    let script = "teleport ann 200 0 203\nwait 2\nas ann lay bed 200 200\nas ann look 0 -28\nas ann hold hammer\nwait 1
        as ann use\nwait 1\nhurt ann 100\nwait 6\nreport\nexpect players.ann.position.0 < 20
        teleport ann 200 0 203.5\ngive ann hammer 1\nwait 2\nas ann look 0 -22\nas ann hold hammer
        as ann fire\nas ann fire\nas ann fire\nwait 2
        as ann use\nwait 1\nteleport ann -900 0 0\nhurt ann 100\nwait 6\nreport
        expect players.ann.position.0 == 200\nexpect players.ann.position.1 > 0.3
        teleport ann 0 0 0\nblast 200 1 200 5 500\nhurt ann 100\nwait 6\nreport\nexpect players.ann.position.0 < 20";
    lab.run(script).unwrap();
}

#[test]
fn a_watchtower_can_be_climbed_and_is_dismantled_only_by_its_builder() {
    let mut lab = supplied("join bob 2.9 -4");
    let script = "give bob hammer 1\nas ann lay watchtower 0 -4\nwait 1\nas bob hold hammer\nas bob look 270 -10\nas bob alt";
    lab.run(&format!(
        "{script}\n{}wait 9\nreport\nexpect props.0.stage == 2",
        "as bob fire\n".repeat(18)
    ))
    .unwrap();
    lab.run("as ann move 0 -1\nwait 3\nreport\nexpect players.ann.position.1 > 3.9").unwrap();
}

#[test]
fn a_work_is_not_hammered_up_through_a_piece() {
    let mut lab = supplied("");
    let script = "as ann lay sandbags 0 1\nwait 1\nplace wall 0 0 0 west\nteleport ann 0.6 0 3.5\nwait 1\nas ann hold hammer\nas ann look 0 -28";
    lab.run(&format!(
        "{script}\n{}wait 4\nreport\nexpect props.0.health == 110",
        "as ann fire\n".repeat(6)
    ))
    .unwrap();
}
