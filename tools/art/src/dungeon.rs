//! The sword, and what stands on the dungeon's lower floors.

use crate::Sheet;
use crate::canvas::{Canvas, Oval, polar};
use crate::items::bobbing;
use crate::noise::pick;
use crate::palette::{COLD_GLOW, Color, DANGER, INK, STONE, WARM_GLOW, WATER, WHITE, WOOD};

pub fn sheets() -> Vec<Sheet> {
    let [sword, urn, crystal] = Canvas::typed(
        "
        ........ww  ..eeeddc..  ....zw....
        .......w76  ...baab...  ...zwzr...
        ......w76.  ...ddcb...  ..zwwzrr..
        .....w76..  .eeddddcb.  ..zwzzrr..
        .u..w76...  eeddddccbb  .zzzzrrrq.
        .tuw76....  mnonnmnmll  .rrrrqqqq.
        ..tu6.....  eddddcccbb  ..zrrrqq..
        ..ctut....  dddddccbba  ..rrrrqq..
        .cb.td....  .dccccbba.  ...rrqq...
        ut........  ..cbbbaa..  ....rq....",
    );
    let [mark] = Canvas::typed("uw\nuu\nut\ntt\n..\nut");
    let urn = urn.footed(16, 20, 2).standing(6.5);
    let plinth = Canvas::new(16, 26).rect(3, 19, 10, 2, STONE[6]).rect(4, 21, 8, 3, STONE[4]);
    let crystal = |lift| plinth.clone().paste(&crystal, 3, lift).standing(7.0).footed(32, 32, 0);
    let sword = bobbing(&sword).paint(|x, y, old| {
        (old == b'.' && Oval(8.0, 7.0, 7.5, 7.0).reach(x % 16, y) < 1.0).then_some(WARM_GLOW[2])
    });
    vec![
        ("dungeon/sword", sword),
        ("dungeon/sword_arc", Canvas::strip((0..4).map(arc))),
        ("dungeon/alert", mark.centred(4, 8).outlined(INK)),
        ("dungeon/urn", Canvas::strip([urn.footed(32, 32, 0)].into_iter().chain(shards(&WOOD[2..])))),
        ("dungeon/crystal", Canvas::strip([7, 6, 5, 6].map(crystal).into_iter().chain(shards(b"rzw")))),
        (
            "dungeon/laser",
            Canvas::strip([beam(0), beam(1), Canvas::tile().rect(2, 7, 6, 2, b'q'), warning()]),
        ),
        ("dungeon/barrier", Canvas::strip((0..4).map(barrier))),
        ("dungeon/emitter", emitter()),
        ("dungeon/stairs", stairs()),
    ]
}

/// A crescent that thins as it goes, drawn facing right from the middle of the cell.
fn arc(frame: i32) -> Canvas {
    Canvas::new(48, 48).paint(|x, y, _| {
        let (out, off) = polar(x, y, (22.0, 24.0));
        let depth = (21.0 - out) / ((9.0 - 2.0 * frame as f32) * (1.0 - (off / 68.0).powi(2)));
        let color = if depth < 0.45 && frame < 3 { WHITE } else { WATER[if depth < 0.75 { 4 } else { 3 }] };
        (off < 68.0 && (0.0..1.0).contains(&depth)).then_some(color)
    })
}

/// Three frames of pieces that fly apart.
fn shards(colors: &[Color]) -> impl Iterator<Item = Canvas> {
    (1..4).map(move |frame| {
        let pieces = (0..9).fold(Canvas::new(32, 32), |canvas, n| {
            let (x, y) = (15 + (n - 4) * frame, 24 - pick(9, n, 3) - 5 * frame + 3 * frame * frame / 2);
            canvas.rect(x, y, 3 - frame / 2, 2, colors[n as usize % colors.len()])
        });
        pieces.outlined(INK)
    })
}

fn beam(frame: i32) -> Canvas {
    let bands = [(4 + frame, DANGER), (2, b'r'), (1, if frame == 0 { WHITE } else { b'z' })];
    bands.into_iter().fold(Canvas::tile(), |beam, (half, color)| beam.rect(0, 8 - half, 16, 2 * half, color))
}

fn warning() -> Canvas {
    Canvas::tile().rect(0, 7, 16, 2, DANGER).rect(2, 7, 4, 2, b'z').rect(10, 7, 4, 2, b'z')
}

fn barrier(frame: i32) -> Canvas {
    let field = Canvas::new(16, 22).rect(0, 0, 16, 22, COLD_GLOW).rect(0, 20, 16, 2, STONE[5]);
    (0..4).fold(field, |field, n| {
        field.rect(1 + 4 * n, 0, 2, 20, b'r').rect(1 + 4 * n, (frame * 5 + n * 7) % 17, 2, 4, b'z')
    })
}

fn emitter() -> Canvas {
    let housing = Canvas::tile().ball(Oval(8.0, 8.0, 6.5, 6.5), &STONE[3..], 0.0).outlined(INK);
    housing.oval(Oval(8.0, 8.0, 4.0, 4.0), INK).ball(Oval(8.0, 8.0, 3.0, 3.0), b"qrzw", 0.0)
}

/// Two tiles each way, with a gilded edge.
fn stairs() -> Canvas {
    let well = Canvas::new(32, 32).rect(0, 0, 32, 32, INK).rect(1, 1, 30, 30, b't').rect(1, 1, 30, 1, b'u');
    let steps = (0..5).fold(well.rect(3, 3, 26, 28, INK), |well, step| {
        let (left, top, width) = (3 + step, 3 + step * 5, 26 - step * 2);
        well.rect(left, top, width, 4, STONE[(6 - step) as usize]).rect(
            left,
            top,
            width,
            1,
            STONE[(7 - step) as usize],
        )
    });
    steps.rect(1, 30, 30, 1, b'd')
}
