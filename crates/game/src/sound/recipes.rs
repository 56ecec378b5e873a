//! Every sound: its name, how far it carries, and its layers.

use super::synth::{Layer, noise, tone};
use crate::cues::{Cue, Substance, WeaponClass};
use ravelin::sim::Rng;
use ravelin::sim::content::Colour;
use ravelin::sim::vehicles::VehicleSound;

/// One cue for each different sound.
pub(super) fn all() -> impl Iterator<Item = Cue> {
    let of_any =
        [Cue::Step, Cue::Landed, Cue::Struck].into_iter().flat_map(|cue| Substance::ALL.map(cue));
    let of_pieces = [Cue::Built, Cue::Broke, Cue::Collapsed]
        .into_iter()
        .flat_map(|cue| Substance::BUILT_IN.map(cue));
    let shots = [
        WeaponClass::Rifle,
        WeaponClass::Shotgun,
        WeaponClass::Heavy,
        WeaponClass::Launcher,
        WeaponClass::Bow,
    ]
    .map(|class| Cue::Shot(class, None));
    let bursts = [None, Some(Colour::default())].map(|colour| Cue::Burst(0.0, colour));
    let rolling =
        [VehicleSound::Wheels, VehicleSound::Engine, VehicleSound::Tracks].map(Cue::Rolled);
    let rest = {
        use Cue::*;
        [
            Jumped,
            Splashed,
            Swung,
            Edited,
            Door,
            DebrisLanded,
            Dug,
            Reloading,
            Died,
            Hit,
            Hurt,
            Gained,
            Levelled,
            Refused,
        ]
    };
    let is_walked_on =
        |cue: &Cue| !matches!(cue, Cue::Step(Substance::Flesh) | Cue::Landed(Substance::Flesh));
    of_any
        .filter(is_walked_on)
        .chain(of_pieces)
        .chain(shots)
        .chain(bursts)
        .chain(rolling)
        .chain(rest)
}

/// Such as `step-wood`.
pub(super) fn name(cue: Cue) -> String {
    match cue {
        Cue::Burst(_, None) => "explosion".to_owned(),
        Cue::Burst(..) => "spell".to_owned(),
        Cue::DebrisLanded => "debris".to_owned(),
        Cue::Shot(class, _) => format!("shot-{class:?}").to_lowercase(),
        _ => format!("{cue:?}").to_lowercase().replace('(', "-").replace(')', ""),
    }
}

/// How loud it is close by, and the distance at which that has halved.
pub(super) fn loudness_and_range(cue: Cue) -> (f32, f32) {
    match cue {
        Cue::Step(_) | Cue::Jumped | Cue::Splashed | Cue::Swung => (0.2, 5.0),
        Cue::Gained | Cue::Refused | Cue::Hit => (0.22, 8.0),
        Cue::Rolled(VehicleSound::Wheels) => (0.2, 6.0),
        Cue::Rolled(_) => (0.22, 20.0),
        Cue::Landed(_)
        | Cue::Reloading
        | Cue::Door
        | Cue::Edited
        | Cue::Shot(WeaponClass::Bow, _) => (0.35, 8.0),
        Cue::Shot(..) | Cue::Collapsed(_) => (0.6, 30.0),
        Cue::Burst(_, None) => (1.0, 40.0),
        _ => (0.45, 12.0),
    }
}

