//! Hitscan with rewind, penetration, blasts, health, channels, and clients that cheat.

use ravelin_lab::Lab;
use ravelin_sim::content::ContentFile;
use ravelin_sim::movement::{Controls, Hand, States};
use ravelin_sim::weapons::{Fire, Moment};
use ravelin_sim::{
    Actor, Cue, Game, Granted, Input, InputNumber, ItemAbility, Look, Plan, Refusal, SlotIndex,
    Stack, Ticks, sandbox,
};

fn with(text: &str) -> Game {
    let mut game = sandbox();
    game.add_content([ContentFile::new("test", text)]).unwrap();
    game
}

/// Ann at (2, 2) with something in hand, and Bob `north_m` to the north.
fn duel(game: Game, seed: u64, link: &str, item: &str, north_m: f32) -> Lab {
    let mut lab = Lab::flat(game, seed);
    let z = 2.0 - north_m;
    lab.run(&format!("link {link}\njoin ann 2 2\njoin bob 2 {z}\nwait 4\ngive ann {item} 1\nwait 1\nas ann hold {item}\nwait 1\nreport")).unwrap();
    lab
}

/// Bob runs east for four shots, and then `way` for four more.
fn hits_on_a_sprinter(game: Game, seed: u64, link: &str, way: i32) -> u64 {
    let mut lab = duel(game, seed, link, "marksman_rifle", 25.0);
    let volley = |way| {
        format!("as bob move {way} 0 sprint\nwait 0.4\n{}", "as ann fire\nwait 0.45\n".repeat(4))
    };
    let report = lab.run(&format!(
        "invulnerable bob\nas ann aim bob\nas bob move 1 0 sprint\nwait 0.8\n{}{}wait 1\nreport\nexpect players.ann.shots == 8",
        volley(1),
        volley(way)
    ));
    report.unwrap()["players"]["ann"]["hits"].as_u64().unwrap()
}

#[test]
fn what_is_on_target_on_screen_hits_and_misses_without_rewind() {
    for (seed, link) in (0..).zip(["0 0 0", "50 10 1", "150 20 2", "200 20 2", "290 10 0"]) {
        assert_eq!(hits_on_a_sprinter(sandbox(), seed, link, -1), 8, "{link}");
    }
    assert_eq!(hits_on_a_sprinter(with("combat.rewind_max_ms = 0"), 1, "200 20 2", 1), 0);
    assert_eq!(hits_on_a_sprinter(sandbox(), 1, "800 0 0", 1), 0);
}

#[test]
fn a_window_is_edited_and_shot_through_on_the_next_tick() {
    let mut lab = duel(sandbox(), 1, "150 0 0", "marksman_rifle", 15.0);
    lab.run("place wall 0 0 0 north\nas ann aim bob\nwait 1\nas ann fire\nwait 1\nreport\nexpect players.ann.hits == 0").unwrap();
    let edit = "as ann edit wall 0 0 0 north XXX/X.X/XXX\nwait 0\nas ann fire\nwait 1\nreport";
    lab.run(&format!("{edit}\nexpect players.ann.hits == 1\nexpect players.bob.health == 60"))
        .unwrap();
}

#[test]
fn nothing_is_hit_along_a_teleport_or_a_respawn() {
    for delay_ticks in 0..24 {
        let mut lab = duel(sandbox(), 1, "200 0 0", "marksman_rifle", 20.0);
        lab.run("teleport bob -3 0 -18\nas ann look 0 -1\nwait 1\nteleport bob 7 0 -18").unwrap();
        (0..delay_ticks).for_each(|_| lab.tick());
        lab.run("as ann fire\nwait 1\nreport\nexpect players.ann.shots == 1\nexpect players.ann.hits == 0").unwrap();
    }
    let mut lab = duel(with("combat.respawn_s = 0"), 1, "200 0 0", "marksman_rifle", 40.0);
    lab.run("as ann aim bob\nwait 1\nhurt bob 500\nas ann fire\nwait 1\nreport\nexpect players.bob.health == 100").unwrap();
}

#[test]
fn hits_count_by_body_part_and_a_pickaxe_is_rewound_too() {
    for (pitch, health) in [(0.3, 30), (-2.5, 60), (-6.0, 68)] {
        let mut lab = duel(sandbox(), 1, "50 0 0", "marksman_rifle", 10.0);
        lab.run(&format!("as ann look 0 {pitch}\nas ann fire\nwait 1\nreport\nexpect players.bob.health == {health}")).unwrap();
    }
    let mut lab = duel(sandbox(), 1, "250 0 0", "apple", 2.0);
    lab.run("as ann aim bob\nas bob move 1 0 sprint\nwait 0.45\nas ann swing\nwait 1\nreport\nexpect players.bob.health == 80").unwrap();
}

