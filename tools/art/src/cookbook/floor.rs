//! What is set into the floor.

use crate::Sheet;
use crate::canvas::{Canvas, Oval};
use crate::palette::{INK, STONE};
use crate::traps::{plate, spike_bed};

pub fn sheets() -> Vec<Sheet> {
    let cells = runes().into_iter().chain(switches()).chain(fittings());
    vec![
        ("cookbook/floor", Canvas::grid(8, cells.collect())),
        ("cookbook/conveyor", Canvas::strip((0..4).map(conveyor))),
        ("cookbook/beat_spikes", Canvas::strip([0, 4, 8, 2].map(|height| spike_bed(b"145", height)))),
    ]
}

/// Each plate at rest and then glowing.
fn runes() -> Vec<Canvas> {
    let emblems: [Canvas; 7] = Canvas::typed(
        "
        XX.XX.XX  ......XX  .XXXXXX.  .XXXXXX.  X..XX..X  ...X....  .XX..XX.
        XX.XX.XX  ....XXXX  X......X  XXXXXXXX  .X.XX.X.  ...XX...  XXX..XXX
        X..X...X  .....XX.  X.XXXX.X  X..XX..X  ..XXXX..  ..XXX.X.  XXX..XXX
        ........  ....X.X.  X.X..X.X  X..XX..X  XXX..XXX  .XXXXXX.  XXX..XXX
        ........  ...X....  X.X.XX.X  XXXXXXXX  XXX..XXX  XXX.XXXX  XXX..XXX
        .X...X..  XXX.....  X.X....X  .XX..XX.  ..XXXX..  XX...XXX  XXX..XXX
        .XX.XX.X  .XX.....  X..XXXX.  .XXXXXX.  .X.XX.X.  XX....XX  ........
        XXX.XXXX  X.X.....  .X......  .X.XX.X.  X..XX..X  .XX..XX.  XXX..XXX",
    );
    // A plate's three colours, and its emblem's.
    let colors = [b"aqrz", b"fghJ", b"1vxy", b"0127", b"lmnp", b"aqrt", b"abct"];
    let pair = |(emblem, &[dark, face, light, bright]): (Canvas, &[u8; 4])| {
        let rest = plate(&[dark, face, light]).paste(&emblem.clone().recolored(b"X", &[bright]), 4, 4);
        [rest, plate(&[face, light, bright]).paste(&emblem.recolored(b"X", b"w"), 4, 4)]
    };
    emblems.into_iter().zip(colors).flat_map(pair).collect()
}

/// A pressure plate up and down, and a vent shut and open.
fn switches() -> [Canvas; 4] {
    let socket = plate(b"402");
    let up = socket.clone().rect(3, 2, 10, 11, b'c').rect(3, 2, 10, 9, b'e').rect(4, 3, 9, 8, b'd');
    let down = socket.rect(3, 4, 10, 9, b'b').rect(4, 5, 9, 8, b'c');
    let vent = |glow| {
        (0..3)
            .fold(plate(b"256"), |vent, n| vent.rect(4, 4 + n * 3, 8, 2, glow).rect(4, 4 + n * 3, 8, 1, INK))
    };
    [up, down, vent(STONE[1]), vent(b'J')]
}

fn fittings() -> [Canvas; 6] {
    let [open, shut, launcher] = Canvas::typed(
        "
        ...5666665....  ..............  6777776.......
        .56w.w.w.w65..  ..............  6555554.......
        56..........5.  ....566665....  65tddc4777776.
        5w...dddc...w5  ..567w7w7w65..  65dkkb4666665k
        44bbbdeecbbb44  .56w1w1w1w145.  65dkkb4555554k
        5w...ccbb...w5  .41w1w1w1w1w4.  65cbbb4222222.
        56..........5.  .455555555544.  6555554.......
        .56w.w.w.w65..  442bbbbbbbb244  4222222.......
        ...5555554....  ..............  ..............",
    );
    let acid = |frame: f32| {
        let pool = Canvas::tile().oval(Oval(8.0, 8.0, 7.0, 5.5), b'j').oval(Oval(6.0, 11.0, 4.0, 3.5), b'j');
        let bubble = |x, y, size| Oval(x, y, size, size);
        pool.outlined(b'g')
            .oval(bubble(5.5, 7.5, 1.0 + frame), b'J')
            .oval(bubble(10.5, 9.5, 2.0 - frame), b'u')
    };
    let stairs = (0..4).fold(plate(b"2k6"), |stairs, step| {
        stairs.rect(2 + step, 2 + step * 3, 12 - step * 2, 2, STONE[(6 - step * 4 / 3) as usize])
    });
    let [open, shut, launcher] = [open, shut, launcher].map(|drawing| drawing.centred(16, 16).outlined(INK));
    [open, shut, acid(0.0), acid(1.0), stairs, launcher]
}

fn conveyor(frame: i32) -> Canvas {
    Canvas::tile().paint(|x, y, _| {
        let chevron = (x - frame * 2 + (2 * y - 15).abs() / 2).rem_euclid(8);
        Some(match y {
            0 | 15 => INK,
            1 | 14 => STONE[6],
            2 | 13 => STONE[0],
            _ if chevron < 2 => b't',
            _ => STONE[1],
        })
    })
}
