//! All that has happened in a scenario, and `events{ ... }`.

use mlua::MultiValue;
use rustc_hash::FxHashMap;

use super::Run;
use crate::base::{Value as Data, unknown, unknown_of_all};
use crate::script::api::Arguments;
use crate::script::fault::Result;
use crate::sim::{Event, EventKind, Failure, Sim};
use crate::vocabulary::scalar;

const MOST_EVENTS: usize = 3_000_000;

#[derive(Default)]
pub(super) struct History {
    pub events: Vec<Event>,
    /// Indices of `events`, so that asking for one type before each tick does not go through them all.
    by_type: FxHashMap<&'static str, Vec<u32>>,
    /// The first.
    pub script_error: Option<Failure>,
    /// How many the stage has been shown; none before the first time.
    pub shown: Option<usize>,
}

impl History {
    pub fn take_from(&mut self, sim: &mut Sim) {
        for event in sim.events.drain(..) {
            if let (EventKind::ScriptError { origin, message }, None) = (&event.kind, &self.script_error) {
                self.script_error =
                    Some(Failure { origin: origin.clone(), message: message.clone(), ran_away: false });
            }
            self.by_type.entry(event.name()).or_default().push(self.events.len() as u32);
            self.events.push(event);
        }
    }

    pub fn unshown(&mut self) -> &[Event] {
        &self.events[self.shown.replace(self.events.len()).unwrap_or(0)..]
    }

    pub fn check_length(&self) -> Result<()> {
        if self.events.len() <= MOST_EVENTS {
            return Ok(());
        }
        Err(format!("a scenario keeps its events, and this one has passed the limit of {MOST_EVENTS}").into())
    }
}

pub(super) fn matching(run: &Run, call: &Arguments) -> Result<MultiValue> {
    let (sandbox, filter) = (call.sandbox, call.read(0, checked)?);
    call.ask(|sim| {
        let mut history = run.history.borrow_mut();
        history.take_from(sim);
        let candidates: Vec<&Event> = match filter.get("type").as_str() {
            Some(name) => history
                .by_type
                .get(name)
                .into_iter()
                .flatten()
                .map(|&at| &history.events[at as usize])
                .collect(),
            None => history.events.iter().collect(),
        };
        sandbox.guard.charge(candidates.len())?;
        let found = sandbox.lua.create_table()?;
        for event in candidates {
            let mut fields = event.fields();
            fields.push(("tick", Data::Int(event.tick as i64)));
            let has = |(key, wanted): &(Data, Data)| {
                key.as_str() == Some("type")
                    || fields.iter().any(|(name, value)| key.as_str() == Some(name) && alike(value, wanted))
            };
            if filter.entries().iter().all(has) {
                sandbox.guard.charge(fields.len())?;
                let table = sandbox.lua.create_table_with_capacity(0, fields.len() + 1)?;
                table.raw_set("type", event.name())?;
                for (name, value) in &fields {
                    table.raw_set(*name, sandbox.to_lua(value)?)?;
                }
                found.raw_push(table)?;
            }
        }
        Ok(mlua::Value::Table(found))
    })
}

/// A filter that could never match would let a check for no events pass.
fn checked(filter: &Data) -> Result<Data, String> {
    if !matches!(filter, Data::Nil | Data::Table(_)) {
        return Err(scalar::expected("a table such as `{ type = \"damaged\" }`", filter));
    }
    let wanted = (!filter.get("type").is_nil()).then(|| scalar::name(filter.get("type"))).transpose()?;
    let mut types = Event::TYPES
        .iter()
        .filter(|(name, _)| wanted.as_ref().is_none_or(|wanted| wanted == name))
        .peekable();
    if let (Some(wanted), None) = (&wanted, types.peek()) {
        return Err(unknown_of_all("type of event", wanted, Event::TYPES.iter().map(|(name, _)| *name)));
    }
    let mut known = vec!["tick", "type"];
    for field in types.flat_map(|(_, fields)| *fields) {
        known.extend(match *field {
            "at" => &["x", "y"],
            "origin" => &["file", "line"],
            _ => std::slice::from_ref(field),
        });
    }
    match filter.entries().iter().find(|(key, _)| !key.as_str().is_some_and(|key| known.contains(&key))) {
        Some((key, _)) => {
            Err(unknown("field", &key.as_str().map_or_else(|| key.to_string(), String::from), known))
        }
        None => Ok(filter.clone()),
    }
}

/// Equal as Lua sees numbers, and by contents for tables.
fn alike(a: &Data, b: &Data) -> bool {
    match (a, b) {
        (Data::Int(_), Data::Float(_)) | (Data::Float(_), Data::Int(_)) => a.as_f64() == b.as_f64(),
        (Data::List(a), Data::List(b)) => {
            a.len() == b.len() && a.iter().zip(b.iter()).all(|(a, b)| alike(a, b))
        }
        (Data::Table(a), Data::Table(b)) => {
            a.len() == b.len() && a.iter().zip(b.iter()).all(|(a, b)| alike(&a.0, &b.0) && alike(&a.1, &b.1))
        }
        (Data::List(items), Data::Table(entries)) => items.is_empty() && entries.is_empty(),
        _ => a == b,
    }
}
