//! Every scenario in `scenarios/` holds, and the lab itself behaves.

use ravelin_lab::{Outcome, Script, ScriptError};
use ravelin_sim::sandbox;
use serde_json::Value;

fn play(text: &str, seed: u64) -> Result<Outcome, ScriptError> {
    Script::play(text, sandbox(), seed, |_| {})
}

fn scenario(name: &str) -> String {
    std::fs::read_to_string(format!("{}/scenarios/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

#[test]
fn every_scenario_holds_under_several_seeds() {
    let folder = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/scenarios")).unwrap();
    let names: Vec<String> =
        folder.map(|it| it.unwrap().file_name().into_string().unwrap()).collect();
    assert!(names.len() > 5);
    for name in names {
        for seed in 1..=8 {
            let failures = play(&scenario(&name), seed).unwrap().failures;
            assert_eq!(failures, [], "replay with: ravelin lab {name} --seed {seed}");
        }
    }
}

#[test]
fn building_by_view_gives_the_same_result_at_0_and_150_ms() {
    for name in ["box-in.lab", "rush.lab", "nineties.lab"] {
        let slow = scenario(name);
        let fast = slow.replace("link 150 0 0", "link 0 0 0");
        assert_ne!(slow, fast);
        let [slow, fast] = [slow, fast].map(|text| play(&text, 1).unwrap());
        assert_eq!(fast.failures, [], "{name}");
        for field in ["pieces", "inventory", "position"] {
            let [slow, fast] = [&slow, &fast].map(|it| &it.report["players"]["ann"][field]);
            assert_eq!(slow, fast, "{name}: {field}");
        }
    }
}

#[test]
fn a_seed_repeats_a_game_and_another_seed_does_not() {
    let text = "world default\nlink 120 40 8\njoin ann\nbots 5 64 walk\nwait 3\nas ann move 1 1\nwait 3\nreport";
    let report = |seed| {
        let Value::Object(mut report) = play(text, seed).unwrap().report else { panic!() };
        report.retain(|key, _| !key.ends_with("_ms"));
        report
    };
    assert_eq!(report(3), report(3));
    assert_ne!(report(3), report(4));
}

#[test]
fn a_wrong_script_names_its_line_and_cause() {
    for (text, line, cause) in [
        ("join ann", 1, "starts with `world"),
        ("world flat\n\n# note\nfly ann", 4, "unknown command \"fly\""),
        ("world flat\nas ann jump", 2, "ann has not joined"),
        ("world flat\njoin ann\nteleport ann NaN 0 0", 3, "X must be from"),
        ("world flat\nplace wall 0 0 0", 2, "FACING is missing"),
        ("world flat\nwait 1 2", 2, "unexpected \"2\""),
        ("world flat\nexpect pieces == 0", 2, "no report yet"),
        ("world flat\nreport\nexpect peices == 0", 3, "has no peices"),
    ] {
        let error = play(text, 1).unwrap_err();
        assert!(error.line == line && error.cause.contains(cause), "{text:?} gave {error}");
    }
}

#[test]
fn a_script_saved_on_windows_plays_and_a_failed_expectation_is_reported() {
    let text = "\u{feff}world flat\r\nplace wall 0 9 0 east\r\nwait 0\r\nreport\r\n\
                expect refused == 1\r\nexpect pieces > 0 # it would float\r\n";
    let failures = play(text, 1).unwrap().failures;
    let cause = "expected pieces > 0, but it is 0".to_owned();
    assert_eq!(Vec::from_iter(failures.into_iter().map(|it| (it.line, it.cause))), [(6, cause)]);
}
