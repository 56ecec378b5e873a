//! Monsters: their moods, their spawn areas, and their ways through the world.

use ravelin_lab::Lab;
use ravelin_sim::content::ContentFile;
use ravelin_sim::glam::Vec3;
use ravelin_sim::{Game, sandbox};

fn with(content: &str) -> Game {
    let mut game = sandbox();
    game.add_content([ContentFile::new("test", content)]).unwrap();
    game
}

fn first(lab: &Lab) -> (Vec3, u16) {
    lab.realm().monsters().next().map(|it| (it.2, it.3)).unwrap()
}

#[test]
fn a_wolf_idles_notices_chases_gives_up_goes_home_and_heals() {
    let mut lab = Lab::flat(with("combat.pvp = false"), 1);
    let script = "join ann 0 40\nwait 1\ngive ann marksman_rifle 1\nspawn wolf 0 0\nwait 10\nreport\nexpect players.ann.health == 100
        as ann hold marksman_rifle\nas ann aim wolf\nas ann fire\nwait 10\nreport\nexpect players.ann.health < 100\nexpect refused == 0";
    lab.run(script).unwrap();
    assert!(first(&lab).1 < 80);
    lab.run(
        "invulnerable ann\nas ann move 0 1\nwait 8\nteleport ann 0 0 120\nas ann move 0 0\nwait 15",
    )
    .unwrap();
    assert!(first(&lab).0.length() < 8.0 && first(&lab).1 == 80, "{:?}", first(&lab));
}

#[test]
fn a_wolf_bites_for_at_most_15_a_second_and_a_boar_only_fights_back() {
    let mut lab = Lab::flat(sandbox(), 1);
    lab.run(
        "join ann 0 0\nwait 1\nspawn boar 0 -2\nwait 5\nreport\nexpect players.ann.health == 100",
    )
    .unwrap();
    lab.run("spawn wolf 0 2\nwait 6\nreport\nexpect players.ann.health >= 10\nexpect players.ann.health < 60").unwrap();
}

#[test]
fn a_goblin_opens_a_door_that_a_wolf_has_to_break() {
    for (monster, opens) in [("goblin", true), ("wolf", false)] {
        let mut lab = Lab::flat(with("monster.goblin.smells = true"), 1);
        let script = "fill 0 0 0 1 1 1 --material metal\nreshape wall 0 0 0 south XXX/X.X/X.X\njoin ann 2 1\nwait 1";
        let report = lab
            .run(&format!("{script}\nspawn {monster} 2 -9\nwait 8\nreport\nexpect pieces == 5"))
            .unwrap();
        assert_eq!(report["players"]["ann"]["health"] != 100, opens, "{monster}");
    }
}

#[test]
fn a_wolf_jumps_sandbags_and_finds_the_gap_in_a_fence() {
    for (work, pitch_m, gap) in [("sandbags", 1.6, 99), ("fence", 2.4, 5)] {
        let mut lab = Lab::flat(sandbox(), 1);
        let row: String = (-30..30)
            .filter(|&it| it != gap)
            .map(|it| format!("prop {work} {} 0\n", it as f32 * pitch_m))
            .collect();
        let report = lab.run(&format!("{row}join ann 0 6\nwait 1\nspawn wolf 0 -6\nwait 7\nreport\nexpect players.ann.health < 100"));
        assert!(
            report.unwrap()["props"]
                .as_array()
                .unwrap()
                .iter()
                .all(|it| it["stage"] == 2 && it["health"].as_u64() >= Some(120))
        );
    }
}

#[test]
fn a_change_forgets_only_what_it_touches_and_searches_keep_to_their_budget() {
    let mut lab = Lab::flat(with("monsters.search_budget = 500"), 1);
    let wolves: String = (0..12).map(|it| format!("spawn wolf {} -9\n", it - 6)).collect();
    lab.run(&format!("fill 0 0 0 1 1 1 --material metal\njoin ann 2 2\nwait 1\n{wolves}")).unwrap();
    for _ in 0..200 {
        let before = lab.realm().navigation().spent;
        lab.tick();
        assert!(lab.realm().navigation().spent - before < 900);
    }
    let known =
        lab.run("leave ann\nwait 1").map(|_| lab.realm().navigation().known_tiles()).unwrap();
    lab.run("place floor 3 0 3\nwait 0").unwrap();
    assert!(known > 1000 && (1..=64).contains(&(known - lab.realm().navigation().known_tiles())));
}

