//! A map's text.

use super::{HUT, game_with, map};
use ravelin_sim::maps::{Map, Prefab, check_map, falling_pieces};
use ravelin_sim::{Rng, sandbox};

const WHOLE: &str = r#"# An arena.
ravelin-map 1
land rolling 7

zone hill circle 0 -20.5 8 --heights 0 12 --no-building {"capture": true, "points": 3}
zone yard rectangle 10 4 6 2.25 --no-pvp --shelter

point spawn -12 0.5 --turn 90 {"note": "a \"café\" {here}", "team": "red"}
den wolf 40 -40 --count 3 --level 5
character wolf 6 6 --y 3.1 --turn 180
scenery oak 20 20
prop crate 1.25 -3.5 --turn 20
placed chest 2 2 --holds apple 3 --holds gold 7 --loot keep
item wood 3 3 --count 40

without ruin 32 -32
without scenery 60 60

floor 0 0 0 wood
wall 0 0 0 north stone XXX/X.X/X.X
wall 0 0 0 west wood
ramp 1 0 0 east metal
pyramid 0 1 0 wood

raise 3 5 10 20 0 -30
"#;

fn read(text: &str) -> Result<Map, Vec<(usize, String)>> {
    Map::read(text, || Err("no terrain".to_owned()))
}

#[test]
fn a_map_is_written_as_it_was_read() {
    assert_eq!(read(WHOLE).unwrap().to_string(), WHOLE);
    assert_eq!(check_map(WHOLE, sandbox().content()), []);
}

#[test]
fn the_order_of_its_lines_and_the_way_that_it_was_saved_change_nothing() {
    let mut lines = Vec::from_iter(WHOLE.lines());
    lines[3..].reverse();
    let untidy =
        format!("\u{feff}{}", lines.join(" \t\r\n").replace("prop crate", "\tprop   crate"));
    assert_eq!(read(&untidy).unwrap().to_string(), WHOLE);
}

#[test]
fn one_more_piece_is_one_more_line() {
    let more = read(&format!("{WHOLE}wall 0 0 0 south wood")).unwrap().to_string();
    let added = Vec::from_iter(more.lines().filter(|line| !WHOLE.lines().any(|old| old == *line)));
    assert_eq!(added, ["wall 0 0 1 north wood"]);
    assert_eq!(more.replace("wall 0 0 1 north wood\n", ""), WHOLE);
}

#[test]
fn each_mistake_has_its_line_and_its_cause() {
    for (line, cause) in [
        ("wal 0 0 0 north wood", "no line begins with \"wal\""),
        ("wall 0 0 0 up wood", "FACING is one of"),
        ("wall 0 0 -1 south wood", "an earlier line has a piece in that slot"),
        ("wall 2000 0 0 north wood", "outside the world"),
        ("floor 0 5 0 wood XXX/X.X/XXX", "a floor's pattern looks like"),
        ("prop Crate 0 0", "must be 1 to 48 of a-z"),
        ("prop crate NaN 0", "X must be from"),
        ("prop crate 0 0 --count 2", "`prop` cannot have a count"),
        ("prop crate 0 0 --colour red", "no option \"--colour\""),
        ("point a 0 0 {team: red}", "properties look like"),
        ("point a 0 0 {\"team\": []}", "must be text, a number"),
        ("floor 9 0 9 wood {\"a\": 1}", "only a point or a zone has properties"),
        ("zone hill circle 0 0 1", "an earlier line has a zone of that name"),
        ("zone b circle 0 0 -1", "a zone must be in the world"),
        ("scenery pine 21 21", "scenery in that square"),
        ("raise 4095 0 1 2", "runs out of the world"),
        ("land flat bare", "one `land` line"),
    ] {
        let mistakes = read(&format!("{WHOLE}{line}")).unwrap_err();
        assert_eq!(mistakes.len(), 1, "{line}");
        assert_eq!(mistakes[0].0, WHOLE.lines().count() + 1);
        assert!(mistakes[0].1.contains(cause), "{line}: {}", mistakes[0].1);
    }
}

#[test]
fn a_newer_version_or_another_kind_of_file_is_not_read_at_all() {
    let newer = read(&WHOLE.replace("ravelin-map 1", "ravelin-map 2")).unwrap_err();
    assert_eq!(newer, [(2, "it has version 2, and this program reads up to 1".to_owned())]);
    for text in ["", HUT, "land flat bare"] {
        assert_eq!(read(text).unwrap_err(), [(1, "it must begin with `ravelin-map 1`".to_owned())]);
    }
    assert_eq!(read("ravelin-map 1\nland imported 3").unwrap_err(), [(2, "no terrain".to_owned())]);
    assert!(
        Prefab::read(&format!("{HUT}point a 0 0")).unwrap_err()[0]
            .1
            .starts_with("a prefab has only")
    );
}

#[test]
fn what_the_content_lacks_is_found_by_its_line() {
    let lines = "ravelin-map 1\nland flat bare\nprop sofa 0 0\nfloor 0 0 0 glass\nwall 0 0 0 north wood X.X/.X./X.X
placed chest 0 0 --holds apple 60000\nplaced chest 1 0 --loot dragon\nplaced apple 2 0 --holds apple 1\nden dragon 5 5";
    let causes = Vec::from_iter(
        check_map(lines, sandbox().content())
            .into_iter()
            .map(|(line, cause)| format!("{line}: {cause}")),
    );
    let expected = [
        "3: there is no prop \"sofa\"",
        "4: there is no material \"glass\"",
        "5: no shape is the wall X.X/.X./X.X",
        "6: a stack of \"apple\" is from 1 to",
        "7: there is no loot table or ruin \"dragon\"",
        "8: \"apple\" has 0 slots",
        "9: there is no monster \"dragon\"",
    ];
    assert_eq!(causes.len(), expected.len(), "{causes:?}");
    assert!(
        causes.iter().zip(expected).all(|(cause, start)| cause.starts_with(start)),
        "{causes:?}"
    );
}

#[test]
fn a_piece_that_nothing_holds_up_is_found_by_its_line() {
    let lines = "land flat bare\nwall 0 0 0 north wood\nfloor 0 1 0 wood\nfloor 5 1 0 wood";
    let text = format!("ravelin-map 1\n{lines}");
    let falling = falling_pieces(&map(lines), &text, game_with("", None).content());
    assert_eq!(Vec::from_iter(falling.into_iter().map(|(line, _)| line)), [5]);
}

#[test]
fn a_damaged_file_is_refused_or_is_written_back_alike() {
    let mut rng = Rng::new(1);
    let mut accepted = 0;
    for _ in 0..5000 {
        let mut letters = Vec::from_iter(WHOLE.chars());
        let at = rng.below(letters.len());
        letters[at] = ['9', '-', ' ', '\n', '{', 'e', '.', '#', 'é'][rng.below(9)];
        if let Ok(map) = read(&String::from_iter(letters)) {
            assert_eq!(read(&map.to_string()).as_ref(), Ok(&map));
            accepted += 1;
        }
    }
    assert!((100..4000).contains(&accepted), "{accepted}");
}
