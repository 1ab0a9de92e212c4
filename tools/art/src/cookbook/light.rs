//! What reaches out from a thing: beams and cones, drawn facing right.

use crate::Sheet;
use crate::canvas::{Canvas, polar};
use crate::noise::blotch;
use crate::palette::{FIRE, WARM_GLOW, WHITE, shade};

pub fn sheets() -> Vec<Sheet> {
    let beams =
        [chain(), tripwire(0), tripwire(1), ray(0), ray(1), Canvas::tile().rect(0, 7, 5, 2, WARM_GLOW[2])];
    vec![
        ("cookbook/beams", Canvas::strip(beams)),
        ("cookbook/fire_cone", Canvas::strip((0..4).map(fire_cone))),
        ("cookbook/lantern", lantern()),
    ]
}

fn chain() -> Canvas {
    let [link] = Canvas::typed(
        "
        .k7776k.
        k6kkkk5k
        776kk677
        k5kkkk4k
        .k5544k.",
    );
    Canvas::tile().paste(&link, 0, 5).paste(&link, 8, 5)
}

fn tripwire(frame: i32) -> Canvas {
    Canvas::tile().rect(0, 6, 16, 4, WARM_GLOW[1]).rect(0, 7, 16, 2, FIRE[1]).rect(8 * frame, 7, 5, 1, b'z')
}

fn ray(frame: i32) -> Canvas {
    let bands = [(6, WARM_GLOW[2]), (3 + frame, FIRE[2]), (2, FIRE[4]), (1, WHITE)];
    bands.into_iter().fold(Canvas::tile(), |ray, (half, color)| ray.rect(0, 8 - half, 16, 2 * half, color))
}

fn fire_cone(frame: i32) -> Canvas {
    Canvas::new(160, 136).paint(|x, y, _| {
        let (out, off) = polar(x, y, (0.0, 68.0));
        let from_front = (out / 160.0 - 0.3 - 0.22 * frame as f32).abs();
        let lick = blotch(out / 14.0 - frame as f32, y as f32 / 5.0, 64, 2) - 0.5;
        let heat = 0.85 - 1.6 * from_front - 0.4 * (off / 25.0).powi(2) - 0.1 * frame as f32 + 0.8 * lick;
        (out < 160.0 && off < 25.0 && heat > 0.1).then(|| shade(&FIRE[1..], heat))
    })
}

/// It lights 70 degrees over two units, from the middle of its left edge.
fn lantern() -> Canvas {
    Canvas::new(64, 76).paint(|x, y, _| {
        let (out, off) = polar(x, y, (0.0, 38.0));
        ((8.0..64.0).contains(&out) && off < 35.0).then_some(WARM_GLOW[if out < 44.0 { 2 } else { 1 }])
    })
}
