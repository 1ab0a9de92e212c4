//! What burns, blows up, rolls and falls.

use crate::Sheet;
use crate::canvas::{Canvas, Oval};
use crate::flame::{self, flame, sparks};
use crate::noise::{blotch, pick};
use crate::palette::{CLEAR, FUMES, INK, SHADOW, STONE, WHITE};

pub fn sheets() -> Vec<Sheet> {
    let fire = |frame| sparks(flame(16, 22, frame, 11).footed(16, 28, 1), 12, frame);
    vec![
        ("cookbook/fire", Canvas::strip((0..flame::FRAMES).map(fire))),
        ("cookbook/gas", Canvas::strip((0..4).map(gas))),
        ("cookbook/blade", Canvas::strip((0..3).map(blade))),
        ("cookbook/boulder", boulder()),
        ("cookbook/tnt", Canvas::grid(4, (0..3).map(keg).chain((0..5).map(blast)).collect())),
        ("cookbook/crusher", Canvas::strip([26, 24, 12, 0].map(crusher))),
    ]
}

fn gas(frame: i32) -> Canvas {
    Canvas::new(64, 64).paint(|x, y, _| {
        let billow = blotch(x as f32 / 9.0, y as f32 / 9.0 + frame as f32, 4, 6);
        match 1.0 - Oval(32.0, 32.0, 33.0, 33.0).reach(x, y) - billow * 0.35 {
            ..0.0 => None,
            ..0.35 => Some(FUMES[0]),
            _ => Some(FUMES[1]),
        }
    })
}

fn blade(frame: i32) -> Canvas {
    let disc = Oval(10.0, 10.0, 9.0, 9.0);
    let teeth = Canvas::new(20, 20).paint(|x, y, _| {
        let turn = (y as f32 - 9.5).atan2(x as f32 - 9.5) / std::f32::consts::TAU;
        let tooth = (turn * 8.0 + frame as f32 / 3.0 + 0.01).rem_euclid(1.0);
        (disc.reach(x, y) < 0.68 + tooth * 0.36).then_some(WHITE)
    });
    let hub = |radius| Oval(10.0, 10.0, radius, radius);
    teeth.ball(hub(6.2), b"5677", 0.0).oval(hub(3.0), STONE[2]).oval(hub(1.8), b'r').outlined(INK)
}

fn boulder() -> Canvas {
    let marks = Canvas::new(18, 18).line((5, 5), (8, 7), b'b').line((8, 7), (8, 9), b'b').line(
        (11, 12),
        (13, 11),
        b'a',
    );
    let ball = Canvas::new(18, 18).ball(Oval(9.0, 9.0, 7.6, 7.6), b"abcdde", 0.15);
    let turns = std::iter::successors(Some(marks), |last| Some(last.turned()));
    Canvas::strip(turns.take(4).map(|marks| ball.clone().paste(&marks, 0, 0).standing(8.0)))
}

/// Unlit, then two frames of its fuse burning.
fn keg(frame: i32) -> Canvas {
    let [sticks] = Canvas::typed(
        "
        .......ee....
        ......e......
        zsr.zse..zsr.
        srrqsrrrqsrrq
        srrqsrrrqsrrq
        wwwwwwwwwww77
        wkkkwkkwwkkk7
        wwkwwkwkwwk77
        wwkwwkwkwwk77
        7777777777766
        srrqsrrrqsrrq
        rrqqrrrqqrrqq",
    );
    let sticks = if frame == 2 { sticks.recolored(b"qrs", b"stu") } else { sticks };
    let keg = sticks.footed(16, 16, 2).standing(8.0).centred(64, 64);
    if frame == 0 { keg } else { keg.rect(34 - frame, 25, 1 + frame * 2, 1, b'u').rect(34, 24, 1, 3, WHITE) }
}

fn blast(age: i32) -> Canvas {
    let ramp = [b"uwww", b"stuw", b"rstu", b"2qrs", b"2455"][age as usize];
    let (spread, size) = ([5, 13, 18, 21, 24][age as usize], [8.0, 11.0, 11.0, 8.0, 4.0][age as usize]);
    (0..16).fold(Canvas::new(64, 64), |cloud, n| {
        let (dx, dy) =
            [(0, -10), (7, -7), (-7, -7), (10, 0), (-10, 0), (7, 7), (-7, 7), (0, 10)][n as usize % 8];
        let out = (spread - pick(4, n, 1)) as f32 / if n < 8 { 10.0 } else { 22.0 };
        let radius = size - pick(3, n, 2) as f32;
        cloud.ball(Oval(32.0 + dx as f32 * out, 32.0 + dy as f32 * out, radius, radius), ramp, 0.15)
    })
}

/// A block of iron `lift` pixels above its shadow.
fn crusher(lift: i32) -> Canvas {
    let block = Canvas::new(32, 30)
        .rect(1, 1, 30, 16, STONE[6])
        .rect(1, 1, 30, 1, STONE[7])
        .rect(1, 16, 30, 1, STONE[7]);
    let block = block.rect(1, 17, 30, 12, STONE[4]).rect(12, 5, 8, 7, STONE[5]).paint(|x, y, old| match y {
        3 | 13 if x == 3 || x == 28 => Some(STONE[2]),
        19..=23 if old != CLEAR => Some(if (x + y) % 8 < 4 { b't' } else { STONE[0] }),
        26.. if (x % 6 - 3).abs() > 28 - y => Some(CLEAR),
        _ => None,
    });
    let top = 26 - lift;
    let chain = Canvas::new(32, 56).paint(|x, y, _| {
        ((15..17).contains(&x) && y < top + 9).then_some(STONE[if y % 3 == 0 { 1 } else { 6 }])
    });
    Canvas::new(32, 56).rect(1, 26, 30, 30, SHADOW).paste(&block.outlined(INK), 0, top).paste(&chain, 0, 0)
}
