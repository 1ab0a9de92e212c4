//! What has happened, and what it sounds like.

use std::mem::MaybeUninit;

use trapline::Sound;

use crate::error::{TraplineCode, out};
use crate::handles::{TraplineGame, between_ticks, with_game};
use crate::text::{Lent, TraplineText};

#[repr(C)]
pub struct TraplineSound {
    /// A WAV or Ogg Vorbis file; null if there is no sound.
    pub bytes: *const u8,
    pub size: usize,
    /// Differs between files, and changes when one is edited: the key for a cache.
    pub fingerprint: u64,
    /// 1 is as recorded.
    pub volume: f64,
    pub pitch: f64,
}

impl TraplineSound {
    fn of(sound: Option<&Sound>) -> Self {
        let silence = Self { bytes: std::ptr::null(), size: 0, fingerprint: 0, volume: 0.0, pitch: 0.0 };
        sound.map_or(silence, |Sound { audio, volume, pitch, .. }| Self {
            bytes: audio.bytes.as_ptr(),
            size: audio.bytes.len(),
            fingerprint: audio.fingerprint,
            volume: *volume,
            pitch: *pitch,
        })
    }
}

#[repr(C)]
pub struct TraplineEvent {
    pub tick: u64,
    /// Its type, such as "damaged".
    pub name: TraplineText,
    /// All of it, as `trapline run --json` prints it.
    pub json: TraplineText,
    /// What a "sound" event plays.
    pub sound: TraplineSound,
}

/// Takes the events so far, oldest first. They pile up until they are taken.
#[unsafe(no_mangle)]
pub extern "C" fn trapline_events(
    game: TraplineGame,
    events: Option<&mut MaybeUninit<*const TraplineEvent>>,
    count: Option<&mut MaybeUninit<usize>>,
) -> TraplineCode {
    between_ticks(game, |game, kept| {
        let (events, count, mut list) = (out(events, "events")?, out(count, "count")?, Lent::default());
        for event in game.drain_events() {
            let (name, json, sound) =
                (list.text(event.name()), list.text(&event.to_json()), game.project().sound_for(&event));
            list.items.push(TraplineEvent {
                tick: event.tick,
                name,
                json,
                sound: TraplineSound::of(sound.as_ref()),
            });
            list.kept.extend(sound);
        }
        kept.events = list;
        kept.events.give(events, count)
    })
}

/// The level's music, to loop.
#[unsafe(no_mangle)]
pub extern "C" fn trapline_music(
    game: TraplineGame,
    music: Option<&mut MaybeUninit<TraplineSound>>,
) -> TraplineCode {
    with_game(game, |game, kept| {
        let music = out(music, "music")?;
        kept.music = game.music();
        music.write(TraplineSound::of(kept.music.as_ref()));
        Ok(())
    })
}
