//! Pickups, their popups, and projectiles.

use crate::Sheet;
use crate::canvas::{Canvas, Oval};
use crate::noise::pick;
use crate::palette::{COLD_GLOW, Color, INK, WHITE};

pub fn sheets() -> Vec<Sheet> {
    let [heart, broken_heart] = Canvas::typed(
        "
        .zzr.rrr.  .yyx..xxx.
        zwzrrrrrq  ywyx.xxxxv
        zzrrrrrrq  yyxxx.xxxv
        rrrrrrrrq  xxxx.xxxxv
        .rrrrrrq.  .xxxx.xxv.
        ..rrrrq..  ..xxxx.v..
        ...rrq...  ...xx.v...
        ....q....  ....xv....",
    );
    let [plus, minus, chevrons] = Canvas::typed(
        "
        ..JJj..  .......  uu.uu..
        ..Jjj..  .......  .ut.ut.
        JJJjjjj  zzzzzzr  ..ut.ut
        Jjjjjji  zrrrrrq  ..tt.tt
        jjjjiii  rqqqqqq  ..ts.ts
        ..jji..  .......  .ts.ts.
        ..jii..  .......  ss.ss..",
    );
    let [arrow] = Canvas::typed(
        "
        yy.......j...
        .yx......jJ..
        ..xddddddjJJw
        .xv......ij..
        vv.......i...",
    );
    vec![
        ("health_up", bobbing(&heart)),
        ("health_down", bobbing(&broken_heart)),
        ("regeneration_potion", bobbing(&potion(b"hjJ"))),
        ("speed_potion", bobbing(&potion(b"stu"))),
        ("popups", Canvas::strip([plus, minus, chevrons].map(|icon| icon.centred(9, 9).outlined(INK)))),
        ("banana", banana()),
        ("electric_orb", Canvas::strip((0..4).map(electric_orb))),
        ("hive", Canvas::strip((0..4).map(swarm))),
        ("poison_arrow", arrow.centred(16, 7).outlined(INK)),
    ]
}

/// Four frames of floating over a shadow.
pub fn bobbing(item: &Canvas) -> Canvas {
    Canvas::strip(
        [4, 5, 5, 4]
            .into_iter()
            .zip([4.5, 4.0, 3.5, 4.0])
            .map(|(lift, shadow)| item.footed(16, 16, lift).standing(shadow)),
    )
}

pub fn potion(ramp: &[Color; 3]) -> Canvas {
    let [flask] = Canvas::typed(
        "
        ...ddc...
        ..7www7..
        ...pon...
        ..ppoon..
        .CwCCCCB.
        CwCBBBBBA
        CwBBBCBBA
        BBBBBBBAA
        .BAAAAAA.",
    );
    flask.recolored(b"ABC", ramp)
}

fn banana() -> Canvas {
    let [banana] = Canvas::typed(
        "
        ..........cb
        b.........ut
        uu.......uut
        tuuu...uwutd
        .tuuuwwuutd.
        ..dtttttdd..",
    );
    let turns = std::iter::successors(Some(banana.centred(16, 16).outlined(INK)), |last| Some(last.turned()));
    Canvas::strip(turns.take(4))
}

fn electric_orb(frame: i32) -> Canvas {
    let [arcs, other_arcs] = Canvas::typed(
        "
        ..u.........  ......u.....
        ...u......u.  .....u......
        ..uw.....u.u  ......w.....
        ........w...  ............
        ............  ............",
    );
    let arcs = Canvas::tile().paste(if frame % 2 == 0 { &arcs } else { &other_arcs }, 2, 1);
    let arcs = if frame < 2 { arcs } else { arcs.turned() };
    let orb = Canvas::tile().oval(Oval(8.0, 8.0, 4.2, 4.2), b'x').oval(Oval(8.0, 8.0, 3.2, 3.2), b'y');
    let orb =
        orb.oval(Oval(8.0, 8.0, 2.0, 2.0), WHITE).paste(&arcs, 0, 0).paste(&arcs.turned().turned(), 0, 0);
    orb.behind(Oval(8.0, 8.0, 7.0, 7.0), COLD_GLOW)
}

fn swarm(frame: i32) -> Canvas {
    let wasps: [Canvas; 2] = Canvas::typed(
        "
        .pp..  .....
        .kpk.  ppkk.
        kukuk  kukuk
        .kkk.  .kkk.",
    );
    [(1, 1), (8, 0), (5, 5), (0, 9), (10, 7), (6, 11)].into_iter().zip(0..).fold(
        Canvas::tile(),
        |swarm, ((x, y), n)| {
            swarm.paste(&wasps[(frame + n) as usize % 2], x + pick(2, frame, n), y + pick(2, n, frame))
        },
    )
}
