//! The sounds of traps, blows and rewards.

use super::Voice::{Bell, Brass, Flute, Noise, Reed};
use super::{Sound, Take};

pub fn effects() -> Vec<Take> {
    let thud = |pitch: f32, seconds| Flute.glide(pitch, pitch / 3.0, seconds);
    let click = || Noise.glide(7000.0, 4000.0, 0.03);
    let growl = Brass.glide(95.0, 55.0, 1.0).with(Brass.glide(101.0, 58.0, 1.0), 0.0);
    vec![
        ("freeze", Bell.play("E6 B6 G6 E7 -", 0.06).with(Noise.glide(9000.0, 6000.0, 0.45).gain(0.3), 0.0)),
        (
            "burn",
            Noise
                .glide(500.0, 2600.0, 0.5)
                .swelling(0.1)
                .with(click().gain(0.3).beating("x.xx.x", 0.05), 0.1),
        ),
        (
            "spikes",
            click().with(Bell.glide(1300.0, 1700.0, 0.18).gain(0.6), 0.03).with(thud(200.0, 0.1), 0.02),
        ),
        ("twang", Reed.glide(520.0, 240.0, 0.12).with(Noise.glide(6000.0, 2500.0, 0.14).gain(0.5), 0.0)),
        (
            "zap",
            Brass
                .glide(1900.0, 300.0, 0.08)
                .beating("xxx", 0.05)
                .with(Noise.glide(8000.0, 8000.0, 0.2).gain(0.3), 0.0),
        ),
        ("chime", chime()),
        ("hurt", Reed.glide(380.0, 130.0, 0.18).with(Noise.glide(2500.0, 800.0, 0.08), 0.0)),
        ("fall", Reed.play("A4 F4 D4 C#4 - -", 0.14)),
        ("swish", Noise.glide(1800.0, 7000.0, 0.17).swelling(0.07)),
        ("hit", thud(260.0, 0.13).with(Noise.glide(5000.0, 1200.0, 0.09), 0.0)),
        ("roll", Noise.glide(1500.0, 350.0, 0.25).swelling(0.08).with(thud(140.0, 0.08).gain(0.4), 0.2)),
        ("alert", Reed.play("E5 A5 -", 0.06)),
        ("smash", Noise.glide(6000.0, 900.0, 0.25).with(Bell.play("A5 D#6 F5", 0.05).gain(0.35), 0.03)),
        ("slam", thud(130.0, 0.45).with(Noise.glide(1600.0, 120.0, 0.55), 0.0)),
        ("roar", growl.with(Noise.glide(900.0, 300.0, 1.0), 0.0).swelling(0.15)),
        ("stairs", thud(240.0, 0.08).beating("xxxx", 0.11).echoing(0.16)),
        (
            "fanfare",
            Brass.play("D4 F#4 A4 D5 - A4 D5 - -", 0.1).with(Flute.play("D3 - - F#3 - - A3 - -", 0.1), 0.0),
        ),
        ("horn", Brass.play("D3 - A3 - - -", 0.15).swelling(0.08)),
    ]
}

pub fn chime() -> Sound {
    Flute.play("C6 E6 G6 -", 0.055)
}
