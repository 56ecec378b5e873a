//! An island's water, nights, raids and goals, with real clients.

use ravelin_client::News;
use ravelin_lab::Lab;
use ravelin_sim::content::ContentFile;
use ravelin_sim::glam::Vec3;
use ravelin_sim::screens::{Ping, Pinged, Widget};
use ravelin_sim::world::{ChunkPos, Generator};
use ravelin_sim::{Realm, Team, sandbox};

const WATER_M: f32 = -4.0;
/// Monsters come only in raids, and claims are free and may be anywhere.
const QUIET: &str = "combat.safe_half_m = 0\nwork.claim_marker.cost = {}\nraids.warning_s = 3
monster.boar.weight = 0\nmonster.wolf.weight = 0\nmonster.goblin.weight = 0\nmonster.archer.weight = 0";

fn island(content: &str) -> Lab {
    let mut game = sandbox();
    game.add_content([ContentFile::new("quiet", QUIET), ContentFile::new("test", content)])
        .unwrap();
    Lab::island(game, 1)
}

#[track_caller]
fn run(lab: &mut Lab, lines: &str) {
    lab.run(lines).unwrap();
    assert_eq!(lab.server().take_faults(), [""; 0]);
}

/// The nearest point to the start that has deep water for 15 m around.
fn deep_water(lab: &Lab) -> [i32; 2] {
    let generator = lab.realm().world().generator();
    let points = (-50..50).flat_map(|x| (-50..50).map(move |z| [x * 20, z * 20]));
    let is_deep = |&[x, z]: &[i32; 2]| {
        [(-15, -15), (15, -15), (-15, 15), (15, 15)]
            .iter()
            .all(|(dx, dz)| generator.height_cm(x + dx, z + dz) < -800)
    };
    points.filter(is_deep).min_by_key(|[x, z]| x * x + z * z).unwrap()
}

fn widget(lab: &mut Lab, name: &str) -> Option<Widget> {
    let mut widgets = lab.session_mut("ann").unwrap().widgets();
    widgets.find(|&(known, _)| known == name).map(|(_, widget)| widget.clone())
}

fn hostile(lab: &Lab) -> usize {
    lab.realm()
        .characters()
        .filter(|(_, other)| other.monster.is_some() && !other.body.dead)
        .count()
}

/// `ann`, in her own claim.
fn at_home(content: &str) -> Lab {
    let mut lab = island(content);
    run(&mut lab, "join ann 2 2 \n wait 1 \n as ann lay claim_marker -4 2 \n wait 1");
    assert_eq!(lab.realm().world().markers().count(), 1);
    lab
}

#[test]
fn swimming_and_leaping_are_predicted_exactly() {
    let mut lab = island("");
    let [x, z] = deep_water(&lab);
    run(&mut lab, &format!("join ann {x} {z} \n as ann link 200 0 0 \n wait 8"));
    let before = lab.session_mut("ann").unwrap().counts().corrections;
    run(
        &mut lab,
        "as ann move 1 0 \n wait 1 \n as ann jump \n wait 2 \n as ann move 0 0 \n wait 2",
    );
    let ann = lab.session_mut("ann").unwrap();
    assert_eq!(ann.counts().corrections, before);
    assert!(
        ann.body().is_swimming(ann.scene().world())
            && ann.body().position.distance(Vec3::new(x as f32, WATER_M, z as f32)) > 6.0
    );
}

#[test]
fn a_hole_that_is_dug_below_the_water_is_swum_in_and_its_items_float() {
    let mut lab = island("terrain.max_slope_deg = 90");
    run(&mut lab, "join ann 2 2 \n wait 1 \n crater 2 2 12 9 \n wait 3");
    lab.server().order(|realm| realm.drop_item("apple", 1, Vec3::new(3.0, -8.0, 2.0)).map(drop));
    run(&mut lab, "wait 1");
    let ann = lab.session_mut("ann").unwrap();
    assert!(ann.body().is_swimming(ann.scene().world()));
    let near = ann.scene().items().map(|(pos, item)| item.position(ann.scene().world(), pos));
    assert_eq!(Vec::from_iter(near.filter(|at| at.length() < 12.0).map(|at| at.y)), [WATER_M]);
}

#[test]
fn a_wolf_swims_after_a_swimmer() {
    let mut lab = island("");
    let [x, z] = deep_water(&lab);
    run(&mut lab, &format!("join ann {x} {z} \n wait 8 \n spawn wolf {} {z} \n wait 12", x + 12));
    let ann = lab.realm().named("ann").unwrap().1;
    assert!(ann.health < 100 || ann.body.position.length() < 50.0, "{}", ann.health);
}

