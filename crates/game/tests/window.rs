//! Plays the real window with real key and mouse events, and checks the server's state.
//! Screenshots go to the `tmp` folder of Cargo's target folder.
#![cfg(target_os = "linux")]

mod stage;

use ravelin::sim::building::{Cell, Part, Slot};
use ravelin::sim::glam::Vec3;
use ravelin::sim::props::Placed;
use ravelin::sim::{SlotIndex, World};
use ravelin::{Realm, Settings, sandbox};
use stage::{Bot, Stage, Window, scratch, with};

const WALL: Slot = Slot { cell: Cell::ZERO, part: Part::NorthWall };

const KIT: &str = "character.starting_items = { wood = 500, stone = 250 }";

fn pieces(realm: &Realm) -> usize {
    realm.scene().pieces().count()
}

fn wall_shape(realm: &Realm) -> &str {
    realm.scene().piece(WALL).map_or("none", |piece| &realm.content()[piece.shape].id)
}

#[test]
fn walk_build_a_wall_and_a_ramp_and_break_the_support() {
    let mut stage = Stage::new(with(KIT), Settings::rolling(1), [2.0, 9.0], &["--lag", "100"]);
    stage.window.xdotool("key F3 keydown w");
    stage.until("she walks", |_, ann| ann.body.position.z < 6.0);
    stage.window.xdotool("keyup w");
    stage.until("she stops", |_, ann| ann.body.velocity.length() == 0.0);
    stage.command("teleport ann 2 0 1.5");
    stage.window.xdotool("key z");
    stage.window.screenshot("wall-ghost");
    stage.window.xdotool("click 1");
    stage.until("a wall stands", |realm, _| wall_shape(realm) == "wall");

    stage.face(0.0, 48.0);
    stage.window.xdotool("key c click 3 click 1");
    let ramp = Slot { cell: Cell::new(0, 1, -1), part: Part::Inside };
    stage.until("a stone ramp rests on it", move |realm, ann| {
        let stone = ann.inventory.count(realm.content().item_id("stone").unwrap());
        realm.scene().piece(ramp).is_some() && stone == 240
    });
    stage.window.screenshot("ramp");

    stage.face(0.0, 10.0);
    stage.window.xdotool("key f click 1");
    stage.until("the wall is damaged", |realm, _| realm.scene().piece(WALL).unwrap().damage > 0);
    stage.window.screenshot("damage");
    stage.window.xdotool("mousedown 1");
    stage.until("both are gone", |realm, _| pieces(realm) == 0);
}

#[test]
fn edit_a_door_walk_through_it_and_reset_it_with_the_wheel() {
    let mut stage = Stage::new(with(KIT), Settings::rolling(1), [2.0, 3.0], &["--lag", "200"]);
    stage.window.xdotool("key z click 1 key f");
    stage.until("a wall stands", |realm, _| wall_shape(realm) == "wall");
    stage.aim([2.0, 0.5, 0.0]);
    stage.window.xdotool("key g mousedown 1");
    stage.window.screenshot("edit-invalid");
    stage.aim([2.0, 1.5, 0.0]);
    stage.window.xdotool("mouseup 1");
    stage.face(0.0, 0.0);
    stage.window.screenshot("edit-door");
    stage.window.xdotool("key g keydown w");
    stage.until("she is through", |realm, ann| {
        wall_shape(realm) == "centre_door" && ann.body.position.z < -1.0
    });
    stage.window.xdotool("keyup w");
    stage.until("she stops", |_, ann| ann.body.velocity.length() == 0.0);

    stage.command("teleport ann 4 0 -5");
    stage.aim([1.0, 1.5, 0.0]);
    stage.window.screenshot("door");
    stage.window.xdotool("click 5");
    stage.until("the wall is whole", |realm, _| wall_shape(realm) == "wall");
}

