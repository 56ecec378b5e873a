//! Players who watch, with no body.

use crate::{game_with, id_of, on_server, play};
use ravelin_lab::Lab;
use ravelin_sim::movement::Watch;
use ravelin_sim::{Refusal, Team};

#[test]
fn streaming_follows_a_watcher_whom_nobody_can_see_or_hurt() {
    let mut lab = Lab::flat(game_with(""), 1);
    play(
        &mut lab,
        "link 150 10 1\nplace wall 250 0 0 north\njoin ann 5 5\njoin bob 1000 5\nwait 2\ngive ann wood 50",
    );
    let (ann, bob) = (id_of(&lab, "ann"), id_of(&lab, "bob"));
    on_server(&mut lab, move |realm| realm.watch(ann, Watch::Character(bob))).unwrap();
    play(
        &mut lab,
        "wait 2\nreport\nas bob move 1 0\nhurt ann 50\nas ann build wall 251 0 0 north\nas ann say /unwatch\nwait 3\nreport\n\
        expect players.ann.pieces == 1\nexpect pieces == 1\nexpect players.ann.health == 100\nexpect players.ann.watching == bob\nexpect players.ann.corrections == 0\nexpect players.ann.position.0 > 1005",
    );
    assert!(lab.session_mut("bob").unwrap().others().all(|other| other.id != ann));
    assert!(lab.session_mut("ann").unwrap().others().any(|other| other.id == bob));
    play(&mut lab, "crash\njoin ann\nwait 2\nreport\nexpect players.ann.position.0 == 5");
}

#[test]
fn flying_free_is_predicted_and_passes_through_walls() {
    let mut lab = Lab::flat(game_with(""), 1);
    play(&mut lab, "link 200 10 1\nplace wall 0 0 0 north\njoin ann 2 5\nwait 2");
    let ann = id_of(&lab, "ann");
    on_server(&mut lab, move |realm| realm.watch(ann, Watch::Free)).unwrap();
    play(
        &mut lab,
        "wait 1\nreport\nas ann move 0 -1\nwait 3\nreport\nexpect players.ann.position.2 < -20\nexpect players.ann.corrections == 0\nas ann stop\nwait 1",
    );
    on_server(&mut lab, move |realm| realm.stop_watching(ann));
    play(&mut lab, "wait 1\nreport\nexpect players.ann.position.2 == 5");
}

#[test]
fn ground_that_rises_under_a_watcher_lifts_them_in_the_same_tick() {
    let mut lab = Lab::flat(game_with(""), 1);
    play(&mut lab, "join ann 200 200\nwait 2");
    let ann = id_of(&lab, "ann");
    on_server(&mut lab, move |realm| realm.watch(ann, Watch::Free)).unwrap();
    play(&mut lab, "wait 1");
    on_server(&mut lab, |realm| realm.command("crater 200 200 8 -4")).unwrap();

    let feet = lab.realm().character(ann).unwrap().body.position;
    let ground_m = lab.realm().world().ground(feet.x, feet.z);
    assert!(
        ground_m > 3.0 && feet.y >= ground_m,
        "her feet are at {feet}, the ground at {ground_m}"
    );
}

#[test]
fn the_games_rule_says_who_may_be_watched_and_a_moderator_may_watch_anyone() {
    let mut game = game_with("");
    game.set_watch_rule(|realm, id, watch| match watch {
        Watch::Character(other) if realm.find(other)?.team == realm.find(id)?.team => Ok(()),
        _ => Err(Refusal::because("Only your own team")),
    });
    let mut lab = Lab::flat(game, 1);
    play(&mut lab, "join ann 0 0\njoin bob 500 0\njoin cyd 1000 0\nwait 1");
    let set_team = |lab: &mut Lab, name: &'static str, team| {
        on_server(lab, move |realm| realm.named_mut(name).unwrap().team = Some(Team(team)))
    };
    set_team(&mut lab, "bob", 1);
    play(
        &mut lab,
        "as ann say /watch bob\nas ann say /watch\nwait 1\nreport\nexpect players.ann.position.0 == 0\nas ann say /next\nwait 1\nreport\nexpect players.ann.watching == cyd",
    );
    set_team(&mut lab, "cyd", 1);
    play(&mut lab, "wait 1\nreport\nexpect players.ann.position.0 == 0");

    let ann = lab.realm().named("ann").unwrap().1.player;
    lab.server().set_host(ann);
    play(
        &mut lab,
        "as ann say /watch bob\nwait 2\nreport\nexpect players.ann.watching == bob\nas ann say /unwatch\nwait 1\nreport\nexpect players.ann.position.0 == 0",
    );
}

#[test]
fn with_no_rule_a_player_can_watch_nobody() {
    let mut lab = Lab::flat(game_with(""), 1);
    play(
        &mut lab,
        "join ann 0 0\njoin bob 500 0\nwait 1\nas ann say /watch bob\nas ann say /watch\nas ann say /next\nwait 1",
    );
    assert!(lab.report()["players"]["ann"]["watching"].is_null());
}
