//! Kinds of tile.

use crate::Sheet;
use crate::canvas::Canvas;
use crate::noise::{blotch, speckle};
use crate::palette::{FIRE, INK, LEAF, STONE, WATER, shade};
use crate::tiles::{bricks, flagstone};

pub fn sheets() -> Vec<Sheet> {
    let still = [puddle(), cracked(bricks(0), INK, 2), cracked(flagstone(0), STONE[1], 1), cracking(), pit()];
    vec![("cookbook/ground", Canvas::strip((0..4).map(lava).chain((0..4).map(fumes)).chain(still)))]
}

/// Blotches that tile, and drift by one tile in four frames.
fn drift(x: i32, y: i32, frame: i32, seed: i32) -> f32 {
    blotch(x as f32 / 4.0 + frame as f32, y as f32 / 4.0, 4, seed)
}

fn lava(frame: i32) -> Canvas {
    Canvas::tile()
        .paint(|x, y, _| Some(shade(&FIRE[..5], 0.7 * drift(x, y, 0, 3) + 0.3 * drift(y, x, frame, 8))))
}

fn fumes(frame: i32) -> Canvas {
    flagstone(0).paint(|x, y, _| {
        let thickness = drift(x, y, frame, 5);
        (thickness > 0.55 || (x + y) % 2 == 0).then(|| shade(&LEAF[1..5], thickness))
    })
}

fn puddle() -> Canvas {
    let wet = flagstone(0).recolored(&STONE[2..5], &[WATER[0], WATER[1], WATER[2]]);
    wet.rect(4, 5, 3, 1, WATER[3]).rect(9, 11, 2, 1, WATER[3])
}

/// With cracks that run out from its middle.
fn cracked(tile: Canvas, color: u8, width: i32) -> Canvas {
    let cracks = [
        [(8, 7), (6, 4), (7, 0)],
        [(8, 7), (12, 8), (15, 5)],
        [(8, 7), (7, 11), (10, 15)],
        [(8, 7), (3, 9), (1, 13)],
    ];
    let each = cracks.into_iter().flat_map(|crack| (0..width).map(move |by| crack.map(|(x, y)| (x - by, y))));
    each.fold(tile, |tile, [a, b, c]| tile.line(a, b, color).line(b, c, color))
}

fn cracking() -> Canvas {
    cracked(flagstone(3).recolored(&STONE[2..5], &STONE[1..4]), INK, 2)
}

fn pit() -> Canvas {
    Canvas::tile().paint(|x, y, _| Some(if speckle(x, y, 11) > 0.96 { STONE[0] } else { INK }))
}
