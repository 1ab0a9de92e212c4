//! Those who walk, drawn facing right. Every sheet has two frames of standing, four of walking and
//! three of dying. The player's go on with four of rolling, and the spearman's with two of attacking.

use crate::Sheet;
use crate::canvas::Canvas;
use crate::palette::{CLEAR, Color, INK, WHITE};

pub fn sheets() -> Vec<Sheet> {
    let [player, goblin, monkey, skeleton] = Canvas::typed(
        "
        ..ww..........  ..............  ..............  ..............
        ...wwrrrr.....  ..............  ..............  .....7www7....
        ....wsssrr....  .....jjjj.....  ......ccc.....  ....7wwwww7...
        ...rrsrrrrr...  j...jJJjjj...j  ....ccdcccc...  ....7wwwwww...
        ..qqrrrrrrrrq.  jjj.JJjjjjj.jj  ..ddcceeceedd.  ....67kkwkk...
        ...bbdddddd...  .jzjjhhjjhhjz.  ..decekeekeed.  ....67krwkr...
        ...bbekeeke...  ..hjjurjjurh..  ...bcekeeked..  .....7wwkww...
        ...bdekeeke...  ....jjjjjjjj..  ....ceeeeeee..  .....67www....
        ....deeeezd...  ....hkwkkwj..d  cc..bdeqqqe...  ......6k7k..7.
        ..tstuutttt...  .....hjjjh..dc  c....bdddb..u.  .....6777...7.
        .tsmnnnnstm...  ....bccccbb.cb  c...cccccccut.  ...77k6wk77.7.
        ...enonnnsme..  ...jcdccccbjc.  cb.ccbdeedbet.  ...7.7www6.ttt
        ...dbbbubbbd..  ...hbbbdbbb...  .cbe.cdeedb...  ...6..k6k...c.
        ....nnnnnmm...  ....ccbccbc...  ..bbbccddcb...  .....77776....",
    );
    let [plumes] = Canvas::typed(
        "
        z..y..z
        rz.x.zr
        .rrxrr.
        .tuutt.",
    );
    let [spearman, sword] = Canvas::typed(
        "
        ......rr......  ..............
        .....rzrq.....  ..............
        .....6776.....  ..............
        ....677w76....  .............w
        ...66777765...  .............w
        ...5555555554.  .............w
        ...54kkukku...  .............7
        ...54kkkkkk...  .............7
        ....5666665...  .............7
        ..776rrrrr67..  .............6
        .6765rrutr565.  ............tt
        ..554rrttr44e.  .............c
        ...ebbbubbb...  ..............
        ....rrrqrqq...  ..............",
    );
    vec![
        ("player", hero(&player)),
        ("dungeon/swordsman", hero(&player.clone().paste(&sword, 0, 0))),
        ("dungeon/spearman", with_spear(&spearman)),
        ("dungeon/captain", with_spear(&spearman.clone().recolored(b"qrz4567", b"vxycdtu"))),
        ("dungeon/spear", spear()),
        ("goblin", walker(&goblin, b"hj")),
        ("monkey", walker(&monkey, b"be")),
        ("cookbook/skeleton", walker(&skeleton, b"67")),
        ("cookbook/creep", walker(&monkey.clone().recolored(b"bcde", b"vxyz"), b"vz")),
        ("cookbook/guard", walker(&spearman.clone().recolored(b"qrz", b"lno"), b"25")),
        ("cookbook/warlock", warlock(&skeleton)),
        ("cookbook/shaman", walker(&goblin.recolored(b"bcd", b"vxy").paste(&plumes, 4, 0), b"hj")),
    ]
}

/// A skeleton in a robe. After the usual frames come two in which he glows.
fn warlock(skeleton: &Canvas) -> Canvas {
    let [robe] = Canvas::typed(
        "
        ....vxx.......
        ....xyxxxx....
        ...xyxxxxxv...
        ..xxx.....xv.y
        ..xv.......vyw
        ..xv.......v.y
        ..xv.......v.d
        ..vxv.....v..d
        ...vxv...v...d
        ..xxyxxtxxv.7d
        .xyxxxxtxxxx7d
        .xxvxxxtxxv..c
        .77vxxxtxxv..c
        ..vxxxxtxxvv.c",
    );
    let frames = walking(&skeleton.clone().paste(&robe, 0, 0), b"vv");
    let glowing = [b"qrs", b"rsu"].map(|ramp| frames[0].clone().recolored(b"vxy", ramp));
    Canvas::strip(frames.into_iter().chain(glowing))
}

fn hero(body: &Canvas) -> Canvas {
    let [ball] = Canvas::typed(
        "
        ...rrrrw...
        .qrrssrrww.
        .qrrrrrrrq.
        tsbbddddee.
        tutbekeekem
        stuueeeezdm
        mnstttnnnnm
        .mnonnnnml.
        .mmnbbullc.
        ..mmnllcc..
        ....llc....",
    );
    let turns = std::iter::successors(Some(ball), |last| Some(last.turned()));
    let rolling = turns.take(4).map(|ball| ball.footed(16, 20, 2).standing(6.0));
    Canvas::strip(walking(body, b"lc").into_iter().chain(rolling))
}

fn spear() -> Canvas {
    let [spear] = Canvas::typed(
        "
        ............76..
        ccddddddddddw7ww
        ............65..",
    );
    spear.centred(18, 5).outlined(INK)
}

/// In the last frame his hands are empty, as the thrust is drawn by itself.
fn with_spear(body: &Canvas) -> Canvas {
    let upright = spear().turned().turned().turned();
    let poses = walking(body, b"25").map(|pose| pose.centred(28, 20));
    let drawn_back = poses[1].clone().recolored(b"567u", b"szwr").paste(&spear(), 1, 10);
    let thrust = poses[2].clone();
    let carrying =
        (0..).zip(poses).map(|(n, pose)| if n < 6 { pose.paste(&upright, 17, n % 2) } else { pose });
    Canvas::strip(carrying.chain([drawn_back, thrust]))
}

fn walker(body: &Canvas, colors: &[Color; 2]) -> Canvas {
    Canvas::strip(walking(body, colors))
}

/// `colors` are those of the legs and of the feet.
fn walking(body: &Canvas, colors: &[Color; 2]) -> [Canvas; 9] {
    let legs: [Canvas; 5] = Canvas::typed(
        "
        ..LL.LL..  .LL..LL..  ...LLL...  ..LL.LL..  ...LLL...
        ..LL.LL..  FFL...LF.  ..FFLL...  .LL...LFF  ...LLFF..
        ..FF.FFF.  F.....FF.  ....FFF..  .FFF...F.  ...FF....",
    );
    let legs = legs.map(|legs| legs.recolored(b"LF", colors));
    let pose = |nth: usize, sink: i32| Canvas::new(16, 20).paste(&legs[nth], 4, 15).paste(body, 1, 1 + sink);
    let struck = pose(0, 0).paint(|_, _, old| (old != CLEAR).then_some(WHITE));
    let fallen = pose(0, 2).turned().turned().turned();
    let fallen = Canvas::new(16, 20)
        .paste(&fallen, -2, 5)
        .paint(|x, _, old| (old != CLEAR && (x == 0 || x == 15)).then_some(CLEAR));
    let frames =
        [pose(0, 0), pose(0, 1), pose(1, 1), pose(2, 0), pose(3, 1), pose(4, 0), struck, pose(0, 2), fallen];
    frames.map(|frame| frame.standing(6.0))
}