/// One knock on some stuff, which most sounds are made of.
fn knock(substance: Substance) -> Vec<Layer> {
    let ring = |hz: f32, lasts_s, gain| tone([hz, hz * 0.98], lasts_s, gain);
    match substance {
        Substance::Grass => vec![
            noise([3400.0, 1900.0], 0.7, 0.2, 0.7).swelling(0.02),
            tone([110.0, 60.0], 0.1, 0.6),
        ],
        Substance::Earth => {
            vec![noise([750.0, 300.0], 0.8, 0.18, 1.0), tone([95.0, 50.0], 0.13, 0.9)]
        }
        Substance::Wood => vec![
            ring(190.0, 0.17, 1.0),
            ring(470.0, 0.1, 0.6),
            noise([1400.0, 800.0], 1.8, 0.07, 0.8),
        ],
        Substance::Stone => vec![
            noise([2900.0, 1500.0], 1.6, 0.11, 1.0),
            ring(1240.0, 0.06, 0.4),
            tone([160.0, 90.0], 0.08, 0.6),
        ],
        // The partials of a plate are not multiples of the first.
        Substance::Metal => vec![
            ring(410.0, 0.45, 0.7),
            ring(1130.0, 0.35, 0.6),
            ring(2210.0, 0.25, 0.4),
            noise([4200.0, 3000.0], 1.0, 0.04, 0.7),
        ],
        Substance::Flesh => {
            vec![tone([170.0, 65.0], 0.16, 1.0), noise([1100.0, 400.0], 1.1, 0.1, 0.8)]
        }
    }
}

fn sized(substance: Substance, pitch: f32, length: f32) -> Vec<Layer> {
    knock(substance).into_iter().map(|layer| layer.scaled(pitch, length, 1.0)).collect()
}

/// Some knocks of different sizes, thinning out over some seconds.
fn clatter(substance: Substance, count: u16, seconds: f32) -> Vec<Layer> {
    let mut rng = Rng::new(count.into());
    let one = |index: u16| {
        let share = f32::from(index) / f32::from(count);
        let pitch = rng.between(0.55, 1.3);
        let starts_s = seconds * share.powf(1.4) + rng.between(0.0, 0.03);
        knock(substance)
            .into_iter()
            .map(move |layer| layer.scaled(pitch, 1.0, 0.7 - 0.5 * share).after(starts_s))
    };
    (0..count).flat_map(one).collect()
}

fn rumble(lasts_s: f32) -> Vec<Layer> {
    vec![noise([260.0, 55.0], 0.6, lasts_s, 1.3), tone([80.0, 34.0], lasts_s * 0.6, 1.0)]
}

/// A crack, a body and a tail.
fn gunshot(pitch: f32, length: f32) -> Vec<Layer> {
    let layers = [
        noise([4200.0, 1400.0], 0.5, 0.08, 1.0),
        tone([210.0, 55.0], 0.14, 1.0),
        noise([1000.0, 240.0], 0.6, 0.45, 0.6),
    ];
    layers.map(|layer| layer.scaled(pitch, length, 1.0)).into()
}

/// A few strokes of an engine. They are played again and again, and overlap more at speed.
fn strokes(hz: f32, count: u8) -> Vec<Layer> {
    let stroke = |index: u8| {
        [tone([hz, hz * 0.8], 0.14, 1.0), noise([hz * 6.0, hz * 3.0], 1.0, 0.07, 0.4)]
            .map(|layer| layer.after(f32::from(index) * 3.5 / hz))
    };
    (0..count).flat_map(stroke).collect()
}

fn notes(hz: &[f32], step_s: f32, lasts_s: f32) -> Vec<Layer> {
    let note = |(index, &hz): (u8, &f32)| {
        [tone([hz; 2], lasts_s, 1.0), tone([hz * 2.0; 2], lasts_s / 2.0, 0.25)]
            .map(|layer| layer.after(f32::from(index) * step_s))
    };
    (0..).zip(hz).flat_map(note).collect()
}

