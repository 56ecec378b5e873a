//! Craters: what they cost, who agrees on them, and their limits.

use ravelin_lab::{Lab, Link};
use ravelin_sim::content::ContentFile;
use ravelin_sim::glam::{Vec2, Vec3};
use ravelin_sim::world::{ChunkPos, Heights};
use ravelin_sim::{Game, Rng, World, sandbox};

fn with(content: &str) -> Game {
    let mut game = sandbox();
    game.add_content([ContentFile::new("test", content)]).unwrap();
    game
}

fn ground(lab: &Lab, x: f32, z: f32) -> f32 {
    lab.realm().world().ground(x, z)
}

fn steepest_cm(world: &World, reach: i32) -> i16 {
    let height = |x, z| world.vertex_cm(x, z).0;
    let vertices = (-reach..reach).flat_map(|z| (-reach..reach).map(move |x| (x, z)));
    let step = |(x, z)| {
        (height(x, z) - height(x + 1, z)).abs().max((height(x, z) - height(x, z + 1)).abs())
    };
    vertices.map(step).max().unwrap()
}

#[test]
fn a_crater_costs_at_most_24_bytes_for_each_chunk_that_it_touches() {
    let mut lab = Lab::flat(sandbox(), 1);
    lab.run("join ann -4010 4010\nwait 3\nreport").unwrap();
    for (crater, chunks) in
        [("-4000 4000 20 250", 1), ("-4032 4000 5 1", 2), ("-4032 4032 40 -200", 4)]
    {
        let report = lab.run(&format!("crater {crater}\nwait 0.5\nreport")).unwrap();
        let bytes = report["players"]["ann"]["world_bytes"].as_u64().unwrap();
        assert!((1..=24 * chunks).contains(&bytes), "{bytes} bytes for {crater}");
    }
}

#[test]
fn joining_after_10_000_craters_costs_at_most_twice_what_500_do() {
    let joining = |count| {
        let (mut lab, mut rng) = (Lab::flat(sandbox(), 1), Rng::new(7));
        let mut crater =
            |_| format!("crater {} {} 4 1\n", rng.between(-30.0, 30.0), rng.between(-30.0, 30.0));
        lab.run(&format!("{}wait 20", (0..count).map(&mut crater).collect::<String>())).unwrap();
        assert_eq!(lab.realm().backlog(), 0);
        let report = lab.run("join ann 0 0\nwait 3\nreport\nexpect players.ann.in_sync == true");
        report.unwrap()["players"]["ann"]["world_bytes"].as_u64().unwrap()
    };
    let (few, many) = (joining(500), joining(10_000));
    println!("500 craters: {few} bytes; 10,000: {many}");
    assert!(many <= 2 * few, "{many} bytes against {few}");
}

#[test]
fn random_craters_on_borders_leave_every_client_with_the_servers_heights() {
    for seed in 1..=12 {
        let mut lab =
            if seed % 2 == 0 { Lab::flat(sandbox(), seed) } else { Lab::rolling(sandbox(), seed) };
        let (mut rng, mut names) = (Rng::new(seed), Vec::new());
        lab.link = Link::new(150.0, 40.0, 8.0);
        for step in 0..200 {
            if step % 50 == 10 {
                names.push(format!("p{step}"));
                lab.join(
                    names[names.len() - 1].parse().unwrap(),
                    Some(Vec2::splat(rng.between(-60.0, 60.0))),
                );
            }
            let [x, z] = [(); 2]
                .map(|()| (rng.below(3) as f32 - 1.0) * 64.0 + rng.between(-4.0, 4.0).trunc());
            let (radius, depth) = (rng.between(0.5, 14.0), rng.between(-2.0, 4.0));
            lab.run(&format!("crater {x} {z} {radius} {depth}\nwait {}", rng.between(0.0, 0.05)))
                .unwrap();
        }
        lab.wait(6.0);
        for name in names {
            let session = lab.seat(&name).unwrap().session().unwrap();
            assert_eq!(session.counts().mismatches, 0, "seed {seed}");
            for pos in (ChunkPos { x: 0, z: 0 }).square(2) {
                let heights = session.scene().world().chunk(pos).unwrap().heights();
                // The server's last row and column are those of the next chunks.
                for (x, z) in
                    (0..Heights::SIDE.pow(2)).map(|it| (it % Heights::SIDE, it / Heights::SIDE))
                {
                    let served =
                        lab.realm().world().vertex_cm(pos.x * 64 + x as i32, pos.z * 64 + z as i32);
                    assert_eq!((heights.cm(x, z), heights.moved_cm(x, z)), served, "seed {seed}");
                }
            }
        }
    }
}

#[test]
fn close_craters_merge_and_under_a_budget_the_largest_go_first_and_none_is_lost() {
    let mut lab = Lab::flat(with("terrain.budget_m2 = 1"), 1);
    lab.run("crater 50 0 3 1\ncrater 0 0 5 1\ncrater 90 0 4 1\ncrater 0 0 5 2\nwait 0").unwrap();
    let depths = |lab: &Lab| [0.0, 90.0, 50.0].map(|x| -ground(lab, x, 0.0));
    assert_eq!(depths(&lab), [3.0, 0.0, 0.0]);
    lab.tick();
    assert_eq!(depths(&lab), [3.0, 1.0, 0.0]);
    lab.tick();
    assert_eq!(depths(&lab), [3.0, 1.0, 1.0]);
}

