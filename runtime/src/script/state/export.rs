//! All that Lua remembers, as plain data. The same contents give the same data, whatever their history.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::{Catalogue, Keeper};
use crate::base::Origin;
use crate::save::Convert;
use crate::save::current::{Cell, Guard, Object, Place, Root, States, Table};
use crate::script::api::Given;
use crate::script::fault::Result;
use crate::script::ffi::{Kind, Payload, Slot, Watch};
use crate::script::library::is_pairs_step;
use crate::script::sandbox::Sandbox;

/// For a reload: where something of this kind is in the new code. A variable has no kind.
type Follow<'a> = Box<dyn Fn(&Place, Option<Kind>) -> Option<Place> + 'a>;

pub(in crate::script) struct Export<'a> {
    pub sandbox: &'a Sandbox,
    follow: Follow<'a>,
    pub states: States,
    /// A list of the objects, on the stack.
    pub live: Slot,
    /// What is left out, and why.
    pub losses: Vec<(Place, String)>,
    numbers: FxHashMap<usize, u32>,
    /// The serial of each object that is made anew on loading.
    serials: Vec<(u64, usize)>,
    roots: FxHashMap<u32, u32>,
}

impl<'a> Export<'a> {
    pub fn new(sandbox: &'a Sandbox, catalogues: &[Rc<Catalogue>], follow: Follow<'a>) -> Result<Self> {
        let (states, losses, numbers, serials, roots) = Default::default();
        let mut export = Self {
            sandbox,
            follow,
            states,
            live: sandbox.stack().push_table(0, 0),
            losses,
            numbers,
            serials,
            roots,
        };
        let (stack, accounts) = (sandbox.stack(), sandbox.accounts.all());
        export.roots = accounts.iter().map(|(_, account, _)| *account).zip(0..).collect();
        for (owner, _, used) in accounts {
            let state = stack.scoped(|| export.cell(sandbox.push_state(Some(owner))));
            export.states.roots.push(Root { owner: owner.convert(), state, used: used as u32 });
        }
        let mut changes = Vec::new();
        for catalogue in catalogues {
            changes.extend(
                catalogue
                    .changes(stack)
                    .into_iter()
                    .filter_map(|entry| Some((catalogue.place(entry)?, catalogue, entry))),
            );
        }
        changes.sort_by(|a, b| a.0.cmp(&b.0));
        for (place, catalogue, entry) in changes {
            stack.scoped(|| export.change(place, catalogue, entry))?;
        }
        Ok(export)
    }

    /// Writes out the objects that have been met, and those that they lead to.
    pub fn finish(&mut self) -> Result<()> {
        let stack = self.sandbox.stack();
        while self.states.objects.len() < self.numbers.len() {
            let object = stack
                .scoped(|| self.object(stack.get_at(self.live, self.states.objects.len() as i64 + 1)))?;
            self.states.objects.push(object);
        }
        self.serials.sort_unstable();
        for (rank, &(_, at)) in (0..).zip(&self.serials) {
            if let Object::Table(table) = &mut self.states.objects[at] {
                table.rank = rank;
            }
        }
        Ok(())
    }

    fn change(&mut self, place: Place, catalogue: &Catalogue, entry: usize) -> Result<()> {
        let (sandbox, stack) = (self.sandbox, self.sandbox.stack());
        let Some((function, nth)) = catalogue.holder(stack, entry) else {
            if (self.follow)(&place, Some(Kind::Table)).is_some() {
                self.cell(catalogue.push(stack, entry));
            }
            return Ok(());
        };
        let Some(((.., value), moved)) = stack.upvalue(function, nth).zip((self.follow)(&place, None)) else {
            return Ok(());
        };
        if self.is_fit(value, &place)? {
            let cell = self.cell(value);
            // What the edit removed gives way to the new code's value.
            if cell != Cell::Nil || sandbox.stack().is_nil(value) {
                self.states.variables.push((moved, cell));
            }
        }
        Ok(())
    }

    fn is_fit(&mut self, value: Slot, place: &Place) -> Result<bool> {
        let unfit = self.sandbox.stack().scoped(|| self.sandbox.survey(value, Keeper::Variable))?.err();
        let message = |unfit| {
            format!("`{place}` is not saved, and starts afresh after a load or a rewind: it holds {unfit}")
        };
        self.losses.extend(unfit.as_ref().map(|unfit| (place.clone(), message(unfit))));
        Ok(unfit.is_none())
    }

    /// Nil for what cannot be saved.
    pub fn cell(&mut self, value: Slot) -> Cell {
        let stack = self.sandbox.stack();
        match (stack.kind(value), stack.payload(value)) {
            (Kind::Nil, _) => Cell::Nil,
            (Kind::Bool, _) => Cell::Bool(stack.is_true(value)),
            (Kind::Number, _) => stack
                .integer(value)
                .map_or_else(|| Cell::Float(stack.number(value).unwrap_or(0.0)), Cell::Int),
            (Kind::Text, _) => Cell::Text(stack.bytes(value).unwrap_or_default().to_vec()),
            (_, Some(Payload::Thing(id))) => Cell::Thing(*id),
            (_, Some(Payload::Status(status))) => Cell::Status(status.convert()),
            (Kind::Userdata, None) => Cell::Nil,
            (Kind::Function, _) if !is_pairs_step(stack, value) && self.made(value).is_none() => Cell::Nil,
            _ => {
                let next = self.numbers.len() as u32;
                let number = *self.numbers.entry(stack.address(value)).or_insert(next);
                if number == next {
                    stack.put_at(self.live, i64::from(next) + 1, value);
                }
                Cell::Object(number)
            }
        }
    }

