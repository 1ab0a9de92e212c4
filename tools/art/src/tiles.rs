//! The tiles of the dungeon and the forest.

use crate::Sheet;
use crate::canvas::{Canvas, Oval};
use crate::noise::{blotch, pick, speckle};
use crate::palette::{CLEAR, INK, LEAF, STONE, WATER, WOOD};

pub fn sheets() -> Vec<Sheet> {
    let water = || (0..4).map(water);
    let dungeon = (0..16).map(flagstone).chain((0..4).map(rubble)).chain((0..4).map(bricks));
    let forest = (0..16).map(grass).chain((0..4).map(canopy)).chain((0..4).map(trunks));
    vec![
        ("dungeon", Canvas::grid(8, dungeon.chain(water()).chain(water().map(kerb)).collect())),
        ("forest", Canvas::grid(8, forest.chain(water()).chain(water().map(bank)).collect())),
    ]
}

fn filled(color: u8) -> Canvas {
    Canvas::tile().rect(0, 0, 16, 16, color)
}

pub fn flagstone(variant: i32) -> Canvas {
    let slabs: &[[i32; 4]] = match variant % 8 {
        1 => &[[0, 0, 16, 8], [0, 8, 16, 8]],
        3 => &[[0, 0, 8, 8], [8, 0, 8, 8], [0, 8, 16, 8]],
        5 => &[[0, 0, 8, 16], [8, 0, 8, 8], [8, 8, 8, 8]],
        _ => &[[0, 0, 16, 16]],
    };
    let tile = slabs.iter().fold(filled(STONE[2]), |tile, &[x, y, width, height]| {
        tile.rect(x, y, width - 1, height - 1, STONE[3])
            .rect(x + 1, y, width - 3, 1, STONE[4])
            .rect(x, y + 1, 1, height / 2, STONE[4])
            .dot(x + width - 2, y + height - 2, STONE[2])
    });
    let worn = tile.paint(|x, y, old| {
        let wear = blotch(x as f32 / 4.0, y as f32 / 3.0, 8, variant) + speckle(x, y, variant) * 0.25;
        (old == STONE[3] && wear > 0.98).then_some(STONE[4])
    });
    let [crack, chips, weed] = Canvas::typed(
        "
        2.......  ........  ........
        .2......  .5......  ........
        .22...2.  .22.....  ...h....
        ..4222..  ......4.  .h.i..h.
        ....42..  ......2.  .ghh.hg.
        .....2..  ...4....  gggghggg
        .....42.  ...2....  .g..g...",
    );
    match variant {
        4 => worn.paste(&crack, 0, 3),
        10 => worn.paste(&crack.turned(), 8, 0),
        8 | 12 => worn.paste(&chips, variant - 6, 5),
        14 => worn.paste(&weed, 5, 9),
        _ => worn,
    }
}

/// The rock that the rooms are cut from: dark and quiet, as there is a lot of it.
fn rubble(variant: i32) -> Canvas {
    (0..3).fold(filled(STONE[0]), |tile, n| {
        let (x, y, width) = (pick(11, n, variant), n * 5 + pick(3, n, variant), 2 + pick(4, n, variant));
        tile.rect(x, y, width, 1, STONE[1]).rect(
            x + 1,
            y + 1,
            width - 1,
            1,
            if n == 1 { INK } else { STONE[0] },
        )
    })
}

pub fn bricks(variant: i32) -> Canvas {
    let wall = Canvas::tile().paint(|x, y, _| {
        let (course, along) = ((y + 1) / 4, x + (y + 1) / 4 % 2 * 4);
        // A brick that runs into the next tile must not depend on the variant.
        let whole = course % 2 == 0 || (8..16).contains(&along);
        let pale = whole && speckle(along / 8, course, variant) > 0.6;
        let light = 4 + usize::from(pale) - usize::from(course == 3);
        Some(match (along % 8, (y + 1) % 4) {
            (7, _) | (_, 3) => STONE[1],
            (0..=5, 0) => STONE[light + 1],
            _ => STONE[light],
        })
    });
    let wall = wall.rect(0, 0, 16, 1, STONE[7]).rect(0, 1, 16, 1, STONE[6]).rect(15, 0, 1, 2, STONE[5]);
    let wall = wall.rect(0, 14, 16, 1, STONE[0]).rect(0, 15, 16, 1, STONE[1]);
    let [moss] = Canvas::typed(
        "
        hjjihi
        .ihhg.
        .h.g..
        .g....",
    );
    if variant == 3 { wall.paste(&moss, 5, 2) } else { wall }
}

