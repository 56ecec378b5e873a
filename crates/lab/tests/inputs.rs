//! Each input runs once, whatever the link and the clocks do.

use ravelin_lab::{Lab, Link};
use ravelin_server::{SessionStats, Settings};
use ravelin_sim::{TICK, TICK_HZ, Tick, sandbox};

fn joined(mut lab: Lab, link: &str) -> Lab {
    lab.run(&format!("link {link}\njoin ann 0 2\nwait 5\ngive ann wood 500\nwait 1\nreport"))
        .unwrap();
    lab
}

fn stats(lab: &mut Lab) -> SessionStats {
    let (id, _) = lab.realm().named("ann").unwrap();
    lab.server().session_stats(id).unwrap()
}

fn east(lab: &Lab) -> f32 {
    lab.realm().named("ann").unwrap().1.body.position.x
}

/// How many of the client's inputs the server has yet to run.
fn delay(lab: &Lab) -> u64 {
    lab.seat("ann").unwrap().session().unwrap().tick().0 - lab.realm().now().0
}

fn mean_queue(lab: &mut Lab) -> f32 {
    let depths = (0..60).map(|_| {
        lab.tick();
        stats(lab).inputs_queued + 1
    });
    depths.sum::<usize>() as f32 / 60.0
}

#[test]
fn no_input_is_skipped_or_run_twice_at_any_round_trip_or_phase() {
    for rtt_ms in [0.0, 1.0, 50.0, 300.0] {
        for phase in 0..16 {
            let mut lab = Lab::flat(sandbox(), phase.into());
            lab.link = Link::new(rtt_ms, 0.0, 0.0);
            lab.join("ann".parse().unwrap(), None).phase = TICK * phase / 16;
            lab.run("wait 3\nas ann move 1 0 sprint\nwait 1\nas ann jump\nwait 2").unwrap();
            let queue = mean_queue(&mut lab);
            assert!(
                (1.0..=3.0).contains(&queue),
                "a queue of {queue} at {rtt_ms} ms, phase {phase}"
            );

            // With the client stopped, the server runs what is on its way and then waits.
            let made = lab.seat("ann").unwrap().session().unwrap().counts();
            lab.run(&format!("as ann stall 1\nwait {}", rtt_ms / 2000.0 + 0.1)).unwrap();
            let stats = stats(&mut lab);
            let found = (stats.inputs_run, stats.inputs_missed, made.corrections);
            assert_eq!(found, (made.inputs, 0, 0), "{rtt_ms} ms, phase {phase}");
        }
    }
}

#[test]
fn an_outage_repeats_nothing_gains_nothing_and_leaves_no_delay() {
    for (fault, ticks) in [("cut", 1), ("cut", 5), ("cut", 30), ("stall", 120)] {
        let mut lab = joined(Lab::flat(sandbox(), 1), "100 0 0");
        let (normal, began) = (delay(&lab), lab.realm().now());
        lab.run("as ann move 1 0\nwait 0.5\nas ann build floor 0 0 1\nwait 0.02").unwrap();
        lab.run(&format!("as ann {fault} {}\nas ann build floor 1 0 1", ticks as f32 / 60.0))
            .unwrap();
        for _ in 0..ticks + 4 * TICK_HZ {
            lab.tick();
            let most_m = (lab.realm().now().0 - began.0) as f32 * 5.0 / 60.0;
            assert!(east(&lab) <= most_m, "{fault} {ticks}: ahead of a steady walk");
        }
        assert!(
            delay(&lab).abs_diff(normal) <= 1,
            "{fault} {ticks}: {} against {normal}",
            delay(&lab)
        );
        assert!(mean_queue(&mut lab) <= 3.0);

        let report = lab.report();
        let (ann, pieces) = (&report["players"]["ann"], report["pieces"].as_u64().unwrap());
        assert_eq!(ann["inventory"]["wood"], 500 - 10 * pieces);
        assert_eq!((&ann["in_sync"], &ann["pieces"]), (&true.into(), &pieces.into()));
        // Only a cut that outlasts the server's credit loses the second floor.
        assert_eq!(pieces, if ticks == 30 { 1 } else { 2 }, "{fault} {ticks}");
        assert_eq!(ann["corrections"] == 0, ticks < 15, "{fault} {ticks}");
    }
}

#[test]
fn a_sudden_long_route_is_caught_up_with() {
    let mut lab = joined(Lab::flat(sandbox(), 1), "20 0 0");
    for link in ["900 0 0", "20 0 0"] {
        lab.run(&format!("as ann move 1 0\nas ann link {link}\nwait 6\nreport")).unwrap();
        lab.run("as ann jump\nwait 3\nreport\nexpect players.ann.corrections == 0").unwrap();
        assert!(mean_queue(&mut lab) <= 3.0);
    }
}

#[test]
fn counters_that_start_just_under_their_wrap_change_nothing() {
    let play = |first_tick| {
        let mut settings = Settings::flat(1);
        settings.first_tick = Tick(first_tick);
        let mut lab = Lab::new(sandbox(), settings);
        let script = "link 100 0 0\njoin ann 3 2\njoin bob 9 9\nwait 0.5\ngive ann wood 20\nwait 0.5\nas ann build ramp 1 0 0 east\n\
                      as ann move 1 0\nwait 0.8\nas ann build ramp 2 1 0 east\nwait 20\nas ann move 0 0\n\
                      wait 2\nreport\nexpect pieces == 2\nexpect players.bob.in_sync == true\n\
                      expect players.ann.in_sync == true\nexpect players.ann.corrections == 0";
        lab.run(script).unwrap();
        let seen = lab.seat("bob").unwrap().session().unwrap().others().next().unwrap().position;
        (east(&lab), seen)
    };
    let plain = play(0);
    for first_tick in [(1 << 16) - 100, (1 << 32) - 100, (1 << 32) - 50] {
        assert_eq!(play(first_tick), plain, "from tick {first_tick}");
    }
}

#[test]
fn a_clock_one_per_cent_off_for_an_hour_changes_nothing() {
    for rate in [0.99, 1.01] {
        let mut lab = joined(Lab::flat(sandbox(), 1), "80 10 0");
        lab.run(&format!("as ann clock {rate}")).unwrap();
        for lap in 0..60 {
            let (from, way) = (east(&lab), if lap % 2 == 0 { 1.0 } else { -1.0 });
            lab.run(&format!("as ann move {way} 0\nwait 59")).unwrap();
            assert!(mean_queue(&mut lab) <= 3.0);
            assert!((east(&lab) - from - way * 300.0).abs() < 2.0, "lap {lap} at {rate}");
        }
        lab.run("report\nexpect players.ann.corrections == 0").unwrap();
        assert_eq!(stats(&mut lab).inputs_missed, 0);
    }
}

#[test]
fn a_cheating_clock_is_no_faster() {
    let mut lab = joined(Lab::flat(sandbox(), 1), "40 0 0");
    lab.run("as ann clock 3\nas ann move 1 0\nwait 10").unwrap();
    assert!((25.0..=50.0).contains(&east(&lab)), "{} m", east(&lab));
}
