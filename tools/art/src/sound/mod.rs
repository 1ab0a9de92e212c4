//! A small synthesiser: tones that glide and fade, laid over one another.

mod effects;
mod music;

use std::f32::consts::TAU;

pub use effects::{chime, effects};
pub use music::music;

use crate::noise::speckle;

/// Samples a second. With 8 bits each, a second takes 12 kB.
pub const RATE: u32 = 12_000;

/// A file's name, without `.wav`, and its sound.
pub type Take = (&'static str, Sound);

#[derive(Clone, Default)]
pub struct Sound(Vec<f32>);

#[derive(Clone, Copy)]
pub enum Voice {
    Flute,
    Reed,
    Brass,
    Bell,
    /// Its pitch says how bright it is: 200 rumbles and 8,000 hisses.
    Noise,
}

impl Voice {
    /// Its level after so many `cycles`. Overtones that the rate cannot hold are left out.
    fn level(self, cycles: f32, pitch: f32) -> f32 {
        let overtones: &[(f32, f32)] = match self {
            Self::Flute => &[(1.0, 1.0), (2.0, 0.15), (3.0, 0.1)],
            Self::Reed => &[(1.0, 1.0), (3.0, 0.33), (5.0, 0.2), (7.0, 0.12)],
            Self::Brass => &[(1.0, 0.8), (2.0, 0.5), (3.0, 0.33), (4.0, 0.25), (5.0, 0.2), (6.0, 0.15)],
            Self::Bell => &[(1.0, 1.0), (2.76, 0.35), (5.4, 0.15)],
            Self::Noise => {
                let point = |ahead| 3.0 * (speckle(cycles as i32 + ahead, 0, 1) - 0.5);
                return point(0) + (point(1) - point(0)) * cycles.fract();
            }
        };
        let held = overtones.iter().filter(|(multiple, _)| multiple * pitch < RATE as f32 / 2.0);
        held.map(|(multiple, share)| share * libm::sinf(TAU * (cycles * multiple).fract())).sum()
    }

    /// Struck at once and fading to nothing, while the pitch glides `from` one `to` another.
    pub fn glide(self, from: f32, to: f32, seconds: f32) -> Sound {
        let (length, mut cycles) = (length_of(seconds), 0.0);
        let sample = |n: usize| {
            let through = n as f32 / (length - 1) as f32;
            let pitch = from * libm::powf(to / from, through);
            cycles += pitch / RATE as f32;
            self.level(cycles, pitch) * (n as f32 / 30.0).min(1.0) * (1.0 - through) * (1.0 - through)
        };
        Sound((0..length).map(sample).collect())
    }

    /// Notes such as `A4` and `F#3`, a `step` of seconds apart. `-` holds the last, and `.` is a rest.
    pub fn play(self, notes: &str, step: f32) -> Sound {
        let notes: Vec<&str> = notes.split_whitespace().filter(|&note| note != "|").collect();
        (0..notes.len()).filter(|&n| !matches!(notes[n], "-" | ".")).fold(Sound::default(), |sound, n| {
            let held = notes[n + 1..].iter().take_while(|&&note| note == "-").count();
            let pitch = pitch_of(notes[n]);
            sound.with(self.glide(pitch, pitch, (held as f32 + 1.6) * step), n as f32 * step)
        })
    }
}

impl Sound {
    pub fn gain(self, gain: f32) -> Self {
        Self(self.0.into_iter().map(|sample| sample * gain).collect())
    }

    /// It grows over so many seconds, in place of being struck.
    pub fn swelling(self, seconds: f32) -> Self {
        let length = length_of(seconds) as f32;
        Self((0..).zip(self.0).map(|(n, sample)| sample * (n as f32 / length).min(1.0)).collect())
    }

    /// With another that starts so many seconds in.
    pub fn with(mut self, other: Self, start: f32) -> Self {
        let start = length_of(start);
        self.0.resize(self.0.len().max(start + other.0.len()), 0.0);
        self.0[start..].iter_mut().zip(other.0).for_each(|(sample, more)| *sample += more);
        self
    }

    pub fn echoing(self, delay: f32) -> Self {
        self.clone().with(self.gain(0.3), delay)
    }

    /// Struck at each `x` of a pattern, whose characters are a `step` of seconds apart.
    pub fn beating(self, pattern: &str, step: f32) -> Self {
        let beats = pattern.match_indices('x');
        beats.fold(Self::default(), |sound, (n, _)| sound.with(self.clone(), n as f32 * step))
    }

    /// Cut to length, with what rings on past the end laid over the start.
    pub fn looped(mut self, seconds: f32) -> Self {
        self.0.resize(self.0.len().max(length_of(seconds)), 0.0);
        let tail = Self(self.0.split_off(length_of(seconds)));
        self.with(tail, 0.0)
    }

    /// As loud as 8 bits allow. The `volume` in TOML sets the balance.
    pub fn samples(&self) -> Vec<i8> {
        let peak = self.0.iter().fold(f32::EPSILON, |peak, sample| peak.max(sample.abs()));
        self.0.iter().map(|sample| (sample / peak * 124.0).round() as i8).collect()
    }
}

fn length_of(seconds: f32) -> usize {
    (seconds * RATE as f32).round() as usize
}

fn pitch_of(note: &str) -> f32 {
    const NAMES: [&str; 12] = ["C", "C#", "D", "D#", "E", "F", "F#", "G", "G#", "A", "Bb", "B"];
    let (name, octave) = note.split_at(note.len() - 1);
    let semitone = NAMES.iter().position(|&known| known == name).expect("a note's name") as f32;
    440.0 * libm::exp2f(octave.parse::<f32>().expect("an octave") - 4.0 + (semitone - 9.0) / 12.0)
}
