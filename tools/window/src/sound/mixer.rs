//! Voices and one piece of music, mixed by kira.

use std::any::Any;
use std::collections::VecDeque;
use std::time::Duration;

use kira::backend::Backend;
use kira::effect::compressor::CompressorBuilder;
use kira::sound::PlaybackState;
use kira::sound::static_sound::{StaticSoundData, StaticSoundHandle};
use kira::track::{TrackBuilder, TrackHandle};
use kira::{AudioManager, Decibels, Tween};

/// Beyond this many at once, the oldest gives way.
const VOICES: usize = 32;
const MUSIC_FADE: Duration = Duration::from_millis(400);

pub struct Mixer {
    /// kira's manager, whatever its backend.
    _manager: Box<dyn Any>,
    master: TrackHandle,
    limited: TrackHandle,
    volume: f64,
    voices: VecDeque<StaticSoundHandle>,
    music: Option<StaticSoundHandle>,
}

impl Mixer {
    pub fn new<B: Backend + 'static>(mut manager: AudioManager<B>) -> Self {
        let limiter =
            CompressorBuilder::new().threshold(-4.0).ratio(20.0).attack_duration(Duration::from_micros(100));
        let mut master = manager.add_sub_track(TrackBuilder::new()).expect("it is the first track");
        let limited =
            master.add_sub_track(TrackBuilder::new().with_effect(limiter)).expect("it is the first track");
        Self {
            _manager: Box::new(manager),
            master,
            limited,
            volume: 1.0,
            voices: VecDeque::new(),
            music: None,
        }
    }

    /// `volume` is an amplitude, here and below.
    pub fn set_volume(&mut self, volume: f64) {
        if std::mem::replace(&mut self.volume, volume) != volume {
            self.master.set_volume(decibels(volume), Tween::default());
        }
    }

    /// `side` runs from -1 on the left to 1 on the right.
    pub fn play(&mut self, clip: &StaticSoundData, volume: f64, pitch: f64, side: f64) {
        self.voices.retain(|voice| voice.state() != PlaybackState::Stopped);
        if self.voices.len() == VOICES
            && let Some(mut oldest) = self.voices.pop_front()
        {
            oldest.stop(Tween::default());
        }
        let voice = clip.volume(decibels(volume)).playback_rate(pitch).panning(side as f32);
        // It fails only while the track is full, when one more would not be heard.
        self.voices.extend(self.limited.play(voice));
    }

    pub fn stop_voices(&mut self) {
        self.voices.drain(..).for_each(|mut voice| voice.stop(Tween::default()));
    }

    /// Fades the music that plays into `clip`, which loops and is silent until it is [tuned](Self::tune_music).
    pub fn set_music(&mut self, clip: Option<&StaticSoundData>) {
        if let Some(mut old) = self.music.take() {
            old.stop(Tween { duration: MUSIC_FADE, ..Tween::default() });
        }
        self.music =
            clip.and_then(|clip| self.limited.play(clip.loop_region(..).volume(Decibels::SILENCE)).ok());
    }

    /// With no volume and pitch it pauses.
    pub fn tune_music(&mut self, tuning: Option<(f64, f64)>) {
        let Some(music) = &mut self.music else { return };
        let Some((volume, pitch)) = tuning else { return music.pause(Tween::default()) };
        music.set_volume(decibels(volume), Tween::default());
        music.set_playback_rate(pitch, Tween::default());
        music.resume(Tween::default());
    }
}

fn decibels(amplitude: f64) -> Decibels {
    Decibels(((20.0 * amplitude.log10()) as f32).max(Decibels::SILENCE.0))
}

#[cfg(any(test, not(any(windows, target_os = "macos"))))]
pub mod detached {
    use std::convert::Infallible;

    use kira::backend::{Backend, Renderer};
    use kira::{AudioManager, AudioManagerSettings};

    use super::Mixer;

    pub const RATE: u32 = 48_000;

    /// A mixer with no output. The caller takes its sound from the renderer.
    pub fn mixer() -> (Mixer, Renderer) {
        let Ok(mut manager) = AudioManager::<Handover>::new(AudioManagerSettings::default());
        let renderer = manager.backend_mut().0.take().expect("the manager has started its backend");
        (Mixer::new(manager), renderer)
    }

    /// Fills `samples`, left and right in turn.
    pub fn render(renderer: &mut Renderer, samples: &mut [f32]) {
        renderer.on_start_processing();
        renderer.process(samples, 2);
    }

    struct Handover(Option<Renderer>);

    impl Backend for Handover {
        type Settings = ();
        type Error = Infallible;

        fn setup((): (), _: usize) -> Result<(Self, u32), Infallible> {
            Ok((Self(None), RATE))
        }

        fn start(&mut self, renderer: Renderer) -> Result<(), Infallible> {
            self.0 = Some(renderer);
            Ok(())
        }
    }
}
