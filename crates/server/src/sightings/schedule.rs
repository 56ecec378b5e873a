//! Shares a snapshot's room among bands of distance, by giving each band a period.

/// Bands under `NEAR_BANDS` are near. The nearest is 0.
pub(super) const BANDS: usize = 32;
pub(super) const NEAR_BANDS: usize = 16;
/// In snapshots. Each divides the next, so a change of period never makes a longer gap.
const FAR: u8 = 3;
const SHED: [u8; 3] = [6, 12, 24];
/// The details come on every twelfth turn, so the longer the period, the larger a sighting.
pub(super) const DETAILS_EVERY: u8 = 12;
/// In a crush, this share of the room keeps the very nearest at the full rate.
const CLOSEST_SHARE: f32 = 0.3;

/// Bytes in a snapshot, on average, for one character with a period.
fn cost(period: u8) -> f32 {
    let detailed = (f32::from(period) / f32::from(DETAILS_EVERY)).min(1.0);
    let motion = if period == 1 { 12.0 } else { 10.0 };
    if period == 0 { 0.0 } else { (motion + 4.0 * detailed) / f32::from(period) }
}

/// Each band's period, or 0 if it is left out. As room runs out, the far slow to half
/// their rate, then the near to that of the far, and then the far slow further.
pub(super) fn periods(counts: &[u16; BANDS], room_bytes: f32) -> [u8; BANDS] {
    let (mut periods, mut left) = ([0; BANDS], room_bytes);
    let rounds = [
        (1, NEAR_BANDS, 1.0 - CLOSEST_SHARE),
        (SHED[2], BANDS, 0.0),
        (FAR, NEAR_BANDS, 0.0),
        (SHED[1], BANDS, 0.0),
        (SHED[0], BANDS, 0.0),
        (1, NEAR_BANDS, 0.0),
        (FAR, BANDS, 0.0),
    ];
    for (period, bands, kept_share) in rounds {
        for band in 0..bands {
            let more = f32::from(counts[band]) * (cost(period) - cost(periods[band]));
            // However many stand on one spot, the nearest of them are not all left out.
            if more > left - kept_share * room_bytes && (period != SHED[2] || left < room_bytes) {
                break;
            } else if more > 0.0 {
                (periods[band], left) = (period, left - more);
            }
        }
    }
    periods
}

/// Whether anyone comes less often than they should.
pub(super) fn is_shedding(counts: &[u16; BANDS], periods: &[u8; BANDS]) -> bool {
    (0..BANDS)
        .any(|band| counts[band] > 0 && periods[band] != if band < NEAR_BANDS { 1 } else { FAR })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_crowd_fits_its_room_and_nobody_comes_more_often_than_someone_nearer() {
        let mut rng = ravelin_sim::Rng::new(1);
        for round in 0..2000 {
            let counts = [(); BANDS].map(|()| rng.below(2 + round % 60) as u16);
            let (room, all) =
                (rng.between(300.0, 1000.0), || (0..BANDS).filter(|&it| counts[it] > 0));
            let periods = periods(&counts, room);
            assert!(
                all().map(|it| f32::from(counts[it]) * cost(periods[it])).sum::<f32>()
                    <= room + 0.01
            );
            assert!(
                all().map(|it| periods[it].wrapping_sub(1)).is_sorted(),
                "{counts:?} {periods:?}"
            );
            assert!(counts.iter().sum::<u16>() > 24 || !is_shedding(&counts, &periods));
        }
    }
}