#[test]
fn a_shotgun_is_one_hit_and_an_assault_rifle_blooms_and_reloads() {
    let mut lab = duel(sandbox(), 1, "100 0 0", "shotgun", 2.5);
    lab.run("as ann aim bob\nas ann fire\nwait 1\nreport\nexpect players.ann.hits == 1\nexpect players.bob.health == 0").unwrap();

    let mut lab = duel(sandbox(), 1, "100 0 0", "assault_rifle", 40.0);
    let burst = "as ann fire\n".repeat(31);
    lab.run(&format!(
        "invulnerable bob\ngive ann rifle_round 12\nas ann aim bob\nwait 1\n{burst}wait 4.3"
    ))
    .unwrap();
    assert!(lab.realm().named("ann").unwrap().1.body.bloom_deg() > 3.0);
    let check = "expect players.ann.shots == 30\nexpect players.ann.hits < 15\nexpect players.ann.hits > 0\n\
                 expect players.ann.inventory.rifle_round == 0\nexpect refused == 0\nexpect players.ann.in_sync == true";
    lab.run(&format!("wait 3\nreport\n{check}")).unwrap();
}

#[test]
fn a_bullet_crosses_wooden_walls_slower_after_each_and_stops_in_metal() {
    let health_behind = |walls: &[&str]| {
        let mut lab = duel(sandbox(), 1, "100 0 0", "sniper_rifle", 30.0);
        let walls: String = (0..)
            .zip(walls)
            .map(|(z, it)| format!("place wall 0 0 {} north --material {it}\n", -z))
            .collect();
        let report = lab
            .run(&format!("{walls}as ann aim bob\nwait 1\nas ann fire\nwait 1\nreport"))
            .unwrap();
        assert!(lab.realm().scene().pieces().all(|(_, piece)| piece.damage > 0));
        report["players"]["bob"]["health"].as_u64().unwrap()
    };
    let healths = [0, 1, 2, 3].map(|count| health_behind(&["wood"; 3][..count]));
    assert!(healths.is_sorted_by(|a, b| a < b) && healths[3] < 100, "{healths:?}");
    assert_eq!(health_behind(&["wood", "metal"]), 100);
}

#[test]
fn a_bullet_meets_a_sprinter_where_the_shooter_saw_them() {
    let mut lab = duel(sandbox(), 1, "250 0 0", "heavy_rifle", 12.0);
    lab.run("as ann aim bob\nas bob move 1 0 sprint\nwait 0.6\nas ann fire\nwait 1\nreport\nexpect players.ann.hits == 1").unwrap();
}

#[test]
fn a_blast_reaches_the_nearest_point_of_a_piece_and_cover_blocks_it() {
    let blast = |cover: &str| {
        let mut lab = duel(sandbox(), 1, "100 0 0", "rocket_launcher", 20.0);
        // The rocket lands at (2, -15). That floor's edge is within 6 m of it, and its centre is not.
        let shot = format!(
            "place floor 0 0 -6\n{cover}\nas ann look 0 -5.377\nwait 1\nas ann fire\nwait 2\nreport"
        );
        let health = lab.run(&shot).unwrap()["players"]["bob"]["health"].as_u64().unwrap();
        let floor = lab.realm().scene().pieces().find(|(slot, _)| slot.cell.z == -6).unwrap().1;
        (health < 100, floor.damage > 0)
    };
    assert_eq!(blast(""), (true, true));
    assert_eq!(blast("place wall 0 0 -4 north --material metal"), (false, false));
}

#[test]
fn a_grenade_bounces_off_a_wall_and_an_arrow_drops() {
    let mut lab = duel(sandbox(), 1, "100 0 0", "grenade", 9.0);
    let check = "expect players.ann.inventory.grenade == 0\nexpect players.bob.health == 100\nexpect players.ann.health < 100";
    lab.run(&format!("fill 0 0 0 1 1 1\nwait 1\nas ann fire\nwait 2\nreport\nexpect projectiles == 1\nwait 2\nreport\n{check}")).unwrap();

    for (pitch, hits) in [(0.0, 0), (2.6, 1)] {
        let mut lab = duel(sandbox(), 1, "100 0 0", "bow", 60.0);
        lab.run(&format!(
            "as ann look 0 {pitch}\nas ann fire\nwait 2\nreport\nexpect players.ann.hits == {hits}"
        ))
        .unwrap();
    }
}

