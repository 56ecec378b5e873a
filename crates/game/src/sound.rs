//! Sound: each cue's is made in code or comes from a file, and is played from where it happened.

mod ambience;
mod files;
mod mixer;
mod music;
mod recipes;
#[cfg(any(feature = "sound", windows, target_os = "macos", target_family = "wasm"))]
mod speakers;
mod synth;
#[cfg(test)]
mod tests;

use crate::base::{Frame, to_bevy};
use crate::config::SettingsFile;
use crate::cues::{Cue, Cues, PlacedCue};
use crate::state::{FrameNews, LocalPlayer, Net, Silence};
use ambience::Levels;
use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use files::SoundFiles;
use mixer::{Mixer, Samples, Voice};
use music::Music;
use ravelin::sim::content::{BlobHash, Content, Sound};
use ravelin::sim::glam::Vec3 as Point;
use ravelin::sim::{Angle, Rng};
use std::sync::{Arc, Mutex};

const AUDIBLE: f32 = 0.004;

pub(crate) fn plugin(app: &mut App) {
    let mixer = Arc::<Mutex<Mixer>>::default();
    #[cfg(any(feature = "sound", windows, target_os = "macos", target_family = "wasm"))]
    let silence =
        speakers::open(mixer.clone()).err().map(|cause| format!("There is no sound: {cause}"));
    #[cfg(not(any(feature = "sound", windows, target_os = "macos", target_family = "wasm")))]
    let silence = Some("This build has no sound. Build it with --features sound".to_owned());
    match silence {
        Some(cause) => app.insert_resource(Silence(cause)),
        None => {
            app.insert_resource(SoundPlayer::new(mixer)).add_plugins(files::plugin).add_systems(
                Update,
                (play.in_set(Frame::Draw), stop_music.run_if(resource_removed::<Net>)),
            )
        }
    };
}

/// Where the player hears from.
#[derive(Clone, Copy)]
struct Listener {
    ear: Point,
    yaw: Angle,
}

/// Every stock sound by its name, and the mixer that the speakers read.
#[derive(Resource)]
struct SoundPlayer {
    stock: HashMap<String, Samples>,
    mixer: Arc<Mutex<Mixer>>,
    /// The file of the music that was last started.
    music: Option<BlobHash>,
    rng: Rng,
}

/// Gives the samples of one of the content's sounds, once they are here.
type Decoded<'a> = &'a dyn Fn(&Sound) -> Option<Samples>;

impl SoundPlayer {
    fn new(mixer: Arc<Mutex<Mixer>>) -> Self {
        let samples = |levels: Vec<f32>| Samples { levels: levels.into(), rate_hz: synth::RATE_HZ };
        let stock = rendered().map(|(name, levels)| (name, samples(levels))).collect();
        Self { stock, mixer, music: None, rng: Rng::new(0) }
    }

    /// Plays one frame's cues, and names them. Many of one sound at once are only its nearest.
    fn play(
        &mut self,
        cues: &[PlacedCue],
        content: &Content,
        decoded: Decoded,
        listener: Listener,
        volume: f32,
    ) -> Vec<String> {
        let Listener { ear, yaw } = listener;
        let mut played = Vec::new();
        let mut cues = cues.to_vec();
        cues.sort_by(|a, b| a.at.distance(ear).total_cmp(&b.at.distance(ear)));
        for PlacedCue { cue, at } in cues {
            let mut name = recipes::name(cue);
            let (mut gain, mut half_m) = recipes::loudness_and_range(cue);
            // A stock sound stands in for a file that has yet to arrive.
            let mut samples = self.stock.get(&name).cloned();
            if let Some(sound) = file_for(content, cue, &name)
                && let Some(own) = decoded(sound)
            {
                name.clone_from(&sound.id);
                (samples, gain, half_m) =
                    (Some(own), gain * sound.gain, sound.range_m.unwrap_or(half_m));
            }
            let Some(samples) = samples.filter(|_| !played.contains(&name)) else { continue };
            let is_in_tune = matches!(
                cue,
                Cue::Levelled | Cue::Refused | Cue::Hit | Cue::Played(_) | Cue::Announced(_)
            );
            let pitch = if is_in_tune { 1.0 } else { self.rng.between(0.92, 1.08) };
            let offset = Quat::from_rotation_y(yaw.radians()) * to_bevy(at - ear);
            let voice = Voice::new(samples, gain * volume, half_m, offset, pitch);
            if let Some(mut mixer) = self.mixer.lock().ok().filter(|_| voice.loudness() > AUDIBLE) {
                mixer.play(voice);
                played.push(name);
            }
        }
        played
    }

    fn set_ambience(&self, levels: Levels) {
        if let Ok(mut mixer) = self.mixer.lock() {
            mixer.ambience.wanted = levels;
        }
    }