#[test]
fn no_bullet_goes_into_deep_water_or_comes_out_of_it() {
    let mut lab = island("");
    let [x, z] = deep_water(&lab);
    run(&mut lab, "wait 0.1");
    let (scene, content) = (lab.realm().scene(), lab.realm().content());
    let kind =
        content.weapon(content.item_id("sniper_rifle").unwrap()).unwrap().projectile.unwrap();
    let end_m = |from_m: f32, rising_mps: f32| {
        let position = Vec3::new(x as f32, from_m, z as f32);
        let mut bullet = ravelin_sim::weapons::Projectile {
            kind,
            position,
            velocity: Vec3::Y * rising_mps,
            age_s: 0.0,
        };
        let mut end_m = None;
        bullet.fly(
            scene,
            0.05,
            |ray, length_m| scene.raycast(ray, length_m),
            |_, impact| end_m = Some(impact.point.y.round()),
        );
        end_m
    };
    assert_eq!([end_m(0.0, -700.0), end_m(-7.0, 700.0)], [Some(-5.0), Some(-7.0)]);
}

#[test]
fn a_buggy_only_creeps_through_deep_water() {
    let mut lab = island("terrain.max_slope_deg = 90");
    run(&mut lab, "join ann 2 2 \n wait 1 \n vehicle buggy 4 2 \n wait 1 \n as ann use \n wait 1");
    let [x, z] = deep_water(&lab);
    lab.server().order(move |realm| {
        let ground_m = realm.world().ground(x as f32, z as f32);
        realm.named_mut("ann")?.body.position = Vec3::new(x as f32, ground_m + 1.0, z as f32);
        Ok(())
    });
    run(&mut lab, "wait 3 \n as ann drive 1 0 \n wait 3");
    let body = &lab.realm().named("ann").unwrap().1.body;
    assert!(body.vehicle().is_some() && (1.0..4.0).contains(&body.velocity.length()), "{body:?}");
}

#[test]
fn the_clock_is_the_same_on_the_client_and_outlasts_a_crash() {
    let mut lab = island("");
    run(&mut lab, "join ann \n wait 1 \n time 22 \n wait 25");
    let on_client = lab.session_mut("ann").unwrap().time_of_day();
    assert!(on_client.is_night() && (on_client.hour() - 22.5).abs() < 0.02, "{}", on_client.hour());
    lab.crash();
    assert!((22.3..22.6).contains(&lab.realm().time_of_day().hour()));
}

#[test]
fn content_can_stop_the_sun() {
    let mut lab = island("day = { length_s = 0, start_hour = 19 }");
    run(&mut lab, "wait 30");
    assert_eq!(lab.realm().time_of_day().hour(), 19.0);
}

#[test]
fn a_monster_sees_further_and_hits_harder_at_night() {
    let health_after = |hour, distance_m| {
        let mut lab = island("monster.wolf.interval_s = 60");
        run(
            &mut lab,
            &format!(
                "time {hour} \n join ann 0 0 \n wait 1 \n spawn wolf 0 {distance_m} \n wait 7"
            ),
        );
        lab.realm().named("ann").unwrap().1.health
    };
    assert_eq!([health_after(12, 10), health_after(23, 10)], [90, 88]);
    assert_eq!([health_after(12, 33), health_after(23, 33)], [100, 88]);
}

#[test]
fn a_raid_is_announced_breaks_into_a_hut_and_leaves_at_dawn() {
    let mut lab = at_home("raids.nights_percent = 100\ncharacter.health = 10000");
    for side in ["north", "east", "south", "west"] {
        run(&mut lab, &format!("place wall 0 0 0 {side}"));
    }
    run(&mut lab, "wait 30");
    assert_eq!(widget(&mut lab, "ravelin.raid.status"), None, "none comes by day");
    run(&mut lab, "time 21 \n wait 2");
    assert!(matches!(widget(&mut lab, "ravelin.raid.status"), Some(Widget::Countdown { .. })));
    assert_eq!(hostile(&lab), 0);
    run(&mut lab, "wait 6");
    assert_eq!((hostile(&lab), lab.realm().named("ann").unwrap().1.health), (2, 10_000));
    run(&mut lab, "wait 40");
    assert!(
        lab.realm().scene().pieces().count() < 4
            && lab.realm().named("ann").unwrap().1.health < 10_000
    );
    run(&mut lab, "time 6 \n wait 2");
    assert_eq!((hostile(&lab), widget(&mut lab, "ravelin.raid.status")), (0, None));
}

#[test]
fn a_raid_that_is_beaten_off_counts_and_is_the_last_of_its_night() {
    let mut lab = at_home("raids.nights_percent = 100");
    run(&mut lab, "time 21 \n wait 6");
    lab.server().order(|realm| {
        let monsters = realm.characters().filter(|(_, other)| other.monster.is_some());
        Vec::from_iter(monsters.map(|(id, _)| id)).into_iter().for_each(|id| realm.hurt(id, 5000));
        Ok(())
    });
    run(&mut lab, "wait 20");
    assert_eq!((hostile(&lab), lab.realm().named("ann").unwrap().1.statistic("raids_won")), (0, 1));
}

#[test]
fn raiders_leave_once_the_owner_has_died() {
    let mut lab = at_home("raids.nights_percent = 100");
    run(&mut lab, "time 21 \n wait 6");
    assert_eq!(hostile(&lab), 2);
    run(&mut lab, "hurt ann 900 \n wait 2");
    assert_eq!(hostile(&lab), 0);
}

