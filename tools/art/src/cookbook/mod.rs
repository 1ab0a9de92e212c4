//! The cookbook's art.

mod floor;
mod hazards;
mod props;

use crate::Sheet;

pub fn sheets() -> Vec<Sheet> {
    [floor::sheets(), props::sheets(), hazards::sheets()].concat()
}
