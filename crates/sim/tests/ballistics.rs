//! Flight and penetration against published figures.

use ravelin_sim::ballistics::{Air, Drag, Round, exit_speed, range_table};

type Case = (Drag, f32, f32, f32, [[f64; 5]; 8]);

/// Range, speed, drop, drift and time, computed with py-ballisticcalc 3.1.1: ICAO sea level, a level
/// barrel, and no spin drift. Each case is a drag curve, a coefficient, a speed and a crosswind.
#[rustfmt::skip]
const TRAJECTORIES: [Case; 4] = [
    (Drag::G7, 0.151, 940.0, 0.0, [
        [100.0, 833.987, 0.06012, 0.00000, 0.112937],
        [200.0, 734.380, 0.26213, 0.00000, 0.240724],
        [300.0, 641.917, 0.64725, 0.00000, 0.386393],
        [400.0, 556.339, 1.27222, 0.00000, 0.553733],
        [500.0, 476.406, 2.21705, 0.00000, 0.747954],
        [600.0, 401.969, 3.59895, 0.00000, 0.976480],
        [700.0, 335.917, 5.59562, 0.00000, 1.249168],
        [800.0, 306.936, 8.44876, 0.00000, 1.562805],
    ]),
    (Drag::G7, 0.243, 790.0, 0.0, [
        [100.0, 729.144, 0.08290, 0.00000, 0.131763],
        [200.0, 671.063, 0.35075, 0.00000, 0.274730],
        [300.0, 615.816, 0.83700, 0.00000, 0.430297],
        [400.0, 563.073, 1.58267, 0.00000, 0.600121],
        [500.0, 512.518, 2.63878, 0.00000, 0.786273],
        [600.0, 464.009, 4.06978, 0.00000, 0.991342],
        [700.0, 417.635, 5.95844, 0.00000, 1.218540],
        [800.0, 373.853, 8.41234, 0.00000, 1.471720],
    ]),
    (Drag::G1, 0.67, 887.0, 0.0, [
        [100.0, 839.646, 0.06465, 0.00000, 0.115880],
        [200.0, 793.915, 0.26858, 0.00000, 0.238363],
        [300.0, 749.684, 0.62829, 0.00000, 0.367987],
        [400.0, 706.876, 1.16273, 0.00000, 0.505360],
        [500.0, 665.449, 1.89373, 0.00000, 0.651171],
        [600.0, 625.402, 2.84654, 0.00000, 0.806193],
        [700.0, 586.812, 4.05051, 0.00000, 0.971281],
        [800.0, 549.765, 5.53978, 0.00000, 1.147372],
    ]),
    (Drag::G7, 0.243, 790.0, 5.0, [
        [100.0, 729.144, 0.08290, 0.02590, 0.131763],
        [200.0, 671.062, 0.35075, 0.10783, 0.274730],
        [300.0, 615.815, 0.83700, 0.25275, 0.430298],
        [400.0, 563.073, 1.58268, 0.46897, 0.600123],
        [500.0, 512.519, 2.63879, 0.76682, 0.786275],
        [600.0, 464.011, 4.06980, 1.15926, 0.991345],
        [700.0, 417.639, 5.95848, 1.66235, 1.218545],
        [800.0, 373.859, 8.41240, 2.29534, 1.471727],
    ]),
];

#[test]
fn flight_matches_the_reference_trajectories() {
    for (drag, coefficient, speed_mps, wind_mps, wanted) in TRAJECTORIES {
        let rows = range_table(Air::new(drag, coefficient), speed_mps, wind_mps);
        assert_eq!(rows.len(), wanted.len());
        for (row, wanted) in rows.iter().zip(wanted) {
            let found = [row.range_m, row.velocity_mps, row.drop_m, row.drift_m, row.time_s];
            for ((found, wanted), within) in
                found.into_iter().zip(wanted).zip([0.0, 0.5, 0.01, 0.005, 0.001])
            {
                assert!((f64::from(found) - wanted).abs() <= within, "{row:?} against {wanted}");
            }
        }
    }
}

#[test]
fn penetration_follows_de_marre() {
    for (calibre_mm, mass_kg, speed_mps, factor, steel_mm) in [
        (76.2, 6.8, 792.0, 0.9, 134.34),
        (75.0, 6.79, 618.0, 0.97736, 103.96),
        (12.7, 0.046, 887.0, 0.9, 30.95),
        (9.0, 0.008, 360.0, 0.9, 3.56),
    ] {
        let found = Round::new(calibre_mm, mass_kg, factor).penetration_mm(speed_mps);
        assert!((found - steel_mm).abs() < 0.006, "{found} against {steel_mm}");
    }
}

#[test]
fn two_thin_plates_equal_one_thick_plate() {
    let round = Round::new(12.7, 0.046, 0.9);
    let through = |speed_mps, steel_mm| exit_speed(round, speed_mps, steel_mm);
    let (twice, once) = (through(through(887.0, 8.0).unwrap(), 12.0), through(887.0, 20.0));
    assert!((twice.unwrap() - once.unwrap()).abs() < 0.01 && once < Some(500.0));
    assert_eq!(through(887.0, 31.0), None);
}
