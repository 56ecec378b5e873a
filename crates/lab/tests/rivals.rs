//! Bots to play against, and what a newcomer finds at the start.

use ravelin_lab::{Habit, Lab};
use ravelin_sim::building::{Kind, Pattern};
use ravelin_sim::glam::Vec3;
use ravelin_sim::{practice, sandbox};
use std::collections::BTreeSet;

/// The kinds of piece that stood at some time, each with whether it was edited, and the highest feet.
fn watch(lab: &mut Lab, seconds: u32) -> (BTreeSet<(&'static str, bool)>, f32) {
    let (mut seen, mut highest_m) = (BTreeSet::new(), 0.0_f32);
    for _ in 0..seconds * 4 {
        lab.wait(0.25);
        let (realm, world) = (lab.realm(), lab.realm().world());
        for shape in world.scene().pieces().map(|it| &realm.content()[it.1.shape]) {
            let is_edited = shape.kind == Kind::Wall && shape.pattern != Pattern::whole(Kind::Wall);
            seen.insert((shape.kind.word(), is_edited));
        }
        let feet = realm.players().filter(|it| it.1.body.grounded).map(|it| it.1.body.position);
        highest_m = feet.map(|it| it.y - world.ground(it.x, it.z)).fold(highest_m, f32::max);
    }
    (seen, highest_m)
}

#[test]
fn at_every_skill_they_take_cover_ramp_up_edit_and_shoot() {
    for habit in Habit::RIVALS {
        let mut lab = Lab::new(practice(sandbox()).unwrap(), ravelin_server::Settings::flat(1));
        lab.run("link 100 10 1").unwrap();
        lab.add_bots(4, 60.0, habit);
        let (seen, highest_m) = watch(&mut lab, 60);
        assert_eq!(seen, [("ramp", false), ("wall", false), ("wall", true)].into(), "{habit:?}");
        assert!(highest_m > 2.0, "{habit:?} got {highest_m} m up");
        let report = lab.report();
        assert!(report["bots"]["shots"].as_u64() > Some(20) && report["bots"]["mismatches"] == 0);
    }
}

#[test]
fn a_harder_bot_does_more_harm() {
    let harm = Habit::RIVALS.map(|habit| {
        let mut game = practice(sandbox()).unwrap();
        let tough = ravelin_sim::content::ContentFile::new("test", "character.health = 10000");
        game.add_content([tough]).unwrap();
        let mut lab = Lab::new(game, ravelin_server::Settings::flat(1));
        lab.run("join ann 20 0").unwrap();
        lab.add_bots(1, 4.0, habit);
        10_000 - lab.run("wait 30\nreport").unwrap()["players"]["ann"]["health"].as_u64().unwrap()
    });
    assert!(0 < harm[0] && harm[0] * 2 < harm[1] && harm[1] * 3 < harm[2] * 2, "{harm:?}");
}

#[test]
fn with_nothing_they_gather_craft_bows_and_go_on_to_build_and_shoot() {
    let mut game = sandbox();
    let quiet = ravelin_sim::content::ContentFile::new("test", "monsters.dens_percent = 0");
    game.add_content([quiet]).unwrap();
    let mut lab = Lab::rolling(game, 1);
    lab.add_bots(5, 96.0, Habit::Normal);
    let (seen, _) = watch(&mut lab, 240);
    assert!(seen.contains(&("wall", false)) && seen.contains(&("ramp", false)), "{seen:?}");
    let shots = lab.report()["bots"]["shots"].as_u64();
    assert!(shots > Some(10), "{shots:?}");
}

#[test]
fn every_start_has_wood_a_monster_and_a_ruin_within_a_short_walk() {
    for seed in 1..=20 {
        let mut lab = Lab::rolling(sandbox(), seed);
        lab.run("join ann\nwait 2").unwrap();
        let (realm, feet) = (lab.realm(), lab.realm().named("ann").unwrap().1.body.position);
        let (scene, wood) = (realm.scene(), realm.content().item_id("wood").unwrap());
        // Twenty seconds at a walk.
        let is_near = |it: Vec3| it.distance(feet) < 100.0;
        let mut scenery = scene.scenery_near(feet - 100.0, feet + 100.0);
        assert!(scenery.any(|it| is_near(it.level) && it.kind.yields[0].0 == wood), "seed {seed}");
        assert!(realm.monsters().any(|it| is_near(it.2)), "seed {seed}");
        assert!(scene.props().any(|it| is_near(it.centre())), "seed {seed}");
    }
}

#[test]
fn they_do_not_shoot_at_their_own_team() {
    let mut game = practice(sandbox()).unwrap();
    game.add_listener(|realm, happening| {
        if let ravelin_sim::Happening::Joined(id) = *happening {
            realm.character_mut(id).unwrap().team = Some(ravelin_sim::Team(0));
        }
    });
    let mut lab = Lab::new(game, ravelin_server::Settings::flat(1));
    lab.run("bots 4 30 hard\nwait 3\nreport\nwait 20\nreport\nexpect bots.shots == 0").unwrap();
}
