//! Plain data back into Lua. Whatever a damaged save makes no sense of becomes nil.

use std::cell::RefCell;
use std::rc::Rc;

use super::{Catalogue, FIRST_OF_HOOKS};
use crate::save::Convert;
use crate::save::current::{Cell, Guard, Object, Place, States, Table};
use crate::script::api::Given;
use crate::script::ffi::{Kind, Slot, Watch};
use crate::script::handles::STATE;
use crate::script::library::push_pairs_step;
use crate::script::sandbox::Sandbox;

/// Finds a place among scripts whose top levels have just run.
type Locate<'a> = &'a dyn Fn(&Place) -> Option<(Rc<Catalogue>, usize)>;

pub(in crate::script) struct Import<'a> {
    pub sandbox: &'a Sandbox,
    /// A list, on the stack.
    objects: Slot,
}

impl<'a> Import<'a> {
    /// `live` lists the objects that `states` was made from. Their tables are filled again rather than made
    /// anew, so that a scenario goes on sharing them.
    pub fn new(sandbox: &'a Sandbox, states: &States, live: Option<Slot>, locate: Locate) -> Self {
        let stack = sandbox.stack();
        let import = Self { sandbox, objects: stack.push_table(states.objects.len(), 0) };
        for (owner, ..) in sandbox.accounts.all() {
            sandbox.accounts.close(owner);
            stack.scoped(|| stack.set_carried(sandbox.handles.owner(stack, owner), STATE, stack.push_nil()));
        }
        let accounts: Vec<u32> = states
            .roots
            .iter()
            .map(|root| sandbox.accounts.open(root.owner.convert(), root.used as usize))
            .collect();
        let first = sandbox.guard.set_serial(0);
        sandbox.guard.set_serial(first + states.objects.len() as u64);
        for (index, object) in (1..).zip(&states.objects) {
            stack.scoped(|| {
                let old = live
                    .map(|live| stack.get_at(live, index))
                    .filter(|&old| stack.serial(old) >= FIRST_OF_HOOKS);
                stack.put_at(import.objects, index, import.make(object, old, first, locate));
            });
        }
        for (index, object) in (1..).zip(&states.objects) {
            if let Object::Pairs(table, keys) = object {
                stack.scoped(|| {
                    stack.put_at(
                        import.objects,
                        index,
                        push_pairs_step(stack, import.push(table), import.push(keys)),
                    )
                });
            }
        }
        for (index, object) in (1..).zip(&states.objects) {
            stack.scoped(|| import.fill(stack.get_at(import.objects, index), object, &accounts));
        }
        // A metatable may be filled after its table.
        let is_weak = |(key, _): &(Cell, Cell)| matches!(key, Cell::Text(name) if name == b"__mode");
        if states.tables().any(|table| table.entries.iter().any(is_weak)) {
            sandbox.has_weak_tables.set(true);
        }
        for root in &states.roots {
            stack.scoped(|| {
                let state = Some(import.push(&root.state)).filter(|&state| stack.kind(state) == Kind::Table);
                state.inspect(|&state| {
                    stack.set_carried(sandbox.handles.owner(stack, root.owner.convert()), STATE, state)
                });
            });
        }
        for (place, value) in &states.variables {
            stack.scoped(|| {
                let holder = locate(place).and_then(|(catalogue, entry)| catalogue.holder(stack, entry));
                holder.inspect(|&(function, nth)| stack.set_upvalue(function, nth, import.push(value)));
            });
        }
        import
    }

    pub fn push(&self, cell: &Cell) -> Slot {
        let (stack, handles) = (self.sandbox.stack(), &self.sandbox.handles);
        match cell {
            Cell::Nil => stack.push_nil(),
            Cell::Bool(truth) => stack.push_bool(*truth),
            Cell::Int(number) => stack.push_integer(*number),
            Cell::Float(number) => stack.push_number(*number),
            Cell::Text(bytes) => stack.push_text(bytes),
            Cell::Thing(id) => handles.thing(stack, *id),
            Cell::Status(status) => handles.status(stack, status.convert()),
            Cell::Object(number) => stack.get_at(self.objects, i64::from(*number) + 1),
        }
    }

    fn make(&self, object: &Object, old: Option<Slot>, first_serial: u64, locate: Locate) -> Slot {
        let stack = self.sandbox.stack();
        let given = |given| self.sandbox.handles.given(stack, Rc::new(given));
        let located = |place, kind| {
            let found = locate(place).map(|(catalogue, entry)| catalogue.push(stack, entry));
            found.filter(|&found| stack.kind(found) == kind).unwrap_or_else(|| stack.push_nil())
        };
        match object {
            Object::Table(table) => old
                .filter(|&old| stack.kind(old) == Kind::Table)
                .inspect(|&old| stack.clear(old))
                .unwrap_or_else(|| {
                    let list = table
                        .entries
                        .iter()
                        .zip(1..)
                        .take_while(|((key, _), at)| *key == Cell::Int(*at))
                        .count();
                    let new = stack.push_table(list, table.entries.len() - list);
                    stack.extra(new).inspect(|extra| extra.serial.set(first_serial + u64::from(table.rank)));
                    new
                }),
            Object::Made { place, .. } => located(place, Kind::Table),
            Object::Function(place) => located(place, Kind::Function),
            Object::Pairs(..) => stack.push_nil(),
            Object::Effect(effect) => given(Given::Effect(effect.convert())),
            Object::Hit(hit) => given(Given::Hit(RefCell::new(hit.convert()))),
            Object::Incoming(incoming) => given(Given::Incoming(RefCell::new(incoming.convert()))),
        }
    }

    fn fill(&self, target: Slot, object: &Object, accounts: &[u32]) {
        let stack = self.sandbox.stack();
        let Some(extra) = stack.extra(target) else { return };
        let Table { entries, metatable, border, .. } = match object {
            Object::Table(table) => {
                let (watch, root) = match table.guard {
                    Guard::Free => (Watch::Free, None),
                    Guard::Kept(root) => (Watch::Kept, root),
                    Guard::Params => (Watch::Params, None),
                };
                extra.set_watch(watch);
                extra.set_account(root.and_then(|root| accounts.get(root as usize).copied()).unwrap_or(0));
                table
            }
            Object::Made { changes: Some(table), .. } if self.sandbox.before_change(target, None).is_ok() => {
                // Named fields that the edit added stay.
                _ = stack.each::<()>(target, |key, _| {
                    Ok(_ = stack.kind(key) != Kind::Text && stack.put(target, key, stack.push_nil()))
                });
                table
            }
            _ => return,
        };
        for (key, value) in entries {
            stack.scoped(|| stack.put(target, self.push(key), self.push(value)));
        }
        let metatable = Some(self.push(metatable)).filter(|&metatable| stack.kind(metatable) == Kind::Table);
        self.sandbox.set_metatable(target, metatable.unwrap_or_else(|| stack.push_nil()));
        extra.border.set((*border).min(i32::MAX as u32));
    }
}
