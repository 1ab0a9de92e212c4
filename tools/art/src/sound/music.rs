//! Two loops in D minor, each of eight bars of eight steps.

use super::Voice::{Brass, Flute, Noise, Reed};
use super::{Sound, Take};

const STEPS: f32 = 64.0;

pub fn music() -> Vec<Take> {
    vec![("creeping", creeping(0.24)), ("battle", battle(0.16))]
}

fn creeping(step: f32) -> Sound {
    let tune = "
        A4 - - .  D5 - E5 -  | F5 - - E5 D5 - - .  | D5 - - .  F5 - D5 -  | C#5 - - - A4 - - . |
        A4 - - .  D5 - F5 -  | A5 - - G5 F5 - - .  | G5 - F5 - E5 - D5 -  | E5 - - - C#5 - . . ";
    let bass = "
        D3 . A3 . F3 . A3 .  | D3 . A3 . F3 . A3 . | Bb2 . F3 . D3 . F3 . | A2 . E3 . C#3 . E3 . |
        D3 . A3 . F3 . A3 .  | F3 . C4 . A3 . C4 . | G2 . D3 . Bb2 . D3 . | A2 . E3 . G3 . E3 . ";
    let tune = Flute.play(tune, step).echoing(3.0 * step).gain(0.7);
    tune.with(Reed.play(bass, step).gain(0.6), 0.0).looped(STEPS * step)
}

fn battle(step: f32) -> Sound {
    let tune = "
        D5 - . D5 F5 - A5 -  | G5 F5 E5 F5 D5 - - . | Bb4 - . Bb4 D5 - F5 - | E5 D5 C#5 D5 E5 - - . |
        D5 - . D5 F5 - A5 -  | C6 - A5 - F5 - A5 -  | Bb5 - G5 - D5 - G5 -  | A5 - G5 F5 E5 - C#5 - ";
    let bar = |root: &str| format!("{root}2 {root}2 {root}3 {root}2 ").repeat(2);
    let bass = ["D", "D", "Bb", "A", "D", "F", "G", "A"].map(bar).concat();
    let kick = Flute.glide(150.0, 45.0, 0.14).beating(&"x...xx..".repeat(8), step);
    let snare = Noise.glide(6000.0, 3000.0, 0.1).beating(&"..x...x.".repeat(8), step);
    let band = Reed.play(tune, step).gain(0.6).with(Brass.play(&bass, step).gain(0.5), 0.0);
    band.with(kick, 0.0).with(snare.gain(0.4), 0.0).looped(STEPS * step)
}
