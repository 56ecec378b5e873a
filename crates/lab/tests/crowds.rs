//! Update rates and the byte budget in crowds, with any number of threads, and under overload.

use ravelin_lab::Lab;
use ravelin_server::Settings;
use ravelin_sim::{TICK, sandbox};
use serde_json::Value;

fn measure(lab: &mut Lab, seconds: f64) -> [f64; 3] {
    let script = format!("report\nwait {seconds}\nreport\nexpect bots.mismatches == 0");
    let bots = &lab.run(&script).unwrap()["bots"];
    let [near, far, bytes] =
        ["near_hz", "far_hz", "bytes_down"].map(|it| bots[it].as_f64().unwrap());
    [near, far, bytes / seconds]
}

fn crowd(setup: &str) -> Lab {
    let mut lab = Lab::flat(sandbox(), 1);
    lab.run(&format!("link 60 10 1\n{setup}\nwait 6")).unwrap();
    lab
}

#[test]
fn the_rates_and_the_budget_hold_among_walkers_fighters_and_a_thousand() {
    for setup in [
        "scatter apple 50000 256\nbots 100 128 walk",
        "scatter apple 50000 256\nbots 100 128 fight",
        "bots 1000 4000 fight",
    ] {
        let [near, far, bytes] = measure(&mut crowd(setup), 3.0);
        assert!(near >= 28.0 && far >= 9.0 && bytes <= 32_000.0, "{setup}: {near} {far} {bytes}");
    }
}

#[test]
fn in_a_crush_the_far_give_way_and_the_budget_holds() {
    let mut lab = crowd("bots 300 128 fight");
    let [near, far, bytes] = measure(&mut lab, 3.0);
    assert!(near > 10.0 && (1.0..9.0).contains(&far) && bytes <= 32_000.0, "{near} {far} {bytes}");
    assert!(lab.server().totals().shed > 0);
}

#[test]
fn someone_who_arrives_in_a_crush_sees_the_nearest_at_once() {
    let mut lab = crowd("join ann 900 900\nbots 300 64 walk");
    lab.run("teleport ann 0 0 0\nwait 0.4").unwrap();
    let seen =
        Vec::from_iter(lab.seat("ann").unwrap().session().unwrap().others().map(|other| other.id));
    let near =
        lab.realm().players().filter(|(_, bot)| (0.1..6.0).contains(&bot.body.position.length()));
    let near = Vec::from_iter(near.map(|(id, _)| id));
    assert!(near.len() > 5 && near.iter().all(|id| seen.contains(id)), "{near:?} {seen:?}");
}

/// Most sightings hold only the low bits of a position.
#[test]
fn in_a_crush_nobody_is_drawn_where_they_never_were() {
    let mut lab = crowd("join ann\njoin bob 40 40\nbots 300 128 fight\nas ann link 100 40 25");
    let mut trail = Vec::new();
    for tick in 0..900 {
        let line = match tick {
            100 => "teleport bob 72 0 40",
            300 => "push bob -60 40 20",
            600 => "teleport bob 8 32 -24",
            _ => "",
        };
        if !line.is_empty() {
            lab.server().command(line).unwrap();
        }
        lab.tick();
        let (id, bob) = lab.realm().named("bob").unwrap();
        trail.push(bob.body.position);
        let session = lab.seat("ann").unwrap().session().unwrap();
        if let Some(drawn) = session.other(id) {
            let off_m = trail.iter().map(|real| real.distance(drawn.position)).reduce(f32::min);
            assert!(off_m.unwrap() < 8.0, "{} at tick {tick}", drawn.position);
        } else {
            assert!(tick < 899, "he is no longer drawn");
        }
    }
}

#[test]
fn the_number_of_threads_changes_nothing() {
    let [one, four] = [1, 4].map(|threads| {
        let mut settings = Settings::flat(1);
        settings.threads = threads;
        let wolves = String::from_iter((0..200).map(|at| format!("spawn wolf {} 40\n", at - 100)));
        let script =
            format!("link 60 10 1\njoin ann\nbots 300 600 fight\n{wolves}wait 4\nreport\nexpect bots.count == 300");
        let mut lab = Lab::new(sandbox(), settings);
        let Value::Object(mut report) = lab.run(&script).unwrap() else { panic!() };
        report.retain(|key, _| !key.ends_with("_ms"));
        (report, Vec::from_iter(lab.realm().characters().map(|it| it.1.body.clone())))
    });
    assert_eq!(one, four);
}

#[test]
fn an_overloaded_server_sheds_the_far_first_and_recovers() {
    let mut lab = crowd("bots 180 160 walk");
    lab.server().was_busy_for(TICK * 20);
    assert!(!lab.server().is_overloaded(), "one slow tick is no overload");

    (0..60).for_each(|_| lab.server().was_busy_for(TICK * 2));
    assert!(lab.server().is_overloaded());
    let [near, far, bytes] = measure(&mut lab, 3.0);
    assert!(near > 2.0 * far && far < 9.0 && bytes <= 16_500.0, "{near} {far} {bytes}");

    (0..120).for_each(|_| lab.server().was_busy_for(TICK / 4));
    let [near, far, _] = measure(&mut lab, 3.0);
    assert!(!lab.server().is_overloaded() && near >= 28.0 && far >= 9.0, "{near} {far}");
}
