//! Movement over the network: speeds, stamina, seams, and pieces built through a player.

mod fixtures;

use fixtures::treeless;
use ravelin_lab::Lab;
use ravelin_sim::glam::Vec3;
use ravelin_sim::sandbox;

fn at(x: f32, z: f32, setup: &str) -> Lab {
    let mut lab = Lab::flat(sandbox(), 1);
    lab.run(&format!(
        "link 100 0 0\njoin ann {x} {z}\n{setup}\nwait 2\nreport\nexpect refused == 0"
    ))
    .unwrap();
    lab
}

fn feet(lab: &Lab) -> Vec3 {
    lab.realm().named("ann").unwrap().1.body.position
}

fn speed(lab: &mut Lab) -> f32 {
    let from = feet(lab);
    lab.wait(1.0);
    (feet(lab) - from).with_y(0.0).length()
}

/// Checks every tick for a snag or a hop, as the client predicts it.
fn run_smoothly(lab: &mut Lab, way: &str, ticks: u32) {
    lab.run(&format!("as ann move {way}\nwait 0.2")).unwrap();
    for tick in 0..ticks {
        lab.tick();
        let body = lab.seat("ann").unwrap().session().unwrap().body();
        assert!(
            body.grounded && body.velocity.length() > 4.99,
            "tick {tick} towards {way}: {body:?}"
        );
    }
    assert!((speed(lab) - 5.0).abs() < 0.02);
    lab.run("report\nexpect players.ann.corrections == 0").unwrap();
}

#[test]
fn speeds_hold_in_every_direction() {
    let mut lab = at(0.0, 0.0, "");
    for (order, wanted) in
        [("move 1 0", 5.0), ("move -1 1", 5.0), ("move 1 1 sprint", 7.5), ("crouch", 2.5)]
    {
        lab.run(&format!("as ann {order}\nwait 0.5")).unwrap();
        assert!((speed(&mut lab) - wanted).abs() < 0.01, "{order}");
    }
}

#[test]
fn stamina_runs_out_and_returns_only_after_a_lockout() {
    let mut lab = at(0.0, 0.0, "");
    let stamina = |lab: &mut Lab, script: &str| {
        let report =
            lab.run(&format!("{script}\nreport\nexpect players.ann.corrections == 0")).unwrap();
        report["players"]["ann"]["stamina"].as_f64().unwrap()
    };
    assert_eq!(stamina(&mut lab, "as ann move 1 0 sprint\nwait 10.3"), 0.0);
    assert_eq!(stamina(&mut lab, "wait 0.6"), 0.0);
    assert!((speed(&mut lab) - 5.0).abs() < 0.01);
    assert!(stamina(&mut lab, "wait 0") > 0.1);
    assert_eq!(stamina(&mut lab, "as ann move 1 0\nwait 7"), 1.0);
}

#[test]
fn seams_between_floors_do_not_snag() {
    let floors: String =
        (0..200).map(|it| format!("place floor {} 0 {}\n", it % 20 - 10, it / 20 - 5)).collect();
    for (z, way) in [(0.0, "1 0"), (0.35, "1 0"), (4.0, "1 0"), (-16.0, "1 1")] {
        run_smoothly(&mut at(-16.0, z, &floors), way, 240);
    }
}

#[test]
fn seams_between_ramps_do_not_snag_up_or_down_even_at_the_worlds_edge() {
    for origin in [-4, 1000] {
        let ramp = |it: i32| {
            format!("place ramp {} {} {} east\n", origin + it / 2, it / 2, origin + it % 2)
        };
        let ramps: String = (0..20).map(ramp).collect();
        let mut lab = at(origin as f32 * 4.0 - 2.0, origin as f32 * 4.0 + 4.0, &ramps);
        run_smoothly(&mut lab, "1 0", 360);
        assert!(feet(&lab).y > 24.0);
        run_smoothly(&mut lab, "-1 0", 400);
        assert_eq!(feet(&lab).y, 0.0);
    }
}

#[test]
fn a_row_of_walls_is_slid_along() {
    let walls: String = (0..10).map(|x| format!("place wall {x} 0 0 north\n")).collect();
    let mut lab = at(1.0, 0.6, &walls);
    lab.run("as ann move 1 -1\nwait 1").unwrap();
    for _ in 0..6 {
        assert!((speed(&mut lab) - 5.0 / 2.0_f32.sqrt()).abs() < 0.02);
        assert!(feet(&lab).z > 0.44);
    }
}

#[test]
fn terrain_is_followed_across_chunk_borders() {
    for (seed, way) in [(1, "1 0"), (2, "0 -1"), (3, "1 1")] {
        let mut lab = Lab::rolling(treeless(), seed);
        lab.run("link 100 0 0\njoin ann 64 -64\nwait 2\nreport").unwrap();
        run_smoothly(&mut lab, way, 2400);
        let Vec3 { x, y, z } = feet(&lab);
        assert!((y - lab.realm().world().ground(x, z)).abs() < 0.002);
    }
}

#[test]
fn a_wall_built_through_a_player_pushes_them_to_the_nearer_side() {
    for (z, wanted) in [(0.1, 0.454), (-0.1, -0.454)] {
        let mut lab = at(2.0, z, "");
        lab.run("place wall 0 0 0 north\nwait 1\nreport\nexpect players.ann.corrections == 1")
            .unwrap();
        assert!(feet(&lab).distance(Vec3::new(2.0, 0.0, wanted)) < 0.01, "{}", feet(&lab));
    }
}

