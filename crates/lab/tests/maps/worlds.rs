//! Worlds that start from a map.

use super::*;
use ravelin_sim::Realm;
use ravelin_sim::console::Order;
use ravelin_sim::maps::Property;
use ravelin_sim::scenery::Plot;
use ravelin_sim::zones::Area;
use std::sync::mpsc;

const DISPOSABLE: &str =
    "world.disposable = true\nmonster.smith = { name = \"Smith\", peaceful = true }";
const LASTING: &str = "monster.smith = { name = \"Smith\", peaceful = true }";
const ARENA: &str = r#"land flat bare
zone arena rectangle 24 24 20 20 --no-digging {"rounds": 3}
point spawn 30 30 --turn 90 {"team": "red"}
character smith 26 26
scenery oak 36 20
prop crate 22 22 --y 3.1
placed chest 21 21 --holds gold 9
item apple 30 10 --count 2
wall 5 0 5 north wood
floor 5 1 5 wood
floor 9 4 9 wood
raise 10 10 250
"#;

fn world(content: &str, lines: &str) -> Lab {
    let mut lab = lab_of(game_with(content, Some(map(lines))));
    holds(&mut lab, "join ann \n wait 2");
    lab
}

fn order(lab: &mut Lab, code: fn(&mut Realm) -> Result<(), ravelin_sim::Refusal>) {
    lab.server().order(move |realm| {
        code(realm).unwrap();
        Ok(())
    });
    lab.wait(2.0);
}

#[track_caller]
fn assert_is_the_arena(lab: &mut Lab) {
    holds(
        lab,
        "report \n expect pieces == 2 \n expect stored.gold == 9 \n expect monsters.0.position.0 == 26",
    );
    assert_eq!(lab.realm().monsters().count(), 1);
    assert_in_sync(lab, "ann");
    let ann = session(lab, "ann");
    assert!(!ann.zones().allowed(ground(24.0, 24.0)).digging);
    let scene = ann.scene();
    assert_eq!(scene.world().vertex_cm(10, 10), (250, 0), "it is the land, and not a heap on that");
    assert_eq!(
        scene.scenery(Plot::under(ground(36.0, 20.0))).map(|tree| (&*tree.kind.id, tree.damage)),
        Some(("oak", 0))
    );
    assert_eq!(
        Vec::from_iter(scene.props().map(|placed| placed.pose.position())),
        [Vec3::new(22.0, 3.1, 22.0)]
    );
    assert_eq!(scene.items().count(), 2);
}

fn wreck(lab: &mut Lab) {
    holds(
        lab,
        "invulnerable ann \n remove wall 5 0 5 north \n place wall 6 0 8 north \n blast 36 1 20 4 9000 \n blast 22 1 22 3 9000 \n crater 10 10 4 2 \n wait 4",
    );
    assert!(lab.realm().scene().scenery(Plot::under(ground(36.0, 20.0))).is_none());
}

#[test]
fn a_world_starts_as_its_map_says_and_is_the_same_after_a_crash() {
    let mut lab = world(LASTING, ARENA);
    assert_is_the_arena(&mut lab);
    assert_eq!(session(&mut lab, "ann").body().position, ground(30.0, 30.0));
    holds(&mut lab, "crash \n join ann \n wait 2");
    assert_is_the_arena(&mut lab);
}

#[test]
fn a_game_reads_points_and_properties() {
    let lab = world(LASTING, ARENA);
    let [spawn] = &lab.realm().points("spawn")[..] else { panic!() };
    assert_eq!((spawn.position, spawn.radians.to_degrees().round()), (ground(30.0, 30.0), 90.0));
    assert_eq!(spawn.properties.get("team"), Some(Property::Text("red")));
    assert_eq!(
        lab.realm().zone_properties("arena").unwrap().get("rounds"),
        Some(Property::Number(3.0))
    );
    assert!(
        lab.realm().points("other").is_empty() && lab.realm().zone_properties("other").is_none()
    );
}

#[test]
fn a_maps_loose_items_do_not_expire() {
    let mut lab = world("items.lifetime_s = 2", "land flat bare\nitem apple 30 10");
    holds(&mut lab, "wait 6");
    assert_eq!(lab.realm().scene().items().count(), 1);
}

#[test]
fn a_reset_returns_to_the_map() {
    let mut lab = world(DISPOSABLE, ARENA);
    wreck(&mut lab);
    order(&mut lab, Realm::reset);
    assert_is_the_arena(&mut lab);
    holds(&mut lab, "crash \n join ann \n wait 2");
    assert_is_the_arena(&mut lab);
}