pub(super) fn layers(cue: Cue) -> Vec<Layer> {
    let whoosh = |hz, lasts_s: f32| noise(hz, 1.4, lasts_s, 1.0).swelling(lasts_s * 0.4);
    let click = |hz: f32, starts_s| noise([hz, hz * 0.8], 5.0, 0.07, 1.0).after(starts_s);
    match cue {
        Cue::Step(substance) => sized(substance, 0.8, 0.8),
        Cue::Landed(substance) => [sized(substance, 0.6, 1.5), rumble(0.2)].concat(),
        Cue::Struck(substance) => sized(substance, 1.15, 1.4),
        Cue::Built(substance) => [clatter(substance, 3, 0.22), sized(substance, 0.6, 1.3)].concat(),
        Cue::Broke(substance) => [clatter(substance, 8, 0.55), rumble(0.5)].concat(),
        Cue::Collapsed(substance) => [clatter(substance, 24, 1.7), rumble(2.6)].concat(),
        Cue::DebrisLanded => [clatter(Substance::Stone, 5, 0.35), rumble(0.7)].concat(),
        Cue::Dug => {
            [clatter(Substance::Earth, 4, 0.3), vec![whoosh([2400.0, 900.0], 0.25)]].concat()
        }
        Cue::Rolled(VehicleSound::Wheels) => [
            clatter(Substance::Wood, 2, 0.2),
            vec![noise([700.0, 950.0], 12.0, 0.3, 0.3).swelling(0.1)],
        ]
        .concat(),
        Cue::Rolled(VehicleSound::Engine) => strokes(105.0, 9),
        Cue::Rolled(VehicleSound::Tracks) => {
            let links = clatter(Substance::Metal, 3, 0.3)
                .into_iter()
                .map(|layer| layer.scaled(0.5, 0.4, 0.4));
            [strokes(55.0, 7), links.collect()].concat()
        }
        Cue::Splashed => {
            vec![whoosh([2800.0, 900.0], 0.45), tone([260.0, 620.0], 0.1, 0.4).after(0.05)]
        }
        Cue::Jumped => vec![whoosh([500.0, 1100.0], 0.2)],
        Cue::Swung => vec![whoosh([1500.0, 420.0], 0.34)],
        Cue::Edited => [notes(&[660.0, 990.0], 0.05, 0.12), vec![click(2400.0, 0.0)]].concat(),
        Cue::Door => [
            vec![noise([520.0, 880.0], 14.0, 0.4, 0.6).swelling(0.1)],
            sized(Substance::Wood, 0.7, 1.0),
        ]
        .concat(),
        Cue::Shot(WeaponClass::Rifle, _) => gunshot(1.0, 1.0),
        Cue::Shot(WeaponClass::Shotgun, _) => {
            [gunshot(0.6, 1.7), vec![click(1800.0, 0.4).scaled(1.0, 1.0, 0.3)]].concat()
        }
        Cue::Shot(WeaponClass::Heavy, _) => [gunshot(0.8, 2.6), rumble(0.9)].concat(),
        Cue::Shot(WeaponClass::Launcher, _) => {
            [gunshot(0.45, 1.3), vec![whoosh([500.0, 2600.0], 1.0)]].concat()
        }
        Cue::Shot(WeaponClass::Bow, _) => {
            vec![tone([260.0, 170.0], 0.22, 1.0), whoosh([2600.0, 1200.0], 0.25)]
        }
        Cue::Reloading => vec![click(2100.0, 0.0), click(1300.0, 0.3), click(2700.0, 0.42)],
        Cue::Burst(_, None) => {
            [gunshot(0.5, 2.5), rumble(2.4), clatter(Substance::Earth, 9, 1.2)].concat()
        }
        Cue::Burst(..) => {
            vec![tone([1300.0, 180.0], 0.7, 0.7), noise([3000.0, 400.0], 4.0, 0.8, 1.0)]
        }
        Cue::Died => {
            [vec![tone([250.0, 70.0], 0.8, 0.8).swelling(0.04)], clatter(Substance::Flesh, 2, 0.7)]
                .concat()
        }
        Cue::Hit => notes(&[1560.0], 0.0, 0.12),
        Cue::Hurt => {
            [sized(Substance::Flesh, 0.8, 1.8), vec![tone([330.0, 190.0], 0.25, 0.5)]].concat()
        }
        Cue::Gained => notes(&[784.0, 1175.0], 0.055, 0.18),
        Cue::Levelled => notes(&[523.3, 659.3, 784.0, 1046.5], 0.11, 1.0),
        Cue::Refused => notes(&[196.0, 165.0], 0.08, 0.18),
        // These are always files.
        Cue::Played(_) | Cue::Announced(_) => Vec::new(),
    }
}
