//! Shares an update's room among bands of distance, by giving each band a period.
//!
//! A period is in turns: 1 is every update, 3 is every third, and 0 is never.

/// Bands under `NEAR_BANDS` are near. The nearest is 0.
pub(super) const BANDS: usize = 32;
pub(super) const NEAR_BANDS: usize = 16;
/// Each period divides the next, so a change of period never makes a longer gap.
const FAR: u8 = 3;
const SLOW: u8 = 6;
const SLOWER: u8 = 12;
const SLOWEST: u8 = 24;
pub(super) const LONGEST_PERIOD: u8 = SLOWEST;
/// A key shows a character to someone who has not seen it before. Keys come this many turns apart,
/// and in a crush further for those who come less often than every turn.
const KEY_PERIOD: u8 = 12;
const CRUSH_KEY_PERIOD: u8 = 48;
/// Every period divides this.
pub(super) const CYCLE_TURNS: u8 = CRUSH_KEY_PERIOD;
/// In a crush, this share of the room keeps the very nearest at the full rate.
const CLOSEST_SHARE: f32 = 0.4;

/// Up to this share goes to the near before the furthest are sent at all.
const NEAR_SHARE: f32 = 0.55;
/// In the order of a subject's [tier](tier_of).
const PERIODS: [u8; TIERS] = [1, FAR, SLOW, SLOWER, SLOWEST];
pub(super) const TIERS: usize = 5;

/// One pass over the bands, nearest first, which speeds up each that there is room for.
struct Pass {
    period: u8,
    bands: usize,
    /// The share of the room that it must leave for later passes.
    kept_share: f32,
}

/// Most important first. Read backwards, it is what gives way as room runs out.
const PASSES: [Pass; 8] = [
    Pass { period: 1, bands: NEAR_BANDS, kept_share: 1.0 - CLOSEST_SHARE },
    Pass { period: SLOW, bands: NEAR_BANDS, kept_share: 1.0 - NEAR_SHARE },
    Pass { period: SLOWEST, bands: BANDS, kept_share: 0.0 },
    Pass { period: FAR, bands: NEAR_BANDS, kept_share: 0.0 },
    Pass { period: SLOWER, bands: BANDS, kept_share: 0.0 },
    Pass { period: SLOW, bands: BANDS, kept_share: 0.0 },
    Pass { period: 1, bands: NEAR_BANDS, kept_share: 0.0 },
    Pass { period: FAR, bands: BANDS, kept_share: 0.0 },
];

/// The tier of a turn of the cycle: the index of the longest period that is due in it.
pub(super) fn tier_of(turn: u8) -> u8 {
    PERIODS[1..].iter().map(|&period| u8::from(turn.is_multiple_of(period))).sum()
}

/// How often one client is sent each band.
pub(super) struct Schedule {
    pub periods: [u8; BANDS],
    key_period: u8,
    /// Whether anyone comes less often than they should.
    pub is_shedding: bool,
}

fn usual_period(band: usize) -> u8 {
    if band < NEAR_BANDS { 1 } else { FAR }
}

/// Bytes in an update, on average, for one character with a period.
fn cost(period: u8, key_period: u8) -> f32 {
    if period == 0 {
        return 0.0;
    }
    let (motion_bytes, key_period) =
        if period == 1 { (8.25, KEY_PERIOD) } else { (6.0, key_period) };
    motion_bytes / f32::from(period) + 7.0 / f32::from(key_period)
}

impl Schedule {
    /// Whether a sighting in a turn of the cycle is a key.
    pub fn is_key(&self, turn: u8, is_far: bool) -> bool {
        // Two constants, since a division by a variable would be slow.
        if self.key_period == KEY_PERIOD || !is_far {
            turn.is_multiple_of(KEY_PERIOD)
        } else {
            turn == 0
        }
    }

