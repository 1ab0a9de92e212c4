//! How commands come in and hooks go out: who is acting, what waits its turn, and what has gone wrong.

mod acting;
mod calls;
mod carry;
mod chain;
mod command;
mod faults;
mod hooks;
mod sequences;
mod slips;

use std::cell::RefCell;
use std::rc::Rc;

pub(super) use acting::Acting;
pub(super) use calls::Outcome;
pub(super) use chain::{ChainStep, Job};
pub(crate) use command::{Command, Reply};
pub(crate) use hooks::*;
pub(crate) use sequences::SequenceView;

use super::{Phase, Sim};

pub(super) struct Dispatch {
    scripts: Rc<dyn Scripts>,
    acting: Acting,
    chain: chain::Chain,
    faults: faults::Faults,
    /// What saves have left out, which they cannot say themselves as they change nothing.
    unsaved: RefCell<Vec<Loss>>,
}

impl Dispatch {
    pub fn new(scripts: Rc<dyn Scripts>) -> Self {
        let (acting, chain, faults, unsaved) = Default::default();
        Self { scripts, acting, chain, faults, unsaved }
    }
}

impl Sim {
    pub fn scripts(&self) -> &Rc<dyn Scripts> {
        &self.dispatch.scripts
    }

    /// Whether a tick, a hook or a verb is under way, so that the world cannot be stepped or swapped.
    pub fn is_busy(&self) -> bool {
        self.world.phase != Phase::BetweenTicks || self.dispatch.chain.is_running()
    }
}
