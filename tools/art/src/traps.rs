//! Freeze, burn and spikes, and the marks that statuses leave on their owner.

use crate::Sheet;
use crate::canvas::{Canvas, Oval};
use crate::flame::{self, flame, sparks};
use crate::noise::{pick, speckle};
use crate::palette::{CLEAR, CLEAR_ICE, COLD_GLOW, Color, INK, WARM_GLOW, WATER, WHITE};

pub fn sheets() -> Vec<Sheet> {
    let fire =
        |heights: [i32; 4]| Canvas::strip((0..).zip(heights).map(|(frame, height)| burn(frame, height)));
    vec![
        ("freeze", Canvas::grid(5, (0..20).map(freeze).collect())),
        ("burn_start", fire([5, 12, 24, 36])),
        ("burn_loop", fire([42, 45, 41, 44])),
        ("burn_end", fire([34, 22, 10, 0])),
        ("spikes", Canvas::strip([0, 5, 8, 3].map(spikes))),
        ("frozen", Canvas::strip((0..4).map(ice_block))),
        ("burning", Canvas::strip((0..flame::FRAMES).map(burning))),
        ("paralysed", Canvas::strip((0..4).map(crackle))),
        ("hasted", Canvas::strip((0..4).map(motes))),
    ]
}

/// A bevelled plate that fills a tile. `ramp` is its dark edge, its face and its light edge.
pub fn plate(ramp: &[Color; 3]) -> Canvas {
    let edges = Canvas::tile().rect(1, 1, 14, 14, ramp[0]).rect(1, 1, 13, 13, ramp[2]);
    edges.rect(2, 2, 12, 12, ramp[1]).outlined(INK)
}

fn freeze(frame: i32) -> Canvas {
    let [snowflake] = Canvas::typed(
        "
        ...o.oo.o...
        ....oppo....
        .o...pp...o.
        .opo.pp.opo.
        o..ppwwpp..o
        ....pwwp....
        o..ppwwpp..o
        .opo.pp.opo.
        .o...pp...o.
        ....oppo....",
    );
    let rune = plate(b"lmn").paste(&snowflake.dot(3, 0, CLEAR).dot(8, 0, CLEAR).rect(5, 0, 2, 1, b'o'), 2, 3);
    let rune = match frame {
        0 => rune,
        1 | 3 => rune.recolored(b"lmnop", b"mnopw"),
        2..=12 => rune.recolored(b"lmnop", b"nopww"),
        13..=16 => rune.recolored(b"lmnopw", b"1lmnno"),
        17 | 18 => rune.recolored(b"klmnopw", b"_--_~~~"),
        _ => Canvas::tile(),
    };
    let frost =
        [0, 9, 11, 13, 14, 15, 16, 16, 16, 16, 16, 16, 16, 16, 16, 15, 13, 11, 8, 5][frame as usize] as f32;
    let floor = rune.footed(32, 32, 0).behind(Oval(16.0, 25.0, frost + 0.1, frost * 0.45 + 0.1), COLD_GLOW);
    match frame {
        0..=2 => floor,
        3..=12 => glints(floor.paste(&crystals(frame - 2), 0, 0), frame),
        13 => floor.paste(&crystals(10).recolored(b"lmnop", b"nopww").paint(cracks), 0, 0),
        _ => floor.paste(&shards(frame - 13), 0, 0),
    }
}

/// The cluster of ice, `age` frames into the ten that it takes to grow.
fn crystals(age: i32) -> Canvas {
    // Back to front: foot, lean, height, half its width, and the frame on which it starts.
    let cluster = [
        ((16.0, 26), 0.0, 25, 4.5, 0),
        ((11.0, 27), -0.3, 20, 3.5, 2),
        ((21.0, 27), 0.28, 22, 3.5, 1),
        ((8.0, 29), -0.5, 12, 3.0, 4),
        ((24.0, 29), 0.45, 13, 3.0, 3),
        ((12.0, 31), -0.2, 8, 2.5, 5),
        ((20.0, 31), 0.25, 7, 2.5, 5),
    ];
    cluster.into_iter().fold(Canvas::new(32, 32), |canvas, (foot, lean, height, half, start)| {
        let height = height * (age - start).clamp(0, 5) / 5;
        let crystal = Canvas::new(32, 32).paint(|x, y, _| {
            let up = foot.1 - y;
            let half = f32::min(half, (height - up) as f32 * 0.55 + 0.5);
            let across = (x as f32 + 0.5 - foot.0 - lean * up as f32) / half;
            let facets: &[Color; 4] = if up * 3 < height { b"oonm" } else { b"wpon" };
            ((1..=height).contains(&up) && across.abs() < 1.0)
                .then(|| facets[((across + 1.0) * 2.0) as usize])
        });
        canvas.paste(&crystal.outlined(WATER[0]), 0, 0)
    })
}

fn cracks(x: i32, y: i32, old: Color) -> Option<Color> {
    let split = (y + (x % 6 - 3).abs()) % 9 == 0;
    (split && old != CLEAR).then_some(WATER[0])
}

