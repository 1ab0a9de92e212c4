//! The dungeon's boss, and his attacks.

use crate::Sheet;
use crate::canvas::{Canvas, Oval};
use crate::noise::blotch;
use crate::palette::{CLEAR, DANGER, FIRE, WHITE, shade};

pub fn sheets() -> Vec<Sheet> {
    let fireball = |frame: i32| {
        let radius = 4.0 + 0.6 * frame as f32;
        Canvas::new(12, 12).ball(Oval(6.0, 6.0, radius, radius), &FIRE[1..], 0.0).outlined(FIRE[0])
    };
    vec![
        ("dungeon/warden", warden()),
        ("dungeon/warden_enraged", warden().recolored(b"vxyo4567", b"qrsuabcd")),
        ("dungeon/shockwave", Canvas::strip((0..6).map(ring).chain((0..3).map(burst)))),
        ("dungeon/fireball", Canvas::strip([0, 1].map(fireball))),
    ]
}

/// Two frames of standing, four of walking, and one each of lifting the hammer, striking, casting,
/// being struck, kneeling and lying in a heap.
fn warden() -> Canvas {
    let [body] = Canvas::typed(
        "
        ...w..............w...
        ..w7..............7w..
        ..w7....677776....7w..
        ..7w7..677w7776..7w6..
        ...7ww7677777765ww6...
        ....667667777665766...
        .......5kkkkkkk5......
        .......5kookkoo5......
        .......56kkkkk65......
        ..6776.456k6k654.6765.
        .67w776v4555554v677765
        .677765xxv444vxx566654
        .566654xyxxxxxxx455544
        ..tttd6xyxxuuxxxvdttd.
        ..v665vxxxuootxxv565..
        .vv565vxxxtootxxv554..
        .vv776vvxxxttxxvv776..
        vvv665btttuutttdb665..
        vvvvvv5666556665......
        vvvvvv4555445554......",
    );
    let [hammer] = Canvas::typed(
        "
        67777t7776
        77w77u7765
        67777t6665
        66666t6654
        55555d5444
        ....dc....
        ....dc....
        ....dc....
        ....dc....
        ....dc....
        ....dc....
        ....dc....
        ....tt....",
    );
    let leg = |canvas: Canvas, x: i32, lift: i32| {
        canvas.rect(x, 32, 4, 5 - lift, b'4').rect(x, 36 - lift, 5, 2, b'6')
    };
    let stand = |left: i32, right: i32, sink: i32| {
        leg(leg(Canvas::new(56, 40), 23, left), 29, right).paste(&body, 17, 13 + sink)
    };
    let carrying = |left, right, sink| stand(left, right, sink).paste(&hammer, 34, 19 + sink);
    let lifted = stand(0, 0, -1).paste(&hammer, 23, 1).rect(26, 11, 4, 3, b'7');
    let striking = stand(0, 0, 3).paste(&hammer.turned(), 37, 28);
    let casting = carrying(0, 0, 0).recolored(b"vxyo", b"stuw");
    let struck = carrying(0, 0, 0).paint(|_, _, old| (old != CLEAR).then_some(WHITE));
    let kneeling = |sink| {
        let body = Canvas::new(56, 38).paste(&body.clone().recolored(b"o", b"k"), 17, sink);
        Canvas::new(56, 40).paste(&body, 0, 0).paste(&hammer.turned(), 37, 28)
    };
    let walking = [(0, 0, 0), (0, 0, 1), (2, 0, 0), (0, 0, 1), (0, 2, 0), (0, 0, 1)];
    let walking = walking.map(|(left, right, sink)| carrying(left, right, sink));
    let frames = walking.into_iter().chain([lifted, striking, casting, struck, kneeling(18), kneeling(25)]);
    Canvas::grid(6, frames.map(|frame| frame.standing(13.0)).collect())
}

const REACH: Oval = Oval(32.0, 32.0, 32.0, 32.0);

/// The edge of where a blow will fall, which fills from the middle as the time runs out.
fn ring(frame: i32) -> Canvas {
    Canvas::new(64, 64).paint(|x, y, _| match REACH.reach(x, y) {
        0.95..=1.0 => Some(FIRE[if frame == 5 { 4 } else { 1 }]),
        reach => (reach < (frame + 1) as f32 / 6.0).then_some(DANGER),
    })
}

fn burst(frame: i32) -> Canvas {
    Canvas::new(64, 64).paint(|x, y, _| {
        let (reach, lick) = (REACH.reach(x, y), blotch(x as f32 / 4.0, y as f32 / 4.0, 16, frame));
        let heat = 0.55 + 0.5 * lick - 0.2 * frame as f32 - (1.0 - reach) * (0.4 + frame as f32);
        (reach < 1.0 && heat > 0.2).then(|| shade(FIRE, heat))
    })
}
