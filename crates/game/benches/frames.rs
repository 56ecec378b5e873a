//! The window's frame rate under Xvfb at 960 x 540, and its own work outside the renderer.

mod fighters;
#[path = "../tests/stage/mod.rs"]
mod stage;

use fighters::Fighters;
use ravelin::{Game, Settings, sandbox};
use stage::{Stage, with_art};
use std::sync::mpsc;

fn measure(stage: &Stage, scene: &str, seconds: usize, start: impl FnOnce()) {
    stage.window.skip_stats();
    stage.window.next_stats();
    start();
    let stats: Vec<_> = (0..seconds).map(|_| stage.window.next_stats()).collect();
    let all = |field: &'static str| stats.iter().map(move |it| it[field].as_f64().unwrap());
    let [fps, own_ms] =
        ["fps", "own_mean_ms"].map(|field| all(field).sum::<f64>() / seconds as f64);
    println!("| {scene} | {fps:.0} | {own_ms:.2} | {:.2} |", all("own_max_ms").fold(0.0, f64::max));
}

/// `--battles` measures only those, and `--art` only glTF models. `--art=DIR` takes a mod of your
/// own, with a monster `dummy` and an item `gem`.
fn main() {
    println!("| Scene | Frames a second | Own work, mean ms | Worst ms |\n|---|---|---|---|");
    let flag = std::env::args().find(|flag| flag.starts_with("--art"));
    let is_only_battles = std::env::args().any(|flag| flag == "--battles");
    if flag.is_none() {
        if !is_only_battles {
            sandbox_scenes();
        }
        battle_scene(100, 128.0);
        battle_scene(300, 256.0);
        battle_scene(500, 128.0);
    }
    if is_only_battles {
        return;
    }
    let game = match flag.as_ref().and_then(|flag| flag.strip_prefix("--art=")) {
        Some(dir) => {
            let mut game = sandbox();
            ravelin::add_content_dir(&mut game, dir.as_ref()).unwrap();
            game
        }
        None => with_art(),
    };
    art_scenes(&game);
}

/// The fighters are clients in this process, so they share its cores too.
fn battle_scene(count: u64, side_m: f32) {
    let game = stage::with(
        "character.starting_items = { marksman_rifle = 1, wood = 999 }
        weapon.marksman_rifle.magazine = 1000
        combat.safe_half_m = 0",
    );
    let stage = Stage::new(game.clone(), Settings::island(1), [2.0, 2.0], &[]);
    stage.command("invulnerable ann");
    let mut fighters = Fighters::join(&stage.host, &game, count, side_m);
    std::thread::scope(|scope| {
        let (_alive, dropped) = mpsc::channel();
        scope.spawn(move || fighters.fight_until(&dropped));
        stage.window.skip_stats();
        (0..10).for_each(|_| drop(stage.window.next_stats()));
        measure(&stage, &format!("Among {count} fighters in {side_m} m"), 10, || {});
        stage.window.screenshot(&format!("battle-{count}"));
    });
}

fn art_scenes(game: &Game) {
    for (monster, scene) in
        [("goblin", "100 monsters made of parts"), ("dummy", "100 animated glTF monsters")]
    {
        let mut stage = Stage::new(game.clone(), Settings::flat(1), [0.0, 0.0], &[]);
        stage.command("invulnerable ann");
        for index in 0..100 {
            stage.command(&format!(
                "spawn {monster} {} {}",
                index % 10 * 2 - 9,
                -22 - index / 10 * 2
            ));
        }
        stage.face(0.0, -5.0);
        (0..3).for_each(|_| drop(stage.window.next_stats()));
        measure(&stage, scene, 8, || {});
        stage.window.screenshot(&format!("crowd-{monster}"));
    }
    let mut stage = Stage::new(game.clone(), Settings::rolling(1), [0.0, 0.0], &[]);
    stage.command("scatter gem 50000 180");
    stage.face(30.0, -12.0);
    (0..8).for_each(|_| drop(stage.window.next_stats()));
    measure(&stage, "Among 50,000 glTF items", 5, || {});
    stage.window.screenshot("gems");
}

fn sandbox_scenes() {
    let mut stage = Stage::new(sandbox(), Settings::island(1), [2.0, 2.0], &[]);
    (0..4).for_each(|_| drop(stage.window.next_stats()));
    measure(&stage, "The island", 5, || {});
    stage.command("time 23");
    stage.command("scatter lantern 6 20");
    measure(&stage, "At night, among six lanterns", 5, || {});
    drop(stage);

    stage = Stage::new(sandbox(), Settings::rolling(1), [2.0, 2.0], &[]);
    measure(&stage, "Rolling hills", 5, || {});

    stage.command("fill -1 0 -1 3 2 3");
    measure(&stage, "Inside a fort of 66 pieces", 5, || {});
    stage.window.screenshot("fort");
    drop(stage);

    stage = Stage::new(sandbox(), Settings::flat(1), [2.0, 110.0], &[]);
    stage.command("place wall 0 0 0 north");
    stage.command("fill -2 1 -2 5 60 5");
    stage.face(0.0, 27.0);
    (0..4).for_each(|_| drop(stage.window.next_stats()));
    measure(&stage, "A tower of 5,100 pieces", 5, || {});
    measure(&stage, "The tower falls", 4, || stage.command("remove wall 0 0 0 north"));

    stage.command("place wall 0 0 0 north");
    stage.command("fill -2 1 -2 5 60 5");
    (0..4).for_each(|_| drop(stage.window.next_stats()));
    stage.command("remove wall 0 0 0 north");
    stage.window.screenshot("collapse");
    drop(stage);

    stage = Stage::new(sandbox(), Settings::rolling(1), [0.0, 0.0], &[]);
    for item in ["apple", "bread", "health_potion", "amethyst", "wood"] {
        stage.command(&format!("scatter {item} 10000 180"));
    }
    stage.face(30.0, -12.0);
    (0..8).for_each(|_| drop(stage.window.next_stats()));
    measure(&stage, "Among 50,000 items", 5, || {});
    stage.window.screenshot("items");
    stage.face(30.0, -40.0);
    let run = "keydown w key --delay 200 --repeat 40 e keyup w";
    measure(&stage, "Running through them, and taking some", 8, || stage.window.xdotool(run));
}