#[test]
fn no_raid_comes_to_a_claim_whose_owner_is_away() {
    let mut lab = at_home("raids.nights_percent = 100");
    run(&mut lab, "join bob 2 2 \n teleport ann 60 20 0 \n time 21 \n wait 15");
    assert_eq!(hostile(&lab), 0);
}

#[test]
fn the_goals_lead_from_a_club_to_the_kings_lair() {
    let mut lab = island("");
    run(&mut lab, "join ann \n wait 3");
    assert_eq!(
        widget(&mut lab, "ravelin.goal"),
        Some(Widget::Text("Chop wood, and craft a club".into()))
    );
    run(&mut lab, "give ann club 1 \n wait 3");
    assert_eq!(
        widget(&mut lab, "ravelin.goal"),
        Some(Widget::Text("Build a shelter of five pieces".into()))
    );

    lab.server().order(|realm| realm.named_mut("ann").map(|ann| ann.count("island_goals", 7)));
    run(&mut lab, "invulnerable ann \n wait 2");
    let Some(Widget::Marker { position: lair, .. }) = widget(&mut lab, "ravelin.goal.lair") else {
        panic!()
    };
    assert!(lair.y > 50.0, "{lair}");
    run(&mut lab, &format!("teleport ann {} {} {} \n wait 5", lair.x, lair.y + 1.0, lair.z));
    lab.server().order(|realm| {
        let king = realm.content().monster_kind("mountain_king");
        let kings = Vec::from_iter(
            realm.characters().filter(|(_, other)| other.monster == king).map(|(id, _)| id),
        );
        assert_eq!(kings.len(), 1);
        realm.hurt(kings[0], 10_000);
        Ok(())
    });
    run(&mut lab, "wait 3");
    assert_eq!(widget(&mut lab, "ravelin.goal"), None);

    run(&mut lab, &format!("join bob {} {} \n wait 5 \n invulnerable bob", lair.x, lair.z));
    lab.server().order(|realm| realm.named_mut("bob").map(|bob| bob.count("island_goals", 8)));
    run(&mut lab, "wait 10");
    let king = lab.realm().content().monster_kind("mountain_king").unwrap();
    assert!(lab.realm().monsters().all(|(kind, ..)| kind != king), "he is back too soon");
}

#[test]
fn no_chest_near_the_start_holds_a_gun_and_far_ones_do() {
    let guns = |seed, centre: ChunkPos, rings| {
        let mut realm = Realm::new(sandbox(), Generator::Island { seed }, 1);
        centre.square(rings).for_each(|pos| _ = realm.world_mut().open(pos));
        let chests = Vec::from_iter(
            realm.scene().items().map(|(pos, _)| ravelin_sim::things::ThingId::from(pos)),
        );
        let stacks = chests.into_iter().flat_map(|chest| realm.contents(chest).unwrap());
        let is_gun =
            |id: &str| id.ends_with("rifle") || ["shotgun", "rocket_launcher"].contains(&id);
        stacks.filter(|stack| is_gun(&realm.content()[stack.item].id)).count()
    };
    assert_eq!((0..20).map(|seed| guns(seed, ChunkPos { x: 0, z: 0 }, 1)).sum::<usize>(), 0);
    assert!((0..4).map(|seed| guns(seed, ChunkPos { x: 0, z: 30 }, 5)).sum::<usize>() > 0);
}

#[test]
fn only_allies_get_a_ping_or_a_partys_line() {
    let mut lab = Lab::flat(sandbox(), 1);
    run(&mut lab, "join ann \n join bob \n join eve \n wait 1");
    lab.server().order(|realm| {
        ["ann", "bob"]
            .into_iter()
            .try_for_each(|name| realm.named_mut(name).map(|ally| ally.team = Some(Team(1))))
    });
    run(&mut lab, "wait 1");
    let ann = lab.session_mut("ann").unwrap();
    ann.send(&Ping(Vec3::X)).unwrap();
    ann.say("/p north");
    lab.wait(0.5);
    let heard = ["ann", "bob", "eve"].map(|name| {
        let is_ours = |news: &News| match news {
            News::Message(parcel) => parcel.read::<Pinged>().is_some(),
            News::Chat(_, text) => text.ends_with("north"),
            _ => false,
        };
        lab.seat_mut(name).unwrap().take_news().iter().filter(|news| is_ours(news)).count()
    });
    assert_eq!(heard, [2, 2, 0]);
}

#[test]
fn a_paused_server_stands_still_only_while_its_player_is_alone() {
    let mut lab = Lab::flat(sandbox(), 1);
    run(&mut lab, "join ann \n wait 1");
    lab.server().set_paused(true);
    let paused_at = lab.realm().now();
    lab.wait(1.0);
    assert_eq!(lab.realm().now(), paused_at);
    run(&mut lab, "join bob \n wait 1");
    assert!(lab.realm().now() > paused_at && lab.realm().players().count() == 2);
}
