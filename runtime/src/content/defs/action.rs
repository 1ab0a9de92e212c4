use std::collections::BTreeMap;

use super::{EffectDef, Region};
use crate::base::{Name, Ticks};

/// `[action.NAME]`
#[derive(Clone, Debug)]
pub(crate) struct ActionDef {
    pub effect: EffectDef,
    pub keys: Vec<Name>,
    pub while_held: bool,
    pub cooldown: Ticks,
    pub cost: BTreeMap<Name, f64>,
    pub needs: BTreeMap<Name, f64>,
    pub blocked_by: Vec<Name>,
    /// Without one it acts on the doer.
    pub area: Option<Region>,
    pub in_sight: bool,
    pub targets: Vec<Name>,
    pub ignores: Vec<Name>,
    pub clip: Option<Name>,
}
