//! What a client is not sent, and what it cannot foresee.

mod fixtures;

use fixtures::flat_with;
use ravelin_lab::Lab;
use ravelin_sim::glam::Vec3;
use ravelin_sim::items::{Address, ItemPos, Move};
use ravelin_sim::weapons::{Attack, Fire, Moment};
use ravelin_sim::{Cue, Granted, Input, InputNumber, Look, Refusal, SlotIndex, Verdict};
use serde_json::json;

/// Ann has her chest open, with nine apples in it. Bob stands on its other side.
fn a_chest(claims: bool) -> (Lab, ItemPos) {
    let mut lab = flat_with("");
    let claim = if claims { "as ann lay claim_marker 96 4" } else { "" };
    lab.run(&format!(
        "link 200 0 0\njoin ann 90 2\njoin bob 90 -2\nwait 3\ngive ann chest 1\ngive ann apple 9\ngive ann wood 50
        give ann stone 50\nwait 1\n{claim}\nas ann put chest 90 0 0\nas ann look 0 -33\nas bob look 180 -33
        as ann use\nas ann stow apple\nwait 2"
    ))
    .unwrap();
    let (pos, _) = lab.realm().scene().items().next().unwrap();
    (lab, pos)
}

#[test]
fn only_those_who_have_a_container_open_know_what_is_in_it() {
    let (mut lab, _) = a_chest(false);
    let mut known = |script: &str| {
        let report = lab
            .run(&format!("{script}\nwait 3\nreport\nexpect players.bob.in_sync == true"))
            .unwrap();
        ["ann", "bob"].map(|name| report["players"][name]["stored"].clone())
    };
    let (apples, nothing) = (json!({ "apple": 9 }), json!({}));
    assert_eq!(known(""), [apples.clone(), nothing.clone()]);
    assert_eq!(known("leave bob\nwait 1\njoin bob\nwait 2"), [apples.clone(), nothing.clone()]);
    assert_eq!(known("as bob use"), [apples.clone(), apples.clone()]);
    assert_eq!(known("teleport ann 70 0 2"), [nothing.clone(), apples]);
    assert_eq!(known("hurt bob 1000")[1], nothing);
}

#[test]
fn a_move_in_an_open_container_shows_at_once_and_never_goes_back() {
    let (mut lab, pos) = a_chest(false);
    let session = lab.session_mut("ann").unwrap();
    let item = session.game().content().item_id("apple").unwrap();
    session
        .act(&Move {
            from: Address::Chest(pos.into(), 0),
            to: Address::Own(SlotIndex(9)),
            item,
            count: 4,
        })
        .unwrap();
    // Closing it straight away must not undo the move for a round trip.
    session.close();
    for _ in 0..60 {
        assert_eq!(lab.session_mut("ann").unwrap().inventory().count(item), 4);
        lab.tick();
    }
    lab.run("report\nexpect stored.apple == 5\nexpect players.ann.stored.apple == 0").unwrap();
}

#[test]
fn a_stranger_learns_nothing_of_a_claimed_chest_by_asking_or_by_guessing() {
    let (mut lab, pos) = a_chest(true);
    let (sender, answers) = std::sync::mpsc::channel();
    lab.server().order(move |realm| {
        let bob = realm.id_of("bob")?;
        realm.set_container(bob, Some(pos.into()));
        assert_eq!(realm.look_into_container(bob), Some((pos.into(), Err(Refusal::Claimed))));
        for guess in ["apple", "bread"] {
            let item = realm.content().item_id(guess).unwrap();
            let take = Move {
                from: Address::Chest(pos.into(), 0),
                to: Address::Own(SlotIndex(9)),
                item,
                count: 1,
            };
            let input =
                Input { controls: Default::default(), actions: vec![realm.game().action(&take)?] };
            realm.run_input(bob, InputNumber(0), &input);
        }
        sender.send(realm.end_tick()).unwrap();
        Ok(())
    });
    lab.tick();
    let verdicts: Vec<Verdict> =
        answers.recv().unwrap().into_iter().map(|(.., verdict)| verdict).collect();
    assert!(
        matches!(&verdicts[..], [Verdict::Refused(right), Verdict::Refused(wrong)] if right == wrong)
    );
}

/// A changed client works out where its next shot will stray, and aims as far the other way.
#[test]
fn a_client_cannot_cancel_its_spread() {
    let mut lab =
        flat_with("weapon.marksman_rifle.spread_deg = 5\nweapon.marksman_rifle.magazine = 40");
    lab.run("join ann 40 2\njoin bob 40 -58\nwait 2\ninvulnerable bob\ngive ann marksman_rifle 1\nwait 1\nas ann hold marksman_rifle\nwait 1").unwrap();
    let (mut shots, mut hits) = (0, 0);
    for _ in 0..250 {
        let session = lab.session_mut("ann").unwrap();
        let (slot, _) = session.held().unwrap();
        let wanted = session.others().next().unwrap().figure().chest() - session.body().eye();
        let cue = |direction: Vec3| {
            Granted::<Fire>::new(Cue::new(slot, Look::along(direction), Moment::LATEST))
        };
        if let Ok(plan) = session.check(&cue(wanted))
            && let [Attack::Shot(_, rays, _)] = &plan.attacks[..]
        {
            session.act(&cue(2.0 * wanted.normalize() - rays[0].direction)).unwrap();
            shots += 1;
        }
        hits += lab.run("wait 0.1\nreport").unwrap()["players"]["ann"]["hits"].as_u64().unwrap();
    }
    assert!(shots == 40 && hits < 8, "{hits} of {shots} hit");
}

/// The crowd is so large that the distant are sent seldom, and drawn most of a second late.
#[test]
fn a_flick_at_someone_who_is_drawn_late_in_a_crowd_hits() {
    let mut lab = flat_with("weapon.marksman_rifle.magazine = 12");
    lab.run(
        "bots 480 40 walk\nlink 100 0 0\njoin ann 0 30\njoin bob 0 110\nwait 6\ninvulnerable bob
        give ann marksman_rifle 1\nwait 1\nas ann hold marksman_rifle\nwait 1\nreport",
    )
    .unwrap();
    let mut latest_ticks = 0.0_f64;
    for shot in 0..12 {
        // He turns about between two of his sightings, so the line between them is not where he ran.
        let way = if shot % 2 == 0 { 1 } else { -1 };
        lab.run(&format!("as bob move {way} 0\nwait 0.{}", 5 + shot % 4)).unwrap();
        let now = lab.realm().now().0 as f64;
        let session = lab.session_mut("ann").unwrap();
        let bob = session
            .others()
            .find(|other| other.name.is_some_and(|name| name.as_str() == "bob"))
            .unwrap();
        latest_ticks = latest_ticks.max(now - bob.shown_tick);
        let look = Look::along(bob.figure().chest() - session.body().eye());
        let (slot, _) = session.held().unwrap();
        session.raise("fire", Some(slot), look).unwrap().unwrap();
    }
    lab.run("wait 1\nreport\nexpect players.ann.hits == 12").unwrap();
    assert!(latest_ticks > 25.0, "he was never over {latest_ticks} ticks late");
}
