//! The game, played in the lab.

use ravelin::lab::{Lab, Script};
use survival::day::Clock;
use survival::hunger::Belly;

#[test]
fn a_fire_keeps_off_the_cold_and_cooks() {
    let outcome = Script::play(include_str!("night.lab"), survival::game(), 1, |_| {});
    assert_eq!(outcome.unwrap().failures, []);
}

#[test]
fn a_meal_shows_before_the_server_has_heard_of_it() {
    let mut lab = Lab::flat(survival::game(), 1);
    lab.run(
        "link 200 0 0\njoin ann\nwait 3\ngive ann stew 1\nwait 1\nas ann hold stew\nas ann fire",
    )
    .unwrap();
    let mut ticks_ahead = 0;
    for _ in 0..180 {
        lab.tick();
        let shown = lab.session_mut("ann").unwrap().state::<Belly>().food;
        let real = lab.realm().named("ann").unwrap().1.state::<Belly>().food;
        assert!(shown >= real, "the gauge never falls back");
        ticks_ahead += u32::from(shown > real + 100);
    }
    assert!((6..12).contains(&ticks_ahead), "{ticks_ahead} ticks, for 100 ms one way");
}

#[test]
fn the_night_falls_for_a_player_as_it_does_on_the_server() {
    let mut lab = Lab::flat(survival::game(), 1);
    for (hour, light) in [(12, 1.0), (23, 0.0), (7, 1.0)] {
        lab.run(&format!("hour {hour}\njoin ann\nwait 2")).unwrap();
        let session = lab.session_mut("ann").unwrap();
        assert_eq!(session.world_state::<Clock>().light(session.tick()), light);
    }
    assert_eq!(lab.realm().state::<Clock>().day(lab.realm().now()), 2);
}
