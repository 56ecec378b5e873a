//! Places sounds around a listener, and adds them up into stereo.

use super::ambience::Ambience;
use super::music::Music;
use bevy::math::Vec3;
use std::sync::Arc;

/// A new sound beyond this many takes the place of the quietest.
const MAX_VOICES: usize = 32;
const SOUND_MPS: f32 = 340.0;

/// A sound in one channel.
#[derive(Clone)]
pub(super) struct Samples {
    pub levels: Arc<[f32]>,
    pub rate_hz: u32,
}

pub(super) struct Voice {
    samples: Samples,
    /// In samples. It is negative while the sound is on its way.
    at: f64,
    pitch: f32,
    gains: [f32; 2],
    /// The share of each sample that gets through a low-pass filter, and that filter's state.
    brightness: f32,
    level: f32,
}

impl Voice {
    /// `offset` is from the listener, who faces -z with +x to the right.
    pub fn new(samples: Samples, gain: f32, half_m: f32, offset: Vec3, pitch: f32) -> Self {
        let distance_m = offset.length();
        // What is very near is in both ears.
        let way = offset / distance_m.max(2.5);
        let (right, left) = ((1.0 + 0.85 * way.x) * std::f32::consts::FRAC_PI_4).sin_cos();
        let gain = gain / (1.0 + (distance_m / half_m).powf(1.5));
        Self {
            at: f64::from(-distance_m / SOUND_MPS * samples.rate_hz as f32),
            samples,
            pitch,
            gains: [left * gain, right * gain],
            // Air takes the highs from what is far, and the head from what is behind.
            brightness: (1.0 - 0.6 * way.z.max(0.0)) / (1.0 + distance_m / 25.0),
            level: 0.0,
        }
    }

    pub fn loudness(&self) -> f32 {
        self.gains[0].hypot(self.gains[1])
    }
}

#[derive(Default)]
pub(super) struct Mixer {
    voices: Vec<Voice>,
    /// The last is the newest, and any other is fading out.
    music: Vec<Music>,
    pub ambience: Ambience,
}

impl Mixer {
    pub fn play(&mut self, voice: Voice) {
        self.voices.push(voice);
        if self.voices.len() > MAX_VOICES {
            self.voices.sort_by(|a, b| b.loudness().total_cmp(&a.loudness()));
            self.voices.pop();
        }
    }

    /// Fades from whatever music is playing to another piece, or to none.
    pub fn change_music(&mut self, next: Option<Music>) {
        // One that was fading already is cut, so that quick changes cannot pile up.
        self.music.retain_mut(|music| std::mem::take(&mut music.is_wanted));
        self.music.extend(next);
    }

    pub fn set_music_gain(&mut self, gain: f32) {
        if let Some(music) = self.music.last_mut().filter(|music| music.is_wanted) {
            music.gain = gain;
        }
    }

    /// The next frames, left and right in turn, at a device's rate.
    #[cfg_attr(
        not(any(test, feature = "sound", windows, target_os = "macos", target_family = "wasm")),
        expect(dead_code)
    )]
    pub fn fill(&mut self, out: &mut [f32], rate_hz: u32) {
        out.fill(0.0);
        self.ambience.add_to(out.as_chunks_mut().0, rate_hz);
        self.music.retain_mut(|music| music.add_to(out.as_chunks_mut().0, rate_hz));
        self.voices.retain_mut(|voice| {
            let step = f64::from(voice.pitch * voice.samples.rate_hz as f32 / rate_hz as f32);
            for frame in out.as_chunks_mut::<2>().0 {
                let pair = voice
                    .samples
                    .levels
                    .get(voice.at as usize..)
                    .and_then(|rest| rest.first_chunk());
                let [from, to] = pair.filter(|_| voice.at >= 0.0).copied().unwrap_or_default();
                voice.level +=
                    (from + (to - from) * voice.at.fract() as f32 - voice.level) * voice.brightness;
                voice.at += step;
                *frame = [0, 1].map(|ear| frame[ear] + voice.level * voice.gains[ear]);
            }
            voice.at < voice.samples.levels.len() as f64
        });
        // However much goes on at once, it is squeezed and never cut off.
        for sample in out.iter_mut() {
            *sample /= 1.0_f32.hypot(*sample);
        }
    }
}
