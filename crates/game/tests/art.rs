//! A mod's own models and pictures, downloaded by the window and played with real keys.
//!
//! Each clip of the mod's dummy raises a flag in a colour of its own, so a screenshot tells which plays.
#![cfg(target_os = "linux")]

mod stage;

use ravelin::{Realm, Settings};
use stage::{Stage, Window, art_dir, scratch, with_art};

/// A flag across a field has more than this many pixels, and no edge of anything else has.
const LEAST_PIXELS: usize = 40;

fn stage(arguments: &[&str]) -> Stage {
    let stage = Stage::new(with_art(), Settings::flat(1), [2.0, 2.0], arguments);
    stage.command("invulnerable ann");
    stage
}

fn colour_of(name: &str) -> [u8; 3] {
    let all: serde_json::Value = include_str!("art/colours.json").parse().unwrap();
    let [_, colour @ ..] =
        u32::from_str_radix(all[name].as_str().unwrap(), 16).unwrap().to_be_bytes();
    colour
}

/// How many pixels have a colour, within the left and right edges that are given.
fn count(
    window: &Window,
    name: &str,
    edges: [u32; 2],
    is_wanted: impl Fn([u8; 3]) -> bool,
) -> usize {
    let picture = window.pixels(&format!("art-{name}"));
    let within = picture.enumerate_pixels().filter(|&(x, ..)| (edges[0]..edges[1]).contains(&x));
    within.filter(|(.., pixel)| is_wanted(pixel.0)).count()
}

/// The player stands left of the middle.
const WHOLE: [u32; 2] = [0, 960];
const RIGHT: [u32; 2] = [500, 960];

fn shows(window: &Window, flag: &str, edges: [u32; 2]) -> bool {
    let colour = colour_of(flag);
    // Haze adds a little light, which shows most in a channel that had none: 12 at 14 m.
    let tolerance = colour.map(|value| if value == 0 { 16 } else { 8 });
    let is_near = |pixel: [u8; 3]| {
        (0..3).all(|channel| pixel[channel].abs_diff(colour[channel]) < tolerance[channel])
    };
    let name = if edges == RIGHT { format!("monster-{flag}") } else { flag.to_owned() };
    count(window, &name, edges, is_near) > LEAST_PIXELS
}

/// Does something over and over until a flag is seen, because a screenshot can miss a short clip.
fn see(stage: &mut Stage, flag: &str, keys: &str) {
    stage.window.until(flag, |window| {
        window.xdotool(keys);
        shows(window, flag, WHOLE)
    });
}

fn chat(window: &Window, line: &str) {
    window.xdotool("key Return sleep 0.5");
    for word in line.split(' ') {
        window.xdotool(&format!("type {word}"));
        window.xdotool("key space");
    }
    window.xdotool("sleep 0.2 key Return sleep 0.2");
}

#[test]
fn a_player_shows_each_state_with_its_clip() {
    let mut stage = stage(&[]);
    see(&mut stage, "Idle", "sleep 0");
    assert!(!shows(&stage.window, "Run", WHOLE) && !shows(&stage.window, "Attack", WHOLE));
    see(&mut stage, "Run", "keydown w");
    see(&mut stage, "Attack", "mousedown 1 sleep 0.15 mouseup 1");
    assert!(shows(&stage.window, "Run", WHOLE), "the legs go on while the arms swing");
    see(&mut stage, "Walk", "keydown Control_L");
    see(&mut stage, "Crouch", "keyup w");
    stage.window.xdotool("keyup Control_L");
    see(&mut stage, "Jump", "keydown space sleep 0.2 keyup space");
    stage.command("teleport ann 2 60 2");
    see(&mut stage, "Fall", "sleep 0");
    stage.until("she lands", |_, ann| ann.body.grounded);

    stage.window.until("Wave", |window| {
        chat(window, "/wave");
        shows(window, "Wave", WHOLE)
    });
    stage.command("give ann assault_rifle 1");
    stage.command("give ann rifle_round 300");
    see(&mut stage, "Aim", "key 1");
    see(&mut stage, "Shoot", "mousedown 1 sleep 0.15");
    stage.window.xdotool("mouseup 1");
    stage.command("give ann wood 900");
    see(
        &mut stage,
        "Build",
        "key x mousemove_relative 60 0 keydown s sleep 0.4 keyup s mousedown 1 sleep 0.15 mouseup 1",
    );

    stage.command("teleport ann 100 0 100");
    stage.command("vehicle buggy 97 100");
    stage.face(-20.0, -10.0);
    stage.window.xdotool("key 1 sleep 0.5 key e");
    see(&mut stage, "Sit", "sleep 0");
    stage.window.xdotool("key e");
    stage.until("she is out", |_, ann| ann.body.drive().is_none());

    stage.command("invulnerable ann off");
    let Stage { window, host, .. } = &mut stage;
    for (flag, line) in [("Hurt", "hurt ann 2"), ("Death", "hurt ann 1000")] {
        window.until(flag, |window| {
            _ = host.command(line).unwrap();
            window.xdotool("sleep 0.2");
            shows(window, flag, WHOLE)
        });
    }
}