#[test]
fn a_correction_is_smoothed_on_screen() {
    let mut lab = at(2.0, 0.1, "");
    lab.run("place wall 0 0 0 north").unwrap();
    let drawn = (0..60).map(|_| {
        lab.tick();
        lab.seat("ann").unwrap().session().unwrap().drawn_position().z
    });
    let drawn: Vec<f32> = drawn.collect();
    assert!(drawn.windows(2).all(|pair| (pair[1] - pair[0]).abs() < 0.1));
    assert!((drawn[59] - 0.454).abs() < 0.001);
}

#[test]
fn a_ramp_or_a_floor_lifts_a_player() {
    let mut lab = at(2.0, 2.0, "");
    lab.run("place floor 0 0 0\nwait 1").unwrap();
    assert!((feet(&lab).y - 0.1).abs() < 0.01);
    lab.run("place ramp 0 0 0 east\nwait 1").unwrap();
    assert!(feet(&lab).y > 1.6);
}

#[test]
fn whatever_is_built_through_a_boxed_player_they_stay_in_the_box() {
    let shapes = ["pyramid 0 0 0", "ramp 0 0 0 north"].map(|piece| format!("place {piece}"));
    let edits = ["23/14", "23/1.", "2./1."]
        .map(|it| format!("{}\nreshape ramp 0 0 0 north {it}", shapes[1]));
    let saddle = format!("{}\nreshape pyramid 0 0 0 .X/X.", shapes[0]);
    for (index, commands) in shapes.iter().chain(&edits).chain([&saddle]).enumerate() {
        let mut lab = at(2.0, 2.0, "fill 0 0 0 1 1 1\nplace floor 0 1 0");
        for (x, z) in
            (0..100).map(|it| (0.5 + (it % 10) as f32 / 3.0, 0.5 + (it / 10) as f32 / 3.0))
        {
            let clear = "remove pyramid 0 0 0\nremove ramp 0 0 0 north";
            lab.run(&format!("{clear}\nteleport ann {x} 0.11 {z}\nwait 0.1\n{commands}\nwait 0.6"))
                .unwrap();
            let at = feet(&lab);
            assert!(
                at.y < 1.8 && at.min_element() > 0.0 && at.max_element() < 4.0,
                "{commands} at {x} {z}: {at}"
            );
            // A pyramid, and a ramp that passes under the head, end up under the feet.
            if index == 0 || index == 1 && z > 1.8 {
                assert!(at.y > 0.5, "{commands} at {x} {z}: {at}");
            }
        }
    }
}

#[test]
fn a_piece_that_only_grazes_a_player_does_not_lift_them() {
    let mut lab = at(-0.3, 1.7, "");
    lab.run("place ramp 0 0 0 north\nwait 1").unwrap();
    assert!(feet(&lab).distance(Vec3::new(-0.354, 0.0, 1.7)) < 0.01, "{}", feet(&lab));

    let mut lab = at(2.0, 2.0, "place wall 0 0 0 east");
    lab.run("give ann wood 10\nwait 1\nas ann jump\nwait 0.3\nas ann build floor 0 1 0\nwait 2")
        .unwrap();
    assert_eq!((feet(&lab).y, lab.realm().scene().pieces().count()), (0.0, 2));
}

#[test]
fn a_doorway_at_the_foot_of_a_ramp_can_be_walked_both_ways() {
    for (pattern, x) in
        [("XXX/X.X/X.X", 2.0), ("XXX/.XX/.XX", 3.1), ("XXX/X.X/...", 2.0), ("XXX/..X/..X", 3.0)]
    {
        let mut lab = at(
            x,
            6.0,
            &format!(
                "place ramp 0 0 0 north\nplace wall 0 0 0 south\nreshape wall 0 0 0 south {pattern}"
            ),
        );
        lab.run("as ann move 0 -1\nwait 1\nas ann move 0 0\nwait 1").unwrap();
        assert!(feet(&lab).y > 2.0, "{pattern}: {}", feet(&lab));
        lab.run("as ann move 0 1\nwait 1.2").unwrap();
        assert!(feet(&lab).z > 5.0, "{pattern}: {}", feet(&lab));
    }
}

#[test]
fn a_long_fall_ends_on_the_floor() {
    let mut lab = at(2.0, 2.0, "place wall 0 0 0 north\nplace floor 0 1 0");
    lab.run("invulnerable ann\nteleport ann 2 500 2\nwait 12").unwrap();
    assert!((feet(&lab).y - 3.1).abs() < 0.01);
}

#[test]
fn others_are_drawn_smoothly_and_at_most_100_ms_in_the_past() {
    let mut lab = Lab::flat(sandbox(), 1);
    lab.run("link 100 10 0\njoin ann 0 0\njoin bob 0 5\nwait 2\nas ann move 1 0\nwait 1").unwrap();
    let mut last = None;
    for _ in 0..200 {
        lab.tick();
        let ann = lab.seat("bob").unwrap().session().unwrap().others().next().unwrap();
        // The client runs half a tick after the server, and a snapshot travels for three.
        let behind_ticks = lab.realm().now().0 as f64 + 0.5 - 3.0 - ann.shown_tick;
        assert!((0.0..=6.0).contains(&behind_ticks), "{behind_ticks}");
        let stride = last.replace(ann.position.x).map(|last| ann.position.x - last);
        assert!(stride.is_none_or(|stride| (stride - 5.0 / 60.0).abs() < 0.02), "{stride:?}");
    }
}
