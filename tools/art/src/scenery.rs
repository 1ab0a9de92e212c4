//! What dresses a room, and what shoots across it.

use crate::Sheet;
use crate::canvas::{Canvas, Oval};
use crate::flame::{self, flame};
use crate::noise::{blotch, speckle};
use crate::palette::{INK, LEAF, WARM_GLOW};

pub fn sheets() -> Vec<Sheet> {
    let [banner, slit, bones] = Canvas::typed(
        "
        dttttttttd  ..666666..  ..........
        .qqqqqqqq.  .67777765.  .7ww7.....
        .rrrrrrrq.  6765555654  7wwww6....
        .rrrutrrq.  67kJ55Jk54  kwkw76....
        .rruqqtrq.  66kk55kk54  7kw76...7.
        .rruqqtrq.  .66566554.  7w76...7w7
        .rrrttrrq.  .6kwkkwk4.  ......76..
        .rrrrrrrq.  .6kkkkkk4.  7w..776...
        .rrrqqrrq.  .5kkkkkk4.  .677w6....
        .rrq..rrq.  .55wkkw42.  ...67.....
        .tt....td.  ..444422..  ..........",
    );
    vec![
        ("torch", Canvas::strip((0..flame::FRAMES).map(torch))),
        ("banner", banner.centred(16, 16).outlined(INK)),
        ("bones", bones.centred(16, 16).outlined(b'1')),
        ("moss", moss()),
        (
            "arrow_slit",
            Canvas::strip(
                [slit.clone(), slit.recolored(b"J", b"r")].map(|face| face.centred(16, 16).outlined(INK)),
            ),
        ),
        ("storm_coil", Canvas::strip((0..4).map(storm_coil))),
        ("wasp_nest", Canvas::strip((0..4).map(wasp_nest))),
    ]
}

/// In the middle of its own light, which falls on the floor below.
fn torch(frame: i32) -> Canvas {
    let [bracket] = Canvas::typed(
        "
        dttdcc
        .cddb.
        ..cb..
        ..cb..
        ..ba..",
    );
    let torch =
        Canvas::new(64, 64).paste(&bracket, 29, 32).outlined(INK).paste(&flame(8, 13, frame, 9), 28, 20);
    let flicker = [0.0, 0.8, 0.2, 1.0][frame as usize];
    [(29.0, 9.0), (35.0, 18.0), (37.0, 26.0)].into_iter().zip(WARM_GLOW.iter().rev()).fold(
        torch,
        |torch, ((y, radius), &glow)| {
            let radius = radius + flicker;
            torch.behind(Oval(32.0, y, radius * 1.1, radius * 0.9), glow)
        },
    )
}

fn moss() -> Canvas {
    let patch = Oval(32.0, 24.0, 30.0, 22.0);
    Canvas::new(64, 48).paint(|x, y, _| {
        let depth = 1.0 - patch.reach(x, y) - blotch(x as f32 / 5.0, y as f32 / 4.0, 16, 4) * 0.5;
        let blade = speckle(x, y / 2, 2);
        match depth + blade * 0.12 {
            ..0.0 => None,
            ..0.14 => Some(LEAF[1]),
            _ if blade > 0.98 => Some(LEAF[4]),
            _ if blade > 0.88 => Some(LEAF[3]),
            _ => Some(LEAF[2]),
        }
    })
}

fn storm_coil(frame: i32) -> Canvas {
    let [coil] = Canvas::typed(
        "
        ....65....
        ..edddcb..
        ....42....
        .eedddccb.
        ....42....
        eeddddccbb
        ....42....
        ..766554..
        .76665544.
        6665554422",
    );
    let ramp = if frame % 2 == 0 { b"xyuw" } else { b"vxyw" };
    let coil = coil.footed(16, 26, 2).ball(Oval(8.0, 10.0, 4.0, 4.0), ramp, 0.0).standing(7.0);
    let (from, bend, to) = [
        ((4, 6), (2, 5), (3, 2)),
        ((12, 8), (14, 7), (13, 4)),
        ((9, 5), (11, 3), (9, 1)),
        ((3, 10), (1, 9), (1, 12)),
    ][frame as usize];
    coil.line(from, bend, b'w').line(bend, to, b'u')
}

fn wasp_nest(frame: i32) -> Canvas {
    let [nest] = Canvas::typed(
        "
        ....uutt....
        ...uutttd...
        ...ddddcc...
        ..uuutttdd..
        .uuuttttddc.
        .ddddddcccb.
        uuuttttttddc
        uutttaatdddc
        ddddakkacccb
        .tttakkaddc.
        ..ddddcccb..
        ....cbba....
        ....cbba....
        ...ccbbba...",
    );
    let (x, y) = [(1, 5), (5, 1), (12, 2), (13, 6)][frame as usize];
    let wasp = |canvas: Canvas, x, y| canvas.dot(x, y, b'u').dot(x + 1, y, INK).dot(x, y - 1, b'p');
    wasp(wasp(nest.footed(16, 22, 2).standing(6.5), x, y), 14 - x, 8 - y)
}
