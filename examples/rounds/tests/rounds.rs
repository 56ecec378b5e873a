//! The mode, played in the lab.

use ravelin::client::News;
use ravelin::lab::{Lab, Script};
use rounds::{ChangeTeam, Fighter, Outcome, Phase, Round};

#[test]
fn a_round_is_built_fought_scored_and_reset() {
    for seed in 1..=3 {
        let outcome = Script::play(include_str!("round.lab"), rounds::game(), seed, |_| {});
        assert_eq!(outcome.unwrap().failures, []);
    }
}

#[test]
fn a_storm_that_closes_on_everyone_is_a_draw() {
    let mut lab = Lab::flat(rounds::game(), 1);
    lab.run("join ann\njoin bob\nwait 2\nteleport ann 70 0 0\nteleport bob -70 0 0\nwait 50")
        .unwrap();
    lab.run("as ann say /score\nwait 1").unwrap();
    let news = lab.seat_mut("ann").unwrap().take_news();
    let outcome = news.iter().find_map(|it| match it {
        News::Message(parcel) => parcel.read::<Outcome>(),
        _ => None,
    });
    assert_eq!(outcome.unwrap().winner, None);
    let scores =
        news.iter().filter(|it| matches!(it, News::Chat(None, line) if line == "Red 0 : 0 Blue"));
    assert_eq!(scores.count(), 2, "announced, and then asked for");
}

#[test]
fn teams_change_only_between_rounds() {
    let mut lab = Lab::flat(rounds::game(), 1);
    let ask = |lab: &mut Lab, then: &str| {
        lab.session_mut("ann").unwrap().send(&ChangeTeam).unwrap();
        lab.run(then).unwrap();
        lab.session_mut("ann").unwrap().state::<Fighter>().team
    };
    lab.run("join ann\nwait 1").unwrap();
    assert_eq!(ask(&mut lab, "wait 1\njoin bob\nwait 1"), 1);
    assert_eq!(lab.realm().state::<Round>().phase, Phase::Building);
    assert_eq!(ask(&mut lab, "wait 1"), 1);
    let news = lab.seat_mut("ann").unwrap().take_news();
    assert!(news.iter().any(|it| matches!(it, News::Refused(_))));
}