#[test]
fn a_zones_reset_returns_to_the_map_however_often() {
    let mut lab = world(LASTING, ARENA);
    wreck(&mut lab);
    for _ in 0..2 {
        order(&mut lab, |realm| realm.reset_zone("arena"));
        assert_is_the_arena(&mut lab);
    }
}

#[test]
fn a_lasting_world_keeps_the_map_that_it_was_made_from() {
    let mut lab = world(LASTING, ARENA);
    holds(&mut lab, "blast 36 1 20 4 9000 \n wait 3");
    for other in [Some(map("land rolling 5\nwall 0 0 0 north wood\npoint spawn -9 -9")), None] {
        let game = game_with(LASTING, other);
        lab.server().reload(game.clone()).unwrap();
        lab.wait(2.0);
        lab.crash_into(game);
        holds(&mut lab, "join ann \n wait 2 \n report \n expect pieces == 2");
        assert!(
            lab.realm().scene().scenery(Plot::under(ground(36.0, 20.0))).is_none(),
            "it stays felled"
        );
        assert_eq!(lab.realm().points("spawn")[0].position, ground(30.0, 30.0));
    }
    order(&mut lab, |realm| realm.reset_zone("arena"));
    assert_is_the_arena(&mut lab);
}

#[test]
fn a_lasting_world_from_a_seed_takes_no_map_later() {
    let mut lab = lab_of(game_with(LASTING, None));
    holds(&mut lab, "wait 2");
    let height_m = lab.realm().world().ground(300.0, 300.0);
    lab.crash_into(game_with(LASTING, Some(map(ARENA))));
    holds(&mut lab, "report \n expect pieces == 0");
    assert_eq!(lab.realm().world().ground(300.0, 300.0), height_m);
}

#[test]
fn a_disposable_world_follows_its_map_at_a_reload_and_at_a_start() {
    let hills = "land rolling 5\nwall 0 0 0 north wood";
    let mut lab = world(DISPOSABLE, hills);
    lab.server().reload(game_with(DISPOSABLE, Some(map(ARENA)))).unwrap();
    lab.wait(2.0);
    assert_is_the_arena(&mut lab);
    holds(&mut lab, "crash \n join ann \n wait 2");
    assert_is_the_arena(&mut lab);
    for _ in 0..2 {
        lab.crash_into(game_with(DISPOSABLE, Some(map(hills))));
        holds(&mut lab, "join ann \n wait 2 \n report \n expect pieces == 1");
        assert_ne!(session(&mut lab, "ann").scene().world().ground(60.0, 60.0), 0.0);
    }
}

#[test]
fn a_maps_den_wakes_on_its_floor_between_its_walls() {
    let room = "land flat bare\nwall 20 0 0 north stone\nfloor 20 1 0 stone\nden wolf 82 2 --y 3.1 --count 2 --level 7";
    let lab = world("", room);
    let wolves =
        Vec::from_iter(lab.realm().monsters().map(|(_, level, at, _)| (level, at.y > 3.0)));
    assert_eq!(wolves, [(7, true); 2]);
}

#[test]
fn an_export_has_what_was_built_dug_and_felled_even_where_nobody_is() {
    let mut lab = world(LASTING, ARENA);
    holds(
        &mut lab,
        "invulnerable ann \n place wall 6 0 8 north \n place wall 30 0 30 north \n blast 36 1 20 2 9000 \n crater 60 10 4 2 \n wait 3 \n crash",
    );
    assert!(lab.realm().world().shelved().count() > 0);
    let (sender, exported) = mpsc::channel();
    let export = Order::export(Area::rectangle(32.0, 32.0, 40.0, 40.0), move |map| {
        sender.send(map).unwrap()
    });
    lab.server().add_order(export, Box::new(|outcome| assert_eq!(outcome.as_deref(), Ok("ok"))));
    lab.wait(1.0);
    let exported = exported.try_recv().unwrap();
    let text = exported.to_string();
    for line in [
        "wall 6 0 8 north wood",
        "--holds gold 9",
        "character smith 26 26",
        "point spawn 30 30",
        "zone arena",
        "{\"rounds\": 3}",
    ] {
        assert!(text.contains(line), "{line} in {text}");
    }
    assert!(!text.contains("wall 30") && !text.contains("oak"), "{text}");
    assert_eq!(exported.height_cm(60, 10), lab.realm().world().vertex_cm(60, 10).0);
    assert!(exported.height_cm(60, 10) < -100);
    assert_eq!(Map::read(&text, || unreachable!()), Ok(exported));
}
