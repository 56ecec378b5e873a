//! Props that fracture, and the debris that falls from them.

use ravelin_lab::Lab;
use ravelin_sim::content::ContentFile;
use ravelin_sim::glam::Vec3;
use ravelin_sim::props::Placed;
use ravelin_sim::{Happening, Ray, sandbox};
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};

fn props(lab: &Lab) -> Vec<&Placed> {
    lab.realm().scene().props().collect()
}

fn is_open(lab: &Lab, through: [f32; 3]) -> bool {
    let ray = Ray { origin: Vec3::from(through) + Vec3::Z * 0.6, direction: Vec3::NEG_Z };
    lab.realm().scene().raycast(ray, 1.2).is_none()
}

#[test]
fn two_clients_and_a_late_joiner_agree_on_where_debris_came_to_rest() {
    for seed in 1..=4 {
        let mut lab = Lab::flat(sandbox(), seed);
        // On the corner of four chunks, so that bodies change owner as they fall.
        let script = "link 150 30 5\njoin ann 25 0\njoin bob -25 0\nruin keep 0 0\nwait 3
            blast 3.7 1 0 7 700\nblast 0 1 3.7 7 700\nblast -3.7 1 0 7 700\nwait 0.3\ncrater 0 -3 9 3\nwait 0.5
            report\nexpect moving > 2\njoin cyd 0 25\nwait 20\njoin dee 0 -25\nwait 4\nreport\nexpect moving == 0";
        let report = lab.run(script).unwrap();
        assert!(props(&lab).iter().filter(|it| !it.prop.rooted).count() > 5);
        for (name, player) in report["players"].as_object().unwrap() {
            assert_eq!(player["props"], report["props"], "{name}, seed {seed}");
            assert!(player["in_sync"] == true && player["mismatches"] == 0);
        }
        for placed in props(&lab) {
            let (centre, [low, _]) = (placed.centre(), placed.bounds);
            assert!(
                centre.y > lab.realm().world().ground(centre.x, centre.z) - 0.3 && low.y < 6.0,
                "{centre}"
            );
        }
        let quiet = lab.run("wait 2\nreport").unwrap();
        assert_eq!(quiet["players"]["ann"]["world_bytes"], 0);
    }
}

#[test]
fn a_client_sees_debris_fall() {
    let mut lab = Lab::flat(sandbox(), 1);
    lab.run("link 100 0 0\njoin ann 9 9\nprop crate 2 2\nwait 2\ncrater 2 2 30 8\nwait 0.6")
        .unwrap();
    let report = lab.report();
    let [served, seen] = [&report, &report["players"]["ann"]]
        .map(|it| it["props"][0]["position"][1].as_f64().unwrap());
    assert!(served < seen && seen < served + 1.0 && seen < -0.5, "{served} {seen}");
}

#[test]
fn bullets_make_a_hole_where_they_land_and_a_rocket_one_to_walk_through() {
    let mut lab = Lab::flat(sandbox(), 1);
    let script =
        "link 100 0 0\nprop stone_wall 0 0\njoin ann 0 8\nwait 1\ngive ann marksman_rifle 1
        give ann rocket_launcher 1\ninvulnerable ann\nwait 1\nas ann hold marksman_rifle";
    lab.run(script).unwrap();
    assert!(!is_open(&lab, [0.0, 1.6, 0.0]));
    lab.run(&format!("{}wait 5", "as ann fire\n".repeat(8))).unwrap();
    assert!(
        is_open(&lab, [0.0, 1.6, 0.0])
            && !is_open(&lab, [2.0, 1.6, 0.0])
            && !is_open(&lab, [-2.0, 1.6, 0.0])
    );

    let script = "as ann move 0 -1\nwait 3\nreport\nexpect players.ann.position.2 > 0.5\nas ann move 0 0\nwait 0.5
        teleport ann 0.3 0 8\nwait 1\nas ann look 0 -5\nas ann hold rocket_launcher\nas ann fire\nwait 8
        as ann move 0 -1\nwait 1.3\nas ann jump\nwait 3\nreport\nexpect players.ann.position.2 < -2";
    lab.run(script).unwrap();
    assert!(props(&lab).iter().any(|it| it.prop.rooted), "the ends still stand");
}

