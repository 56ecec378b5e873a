//! One fuzzer for every decoder, so that the game is linked once. An input's first byte picks one.

#![no_main]

mod messages;
mod saves;
mod texts;
mod webtransport;

use ravelin_sim::{Game, sandbox};
use std::sync::LazyLock;

static GAME: LazyLock<Game> = LazyLock::new(sandbox);

type Seeds = fn() -> Vec<Vec<u8>>;
type Target = (&'static str, fn(&[u8]), Seeds);

const TARGETS: [Target; 10] = [
    ("server", messages::to_server, messages::from_a_client),
    ("actions", messages::actions, || vec![vec![0; 24]]),
    ("client", messages::to_client, messages::from_a_server),
    ("chunk", messages::chunk, messages::chunks),
    ("save", saves::open, saves::seeds),
    ("console", texts::console, texts::commands),
    ("lab", texts::lab, texts::scenarios),
    ("content", texts::content, texts::files),
    ("map", texts::map, texts::maps),
("webtransport", webtransport::streams, webtransport::seeds),
];

/// Real inputs reach further than random ones, so an empty corpus starts with some.
fn sow() {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/corpus/all");
    std::fs::create_dir_all(folder).unwrap();
    for (number, (name, _, seeds)) in (0..).zip(TARGETS) {
        for (index, seed) in seeds().iter().enumerate() {
            std::fs::write(format!("{folder}/{name}-{index}"), [&[number], &seed[..]].concat())
                .unwrap();
        }
    }
}

libfuzzer_sys::fuzz_target!(init: sow(), |data: &[u8]| {
    if let Some((&number, rest)) = data.split_first() {
        TARGETS[usize::from(number) % TARGETS.len()].1(rest);
    }
});
