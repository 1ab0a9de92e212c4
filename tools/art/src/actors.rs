//! Those who walk, drawn facing right. Every sheet has two frames of standing, four of walking and
//! three of dying.

use crate::Sheet;
use crate::canvas::Canvas;
use crate::palette::{CLEAR, Color, WHITE};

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
    vec![
        ("player", walker(&player, b"lc")),
        ("goblin", walker(&goblin, b"hj")),
        ("monkey", walker(&monkey, b"be")),
        ("cookbook/skeleton", walker(&skeleton, b"67")),
        ("cookbook/creep", walker(&monkey.clone().recolored(b"bcde", b"vxyz"), b"vz")),
        ("cookbook/shaman", walker(&goblin.recolored(b"bcd", b"vxy").paste(&plumes, 4, 0), b"hj")),
    ]
}

/// `colors` are those of the legs and of the feet.
fn walker(body: &Canvas, colors: &[Color; 2]) -> Canvas {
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
    Canvas::strip(frames.map(|frame| frame.standing(6.0)))
}
