//! Sequences in a save, where a frame goes by names and not by registers, so that it can enter edited code.

use rustc_hash::FxHashMap;

use super::{ARGUMENTS, Sequence, site};
use crate::base::{Name, same_after_edit};
use crate::save::current::{self as stored, Cell};
use crate::script::fault::Result;
use crate::script::ffi::{Code, Frame, Frozen, Slot, View};
use crate::script::state::{Export, Import, Keeper};

/// For a reload: a function's new self, on the stack, with the old text of its file and the new.
pub(in crate::script) type Edited<'a> = &'a dyn Fn(Slot) -> Option<(Slot, String, String)>;

/// The sequences that have to start again, each with the reason.
pub(in crate::script) type Restarts = Vec<(u64, String)>;

impl Export<'_> {
    pub fn sequences(&mut self, numbers: impl Iterator<Item = u64>, edited: Option<Edited>) -> Restarts {
        let (sandbox, mut restarts, mut moves) = (self.sandbox, Restarts::new(), FxHashMap::default());
        let (stack, waiting) = (sandbox.stack(), sandbox.sequences.waiting.borrow());
        for (number, sequence) in numbers.filter_map(|number| Some((number, waiting.get(&number)?))) {
            let argument = |nth| stack.scoped(|| self.cell(stack.push_kept_at(&sequence.arguments, nth)));
            let mut stored = stored::LuaSequence {
                number,
                arguments: (1..=ARGUMENTS).map(argument).collect(),
                frames: Vec::new(),
            };
            let frame = |view: View| {
                let site = sandbox.site(view.function, view.frame.pc);
                let call = edited.map_or(Some(site.call), |edited| {
                    let moved = moves.entry((stack.address(view.function), site.call)).or_insert_with(|| {
                        let (new, old_text, new_text) = edited(view.function)?;
                        let [old, new] = [(view.function, old_text), (new, new_text)]
                            .map(|(function, text)| site::calls(&Code::of(stack, function), &text));
                        same_after_edit(&old, &new, site.call as usize).map(|call| call as u32)
                    });
                    *moved
                });
                let frame = call.and_then(|call| self.frame(view, call));
                frame
                    .map(|frame| stored.frames.push(frame))
                    .ok_or_else(|| format!("the call at {} in which it waited is gone", site.origin))
            };
            if let Some(Err(reason)) = sequence.frozen.as_ref().map(|frozen| frozen.each(stack, frame)) {
                stored.frames.clear();
                restarts.push((number, reason));
            }
            self.states.sequences.push(stored);
        }
        restarts
    }

    fn frame(&mut self, view: View, call: u32) -> Option<stored::Frame> {
        let (sandbox, stack) = (self.sandbox, self.sandbox.stack());
        let site = sandbox.site(view.function, view.frame.pc);
        // A local that is not used again is kept too if it can be, as an edit may come to use it.
        let mut cell = |value: Slot| {
            let is_fit = sandbox.is_plain(value)
                || stack.scoped(|| sandbox.survey(value, Keeper::Variable).is_ok_and(|found| found.is_ok()));
            is_fit.then(|| self.cell(value)).filter(|cell| *cell != Cell::Nil || stack.is_nil(value))
        };
        let mut register = |register| stack.scoped(|| cell(view.register(register)));
        let locals = (0..).zip(&site.locals).map(|(at, local)| (local.name.clone(), register(at))).collect();
        let pending =
            (site.locals.len() as u32..view.frame.registers).map(register).collect::<Option<_>>()?;
        let varargs = (0..view.frame.varargs)
            .map(|nth| stack.scoped(|| cell(view.vararg(nth))).unwrap_or(Cell::Nil))
            .collect();
        Some(stored::Frame { function: cell(view.function)?, call, locals, pending, varargs })
    }
}

impl Import<'_> {
    pub fn sequences(&self, sequences: &[stored::LuaSequence]) -> Result<Restarts> {
        let (sandbox, mut restarts) = (self.sandbox, Restarts::new());
        let stack = sandbox.stack();
        sandbox.sequences.waiting.take();
        sandbox.sequences.sites.take();
        for stored::LuaSequence { number, arguments, frames } in sequences {
            stack.scoped(|| {
                let list = stack.push_table(ARGUMENTS as usize, 0);
                (1..=ARGUMENTS)
                    .zip(arguments)
                    .for_each(|(nth, argument)| stack.put_at(list, nth, self.push(argument)));
                let frozen = (!frames.is_empty()).then(|| self.frames(frames)).transpose();
                let frozen = frozen.map_err(|reason| restarts.push((*number, reason))).unwrap_or_default();
                sandbox.sequences.put(
                    *number,
                    Sequence { frozen, arguments: sandbox.lua.create_registry_value(sandbox.value(list))? },
                );
                Result::<_>::Ok(())
            })?;
        }
        sandbox.lua.expire_registry_values();
        Ok(restarts)
    }

    fn frames(&self, stored: &[stored::Frame]) -> Result<Frozen, String> {
        const CHANGED: &str = "the statement in which it waited has changed";
        let (sandbox, stack) = (self.sandbox, self.sandbox.stack());
        let (list, mut next, mut frames) = (stack.push_table(0, 0), 1.., Vec::new());
        let mut add =
            |value: &dyn Fn() -> Slot| stack.scoped(|| stack.put_at(list, next.next().unwrap_or(0), value()));
        // It stands for a local that has no value to keep, as nothing can save it.
        let lacking = stack.push_function(crate::script::ffi::native(|_, _| Ok(0)), &[list]);
        for stored::Frame { function, call, locals, pending, varargs } in stored {
            stack.scoped(|| {
                let function = self.push(function);
                let code = Code::of(stack, function);
                let pc = code.calls().nth(*call as usize).ok_or(CHANGED)?;
                let (site, varargs) = (
                    sandbox.site(function, pc),
                    &varargs[..if code.is_vararg() { varargs.len() } else { 0 }],
                );
                add(&|| function);
                varargs.iter().for_each(|value| add(&|| self.push(value)));
                for (register, local) in site.locals.iter().enumerate() {
                    let namesakes = |name: &&Name| **name == local.name;
                    let nth =
                        site.locals[..register].iter().map(|local| &local.name).filter(namesakes).count();
                    match locals.iter().filter(|(name, _)| namesakes(&name)).nth(nth) {
                        Some((_, Some(value))) => add(&|| self.push(value)),
                        _ if local.is_live => {
                            return Err(format!(
                                "the code after {} needs {}, which it does not have",
                                site.origin,
                                local.describe()
                            ));
                        }
                        _ => add(&|| lacking),
                    }
                }
                pending.iter().for_each(|value| add(&|| self.push(value)));
                frames.push(Frame {
                    pc,
                    registers: (site.locals.len() + pending.len()) as u32,
                    varargs: varargs.len() as u32,
                });
                Ok(())
            })?;
        }
        Frozen::checked(stack, &sandbox.lua, frames, list).ok_or_else(|| CHANGED.into())
    }
}
