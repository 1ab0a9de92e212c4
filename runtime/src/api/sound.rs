use std::sync::Arc;

use crate::content::SoundDef;
use crate::sim::Rng;
use crate::{Audio, Event, EventKind, Game, Name, Project};

/// What to play. The runtime has no mixer: a host decodes it, and places it by the event's position.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Sound {
    /// Its definition.
    pub name: Name,
    /// The file that has been picked.
    pub audio: Arc<Audio>,
    /// Multiplies its amplitude.
    pub volume: f64,
    /// Multiplies its speed.
    pub pitch: f64,
}

impl Sound {
    /// `dice` is none of the game's streams, so that sounds can be edited without changing a run.
    fn pick(def: &SoundDef, mut dice: Rng) -> Option<Self> {
        let audio = def.files[dice.between(0, def.files.len().checked_sub(1)? as u64) as usize].clone();
        let [least, most] = def.pitch;
        Some(Self {
            name: def.name.clone(),
            audio,
            volume: def.volume,
            pitch: least + (most - least) * dice.unit(),
        })
    }
}

impl Project {
    /// What to play for a `sound` event. The same event always gets the same file and pitch.
    ///
    /// It is `None` for any other event, and in a [replay](crate::Recording::replay) that has no audio.
    pub fn sound_for(&self, event: &Event) -> Option<Sound> {
        let EventKind::Sound { name, at } = &event.kind else { return None };
        Sound::pick(
            self.0.sounds.get(name)?,
            Rng::new(event.tick, at.x.to_bits() ^ at.y.to_bits().rotate_left(32)),
        )
    }
}

impl Game {
    /// What should be looping now: the level's `music`. Of several files, the seed picks one.
    pub fn music(&self) -> Option<Sound> {
        Sound::pick(self.0.world.level()?.0.music.as_ref()?, Rng::new(self.seed(), 0))
    }
}
