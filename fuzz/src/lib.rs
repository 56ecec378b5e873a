//! What each fuzz target does with an input, and the real inputs that it starts from.
//!
//! Each target is a program of its own, in `bin`. A fuzzer clears and reads a counter for every branch
//! of its program on every run, so a small decoder is quick only where the game is not linked.

pub mod decoders;
pub mod messages;
pub mod saves;
pub mod texts;
pub mod webtransport;

use ravelin_sim::{Game, sandbox};
use std::sync::LazyLock;

static GAME: LazyLock<Game> = LazyLock::new(sandbox);

/// Real inputs reach further than random ones, so a target's corpus starts with some.
pub fn sow(target: &str, seeds: Vec<Vec<u8>>) {
    let folder = format!("{}/corpus/{target}", env!("CARGO_MANIFEST_DIR"));
    std::fs::create_dir_all(&folder).unwrap();
    for (index, seed) in seeds.iter().enumerate() {
        std::fs::write(format!("{folder}/seed-{index}"), seed).unwrap();
    }
}

/// Makes a program a fuzz target, from a function that takes an input, and its seeds.
#[macro_export]
macro_rules! target {
    ($run:expr, $seeds:expr) => {
        libfuzzer_sys::fuzz_target!(
            init: $crate::sow(env!("CARGO_BIN_NAME"), $seeds),
            |data: &[u8]| $run(data)
        );
    };
}