    /// Goes on with some music, or changes to it.
    fn play_music(&mut self, file: Option<(BlobHash, Arc<Vec<u8>>)>, gain: f32) {
        let hash = file.as_ref().map(|&(hash, _)| hash);
        let open = |(_, bytes)| {
            Music::open(bytes).inspect_err(|cause| warn!("cannot play the music: {cause}")).ok()
        };
        // It is opened before the speakers are made to wait.
        let next = (std::mem::replace(&mut self.music, hash) != hash).then(|| file.and_then(open));
        if let Ok(mut mixer) = self.mixer.lock() {
            if let Some(next) = next {
                mixer.change_music(next);
            }
            mixer.set_music_gain(gain);
        }
    }
}

/// The content's own sound for a cue. Of several that replace a stock one, the last does.
fn file_for<'a>(content: &'a Content, cue: Cue, stock_name: &String) -> Option<&'a Sound> {
    match cue {
        Cue::Played(id) | Cue::Announced(id) | Cue::Shot(_, Some(id)) => content.sound(id),
        _ => content
            .sounds()
            .map(|(_, sound)| sound)
            .filter(|sound| sound.replaces.contains(stock_name))
            .last(),
    }
}

fn rendered() -> impl Iterator<Item = (String, Vec<f32>)> {
    recipes::all().map(|cue| (recipes::name(cue), synth::render(&recipes::layers(cue))))
}

fn play(
    mut sound_player: ResMut<SoundPlayer>,
    mut files: SoundFiles,
    cues: Res<Cues>,
    frame_news: Res<FrameNews>,
    net: Res<Net>,
    player: Res<LocalPlayer>,
    file: Res<SettingsFile>,
) {
    // Squared, so that the slider's steps sound even.
    let volume = 2.0 * (file.settings.volume_percent.0 / 100.0).powi(2);
    let (session, content) = (net.session(), net.session().game().content());
    files.follow(content, frame_news.restarted());
    let listener = Listener { ear: session.body().eye(), yaw: player.look().yaw };
    sound_player.play(&cues, content, &|sound| files.samples(sound), listener, volume);

    let music = session.music();
    let hash = music.and_then(|music| Some(music.asset.as_ref()?.blob.hash));
    let gain = 0.5 * volume * (file.settings.music_percent.0 / 100.0).powi(2);
    let music_file = hash.and_then(|hash| Some((hash, files.store.bytes(hash)?)));
    sound_player.play_music(music_file, gain * music.map_or(0.0, |music| music.gain));
    let stock_music = if music.is_some() { 0.0 } else { gain };
    sound_player.set_ambience(Levels { music: stock_music, ..surroundings(session, 0.5 * volume) });
}

/// What can be heard of the land around the player, at some volume.
fn surroundings(session: &ravelin::client::Session, volume: f32) -> Levels {
    use ravelin::sim::scenery::Habitat;
    let (scene, ear) = (session.scene(), session.body().eye());
    let world = scene.world();
    let volume = if scene.is_clear(ear, ear + Point::Y * 6.0) { volume } else { 0.4 * volume };
    let is_wet = |eighth: &u16| {
        let at = ear
            + Angle(eighth << 13).direction() * if eighth.is_multiple_of(2) { 8.0 } else { 24.0 };
        world
            .water_m()
            .is_some_and(|water_m| world.ground(at.x, at.z) < water_m && ear.y < water_m + 25.0)
    };
    let life = match world.generator().habitat(ear.x as i32, ear.z as i32) {
        Habitat::Forest | Habitat::Marsh => volume,
        Habitat::Meadow => 0.6 * volume,
        _ => 0.0,
    };
    let is_night = session.time_of_day().is_night();
    Levels {
        wind: volume * (0.35 + ear.y / 200.0).clamp(0.3, 1.0),
        water: volume * ((0..8).filter(is_wet).count() as f32 / 8.0).sqrt(),
        birds: if is_night { 0.0 } else { life },
        crickets: if is_night { life } else { 0.0 },
        music: 0.0,
    }
}

fn stop_music(mut sound_player: ResMut<SoundPlayer>) {
    sound_player.play_music(None, 0.0);
    sound_player.set_ambience(Levels::default());
}

/// Writes every sound to a WAV file in a folder, and counts them.
#[cfg(not(target_family = "wasm"))]
pub(crate) fn write_all(dir: &std::path::Path) -> Result<usize, crate::base::Failure> {
    let write = |(name, samples): (String, Vec<f32>)| -> Result<(), hound::Error> {
        let format = hound::SampleFormat::Int;
        let spec = hound::WavSpec {
            channels: 1,
            sample_rate: synth::RATE_HZ,
            bits_per_sample: 16,
            sample_format: format,
        };
        std::fs::create_dir_all(dir)?;
        let mut file = hound::WavWriter::create(dir.join(name + ".wav"), spec)?;
        samples
            .iter()
            .try_for_each(|sample| file.write_sample((sample * f32::from(i16::MAX)) as i16))?;
        file.finalize()
    };
    rendered()
        .try_for_each(write)
        .map_err(|cause| format!("cannot write to {}: {cause}", dir.display()))?;
    Ok(recipes::all().count())
}