#[test]
fn death_leaves_the_backpack_on_a_body_and_the_player_comes_back() {
    for (drops, stored) in [(true, 7), (false, 0)] {
        let mut lab = duel(
            with(&format!("combat.drop_on_death = {drops}")),
            1,
            "100 0 0",
            "heavy_rifle",
            40.0,
        );
        let kill = "give bob gold 7\nas ann aim bob\nwait 1\nas ann fire\nwait 1\nas bob move 1 0\nwait 1\nreport\n\
                    expect players.bob.health == 0\nexpect players.bob.position.0 == 2";
        lab.run(&format!(
            "{kill}\nexpect stored.gold == {stored}\nexpect players.bob.inventory.gold == {}",
            7 - stored
        ))
        .unwrap();
        lab.run("as bob move 0 0\nwait 4\nreport\nexpect players.bob.health == 100\nexpect players.bob.position.2 > -13").unwrap();
        lab.run("wait 600\nreport\nexpect items.remains == 0\nexpect players.ann.in_sync == true")
            .unwrap();
    }
}

#[test]
fn a_long_fall_hurts_and_the_spawn_area_is_safe() {
    let mut lab = duel(sandbox(), 1, "50 0 0", "apple", 5.0);
    lab.run("teleport ann 0 9 0\nteleport bob 0 15 0\nwait 2\nreport\nexpect players.ann.health == 100\nexpect players.bob.health < 70").unwrap();

    for (game, z, hits) in
        [(sandbox(), 10, 0), (sandbox(), 20, 1), (with("combat.pvp = false"), 20, 0)]
    {
        let setup = format!(
            "join ann 0 24\njoin bob 0 {z}\nwait 2\ngive ann shotgun 1\nwait 1\nas ann hold shotgun\nas ann aim bob\nwait 1\nas ann fire\nwait 1"
        );
        Lab::rolling(game, 1)
            .run(&format!("{setup}\nreport\nexpect players.ann.hits == {hits}"))
            .unwrap();
    }
}

#[test]
fn a_consumable_takes_its_time_and_can_be_interrupted() {
    for (interruption, shield) in
        [("", 25), ("as ann jump", 0), ("as ann move 1 0 sprint", 0), ("as ann hold apple", 0)]
    {
        let mut lab = duel(sandbox(), 1, "200 20 2", "small_shield_potion", 5.0);
        let drink = format!(
            "give ann apple 1\nas ann fire\nwait 1.5\nreport\nexpect players.ann.shield == 0\n{interruption}\nwait 3\nreport"
        );
        let left = u8::from(shield == 0);
        lab.run(&format!("{drink}\nexpect players.ann.shield == {shield}\nexpect players.ann.inventory.small_shield_potion == {left}\nexpect refused == 0")).unwrap();
        lab.run(&format!(
            "hurt ann 40\nwait 1\nreport\nexpect players.ann.health == {}",
            60 + shield
        ))
        .unwrap();
    }
    let mut lab = duel(sandbox(), 1, "0 0 0", "bandage", 5.0);
    lab.run("hurt ann 30\nwait 1\nas ann fire\nwait 4\nreport\nexpect players.ann.health == 75")
        .unwrap();
}

#[test]
fn a_game_adds_an_ability_that_an_item_grants() {
    struct Pray;
    impl ItemAbility for Pray {
        const ID: &str = "pray";
        const EVENT: &str = "fire";

        fn check(_: &Cue, _: Stack, actor: &Actor, plan: &mut Plan) -> Result<(), Refusal> {
            if plan.channel(actor, Ticks(30), States::AIRBORNE)? {
                plan.spend(actor.scene.content().item_id("gold").unwrap(), 1)?;
                plan.shields = 10;
            }
            Ok(())
        }
    }
    let mut game = sandbox();
    game.add_item_ability::<Pray>()
        .add_content([ContentFile::new("mod", "item.lantern.abilities = [\"pray\"]")])
        .unwrap();
    let mut lab = duel(game, 1, "100 0 0", "lantern", 5.0);
    lab.run("give ann gold 2\nwait 1\nas ann fire\nwait 1\nas ann hold gold\nas ann fire\nwait 1\nreport\nexpect players.ann.shield == 10").unwrap();
}

