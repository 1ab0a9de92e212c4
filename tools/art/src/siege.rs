//! The rats, what they are after, and what stops them.

use crate::Sheet;
use crate::canvas::{Canvas, Oval};
use crate::flame::{FRAMES, flame};
use crate::palette::{CLEAR, FIRE, INK, STONE, WARM_GLOW, WHITE, WOOD};

pub fn sheets() -> Vec<Sheet> {
    vec![
        ("siege/rat", rat()),
        ("siege/grain", grain()),
        ("siege/tar", Canvas::strip([0.0, 1.0].map(tar))),
        ("siege/brazier", Canvas::strip((0..7).map(brazier))),
    ]
}

/// Two frames of running and two of dying.
fn rat() -> Canvas {
    let [stretched, bunched, dead] = Canvas::typed(
        "
        .......zz...  z......zz...  ............
        z...666z66..  z..6666z66..  ....z..z....
        z..677666r6.  .z6776666r6.  ...5z55z....
        .z56666666zz  ..56666666zz  zz5666666k6z
        ...555555...  ...555555...  ...66666z6..
        ..zz....zz..  ....zzzz....  ............",
    );
    let struck = stretched.clone().paint(|_, _, old| (old != CLEAR).then_some(WHITE));
    Canvas::strip([stretched, bunched, struck, dead].map(|rat| rat.footed(14, 10, 2).standing(5.5)))
}

fn grain() -> Canvas {
    let sack = Canvas::new(16, 18).ball(Oval(8.0, 11.0, 6.5, 6.0), &WOOD[1..], 0.1).rect(5, 4, 6, 2, WOOD[4]);
    let sack = sack
        .oval(Oval(8.0, 3.5, 4.0, 2.0), b't')
        .rect(6, 2, 3, 1, b'u')
        .rect(5, 6, 6, 1, WOOD[0])
        .outlined(INK);
    let places = [(8, 0), (1, 6), (15, 6), (8, 13)];
    places.into_iter().fold(Canvas::new(32, 32), |heap, (x, y)| heap.paste(&sack, x, y)).standing(15.0)
}

fn tar(frame: f32) -> Canvas {
    let pool = Canvas::new(40, 40).ball(Oval(20.0, 20.0, 19.0, 19.0), &[INK, INK, STONE[0], STONE[1]], 0.25);
    let bubble = |x, y, size| Oval(x, y, size, size);
    pool.oval(bubble(13.5, 22.5, 1.0 + frame), STONE[4]).oval(bubble(26.5, 15.5, 2.0 - frame), STONE[4])
}

/// Four frames of burning, in a glow that shows its reach, and three of a ring of heat going out.
fn brazier(frame: i32) -> Canvas {
    let [bowl] = Canvas::typed(
        "
        777666665554
        .5554444422.
        ..54444422..
        ....5422....
        ..66554422..",
    );
    let fire = Canvas::new(64, 64).paste(&bowl, 26, 32).outlined(INK).paste(
        &flame(10, 15, frame % FRAMES, 4),
        27,
        18,
    );
    let (reach, out) = (Oval(32.0, 32.0, 29.0, 29.0), (frame - 3) as f32 / 3.0);
    let ring = |x, y| out > 0.0 && (out - 0.07..out).contains(&reach.reach(x, y)) && (x + y) % 2 == 0;
    fire.paint(|x, y, old| (old == CLEAR && ring(x, y)).then_some(FIRE[3])).behind(reach, WARM_GLOW[1])
}