    /// Where a top level makes it.
    fn made(&mut self, value: Slot) -> Option<(Place, Rc<Catalogue>, usize)> {
        let stack = self.sandbox.stack();
        let (catalogue, entry) = self.sandbox.catalogues.find(stack, value)?;
        let place = catalogue.place(entry)?;
        let moved = (self.follow)(&place, Some(stack.kind(value)));
        if moved.is_none() {
            let fate = if stack.kind(value) == Kind::Table {
                "its data stays, as a plain table"
            } else {
                "what held it now holds nil"
            };
            self.losses.push((
                place.clone(),
                format!("`{place}` is gone from this file or from all its functions, but the game still had it; {fate}"),
            ));
        }
        Some((moved?, catalogue, entry))
    }

    fn object(&mut self, value: Slot) -> Result<Object> {
        let stack = self.sandbox.stack();
        if let Some(Payload::Given(given)) = stack.payload(value) {
            return Ok(match &**given {
                Given::Effect(effect) => Object::Effect(effect.convert()),
                Given::Hit(hit) => Object::Hit(hit.borrow().convert()),
                Given::Incoming(incoming) => Object::Incoming(incoming.borrow().convert()),
            });
        }
        if is_pairs_step(stack, value) {
            let [table, keys] =
                [1, 2].map(|nth| stack.upvalue(value, nth).map_or(Cell::Nil, |(.., part)| self.cell(part)));
            return Ok(Object::Pairs(table, keys));
        }
        match (self.made(value), stack.extra(value)) {
            (Some((place, catalogue, entry)), Some(_)) => {
                let changes = self.changes(value, catalogue.original(stack, entry), &place)?;
                Ok(Object::Made { place, changes })
            }
            (Some((place, ..)), None) => Ok(Object::Function(place)),
            (None, extra) => {
                let guard = match extra.map(|extra| (extra.watch(), extra.account())) {
                    Some((Watch::Params, _)) => Guard::Params,
                    Some((Watch::Free, _)) => Guard::Free,
                    kept => Guard::Kept(kept.and_then(|(_, account)| self.roots.get(&account).copied())),
                };
                if guard != Guard::Params {
                    self.serials.push((stack.serial(value), self.states.objects.len()));
                }
                Ok(Object::Table(Table { guard, ..self.table(value)? }))
            }
        }
    }

    fn table(&mut self, table: Slot) -> Result<Table> {
        let (stack, mut entries) = (self.sandbox.stack(), Vec::new());
        self.sandbox.each_in_order(table, |key, value| {
            entries.push((self.cell(key), self.cell(value)));
            Ok(())
        })?;
        entries.retain(|(key, _)| *key != Cell::Nil);
        let metatable = stack.metatable(table).map_or(Cell::Nil, |metatable| self.cell(metatable));
        let border = stack.extra(table).map_or(0, |extra| extra.border.get());
        Ok(Table { entries, metatable, border, rank: 0, guard: Guard::Free })
    }

    /// What to lay over the table that the top level makes.
    ///
    /// A table that holds functions is a module or a class, whose named fields are each a variable of their
    /// own. Any other is one value, and is saved whole.
    fn changes(&mut self, table: Slot, original: Slot, place: &Place) -> Result<Option<Table>> {
        let stack = self.sandbox.stack();
        if stack.is_nil(original) {
            return Ok(None);
        }
        let is_module = stack
            .each(original, |_, value| if stack.kind(value) == Kind::Function { Err(()) } else { Ok(()) })
            .is_err();
        let (changed, mut cleared) = (stack.push_duplicate(table), Vec::new());
        self.sandbox.each_in_order(original, |key, value| {
            match (stack.bytes(key), stack.get(table, key)) {
                (Some(name), now) if stack.is_nil(now) => {
                    cleared.push((Cell::Text(name.to_vec()), Cell::Nil))
                }
                (Some(_), now) if is_module && stack.same(now, value) => {
                    _ = stack.put(changed, key, stack.push_nil())
                }
                _ => {}
            }
            Ok(())
        })?;
        if !self.is_fit(changed, place)? {
            return Ok(None);
        }
        let mut changes = self.table(changed)?;
        changes.entries.extend(cleared);
        Ok(Some(changes))
    }
}

impl Place {
    /// The line of `text` that first names it.
    pub(in crate::script) fn origin(&self, text: &str) -> Origin {
        let name = self.steps.iter().find_map(|step| match step {
            crate::save::current::Step::Field(name) => Some(name),
            _ => None,
        });
        let line =
            name.and_then(|name| super::catalogue::first_mention(text, name)).map_or(1, |(line, _)| line);
        Origin { file: self.file.clone(), line }
    }
}
