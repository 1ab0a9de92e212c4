//! `wait`: a hook's calls are copied into plain values, and built again when it goes on.
//!
//! The simulation says when that is, and knows a sequence only by its number.

mod site;
mod stored;

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use mlua::RegistryKey;
use rustc_hash::{FxHashMap, FxHashSet};

use self::site::Site;
pub(super) use self::stored::Restarts;
use super::fault::Result;
use super::ffi::{Base, Frozen, Obstacle, Payload, Slot, View};
use super::sandbox::{Sandbox, definition};
use super::state::Keeper;
use crate::base::{Origin, ThingId, Value as Data};
use crate::sim::{Until, World};

/// What copying a frame, and each value in it, counts as, in instructions.
const FRAME_COST: usize = 20;

#[derive(Default)]
pub(super) struct Sequences {
    waiting: RefCell<FxHashMap<u64, Sequence>>,
    /// By the address of a function, and the place of the call in it.
    sites: RefCell<FxHashMap<(usize, u32), Rc<Site>>>,
    /// The hook that is running: where it began, or its name if it has to answer at once.
    pub hook: Cell<Option<Result<Base, &'static str>>>,
    /// What a `wait` leaves for the hook's caller, while Lua unwinds.
    suspended: RefCell<Option<Box<(Frozen, Until)>>>,
}

pub(super) struct Sequence {
    /// None if it has to start again.
    pub frozen: Option<Frozen>,
    /// A list of what the hook was called with, for that.
    pub arguments: RegistryKey,
}

/// No hook has more.
pub(super) const ARGUMENTS: i64 = 4;

impl Sequences {
    #[inline]
    pub fn take_suspended(&self) -> Option<(Frozen, Until)> {
        self.suspended.take().map(|suspended| *suspended)
    }

    pub fn is_suspending(&self) -> bool {
        self.suspended.borrow().is_some()
    }

    pub fn put(&self, id: u64, sequence: Sequence) {
        self.waiting.borrow_mut().insert(id, sequence);
    }

    pub fn take(&self, id: u64) -> Option<Sequence> {
        self.waiting.borrow_mut().remove(&id)
    }

    pub fn drop_frames(&self, id: u64) {
        if let Some(sequence) = self.waiting.borrow_mut().get_mut(&id) {
            sequence.frozen = None;
        }
    }

    /// Whether more of those here have ended than go on.
    pub fn is_stale(&self, world: &World) -> bool {
        self.waiting.borrow().len() > 2 * world.timer_count()
    }

    pub fn drop_ended(&self, sandbox: &Sandbox, world: &World) {
        let live: FxHashSet<u64> = world.sequence_numbers().collect();
        self.waiting.borrow_mut().retain(|id, _| live.contains(id));
        sandbox.lua.expire_registry_values();
    }
}

impl Sandbox {
    /// Copies the hook that is running. The native function must then unwind it.
    pub fn suspend(&self, until: Until) -> Result<()> {
        let call = if until.signal.is_some() { "wait_for" } else { "wait" };
        let refusal = |why: &str| format!("`{call}` cannot be used {why}");
        let base = match self.sequences.hook.get() {
            Some(Ok(base)) => base,
            Some(Err(hook)) => return Err(refusal(&format!(
                "in `{hook}`, whose answer is needed at once; start a timer with `self:after`, and wait there"
            ))
            .into()),
            None => return Err(refusal("here: only a hook or a timer function can wait").into()),
        };
        let frozen = Frozen::running(self.stack(), &self.lua, base).map_err(|obstacle| {
            refusal(match obstacle {
                Obstacle::Callback => {
                    "inside `pcall` or a callback, as those cannot be saved; wait before or after it"
                }
                Obstacle::Metamethod => {
                    "inside a metamethod, as that cannot be saved; call a function by its name"
                }
                Obstacle::Close => {
                    "while a `<close>` variable is open, as that cannot be saved; end its block first"
                }
            })
        })?;
        frozen.each(self.stack(), |view| self.check_frame(view, &refusal))?;
        self.sequences.suspended.replace(Some(Box::new((frozen, until))));
        Ok(())
    }

    fn check_frame(&self, view: View, refusal: &dyn Fn(&str) -> String) -> Result<()> {
        let stack = self.stack();
        self.guard.charge(FRAME_COST + (view.frame.registers + view.frame.varargs) as usize)?;
        if !self.catalogues.has(stack, view.function) {
            let place = self.value(view.function).as_function().and_then(definition);
            return Err(refusal(&match place {
                Some(origin) => format!("in a function that a hook made (at {origin}), as that cannot be saved; define it at the top level of the file"),
                None => "inside `pcall` or a callback, as those cannot be saved; wait before or after it".into(),
            })
            .into());
        }
        let site = self.site(view.function, view.frame.pc);
        let check = |value: Slot, name: &dyn Fn() -> String| {
            let unfit = if self.is_plain(value) { None } else { self.survey(value, Keeper::Variable)?.err() };
            unfit.map_or(Ok(()), |unfit| {
                Err(format!("{} is used after this wait, so it is saved, and cannot hold {unfit}", name())
                    .into())
            })
        };
        for register in (0..view.frame.registers).filter(|&register| site.is_live(register)) {
            stack.scoped(|| -> Result<()> { check(view.register(register), &|| site.describe(register)) })?;
        }
        (0..view.frame.varargs)
            .filter(|_| site.needs_varargs)
            .try_for_each(|nth| stack.scoped(|| check(view.vararg(nth), &|| "`...`".into())))
    }

    /// The things that the hits and effects of sequences name.
    pub fn things_in_sequences(&self) -> Vec<ThingId> {
        let (stack, mut things) = (self.stack(), Vec::new());
        for sequence in self.sequences.waiting.borrow().values() {
            for nth in 1..=2 {
                stack.scoped(|| {
                    if let Some(Payload::Given(given)) =
                        stack.payload(stack.push_kept_at(&sequence.arguments, nth))
                    {
                        things.extend(given.things().into_iter().flatten());
                    }
                });
            }
        }
        things
    }

    /// From the innermost call out: its line, and its locals by name.
    pub fn inspect_sequence(&self, id: u64) -> Vec<(Origin, Data)> {
        let (stack, mut frames, waiting) = (self.stack(), Vec::new(), self.sequences.waiting.borrow());
        let frozen = waiting.get(&id).and_then(|sequence| sequence.frozen.as_ref());
        _ = frozen.map(|frozen| {
            frozen.each::<()>(stack, |view| {
                let site = self.site(view.function, view.frame.pc);
                let named = (0..).zip(&site.locals).filter(|(_, local)| !local.is_hidden());
                let locals = named.map(|(register, local)| {
                    (local.name.clone(), stack.scoped(|| self.inspect(view.register(register))))
                });
                frames.push((site.origin.clone(), Data::table(locals)));
                Ok(())
            })
        });
        frames.reverse();
        frames
    }
}
