//! Fire, for traps, torches and whoever is burning.

use crate::canvas::Canvas;
use crate::noise::{blotch, pick};
use crate::palette::{FIRE, shade};

pub const FRAMES: i32 = 4;

/// One frame of a flame that fills the canvas. Its blotches rise one period in a loop.
pub fn flame(width: i32, height: i32, frame: i32, seed: i32) -> Canvas {
    let tongue = (width as f32 / 4.5).max(1.8);
    Canvas::new(width, height).paint(|x, y, _| {
        let above = (height - y) as f32 - 0.5;
        let up = above / height as f32;
        let rise = above / (tongue * 2.2) - frame as f32;
        let sway = (blotch(0.0, rise, FRAMES, seed + 1) - 0.5) * up * width as f32 * 0.5;
        let belly = (0.3 + above / width as f32 * 2.5).min(1.0).sqrt();
        let out = (x as f32 + 0.5 - width as f32 / 2.0 - sway).abs() / (width as f32 / 2.0 * belly);
        let lick = (blotch(x as f32 / tongue, rise, FRAMES, seed) - 0.5) * (0.25 + up);
        let heat = 1.0 - out * (0.5 + out * 0.5) - up * 0.95 + lick * 0.8;
        (heat > 0.0).then(|| shade(&FIRE[1..], heat * 0.98))
    })
}

/// Adds sparks that rise through the top `reach` rows.
pub fn sparks(canvas: Canvas, reach: i32, frame: i32) -> Canvas {
    (0..5).fold(canvas, |canvas, n| {
        let age = (frame + n) % FRAMES;
        let x = 4 + pick(canvas.width - 7, n, 3) + age % 2;
        let y = reach - 1 - age * reach / 5 - pick(reach / 3, n, 4);
        canvas.rect(x, y, 1, 2 - age / 2, FIRE[4 - age as usize])
    })
}