#[test]
fn shoot_a_bot_through_a_wall_and_fire_a_rocket() {
    let game = with(
        "character.starting_items = { assault_rifle = 1, rocket_launcher = 1, sniper_rifle = 1 }",
    );
    let mut stage = Stage::new(game, Settings::rolling(1), [22.0, 14.0], &["--lag", "150"]);
    let bot = Bot::start(&stage, [22.0, 2.0]);
    let health = |realm: &Realm| realm.named("bot").map_or(0, |(_, bot)| bot.health);
    stage.until("the bot is there", move |realm, _| health(realm) == 100);
    stage.hold(1);
    stage.aim([22.0, 1.1, 2.0]);
    stage.window.xdotool("key F4 sleep 0.6 mousedown 3 sleep 0.6 click 1");
    stage.until("it is hit", move |realm, _| health(realm) < 100);
    stage.window.screenshot("hit");
    stage.window.xdotool("mouseup 3");

    stage.command("place wall 5 0 0 south");
    stage.command("hurt bot 20");
    stage.window.xdotool("key 3 sleep 1 click 1");
    stage.until("it is killed through the wall", move |realm, _| health(realm) == 0);
    stage.window.screenshot("kill");

    stage.window.xdotool("key F4 key 2 sleep 1 click 1");
    stage.until("the wall is blown down", |realm, _| pieces(realm) == 0);
    stage.window.xdotool("sleep 0.1");
    stage.window.snap("rocket");
    drop(bot);
}

#[test]
fn dig_under_a_tower_breach_a_ruin_and_drag_a_row_of_sandbags() {
    let game = with(
        "character.starting_items = { shovel = 1, rocket_launcher = 1, hammer = 1, stone = 100 }",
    );
    let mut stage = Stage::new(game, Settings::rolling(1), [2.0, 3.5], &["--lag", "100"]);
    stage.command("invulnerable ann");
    (0..4).for_each(|level| stage.command(&format!("place wall 0 {level} 0 north")));
    stage.hold(1);
    for x in [0.6, 3.4] {
        stage.aim([x, 0.0, 0.3]);
        stage.window.xdotool("sleep 0.5 click 1");
        stage.until("the shovel bites", move |realm, _| realm.world().ground(x, 0.0) < -0.2);
        stage.window.screenshot(if x < 2.0 { "dig" } else { "dug" });
        stage.until("it falls only when both ends are dug", move |realm, _| {
            pieces(realm) == if x < 2.0 { 4 } else { 0 }
        });
    }

    stage.command("ruin keep -12 0");
    stage.command("teleport ann 4 0 9");
    stage.aim([-8.5, 1.0, 1.5]);
    stage.window.screenshot("ruin");
    stage.window.xdotool("key 2 sleep 1 click 1");
    let debris = |realm: &Realm| {
        let loose = |it: &&Placed| !it.prop.rooted && !it.prop.fragments.is_whole();
        realm.scene().props().filter(loose).map(|it| it.prop.moving).collect::<Vec<_>>()
    };
    stage.until("debris flies", move |realm, _| !debris(realm).is_empty());
    stage.window.snap("breaching");
    stage.until("it rests", move |realm, _| !debris(realm).contains(&true));
    stage.command("teleport ann -1 0 4");
    stage.aim([-8.5, 1.5, 1.0]);
    stage.window.screenshot("breach");

    stage.command("teleport ann 2 0 8");
    stage.aim([-2.0, 0.0, 1.5]);
    stage.window.xdotool("key n sleep 0.3 mousedown 1 sleep 0.3");
    stage.aim([6.0, 0.0, 1.5]);
    stage.window.screenshot("row-ghost");
    stage.window.xdotool("mouseup 1");
    let stages = |realm: &Realm| {
        let kind = realm.content().prop_kind("sandbags").unwrap();
        let row = realm.scene().props().filter(|it| it.prop.kind == kind);
        row.map(|it| realm.content()[kind].stage(it.prop.damage)).collect::<Vec<_>>()
    };
    stage.until("five sites are laid", move |realm, _| stages(realm) == [0; 5]);
    stage.command("teleport ann 2 0 5");
    stage.hold(3);
    stage.aim([2.0, 0.1, 1.5]);
    stage.window.xdotool("sleep 0.3 mousedown 1");
    stage.until("one is finished", move |realm, _| stages(realm).contains(&2));
    stage.window.xdotool("mouseup 1");
    stage.window.screenshot("sandbags");
}