fn water(frame: i32) -> Canvas {
    [(1, 3), (9, 7), (4, 12)].into_iter().zip(0..).fold(filled(WATER[1]), |tile, ((x, y), n)| {
        let age = (frame + n) % 4;
        let ripple = tile.rect(x + age / 2, y, [2, 4, 5, 3][age as usize], 1, WATER[2]);
        if age == 2 { ripple.rect(x + 2, y, 2, 1, WATER[3]) } else { ripple }
    })
}

fn kerb(water: Canvas) -> Canvas {
    let stone = water.rect(0, 0, 16, 1, STONE[5]).rect(0, 1, 16, 3, STONE[2]).rect(7, 1, 1, 3, STONE[1]);
    stone.rect(15, 1, 1, 3, STONE[1]).rect(0, 4, 16, 1, WATER[2]).rect(0, 5, 16, 2, WATER[0])
}

fn bank(water: Canvas) -> Canvas {
    water.paint(|x, y, _| {
        let layers = [LEAF[3], LEAF[1], WOOD[2], WOOD[1], WOOD[0], WATER[3], WATER[0]];
        let dip = (blotch(x as f32 / 4.0, 0.0, 4, 2) * 2.6) as i32;
        layers.get((y - dip).max(0) as usize).copied()
    })
}

fn grass(variant: i32) -> Canvas {
    let [tuft, blades, daisy, poppy, pebble] = Canvas::typed(
        "
        .....  .j...  ..w..  .....  .....
        .....  .j.j.  .wuw.  .z...  .66..
        h.h.h  .hjh.  ..w..  zuz.z  6554.
        .hhh.  ..h..  ..h..  .h..h  .ggh.",
    );
    let ground = filled(LEAF[3]).paint(|x, y, _| (speckle(x, y / 2, variant) > 0.975).then_some(LEAF[2]));
    let (x, y) = (pick(11, 0, variant), pick(12, 1, variant));
    match variant {
        0..=4 => ground,
        5..=9 => ground.paste(&tuft, x, y),
        10..=12 => ground.paste(&blades, x, y).paste(&tuft, (x + 6) % 11, (y + 6) % 12),
        _ => ground.paste([&daisy, &poppy, &pebble][variant as usize - 13], x, y),
    }
}

/// Crowns that cross the tile's edge are the same in every variant, so that any two meet.
fn canopy(variant: i32) -> Canvas {
    let crown = |tile: Canvas, x: f32, y: f32| tile.ball(Oval(x, y, 7.0, 6.0), b"fffggh", 0.25);
    let top = crown(crown(filled(LEAF[0]), 0.0, 0.0), 16.0, 0.0);
    let middle = crown(top, 7.5 + (variant % 2) as f32, 7.0 + (variant / 2) as f32);
    crown(crown(middle, 0.0, 16.0), 16.0, 16.0)
}

fn trunks(variant: i32) -> Canvas {
    let x = 3 + variant * 2;
    let dark =
        filled(INK).rect(0, 12, 16, 2, LEAF[0]).rect(0, 14, 16, 1, LEAF[1]).rect(0, 15, 16, 1, LEAF[2]);
    let wood =
        dark.rect((x + 9) % 14, 0, 2, 13, WOOD[0]).rect(x, 0, 4, 15, WOOD[1]).rect(x - 1, 13, 6, 2, WOOD[1]);
    let wood = wood.rect(x, 9, 1, 5, WOOD[2]).rect(x + 3, 0, 1, 14, WOOD[0]);
    let leaves = canopy(variant)
        .paint(|x, y, _| (y > 3 && Oval(8.0, 3.0, 9.0, 5.5).reach(x, y) > 1.0).then_some(CLEAR));
    wood.paste(&leaves, 0, 0)
}
