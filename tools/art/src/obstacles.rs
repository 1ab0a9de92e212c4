//! What stands in the way.

use crate::Sheet;
use crate::canvas::{Canvas, Oval};
use crate::noise::pick;
use crate::palette::{COLD_GLOW, INK, LEAF, WATER, WHITE};

pub fn sheets() -> Vec<Sheet> {
    let [rock, fence, vine, shell] = Canvas::typed(
        "
        ..............  ................  ......jJ......  ..............
        .....6776.....  ...e........e...  .jJ..jjh..Jj..  ..............
        ...6777665....  ..edc......edc..  .jjh.hh..hjj..  .....ewwe.....
        ..677766655...  ..ddc......ddc..  ..hhg.g.ghh...  ...ewzwezwe...
        ..676666554...  ddddcddddddddcdd  ....ggyg...jJ.  ..wzwzwezezz..
        .66666655444..  ccdkbccccccdkbcc  Jj.g..yuy.gjjh  ..wzezwezezd..
        .656655454442.  ..dcb......dcb..  jjhg...y.g.hh.  ..ezezeezezd..
        .555554544422.  ..dcb......dcb..  .h..g.jJ.g....  ...dzezezzd...
        5655544444222.  ddddcddddddddcdd  ....gjjh..g.y.  ....dzzzzd....
        55544424422.65  ccdkbccccccdkbcc  .Jj.ghh.Jj.yuy  ...eeddddcc...
        ih4442222ih.54  ..ccb......ccb..  hjjg..g.jjhgy.  ..............
        .hg22222hgg...  ..cbb......cbb..  .hh....ghh....  ..............",
    );
    vec![
        ("tree", Canvas::strip([0.0, 0.6].map(tree))),
        ("rock", rock.footed(16, 16, 2).standing(8.0)),
        ("pillar", pillar()),
        ("fence", fence.footed(16, 16, 2).standing(8.0)),
        ("vine", vine.centred(16, 16).outlined(LEAF[0])),
        ("spiky_bush", spiky_bush()),
        ("geyser", Canvas::strip((0..6).map(geyser))),
        ("knockback_tower", Canvas::strip((0..4).map(tower))),
        ("speed_artefact", Canvas::strip((0..4).map(artefact))),
        ("shell", shell.footed(16, 16, 0).standing(5.5)),
    ]
}

fn tree(sway: f32) -> Canvas {
    let [trunk] = Canvas::typed(
        "
        ..abbaaa..
        ..abbbba..
        ..bcbbba..
        ..cdcbba..
        ..cdcbba..
        ..ccbcba..
        ..cdbcba..
        .ccdccbba.
        ccbcbbabba
        c..cb...ba",
    );
    let clumps = [
        (16.0, 20.0, 8.0),
        (8.5, 18.5, 6.5),
        (23.5, 18.5, 6.5),
        (10.5, 11.5, 6.5),
        (21.5, 11.5, 6.5),
        (16.0, 7.5, 6.5),
        (15.0, 15.0, 6.5),
    ];
    let tree = clumps.into_iter().fold(trunk.footed(32, 38, 2), |tree, (x, y, radius)| {
        let (x, ramp) = if y < 16.0 { (x + sway, b"ghijjJ") } else { (x, b"fgghij") };
        tree.ball(Oval(x, y, radius, radius * 0.88), ramp, 0.28)
    });
    tree.standing(12.0)
}

fn pillar() -> Canvas {
    let [capital, shaft, base] = Canvas::typed(
        "
        77777777777776  ..6767656454..  ..6767656454..
        77777777777766  ..6767656454..  .677777666554.
        66666666665555  ..6767656454..  .555555444422.
        .222222222222.  ..6767656454..  77777777766665
        .677776665554.  ..6767656454..  66666665555544
        ..2444422222..  ..6767656454..  55555554444422",
    );
    let parts = [(&capital, 1), (&shaft, 7), (&shaft, 13), (&shaft, 16), (&base, 22)];
    let pillar = parts.into_iter().fold(Canvas::new(16, 30), |pillar, (part, y)| pillar.paste(part, 1, y));
    pillar.line((8, 12), (10, 14), b'2').line((10, 14), (9, 17), b'2').standing(8.5)
}

fn spiky_bush() -> Canvas {
    let [bush] = Canvas::typed(
        "
        ........w.........
        ...w....e....w....
        ....e..jje..e.....
        ....ejjJjihed.....
        w...jJjiiihhhg...w
        .ee.jjiwihzrhg.ee.
        ..djjiiedhrqggdd..
        ...izrihhhhhwgg...
        ...hrqhhhggedgf...
        wedhhhwhggggggfdew
        ...ghhdeggzrgff...
        ...gggggggrqfff...
        ..edfggfffffffde..
        .w...fffabfff...w.",
    );
    bush.footed(20, 20, 2).standing(8.5)
}

fn geyser(frame: i32) -> Canvas {
    let mound = Canvas::new(16, 32).ball(Oval(8.0, 26.0, 7.0, 4.5), b"abcd", 0.2).standing(8.0);
    let top = [16, 10, 6, 5, 8, 13][frame as usize];
    let jet = Canvas::new(16, 32).rect(6, top, 4, 25 - top, WATER[3]).paint(|x, y, old| {
        (old == WATER[3] && (y + frame * 2 + x * 3) % 6 < 3).then_some(if x < 8 { WHITE } else { WATER[4] })
    });
    let jet = jet.ball(Oval(8.0, top as f32, 4.5, 3.0), b"opww", 0.5).outlined(WATER[2]);
    (0..5).fold(mound.oval(Oval(8.0, 24.5, 4.2, 2.0), WATER[1]).paste(&jet, 0, 0), |canvas, n| {
        canvas.dot([1, 14, 2, 13, 0][n as usize], top + 2 + pick(9, n, frame), WATER[4])
    })
}

/// At rest, then three frames of the blast.
fn tower(frame: i32) -> Canvas {
    let [tower] = Canvas::typed(
        "
        ut..ut..td
        uuuuutttdc
        tttttdddcc
        .abbbbbaa.
        .66656554.
        .65vvvv54.
        .6vxyyxv4.
        .5vywyxv2.
        .6vxyxxv4.
        .66vvvv44.
        .55545422.
        .66566544.
        .65665454.
        .55454422.
        uuttttddcc
        6666555442
        5555444222",
    );
    let tower = if frame == 0 { tower } else { tower.recolored(b"vxy", b"yww") };
    let wave = Oval(16.0, 22.0, 7.0 + frame as f32 * 3.0, 3.0 + frame as f32 * 2.0);
    let ring = Canvas::new(32, 32)
        .paint(|x, y, _| (frame > 0 && (0.85..1.0).contains(&wave.reach(x, y))).then_some(b'y'));
    ring.paste(&tower.footed(16, 22, 2).standing(7.5), 8, 5)
}

fn artefact(frame: i32) -> Canvas {
    let [gem, altar] = Canvas::typed(
        "
        ...po...  ............
        ..pwon..  ............
        .ppwonn.  ............
        ppwwoonn  777777777766
        oooonnmm  666666665555
        .ooonmm.  ..24444222..
        ..oonm..  ..66tuut54..
        ...om...  .6666555544.",
    );
    let top = [3, 2, 2, 3][frame as usize] + frame / 3;
    let shrine = altar.footed(16, 24, 2).paste(&gem, 4, top + 2).outlined(INK);
    shrine.behind(Oval(8.0, top as f32 + 6.0, 7.5, 7.5), COLD_GLOW).behind(Oval(8.0, 21.5, 8.0, 2.5), b'_')
}