    /// For each tier, the first band that is not due in it. Nobody comes more often than someone
    /// nearer, so all bands before that one are.
    pub fn limits(&self, counts: &[u16; BANDS]) -> [u8; TIERS] {
        let mut limits = [0; TIERS];
        for (band, (&period, &count)) in (1..).zip(self.periods.iter().zip(counts)) {
            for (limit, &longest) in limits.iter_mut().zip(&PERIODS) {
                *limit = if count > 0 && (1..=longest).contains(&period) { band } else { *limit };
            }
        }
        limits
    }
    /// As room runs out, keys come less often, then the far slow to half their rate, then the near to
    /// that of the far, and then the far slow further.
    pub fn new(counts: &[u16; BANDS], room_bytes: f32) -> Self {
        let count = |bands: &[u16]| f32::from(bands.iter().sum::<u16>());
        let usual_bytes = count(&counts[..NEAR_BANDS]) * cost(1, KEY_PERIOD)
            + count(&counts[NEAR_BANDS..]) * cost(FAR, KEY_PERIOD);
        if usual_bytes <= room_bytes {
            let periods = std::array::from_fn(usual_period);
            return Self { periods, key_period: KEY_PERIOD, is_shedding: false };
        }
        let periods = share(counts, room_bytes);
        let is_slowed = |band| counts[band] > 0 && periods[band] != usual_period(band);
        Self { periods, key_period: CRUSH_KEY_PERIOD, is_shedding: (0..BANDS).any(is_slowed) }
    }
}

/// Each band's period, in a crush.
fn share(counts: &[u16; BANDS], room_bytes: f32) -> [u8; BANDS] {
    let (mut periods, mut costs) = ([0; BANDS], [0.0; BANDS]);
    let mut left_bytes = room_bytes;
    for Pass { period, bands, kept_share } in PASSES {
        let new_cost = cost(period, CRUSH_KEY_PERIOD);
        for band in 0..bands {
            let more_bytes = f32::from(counts[band]) * (new_cost - costs[band]);
            let is_too_much = more_bytes > left_bytes - kept_share * room_bytes;
            // However many stand on one spot, the nearest of them are not all left out.
            let may_skip = period != SLOWEST || left_bytes < room_bytes;
            if is_too_much && may_skip {
                break;
            }
            if more_bytes > 0.0 {
                (periods[band], costs[band]) = (period, new_cost);
                left_bytes -= more_bytes;
            }
        }
    }
    periods
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Crowds from sparse to crushing, each with the room that it has.
    fn crowds() -> impl Iterator<Item = ([u16; BANDS], f32)> {
        let mut rng = ravelin_sim::Rng::new(1);
        (0..2000).map(move |round| {
            let counts = [(); BANDS].map(|()| rng.below(2 + round % 60) as u16);
            (counts, rng.between(300.0, 1000.0))
        })
    }

    #[test]
    fn any_crowd_fits_its_room() {
        for (counts, room) in crowds() {
            let Schedule { periods, key_period, .. } = Schedule::new(&counts, room);
            let bytes =
                (0..BANDS).map(|band| f32::from(counts[band]) * cost(periods[band], key_period));
            assert!(bytes.sum::<f32>() <= room + 0.01, "{counts:?} {periods:?}");
        }
    }

    #[test]
    fn nobody_comes_more_often_than_someone_nearer() {
        for (counts, room) in crowds() {
            let periods = Schedule::new(&counts, room).periods;
            let occupied = (0..BANDS).filter(|&band| counts[band] > 0);
            // Wrapping makes 0, which is never, the longest.
            let gaps = occupied.map(|band| periods[band].wrapping_sub(1));
            assert!(gaps.is_sorted(), "{counts:?} {periods:?}");
        }
    }

    #[test]
    fn two_dozen_are_never_shed() {
        for (counts, room) in crowds().filter(|(counts, _)| counts.iter().sum::<u16>() <= 24) {
            assert!(!Schedule::new(&counts, room).is_shedding, "{counts:?}");
        }
    }

    #[test]
    fn a_band_comes_on_the_multiples_of_its_period() {
        for (counts, room) in crowds().take(100) {
            let schedule = Schedule::new(&counts, room);
            let limits = schedule.limits(&counts);
            for band in (0..BANDS).filter(|&band| counts[band] > 0) {
                let period = schedule.periods[band];
                for turn in 0..CYCLE_TURNS {
                    let is_due = band < limits[usize::from(tier_of(turn))].into();
                    assert_eq!(is_due, period != 0 && turn.is_multiple_of(period));
                }
            }
        }
    }
}
