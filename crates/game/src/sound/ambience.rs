//! Wind, water, birds, crickets and quiet music, made as they play.

use ravelin::sim::Rng;
use std::f32::consts::TAU;

/// A level takes about this long to follow its setting.
const EASING_S: f32 = 1.5;
/// A pentatonic scale, in which no two notes clash.
const NOTES_HZ: [f32; 10] = [196.0, 220.0, 261.6, 293.7, 329.6, 392.0, 440.0, 523.3, 587.3, 659.3];
const MOST_TONES: usize = 12;

/// How loud each part is, from 0 to 1.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Levels {
    pub wind: f32,
    pub water: f32,
    pub birds: f32,
    pub crickets: f32,
    pub music: f32,
}

/// A sine that glides and dies away.
struct Tone {
    /// Negative while it waits.
    age_s: f32,
    lasts_s: f32,
    hz: [f32; 2],
    gains: [f32; 2],
    phase: f32,
}

pub(super) struct Ambience {
    pub wanted: Levels,
    /// Of the wind and of the water, as they ease.
    gains: [f32; 2],
    rng: Rng,
    time_s: f32,
    /// For each ear, noise that has been through three low-pass filters.
    noise: [[f32; 3]; 2],
    tones: Vec<Tone>,
    /// The seconds until the next bird, cricket and note.
    waits_s: [f32; 3],
    note: usize,
    notes_played: u32,
}

impl Default for Ambience {
    fn default() -> Self {
        let (wanted, gains, time_s, noise, tones, note, notes_played) = Default::default();
        Self {
            wanted,
            gains,
            rng: Rng::new(1),
            time_s,
            noise,
            tones,
            waits_s: [1.0, 0.5, 4.0],
            note,
            notes_played,
        }
    }
}

impl Ambience {
    pub fn add_to(&mut self, out: &mut [[f32; 2]], rate_hz: u32) {
        let step_s = 1.0 / rate_hz as f32;
        let seconds = out.len() as f32 * step_s;
        self.begin_tones(seconds);
        // Both waves fit a whole number of times into the span over which the clock wraps.
        self.time_s = (self.time_s + seconds) % 630.0;
        let swell = |period_s: f32| 0.5 + 0.5 * (self.time_s / period_s * TAU).sin();
        let gust = 0.35 + 0.65 * swell(9.0) * swell(14.0);
        let wave = 0.25 + 0.75 * swell(7.0).powi(3);
        let wanted = [self.wanted.wind * gust, self.wanted.water * wave];
        let filters = [260.0 + 420.0 * gust, 500.0, 2400.0].map(|hz| (TAU * hz * step_s).min(1.0));
        for frame in out {
            for (gain, wanted) in self.gains.iter_mut().zip(wanted) {
                *gain += (wanted - *gain) * step_s / EASING_S;
            }
            for (level, [low, lower, hiss]) in frame.iter_mut().zip(&mut self.noise) {
                let white = self.rng.between(-1.0, 1.0);
                *low += (white - *low) * filters[0];
                *lower += (*low - *lower) * filters[1];
                *hiss += (white - *hiss) * filters[2];
                *level += *lower * self.gains[0] * 0.5 + (*hiss - *lower) * self.gains[1] * 0.16;
            }
            for tone in &mut self.tones {
                let level = tone.advance(step_s);
                *frame = [0, 1].map(|ear| frame[ear] + level * tone.gains[ear]);
            }
        }
        self.tones.retain(|tone| tone.age_s < tone.lasts_s);
    }

    fn begin_tones(&mut self, seconds: f32) {
        let Levels { birds, crickets, music, .. } = self.wanted;
        let [bird, cricket, note] = [0, 1, 2].map(|index| {
            self.waits_s[index] -= seconds;
            self.waits_s[index] < 0.0
        });
        if bird {
            self.waits_s[0] = self.rng.between(1.5, 6.0);
            let (hz, slide) = (self.rng.between(2200.0, 3800.0), self.rng.between(0.7, 1.4));
            let calls = 2 + self.rng.below(4);
            self.repeat(calls, 0.13, 0.09, [hz, hz * slide], 0.03 * birds);
        }
        if cricket {
            self.waits_s[1] = self.rng.between(0.5, 0.9);
            self.repeat(3, 0.045, 0.03, [4400.0; 2], 0.008 * crickets);
        }
        if note {
            // A phrase wanders by small steps, and a long silence follows it.
            self.notes_played += 1;
            let is_last = self.notes_played.is_multiple_of(9);
            self.waits_s[2] = if is_last {
                self.rng.between(14.0, 30.0)
            } else {
                0.9 * (1 + self.rng.below(3)) as f32
            };
            self.note =
                (self.note + self.rng.below(5)).saturating_sub(2).clamp(2, NOTES_HZ.len() - 1);
            self.repeat(1, 0.0, 4.0, [NOTES_HZ[self.note]; 2], 0.09 * music);
            if self.notes_played % 3 == 1 {
                self.repeat(1, 0.0, 7.0, [NOTES_HZ[self.note - 2] / 2.0; 2], 0.08 * music);
            }
        }
    }

    /// Starts a tone some times in a row, from one side.
    fn repeat(&mut self, count: usize, every_s: f32, lasts_s: f32, hz: [f32; 2], gain: f32) {
        let right = self.rng.between(0.2, 0.8);
        let gains = [1.0 - right, right].map(|share| share * 2.0 * gain);
        let room = if gain > 0.0 { MOST_TONES - self.tones.len() } else { 0 };
        let tone = |index| Tone { age_s: -every_s * index as f32, lasts_s, hz, gains, phase: 0.0 };
        self.tones.extend((0..count.min(room)).map(tone));
    }
}

impl Tone {
    fn advance(&mut self, step_s: f32) -> f32 {
        self.age_s += step_s;
        let share = (self.age_s / self.lasts_s).clamp(0.0, 1.0);
        self.phase = (self.phase + (self.hz[0] + (self.hz[1] - self.hz[0]) * share) * step_s) % 1.0;
        let attack = (self.age_s / 0.008).clamp(0.0, 1.0);
        (self.phase * TAU).sin() * attack * (1.0 - share).powi(3)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The loudest sample of half a minute.
    fn peak(wanted: Levels) -> f32 {
        let (mut ambience, mut peak) = (Ambience { wanted, ..Ambience::default() }, 0.0_f32);
        for _ in 0..1000 {
            let mut frames = [[0.0; 2]; 480];
            ambience.add_to(&mut frames, 16_000);
            peak = frames.as_flattened().iter().fold(peak, |peak, level| peak.max(level.abs()));
        }
        peak
    }

    #[test]
    fn each_part_can_be_heard_and_none_is_loud() {
        let quiet = Levels::default();
        assert_eq!(peak(quiet), 0.0);
        for levels in [
            Levels { wind: 1.0, ..quiet },
            Levels { water: 1.0, ..quiet },
            Levels { birds: 1.0, ..quiet },
            Levels { crickets: 1.0, ..quiet },
            Levels { music: 1.0, ..quiet },
        ] {
            assert!((0.004..0.4).contains(&peak(levels)), "{levels:?}: {}", peak(levels));
        }
    }
}
