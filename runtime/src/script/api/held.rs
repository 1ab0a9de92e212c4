//! Which of the vocabulary's kinds a value of Lua's is.

use std::cell::RefCell;

use super::fields::Object;
use crate::base::ThingId;
use crate::script::ffi::{Payload, Slot, Stack};
use crate::script::sandbox::Sandbox;
use crate::sim::{Effect, Hit, Incoming, StatusRef};
use crate::vocabulary::Class;

/// What a hook is given that is neither a thing nor a status.
pub(in crate::script) enum Given {
    Effect(Effect),
    Hit(RefCell<Hit>),
    Incoming(RefCell<Incoming>),
}

impl Given {
    pub fn things(&self) -> [Option<ThingId>; 2] {
        match self {
            Self::Effect(effect) => [effect.source, None],
            Self::Hit(hit) => [hit.borrow().source, Some(hit.borrow().target)],
            Self::Incoming(incoming) => [incoming.borrow().source, None],
        }
    }

    pub fn class(&self) -> Class {
        match self {
            Self::Effect(_) => Class::Effect,
            Self::Hit(_) => Class::Hit,
            Self::Incoming(_) => Class::Incoming,
        }
    }
}

pub(super) trait Held {
    fn at(stack: Stack<'_>, slot: Slot) -> Option<&Self>;
}

macro_rules! held {
    ($($type:ty: $payload:pat => $it:expr;)*) => {$(
        impl Held for $type {
            #[inline]
            fn at(stack: Stack<'_>, slot: Slot) -> Option<&Self> {
                if let $payload = stack.payload(slot)? { $it } else { None }
            }
        }
    )*};
}

held! {
    ThingId: Payload::Thing(id) => Some(id);
    StatusRef: Payload::Status(status) => Some(status);
    Effect: Payload::Given(given) => if let Given::Effect(effect) = &**given { Some(effect) } else { None };
    RefCell<Hit>: Payload::Given(given) => if let Given::Hit(hit) = &**given { Some(hit) } else { None };
    RefCell<Incoming>: Payload::Given(given) => if let Given::Incoming(it) = &**given { Some(it) } else { None };
}

/// `world`
impl Held for () {
    fn at(_: Stack<'_>, _: Slot) -> Option<&Self> {
        Some(&())
    }
}

impl Sandbox {
    /// What `tostring` says.
    pub fn show(&self, payload: &Payload) -> String {
        let show = |world: Option<&_>| match payload {
            Payload::Thing(id) => id.show(world),
            Payload::Status(status) => status.show(world),
            Payload::Given(given) => match &**given {
                Given::Effect(effect) => effect.show(world),
                Given::Hit(hit) => hit.show(world),
                Given::Incoming(incoming) => incoming.show(world),
            },
        };
        self.sim.borrow(|sim| show(Some(&sim.world))).unwrap_or_else(|| show(None))
    }
}
