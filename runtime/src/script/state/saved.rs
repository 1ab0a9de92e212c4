//! States as plain data: for saves, and for people to read.

use std::collections::VecDeque;
use std::collections::hash_map::Entry;
use std::rc::Rc;

use mlua::{Table, Value};
use rustc_hash::FxHashMap;

use crate::base::Value as Data;
use crate::save::Convert;
use crate::save::current::{Cell, States};
use crate::script::fault::{Result, shortened};
use crate::script::handles::as_thing;
use crate::script::library::sorted_entries;
use crate::script::proxy::contents;
use crate::script::sandbox::Sandbox;
use crate::sim::Owner;

const INSPECTED_VALUES: usize = 2000;
const INSPECTED_DEPTH: usize = 16;
const INSPECTED_BYTES: usize = 1000;

impl Sandbox {
    pub fn export_states(&self) -> Result<States> {
        // Reading `self.state` makes one, which must not show in a save.
        let matters = |node: &Rc<super::Node>| node.size() > 0 || node.is_shared();
        let mut owners: Vec<Owner> = self
            .states
            .0
            .borrow()
            .iter()
            .filter(|(_, (_, node))| matters(node))
            .map(|(owner, _)| *owner)
            .collect();
        owners.sort();
        let (mut states, mut numbers, mut waiting) =
            (States::default(), FxHashMap::default(), VecDeque::new());
        let mut number = |table: Table, waiting: &mut VecDeque<Table>| {
            let next = numbers.len() as u32;
            match numbers.entry(table.to_pointer()) {
                Entry::Occupied(known) => *known.get(),
                Entry::Vacant(new) => {
                    waiting.push_back(table);
                    *new.insert(next)
                }
            }
        };
        for owner in owners {
            states.roots.push((owner.convert(), number(self.state(owner)?, &mut waiting)));
            while let Some(table) = waiting.pop_front() {
                let mut cell = |value: Value| match value {
                    Value::Boolean(truth) => Cell::Bool(truth),
                    Value::Integer(number) => Cell::Int(number),
                    Value::Number(number) => Cell::Float(number),
                    Value::String(text) => Cell::Text(text.as_bytes().to_vec()),
                    Value::Table(table) => Cell::Table(number(table, &mut waiting)),
                    thing => Cell::Thing(as_thing(&thing).expect("a state holds no other userdata")),
                };
                let entries = sorted_entries(self, &contents(&table)?)?;
                states
                    .tables
                    .push(entries.into_iter().map(|(key, value)| (cell(key), cell(value))).collect());
            }
        }
        Ok(states)
    }

    /// The tables pass the same checks as a script's, so a state that a damaged save has spoilt is left out.
    pub fn import_states(&self, states: &States) -> Result<()> {
        let owners: Vec<Owner> = self.states.0.borrow().keys().copied().collect();
        owners.into_iter().for_each(|owner| self.drop_state(owner));
        let tables = self.lua.create_table_with_capacity(states.tables.len(), 1)?;
        for index in 0..states.tables.len() {
            tables.raw_set(index, self.lua.create_table()?)?;
        }
        let value = |cell: &Cell| -> Result<Value> {
            Ok(match cell {
                Cell::Bool(truth) => Value::Boolean(*truth),
                Cell::Int(number) => Value::Integer(*number),
                Cell::Float(number) => Value::Number(*number),
                Cell::Text(bytes) => Value::String(self.lua.create_string(bytes)?),
                Cell::Thing(id) => self.thing(*id)?,
                Cell::Table(index) => tables.raw_get(*index)?,
            })
        };
        for (index, entries) in states.tables.iter().enumerate() {
            let table: Table = tables.raw_get(index)?;
            for (key, item) in entries {
                _ = table.raw_set(value(key)?, value(item)?);
            }
        }
        for (owner, index) in &states.roots {
            _ = self.set_state(owner.convert(), tables.raw_get(*index)?);
        }
        Ok(())
    }

    pub fn inspect_state(&self, owner: Owner) -> Result<Data> {
        match self.existing_state(owner)? {
            Some(state) => self.inspect(Value::Table(state), 0, &mut { INSPECTED_VALUES }),
            None => Ok(Data::Table([].into())),
        }
    }

    fn inspect(&self, value: Value, depth: usize, room: &mut usize) -> Result<Data> {
        let table = match value {
            Value::String(text) => return Ok(shortened(&text.to_string_lossy(), INSPECTED_BYTES).into()),
            Value::Table(_) if depth == INSPECTED_DEPTH || *room == 0 => return Ok("...".into()),
            Value::Table(table) => table,
            scalar => return self.to_data(&scalar),
        };
        let mut entries = sorted_entries(self, &contents(&table)?)?;
        let is_cut = entries.len() > *room;
        entries.truncate(*room);
        *room -= entries.len();
        let mut shown = Vec::new();
        for (key, value) in entries {
            shown.push((self.inspect(key, depth, room)?, self.inspect(value, depth + 1, room)?));
        }
        if !shown.is_empty() && (1..).zip(&shown).all(|(at, (key, _))| *key == Data::Int(at)) {
            return Ok(Data::list(
                shown.into_iter().map(|(_, item)| item).chain(is_cut.then(|| "...".into())),
            ));
        }
        Ok(Data::table(shown.into_iter().chain(is_cut.then(|| ("...".into(), "...".into())))))
    }
}