#[test]
fn a_monster_shows_each_state_with_its_clip() {
    let mut stage = stage(&[]);
    let Stage { window, host, .. } = &mut stage;
    let run = |line: &str| assert!(host.command(line).unwrap().is_ok(), "{line}");
    let strike = |damage: u16| {
        host.with(move |server| {
            server.order(move |realm| {
                let monsters =
                    realm.characters().filter(|(_, character)| character.monster.is_some());
                for id in Vec::from_iter(monsters.map(|(id, _)| id)) {
                    realm.hurt(id, damage);
                }
                Ok(())
            })
        })
        .unwrap();
    };
    // It idles between strolls, but may stroll into sight of her first, so each try has a new one.
    window.until("it idles", |window| {
        strike(1000);
        window.xdotool("sleep 0.2");
        run("spawn dummy 7 -7");
        (0..40).any(|_| shows(window, "Idle", RIGHT))
    });
    // So has each of these: one that has reached her attacks without a pause, and never flinches.
    for (flag, damage) in [("Hurt", 2), ("Death", 1000), ("Run", 0)] {
        window.until(flag, |window| {
            strike(1000);
            run("spawn dummy 6 -4");
            window.xdotool("sleep 0.4");
            if damage > 0 {
                strike(damage);
                window.xdotool("sleep 0.2");
            }
            shows(window, flag, WHOLE)
        });
    }
    window.until("it attacks", |window| shows(window, "Attack", WHOLE));
}

#[test]
fn things_have_their_models_and_pictures_and_a_second_visit_downloads_nothing() {
    _ = std::fs::remove_dir_all(scratch("cache"));
    let download_bytes =
        |stage: &Stage| stage.window.next_stats()["download_bytes"].as_u64().unwrap();
    let mut stage = stage(&[]);
    stage.command("give ann mill 1");
    stage.command("give ann badge 1");
    stage.command("place wall -1 0 -1 north");
    stage.command("scatter gem 60 14");
    see(&mut stage, "Gem", "sleep 0");
    stage.face(25.0, -25.0);
    stage.window.xdotool("key 1");
    let Stage { window, host, .. } = &mut stage;
    window.until("she has put it down", |window| {
        window.xdotool("mousedown 1 sleep 0.5 mouseup 1 sleep 0.5");
        let count = |realm: &Realm| {
            realm.named("ann").unwrap().1.inventory.count(realm.content().item_id("mill").unwrap())
        };
        host.with(move |server| count(server.realm())).unwrap() == 0
    });
    stage.face(0.0, 5.0);
    see(&mut stage, "Sail", "sleep 0");
    // The stone is a darker teal, and no grass or sky has this much more green than red.
    let is_behind_glass =
        |[red, green, blue]: [u8; 3]| (60..130).contains(&red) && green > red + 30 && blue > green;
    assert!(count(&stage.window, "things", WHOLE, is_behind_glass) > 100, "glass is seen through");
    let is_brick = |[red, green, blue]: [u8; 3]| red > 90 && green < red / 4 && blue < red / 4;
    assert!(count(&stage.window, "things", WHOLE, is_brick) > 3000, "the wall has its texture");
    assert!(
        count(&stage.window, "things", WHOLE, |pixel| pixel == [128, 128, 0]) > 300,
        "the badge has its icon"
    );
    assert!(download_bytes(&stage) > std::fs::metadata(art_dir().join("tune.ogg")).unwrap().len());
    drop(stage);

    let mut stage = self::stage(&["--graphics", "high"]);
    stage.command("scatter gem 60 14");
    see(&mut stage, "Idle", "sleep 0");
    see(&mut stage, "Gem", "sleep 0");
    see(&mut stage, "Lamp", "sleep 0");
    assert_eq!(download_bytes(&stage), 0);
}

#[test]
fn the_viewer_shows_a_file_and_plays_its_clips() {
    let file = art_dir().join("dummy.gltf");
    let mut window = Window::open("960x540", &["--models", file.to_str().unwrap()]);
    window.until("a click plays a clip", |window| {
        window.xdotool("mousemove 50 252 sleep 0.3 click 1 sleep 0.3");
        ["Idle", "Walk", "Run"].iter().any(|flag| shows(window, flag, WHOLE))
    });
    assert!(
        count(&window, "viewer", WHOLE, |pixel| pixel == [255, 64, 48]) > 500,
        "it has hitboxes"
    );
}

#[test]
fn letters_that_the_games_font_lacks_are_not_all_one_box() {
    let stage = stage(&[]);
    let say = |letter: char| {
        for _ in 0..12 {
            let line = letter.to_string().repeat(12);
            let announce = move |realm: &mut Realm| {
                realm.announce(&line);
                Ok(())
            };
            stage.host.with(|server| server.order(announce)).unwrap();
        }
        stage.window.screenshot("art-letters");
        let picture = stage.window.pixels("art-letters");
        let chat = picture.enumerate_pixels().filter(|&(x, y, _)| x < 250 && y > 200 && y < 450);
        chat.filter(|(.., pixel)| pixel.0[0] > 180 && pixel.0[1] > 150).count()
    };
    // As boxes, these would take the same ink.
    let started = std::time::Instant::now();
    while say('鷹') < say('一') * 3 / 2 {
        assert!(started.elapsed().as_secs() < 90, "install a font that has Chinese");
    }
}