fn carries(realm: &Realm, slot: u8, id: &str) -> bool {
    let stack = realm.named("ann").and_then(|(_, ann)| ann.inventory.get(SlotIndex(slot)));
    stack.is_some_and(|stack| realm.content()[stack.item].id == id)
}

#[test]
fn chop_a_tree_pick_up_an_item_drag_it_and_store_it() {
    let world = World::new(sandbox().content().clone(), Settings::rolling(1).generator);
    let oaks = world
        .scene()
        .scenery_near(Vec3::splat(-99.0), Vec3::splat(99.0))
        .filter(|it| it.kind.id == "oak");
    let oak = oaks.min_by_key(|it| it.level.length() as u32).unwrap();
    let (plot, foot) = (oak.plot, oak.position(&world));
    let game =
        with("character.starting_items = { apple = 3, chest = 1, stone_axe = 1, wood = 500 }");
    let mut stage =
        Stage::new(game, Settings::rolling(1), [foot.x, foot.z + 2.4], &["--lag", "100"]);
    stage.hold(3);
    stage.aim((foot + Vec3::Y * 1.4).into());
    stage.window.xdotool("click 1");
    stage.window.screenshot("tree");
    stage.window.xdotool("mousedown 1");
    stage.until("the tree is felled for its wood", move |realm, ann| {
        let wood = ann.inventory.count(realm.content().item_id("wood").unwrap());
        realm.scene().scenery(plot).is_none() && wood == 560
    });
    stage.window.xdotool("mouseup 1");

    stage.command("teleport ann 0 0 2.2");
    stage.command("scatter elixir 1 0");
    stage.aim([0.0, 0.2, 0.0]);
    stage.window.screenshot("item");
    stage.window.xdotool("key e");
    stage.until("it is in the hotbar", |realm, _| carries(realm, 3, "elixir"));
    for item in
        ["iron_helmet 1", "swift_boots 1", "amethyst 12", "stew 2", "golden_pick 1", "lantern 3"]
    {
        stage.command(&format!("give ann {item}"));
    }
    stage.window.xdotool("key Tab sleep 1 mousemove 524 380 mousedown 1 sleep 0.3 mousemove 570 310 sleep 0.3 mouseup 1");
    stage.until("it is in the last slot", |realm, _| {
        carries(realm, 29, "elixir") && !carries(realm, 3, "elixir")
    });
    stage.window.screenshot("inventory");

    stage.window.xdotool("key Tab sleep 0.5 key 2");
    stage.window.screenshot("chest-ghost");
    stage.window.xdotool("click 1");
    // The ruins have chests of their own.
    let near = |realm: &Realm| -> Vec<_> {
        let scene = realm.scene();
        let near = scene.items().filter(|it| it.0.level().length() < 10.0);
        near.map(|(pos, _)| scene.stored(pos, 0).map(|it| it.item)).collect()
    };
    stage.until("the chest is placed", move |realm, _| near(realm) == [None]);
    stage.window.xdotool(
        "key e sleep 1 mousemove 570 310 keydown shift sleep 0.3 click 1 sleep 0.3 keyup shift",
    );
    stage.until("it is in the chest", move |realm, _| {
        near(realm) == [realm.content().item_id("elixir")]
    });
    stage.window.screenshot("chest");
}

#[test]
fn local_play_reloads_a_changed_content_file() {
    std::fs::create_dir_all(scratch("live-mod")).unwrap();
    let write = |text: &str| std::fs::write(scratch("live-mod/mod.toml"), text).unwrap();
    write("character.walk_mps = 6");
    let window =
        Window::open("960x540", &["--play", "--content", scratch("live-mod").to_str().unwrap()]);
    window.next_stats();
    write("character.walk_mps = -6");
    window.screenshot("reload-mistake");
    write("item.apple.colour = \"#20ff20\"\nscenery.oak.colour = \"#e07820\"");
    window.await_line("content reloaded");
    window.next_stats();
    window.next_stats();
    window.screenshot("reloaded");
}

