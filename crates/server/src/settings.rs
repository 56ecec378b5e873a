//! What an operator can choose.

use ravelin_sim::Tick;
use ravelin_sim::world::{Generator, Relief};
use std::sync::Arc;

/// A server's settings.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Settings {
    /// What the terrain comes from.
    pub generator: Generator,
    /// Imported terrain, which takes the generator's place.
    pub relief: Option<Arc<Relief>>,
    /// In the lab it decides everything else that is left to chance. A real server adds a secret.
    pub seed: u64,
    /// That secret. It is random, and the lab makes it 0.
    #[doc(hidden)]
    pub salt: u64,
    /// A client holds the square of chunks within this many of its own.
    #[doc(alias = "interest management")]
    pub view_rings: u8,
    /// The most that chunk snapshots may take of one client's link.
    pub(crate) chunk_bytes_per_s: u32,
    /// The most that all else should take. Distant characters and gunfire give way to keep to it.
    #[doc(hidden)]
    pub bytes_per_s: u32,
    /// How many threads share the work for connections, or 0 for one on each core.
    #[doc(hidden)]
    pub threads: u8,
    /// The most players at once.
    pub max_players: u16,
    /// It saves and stops once it has been empty for this long, unless that is 0.
    #[doc(hidden)]
    pub idle_stop_s: u32,
    /// Where the clock starts. Input and subscription numbers start from it too.
    #[doc(hidden)]
    pub first_tick: Tick,
}

impl Settings {
    /// An island from a seed, as a new server has.
    pub fn island(seed: u64) -> Self {
        Self { generator: Generator::Island { seed }, ..Self::rolling(seed) }
    }

    /// Rolling hills from a seed, with no water.
    pub fn rolling(seed: u64) -> Self {
        Self {
            generator: Generator::Rolling { seed },
            relief: None,
            seed,
            salt: u64::from_le_bytes(ravelin_net::random_bytes()),
            view_rings: 4,
            chunk_bytes_per_s: 256_000,
            bytes_per_s: 32_000,
            threads: 0,
            max_players: 2000,
            idle_stop_s: 0,
            first_tick: Tick(0),
        }
    }

    /// Flat ground.
    pub fn flat(seed: u64) -> Self {
        Self { generator: Generator::Flat, ..Self::rolling(seed) }
    }
}
