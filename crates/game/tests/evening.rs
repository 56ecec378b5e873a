//! A new island is played with real keys, from the first tree through a night's attack.
#![cfg(target_os = "linux")]

mod stage;

use ravelin::sim::glam::Vec3;
use ravelin::sim::movement::Hand;
use ravelin::sim::{Character, Realm, SlotIndex};
use ravelin::{Settings, sandbox};
use stage::{Stage, Window, with};

fn count(realm: &Realm, ann: &Character, item: &str) -> u32 {
    ann.inventory.count(realm.content().item_id(item).unwrap())
}

/// The mean of some rows of the middle half of a screenshot, from 0 to 255.
fn brightness(window: &Window, name: &str, rows: std::ops::Range<u32>) -> f32 {
    window.xdotool("sleep 1.5");
    let image = window.pixels(name);
    let pixels = Vec::from_iter(rows.flat_map(|y| (240..720).map(move |x| (x, y))));
    let sum: u32 = pixels.iter().flat_map(|&(x, y)| image.get_pixel(x, y).0).map(u32::from).sum();
    sum as f32 / (3 * pixels.len()) as f32
}

impl Stage {
    /// Finds a recipe by typing, as a player would, and makes it once.
    fn craft(&mut self, search: &str, item: &'static str) {
        self.window.xdotool(&format!(
            "key j sleep 1 mousemove 330 72 sleep 0.4 click 1 sleep 0.6 type {search}"
        ));
        self.window.xdotool("sleep 0.6 mousemove 260 150 sleep 0.4 click 1 sleep 0.5 mousemove 605 165 sleep 0.4 click 1");
        self.until(item, move |realm, ann| count(realm, ann, item) == 1);
        self.window.screenshot("evening-crafting");
        self.window.xdotool("key j sleep 1");
    }

    fn slot_of(&self, item: &'static str) -> u8 {
        let find = move |realm: &Realm| {
            let mut stacks = realm.named("ann").unwrap().1.inventory.stacks();
            stacks.find(|(_, stack)| realm.content()[stack.item].id == item).unwrap().0.0
        };
        self.host.with(move |server| find(server.realm())).unwrap()
    }
}

#[test]
fn she_crafts_claims_builds_lights_a_torch_and_beats_off_an_attack() {
    let game = with("raids = { nights_percent = 100, warning_s = 6 }\ncharacter.health = 600");
    let mut stage = Stage::new(game, Settings::island(1), [46.0, 2.0], &["--lag", "100"]);
    stage.command("give ann wood 200");
    stage.command("give ann stone 50");
    stage.craft("club", "club");
    stage.craft("torch", "pitch_torch");

    stage.face(0.0, -25.0);
    stage.window.xdotool("key --delay 300 n n n n n sleep 0.5");
    stage.window.screenshot("evening-works");
    stage.window.xdotool("mousedown 1 sleep 0.3 mouseup 1");
    stage.until("she has a claim", |realm, _| realm.world().markers().count() == 1);
    stage.face(180.0, -5.0);
    stage.window.xdotool("key z sleep 0.3 click 1 sleep 0.3 key f");
    stage.until("a wall stands", |realm, _| realm.scene().pieces().count() == 1);

    stage.face(90.0, -25.0);
    let by_day = brightness(&stage.window, "evening-day", 330..420);
    stage.command("time 3");
    let by_night = brightness(&stage.window, "evening-night", 330..420);
    stage.hold(stage.slot_of("pitch_torch") + 1);
    let by_torch = brightness(&stage.window, "evening-torch", 330..420);
    assert!(by_night < 0.5 * by_day && by_torch > 1.4 * by_night, "{by_day} {by_night} {by_torch}");

    // The wheel goes back from the torch to the club.
    stage.window.xdotool("click 4");
    let club = Hand::Slot(SlotIndex(stage.slot_of("club")));
    stage.until("she holds the club", move |_, ann| ann.body.hand == club);
    stage.command("time 21");
    stage.window.xdotool("sleep 2");
    stage.window.screenshot("evening-warning");
    let nearest = |stage: &Stage| {
        let feet = stage.ann().body.position;
        let all = stage
            .host
            .with(|server| Vec::from_iter(server.realm().monsters().map(|(_, _, at, _)| at)));
        all.unwrap()
            .into_iter()
            .filter(|at| at.distance(feet) < 4.0)
            .min_by_key(|at| (at.distance(feet) * 10.0) as u32)
    };
    stage.until("they have come", |_, ann| ann.health < ann.stats.health);
    stage.window.xdotool("mousedown 1");
    stage.window.snap("evening-attack");
    for _ in 0..200 {
        if stage.ann().statistic("raids_won") == 1 {
            return stage.window.screenshot("evening-won");
        }
        if let Some(monster) =
            nearest(&stage).filter(|at| at.distance(stage.ann().body.position) > 1.0)
        {
            stage.aim((monster + Vec3::Y * 0.6).into());
        }
        stage.window.xdotool("sleep 0.4");
    }
    panic!("the attack was never beaten off");
}

