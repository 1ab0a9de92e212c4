//! What `trapline new` starts with.

use crate::canvas::Canvas;
use crate::items::bobbing;
use crate::sound::Voice::{Noise, Reed};
use crate::sound::{self, Take};
use crate::{Sheet, actors, tiles};

pub fn sheets() -> Vec<Sheet> {
    let [nettle, leaf] = Canvas::typed(
        "
        ....y....  ....JJ...
        ...yzy...  ..JJJjj..
        .x..x..x.  .JJjJjji.
        .yx.v.xy.  .JjjJjji.
        ..xxvxx..  .jJjJjii.
        x...v...x  .jjJJJih.
        yxx.v.xxy  ..jjJih..
        .vxxvxxv.  ...idh...
        ....v....  ....d....",
    );
    let nettles = |sway: i32| {
        let back = Canvas::tile().paste(&nettle, 1 + sway, 1).paste(&nettle, 6, 2 + sway);
        back.standing(7.0).paste(&nettle.centred(11, 11).outlined(b'k'), 2 + sway, 4)
    };
    let from_stock = actors::sheets().into_iter().chain(tiles::sheets());
    let from_stock = from_stock.filter(|(name, _)| ["player", "forest"].contains(name));
    from_stock
        .chain([("nettles", Canvas::strip([0, 1].map(nettles))), ("dock_leaf", bobbing(&leaf))])
        .collect()
}

pub fn sounds() -> Vec<Take> {
    let sting = Reed.glide(1400.0, 500.0, 0.14).with(Noise.glide(7000.0, 3000.0, 0.12), 0.0);
    vec![("sting", sting), ("chime", sound::chime())]
}