#[test]
fn it_plays_on_wayland_with_no_x11() {
    use std::io::{BufRead, BufReader};
    use std::process::{Command, Stdio};
    let _turn = stage::take_turn();
    let runtime = scratch("wayland");
    let _ = std::fs::remove_dir_all(&runtime);
    std::fs::create_dir_all(&runtime).unwrap();
    let mut weston = Command::new("weston");
    weston
        .args(["--backend=headless-backend.so", "--socket=test", "--no-config"])
        .env("XDG_RUNTIME_DIR", &runtime);
    let _weston =
        stage::Process(weston.stderr(Stdio::null()).spawn().expect("this test needs Weston"));
    let has_socket = |_| {
        std::thread::sleep(std::time::Duration::from_millis(50));
        runtime.join("test").exists()
    };
    assert!((0..600).any(has_socket));

    let mut game = Command::new(env!("CARGO_BIN_EXE_ravelin-game"));
    game.args(["--practice", "--stats", "--size", "320x240", "--settings"])
        .arg(runtime.join("settings.toml"));
    game.env_remove("DISPLAY").env("WAYLAND_DISPLAY", "test").env("XDG_RUNTIME_DIR", &runtime);
    let mut game = stage::Process(game.stdout(Stdio::piped()).spawn().unwrap());
    let mut lines =
        BufReader::new(game.0.stdout.take().unwrap()).lines().map_while(Result::ok).take(60);
    assert!(lines.any(|line| line.contains("\"playing\":true")));
}

#[test]
fn a_key_is_rebound_in_the_menu_and_saved_and_a_hint_is_learnt() {
    let mut stage = Stage::new(sandbox(), Settings::flat(1), [2.0, 2.0], &[]);
    stage.window.xdotool("key Escape sleep 1 mousemove 150 150 sleep 0.5 click 1 sleep 0.5 mousemove 485 83 sleep 0.5 click 1 sleep 1 key u");
    stage.window.screenshot("menu");
    let saved = || std::fs::read_to_string(scratch("settings.toml")).unwrap_or_default();
    stage.window.until("it is saved", |_| saved().contains("forward = [\"KeyW\", \"KeyU\"]"));
    stage.window.xdotool("key Escape keydown u");
    stage.until("she walks", |_, ann| ann.body.velocity.length() > 4.0);
    stage.window.until("the hint has done its job", |_| saved().contains("learnt = [\"move\"]"));
}

#[test]
fn practice_hosts_itself_and_the_shape_viewer_opens() {
    let practice = Window::open("960x540", &["--practice", "--graphics", "high"]);
    (0..3).for_each(|_| assert!(practice.next_stats()["fps"].as_f64() > Some(0.0)));
    practice.skip_stats();
    practice.screenshot("practice");
    drop(practice);

    let viewer = Window::open("1600x900", &["--shapes"]);
    viewer.xdotool("sleep 4 mousemove 84 136 sleep 0.5 click 1");
    viewer.screenshot("shape");
    viewer.xdotool("mousemove 84 240 sleep 0.5 click 1");
    viewer.screenshot("shapes");
    let [one, all] = ["shape.png", "shapes.png"].map(|name| std::fs::read(scratch(name)).unwrap());
    assert!(
        all.len() > 2 * one.len(),
        "the sheet of every shape has much more in it than one shape"
    );
}

#[test]
fn without_a_display_it_points_to_serve() {
    let mut game = std::process::Command::new(env!("CARGO_BIN_EXE_ravelin-game"));
    let output = game.env_remove("DISPLAY").output().unwrap();
    assert!(
        !output.status.success()
            && String::from_utf8_lossy(&output.stderr).contains("ravelin serve")
    );
}
