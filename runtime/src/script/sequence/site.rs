//! What is known of one call in a function, from its code alone.

use std::rc::Rc;

use crate::base::{Name, Origin};
use crate::script::ffi::{Code, Slot};
use crate::script::sandbox::Sandbox;

/// What Lua calls the variables in which a loop keeps its place.
const HIDDEN: &str = "(for state)";

pub(super) struct Site {
    /// Which call of its function it is, from 0.
    pub call: u32,
    pub origin: Origin,
    /// By register. The registers after these hold parts of an expression.
    pub locals: Vec<Local>,
    pub needs_varargs: bool,
}

pub(super) struct Local {
    /// A loop's own go by its first variable: `for i`.
    pub name: Name,
    /// Whether anything after the call may read it.
    pub is_live: bool,
}

impl Local {
    pub fn is_hidden(&self) -> bool {
        self.name.starts_with("for ")
    }

    pub fn describe(&self) -> String {
        if self.is_hidden() {
            format!("the loop `{}`", self.name)
        } else {
            format!("the local `{}`", self.name)
        }
    }
}

impl Site {
    pub fn is_live(&self, register: u32) -> bool {
        self.locals.get(register as usize).is_none_or(|local| local.is_live)
    }

    pub fn describe(&self, register: u32) -> String {
        self.locals
            .get(register as usize)
            .map_or_else(|| format!("part of the expression at {}", self.origin), Local::describe)
    }
}

impl Sandbox {
    /// `function` must be in a catalogue, which keeps its address from being used again.
    pub(super) fn site(&self, function: Slot, pc: u32) -> Rc<Site> {
        let (stack, mut sites) = (self.stack(), self.sequences.sites.borrow_mut());
        let site = sites.entry((stack.address(function), pc)).or_insert_with(|| {
            let code = Code::of(stack, function);
            let names: Vec<String> =
                (0..code.callee(pc).unwrap_or(0)).map_while(|register| code.local(pc, register)).collect();
            let local = |(register, name): (usize, &String)| {
                let of_loop = || {
                    format!(
                        "for {}",
                        names[register..].iter().find(|name| *name != HIDDEN).map_or("", String::as_str)
                    )
                };
                Local {
                    name: if name == HIDDEN { of_loop() } else { name.clone() }.into(),
                    is_live: code.is_live(pc, Some(register as u32)),
                }
            };
            Rc::new(Site {
                call: code.calls().take_while(|&call| call < pc).count() as u32,
                origin: Origin {
                    file: stack.source(function).unwrap_or_default().into(),
                    line: code.line(pc),
                },
                locals: names.iter().enumerate().map(local).collect(),
                needs_varargs: code.is_live(pc, None),
            })
        });
        site.clone()
    }
}

/// Each call of a function: the name of what it calls, and its line of `text` without spaces or comment.
pub(super) fn calls(code: &Code, text: &str) -> Vec<(Option<String>, String)> {
    let lines: Vec<&str> = text.lines().collect();
    let line = |pc| {
        lines.get(code.line(pc) as usize - 1).and_then(|line| line.split("--").next()).unwrap_or_default()
    };
    code.calls().map(|pc| (code.callee_name(pc), line(pc).replace(char::is_whitespace, ""))).collect()
}
