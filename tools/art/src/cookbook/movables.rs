//! What is pushed, swung, thrown or blown up, and the posts that it comes from.

use crate::Sheet;
use crate::canvas::{Canvas, Oval};
use crate::noise::blotch;
use crate::palette::{CLEAR_ICE, FIRE, INK, STONE, WATER, WHITE, WOOD, shade};

pub fn sheets() -> Vec<Sheet> {
    let ring_shot = Canvas::new(8, 8).ball(Oval(4.0, 4.0, 3.0, 3.0), b"xyzw", 0.0).outlined(b'v');
    vec![
        ("cookbook/movables", Canvas::strip([wooden_crate(), block(), lens(), burrow()])),
        ("cookbook/bomb", Canvas::strip((0..3).map(bomb).chain((0..4).map(blast)))),
        ("cookbook/iron_ball", iron_ball()),
        ("cookbook/bubble", Canvas::strip((0..4).map(bubble))),
        ("cookbook/ring_shot", ring_shot),
    ]
}

/// A cube of four shades, from dark to light.
fn cube(ramp: &[u8]) -> Canvas {
    let front =
        Canvas::new(16, 20).rect(0, 0, 16, 20, INK).rect(1, 7, 14, 12, ramp[1]).rect(1, 18, 14, 1, ramp[0]);
    front.rect(1, 1, 14, 6, ramp[2]).rect(1, 1, 14, 1, ramp[3]).rect(1, 6, 14, 1, ramp[3])
}

fn wooden_crate() -> Canvas {
    let panel = cube(&WOOD[1..]).rect(3, 9, 10, 8, WOOD[1]).rect(1, 3, 14, 1, WOOD[2]);
    panel.line((3, 9), (12, 16), WOOD[3]).line((3, 16), (12, 9), WOOD[3])
}

fn block() -> Canvas {
    cube(&STONE[4..]).rect(5, 9, 6, 6, STONE[3]).rect(6, 10, 4, 4, WATER[3]).dot(6, 10, WATER[4])
}

fn lens() -> Canvas {
    let post = Canvas::new(16, 20).ball(Oval(8.0, 13.0, 6.0, 5.0), &STONE[2..7], 0.0);
    post.ball(Oval(8.0, 10.0, 3.5, 3.5), FIRE, 0.0).standing(7.0)
}

fn burrow() -> Canvas {
    Canvas::new(16, 20).ball(Oval(8.0, 12.0, 8.0, 6.0), &WOOD[..4], 0.3).oval(Oval(8.0, 12.0, 5.0, 3.5), INK)
}

/// At rest, and then two frames of burning.
fn bomb(frame: i32) -> Canvas {
    let shell = if frame == 2 { &FIRE[..3] } else { &STONE[..6] };
    let bomb = Canvas::tile().ball(Oval(8.0, 9.5, 5.0, 5.0), shell, 0.0).line((9, 4), (11, 2), WOOD[4]);
    let lit = if frame > 0 { bomb.rect(11, 1, 2, 2, FIRE[3 + frame as usize]) } else { bomb };
    lit.standing(6.0).centred(80, 80)
}

fn blast(frame: i32) -> Canvas {
    Canvas::new(80, 80).paint(|x, y, _| {
        let out = Oval(40.0, 40.0, 38.0, 38.0).reach(x, y)
            + 0.25 * (blotch(x as f32 / 6.0, y as f32 / 6.0, 16, 9) - 0.5);
        let heat = 1.0 - 0.2 * frame as f32 - 2.5 * (out - 0.2 - 0.22 * frame as f32).abs();
        (heat > 0.1).then(|| shade(FIRE, heat))
    })
}

fn iron_ball() -> Canvas {
    let spikes = [((1, 11), (22, 11)), ((11, 1), (11, 22)), ((4, 4), (19, 19)), ((4, 19), (19, 4))];
    let spiked =
        spikes.into_iter().fold(Canvas::new(24, 24), |ball, (from, to)| ball.line(from, to, STONE[7]));
    spiked.ball(Oval(12.0, 12.0, 8.0, 8.0), &STONE[1..7], 0.0).outlined(INK)
}

fn bubble(frame: i32) -> Canvas {
    let wobble = [0.0, 0.6, 0.0, -0.6][frame as usize];
    let skin = |inset: f32| Oval(8.0, 8.0, 6.8 + wobble - inset, 6.8 - wobble - inset);
    Canvas::tile()
        .oval(skin(0.0), WATER[3])
        .oval(skin(1.2), CLEAR_ICE)
        .rect(5, 4, 2, 2, WHITE)
        .dot(10, 11, WATER[4])
}