#[test]
fn spawn_areas_refill_get_harder_further_out_and_sleep_with_nobody_near() {
    let mut lab = Lab::rolling(sandbox(), 1);
    let awake = |lab: &Lab| {
        lab.realm()
            .characters()
            .filter_map(|it| it.1.monster.map(|_| it.1.stats.level))
            .collect::<Vec<_>>()
    };
    lab.run("join ann 0 0\nwait 2\ninvulnerable ann").unwrap();
    let near = awake(&lab);
    let boar = lab.realm().characters().find(|it| it.1.monster.is_some()).unwrap().0;
    lab.server().order(move |realm| {
        realm.hurt(boar, 9999);
        Ok(())
    });
    lab.wait(5.0);
    assert_eq!(awake(&lab).len(), near.len() - 1);
    lab.wait(300.0);
    assert_eq!(awake(&lab).len(), near.len());

    lab.run("teleport ann 3000 0 0\nwait 2").unwrap();
    assert!(awake(&lab).iter().min() > near.iter().max());
    lab.run("leave ann\nwait 15").unwrap();
    assert_eq!(awake(&lab), [0; 0]);
}

#[test]
fn following_a_locked_target_round_a_wall_needs_no_correction_and_a_key_takes_control_back() {
    let mut lab = Lab::flat(with("monster.boar.health = 5000\nmonster.boar.speed_mps = 0.5"), 1);
    let script = "link 200 20 2\nfill -1 0 0 3 1 1\njoin ann 2 12\nwait 2\ninvulnerable ann\nspawn boar 2 -8\nwait 1\nreport
        as ann lock boar\nas ann attack\nwait 10\nreport\nexpect players.ann.position.2 < 0
        expect players.ann.hits > 3\nexpect players.ann.corrections == 0\nexpect pieces == 13
        as ann move 0 -1\nwait 0.1\nas ann move 0 0\nwait 1\nreport\nwait 3\nreport\nexpect players.ann.hits == 0";
    lab.run(script).unwrap();
}

const PERCH: &str = "place wall 0 0 0 north\nplace wall 0 1 0 north\nplace floor 0 2 0
    join ann 2 2\nwait 1\nteleport ann 2 6.2 3.5\nspawn brute 2 12";

#[test]
fn neither_a_perch_nor_a_narrow_pit_is_a_shelter() {
    let pit = "crater 0 0 2 5\njoin ann 0 0\nwait 1\nspawn wolf 0 12\nwait 10";
    for script in [&format!("{PERCH}\nwait 14"), pit] {
        let mut lab = Lab::flat(sandbox(), 1);
        lab.run(&format!("{script}\nreport\nexpect pieces == 0")).unwrap();
        assert!(lab.realm().named("ann").unwrap().1.fought_at.is_some(), "{script}");
    }
}

#[test]
fn a_monster_turns_on_whoever_strikes_it_while_it_is_busy_or_going_home() {
    let decoy = format!("{PERCH}\nwait 3\njoin bob 2 5\nwait 1");
    let lured = "join bob 0 15\nwait 1\nspawn brute 0 0\nwait 1\nas bob move 0 1\nwait 11\nas bob move 0 0\nwait 5.5";
    for script in [&decoy, lured] {
        let mut lab = Lab::flat(
            with(
                "monster.brute.piece_damage = 0\nmonster.brute.abilities = []\nmonster.brute.damage = 5\nmonster.brute.health = 5000",
            ),
            1,
        );
        lab.run(&format!("{script}\nreport\nexpect players.bob.health == 100\nas bob lock brute\nas bob attack\nwait 12\nreport\nexpect players.bob.health < 100")).unwrap();
    }
}

#[test]
fn shots_from_beyond_the_leash_add_up() {
    let mut lab = Lab::flat(sandbox(), 1);
    lab.run("join ann 0 125\nwait 1\ngive ann sniper_rifle 1\nspawn brute 0 0\nwait 1\nas ann hold sniper_rifle\nas ann aim brute\nas ann sights\nwait 2").unwrap();
    let health = [(); 2].map(|()| (lab.run("as ann fire\nwait 3").unwrap(), first(&lab).1).1);
    assert!(health[1] < health[0] && health[0] < 420, "{health:?}");
}

#[test]
fn a_monster_that_could_not_strike_or_leave_its_loot_is_refused() {
    for (line, cause) in [("range_m = [3, 5]", "reach_m"), ("body = \"hide\"", "storage")] {
        let file = ContentFile::new("test", format!("monster.wolf.{line}"));
        assert!(sandbox().add_content([file]).err().unwrap().to_string().contains(cause));
    }
}