fn glints(canvas: Canvas, frame: i32) -> Canvas {
    (0..2).fold(canvas, |canvas, n| {
        let (x, y) = (3 + n * 20 + pick(6, frame, n), 3 + pick(10, frame, n + 2));
        canvas.rect(x - 1, y, 3, 1, WATER[3]).rect(x, y - 1, 1, 3, WATER[3]).dot(x, y, WHITE)
    })
}

fn shards(age: i32) -> Canvas {
    (0..26 - age * 3).fold(Canvas::new(32, 32), |canvas, n| {
        let (across, up) = (pick(17, n, 1) - 8, pick(22, n, 2));
        let size = (5 - (age + n % 3 + 1) / 2).max(1);
        let x = 14 + across * (7 + age) / 6;
        let y = (26 - up + age * age * 2 / 3).min(30 - size - n % 6);
        let shard = Canvas::new(size, size + 1)
            .paint(|x, y, _| (x <= y).then_some(if x == 0 { WATER[4] } else { WATER[3] }));
        canvas.paste(&shard.centred(size + 2, size + 3).outlined(WATER[1]), x - 1, y - 1)
    })
}

/// The sprite hangs one pixel to the left, so the trap's tile is the cell's last 16 columns.
fn burn(frame: i32, height: i32) -> Canvas {
    let pit = Canvas::new(18, 59).ball(Oval(10.0, 53.0, 7.0, 5.0), b"5567", 0.0).outlined(INK);
    let pit = pit.oval(Oval(10.0, 52.5, 5.2, 3.2), b'q').paint(|x, y, old| {
        (old == b'q' && speckle(x, y, frame) > 0.55).then_some(if height > 0 { b's' } else { b'a' })
    });
    if height == 0 {
        return pit.oval(Oval(9.0, 44.0, 2.5, 2.0), b'5').oval(Oval(12.0, 38.0, 1.5, 1.5), b'6');
    }
    let width = (6 + height / 4 * 2).min(16);
    let fire = pit.paste(&flame(width, height, frame, 5), 10 - width / 2, 55 - height);
    if height > 30 { sparks(fire, 24, frame) } else { fire }.behind(Oval(10.0, 50.0, 8.5, 9.0), WARM_GLOW[1])
}

pub fn spike_bed(ramp: &[Color; 3], height: i32) -> Canvas {
    [(4, 10), (11, 10), (4, 16), (11, 16)].into_iter().fold(plate(ramp).footed(16, 20, 0), |bed, (x, y)| {
        let spike = Canvas::new(16, 20).paint(|column, row, _| {
            let half = i32::from(row > y - height + height / 2);
            let inside = (y - height + 1..=y).contains(&row) && (column - x).abs() <= half;
            inside.then(|| b"7w5"[(column - x + 1) as usize])
        });
        bed.rect(x - 1, y - 1, 3, 2, INK).paste(&spike.outlined(INK), 0, 0)
    })
}

fn spikes(height: i32) -> Canvas {
    spike_bed(b"aqr", height)
}

fn ice_block(frame: i32) -> Canvas {
    let inside = |x: i32, y: i32| {
        let (side, end) = (x.min(19 - x), y.min(26 - y));
        side >= 0 && (0..24).contains(&y) && side + end >= 4
    };
    Canvas::new(20, 24).paint(|x, y, _| {
        let lit_edge = !inside(x - 1, y) || !inside(x, y - 1);
        let dark_edge = !inside(x + 1, y) || !inside(x, y + 1);
        let gleam = [0, 1, 4].contains(&(x + y - 9 - frame * 8));
        inside(x, y).then_some(match (lit_edge || gleam, dark_edge) {
            (true, _) => WATER[4],
            (_, true) => WATER[3],
            _ => CLEAR_ICE,
        })
    })
}

/// Small flames round the edge, which leave the face to be seen.
fn burning(frame: i32) -> Canvas {
    let flames = [(0, 15, 6, 11), (14, 18, 6, 9), (8, 2, 6, 9)];
    flames.into_iter().zip(0..).fold(Canvas::new(20, 28), |fire, ((x, y, width, height), n)| {
        fire.paste(&flame(width, height, frame + n, n + 1), x, y)
    })
}

fn crackle(frame: i32) -> Canvas {
    (0..3).fold(Canvas::new(20, 24), |canvas, n| {
        let (x, y) = (1 + n * 6 + pick(3, frame, n), 2 + pick(13, frame, n));
        canvas.line((x + 3, y), (x, y + 3), b'u').rect(x, y + 3, 4, 1, WHITE).line(
            (x + 2, y + 4),
            (x, y + 6),
            b'u',
        )
    })
}

fn motes(frame: i32) -> Canvas {
    [2, 16, 5, 13].into_iter().zip(0..).fold(Canvas::new(20, 24), |canvas, (x, n)| {
        let age = (frame + n) % 4;
        canvas.rect(x, 20 - age * 4, 1, 3 - age / 2, b"wuut"[age as usize])
    })
}