/// Runs inputs on the server as a modified client could send them, and returns Bob's health after.
fn cheat(lab: &mut Lab, inputs: usize, from: u8, look: Look, ticks_ago: f64) -> u16 {
    lab.server().order(move |realm| {
        let cue =
            Cue::new(SlotIndex(from), look, Moment::from_ticks(realm.now().0 as f64 - ticks_ago));
        let actions = vec![realm.game().action(&Granted::<Fire>::new(cue))?; Input::MAX_ACTIONS];
        let input = Input {
            controls: Controls { hand: Hand::Slot(SlotIndex(0)), ..Controls::default() },
            actions,
        };
        let (id, _) = realm.named("ann").unwrap();
        (0..inputs).for_each(|_| realm.run_input(id, InputNumber(0), &input));
        Ok(())
    });
    lab.tick();
    lab.realm().named("bob").unwrap().1.health
}

#[test]
fn a_cheating_client_gains_nothing() {
    let chest = Look::from_radians(0.0, -0.04);
    let start = || duel(with("character.health = 10000"), 1, "50 0 0", "marksman_rifle", 10.0);
    assert_eq!(
        cheat(&mut start(), 20, 0, chest, 0.0),
        10_000 - 40,
        "80 pulls in a third of a second"
    );
    assert_eq!(
        cheat(&mut start(), 2000, 0, chest, 0.0),
        10_000 - 400,
        "more than the magazine holds"
    );

    let mut lab = start();
    lab.run("give ann heavy_rifle 1\nwait 1").unwrap();
    assert_eq!(cheat(&mut lab, 1, 1, chest, 0.0), 10_000, "a weapon that is not in hand");
    lab.run("as bob move 1 0\nwait 0.7").unwrap();
    assert_eq!(cheat(&mut lab, 1, 0, chest, 45.0), 10_000, "a moment before the latency allows");

    // A shot carries no position, so it leaves from the server's, which is behind this wall.
    let mut lab = start();
    lab.run("place wall 0 0 0 north\nwait 0").unwrap();
    assert_eq!(cheat(&mut lab, 1, 0, chest, 0.0), 10_000);
}

#[test]
fn fighting_bots_shoot_and_build_and_stay_in_sync() {
    let script = "link 60 10 0\nbots 12 48 fight\nwait 3\nreport\nwait 10\nreport\nexpect bots.shots >= 220\n\
                  expect bots.built >= 100\nexpect bots.mismatches == 0";
    Lab::flat(sandbox(), 1).run(script).unwrap();
}

#[test]
fn a_fast_clock_fires_no_faster() {
    let mut lab = duel(with("character.health = 10000"), 1, "50 0 0", "marksman_rifle", 10.0);
    let pulls = "as ann fire\n".repeat(10);
    // Six shots span five intervals of 0.4 s.
    lab.run(&format!(
        "as ann aim bob\nas ann clock 4\n{pulls}wait 2.2\nreport\nexpect players.bob.health >= 9760"
    ))
    .unwrap();
}

#[test]
fn a_bullet_hits_a_fleeing_target_once() {
    for step in 0..40 {
        let mut lab = duel(sandbox(), 1, "0 0 0", "heavy_rifle", 11.0 + step as f32 * 0.05);
        let chase = "invulnerable bob\nas ann aim bob\nas bob move 0 -1 sprint\nwait 0.5\nas ann fire\nwait 0.5";
        lab.run(&format!("{chase}\nreport\nexpect players.ann.hits == 1")).unwrap();
    }
}

#[test]
fn a_gun_cannot_be_swung_and_leaving_does_not_lift_the_safe_area() {
    let mut lab = duel(sandbox(), 1, "0 0 0", "marksman_rifle", 2.0);
    lab.run("as ann aim bob\nas ann fire\nas ann swing\nwait 1\nreport\nexpect players.bob.health == 60").unwrap();

    let throw = "join ann 15.5 0\njoin bob 18 0\nwait 1\ngive ann grenade 1\nwait 1\nas ann hold grenade\n\
                 as ann look 90 -80\nas ann fire\nwait 1\nleave ann\nwait 0.5\nreport\nexpect projectiles == 1\nwait 3\nreport";
    Lab::rolling(sandbox(), 1).run(&format!("{throw}\nexpect players.bob.health == 100")).unwrap();
}
