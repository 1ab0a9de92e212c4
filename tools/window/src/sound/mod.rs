//! Plays the game's `sound` events and its music. None of it reaches the game.

mod decode;
#[cfg(not(any(windows, target_os = "macos")))]
mod linux;
pub mod mixer;

use std::collections::HashMap;
use std::io::Write;
use std::thread::{self, JoinHandle};

use kira::sound::static_sound::StaticSoundData;
use trapline::{Audio, Event, EventKind, Game, Sound, Vec2};

use self::decode::decode;
use self::mixer::Mixer;
use crate::session::Session;
use crate::session::clock::Pace;
use crate::session::notices::Notices;

/// In tiles, a sound is at its full volume within the first and silent beyond the second.
const HEARING: [f64; 2] = [4.0, 36.0];
/// Tiles to one side at which a sound is as far over as it goes, and how far that is.
const SIDE: (f64, f64) = (12.0, 0.8);
/// Of one sound in one frame only this many play, the nearest. A crowd's would only add up to noise.
const CHORUS: usize = 2;
const NO_DEVICE: &str = "There is no sound device, so the game plays in silence";

/// By default it has no output.
#[derive(Default)]
pub struct Speaker {
    /// Called when there is first something to hear.
    open: Option<fn() -> Option<Mixer>>,
    mixer: Option<Mixer>,
    /// By fingerprint; none for a file that cannot be decoded.
    clips: HashMap<u64, Option<StaticSoundData>>,
    /// The session's version of the content that those are from.
    version: u64,
    music: Option<Music>,
}

struct Music {
    fingerprint: u64,
    /// Minutes of Ogg take longer than a frame.
    decoding: Option<JoinHandle<Result<StaticSoundData, String>>>,
    tuning: Option<(f64, f64)>,
}

impl Speaker {
    pub fn on_device() -> Self {
        #[cfg(any(windows, target_os = "macos"))]
        let open =
            || kira::AudioManager::<kira::DefaultBackend>::new(Default::default()).ok().map(Mixer::new);
        #[cfg(not(any(windows, target_os = "macos")))]
        let open = linux::open;
        Self::on(open)
    }

    pub fn on(open: fn() -> Option<Mixer>) -> Self {
        Self { open: Some(open), ..Self::default() }
    }

    /// Plays what has happened since the last frame, as heard at `ear`. `volume` is an amplitude.
    pub fn follow(&mut self, session: &mut Session, ear: Vec2, volume: f64, with_music: bool) {
        let heard = std::mem::take(&mut session.heard);
        let (Some(game), notices) = (session.stage.game(), &mut session.notices) else { return };
        let music = game.music();
        if let Some(open) = self.open.take_if(|_| music.is_some() || !heard.is_empty()) {
            self.mixer = open();
            if self.mixer.is_none() {
                notices.bad(NO_DEVICE);
                // A terminal that has closed must not end the game.
                writeln!(std::io::stderr(), "{NO_DEVICE}").ok();
            }
        }
        let Some(mixer) = &mut self.mixer else { return };
        mixer.set_volume(volume);
        if session.clock.pace == Pace::Paused {
            mixer.stop_voices();
        }
        if std::mem::replace(&mut self.version, session.versions) != session.versions {
            self.clips.clear();
        }
        self.play(game, &heard, ear, notices);
        self.keep_music(music, with_music, notices);
    }

    /// Whether it has work left for later frames.
    pub fn is_busy(&self) -> bool {
        self.music.as_ref().is_some_and(|music| music.decoding.is_some())
    }

    fn play(&mut self, game: &Game, heard: &[Event], ear: Vec2, notices: &mut Notices) {
        let Some(mixer) = &mut self.mixer else { return };
        let placed = heard.iter().filter_map(|event| match &event.kind {
            EventKind::Sound { name, at, .. } => Some((name, (*at - ear) / game.tile_size(), event)),
            _ => None,
        });
        let mut placed = Vec::from_iter(placed.filter(|(_, offset, _)| offset.length() < HEARING[1]));
        placed.sort_by(|a, b| a.0.cmp(b.0).then(a.1.length().total_cmp(&b.1.length())));
        for (_, offset, event) in placed.chunk_by(|a, b| a.0 == b.0).flat_map(|same| same.iter().take(CHORUS))
        {
            let Some(Sound { audio, volume, pitch, .. }) = game.project().sound_for(event) else { continue };
            let clip = self
                .clips
                .entry(audio.fingerprint)
                .or_insert_with(|| told(decode(&audio.bytes), &audio, notices));
            let nearness = ((HEARING[1] - offset.length()) / (HEARING[1] - HEARING[0])).min(1.0);
            let side = (offset.x / SIDE.0).clamp(-1.0, 1.0) * SIDE.1;
            clip.iter().for_each(|clip| mixer.play(clip, volume * nearness * nearness, pitch, side));
        }
    }

    fn keep_music(&mut self, wanted: Option<Sound>, is_playing: bool, notices: &mut Notices) {
        let Some(mixer) = &mut self.mixer else { return };
        let fingerprint = wanted.as_ref().map(|sound| sound.audio.fingerprint);
        // Scrubbing through the levels starts nothing.
        if is_playing && fingerprint != self.music.as_ref().map(|music| music.fingerprint) {
            mixer.set_music(None);
            self.music = wanted.clone().map(|Sound { audio, .. }| Music {
                fingerprint: audio.fingerprint,
                decoding: Some(thread::spawn(move || decode(&audio.bytes))),
                tuning: None,
            });
        }
        let Some(music) = &mut self.music else { return };
        if let Some(Ok(decoded)) = music.decoding.take_if(|work| work.is_finished()).map(JoinHandle::join) {
            let clip = match &wanted {
                Some(sound) => told(decoded, &sound.audio, notices),
                None => decoded.ok(),
            };
            mixer.set_music(clip.as_ref());
        }
        let tuning =
            wanted.filter(|_| is_playing && music.decoding.is_none()).map(|it| (it.volume, it.pitch));
        if std::mem::replace(&mut music.tuning, tuning) != tuning {
            mixer.tune_music(tuning);
        }
    }
}

fn told(
    decoded: Result<StaticSoundData, String>,
    audio: &Audio,
    notices: &mut Notices,
) -> Option<StaticSoundData> {
    decoded.map_err(|cause| notices.bad(format!("Cannot play {}: {cause}", audio.path))).ok()
}
