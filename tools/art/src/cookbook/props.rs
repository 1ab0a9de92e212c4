//! What stands on the floor, or floats just over it.

use crate::Sheet;
use crate::canvas::Canvas;
use crate::items::{bobbing, potion};
use crate::palette::{INK, WOOD};

pub fn sheets() -> Vec<Sheet> {
    let [key, loot] = Canvas::typed(
        "
        ............  ....uut.....
        .uut........  ...uwutd....
        uw.ut.......  ...dttdd....
        u...uuuuuutt  .uut.ddduut.
        ut.tdddtddtd  uwutd..uwutd
        .tdd...t..t.  dttdduutdtdd
        .......d..d.  .ddd.dttd.d.",
    );
    let [dart] = Canvas::typed(
        "
        zr......
        .rdd677w
        rq......",
    );
    let props = furniture().into_iter().chain(doors()).chain(flags());
    vec![
        ("cookbook/props", Canvas::grid(5, props.map(|prop| prop.footed(16, 24, 0)).collect())),
        ("cookbook/key", bobbing(&key)),
        ("cookbook/loot", bobbing(&loot)),
        ("cookbook/healing_potion", bobbing(&potion(b"qrz"))),
        ("cookbook/dart", dart.centred(16, 5).outlined(INK)),
    ]
}

/// A sign, a bale of hay, and a lever off and on.
fn furniture() -> [Canvas; 4] {
    let drawings = Canvas::typed(
        "
        .eeeeeeeeeed.  ..............  .zr.........  .........Jj.
        .eddddddddddc  .uuubuuuubuut.  zrrq........  ........Jjjh
        .edbbdbbbdddc  uuuubuutubuutt  .rq.........  .........jh.
        .eddddddddddc  utuubuuuubtutt  ..7.........  .........7..
        .edbbbdbbdbdc  ttttbttttbtttd  ...7........  ........7...
        .dcccccccccb.  tdtdattdtatddd  ....6.......  .......6....
        .....bba.....  ttttatdttatttd  .....6......  ......6.....
        .....dcb.....  dtddatttdadtdc  ...677765...  ...677765...
        .....dcb.....  ttdtadtdtattdc  ..66kkkk54..  ..66kkkk54..
        .....dcb.....  .dddacddcadcc.  .5555444422.  .5555444422.",
    );
    drawings.map(|drawing| drawing.footed(16, 16, 2).standing(7.0))
}

/// Shut, open and locked.
fn doors() -> [Canvas; 3] {
    let [lock] = Canvas::typed(
        "
        kuuuutk
        kutkttk
        kutktdk
        ktttddk",
    );
    let frame = Canvas::new(16, 20).rect(0, 0, 16, 3, b'6').rect(0, 0, 16, 1, b'7').rect(0, 3, 16, 1, INK);
    let frame = frame.rect(0, 3, 1, 17, b'6').rect(15, 3, 1, 17, b'5');
    let bars = |height| {
        (0..5).fold(Canvas::new(16, 20), |bars, n| {
            bars.rect(1 + n * 3, 4, 2, height, b'1').rect(1 + n * 3, 4, 1, height, b'7')
        })
    };
    let shut = bars(16).rect(1, 8, 14, 1, b'6').rect(1, 15, 14, 1, b'6');
    let planks = Canvas::new(16, 20)
        .paint(|x, y, _| Some(if y == 7 || y == 17 { b'2' } else { WOOD[[0, 3, 2, 2][x as usize % 4]] }));
    [shut, bars(2), planks.paste(&lock, 5, 10)].map(|leaf| leaf.paste(&frame, 0, 0))
}

/// Lowered, and two frames of flying.
fn flags() -> [Canvas; 3] {
    let cloths: [Canvas; 3] = Canvas::typed(
        "
        65......  JJj...jj  ..JJjj..
        655.....  JjjjJjji  JJjjjjjj
        554.....  jjwwjji.  Jjwwjji.
        5544....  jjwwjjii  jjwwjii.
        544.....  iii.iih.  ji..ihii",
    );
    let pole = Canvas::new(16, 24)
        .rect(5, 2, 1, 18, b'e')
        .dot(5, 1, b'u')
        .rect(3, 19, 6, 1, b'7')
        .rect(2, 20, 8, 2, b'5');
    [(0, 13), (1, 3), (2, 3)].map(|(nth, y)| pole.clone().paste(&cloths[nth], 6, y).standing(7.0))
}
