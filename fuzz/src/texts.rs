//! Console lines, lab scripts, content and maps.

use crate::GAME;
use crate::messages::{SCENE, playing};
use ravelin_lab::Script;
use ravelin_sim::content::ContentFile;

pub fn console(data: &[u8]) {
    let line = String::from_utf8_lossy(data);
    // These two may rightly take seconds, so they are only read.
    if GAME.read_command(&line).is_ok() && !line.contains("scatter") && !line.contains("fill") {
        let mut server = playing();
        server.command(&line).unwrap();
        (0..3).for_each(|_| server.tick());
    }
}

pub fn commands() -> Vec<Vec<u8>> {
    let more = [
        "teleport ann 1 2 3",
        "reshape wall 0 0 0 north XXX/X.X/XXX",
        "ruin keep 9 9",
        "award ann 900",
        "hurt ann 900",
        "place ramp 2 0 2 east --material stone",
    ];
    SCENE.iter().chain(&more).map(|it| it.as_bytes().to_vec()).collect()
}

/// A script is read whole before it runs, so a wrong last line keeps it from waiting for a day.
pub fn lab(data: &[u8]) {
    let text = format!("{}\n?", String::from_utf8_lossy(data));
    assert!(Script::play(&text, GAME.clone(), 1, |_| {}).is_err());
}

pub fn scenarios() -> Vec<Vec<u8>> {
    let files = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../crates/lab/scenarios"));
    files.unwrap().filter_map(|it| std::fs::read(it.unwrap().path()).ok()).collect()
}

pub fn content(data: &[u8]) {
    let file = ContentFile::new("fuzz", &*String::from_utf8_lossy(data));
    // The defaults are read again each time, which is slow, so what is not TOML is left out.
    if data.contains(&b'=') && data.len() < 200 {
        let _ = GAME.clone().add_content([file]);
    }
}

pub fn files() -> Vec<Vec<u8>> {
    [
        "character.walk_mps = 6",
        "[item.pear]\nname = \"Pear\"\nmodel = \"fruit\"\ncolour = \"#aabb00\"",
        "[shape.slit]\nkind = \"wall\"\npattern = \"X.X/X.X/XXX\"",
    ]
    .map(Vec::from)
    .into()
}

/// Whatever is read must be written so that it reads the same.
pub fn map(data: &[u8]) {
    use ravelin_sim::maps::{Map, Prefab};
    let (text, no_terrain) = (String::from_utf8_lossy(data), || Err("there is none".to_owned()));
    if let Ok(map) = Map::read(&text, no_terrain) {
        assert_eq!(Map::read(&map.to_string(), no_terrain), Ok(map));
    }
    if let Ok(prefab) = Prefab::read(&text) {
        assert_eq!(Prefab::read(&prefab.to_string()), Ok(prefab));
    }
}

pub fn maps() -> Vec<Vec<u8>> {
    [
        "ravelin-map 1\nland rolling 3\nzone pit circle 0 0 9 {\"rank\": 2}\nraise 0 0 5 9 5",
        "ravelin-map 1\nland flat bare\npoint spawn 1 2 --turn 90\nwithout ruin 20 -40",
        "ravelin-prefab 1\nwall 0 0 0 north wood XXX/X.X/X.X\nplaced chest 1 1 --holds apple 3",
    ]
    .map(Vec::from)
    .into()
}