#[test]
fn the_use_key_finds_a_chest_beside_the_crosshair_and_one_key_empties_it() {
    let mut stage = Stage::new(sandbox(), Settings::flat(1), [2.0, 2.0], &["--lag", "100"]);
    stage
        .host
        .with(|server| {
            server.order(|realm| {
                let chest = realm.place_item("chest", Vec3::new(1.2, 0.0, 0.0), 0.0)?;
                realm.fill(chest, &[("apple", 3), ("gold", 4), ("sword", 1)])
            })
        })
        .unwrap();
    stage.window.xdotool("sleep 1 key e sleep 1.5");
    stage.window.screenshot("evening-chest");
    stage.window.xdotool("key r");
    stage.until("she has it all", |realm, ann| {
        ["apple", "gold", "sword"].map(|item| count(realm, ann, item)) == [3, 4, 1]
    });
}

#[test]
fn in_first_person_the_crosshair_is_on_her_eyes_own_line() {
    let game = with(
        "character.starting_items = { sniper_rifle = 1, sniper_round = 5 }\ncombat.safe_half_m = 0",
    );
    let mut stage = Stage::new(game, Settings::flat(1), [2.0, 2.0], &[]);
    stage.command("spawn brute 2 -40");
    stage.window.xdotool("key o");
    stage.hold(1);
    stage.face(0.0, -0.6);
    stage.window.screenshot("evening-first-person");
    stage.window.xdotool("mousedown 3 sleep 1");
    let scope = stage.window.pixels("evening-scope");
    assert_eq!(
        [scope.get_pixel(120, 200).0 == [0; 3], scope.get_pixel(420, 200).0 == [0; 3]],
        [true, false]
    );
    stage.window.xdotool("click 1");
    stage.until("it is hit", |realm, _| realm.monsters().all(|(.., health)| health < 420));
}

#[test]
fn the_menu_pauses_a_world_of_her_own() {
    let mut window = Window::open("960x540", &["--practice"]);
    let height_m = |window: &Window| {
        window.skip_stats();
        window.next_stats()["position"][1].as_f64().unwrap()
    };
    (0..3).for_each(|_| drop(window.next_stats()));
    window.xdotool("key Return sleep 0.7 type /teleport");
    window.xdotool("key space type player");
    window.xdotool(
        "key space 0 space 6 0 0 space 0 sleep 0.3 key Return sleep 0.7 key Escape sleep 1",
    );
    let paused_m = height_m(&window);
    window.xdotool("sleep 2");
    assert!(paused_m > 100.0 && height_m(&window) == paused_m, "{paused_m}");
    window.xdotool("key Escape");
    window.until("she falls on", |window| height_m(window) < paused_m - 50.0);
}