#[test]
fn locks_depth_and_slope_hold_however_much_is_dug() {
    let game = with("[terrain]\nlocked = [[2, -20, 20, 20]]\nmax_depth_m = 3\nmax_slope_deg = 40");
    let (mut lab, mut rng) = (Lab::new(game, ravelin_server::Settings::flat(1)), Rng::new(1));
    for _ in 0..400 {
        lab.run(&format!(
            "crater {} {} 3 2\nwait 0",
            rng.between(-12.0, 6.0),
            rng.between(-8.0, 8.0)
        ))
        .unwrap();
    }
    assert_eq!([2.0, 5.0].map(|x| ground(&lab, x, 0.0)), [0.0; 2]);
    assert_eq!(ground(&lab, -6.0, 0.0), -3.0);
    assert!(steepest_cm(lab.realm().world(), 30) <= 84);
    lab.run("report\ncrater 10 0 3 1\nwait 0\nreport\nexpect refused == 1").unwrap();
}

#[test]
fn rockets_heavy_rounds_and_the_shovel_dig_by_their_damage_and_the_grounds_hardness() {
    let dug = |content: &str, item: &str, verb: &str| {
        let mut lab = Lab::flat(with(content), 1);
        let script = "join ann 0 4\nwait 1\ninvulnerable ann\ngive ann ITEM 1\nwait 1\nas ann hold ITEM\nas ann look 0 -21.8";
        lab.run(&format!("{}\nas ann {verb}\nwait 2", script.replace("ITEM", item))).unwrap();
        [0.0, 2.0].map(|x| (-ground(&lab, x, 0.0) * 100.0).round())
    };
    let [centre, side] = dug("", "rocket_launcher", "fire");
    assert!((124.0..=126.0).contains(&centre) && side > 60.0, "{centre} {side}");
    assert!(
        (dug("weapon.rocket_launcher.piece_damage = 210", "rocket_launcher", "fire")[0] - 63.0)
            .abs()
            <= 1.0
    );
    assert_eq!(dug("terrain.meadow_hardness = 2", "rocket_launcher", "fire"), [centre, 0.0]);
    assert!(dug("", "heavy_rifle", "fire")[0] > 15.0);
    assert_eq!(dug("", "sniper_rifle", "fire"), [0.0; 2]);
    assert_eq!([dug("", "shovel", "fire")[0], dug("", "shovel", "alt")[0]], [35.0, -35.0]);
}

#[test]
fn a_tree_topples_and_an_item_on_a_falling_floor_settles() {
    let mut lab = Lab::rolling(sandbox(), 1);
    let trees = lab.realm().scene().scenery_near(Vec3::splat(20.0), Vec3::splat(60.0));
    let (plot, at) = trees.map(|it| (it.plot, it.level)).next().unwrap();
    lab.run(&format!("crater {} {} 5 0.3\nwait 0", at.x, at.z)).unwrap();
    assert!(lab.realm().scene().scenery(plot).is_some());
    lab.run(&format!("crater {} {} 5 1\nwait 0", at.x, at.z)).unwrap();
    assert!(lab.realm().scene().scenery(plot).is_none());

    let mut lab = Lab::flat(sandbox(), 1);
    let script = "place floor 0 0 0\njoin ann 2 3\nwait 1\ngive ann apple 1\nwait 1\nas ann drop apple 1\nwait 1
        crater 2 2 12 3\nwait 2\nreport\nexpect pieces == 0\nexpect players.ann.position.1 < -2.5";
    lab.run(script).unwrap();
    let (pos, apple) = lab.realm().scene().items().next().unwrap();
    assert!(apple.position(lab.realm().world(), pos).y < -2.5);
}

#[test]
fn filling_never_presses_a_player_through_a_roof() {
    let mut lab = Lab::flat(sandbox(), 1);
    let script = "place wall 0 0 0 north\nplace wall 0 0 0 east\nplace wall 0 0 0 south\nplace wall 0 0 0 west
        place floor 0 1 0\njoin ann 2 2\nwait 1\ngive ann shovel 1\nwait 1\nas ann hold shovel\nas ann look 0 -89";
    lab.run(&format!("{script}\n{}wait 14\nreport", "as ann alt\n".repeat(30))).unwrap();
    assert!((1.0..1.8).contains(&lab.realm().named("ann").unwrap().1.body.position.y));
}

#[test]
fn a_heap_of_craters_in_one_tick_digs_no_less_than_a_few() {
    let depth = |count| {
        let mut lab = Lab::new(sandbox(), ravelin_server::Settings::flat(1));
        lab.run(&format!("{}wait 2", "crater 0 0 2 1\n".repeat(count))).unwrap();
        -ground(&lab, 0.0, 0.0)
    };
    assert!(depth(150) >= depth(10) && depth(10) > 2.0);
}
