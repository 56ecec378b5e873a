//! The built-in games, from the title screen, with real keys.
#![cfg(target_os = "linux")]

mod stage;

use stage::{Window, scratch};

/// Chooses a game by its number, and waits until the player is in it.
fn start(number: u8, id: &str) -> Window {
    let mut window = Window::open("960x540", &[]);
    let folder = scratch("own-world-games").join(id);
    let _ = std::fs::remove_dir_all(&folder);
    window.xdotool(&format!("sleep 2 key {number} sleep 1"));
    window.screenshot(&format!("card-{id}"));
    window.xdotool("key Return");
    window.until("she plays", |window| window.next_stats()["playing"] == true);
    assert!(folder.join("ravelin.db").exists() && !scratch("own-world/ravelin.db").exists());
    window.xdotool("sleep 1");
    window
}

fn position(window: &Window) -> [f64; 3] {
    window.skip_stats();
    serde_json::from_value(window.next_stats()["position"].clone()).unwrap()
}

/// Holds W for a second, and returns the place before and after.
fn walk(window: &Window) -> [[f64; 3]; 2] {
    let before = position(window);
    window.xdotool("keydown w sleep 1 keyup w");
    [before, position(window)]
}

#[test]
fn a_duel_starts_with_the_player_facing_their_foe() {
    let mut window = start(1, "duel");
    window.xdotool("key 1");
    window.until("she is at her side's start", |window| position(window)[2] < -17.0);
    window.until("she can walk, and that leads south", |window| walk(window)[1][2] > -16.0);
}

#[test]
fn a_royale_starts_with_a_glide_towards_the_middle() {
    let mut window = start(2, "royale");
    window.xdotool("key 1");
    window.until("she is in the air", |window| position(window)[1] > 50.0);
    let [before, after] = walk(&window).map(|[x, _, z]| x.hypot(z));
    assert!(after < before, "{before} m, and then {after} m");
}

#[test]
fn a_soldier_chooses_a_class_and_walks_to_the_front() {
    let window = start(3, "frontline");
    window.xdotool("key 3 sleep 0.5");
    let [before, after] = walk(&window);
    assert!(before[0] < -100.0 && after[0] > before[0] + 1.0, "{before:?} {after:?}");
}

#[test]
fn newcomers_to_the_village_and_the_town_face_whom_they_should_talk_to() {
    for (number, id) in [(4, "village"), (5, "quest")] {
        let [before, after] = walk(&start(number, id));
        assert!(after[2] < before[2] - 1.0 && after[0] > before[0], "{id}: {before:?} {after:?}");
    }
}
