//! The cookbook's art.

mod floor;
mod ground;
mod hazards;
mod light;
mod movables;
mod props;

use crate::Sheet;

pub fn sheets() -> Vec<Sheet> {
    [
        floor::sheets(),
        props::sheets(),
        hazards::sheets(),
        ground::sheets(),
        light::sheets(),
        movables::sheets(),
    ]
    .concat()
}