#[test]
fn a_group_that_is_cut_off_falls_as_one_body_hurts_blocks_and_breaks_again() {
    let (mut game, landings) = (sandbox(), Arc::new(AtomicU32::new(0)));
    let counter = landings.clone();
    game.add_listener(move |_, happening| {
        counter.fetch_add(matches!(happening, Happening::Landed { .. }).into(), Ordering::Relaxed);
    });
    let mut lab = Lab::flat(game, 1);
    let script = "prop archway 2 2\njoin ann 2 20\nwait 2
        blast 0 1.2 2.6 2.5 9000\nblast 4 1.2 2.6 2.5 9000";
    lab.run(script).unwrap();
    lab.run("wait 0\nteleport ann 2 0.2 2\nplace floor 0 0 0\nwait 6\nreport\nexpect moving == 0")
        .unwrap();
    let lintel =
        props(&lab).into_iter().max_by_key(|it| it.mass_kg(lab.realm().content()) as u32).unwrap();
    let (id, mass_kg, centre) = (lintel.id, lintel.mass_kg(lab.realm().content()), lintel.centre());
    assert!(!lintel.prop.rooted && mass_kg > 9000.0 && centre.y < 2.5, "{mass_kg} kg at {centre}");
    assert!(landings.load(Ordering::Relaxed) > 0);
    assert_eq!(lab.realm().scene().pieces().count(), 0, "it smashed the floor");
    let hurt = |lab: &mut Lab| {
        lab.seat_mut("ann").unwrap().take_news().iter().any(|it| format!("{it:?}").contains("Hurt"))
    };
    assert!(hurt(&mut lab));
    let down = Ray { origin: centre.with_y(9.0), direction: Vec3::NEG_Y };
    assert!(lab.realm().scene().raycast(down, 8.5).is_some());

    let before = props(&lab).len();
    lab.run(&format!("blast {} {} {} 5 700\nwait 6", centre.x, centre.y, centre.z + 0.9)).unwrap();
    assert!(lab.realm().world().prop(id).unwrap().mass_kg(lab.realm().content()) < mass_kg * 0.7);
    assert!(props(&lab).len() > before);
}

#[test]
fn bodies_over_the_budget_wait_and_all_come_down() {
    let mut game = sandbox();
    game.add_content([ContentFile::new("test", "debris.active_bodies = 2")]).unwrap();
    let mut lab = Lab::flat(game, 1);
    let crates: String = (0..6).map(|it| format!("prop crate {} 0\n", it * 2 - 5)).collect();
    lab.run(&format!("{crates}wait 0\ncrater 0 0 40 4\nwait 0.5")).unwrap();
    let fallen = |lab: &Lab| props(lab).iter().filter(|it| it.centre().y < 0.0).count();
    assert_eq!(fallen(&lab), 2);
    lab.run("wait 8\nreport\nexpect moving == 0").unwrap();
    assert_eq!(fallen(&lab), 6);
}

#[test]
fn a_ruin_with_loot_is_in_sight_of_the_start_and_stays_broken() {
    for seed in 1..=6 {
        let mut lab = Lab::rolling(sandbox(), seed);
        let report =
            lab.run("join ann\nwait 3\nreport\nexpect players.ann.in_sync == true").unwrap();
        assert!(props(&lab).iter().any(|it| it.centre().length() < 60.0));
        assert!(
            report["items"]["chest"].as_u64() > Some(3)
                && report["stored"].as_object().unwrap().len() > 3
        );
        let script = "crater 12 -44 14 6\nwait 20\nreport";
        let broken = lab.run(script).unwrap()["props"].take();
        assert_ne!(broken, report["props"]);
        let later = lab.run("leave ann\nwait 20\njoin ann\nwait 3\nreport").unwrap();
        assert_eq!(later["players"]["ann"]["props"], broken);
    }
}
